//! Walking, turning, teleporting and falling.

use glam::{Quat, Vec3};
use gripwright_locomotion::{
    Displacement, Floor, Hit, Terrain,
    space::{Point, Vector, World},
};
use gripwright_runtime::{Controls, Input, Side, internal::Rigid};

use crate::fixture::{DT, Game, MM, assert_near, raw, vector, within};

fn facing(game: &Game) -> Vec3 {
    game.player.facing().to_array().into()
}

fn point_at(game: &mut Game, target: Vec3) {
    let from = Point::from_array((game.head() - Vec3::Y * 0.4).into());
    let aim = game.player.aim_for(from, Point::from_array(target.into()));
    game.readings.inputs[1] = Input::new(None, Some(Controls::default())).with_aim(Some(aim));
}

#[test]
fn walking_about_the_room_moves_the_base_and_not_the_origin() {
    for seed in 0..50 {
        let (mut game, mut random) = Game::random(seed);
        let origin = game.player.origin();
        let head = game.head() + vector(&mut random);
        game.readings.head = Some(Rigid::new(head, Quat::IDENTITY).transform());
        game.step();
        assert_eq!(game.player.origin(), origin);
        assert_near(game.base(), game.in_world(head).with_y(0.0), 0.1 * MM);
    }
}

#[test]
fn a_snap_turn_leaves_the_head_where_it_is_wherever_the_player_stands() {
    for seed in 0..100 {
        let (mut game, mut random) = Game::random(seed);
        let head = game.in_world(game.head());
        let before = facing(&game);
        let way = if random.bool() { 1.0 } else { -1.0 };
        game.readings.sticks[1] = [way, 0.2];
        game.wait(0.1);
        assert_near(game.in_world(game.head()), head, 0.1 * MM);
        assert_near(
            facing(&game),
            Quat::from_rotation_y(-way * 45_f32.to_radians()) * before,
            1e-4,
        );
        game.flick([-way, 0.0]);
        assert_near(facing(&game), before, 1e-4);
    }
}

#[test]
fn a_player_walks_where_the_head_faces_at_a_speed_that_grows_with_them() {
    for seed in 0..50 {
        let (mut game, _) = Game::random(seed);
        let look = Quat::from_rotation_y(game.player.yaw())
            * Quat::from_array(game.readings.head.unwrap().rotation);
        let start = game.base();
        let right = look * Vec3::X;
        // A square stick's corner is no faster.
        game.readings.sticks[0] = [1.0, 1.0];
        game.wait(0.5);
        let way = (right + Vec3::Y.cross(right)).normalize() * 0.75 * game.scale();
        assert_near(game.base(), start + way, MM);
    }
}

#[test]
fn a_stick_within_its_dead_zone_does_nothing_and_a_stall_is_one_short_stride() {
    let mut game = Game::new();
    game.readings.sticks = [[0.1, 0.1], [0.5, 0.0]];
    game.wait(1.0);
    assert_eq!((game.base(), game.player.yaw()), (Vec3::ZERO, 0.0));
    game.readings.sticks[0] = [0.0, 1.0];
    game.readings.seconds = 30.0;
    game.step();
    assert_near(game.base(), Vec3::NEG_Z * 0.375, 1e-6);
}

#[test]
fn a_teleport_puts_the_feet_on_the_mark_wherever_the_player_stands() {
    for seed in 0..100 {
        let (mut game, mut random) = Game::random(seed);
        let start = game.base();
        let before = facing(&game);
        let target = start + vector(&mut random).with_y(0.0) * 5.0 * game.scale();
        point_at(&mut game, target);
        game.readings.sticks[1] = [0.0, 1.0];
        game.step();
        let mark = raw(game.player.arc().unwrap().landing().unwrap());
        assert_near(mark, target, 0.03 * game.scale());
        assert_eq!(game.base(), start);
        game.readings.sticks[1] = [0.0; 2];
        game.step();
        assert_near(game.in_world(game.head()).with_y(0.0), mark, 0.1 * MM);
        assert!(game.player.arc().is_none() && facing(&game) == before);
    }
}

