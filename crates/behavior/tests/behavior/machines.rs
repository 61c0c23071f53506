//! Transitions, selectors and blends.

use gripwright_behavior::{Input, Player, internal::watch};
use serde_json::{Value, json};

use crate::support::*;

fn states() -> [Value; 3] {
    ["a", "b", "c"].map(|name| looping(name, name))
}

fn three(blend_s: f32) -> Value {
    machine("root", &states(), &["a", "b", "c"].map(|name| go(name, blend_s)))
}

#[test]
fn an_event_blends_to_the_next_state_in_its_time() {
    let player = &mut play(three(0.4));
    assert!(player.fire("b") && !player.fire("unknown"));
    wait(player, 0.2);
    assert!(player.is_active("b") && !player.is_active("a"));
    assert_near(arm(player), 1.5, 1e-4);
    let seen = watch(player);
    assert_eq!((&*seen.blends[0].from, &*seen.blends[0].to), ("a", "b"));
    assert_near(seen.node("a").unwrap().weight, 0.5, 1e-4);
    wait(player, 0.21);
    assert_eq!((arm(player), player.weight("a"), watch(player).blends.len()), (2.0, 0.0, 0));
}

#[test]
fn events_of_one_step_are_heard_in_order_and_only_once() {
    let next = |from, to| json!({"from": from, "to": to, "event": "next", "blend_s": 0.0});
    let player =
        &mut play(machine("root", &states(), &[next("a", "b"), next("b", "c"), next("c", "a")]));
    assert!(player.fire("next") && player.fire("next"));
    wait(player, 0.1);
    assert_eq!(leaf(player), "c");
}

#[test]
fn an_event_is_not_lost_to_a_change_that_did_not_need_it() {
    let by_condition =
        machine("root", &states(), &[when("a", "b", "above", 0.5, 0.0), go("c", 0.0)]);
    let [a, b, c] = states();
    let by_selector =
        selector("root", false, 0.0, &[a, machine("inner", &[b, c], &[go("c", 0.0)])]);
    for root in [by_condition, by_selector] {
        let player = &mut play(root);
        assert!(player.set_variable("v", 1.0) && player.fire("c"));
        wait(player, DT);
        assert_eq!(leaf(player), "c");
    }
}

#[test]
fn events_do_not_hurry_transitions_that_have_none() {
    let chain =
        [when("a", "b", "above", 0.5, 0.0), when("b", "c", "above", 0.5, 0.0), go("a", 0.0)];
    let mut root = machine("root", &states(), &chain);
    root["plays"]["machine"]["transitions"][2]["from"] = "c".into();
    let player = &mut play(root);
    assert!(player.set_variable("v", 1.0) && player.fire("a") && player.fire("a"));
    wait(player, DT);
    assert_eq!(leaf(player), "b");
}

#[test]
fn the_end_of_a_clip_that_was_just_left_does_not_end_the_next() {
    let ended = |from| json!({"from": from, "to": "c", "event": "end", "blend_s": 0.0});
    let states = ["a", "b", "c"].map(|name| once(name, name));
    let all = [go("b", 0.0), when("a", "b", "above", 0.5, 0.0), ended("a"), ended("b")];
    for is_by_event in [true, false] {
        let player = &mut play(machine("root", &states, &all));
        player.step(0.995, &Input::default());
        assert!(if is_by_event { player.fire("b") } else { player.set_variable("v", 1.0) });
        wait(player, 0.5);
        assert_eq!(leaf(player), "b");
        wait(player, 0.6);
        assert_eq!(leaf(player), "c");
    }
}

#[test]
fn a_condition_must_hold_for_its_time_without_a_break() {
    let player = &mut play(machine("root", &states(), &[when("a", "b", "above", 0.5, 0.1)]));
    for value in [1.0, 0.5, 1.0] {
        player.set_variable("v", value);
        wait(player, 0.09);
        assert_eq!(leaf(player), "a");
    }
    wait(player, 0.01);
    assert_eq!(leaf(player), "b");
}

