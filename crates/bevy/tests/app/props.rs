use bevy::{
    gltf::{GltfLoaderSettings, convert_coordinates::GltfConvertCoordinates},
    math::Affine3A,
    prelude::*,
};
use gripwright_bevy::{Grabbable, Hand, HandInput, Side};
use serde_json::json;

use crate::{
    folder::Folder,
    game::{FRAME, Game, Heard, TOLERANCE, apart, askew},
};

#[test]
fn a_prop_under_a_scaled_parent_keeps_its_parent_and_its_scale() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let shelf = game.world().spawn(askew(4.0)).id();
    let mug = game.spawn("mug.glb", (Grabbable::new("mug"), askew(0.25), ChildOf(shelf)));
    game.load();
    game.take(hand, mug, "mug");
    let held = game.place(mug);
    game.edit::<Transform>(shelf).rotate_y(1.0);
    game.run(FRAME);
    assert!(apart(game.place(mug), held) < TOLERANCE);
    assert_eq!(game.get::<Transform>(mug).scale, Vec3::splat(0.25));
    game.assert_as_baked(hand, mug, "mug/main");
}

#[test]
fn a_mirrored_prop_stays_mirrored_in_the_hand() {
    let mut game = Game::new();
    let scale = Vec3::new(1.0, -1.0, 1.0);
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", askew(1.0).with_scale(scale));
    game.give(hand, mug);
    assert_eq!(game.get::<Transform>(mug).scale, scale);
    let point = game.grip_point(mug, "mug", Side::Left);
    assert!(point.distance(Vec3::new(0.3, 1.2, -0.4)) < 0.05, "{point}");
}

#[test]
fn a_prop_inside_another_stays_in_its_own_hand() {
    let mut game = Game::new();
    let [left, right] = Side::ALL.map(|side| game.hand(side));
    let inner = game.prop("ball", default());
    let outer = game.prop("pistol", default());
    game.world().entity_mut(inner).insert(ChildOf(outer));
    game.give(left, inner);
    game.give(right, outer);
    let before = game.place(inner);
    game.control(right, Vec3::ONE, 0.0);
    game.run(FRAME);
    assert!(apart(game.place(inner), before) < TOLERANCE);
}

/// The trigger in prop space, when it has travelled by `value` on a pistol `scale` times its file.
fn trigger_at(value: f32, scale: f32) -> Affine3A {
    let pivot = Vec3::new(0.0, 0.046, -0.0525);
    Affine3A::from_translation(pivot)
        * Affine3A::from_rotation_x(-20f32.to_radians() * value)
        * Affine3A::from_translation(-pivot)
        * Affine3A::from_scale(Vec3::splat(scale))
        * Affine3A::from_translation(pivot)
}

#[test]
fn a_resized_prop_is_drawn_at_that_size_and_its_trigger_follows_the_finger() {
    let mut folder = Folder::new();
    folder.prop("pistol")["scale"] = json!(1.5);
    let mut game = Game::of(folder, &[]);
    let hand = game.hand(Side::Right);
    let pistol = game.prop("pistol", askew(1.0));
    game.give(hand, pistol);
    game.assert_as_baked(hand, pistol, "pistol/main");
    let trigger = game.nodes(pistol)["trigger"];
    for value in [0.0, 1.0, 0.5, 0.0] {
        game.edit::<HandInput>(hand).controls.as_mut().unwrap().trigger = value;
        game.run(1.0);
        assert!(
            apart(game.place(trigger), game.place(pistol) * trigger_at(value, 1.5)) < TOLERANCE
        );
        assert!((game.get::<Grabbable>(pistol).part("trigger").unwrap() - value).abs() < 1e-3);
    }

    // Reading the model again must not resize it again.
    game.world().spawn(ChildOf(pistol));
    game.run(FRAME);
    assert!(apart(game.place(trigger), game.place(pistol) * trigger_at(0.0, 1.5)) < TOLERANCE);
}

