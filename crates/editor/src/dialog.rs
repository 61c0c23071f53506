//! What the author can be asked. `panels::dialogs` draws it.

use std::{path::PathBuf, sync::Arc};

use gripwright_authoring::{PoseFile, PropToSize};
use gripwright_library::RecoveryFile;
use gripwright_runtime::{Id, Side};
use gripwright_xr::XrError;

use crate::files::{browser::Browser, request::Leaving};

pub enum Dialog {
    Message {
        title: &'static str,
        text: String,
    },
    Unsaved(Leaving),
    File(FileQuestion),
    HeadsetFailed(XrError),
    /// The system's file dialog is open.
    SystemFiles,
    Files(Browser),
    Import(ImportChoice),
    CopyGrip {
        grip: Id,
        onto: Vec<Id>,
    },
    Sizes(SizeTable),
    ContactSheet(ContactSheet),
    Export,
    Controls,
    Palette,
}

/// `then` is what to go on with once the library is saved.
pub enum FileQuestion {
    ChangedOnDisk {
        then: Option<Leaving>,
    },
    NotSaved {
        cause: String,
        then: Option<Leaving>,
    },
    /// The first is asked about.
    Recover(Vec<RecoveryFile>),
    Missing {
        missing: Vec<PathBuf>,
        note: Option<String>,
    },
}

/// Which of a file's poses to take.
pub struct ImportChoice {
    pub file: Arc<PoseFile>,
    /// `None` is the model as it stands.
    pub clip: Option<usize>,
    pub side: Side,
}

pub struct SizeTable {
    pub rows: Vec<PropToSize>,
    /// What became of the folder's other files.
    pub warnings: Vec<String>,
}

pub struct ContactSheet {
    /// The order is fixed when it opens, so that no picture moves while the author goes through them.
    pub grips: Vec<Id>,
    pub current: usize,
}
