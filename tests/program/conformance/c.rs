//! The C library, from C and in other axes.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use glam::{Mat4, Quat, Vec3, Vec4};
use gripwright_c::*;
use gripwright_model::Model;
use gripwright_runtime::Side;

use super::{
    assert_conforms, pack_of,
    reference::{rest_of, words},
    scenes,
};
use crate::support::{Folder, Ran, corpus, repository};

fn hand_model(side: Side) -> Model {
    Model::load(&repository(&format!("assets/hand-{side}.glb"))).unwrap()
}

/// Against the library that was built for these tests.
fn compiled(folder: &Folder, source: &str) -> PathBuf {
    let libraries = env::current_exe().unwrap().with_file_name("");
    let program = folder.path("program");
    let mut command = Command::new("gcc");
    command
        .args(["-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-fanalyzer", "-I"])
        .arg(repository("crates/c/include"));
    command
        .arg(repository(source))
        .arg("-L")
        .arg(&libraries)
        .args(["-lgripwright_c", "-lm", "-o"])
        .arg(&program);
    let ran = Ran::of(command.arg(format!("-Wl,-rpath,{}", libraries.display())));
    assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    program
}

#[test]
fn the_header_is_what_the_source_generates() {
    let folder = repository("crates/c");
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut generated = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"))
        .generate()
        .unwrap()
        .write(&mut generated);
    let path = folder.join("include/gripwright.h");
    let present = fs::read_to_string(&path).unwrap_or_default().replace('\r', "");
    if present.as_bytes() != generated {
        fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join("gripwright.h"), generated).unwrap();
        panic!("copy gripwright.h from {} to {}", env!("CARGO_TARGET_TMPDIR"), path.display());
    }
}

#[test]
#[ignore = "needs gcc"]
fn c_plays_every_scene_as_the_runtime_does() {
    let folder = scenes::library();
    let mut models = String::new();
    for side in Side::ALL {
        let model = hand_model(side);
        for node in &model.nodes {
            let parent = node.parent.map_or(-1, |parent| parent as i64);
            models += &format!(
                "joint {} {} {parent}{}\n",
                side as usize,
                node.name.replace(' ', "_"),
                words(node.parent_from_node.matrix().to_cols_array())
            );
        }
        for (bone, matrix) in model.skins[0].bones.iter().zip(&model.skins[0].bone_from_mesh) {
            models += &format!("skin {} {bone}{}\n", side as usize, words(matrix.to_cols_array()));
        }
        models += &format!("bind {}\n", side as usize);
    }
    for [prop, node] in
        [["pistol", "trigger"], ["door", "leaf"], ["door", "lever"], ["wheel", "handwheel"]]
    {
        models += &format!("rest 0 {node}{}\n", words(rest_of(prop, node).to_cols_array()));
    }
    folder.write("models.txt", models);
    let program = compiled(&folder, "tests/engines/c/conformance.c");
    assert_conforms("C", &folder, |scene| {
        let mut command = Command::new(&program);
        command.arg(folder.path("game.gripack")).arg(folder.path("models.txt")).arg(scene);
        command
    });
}

#[test]
#[ignore = "needs gcc"]
fn the_example_takes_and_throws_a_prop_and_bad_calls_are_codes() {
    let folder = Folder::with_starter();
    pack_of(&folder);
    let ran = Ran::of(
        Command::new(compiled(&folder, "crates/c/examples/throw.c"))
            .arg(folder.path("game.gripack")),
    );
    assert!(
        ran.code == Some(0)
            && ran.stdout.contains("Grabbed by main")
            && ran.stdout.contains("Thrown at 2.0"),
        "{ran:?}"
    );
    let ran = Ran::of(
        Command::new(compiled(&folder, "tests/engines/c/bad_calls.c"))
            .arg(folder.path("game.gripack")),
    );
    assert_eq!(ran.code, Some(0), "{ran:?}");
}

/// The model as an engine with these axes has it.
fn described(model: &Model, engine_from_gltf: Mat4) -> GwModel {
    let converted = |matrix: Mat4| GwMatrix {
        m: (engine_from_gltf * matrix * engine_from_gltf.inverse()).to_cols_array(),
    };
    let mut described = GwModel::default();
    for node in &model.nodes {
        described.add_node(
            &node.name,
            node.parent.map_or(-1, |parent| parent as i32),
            converted(node.parent_from_node.matrix()),
        );
    }
    for skin in &model.skins {
        let joints: Vec<u32> = skin.bones.iter().map(|&bone| bone as u32).collect();
        described
            .add_skin(
                &joints,
                &skin.bone_from_mesh.iter().copied().map(converted).collect::<Vec<_>>(),
            )
            .unwrap();
    }
    described
}

