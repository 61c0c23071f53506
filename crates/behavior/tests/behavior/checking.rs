//! Finding what is wrong with a graph, and editing one without breaking it.

use gripwright_behavior::internal::{Graph, Known, problems};
use gripwright_runtime::Id;
use serde_json::json;

use crate::support::*;

fn texts(graph: &Graph, text: Option<&str>) -> Vec<String> {
    let known = Known {
        poses: [Id(1)].into(),
        grips: [(Id(2), vec!["pull".into()])].into(),
        clips: Some(vec!["a".into()]),
    };
    problems(graph, text.map(script).as_ref(), &known)
        .into_iter()
        .map(|problem| problem.text)
        .collect()
}

fn sound() -> Graph {
    let states = [
        json!({"name": "grip", "plays": {"grip": {"id": "00000002", "layers": {"pull": "v"}}}}),
        selector("pick", false, 0.0, &[looping("a", "a")]),
    ];
    graph(machine("root", &states, &[when("grip", "pick", "above", 0.5, 0.0), go("grip", 0.0)]))
}

#[test]
fn everything_that_is_missing_is_named_with_its_node() {
    let states = [
        json!({"name": "pose", "plays": {"pose": {"id": "00000009", "fingers": [true, true, true, true, true]}}}),
        json!({"name": "grip", "plays": {"grip": {"id": "00000002", "layers": {"push": "x"}}}}),
        json!({"name": "pose", "callbacks": {"exit": "leave"}}),
        looping("clip", "gone"),
    ];
    let mut graph = graph(machine("root", &states, &[go("nowhere", 0.0)]));
    graph.variables[1].range = [1.0, 0.0];
    assert_eq!(
        texts(&graph, None),
        [
            r#"the variable "w" has a range that is backwards or not finite"#,
            r#"the node "root" has a transition with "nowhere", which is not one of its states"#,
            r#"the node "pose" plays the pose 00000009, which is missing"#,
            r#"the node "grip" drives the layer "push", which its grip lacks"#,
            r#"the node "grip" reads the variable "x", which is missing"#,
            r#"the node "pose" has the name of another node"#,
            r#"the node "pose" calls "leave" on exit, but the behaviour has no script"#,
            r#"the node "clip" plays the clip "gone", which is missing"#,
        ]
    );
}

#[test]
fn a_child_or_a_condition_beyond_its_variables_range_is_reported() {
    let pick = selector("pick", false, 0.0, &["x", "y", "z"].map(|name| json!({"name": name})));
    let ways = [when("a", "pick", "above", 1.0, 0.0), when("pick", "a", "below", 0.0, 0.0)];
    let mut graph = graph(machine("root", &[looping("a", "a"), pick], &ways));
    graph.variables[0].range = [0.0, 1.0];
    assert_eq!(
        texts(&graph, None),
        [
            r#"the node "root" never takes a transition to "pick": "v" goes from 0 to 1, and is never above 1"#,
            r#"the node "root" never takes a transition to "a": "v" goes from 0 to 1, and is never below 0"#,
            r#"the node "pick" never plays "z", its child number 2: "v" goes from 0 to 1"#,
        ]
    );
    graph.variables[0].range = [-0.1, 1.5];
    assert_eq!(texts(&graph, None), [""; 0]);
}

#[cfg(feature = "lua")]
#[test]
fn a_missing_function_and_a_syntax_error_are_found_without_playing() {
    let graph = graph(json!({"name": "root", "callbacks": {"enter": "begin", "generate": "pose"}}));
    assert_eq!(
        texts(&graph, Some("function begin() end\nlocal function pose() end")),
        [r#"the node "root" calls "pose" on generate, but test.lua has no such function"#]
    );
    let found = problems(&graph, Some(&script("x = 1\nx = = 2")), &Known::default());
    assert_eq!((found.len(), found[0].line), (1, Some(2)));
    assert_eq!(found[0].text, "test.lua:2: unexpected symbol near '='");
}

#[test]
fn renaming_takes_every_reference_along() {
    let mut graph = sound();
    assert!(graph.rename_node("grip", "hold") && graph.rename_variable("v", "speed"));
    assert!(!graph.rename_node("hold", "a") && !graph.rename_variable("speed", "w"));
    assert_eq!(texts(&graph, None), [""; 0]);
    assert!(graph.rename_node("hold", "grip") && graph.rename_variable("speed", "v"));
    assert_eq!(graph, sound());
}

#[test]
fn removing_leaves_no_transition_that_leads_nowhere_or_applies_at_once() {
    let mut graph = sound();
    graph.remove_variable("v");
    assert_eq!(texts(&graph, None), [r#"the node "pick" has no variable chosen"#]);
    assert_eq!(leaf(&started(&bound(graph, None), &character())), "grip");

    let mut graph = sound();
    graph.remove_node("pick");
    assert_eq!((texts(&graph, None).len(), graph.nodes().count()), (0, 2));
}