#[test]
fn the_longest_teleport_is_the_range() {
    for seed in 0..20 {
        let (mut game, _) = Game::random(seed);
        let start = game.base();
        point_at(&mut game, start + Vec3::X * 1e4);
        game.flick([0.0, 1.0]);
        assert!((game.base().distance(start) / game.scale() - 8.0).abs() < 0.03);
    }
}

#[test]
fn a_teleport_is_called_off_by_pulling_back_by_a_menu_and_by_a_controller_that_drops_out() {
    let ways: [fn(&mut Game); 4] = [
        |game| game.readings.sticks[1] = [0.0, -1.0],
        |game| game.player.cancel_teleport(),
        |game| {
            game.readings.inputs[1].controls = None;
            game.readings.sticks[1] = [0.0; 2];
        },
        |game| game.readings.inputs[1].world_from_aim = None,
    ];
    for call_off in ways {
        let mut game = Game::new();
        point_at(&mut game, Vec3::NEG_Z * 3.0);
        game.readings.sticks[1] = [0.0, 1.0];
        game.step();
        // A thumb that rolls sideways while it aims does not turn.
        game.readings.sticks[1] = [1.0, 0.0];
        game.step();
        assert!(game.player.arc().is_some());
        call_off(&mut game);
        game.step();
        game.flick([0.0; 2]);
        assert_eq!((game.base(), game.player.yaw()), (Vec3::ZERO, 0.0));
    }
}

#[test]
fn a_left_handed_player_has_the_sticks_swapped() {
    let mut game = Game::new();
    game.readings.pointer = Side::Left;
    game.readings.sticks = [[-1.0, 0.0], [0.0, 1.0]];
    game.wait(1.0);
    assert!(game.player.yaw() > 0.7 && game.base().length() > 1.4);
}

/// The floor, and a platform of this height beyond z = −2.
pub struct Ledge(pub f32);

impl Terrain for Ledge {
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit> {
        let at = raw(from).lerp(raw(to), (-2.0 - raw(from).z) / (raw(to).z - raw(from).z));
        let meets_face = raw(from).z > -2.0 && raw(to).z <= -2.0 && (0.0..self.0).contains(&at.y);
        let face =
            meets_face.then(|| Hit::new(Point::from_array(at.into()), Vector::new(0.0, 0.0, 1.0)));
        let top = Floor::at(self.0).cast(from, to).filter(|hit| raw(hit.point).z < -2.0);
        face.or(top).or(Floor::default().cast(from, to))
    }

    fn slide(&self, base: Point<World>, shift: Vector<World>) -> Vector<World> {
        let to = raw(base + shift);
        let is_blocked = to.z < -2.0 && to.y < self.0 - 1.0;
        if is_blocked { shift - shift.level() } else { shift }
    }
}

#[test]
fn a_teleport_lands_on_a_platform_and_not_on_its_side_and_walking_off_it_falls() {
    let mut game = Game::new();
    game.terrain = Box::new(Ledge(1.5));
    point_at(&mut game, Vec3::new(0.0, 0.5, -2.0));
    game.flick([0.0, 1.0]);
    assert_eq!(game.base(), Vec3::ZERO);
    game.readings.sticks[0] = [0.0, 1.0];
    game.wait(2.0);
    assert_near(game.base(), Vec3::NEG_Z * 2.0, 0.02);

    game.readings.sticks[0] = [0.0, -1.0];
    game.wait(1.0);
    game.readings.sticks[0] = [0.0; 2];
    point_at(&mut game, Vec3::new(0.0, 1.5, -5.0));
    game.flick([0.0, 1.0]);
    assert!((game.base().y - 1.5).abs() < 1e-6 && game.base().z < -4.0);
    game.readings.sticks[0] = [0.0, -1.0];
    game.wait(3.0);
    assert!(game.base().y == 0.0 && game.player.is_grounded());
}

