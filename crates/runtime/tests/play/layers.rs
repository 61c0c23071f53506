//! Layers, moving parts, and fingers that follow the player's.

use glam::{Mat4, Vec3};
use gripwright_runtime::{
    Easing, Finger,
    Side::Right,
    Tracking,
    internal::{
        Curve, Driver, FingerMode, Layer, LayerEntry, PackData, PartEntry, PartMotion, Rigid,
    },
};

use crate::{
    fixture::{curled, load},
    world::*,
};

const INDEX: [bool; 5] = [false, true, false, false, false];

/// Its layer closes the fingers and moves a slide back by 5 cm.
pub fn data_with_layer(driver: Driver, curve: Curve) -> PackData {
    let mut data = data_with(vec![grip_at(1, Vec3::ZERO)]);
    let motion = PartMotion { shift: Vec3::Z * 0.05, ..PartMotion::about(Vec3::ZERO) };
    data.props[0].parts.push(PartEntry::new("slide", motion, false));
    data.props[0].grips[0].layers.push(LayerEntry {
        name: "pull".into(),
        layer: Layer { driver, fingers: INDEX, curve },
        part: Some(0),
        sides: [Some(curled([75.0; 5])); 2],
        fitted: Vec::new(),
    });
    data
}

fn holding(data: PackData) -> World {
    let mut world = World::new(data);
    world.take(Right, 0, Rigid::IDENTITY);
    world.squeeze(Right, 0.5);
    world.wait(0.2);
    world
}

fn weight(world: &World) -> f32 {
    world.hands.hand(Right).layers().next().expect("a layer").1
}

fn slid(world: &World) -> f32 {
    Mat4::from_cols_array(&world.props[0].parts().next().expect("a part").prop_from_rest).w_axis.z
}

#[test]
fn each_driver_blends_its_layer_into_the_masked_fingers_and_moves_the_part() {
    for driver in Driver::ALL {
        let mut world = holding(data_with_layer(driver, Curve { from: 0.5, ..Curve::default() }));
        let before = Finger::ALL.map(|finger| world.span(Right, finger));
        assert_eq!((weight(&world), slid(&world)), (0.0, 0.0), "{driver:?}");
        match driver {
            Driver::Trigger => world.controls(Right).trigger = 1.0,
            Driver::Squeeze => world.controls(Right).squeeze = 1.0,
            Driver::Primary => world.controls(Right).primary = true,
            Driver::Secondary => world.controls(Right).secondary = true,
            Driver::ThumbTouch => world.controls(Right).thumb_touch = true,
            Driver::TriggerTouch => world.controls(Right).trigger_touch = true,
            Driver::Game => assert!(world.hands.hand_mut(Right).set_layer("pull", 1.0)),
        }
        for _ in 0..12 {
            world.step(FRAME);
            assert!(
                (slid(&world) - 0.05 * weight(&world)).abs() < 1e-6,
                "the part keeps up with the finger"
            );
        }
        assert_eq!(weight(&world), 1.0);
        assert_eq!(
            Finger::ALL.map(|finger| before[finger as usize] - world.span(Right, finger) > 1e-4),
            INDEX
        );
    }
}

#[test]
fn a_curve_has_a_range_a_direction_and_an_easing() {
    for (from, to, easing, expected) in [
        (0.2, 0.6, Easing::Linear, 0.25),
        (0.2, 0.6, Easing::In, 0.0625),
        (0.6, 0.2, Easing::Linear, 0.75),
    ] {
        let mut world = holding(data_with_layer(Driver::Trigger, Curve { from, to, easing }));
        world.controls(Right).trigger = 0.3;
        world.wait(0.2);
        assert!((weight(&world) - expected).abs() < 1e-5);
    }
}

#[test]
fn a_part_springs_back_when_its_prop_is_dropped_but_stays_where_the_game_put_it() {
    let mut world = holding(data_with_layer(Driver::Trigger, Curve::default()));
    world.controls(Right).trigger = 1.0;
    world.wait(0.2);
    world.squeeze(Right, 0.0);
    world.wait(3.0 * FRAME);
    assert!((0.02..0.045).contains(&slid(&world)));
    world.wait(0.2);
    assert_eq!(slid(&world), 0.0);
    assert!(world.props[0].set_part("slide", 0.4) && !world.props[0].set_part("hammer", 0.4));
    world.wait(0.2);
    assert!((slid(&world) - 0.02).abs() < 1e-6);
}

#[test]
fn a_hand_that_sits_on_a_part_moves_with_it() {
    let mut data = data_with_layer(Driver::Trigger, Curve::default());
    data.props[0].grips[0].part = Some(0);
    data.props[0].parts[0].motion.degrees = 30.0;
    for fixed in [false, true] {
        data.props[0].prop_settings.fixed = fixed;
        let mut world = holding(data.clone());
        world.controls(Right).trigger = 1.0;
        world.wait(0.2);
        assert_same(
            world.palm_on_prop(Right),
            shift(0.0, 0.0, 0.05) * turn(Vec3::X, 30.0) * world.hold(0, Right).prop_from_palm,
        );
    }
}

