//! A behaviour's settings, or those of what is selected in its graph.

use egui::{Button, Label, RichText, Ui};
use gripwright_library::{Behavior, Edit, PlaysOn};
use gripwright_stage::BehaviorCommand;

use crate::{
    behaviors::{
        action::BehaviorAction,
        diagnostics::list_diagnostics,
        events,
        graph::{action::GraphAction, selection::Pick, words},
        script_section, state_section, transition_section, variables,
    },
    context::editor_context::EditorContext,
    ui::{
        command_widgets::name_field,
        theme,
        widgets::{choice, row},
    },
};

pub fn behavior_inspector(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
    name_field(cx, ui, behavior.id, &behavior.name);
    plays_on(cx, ui, behavior);
    list_diagnostics(cx, ui, |_| true);
    live_section(cx, ui, behavior);
    script_section::show(cx, ui, behavior);
}

/// What is selected in the graph. It takes the place of the behaviour's or the character's settings.
pub fn picked_inspector(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
    let graph = &behavior.graph;
    let pick = cx.graph.pick.clone();
    let owner = cx.selected_character().map_or(&behavior.name, |character| &character.name);
    let back = Button::new(format!("‹ Back to {owner}")).truncate().frame_when_inactive(false);
    if ui.add(back).clicked() {
        cx.send(GraphAction::Pick(Pick::Nothing));
    }
    match &pick {
        Pick::Nodes(names) if names.len() == 1 => state_section::show(cx, ui, graph, &names[0]),
        Pick::Nodes(names) => drop(ui.label(format!("{} states are selected.", names.len()))),
        Pick::Transition(index) => transition_section::show(cx, ui, graph, *index),
        Pick::AnyState => {
            ui.label("A transition from here can be taken in any other state of this machine.");
            transition_section::leaving(cx, ui, graph, None);
        }
        Pick::Nothing => {}
    }
    live_section(cx, ui, behavior);
}

/// What can be watched and set while it plays.
pub fn live_section(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
    let (printed, error) =
        cx.live.clone().map(|live| (live.printed, live.error)).unwrap_or_default();
    if let Some(error) = error {
        ui.separator();
        ui.colored_label(theme::BAD, format!("It has stopped: {error}"));
        script_section::quote(cx, ui, error.line());
        if ui.button("Start it again").clicked() {
            cx.send(BehaviorAction::Send(BehaviorCommand::Restart));
        }
    }
    variables::show(cx, ui, &behavior.graph);
    events::show(cx, ui, &behavior.graph);
    if let Some(printed) = printed {
        row(ui, "Printed", |ui, _| {
            ui.add(Label::new(RichText::new(printed).monospace()).truncate())
        });
    }
}

fn plays_on(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
    let library = cx.library();
    let mut plays_on = behavior.plays_on;
    let grips = library.grips().map(|(_, grip)| PlaysOn::Grip(grip.id));
    row(ui, "Plays on", |ui, label| {
        let all = [PlaysOn::Nothing, PlaysOn::FreeHand].into_iter().chain(grips);
        choice(ui, label, &mut plays_on, all, |choice| match choice {
            PlaysOn::FreeHand => "A free hand".into(),
            PlaysOn::Grip(id) => format!("A hand on {}", words::item_name(library, id)),
            _ => "Characters that choose it".into(),
        });
    });
    if plays_on != behavior.plays_on {
        cx.edit(Edit::SetBehavior(Behavior { plays_on, ..behavior.clone() }));
    }
}
