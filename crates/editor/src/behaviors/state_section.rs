//! What a state plays, and its callbacks.

use std::collections::BTreeMap;

use egui::{Button, Ui};
use gripwright_behavior::internal::{Amount, Callbacks, ClipPlay, Graph, Node, Plays, Selector};
use gripwright_library::{Item, Library};
use gripwright_runtime::Id;

use crate::{
    behaviors::{
        diagnostics::list_diagnostics,
        events::event_field,
        graph::{
            action::GraphAction,
            kinds::Kind,
            tree,
            words::{self, variable_names},
        },
        transition_section,
    },
    context::editor_context::EditorContext,
    ui::widgets::{
        choice, fine, finger_switches, name_choice, number_field, row, section, text_field,
    },
};

pub fn show(cx: &EditorContext, ui: &mut Ui, graph: &Graph, name: &str) {
    let Some(trail) = tree::trail(&graph.root, name) else { return };
    let before = trail[trail.len() - 1];
    let parent = trail.len().checked_sub(2).map(|at| trail[at]);
    let mut after = before.clone();
    let mut new_name = before.name.clone();
    row(ui, "State", |ui, label| {
        let key = egui::Id::new(("state name", name));
        text_field(ui, key, &mut new_name, f32::INFINITY).labelled_by(label)
    });
    list_diagnostics(cx, ui, |diagnostic| diagnostic.node.as_deref() == Some(name));
    plays(cx, ui, graph, &mut after);
    if let Some(parent) = parent {
        rank(cx, ui, parent, name);
    }
    section(ui, "Callbacks", true, |ui| callbacks(cx, ui, &mut after.callbacks));
    if after != *before {
        cx.send(GraphAction::SetState(Box::new(after)));
    }
    if parent.is_some_and(|parent| parent.name == cx.graph.level(graph).name) {
        transition_section::leaving(cx, ui, graph, Some(name));
    }
    if new_name != name {
        rename(cx, graph, name, &new_name);
    }
}

fn rename(cx: &EditorContext, graph: &Graph, old: &str, new: &str) {
    if new.is_empty() {
        return cx.show_error("A state needs a name.");
    }
    if graph.node(new).is_some() {
        return cx.show_error(format!("This behaviour already has a state called {new}."));
    }
    cx.send(GraphAction::RenameState { old: old.into(), new: new.into() });
}

/// Its place among its siblings: whether a machine starts in it, or what picks it in a selector.
fn rank(cx: &EditorContext, ui: &mut Ui, parent: &Node, name: &str) {
    let siblings = parent.children();
    let before = siblings.iter().position(|node| node.name == name).unwrap_or(0);
    let mut after = before;
    if let Plays::Selector(selector) = &parent.plays {
        row(ui, "Number", |ui, label| {
            let field = number_field(ui, &mut after).range(0..=siblings.len() - 1).speed(0.03);
            ui.add(field).labelled_by(label);
            ui.add(egui::Label::new(format!("chosen by {}", selector.variable)).truncate());
        });
    } else if row(ui, "", |ui, _| ui.radio(before == 0, "The machine starts here").clicked()) {
        after = 0;
    }
    if after != before {
        cx.send(GraphAction::Reorder {
            parent: parent.name.clone(),
            child: name.into(),
            index: after,
        });
    }
}

fn plays(cx: &EditorContext, ui: &mut Ui, graph: &Graph, node: &mut Node) {
    let mut kind = Kind::of(&node.plays);
    row(ui, "Plays", |ui, label| {
        choice(ui, label, &mut kind, Kind::ALL, |kind| kind.name().into());
        let is_closed = tree::has_inside(node) && cx.graph.level(graph).name != node.name;
        if is_closed && ui.add(Button::new("Open")).clicked() {
            cx.send(GraphAction::Enter(node.name.clone()));
        }
    });
    if kind != Kind::of(&node.plays) {
        change_kind(cx, node, kind);
    }
    let library = cx.library();
    match &mut node.plays {
        Plays::Pose { id, fingers } => {
            item(ui, "Pose", library, id, library.poses.iter().map(|pose| pose.id));
            finger_switches(ui, fingers, "Whether the pose moves this finger");
        }
        Plays::Grip { id, layers } => grip(ui, library, graph, id, layers),
        Plays::Clip(clip_play) => clip(cx, ui, graph, &node.name, clip_play),
        Plays::Selector(clip_play) => selector(ui, graph, clip_play),
        Plays::Machine(_) | Plays::Nothing => {}
    }
}

/// A machine and a selector hand their children to each other.
fn change_kind(cx: &EditorContext, node: &mut Node, kind: Kind) {
    let mut children = node.children().to_vec();
    node.plays = cx.first_of(kind);
    if kind == Kind::Machine {
        for (index, child) in (0..).zip(&mut children) {
            child.at = [index % 3 * 300, index / 3 * 120];
        }
    }
    match node.children_mut() {
        Some(inside) => *inside = children,
        None if children.is_empty() => {}
        None => cx.set_status("The states that were inside are gone. Undo brings them back."),
    }
}

