//! What a hand with no component of its own does from select to release.

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::Side;

use super::{
    game::{Game, RIGHT},
    import::USUAL,
    mono::{Mono, Script, TOOLKIT_3},
    scene::{SceneProp, asset, export, millimetres_between, somewhere},
};
use crate::support::Folder;

#[test]
#[ignore = "needs Mono"]
fn an_interrupted_change_makes_no_jump_and_ends_in_what_the_animator_plays() {
    let mut game = Game::new(Folder::with_starter());
    let pistol = game.prop("pistol");
    let mug = game.prop("mug");
    let script = &mut game.script;
    let hand = &game.hands[RIGHT];
    let fist = hand.free.playing(&game.pack, "fist");
    script.act("play", 0, "");
    script.select(pistol.imported.root, hand.interactor);
    let before = script.frame(0.08);
    script.release(pistol.imported.root, hand.interactor);
    script.frame(0.0);
    script.select(mug.imported.root, hand.interactor);
    let after = script.frame(0.0);
    hand.animate(script, &fist);
    let held = script.frame(3.0);
    script.act("destroy", mug.imported.root, "");
    let end = script.frame(3.0);

    let frames = game.run();
    for frame in &frames[before..=after] {
        let joints =
            game.hands[RIGHT].free.joints().map(|node| game.hands[RIGHT].imported.node(node));
        assert!(
            millimetres_between(joints.map(|node| [frames[before].world[node], frame.world[node]]))
                < 0.1
        );
    }
    game.assert_holds(&frames[held], RIGHT, &mug, "main");
    game.assert_shape(&frames[end], RIGHT, &fist.transforms());
}

#[test]
#[ignore = "needs Mono"]
fn a_second_hand_takes_a_prop_over_and_the_first_returns_to_the_animator() {
    let mut game = Game::new(Folder::with_starter());
    let bottle = game.prop("bottle");
    let script = &mut game.script;
    let root = bottle.imported.root;
    let [left, right] = game.hands.each_ref().map(|hand| hand.interactor);
    script.act("play", 0, "");
    script.select(root, right);
    script.frame(3.0);
    script.select(root, left);
    script.place(0, somewhere(0.5));
    let arrived = script.frame(3.0);
    script.release(root, left);
    let end = script.frame(0.0);

    let frames = game.run();

    game.assert_holds(&frames[arrived], 0, &bottle, "main");
    game.assert_shape(&frames[arrived], RIGHT, &game.hands[RIGHT].free.transforms());
    assert!(frames[end].is_let_go);
}

#[test]
#[ignore = "needs Mono"]
fn an_aimed_prop_follows_the_interactor_with_the_hand_on_it_and_the_hand_turns_back() {
    let mut game = Game::new(Folder::with_starter());
    let pistol = game.prop("pistol");
    let script = &mut game.script;
    let root = pistol.imported.root;
    let interactor = game.hands[RIGHT].interactor;
    script.act("aim", root, "");
    script.act("play", 0, "");
    let before = script.frame(0.0);
    script.select(root, interactor);
    let [begun, held] = [0.0, 3.0].map(|seconds| script.frame(seconds));
    script.place(0, somewhere(0.5));
    let moved = script.frame(0.1);
    script.release(root, interactor);
    let end = script.frame(3.0);

    let frames = game.run();
    assert!(frames[begun].world[root].abs_diff_eq(frames[before].world[root], 1e-5));
    let aim = game.pack.grip("pistol", "main").unwrap().aim(Side::Right).unwrap();
    let hand = &game.hands[RIGHT];
    let holding = hand.free.holding(&game.pack, ["pistol", "main"], Mat4::IDENTITY);
    let prop_from_model = Mat4::from_cols_array(&holding.runtime.world_from_prop().unwrap())
        .inverse()
        * holding.world_from_model();
    let prop_from_node = hand.free.model.world_from_nodes(prop_from_model, &holding.transforms());
    for frame in [&frames[held], &frames[moved]] {
        let world_from_prop = pistol.world_from_file(frame);
        for (in_prop, in_unity) in [(aim.forward, Vec3::Z), (aim.up, Vec3::Y)] {
            let pointed = world_from_prop.transform_vector3(in_prop.into()).normalize();
            assert!(pointed.abs_diff_eq(frame.world[interactor].transform_vector3(in_unity), 1e-4));
        }
        for node in hand.free.joints() {
            let expected = (world_from_prop * prop_from_node[node]).w_axis;
            assert!(expected.distance(frame.world[hand.imported.node(node)].w_axis) < 1e-4);
        }
    }
    game.assert_shape(&frames[end], RIGHT, &hand.free.transforms());
}

#[test]
#[ignore = "needs Mono"]
fn a_prop_gets_its_body_back_after_a_script_a_socket_and_a_hand_or_the_briefest_selection() {
    let mut game = Game::new(Folder::with_starter());
    let pistol = game.prop("pistol").imported.root;
    let script = &mut game.script;
    let interactor = game.hands[RIGHT].interactor;
    let socket = script.node("holster", Some(interactor), Mat4::IDENTITY);
    script.act("socket", socket, "");
    script.act("play", 0, "");
    script.select(pistol, interactor);
    script.release(pistol, interactor);
    let brief = script.frame(0.1);
    script.act("put in hand", pistol, "");
    let put = script.frame(1.0);
    for holder in [socket, interactor] {
        script.select(pistol, holder);
        script.frame(1.0);
        script.release(pistol, holder);
    }
    let dropped = script.frame(1.0);
    let frames = game.run();
    assert_eq!([brief, put, dropped].map(|frame| frames[frame].is_let_go), [true, false, true]);
}

#[test]
#[ignore = "needs Mono"]
fn with_no_device_the_hand_follows_its_interactor_and_a_teleport_takes_the_body_along() {
    let folder = Folder::with_starter();
    export(&folder);
    let mut script = Script::default();
    let rig = script.node("XR Origin", None, Mat4::IDENTITY);
    let hand = USUAL.add(&mut script, &asset("hand-right"), Some(rig), Mat4::IDENTITY);
    script.act("simulated hand", hand.root, folder.path("unity/Pack.bytes").to_str().unwrap());
    let at = Mat4::from_translation(Vec3::new(0.2, 1.2, 0.3));
    let interactor = script.node("interactor", Some(rig), at);
    script.act("interactor", interactor, "right");
    let pistol =
        SceneProp::add(&mut script, &folder, ("pistol", &asset("pistol")), USUAL, Mat4::IDENTITY);
    let root = pistol.imported.root;
    script.act("play", 0, "");
    script.select(root, interactor);
    script.frame(3.0);
    script.act("velocity tracking", root, "");
    script.frame(0.02);
    let jump = Mat4::from_rotation_translation(Quat::from_rotation_y(0.8), Vec3::X * 3.0);
    script.place(rig, jump);
    script.frame(0.02);

    let frames = Mono::new(&folder.path("unity"), TOOLKIT_3).play(&script);
    let carried = pistol.world_from_file(&frames[0]);
    // The pistol's barrel is its -Z, and Unity's forward is +Z.
    assert!(carried.transform_vector3(Vec3::NEG_Z).dot(Vec3::Z) > 0.95, "{carried}");
    assert!(carried.w_axis.distance(at.w_axis) < 0.2, "{carried}");
    assert!(
        pistol.world_from_file(&frames[2]).abs_diff_eq(jump * carried, 1e-3)
            && !frames[2].is_let_go
    );
}
