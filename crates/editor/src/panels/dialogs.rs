//! Questions and messages that the author must answer before going on.

use std::mem::Discriminant;

use egui::{Key, Modal, Ui};

use crate::{
    context::editor_context::EditorContext,
    dialog::Dialog,
    export::{dialog::export_dialog, exports::Exports},
    files::{action::FileAction, pose_dialog::pose_dialog, questions::file_question},
    grips::{contact_sheet, copy_dialog::copy_grip_dialog},
    headset::action::HeadsetAction,
    panels::{palette::Palette, shortcuts},
    props::sizes::{self, size_dialog},
    ui::widgets::{buttons, scrolled, within_window},
};

#[derive(Default)]
pub struct Dialogs {
    /// The kind of dialog that was left open in the last frame.
    last_shown: Option<Discriminant<Dialog>>,
    palette: Palette,
}

impl Dialogs {
    /// Gives the dialog back unless it is over.
    pub fn show(
        &mut self,
        cx: &EditorContext,
        exports: &mut Exports,
        dialog: Option<Dialog>,
    ) -> Option<Dialog> {
        let last_shown = self.last_shown.take();
        let mut dialog = dialog?;
        let ctx = &cx.egui;
        let kind = std::mem::discriminant(&dialog);
        if last_shown != Some(kind) {
            self.palette = Palette::default();
            // The key that led to a dialog does not answer it too.
            ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
        }
        let shown = modal(ctx, &dialog).show(ctx, |ui| {
            ui.set_width(width(&dialog).min(ctx.content_rect().width() - 64.0));
            ui.spacing_mut().item_spacing.y = 8.0;
            within_window(ui, |ui| contents(cx, exports, &mut self.palette, ui, &mut dialog))
                || ui.input(|input| input.key_pressed(Key::Escape))
        });
        let is_dismissed = matches!(dialog, Dialog::Palette | Dialog::Controls)
            && shown.backdrop_response.clicked();
        if shown.inner || is_dismissed {
            ctx.request_repaint();
            return None;
        }
        self.last_shown = Some(kind);
        Some(dialog)
    }
}

fn width(dialog: &Dialog) -> f32 {
    match dialog {
        Dialog::Controls => shortcuts::WIDTH,
        Dialog::Sizes(_) => sizes::WIDTH,
        Dialog::ContactSheet(_) => contact_sheet::WIDTH,
        // The import's buttons take this much in a row.
        Dialog::Palette | Dialog::Import(_) => 520.0,
        _ => 460.0,
    }
}

fn modal(ctx: &egui::Context, dialog: &Dialog) -> Modal {
    let id = egui::Id::new(("dialog", std::mem::discriminant(dialog)));
    let frame = egui::Frame::popup(&ctx.global_style());
    match dialog {
        // Its field stays in place while its list grows and shrinks.
        Dialog::Palette => {
            let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 64.0]);
            Modal::new(id).area(area).frame(frame.inner_margin(8))
        }
        _ => Modal::new(id).frame(frame.inner_margin(16)),
    }
}

/// Says whether the dialog is over.
fn contents(
    cx: &EditorContext,
    exports: &mut Exports,
    palette: &mut Palette,
    ui: &mut Ui,
    dialog: &mut Dialog,
) -> bool {
    match dialog {
        Dialog::Message { title, text } => {
            ui.heading(*title);
            scrolled(ui, |ui| drop(ui.add(egui::Label::new(text.as_str()).selectable(true))));
            buttons(ui, &["OK"]).is_some() || ui.input(|input| input.key_pressed(Key::Enter))
        }
        Dialog::Unsaved(leaving) => {
            ui.heading(format!("Save the changes to {}?", cx.document_name()));
            ui.label("They are lost if you do not.");
            let choice = buttons(ui, &["Save", "Don't save", "Cancel"]);
            match choice {
                Some(0) => cx.send(FileAction::Save(Some(leaving.clone()))),
                Some(1) => cx.send(FileAction::LeaveUnsaved(leaving.clone())),
                _ => {}
            }
            choice.is_some()
        }
        Dialog::File(question) => file_question(cx, ui, question),
        Dialog::HeadsetFailed(error) => {
            ui.heading("No headset");
            ui.label(error.to_string());
            ui.weak("Your library is as you left it.");
            buttons(ui, &["Reconnect", "Close"])
                .inspect(|&choice| cx.send(HeadsetAction::Switch(choice == 0)))
                .is_some()
        }
        Dialog::SystemFiles => {
            ui.label("Choose in the file dialog.");
            false
        }
        Dialog::Files(browser) => {
            ui.heading(browser.request.title);
            browser
                .show(ui)
                .map(|path| {
                    cx.send(FileAction::Chosen(
                        browser.request.purpose.clone(),
                        path.into_iter().collect(),
                    ))
                })
                .is_some()
        }
        Dialog::Import(choice) => pose_dialog(cx, ui, choice),
        Dialog::CopyGrip { grip, onto } => copy_grip_dialog(cx, ui, *grip, onto),
        Dialog::Sizes(table) => size_dialog(cx, ui, table),
        Dialog::ContactSheet(sheet) => contact_sheet::contact_sheet(cx, ui, sheet),
        Dialog::Export => export_dialog(cx, exports, ui),
        Dialog::Controls => shortcuts::show(cx, ui),
        Dialog::Palette => palette.show(cx, ui),
    }
}
