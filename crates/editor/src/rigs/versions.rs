//! Whose version of a grip is shown, and a rig's versions as a whole.

use egui::Ui;
use gripwright_authoring::Task;
use gripwright_library::{Grip, Rig, VersionState};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::{command_widgets::command_button, theme},
};

/// Says nothing while the first rig is shown.
pub fn of_grip(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    let Some(state) = cx.version_state(grip) else { return };
    let rig = &cx.session.shown_rig().name;
    let (color, text) = match state {
        VersionState::Automatic => (
            theme::TEXT_DIM,
            format!("Refitted automatically for {rig}. An edit here changes only these hands."),
        ),
        VersionState::Corrected => (theme::GOOD, format!("Corrected for {rig}.")),
        VersionState::Outdated => {
            (theme::CAUTION, format!("Corrected for {rig}, and older than its source grip."))
        }
    };
    // Always as tall, so that the first edit moves no control from under the pointer.
    ui.allocate_ui(egui::vec2(ui.available_width(), 58.0), |ui| {
        ui.set_min_height(58.0);
        ui.colored_label(color, text);
        command_button(cx, ui, Command::ResetVersion);
    });
}

pub fn of_rig(cx: &EditorContext, ui: &mut Ui, rig: &Rig) {
    let library = cx.library();
    let is_first = rig.id == library.rig().id;
    if !is_first {
        let count =
            |state| library.grips().filter(|(_, grip)| grip.version_state(rig.id) == state).count();
        ui.weak(format!(
            "Grips on these hands: {} automatic, {} corrected, {} older than their source.",
            count(VersionState::Automatic),
            count(VersionState::Corrected),
            count(VersionState::Outdated)
        ));
    }
    if rig.id != cx.session.shown_rig().id {
        if ui.button("Show grips on these hands").clicked() {
            cx.send(SelectAction::Rig(rig.id));
        }
    } else if !is_first {
        ui.horizontal_wrapped(|ui| {
            command_button(cx, ui, Command::ResetOutdated);
            command_button(cx, ui, Command::ResetVersions);
        });
    }
    if !is_first {
        let hint =
            "These hands' versions become the source grips, which the other rigs are refitted from";
        if ui.button("Author grips on these hands").on_hover_text(hint).clicked() {
            cx.start(Task::MakeFirstRig(rig.id));
        }
    }
    if rig.id == cx.session.shown_rig().id && library.grips().any(|(_, grip)| cx.needs_refit(grip))
    {
        ui.colored_label(theme::CAUTION, "Some grips do not fit these hands.");
        command_button(cx, ui, Command::RefitAll);
    }
}
