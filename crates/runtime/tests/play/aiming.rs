//! Props that point where the controller points.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Event, Input,
    Side::{self, Left, Right},
    Tracking,
    internal::{
        AimAxes, ControllerEntry, ControllerKind, GripEntry, Rigid, Surface, SurfaceShape,
        reflection,
    },
};

use crate::{
    fixture::{curled, load},
    tracked::joints,
    world::*,
};

/// A barrel that is far from any controller's aim.
fn barrel() -> AimAxes {
    AimAxes::new(Vec3::new(0.0, 0.6, -0.8), Vec3::Y).expect("an aim")
}

pub fn aimed_grip(id: u32, centre: Vec3) -> GripEntry {
    GripEntry { aims: [Some(barrel()); 2], ..grip_at(id, centre) }
}

fn gun() -> World {
    World::new(data_with(vec![aimed_grip(1, Vec3::ZERO)]))
}

fn world_from_aim(world: &World, side: Side, kind: ControllerKind) -> Rigid {
    let grip = world.inputs[side as usize].world_from_grip.and_then(Rigid::checked);
    grip.expect("a controller") * kind.grip_from_aim(side)
}

fn report_aim(world: &mut World, side: Side, kind: ControllerKind) {
    let aim = world_from_aim(world, side, kind);
    world.inputs[side as usize].world_from_aim = Some(aim.transform());
}

/// The degrees by which the prop's forward or up misses the controller's.
pub fn miss(world: &World, side: Side, kind: ControllerKind) -> f32 {
    let world_from_prop = Mat4::from_cols_array(&world.props[0].world_from_prop());
    let wanted = AimAxes::of_rotation(world_from_aim(world, side, kind).rotation);
    let off = |axis: Vec3, wanted: Vec3| {
        let axis = world_from_prop.transform_vector3(axis).normalize();
        axis.distance(wanted).to_degrees()
    };
    off(barrel().forward, wanted.forward).max(off(barrel().up, wanted.up))
}

#[test]
fn each_controller_points_as_far_below_its_grip_as_its_source_says() {
    for (kind, degrees) in ControllerKind::ALL.into_iter().zip([60.0, 55.5, 3.8, 35.0]) {
        let [left, right] = Side::ALL.map(|side| kind.grip_from_aim(side).rotation * Vec3::NEG_Z);
        assert!((right.angle_between(Vec3::NEG_Z).to_degrees() - degrees).abs() < 0.1, "{kind:?}");
        assert!(right.y < 0.0 && left.abs_diff_eq(right * reflection(Left), 1e-6));
    }
}

#[test]
fn a_prop_follows_the_aim_pose_and_turns_about_a_grasp_that_stays_put() {
    for (kind, side) in ControllerKind::ALL.into_iter().zip([Right, Left, Right, Left]) {
        let mut world = gun();
        world.put_on(side, 0, turn(Vec3::Y, 20.0));
        report_aim(&mut world, side, kind);
        world.take(side, 0, turn(Vec3::Y, 20.0));
        assert!(miss(&world, side, kind) < 0.01, "{kind:?}");
        assert_same(world.palm_on_prop(side), world.hold(0, side).prop_from_palm);
        assert!(world.prop(0).position.length() < 1e-4);
        assert!(world.longest_step < 0.03, "{}", world.longest_step);
    }
}

#[test]
fn with_no_aim_pose_the_named_controller_or_else_a_touch_stands_in() {
    let mut world = gun();
    world.take(Right, 0, Rigid::IDENTITY);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.01);
    for kind in ControllerKind::ALL {
        world.hands.hand_mut(Right).set_controller(kind.profile());
        world.wait(0.3);
        assert!(miss(&world, Right, kind) < 0.01, "{kind:?}");
    }
    assert!(world.longest_step < 0.03, "{}", world.longest_step);
}

#[test]
fn an_aim_pose_that_comes_late_or_is_lost_makes_no_jump() {
    let mut world = gun();
    world.take(Right, 0, Rigid::IDENTITY);
    report_aim(&mut world, Right, ControllerKind::Vive);
    world.wait(0.3);
    world.inputs[Right as usize].world_from_aim = None;
    world.wait(1.0);
    assert!(miss(&world, Right, ControllerKind::Vive) < 0.01);
    assert!(world.longest_step < 0.03, "{}", world.longest_step);
}

#[test]
fn calibration_and_a_free_wrist_leave_the_prop_on_the_aim_and_the_hand_on_the_prop() {
    let mut data = data_with(vec![aimed_grip(1, Vec3::ZERO)]);
    data.props[0].grips[0].grab_settings.tracking = Tracking::new(0.0, true, true);
    let offset = shift(0.01, 0.0, 0.02) * turn(Vec3::X, 25.0);
    let profile = ControllerKind::Touch.profile().into();
    data.controllers.push(ControllerEntry { profile, offsets: [offset; 2] });
    let mut world = World::new(data);
    world.take(Right, 0, Rigid::IDENTITY);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.01);
    assert_same(world.palm_on_prop(Right), world.hold(0, Right).prop_from_palm);
}

#[test]
fn a_scaled_or_reflected_prop_points_true() {
    for scale in [Vec3::splat(1.5), Vec3::new(-1.0, 1.0, 1.0)] {
        let mut world = gun();
        world.props[0].set_world_from_prop(Mat4::from_scale(scale).to_cols_array());
        world.put(Right, world.hold(0, Right).prop_from_palm);
        world.wait(0.3);
        world.squeeze(Right, 1.0);
        world.wait(1.0);
        assert!(miss(&world, Right, ControllerKind::Touch) < 0.01, "{scale}");
    }
}