/// Each driven bone's origin in the space of the pistol, when a hand holds that.
fn holding(
    pack: &[u8],
    model: &Model,
    side: Side,
    (axes, engine_from_gltf): (u32, Mat4),
) -> Vec<(usize, Vec3)> {
    let hand = side as u32;
    let mut world = GwWorld::new(axes, engine_from_gltf.x_axis.length()).unwrap();
    world.load_pack(pack).unwrap();
    world.bind_hand(hand, &described(model, engine_from_gltf), "").unwrap();
    world.add_prop(1, "pistol", 0).unwrap();
    world.grab(hand, 1, "main", 0.0).unwrap();
    world.update(1.0);
    let mut bones = vec![GwBone::default(); model.nodes.len()];
    let (world_from_carrier, count) = world.hand_pose(hand, false, &mut bones).unwrap().unwrap();
    let carrier = world.hand_state(hand).unwrap().carrier;
    let prop_from_world =
        Mat4::from_cols_array(&world.prop_state(1).unwrap().world_from_prop.m).inverse();
    let mut places = vec![Mat4::from_cols_array(&world_from_carrier.m); model.nodes.len()];
    bones.truncate(count);
    bones.sort_by_key(|bone| bone.node);
    let origin = |bone: &GwBone| {
        let node = bone.node as usize;
        let local = Mat4::from_scale_rotation_translation(
            bone.scale.into(),
            Quat::from_array(bone.pose.rotation),
            bone.pose.position.into(),
        );
        assert_ne!(node as i32, carrier);
        places[node] =
            model.nodes[node].parent.map_or(places[node], |parent| places[parent]) * local;
        (node, (engine_from_gltf.inverse() * prop_from_world * places[node]).w_axis.truncate())
    };
    bones.iter().map(origin).collect()
}

#[test]
fn a_hand_holds_a_prop_alike_in_every_engines_axes_and_units() {
    let folder = Folder::with_starter();
    pack_of(&folder);
    let pack = folder.read("game.gripack");
    let axes = |x: Vec4, y: Vec4, z: Vec4, units: f32| {
        Mat4::from_cols(x * units, y * units, z * units, Vec4::W)
    };
    let model = hand_model(Side::Left);
    let expected = holding(&pack, &model, Side::Left, (GW_AXES_GLTF, Mat4::IDENTITY));
    for engine in [
        (GW_AXES_UNITY, axes(Vec4::X, Vec4::Y, Vec4::NEG_Z, 1.0)),
        (GW_AXES_UNREAL, axes(Vec4::Y, Vec4::Z, Vec4::NEG_X, 100.0)),
        (GW_AXES_BLENDER, axes(Vec4::X, Vec4::Z, Vec4::NEG_Y, 1.0)),
    ] {
        let actual = holding(&pack, &model, Side::Left, engine);
        assert!(
            actual.len() > 15
                && actual
                    .iter()
                    .zip(&expected)
                    .all(|(a, b)| a.0 == b.0 && a.1.distance(b.1) < 1e-5),
            "{}",
            engine.0
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_files_plain_nodes_and_skins_bind_as_the_editor_binds_them() {
    for file in crate::engines::CORPUS_RIGS
        .map(|files| files[files.len() - 1])
        .into_iter()
        .chain(["hands/aframe/rightHandHigh.glb"])
    {
        let folder = Folder::with_starter();
        folder.edit_library(|library| library["props"].as_array_mut().unwrap().truncate(1));
        folder.edit_library(|library| library["behaviors"] = Vec::<u8>::new().into());
        folder.edit_library(|library| library["characters"] = Vec::<u8>::new().into());
        folder.ok(&format!("export LIB --format pack --hand 'corpus:{file}' -o game.gripack"));
        folder.ok(&format!(
            "bake LIB pistol/main --side right --refit --hand 'corpus:{file}' -o baked.glb"
        ));
        let baked = crate::support::scene::Scene::load(&folder.path("baked.glb"));
        let model = Model::load(&corpus(file)).unwrap();
        let joints: Vec<usize> = model.hands().iter().flat_map(|map| map.bones).flatten().collect();
        let played = holding(
            &folder.read("game.gripack"),
            &model,
            Side::Right,
            (GW_AXES_GLTF, Mat4::IDENTITY),
        );
        let distances =
            played.iter().filter(|(node, _)| joints.contains(node)).map(|&(node, origin)| {
                origin.distance(baked.place_of(&model.nodes[node].name).w_axis.truncate())
            });
        let worst = distances.reduce(f32::max).unwrap();
        assert!(worst < 1e-4, "{file}: {worst} m");
    }
}
