use std::fs;

use bevy::prelude::*;
use gripwright_bevy::{Hand, HandInput, Id, Joint, Side};
use serde_json::{Value, json};

use crate::{
    folder::Folder,
    game::{Game, TOLERANCE},
};

fn disguised(joint: Joint) -> String {
    format!("toe_{}", joint as usize)
}

/// Makes the library's rig one whose bones no search takes for a hand, and maps them.
fn disguise_rig(folder: &mut Folder) {
    let glb = fs::read(folder.path().join("hand-right.glb")).unwrap();
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    let (text, binary) = glb[20..].split_at(length);
    let mut document: Value = serde_json::from_slice(text).unwrap();
    let mut bones = json!({});
    for node in document["nodes"].as_array_mut().unwrap() {
        if let Some(joint) = node["name"].as_str().and_then(Joint::from_name) {
            node["name"] = json!(disguised(joint));
            bones[joint.name()] = json!(disguised(joint));
        }
    }
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let [whole, own] =
        [20 + text.len() + binary.len(), text.len()].map(|n| (n as u32).to_le_bytes());
    let glb = [&glb[..8], &whole[..], &own[..], &glb[16..20], &text[..], binary].concat();
    fs::write(folder.path().join("odd.glb"), glb).unwrap();
    folder.library["rigs"] =
        json!([{"id": "00000007", "name": "odd", "right": {"model": "odd.glb", "bones": bones}}]);
}

#[test]
fn a_skeleton_that_is_neither_found_nor_recognised_binds_as_a_named_rig() {
    let mut folder = Folder::new();
    disguise_rig(&mut folder);
    let mut game = Game::of(folder, &[]);
    // Each is a player's only hand, at a size that the pack does not list.
    let [plain, wrong, hand] = [None, Some(Id(8)), Some(Id(7))].map(|rig| {
        let root = game.world().spawn(Transform::IDENTITY).id();
        let hand = rig.into_iter().fold(Hand::new(Side::Right), Hand::with_rig);
        game.spawn("odd.glb", (hand, Transform::from_scale(Vec3::splat(1.3)), ChildOf(root)))
    });
    let mug = game.prop("mug", default());
    game.give(hand, mug);
    assert!(!game.state(plain).is_bound() && !game.state(wrong).is_bound());
    assert_eq!(game.state(hand).rig(), Some(Id(7)));
    assert_eq!(game.state(hand).wrist(), Some(game.nodes(hand)[&disguised(Joint::Wrist)]));
}

#[test]
fn the_profile_picks_the_controllers_calibration() {
    let calibration = |profile: &str, offset: Vec3| {
        let place = json!({"position_m": offset.to_array(), "rotation": [0, 0, 0, 1]});
        json!({"profile": profile, "left": place, "right": place})
    };
    let touch = "/interaction_profiles/oculus/touch_controller";
    let index = "/interaction_profiles/valve/index_controller";
    let first = Vec3::X * 0.01;
    let second = Vec3::Z * 0.03;
    let mut folder = Folder::new();
    folder.library["controllers"] = json!([calibration(touch, first), calibration(index, second)]);
    let mut game = Game::of(folder, &[]);
    let hand = game.hand(Side::Right);
    game.edit::<HandInput>(hand).grip = Some(Isometry3d::IDENTITY);
    game.load();

    let wrist = game.state(hand).wrist().unwrap();
    let profiles =
        [None, Some("/interaction_profiles/htc/vive_controller"), Some(index), Some(touch)];
    let [unnamed, unlisted, on_index, on_touch] = profiles.map(|profile| {
        game.edit::<HandInput>(hand).profile = profile.map(Into::into);
        game.run(0.5);
        Vec3::from(game.place(wrist).translation)
    });
    for (place, offset) in [(unnamed, first), (on_index, second), (on_touch, first)] {
        assert!(place.distance(unlisted + offset) < TOLERANCE, "{place} {unlisted}");
    }
}
