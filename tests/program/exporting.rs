//! `export` and `render`.

use glam::Mat4;
use gripwright_runtime::{Hand, Pack, Side, Transition};

use crate::support::{Folder, LIBRARY, PROPS, repository, scene::Scene, shapes::resized};

/// Plays a grip as a game would, and gives the hand with its model.
fn play(pack: &Pack, prop: &str, model: &Scene, side: Side) -> (Hand, Scene) {
    let mut hand = Hand::bind(pack, &model.skeleton(), side).unwrap();
    let grip = pack.grip(prop, "main").unwrap();
    hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT).unwrap();
    let played = model.played(&hand);
    (hand, played)
}

#[test]
fn the_same_commands_give_the_same_bytes_but_for_new_ids() {
    let [first, second] = [(); 2].map(|()| {
        let folder = Folder::with_prop("mug");
        folder.write("large.glb", resized("hand-right", 1.2));
        folder.ok("fit LIB mug/main");
        folder.ok("fit LIB mug/rim --at 0,0.1,0.04 --side left");
        folder.edit_library(|library| {
            library["id"] = "00000001".into();
            let mug = &mut library["props"][0];
            mug["id"] = "00000002".into();
            mug["grips"][0]["id"] = "00000003".into();
            mug["grips"][1]["id"] = "00000004".into();
        });
        folder.ok("export LIB --format pack --hand large.glb -o out.gripack");
        folder.ok("export LIB --format json -o out.json");
        folder.bake("mug/main", Side::Left);
        [LIBRARY, "out.gripack", "out.json", "baked.glb"].map(|name| folder.read(name))
    });
    assert!(first == second);
}

#[test]
fn a_game_plays_a_pack_as_bake_shows_it() {
    let folder = Folder::with_starter();
    let ran = folder.ok("export LIB --format pack -o out.gripack");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
    let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
    let main_grips = pack.grips().filter(|grip| grip.name() == "main");
    assert!(main_grips.map(|grip| grip.prop_name()).eq(PROPS));
    for side in Side::ALL {
        let model = Scene::load(&repository(&format!("assets/hand-{side}.glb")));
        let played = play(&pack, "pistol", &model, side).1.joints(side);
        assert!(played.millimetres_from(&folder.bake("pistol/main", side).joints(side)) < 0.1);
    }
}

#[test]
fn the_json_export_holds_the_packs_items_with_unit_rotations() {
    let folder = Folder::with_starter();
    folder.ok("export LIB --format json -o out.json");
    let json = crate::support::read_json(&folder.path("out.json"));
    let library = folder.library();
    for list in ["rigs", "poses", "props"] {
        let ids = |of: &serde_json::Value| -> Vec<_> {
            of[list].as_array().unwrap().iter().map(|item| item["id"].clone()).collect()
        };
        assert_eq!(ids(&json), ids(&library));
    }
    let rotations = json["props"][0]["grips"][0]["left"]["rotations"].as_object().unwrap();
    assert_eq!(rotations.len(), 19);
    for rotation in rotations.values() {
        let rotation: [f32; 4] = serde_json::from_value(rotation.clone()).unwrap();
        assert!(glam::Quat::from_array(rotation).is_normalized());
    }
}

#[test]
fn a_pack_plays_each_listed_rigs_refit_and_gives_an_unknown_rig_the_plain_pose() {
    let folder = Folder::empty();
    let side = Side::Right;
    folder.write("large.glb", resized("hand-right", 1.25));
    folder.write("unknown.glb", resized("hand-right", 1.15));
    folder.ok("new LIB --hand builtin:hand-right@1 --hand large.glb");
    folder.ok("add-prop LIB builtin:bottle@1");
    folder.ok("fit LIB bottle/main");
    assert_eq!(folder.ok("check LIB").stdout.lines().count(), 4);
    folder.ok("export LIB --format pack -o out.gripack");
    let pack = Pack::from_bytes(&folder.read("out.gripack")).unwrap();
    let plain = folder.bake("bottle/main", side).joints(side);

    let (hand, large) = play(&pack, "bottle", &Scene::load(&folder.path("large.glb")), side);
    assert_eq!(folder.library()["rigs"][1]["id"], hand.rig_id().unwrap().to_string());
    let refitted = folder.bake("bottle/main --hand large.glb", side);
    assert!(refitted.touch(side).holds_with(5));
    assert!(large.joints(side).millimetres_from(&refitted.joints(side)) < 0.1);
    assert!(large.joints(side).degrees_from(&plain) > 2.0);

    let (hand, unknown) = play(&pack, "bottle", &Scene::load(&folder.path("unknown.glb")), side);
    assert_eq!(hand.rig_id(), None);
    assert!(unknown.joints(side).degrees_from(&plain) < 1.0);
}

#[test]
#[ignore = "needs OpenGL"]
fn render_draws_an_item_or_a_sheet_with_no_display() {
    let folder = Folder::with_starter();
    let [mug, pistol, sheet] =
        ["mug/main --side left", "pistol/main --side left", ""].map(|item| {
            folder.ok(&format!("render LIB {item} -o out.png"));
            let picture = image::load_from_memory(&folder.read("out.png")).unwrap().to_rgb8();
            let is_skin = |pixel: &&image::Rgb<u8>| pixel[0].saturating_sub(pixel[2]) > 30;
            let share =
                picture.pixels().filter(is_skin).count() as f32 / picture.pixels().len() as f32;
            assert!((0.03..0.6).contains(&share), "skin covers {share} of {item:?}");
            picture
        });
    assert!(mug != pistol && sheet.width() > mug.width());
    folder.refuses("render LIB mug/other -o out.png", &["mug/other"]);
}
