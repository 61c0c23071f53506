//! Hands and loose props, on a player who moves.

use glam::{Mat4, Vec3};
use gripwright_locomotion::{Displacement, space::Vector};
use gripwright_runtime::{Side, Transition};

use crate::fixture::{DT, Game, MM, assert_near};

#[test]
fn reach_grows_with_the_player() {
    for seed in 0..30 {
        let (mut game, _) = Game::random(seed);
        game.add("ball", game.head());
        for (metres, reaches) in [(0.14, false), (0.1, true)] {
            game.put(Side::Right, game.head() + Vec3::X * metres, 0.0);
            game.step();
            assert_eq!(game.hands.choice(Side::Right).is_some(), reaches);
        }
    }
}

#[test]
fn a_held_prop_keeps_its_size_and_stays_in_the_hand_through_every_move_even_unseen() {
    for seed in 0..30 {
        let (mut game, _) = Game::random(seed);
        game.take(Side::Left, "ball", game.head());
        game.wait(0.3);
        let hand_from_prop = |game: &Game| {
            let world_from_hand = game.player.world_from_hand(game.hands.hand(Side::Left));
            Mat4::from_cols_array(&world_from_hand.inverse().to_matrix()) * game.place_of(0)
        };
        let seat = hand_from_prop(&game);
        game.readings.sticks[0] = [0.3, 1.0];
        game.readings.inputs[0].world_from_grip = None;
        for _ in 0..10 {
            game.player.displace(Displacement::jump(Vector::new(2.0, 0.0, 1.0)));
            game.flick([1.0, 0.0]);
            assert!(hand_from_prop(&game).abs_diff_eq(seat, 2e-4));
            assert_near(
                game.place_of(0).w_axis.truncate(),
                game.in_world(game.head()),
                0.08 * game.scale(),
            );
            assert_near(game.place_of(0).to_scale_rotation_translation().0, Vec3::ONE, 1e-4);
        }
    }
}

#[test]
fn a_throw_has_the_hands_speed_and_the_walk_but_nothing_of_a_turn_or_a_teleport() {
    for seed in 0..30 {
        let (mut game, _) = Game::random(seed);
        let at = game.head();
        let swing = Vec3::new(1.0, 2.0, -3.0);
        game.take(Side::Left, "ball", at);
        game.readings.sticks[0] = [0.0, 1.0];
        for frame in 1..=10 {
            game.put(Side::Left, at + swing * DT * frame as f32, f32::from(frame < 10));
            game.readings.sticks[1] = [f32::from(frame == 8), 0.0];
            if frame == 10 {
                game.player.displace(Displacement::jump(Vector::new(0.2, 0.0, 0.0)));
            }
            game.step();
        }
        let walk = Vec3::from(game.player.facing().to_array()) * 1.5 * game.scale();
        let wanted = game.in_world(swing) - game.in_world(Vec3::ZERO) + walk;
        assert_near(game.thrown.unwrap().linear.into(), wanted, 0.01);
        assert_near(game.thrown.unwrap().angular.into(), Vec3::ZERO, 0.01);
    }
}

#[test]
fn the_game_puts_a_far_prop_in_a_moved_players_hand_and_an_absent_one_stays_absent() {
    let (mut game, _) = Game::random(3);
    game.add("ball", Vec3::ZERO);
    game.add("ball", game.head());
    game.props[1].set_world_from_prop([0.0; 16]);
    game.put(Side::Left, game.head(), 0.0);
    game.step();
    assert!(!game.props[1].is_present() && game.hands.choice(Side::Left).is_none());

    let before = game.place_of(0);
    let grip = game.pack.grip("ball", "main").unwrap();
    game.player
        .grab(&mut game.hands, Side::Left, &game.props[0], grip, Transition::default())
        .unwrap();
    game.readings.seconds = 0.0;
    game.step();
    assert!(game.place_of(0).abs_diff_eq(before, 0.1 * MM));
    game.readings.seconds = DT;
    game.wait(1.0);
    assert_near(
        game.place_of(0).w_axis.truncate(),
        game.in_world(game.head()),
        0.08 * game.scale(),
    );
}

#[test]
fn a_frame_allocates_nothing() {
    let (mut game, _) = Game::random(4);
    game.take(Side::Left, "ball", game.head());
    game.take(Side::Right, "hold", game.head() + Vec3::X);
    let counted = allocation_counter::measure(|| {
        game.readings.sticks[0] = [0.0, 1.0];
        for stick in [[1.0, 0.0], [0.0, 1.0], [1.0, 0.0]] {
            game.flick(stick);
        }
    });
    assert_eq!(counted.count_total, 0);
}
