//! What can be asked for the library's file, and for the files that it refers to.

use std::path::PathBuf;

use gripwright_library::{LibraryFile, RecoveryFile};

use crate::files::request::{FilePurpose, FileRequest, Leaving};

/// Each `Option<Leaving>` is what to go on with once the library is saved.
pub enum FileAction {
    /// Asks first if there is unsaved work.
    Leave(Leaving),
    LeaveUnsaved(Leaving),
    /// It is dropped if the save has failed, which has a question of its own.
    LeaveAfterSave(Leaving),
    Save(Option<Leaving>),
    SaveAs(PathBuf, Option<Leaving>),
    /// Saves over another writer's changes.
    Overwrite(Option<Leaving>),
    /// Takes the library from its file, as a step that can be undone.
    Reload,
    /// What was found of `file` when the window got the focus.
    DiskChecked {
        file: LibraryFile,
        has_changed: bool,
        is_gone: bool,
    },
    OfferRecovery(Vec<RecoveryFile>),
    Recover(RecoveryFile),
    /// Asks nothing if no file is missing.
    OfferRelinking {
        note: Option<String>,
    },
    Ask(FilePurpose),
    /// `never_shown` says that the system has no file dialog.
    SystemAnswered {
        request: FileRequest,
        paths: Vec<PathBuf>,
        never_shown: bool,
    },
    Chosen(FilePurpose, Vec<PathBuf>),
    /// A library, a take, a script, joint captures, a folder of props, or models. During other work they
    /// wait their turn.
    Dropped(Vec<PathBuf>),
}
