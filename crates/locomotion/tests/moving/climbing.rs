//! Hanging from holds.

use glam::{Mat4, Quat, Vec3};
use gripwright_locomotion::{
    Displacement,
    space::{Point, Vector},
};
use gripwright_runtime::{
    Joint, Side,
    internal::{PartEntry, PartMotion, Rigid},
};

use crate::{
    fixture::{DT, Game, MM, assert_near, data, vector},
    roaming::Ledge,
};

const HOLD: Vec3 = Vec3::new(0.2, 1.7, -0.4);

/// By the right hand, 0.4 m off the floor.
fn hanging() -> Game {
    let mut game = Game::new();
    game.take(Side::Right, "hold", HOLD);
    game.put(Side::Right, HOLD - Vec3::Y * 0.4, 1.0);
    game.step();
    assert_near(game.base(), Vec3::Y * 0.4, 1e-6);
    game
}

#[test]
fn the_hand_stays_on_the_hold_while_the_body_moves_at_any_scale_and_off_centre() {
    for seed in 0..40 {
        let (mut game, mut random) = Game::random(seed);
        let start = game.base();
        let at = game.head() + vector(&mut random) * 0.3;
        game.take(Side::Left, "hold", at);
        assert_near(game.base(), start, 0.1 * MM);
        let palm = game.palm(Side::Left);
        let hold = game.place_of(0);
        let way = (vector(&mut random) * 0.4).with_y(-0.3);
        let wanted = start + game.in_world(at) - game.in_world(at + way);
        for frame in 1..=30 {
            game.put(Side::Left, at + way * frame as f32 / 30.0, 1.0);
            game.step();
            assert_near(game.palm(Side::Left), palm, 0.1 * MM);
        }
        assert_near(game.base(), wanted, 0.1 * MM);
        assert!((game.base().y - 0.3 * game.scale()).abs() < 0.1 * MM && game.place_of(0) == hold);
    }
}

#[test]
fn hand_over_hand_the_body_follows_the_newer_hold_and_never_jumps() {
    for seed in 0..10 {
        let (mut game, mut random) = Game::random(seed);
        for side in Side::ALL.into_iter().cycle().take(6) {
            let before = game.base();
            let at = game.head() + vector(&mut random) * 0.05;
            game.take(side, "hold", at);
            assert_near(game.base(), before, 0.1 * MM);
            let palms = Side::ALL.map(|side| game.palm(side));
            for frame in 1..=20 {
                let last = game.base();
                game.put(side, at - Vec3::Y * 0.02 * frame as f32, 1.0);
                if frame == 10 {
                    game.put(side.other(), at + Vec3::X, 0.0);
                }
                game.step();
                assert_near(game.base(), last + Vec3::Y * 0.02 * game.scale(), 0.1 * MM);
                for own in Side::ALL.into_iter().filter(|&side| game.player.is_climbing(side)) {
                    assert_near(game.palm(own), palms[own as usize], 0.1 * MM);
                }
            }
        }
        assert!((game.base().y / game.scale() - 2.4).abs() < MM);
    }
}

#[test]
fn the_older_hand_takes_over_from_where_the_body_is() {
    let mut game = hanging();
    game.take(Side::Left, "hold", HOLD);
    game.put(Side::Left, HOLD - Vec3::Y * 0.2, 1.0);
    game.step();
    // The hand that opens flies off, and the other goes on pulling in the same frame.
    game.put(Side::Left, HOLD + Vec3::ONE * 0.3, 0.0);
    game.put(Side::Right, HOLD - Vec3::Y * 0.41, 1.0);
    game.wait(0.2);
    assert_near(game.base(), Vec3::Y * 0.61, 0.1 * MM);
}

#[test]
fn one_hand_opens_as_the_other_closes_and_the_body_stays_however_long_the_frame() {
    for seconds in [DT, 0.2] {
        let mut game = hanging();
        game.add("hold", HOLD);
        game.put(Side::Left, HOLD, 0.0);
        game.step();
        game.put(Side::Left, HOLD, 1.0);
        game.put(Side::Right, HOLD - Vec3::Y * 0.4, 0.0);
        game.readings.seconds = seconds;
        game.readings.sticks[0] = [0.0, 1.0];
        for _ in 0..3 {
            game.step();
            assert_near(game.base(), Vec3::Y * 0.4, 1e-6);
        }
        assert!(game.player.is_climbing(Side::Left) && !game.player.is_climbing(Side::Right));
    }
}

