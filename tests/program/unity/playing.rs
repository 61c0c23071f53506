//! What the component does from select to release.

use glam::{Mat4, Vec3};
use gripwright_model::Trs;
use gripwright_runtime::{Easing, Finger, Side, Transition};

use super::{
    game::{Game, RIGHT},
    import::{SCRAMBLED, USUAL},
    mono::{Mono, Script, TOOLKIT_3},
    scene::{Reference, SceneHand, SceneProp, asset, export, load, somewhere},
};
use crate::support::{Folder, corpus, read_json, repository};

fn blended(from: &[Trs], to: &[Trs], weight: f32) -> Vec<Trs> {
    let blend =
        |(from, to): (&Trs, &Trs)| Trs { rotation: from.rotation.lerp(to.rotation, weight), ..*to };
    from.iter().zip(to).map(blend).collect()
}

#[test]
#[ignore = "needs Mono"]
fn a_grab_and_a_release_follow_the_grips_own_time_and_easing() {
    let easings = [Easing::Linear, Easing::Smooth, Easing::In, Easing::Out];
    let folder = Folder::with_starter();
    folder.edit_library(|library| {
        for (prop, easing) in library["props"].as_array_mut().unwrap().iter_mut().zip(easings) {
            prop["grips"][0]["transition_s"] = 0.5.into();
            prop["grips"][0]["easing"] = easing.name().into();
        }
    });
    let mut game = Game::new(folder);
    let props = ["pistol", "ball", "mug", "sword"].map(|name| game.prop(name));
    game.script.act("play", 0, "");
    for prop in &props {
        game.script.select(prop.imported.root, game.hands[RIGHT].interactor);
        for seconds in [0.0, 0.15, 0.36] {
            game.script.frame(seconds);
        }
        game.script.release(prop.imported.root, game.hands[RIGHT].interactor);
        for seconds in [0.15, 0.36] {
            game.script.frame(seconds);
        }
    }

    let frames = game.run();
    assert_eq!(frames.len(), 20);
    for ((prop, easing), frames) in props.iter().zip(easings).zip(frames.chunks(5)) {
        let weight = Transition::new(0.5, easing).weight(0.15);
        let free = game.hands[RIGHT].free.transforms();
        let held = game.shape_on(RIGHT, &prop.name);
        game.assert_shape(&frames[0], RIGHT, &free);
        game.assert_shape(&frames[1], RIGHT, &blended(&free, &held, weight));
        game.assert_holds(&frames[2], RIGHT, prop, "main");
        game.assert_shape(&frames[3], RIGHT, &blended(&held, &free, weight));
        game.assert_shape(&frames[4], RIGHT, &free);
        assert!(frames[3].is_let_go && frames.iter().all(|frame| frame.warnings.is_empty()));

        let centre = game.pack.grip(&prop.name, "main").unwrap().centre(Side::Right).unwrap();
        let [start, between, end] =
            [0, 1, 2].map(|at| prop.world_from_file(&frames[at]).transform_point3(centre.into()));
        assert!(frames[0].world[prop.imported.root].abs_diff_eq(somewhere(2.0), 1e-5));
        assert!(between.distance(start.lerp(end, weight)) < 5e-4, "{}", prop.name);
    }
}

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
    let held = script.frame(1.0);
    script.act("destroy", mug.imported.root, "");
    let end = script.frame(1.0);

    let frames = game.run();
    let begun = blended(
        &game.hands[RIGHT].free.transforms(),
        &game.shape_on(RIGHT, "pistol"),
        Transition::default().weight(0.08),
    );
    for frame in &frames[before..=after] {
        game.assert_shape(frame, RIGHT, &begun);
    }
    game.assert_holds(&frames[held], RIGHT, &mug, "main");
    game.assert_shape(&frames[end], RIGHT, &fist.transforms());
}

#[test]
#[ignore = "needs Mono"]
fn the_first_hand_carries_a_prop_and_passes_it_on_without_a_jump() {
    let mut game = Game::new(Folder::with_starter());
    let sword = game.prop("sword");
    let script = &mut game.script;
    let root = sword.imported.root;
    let [left, right] = game.hands.each_ref().map(|hand| hand.interactor);
    script.act("play", 0, "");
    script.select(root, right);
    script.frame(1.0);
    script.select(root, left);
    script.place(0, somewhere(0.5));
    let both = script.frame(1.0);
    script.release(root, right);
    let [passed, arrived] = [0.0, 1.0].map(|seconds| script.frame(seconds));
    script.release(root, left);
    let end = script.frame(0.0);

    let frames = game.run();
    game.assert_holds(&frames[both], RIGHT, &sword, "main");
    game.assert_shape(&frames[both], 0, &game.shape_on(0, "sword"));
    assert!(frames[passed].world[root].abs_diff_eq(frames[both].world[root], 1e-5));
    game.assert_holds(&frames[arrived], 0, &sword, "main");
    game.assert_shape(&frames[arrived], RIGHT, &game.hands[RIGHT].free.transforms());
    assert!(frames[end].is_let_go);
}

#[test]
#[ignore = "needs Mono and the corpus"]
fn fingers_of_sibling_bones_keep_their_length_on_the_way() {
    let folder = Folder::empty();
    let file = "hands/webxr-generic/right.glb";
    folder.ok(&format!("new LIB --hand corpus:{file}"));
    let props = read_json(&repository("poses/starter.grips.json"))["props"].take();
    folder.edit_library(|library| library["props"] = props);
    let pack = export(&folder);
    let mut script = Script::default();
    let rig = script.node("XR Origin", None, Mat4::IDENTITY);
    let free = Reference::new(&pack, &load(&corpus(file)), Side::Right);
    let hand = SceneHand::add(&mut script, free, SCRAMBLED, rig, somewhere(1.0));
    let sword =
        SceneProp::add(&mut script, &folder, ("sword", &asset("sword")), USUAL, somewhere(2.0));
    script.act("interactor", hand.interactor, "");
    script.act("play", 0, "");
    script.select(sword.imported.root, hand.interactor);
    for seconds in [0.0, 0.1] {
        script.frame(seconds);
    }

    let frames = Mono::new(&folder.path("unity"), TOOLKIT_3).play(&script);
    for finger in Finger::ALL {
        let [start, halfway] = [&frames[0], &frames[1]].map(|frame| {
            let nodes = finger.joints().iter().map(|&joint| hand.free.map.bone(joint).unwrap());
            nodes.map(|node| frame.world[hand.imported.node(node)].w_axis).collect::<Vec<_>>()
        });
        assert!(start.last().unwrap().distance(*halfway.last().unwrap()) > 0.005);
        for (a, b) in start.windows(2).zip(halfway.windows(2)) {
            assert!((a[0].distance(a[1]) - b[0].distance(b[1])).abs() < 1e-4, "{finger:?}");
        }
    }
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
    let [begun, held] = [0.0, 1.0].map(|seconds| script.frame(seconds));
    script.place(0, somewhere(0.5));
    let moved = script.frame(0.1);
    script.release(root, interactor);
    let end = script.frame(1.0);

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
