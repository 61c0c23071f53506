//! Poses out of animated models and joint captures.

use egui::{Key, Modifiers};
use gripwright_library::Library;
use gripwright_model::{Animation, Model, Posed};
use gripwright_runtime::Joint;

use crate::{Author, repository};

fn our_hand() -> Model {
    Model::load(&repository("assets/hand-left.glb")).unwrap()
}

fn names_added(before: &Library, after: &Library) -> Vec<String> {
    after.poses[before.poses.len()..].iter().map(|pose| pose.name.clone()).collect()
}

#[test]
fn all_the_clips_of_a_model_are_added_in_one_undo_step() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let mut model = our_hand();
    let path = folder.path().join("signs.glb");
    let before = author.library();
    let channel = gripwright_model::Channel {
        node: 0,
        times: vec![0.0],
        keys: gripwright_model::Keys::Translation(vec![glam::Vec3::X]),
        stepped: false,
    };
    let clip = |name: &str| Animation { name: name.into(), channels: vec![channel.clone()] };
    model.animations = ["Wave", "fist", "Wave"].map(clip).into();
    std::fs::write(&path, model.to_glb().unwrap()).unwrap();
    author.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::I);
    author.enter(&path.display().to_string());
    author.click("Add all 3 as poses");
    assert_eq!(names_added(&before, &author.library()), ["Wave", "fist 2", "Wave 2"]);
    author.undo();
    assert_eq!(author.library(), before);
}

#[test]
fn dropped_json_is_imported_if_it_holds_joints_and_opened_if_it_is_a_library() {
    let mut author = Author::new();
    let folder = tempfile::tempdir().unwrap();
    let model = our_hand();
    let map = model.hands().remove(0);
    let posed = Posed::at(model.into(), glam::Mat4::IDENTITY);
    let matrix = |&joint: &Joint| posed.world_from_node[map.bone(joint).unwrap()].to_cols_array();
    let capture = format!("{:?}", Joint::ALL[1..].iter().map(matrix).collect::<Vec<_>>());
    let paths = ["flat.json", "salute.json"].map(|name| folder.path().join(name));
    for path in &paths {
        std::fs::write(path, &capture).unwrap();
    }
    let before = author.library();
    author.drop_files(&paths);
    assert!(author.sees("Added 2 poses."));
    assert_eq!(names_added(&before, &author.library()).last().unwrap(), "salute");
    author.undo();
    assert_eq!(author.library(), before);

    Library::new(gripwright_library::Rig::builtin()).save(&paths[0]).unwrap();
    author.drop_files(&paths[..1]);
    assert!(author.library().props.is_empty());
}
