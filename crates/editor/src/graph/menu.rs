//! The graph's menus.

use egui::{Pos2, Ui};
use gripwright_behavior::internal::{MAX_DEPTH, Node, Plays};

use super::{
    Pick,
    canvas::snapped,
    diagram::{Diagram, NodeBox},
    kinds::Kind,
    tree,
};
use crate::Editor;

/// One item for each kind of state. Without `at`, the state goes where there is room.
pub fn adding(editor: &mut Editor, ui: &mut Ui, at: Option<Pos2>) {
    for kind in Kind::ALL {
        if ui.button(kind.name()).on_hover_text(kind.hint()).clicked() {
            editor.add_state(kind, at);
        }
    }
}

/// Says whether a transition is to be drawn from the box.
pub fn of_card(editor: &mut Editor, ui: &mut Ui, level: &Node, card: &NodeBox<'_>) -> bool {
    let is_state = matches!(level.plays, Plays::Machine(_));
    let connects = is_state && ui.button("Add a transition").clicked();
    let Some(node) = card.node.filter(|node| node.name != level.name) else { return connects };
    if tree::has_inside(node) && ui.button("Open").clicked() {
        editor.graph.enter(&node.name);
    }
    if is_state && ui.button("Start here").clicked() {
        editor.change_level(|level, _| tree::reorder(level, &node.name, 0));
    }
    if ui.button("Duplicate").clicked() {
        editor.duplicate_picked();
    }
    if ui.button("Delete").clicked() {
        editor.delete_picked();
    }
    connects
}

impl Editor {
    /// Adds a state to the level that is shown, and selects it.
    pub(super) fn add_state(&mut self, kind: Kind, at: Option<Pos2>) {
        if self
            .shown_behavior()
            .is_some_and(|behavior| self.graph.trail(&behavior.graph).len() >= MAX_DEPTH)
        {
            return self.show_error(format!("States can be at most {MAX_DEPTH} levels deep."));
        }
        let plays = self.first_of(kind);
        self.change_graph(|graph, level, view| {
            let level =
                if tree::has_inside(&graph.root) { level.into() } else { tree::make_room(graph) };
            let room =
                || Diagram::of(view.level(graph), &|text| 6.0 * text.len() as f32).free_place();
            let node = Node {
                name: "state".into(),
                at: snapped(at.unwrap_or_else(room)),
                plays,
                ..Node::default()
            };
            view.pick = Pick::Nodes(tree::add(graph, &level, node).into_iter().collect());
            if at.is_none() {
                view.frame();
            }
        });
    }
}
