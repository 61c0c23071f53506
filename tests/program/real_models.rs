//! Hands, props and clips as studios really have them.

use glam::Mat4;
use gripwright_model::Model;
use gripwright_runtime::{Finger, Hand, Joint, Pack, Side, Transition};
use serde_json::{Value, json};

use crate::support::{Folder, glb::Glb, scene::Scene, shapes::resized};

fn hands_in(glb: &Glb) -> Vec<Value> {
    let folder = Folder::empty();
    folder.write("hand.glb", glb.bytes());
    folder.ok("inspect hand.glb --json").json()["hands"].as_array().unwrap().clone()
}

fn rename(glb: &mut Glb, new: impl Fn(&str) -> String) {
    for node in glb.nodes().iter_mut() {
        node["name"] = new(node["name"].as_str().unwrap()).into();
    }
}

/// A library with this hand and a grip on our bottle.
fn holding_a_bottle(hand: &Glb, options: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("hand.glb", hand.bytes());
    folder.ok(&format!("new LIB --hand hand.glb {options}"));
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main");
    folder
}

fn triangles(scene: &Scene) -> usize {
    scene.0.soup().triangles.len()
}

#[test]
fn a_fingers_word_in_the_wrists_name_or_in_every_name_misleads_nothing() {
    let expected = &hands_in(&Glb::asset("hand-right"))[0]["joints"];
    for prefix in ["Small", "SmallHand_", "RingHand."] {
        let mut hand = Glb::asset("hand-right");
        let new = |name: &str| match (prefix, name) {
            ("Small", "wrist") => "SmallHand".into(),
            ("Small", _) => name.into(),
            _ => format!("{prefix}{name}"),
        };
        rename(&mut hand, new);
        let found = hands_in(&hand);
        for (joint, bone) in expected.as_object().unwrap() {
            assert_eq!(found[0]["joints"][joint], json!(bone.as_str().map(new)), "{prefix}");
        }
    }
}

#[test]
fn knuckle_bones_that_are_named_as_deforming_are_no_second_hand() {
    let mut hand = Glb::asset("hand-right");
    for finger in Finger::ALL.map(Finger::name) {
        let original = hand.node(&format!("{finger}_proximal")).clone();
        let knuckle = json!({ "name": format!("{finger}_proximal_def"), "translation": original["translation"] });
        let index = hand.push("nodes", knuckle);
        hand.node(&format!("{finger}_metacarpal"))["children"]
            .as_array_mut()
            .unwrap()
            .push(index.into());
    }
    let model = Model::from_bytes(&hand.bytes(), "").unwrap();
    let found = gripwright_runtime::internal::find_hands(
        &model.skeleton(Mat4::IDENTITY, &model.node_transforms()),
    );
    assert!(found[0].bone(Joint::IndexDistal).is_some());
    assert_eq!(hands_in(&hand), hands_in(&Glb::asset("hand-right")));
}

#[test]
fn a_finger_whose_bones_share_a_name_closes_and_json_says_that_it_needs_unique_names() {
    let mut hand = Glb::asset("hand-right");
    let plain = holding_a_bottle(&hand, "").bake("bottle/main", Side::Right).joints(Side::Right);
    rename(&mut hand, |name| if name.starts_with("ring") { "Ring".into() } else { name.into() });
    let folder = holding_a_bottle(&hand, "");
    assert!(
        folder.bake("bottle/main", Side::Right).joints(Side::Right).millimetres_from(&plain) < 0.1
    );
    assert!(folder.ok("export LIB --format json -o a.json").stderr.contains("unique names"));
    assert_eq!(folder.ok("export LIB --format pack -o a.gripack").stderr, "");
}

