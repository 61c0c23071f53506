//! What is wrong with a behaviour.

use std::collections::{BTreeMap, BTreeSet};

use gripwright_runtime::Id;

use super::{Comparison, Condition, Graph, MAX_DEPTH, Machine, Node, Plays, Variable};
use crate::script::{Script, functions};

/// What a graph may refer to.
#[derive(Clone, Debug, Default)]
pub struct Known {
    pub poses: BTreeSet<Id>,
    /// Each grip, with the names of its layers.
    pub grips: BTreeMap<Id, Vec<String>>,
    /// The clips of what plays it: a hand has none. With `None`, clips are not checked.
    pub clips: Option<Vec<String>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// The node that has it, which the text names too.
    pub node: Option<String>,
    /// The script's line that has it, which the text names too.
    pub line: Option<u32>,
    pub text: String,
}

/// Everything that would not play as its author meant. It runs the script's top level, in its sandbox.
pub fn problems(graph: &Graph, script: Option<&Script>, known: &Known) -> Vec<Problem> {
    let mut found = Vec::new();
    let mut variables = BTreeSet::new();
    for variable in &graph.variables {
        let is_new = variables.insert(variable.name.as_str());
        found.extend(flaws(variable, is_new).map(|flaw| {
            let text = format!("the variable {:?} {flaw}", variable.name);
            Problem { node: None, line: None, text }
        }));
    }
    let defined = script.map(|script| (script, functions(script)));
    if let Some((_, Err(error))) = &defined {
        found.push(Problem { node: None, line: error.line(), text: error.to_string() });
    }

    let mut names = BTreeSet::new();
    let mut waiting = vec![(&graph.root, 1)];
    while let Some((node, depth)) = waiting.pop() {
        let mut graph_problems = missing(node, known);
        graph_problems.extend(out_of_range(node, &graph.variables));
        if !names.insert(&node.name) {
            graph_problems.push("has the name of another node".into());
        }
        for name in BTreeSet::from_iter(node.variables()).difference(&variables) {
            graph_problems.push(match *name {
                "" => "has no variable chosen".into(),
                name => format!("reads the variable {name:?}, which is missing"),
            });
        }
        for (when, function) in CALLBACKS.into_iter().zip(node.callbacks.all()) {
            graph_problems.extend(function.and_then(|function| {
                let reason = match &defined {
                    None => "the behaviour has no script".into(),
                    Some((script, Ok(all))) if !all.iter().any(|known| known == function) => {
                        format!("{} has no such function", script.file)
                    }
                    Some(_) => return None,
                };
                Some(format!("calls {function:?} on {when}, but {reason}"))
            }));
        }
        if depth < MAX_DEPTH {
            waiting.extend(node.children().iter().rev().map(|child| (child, depth + 1)));
        } else if !node.children().is_empty() {
            graph_problems.push(format!("has children more than {MAX_DEPTH} levels deep"));
        }
        found.extend(graph_problems.into_iter().map(|flaw| {
            let text = format!("the node {:?} {flaw}", node.name);
            Problem { node: Some(node.name.clone()), line: None, text }
        }));
    }
    found
}

const CALLBACKS: [&str; 4] = ["enter", "pre-update", "generate", "exit"];

fn flaws(variable: &Variable, is_new: bool) -> impl Iterator<Item = &'static str> {
    let [low, high] = variable.range;
    let zones_fit = variable.bindings.iter().all(|binding| (0.0..1.0).contains(&binding.dead_zone));
    let demands = [
        (is_new, "has the name of another variable"),
        (low <= high && (high - low).is_finite(), "has a range that is backwards or not finite"),
        (zones_fit, "has a dead zone that is not from 0 to below 1"),
    ];
    demands.into_iter().filter(|(is_met, _)| !is_met).map(|(_, flaw)| flaw)
}

/// What a node plays that is not there.
fn missing(node: &Node, known: &Known) -> Vec<String> {
    match &node.plays {
        Plays::Pose { id, .. } if !known.poses.contains(id) => {
            vec![format!("plays the pose {id}, which is missing")]
        }
        Plays::Grip { id, layers } => match known.grips.get(id) {
            None => vec![format!("plays the grip {id}, which is missing")],
            Some(grip) => layers
                .keys()
                .filter(|name| !grip.contains(name))
                .map(|name| format!("drives the layer {name:?}, which its grip lacks"))
                .collect(),
        },
        Plays::Clip(clip) if known.clips.as_ref().is_some_and(|all| !all.contains(&clip.name)) => {
            vec![format!("plays the clip {:?}, which is missing", clip.name)]
        }
        Plays::Machine(machine) => loose_ends(machine),
        _ => Vec::new(),
    }
}

/// What a node waits for that its variable's range does not reach.
fn out_of_range(node: &Node, variables: &[Variable]) -> Vec<String> {
    let range = |name: &str| {
        let range = variables.iter().find(|variable| variable.name == name)?.range;
        (range[0] <= range[1]).then_some(range)
    };
    let because = |name: &str, [low, high]: [f32; 2]| format!("{name:?} goes from {low} to {high}");
    match &node.plays {
        Plays::Selector(selector) => Vec::from_iter(range(&selector.variable).and_then(|range| {
            let last = selector.children.len().checked_sub(1)?;
            let [first, last] = range.map(|end| (end.round() as usize).min(last));
            let mut children = selector.children.iter().enumerate();
            let (index, child) = children.find(|(index, _)| !(first..=last).contains(index))?;
            let reason = because(&selector.variable, range);
            Some(format!("never plays {:?}, its child number {index}: {reason}", child.name))
        })),
        Plays::Machine(machine) => {
            let all = machine.transitions.iter();
            let all = all
                .flat_map(|transition| transition.when.iter().map(|when| (&transition.to, when)));
            all.filter_map(|(to, Condition { variable, is, value, .. })| {
                let range = range(variable)?;
                let (word, can_hold) = match is {
                    Comparison::Above => ("above", range[1] > *value),
                    Comparison::Below => ("below", range[0] < *value),
                };
                let reason = because(variable, range);
                (!can_hold).then(|| {
                    format!(
                        "never takes a transition to {to:?}: {reason}, and is never {word} {value}"
                    )
                })
            })
            .collect()
        }
        _ => Vec::new(),
    }
}

fn loose_ends(machine: &Machine) -> Vec<String> {
    let states: BTreeSet<_> = machine.states.iter().map(|state| &state.name).collect();
    let ends = machine
        .transitions
        .iter()
        .flat_map(|transition| transition.from.iter().chain([&transition.to]));
    let ends: BTreeSet<_> = ends.collect();
    let loose = ends.difference(&states);
    loose
        .map(|name| format!("has a transition with {name:?}, which is not one of its states"))
        .collect()
}
