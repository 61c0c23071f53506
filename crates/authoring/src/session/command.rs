//! What a client asks of a session, and what it gets back.

use std::{path::PathBuf, sync::Arc};

use gripwright_library::{Edit, Library, SaveError};
use gripwright_runtime::{Id, Side};

use super::{task::Task, watcher::FileChange};
use crate::{CommandError, CompiledLibrary, Outcome};

#[derive(Clone, Debug)]
pub enum Command {
    /// It joins the undo step before it until the client ends that, so a whole drag is undone at once.
    /// While a further rig is shown, a change to a grip's hands is stored as that rig's version.
    Edit(Box<Edit>),
    /// Makes a grip's other hand from this one, and links the two.
    Mirror {
        grip: Id,
        from: Side,
    },
    Undo,
    Redo,
    /// It runs on another thread, and is one undo step.
    Task(Box<Task>),
}

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(Box::new(edit))
    }
}

impl From<Task> for Command {
    fn from(task: Task) -> Self {
        Self::Task(Box::new(task))
    }
}

impl Command {
    /// What the Undo menu item calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Edit(edit) => edit.label(),
            Self::Mirror { .. } => "mirror",
            Self::Undo => "undo",
            Self::Redo => "redo",
            Self::Task(task) => task.undo_label(),
        }
    }
}

pub enum SessionEvent {
    TaskFinished(Box<Task>, Result<Outcome, CommandError>),
    /// A job that was not a task has panicked.
    JobFailed(CommandError),
    /// With the file that another writer's version was kept in.
    Saved(Result<Option<PathBuf>, SaveError>),
    FileChanged(FileChange),
}

/// One state of the library as the shown rig plays it. It is cheap to clone, and can cross threads.
#[derive(Clone)]
pub struct Snapshot {
    pub library: Arc<Library>,
    pub compiled: Arc<CompiledLibrary>,
    pub can_undo: bool,
    pub can_redo: bool,
}
