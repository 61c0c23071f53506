//! What the author is asked about a library's file, and about the files that it refers to.

use std::{path::PathBuf, time::Duration};

use egui::{Key, Label, RichText, Ui};
use gripwright_library::{RecoveryFile, file_stem};

use crate::{
    context::editor_context::EditorContext,
    dialog::FileQuestion,
    files::{
        action::FileAction,
        request::{FilePurpose, Leaving},
    },
    ui::widgets::{Named, buttons, scrolled},
};

/// Says whether it has been answered.
pub fn file_question(cx: &EditorContext, ui: &mut Ui, question: &mut FileQuestion) -> bool {
    match question {
        FileQuestion::ChangedOnDisk { then } => changed_on_disk(cx, ui, then),
        FileQuestion::NotSaved { cause, then } => not_saved(cx, ui, cause, then),
        FileQuestion::Recover(files) => recover(cx, ui, files),
        FileQuestion::Missing { missing, note } => relink(cx, ui, missing, note.as_deref()),
    }
}

fn changed_on_disk(cx: &EditorContext, ui: &mut Ui, then: &mut Option<Leaving>) -> bool {
    ui.heading(format!("{} has changed on disk", cx.document_name()));
    ui.label("Something else wrote the file after it was opened here.");
    ui.weak("Overwriting keeps their version in a file beside it. Reloading can be undone.");
    let choice = buttons(ui, &["Save as…", "Overwrite the file", "Reload", "Cancel"]);
    match choice {
        Some(0) => cx.send(FileAction::Ask(FilePurpose::SaveAs(then.take()))),
        Some(1) => cx.send(FileAction::Overwrite(then.take())),
        Some(2) => cx.send(FileAction::Reload),
        _ => {}
    }
    choice.is_some()
}

fn not_saved(cx: &EditorContext, ui: &mut Ui, cause: &str, then: &mut Option<Leaving>) -> bool {
    ui.heading(format!("{} was not saved", cx.document_name()));
    ui.add(Label::new(cause).selectable(true));
    ui.weak("The file is as it was, and your edits are still here.");
    let choice = buttons(ui, &["Save as…", "Close"]);
    if choice == Some(0) {
        cx.send(FileAction::Ask(FilePurpose::SaveAs(then.take())));
    }
    choice.is_some()
}

fn recover(cx: &EditorContext, ui: &mut Ui, files: &mut Vec<RecoveryFile>) -> bool {
    let Some(file) = files.first() else { return true };
    let path = file.origin.as_ref().map(|origin| origin.path());
    let name = path.map_or_else(|| "Untitled".into(), file_stem);
    ui.heading(format!("Recover the unsaved work on {name}?"));
    let age = in_words(file.written.elapsed().unwrap_or_default());
    ui.label(format!("An editor ended without saving it. Its last edit was {age} ago."));
    if let Some(path) = &path {
        ui.weak(path.display().to_string());
    }
    let entered = ui.input(|input| input.key_pressed(Key::Enter)).then_some(0);
    let Some(choice) = buttons(ui, &["Recover", "Later", "Delete the work"]).or(entered) else {
        return false;
    };
    let file = files.remove(0);
    match choice {
        0 => cx.send(FileAction::Recover(file)),
        1 => cx.send(FileAction::OfferRecovery(std::mem::take(files))),
        _ => {
            file.discard();
            cx.send(FileAction::OfferRecovery(std::mem::take(files)));
        }
    }
    true
}

fn in_words(age: Duration) -> String {
    let units = [(86_400, "day"), (3600, "hour"), (60, "minute")];
    match units
        .into_iter()
        .map(|(size, unit)| (age.as_secs() / size, unit))
        .find(|count| count.0 > 0)
    {
        None => "less than a minute".into(),
        Some((1, unit)) => format!("1 {unit}"),
        Some((count, unit)) => format!("{count} {unit}s"),
    }
}

fn relink(cx: &EditorContext, ui: &mut Ui, missing: &[PathBuf], note: Option<&str>) -> bool {
    ui.heading(match missing.len() {
        1 => "1 file is missing".into(),
        count => format!("{count} files are missing"),
    });
    ui.label(note.unwrap_or("Every grip is kept. Locate one file, and those near it follow."));
    let mut purpose = None;
    scrolled(ui, |ui| {
        for file in missing {
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            ui.horizontal(|ui| {
                if ui.button("Locate…").named(format_args!("Locate {name}")).clicked() {
                    purpose = Some(FilePurpose::Locate(file.clone()));
                }
                ui.add(Label::new(RichText::new(name).strong()).truncate());
                let folder = file.parent().unwrap_or(file).display();
                ui.add(Label::new(RichText::new(format!("was in {folder}")).weak()).truncate());
            });
        }
    });
    let choice = buttons(ui, &["Search a folder…", "Later"]);
    let purpose = purpose.or((choice == Some(0)).then_some(FilePurpose::SearchFolder));
    purpose.map(|purpose| cx.send(FileAction::Ask(purpose))).is_some() || choice.is_some()
}