#[test]
fn a_glove_with_its_own_armature_follows_the_hand_here_and_in_a_game() {
    let bare = Model::from_bytes(&Glb::asset("hand-right").bytes(), "").unwrap();
    let mut gloved = bare.clone();
    gloved.append(&bare, "GloveArmature", Default::default());
    let hand = Glb::parse(&gloved.to_glb().unwrap());
    assert_eq!(hands_in(&hand).len(), 1);

    let assert_on_hand = |scene: &Scene| {
        let positions = scene.0.soup().positions;
        let count = bare.primitives().map(|(_, it)| it.positions.len()).sum();
        let (hand, glove) = positions.split_at(count);
        assert!(glove.len() >= count && hand.iter().zip(glove).all(|(a, b)| a.distance(*b) < 1e-4));
    };
    let folder = holding_a_bottle(&hand, "");
    assert_on_hand(&folder.bake("fist", Side::Right));
    folder.ok("export LIB --format pack -o a.gripack");
    let pack = Pack::from_bytes(&folder.read("a.gripack")).unwrap();
    let model = Scene::load(&folder.path("hand.glb"));
    let mut played = Hand::bind(&pack, &model.skeleton(), Side::Right).unwrap();
    played.play(pack.pose("fist").unwrap(), Transition::INSTANT);
    assert_on_hand(&model.played(&played));
}

#[test]
fn a_glove_that_is_a_little_larger_is_known_by_its_bones_names() {
    let bare = Model::from_bytes(&Glb::asset("hand-right").bytes(), "").unwrap();
    let larger = gripwright_model::Trs { scale: glam::Vec3::splat(1.05), ..Default::default() };
    let mut gloved = bare.clone();
    gloved.append(&bare, "GloveArmature", larger);
    let folder = holding_a_bottle(&Glb::parse(&gloved.to_glb().unwrap()), "");
    let own = triangles(&Folder::with_starter().bake("fist", Side::Right));
    assert_eq!(triangles(&folder.bake("fist", Side::Right)), 2 * own);
}

#[test]
fn a_fingers_word_after_every_name_misleads_nothing() {
    let plain = Glb::asset("hand-right");
    let mut hand = Glb::asset("hand-right");
    rename(&mut hand, |name| format!("{name}_small"));
    let joints = |hand| hands_in(hand)[0]["joints"].to_string();
    assert_eq!(joints(&hand).replace("_small", ""), joints(&plain));
}

#[test]
#[ignore = "needs the corpus"]
fn a_skeleton_that_lies_beside_its_skin_gives_straight_fingertips() {
    let folder = Folder::empty();
    let corpus = std::env::var("GRIPWRIGHT_CORPUS").unwrap();
    folder.ok("new LIB");
    folder
        .ok(&format!("import LIB '{corpus}/hands/aframe/leftHandHigh.glb' open --animation Open"));
    let joints = &folder.library()["poses"][4]["left"]["joints_deg"];
    for finger in ["index", "middle", "ring", "little"] {
        let spread = joints[format!("{finger}_distal")][1].as_f64().unwrap();
        assert!(spread.abs() < 12.0, "{finger}: {spread}");
    }
}

#[test]
fn what_a_hand_holds_in_its_file_can_be_left_out() {
    let mut hand = Model::from_bytes(&Glb::asset("hand-right").bytes(), "").unwrap();
    let own = triangles(&Folder::with_starter().bake("fist", Side::Right));
    hand.append(&Model::from_bytes(&resized("ball", 0.3), "").unwrap(), "held", Default::default());
    let folder = holding_a_bottle(&Glb::parse(&hand.to_glb().unwrap()), "--leave-out ball");
    assert_eq!(triangles(&folder.bake("fist", Side::Right)), own);
    folder.ok("export LIB --format gltf -o out");
    assert_eq!(triangles(&Scene::load(&folder.path("out/hand_right.glb"))), own);
    folder.refuses(
        "add-rig LIB hand.glb --name other --leave-out bal",
        &["hand.glb", "\"bal\"", "\"ball\""],
    );
}

#[test]
fn colliders_lower_details_and_hidden_nodes_are_left_out_until_they_are_taken_back() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let nodes = [
        ("UCX_bottle_00", Value::Null),
        ("Bottle-colonly", Value::Null),
        ("bottleCollider", Value::Null),
        ("bottle_LOD1", Value::Null),
        ("ns:UCX_Torch_01", Value::Null),
        ("SM_UCX_Torch", Value::Null),
        ("USP_bottle_01", Value::Null),
        ("Torch_collision_mesh", Value::Null),
        ("Torch_Collider_Box", Value::Null),
        ("COL_Bottle", Value::Null),
        ("bottle_phys", Value::Null),
        ("case", hidden),
    ];
    for (name, extensions) in nodes {
        let folder = Folder::empty();
        let mut prop = Glb::asset("bottle");
        prop.add_root(
            json!({ "name": name, "mesh": 0, "scale": [2, 2, 2], "extensions": extensions }),
        );
        folder.write("bottle.glb", prop.bytes());
        folder.ok("new LIB");
        assert!(folder.ok("add-prop LIB bottle.glb").stderr.contains(name));
        folder.ok(&format!("add-prop LIB bottle.glb --name whole --take-back {name}"));
        folder.ok("export LIB --format gltf --with-props -o out");
        let meshes = ["bottle", "whole"].map(|prop| {
            let mut written = Glb::parse(&folder.read(&format!("out/props/{prop}.glb")));
            written.nodes().iter().filter(|node| !node["mesh"].is_null()).count()
        });
        assert_eq!(meshes, [1, 2], "{name}");
    }
}

