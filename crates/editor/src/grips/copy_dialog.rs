//! The dialog that copies a grip to other props.

use egui::Ui;
use gripwright_authoring::Task;
use gripwright_runtime::Id;

use crate::{
    context::editor_context::EditorContext,
    ui::widgets::{buttons, scrolled},
};

/// Says whether the dialog is over.
pub fn copy_grip_dialog(cx: &EditorContext, ui: &mut Ui, grip: Id, onto: &mut Vec<Id>) -> bool {
    ui.heading("Copy the grip to other props");
    ui.weak(
        "It is refitted on each. It replaces a grip of the same name, unless that is approved.",
    );
    let library = cx.library();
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
        Some(0) => cx.start(Task::CopyGrip { grip, onto: onto.clone() }),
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
