//! A behaviour's settings, or those of what is selected in its graph.

mod events;
mod script;
mod state;
mod transition;
mod variables;

use egui::{Button, Label, RichText, Sense, Ui};
use gripwright_authoring::Diagnostic;
use gripwright_behavior::internal::Graph;
use gripwright_library::{Behavior, Edit, PlaysOn};
use gripwright_stage::BehaviorCommand;

use crate::{
    Editor,
    graph::{Pick, words},
    panels::widgets::{choice, name_field, row},
    theme,
};

pub fn show(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    name_field(editor, ui, behavior.id, &behavior.name);
    plays_on(editor, ui, behavior);
    diagnostics(editor, ui, |_| true);
    live(editor, ui, behavior);
    script::show(editor, ui, behavior);
}

/// What is selected in the graph. It takes the place of the behaviour's or the character's settings.
pub fn picked(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    let (graph, pick) = (&behavior.graph, editor.graph.pick.clone());
    let owner = editor.selected_character().map_or(&behavior.name, |character| &character.name);
    let back = Button::new(format!("‹ Back to {owner}")).truncate().frame_when_inactive(false);
    if ui.add(back).clicked() {
        editor.graph.pick = Pick::Nothing;
    }
    match &pick {
        Pick::Nodes(names) if names.len() == 1 => state::show(editor, ui, graph, &names[0]),
        Pick::Nodes(names) => drop(ui.label(format!("{} states are selected.", names.len()))),
        Pick::Transition(index) => transition::show(editor, ui, graph, *index),
        Pick::AnyState => {
            ui.label("A transition from here can be taken in any other state of this machine.");
            transition::leaving(editor, ui, graph, None);
        }
        Pick::Nothing => {}
    }
    live(editor, ui, behavior);
}

/// What can be watched and set while it plays.
pub fn live(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    let (printed, error) =
        editor.behaviors.live.clone().map(|live| (live.printed, live.error)).unwrap_or_default();
    if let Some(error) = error {
        ui.separator();
        ui.colored_label(theme::BAD, format!("It has stopped: {error}"));
        script::quote(editor, ui, error.line());
        if ui.button("Start it again").clicked() {
            editor.order(BehaviorCommand::Restart);
        }
    }
    variables::show(editor, ui, &behavior.graph);
    events::show(editor, ui, &behavior.graph);
    if let Some(printed) = printed {
        row(ui, "Printed", |ui, _| {
            ui.add(Label::new(RichText::new(printed).monospace()).truncate())
        });
    }
}

/// A click on one that is a state's goes to that state.
pub fn diagnostics(editor: &mut Editor, ui: &mut Ui, is_wanted: impl Fn(&Diagnostic) -> bool) {
    let all: Vec<Diagnostic> =
        editor.shown_diagnostics().filter(|diagnostic| is_wanted(diagnostic)).cloned().collect();
    for Diagnostic { node, line, text, .. } in all {
        let label = Label::new(RichText::new(text).color(theme::BAD));
        let label =
            ui.add(label.sense(if node.is_some() { Sense::click() } else { Sense::hover() }));
        if let Some(node) = node.filter(|_| label.clicked()) {
            editor.change_graph(|graph, _, view| view.reveal(graph, &node));
        }
        script::quote(editor, ui, line);
    }
}

fn plays_on(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    let (library, mut plays_on) = (editor.library().clone(), behavior.plays_on);
    let grips = library.grips().map(|(_, grip)| PlaysOn::Grip(grip.id));
    row(ui, "Plays on", |ui, label| {
        let all = [PlaysOn::Nothing, PlaysOn::FreeHand].into_iter().chain(grips);
        choice(ui, label, &mut plays_on, all, |choice| match choice {
            PlaysOn::FreeHand => "A free hand".into(),
            PlaysOn::Grip(id) => format!("A hand on {}", words::item_name(&library, id)),
            _ => "Characters that choose it".into(),
        });
    });
    if plays_on != behavior.plays_on {
        editor.edit(Edit::SetBehavior(Behavior { plays_on, ..behavior.clone() }));
    }
}

fn variable_names(graph: &Graph) -> Vec<String> {
    graph.variables.iter().map(|variable| variable.name.clone()).collect()
}
