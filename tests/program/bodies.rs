//! Models that hold both hands.

use glam::{Mat4, Vec3};
use gripwright_model::{Model, Trs};
use gripwright_runtime::{Hand, Pack, Side, Transition};

use crate::support::{Folder, repository, scene::Scene};

/// With only the right hand listed, a game that loads `hand_left.glb` must see what it would with both.
fn plays_its_own_left_hand(folder: &Folder, model: &str) {
    folder.ok(&format!("new LIB --hand {model}"));
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main");
    let both = folder.bake("bottle/main", Side::Left);

    folder.edit_library(|library| {
        library["rigs"][0].as_object_mut().unwrap().remove("left").unwrap();
    });
    folder.ok("export LIB --format gltf -o out");
    folder.ok("export LIB --format pack -o out.gripack");
    let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
    let exported = Scene::load(&folder.path("out/hand_left.glb"));
    let mut hand = Hand::bind(&pack, &exported.skeleton(), Side::Left).unwrap();
    let grip = pack.grip("bottle", "main").unwrap();
    hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT).unwrap();
    for scene in [exported.played(&hand), folder.bake("bottle/main", Side::Left)] {
        let off = scene.joints(Side::Left).millimetres_from(&both.joints(Side::Left));
        assert!(off < 0.1, "the joints are {off} mm off");
        let skin = scene.0.soup().positions;
        let expected = both.0.soup().positions;
        let off = skin.iter().zip(expected).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
        assert!(!skin.is_empty() && off < 1e-4, "the skin is {off} m off");
    }
}

#[test]
fn a_pair_listed_with_one_side_plays_its_own_other_hand() {
    let folder = Folder::empty();
    let mut pair = Model::default();
    for (side, x) in Side::ALL.into_iter().zip([-0.3, 0.3]) {
        let hand = Model::load(&repository(&format!("assets/hand-{side}.glb"))).unwrap();
        pair.append(&hand, side.name(), Trs { translation: Vec3::X * x, ..Trs::default() });
    }
    folder.write("pair.glb", pair.to_glb().unwrap());
    plays_its_own_left_hand(&folder, "pair.glb");
}

#[test]
#[ignore = "needs the corpus"]
fn a_body_listed_with_one_side_plays_its_own_other_hand() {
    plays_its_own_left_hand(&Folder::empty(), "corpus:hands/unreal-mesh2motion/human-male.glb");
}

#[test]
#[ignore = "needs the corpus"]
fn a_large_hand_holds_a_rifle_without_being_told_where() {
    let folder = Folder::empty();
    folder.ok("new LIB --hand corpus:hands/unreal-mesh2motion/human-male.glb");
    folder.ok("add-prop LIB corpus:props/sniper_rifle.glb --name rifle");
    folder.ok("fit LIB rifle/main");
    folder.ok("check LIB");
}
