//! The one owner of an open library: its undo history, its file, its models, its compiled pack and the
//! work that is being done on it.

mod checker;
mod command;
mod message;
mod owner;
mod shown_rig;
mod task;
mod watcher;

pub use checker::{Checks, Focus, Measured};
pub use command::{Command, SessionEvent, Snapshot};
pub use owner::Session;
pub use task::Task;
pub use watcher::FileChange;
