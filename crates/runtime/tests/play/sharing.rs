//! Fixed props, two hands on one prop, passing it over and throwing it.

use glam::{Quat, Vec3};
use gripwright_runtime::{
    Event, Finger, Id,
    Side::{self, Left, Right},
    Tracking, Transition, Velocity,
    internal::Rigid,
};

use crate::world::*;

/// What a fingertip covers in a frame when a fist closes in a tenth of a second, and a little more.
const NO_JUMP: f32 = 0.035;

/// A pole with a grip at its origin and another 40 cm up.
fn pole() -> World {
    World::new(data_with(vec![grip_at(1, Vec3::ZERO), grip_at(2, Vec3::Y * 0.4)]))
}

fn in_both_hands() -> World {
    let mut world = pole();
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, Rigid::IDENTITY);
    assert_eq!(world.events_text(), ["right grabs 1", "left grabs 2"]);
    world
}

/// Moves the left hand from its grip on the upright pole to `goal`, over half a second.
fn steer(world: &mut World, goal: Vec3) {
    for frame in 1..=45 {
        let offset = (goal - Vec3::Y * 0.4) * frame as f32 / 45.0;
        world.put(Left, Rigid::new(offset, Quat::IDENTITY) * world.hold(1, Left).prop_from_palm);
        world.step(FRAME);
    }
}

#[track_caller]
fn assert_on_grip(world: &World, side: Side, grip: usize) {
    assert_same(world.palm_on_prop(side), world.hold(grip, side).prop_from_palm);
}

#[test]
fn the_hand_goes_to_a_fixed_prop_stays_on_it_and_is_torn_off_when_the_player_leaves() {
    let mut world = pole();
    world.props[0].set_fixed(true);
    world.take(Right, 0, shift(0.05, 0.0, 0.04) * turn(Vec3::X, 70.0));
    assert!(world.longest_step < NO_JUMP);
    world.put_on(Right, 0, shift(0.3, 0.0, 0.0));
    world.wait(0.1);
    assert_same(world.prop(0), Rigid::IDENTITY);
    assert_on_grip(&world, Right, 0);

    world.props[0].set_world_from_prop(turn(Vec3::Z, 30.0).matrix().to_cols_array());
    world.step(FRAME);
    assert_on_grip(&world, Right, 0);
    world.put_on(Right, 0, shift(0.6, 0.0, 0.0));
    world.wait(0.3);
    assert_eq!(world.events_text(), ["right grabs 1", "right leaves 1"]);
    assert_same(
        world.palm_on_prop(Right),
        world.prop(0).inverse()
            * shift(0.6, 0.0, 0.0)
            * world.prop(0)
            * world.hold(0, Right).prop_from_palm,
    );
}

#[test]
fn the_wrist_and_the_root_can_each_be_left_to_tracking() {
    for (tracking, sits) in [
        (Tracking::new(0.0, true, false), turn(Vec3::X, 40.0)),
        (Tracking::new(0.0, false, true), shift(0.06, 0.0, 0.0)),
        (Tracking::new(0.5, false, false), shift(0.03, 0.0, 0.0) * turn(Vec3::X, 20.0)),
        (Tracking::new(1.0, false, false), shift(0.06, 0.0, 0.0) * turn(Vec3::X, 40.0)),
    ] {
        let mut data = pole().data;
        data.props[0].prop_settings.fixed = true;
        data.props[0].grips[0].grab_settings.tracking = tracking;
        let mut world = World::new(data);
        world.take(Right, 0, shift(0.06, 0.0, 0.0) * turn(Vec3::X, 40.0));
        assert_same(world.palm(Right), sits * world.hold(0, Right).prop_from_palm);
    }
}

#[test]
fn a_second_hand_steers_and_both_stay_on_their_grips() {
    let mut world = in_both_hands();
    let goal = Vec3::new(0.3, 0.2, -0.25);
    steer(&mut world, goal);
    assert!(world.longest_step < NO_JUMP);
    assert!(world.prop(0).position.length() < 1e-4);
    assert!((world.prop(0).rotation * Vec3::Y).distance(goal.normalize()) < 1e-3);
    assert_on_grip(&world, Right, 0);
    assert_on_grip(&world, Left, 1);
}