#[test]
fn letting_go_falls_straight_to_the_floor() {
    let mut game = hanging();
    game.wait(2.0);
    game.put(Side::Right, Vec3::ONE, 0.0);
    game.step();
    assert_near(game.base(), Vec3::Y * 0.4, 1e-6);
    game.wait(0.2);
    assert_near(game.base(), Vec3::Y * (0.4 - 9.81 * 0.02), MM);
    game.wait(0.1);
    assert!(game.base().y == 0.0 && game.base().length() < 1e-6 && game.player.is_grounded());
}

#[test]
fn nobody_pushes_themselves_through_the_floor() {
    let mut game = hanging();
    let palm = game.palm(Side::Right);
    for (height, base) in [(0.2, 0.0), (-0.1, 0.1)] {
        game.put(Side::Right, HOLD + Vec3::Y * height, 1.0);
        game.wait(0.1);
        assert_near(game.base(), Vec3::Y * base, 1e-6);
        assert_near(game.palm(Side::Right), palm, 0.1 * MM);
    }
}

#[test]
fn a_climber_hangs_still_while_the_hand_is_unseen_and_then_catches_up_smoothly() {
    let mut game = hanging();
    let palm = game.palm(Side::Right);
    game.readings.inputs[1].world_from_grip = None;
    game.readings.head = None;
    game.wait(1.0);
    assert_near(game.base(), Vec3::Y * 0.4, 1e-6);
    game.put(Side::Right, HOLD - Vec3::Y * 0.6, 1.0);
    for _ in 0..30 {
        let last = game.base();
        game.step();
        assert_near(game.base(), last, 1.51 * DT);
        assert_near(game.palm(Side::Right), palm, 0.1 * MM);
    }
    assert_near(game.base(), Vec3::Y * 0.6, 0.1 * MM);

    // With the squeeze gone too, a blink drops nobody, and a dead controller does.
    game.readings.inputs[1] = Default::default();
    game.wait(0.2);
    assert_near(game.base(), Vec3::Y * 0.6, 0.1 * MM);
    game.wait(1.0);
    assert_eq!(game.base().y, 0.0);
}

#[test]
fn a_whole_arms_pull_that_went_unseen_is_made_up_and_the_hand_holds_on() {
    let mut game = Game::new();
    game.take(Side::Right, "hold", HOLD);
    let palm = game.palm(Side::Right);
    game.readings.inputs[1].world_from_grip = None;
    game.wait(0.5);
    game.put(Side::Right, HOLD - Vec3::Y * 0.8, 1.0);
    for _ in 0..60 {
        let last = game.base();
        game.step();
        assert_near(game.base(), last, 1.51 * DT);
        assert_near(game.palm(Side::Right), palm, 0.1 * MM);
    }
    assert_near(game.base(), Vec3::Y * 0.8, 0.1 * MM);
}

#[test]
fn a_bare_hand_climbs_by_its_knuckle_and_changing_from_the_controller_moves_nothing() {
    let mut game = hanging();
    let joints = Joint::ALL.map(|joint| game.hands.hand(Side::Right).world_from_joint(joint));
    for down in [0.0, 0.1] {
        let lower = Rigid::new(Vec3::NEG_Y * down, Quat::IDENTITY);
        game.readings.inputs[1] = gripwright_runtime::Input::tracked(
            joints.map(|joint| (lower * Rigid::checked(joint).unwrap()).transform()),
        );
        game.readings.inputs[1].grab = Some(true);
        game.wait(0.1);
        assert_near(game.base(), Vec3::Y * (0.4 + down), 0.1 * MM);
    }
}

#[test]
fn a_hold_withstands_the_sticks_and_the_games_shifts_and_a_turn_swings_round_it() {
    let mut game = hanging();
    let palm = game.palm(Side::Right);
    game.readings.sticks[0] = [0.0, 1.0];
    game.player.displace(Displacement::shift(Vector::new(1.0, 0.0, 0.0)));
    game.flick([1.0, 0.0]);
    assert_near(game.base(), Vec3::Y * 0.4, 1e-6);
    game.player.displace(Displacement::turn(1.0));
    game.step();
    assert_eq!(game.player.yaw(), 1.0);
    assert!(game.player.velocity().length() < MM, "a throw would gain the turn");
    assert_near(game.palm(Side::Right), palm, 0.1 * MM);
}