#[test]
fn a_hand_pulls_a_lever_as_far_as_it_goes_and_finds_it_there_again() {
    let pivot = Vec3::Y * -0.3;
    let mut data = data_with(vec![grip_at(1, Vec3::ZERO)]);
    let motion = PartMotion { degrees: 60.0, ..PartMotion::about(pivot) };
    data.props[0].parts.push(PartEntry::new("lever", motion, true));
    data.props[0].prop_settings.fixed = true;
    data.props[0].grips[0].part = Some(0);
    let pulled = |degrees| Rigid::IDENTITY.turned_about(pivot, turn(Vec3::X, degrees).rotation);
    let mut world = holding(data);
    for (degrees, sits) in [(20.0, 20.0), (75.0, 60.0), (50.0, 50.0)] {
        world.put_on(Right, 0, pulled(degrees));
        world.wait(0.3);
        assert_same(world.palm(Right), pulled(sits) * world.hold(0, Right).prop_from_palm);
    }
    world.squeeze(Right, 0.0);
    world.wait(0.5);
    assert!(
        (pulled(50.0) * Vec3::ZERO)
            .distance(world.hands.choice(Right).expect("the lever").point.into())
            < 1e-4
    );
}

#[test]
fn a_finger_is_locked_free_or_free_one_way() {
    let mut data = data_with(vec![grip_at(1, Vec3::ZERO)]);
    data.props[0].grips[0].grab_settings.finger_modes = [
        FingerMode::Locked,
        FingerMode::Locked,
        FingerMode::Free,
        FingerMode::Opens,
        FingerMode::Closes,
    ];
    let authored = holding(data_with(vec![grip_at(1, Vec3::ZERO)]));
    let mut world = holding(data);
    world.inputs[1].grab = Some(true);
    for (squeeze, expected) in [(0.0, [0, 0, 1, 1, 0]), (1.0, [0, 0, -1, 0, -1])] {
        world.squeeze(Right, squeeze);
        world.wait(0.2);
        let change = |finger| world.span(Right, finger) - authored.span(Right, finger);
        assert_eq!(
            Finger::ALL.map(
                |finger| i32::from(change(finger) > 0.005) - i32::from(change(finger) < -0.005)
            ),
            expected
        );
    }
}

#[test]
fn one_weight_blends_the_grip_with_the_players_own_hand() {
    let mut world = holding(data_with(vec![grip_at(1, Vec3::ZERO)]));
    world.inputs[1].grab = Some(true);
    world.controls(Right).squeeze = 0.0;
    let spans = [0.0, 0.5, 1.0].map(|weight| {
        world.hands.hand_mut(Right).set_tracking(Tracking::new(weight, false, false));
        world.wait(0.3);
        world.span(Right, Finger::Ring)
    });
    assert!(spans[0] + 0.005 < spans[1] && spans[1] + 0.005 < spans[2]);
    assert!((spans[2] - world.span(Right.other(), Finger::Ring)).abs() < 1e-5);
}

#[test]
fn a_newer_export_changes_a_held_grips_layers_and_parts() {
    let mut world = holding(data_with_layer(Driver::Trigger, Curve::default()));
    world.controls(Right).trigger = 1.0;
    world.wait(0.2);
    world.data.props[0].parts[0].motion.shift *= 2.0;
    world.hands.reload(&load(&world.data));
    world.step(FRAME);
    assert!((slid(&world) - 0.1).abs() < 1e-6);
    world.hands.reload(&load(&data_with(vec![grip_at(1, Vec3::ZERO)])));
    world.step(FRAME);
    assert_eq!((world.hands.held(Right), world.props[0].parts().count()), (Some(0), 0));
}

#[test]
fn another_player_among_the_same_props_leaves_a_pulled_trigger_alone() {
    let mut world = holding(data_with_layer(Driver::Trigger, Curve::default()));
    let mut other = World::new(world.data.clone());
    other.hands.reload(&world.pack);
    world.controls(Right).trigger = 1.0;
    world.wait(0.2);
    other.hands.update(FRAME, &other.inputs, &mut world.props);
    assert_eq!(slid(&world), 0.05);
}

#[test]
fn a_game_can_lock_a_part_against_a_layer_and_give_a_layer_back_to_its_control() {
    let mut world = holding(data_with_layer(Driver::Trigger, Curve::default()));
    world.props[0].set_part("slide", 0.4);
    world.wait(0.2);
    world.hands.hand_mut(Right).set_layer("pull", 1.0);
    for _ in 0..20 {
        assert!((slid(&world) - 0.02).abs() < 1e-6);
        world.props[0].set_part("slide", 0.4);
        world.step(FRAME);
    }
    assert_eq!(weight(&world), 1.0);
    world.hands.hand_mut(Right).set_layer("pull", None);
    world.wait(0.2);
    assert_eq!(weight(&world), 0.0);
}