#[test]
fn either_hand_can_let_go_of_a_steered_prop_and_it_settles_in_the_other_with_no_jump() {
    for (leaving, staying, grip) in [(Left, Right, 0), (Right, Left, 1)] {
        let mut world = in_both_hands();
        steer(&mut world, Vec3::new(0.2, 0.35, 0.0));
        world.squeeze(leaving, 0.0);
        for _ in 0..45 {
            world.step(FRAME);
            assert_on_grip(&world, staying, grip);
        }
        assert_eq!(world.events_text(), [format!("{leaving} leaves {}", 2 - grip)]);
        assert!(world.longest_step < NO_JUMP, "{}", world.longest_step);
        assert!(world.prop(0).rotation.angle_between(Quat::IDENTITY) < 2e-3);
    }
}

#[test]
fn a_prop_does_not_jump_to_one_hand_when_two_let_go_30_ms_apart() {
    for first in Side::ALL {
        let mut world = in_both_hands();
        steer(&mut world, Vec3::new(0.2, 0.35, 0.0));
        world.wait(0.2);
        let before = world.prop(0);
        world.squeeze(first, 0.0);
        world.wait(0.03);
        world.squeeze(first.other(), 0.0);
        world.step(FRAME);
        assert!((world.prop(0) * (Vec3::Y * 0.2)).distance(before * (Vec3::Y * 0.2)) < 0.015);
        let speed = Vec3::from(thrown(&world).linear).length();
        assert!(speed < 0.01, "{speed}");
    }
}

#[test]
fn a_supporting_grip_is_offered_only_to_a_second_hand_and_never_leads() {
    let mut data = pole().data;
    data.props[0].grips[1].grab_settings.supports = true;
    let mut world = World::new(data);
    world.take(Left, 1, Rigid::IDENTITY);
    world.squeeze(Left, 0.0);
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, Rigid::IDENTITY);
    world.squeeze(Right, 0.0);
    world.wait(0.3);
    world.take(Right, 0, shift(0.04, 0.0, 0.0));
    assert_eq!(
        world.events_text(),
        ["right grabs 1", "left grabs 2", "right leaves 1", "right grabs 1"]
    );
    assert!(world.prop(0).position.distance(Vec3::X * 0.04) < 1e-4, "{:?}", world.prop(0));
    assert!(world.longest_step < NO_JUMP, "{}", world.longest_step);
}

/// Steps until a change is over. Gives the widest that each hand's middle finger got, and the most
/// closed that `watched` was while the prop moved fast against it.
fn watch(world: &mut World, watched: Side) -> ([f32; 2], f32) {
    let mut widest = [0.0f32; 2];
    let mut tightest = f32::MAX;
    for _ in 0..80 {
        let before = world.palm_on_prop(watched).position;
        world.step(FRAME);
        let spans = Side::ALL.map(|side| world.span(side, Finger::Middle));
        widest = [0, 1].map(|side| widest[side].max(spans[side]));
        if world.palm_on_prop(watched).position.distance(before) > 0.002 {
            tightest = tightest.min(spans[watched as usize]);
        }
    }
    (widest, tightest)
}

#[test]
fn a_prop_is_passed_with_no_jump_and_both_hands_are_open_while_it_moves() {
    let mut one_handed = pole().data;
    one_handed.props[0].prop_settings.two_hands = false;
    for (data, grip) in [(pole().data, 0), (one_handed, 1)] {
        let mut world = World::new(data);
        world.take(Right, 0, Rigid::IDENTITY);
        let closed = world.span(Right, Finger::Middle);
        world.put_on(Left, grip, shift(-0.06, 0.02, 0.0));
        world.wait(0.3);
        world.longest_step = 0.0;
        world.squeeze(Left, 1.0);
        let (_, tightest) = watch(&mut world, Right);
        assert_eq!(
            world.events_text()[1..],
            ["right leaves 1".into(), format!("left grabs {}", grip + 1)]
        );
        assert!(world.longest_step < NO_JUMP && tightest > closed + 0.02, "{tightest} {closed}");
        assert_on_grip(&world, Left, grip);
    }
}