#[test]
fn a_teleport_lets_go() {
    let mut game = hanging();
    let aim = game.player.aim_for(Point::new(0.0, 1.0, 0.0), Point::new(3.0, 0.0, 0.0));
    game.readings.inputs[1].world_from_aim = Some(aim);
    game.flick([0.0, 1.0]);
    game.wait(0.1);
    assert_near(game.base(), Vec3::X * 3.0, 0.02);
    assert!(game.hands.held(Side::Right).is_none() && !game.player.is_climbing(Side::Right));
}

#[test]
fn a_hold_that_moves_carries_the_climber_and_one_that_is_gone_drops_them() {
    let mut game = hanging();
    let lift = Vec3::new(0.3, 2.0, 0.0);
    let hold = game.place_of(0);
    game.props[0].set_world_from_prop((Mat4::from_translation(lift) * hold).to_cols_array());
    game.step();
    assert_near(game.base(), Vec3::Y * 0.4 + lift, 0.1 * MM);
    game.props.clear();
    game.wait(1.0);
    assert_near(game.base(), lift.with_y(0.0), 0.1 * MM);
}

#[test]
fn letting_go_with_the_head_over_a_ledge_stands_on_it() {
    let mut game = Game::new();
    game.terrain = Box::new(Ledge(1.5));
    game.player.displace(Displacement::jump(Vector::new(0.0, 0.0, -1.8)));
    game.step();
    game.take(Side::Right, "hold", HOLD);
    for squeeze in [1.0, 0.0] {
        game.put(Side::Right, HOLD + Vec3::new(0.0, -0.7, 0.4), squeeze);
        game.wait(0.1);
    }
    assert_near(game.base(), Vec3::new(0.0, 1.5, -2.2), 0.1 * MM);
}

#[test]
fn feet_that_dangle_pass_a_ledge_with_no_jump() {
    let mut game = Game::new();
    game.terrain = Box::new(Ledge(0.9));
    game.player.displace(Displacement::jump(Vector::new(0.0, 0.0, -1.9)));
    game.step();
    game.take(Side::Right, "hold", HOLD);
    for frame in 1..=100 {
        let last = game.base();
        let way = Vec3::new(0.0, 0.01, -0.004);
        game.put(Side::Right, HOLD - way * frame as f32, 1.0);
        game.step();
        assert_near(game.base(), last + way, 0.1 * MM);
    }
}

#[test]
fn a_climber_stays_where_the_game_puts_the_play_space_and_hangs_on_if_the_hold_comes_too() {
    for hold_comes in [false, true] {
        let mut game = hanging();
        let way = Vec3::X * 30.0;
        game.player.set_play_space(game.player.origin() + Vector::from_array(way.into()), 0.0);
        if hold_comes {
            let moved = Mat4::from_translation(way) * game.place_of(0);
            game.props[0].set_world_from_prop(moved.to_cols_array());
        }
        game.wait(1.0);
        assert_near(game.base(), way.with_y(if hold_comes { 0.4 } else { 0.0 }), 0.1 * MM);
        assert_eq!(game.hands.held(Side::Right).is_some(), hold_comes);
    }
}

#[test]
fn a_loose_prop_a_drawer_and_a_hold_with_climbing_off_move_nobody() {
    let mut drawer = data();
    let motion = PartMotion { shift: Vec3::NEG_Y * 0.3, ..PartMotion::about(Vec3::ZERO) };
    drawer.props[0].parts.push(PartEntry::new("drawer", motion, true));
    drawer.props[0].grips[0].part = Some(0);
    let mut off = Game::new();
    off.set(|settings| settings.climb = false);
    for (mut game, name) in [(Game::new(), "ball"), (Game::of(&drawer), "hold"), (off, "hold")] {
        game.take(Side::Right, name, HOLD);
        game.put(Side::Right, HOLD - Vec3::Y * 0.3, 1.0);
        game.wait(0.3);
        assert!(game.base() == Vec3::ZERO && game.hands.held(Side::Right).is_some());
        assert!(game.props[0].parts().all(|part| part.value > 0.99));
    }
}
