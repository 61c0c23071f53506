//! The physics mode, with Rapier as the game's engine.

use glam::{Quat, Vec3};
use gripwright_runtime::{
    Event, Mass,
    Side::{self, Left, Right},
    Velocity,
    internal::Rigid,
};
use rapier3d::prelude::{
    ColliderBuilder, MassProperties, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
    SharedShape,
};

use crate::world::*;

/// The wall fills all beyond this z.
const WALL: f32 = -0.5;
const RATES: [f32; 3] = [50.0, 72.0, 120.0];
const SWORD: Mass = Mass { kilograms: 1.2, centre: [0.0, 0.2, 0.0], radius: 0.2 };
const HAMMER: Mass = Mass { kilograms: 6.0, centre: [0.0, 0.4, 0.0], radius: 0.15 };
/// Of the prop, which is a box from y = −0.1 to 0.7.
const HALF_SIZE: Vec3 = Vec3::new(0.015, 0.4, 0.015);
const MIDDLE: Vec3 = Vec3::new(0.0, 0.3, 0.0);

struct Game {
    world: World,
    physics: PhysicsWorld,
    body: RigidBodyHandle,
    step: f32,
    /// The most that the right hand has been from its place on the prop.
    slip: f32,
}

fn physics_with_wall(step: f32) -> PhysicsWorld {
    let mut physics = PhysicsWorld::new();
    physics.integration_parameters.dt = step;
    physics.integration_parameters.normalized_allowed_linear_error = 0.0005;
    physics.integration_parameters.contact_recycling = false;
    physics.insert_collider(
        ColliderBuilder::cuboid(5.0, 5.0, 0.5).translation(Vec3::Z * (WALL - 0.5)),
        None,
    );
    physics
}

fn place_of(physics: &PhysicsWorld, body: RigidBodyHandle) -> Rigid {
    Rigid::new(physics.bodies[body].translation(), *physics.bodies[body].rotation())
}

/// One step, in which `drive` may change the velocity of the body's origin.
fn step_body(
    physics: &mut PhysicsWorld,
    body: RigidBodyHandle,
    drive: impl FnOnce(Velocity) -> Option<Velocity>,
) {
    let body = &mut physics.bodies[body];
    let now =
        Velocity::new(body.velocity_at_point(body.translation()).into(), body.angvel().into());
    let wanted = drive(now);
    body.set_gravity_scale(f32::from(wanted.is_none()), true);
    if let Some(wanted) = wanted {
        body.set_linvel(
            wanted.at((body.center_of_mass() - body.translation()).into()).linear.into(),
            true,
        );
        body.set_angvel(wanted.angular.into(), true);
    }
    physics.step();
}

impl Game {
    /// The right hand holds the prop at the origin. A second grip is 0.3 m up it.
    fn new(rate: f32, mass: Mass) -> Self {
        let mut world =
            World::new(data_with(vec![grip_at(1, Vec3::ZERO), grip_at(2, Vec3::Y * 0.3)]));
        world.props[0].set_physical(true);
        assert!(world.props[0].set_mass(mass));
        world.take(Right, 0, Rigid::IDENTITY);
        let mut physics = physics_with_wall(1.0 / rate);
        let inertia = Vec3::splat(mass.kilograms * mass.radius.powi(2));
        let properties =
            MassProperties::new(Vec3::from(mass.centre) - MIDDLE, mass.kilograms, inertia);
        let collider = ColliderBuilder::cuboid(HALF_SIZE.x, HALF_SIZE.y, HALF_SIZE.z)
            .translation(MIDDLE)
            .mass_properties(properties);
        let (body, _) = physics.insert(
            RigidBodyBuilder::dynamic().soft_ccd_prediction(0.3).can_sleep(false),
            collider,
        );
        world.events.clear();
        Self { world, physics, body, step: 1.0 / rate, slip: 0.0 }
    }

    /// Plays for some seconds, in which `motion` moves these hands from their grips by the share that has passed.
    fn play(
        &mut self,
        seconds: f32,
        hands: &[(Side, usize)],
        motion: impl Fn(f32) -> Rigid,
    ) -> Vec<Rigid> {
        let frames = (seconds / self.step).round();
        let frame = |frame: u32| {
            for &(side, grip) in hands {
                self.world.put(
                    side,
                    motion(frame as f32 / frames) * self.world.hold(grip, side).prop_from_palm,
                );
            }
            step_body(&mut self.physics, self.body, |now| {
                self.world.props[0].drive(now, self.step)
            });
            let place = place_of(&self.physics, self.body);
            self.world.props[0].set_world_from_prop(place.matrix().to_cols_array());
            self.world.step(self.step);
            if self.world.hands.held(Right).is_some() {
                let wanted = place * self.world.hold(0, Right).prop_from_palm;
                let off = |point: Vec3| (wanted * point).distance(self.world.palm(Right) * point);
                self.slip = self.slip.max(off(Vec3::ZERO)).max(off(Vec3::NEG_Z * 0.1));
            }
            place
        };
        (1..=frames as u32).map(frame).collect()
    }

