//! Why a model could not be read.

use crate::limits::Limit;

/// A model file that could not be read.
#[derive(Debug, thiserror::Error)]
#[error("cannot read {file}: {cause}")]
pub struct ModelError {
    /// The path or name that the caller gave.
    pub file: String,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file itself could not be opened.
    #[error("{0}")]
    Io(String),
    /// A file that the model refers to could not be opened.
    #[error("it needs \"{uri}\", but {reason}")]
    Resource { uri: String, reason: String },
    /// The file is not a model in a format that is read.
    #[error("it is {0}; export the model as glTF 2.0 (.glb or .gltf) or FBX")]
    Format(&'static str),
    #[error("it is a Git LFS pointer, not the model itself: run `git lfs pull`")]
    LfsPointer,
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("there is not enough memory for it")]
    OutOfMemory,
    #[error(transparent)]
    TooLarge(#[from] Limit),
}

/// A [`Cause::Damaged`] with a formatted message.
macro_rules! damaged {
    ($($message:tt)*) => { $crate::Cause::Damaged(format!($($message)*)) };
}
pub(crate) use damaged;

/// Adds a warning, unless it has been given or there are already more than anyone would read.
pub(crate) fn warn(warnings: &mut Vec<String>, warning: String) {
    const MAX_WARNINGS: usize = 50;
    if warnings.len() < MAX_WARNINGS && !warnings.contains(&warning) {
        warnings.push(warning);
    }
}

/// The first few of some names, for a message.
pub(crate) fn quoted(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 12;
    let shown: Vec<_> = names.iter().take(SHOWN).map(|it| format!("{:?}", it.as_ref())).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
