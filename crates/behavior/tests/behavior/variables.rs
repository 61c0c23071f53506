//! Controls into variables.

use gripwright_behavior::{Input, PadControl, Player, XrControl};
use gripwright_runtime::{Controls, Side};
use serde_json::{Value, json};

use crate::{fixture, support::*};

fn behavior(range: [f32; 2], bindings: Value) -> gripwright_behavior::Behavior {
    let variable = json!({"name": "v", "range": range, "bindings": bindings});
    let graph = json!({"variables": [variable], "root": {"name": "root"}});
    bound(serde_json::from_value(graph).unwrap(), None)
}

fn player(range: [f32; 2], bindings: Value) -> Player {
    started(&behavior(range, bindings), &character())
}

fn read(player: &mut Player, set: impl FnOnce(&mut Input)) -> f32 {
    let mut input = Input::default();
    set(&mut input);
    player.step(DT, &input);
    player.variable("v").unwrap()
}

#[test]
fn a_control_spans_its_variables_range() {
    let axis = &mut player([10.0, 30.0], json!([{"source": {"gamepad": "left_x"}}]));
    for (value, wanted) in [(-1.0, 10.0), (0.0, 20.0), (0.5, 25.0), (9.0, 30.0), (f32::NAN, 20.0)] {
        assert_eq!(read(axis, |input| input.set_pad(PadControl::LeftX, value)), wanted);
    }
    let trigger = &mut player([10.0, 30.0], json!([{"source": {"right": "trigger"}}]));
    assert_eq!(read(trigger, |input| input.set_xr(Side::Left, XrControl::Trigger, 1.0)), 10.0);
    assert_eq!(read(trigger, |input| input.set_xr(Side::Right, XrControl::Trigger, 0.25)), 15.0);
}

#[test]
fn a_dead_zone_starts_the_travel_later_and_invert_reverses_it() {
    let binding = json!([{"source": {"left": "stick_y"}, "invert": true, "dead_zone": 0.2}]);
    let axis = &mut player([-1.0, 1.0], binding);
    for (value, wanted) in [(0.19, 0.0), (-0.2, 0.0), (0.6, -0.5), (-1.0, 1.0)] {
        let value = read(axis, |input| input.set_xr(Side::Left, XrControl::StickY, value));
        assert_near(value, wanted, 1e-6);
    }
    let key = &mut player([0.0, 1.0], json!([{"source": {"key": "Space"}, "invert": true}]));
    assert_eq!([read(key, |_| ()), read(key, |input| input.set_key("space", true))], [1.0, 0.0]);
}

#[test]
fn the_control_that_is_furthest_from_rest_counts() {
    let bindings = json!([{"source": {"gamepad": "left_x"}}, {"source": {"keys": ["A", "D"]}}]);
    let player = &mut player([-1.0, 1.0], bindings);
    let mut with = |keys: &[&str]| {
        read(player, |input| {
            input.set_pad(PadControl::LeftX, 0.5);
            for key in keys {
                input.set_key(key, true);
            }
        })
    };
    assert_eq!([with(&[]), with(&["A"]), with(&["A", "D"])], [0.5, -1.0, 0.5]);
}

#[test]
fn a_value_that_is_set_stays_in_range_and_lasts_until_the_control_moves() {
    let player = &mut player([0.0, 1.0], json!([{"source": {"gamepad": "south"}}]));
    assert!(player.set_variable("v", 7.0) && player.set_variable("v", f32::NAN));
    assert!(!player.set_variable("missing", 1.0));
    assert_eq!(read(player, |_| ()), 1.0);
    assert_eq!(read(player, |input| input.set_pad(PadControl::South, 0.5)), 0.5);
}

#[test]
fn a_hand_hears_its_own_controller_and_a_pull_counts_as_a_touch() {
    let behavior = behavior([0.0, 1.0], json!([{"source": {"hand": "trigger_touch"}}]));
    let hand = fixture::Model::plain(Side::Left).bind(&fixture::load(&fixture::data()));
    let player = &mut Player::on_hand(&behavior, &hand);
    let pulled = Controls::new(0.0, 0.3, false);
    assert_eq!(read(player, |input| input.set_controls(Side::Right, pulled)), 0.0);
    assert_eq!(read(player, |input| input.set_controls(Side::Left, pulled)), 1.0);
}