#[test]
fn a_tracked_hand_is_not_turned_and_changes_over_with_no_jump() {
    let mut world = gun();
    world.take(Right, 0, Rigid::IDENTITY);
    let controller = world.inputs[Right as usize];
    let palm = world.hold(0, Right).prop_from_palm;
    assert!(world.palm(Right).rotation.angle_between(palm.rotation) > 0.3);

    world.inputs[Right as usize] =
        Input::tracked(joints(Right, &curled([40.0, 80.0, 80.0, 80.0, 80.0]), palm));
    world.inputs[Right as usize].grab = Some(true);
    world.wait(1.0);
    assert_same(world.palm(Right), palm);
    assert_same(world.prop(0), Rigid::IDENTITY);

    world.inputs[Right as usize] = controller;
    world.wait(1.0);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.01);
    assert!(world.longest_step < 0.03, "{}", world.longest_step);
}

#[test]
fn a_fixed_prop_does_not_turn() {
    let mut world = gun();
    world.props[0].set_fixed(true);
    world.take(Right, 0, Rigid::IDENTITY);
    assert_same(world.prop(0), Rigid::IDENTITY);
    assert_same(world.palm(Right), world.hold(0, Right).prop_from_palm);
}

#[test]
fn a_handover_ends_on_the_other_controllers_aim() {
    let mut world = gun();
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 0, turn(Vec3::Y, 30.0));
    assert_eq!(world.events_text(), ["right grabs 1", "right leaves 1", "left grabs 1"]);
    assert!(miss(&world, Left, ControllerKind::Touch) < 0.01);
    assert!(world.longest_step < 0.04, "{}", world.longest_step);
}

#[test]
fn a_throw_has_the_velocity_that_the_turned_prop_had() {
    let mut world = World::new(data_with(vec![aimed_grip(1, Vec3::new(0.0, 0.2, 0.1))]));
    world.take(Right, 0, Rigid::IDENTITY);
    let start = world.hold(0, Right).prop_from_palm;
    // About the palm as it is shown, which is not where the player's own is.
    let palm = world.palm(Right).position;
    for frame in 1..=20 {
        let swing = Rigid::IDENTITY.turned_about(palm, turn(Vec3::X, frame as f32).rotation);
        world.put(Right, swing * start);
        world.squeeze(Right, f32::from(frame < 20));
        world.step(FRAME);
    }
    let Some(&Event::Release { throw: Some(throw), .. }) = world.events.last() else {
        panic!("{:?}", world.events)
    };
    let angular = Vec3::X * 1f32.to_radians() / FRAME;
    assert!(Vec3::from(throw.angular).distance(angular) < 0.01);
    let expected = angular.cross(world.prop(0).position - palm);
    assert!(Vec3::from(throw.linear).distance(expected) < 0.001, "{throw:?} {expected}");
}

#[test]
fn a_cup_that_is_taken_from_any_side_is_level_and_does_not_twist_the_hand() {
    let mut grip = grip_at(1, Vec3::ZERO);
    let form = SurfaceShape::Axis { origin: Vec3::ZERO, direction: Vec3::Y };
    grip.surfaces[1] = Some(Surface { form, turn: [-180.0, 180.0], slides: false });
    grip.aims[1] = AimAxes::new(Vec3::NEG_Z, Vec3::Y);
    let turns = [0.0, 140.0].map(|degrees| {
        let mut world = World::new(data_with(vec![grip.clone()]));
        world.take(Right, 0, turn(Vec3::Y, degrees));
        let aim = world_from_aim(&world, Right, ControllerKind::Touch).rotation;
        assert!((world.prop(0).rotation * Vec3::Y).distance(aim * Vec3::Y) < 1e-3);
        aim.conjugate() * world.palm(Right).rotation
    });
    assert!(turns[0].abs_diff_eq(turns[1], 1e-3) || turns[0].abs_diff_eq(-turns[1], 1e-3));
}

#[test]
fn a_mirror_plane_that_is_a_little_off_leaves_the_aim_on_the_barrel() {
    let tilted = Quat::from_rotation_y(0.03) * Vec3::X;
    assert_eq!(barrel().mirrored(tilted), barrel());
    let sideways = AimAxes::new(Vec3::new(0.6, 0.0, -0.8), Vec3::Y).expect("an aim");
    assert!(sideways.mirrored(Vec3::X).forward.abs_diff_eq(Vec3::new(-0.6, 0.0, -0.8), 1e-6));
}

#[test]
fn a_game_reads_the_aim_from_the_pack() {
    let pack = load(&data_with(vec![aimed_grip(1, Vec3::ZERO), grip_at(2, Vec3::Y)]));
    let aims: Vec<_> = pack.grips().map(|grip| grip.aim(Left)).collect();
    assert!(aims[0].is_some_and(|aim| barrel().forward.abs_diff_eq(aim.forward.into(), 1e-6)));
    assert_eq!(aims[1], None);
}

#[test]
fn one_lost_sample_after_a_long_frame_drops_nothing() {
    let mut world = gun();
    world.take(Right, 0, Rigid::IDENTITY);
    world.inputs[Right as usize] = Input::default();
    world.step(0.3);
    world.step(0.2);
    assert_eq!(world.events_text(), ["right grabs 1"]);
    world.step(0.1);
    assert_eq!(world.events_text(), ["right drops 1"]);
}
