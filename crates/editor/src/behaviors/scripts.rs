//! A behaviour's Lua file.

use std::{path::Path, process::Stdio};

use gripwright_authoring::SCRIPT_EXTENSION;
use gripwright_library::{Behavior, Edit, ModelRef, write_atomically};
use gripwright_runtime::Id;

use crate::{action::Action, context::editor_context::EditorContext};

const TEMPLATE: &str = include_str!("template.lua");

/// Programs that show a file as text, the likeliest first. On Windows the program for `.lua` files
/// may be Lua itself, which would run a stranger's script outside the sandbox.
const TEXT_EDITORS: &[&[&str]] = if cfg!(windows) {
    &[&["code.cmd"], &["notepad.exe"]]
} else if cfg!(target_os = "macos") {
    &[&["open", "-t"]]
} else {
    &[&["xdg-open"]]
};

pub fn set_script(cx: &EditorContext, id: Id, script: Option<ModelRef>) {
    if let Some(behavior) = cx.library().behavior(id).cloned() {
        cx.edit(Edit::SetBehavior(Behavior { script, ..behavior }));
    }
}

/// Gives a dropped file to the shown behaviour.
pub fn take_script(cx: &EditorContext, path: &Path) {
    let Some((id, name)) = cx.shown_behavior().map(|behavior| (behavior.id, behavior.name.clone()))
    else {
        return cx.show_error("Select a behaviour first, and then drop its script.");
    };
    set_script(cx, id, Some(ModelRef::from_user(path)));
    cx.set_status(format!("The script of {name} is now {}.", path.display()));
}

/// Writes a copy of the behaviour's script, or else a template, and makes that its script.
pub fn write_script(cx: &EditorContext, id: Id, path: &Path) {
    let text = cx.library().behavior(id).and_then(|behavior| cx.script_text(behavior));
    if let Err(error) = write_atomically(path, text.as_deref().unwrap_or(TEMPLATE).as_bytes()) {
        return cx.show_error(format!("{}: {error}", path.display()));
    }
    set_script(cx, id, Some(ModelRef::from_user(path)));
    cx.set_status(format!("Wrote {}. It is read again whenever you save it.", path.display()));
}

pub fn open_script(cx: &EditorContext, path: &Path) {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(SCRIPT_EXTENSION)) {
        return cx
            .show_error(format!("{} is not a .lua file, so it is not opened.", path.display()));
    }
    let program = TEXT_EDITORS.iter().find_map(|words| {
        std::process::Command::new(words[0])
            .args(&words[1..])
            .arg(path)
            .stdin(Stdio::null())
            .spawn()
            .ok()
    });
    let text = format!("No text editor opened the script. Open it in yours:\n\n{}", path.display());
    let send = cx.remote_sender();
    std::thread::spawn(move || {
        let has_worked =
            program.is_some_and(|mut child| child.wait().is_ok_and(|end| end.success()));
        if !has_worked {
            send(Action::error(text));
        }
    });
}
