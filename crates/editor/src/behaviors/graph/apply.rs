//! Editing the shown graph.

use egui::{Pos2, Vec2};
use gripwright_behavior::internal::{Graph, MAX_DEPTH, Machine, Node, Plays};
use gripwright_library::Edit;

use crate::{
    behaviors::graph::{
        action::GraphAction,
        canvas::Canvas,
        diagram::{Diagram, any_place, place, snapped},
        kinds::Kind,
        selection::Pick,
        tree,
    },
    context::editor_context::EditorContext,
};

pub fn apply(cx: &mut EditorContext, canvas: &mut Canvas, action: GraphAction) {
    let library = cx.library().clone();
    let Some(before) = cx.shown_behavior().and_then(|behavior| library.behavior(behavior.id))
    else {
        return;
    };
    let level = cx.graph.level(&before.graph);
    let mut after = before.clone();
    let graph = &mut after.graph;
    let level_name = level.name.as_str();
    match action {
        GraphAction::Pick(pick) => cx.graph.pick = pick,
        GraphAction::Enter(name) => {
            cx.graph.enter(&name);
            canvas.frame();
        }
        GraphAction::Reveal(name) => {
            cx.graph.reveal(graph, &name);
            if cx.graph.level(graph).name != level_name {
                canvas.frame();
            }
        }
        GraphAction::Frame => canvas.frame(),
        GraphAction::AddState { kind, at } => {
            add_state(cx, graph, kind, at);
            if at.is_none() {
                canvas.frame();
            }
        }
        GraphAction::SetState(state) => {
            if let Some(node) = graph.node_mut(&state.name) {
                *node = *state;
            }
        }
        GraphAction::RenameState { old, new } => {
            graph.rename_node(&old, &new);
            cx.graph.follow_rename(&old, &new);
        }
        GraphAction::Reorder { parent, child, index } => {
            if let Some(parent) = graph.node_mut(&parent) {
                tree::reorder(parent, &child, index);
            }
        }
        GraphAction::MovePicked(by) => {
            if let Some(machine) = machine_named(graph, level_name) {
                move_picked(machine, &cx.graph.pick, by);
            }
        }
        GraphAction::DuplicatePicked => cx.graph.pick = duplicate(graph, level, &cx.graph.pick),
        GraphAction::DeletePicked => delete(graph, level_name, &std::mem::take(&mut cx.graph.pick)),
        GraphAction::Connect { from, to } => {
            let to = to.or_else(|| cx.graph.pick.nodes().first().cloned());
            if let Some(index) = to.and_then(|to| tree::connect(graph, level_name, from, to)) {
                cx.graph.pick = Pick::Transition(index);
            }
        }
        GraphAction::SetTransition(index, transition) => {
            if let Some(known) = machine_named(graph, level_name)
                .and_then(|machine| machine.transitions.get_mut(index))
            {
                *known = *transition;
            }
        }
        GraphAction::SwapTransitions(index, other) => {
            if let Some(machine) = machine_named(graph, level_name) {
                machine.transitions.swap(index, other);
                cx.graph.pick = Pick::Transition(other);
            }
        }
        GraphAction::AddVariable(variable) => graph.variables.push(variable),
        GraphAction::SetVariable(index, variable) => {
            if let Some(known) = graph.variables.get_mut(index) {
                *known = variable;
            }
        }
        GraphAction::RenameVariable { old, new } => _ = graph.rename_variable(&old, &new),
        GraphAction::RemoveVariable(name) => graph.remove_variable(&name),
    }
    // "Any state" keeps its position when the states that it was placed by move.
    if let Plays::Machine(was) = &level.plays
        && let Some(machine) = machine_named(graph, level_name)
        && machine.any_at.is_none()
        && any_place(machine) != any_place(was)
    {
        machine.any_at = Some(snapped(any_place(was)));
    }
    if after != *before {
        cx.edit(Edit::SetBehavior(after));
    }
}

fn machine_named<'a>(graph: &'a mut Graph, name: &str) -> Option<&'a mut Machine> {
    match &mut graph.node_mut(name)?.plays {
        Plays::Machine(machine) => Some(machine),
        _ => None,
    }
}

fn add_state(cx: &mut EditorContext, graph: &mut Graph, kind: Kind, at: Option<Pos2>) {
    if cx.graph.trail(graph).len() >= MAX_DEPTH {
        cx.graph.pick = Pick::Nothing;
        return cx.show_error(format!("States can be at most {MAX_DEPTH} levels deep."));
    }
    let level = if tree::has_inside(&graph.root) {
        cx.graph.level(graph).name.clone()
    } else {
        tree::make_room(graph)
    };
    let free_place =
        || Diagram::of(cx.graph.level(graph), &|text| 6.0 * text.len() as f32).free_place();
    let node = Node {
        name: "state".into(),
        at: snapped(at.unwrap_or_else(free_place)),
        plays: cx.first_of(kind),
        ..Node::default()
    };
    cx.graph.pick = Pick::Nodes(tree::add(graph, &level, node).into_iter().collect());
}

fn move_picked(machine: &mut Machine, pick: &Pick, by: Vec2) {
    if *pick == Pick::AnyState {
        machine.any_at = Some(snapped(any_place(machine) + by));
    }
    for state in machine.states.iter_mut().filter(|state| pick.nodes().contains(&state.name)) {
        state.at = snapped(place(state.at) + by);
    }
}

/// Gives the copies.
fn duplicate(graph: &mut Graph, level: &Node, pick: &Pick) -> Pick {
    let picked = level.children().iter().filter(|node| pick.nodes().contains(&node.name));
    let added = picked.filter_map(|node| {
        let at = [node.at[0].saturating_add(30), node.at[1].saturating_add(60)];
        tree::add(graph, &level.name, Node { at, ..node.clone() })
    });
    Pick::Nodes(added.collect())
}

fn delete(graph: &mut Graph, level: &str, pick: &Pick) {
    if let Pick::Transition(index) = *pick
        && let Some(machine) = machine_named(graph, level)
        && index < machine.transitions.len()
    {
        machine.transitions.remove(index);
    }
    for name in pick.nodes().iter().filter(|name| *name != level) {
        graph.remove_node(name);
    }
}
