//! A behaviour as a node graph, under the viewport.

mod canvas;
mod diagram;
pub mod kinds;
mod menu;
mod paint;
pub mod tree;
pub mod words;

use egui::{Align, Button, Layout, RichText, Ui};
use gripwright_behavior::internal::{Graph, Node, Plays};
use gripwright_library::{Behavior, Edit};

use self::{
    canvas::{Canvas, snapped},
    diagram::any_place,
};
use crate::{Editor, panels::Named, theme};

/// What is selected within the level that is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pick {
    #[default]
    Nothing,
    Nodes(Vec<String>),
    AnyState,
    Transition(usize),
}

impl Pick {
    pub fn node(name: &str) -> Self {
        Self::Nodes(vec![name.into()])
    }

    pub fn nodes(&self) -> &[String] {
        if let Self::Nodes(names) = self { names } else { &[] }
    }
}

#[derive(Default)]
pub struct GraphView {
    /// The machine or selector whose inside is shown. With none, the root.
    inside: Option<String>,
    pub pick: Pick,
    /// What the mouse will do, while it is over the graph.
    pub hint: Option<&'static str>,
    canvas: Canvas,
}

impl GraphView {
    /// The nodes from the root down to the one whose inside is shown.
    fn trail<'a>(&self, graph: &'a Graph) -> Vec<&'a Node> {
        let trail = self.inside.as_ref().and_then(|name| tree::trail(&graph.root, name));
        let trail = trail.filter(|trail| trail.iter().all(|node| tree::has_inside(node)));
        trail.unwrap_or_else(|| vec![&graph.root])
    }

    pub fn level<'a>(&self, graph: &'a Graph) -> &'a Node {
        self.trail(graph).pop().unwrap_or(&graph.root)
    }

    /// Whether something in the graph is what commands such as Delete are for.
    pub fn has_pick(&self) -> bool {
        self.pick != Pick::Nothing
    }

    pub fn enter(&mut self, name: &str) {
        *self = Self { inside: Some(name.into()), ..Self::default() };
    }

    /// Shows and selects a node, wherever it is.
    pub fn reveal(&mut self, graph: &Graph, name: &str) {
        let Some(trail) = tree::trail(&graph.root, name) else { return };
        let parent = trail[trail.len().saturating_sub(2)];
        if parent.name != self.level(graph).name {
            self.enter(&parent.name);
        }
        self.pick = Pick::node(name);
    }

    pub fn follow_rename(&mut self, old: &str, new: &str) {
        self.inside.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.into());
        self.pick = Pick::node(new);
    }

    /// Whether the view's keys are meant for the graph and not for the viewport.
    pub fn has_pointer(&self) -> bool {
        self.canvas.has_pointer
    }

    pub fn is_dragging(&self) -> bool {
        self.canvas.is_dragging()
    }

    pub fn frame(&mut self) {
        self.canvas.frame();
    }

    /// What was picked can go with an undo.
    fn drop_stale_pick(&mut self, graph: &Graph) {
        let level = self.level(graph);
        let is_there = |name: &String| {
            *name == level.name || level.children().iter().any(|node| node.name == *name)
        };
        let is_sound = match (&self.pick, &level.plays) {
            (Pick::Nodes(names), _) => !names.is_empty() && names.iter().all(is_there),
            (Pick::Transition(index), Plays::Machine(own)) => *index < own.transitions.len(),
            (Pick::AnyState, Plays::Machine(_)) => true,
            _ => false,
        };
        if !is_sound {
            self.pick = Pick::Nothing;
        }
    }
}

impl Editor {
    /// The selected behaviour, or the selected character's.
    pub(crate) fn shown_behavior(&self) -> Option<&Behavior> {
        let played = self.selected_character().and_then(|character| character.behavior);
        self.library().behavior(played.or(self.selection.id)?)
    }

