//! What `export` must not lose, and what it warns of.

use std::fs;

use gripwright_model::Model;
use serde_json::{Value, json};

use crate::{
    export_features::with_every_feature,
    export_files::{exported, tree},
    support::{Folder, LIBRARY, shapes::resized},
};

fn first_line(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap().lines().next().unwrap().into()
}

#[test]
fn a_folder_refuses_another_library_and_a_copy() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.ok("new other.grips.json");
    folder.write("copy.grips.json", folder.read(LIBRARY));
    for format in ["gltf", "godot", "unity"] {
        folder.ok(&format!("export LIB --format {format} -o {format}"));
        let before = tree(&folder.path(format));
        for (name, cause) in [("other", "another library"), ("copy", "the same id")] {
            let line = format!("export {name}.grips.json --format {format} -o {format}");
            folder.refuses(&line, &[LIBRARY, cause]);
        }
        assert!(tree(&folder.path(format)) == before);
    }
}

#[test]
fn uids_outlast_the_librarys_name_and_differ_between_libraries() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.ok("new other.grips.json");
    let uid = |library: &str, place: &str| {
        folder.ok(&format!("export {library} --format godot -o {place}"));
        first_line(&folder, &format!("{place}/animations/fist_left.tres"))
    };
    // A file with no id has one from its name, which a save writes down.
    folder.edit_library(|library| drop(library.as_object_mut().unwrap().remove("id").unwrap()));
    let first = uid("LIB", "a");
    folder.ok("add-prop LIB builtin:mug@1");
    let saved = folder.read(LIBRARY);
    assert_eq!(uid("LIB", "b"), first);
    fs::remove_file(folder.path(LIBRARY)).unwrap();
    folder.write("renamed.grips.json", saved);
    folder.ok("add-prop renamed.grips.json builtin:ball@1");
    assert_eq!([uid("renamed.grips.json", "a"), uid("renamed.grips.json", "c")], [&*first; 2]);
    assert_ne!(uid("other.grips.json", "d"), first);
}

/// A library with a double-sided triangle, whose buffer and texture are files of their own.
fn with_leaf() -> Folder {
    let folder = Folder::empty();
    let points = [0.0f32, 0.0, 0.0, 0.1, 0.0, 0.0, 0.0, 0.1, 0.0];
    folder.write("leaf.bin", points.map(f32::to_le_bytes).concat());
    image::RgbImage::new(1, 1).save(folder.path("leaf.png")).unwrap();
    let model = json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "name": "blade", "mesh": 0 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "doubleSided": true, "emissiveTexture": { "index": 0 } }],
        "textures": [{ "source": 0 }],
        "images": [{ "uri": "leaf.png" }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": "leaf.bin", "byteLength": 36 }],
    });
    folder.write("leaf.gltf", model.to_string());
    folder.ok("new LIB");
    folder.ok("add-prop LIB leaf.gltf");
    folder
}

fn spares_what_is_needed(commands: &[&str]) {
    let folder = with_leaf();
    folder.ok("new other.grips.json");
    folder.write("plain.json", folder.read(LIBRARY));
    let before = tree(&folder.path(""));
    for command in commands {
        for name in ["leaf.bin", "leaf.png", "other.grips.json", "plain.json"] {
            folder.refuses(&format!("{command} -o {name}"), &[name, "not overwritten"]);
        }
    }
    assert!(tree(&folder.path("")) == before);
}

#[test]
fn no_export_or_bake_replaces_a_buffer_a_texture_or_a_library() {
    spares_what_is_needed(&[
        "export LIB --format pack",
        "export LIB --format json",
        "bake LIB fist --side left",
    ]);
}

#[test]
#[ignore = "needs OpenGL"]
fn no_picture_replaces_a_buffer_a_texture_or_a_library() {
    spares_what_is_needed(&["render LIB fist"]);
}

#[test]
fn an_exported_prop_is_double_sided_and_the_same_under_any_name() {
    let folder = with_leaf();
    folder.ok("export LIB --format gltf --with-props -o out");
    assert!(Model::load(&folder.path("out/props/leaf.glb")).unwrap().materials[0].double_sided);
    let before = folder.read("out/props/leaf.glb");
    folder.edit_library(|library| library["props"][0]["name"] = "frond".into());
    folder.ok("export LIB --format gltf --with-props -o out");
    assert!(folder.read("out/props/frond.glb") == before);
}

#[test]
fn an_edited_file_and_models_that_go_are_warned_of_once() {
    let folder = Folder::with_prop("mug");
    assert_eq!(folder.ok("export LIB --format godot --with-props -o out").stderr, "");
    folder.write("out/props/mug.tscn", "mine");
    let said = folder.ok("export LIB --format godot -o out").stderr;
    assert!(said.contains("props/mug.tscn~") && said.contains("--with-props"), "{said}");
    assert_eq!(folder.read("out/props/mug.tscn~"), b"mine");
    assert_eq!(folder.ok("export LIB --format godot -o out").stderr, "");
}