#[test]
fn an_inner_blend_does_not_hurry_the_outer_one() {
    let [a, b, c] = states();
    let inner = machine("inner", &[b, c], &[go("c", 0.1)]);
    let player = &mut play(machine("root", &[a, inner], &[go("inner", 1.0), go("a", 0.0)]));
    player.fire("inner");
    wait(player, 0.2);
    player.fire("c");
    wait(player, 0.3);
    assert_eq!(player.active().collect::<Vec<_>>(), ["root", "inner", "c"]);
    for (node, weight) in [("root", 1.0), ("a", 0.5), ("inner", 0.5), ("b", 0.0), ("c", 0.5)] {
        assert_near(player.weight(node), weight, 1e-4);
    }
    assert!(player.fire("a") && player.fire("inner"));
    wait(player, DT);
    assert_eq!(leaf(player), "b", "a machine starts again in its first state");
}

#[test]
fn no_interruption_makes_the_pose_jump() {
    let [a, b, c] = states();
    let inner =
        machine("inner", &[looping("swing", "swing"), c], &[go("swing", 0.3), go("c", 0.3)]);
    let all = ["a", "b", "inner"].map(|name| go(name, 0.5));
    let player = &mut play(machine("root", &[a, b, inner], &all));
    let random = &mut fastrand::Rng::with_seed(3);
    let mut max_blends = 0;
    for step in 0..4000 {
        let before = arm(player);
        if random.u8(..if step < 2000 { 20 } else { 1 }) == 0 {
            player.fire(["a", "b", "c", "inner", "swing"][random.usize(..5)]);
        }
        player.step(0.0, &Input::default());
        // Only the faintest of more than 32 blend entries is ever dropped.
        assert_near(arm(player), before, if step < 2000 { 1e-5 } else { 0.01 });
        player.step(0.003, &Input::default());
        max_blends = max_blends.max(watch(player).blends.len());
        assert_near(player.weight("root"), 1.0, 1e-4);
    }
    assert_eq!(max_blends, 31);
}

#[test]
fn a_selector_follows_its_variable_unless_it_chooses_once() {
    let [player, fixed] = &mut [false, true].map(|once| play(selector("s", once, 0.2, &states())));
    for (value, wanted) in [(0.6, "b"), (99.0, "c"), (-3.0, "a")] {
        for own in [&mut *player, &mut *fixed] {
            own.set_variable("v", value);
            wait(own, 0.1);
        }
        assert_eq!((leaf(player), leaf(fixed)), (wanted, "a"));
        assert_near(player.weight(wanted), 0.5, 1e-4);
        wait(player, 0.2);
    }
}

#[test]
fn states_that_lead_round_for_ever_take_one_transition_a_step() {
    let always = |from, to| json!({"from": from, "to": to, "blend_s": 0.0});
    let player = &mut play(machine("root", &states(), &[always("a", "b"), always("b", "a")]));
    for wanted in ["a", "b", "a"] {
        wait(player, DT);
        assert_eq!(leaf(player), wanted);
    }
}

#[test]
fn it_is_at_rest_only_when_nothing_would_change() {
    let states = [json!({"name": "a"}), once("b", "swing")];
    let player = &mut play(machine("root", &states, &[when("a", "b", "above", 0.5, 0.1)]));
    wait(player, DT);
    assert!(player.is_at_rest());
    player.set_variable("v", 1.0);
    for _ in 0..108 {
        assert!(!player.is_at_rest());
        wait(player, DT);
    }
    wait(player, 0.04);
    assert!(player.is_at_rest() && arm(player) == 1.0);
}

#[test]
fn an_edited_graph_goes_on_from_where_it_was() {
    let edited = |states: &[Value]| {
        let root = machine("root", states, &[go("swing", 0.0)]);
        Player::on_character(&bound(graph(root), None), &character())
    };
    let [a, b, _] = states();
    let swing = looping("swing", "swing");
    let player = &mut edited(&[a.clone(), swing.clone()]);
    player.fire("swing");
    player.set_variable("w", 4.0);
    wait(player, 0.3);
    player.reload(edited(&[b.clone(), a.clone(), swing]));
    wait(player, 0.1);
    assert_near(arm(player), 0.4, 1e-4);
    player.reload(edited(&[b, a]));
    wait(player, DT);
    assert_eq!((leaf(player), player.variable("w")), ("b", Some(4.0)));
}

#[cfg(not(feature = "lua"))]
#[test]
fn a_script_in_a_build_without_lua_stops_with_the_features_name() {
    let player = started(&bound(graph(three(0.0)), Some("")), &character());
    assert!(player.error().unwrap().to_string().contains("`lua` feature"));
}