    fn throw(&self) -> Vec3 {
        let throw = self.world.events.iter().find_map(|event| match event {
            Event::Release { throw, .. } => *throw,
            _ => None,
        });
        throw.expect("a throw").linear.into()
    }
}

const ONE_HAND: &[(Side, usize)] = &[(Right, 0)];

fn depth_in_wall(place: Rigid) -> f32 {
    let corners = (0..8).map(|corner| {
        MIDDLE
            + HALF_SIZE
                * Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }))
    });
    corners.map(|corner| WALL - (place * corner).z).fold(f32::MIN, f32::max)
}

fn longest_step(places: &[Rigid]) -> f32 {
    let steps = places.windows(2).flat_map(|pair| {
        [Vec3::ZERO, Vec3::Y * 0.7].map(|point| (pair[0] * point).distance(pair[1] * point))
    });
    steps.fold(0.0, f32::max)
}

/// The most that a point of the prop goes back on its last step.
fn longest_reversal(places: &[Rigid]) -> f32 {
    let back = |three: &[Rigid], point: Vec3| {
        let [first, second] = [0, 1].map(|at| three[at + 1] * point - three[at] * point);
        (-second.dot(first.normalize_or_zero())).min(first.length())
    };
    places
        .windows(3)
        .flat_map(|three| [Vec3::ZERO, Vec3::Y * 0.7].map(|point| back(three, point)))
        .fold(0.0, f32::max)
}

#[test]
fn a_sword_that_is_pushed_300_mm_into_a_wall_stays_out_and_still_and_is_not_launched() {
    // Flat against the wall, point first, and at a slant.
    for (rate, pitch) in
        RATES.into_iter().flat_map(|rate| [0.0, -90.0, -40.0].map(|pitch| (rate, pitch)))
    {
        let mut game = Game::new(rate, SWORD);
        let tilt = turn(Vec3::X, pitch);
        let start = shift(0.0, 0.0, 0.4);
        game.play(1.0, ONE_HAND, |share| {
            shift(0.0, 0.0, 0.4 * share) * turn(Vec3::X, pitch * share)
        });
        let way = 0.3 - depth_in_wall(start * tilt);
        let pushed = |share: f32| shift(0.0, 0.0, -way * share) * start * tilt;
        let mut places = game.play(1.0, ONE_HAND, pushed);
        places.extend(game.play(2.0, ONE_HAND, |_| pushed(1.0)));

        let deepest = places.iter().map(|&place| depth_in_wall(place)).fold(f32::MIN, f32::max);
        assert!((-0.001..0.003).contains(&deepest), "{rate} Hz, {pitch}°: {deepest} m deep");
        assert!(game.slip < 0.001, "{rate} Hz, {pitch}°: the hand slips {} m", game.slip);
        // A sword on its point bends the wrist, and may still be creeping that way.
        let held = game.play(1.0, ONE_HAND, |_| pushed(1.0));
        let [step, back] = [longest_step(&held), longest_reversal(&held)];
        println!(
            "{rate} Hz, {pitch}°: {:.2} mm deep, slip {:.4} mm, step {:.3} mm, back {:.3} mm",
            deepest * 1e3,
            game.slip * 1e3,
            step * 1e3,
            back * 1e3
        );
        assert!(
            step < 0.001 && back < 0.0001,
            "{rate} Hz, {pitch}°: steps of {step} m, and of {back} m back"
        );

        game.world.squeeze(Right, 0.0);
        let falling = game.play(0.1, ONE_HAND, |_| pushed(1.0));
        assert!(game.throw().length() < 0.05, "{rate} Hz, {pitch}°: {}", game.throw());
        assert!(longest_step(&falling) * rate < 1.3, "no faster than it falls");
    }
}

