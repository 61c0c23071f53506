//! The line at the foot of the window.

use egui::{Align, Button, Label, Layout, RichText, Ui};

use crate::{
    command::list::Command, context::editor_context::EditorContext, editing::action::EditAction,
    takes::action::TakeAction, ui::theme,
};

/// How long a message stays in the status line, in seconds.
const NOTICE_SECONDS: f64 = 6.0;

/// What each feature shows in the status line.
pub struct FeatureStatus<'a> {
    /// What the mouse will do.
    pub hint: &'a str,
    pub headset: Option<gripwright_xr::Status>,
    pub recorded_seconds: Option<f64>,
    /// How many others are in the review.
    pub reviewers: Option<usize>,
}

pub fn status_line(cx: &EditorContext, ui: &mut Ui, status: &FeatureStatus<'_>) {
    let now = ui.input(|input| input.time);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        live_features(cx, ui, status);
        progress(cx, ui);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if let Some((text, since)) =
                cx.notice.as_ref().filter(|(_, since)| now - since <= NOTICE_SECONDS)
            {
                ui.add(Label::new(RichText::new(text).color(theme::NOTICE)).truncate());
                ui.ctx().request_repaint_after_secs((since + NOTICE_SECONDS - now) as f32 + 0.05);
            }
            ui.add(Label::new(RichText::new(status.hint).color(theme::TEXT_DIM)).truncate());
        });
    });
}

fn live_features(cx: &EditorContext, ui: &mut Ui, status: &FeatureStatus<'_>) {
    use gripwright_xr::Status;
    if let Some(seconds) = status.recorded_seconds {
        if ui.small_button("Stop").clicked() {
            cx.send(TakeAction::StopRecording);
        }
        ui.colored_label(theme::BAD, format!("Recording {seconds:.0} s"));
    }
    if let Some(others) = status.reviewers {
        let text = RichText::new(format!("Review: {} in", others + 1)).color(theme::GOOD);
        if ui.add(Button::new(text).small()).clicked() && !cx.options.shows_review {
            cx.run(Command::Review);
        }
    }
    if let Some(headset) = &status.headset {
        match headset {
            Status::Running => ui.colored_label(theme::GOOD, "Headset: showing"),
            Status::Waiting => ui.colored_label(theme::CAUTION, "Headset: put it on"),
            _ => ui.colored_label(theme::CAUTION, "Headset: connecting"),
        };
    }
}

fn progress(cx: &EditorContext, ui: &mut Ui) {
    let session = &cx.session;
    if let Some(job) = session.job() {
        // Nothing can be shown until the library's own models are read.
        if !session.is_reading_models() && ui.small_button("Cancel").clicked() {
            cx.send(EditAction::CancelJob);
        }
        ui.label(match job.progress() {
            Some((done, total)) => format!("{}: {done} of {total}", job.label),
            None => format!("{}…", job.label),
        });
        ui.spinner();
    } else if session.is_saving() {
        ui.label("Saving…");
    } else if session.is_refitting() {
        ui.label(format!("Refitting for {}…", session.shown_rig().name));
        ui.spinner();
    } else if let Some((done, total)) = session.checks().progress {
        ui.weak(format!("Checking: {done} of {total}"));
    }
}
