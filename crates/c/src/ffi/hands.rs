//! Hands.

use super::*;
use crate::world::fill;

/// Finds a hand in a model, which may be a whole body or the other hand. Hands 2n and 2n + 1 are the left and
/// the right of player n. With no `rig`, the pack's rigs are recognised by their bones.
#[unsafe(no_mangle)]
pub extern "C" fn gw_bind_hand(
    world: Option<&mut GwWorld>,
    hand: u32,
    model: Option<&GwModel>,
    rig: GwText,
) -> i32 {
    call(world, |world| world.bind_hand(hand, given(model)?, rig.read()?))
}

/// It lets go of its prop.
#[unsafe(no_mangle)]
pub extern "C" fn gw_remove_hand(world: Option<&mut GwWorld>, hand: u32) -> i32 {
    call(world, |world| world.remove_hand(hand))
}

/// It stands until the next call. `joints` is null, or a tracked hand's `GW_JOINTS` poses in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_set_input(
    world: Option<&mut GwWorld>,
    hand: u32,
    input: Option<&GwInput>,
    joints: *const GwPose,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let joints = unsafe { list(joints, if joints.is_null() { 0 } else { GW_JOINTS as u32 }) }?;
        world.set_input(hand, given(input)?, joints.try_into().ok())
    })
}

/// As of the last update.
#[unsafe(no_mangle)]
pub extern "C" fn gw_hand_state(
    world: Option<&mut GwWorld>,
    hand: u32,
    state: Option<&mut GwHandState>,
) -> i32 {
    call(world, |world| put(state, world.hand_state(hand)?))
}

/// Set each bone's node, and then move the model until its carrier is at `world_from_carrier`, or reach there with
/// an arm. With `of_ghost` it is the hand as it would hold its choice, and has no bones if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_hand_pose(
    world: Option<&mut GwWorld>,
    hand: u32,
    of_ghost: u32,
    world_from_carrier: Option<&mut GwMatrix>,
    bones: *mut GwBone,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let bones = unsafe { buffer(bones, capacity) }?;
        let (place, count) = world.hand_pose(hand, of_ghost != 0, bones)?.unwrap_or_default();
        put(world_from_carrier, place)?;
        Ok(count)
    })
}

/// Its `GW_JOINTS` joints in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_joints(
    world: Option<&mut GwWorld>,
    hand: u32,
    joints: *mut GwPose,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let joints = unsafe { buffer(joints, capacity) }?;
        fill(joints, world.joints(hand)?.into_iter())
    })
}

/// Its palm and phalanges as colliders, of which there are at most 19.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_capsules(
    world: Option<&mut GwWorld>,
    hand: u32,
    capsules: *mut GwCapsule,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let capsules = unsafe { buffer(capsules, capacity) }?;
        fill(capsules, world.capsules(hand)?)
    })
}

/// Puts a prop in a hand by a grip, or with none by its shape. Negative `seconds` stand for the usual time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_grab(
    world: Option<&mut GwWorld>,
    hand: u32,
    key: u32,
    grip: GwText,
    seconds: f32,
) -> i32 {
    call(world, |world| world.grab(hand, key, grip.read()?, seconds))
}

/// Lets go of a prop or a pose.
#[unsafe(no_mangle)]
pub extern "C" fn gw_release(world: Option<&mut GwWorld>, hand: u32) -> i32 {
    call(world, |world| world.release(hand))
}

/// Takes a free pose until `gw_release`. Negative `seconds` stand for the usual time.
#[unsafe(no_mangle)]
pub extern "C" fn gw_play_pose(
    world: Option<&mut GwWorld>,
    hand: u32,
    pose: GwText,
    seconds: f32,
) -> i32 {
    call(world, |world| world.play_pose(hand, pose.read()?, seconds))
}

/// Drives a layer of the held grip from 0 to 1. A negative value gives it back to its control.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_layer(
    world: Option<&mut GwWorld>,
    hand: u32,
    layer: GwText,
    value: f32,
) -> i32 {
    call(world, |world| world.set_layer(hand, layer.read()?, value))
}

/// The weights of the held grip's layers, of which there are at most 8.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_layers(
    world: Option<&mut GwWorld>,
    hand: u32,
    weights: *mut f32,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let weights = unsafe { buffer(weights, capacity) }?;
        fill(weights, world.layers(hand)?.map(|layer| layer.1))
    })
}

/// How much of the held grip is left to the player's own hand. A negative weight gives the choice back to the grip.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_tracking(
    world: Option<&mut GwWorld>,
    hand: u32,
    weight: f32,
    wrist: u32,
    root: u32,
) -> i32 {
    call(world, |world| world.set_tracking(hand, weight, wrist != 0, root != 0))
}

/// Names the hand's OpenXR interaction profile, for its calibration.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_controller(
    world: Option<&mut GwWorld>,
    hand: u32,
    profile: GwText,
) -> i32 {
    call(world, |world| world.set_controller(hand, profile.read()?))
}

/// In newtons, newton metres and the world's units. 0 stands for the default.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_strength(
    world: Option<&mut GwWorld>,
    player: u32,
    force: f32,
    torque: f32,
    break_distance: f32,
) -> i32 {
    call(world, |world| world.set_strength(player, force, torque, break_distance))
}

/// Says where the game's physics has a free hand's palm. With null nothing stops it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_hand_body(
    world: Option<&mut GwWorld>,
    hand: u32,
    world_from_palm: Option<&GwPose>,
) -> i32 {
    call(world, |world| world.set_hand_body(hand, world_from_palm.copied()))
}

/// As `gw_drive_prop`, for that body. Where it gives 0, put the body at the hand's target and let it touch nothing.
#[unsafe(no_mangle)]
pub extern "C" fn gw_drive_hand(
    world: Option<&mut GwWorld>,
    hand: u32,
    velocity: Option<&mut GwVelocity>,
    seconds: f32,
) -> i32 {
    call(world, |world| {
        let wanted = world.drive_hand(hand, *given(velocity.as_deref())?, seconds)?;
        put_any(velocity, wanted)
    })
}
