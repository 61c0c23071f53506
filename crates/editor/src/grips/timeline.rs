//! The scrubber of a transition, a layer or a part's travel.

use egui::{RichText, Slider, Ui};

use crate::{
    command::list::Command as C,
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::{command_widgets::command_button, theme},
};

/// How long a looping transition rests at each end.
const LOOP_REST: f32 = 0.5;

pub fn transition_timeline(cx: &EditorContext, ui: &mut Ui) {
    let shown =
        cx.compiled().zip(cx.selection.id).filter(|_| cx.can(C::Loop) && !cx.modes.is_playing);
    // A layer or a part is scrubbed from 0 to 1, over one second when it loops.
    let travel = cx.selection.layer.map(|_| "Layer").or(cx.selection.part.map(|_| "Travel"));
    let length = shown
        .map(|(compiled, id)| travel.map_or_else(|| compiled.transition(id).seconds(), |_| 1.0));
    let mut scrub = cx.view.scrub;
    if let Some(length) = length.filter(|_| cx.view.looping) {
        let time = ui.input(|input| input.time) % f64::from(length + 2.0 * LOOP_REST);
        scrub = Some((time as f32 - LOOP_REST).clamp(0.0, length));
        cx.send(SelectAction::Scrub { seconds: scrub, looping: true });
        ui.ctx().request_repaint();
    }
    ui.add_space(3.0);
    ui.add_enabled_ui(length.is_some(), |ui| {
        ui.horizontal(|ui| {
            let label =
                ui.label(RichText::new(travel.unwrap_or("Transition")).color(theme::TEXT_DIM)).id;
            command_button(cx, ui, C::Loop);
            let length = length.unwrap_or_default();
            let mut seconds = scrub.unwrap_or(length).min(length);
            ui.spacing_mut().slider_width = (ui.available_width() - 92.0).max(40.0);
            if ui
                .add(
                    Slider::new(&mut seconds, 0.0..=length.max(1e-6))
                        .show_value(false)
                        .smart_aim(false),
                )
                .labelled_by(label)
                .changed()
            {
                cx.send(SelectAction::Scrub {
                    seconds: (seconds < length).then_some(seconds),
                    looping: false,
                });
            }
            ui.label(travel.map_or(format!("{seconds:.2} / {length:.2} s"), |_| {
                format!("{:.0}%", seconds * 100.0)
            }));
        });
    });
}
