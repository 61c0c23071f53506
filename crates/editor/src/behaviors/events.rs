//! Naming events, and firing them by hand.

use std::{fmt::Debug, hash::Hash};

use egui::{Button, Ui};
use gripwright_behavior::internal::Graph;
use gripwright_stage::BehaviorCommand;

use crate::{
    behaviors::action::BehaviorAction,
    context::editor_context::EditorContext,
    ui::widgets::{Named, row, section, text_field},
};

/// A row in which an event is typed, or chosen among those that the graph has.
pub fn event_field(
    ui: &mut Ui,
    label: &str,
    owner: impl Hash + Debug,
    graph: &Graph,
    event: &mut Option<String>,
) {
    let key = egui::Id::new((label, owner));
    let mut name = event.clone().unwrap_or_default();
    row(ui, label, |ui, label| {
        text_field(ui, key, &mut name, ui.available_width() - 42.0).labelled_by(label);
        ui.menu_button("⏷", |ui| {
            ui.selectable_value(&mut name, String::new(), "None");
            for event in graph.events() {
                ui.selectable_value(&mut name, event.into(), event);
            }
        })
        .response
        .named("Known events");
    });
    *event = Some(name).filter(|name| !name.is_empty());
}

pub fn show(cx: &EditorContext, ui: &mut Ui, graph: &Graph) {
    let names = graph.events();
    if names.is_empty() {
        return;
    }
    section(ui, "Events", true, |ui| {
        ui.horizontal_wrapped(|ui| {
            for name in names {
                let label = format!("Fire {name}");
                if ui
                    .add(Button::new(name).truncate())
                    .named(&label)
                    .on_hover_text(&label)
                    .clicked()
                {
                    cx.send(BehaviorAction::Send(BehaviorCommand::Fire(name.into())));
                }
            }
        });
    });
}
