use bevy::prelude::*;
use gripwright_bevy::{
    Grabbable, Grabbed, Hand, HandInput, Held, Joint, Side, Tracking, Transition,
};
use serde_json::json;

use crate::{
    folder::Folder,
    game::{FRAME, Game, Heard, TOLERANCE, apart, askew},
};

fn is_held(game: &Game, prop: Entity) -> bool {
    game.app.world().entity(prop).contains::<Held>()
}

#[test]
fn a_squeeze_grabs_and_letting_go_throws() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let ball = game.prop("ball", askew(1.0));
    game.world().entity_mut(ball).observe(|on: On<Grabbed>, mut commands: Commands| {
        commands.entity(on.prop).insert(Name::new(on.grip_name.clone()));
    });
    game.load();
    let mut position = game.take(hand, ball, "ball");
    assert_eq!(game.heard(), [Heard::Grab(ball, hand)]);
    assert_eq!(game.get::<Name>(ball).as_str(), "main");
    assert!(is_held(&game, ball));

    let velocity = Vec3::new(1.0, 2.0, -3.0);
    for frame in 0..=20 {
        position += velocity * FRAME;
        game.control(hand, position, f32::from(frame < 20));
        game.app.update();
    }
    let [Heard::Release(prop, _, Some(throw))] = game.heard()[..] else { panic!("no throw") };
    assert!(prop == ball && throw.linear.distance(velocity) < 0.01, "{throw:?}");
    assert!(!is_held(&game, ball) && game.place(ball).translation.distance(position.into()) < 0.1);

    *game.edit::<Transform>(ball) = askew(1.0);
    game.run(0.5);
    assert_eq!(*game.get::<Transform>(ball), askew(1.0));
}

#[test]
fn the_aim_pose_pulls_a_far_prop_in() {
    let mut game = Game::new();
    let hand = game.hand(Side::Left);
    let ball = game.prop("ball", Transform::from_xyz(0.0, 0.0, -3.0));
    game.edit::<HandInput>(hand).aim = Some(Isometry3d::IDENTITY);
    game.control(hand, Vec3::ZERO, 0.0);
    game.load();
    assert!(game.state(hand).choice().is_some_and(|choice| choice.is_far && choice.prop == ball));
    game.edit::<HandInput>(hand).grab = Some(true);
    game.run(1.5);
    assert!(game.place(ball).translation.length() < 0.1);
}

#[test]
fn a_prop_passes_between_hands_without_a_throw() {
    let mut game = Game::new();
    let [left, right] = Side::ALL.map(|side| game.hand(side));
    let ball = game.prop("ball", askew(1.0));
    game.load();
    game.take(left, ball, "ball");
    game.heard();
    game.take(right, ball, "ball");
    assert_eq!(game.heard(), [Heard::Release(ball, left, None), Heard::Grab(ball, right)]);
    assert!(is_held(&game, ball));
}

#[test]
fn a_prop_that_leaves_two_hands_at_once_is_thrown_once() {
    let mut folder = Folder::new();
    let grips = folder.prop("sword")["grips"].as_array_mut().unwrap();
    let mut second = grips[0].clone();
    second["name"] = json!("second");
    second["id"] = json!("00000002");
    second["settings"] = json!({"supports": true});
    grips.push(second);
    let mut game = Game::of(folder, &[]);
    let [left, right] = Side::ALL.map(|side| game.hand(side));
    let sword = game.prop("sword", default());
    game.give(right, sword);
    game.control(left, Vec3::new(0.3, 1.2, -0.4), 0.0);
    game.edit::<Hand>(left).grab(sword, "second");
    game.run(1.0);
    assert_eq!(game.heard(), [Heard::Grab(sword, right), Heard::Grab(sword, left)]);

    [left, right].into_iter().for_each(|hand| game.edit::<Hand>(hand).release());
    game.run(0.1);
    assert!(matches!(game.heard()[..], [Heard::Release(.., None), Heard::Release(.., Some(_))]));
}

