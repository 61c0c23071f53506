//! A behaviour's script.

use egui::{Label, RichText, Ui};
use gripwright_library::{Behavior, ModelRef};

use crate::{
    behaviors::{action::BehaviorAction, graph::words},
    context::editor_context::EditorContext,
    files::{action::FileAction, request::FilePurpose},
    ui::widgets::{remove_button, row, section},
};

pub fn show(cx: &EditorContext, ui: &mut Ui, behavior: &Behavior) {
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
                    cx.send(BehaviorAction::SetScript(behavior.id, None));
                }
            }),
        }
        ui.horizontal(|ui| {
            if let Some(ModelRef::File(path)) = &behavior.script {
                let hint = "Open it in your text editor. It is read again whenever you save it.";
                if ui.button("Edit").on_hover_text(hint).clicked() {
                    cx.send(BehaviorAction::OpenScript(path.clone()));
                }
            } else {
                let label = if behavior.script.is_some() {
                    "Make a copy to edit…"
                } else {
                    "New script…"
                };
                if ui.button(label).clicked() {
                    cx.send(FileAction::Ask(FilePurpose::NewScript(behavior.id)));
                }
            }
            if ui.button("Choose a script…").clicked() {
                cx.send(FileAction::Ask(FilePurpose::ChooseScript(behavior.id)));
            }
        });
    });
}

/// The line of the shown behaviour's script that an error names.
pub fn quote(cx: &EditorContext, ui: &mut Ui, line: Option<u32>) {
    let text = cx.shown_behavior().and_then(|behavior| cx.script_text(behavior));
    let Some((number, text)) = line.zip(text) else { return };
    if let Some(line) = text.lines().nth(number.saturating_sub(1) as usize) {
        let line = words::shortened(line.trim(), 200);
        ui.add(Label::new(RichText::new(format!("{number}  {line}")).code()).truncate());
    }
}
