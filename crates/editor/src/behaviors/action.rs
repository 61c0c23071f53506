//! What can be asked for the shown behaviour.

use std::path::PathBuf;

use gripwright_library::ModelRef;
use gripwright_runtime::Id;
use gripwright_stage::BehaviorCommand;

pub enum BehaviorAction {
    /// For the selected character or grip, or else for a free hand.
    Add,
    Try(bool),
    /// Sets a variable or fires an event wherever it plays, and tries it if nowhere.
    Send(BehaviorCommand),
    SetScript(Id, Option<ModelRef>),
    /// Writes a copy of a behaviour's script, or else a template, and makes that its script.
    WriteScript(Id, PathBuf),
    /// Gives it a file that was dropped.
    DropScript(PathBuf),
    /// In the author's text editor.
    OpenScript(PathBuf),
}
