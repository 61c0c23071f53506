//! Which grip, hand and meshes the component takes, and what it says when there are none.

use glam::{Mat4, Vec3};
use gripwright_runtime::Side;
use serde_json::json;

use super::{
    game::{Game, RIGHT},
    import::{SCRAMBLED, USUAL},
    scene::{SceneProp, asset, somewhere},
};
use crate::support::Folder;

/// Selects a mug that lies 9 mm from each of its two grips in turn.
#[track_caller]
fn assert_takes(rim_supports: bool, expected: [&str; 2]) {
    let folder = Folder::with_prop("mug");
    folder.ok("fit LIB mug/main");
    folder.ok("fit LIB mug/rim --at 0,0.1,0.04 --kind pinch");
    folder.edit_library(|library| {
        library["props"][0]["grips"][1]["settings"] = json!({ "supports": rim_supports })
    });
    let mut game = Game::new(folder);
    let mug = game.prop("mug");
    game.script.act("play", 0, "");
    game.script.frame(0.0);
    let start = game.run().remove(0);
    let hand = &game.hands[RIGHT];
    for grip in ["rim", "main"] {
        let held = hand.free.holding(&game.pack, ["mug", grip], Mat4::IDENTITY);
        let place = hand.unity_from_runtime(&start, &held)
            * Mat4::from_cols_array(&held.runtime.world_from_prop().unwrap());
        let near = Mat4::from_translation(Vec3::splat(0.005))
            * place
            * mug.imported.root_from_file.inverse();
        game.script.place(mug.imported.root, near);
        game.script.select(mug.imported.root, hand.interactor);
        game.script.frame(3.0);
        game.script.release(mug.imported.root, hand.interactor);
        game.script.act("settle", 0, "");
    }
    let frames = game.run();
    game.assert_holds(&frames[1], RIGHT, &mug, expected[0]);
    game.assert_holds(&frames[2], RIGHT, &mug, expected[1]);
}

#[test]
#[ignore = "needs Mono"]
fn the_hand_takes_the_grip_that_it_is_nearest_to() {
    assert_takes(false, ["rim", "main"]);
}

#[test]
#[ignore = "needs Mono"]
fn the_first_hand_is_not_offered_a_supporting_grip() {
    assert_takes(true, ["main", "main"]);
}

#[test]
#[ignore = "needs Mono"]
fn a_socket_takes_no_grip_and_a_prop_that_must_not_move_only_poses_the_fingers() {
    let mut game = Game::new(Folder::with_starter());
    let pistol = game.prop("pistol");
    let hold = game.prop("hold");
    let script = &mut game.script;
    let interactor = game.hands[RIGHT].interactor;
    let holster = script.node("holster", Some(interactor), Mat4::IDENTITY);
    script.act("socket", holster, "");
    script.act("fingers only", hold.imported.root, "");
    script.act("play", 0, "");
    script.select(pistol.imported.root, holster);
    script.frame(3.0);
    script.select(hold.imported.root, interactor);
    script.frame(3.0);

    let frames = game.run();
    game.assert_shape(&frames[0], RIGHT, &game.hands[RIGHT].free.transforms());
    game.assert_shape(&frames[1], RIGHT, &game.shape_on(RIGHT, "hold"));
    assert!(frames.iter().all(|frame| frame.is_let_go && frame.warnings.is_empty()));
}

#[test]
#[ignore = "needs Mono"]
fn an_interactor_outside_the_hands_rig_gets_the_hand_of_its_own_side() {
    let mut game = Game::new(Folder::with_starter());
    let pistol = game.prop("pistol");
    let script = &mut game.script;
    let interactors = Side::ALL.map(|side| {
        let interactor = script.node("interactor", None, somewhere(0.3) * somewhere(1.0));
        script.act("interactor", interactor, side.name());
        interactor
    });
    script.act("play", 0, "");
    for interactor in interactors {
        script.select(pistol.imported.root, interactor);
        script.frame(3.0);
        script.release(pistol.imported.root, interactor);
        script.act("settle", 0, "");
    }
    let frames = game.run();
    (0..2).for_each(|hand| game.assert_holds(&frames[hand], hand, &pistol, "main"));
}

#[test]
#[ignore = "needs Mono"]
fn a_prop_is_found_among_other_meshes_and_in_play_mode_if_it_is_readable() {
    let mut game = Game::new(Folder::with_starter());
    let script = &mut game.script;
    let interactor = game.hands[RIGHT].interactor;
    let pistol = game.folder.path("unity/Props/pistol.json");
    script.act("play", 0, "");
    let imported =
        SCRAMBLED.add(script, &asset("pistol"), None, somewhere(2.0)).with_meshes(script);
    USUAL
        .add(script, &asset("flashlight"), Some(imported.root), somewhere(3.0))
        .with_meshes(script);
    script.act("prop", imported.root, pistol.to_str().unwrap());
    for _ in 0..2 {
        script.select(imported.root, interactor);
        script.frame(3.0);
        script.release(imported.root, interactor);
        script.act("read/write", imported.root, "");
    }
    let frames = game.run();
    assert!(frames[0].is_let_go && frames[0].warnings[0].contains("Read/Write"));
    game.assert_holds(&frames[1], RIGHT, &SceneProp { name: "pistol".into(), imported }, "main");
}

#[test]
#[ignore = "needs Mono"]
fn a_wrong_model_file_size_or_hand_is_named_in_a_warning() {
    let mut game = Game::new(Folder::with_starter());
    game.folder.write("unity/Props/notes.json", "not JSON");
    let script = &mut game.script;
    let folder = &game.folder;
    let mug = &asset("mug");
    SceneProp::add(script, folder, ("pistol", mug), USUAL, Mat4::IDENTITY);
    SceneProp::add(script, folder, ("notes", mug), USUAL, Mat4::IDENTITY);
    let large =
        SceneProp::add(script, folder, ("mug", mug), USUAL, Mat4::from_scale(Vec3::splat(4.0)));
    let gaze = script.node("gaze", None, Mat4::from_translation(Vec3::splat(10.0)));
    script.act("interactor", gaze, "");
    script.act("play", 0, "");
    script.select(large.imported.root, gaze);
    script.frame(3.0);

    let frame = game.run().remove(0);
    let causes = [
        "shape of the prop 'pistol'",
        "'notes' is not",
        "scale the prop by 0.25",
        // Again in Play mode.
        "'notes' is not",
        "shape of the prop 'pistol'",
        "no Gripwright Hand for 'gaze'",
    ];
    assert!(frame.is_let_go && frame.warnings.len() == causes.len(), "{:?}", frame.warnings);
    assert!(
        frame.warnings.iter().zip(causes).all(|(problem, cause)| problem.contains(cause)),
        "{:?}",
        frame.warnings
    );
}
