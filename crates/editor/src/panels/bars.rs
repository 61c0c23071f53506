//! The menus, the toolbar, the transition's scrubber and the status line.

use egui::{Align, Button, ComboBox, Layout, RichText, Slider, Ui};
use gripwright_xr::Status;

use super::{
    take::{live_status, take_timeline},
    widgets::{Named, command_button, menu_item, within_window},
};
use crate::{Editor, actions::Leaving, command::Command as C, editor::READING, theme};

/// How long a message stays in the status line, in seconds.
const NOTICE_SECONDS: f64 = 6.0;
/// How long a looping transition rests at each end.
const LOOP_REST: f32 = 0.5;

pub(super) const MENUS: [(&str, &[&[C]]); 7] = [
    (
        "File",
        &[
            &[C::New, C::NewFromStarter, C::Open],
            &[C::Save, C::SaveAs, C::Relink],
            &[C::AddProps, C::AddFolder, C::AddHands, C::ImportPose],
            &[C::Export, C::ExportAgain],
            &[C::Quit],
        ],
    ),
    (
        "Edit",
        &[
            &[C::Undo, C::Redo],
            &[C::Copy, C::Paste, C::Duplicate, C::Delete],
            &[C::PoseTool, C::MoveTool, C::TurnTool, C::GraspTool, C::AimTool, C::SurfaceTool],
            &[C::Limits, C::LiveFit, C::HandAxes],
        ],
    ),
    (
        "Grip",
        &[
            &[C::AddGrip, C::AddSupport, C::AddPose],
            &[C::Mirror, C::Detach],
            &[C::FitFingers, C::Refit, C::CopyGrip],
            &[C::FindAim, C::ClearAim],
            &[C::FitMissing, C::RefitAll, C::FindAllAims],
            &[C::ResetVersion, C::ResetOutdated, C::ResetVersions],
        ],
    ),
    ("Behaviour", &[&[C::AddBehavior, C::AddCharacter, C::AddMannequin], &[C::Try]]),
    (
        "View",
        &[
            &[C::Frame, C::FrameAll],
            &[C::Front, C::Side, C::Top, C::Opposite, C::Orthographic],
            &[C::Xray, C::Contact, C::Controller, C::BothHands, C::Plane],
            &[C::LeftHand, C::RightHand],
            &[C::SystemTheme, C::LightTheme, C::DarkTheme],
            &[C::ZoomIn, C::ZoomOut, C::ZoomReset],
        ],
    ),
    (
        "Preview",
        &[
            &[C::Loop, C::Play, C::Headset, C::HeadsetWindow, C::Recentre, C::Locomotion],
            &[C::Replay, C::OpenTake, C::Record],
            &[C::Review, C::Clone],
        ],
    ),
    ("Help", &[&[C::Palette, C::Controls]]),
];

pub fn menu_bar(editor: &mut Editor, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.set_min_width(230.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                within_window(ui, |ui| menu(editor, ui, groups));
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let keys = C::Palette.shortcut().map(|keys| ui.ctx().format_shortcut(&keys));
            let button = Button::new(RichText::new("Find a command or a name").weak());
            if ui.add(button.shortcut_text(keys.unwrap_or_default())).clicked() {
                editor.run(C::Palette);
            }
        });
    });
}

fn menu(editor: &mut Editor, ui: &mut Ui, groups: &[&[C]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        group.iter().for_each(|&command| menu_item(editor, ui, command));
        if group.contains(&C::Open) {
            recent_menu(editor, ui);
        }
    }
}

fn recent_menu(editor: &mut Editor, ui: &mut Ui) {
    ui.add_enabled_ui(!editor.recent.libraries.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in editor.recent.libraries.clone() {
                if ui
                    .add(
                        Button::new(path.display().to_string())
                            .wrap_mode(egui::TextWrapMode::Extend),
                    )
                    .clicked()
                {
                    editor.leave(Leaving::Open(path));
                }
            }
        });
    });
}

pub fn toolbar(editor: &mut Editor, ui: &mut Ui) {
    const SIDES: &[C] = &[C::LeftHand, C::RightHand];
    const PREVIEWS: &[C] = &[C::Play, C::Replay, C::Headset];
    let groups: &[&[C]] = if editor.is_posing() {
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
        rig_switch(editor, ui);
        for group in groups {
            group.iter().for_each(|&command| command_button(editor, ui, command));
            ui.add_space(7.0);
        }
    });
    ui.add_space(1.0);
}

