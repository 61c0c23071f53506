//! Supporting grips that go with one grip of the other hand.

use glam::Vec3;
use gripwright_runtime::{
    Id, Pack, PackError,
    Side::{Left, Right},
    internal::{ControllerKind, GripEntry, PackData, Rigid},
};

use crate::{
    aiming::{aimed_grip, miss},
    world::*,
};

/// A leading grip with its support at `centre`, and another leading grip far from both.
fn pair(centre: Vec3) -> PackData {
    let mut support = GripEntry { partner: Some(0), ..grip_at(2, centre) };
    support.grab_settings.supports = true;
    support.grab_settings.priority = 1;
    data_with(vec![aimed_grip(1, Vec3::ZERO), support, grip_at(3, Vec3::Y)])
}

const CUP: Vec3 = Vec3::new(0.0, -0.02, -0.03);
const FORE_END: Vec3 = Vec3::new(0.0, 0.0, -0.3);

#[test]
fn a_support_is_offered_only_beside_its_partner() {
    for (held, offered) in [(0, Some(2)), (2, None)] {
        let mut world = World::new(pair(FORE_END));
        world.take(Right, held, Rigid::IDENTITY);
        world.put_on(Left, 1, Rigid::IDENTITY);
        world.wait(0.1);
        assert_eq!(world.chosen(Left), offered);
    }
    let pack = World::new(pair(FORE_END)).pack;
    let partners: Vec<_> = pack.grips().map(|grip| Some(grip.partner()?.id())).collect();
    assert_eq!(partners, [None, Some(Id(1)), None]);
}

#[test]
fn a_hand_on_the_fore_end_steers_from_the_aim() {
    let mut world = World::new(pair(FORE_END));
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, Rigid::IDENTITY);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.05);

    let before = world.prop(0);
    world.put_on(Left, 1, shift(0.1, 0.0, 0.0));
    world.wait(0.5);
    let wanted = (before * FORE_END + Vec3::X * 0.1).normalize();
    assert!((world.prop(0) * FORE_END).normalize().distance(wanted) < 1e-3);

    world.longest_step = 0.0;
    world.squeeze(Left, 0.0);
    world.wait(0.5);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.01);
    assert!(world.longest_step < 0.03, "{}", world.longest_step);
}

#[test]
fn a_cupping_hand_does_not_steer_and_takes_the_grip_when_the_first_lets_go() {
    let mut world = World::new(pair(CUP));
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, shift(-0.07, 0.0, 0.0));
    assert_eq!(world.events_text(), ["right grabs 1", "left grabs 2"]);
    assert!(miss(&world, Right, ControllerKind::Touch) < 0.01);
    assert_same(world.palm_on_prop(Left), world.hold(1, Left).prop_from_palm);

    world.longest_step = 0.0;
    world.squeeze(Right, 0.0);
    world.wait(1.0);
    assert_eq!(world.events_text(), ["left leaves 2", "right leaves 1", "left grabs 1"]);
    assert!(miss(&world, Left, ControllerKind::Touch) < 0.01);
    assert!(world.longest_step < 0.04, "{}", world.longest_step);
}

#[test]
fn a_hand_on_the_fore_end_keeps_its_grip_when_the_first_lets_go() {
    let mut world = World::new(pair(FORE_END));
    world.take(Right, 0, Rigid::IDENTITY);
    world.take(Left, 1, Rigid::IDENTITY);
    let before = world.prop(0);
    world.squeeze(Right, 0.0);
    world.wait(1.0);
    assert_eq!(world.events_text(), ["right grabs 1", "left grabs 2", "right leaves 1"]);
    assert_same(world.prop(0), before);
}

#[test]
fn a_partner_that_is_missing_or_supports_is_malformed() {
    for partner in [1, 7] {
        let mut data = pair(CUP);
        data.props[0].grips[1].partner = Some(partner);
        assert_eq!(Pack::from_bytes(&data.to_bytes()), Err(PackError::Malformed));
    }
}
