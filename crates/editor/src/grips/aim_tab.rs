//! Which way a grip's prop points.

use egui::Ui;
use gripwright_library::Grip;
use gripwright_runtime::internal::{AimAxes, ControllerKind};

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    grips::aim_guide::{AimGuide, set_aim},
    selecting::action::SelectAction,
    ui::{
        command_widgets::command_button,
        theme,
        widgets::{choice, direction, row},
    },
};

/// One line on how the prop sits, if it is one that points.
pub fn summary(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    let measured = cx.checks().measured(grip.id, cx.selection.side);
    let Some(metrics) = measured.and_then(|measured| measured.aim) else { return };
    let is_lacking = !metrics.is_set && !grip.aims.is_authored;
    let color = if is_lacking { theme::CAUTION } else { theme::TEXT_DIM };
    ui.colored_label(color, format!("The prop is {metrics}."));
    if is_lacking && cx.is_on(Command::AimTool) != Some(true) {
        command_button(cx, ui, Command::FindAim);
    }
}

pub fn show(cx: &EditorContext, ui: &mut Ui, grip: &Grip) {
    ui.add_space(4.0);
    ui.weak("While a controller carries the prop, hand and prop turn until these directions match its aim. A tracked hand is not turned.");
    let mut controller = cx.options.controller;
    row(ui, "Controller", |ui, label| {
        choice(ui, label, &mut controller, ControllerKind::ALL, |kind| kind.label().into());
    });
    if controller != cx.options.controller {
        cx.send(SelectAction::Controller(controller));
    }
    if let Some(AimGuide { aim: before, .. }) = AimGuide::of(cx) {
        let AimAxes { mut forward, mut up } = before;
        direction(ui, "Forward", &mut forward);
        direction(ui, "Up", &mut up);
        if forward != before.forward {
            set_aim(cx, before.with_forward(forward));
        } else if up != before.up {
            match AimAxes::new(forward, up) {
                Some(aim) => set_aim(cx, aim),
                None => cx.set_status("Up cannot lie along forward."),
            }
        }
    }
    ui.horizontal_wrapped(|ui| {
        command_button(cx, ui, Command::FindAim);
        command_button(cx, ui, Command::ClearAim);
    });
    ui.weak(match (grip.aims.get(cx.selection.side), grip.aims.is_authored) {
        (Some(_), true) => "You set this aim, so no fit replaces it.",
        (Some(_), false) => "Found from the prop's shape. A new grasp finds it again.",
        (None, _) => {
            "This hand has no aim. The arrows show where the controller points; drag one to set it."
        }
    });
    summary(cx, ui, grip);
}
