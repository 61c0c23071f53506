//! `fit`, `refit` and `check`, and the starter library.

use gripwright_runtime::{Joint, Side};
use serde_json::{Value, json};

use crate::support::{
    Folder, LIBRARY, PROPS, corpus,
    shapes::{resized, rod},
};

/// A library with a rod of 15 mm radius for each name, and no grips.
fn with_rods(names: &[&str]) -> Folder {
    let folder = Folder::empty();
    folder.ok("new LIB");
    for name in names {
        folder.write(&format!("{name}.obj"), rod(|_, _| 0.015));
        folder.ok(&format!("add-prop LIB {name}.obj"));
    }
    folder
}

#[track_caller]
fn assert_both_hands_hold(folder: &Folder, item: &str, digits: usize) {
    for side in Side::ALL {
        let touch = folder.bake(item, side).touch(side);
        assert!(touch.holds_with(digits), "{item} {side}: {touch:?}");
    }
}

fn first_grip(folder: &Folder, prop: usize) -> Value {
    folder.library()["props"][prop]["grips"][0].clone()
}

#[test]
fn every_starter_prop_is_held_by_four_digits_of_either_hand() {
    let folder = Folder::with_starter();
    for prop in PROPS {
        assert_both_hands_hold(&folder, &format!("{prop}/main"), 4);
    }
    assert_both_hands_hold(&folder, "sword/blade", 4);
    let others = [
        "sword/blade",
        "pistol/support",
        "rifle/support",
        "door/lever",
        "wheel/top",
        "wheel/left",
        "wheel/right",
    ];
    for grip in &others[3..] {
        assert_both_hands_hold(&folder, grip, 4);
    }
    assert_eq!(folder.ok("check LIB").stdout.lines().count(), 2 * (PROPS.len() + others.len()));
}

#[test]
fn the_starter_library_has_twelve_different_poses() {
    let library = Folder::with_starter().library();
    let poses = library["poses"].as_array().unwrap().iter();
    let shapes: std::collections::HashSet<_> =
        poses.map(|pose| pose["right"]["joints_deg"].to_string()).collect();
    assert!(shapes.len() >= 12);
}

#[test]
fn a_new_grip_suits_both_hands_and_fitting_it_again_changes_nothing() {
    let folder = Folder::with_prop("bottle");
    let ran = folder.ok("fit LIB bottle/main");
    assert!(ran.stdout.lines().all(|line| line.starts_with("ok   bottle/main")), "{ran:?}");
    assert_both_hands_hold(&folder, "bottle/main", 4);
    let fitted = folder.read(LIBRARY);
    folder.ok("fit LIB bottle/main");
    assert!(folder.read(LIBRARY) == fitted);
}

#[test]
fn the_hand_goes_to_the_point_that_is_asked_for() {
    let folder = Folder::empty();
    folder.write("rod.obj", rod(|_, _| 0.006));
    folder.ok("new LIB");
    folder.ok("add-prop LIB rod.obj --size 0.48");
    for height in [-0.15, 0.15] {
        folder.ok(&format!("fit LIB rod/main --at -0.05,{height},0"));
        for side in Side::ALL {
            let knuckle = folder.bake("rod/main", side).joints(side).at(Joint::MiddleProximal);
            assert!((knuckle.unwrap().y - height).abs() < 0.04, "{side} at {height}: {knuckle:?}");
        }
    }
}

#[test]
fn a_mirror_image_follows_a_fit_of_its_source_and_is_detached_by_a_fit_of_its_own() {
    for source in Side::ALL {
        let folder = with_rods(&["rod"]);
        let image = source.other();
        folder.ok(&format!("fit LIB rod/main --side {source}"));
        assert!(first_grip(&folder, 0)[image.name()].is_null());
        folder.ok(&format!("mirror LIB rod/main --from {source}"));
        folder.ok(&format!("fit LIB rod/main --side {source} --at 0,-0.02,0.02"));
        let linked = first_grip(&folder, 0);
        assert_eq!(linked[image.name()], "mirror");

        folder.ok(&format!("fit LIB rod/main --side {image} --at 0,0.03,0.02 --flip"));
        let apart = first_grip(&folder, 0);
        assert!(apart[image.name()].is_object() && apart[source.name()] == linked[source.name()]);
        assert_both_hands_hold(&folder, "rod/main", 3);
    }
}

