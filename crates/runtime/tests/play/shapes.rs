//! Props that are taken by their shapes, and fingers that follow a shape or stay out of it.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Collider, Colliders, Event, Finger, GrabError, Id, Joint, Prop, Shape,
    Side::{self, Left, Right},
    Transform, Transition,
    internal::{Rigid, Surface, SurfaceShape},
};

use crate::{
    fixture::{at, place},
    world::*,
};

const PYRAMID: [[f32; 3]; 5] = [
    [-0.1, -0.05, -0.1],
    [0.1, -0.05, -0.1],
    [0.1, -0.05, 0.1],
    [-0.1, -0.05, 0.1],
    [0.0, 0.1, 0.0],
];

pub fn colliders() -> [Collider<'static>; 5] {
    let cuboid = |half_size| Collider::Box { prop_from_box: Transform::IDENTITY, half_size };
    [
        Collider::Sphere { centre: [0.0; 3], radius: 0.04 },
        Collider::Capsule { ends: [[0.0, -0.2, 0.0], [0.0, 0.2, 0.0]], radius: 0.018 },
        cuboid([0.25; 3]),
        cuboid([0.1, 0.01, 0.15]),
        Collider::ConvexHull(&PYRAMID),
    ]
}

fn world_with(collider: Collider<'_>) -> World {
    let mut world = World::new(data_with(Vec::new()));
    world.props[0] = Prop::unlisted(&world.pack, 0);
    world.props[0].set_colliders(&[collider]).expect("a collider");
    world
}

/// From the surface to each digit's nearest skin, and to the palm's. It is negative inside.
fn gaps(world: &World, side: Side, collider: Collider<'_>) -> [f32; 6] {
    let shape = Colliders::new(&[collider]).expect("a collider");
    let mut gaps = [f32::MAX; 6];
    for capsule in world.hands.hand(side).capsules() {
        let digit =
            capsule.joint.finger().filter(|finger| finger.phalanges().contains(&capsule.joint));
        for step in 0..=8 {
            let point = world.palm_on_prop(side)
                * Vec3::from(capsule.ends[0]).lerp(capsule.ends[1].into(), step as f32 / 8.0);
            let nearest = shape.closest_point(point.into());
            let gap = point.distance(nearest.position.into())
                * if nearest.is_inside { -1.0 } else { 1.0 }
                - capsule.radius;
            let least = &mut gaps[digit.map_or(5, |finger| finger as usize)];
            *least = least.min(gap);
        }
    }
    gaps
}

/// 45 mm off the surface and facing it, at any roll.
fn facing(collider: Collider<'_>, random: &mut Rng) -> Rigid {
    let far = place(random).rotation * Vec3::Y;
    let point = Vec3::from(
        Colliders::new(&[collider]).expect("a collider").closest_point((far * 0.5).into()).position,
    );
    let outwards = (far * 0.5 - point).normalize();
    Rigid::new(
        point + outwards * 0.045,
        Quat::from_rotation_arc(Vec3::Y, outwards) * Quat::from_rotation_y(random.f32() * 6.3),
    )
}

fn squeeze_at(world: &mut World, side: Side, palm: Rigid) {
    world.put(side, palm);
    world.wait(0.3);
    world.longest_step = 0.0;
    world.squeeze(side, 1.0);
    world.wait(0.5);
}

#[test]
fn a_hand_settles_on_any_collider_and_wraps_it_and_the_prop_stays_where_it_is() {
    let random = &mut Rng::with_seed(1);
    for collider in colliders() {
        let mut good = 0;
        for side in Side::ALL.into_iter().cycle().take(20) {
            let mut world = world_with(collider);
            squeeze_at(&mut world, side, facing(collider, random));
            assert_eq!(world.hands.hand(side).held(), Some(Id::NONE), "{collider:?}");
            assert!(world.longest_step < 0.03, "{collider:?}: {}", world.longest_step);
            assert_same(world.prop(0), Rigid::IDENTITY);
            let gaps = gaps(&world, side, collider);
            let touching = gaps[..5].iter().filter(|&&gap| gap < 0.003).count();
            good += usize::from(touching >= 3 && gaps.iter().all(|&gap| gap > -0.004));
        }
        assert!(good >= 18, "{collider:?}: {good} of 20");
    }
}

#[test]
fn a_prop_that_is_held_by_its_shape_is_carried_shared_and_thrown() {
    let rod = colliders()[1];
    let mut world = world_with(rod);
    let beside = |x: f32, y: f32| {
        Rigid::new(Vec3::new(x, y, 0.0), Quat::from_rotation_z(-1.57 * x.signum()))
    };
    squeeze_at(&mut world, Right, beside(0.06, -0.1));
    squeeze_at(&mut world, Left, beside(-0.06, 0.1));
    assert_eq!(world.hands.holders(0).collect::<Vec<_>>(), [Right, Left]);
    world.squeeze(Left, 0.0);
    world.wait(0.5);
    let on_prop = world.palm_on_prop(Right);
    for frame in 1..=30 {
        world.put(Right, shift(2.0 * FRAME * frame as f32, 0.0, 0.0) * beside(0.06, -0.1));
        world.squeeze(Right, f32::from(frame < 30));
        world.step(FRAME);
        if frame < 30 {
            assert_same(world.palm_on_prop(Right), on_prop);
        }
    }
    let Some(Event::Release { throw: Some(throw), grip: Id::NONE, .. }) = world.events.last()
    else {
        panic!("{:?}", world.events)
    };
    assert!(Vec3::from(throw.linear).distance(Vec3::X * 2.0) < 0.05, "{throw:?}");
}