#[test]
fn exported_models_are_not_resized_again() {
    // The export's top node has the prop's name, which may also be a part's.
    for (name, side) in [("pistol", Side::Right), ("trigger", Side::Left)] {
        let mut folder = Folder::new();
        folder.library["rigs"][0].as_object_mut().unwrap().remove("left");
        folder.library["rigs"][0]["right"]["scale"] = json!(1.2);
        let prop = folder.prop("pistol");
        prop["name"] = json!(name);
        prop["scale"] = json!(1.5);
        folder.export_models();
        let mut game = Game::of(folder, &[]);
        let hand = game.spawn(&format!("models/hand_{side}.glb"), Hand::new(side));
        let grabbable = Grabbable::new(name).already_resized();
        let pistol = game.spawn(&format!("models/props/{name}.glb"), (grabbable, askew(1.0)));
        game.give(hand, pistol);
        game.assert_as_baked(hand, pistol, &format!("{name}/main"));

        let trigger = game.nodes(pistol)["trigger"];
        let body = game.get::<ChildOf>(trigger).0;
        game.edit::<HandInput>(hand).controls.as_mut().unwrap().trigger = 1.0;
        game.run(1.0);
        assert!(apart(game.place(trigger), game.place(pistol) * trigger_at(1.0, 1.5)) < TOLERANCE);
        let at_rest = game.place(pistol) * Affine3A::from_scale(Vec3::splat(1.5));
        assert!(apart(game.place(body), at_rest) < TOLERANCE);
    }
}

#[test]
fn the_game_moves_a_part_with_no_hand_about() {
    let mut game = Game::new();
    let pistol = game.prop("pistol", askew(2.0));
    game.edit::<Grabbable>(pistol).set_part("trigger", 0.75);
    game.load();
    let trigger = game.place(game.nodes(pistol)["trigger"]);
    assert!(apart(trigger, game.place(pistol) * trigger_at(0.75, 1.0)) < TOLERANCE);
}

#[test]
fn the_game_drives_a_layer_which_squashes_the_ball_once() {
    let mut folder = Folder::new();
    folder.add_part(
        "ball",
        json!({"node": "ball", "pivot_m": [0, 0, 0], "scale": [0.5, 1, 1]}),
        "game",
    );
    let mut game = Game::of(folder, &[]);
    let hand = game.hand(Side::Left);
    let ball = game.prop("ball", default());
    game.give(hand, ball);
    let tip = game.nodes(hand)["index_tip"];
    let node = game.nodes(ball)["ball"];
    let before = game.place(tip);

    game.edit::<Hand>(hand).set_layer("press", 1.0);
    game.run(1.0);
    assert!(game.state(hand).layer("press").unwrap() > 0.999);
    assert!(apart(game.place(tip), before) > 0.005);
    let squashed = game.place(ball) * Affine3A::from_scale(Vec3::new(0.5, 1.0, 1.0));
    assert!(apart(game.place(game.get::<Children>(node)[0]), squashed) < TOLERANCE);
}

#[test]
fn prop_space_is_the_files_wherever_that_is_below_the_entity() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let mug = game.world().spawn((Grabbable::new("mug"), Visibility::default())).id();
    let [mug_model, hand_model] = ["mug.glb", "hand-right.glb"].map(|file| {
        std::fs::copy(
            game.folder.path().join(file),
            game.folder.path().join(format!("turned-{file}")),
        )
        .unwrap();
        let turn = GltfConvertCoordinates { rotate_scene_entity: true, rotate_meshes: true };
        let server = game.app.world().resource::<AssetServer>();
        let builder =
            (server.load_builder()).with_settings(move |settings: &mut GltfLoaderSettings| {
                settings.convert_coordinates = Some(turn)
            });
        WorldAssetRoot(builder.load(format!("turned-{file}#Scene0")))
    });
    game.world().entity_mut(hand).insert(hand_model);
    let holder =
        game.world().spawn((mug_model, Transform::from_xyz(0.5, 0.0, 0.0), ChildOf(mug))).id();
    game.give(hand, mug);
    let file = game.get::<Children>(holder)[0];
    assert_ne!(game.get::<Transform>(file).rotation, Quat::IDENTITY);
    game.assert_as_baked(hand, file, "mug/main");

    // The throw is the entity's, which swings on a longer arm than the model.
    game.heard();
    let mut before = Vec3::ZERO;
    for frame in 0..=20 {
        before = game.place(mug).translation.into();
        let mut input = game.edit::<HandInput>(hand);
        let grip = input.grip.as_mut().unwrap();
        grip.rotation = Quat::from_rotation_y(2.0 * FRAME) * grip.rotation;
        input.grab = Some(frame < 20);
        game.app.update();
    }
    let [Heard::Release(_, _, Some(throw))] = game.heard()[..] else { panic!("no throw") };
    let velocity = (Vec3::from(game.place(mug).translation) - before) / FRAME;
    assert!(
        velocity.length() > 0.5 && throw.linear.distance(velocity) < 0.03,
        "{throw:?} {velocity}"
    );
    assert!(throw.angular.distance(Vec3::Y * 2.0) < 0.01);
}