#[test]
fn parts_that_only_sound_like_colliders_stay_and_so_does_a_mesh_that_hangs_from_one() {
    let omitted = |prop: &Glb| {
        let folder = Folder::empty();
        folder.write("a.glb", prop.bytes());
        folder.ok("inspect a.glb --json").json()["omitted"].take()
    };
    let mut prop = Glb::asset("bottle");
    for name in
        ["USP_Slide", "Collision_Sensor_Handle", "bottle-col", "Physics_Book", "bottle_cap_LOD1"]
    {
        prop.add_root(json!({ "name": name, "mesh": 0 }));
    }
    prop.add_root(json!({ "name": "shrunk", "mesh": 0, "scale": [0, 0, 0] }));
    assert_eq!(omitted(&prop), json!(["shrunk"]));

    let mut prop = Glb::asset("bottle");
    let children = prop.json["scenes"][0]["nodes"].take();
    prop.json["scenes"][0]["nodes"] = json!([]);
    prop.add_root(json!({ "name": "bottle_collider", "mesh": 0, "children": children }));
    assert_eq!(omitted(&prop), json!(["bottle_collider"]));
}

#[test]
fn a_node_that_was_left_out_and_is_renamed_fails_the_check() {
    let folder = Folder::empty();
    let mut prop = Glb::asset("bottle");
    prop.add_root(json!({ "name": "stand", "mesh": 0, "translation": [1, 0, 0] }));
    folder.write("bottle.glb", prop.bytes());
    folder.ok("new LIB");
    folder.ok("add-prop LIB bottle.glb --leave-out stand");
    folder.ok("check LIB");
    prop.node("stand")["name"] = "stand.001".into();
    folder.write("bottle.glb", prop.bytes());
    let ran = folder.run("check LIB");
    assert!(ran.code == Some(1) && ran.stdout.contains("leaves out \"stand\""), "{ran:?}");
    assert!(folder.ok("export LIB --format pack -o a.gripack").stderr.contains("\"stand\""));
    folder.refuses("export LIB --format gltf --with-props -o out", &["leaves out \"stand\""]);
}

