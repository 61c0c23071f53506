//! What a hand with no component of its own does from select to release.

use glam::{Mat4, Vec3};
use gripwright_runtime::Side;

use super::{
    game::{Game, RIGHT},
    scene::{millimetres_between, somewhere},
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
