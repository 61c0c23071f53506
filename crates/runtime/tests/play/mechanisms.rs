//! Wheels, knobs, joysticks and a lever on a door.

use glam::{Mat4, Vec3};
use gripwright_runtime::{
    Event, Part,
    Side::{self, Left, Right},
    internal::{Follows, Mechanism, PackData, PartEntry, PartMotion, Rigid},
};

use crate::world::*;

fn turning(node: &str, pivot: Vec3, axis: Vec3, degrees: f32, mechanism: Mechanism) -> PartEntry {
    PartEntry {
        mechanism,
        ..PartEntry::new(node, PartMotion { axis, degrees, ..PartMotion::about(pivot) }, true)
    }
}

/// A fixed prop whose grips are all on its last part.
fn fixed(parts: Vec<PartEntry>, grips: &[Vec3]) -> PackData {
    let mut data =
        data_with(grips.iter().zip(1..).map(|(&centre, id)| grip_at(id, centre)).collect());
    let prop = &mut data.props[0];
    prop.prop_settings.fixed = true;
    prop.grips.iter_mut().for_each(|grip| grip.part = Some(parts.len() - 1));
    prop.parts = parts;
    data
}

fn wheel(mechanism: Mechanism) -> World {
    let mut world = World::new(fixed(
        vec![turning("wheel", Vec3::ZERO, Vec3::Z, 360.0, mechanism)],
        &[Vec3::X * 0.15, Vec3::X * -0.15],
    ));
    world.take(Right, 0, Rigid::IDENTITY);
    world
}

fn part(world: &World, index: usize) -> Part<'_> {
    world.props[0].parts().nth(index).expect("a part")
}

/// Moves hands from their grips over two seconds, and waits.
fn sweep(world: &mut World, hands: &[(Side, usize)], motion: impl Fn(f32) -> Rigid) {
    for frame in 1..=180 {
        for &(side, grip) in hands {
            world.put_on(side, grip, motion(frame as f32 / 180.0));
        }
        world.step(FRAME);
    }
    world.wait(0.4);
}

const ONE_HAND: &[(Side, usize)] = &[(Right, 0)];
const ENDLESS: Mechanism =
    Mechanism { range: None, follows: Follows::Position, detents: 0, spring_seconds: 0.0 };

#[test]
fn a_wheel_turns_without_end_either_way_in_one_hand_or_two() {
    for turns in [1.75, -1.25] {
        for hands in [ONE_HAND, &[(Right, 0), (Left, 1)]] {
            let mut world = wheel(ENDLESS);
            if hands.len() == 2 {
                world.take(Left, 1, Rigid::IDENTITY);
            }
            sweep(&mut world, hands, |share| turn(Vec3::Z, 360.0 * turns * share));
            assert!((part(&world, 0).value - turns).abs() < 0.002, "{}", part(&world, 0).value);
            assert_eq!(world.hands.holders(0).count(), hands.len());
            let on_rim = turn(Vec3::Z, 360.0 * turns) * world.hold(0, Right).prop_from_palm;
            assert!(world.palm(Right).position.distance(on_rim.position) < 0.002);
        }
    }
}

#[test]
fn a_range_runs_both_ways_and_a_spring_returns_the_part() {
    for (degrees, end) in [(60.0, 0.125), (-50.0, -0.1)] {
        let mut world =
            wheel(Mechanism { range: Some([-0.1, 0.125]), spring_seconds: 4.0, ..ENDLESS });
        sweep(&mut world, ONE_HAND, |share| turn(Vec3::Z, degrees * share));
        assert_eq!(part(&world, 0).value, end);
        world.squeeze(Right, 0.0);
        world.wait(0.2);
        assert!(
            (part(&world, 0).value - (end - 0.05 * end.signum())).abs() < 0.01,
            "{}",
            part(&world, 0).value
        );
        world.wait(0.5);
        assert_eq!(part(&world, 0).value, 0.0);
    }
}

#[test]
fn each_detent_is_reported_once_and_a_part_that_is_let_go_drops_into_one() {
    let mut world = wheel(Mechanism { detents: 8, ..ENDLESS });
    sweep(&mut world, ONE_HAND, |share| turn(Vec3::Z, -162.0 * share));
    assert_eq!(part(&world, 0).detent, Some(-3));
    world.squeeze(Right, 0.0);
    world.wait(0.5);
    let detents = world.events.iter().filter_map(|event| match *event {
        Event::Detent { prop: 0, part: 0, detent, .. } => Some(detent),
        _ => None,
    });
    assert_eq!(detents.collect::<Vec<_>>(), [-1, -2, -3, -4]);
    assert_eq!(part(&world, 0).value, -0.5);
}