    /// Edits the shown graph. `change` gets the name of the level that is shown too.
    pub(crate) fn change_graph(&mut self, change: impl FnOnce(&mut Graph, &str, &mut GraphView)) {
        let library = self.library().clone();
        let Some(before) = self.shown_behavior().and_then(|behavior| library.behavior(behavior.id))
        else {
            return;
        };
        let mut after = before.clone();
        let level = self.graph.level(&before.graph);
        change(&mut after.graph, &level.name, &mut self.graph);
        // "Any state" stays where it is seen, whatever becomes of the states that it was placed by.
        if let Plays::Machine(was) = &level.plays
            && let Some(Plays::Machine(is)) =
                after.graph.node_mut(&level.name).map(|node| &mut node.plays)
            && is.any_at.is_none()
            && any_place(is) != any_place(was)
        {
            is.any_at = Some(snapped(any_place(was)));
        }
        if after != *before {
            self.edit(Edit::SetBehavior(after));
        }
    }

    /// Edits the machine or selector whose inside is shown.
    pub(crate) fn change_level(&mut self, change: impl FnOnce(&mut Node, &mut Pick)) {
        self.change_graph(|graph, level, view| {
            if let Some(level) = graph.node_mut(level) {
                change(level, &mut view.pick);
            }
        });
    }

    pub(crate) fn delete_picked(&mut self) {
        self.change_graph(|graph, level, view| {
            let plays = graph.node_mut(level).map(|level| &mut level.plays);
            match (std::mem::take(&mut view.pick), plays) {
                (Pick::Transition(index), Some(Plays::Machine(own)))
                    if index < own.transitions.len() =>
                {
                    own.transitions.remove(index);
                }
                (pick, _) => pick
                    .nodes()
                    .iter()
                    .filter(|name| *name != level)
                    .for_each(|name| graph.remove_node(name)),
            }
        });
    }

    pub(crate) fn duplicate_picked(&mut self) {
        self.change_graph(|graph, level, view| {
            let mut copies = view.level(graph).children().to_vec();
            copies.retain(|node| view.pick.nodes().contains(&node.name));
            let added = copies.into_iter().filter_map(|node| {
                let at = [node.at[0].saturating_add(30), node.at[1].saturating_add(60)];
                tree::add(graph, level, Node { at, ..node })
            });
            view.pick = Pick::Nodes(added.collect());
        });
    }
}

/// Nothing, unless a behaviour or a character that has one is selected.
pub fn show(editor: &mut Editor, ui: &mut Ui) {
    let (library, height) = (editor.library().clone(), ui.available_height());
    let Some(behavior) = editor.shown_behavior().and_then(|behavior| library.behavior(behavior.id))
    else {
        return editor.graph = GraphView::default();
    };
    editor.graph.drop_stale_pick(&behavior.graph);
    let panel = egui::Panel::bottom("graph").resizable(true).default_size(height * 0.5);
    let panel = panel.size_range(120.0..=(height - 80.0).max(120.0));
    panel.frame(egui::Frame::new().fill(theme::PANEL.now())).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::Frame::new().inner_margin(egui::Margin::symmetric(8, 4)).show(ui, |ui| {
            ui.horizontal(|ui| bar(editor, ui, behavior));
        });
        canvas::show(editor, ui, behavior);
    });
}

fn bar(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    let trail = editor.graph.trail(&behavior.graph);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        if ui.button("Frame").on_hover_text("Show all of this level (F over the graph)").clicked() {
            editor.graph.frame();
        }
        ui.menu_button("Add state", |ui| menu::adding(editor, ui, None));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.spacing_mut().button_padding.x = 4.0;
            for (depth, node) in trail.iter().enumerate() {
                let name = if depth == 0 { &behavior.name } else { &node.name };
                if depth > 0 {
                    ui.weak("›");
                }
                let is_shown = depth + 1 == trail.len();
                let text = RichText::new(words::shortened(name, 24));
                let crumb = Button::new(if is_shown { text.strong() } else { text }).truncate();
                let crumb = ui.add(crumb.frame_when_inactive(false));
                let hint = if is_shown { "Show this level's own settings" } else { "Go back up" };
                match crumb.named(format_args!("Level {name}")).on_hover_text(hint).clicked() {
                    true if is_shown => editor.graph.pick = Pick::node(&node.name),
                    true => editor.graph.reveal(&behavior.graph, &trail[depth + 1].name),
                    false => {}
                }
            }
        });
    });
}
