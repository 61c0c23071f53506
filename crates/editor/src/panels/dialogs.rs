//! Questions and messages that the author must answer before going on.

use egui::{Button, Key, Modal, ScrollArea, Ui};
use gripwright_runtime::Id;
use gripwright_xr::XrError;

use super::{ImportChoice, palette::Palette, shortcuts, widgets::within_window};
use crate::{Editor, actions::Leaving, file_dialog::Browser, theme};

pub enum Dialog {
    Message {
        title: &'static str,
        text: String,
    },
    Unsaved(Leaving),
    File(super::FileQuestion),
    HeadsetFailed(XrError),
    /// The system's file dialog is open.
    SystemFiles,
    Files(Browser),
    Import(ImportChoice),
    CopyGrip {
        grip: Id,
        onto: Vec<Id>,
    },
    Sizes(super::SizeTable),
    Export,
    Controls,
    Palette(Palette),
}

impl Dialog {
    fn width(&self) -> f32 {
        match self {
            Self::Controls => shortcuts::WIDTH,
            Self::Sizes(_) => super::sizes::WIDTH,
            // The import's buttons take this much in a row.
            Self::Palette(_) | Self::Import(_) => 520.0,
            _ => 460.0,
        }
    }
}

fn modal(ctx: &egui::Context, dialog: &Dialog) -> Modal {
    let id = egui::Id::new(("dialog", std::mem::discriminant(dialog)));
    let frame = egui::Frame::popup(&ctx.global_style());
    match dialog {
        // Its field stays in place while its list grows and shrinks.
        Dialog::Palette(_) => {
            let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 64.0]);
            Modal::new(id).area(area).frame(frame.inner_margin(8))
        }
        _ => Modal::new(id).frame(frame.inner_margin(16)),
    }
}

pub fn dialog(editor: &mut Editor) {
    let Some(mut dialog) = editor.dialog.take() else {
        editor.dialog_is_new = true;
        return;
    };
    if std::mem::take(&mut editor.dialog_is_new) {
        // The key that led to a dialog does not answer it too.
        editor.ctx.input_mut(|input| input.consume_key(egui::Modifiers::NONE, Key::Enter));
    }
    let ctx = editor.ctx.clone();
    let shown = modal(&ctx, &dialog).show(&ctx, |ui| {
        ui.set_width(dialog.width().min(ctx.content_rect().width() - 64.0));
        ui.spacing_mut().item_spacing.y = 8.0;
        within_window(ui, |ui| contents(editor, ui, &mut dialog))
            || ui.input(|input| input.key_pressed(Key::Escape))
    });
    let is_dismissed = matches!(dialog, Dialog::Palette(_) | Dialog::Controls)
        && shown.backdrop_response.clicked();
    if shown.inner || is_dismissed {
        editor.ctx.request_repaint();
    } else {
        editor.dialog.get_or_insert(dialog);
    }
}

/// A row of buttons, of which the first is the usual answer, and which was clicked.
pub(super) fn buttons(ui: &mut Ui, labels: &[&str]) -> Option<usize> {
    ui.add_space(4.0);
    let row = ui.horizontal_wrapped(|ui| {
        let clicked = labels.iter().enumerate().filter(|&(index, &label)| {
            let button = Button::new(label);
            ui.add(if index == 0 { button.fill(theme::ACCENT) } else { button }).clicked()
        });
        clicked.fold(None, |_, (index, _)| Some(index))
    });
    row.inner
}

pub(super) fn scrolled(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ScrollArea::vertical()
        .min_scrolled_height(340.0)
        .max_height(340.0)
        .auto_shrink([false, true])
        .show(ui, contents);
}

/// Says whether the dialog is over.
fn contents(editor: &mut Editor, ui: &mut Ui, dialog: &mut Dialog) -> bool {
    match dialog {
        Dialog::Message { title, text } => {
            ui.heading(*title);
            scrolled(ui, |ui| drop(ui.add(egui::Label::new(text.as_str()).selectable(true))));
            buttons(ui, &["OK"]).is_some() || ui.input(|input| input.key_pressed(Key::Enter))
        }
        Dialog::Unsaved(leaving) => {
            ui.heading(format!("Save the changes to {}?", editor.document_name()));
            ui.label("They are lost if you do not.");
            let choice = buttons(ui, &["Save", "Don't save", "Cancel"]);
            match choice {
                Some(0) => editor.save(Some(leaving.clone())),
                Some(1) => editor.leave_now(leaving.clone()),
                _ => {}
            }
            choice.is_some()
        }
        Dialog::File(question) => question.show(editor, ui),
        Dialog::HeadsetFailed(error) => {
            ui.heading("No headset");
            ui.label(error.to_string());
            ui.weak("Your library is as you left it.");
            buttons(ui, &["Reconnect", "Close"])
                .inspect(|&choice| editor.set_headset(choice == 0))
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
                    editor.files_chosen(browser.request.purpose.clone(), path.into_iter().collect())
                })
                .is_some()
        }
        Dialog::Import(choice) => choice.show(editor, ui),
        Dialog::CopyGrip { grip, onto } => copy_grip(editor, ui, *grip, onto),
        Dialog::Sizes(table) => table.show(editor, ui),
        Dialog::Export => super::export::export(editor, ui),
        Dialog::Controls => shortcuts::show(editor, ui),
        Dialog::Palette(palette) => palette.show(editor, ui),
    }
}

fn copy_grip(editor: &mut Editor, ui: &mut Ui, grip: Id, onto: &mut Vec<Id>) -> bool {
    ui.heading("Copy the grip to other props");
    ui.weak(
        "It is refitted on each. It replaces a grip of the same name, unless that is approved.",
    );
    let library = editor.library().clone();
    let others =
        || library.props.iter().filter(|prop| prop.grips.iter().all(|other| other.id != grip));
    scrolled(ui, |ui| {
        for prop in others() {
            let mut chosen = onto.contains(&prop.id);
            if ui.checkbox(&mut chosen, &prop.name).changed() {
                onto.retain(|&id| id != prop.id);
                onto.extend(chosen.then_some(prop.id));
            }
        }
    });
    match buttons(ui, &["Copy", "Choose all", "Choose those without a grip", "Cancel"]) {
        Some(0) => editor.copy_grip(grip, onto.clone()),
        Some(3) => {}
        choice => {
            if choice.is_some() {
                *onto = others()
                    .filter(|prop| choice == Some(1) || prop.grips.is_empty())
                    .map(|prop| prop.id)
                    .collect();
            }
            return false;
        }
    }
    true
}
