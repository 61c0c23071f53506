//! What the editor shows when the session has finished something.

use gripwright_authoring::{FileChange, Outcome, Task};

use crate::{
    context::{editor_context::EditorContext, state::Tool},
    dialog::{Dialog, SizeTable},
    editing::action::EditAction,
    files::action::FileAction,
    grips::action::GripAction,
    selecting::action::SelectAction,
    viewport::action::{CameraAction, View},
};

pub fn show_outcome(cx: &mut EditorContext, task: &Task, outcome: Outcome) {
    let Outcome { status, mut warnings, item, props_to_size, .. } = outcome;
    if !props_to_size.is_empty() {
        return cx.open_dialog(Dialog::Sizes(SizeTable { rows: props_to_size, warnings }));
    }
    cx.send(CameraAction::Frame(View::KeepInSight));
    if let Some(id) = item {
        if cx.library().rig_by_id(id).is_some() {
            cx.send(SelectAction::Rig(id));
        }
        cx.send(SelectAction::Item(id));
    }
    match *task {
        // With a warning, the hand was only put beside the prop.
        Task::AddGrip { request, .. } if warnings.is_empty() => {
            if request.at.is_some() {
                cx.send(SelectAction::Tool(Tool::Grasp));
                cx.send(CameraAction::Frame(View::All));
            }
            cx.send(GripAction::FindCandidates { at: request.at, gesture: request.gesture });
        }
        Task::AddSupport { .. } => {
            cx.view.last_mate = item;
            cx.options.both_hands = true;
            cx.send(GripAction::FindCandidates { at: None, gesture: None });
        }
        Task::Grasp { request, .. } => {
            cx.send(GripAction::FindCandidates { at: request.at, gesture: request.gesture })
        }
        Task::AddSurface { .. } => cx.send(CameraAction::Frame(View::Selection)),
        Task::Pair { .. } => cx.send(CameraAction::Frame(View::Default)),
        Task::MakeFirstRig(rig) => cx.send(SelectAction::Rig(rig)),
        Task::AddClips { .. } if !warnings.is_empty() => {
            cx.show_error(std::mem::take(&mut warnings).join("\n\n"))
        }
        Task::Locate { .. } | Task::SearchFolder(_) => {
            cx.send(FileAction::OfferRelinking { note: Some(status.clone()) });
        }
        _ => {}
    }
    cx.send(EditAction::Report { status, warnings });
}

pub fn show_file_change(cx: &EditorContext, change: &FileChange) {
    let (file, news) = match change {
        FileChange::Gone(file) => (file, "has gone. File > Find missing files looks for it"),
        FileChange::Unreadable(file) => (file, "changed on disk and cannot be read"),
        FileChange::Reloaded(file) => (file, "changed on disk and was read again"),
        // The library's own file is looked at when the window gets the focus.
        FileChange::Library(_) => return,
    };
    cx.set_status(format!("{} {news}.", file.stem()));
}
