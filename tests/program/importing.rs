//! `import` of whole models: their animations, and FBX.

use glam::Vec3;
use gripwright_model::{Animation, Channel, Keys, Model, Trs};
use gripwright_runtime::Side;

use crate::support::{Folder, fbx, repository, scene::Scene};

fn our_hand(side: Side) -> Model {
    Model::load(&repository(&format!("assets/hand-{side}.glb"))).unwrap()
}

/// Adds an animation in which the hands of `sides` take a pose of the library.
fn animate(folder: &Folder, model: &mut Model, name: &str, poses: &[(Side, &str)]) {
    let mut channels = Vec::new();
    for &(side, pose) in poses {
        let baked = folder.bake(pose, side).0.model;
        let [from, to] =
            [&*baked, model].map(|it| it.hands().into_iter().find(|it| it.side == side));
        let bones = from.unwrap().bones.into_iter().zip(to.unwrap().bones).skip(2);
        channels.extend(bones.filter_map(|(from, to)| {
            let ends =
                [&model.nodes[to?], &baked.nodes[from?]].map(|it| it.parent_from_node.rotation);
            let keys = Keys::Rotation(ends.into());
            Some(Channel { node: to?, times: vec![0.0, 1.0], keys, stepped: false })
        }));
    }
    model.animations.push(Animation { name: name.into(), channels });
}

#[track_caller]
fn assert_plays_as(folder: &Folder, side: Side, pose: &str, like: &str) {
    let [found, wanted] = [pose, like].map(|it| folder.bake(&format!("'{it}'"), side).joints(side));
    let degrees = found.degrees_from(&wanted);
    assert!(degrees < 0.1, "the {side} of {pose} is {degrees}° from {like}");
}

#[test]
fn an_fbx_hand_maps_imports_and_bakes_as_its_gltf_twin() {
    let folder = Folder::with_starter();
    let mut model = our_hand(Side::Left);
    animate(&folder, &mut model, "Punch", &[(Side::Left, "fist")]);
    folder.write("hand.glb", model.to_glb().unwrap());
    folder.write("hand.fbx", fbx::ascii(&model));
    let [gltf, fbx] =
        ["glb", "fbx"].map(|it| folder.ok(&format!("inspect hand.{it} --json")).json());
    assert_eq!(
        (&fbx["hands"][0]["joints"], &fbx["triangles"]),
        (&gltf["hands"][0]["joints"], &gltf["triangles"])
    );

    assert_eq!(folder.ok("import LIB hand.fbx --all").stdout, "Punch\n");
    folder.ok("import LIB hand.fbx one --animation Punch");
    assert_plays_as(&folder, Side::Left, "Punch", "fist");
    assert_plays_as(&folder, Side::Right, "one", "fist");

    let [gltf, fbx] =
        ["glb", "fbx"].map(|it| folder.bake(&format!("mug/main --hand hand.{it}"), Side::Left));
    assert!(fbx.joints(Side::Left).millimetres_from(&gltf.joints(Side::Left)) < 0.05);
    for node in &model.nodes[1..] {
        let turn = |scene: &Scene| {
            scene
                .0
                .model
                .nodes
                .iter()
                .find(|it| it.name == node.name)
                .unwrap()
                .parent_from_node
                .rotation
        };
        assert!(turn(&fbx).dot(turn(&gltf)).abs() > 0.999_99, "{}", node.name);
    }
    assert!(fbx.touch(Side::Left).holds_with(3));
}

#[test]
fn all_clips_become_poses_and_those_of_either_hand_pair_up() {
    let folder = Folder::with_starter();
    let mut model = our_hand(Side::Left);
    model.append(&our_hand(Side::Right), "other", Trs { translation: Vec3::X, ..Trs::default() });
    let left = Side::Left;
    let right = Side::Right;
    for (name, poses) in [
        ("Aim_L", &[(left, "point")][..]),
        ("fist", &[(left, "point")]),
        ("Aim_R", &[(right, "fist")]),
        ("Strafe Left", &[(left, "fist"), (right, "point")]),
        ("Strafe Right", &[(left, "fist"), (right, "fist")]),
        ("Take 001", &[(right, "point")]),
    ] {
        animate(&folder, &mut model, name, poses);
    }
    folder.write("body@wave.glb", model.to_glb().unwrap());
    let names = folder.ok("import LIB body@wave.glb --all").stdout;
    assert_eq!(names, "Aim\nfist 2\nStrafe Left\nStrafe Right\nwave\n");
    for (side, pose, like) in [
        (left, "Aim", "point"),
        (right, "Aim", "fist"),
        (right, "fist 2", "point"),
        (left, "Strafe Left", "fist"),
        (right, "Strafe Left", "point"),
    ] {
        assert_plays_as(&folder, side, pose, like);
    }
    let before = folder.library();
    let again = folder.ok("import LIB body@wave.glb --all");
    assert!(again.stdout.is_empty() && again.stderr.contains("fist 2 is in the library already"));
    assert_eq!(folder.library(), before);

    folder.ok("import LIB body@wave.glb moved --animation Aim_L");
    assert_plays_as(&folder, right, "moved", "point");
}

#[test]
fn on_one_hand_only_clips_of_a_like_shape_are_the_two_sides_of_a_pose() {
    let folder = Folder::with_starter();
    let mut model = our_hand(Side::Right);
    for (name, pose) in
        [("ASL_L", "point"), ("ASL_R", "fist"), ("L_Grab", "fist"), ("R_Grab", "fist")]
    {
        animate(&folder, &mut model, name, &[(Side::Right, pose)]);
    }
    folder.write("signs.glb", model.to_glb().unwrap());
    assert_eq!(folder.ok("import LIB signs.glb --all").stdout, "ASL_L\nASL_R\nGrab\n");
    for line in ["import LIB signs.glb", "import LIB signs.glb a --all"] {
        assert_eq!(folder.run(line).code, Some(2), "{line}");
    }
}

#[test]
fn every_command_that_reads_a_model_names_what_it_leaves_out() {
    let folder = Folder::empty();
    let mut model = our_hand(Side::Right);
    let mesh = model.nodes.iter().find_map(|node| node.mesh);
    model.nodes.push(gripwright_model::Node {
        name: "UCX_glove".into(),
        mesh,
        ..Default::default()
    });
    folder.write("glove.glb", model.to_glb().unwrap());
    for line in [
        "inspect glove.glb",
        "new LIB --hand glove.glb",
        "import LIB glove.glb flat",
        "bake LIB flat --side left -o a.glb",
    ] {
        let said = folder.ok(line).stderr;
        assert!(
            said.contains("glove.glb: ") && said.contains("left out: \"UCX_glove\""),
            "{line}: {said}"
        );
    }
}

#[test]
#[ignore = "needs the corpus"]
fn a_frames_two_hands_give_one_set_of_poses_and_an_fbx_files_takes_are_named_plainly() {
    let folder = Folder::with_starter();
    assert_eq!(
        folder.ok("import LIB corpus:hands/aframe/leftHand.glb --all").stdout.lines().count(),
        7
    );
    assert_eq!(folder.ok("import LIB corpus:hands/aframe/rightHand.glb --all").stdout, "");
    let names = folder.ok("import LIB corpus:fbx/steamvr/vr_hand_grabposes.fbx --all").stdout;
    assert_eq!(names, "pinchGrab\nRest\nSphereGrab\nStickGrab\n");
}
