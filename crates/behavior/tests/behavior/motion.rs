//! Clips, and how they move a character.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::{BonePose, Character, Clip, Input, Player};
use gripwright_runtime::{Id, internal::Rigid};
use serde_json::json;

use crate::support::*;

#[track_caller]
fn assert_at(player: &Player, wanted: Rigid) {
    let own = place(player);
    assert!(own.matrix().abs_diff_eq(wanted.matrix(), 2e-3), "{own:?} is not {wanted:?}");
}

#[test]
fn a_loop_follows_its_curve_whatever_the_time_step() {
    for steps in [1, 3, 7, 650] {
        let player = &mut play(looping("arc", "arc"));
        (0..steps).for_each(|_| player.step(6.5 / steps as f32, &Input::default()));
        assert_at(player, arc(6.5));
        let root = Mat4::from_cols_array(&player.model_from_bone(0).unwrap());
        assert!(root.abs_diff_eq(Mat4::IDENTITY, 1e-3), "the pose keeps none of the motion");
    }
}

#[test]
fn a_variable_sets_the_speed_and_can_play_a_clip_backwards() {
    let clip = json!({"name": "arc", "speed": "v", "loops": true});
    let player = &mut play(json!({"name": "arc", "plays": {"clip": clip}}));
    for (speed, seconds) in [(2.5, 2.5), (0.0, 2.5), (-3.25, -0.75)] {
        player.set_variable("v", speed);
        wait(player, 1.0);
        assert_at(player, arc(seconds));
    }
}

#[test]
fn motion_goes_the_way_that_the_character_faces() {
    let player = &mut play(once("walk", "walk"));
    let start = arc(0.7);
    player.set_world_from_model(start.transform());
    wait(player, 3.0);
    assert_at(player, start * Rigid::new(Vec3::Z * 2.0, Quat::IDENTITY));
}

#[test]
fn a_blend_mixes_the_speeds() {
    let states = [looping("a", "a"), looping("walk", "walk")];
    let player = &mut play(machine("root", &states, &[go("walk", 1.0)]));
    player.fire("walk");
    wait(player, 2.0);
    assert_near(place(player).position.z, 3.0, 0.011);
}

#[test]
fn a_clip_that_ends_hands_over_with_no_change_of_pace() {
    let states = [once("first", "walk"), looping("second", "walk")];
    let next = json!({"from": "first", "to": "second", "event": "end", "blend_s": 0.3});
    let player = &mut play(machine("root", &states, &[next]));
    let mut ends = 0;
    for _ in 0..150 {
        let before = place(player).position.z;
        player.step(0.013, &Input::default());
        assert_near(place(player).position.z - before, 0.026, 1e-4);
        ends += player.events().filter(|event| *event == "end").count();
    }
    assert_eq!((leaf(player), ends), ("second", 1));
}

#[test]
fn a_clip_that_stopped_long_ago_does_not_set_off_again_as_it_fades() {
    let states = [once("walk", "walk"), looping("a", "a")];
    let player = &mut play(machine("root", &states, &[go("a", 0.5)]));
    wait(player, 1.5);
    player.fire("a");
    wait(player, 1.0);
    assert_near(place(player).position.z, 2.0, 1e-4);
}

/// The hips carry the motion, and lie under an armature in centimetres with +Z up.
#[test]
fn a_rig_of_any_units_and_axes_is_seen_exactly_as_its_clip_has_it() {
    let tilt = Quat::from_rotation_x(-FRAC_PI_2);
    let model_from_file = Mat4::from_rotation_y(1.0);
    let armature = BonePose { rotation: tilt.into(), scale: [0.01; 3], ..BonePose::IDENTITY };
    let model_from_armature =
        model_from_file * Mat4::from_quat(tilt) * Mat4::from_scale(Vec3::splat(0.01));
    let model_from_hips = |time: f32| {
        let body =
            Rigid::new(Vec3::new(0.0, 1.0 + time * (1.0 - time), 0.0), Quat::from_rotation_x(0.3));
        (arc(time) * body).matrix() * Mat4::from_scale(Vec3::splat(0.01))
    };
    let mut character = Character::new(Id(1), "import");
    character.add_bone("armature", None, armature);
    let hips = character.add_bone("hips", Some(0), at([0.0, 0.0, 100.0]));
    character.set_root_bone(Some(hips));
    character.set_model_from_file(model_from_file.to_cols_array());
    let local = |time| model_from_armature.inverse() * model_from_hips(time);
    character.add_clip(traced("hop", "hips", local));

    let player = &mut started(&bound(graph(once("hop", "hop")), None), &character);
    for tenth in 1..=10 {
        wait(player, 0.1);
        let time = tenth as f32 / 10.0;
        let own = player.model_from_bone(hips).unwrap();
        let world_from_hips = place(player).matrix() * Mat4::from_cols_array(&own);
        assert!(world_from_hips.abs_diff_eq(model_from_hips(time), 2e-4), "at {time}");
        assert_at(player, arc(time));
    }
}

#[test]
fn hips_that_twist_and_sway_do_not_turn_or_sway_the_character() {
    for speed in [0.0, 3.0] {
        let model_from_hips = |time: f32| {
            let swing = (time * 4.0 * FRAC_PI_2).sin();
            let position = Vec3::new(0.04 * swing, 1.0, speed * (time + 0.02 * swing));
            Rigid::new(position, Quat::from_rotation_y(0.3 * swing))
        };
        let mut character = character();
        character.set_root_bone(character.find_bone("hips"));
        character.add_clip(traced("sway", "hips", |time| model_from_hips(time).matrix()));
        let player = &mut started(&bound(graph(looping("sway", "sway")), None), &character);
        for tenth in 1..=20 {
            wait(player, 0.1);
            let wanted = model_from_hips(tenth as f32 / 10.0);
            let own = player.model_from_bone(1);
            assert_at(player, Rigid::new(Vec3::Z * wanted.position.z, Quat::IDENTITY));
            let world_from_hips = place(player).matrix() * Mat4::from_cols_array(&own.unwrap());
            assert!(world_from_hips.abs_diff_eq(wanted.matrix(), 2e-4));
        }
    }
}

#[test]
fn keys_step_and_bad_keys_and_unknown_bones_are_left_out() {
    let mut clip = Clip::new("odd", 1.0);
    let keys = [(0.2, 1.0), (0.5, 1.0), (0.5, 2.0), (0.1, 9.0), (0.6, f32::NAN), (f32::NAN, 9.0)];
    clip.add_translations("arm", keys.map(|(time, x)| (time, [x, 0.0, 0.0])));
    clip.add_rotations("arm", [(0.0, [0.0; 4])]);
    clip.add_scales("tail", [(0.0, [2.0; 3])]);
    let mut character = character();
    character.add_clip(clip);
    let player = &mut started(&bound(graph(once("odd", "odd")), None), &character);
    for wanted in [1.0, 1.0, 2.0, 2.0] {
        assert_eq!(player.bones()[ARM], at([wanted, 0.0, 0.0]));
        wait(player, 0.4);
    }
}
