//! A behaviour's script.

use egui::{Label, RichText, Ui};
use gripwright_library::{Behavior, ModelRef};

use crate::{
    Editor,
    actions::FilePurpose,
    panels::widgets::{remove_button, row, section},
};

pub fn show(editor: &mut Editor, ui: &mut Ui, behavior: &Behavior) {
    section(ui, "Script", true, |ui| {
        let name = behavior.script.as_ref().map(|script| match script {
            ModelRef::File(path) => {
                (path.file_name().unwrap_or_default().display().to_string(), script)
            }
            ModelRef::Builtin(_) => (format!("{} (built in)", script.stem()), script),
        });
        match name {
            None => drop(ui.weak("States can call the functions of a Lua file.")),
            Some((name, script)) => row(ui, "File", |ui, _| {
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() - 32.0);
                    ui.add(Label::new(name).truncate()).on_hover_text(script.to_string());
                });
                if remove_button(ui, "Use no script") {
                    editor.set_script(behavior.id, None);
                }
            }),
        }
        ui.horizontal(|ui| {
            if let Some(ModelRef::File(path)) = &behavior.script {
                let hint = "Open it in your text editor. It is read again whenever you save it.";
                if ui.button("Edit").on_hover_text(hint).clicked() {
                    editor.open_script(path);
                }
            } else {
                let label = if behavior.script.is_some() {
                    "Make a copy to edit…"
                } else {
                    "New script…"
                };
                if ui.button(label).clicked() {
                    editor.ask_for_file(FilePurpose::NewScript(behavior.id));
                }
            }
            if ui.button("Choose a script…").clicked() {
                editor.ask_for_file(FilePurpose::ChooseScript(behavior.id));
            }
        });
    });
}

/// The line of the shown behaviour's script that an error names.
pub fn quote(editor: &Editor, ui: &mut Ui, line: Option<u32>) {
    let text = editor.shown_behavior().and_then(|behavior| editor.script_text(behavior));
    let Some((number, text)) = line.zip(text) else { return };
    if let Some(line) = text.lines().nth(number.saturating_sub(1) as usize) {
        let line = crate::graph::words::shortened(line.trim(), 200);
        ui.add(Label::new(RichText::new(format!("{number}  {line}")).code()).truncate());
    }
}
