//! A library that uses every feature, in each format.

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Model, Posed};
use gripwright_runtime::{Hand, Input, Joint, Pack, Side, Transition};
use serde_json::{Value, json};

use crate::support::{Folder, read_json, repository, scene::Scene};

/// The sword has layers, a line and a supporting grip, and the other props the remaining surfaces.
pub fn with_every_feature() -> Folder {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        let offset = json!({ "position_m": [0.01, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0] });
        library["controllers"] = json!([{ "profile": "/touch", "left": offset, "right": offset }]);
        let forms = [
            json!({ "axis": { "origin_m": [0, 0, 0], "direction": [0, 1, 0] } }),
            json!({ "sphere": { "centre_m": [0, 0, 0], "swing_deg": 90 } }),
            json!({ "curve": { "points_m": [[0, 0, 0], [0, 0.05, 0.01], [0, 0.1, 0]] } }),
            json!({ "line": { "from_m": [0, -0.1, 0], "to_m": [0, 0.1, 0] } }),
            json!({ "box": { "centre_m": [0, 0, 0], "rotation": [0, 0, 0, 1], "size_m": [0.2, 0.3], "margin_m": 0.02 } }),
        ];
        for (prop, form) in library["props"].as_array_mut().unwrap().iter_mut().zip(forms) {
            prop["grips"][0]["right"]["surface"] = json!({ "form": form, "turn_deg": [-20, 30] });
        }
        library["props"][4]["fixed"] = true.into();
library["props"][5]["ray"] = false.into();

        let sword = &mut library["props"][3];
        sword["parts"] = json!([{ "node": "sword", "pivot_m": [0, 0, 0], "shift_m": [0, 0, 0.001] }]);
        sword["grips"].as_array_mut().unwrap().truncate(1);
        let mut support = sword["grips"][0].clone();
        support["id"] = "0000abcd".into();
support["name"] = "pommel".into();
        support["settings"] = json!({ "supports": true, "priority": -2, "fingers": { "thumb": "free" }, "tracking": 0.25 });
        support["right"].as_object_mut().unwrap().remove("surface");
        let layer = |name: &str, driver: &str, finger: &str, range: [f32; 2]| {
            let joints = json!({ format!("{finger}_proximal"): [10, 0, 0] });
            json!({ "name": name, "driver": driver, "fingers": [finger], "range": range, "easing": "smooth", "right": { "joints_deg": joints } })
        };
        sword["grips"][0]["layers"] =
            json!([layer("a/\"b\"", "game", "little", [0.5, 1.0]), layer("fire", "trigger", "index", [0.1, 0.9])]);
        sword["grips"][0]["layers"][0]["part"] = "sword".into();
        sword["grips"].as_array_mut().unwrap().push(support);
    });
    folder
}

/// Our hand on the sword with its trigger layer blended in, as a game plays it.
pub fn firing(folder: &Folder, side: Side) -> Scene {
    folder.ok("export LIB --format pack -o out.gripack");
    let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
    let model = Scene::load(&repository(&format!("assets/hand-{side}.glb")));
    let mut hand = Hand::bind(&pack, &model.skeleton(), side).unwrap();
    let grip = pack.grip("sword", "main").unwrap();
    hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT).unwrap();
    let controls = gripwright_runtime::Controls::new(1.0, 1.0, false);
    hand.update(1.0, &Input::new(Some(gripwright_runtime::Transform::IDENTITY), Some(controls)));
    let played = model.played(&hand);
    assert!(
        played.joints(side).millimetres_from(&folder.bake("sword/main", side).joints(side)) > 20.0
    );
    played
}

#[test]
fn each_format_lists_just_the_features_that_it_drops() {
    let folder = with_every_feature();
    let said = |format: &str| {
        let stderr = folder.ok(&format!("export LIB --format {format} -o {format}")).stderr;
        stderr.lines().filter(|line| line.contains(" drops ")).collect::<Vec<_>>().join("\n")
    };
    assert_eq!([said("pack"), said("json")], ["", ""]);
    let gltf = said("gltf");
    let godot = said("godot");
    for feature in ["surfaces", "fixed", "follow", "tracked", "layers", "parts", "/touch"] {
        assert!(gltf.contains(feature) && godot.contains(feature), "{feature}: {gltf}\n{godot}");
    }
    for feature in ["priority", "second hand", "ray grabs"] {
        assert!(gltf.contains(feature) && !godot.contains(feature), "{feature}: {gltf}\n{godot}");
    }
    assert!(godot.contains("fixed props, to which the hand goes: \"bottle/main\""));
}

