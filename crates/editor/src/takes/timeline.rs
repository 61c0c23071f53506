//! A take's timeline.

use egui::{Button, RichText, Slider, Ui};
use gripwright_runtime::{Side, internal::hand_state};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    takes::{action::TakeAction, playback::TakePlayback},
    ui::{command_widgets::command_button, theme, widgets::Named},
};

/// Takes the place of the transition's scrubber while a take is shown.
pub fn take_timeline(cx: &EditorContext, playback: &mut TakePlayback, ui: &mut Ui) {
    let length = playback.replay.take().seconds();
    let frames = playback.replay.take().frames();
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        let label = if playback.is_playing { "Pause" } else { "Resume" };
        playback.is_playing ^= ui.add_sized([68.0, 20.0], Button::new(label)).clicked();
        ui.spacing_mut().slider_width = (ui.available_width() - 112.0).max(40.0);
        let slider = Slider::new(&mut playback.seconds, 0.0..=length.max(1e-6));
        let slider = ui.add(slider.show_value(false).smart_aim(false).trailing_fill(true));
        playback.is_playing &= !slider.is_pointer_button_down_on();
        slider.named("Time in the take");
        ui.label(format!("{:.2} / {length:.2} s", playback.seconds));
    });
    let about = format!("{}: frame {} of {frames}", playback.name, playback.replay.played());
    let is_there = Side::ALL.map(|side| hand_state(playback.shown().hand(side)).is_some());
    ui.horizontal(|ui| {
        for side in Side::ALL {
            let button =
                ui.add_enabled(is_there[side as usize], Button::new(format!("Pose from {side}")));
            if button.on_hover_text("Add this hand's shape in this frame to the library").clicked()
            {
                cx.send(TakeAction::AddPose(side));
            }
        }
        command_button(cx, ui, Command::OpenTake);
        command_button(cx, ui, Command::Record);
        ui.add(egui::Label::new(RichText::new(about).color(theme::TEXT_DIM)).truncate());
    });
    ui.add_space(1.0);
}
