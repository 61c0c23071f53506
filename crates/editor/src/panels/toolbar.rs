//! The row of tools above the viewport.

use egui::{ComboBox, Ui};

use crate::{
    command::list::Command as C,
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::{command_widgets::command_button, widgets::Named},
};

pub fn toolbar(cx: &EditorContext, ui: &mut Ui) {
    const SIDES: &[C] = &[C::LeftHand, C::RightHand];
    const PREVIEWS: &[C] = &[C::Play, C::Replay, C::Headset];
    let groups: &[&[C]] = if cx.is_posing() {
        &[
            SIDES,
            &[C::PoseTool, C::MoveTool, C::TurnTool, C::GraspTool],
            &[C::Mirror, C::FitFingers],
            &[C::Xray, C::Contact, C::Controller],
            PREVIEWS,
        ]
    } else {
        &[SIDES, &[C::Try], PREVIEWS]
    };
    ui.add_space(3.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 6.0;
        rig_switch(cx, ui);
        for group in groups {
            for &command in *group {
                command_button(cx, ui, command);
            }
            ui.add_space(7.0);
        }
    });
    ui.add_space(1.0);
}

/// Chooses the rig that grips are shown and edited on.
fn rig_switch(cx: &EditorContext, ui: &mut Ui) {
    let library = cx.library();
    if library.rigs.len() < 2 {
        return;
    }
    let shown = cx.session.shown_rig();
    let mut chosen = shown.id;
    let list =
        ComboBox::from_id_salt("shown rig").width(120.0).truncate().selected_text(&shown.name);
    let list = ui.allocate_ui(egui::vec2(130.0, ui.spacing().interact_size.y), |ui| {
        list.show_ui(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for rig in &library.rigs {
                ui.selectable_value(&mut chosen, rig.id, &rig.name);
            }
        })
    });
    list.inner
        .response
        .named("Shown hands")
        .on_hover_text("Show and edit the grips as these hands play them");
    ui.add_space(7.0);
    if chosen != cx.session.shown_rig().id {
        cx.send_after_typing(SelectAction::Rig(chosen));
    }
}
