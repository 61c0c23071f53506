//! The graph's menus.

use egui::{Pos2, Ui};
use gripwright_behavior::internal::{Node, Plays};

use crate::{
    behaviors::graph::{action::GraphAction, diagram::NodeBox, kinds::Kind, tree},
    context::editor_context::EditorContext,
};

/// One item for each kind of state. Without `at`, the state goes where there is room.
pub fn adding(cx: &EditorContext, ui: &mut Ui, at: Option<Pos2>) {
    for kind in Kind::ALL {
        if ui.button(kind.name()).on_hover_text(kind.hint()).clicked() {
            cx.send(GraphAction::AddState { kind, at });
        }
    }
}

/// Says whether a transition is to be drawn from the box.
pub fn of_node_box(cx: &EditorContext, ui: &mut Ui, level: &Node, node_box: &NodeBox<'_>) -> bool {
    let is_state = matches!(level.plays, Plays::Machine(_));
    let connects = is_state && ui.button("Add a transition").clicked();
    let Some(node) = node_box.node.filter(|node| node.name != level.name) else { return connects };
    if tree::has_inside(node) && ui.button("Open").clicked() {
        cx.send(GraphAction::Enter(node.name.clone()));
    }
    if is_state && ui.button("Start here").clicked() {
        cx.send(GraphAction::Reorder {
            parent: level.name.clone(),
            child: node.name.clone(),
            index: 0,
        });
    }
    if ui.button("Duplicate").clicked() {
        cx.send(GraphAction::DuplicatePicked);
    }
    if ui.button("Delete").clicked() {
        cx.send(GraphAction::DeletePicked);
    }
    connects
}