#[test]
fn a_cap_unscrews_by_the_hands_twist_over_several_grabs() {
    let mut cap = turning(
        "cap",
        Vec3::ZERO,
        Vec3::Y,
        360.0,
        Mechanism { follows: Follows::Twist, ..Mechanism::default() },
    );
    cap.motion.shift = Vec3::Y * 0.01;
    let mut world = World::new(fixed(vec![cap], &[Vec3::ZERO]));
    for grab in 1..=3 {
        world.take(Right, 0, Rigid::IDENTITY);
        assert_eq!(world.hands.held(Right), Some(0), "grab {grab}");
        sweep(&mut world, ONE_HAND, |share| turn(Vec3::Y, 45.0 * share));
        assert!(
            (part(&world, 0).value - 0.125 * grab as f32).abs() < 0.002,
            "{}",
            part(&world, 0).value
        );
        world.squeeze(Right, 0.0);
        world.wait(0.1);
    }
    assert!((part(&world, 0).prop_from_rest[13] - 0.00375).abs() < 1e-4);
}

#[test]
fn a_joystick_leans_any_way_within_its_cone() {
    let stick = turning(
        "stick",
        Vec3::Y * -0.15,
        Vec3::Y,
        30.0,
        Mechanism { follows: Follows::Lean, spring_seconds: 0.1, ..ENDLESS },
    );
    for (way, lean) in [
        (Vec3::X * 0.0402, [0.5, 0.0]),
        (Vec3::NEG_Z * 0.2, [0.0, 1.0]),
        (Vec3::new(-0.15, 0.0, 0.15), [-0.71, -0.71]),
    ] {
        let mut world = World::new(fixed(vec![stick.clone()], &[Vec3::ZERO]));
        world.take(Right, 0, Rigid::IDENTITY);
        sweep(&mut world, ONE_HAND, |share| shift(way.x * share, 0.0, way.z * share));
        let found = part(&world, 0).lean;
        assert!(
            found.iter().zip(lean).all(|(found, wanted)| (found - wanted).abs() < 0.02),
            "{found:?} for {lean:?}"
        );
        world.squeeze(Right, 0.0);
        world.wait(0.3);
        assert_eq!(part(&world, 0).lean, [0.0; 2]);
    }
}

#[test]
fn a_lever_goes_with_its_door_and_one_hand_moves_both() {
    let hinge = Vec3::X * -0.6;
    let spindle = Vec3::X * 0.1;
    let about =
        |pivot: Vec3, turn: Rigid| shift(pivot.x, 0.0, 0.0) * turn * shift(-pivot.x, 0.0, 0.0);
    let door = turning("door", hinge, Vec3::Y, -90.0, Mechanism::default());
    let lever = PartEntry {
        parent: Some(0),
        ..turning(
            "lever",
            spindle,
            Vec3::Z,
            40.0,
            Mechanism { spring_seconds: 0.2, ..Mechanism::default() },
        )
    };
    let mut world = World::new(fixed(vec![door, lever], &[Vec3::ZERO]));
    world.take(Right, 0, Rigid::IDENTITY);
    let pressed = about(spindle, turn(Vec3::Z, 40.0));
    sweep(&mut world, ONE_HAND, |share| about(spindle, turn(Vec3::Z, 40.0 * share)));
    assert!(part(&world, 0).value < 0.01 && part(&world, 1).value > 0.99);
    sweep(&mut world, ONE_HAND, |share| about(hinge, turn(Vec3::Y, -45.0 * share)) * pressed);
    assert!((part(&world, 0).value - 0.5).abs() < 0.01 && part(&world, 1).value > 0.98);
    world.squeeze(Right, 0.0);
    world.wait(0.5);
    assert_eq!((part(&world, 1).value, part(&world, 1).parent), (0.0, Some("door")));
    let [door, lever] =
        [0, 1].map(|index| Mat4::from_cols_array(&part(&world, index).prop_from_rest));
    assert!(door.abs_diff_eq(lever, 1e-6) && !door.abs_diff_eq(Mat4::IDENTITY, 0.1));
}
