//! Grips that may sit elsewhere than where they were authored.

use fastrand::Rng;
use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_runtime::{
    Side::{self, Left, Right},
    internal::{Rigid, Surface, SurfaceShape},
};

use crate::{fixture::place, world::*};

fn world_with(centre: Vec3, form: SurfaceShape, turn: [f32; 2], slides: bool) -> World {
    let mut grip = grip_at(1, centre);
    let surface = Surface { form, turn, slides };
    grip.surfaces = [Some(surface.mirrored(Vec3::X, 0.0)), Some(surface)];
    World::new(data_with(vec![grip]))
}

/// How a hand that came to the grip moved by `motion` ends up moved from the authored place.
fn taken(mut world: World, side: Side, motion: Rigid) -> Rigid {
    world.take(side, 0, motion);
    assert_eq!(world.events_text(), [format!("{side} grabs 1")]);
    world.palm_on_prop(side) * world.hold(0, side).prop_from_palm.inverse()
}

fn pole() -> SurfaceShape {
    SurfaceShape::Line([Vec3::Y * -0.1, Vec3::Y * 0.5])
}

#[test]
fn a_grip_slides_along_a_line_as_far_as_its_ends() {
    for (height, sits) in [(0.3, 0.3), (0.55, 0.5), (-0.17, -0.1)] {
        let world = world_with(Vec3::ZERO, pole(), [0.0; 2], false);
        assert_same(
            taken(world, Right, shift(0.03, height, 0.02) * turn(Vec3::Y, 40.0)),
            shift(0.0, sits, 0.0),
        );
    }
}

#[test]
fn a_grip_turns_about_an_axis_within_its_limits_and_the_left_hands_limits_are_mirrored() {
    let axis = SurfaceShape::Axis { origin: Vec3::ZERO, direction: Vec3::Y };
    for (degrees, sits) in [(30.0, 30.0), (100.0, 60.0), (-50.0, -20.0), (-170.0, 60.0)] {
        for (side, sign) in [(Right, 1.0), (Left, -1.0)] {
            let world = world_with(Vec3::ZERO, axis.clone(), [-20.0, 60.0], false);
            assert_same(
                taken(world, side, shift(0.0, 0.03, 0.0) * turn(Vec3::Y, degrees * sign)),
                turn(Vec3::Y, sits * sign),
            );
        }
    }
}

#[test]
fn on_a_wheel_the_hands_position_says_where_it_sits() {
    let rim = Vec3::X * 0.2;
    let world = world_with(
        rim,
        SurfaceShape::Axis { origin: Vec3::ZERO, direction: Vec3::Z },
        [-180.0, 180.0],
        false,
    );
    let sits = taken(world, Right, shift(-0.2, 0.2, 0.0)) * rim;
    assert!(sits.distance(Vec3::Y * 0.2) < 0.015, "{sits}");
}

#[test]
fn a_grip_follows_a_curve_and_bends_with_it() {
    let on_ring = |degrees: f32| turn(Vec3::Z, degrees) * (Vec3::X * 0.2);
    let points: Vec<_> = (0..12).map(|step| on_ring(step as f32 * 30.0)).collect();
    for degrees in [60.0, 100.0, 210.0, 345.0] {
        let world = world_with(
            on_ring(0.0),
            SurfaceShape::Curve { points: points.clone(), closed: true },
            [0.0; 2],
            false,
        );
        let sits = taken(world, Right, turn(Vec3::Z, degrees));
        assert!((sits * on_ring(0.0)).distance(on_ring(degrees)) < 0.001, "{degrees}");
        assert!(sits.rotation.angle_between(turn(Vec3::Z, degrees).rotation) < 0.03, "{degrees}");
    }
}

#[test]
fn a_grip_lies_anywhere_on_a_sphere_or_within_its_swing() {
    let random = &mut Rng::with_seed(5);
    let centre = Vec3::new(0.0, 0.01, 0.0);
    for _ in 0..20 {
        let motion = Rigid::IDENTITY.turned_about(centre, place(random).rotation);
        let world = world_with(
            Vec3::ZERO,
            SurfaceShape::Sphere { centre, swing: 180.0 },
            [-180.0, 180.0],
            false,
        );
        assert_same(taken(world, Right, motion), motion);

        let world =
            world_with(Vec3::ZERO, SurfaceShape::Sphere { centre, swing: 30.0 }, [0.0; 2], false);
        let pole = world.hold(0, Right).prop_from_palm.position - centre;
        let sits = taken(world, Right, motion);
        assert!((sits * centre).distance(centre) < 1e-4);
        assert!((sits.rotation * pole).angle_between(pole) < 30.1f32.to_radians());
        assert!(sits.rotation.xyz().dot(pole.normalize()).abs() < 1e-3);
    }
}