fn two_players(game: &mut Game) -> [Entity; 2] {
    [(); 2].map(|()| {
        let root = game.world().spawn(Transform::IDENTITY).id();
        game.spawn("hand-right.glb", (Hand::new(Side::Right), ChildOf(root)))
    })
}

#[test]
fn players_take_a_prop_from_one_another() {
    let mut game = Game::new();
    let [first, second] = two_players(&mut game);
    let ball = game.prop("ball", askew(1.0));
    game.load();
    game.take(first, ball, "ball");
    game.heard();
    for (from, to) in [(first, second), (second, first)] {
        let position = game.take(to, ball, "ball") + Vec3::X;
        assert_eq!(game.heard(), [Heard::Release(ball, from, None), Heard::Grab(ball, to)]);
        game.control(to, position, 1.0);
        game.run(FRAME);
        assert!(game.place(ball).translation.distance(position.into()) < 0.1);
        assert!(game.state(from).held().is_none() && is_held(&game, ball));
    }
}

#[test]
fn another_player_does_not_disturb_a_pulled_trigger() {
    let mut game = Game::new();
    let [first, _] = two_players(&mut game);
    let pistol = game.prop("pistol", default());
    game.give(first, pistol);
    game.edit::<HandInput>(first).controls.as_mut().unwrap().trigger = 1.0;
    game.run(1.0);
    assert!(game.get::<Grabbable>(pistol).part("trigger").unwrap() > 0.999);
}

#[test]
fn another_player_does_not_hurry_a_trigger_that_springs_back() {
    let [alone, watched] = [false, true].map(|has_company| {
        let mut game = Game::new();
        let [first, second] = two_players(&mut game);
        let pistol = game.prop("pistol", default());
        if !has_company {
            game.world().despawn(second);
        }
        game.give(first, pistol);
        game.edit::<HandInput>(first).controls.as_mut().unwrap().trigger = 1.0;
        game.run(1.0);
        game.edit::<Hand>(first).release();
        [3.0 * FRAME, 1.0].map(|seconds| {
            game.run(seconds);
            game.get::<Grabbable>(pistol).part("trigger").unwrap()
        })
    });
    assert!(alone[0] > 0.1 && alone[0] < 0.99 && alone[1] == 0.0, "{alone:?}");
    assert_eq!(watched, alone);
}

#[test]
fn the_ids_that_a_hand_reports_serve_as_orders() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", askew(1.0));
    let ball = game.prop("ball", default());
    game.load();
    let point = game.grip_point(mug, "mug", Side::Right);
    game.control(hand, point, 0.0);
    game.run(0.1);
    let choice = game.state(hand).choice().unwrap();

    game.edit::<Hand>(hand).grab_with(ball, choice.grip, Transition::INSTANT);
    game.run(0.1);
    assert_eq!(game.heard(), [], "that grip is the mug's");
    game.edit::<Hand>(hand).grab(choice.prop, choice.grip);
    game.run(1.0);
    assert_eq!((game.state(hand).held(), game.state(hand).grip()), (Some(mug), Some(choice.grip)));

    let peace = game.pack().unwrap().pose("peace").unwrap().id();
    game.edit::<Hand>(hand).play(peace, Transition::INSTANT);
    game.run(0.5);
    let at = |joint| game.state(hand).joint(joint).translation;
    let reach = |tip| at(tip).distance(at(Joint::Wrist));
    assert!(game.state(hand).held().is_none());
    assert!(reach(Joint::IndexTip) > reach(Joint::RingTip) + 0.04);
}

