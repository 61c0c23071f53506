//! What is done to all the selected props and grips at once.

use egui::Ui;
use gripwright_authoring::Task;
use gripwright_library::{Aims, Edit, GripEdit};
use gripwright_runtime::Id;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    editing::apply::{change_library, delete},
    rigs::reset::reset_versions,
    ui::command_widgets::command_button,
};

/// Those that would change or delete a grip leave an approved one alone.
pub fn run_on_selection(cx: &mut EditorContext, command: Command) {
    let all: Vec<Id> = cx.selected_grips().map(|grip| grip.id).collect();
    let unapproved = cx.selected_grips().filter(|grip| !grip.approved);
    let unapproved: Vec<Id> = unapproved.map(|grip| grip.id).collect();
    let no_aim = || GripEdit::Aims(Aims { sides: [None; 2], is_authored: true });
    match command {
        Command::Approve => edit_each(cx, "approve", "Grips approved", &unapproved, |id| {
            Edit::SetApproved(id, true)
        }),
        Command::Unapprove => edit_each(cx, "approval", "Approvals withdrawn", &all, |id| {
            Edit::SetApproved(id, false)
        }),
        Command::FitMissing => cx.start(Task::FitMissing(cx.selected_props())),
        Command::Refit => cx.start(Task::RefitFailing(all)),
        Command::Regenerate => cx.start(Task::RegenerateGrasps(unapproved)),
        Command::Mirror => {
            cx.start(Task::MirrorGrips { grips: unapproved, from: cx.selection.side })
        }
        Command::Detach => edit_each(cx, "detach", "Grips detached", &unapproved, Edit::Detach),
        Command::FindAim => cx.start(Task::FindAimsAgain(unapproved)),
        Command::ClearAim => {
            edit_each(cx, "aim", "Aims cleared", &unapproved, |id| Edit::Grip(id, no_aim()))
        }
        Command::ResetVersion => reset_versions(cx, |grip| unapproved.contains(&grip.id)),
        Command::Delete => {
            // A grip goes before its prop.
            let mut ids = cx.selected_ids();
            let library = cx.library();
            let approved = || library.grips().filter(|(_, grip)| grip.approved);
            ids.retain(|&id| approved().all(|(prop, grip)| prop.id != id && grip.id != id));
            ids.sort_by_key(|&id| library.prop(id).is_some());
            let kept = if ids.len() < cx.selected_ids().len() {
                ", and kept those that are approved"
            } else {
                ""
            };
            if ids.is_empty() {
                cx.set_status("Nothing was deleted, since all of it is approved.");
            } else {
                delete(cx, &ids, &format!("{} items{kept}", ids.len()));
            }
        }
        _ => {}
    }
}

fn edit_each(
    cx: &mut EditorContext,
    undo_label: &'static str,
    title: &str,
    ids: &[Id],
    edit: impl Fn(Id) -> Edit,
) {
    let edited = change_library(cx, undo_label, |library| {
        ids.iter().try_for_each(|&id| library.apply(edit(id)).map(drop))
    });
    if edited.is_some() {
        cx.set_status(format!("{title}: {}.", ids.len()));
    }
}

pub fn bulk_inspector(cx: &EditorContext, ui: &mut Ui) {
    ui.strong(format!("{} selected", cx.selected_ids().len()));
    ui.weak(format!(
        "Props: {}. Grips: {}. Esc keeps only the one that is shown.",
        cx.selected_props().len(),
        cx.selected_grips().count()
    ));
    ui.separator();
    ui.horizontal_wrapped(|ui| {
        for command in Command::BULK.into_iter().chain([Command::ContactSheet, Command::CopyGrip]) {
            command_button(cx, ui, command);
        }
    });
}
