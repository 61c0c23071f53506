//! Exports in the real programs that read them, beside what `bake` shows.

mod baking;
mod fbx;
mod gltf;
mod godot;
mod schema;
mod xr_tools;

use std::{path::Path, process::Command};

use glam::{Affine3A, Mat4, Vec3};
use gripwright_runtime::Side;
use serde_json::Value;

use crate::support::{Folder, Ran, corpus, read_json, scene::Scene};

const MAX_MILLIMETRES: f32 = 0.1;

/// Flat, mirrored by a negative scale, posed away from the bind pose, in centimetres, with no wrist,
/// whole bodies, Draco and FBX. A pair with one file has a reflected side or holds both.
pub const CORPUS_RIGS: [&[&str]; 15] = [
    &["hands/godot-xr-tools/Hand_Nails_L.gltf", "hands/godot-xr-tools/Hand_Nails_R.gltf"],
    &["hands/webxr-generic/left.glb", "hands/webxr-generic/right.glb"],
    &["hands/godot-humanoid/LeftHandHumanoid.gltf"],
    &["hands/aframe/leftHand.glb", "hands/aframe/rightHand.glb"],
    &["hands/godot-xr-tools-2020/LeftHand.glb", "hands/godot-xr-tools-2020/RightHand.glb"],
    &["hands/robot-expressive/RobotExpressive.glb"],
    &["hands/vrm0-cryptovoxels/cryptovoxels.vrm"],
    &["hands/unreal-mesh2motion/human-male.glb"],
    &["hands/gdquest-mannequiny/mannequiny.glb"],
    &["hands/kaiju-3finger/kaiju-base.glb"],
    &["hands/kenney-draco/skater-male.gltf"],
    &["fbx/leapmotion/Generic Hand.fbx"],
    &["fbx/steamvr/vr_glove_left_model_slim.fbx", "fbx/steamvr/vr_glove_right_model_slim.fbx"],
    &["fbx/steamvr/vr_alien_hand.fbx"],
    &["fbx/mrtk3/openxr_hand.fbx"],
];

/// The starter library's sword on a corpus rig, which is brought to a human hand's size.
fn with_corpus_rig(files: &[&str], is_resized: bool) -> Folder {
    let folder = Folder::empty();
    let starter = Folder::with_starter().library();
    let hands: Vec<_> = files.iter().map(|file| format!("--hand 'corpus:{file}'")).collect();
    let size = if is_resized { "--hand-size 0.19" } else { "" };
    folder.ok(&format!("new LIB {} {size}", hands.join(" ")));
    let props = starter["props"].as_array().unwrap().iter();
    let sword: Value = props.filter(|prop| prop["name"] == "sword").cloned().collect();
    folder.edit_library(|library| library["props"] = sword);
    assert!(files.iter().all(|file| corpus(file).is_file()));
    folder
}

/// Runs a program in `folder` on `jobs.json`, and reads its `played.json`.
fn play(folder: &Path, jobs: &[Value], command: &mut Command) -> (Vec<Value>, Ran) {
    std::fs::write(folder.join("jobs.json"), Value::from(jobs).to_string()).unwrap();
    std::fs::remove_file(folder.join("played.json")).ok();
    let ran = Ran::of(command.current_dir(folder));
    assert!(ran.code == Some(0) && folder.join("played.json").exists(), "{ran:?}");
    let played = read_json(&folder.join("played.json")).as_array().unwrap().clone();
    assert!(!jobs.is_empty() && played.len() == jobs.len());
    (played, ran)
}

fn matrix(columns: &Value) -> Mat4 {
    Affine3A::from_cols_array_2d(&serde_json::from_value(columns.clone()).unwrap()).into()
}

/// How far the worst of our bones is from the nearest of an engine's frames: at its origin, and a
/// phalanx's length along each axis.
fn millimetres_off(baked: &Scene, side: Side, frames: &Value) -> f32 {
    let points = |frame: Mat4| {
        let origin = frame.w_axis.truncate();
        let axes = [frame.x_axis, frame.y_axis, frame.z_axis];
        let [x, y, z] = axes.map(|axis| origin + axis.truncate().normalize_or_zero() * 0.03);
        [origin, x, y, z]
    };
    let theirs: Vec<[Vec3; 4]> =
        frames.as_array().expect("nothing was played").iter().map(matrix).map(points).collect();
    let off = |(_, bone): (_, usize)| {
        let own = points(baked.0.world_from_node[bone]);
        let apart =
            |other: &[Vec3; 4]| (0..4).map(|i| own[i].distance(other[i])).fold(0.0, f32::max);
        theirs.iter().map(apart).fold(f32::INFINITY, f32::min)
    };
    baked.bones(side).into_iter().map(off).fold(0.0, f32::max) * 1000.0
}

/// Prints the worst figure, and fails with every one that is too large.
#[track_caller]
fn judge(figures: impl IntoIterator<Item = (String, f32)>) {
    let figures: Vec<_> = figures.into_iter().collect();
    let worst = figures.iter().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
    println!("the worst of {} is {} mm: {}", figures.len(), worst.1, worst.0);
    let failed: Vec<_> = figures.iter().filter(|f| f.1.is_nan() || f.1 > MAX_MILLIMETRES).collect();
    assert!(failed.is_empty(), "{failed:#?}");
}
