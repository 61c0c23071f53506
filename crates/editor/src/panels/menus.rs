//! The menus.

use egui::{Align, Button, Layout, RichText, Ui};

use crate::{
    command::list::Command as C,
    context::editor_context::EditorContext,
    files::{action::FileAction, request::Leaving},
    ui::{command_widgets::menu_item, widgets::within_window},
};

pub const MENUS: [(&str, &[&[C]]); 7] = [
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
            &[C::Limits, C::StopAtSurface, C::LiveFit, C::HandAxes],
        ],
    ),
    (
        "Grip",
        &[
            &[C::AddGrip, C::AddSupport, C::AddPose],
            &[C::Mirror, C::Detach],
            &[C::FitFingers, C::Refit, C::Regenerate, C::CopyGrip],
            &[C::Approve, C::Unapprove],
            &[C::FindAim, C::ClearAim],
            &[C::ContactSheet, C::FitMissing, C::RefitAll, C::FindAllAims],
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
            &[
                C::Loop,
                C::Play,
                C::PlaySelection,
                C::Headset,
                C::HeadsetWindow,
                C::Recentre,
                C::Locomotion,
            ],
            &[C::Replay, C::OpenTake, C::Record],
            &[C::Review, C::Loopback],
        ],
    ),
    ("Help", &[&[C::Palette, C::Controls]]),
];

pub fn menu_bar(cx: &EditorContext, ui: &mut Ui) {
    egui::MenuBar::new().ui(ui, |ui| {
        ui.spacing_mut().button_padding.x = 7.0;
        for (title, groups) in MENUS {
            ui.menu_button(title, |ui| {
                ui.set_min_width(230.0);
                ui.spacing_mut().item_spacing.y = 2.0;
                within_window(ui, |ui| menu(cx, ui, groups));
            });
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let keys = C::Palette.shortcut().map(|keys| ui.ctx().format_shortcut(&keys));
            let button = Button::new(RichText::new("Find a command or a name").weak());
            if ui.add(button.shortcut_text(keys.unwrap_or_default())).clicked() {
                cx.run(C::Palette);
            }
        });
    });
}

fn menu(cx: &EditorContext, ui: &mut Ui, groups: &[&[C]]) {
    for (index, group) in groups.iter().enumerate() {
        if index > 0 {
            ui.separator();
        }
        for &command in *group {
            menu_item(cx, ui, command);
        }
        if group.contains(&C::Open) {
            recent_menu(cx, ui);
        }
    }
}

fn recent_menu(cx: &EditorContext, ui: &mut Ui) {
    ui.add_enabled_ui(!cx.recent.libraries.is_empty(), |ui| {
        ui.menu_button("Open recent", |ui| {
            for path in &cx.recent.libraries {
                if ui
                    .add(
                        Button::new(path.display().to_string())
                            .wrap_mode(egui::TextWrapMode::Extend),
                    )
                    .clicked()
                {
                    cx.send(FileAction::Leave(Leaving::Open(path.clone())));
                }
            }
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
