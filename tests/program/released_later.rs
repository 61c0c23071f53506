//! The keys, sections and flags that came after the first release, as they were released.

use std::fs;

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{
    Controls, Finger, Hand, Input, Pack, Side, Transform,
    internal::{ControllerKind, pack_data},
};
use serde_json::{Map, Value, json};

use crate::{
    released::{assert_keeps, assert_saves_every_key, contents},
    support::{Folder, read_json, repository, scene::Scene},
};

const AIMS: &str = "aims-pairs-versions";
const FOLDERS: [&str; 3] = [AIMS, "parts-merges", "physics-engines"];

fn frozen(folder: &str, name: &str) -> Vec<u8> {
    fs::read(repository("tests/released").join(folder).join(name)).unwrap()
}

fn copied(from: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("all.grips.json", frozen(from, "all.grips.json"));
    folder
}

/// For each grip: its partner, the prop's place on each controller, and the fingertips of the second
/// rig's corrected version, with the trigger pulled.
fn played(pack: &Pack) -> Value {
    let input = Input::new(Some(Transform::IDENTITY), Some(Controls::new(1.0, 1.0, true)));
    let second_rig = pack_data(pack).rigs[1].id;
    let mut all = Map::new();
    for side in Side::ALL {
        let skeleton = Scene::load(&repository(&format!("assets/hand-{side}.glb"))).skeleton();
        for grip in pack.grips() {
            let holding = |mut hand: Hand| {
                hand.update(1.0, &input);
                hand.grab(grip, Mat4::IDENTITY.to_cols_array()).unwrap();
                (0..4).for_each(|_| hand.update(1.0, &input));
                let world_from_prop = Mat4::from_cols_array(&hand.world_from_prop().unwrap());
                (hand, world_from_prop)
            };
            let turns = ControllerKind::ALL.map(|kind| {
                let mut hand = Hand::bind(pack, &skeleton, side).unwrap();
                hand.set_controller(kind.profile());
                let turn = Quat::from_mat4(&holding(hand).1);
                [Vec3::NEG_Z, Vec3::Y].map(|axis| (turn * axis).to_array())
            });
            let mut record = json!({
                "partner": grip.partner().map(|partner| partner.name().to_owned()),
                "turns": turns,
            });
            if grip.prop_name() == "pistol" && grip.name() == "main" {
                let (hand, world_from_prop) =
                    holding(Hand::bind_as(pack, &skeleton, side, second_rig).unwrap());
                record["version"] = json!(Finger::ALL.map(|finger| {
                    let tip = Vec3::from(hand.world_from_joint(finger.tip()).position);
                    world_from_prop.inverse().transform_point3(tip).to_array()
                }));
            }
            all.insert(format!("{side} {}/{}", grip.prop_name(), grip.name()), record);
        }
    }
    all.into()
}

fn assert_plays_as_it_did(pack: &Pack) {
    let path = repository("tests/released").join(AIMS).join("played.json");
    assert_keeps(&played(pack), &read_json(&path), 1e-4, "played");
}

#[test]
fn the_library_is_saved_again_with_every_key_that_it_had() {
    FOLDERS.map(copied).iter().for_each(assert_saves_every_key);
}

#[test]
fn the_pack_plays_as_it_did_and_the_library_still_exports_it() {
    let old = Pack::from_bytes(&frozen(AIMS, "all.gripack")).unwrap();
    assert_plays_as_it_did(&old);
    let folder = copied(AIMS);
    folder.ok("export all.grips.json --format pack -o new.gripack");
    let new = Pack::from_bytes(&folder.read("new.gripack")).unwrap();
    assert_plays_as_it_did(&new);
    assert_keeps(&contents(&new), &contents(&old), 2e-4, "pack");
}

#[test]
fn a_pack_with_masses_and_mechanisms_holds_what_its_library_exports() {
    let old = Pack::from_bytes(&frozen(FOLDERS[2], "all.gripack")).unwrap();
    let folder = copied(FOLDERS[2]);
    folder.ok("export all.grips.json --format pack -o new.gripack");
    let new = Pack::from_bytes(&folder.read("new.gripack")).unwrap();
    let door = &pack_data(&old).props[0];
    assert_eq!((door.mass.unwrap().kilograms, door.parts[1].parent), (2.5, Some(0)));
    for (old, new) in pack_data(&old).props.iter().zip(&pack_data(&new).props) {
        assert_eq!((&old.parts, &old.grips[0].layers), (&new.parts, &new.grips[0].layers));
    }
}

#[test]
fn the_commands_and_flags_are_still_understood() {
    let folder = Folder::empty();
    for line in String::from_utf8(FOLDERS.map(|from| frozen(from, "commands.txt")).concat())
        .unwrap()
        .lines()
    {
        folder.ok(&format!("{line} --help"));
    }
}
