use std::fs;

use bevy::{asset::AssetLoadFailedEvent, prelude::*};
use gripwright_bevy::{ActivePack, Grabbable, GripPack, Hand, Joint, Side, Transition};
use serde_json::json;

use crate::{
    folder::{Folder, PACK},
    game::{Game, Heard, TOLERANCE, askew},
};

fn watching() -> Game {
    let folder = Folder::new();
    folder.export(&[]);
    Game::start(folder, true)
}

/// Exports over the pack, and waits until Bevy's file watcher has brought it in.
fn export_again(game: &mut Game) {
    let old = game.pack().unwrap().clone();
    game.folder.export(&[]);
    game.until("the new pack", |game| **game.pack().unwrap() != *old);
    game.run(0.5);
}

#[test]
fn a_new_export_changes_the_grip_in_a_hand_that_keeps_hold() {
    let mut game = watching();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    game.heard();

    let prop = game.folder.prop("mug");
    prop["scale"] = json!(1.25);
    prop["grips"][0]["right"]["joints_deg"]["little_proximal"] = json!([0, 0, 0]);
    assert!(game.off_bake(hand, mug, "mug/main", &[]) > 0.01);
    export_again(&mut game);
    assert_eq!(game.heard(), []);
    game.assert_as_baked(hand, mug, "mug/main");
    let size = game.place(game.nodes(mug)["mug"]).x_axis.length();
    assert!((size - 1.25).abs() < 1e-4);
}

#[test]
fn a_corrected_rig_is_bound_again_once_the_hand_is_empty() {
    let mut game = watching();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    game.folder.library["rigs"][0]["right"]["scale"] = json!(1.1);
    export_again(&mut game);
    assert_eq!(game.state(hand).held(), Some(mug));
    game.edit::<Hand>(hand).release();
    game.run(0.1);
    game.give(hand, mug);
    game.assert_as_baked(hand, mug, "mug/main");
}

#[test]
fn props_come_and_go_with_the_pack_and_ids_outlast_names() {
    let mut game = watching();
    let [left, right] = Side::ALL.map(|side| game.hand(side));
    let ball = game.prop("ball", default());
    let cup = game.spawn("mug.glb", (Grabbable::new("cup"), askew(1.0)));
    game.give(left, ball);
    let id = game.pack().unwrap().grip("mug", "main").unwrap().prop_id();
    let mug = game.spawn("mug.glb", Grabbable::new(id));
    game.give(right, mug);
    game.heard();

    game.folder.prop("mug")["name"] = json!("cup");
    game.folder.library["props"].as_array_mut().unwrap().retain(|prop| prop["name"] != "ball");
    export_again(&mut game);
    assert_eq!(game.heard(), [Heard::Release(ball, left, Some(default()))]);
    game.take(left, cup, "cup");
    assert_eq!(game.heard(), [Heard::Grab(cup, left)]);
}

#[test]
fn a_prop_named_by_the_game_stays_the_same_one_when_the_library_renames_it() {
    let mut game = watching();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    game.heard();

    game.folder.prop("mug")["name"] = json!("cup");
    game.folder.prop("bottle")["name"] = json!("mug");
    export_again(&mut game);
    assert_eq!(game.heard(), []);
    game.assert_as_baked(hand, mug, "cup/main");

    // Asked for anew, the name means what the new pack says.
    let bottle = game.spawn("bottle.glb", Grabbable::new("mug"));
    game.give(hand, bottle);
    game.assert_as_baked(hand, bottle, "mug/main");
}

#[test]
fn a_played_pose_outlasts_its_name() {
    let mut game = watching();
    let hand = game.hand(Side::Right);
    game.control(hand, Vec3::Y, 0.0);
    game.edit::<Hand>(hand).play("fist", Transition::INSTANT);
    game.load();
    game.run(0.5);
    let before = game.state(hand).joint(Joint::IndexTip).translation;

    let mut poses = game.folder.library["poses"].as_array_mut().unwrap().iter_mut();
    poses.find(|pose| pose["name"] == "fist").unwrap()["name"] = json!("punch");
    export_again(&mut game);
    assert!(game.state(hand).joint(Joint::IndexTip).translation.distance(before) < TOLERANCE);
}

#[test]
fn a_damaged_pack_is_reported_and_the_old_one_plays_on() {
    let mut game = watching();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    let path = game.folder.path().join(PACK);
    let bytes = fs::read(&path).unwrap();
    fs::write(&path, &bytes[..bytes.len() / 2]).unwrap();
    game.until("the error", |game| {
        let mut failures = game.world().resource_mut::<Messages<AssetLoadFailedEvent<GripPack>>>();
        let mut errors = failures.drain().map(|failure| failure.error.to_string());
        errors.any(|error| error.contains(PACK) && error.contains("cut short"))
    });
    game.world().remove_resource::<ActivePack>();
    let before = game.place(mug).translation;
    game.control(hand, Vec3::new(1.3, 1.2, -0.4), 0.0);
    game.run(0.1);
    assert!(game.place(mug).translation.distance(before + Vec3A::X) < TOLERANCE);
}
