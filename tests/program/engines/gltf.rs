//! The glTF export in the Khronos validator and in Blender.

use std::process::Command;

use glam::Vec3;
use gripwright_runtime::Side;
use serde_json::json;

use super::{CORPUS_RIGS, judge, play, with_corpus_rig};
use crate::{
    export_files::with_odd_names,
    support::{Folder, PROPS, Ran, repository, scene::Scene},
};

/// Exports in each of the three shapes, and validates every model that was written.
fn validate(folder: &Folder) {
    for output in ["both.glb", "both.gltf", "gltf --with-props"] {
        folder.ok(&format!("export LIB --format gltf -o {output}"));
    }
    let props = std::fs::read_dir(folder.path("gltf/props")).unwrap();
    let hands = ["both.glb", "both.gltf", "gltf/hand_left.glb", "gltf/hand_right.glb"];
    let files: Vec<_> = props
        .map(|entry| entry.unwrap().path())
        .chain(hands.map(|name| folder.path(name)))
        .collect();
    let ran = Ran::of(Command::new(repository("tools/gltf-validator")).args(&files));
    let valid = ran.stdout.lines().filter(|line| line.starts_with("valid ")).count();
    assert!(ran.code == Some(0) && valid == files.len(), "{}: {ran:?}", folder.library()["rigs"]);
}

#[test]
#[ignore = "needs npm and the corpus"]
fn the_khronos_validator_finds_no_error() {
    validate(&Folder::with_starter());
    validate(&with_odd_names());
    validate(&crate::export_features::with_every_feature());
    for files in &CORPUS_RIGS {
        validate(&with_corpus_rig(files, true));
    }
}

/// How far the worst of Blender's points is from a vertex of our scene.
fn millimetres_off_the_skin(baked: &Scene, points: &serde_json::Value) -> f32 {
    let points: Vec<[f32; 3]> = serde_json::from_value(points.clone()).unwrap();
    assert!(points.len() >= 50);
    let own = baked.0.soup().positions;
    let off = |point: [f32; 3]| {
        own.iter()
            .map(|vertex| vertex.distance_squared(Vec3::from(point)))
            .fold(f32::INFINITY, f32::min)
    };
    points.into_iter().map(off).fold(0.0, f32::max).sqrt() * 1000.0
}

#[test]
#[ignore = "needs Blender and the corpus"]
fn blender_puts_the_skin_where_we_do() {
    let own = (Folder::with_starter(), "our hands", &PROPS[..]);
    let others = CORPUS_RIGS.map(|files| (with_corpus_rig(files, true), files[0], &["sword"][..]));
    let libraries: Vec<_> = [own].into_iter().chain(others).collect();
    let mut jobs = Vec::new();
    let mut expected = Vec::new();
    for (folder, rig, props) in &libraries {
        folder.ok("export LIB --format gltf -o both.glb");
        for (prop, side) in props.iter().flat_map(|prop| Side::ALL.map(|side| (prop, side))) {
            let animation = format!("{prop}/main {side}");
            jobs.push(json!({ "model": folder.path("both.glb"), "animation": animation }));
            expected
                .push((format!("{rig}: {animation}"), folder.bake(&format!("{prop}/main"), side)));
        }
    }
    let mut blender = Command::new("blender");
    blender.args(["--background", "--factory-startup", "--python-exit-code", "1", "--python"]);
    // Blender takes its Python from the first one on the path, which must be Debian's.
    blender.arg(repository("tests/engines/blender.py")).env("PATH", "/usr/bin:/bin");
    let (played, _) = play(&libraries[0].0.path(""), &jobs, &mut blender);
    let figures = expected.into_iter().zip(played);
    judge(
        figures.map(|((label, baked), points)| (label, millimetres_off_the_skin(&baked, &points))),
    );
}