/// Chooses the rig that grips are shown and edited on.
fn rig_switch(editor: &mut Editor, ui: &mut Ui) {
    let library = editor.library().clone();
    if library.rigs.len() < 2 {
        return;
    }
    let shown = editor.shown_rig();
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
    if chosen != editor.shown_rig().id {
        editor.after_typing(move |editor| editor.show_rig(chosen));
    }
}

pub fn timeline(editor: &mut Editor, ui: &mut Ui) {
    if editor.viewport.playback.is_some() {
        return take_timeline(editor, ui);
    }
    let shown = editor
        .compiled
        .as_ref()
        .ok()
        .zip(editor.selection.id)
        .filter(|_| editor.can(C::Loop) && editor.viewport.play.is_none());
    // A layer or a part is scrubbed from 0 to 1, over one second when it loops.
    let travel =
        editor.selection.layer.map(|_| "Layer").or(editor.selection.part.map(|_| "Travel"));
    let length = shown
        .map(|(compiled, id)| travel.map_or_else(|| compiled.transition(id).seconds(), |_| 1.0));
    if let Some(length) = length.filter(|_| editor.viewport.looping) {
        let time = ui.input(|input| input.time) % f64::from(length + 2.0 * LOOP_REST);
        editor.viewport.scrub = Some((time as f32 - LOOP_REST).clamp(0.0, length));
        ui.ctx().request_repaint();
    }
    ui.add_space(3.0);
    ui.add_enabled_ui(length.is_some(), |ui| {
        ui.horizontal(|ui| {
            let label =
                ui.label(RichText::new(travel.unwrap_or("Transition")).color(theme::TEXT_DIM)).id;
            command_button(editor, ui, C::Loop);
            let length = length.unwrap_or_default();
            let mut seconds = editor.viewport.scrub.unwrap_or(length).min(length);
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
                (editor.viewport.scrub, editor.viewport.looping) =
                    ((seconds < length).then_some(seconds), false);
            }
            ui.label(travel.map_or(format!("{seconds:.2} / {length:.2} s"), |_| {
                format!("{:.0}%", seconds * 100.0)
            }));
        });
    });
}

pub fn status_line(editor: &mut Editor, ui: &mut Ui) {
    let now = ui.input(|input| input.time);
    editor.notice.take_if(|(_, since)| now - *since > NOTICE_SECONDS);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        live_status(editor, ui);
        if let Some(headset) = &editor.headset {
            match headset.status() {
                Status::Running => ui.colored_label(theme::GOOD, "Headset: showing"),
                Status::Waiting => ui.colored_label(theme::CAUTION, "Headset: put it on"),
                _ => ui.colored_label(theme::CAUTION, "Headset: connecting"),
            };
        }
        if let Some(job) = editor.job.clone() {
            // Nothing can be shown until the library's own models are read.
            if job.label != READING && ui.small_button("Cancel").clicked() {
                editor.cancel_job();
            }
            ui.label(job.progress().map_or(format!("{}…", job.label), |(done, total)| {
                format!("{}: {done} of {total}", job.label)
            }));
            ui.spinner();
        } else if editor.saving.is_some() {
            ui.label("Saving…");
        } else if editor.shown_rig.is_refitting() {
            ui.label(format!("Refitting for {}…", editor.shown_rig().name));
            ui.spinner();
        } else if let Some((done, total)) = editor.checker.progress {
            ui.weak(format!("Checking: {done} of {total}"));
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            if let Some((text, since)) = &editor.notice {
                ui.add(egui::Label::new(RichText::new(text).color(theme::NOTICE)).truncate());
                ui.ctx().request_repaint_after_secs((since + NOTICE_SECONDS - now) as f32 + 0.05);
            }
            ui.add(
                egui::Label::new(
                    RichText::new(editor.graph.hint.unwrap_or(&editor.viewport.hint))
                        .color(theme::TEXT_DIM),
                )
                .truncate(),
            );
        });
    });
}

#[cfg(test)]
mod tests {
    use super::{C, MENUS};

    #[test]
    fn every_command_is_in_one_menu() {
        for command in C::ALL {
            let places =
                MENUS.iter().flat_map(|menu| menu.1).filter(|group| group.contains(command));
            assert_eq!(places.count(), 1, "{command:?}");
        }
    }
}
