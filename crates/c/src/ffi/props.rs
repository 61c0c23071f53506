//! Props.

use super::*;
use crate::world::fill;

/// `key` is the game's own number for this copy, and not 0. It is the pack's prop with this `id` if that is not 0,
/// else with this `name`. With neither it is a thing that the pack does not list.
#[unsafe(no_mangle)]
pub extern "C" fn gw_add_prop(world: Option<&mut GwWorld>, key: u32, name: GwText, id: u32) -> i32 {
    call(world, |world| world.add_prop(key, name.read()?, id))
}

/// A hand that holds it lets go.
#[unsafe(no_mangle)]
pub extern "C" fn gw_remove_prop(world: Option<&mut GwWorld>, key: u32) -> i32 {
    call(world, |world| world.remove_prop(key))
}

/// Says where the game has it: before each update, and before each `gw_drive_prop`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_place_prop(
    world: Option<&mut GwWorld>,
    key: u32,
    world_from_prop: Option<&GwMatrix>,
) -> i32 {
    call(world, |world| world.place_prop(key, *given(world_from_prop)?))
}

/// Turns one option, such as `GW_PHYSICAL`, on or off.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_prop_option(
    world: Option<&mut GwWorld>,
    key: u32,
    option: u32,
    is_on: u32,
) -> i32 {
    call(world, |world| world.set_prop_option(key, option, is_on != 0))
}

/// Replaces the pack's.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_mass(world: Option<&mut GwWorld>, key: u32, mass: Option<&GwMass>) -> i32 {
    call(world, |world| world.set_mass(key, *given(mass)?))
}

/// Gives it a shape to be taken by and to stop fingers, or none with a `count` of 0. A point is three numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_set_colliders(
    world: Option<&mut GwWorld>,
    key: u32,
    colliders: *const GwCollider,
    count: u32,
    points: *const f32,
    point_count: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let colliders = unsafe { list(colliders, count) }?;
        // SAFETY: the caller gives that many.
        let points = unsafe { list(points.cast(), point_count) }?;
        world.set_colliders(key, colliders, points)
    })
}

/// As of the last update.
#[unsafe(no_mangle)]
pub extern "C" fn gw_prop_state(
    world: Option<&mut GwWorld>,
    key: u32,
    state: Option<&mut GwPropState>,
) -> i32 {
    call(world, |world| put(state, world.prop_state(key)?))
}

/// Its moving parts, of which there are at most 16.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gw_parts(
    world: Option<&mut GwWorld>,
    key: u32,
    parts: *mut GwPart,
    capacity: u32,
) -> i32 {
    call(world, |world| {
        // SAFETY: the caller gives that many.
        let parts = unsafe { buffer(parts, capacity) }?;
        fill(parts, world.parts(key)?)
    })
}

/// Moves a part, and holds it there in the next update. Only a part that leans reads `second`.
#[unsafe(no_mangle)]
pub extern "C" fn gw_set_part(
    world: Option<&mut GwWorld>,
    key: u32,
    node: GwText,
    value: f32,
    second: f32,
) -> i32 {
    call(world, |world| world.set_part(key, node.read()?, [value, second]))
}

/// Before a physics step, replaces its body's velocity with the one to give it. Gives 0, and changes nothing,
/// unless it is physical and carried.
#[unsafe(no_mangle)]
pub extern "C" fn gw_drive_prop(
    world: Option<&mut GwWorld>,
    key: u32,
    velocity: Option<&mut GwVelocity>,
    seconds: f32,
) -> i32 {
    call(world, |world| {
        let wanted = world.drive_prop(key, *given(velocity.as_deref())?, seconds)?;
        put_any(velocity, wanted)
    })
}

/// Takes it out of any hand with no throw, as a socket does. Gives 1 if a hand held it.
#[unsafe(no_mangle)]
pub extern "C" fn gw_take_away(world: Option<&mut GwWorld>, key: u32) -> i32 {
    call(world, |world| Ok(world.take_away(key)))
}
