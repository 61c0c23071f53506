//! When a transition is taken, and how long it blends.

use egui::{Button, Ui, vec2};
use gripwright_behavior::internal::{Comparison, Condition, Graph, Machine, Plays};

use crate::{
    behaviors::{
        events::event_field,
        graph::{
            action::GraphAction,
            selection::Pick,
            tree,
            words::{self, variable_names},
        },
    },
    context::editor_context::EditorContext,
    ui::widgets::{fine, name_choice, remove_button, row, section},
};

pub fn show(cx: &EditorContext, ui: &mut Ui, graph: &Graph, index: usize) {
    let level = cx.graph.level(graph);
    let Plays::Machine(machine) = &level.plays else { return };
    let Some(before) = machine.transitions.get(index) else { return };
    let mut after = before.clone();
    let states: Vec<String> = machine.states.iter().map(|state| state.name.clone()).collect();
    let mut from = after.from.take().unwrap_or_default();
    row(ui, "From", |ui, label| name_choice(ui, label, &mut from, &states, Some(words::ANY_STATE)));
    after.from = Some(from).filter(|from| !from.is_empty());
    row(ui, "To", |ui, label| name_choice(ui, label, &mut after.to, &states, None));
    row(ui, "Blend", |ui, label| fine(ui, &mut after.blend_s, 0.0..=60.0, " s").labelled_by(label));
    let swapped = order(ui, machine, index);

    section(ui, "When it is taken", true, |ui| {
        event_field(ui, "Event", (&level.name, index), graph, &mut after.event);
        let mut rank = 0;
        after.when.retain_mut(|when| {
            rank += 1;
            !condition(ui, if rank == 1 { "If" } else { "And if" }, graph, when)
        });
        let first = graph.variables.first();
        let add =
            row(ui, "", |ui, _| ui.add_enabled(first.is_some(), Button::new("Add condition")));
        if let Some(variable) =
            first.filter(|_| add.on_disabled_hover_text("Add a variable first").clicked())
        {
            let value = f32::midpoint(variable.range[0], variable.range[1]);
            after.when.push(Condition {
                variable: variable.name.clone(),
                is: Comparison::Above,
                value,
                for_s: 0.0,
            });
            after.event.take_if(|event| tree::is_stand_in(event));
        }
        ui.weak(match (&after.event, after.when.is_empty()) {
            (Some(_), true) => "It is taken when the event is fired.",
            (Some(_), false) => "It is taken when the event is fired while all conditions hold.",
            (None, false) => "It is taken as soon as all conditions hold.",
            (None, true) => "With no event and no condition, it is taken at once.",
        });
    });
    if after != *before {
        cx.send(GraphAction::SetTransition(index, Box::new(after)));
    }
    if let Some(other) = swapped {
        cx.send(GraphAction::SwapTransitions(index, other));
    }
}

/// Gives the transition that this one is to change places with.
fn order(ui: &mut Ui, machine: &Machine, index: usize) -> Option<usize> {
    let source = &machine.transitions[index].from;
    let all = machine.transitions.iter().enumerate();
    let rivals =
        all.filter(|(_, other)| source.is_none() || other.from.is_none() || other.from == *source);
    let rivals: Vec<usize> = rivals.map(|(index, _)| index).collect();
    let rank = rivals.iter().position(|&rival| rival == index).filter(|_| rivals.len() > 1)?;
    row(ui, "Order", |ui, _| {
        let text = ui.label(format!("{} of {}", rank + 1, rivals.len()));
        text.on_hover_text("Of the transitions that apply, the first is taken");
        let [earlier, later] =
            [("Earlier", rank.wrapping_sub(1)), ("Later", rank + 1)].map(|(name, rank)| {
                let other = rivals.get(rank).copied();
                let is_clicked = ui.add_enabled(other.is_some(), Button::new(name)).clicked();
                other.filter(|_| is_clicked)
            });
        earlier.or(later)
    })
}

/// Says whether it is to be removed.
fn condition(ui: &mut Ui, label: &str, graph: &Graph, edited: &mut Condition) -> bool {
    let is_removed = row(ui, label, |ui, label| {
        ui.allocate_ui(vec2(ui.available_width() - 32.0, 20.0), |ui| {
            name_choice(ui, label, &mut edited.variable, &variable_names(graph), None);
        });
        remove_button(ui, "Remove this condition")
    });
    row(ui, "", |ui, _| {
        let (name, other) = match edited.is {
            Comparison::Above => ("is above", Comparison::Below),
            Comparison::Below => ("is below", Comparison::Above),
        };
        let switch = ui.button(name).on_hover_text("Click for the opposite");
        if switch.clicked() {
            edited.is = other;
        }
        fine(ui, &mut edited.value, -1e9..=1e9, "").labelled_by(switch.id);
        let label = ui.label("for").id;
        let held = fine(ui, &mut edited.for_s, 0.0..=3600.0, " s").labelled_by(label);
        held.on_hover_text("How long it must have been so");
    });
    is_removed
}

/// The transitions from a state, or from any state, in the order that they are tried.
pub fn leaving(cx: &EditorContext, ui: &mut Ui, graph: &Graph, from: Option<&str>) {
    let Plays::Machine(machine) = &cx.graph.level(graph).plays else { return };
    let all = machine.transitions.iter().enumerate();
    let mut outgoing = all.filter(|(_, outgoing)| outgoing.from.as_deref() == from).peekable();
    section(ui, "Transitions", true, |ui| {
        if outgoing.peek().is_none() {
            ui.weak("None yet. Drag from the dot on its box to a state.");
        }
        for (index, outgoing) in outgoing {
            let text = format!("To {}: {}", outgoing.to, words::cause(outgoing));
            if ui.add(Button::new(text).truncate().frame_when_inactive(false)).clicked() {
                cx.send(GraphAction::Pick(Pick::Transition(index)));
            }
        }
    });
}
