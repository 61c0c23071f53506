//! Rigs with helper bones, from the library's file to a baked scene.

use std::sync::Arc;

use glam::{Mat4, Quat};
use gripwright_model::{Model, Node, Posed, Trs};
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::{Finger, Joint, Side};
use serde_json::{Value, json};

use crate::support::{Folder, corpus, repository, scene::Scene};

fn node(model: &Model, name: &str) -> usize {
    model.nodes.iter().position(|node| node.name == name).unwrap()
}

/// Our right hand with a bone called `JOINT_pad` under the wrist at each finger's middle joint. It
/// takes over the skin that `share` gives, from the weights of the bones before and after it.
fn glove(share: fn(f32, f32) -> [f32; 2]) -> Model {
    let mut model = Model::load(&repository("assets/hand-right.glb")).unwrap();
    let placed = Posed::at(Arc::new(model.clone()), Mat4::IDENTITY).world_from_node;
    let wrist = node(&model, "wrist");
    for finger in &Finger::ALL[1..] {
        let [before, joint, _] = finger.phalanges().map(|joint| node(&model, joint.name()));
        let skin = &mut model.skins[0];
        let slots = [before, joint].map(|bone| skin.bones.iter().position(|&b| b == bone).unwrap());
        let pad = skin.bones.len() as u16;
        skin.bones.push(model.nodes.len());
        skin.bone_from_mesh.push(skin.bone_from_mesh[slots[1]]);
        model.nodes.push(Node {
            name: format!("{}_pad", model.nodes[joint].name),
            parent: Some(wrist),
            parent_from_node: Trs::from_matrix(placed[wrist].inverse() * placed[joint]),
            ..Node::default()
        });
        for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            for (joints, weights) in primitive.joints.iter_mut().zip(&mut primitive.weights) {
                let places = slots.map(|slot| (0..4).find(|&i| usize::from(joints[i]) == slot));
                let [a, b] = places.map(|place| place.map_or(0.0, |place| weights[place]));
                let taken = share(a, b);
                if taken[0] + taken[1] > 0.0 {
                    for (place, taken) in places.into_iter().zip(taken) {
                        if let Some(place) = place {
                            weights[place] -= taken;
                        }
                    }
                    let least = glam::Vec4::from(*weights).min_position();
                    joints[least] = pad;
                    weights[least] = weights[least] + taken[0] + taken[1];
                }
            }
        }
    }
    model
}

fn half_joints() -> Model {
    glove(|a, b| [a.min(b); 2])
}

fn pads(weight: f32) -> Value {
    let pad = |finger: &Finger| {
        let joint = finger.phalanges()[1].name();
        json!({ "bone": format!("{joint}_pad"), "joint": joint, "weight": weight })
    };
    Finger::ALL[1..].iter().map(pad).collect()
}

fn wearing(glove: &Model, helpers: Value) -> Folder {
    let folder = Folder::empty();
    folder.write("glove.glb", glove.to_glb().unwrap());
    folder.ok("new LIB --hand glove.glb");
    folder.edit_library(|library| library["rigs"][0]["right"]["helpers"] = helpers);
    folder
}

/// Degrees between how two of a scene's nodes are turned.
fn angle(scene: &Scene, names: [&str; 2]) -> f32 {
    let [a, b] =
        names.map(|name| Quat::from_mat4(&scene.0.world_from_node[node(&scene.0.model, name)]));
    a.angle_between(b).to_degrees()
}

fn proposed(model: Model) -> Vec<(String, Joint, f32)> {
    let map = model.hands().remove(0);
    let hand = HandModel::bind(Arc::new(HandSkin::new(Arc::new(model), map)), 1.0, 0.0).unwrap();
    let likely = hand.spare_bones().iter().filter(|bone| bone.is_likely);
    likely.map(|bone| (bone.helper.bone.clone(), bone.helper.joint, bone.helper.weight)).collect()
}

#[test]
fn a_baked_gloves_pads_are_half_way_between_their_bones() {
    let scene = wearing(&half_joints(), pads(0.5)).bake("fist", Side::Right);
    let bind = Scene(Posed::at(Arc::new(half_joints()), Mat4::IDENTITY));
    let [before, joint, pad] = ["ring_proximal", "ring_intermediate", "ring_intermediate_pad"];
    let turn = angle(&scene, [before, joint]) - angle(&bind, [before, joint]);
    assert!(turn > 45.0, "{turn}");
    assert!((angle(&scene, [pad, joint]) - turn / 2.0).abs() < 0.5);
}

#[test]
fn helpers_outlive_an_edit_and_reach_the_json_export() {
    let folder = wearing(&half_joints(), pads(0.5));
    folder.ok("add-prop LIB builtin:ball@1");
    assert_eq!(folder.library()["rigs"][0]["right"]["helpers"], pads(0.5));
    folder.ok("export LIB --format json -o pack.json");
    let exported: Value = serde_json::from_slice(&folder.read("pack.json")).unwrap();
    assert_eq!(exported["rigs"][0]["right"]["helpers"], pads(0.5));
}

#[test]
fn a_fit_holds_a_prop_with_skin_that_only_helpers_move() {
    let folder = wearing(&glove(|_, b| [0.0, b]), pads(1.0));
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main --side right");
    folder.ok("check LIB");
    let touch = folder.bake("bottle/main", Side::Right).touch(Side::Right);
    assert!(touch.holds_with(4), "{touch:?}");
}

#[test]
fn a_helper_of_the_wrist_or_with_a_wild_weight_is_refused_by_name() {
    for (joint, weight) in [("wrist", 0.5), ("ring_tip", 0.5), ("ring_distal", 50.0)] {
        let helpers = json!([{ "bone": "cuff", "joint": joint, "weight": weight }]);
        wearing(&half_joints(), helpers).refuses("check LIB", &["game.grips.json", "cuff"]);
    }
}

#[test]
fn skinned_bones_at_joints_are_proposed_as_helpers_and_a_plain_hand_has_none() {
    let wanted = Finger::ALL[1..].iter().map(|finger| finger.phalanges()[1]);
    let wanted: Vec<_> =
        wanted.map(|joint| (format!("{}_pad", joint.name()), joint, 0.5)).collect();
    assert_eq!(proposed(half_joints()), wanted);
    assert_eq!(proposed(Model::load(&repository("assets/hand-right.glb")).unwrap()), []);
}

#[test]
#[ignore = "needs the corpus in GRIPWRIGHT_CORPUS"]
fn the_steamvr_gloves_aux_bones_are_proposed_and_no_bone_of_a_corpus_hand_without_helpers() {
    let glove = Model::load(&corpus("fbx/steamvr/vr_glove_left_model_slim.fbx")).unwrap();
    let found = proposed(glove);
    assert_eq!(found.len(), 5, "{found:?}");
    for (bone, joint, weight) in found {
        assert!(
            bone.ends_with("_aux") && joint.name().ends_with("distal") && weight == 1.0,
            "{bone} {joint:?}"
        );
    }
    let hands = crate::support::read_json(&corpus("hands.json"));
    for hand in hands.as_array().unwrap() {
        let file = hand["file"].as_str().unwrap();
        assert_eq!(proposed(Model::load(&corpus(file)).unwrap()), [], "{file}");
    }
}
