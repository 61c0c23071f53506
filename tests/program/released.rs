//! What users stored and scripted with a release. The files in `tests/released/VERSION` are never
//! changed: a later format gets a folder of its own, and these go on opening.

use std::fs;

use glam::Vec3;
use gripwright_behavior::{Behaviors, Input as Knobs, LookAt, Player, Pointing};
use gripwright_library::Library;
use gripwright_locomotion::Settings;
use gripwright_runtime::{
    Controls, Finger, Hand, Input, Pack, Prop, Side, Transform, Transition, internal::pack_data,
};
use gripwright_sync::Take;
use serde_json::{Map, Value, json};

use crate::{
    support::{Folder, read_json, repository, scene::Scene},
    takes::grabs,
};

const FILES: [&str; 5] =
    ["all.grips.json", "all.gripack", "all.griptake", "props/cabinet.obj", "wave.lua"];

fn frozen(name: &str) -> Vec<u8> {
    fs::read(repository("tests/released/1").join(name)).unwrap()
}

fn copied() -> Folder {
    let folder = Folder::empty();
    for name in &FILES {
        folder.write(name, frozen(name));
    }
    folder
}

fn recorded(key: &str) -> Value {
    read_json(&repository("tests/released/1/played.json"))[key].take()
}

/// Everything in `old` must be in `new`, with numbers at most `slack` apart.
#[track_caller]
pub fn assert_keeps(new: &Value, old: &Value, slack: f64, at: &str) {
    match old {
        Value::Object(old) => {
            for (key, old) in old {
                assert_keeps(&new[key], old, slack, &format!("{at}/{key}"));
            }
        }
        Value::Array(old) => {
            assert_eq!(new.as_array().map(Vec::len), Some(old.len()), "{at}");
            for (index, old) in old.iter().enumerate() {
                assert_keeps(&new[index], old, slack, &format!("{at}/{index}"));
            }
        }
        Value::Number(_) => {
            let apart = new.as_f64().zip(old.as_f64()).map(|(new, old)| (new - old).abs());
            assert!(apart.is_some_and(|apart| apart <= slack), "{at}: {new}, but it was {old}");
        }
        _ => assert_eq!(new, old, "{at}"),
    }
}

/// The fingertips of each pose and grip, in metres from the controller or in prop space. Every
/// control is pressed, so that the layers show.
fn fingertips(pack: &Pack) -> Value {
    let controls = Controls::new(1.0, 1.0, true).with_buttons(true, true);
    let input = Input::new(Some(Transform::IDENTITY), Some(controls));
    let mut all = Map::new();
    for side in Side::ALL {
        let skeleton = Scene::load(&repository(&format!("assets/hand-{side}.glb"))).skeleton();
        let free = Hand::bind(pack, &skeleton, side).unwrap();
        let mut measure = |name: String, mut hand: Hand| {
            (0..4).for_each(|_| hand.update(1.0, &input));
            let world_from_prop =
                hand.world_from_prop().map(|matrix| glam::Mat4::from_cols_array(&matrix));
            let prop_from_world = world_from_prop.unwrap_or_default().inverse();
            let tips = Finger::ALL.map(|finger| {
                let tip = Vec3::from(hand.world_from_joint(finger.tip()).position);
                prop_from_world.transform_point3(tip).to_array()
            });
            all.insert(format!("{side} {name}"), json!(tips.as_flattened()));
        };
        for pose in pack.poses() {
            let mut hand = free.clone();
            hand.play(pose, Transition::INSTANT);
            measure(pose.name().into(), hand);
        }
        for grip in pack.grips().filter(|grip| grip.centre(side).is_some()) {
            let mut hand = free.clone();
            hand.update(1.0, &input);
            hand.grab(grip, glam::Mat4::IDENTITY.to_cols_array()).unwrap();
            measure(format!("{}/{}", grip.prop_name(), grip.name()), hand);
        }
    }
    all.into()
}

/// Where the character is, and where its head looks, after running ahead for two seconds.
fn character(pack: &Pack) -> Value {
    let behaviors = Behaviors::from_pack(pack).unwrap();
    let character = behaviors.character("mannequin").unwrap();
    let mut player = Player::on_character(behaviors.get("run about").unwrap(), character);
    let mut look = LookAt::from_pack(pack, character).unwrap().unwrap();
    let mut knobs = Knobs::default();
    knobs.set_key("W", true);
    look.set_target("spot", Some([1.0, 1.5, 0.0]));
    for _ in 0..180 {
        player.step(1.0 / 90.0, &knobs);
        look.update(1.0 / 90.0, player.world_from_model(), player.bones());
    }
    assert!(player.error().is_none(), "{:?}", player.error());
    json!({
        "behaviors": behaviors.iter().map(|behavior| behavior.name()).collect::<Vec<_>>(),
        "active": player.active().collect::<Vec<_>>(),
        "position": player.world_from_model().position,
        "head": look.bones()[character.find_bone("head").unwrap()].rotation,
        "pointing": Pointing::from_pack(pack).unwrap().unwrap().targets().collect::<Vec<_>>(),
    })
}