#[test]
fn hands_go_to_a_fixed_prop_and_players_share_it() {
    let mut game = Game::new();
    let hands = two_players(&mut game);
    let mug = game.spawn("mug.glb", (Grabbable::new("mug").with_fixed(true), askew(1.0)));
    game.load();
    for hand in hands {
        let point = game.take(hand, mug, "mug");
        game.control(hand, point + Vec3::X * 0.1, 1.0);
    }
    game.run(0.5);
    assert_eq!(game.heard(), hands.map(|hand| Heard::Grab(mug, hand)));
    assert_eq!(*game.get::<Transform>(mug), askew(1.0));

    game.edit::<Transform>(mug).translation.y += 0.05;
    game.assert_as_baked(hands[0], mug, "mug/main");
    for hand in hands {
        assert!(is_held(&game, mug));
        game.edit::<Hand>(hand).release();
        game.run(FRAME);
        assert_eq!(game.heard(), [Heard::Release(mug, hand, None)]);
    }
    assert!(!is_held(&game, mug));
}

#[test]
fn tracking_frees_a_hand_from_a_prop_that_the_author_fixed() {
    let mut folder = Folder::new();
    folder.prop("mug")["fixed"] = json!(true);
    let mut game = Game::of(folder, &[]);
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", askew(1.0));
    game.load();
    let point = game.take(hand, mug, "mug") + Vec3::X * 0.3;
    game.control(hand, point, 1.0);
    let mut gap = |tracking| {
        game.edit::<Hand>(hand).set_tracking(tracking);
        game.run(1.0);
        game.state(hand).joint(Joint::Palm).translation.distance(point.into())
    };
    assert!(gap(Tracking::new(0.0, false, false)) > 0.2);
    assert!(gap(Tracking::new(1.0, false, false)) < 0.1);
}

#[test]
fn whatever_is_despawned_is_released_once() {
    let mut game = Game::new();
    let [left, right] = Side::ALL.map(|side| game.hand(side));
    let mug = game.prop("mug", default());
    let ball = game.prop("ball", default());
    let sword = game.prop("sword", default());
    game.give(left, mug);
    game.give(right, sword);
    game.heard();

    let before = game.place(sword);
    game.world().despawn(mug);
    game.run(0.1);
    assert_eq!(game.heard(), [Heard::Release(mug, left, None)]);
    assert!(apart(game.place(sword), before) < TOLERANCE);

    game.give(left, ball);
    game.heard();
    for (hand, prop) in [(left, ball), (right, sword)] {
        game.world().despawn(hand);
        game.run(0.5);
        assert_eq!(game.heard(), [Heard::Release(prop, hand, Some(default()))]);
        assert!(!is_held(&game, prop));
    }
    let hand = game.hand(Side::Left);
    game.give(hand, sword);
    game.world().entity_mut(sword).remove::<Grabbable>();
    game.run(0.1);
    assert_eq!(
        game.heard(),
        [Heard::Grab(sword, hand), Heard::Release(sword, hand, Some(default()))]
    );
}

#[test]
fn orders_that_cannot_be_carried_out_change_nothing() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", default());
    let unknown = game.spawn("mug.glb", Grabbable::new("cup"));
    let flat = game.prop("ball", Transform::from_scale(Vec3::ZERO));
    game.give(hand, mug);
    game.heard();
    for (prop, grip) in [(unknown, "main"), (flat, "main"), (mug, "rim"), (hand, "main")] {
        game.edit::<Hand>(hand).grab(prop, grip);
        game.run(FRAME);
    }
    game.edit::<Hand>(hand).play("wave", default());
    game.edit::<HandInput>(hand).grip = Some(Isometry3d::from_translation(Vec3::NAN));
    game.run(0.1);
    assert_eq!(game.heard(), []);
    game.assert_as_baked(hand, mug, "mug/main");
}

#[test]
fn a_paused_game_still_has_hands() {
    let mut game = Game::new();
    let hand = game.hand(Side::Right);
    let mug = game.prop("mug", askew(1.0));
    game.world().resource_mut::<Time<Virtual>>().pause();
    game.load();
    game.take(hand, mug, "mug");
    game.assert_as_baked(hand, mug, "mug/main");
}
