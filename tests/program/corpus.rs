//! Other people's hands and poses, through the real commands.

use std::collections::BTreeSet;

use glam::Quat;
use gripwright_model::Model;
use gripwright_runtime::{Finger, Joint, Side};
use serde_json::Value;

use crate::support::{
    Folder, corpus, read_json,
    scene::{Joints, Scene},
};

/// Each hand's file, side and record.
fn hands() -> Vec<(String, Side, Value)> {
    let records = read_json(&corpus("hands.json")).as_array().unwrap().clone();
    let hands = records.into_iter().map(|record| {
        let side = if record["side"] == "left" { Side::Left } else { Side::Right };
        (record["file"].as_str().unwrap().to_owned(), side, record)
    });
    let hands: Vec<_> = hands.collect();
    assert!(hands.len() >= 28);
    hands
}

fn is_one_of_several(record: &Value) -> bool {
    record["quirks"].as_str().unwrap().contains("one of several")
}

#[test]
#[ignore = "needs the corpus"]
fn inspect_gives_each_hand_its_labelled_bones_and_length() {
    let folder = Folder::empty();
    for (file, side, record) in hands() {
        let report = folder.ok(&format!("inspect corpus:{file} --json")).json();
        let found = report["hands"].as_array().unwrap();
        let hand = found.iter().find(|hand| hand["side"] == side.name()).expect(&file);
        if is_one_of_several(&record) {
            continue;
        }
        for joint in Joint::ALL[1..].iter().map(|joint| joint.name()) {
            assert_eq!(hand["joints"][joint], record["joints"][joint], "{file} {side} {joint}");
        }
        let [ours, labelled] = [hand, &record].map(|of| of["length_m"].as_f64().unwrap());
        assert!((ours / labelled - 1.0).abs() < 0.002, "{file}: {ours} for {labelled}");
        assert_eq!(hand["length_to"], record["length_to"], "{file}");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn artists_left_poses_come_from_mirroring_their_right_ones() {
    let files = ['L', 'R'].map(|side| format!("hands/godot-xr-tools/Hand_Nails_{side}.gltf"));
    let models = files.each_ref().map(|file| Model::load(&corpus(file)).unwrap());
    let folder = Folder::empty();
    folder.ok(&format!("new LIB --hand corpus:{} --hand corpus:{}", files[0], files[1]));
    let pairs = read_json(&corpus("poses/godot-xr-tools/poses.json"));
    let pairs = pairs["poses"].as_object().unwrap();
    assert_eq!(pairs.len(), 35);
    for (index, (name, pair)) in pairs.iter().enumerate() {
        for side in Side::ALL {
            let mut model = models[side as usize].clone();
            for node in &mut model.nodes {
                if let Ok(rotation) = serde_json::from_value(pair[side.name()][&node.name].clone())
                {
                    node.parent_from_node.rotation = Quat::from_array(rotation).normalize();
                }
            }
            folder.write(&format!("{side}.glb"), model.to_glb().unwrap());
        }
        let from = Side::ALL[index % 2];
        let to = Side::ALL[index % 2].other();
        folder.ok(&format!("import LIB {from}.glb pair"));
        folder.ok(&format!("mirror LIB pair --from {from}"));
        let artists = Scene::load(&folder.path(&format!("{to}.glb"))).joints(to);
        let millimetres = folder.bake("pair", to).joints(to).millimetres_from(&artists);
        assert!(millimetres < 0.1, "{name}: {millimetres} mm");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn each_a_frame_animation_is_imported_at_its_last_frame() {
    for side in Side::ALL {
        let folder = Folder::empty();
        let file = format!("hands/aframe/{side}Hand.glb");
        folder.ok(&format!("new LIB --hand corpus:{file}"));
        let mut scene = Scene::load(&corpus(&file));
        let model = scene.0.model.clone();
        assert_eq!(model.animations.len(), 7);
        for (index, animation) in model.animations.iter().enumerate() {
            folder.ok(&format!("import LIB corpus:{file} a --animation '{}'", animation.name));
            let transforms = model.animated_transforms(index, animation.duration());
            scene.0.world_from_node = model.world_from_nodes(glam::Mat4::IDENTITY, &transforms);
            let [ours, theirs] = [&folder.bake("a", side), &scene].map(|scene| scene.joints(side));
            // They also slide the knuckles, which tilts the palm and which a pose does not keep.
            assert!(ours.degrees_from(&theirs) < 6.0, "{side} {}", animation.name);
            for finger in Finger::ALL {
                let bend = |hand: &Joints| {
                    let [a, b, c] = finger.phalanges().map(|joint| hand.at(joint).unwrap());
                    (b - a).angle_between(c - b).to_degrees()
                };
                let error = (bend(&ours) - bend(&theirs)).abs();
                assert!(error < 0.1, "{side} {} {finger:?}: {error}°", animation.name);
            }
        }
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_grip_is_baked_on_every_hand_and_read_back_from_it() {
    let folder = Folder::with_starter();
    let ours = Side::ALL.map(|side| folder.bake("bottle/main", side).joints(side));
    let mut faults = Vec::new();
    for (file, side, record) in hands() {
        let baked = folder.bake(&format!("bottle/main --hand corpus:{file}"), side);
        let names: BTreeSet<&str> = baked.0.model.nodes.iter().map(|n| n.name.as_str()).collect();
        let mut bones = record["joints"].as_object().unwrap().values().filter_map(Value::as_str);
        assert!(bones.all(|bone| names.contains(bone)), "{file}");
        if is_one_of_several(&record) {
            continue;
        }
        let joints = baked.joints(side);
        let degrees = joints.degrees_from(&ours[side as usize]);

        let copy = format!("bottle/copy-{side}");
        // With no skin, nothing tells which of a body's hands was posed.
        let only = if file.contains("no-skin") { format!("--side {side}") } else { String::new() };
        folder.ok(&format!("import LIB baked.glb {copy} {only}"));
        let again = folder.bake(&format!("{copy} --hand corpus:{file}"), side).joints(side);
        let millimetres = again.millimetres_from(&joints);
        if degrees > 6.0 || millimetres > 0.1 {
            faults.push(format!("{file} {side}: {degrees}° from ours, {millimetres} mm read back"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
#[ignore = "needs the corpus"]
fn a_refit_holds_the_bottle_on_every_human_hand_and_is_baked_on_the_rest() {
    let folder = Folder::with_starter();
    let mut faults = Vec::new();
    for (file, side, record) in hands() {
        let baked = folder.bake(&format!("bottle/main --hand corpus:{file} --refit"), side);
        if is_one_of_several(&record) || file.contains("no-skin") {
            continue;
        }
        let touch = baked.touch(side);
        if !touch.holds_with(3) {
            faults.push(format!("{file} {side}: {touch:?}"));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