#[test]
fn an_authored_grip_in_reach_wins_over_the_shape() {
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::Y * -0.15)]));
    world.props[0].set_colliders(&colliders()[1..2]).expect("a collider");
    for (up, grip) in [(0.04, Id(1)), (0.3, Id::NONE)] {
        world.put_on(Right, 0, shift(0.0, up, 0.0));
        world.wait(0.3);
        assert_eq!(world.chosen(Right), Some(grip.0));
    }
    world.props[0].set_grabs_anywhere(false);
    world.wait(0.1);
    assert_eq!(world.chosen(Right), None);
}

#[test]
fn a_grips_fingers_follow_a_tapering_handle_and_a_scaled_prop() {
    let ring = |y: f32, radius: f32| {
        (0..16).map(move |step| {
            (Quat::from_rotation_y(step as f32 * std::f32::consts::FRAC_PI_8) * Vec3::X * radius)
                .with_y(y)
                .to_array()
        })
    };
    let points: Vec<_> = ring(-0.1, 0.014).chain(ring(0.4, 0.032)).collect();
    let span = |has_shape: bool, up: f32, scale: f32| {
        let mut grip = grip_at(1, Vec3::ZERO);
        let surface = Surface {
            form: SurfaceShape::Line([Vec3::ZERO, Vec3::Y * 0.3]),
            turn: [0.0; 2],
            slides: false,
        };
        grip.surfaces = [Some(surface.clone()), Some(surface)];
        let mut world = World::new(data_with(vec![grip]));
        if has_shape {
            world.props[0].set_colliders(&[Collider::ConvexHull(&points)]).expect("a hull");
        }
        world.props[0].set_world_from_prop(Mat4::from_scale(Vec3::splat(scale)).to_cols_array());
        world.take(Right, 0, shift(0.0, up, 0.0));
        assert_eq!(world.hands.hand(Right).held(), Some(Id(1)));
        world.span(Right, Finger::Middle)
    };
    let authored = span(false, 0.0, 1.0);
    assert!(
        (span(true, 0.0, 1.0) - authored).abs() < 1e-4,
        "the authored place is as it was authored"
    );
    assert!((span(false, 0.3, 1.0) - authored).abs() < 1e-4);
    assert!(span(true, 0.3, 1.0) > authored + 0.004, "{} against {authored}", span(true, 0.3, 1.0));
    assert!(span(true, 0.0, 1.6) > authored + 0.004, "{} against {authored}", span(true, 0.0, 1.6));
}

#[test]
fn a_free_hands_fingers_stay_out_of_a_table() {
    let table = Collider::Box {
        prop_from_box: shift(0.0, -0.1, 0.0).transform(),
        half_size: [0.5, 0.1, 0.5],
    };
    for side in Side::ALL {
        let mut world = world_with(table);
        world.props[0].set_grabs_anywhere(false);
        world.squeeze(side, 0.4);
        for frame in 0..=60 {
            world.put(side, shift(0.0, 0.15 - 0.002 * frame as f32, 0.0));
            world.step(FRAME);
        }
        world.wait(0.3);
        let with_table = gaps(&world, side, table);
        assert!(with_table.iter().all(|&gap| gap > -0.002), "{with_table:?}");
        world.props[0].clear_shape();
        world.wait(0.5);
        assert!(at(world.hands.hand(side), Joint::MiddleTip).y < -0.005);
    }
}

#[test]
fn bad_colliders_and_a_missing_shape_are_errors() {
    let mut world = World::new(data_with(Vec::new()));
    let nowhere = Collider::Sphere { centre: [f32::NAN; 3], radius: 1.0 };
    for (list, index) in [
        (&[][..], None),
        (&[colliders()[0], nowhere], Some(1)),
        (&[Collider::ConvexHull(&[])], Some(0)),
    ] {
        assert_eq!(world.props[0].set_colliders(list).expect_err("no shape").index, index);
    }
    assert_eq!(
        world.hands.grab_surface(Right, &world.props[0], Transition::default()),
        Err(GrabError::NoShape)
    );
}

#[test]
fn a_game_takes_a_prop_from_a_hand_and_puts_it_in_one_with_no_jump() {
    let mut world = World::new(data_with(vec![grip_at(1, Vec3::ZERO)]));
    world.take(Right, 0, shift(0.02, 0.0, 0.0));
    let held_at = world.prop(0);
    world.events.clear();
    assert!(world.hands.take_away(0) && !world.hands.take_away(0));
    world.wait(0.5);
    assert_eq!(world.events_text(), ["right leaves 1"]);
    assert_same(world.prop(0), held_at);

    world.put(Right, shift(0.3, 0.0, 0.0));
    world.wait(0.3);
    world.longest_step = 0.0;
    let pack = world.pack.clone();
    world
        .hands
        .grab(
            Right,
            &world.props[0],
            pack.grip_by_id(Id(1)).expect("a grip"),
            Transition::default(),
        )
        .expect("a grab");
    world.wait(0.5);
    assert!(world.longest_step < 0.04, "{}", world.longest_step);
    assert_same(world.palm_on_prop(Right), world.hold(0, Right).prop_from_palm);
}

#[test]
fn a_pack_lists_its_props_and_an_unknown_name_is_an_error() {
    let world = World::new(data_with(Vec::new()));
    assert_eq!(world.pack.props().map(|prop| prop.name).collect::<Vec<_>>(), ["thing"]);
    let error = Prop::named(&world.pack, "thnig", 0).expect_err("no such prop");
    assert_eq!(error.to_string(), "the pack has no prop called \"thnig\"");
}