#[test]
fn a_remodelled_prop_fails_its_check_until_it_is_refitted_in_place() {
    for radius in [0.022, 0.009] {
        let folder = with_rods(&["rod"]);
        folder.ok("fit LIB rod/main");
        let before = folder.bake("rod/main", Side::Right).joints(Side::Right);
        folder.write("rod.obj", rod(|_, _| radius));
        assert!(!folder.bake("rod/main", Side::Right).touch(Side::Right).holds_with(2));
        let ran = folder.run("check LIB");
        assert!(ran.code == Some(1) && ran.stdout.starts_with("FAIL rod/main"), "{ran:?}");

        folder.ok("fit LIB rod/main");
        folder.ok("check LIB");
        assert_both_hands_hold(&folder, "rod/main", 3);
        let after = folder.bake("rod/main", Side::Right).joints(Side::Right);
        assert!(after.millimetres_from(&before) < 45.0, "{}", after.millimetres_from(&before));
    }
}

#[test]
fn each_hand_gets_its_own_fit_on_an_asymmetric_prop() {
    let folder = Folder::empty();
    // A screw has no plane of symmetry.
    folder.write("screw.obj", rod(|angle, y| 0.018 + 0.006 * (angle + 70.0 * y).sin()));
    folder.ok("new LIB");
    folder.ok("add-prop LIB screw.obj");
    folder.ok("fit LIB screw/main");
    assert_both_hands_hold(&folder, "screw/main", 3);
    let right = first_grip(&folder, 0)["right"].clone();

    folder.ok("mirror LIB screw/main --from right");
    assert_eq!(folder.run("check LIB").code, Some(1));
    folder.ok("fit LIB screw/main");
    assert_both_hands_hold(&folder, "screw/main", 3);
    assert_eq!(first_grip(&folder, 0)["right"], right);
}

#[test]
fn a_prop_that_cannot_be_held_is_said_to_be_so() {
    let folder = Folder::with_prop("mug");
    folder.ok("add-prop LIB builtin:ball@1 --name speck --size 0.0002");
    folder.refuses("fit LIB speck/main", &["speck", "cannot be held"]);
}

#[test]
fn refit_mends_failing_grips_and_leaves_approved_and_sound_ones_alone() {
    let folder = with_rods(&["changed", "approved", "sound"]);
    for name in ["changed", "approved", "sound"] {
        folder.ok(&format!("fit LIB {name}/main"));
    }
    folder.edit_library(|library| library["props"][1]["grips"][0]["approved"] = json!(true));
    folder.write("changed.obj", rod(|_, _| 0.022));
    folder.write("approved.obj", rod(|_, _| 0.022));
    let before = [1, 2].map(|prop| first_grip(&folder, prop));

    let ran = folder.ok("refit LIB");
    assert!(ran.stdout.lines().all(|line| line.starts_with("ok   changed/main")), "{ran:?}");
    assert_both_hands_hold(&folder, "changed/main", 3);
    assert_eq!([1, 2].map(|prop| first_grip(&folder, prop)), before);
    assert_eq!(folder.run("check LIB").code, Some(1));
}

#[test]
fn check_agrees_with_brute_force_and_obeys_the_tolerances() {
    let folder = with_rods(&["rod"]);
    folder.ok("fit LIB rod/main --side right");
    folder.write("rod.obj", rod(|_, _| 0.019));
    let ran = folder.run("check LIB --json");
    let report = ran.json();
    let touch = folder.bake("rod/main", Side::Right).touch(Side::Right);
    assert_eq!((ran.code, &report["ok"]), (Some(1), &json!(false)));
    let grip = &report["grips"][0];
    assert!((grip["penetration_mm"].as_f64().unwrap() as f32 - touch.sunk).abs() < 0.5, "{grip}");
    assert!((grip["gaps_mm"]["ring"].as_f64().unwrap() as f32 - touch.gaps[3]).abs() < 0.5);

    folder.edit_library(|library| library["tolerances"]["sink_mm"] = json!(8));
    assert_eq!(folder.ok("check LIB --json").json()["ok"], true);
    let set_own = |sink_mm: f32| {
        folder.edit_library(|library| {
            library["props"][0]["grips"][0]["tolerances"] = json!({ "sink_mm": sink_mm });
        });
    };
    set_own(1.0);
    assert_eq!(folder.run("check LIB").code, Some(1));
    folder.edit_library(|library| library["tolerances"]["sink_mm"] = json!(0));
    set_own(8.0);
    folder.ok("check LIB");
}