#[test]
fn a_props_default_morph_weights_and_instances_are_its_shape() {
    let size = |prop: &Glb| {
        let folder = Folder::empty();
        folder.write("a.glb", prop.bytes());
        folder.ok("inspect a.glb --json").json()["size_m"][0].as_f64().unwrap()
    };
    let mut prop = Glb::asset("bottle");
    let plain = size(&prop);
    prop.each_primitive(|glb, primitive| {
        let positions = glb.floats(&primitive["attributes"]["POSITION"]);
        primitive["targets"] = json!([{ "POSITION": glb.add_floats(&positions, 3) }]);
    });
    prop.json["meshes"][0]["weights"] = json!([0.5]);
    assert!((size(&prop) - 1.5 * plain).abs() < 1e-5);
    prop.node("bottle")["weights"] = json!([0]);
    assert!((size(&prop) - plain).abs() < 1e-5);
    let places = prop.add_floats(&[0.0, 0.0, 0.0, 0.25, 0.0, 0.0], 3);
    prop.node("bottle")["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert!((size(&prop) - plain - 0.25).abs() < 1e-5);
}

#[test]
fn all_of_eight_weights_move_a_vertex() {
    let mut hand = Glb::asset("hand-right");
    hand.each_primitive(|glb, primitive| {
        let count = glb.floats(&primitive["attributes"]["POSITION"]).len() / 3;
        let view = glb.add_view(&[5, 10, 15, 20].repeat(count));
        let joints =
            json!({ "bufferView": view, "componentType": 5121, "type": "VEC4", "count": count });
        primitive["attributes"]["JOINTS_1"] = glb.push("accessors", joints).into();
        primitive["attributes"]["WEIGHTS_1"] = glb.add_floats(&vec![0.01; 4 * count], 4).into();
    });
    let folder = Folder::empty();
    folder.write("hand.glb", hand.bytes());
    folder.ok("new LIB --hand hand.glb");
    let baked = folder.bake("fist", Side::Right);
    let (_, primitive) = baked.0.model.primitives().next().unwrap();
    let vertex = (0..primitive.positions.len())
        .max_by_key(|&vertex| primitive.influences(vertex).count())
        .unwrap();
    assert!(primitive.influences(vertex).count() > 6);
    let skin = &baked.0.model.skins[0];
    let moved = primitive.influences(vertex).map(|(joint, weight)| {
        let joint = usize::from(joint);
        (baked.0.world_from_node[skin.bones[joint]] * skin.bone_from_mesh[joint])
            .transform_point3(primitive.positions[vertex])
            * weight
    });
    assert!(moved.sum::<glam::Vec3>().distance(baked.0.soup().positions[vertex]) < 1e-6);
}

#[test]
fn a_clip_with_no_mesh_and_no_tips_keeps_its_last_joints() {
    let source = Folder::with_starter();
    source.bake("fist", Side::Right);
    let angles = |has_tips: bool| {
        let folder = Folder::empty();
        let mut clip = Glb::parse(&source.read("baked.glb"));
        for node in clip.nodes() {
            let is_last = node["name"].as_str().unwrap().ends_with("distal");
            node.as_object_mut().unwrap().retain(|key, _| {
                !["mesh", "skin"].contains(&key.as_str())
                    && (has_tips || !is_last || key != "children")
            });
        }
        folder.write("clip.glb", clip.bytes());
        folder.ok("new LIB");
        folder.ok("import LIB clip.glb mine");
        let joints = folder.library()["poses"][4]["right"]["joints_deg"].take();
        Finger::ALL.map(|finger| joints[format!("{}_distal", finger.name())][0].as_f64().unwrap())
    };
    let [with, without] = [true, false].map(angles);
    assert!(
        with[1] > 50.0 && with.iter().zip(without).all(|(a, b)| (a - b).abs() < 1.0),
        "{with:?} {without:?}"
    );
}

#[test]
fn a_large_prop_is_neither_resized_nor_said_to_be_in_some_unit() {
    let folder = Folder::empty();
    folder.write("sword.glb", resized("sword", 12.9));
    folder.ok("new LIB");
    let said = folder.ok("add-prop LIB sword.glb").stderr;
    assert!(said.contains("--size") && !said.contains("metres"), "{said}");
    assert_eq!(folder.library()["props"][0]["scale"], 1.0);
}

#[test]
#[ignore = "needs the corpus, and the cases beside it"]
fn the_known_faulty_files_give_the_right_results() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    for clip in ["control-clip-with-tips", "clip-no-mesh", "clip-no-mesh-ignore-tips"] {
        folder.ok(&format!("import LIB corpus:../cases/{clip}.glb {clip} --animation 'thumbs up'"));
        let pose =
            folder.library()["poses"].as_array().unwrap().last().unwrap()["right"]["joints_deg"]
                .clone();
        for (joint, degrees) in [("thumb_distal", 6.0), ("index_distal", 64.0)] {
            assert!(
                (pose[joint][0].as_f64().unwrap() - degrees).abs() < 1.0,
                "{clip}: {}",
                pose[joint]
            );
        }
    }
    for hand in ["knuckle-bones", "wrist-named-small", "ring-bones-one-name", "glove-own-armature"]
    {
        let hands =
            folder.ok(&format!("inspect corpus:../cases/{hand}.glb --json")).json()["hands"].take();
        let length = hands[0]["skin_length_m"].as_f64().unwrap();
        assert!(hands[1].is_null() && (0.188..0.192).contains(&length), "{hand}: {hands}");
    }
    for prop in ["collider-ucx.glb", "hidden-part.glb", "hidden-part.fbx"] {
        let report = folder.ok(&format!("inspect corpus:../cases/{prop} --json")).json();
        assert_eq!(report["omitted"].as_array().unwrap().len(), 1, "{prop}");
    }
}
