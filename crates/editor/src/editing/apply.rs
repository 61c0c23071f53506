//! Running the session's commands, undo and deletion.

use std::sync::Arc;

use gripwright_authoring::{
    Command as SessionCommand, CommandError, Outcome, Task, look_diagnostics,
};
use gripwright_library::{Edit, EditError, Library};
use gripwright_runtime::Id;

use crate::{
    command::list::Command,
    context::editor_context::EditorContext,
    dialog::Dialog,
    editing::action::EditAction,
    selecting::action::SelectAction,
    viewport::action::{CameraAction, View},
};

pub fn apply(cx: &mut EditorContext, action: EditAction) {
    match action {
        EditAction::Run(command) => {
            run_session_command(cx, command);
        }
        EditAction::EndStep => cx.session.end_step(),
        EditAction::CancelStep => cx.session.cancel_step(),
        EditAction::CancelJob => {
            cx.session.cancel_job();
            cx.set_status("Cancelled.");
        }
        EditAction::DraftName(draft) => cx.renaming = draft,
        EditAction::FinishRenaming => finish_renaming(cx),
        EditAction::Report { status, warnings } => {
            if !warnings.is_empty() {
                let text = format!("{status}\n\n{}", warnings.join("\n\n"));
                cx.open_dialog(Dialog::Message { title: "Done, with warnings", text });
            }
            if !status.is_empty() {
                cx.set_status(status);
            }
        }
    }
}

/// Selects what the command adds.
fn run_session_command(cx: &mut EditorContext, command: SessionCommand) {
    match cx.session.run(command) {
        Ok(Some(Outcome { status, warnings, item, .. })) => {
            if let Some(id) = item {
                cx.send(SelectAction::Item(id));
            }
            cx.send(EditAction::Report { status, warnings });
        }
        Ok(None) => {}
        Err(error) => report_error(cx, &error),
    }
}

/// Makes several edits as one undo step, and gives the result of `work` if they were made.
pub fn change_library<T>(
    cx: &mut EditorContext,
    label: &'static str,
    work: impl FnOnce(&mut Library) -> Result<T, EditError>,
) -> Option<T> {
    let result = cx.session.change(label, |_, library| Ok(work(library)?));
    result.inspect_err(|error| report_error(cx, error)).ok()
}

pub fn report_error(cx: &EditorContext, error: &CommandError) {
    if error.is_temporary() {
        cx.set_status(error);
    } else {
        cx.show_error(error);
    }
}

pub fn finish_renaming(cx: &mut EditorContext) {
    if let Some((id, name)) = cx.renaming.take() {
        run_session_command(cx, Edit::Rename(id, name.trim().into()).into());
    }
}

/// Undoes or redoes, and shows what that changed.
pub fn undo_or_redo(
    cx: &mut EditorContext,
    command: SessionCommand,
) -> Result<Outcome, CommandError> {
    let before = cx.library().clone();
    let is_undo = matches!(command, SessionCommand::Undo);
    let status = cx.label(if is_undo { Command::Undo } else { Command::Redo });
    let outcome = cx.session.run(command)?.unwrap_or_default();
    if Arc::ptr_eq(&before, cx.library()) {
        return Ok(outcome);
    }
    cx.set_status(status);
    let changed = changed_between(&before, cx.library());
    let shown = [cx.selection.id, cx.shown_behavior().map(|behavior| behavior.id)];
    let is_shown = changed.iter().any(|&id| shown.contains(&Some(id)));
    match changed.first().filter(|_| !is_shown) {
        Some(&id) => cx.send(SelectAction::Item(id)),
        None => cx.send(CameraAction::Frame(View::KeepInSight)),
    }
    cx.grasp.forget();
    Ok(outcome)
}

/// All that is new or different in `after`.
fn changed_between(before: &Library, after: &Library) -> Vec<Id> {
    let mut changed = Vec::new();
    for prop in
        after.props.iter().filter(|prop| !before.props.iter().any(|other| Arc::ptr_eq(other, prop)))
    {
        let earlier = before.prop(prop.id).map_or(&[][..], |prop| &prop.grips);
        changed
            .extend(prop.grips.iter().filter(|grip| !earlier.contains(grip)).map(|grip| grip.id));
        changed.push(prop.id);
    }
    changed
        .extend(after.poses.iter().filter(|pose| !before.poses.contains(pose)).map(|pose| pose.id));
    changed.extend(after.rigs.iter().filter(|rig| !before.rigs.contains(rig)).map(|rig| rig.id));
    let behaviors = after.behaviors.iter().filter(|behavior| !before.behaviors.contains(behavior));
    let characters =
        after.characters.iter().filter(|character| !before.characters.contains(character));
    changed.extend(
        characters.map(|character| character.id).chain(behaviors.map(|behavior| behavior.id)),
    );
    changed
}

pub fn delete_selection(cx: &mut EditorContext) {
    let Some(id) = cx.selection.id else { return };
    if id == cx.library().rig().id && cx.library().rigs.len() > 1 {
        return cx.start(Task::DeleteFirstRig);
    }
    let owner = cx.selected_prop().map(|prop| prop.id).filter(|&prop| prop != id);
    let name = (cx.selected_item().map(|item| item.name().to_string()))
        .or(cx.selected_prop().map(|prop| prop.name.clone()))
        .or(cx.selected_rig().map(|rig| rig.name.clone()))
        .or(cx.selected_behavior().map(|behavior| behavior.name.clone()))
        .or(cx.selected_character().map(|character| character.name.clone()))
        .unwrap_or_default();
    if delete(cx, &[id], &name)
        && let Some(prop) = owner
    {
        cx.send(SelectAction::Item(prop));
    }
}

/// Says whether they were deleted.
pub fn delete(cx: &mut EditorContext, ids: &[Id], name: &str) -> bool {
    let before = cx.library().clone();
    let starter = cx.starter.clone();
    let deleted = change_library(cx, "delete", |library| {
        for &id in ids {
            library.apply(Edit::Remove(id))?;
        }
        remove_broken_examples(&starter, &before, library)
    });
    deleted
        .inspect(|notes| cx.set_status(format!("Deleted {name}. Undo brings it back.{notes}")))
        .is_some()
}

/// After a deletion, says what became of the behaviours that needed it. An example that is still
/// as the starter library has it goes too, or it would fail `check` for someone who never saw it.
fn remove_broken_examples(
    starter: &Library,
    before: &Library,
    library: &mut Library,
) -> Result<String, EditError> {
    let after = library.clone();
    let mut notes = String::new();
    let is_gone = |id| before.item(id).is_some() && after.item(id).is_none();
    for behavior in after.behaviors.iter().filter(|behavior| behavior.items().any(is_gone)) {
        let name = &behavior.name;
        if starter.behaviors.contains(behavior) {
            library.apply(Edit::Remove(behavior.id))?;
            notes += &format!(" The example behaviour {name:?} went with it.");
        } else {
            notes += &format!(" The behaviour {name:?} still needs it.");
        }
    }
    let is_broken = |library: &Library| {
        library.pointing.iter().any(|look| !look_diagnostics(library, look, None).is_empty())
    };
    if after.pointing == starter.pointing && is_broken(&after) && !is_broken(before) {
        library.apply(Edit::SetPointing(None))?;
        notes += " The example of a pointing finger went with it.";
    }
    Ok(notes)
}
