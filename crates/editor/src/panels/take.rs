//! A take's timeline, and the status line's word on recording and reviews.

use egui::{Button, RichText, Slider, Ui};
use gripwright_runtime::{Side, internal::hand_state};

use super::widgets::{Named, command_button};
use crate::{Editor, command::Command, theme};

/// Takes the place of the transition's scrubber while a take is shown.
pub fn take_timeline(editor: &mut Editor, ui: &mut Ui) {
    let Some(playback) = &mut editor.viewport.playback else { return };
    let (length, frames) = (playback.replay.take().seconds(), playback.replay.take().frames());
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
                editor.pose_from_take(side);
            }
        }
        command_button(editor, ui, Command::OpenTake);
        command_button(editor, ui, Command::Record);
        ui.add(egui::Label::new(RichText::new(about).color(theme::TEXT_DIM)).truncate());
    });
    ui.add_space(1.0);
}

/// Nothing, unless one of the two is going on. It is laid out from the right.
pub fn live_status(editor: &mut Editor, ui: &mut Ui) {
    if let Some(seconds) = editor.takes.recorder.as_ref().map(|recorder| recorder.seconds()) {
        if ui.small_button("Stop").clicked() {
            editor.set_recording(false);
        }
        ui.colored_label(theme::BAD, format!("Recording {seconds:.0} s"));
    }
    if let Some(others) = editor.review().map(|review| review.members().len()) {
        let text = RichText::new(format!("Review: {} in", others + 1)).color(theme::GOOD);
        editor.review.is_open |= ui.add(Button::new(text).small()).clicked();
    }
}