#[test]
fn a_scale_is_rounded_and_not_asked_for_when_the_model_has_it() {
    let folder = Folder::with_prop("ball");
    folder.edit_library(|library| library["props"][0]["scale"] = 2.000_000_2.into());
    assert!(folder.ok("export LIB --format godot -o out").stderr.contains("body, by 2\n"));
    assert_eq!(folder.ok("export LIB --format godot --with-props -o out").stderr, "");
}

#[test]
fn a_layer_keeps_its_uid_when_an_earlier_one_is_deleted() {
    let folder = with_every_feature();
    let uid = || {
        folder.ok("export LIB --format godot -o out");
        first_line(&folder, "out/animations/sword_main_left+fire.tres")
    };
    let before = uid();
    folder.edit_library(|library| {
        library["props"][3]["grips"][0]["layers"].as_array_mut().unwrap().remove(0);
    });
    assert_eq!(uid(), before);
}

#[test]
fn a_layer_keeps_its_uid_when_it_is_renamed() {
    use gripwright_library::{Edit, GripEdit, GripLayer, Library};
    let folder = with_every_feature();
    let uid = |name: &str| {
        folder.ok("export LIB --format godot -o out");
        first_line(&folder, &format!("out/animations/sword_main_left+{name}.tres"))
    };
    let before = uid("fire");
    let mut library = Library::open(&folder.path(LIBRARY)).unwrap();
    let grip = library.props[3].grips[0].clone();
    let renamed = GripLayer { name: "pull".into(), ..grip.layers[1].clone() };
    library.apply(Edit::Grip(grip.id, GripEdit::SetLayer(1, renamed))).unwrap();
    library.save(&folder.path(LIBRARY)).unwrap();
    assert_eq!(uid("pull"), before);
}

#[test]
fn a_new_pose_with_a_like_name_renames_no_file() {
    let folder = Folder::with_prop("ball");
    let files = || {
        folder.ok("export LIB --format godot -o out");
        exported(&folder.path("out"), "godot")
    };
    let before = files();
    folder.edit_library(|library| {
        let mut pose: Value = library["poses"][1].clone();
        pose["id"] = "00000001".into();
        pose["name"] = "Fist".into();
        library["poses"].as_array_mut().unwrap().push(pose);
    });
    let after = files();
    assert!(before.iter().all(|(key, path)| after[key] == *path));
    assert_eq!(after["animation 00000001 left"], "animations/Fist~00000001_left.tres");
}

#[test]
fn every_format_warns_of_a_failing_grip_and_a_missing_model() {
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        library["props"].as_array_mut().unwrap().truncate(2);
        library["props"][0]["model"] = "gone.glb".into();
        library["props"][1]["grips"][0]["right"]["position_m"] = json!([1, 1, 1]);
    });
    for format in ["pack", "json", "gltf", "godot"] {
        let said = folder.ok(&format!("export LIB --format {format} -o {format}")).stderr;
        assert!(said.contains("FAIL ball/main") && said.contains("gone.glb"), "{said}");
    }
}

#[test]
fn no_two_gltf_animations_share_a_name() {
    let folder = with_every_feature();
    folder.edit_library(|library| library["props"][3]["grips"][1]["name"] = "main+fire".into());
    folder.ok("export LIB --format gltf -o out.glb");
    let animations = Model::load(&folder.path("out.glb")).unwrap().animations;
    let names: std::collections::HashSet<_> =
        animations.iter().map(|animation| &*animation.name).collect();
    assert!(names.len() == animations.len() && names.contains("sword/main+fire left"));
}

#[test]
fn a_models_name_is_not_made_a_folder() {
    let folder = Folder::with_starter();
    folder.refuses("export LIB --format gltf -o h.fbx", &["h.fbx", ".glb"]);
    folder.refuses("export LIB --format godot -o h.glb", &["h.glb", "folder"]);
    assert!(!folder.path("h.fbx").exists() && !folder.path("h.glb").exists());
}

#[test]
fn an_export_warns_of_a_grip_that_a_change_has_broken() {
    let folder = Folder::with_starter();
    folder.write("ball.glb", resized("ball", 1.0));
    folder.edit_library(|library| {
        library["props"] = json!([library["props"][1]]);
        // The pistol's behaviour goes with the pistol.
        library["behaviors"].as_array_mut().unwrap().remove(0);
        library["props"][0]["model"] = "ball.glb".into();
    });
    let said = || folder.ok("export LIB --format pack -o out.gripack").stderr;
    assert_eq!([said(), said()], ["", ""]);
    let sound = folder.read(LIBRARY);
    let edits: [fn(&mut Value); 3] = [
        |library| library["tolerances"] = json!({ "sink_mm": 0, "gap_mm": 0 }),
        |library| library["rigs"][0]["right"]["scale"] = 3.into(),
        |library| library["props"][0]["grips"][0]["right"]["position_m"] = json!([1, 1, 1]),
    ];
    for edit in edits {
        folder.edit_library(edit);
        assert!(said().contains("FAIL ball/main"));
        folder.write(LIBRARY, &sound);
    }
    folder.write("ball.glb", resized("ball", 1.5));
    assert!([said(), said()].iter().all(|said| said.contains("FAIL ball/main")));
}
