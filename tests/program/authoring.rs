//! `inspect`, `new`, `add-prop`, `import` and `mirror`.

use glam::{Quat, Vec3};
use gripwright_runtime::{Joint, Side};
use serde_json::json;

use crate::support::{
    Folder, LIBRARY,
    scene::Scene,
    shapes::{asset, resized, rod},
};

#[test]
fn inspect_gives_a_hands_side_length_and_bones() {
    for side in Side::ALL {
        let report = Folder::empty().ok(&format!("inspect builtin:hand-{side}@1 --json")).json();
        let [hand] = report["hands"].as_array().unwrap().as_slice() else { panic!("{report}") };
        assert_eq!(hand["side"], side.name());
        assert!((0.16..0.21).contains(&hand["length_m"].as_f64().unwrap()));
        assert!(Joint::ALL[1..].iter().all(|joint| hand["joints"][joint.name()].is_string()));
    }
}

#[test]
fn inspect_gives_a_props_triangles_and_size() {
    let folder = Folder::empty();
    folder.write("rod.obj", rod(|_, _| 0.02));
    let report = folder.ok("inspect rod.obj --json").json();
    assert_eq!((&report["hands"], &report["triangles"]), (&json!([]), &json!(1088)));
    assert_eq!(report["size_m"], json!([0.04, 0.16, 0.04]));
    assert!(folder.ok("inspect rod.obj").stdout.contains("40.0 × 160.0 × 40.0 mm"));
}

#[test]
fn a_new_library_holds_only_the_input_poses() {
    let folder = Folder::empty();
    let ran = folder.ok("new LIB");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("", ""));
    let library = folder.library();
    assert_eq!((library["poses"].as_array().unwrap().len(), &library["props"]), (4, &json!([])));
    assert_eq!(library["rigs"][0]["right"]["model"], "builtin:hand-right@1");
    folder.ok("check LIB");
}

#[test]
fn several_hands_pair_up_into_rigs_in_their_order() {
    let folder = Folder::empty();
    for (file, name) in [("a_R", "hand-right"), ("a_L", "hand-left"), ("b_L", "hand-left")] {
        folder.write(&format!("{file}.glb"), resized(name, 1.0));
    }
    folder.ok("new LIB --hand a_R.glb --hand a_L.glb --hand b_L.glb");
    let library = folder.library();
    let rigs = library["rigs"].as_array().unwrap().iter();
    let rigs = rigs.map(|rig| json!([rig["name"], rig["left"]["model"], rig["right"]["model"]]));
    assert!(rigs.eq([json!(["a", "a_L.glb", "a_R.glb"]), json!(["b", "b_L.glb", null])]));
}

#[test]
fn a_side_that_no_model_holds_is_the_other_reflected() {
    let folder = Folder::empty();
    folder.ok("new LIB --hand builtin:hand-left@1");
    folder.ok("add-prop LIB builtin:pistol@1");
    folder.ok("fit LIB pistol/main");
    folder.ok("mirror LIB pistol/main --from right --plane x");
    for item in ["fist", "pistol/main"] {
        let [left, right] = Side::ALL.map(|side| folder.bake(item, side).joints(side));
        assert!(left.millimetres_from(&right.moved(|p| p.with_x(-p.x))) < 0.1, "{item}");
    }
    assert!(folder.bake("pistol/main", Side::Right).touch(Side::Right).holds_with(4));
}

#[test]
fn a_hand_in_centimetres_is_noticed_and_can_be_resized() {
    let folder = Folder::with_prop("ball");
    let plain = Folder::with_prop("ball");
    folder.write("cm.glb", resized("hand-right", 100.0));
    let report = folder.ok("inspect builtin:hand-right@1 --json").json();
    for line in [
        "inspect cm.glb",
        "new as-it-is.grips.json --hand cm.glb",
        "bake LIB fist --side right --hand cm.glb -o out.glb",
    ] {
        let warning = folder.ok(line).stderr;
        assert!(warning.contains("18.9 m long") && warning.contains("--hand-size"), "{warning}");
    }

    std::fs::remove_file(folder.path(LIBRARY)).unwrap();
    let size = &report["hands"][0]["skin_length_m"];
    assert_eq!(folder.ok(&format!("new LIB --hand cm.glb --hand-size {size}")).stderr, "");
    folder.ok("add-prop LIB builtin:ball@1");
    plain.ok("fit LIB ball/main");
    let expected = plain.bake("ball/main", Side::Right).joints(Side::Right);
    folder.write("posed.glb", plain.read("baked.glb"));
    folder.ok("import LIB posed.glb ball/main");
    let resized = folder.bake("ball/main", Side::Right).joints(Side::Right);
    assert!(resized.millimetres_from(&expected) < 0.1);
}