#[test]
fn a_layer_is_an_animation_of_the_gltf_export() {
    let folder = with_every_feature();
    let side = Side::Left;
    folder.ok("export LIB --format gltf -o out");
    let model = Model::load(&folder.path("out/hand_left.glb")).unwrap();
    let animation =
        model.animations.iter().position(|animation| animation.name == "sword/main+fire left");
    let transforms = model.animated_transforms(animation.unwrap(), 0.0);
    let attach = model.nodes.iter().position(|node| node.name == "sword/main left attach").unwrap();
    let world_from_node =
        model.world_from_nodes(transforms[attach].matrix().inverse(), &transforms);
    let played = Scene(Posed { model: model.into(), world_from_node }).joints(side);
    assert!(played.millimetres_from(&firing(&folder, side).joints(side)) < 0.1);
}

#[test]
fn json_holds_what_the_library_says_of_grabbing() {
    let folder = with_every_feature();
    folder.ok("export LIB --format json -o out.json");
    let json = read_json(&folder.path("out.json"));
    let sword = &json["props"][3];
    let forms = ["axis", "sphere", "curve", "line", "box"];
    for (prop, form) in json["props"].as_array().unwrap().iter().zip(forms) {
        let surfaces = &prop["grips"][0]["surfaces"];
        assert_eq!([&surfaces["left"]["form"], &surfaces["right"]["form"]], [form; 2]);
        assert_eq!(surfaces["left"]["turn_deg"], json!([-30.0, 20.0]));
    }
    let [layers, support] = [&sword["grips"][0]["layers"], &sword["grips"][1]];
    assert_eq!((&layers[0]["part"], &sword["parts"][0]["node"]), (&json!(0), &json!("sword")));
    assert_eq!((&layers[1]["fingers"], &layers[1]["to"]), (&json!(["index"]), &json!(0.9)));
    assert_eq!((&support["priority"], &support["fingers"]["thumb"]), (&json!(-2), &json!("free")));
    assert_eq!(json["controllers"][0]["left"]["position_m"], json!([0.01, 0.0, 0.0]));
    assert_eq!(
        json["rigs"][0]["left"]["fingertips"]["index"]["outline"].as_array().unwrap().len(),
        40
    );
}

fn place(place: &Value) -> Mat4 {
    let rotation = Quat::from_array(serde_json::from_value(place["rotation"].clone()).unwrap());
    let position: [f32; 3] = serde_json::from_value(place["position_m"].clone()).unwrap();
    Mat4::from_rotation_translation(rotation, position.into())
}

#[test]
fn webxr_joints_lie_where_the_baked_hand_has_them() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format json --webxr -o out.json");
    let json = read_json(&folder.path("out.json"));
    for side in Side::ALL {
        let hand = &json["props"][3]["grips"][0][side.name()];
        let baked = folder.bake("sword/main", side).joints(side);
        for (name, joint) in [
            ("wrist", Joint::Wrist),
            ("thumb-phalanx-distal", Joint::ThumbDistal),
            ("index-finger-phalanx-intermediate", Joint::IndexIntermediate),
            ("pinky-finger-metacarpal", Joint::LittleMetacarpal),
            ("ring-finger-tip", Joint::RingTip),
        ] {
            let prop_from_joint = place(&hand["prop_from_palm"]) * place(&hand["joints"][name]);
            assert!(
                prop_from_joint.transform_point3(Vec3::ZERO).distance(baked.at(joint).unwrap())
                    < 1e-4
            );
        }
        assert!(hand["rotations"]["middle-finger-phalanx-proximal"].is_array());
    }
}

#[test]
#[ignore = "needs the corpus"]
fn webxr_joints_are_the_bones_of_webxrs_generic_hand() {
    let folder = Folder::with_prop("mug");
    folder.ok("fit LIB mug/main");
    for side in Side::ALL {
        let model = format!("--hand corpus:hands/webxr-generic/{side}.glb");
        folder.ok(&format!("export LIB --format json --webxr {model} -o out.json"));
        let hand = read_json(&folder.path("out.json"))["props"][0]["grips"][0][side.name()].take();
        let baked = folder.bake(&format!("mug/main {model} --refit"), side).0;
        let joints = hand["joints"].as_object().unwrap();
        assert_eq!(joints.len(), 25);
        for (name, joint) in joints {
            let bone = baked.model.nodes.iter().position(|node| node.name == *name).unwrap();
            let [ours, theirs] =
                [place(&hand["prop_from_palm"]) * place(joint), baked.world_from_node[bone]];
            assert!(
                ours.abs_diff_eq(theirs, 1e-3) && ours.w_axis.distance(theirs.w_axis) < 1e-4,
                "{side} {name}: {ours} {theirs}"
            );
        }
    }
}