#[test]
fn feet_follow_a_stair_up_and_down_without_leaving_the_ground() {
    let mut game = Game::new();
    game.terrain = Box::new(Ledge(0.2));
    for (stick, height) in [(1.0, 0.2), (-1.0, 0.0)] {
        game.readings.sticks[0] = [0.0, stick];
        for _ in 0..180 {
            game.step();
            assert!(game.player.is_grounded());
        }
        assert_eq!(game.base().y, height);
    }
}

/// A slope of 40° without end, which rises along −Z.
struct Hill;

impl Hill {
    fn height_over(point: Vec3) -> f32 {
        point.y + point.z * 40_f32.to_radians().tan()
    }
}

impl Terrain for Hill {
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit> {
        let [above, below] = [Self::height_over(raw(from)), -Self::height_over(raw(to))];
        (above >= 0.0 && below >= 0.0)
            .then(|| Hit::new(from + (to - from) * (above / (above + below)), Vector::UP))
    }
}

#[test]
fn feet_stay_on_a_hill_through_a_stall_a_dash_and_a_head_that_went_unseen() {
    let ways: [fn(&mut Game, f32); 3] = [
        |game, z| {
            game.set(|settings| settings.walk_speed = 8.0);
            game.readings.seconds = 1.0;
            game.readings.sticks[0] = [0.0, -z.signum()];
        },
        |game, z| game.player.displace(Displacement::shift(Vector::new(0.0, 0.0, z))),
        |game, z| game.readings.head.as_mut().unwrap().position[2] = z,
    ];
    for (go, z) in ways.into_iter().flat_map(|go| [(go, -2.0), (go, 2.0)]) {
        let mut game = Game::new();
        game.terrain = Box::new(Hill);
        game.step();
        go(&mut game, z);
        game.step();
        assert_near(game.base(), Vec3::new(0.0, -z * 40_f32.to_radians().tan(), z), 0.1 * MM);
        assert!(game.player.is_grounded());
    }
}

#[test]
fn a_teleport_up_or_down_a_hill_ends_on_the_ground() {
    let mut game = Game::new();
    let mut random = fastrand::Rng::with_seed(1);
    game.terrain = Box::new(Hill);
    for _ in 0..50 {
        let start = game.base();
        let target = game.base() + vector(&mut random) * 2.0;
        point_at(&mut game, target - Vec3::Y * Hill::height_over(target));
        game.flick([0.0, 1.0]);
        assert!(game.base() != start && game.player.is_grounded());
    }
}

/// The floor, with a character controller that keeps a centimetre clear of it.
struct Capsule;

impl Terrain for Capsule {
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit> {
        Floor::default().cast(from, to)
    }

    fn slide(&self, base: Point<World>, shift: Vector<World>) -> Vector<World> {
        shift.level() + Vector::UP * shift.dot(Vector::UP).max((0.01 - raw(base).y).min(0.0))
    }
}

#[test]
fn a_fall_that_a_character_controller_stops_short_is_over() {
    let mut game = Game::new();
    game.terrain = Box::new(Capsule);
    game.player.displace(Displacement::jump(Vector::UP));
    game.wait(1.0);
    assert!(game.player.is_grounded() && game.base() == Vec3::ZERO);
}

#[test]
fn putting_the_play_space_somewhere_ends_a_fall() {
    let mut game = Game::new();
    game.player.set_play_space(Point::new(0.0, 100.0, 0.0), 0.0);
    game.wait(3.0);
    game.player.set_play_space(Point::new(0.0, 1.0, 0.0), 0.0);
    game.wait(0.2);
    assert_near(game.base(), Vec3::Y * (1.0 - 9.81 * 0.02), MM);
}

#[test]
fn a_fall_is_the_same_at_any_frame_rate_and_ends_on_the_floor() {
    for frames in [1, 7, 90] {
        let mut game = Game::new();
        game.player.displace(Displacement::jump(Vector::UP * 10.0));
        game.step();
        game.readings.seconds = 1.0 / frames as f32;
        (0..frames).for_each(|_| game.step());
        assert_near(game.base(), Vec3::Y * (10.0 - 9.81 / 2.0), 0.1 * MM);
        game.readings.seconds = 1e9;
        game.step();
        assert!(game.base() == Vec3::ZERO && game.player.is_grounded());
    }
}