#[test]
fn a_grip_goes_round_a_box_and_keeps_clear_of_its_corners() {
    let edge = Vec3::X * 0.2;
    let size = Vec2::new(0.4, 0.6);
    let tray = SurfaceShape::Box { prop_from_box: Rigid::IDENTITY, size, margin: 0.05 };
    for (side, near, sits, degrees) in [
        (Right, [0.22, 0.1], [0.2, 0.1], 0.0),
        (Right, [0.25, 0.29], [0.2, 0.25], 0.0),
        (Right, [0.05, 0.33], [0.05, 0.3], 90.0),
        (Right, [-0.2, -0.2], [-0.2, -0.2], 180.0),
        (Left, [-0.05, 0.33], [-0.05, 0.3], -90.0),
    ] {
        let world = world_with(edge, tray.clone(), [0.0; 2], false);
        let edge = if side == Left { -edge } else { edge };
        let motion = taken(world, side, shift(near[0] - edge.x, near[1], 0.0));
        assert_same(
            motion * shift(edge.x, 0.0, 0.0),
            shift(sits[0], sits[1], 0.0) * turn(Vec3::Z, degrees),
        );
    }
}

#[test]
fn a_hand_keeps_sliding_on_a_fixed_prop_only_if_the_author_says_so() {
    for (slides, sits) in [(true, 0.35), (false, 0.1)] {
        let mut world = world_with(Vec3::ZERO, pole(), [0.0; 2], slides);
        world.props[0].set_fixed(true);
        world.take(Right, 0, shift(0.0, 0.1, 0.0));
        world.put_on(Right, 0, shift(0.05, 0.35, 0.0));
        world.wait(0.3);
        assert!(world.centre_on_prop(Right).distance(Vec3::Y * sits) < 1e-4);
    }
}

#[test]
fn a_surface_is_scaled_and_mirrored_with_its_prop() {
    let mut world = world_with(
        Vec3::X * 0.1,
        SurfaceShape::Line([Vec3::X * 0.1, Vec3::new(0.1, 0.2, 0.0)]),
        [0.0; 2],
        false,
    );
    world.props[0].set_world_from_prop(Mat4::from_scale(Vec3::new(-2.0, 3.0, 1.0)).to_cols_array());
    world.put(Left, shift(-0.1, 0.5, 0.02) * world.hold(0, Left).prop_from_palm);
    world.wait(0.3);
    let point = Vec3::from(world.hands.choice(Left).expect("a choice").point);
    assert!(point.distance(Vec3::new(-0.2, 0.5, 0.0)) < 1e-4, "{point}");
}

#[test]
fn a_mirrored_surface_gives_the_mirror_image_of_every_spot() {
    let random = &mut Rng::with_seed(9);
    let tilt = Rigid::new(
        Vec3::new(0.02, 0.01, 0.0),
        Quat::from_rotation_x(0.4) * Quat::from_rotation_y(0.3),
    );
    let points = vec![Vec3::new(0.0, -0.05, 0.02), Vec3::X * 0.01, Vec3::new(0.04, 0.05, 0.03)];
    for form in [
        SurfaceShape::Line([points[0], points[2]]),
        SurfaceShape::Curve { points, closed: false },
        SurfaceShape::Axis { origin: tilt.position, direction: tilt.rotation * Vec3::Y },
        SurfaceShape::Sphere { centre: tilt.position, swing: 50.0 },
        SurfaceShape::Box { prop_from_box: tilt, size: Vec2::new(0.06, 0.1), margin: 0.01 },
    ] {
        for _ in 0..6 {
            let motion = Rigid::new(place(random).position * 0.03, place(random).rotation);
            let [left, right] = Side::ALL.map(|side| {
                taken(
                    world_with(Vec3::ZERO, form.clone(), [-15.0, 70.0], false),
                    side,
                    motion.on(side),
                )
            });
            assert_same(left, right.on(Left));
        }
    }
}
