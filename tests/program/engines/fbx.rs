//! The FBX clips in ufbx and in Blender, and the table of attach transforms.

use std::process::Command;

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::Side;
use serde_json::{Value, json};

use super::{CORPUS_RIGS, MAX_MILLIMETRES, play, with_corpus_rig};
use crate::support::{Folder, read_json, repository};

/// The sword's file in a hand's, in glTF's axes and in metres.
fn attach(folder: &Folder, side: Side) -> Mat4 {
    let rows = read_json(&folder.path("fbx/attach.json"));
    let row = &rows
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["Name"] == format!("sword_main_{side}"))
        .unwrap()["Attach"];
    let vector = |field: &str| {
        Vec3::from_array(["X", "Z", "Y"].map(|axis| row[field][axis].as_f64().unwrap() as f32))
    };
    let rotation = Quat::from_vec4(
        (-vector("Rotation")).extend(row["Rotation"]["W"].as_f64().unwrap() as f32),
    );
    Mat4::from_scale_rotation_translation(
        vector("Scale3D"),
        rotation,
        vector("Translation") / 100.0,
    )
}

/// `read` gives the clip's named nodes in metres. Each joint must be where `bake` has it on the sword.
fn assert_matches_bake(folder: &Folder, read: impl Fn(&str, &[String]) -> Vec<Vec3>) {
    folder.ok("export LIB --format fbx -o fbx");
    for side in Side::ALL {
        let baked = folder.bake("sword/main", side);
        let bones = baked.bones(side).into_iter().map(|(_, bone)| &baked.0.model.nodes[bone].name);
        let names: Vec<String> = bones.cloned().collect();
        let sword_from_hand = attach(folder, side).inverse();
        let places = read(&format!("fbx/sword_main_{side}.fbx"), &names);
        assert!(names.len() > 5 && places.len() == names.len());
        for (name, place) in names.iter().zip(places) {
            let millimetres = sword_from_hand
                .transform_point3(place)
                .distance(baked.place_of(name).w_axis.truncate())
                * 1000.0;
            assert!(millimetres < MAX_MILLIMETRES, "{side} {name}: {millimetres} mm");
        }
    }
}

fn in_ufbx(folder: &Folder) {
    assert_matches_bake(folder, |file, names| {
        let scene = ufbx::load_memory(
            &folder.read(file),
            ufbx::LoadOpts { strict: true, ..Default::default() },
        )
        .unwrap();
        let posed =
            ufbx::evaluate_scene(&scene, &scene.anim_stacks[0].anim, 0.03, Default::default())
                .unwrap();
        let place = |name: &String| {
            let matrix = ufbx::find_node(&posed, name).unwrap().node_to_world;
            Vec3::from_array(
                [matrix.m03, matrix.m13, matrix.m23]
                    .map(|length| (length * scene.settings.unit_meters) as f32),
            )
        };
        names.iter().map(place).collect()
    });
}

#[test]
fn ufbx_reads_a_clip_back_as_it_is_baked() {
    let folder = Folder::with_starter();
    in_ufbx(&folder);
    assert!(
        ["fist_left", "pistol_main_right+fire"]
            .iter()
            .all(|stem| folder.path(&format!("fbx/{stem}.fbx")).is_file())
    );
}

#[test]
#[ignore = "needs the corpus"]
fn ufbx_reads_it_back_on_every_kind_of_rig() {
    CORPUS_RIGS.iter().for_each(|files| in_ufbx(&with_corpus_rig(files, true)));
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn blender_reads_it_back_too() {
    for folder in [
        Folder::with_starter(),
        with_corpus_rig(CORPUS_RIGS[7], true),
        with_corpus_rig(CORPUS_RIGS[12], true),
    ] {
        assert_matches_bake(&folder, |file, names| {
            let mut blender = Command::new("blender");
            blender
                .args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"])
                .arg(repository("tests/engines/blender_fbx.py"));
            let (played, _) =
                play(&folder.path(""), &[json!({ "file": file, "names": names })], &mut blender);
            let point =
                |point: &Value| Vec3::from_array(serde_json::from_value(point.clone()).unwrap());
            played[0].as_array().unwrap().iter().map(point).collect()
        });
    }
}