#[test]
fn ways_of_moving_add_up_in_any_order_and_wait_for_the_update() {
    for seed in 0..50 {
        let [(mut one, mut random), (mut other, _)] = [seed; 2].map(Game::random);
        let [shift, jump] = [(); 2].map(|()| vector(&mut random).with_y(0.0));
        let [by_shift, by_jump] = [shift, jump].map(|way| Vector::from_array(way.into()));
        let turn = Displacement::turn(within(&mut random, 3.0));
        let ways = [Displacement::shift(by_shift), turn, Displacement::jump(by_jump)];
        let start = one.base();
        let walked = facing(&one) * 1.5 * DT * one.scale();
        for way in ways {
            one.player.displace(way);
        }
        ways.into_iter().rev().for_each(|way| other.player.displace(way));
        assert_eq!(one.base(), start);
        for game in [&mut one, &mut other] {
            game.readings.sticks = [[0.0, 1.0], [1.0, 0.0]];
            game.step();
            game.readings.sticks = Default::default();
            game.step();
            assert_near(game.base(), start + shift + jump + walked, 0.1 * MM);
        }
        assert_near(facing(&one), facing(&other), 1e-5);
    }
}

#[test]
fn a_player_grows_about_their_base() {
    let (mut game, _) = Game::random(1);
    let base = game.base();
    game.set(|settings| settings.scale = 3.0);
    assert_near(game.in_world(game.head()), base + Vec3::Y * 3.0 * game.head().y, 0.1 * MM);
}

#[test]
fn a_way_of_moving_that_is_switched_off_does_nothing() {
    let mut game = Game::new();
    game.set(|settings| {
        settings.walk_speed = 0.0;
        settings.snap_degrees = 0.0;
        settings.teleport_range = 0.0;
        settings.gravity = 0.0;
    });
    game.player.displace(Displacement::jump(Vector::UP));
    game.readings.sticks[0] = [1.0, 1.0];
    point_at(&mut game, Vec3::NEG_Z);
    for stick in [[1.0, 0.0], [0.0, 1.0]] {
        game.flick(stick);
    }
    assert_eq!((game.base(), game.player.yaw()), (Vec3::Y, 0.0));
}

#[test]
fn no_reading_or_setting_makes_the_player_leave_the_numbers() {
    const ODD: [f32; 7] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1.0, 0.0, 1e-30];
    for seed in 0..30 {
        let (mut game, mut random) = Game::random(seed);
        game.take(Side::Right, "hold", game.head());
        let head = game.head();
        let mut odd =
            |usual: f32| if random.u8(..6) == 0 { ODD[random.usize(..ODD.len())] } else { usual };
        for frame in 0..60 {
            let at = Vec3::from(head.to_array().map(&mut odd));
            game.readings.head =
                Some(Rigid::new(at, Quat::from_xyzw(odd(0.0), 0.0, 0.0, odd(1.0))).transform());
            game.put(Side::Right, head.to_array().map(&mut odd).into(), odd(1.0));
            game.readings.sticks = [[odd(0.0), odd(1.0)], [odd(0.0), odd((frame % 2) as f32)]];
            game.readings.seconds = odd(DT);
            game.player.displace(Displacement::shift(Vector::new(odd(0.0), odd(0.0), 0.0)));
            game.player.displace(Displacement::turn(odd(0.0)));
            game.set(|settings| {
                settings.scale = odd(1.0);
                settings.teleport_range = odd(8.0);
                settings.dead_zone = odd(0.1);
            });
            game.step();
            assert!(game.base().is_finite() && game.base().y > -MM, "{seed} {}", game.base());
            assert!(
                game.palm(Side::Right).is_finite() && game.player.velocity().length().is_finite()
            );
        }
    }
}
