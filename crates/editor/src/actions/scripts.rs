//! A behaviour's Lua file.

use std::{
    path::Path,
    process::{Command, Stdio},
    sync::Arc,
};

use gripwright_behavior::internal::{Script, functions};
use gripwright_library::{Behavior, Edit, ModelRef, SCRIPT_EXTENSION, write_atomically};
use gripwright_runtime::Id;

use crate::{Editor, jobs::finish};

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

/// The last script whose functions were listed, and those.
#[derive(Default)]
pub struct Functions(Option<(Arc<str>, Option<Vec<String>>)>);

impl Functions {
    fn of(&mut self, text: Arc<str>) -> Option<Vec<String>> {
        self.0.take_if(|known| !Arc::ptr_eq(&known.0, &text));
        let list =
            || (text.clone(), functions(&Script { file: String::new(), text: text.clone() }).ok());
        self.0.get_or_insert_with(list).1.clone()
    }
}

impl Editor {
    pub(crate) fn script_text(&self, behavior: &Behavior) -> Option<Arc<str>> {
        self.tools.models.script(behavior.script.as_ref()?).ok()
    }

    /// Those of the shown behaviour's script. `None` if that cannot be read or run.
    pub(crate) fn script_functions(&mut self) -> Option<Vec<String>> {
        let behavior = self.shown_behavior()?;
        if behavior.script.is_none() {
            return Some(Vec::new());
        }
        let text = self.script_text(behavior)?;
        self.functions.of(text)
    }

    pub(crate) fn set_script(&mut self, id: Id, script: Option<ModelRef>) {
        if let Some(behavior) = self.library().behavior(id).cloned() {
            self.edit(Edit::SetBehavior(Behavior { script, ..behavior }));
        }
    }

    /// Gives a dropped file to the shown behaviour.
    pub(crate) fn take_script(&mut self, path: &Path) {
        let Some((id, name)) =
            self.shown_behavior().map(|behavior| (behavior.id, behavior.name.clone()))
        else {
            return self.show_error("Select a behaviour first, and then drop its script.");
        };
        self.set_script(id, Some(ModelRef::from_user(path)));
        self.set_status(format!("The script of {name} is now {}.", path.display()));
    }

    /// Writes a copy of the behaviour's script, or else a template, and makes that its script.
    pub(crate) fn write_script(&mut self, id: Id, path: &Path) {
        let text = self.library().behavior(id).and_then(|behavior| self.script_text(behavior));
        if let Err(error) = write_atomically(path, text.as_deref().unwrap_or(TEMPLATE).as_bytes()) {
            return self.show_error(format!("{}: {error}", path.display()));
        }
        self.set_script(id, Some(ModelRef::from_user(path)));
        self.set_status(format!(
            "Wrote {}. It is read again whenever you save it.",
            path.display()
        ));
    }

    pub(crate) fn open_script(&mut self, path: &Path) {
        if !path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case(SCRIPT_EXTENSION))
        {
            return self.show_error(format!(
                "{} is not a .lua file, so it is not opened.",
                path.display()
            ));
        }
        let program = TEXT_EDITORS.iter().find_map(|words| {
            Command::new(words[0]).args(&words[1..]).arg(path).stdin(Stdio::null()).spawn().ok()
        });
        let path = path.to_owned();
        self.job_sender.spawn(move || {
            let has_worked =
                program.is_some_and(|mut child| child.wait().is_ok_and(|end| end.success()));
            finish(move |editor| {
                if !has_worked {
                    editor.show_error(format!(
                        "No text editor opened the script. Open it in yours:\n\n{}",
                        path.display()
                    ));
                }
            })
        });
    }
}