/// Every 150th frame, the last, which uses every control, and where a game then had the mug.
fn samples(take: &Take) -> Value {
    let place = |place: Option<Transform>| {
        place.map(|transform| [&transform.position[..], &transform.rotation].concat())
    };
    let some = take.samples(0).step_by(150).chain(take.samples(take.frames() - 1)).map(|sample| {
        let hands = sample.inputs.map(|input| {
            json!({
                "grip": place(input.world_from_grip),
                "index_tip": place(input.joints.map(|joints| joints[Finger::Index.tip() as usize])),
                "aim": place(input.world_from_aim),
                "grab": input.grab,
                "buttons": input.controls.map(|controls| {
                    [controls.thumb_touch, controls.trigger_touch, controls.primary, controls.secondary]
                }),
                "pulls": input.controls.map(|controls| [controls.squeeze, controls.trigger]),
            })
        });
        let head = place(sample.head);
        json!({ "seconds": sample.seconds, "head": head, "hands": hands, "sticks": sample.sticks })
    });
    let mut props =
        [Prop::new(&Pack::from_bytes(&frozen("all.gripack")).unwrap(), "mug", 7).unwrap()];
    take.place_props(take.frames() - 1, &mut props);
    json!({
        "frames": take.frames(),
        "notes": take.notes().len(),
        "some": some.collect::<Vec<_>>(),
        "mug": props[0].world_from_prop(),
    })
}

fn assert_plays_as_it_did(pack: &Pack) {
    assert_keeps(&fingertips(pack), &recorded("fingertips"), 1e-4, "fingertips");
    assert_keeps(&character(pack), &recorded("character"), 1e-3, "character");
}

#[track_caller]
pub fn assert_saves_every_key(folder: &Folder) {
    let library = Library::open(&folder.path("all.grips.json")).unwrap();
    library.save(&folder.path("again.grips.json")).unwrap();
    let [new, old] =
        ["again", "all"].map(|name| read_json(&folder.path(&format!("{name}.grips.json"))));
    assert_keeps(&new, &old, 1e-6, "");
}

#[test]
fn the_first_library_is_saved_again_with_every_key_that_it_had() {
    assert_saves_every_key(&copied());
}

#[test]
fn the_first_pack_plays_as_it_did() {
    assert_plays_as_it_did(&Pack::from_bytes(&frozen("all.gripack")).unwrap());
}

/// Each word and number that the runtime has read. Refits are only counted, since a better solver
/// may move them.
pub fn contents(pack: &Pack) -> Value {
    let mut data = pack_data(pack).clone();
    let mut refits = 0;
    // A mass that the library does not give is proposed from the mesh.
    for prop in &mut data.props {
        prop.mass = None;
    }
    for grip in data.props.iter_mut().flat_map(|prop| &mut prop.grips) {
        refits += std::mem::take(&mut grip.fitted).len();
        for layer in &mut grip.layers {
            layer.fitted.clear();
        }
    }
    let text = format!("{:?}", (data.rigs, data.poses, data.input, data.props, data.controllers));
    let words =
        text.split(|letter: char| ",:()[]{} ".contains(letter)).filter(|word| !word.is_empty());
    let words = words.map(|word| word.parse::<f64>().map_or(json!(word), |number| json!(number)));
    json!({
        "words": words.collect::<Vec<_>>(),
        "has_refits": refits > 0,
        "moving": format!("{:?}", Settings::from_pack(pack).unwrap()),
    })
}

#[test]
fn the_first_library_still_exports_what_the_first_pack_holds() {
    let folder = copied();
    folder.ok("export all.grips.json --format pack -o new.gripack");
    let [new, old] =
        ["new.gripack", "all.gripack"].map(|name| Pack::from_bytes(&folder.read(name)).unwrap());
    assert_plays_as_it_did(&new);
    assert_eq!(contents(&old)["has_refits"], true);
    assert_keeps(&contents(&new), &contents(&old), 2e-4, "pack");
}

#[test]
fn the_first_take_has_the_same_frames_and_grabs() {
    let take = Take::from_bytes(frozen("all.griptake")).unwrap();
    assert_eq!(take.unread_bytes(), 0);
    assert_keeps(&samples(&take), &recorded("take"), 1e-5, "take");
    let grabs = grabs(&copied(), "replay all.griptake all.grips.json --json");
    assert_eq!(json!(grabs), recorded("grabs"));
}

#[test]
fn built_in_models_and_scripts_never_change() {
    let sums = recorded("built_in");
    for (path, sum) in sums.as_object().unwrap() {
        assert_eq!(sum_of(path), *sum, "{path} is released: add the new one under a new number");
    }
}

/// FNV-1a, which no later compiler changes.
fn sum_of(path: &str) -> String {
    let mix = |sum: u64, byte: u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let bytes = fs::read(repository(path)).unwrap();
    format!("{:016x}", bytes.into_iter().fold(0xcbf2_9ce4_8422_2325, mix))
}

/// A wrong flag or value is refused before a later `--help` is reached.
#[test]
fn the_first_commands_and_flags_are_still_understood() {
    let folder = Folder::empty();
    for line in String::from_utf8(frozen("commands.txt")).unwrap().lines() {
        folder.ok(&format!("{line} --help"));
    }
    for wrong in ["check a.json --jason", "export a.json --format unreal -o out"] {
        assert_eq!(folder.run(&format!("{wrong} --help")).code, Some(2), "{wrong}");
    }
}