fn item(ui: &mut Ui, label: &str, library: &Library, id: &mut Id, all: impl Iterator<Item = Id>) {
    row(ui, label, |ui, label| choice(ui, label, id, all, |id| words::item_name(library, id)));
}

fn grip(
    ui: &mut Ui,
    library: &Library,
    graph: &Graph,
    id: &mut Id,
    layers: &mut BTreeMap<String, Amount>,
) {
    let before = *id;
    item(ui, "Grip", library, id, library.grips().map(|(_, grip)| grip.id));
    let Some(Item::Grip(_, grip)) = library.item(*id) else { return };
    let mut names: Vec<String> = grip.layers.iter().map(|layer| layer.name.clone()).collect();
    if *id != before {
        layers.retain(|name, _| names.contains(name));
    }
    let gone: Vec<String> = layers.keys().filter(|name| !names.contains(name)).cloned().collect();
    names.extend(gone);
    for name in names {
        let mut set = layers.remove(&name);
        row(ui, &words::shortened(&name, 11), |ui, label| {
            amount(ui, label, graph, &mut set, Some("Its own control"));
        });
        layers.extend(set.map(|set| (name, set)));
    }
}

/// A number or a variable, or if `none` names that, neither.
fn amount(
    ui: &mut Ui,
    label: egui::Id,
    graph: &Graph,
    amount: &mut Option<Amount>,
    none: Option<&str>,
) {
    let (number, text) = match amount {
        None => (1.0, none.unwrap_or_default()),
        Some(Amount::Number(number)) => (*number, "A number"),
        Some(Amount::Variable(name)) => (1.0, name.as_str()),
    };
    let list = egui::ComboBox::from_id_salt(label).selected_text(text.to_owned()).width(120.0);
    let list = list.truncate().show_ui(ui, |ui| {
        if let Some(none) = none {
            ui.selectable_value(amount, None, none);
        }
        ui.selectable_value(amount, Some(Amount::Number(number)), "A number");
        for name in variable_names(graph) {
            ui.selectable_value(amount, Some(Amount::Variable(name.clone())), name);
        }
    });
    list.response.labelled_by(label);
    if let Some(Amount::Number(number)) = amount {
        let range = if none.is_some() { 0.0..=1.0 } else { -100.0..=100.0 };
        fine(ui, number, range, "").labelled_by(label);
    }
}

fn clip(cx: &EditorContext, ui: &mut Ui, graph: &Graph, state: &str, clip: &mut ClipPlay) {
    let names = cx.clip_names();
    row(ui, "Clip", |ui, label| {
        if names.is_empty() {
            let field =
                text_field(ui, egui::Id::new(("clip", state)), &mut clip.name, f32::INFINITY);
            field
                .labelled_by(label)
                .on_hover_text("Give a character this behaviour to choose among its clips");
        } else {
            name_choice(ui, label, &mut clip.name, &names, None);
        }
    });
    let mut speed = Some(clip.speed.clone());
    row(ui, "Speed", |ui, label| amount(ui, label, graph, &mut speed, None));
    if let Some(speed) = speed {
        clip.speed = speed;
    }
    row(ui, "", |ui, _| ui.checkbox(&mut clip.loops, "Loops"));
    event_field(ui, "End event", state, graph, &mut clip.end_event);
}

fn selector(ui: &mut Ui, graph: &Graph, selector: &mut Selector) {
    row(ui, "Chosen by", |ui, label| {
        name_choice(ui, label, &mut selector.variable, &variable_names(graph), None);
    });
    row(ui, "", |ui, _| ui.checkbox(&mut selector.once, "Only as it is entered"));
    row(ui, "Blend", |ui, label| {
        fine(ui, &mut selector.blend_s, 0.0..=60.0, " s").labelled_by(label)
    });
}

fn callbacks(cx: &EditorContext, ui: &mut Ui, callbacks: &mut Callbacks) {
    if cx.shown_behavior().is_some_and(|behavior| behavior.script.is_none()) {
        ui.weak("The behaviour has no script yet. Click the graph's background to give it one.");
        if *callbacks == Callbacks::default() {
            return;
        }
    }
    let known = cx.script_functions();
    let Callbacks { enter, pre_update, generate, exit } = callbacks;
    for (label, function) in
        [("Enter", enter), ("Pre-update", pre_update), ("Generate", generate), ("Exit", exit)]
    {
        let mut name = function.clone().unwrap_or_default();
        // What a script that does not run has is not known, so nothing is marked as missing.
        let all = known.clone().unwrap_or_else(|| function.iter().cloned().collect());
        row(ui, label, |ui, label| name_choice(ui, label, &mut name, &all, Some("None")));
        *function = Some(name).filter(|name| !name.is_empty());
    }
}