#[test]
fn the_fingers_open_before_the_prop_moves_to_another_grip() {
    let mut world = pole();
    world.take(Right, 0, Rigid::IDENTITY);
    let closed = world.span(Right, Finger::Middle);
    let pack = world.pack.clone();
    world
        .hands
        .grab(
            Right,
            &world.props[0],
            pack.grip_by_id(Id(2)).expect("a grip"),
            Transition::default(),
        )
        .expect("a grab");
    let (_, tightest) = watch(&mut world, Right);
    assert_eq!(world.events_text()[1..], ["right leaves 1", "right grabs 2"]);
    assert!(world.longest_step < NO_JUMP && tightest > closed + 0.02, "{tightest} {closed}");
    assert_on_grip(&world, Right, 1);
}

fn thrown(world: &World) -> Velocity {
    let mut throws = world
        .events
        .iter()
        .filter_map(|event| if let Event::Release { throw, .. } = event { *throw } else { None });
    let first = throws.next().expect("a throw");
    assert!(throws.next().is_none());
    first
}

#[test]
fn a_release_reports_the_props_velocity_at_any_frame_rate_even_after_a_teleport_or_a_blink() {
    let linear = Vec3::new(3.0, 2.0, -4.0);
    let angular = Vec3::new(0.0, 5.0, 2.0);
    for (rate, diagnostic) in [(50.0, ""), (90.0, ""), (144.0, "teleport"), (144.0, "blink")] {
        let mut world = pole();
        world.take(Right, 1, Rigid::IDENTITY);
        for frame in 0..=30 {
            let time = frame as f32 / rate;
            let jump = Vec3::X * if diagnostic == "teleport" && frame > 27 { 10.0 } else { 0.0 };
            // The palm moves in a line, and the prop's origin swings round it.
            let palm = world.hold(1, Right).prop_from_palm;
            world.put(
                Right,
                Rigid::new(
                    palm.position + linear * time + jump,
                    Quat::from_scaled_axis(angular * time) * palm.rotation,
                ),
            );
            world.inputs[1].world_from_grip.take_if(|_| diagnostic == "blink" && frame == 27);
            world.squeeze(Right, if frame == 30 { 0.0 } else { 1.0 });
            world.step(1.0 / rate);
        }
        let throw = thrown(&world);
        let arm = world.prop(0).position - world.palm(Right).position;
        assert!(Vec3::from(throw.angular).distance(angular) < 0.01, "{throw:?}");
        assert!(Vec3::from(throw.linear).distance(linear + angular.cross(arm)) < 0.01, "{throw:?}");
    }
}

#[test]
fn a_prop_that_two_hands_swing_and_drop_together_is_thrown_once_with_its_own_spin() {
    let mut world = in_both_hands();
    for frame in 0..=20 {
        let top = turn(Vec3::Z, frame as f32) * (Vec3::Y * 0.4);
        world.put(
            Left,
            Rigid::new(top - Vec3::Y * 0.4, Quat::IDENTITY) * world.hold(1, Left).prop_from_palm,
        );
        for side in Side::ALL {
            world.squeeze(side, if frame == 20 { 0.0 } else { 1.0 });
        }
        world.step(FRAME);
    }
    let throw = thrown(&world);
    assert!(Vec3::from(throw.angular).distance(Vec3::Z * 90f32.to_radians()) < 0.01, "{throw:?}");
    assert!(Vec3::from(throw.linear).length() < 0.05, "{throw:?}");
}

#[test]
fn a_prop_keeps_its_direction_when_it_is_left_to_a_supporting_hand() {
    let mut data = pole().data;
    data.props[0].grips[1].grab_settings.supports = true;
    let mut world = World::new(data);
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, Rigid::IDENTITY.turned_about(Vec3::Y * 0.4, turn(Vec3::X, 120.0).rotation));
    world.squeeze(Right, 0.0);
    world.wait(0.5);
    assert_same(world.prop(0), Rigid::IDENTITY);
    assert_on_grip(&world, Left, 1);
}

#[test]
fn a_prop_that_is_dropped_long_after_tracking_was_lost_in_a_swing_does_not_fly() {
    let mut world = pole();
    world.take(Right, 0, Rigid::IDENTITY);
    for _ in 0..10 {
        world.put_on(Right, 0, shift(0.04, 0.0, 0.0));
        world.step(FRAME);
    }
    world.inputs[1].world_from_grip = None;
    world.wait(1.0);
    world.squeeze(Right, 0.0);
    world.step(FRAME);
    assert_eq!(thrown(&world), Velocity::default());
}