#[test]
fn a_prop_comes_to_rest_in_the_hand_at_any_rate() {
    for (rate, mass) in RATES.into_iter().flat_map(|rate| [(rate, SWORD), (rate, HAMMER)]) {
        let mut game = Game::new(rate, mass);
        let moved = |share: f32| shift(0.4 * share, 0.0, 0.0) * turn(Vec3::Z, 45.0 * share);
        game.play(0.3, ONE_HAND, moved);
        game.play(1.5, ONE_HAND, |_| moved(1.0));
        let places = game.play(0.5, ONE_HAND, |_| moved(1.0));
        assert!(longest_step(&places) < 1e-4, "{rate} Hz, {mass:?}: {}", longest_step(&places));
        assert!(
            places[0].position.distance(moved(1.0).position) < 0.003,
            "{rate} Hz, {mass:?}: {:?}",
            places[0]
        );
    }
}

#[test]
fn a_heavy_hammer_lags_and_two_hands_steady_it() {
    let lag = |mass, hands: &[(Side, usize)]| {
        let mut game = Game::new(72.0, mass);
        if hands.len() == 2 {
            game.world.take(Left, 1, Rigid::IDENTITY);
        }
        let swing = |share: f32| turn(Vec3::Z, 60.0 * share);
        let end = game.play(0.2, hands, swing).pop().expect("a frame");
        end.rotation.angle_between(swing(1.0).rotation).to_degrees()
    };
    let [light, heavy, steadied] =
        [lag(SWORD, ONE_HAND), lag(HAMMER, ONE_HAND), lag(HAMMER, &[(Right, 0), (Left, 1)])];
    assert!(heavy > 2.0 * light && steadied < 0.6 * heavy, "{light}°, {heavy}°, {steadied}°");
}

#[test]
fn the_hand_lets_go_beyond_the_break_distance_and_throws_nothing() {
    let mut game = Game::new(72.0, SWORD);
    game.play(2.0, ONE_HAND, |share| shift(0.0, 0.0, -0.9 * share));
    assert_eq!(game.world.hands.held(Right), Some(0));
    game.play(0.5, ONE_HAND, |share| shift(0.0, 0.0, -0.9 - 0.3 * share));
    assert_eq!(game.world.hands.held(Right), None);
    assert!(game.throw().length() < 0.05, "{}", game.throw());
}

#[test]
fn a_throw_has_the_speed_of_the_hand() {
    for rate in RATES {
        let mut game = Game::new(rate, SWORD);
        game.play(0.4, ONE_HAND, |share| shift(1.6 * share, 0.0, 0.0));
        game.world.squeeze(Right, 0.0);
        game.play(game.step, ONE_HAND, |_| shift(1.6 + 4.0 / rate, 0.0, 0.0));
        assert!(game.throw().distance(Vec3::X * 4.0) < 0.2, "{rate} Hz: {}", game.throw());
    }
}

#[test]
fn a_free_hand_stops_at_a_wall_and_follows_the_player_back() {
    for rate in RATES {
        let mut world = World::new(data_with(Vec::new()));
        let palm_first =
            |z: f32| Rigid::new(Vec3::Z * z, Quat::from_rotation_x(std::f32::consts::FRAC_PI_2));
        world.put(Right, palm_first(0.0));
        world.wait(0.3);
        let mut physics = physics_with_wall(1.0 / rate);
        let capsules = world.hands.hand(Right).capsules();
        let shapes = capsules.map(|capsule| {
            (
                Pose::IDENTITY,
                SharedShape::capsule(
                    capsule.ends[0].into(),
                    capsule.ends[1].into(),
                    capsule.radius,
                ),
            )
        });
        let body = RigidBodyBuilder::dynamic()
            .pose(Pose::from_parts(Vec3::ZERO, palm_first(0.0).rotation))
            .soft_ccd_prediction(0.3)
            .can_sleep(false);
        let (body, _) = physics.insert(body, ColliderBuilder::compound(shapes.collect()).mass(0.6));
        let mut go = |from: f32, to: f32| {
            for frame in 1..=rate as u32 {
                world.put(Right, palm_first(from + (to - from) * frame as f32 / rate));
                step_body(&mut physics, body, |now| world.hands.hand(Right).drive(now, 1.0 / rate));
                world.hands.hand_mut(Right).set_body(Some(place_of(&physics, body).transform()));
                world.step(1.0 / rate);
            }
            world.palm(Right).position.z
        };
        go(0.0, WALL - 0.3);
        let stopped = go(WALL - 0.3, WALL - 0.3);
        assert!((WALL..WALL + 0.07).contains(&stopped), "{rate} Hz: {stopped}");
        assert!((go(WALL - 0.3, WALL - 0.3) - stopped).abs() < 0.001);
        go(WALL - 0.3, 0.0);
        assert!(go(0.0, 0.0).abs() < 0.003);
    }
}