#[test]
fn a_prop_is_resized_to_its_longest_side_and_a_wrong_unit_is_noticed() {
    let folder = Folder::with_prop("ball");
    folder.write("mug.glb", resized("mug", 1000.0));
    assert!(folder.ok("add-prop LIB mug.glb --name huge").stderr.contains("--size"));
    folder.write("rod.obj", rod(|_, _| 0.02));
    assert_eq!(folder.ok("add-prop LIB rod.obj --size 0.12").stderr, "");
    let prop = &folder.library()["props"][2];
    assert_eq!((&prop["name"], &prop["scale"]), (&json!("rod"), &json!(0.75)));

    folder.ok("fit LIB rod/main");
    assert!(folder.bake("rod/main", Side::Right).touch(Side::Right).holds_with(4));
    assert!(folder.ok("export LIB --format pack -o out.gripack").stderr.contains("0.75"));
}

#[test]
fn a_library_moves_with_its_models() {
    let folder = Folder::empty();
    folder.write("old/models/rod.obj", rod(|_, _| 0.02));
    folder.ok("new old/grips/a.grips.json");
    folder.ok("add-prop old/grips/a.grips.json old/models/rod.obj");
    folder.ok("fit old/grips/a.grips.json rod/main");
    std::fs::rename(folder.path("old"), folder.path("new")).unwrap();
    folder.ok("check new/grips/a.grips.json");
}

#[test]
fn a_baked_grip_or_pose_is_imported_within_a_tenth_of_a_millimetre() {
    let folder = Folder::with_starter();
    for side in Side::ALL {
        for (item, copy) in [("pistol/main", "pistol/"), ("mug/main", "mug/"), ("pinch", "")] {
            let original = folder.bake(item, side).joints(side);
            folder.ok(&format!("import LIB baked.glb {copy}{side}-copy"));
            let again = folder.bake(&format!("{copy}{side}-copy"), side).joints(side);
            let millimetres = again.millimetres_from(&original);
            assert!(millimetres < 0.1, "{item} {side}: {millimetres} mm");
        }
    }
}

#[test]
fn importing_each_side_of_a_pose_keeps_both_in_either_order() {
    let folder = Folder::with_starter();
    let wanted = [("fist", Side::Left), ("point", Side::Right)].map(|(pose, side)| {
        let joints = folder.bake(pose, side).joints(side);
        folder.write(&format!("{side}.glb"), folder.read("baked.glb"));
        joints
    });
    for first in Side::ALL {
        for side in [first, first.other()] {
            folder.ok(&format!("import LIB {side}.glb {first}-first --side {side}"));
        }
        for side in Side::ALL {
            let played = folder.bake(&format!("{first}-first"), side).joints(side);
            assert!(played.millimetres_from(&wanted[side as usize]) < 0.1, "{first}, {side}");
        }
    }
}

#[test]
fn mirror_reflects_either_side_in_each_named_plane() {
    let folder = Folder::with_starter();
    for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
        for from in Side::ALL {
            let source = folder.bake("mug/main", from).joints(from);
            folder.ok(&format!("mirror LIB mug/main --from {from} --plane {name}"));
            let [kept, made] = [from, from.other()].map(|s| folder.bake("mug/main", s).joints(s));
            let image = source.moved(|point| point * (1.0 - 2.0 * Vec3::AXES[axis]));
            assert!(kept.millimetres_from(&source) < 0.1, "{name} from {from}");
            assert!(made.millimetres_from(&image) < 0.1, "{name} from {from}");
        }
    }
}

#[test]
fn mirror_finds_the_plane_of_a_prop_that_is_turned_and_off_the_origin() {
    let rotation = Quat::from_rotation_y(0.6);
    let shift = Vec3::new(0.3, -0.1, 0.2);
    for from in Side::ALL {
        let folder = Folder::empty();
        folder.write("pistol.glb", asset("pistol", 1.0, rotation, shift));
        folder.ok("new LIB");
        folder.ok("add-prop LIB pistol.glb");
        folder.ok(&format!("fit LIB pistol/main --side {from}"));
        let bake_other = format!("bake LIB pistol/main --side {} -o out.glb", from.other());
        folder.refuses(&bake_other, &["pistol/main", "mirror"]);
        folder.refuses(&format!("mirror LIB pistol/main --from {}", from.other()), &["no "]);

        folder.ok(&format!("mirror LIB pistol/main --from {from}"));
        folder.ok(&bake_other);
        let normal = rotation * Vec3::X;
        let source = folder.bake("pistol/main", from).joints(from);
        let image = source.moved(|point| point - 2.0 * normal.dot(point - shift) * normal);
        let made = Scene::load(&folder.path("out.glb")).joints(from.other());
        assert!(made.millimetres_from(&image) < 0.5, "{} mm", made.millimetres_from(&image));
    }
}
