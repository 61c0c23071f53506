//! Saving, opening and bringing in models.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use gripwright_library::{Library, ModelRef};
use gripwright_model::{Model, Trs};
use gripwright_runtime::{Joint, Pack, Side};

use crate::{Author, repository};

/// A copy of one of our models, scaled.
pub fn scaled(asset: &str, scale: f32, to: &std::path::Path) {
    let mut model = Model::default();
    let root = Trs { scale: glam::Vec3::splat(scale), ..Trs::default() };
    model.append(&Model::load(&repository(&format!("assets/{asset}.glb"))).unwrap(), "root", root);
    std::fs::write(to, model.to_glb().unwrap()).unwrap();
}

#[test]
fn unsaved_work_is_asked_about_and_can_be_kept_or_saved() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    author.type_number("Curl", "20");
    let edited = author.library();
    author.press(Modifiers::COMMAND, Key::N);
    author.click("Cancel");
    assert_eq!(author.library(), edited);

    author.press(Modifiers::COMMAND, Key::N);
    author.click("Save");
    author.enter(&folder.path().join("kept").display().to_string());
    assert!(author.library().props.is_empty());
    assert_eq!(Library::open(&folder.path().join("kept.grips.json")).unwrap(), *edited);

    author.menu("File", "Open recent");
    author.click(&folder.path().join("kept.grips.json").display().to_string());
    assert_eq!(author.library(), edited);
}

#[test]
fn a_file_is_replaced_only_after_a_question() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.gripack");
    std::fs::write(&path, "old").unwrap();
    author.press(Modifiers::COMMAND, Key::E);
    author.enter(&path.display().to_string());
    assert_eq!(std::fs::read(&path).unwrap(), b"old");
    author.click("Replace");
    assert!(
        Pack::from_bytes(&std::fs::read(&path).unwrap()).unwrap().grip("pistol", "main").is_some()
    );
}

#[test]
fn a_broken_file_is_named_and_changes_nothing() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let before = author.library();
    for name in ["broken.glb", "broken.grips.json"] {
        std::fs::write(folder.path().join(name), "{ nonsense").unwrap();
        author.drop_files(&[folder.path().join(name)]);
        assert!(author.sees(name));
        author.click("OK");
        assert_eq!(author.library(), before);
    }
}

#[test]
fn two_dropped_hands_in_centimetres_make_one_rig_with_a_proposed_size() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let files = ["glove_L.glb", "glove_R.glb"].map(|name| folder.path().join(name));
    scaled("hand-left", 100.0, &files[0]);
    scaled("hand-right", 100.0, &files[1]);
    author.drop_files(&files);
    assert!(author.sees("18.9 m long"));
    author.click("Resize to 189 mm");
    let library = author.library();
    assert_eq!((library.rigs.len(), library.rigs[1].name.as_str()), (2, "glove"));
    for (side, file) in Side::ALL.into_iter().zip(files) {
        let hand = library.rigs[1].hand(side).unwrap();
        assert_eq!((&hand.model, hand.scale), (&ModelRef::File(file), 0.01));
    }
}

#[test]
fn the_rig_panel_corrects_the_map_the_side_and_the_thumb() {
    let mut author = Author::new();
    author.drop_files(&[repository("assets/hand-right.glb")]);
    author.type_number("Thumb roll", "12");
    author.0.get_by_role_and_label(egui::accesskit::Role::ComboBox, "Little tip").click();
    author.settle();
    author.0.get_all_by_label("none").last().unwrap().click();
    author.settle();
    author.click("Make it the left hand");
    let rig = author.library().rigs[1].clone();
    let hand = rig.left.unwrap();
    let bones = hand.bones.unwrap();
    assert_eq!((rig.right, hand.thumb_roll_deg), (None, 12.0));
    assert_eq!(
        (bones[Joint::LittleTip as usize].as_deref(), bones[Joint::RingTip as usize].as_deref()),
        (None, Some("ring_tip"))
    );
}

#[test]
fn a_pose_is_imported_from_a_model() {
    let mut author = Author::new();
    author.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    author.enter(&repository("assets/hand-left.glb").display().to_string());
    author.click("Add as a new pose");
    let library = author.library();
    let pose = library.poses.last().unwrap();
    assert_eq!(pose.name, "hand-left");
    assert!(pose.hand_pose(Side::Right).shape.curl(&gripwright_runtime::Finger::ALL[1..]) < 0.15);
}