#[test]
fn a_missing_model_fails_the_check_and_hinders_nothing_else() {
    let folder = with_rods(&["gone", "here"]);
    folder.ok("fit LIB gone/main");
    std::fs::remove_file(folder.path("gone.obj")).unwrap();
    let ran = folder.run("check LIB --json");
    assert_eq!(ran.code, Some(1));
    assert!(ran.json()["broken"][0].as_str().unwrap().contains("gone.obj"), "{ran:?}");

    folder.refuses("fit LIB gone/main", &["gone.obj"]);
    folder.refuses("refit LIB", &["gone.obj"]);
    folder.refuses("bake LIB gone/main --side left -o out.glb", &["gone.obj"]);
    folder.ok("fit LIB here/main");
    assert_both_hands_hold(&folder, "here/main", 3);
    folder.ok("export LIB --format pack -o out.gripack");
}

#[test]
fn bake_refits_a_grip_for_a_larger_hand_and_leaves_the_library() {
    let folder = Folder::with_starter();
    folder.write("large.glb", resized("hand-right", 1.25));
    let before = folder.read(LIBRARY);
    for side in Side::ALL {
        let plain = folder.bake("bottle/main --hand large.glb", side).touch(side);
        let refitted = folder.bake("bottle/main --hand large.glb --refit", side).touch(side);
        assert!(!plain.holds_with(5) && refitted.holds_with(5), "{plain:?}, then {refitted:?}");
    }
    assert!(folder.read(LIBRARY) == before);
}

#[test]
fn a_new_grasp_takes_its_layers_and_its_surface_along() {
    let folder = Folder::with_starter();
    folder.ok("fit LIB ball/main --kind tripod");
    folder.run("fit LIB bottle/main --at 0.01,0.13,0");
    let line = &first_grip(&folder, 4)["right"]["surface"]["form"]["line"];
    assert!(["from_m", "to_m"].iter().all(|end| line[end][1].as_f64().unwrap() > 0.06), "{line}");
}

#[test]
fn a_check_fails_a_surface_that_leads_into_the_prop_and_a_part_that_is_missing_or_left_behind() {
    for (right, wrong, said) in [
        ("[0.0, 0.2, 0.0]", "[0.0, 0.06, 0.0]", "at a limit of its surface, skin penetrates"),
        (
            "\"node\": \"ball\"",
            "\"node\": \"lid\", \"pivot_m\": [0, 0, 0] }, { \"node\": \"ball\"",
            "no node called \"lid\"",
        ),
        ("\"turn_deg\": -22.0", "\"shift_m\": [0, 0.05, 0]", "the index has left \"trigger\""),
    ] {
        let folder = Folder::with_starter();
        let text = String::from_utf8(folder.read(LIBRARY)).unwrap();
        assert!(text.contains(right), "{right}");
        folder.write(LIBRARY, text.replace(right, wrong));
        let ran = folder.run("check LIB");
        assert!(ran.stdout.contains(said) && ran.code == Some(1), "{}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_ball_that_is_too_large_for_one_hand_gets_two_open_ones() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.ok("add-prop LIB builtin:ball@1 --name basketball --size 0.24");
    folder.ok("fit LIB basketball/main");
    assert_eq!(folder.library()["props"][0]["grips"][1]["name"], "support");
    assert_eq!(folder.ok("check LIB").stdout.lines().count(), 4);
}

#[test]
#[ignore = "needs the corpus"]
fn both_hands_take_a_handle_that_is_on_one_side_only() {
    let folder = Folder::empty();
    folder.ok("new LIB");
    folder.write("drill.obj", std::fs::read(corpus("../cases/drill-side-handle.obj")).unwrap());
    folder.ok("add-prop LIB drill.obj");
    folder.ok("fit LIB drill/side --at 0.11,0.015,-0.15");
    for side in Side::ALL {
        let knuckle =
            folder.bake("drill/side", side).joints(side).at(Joint::MiddleProximal).unwrap();
        assert!(knuckle.x > 0.05, "{side}: {knuckle}");
    }
}