#[test]
fn a_missing_model_loses_no_grip_and_is_read_when_it_returns() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("gun.glb");
    let path = folder.path().join("a.grips.json");
    let mut library = Library::clone(&author.library());
    library
        .apply(gripwright_library::Edit::SetPropModel(
            library.props[0].id,
            ModelRef::File(file.clone()),
        ))
        .unwrap();
    library.save(&path).unwrap();
    author.drop_files(&[path]);
    assert_eq!(author.library().props[0].grips, library.props[0].grips);
    assert!(!author.sees("Fits:"));
    scaled("pistol", 1.0, &file);
    author.wait_until("the model to be read", |author| author.sees("Fits:"));
    std::fs::write(&file, "half a model").unwrap();
    author.wait_until("the damage to be seen", |author| author.sees("cannot be read"));
}

#[test]
fn saving_asks_before_replacing_what_another_program_wrote() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    author.library().save(&path).unwrap();
    author.drop_files(std::slice::from_ref(&path));
    let mut theirs = Library::clone(&author.library());
    theirs.props.pop();
    theirs.save(&path).unwrap();

    author.type_number("Curl", "20");
    author.press(Modifiers::COMMAND, Key::S);
    assert_eq!(Library::open(&path).unwrap(), theirs);
    author.click("Overwrite the file");
    assert_eq!(Library::open(&path).unwrap(), *author.library());
    author.press(Modifiers::COMMAND, Key::S);
    assert!(!author.sees("changed on disk"));
}

#[test]
fn a_number_that_is_still_being_typed_is_saved() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.grips.json");
    author.library().save(&path).unwrap();
    author.drop_files(std::slice::from_ref(&path));
    author.0.get_by_role_and_label(egui::accesskit::Role::SpinButton, "Time").click();
    author.settle();
    author.press(Modifiers::COMMAND, Key::A);
    author.0.event(egui::Event::Text("0.75".into()));
    author.press(Modifiers::COMMAND, Key::S);
    assert_eq!(Library::open(&path).unwrap().props[0].grips[0].transition.seconds(), 0.75);
}

#[test]
fn a_second_hand_gets_the_firsts_size_and_an_unrelated_one_gets_its_own_rig() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let files = ["right.glb", "left.glb"].map(|name| folder.path().join(name));
    scaled("hand-right", 100.0, &files[0]);
    scaled("hand-left", 100.0, &files[1]);
    author.drop_files(&files[..1]);
    author.click("Resize to 189 mm");
    author.drop_files(&[repository("assets/hand-left.glb")]);
    assert_eq!(author.library().rigs.len(), 3);
    author.undo();
    author.drop_files(&files[1..]);
    let library = author.library();
    assert_eq!(Side::ALL.map(|side| library.rigs[1].hand(side).unwrap().scale), [0.01; 2]);
}

#[test]
fn a_model_is_read_again_when_only_its_buffer_changes() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.gltf");
    let buffer = folder.path().join("a.bin");
    let gltf = r#"{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]}"#;
    std::fs::write(&file, gltf).unwrap();
    let models = crate::tools().models;
    let model = ModelRef::File(file);
    assert!(models.model(&model).is_err());
    for (size, padding) in [(1.0, 0), (2.0, 4)] {
        let corners = [0.0f32, 0.0, 0.0, size, 0.0, 0.0, 0.0, size, 0.0].map(f32::to_le_bytes);
        std::fs::write(&buffer, [corners.as_flattened(), &vec![0; padding]].concat()).unwrap();
        assert_eq!(models.forget_changed(), std::slice::from_ref(&model));
        assert_eq!(models.prop_from(&model, 1.0, [&[], &[]]).unwrap().longest_side(), size);
        assert!(models.forget_changed().is_empty());
    }
}

#[test]
fn an_export_names_the_grips_that_do_not_fit() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    author.type_number("Curl", "100");
    author.press(Modifiers::COMMAND, Key::E);
    author.enter(&folder.path().join("game").display().to_string());
    assert!(author.sees("pistol/main does not fit") && !author.sees("mug/main does not fit"));
    author.key(Key::Enter);
    assert!(!author.sees("pistol/main does not fit"));
}

#[test]
fn a_large_prop_does_not_widen_the_inspector() {
    let mut author = Author::new();
    author.click("mug");
    author.type_number("Longest side", "900000");
    let right = author.0.get_by_label_contains("triangles").rect().right();
    assert!(right <= author.0.ctx.content_rect().right(), "{right}");
}
