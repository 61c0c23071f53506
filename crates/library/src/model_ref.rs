//! How a library names a model or a script.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{EditError, FileStamp, file_stem, stamp};

/// Where a model or a script comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum ModelRef {
    /// One of Gripwright's own, such as `hand-right@1`. What a name means never changes.
    Builtin(String),
    /// Absolute in memory, and relative to the library in its file.
    File(PathBuf),
}

/// A drag looks every model up in each frame, and a path's own hash is slow. This one leaves out all
/// that two equal paths can differ in.
impl std::hash::Hash for ModelRef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        let bytes = match self {
            Self::Builtin(name) => name.as_bytes(),
            Self::File(path) => path.as_os_str().as_encoded_bytes(),
        };
        let mut sum = 0_u64;
        for &byte in bytes {
            if !matches!(byte, b'/' | b'\\' | b'.') {
                sum = sum.wrapping_mul(257).wrapping_add(u64::from(byte | 0x20));
            }
        }
        state.write_u64(sum);
    }
}

const BUILTIN: &str = "builtin:";

/// What JSON makes of `props\bottle.glb` or `props\torch.glb`.
const ESCAPED: [char; 5] = ['\u{8}', '\u{c}', '\n', '\r', '\t'];

/// Refuses a path that would not be the same once it was saved and read. `spelled` is the part of
/// it that is known to be saved.
pub(crate) fn check_spelling(path: &Path, spelled: &Path) -> Result<(), EditError> {
    let fault = match spelled.to_str() {
        None => "is not Unicode",
        Some(text) if text.contains(ESCAPED) => "holds a control character",
        Some(text) if !cfg!(windows) && text.contains('\\') => "holds a backslash",
        Some(_) => return Ok(()),
    };
    Err(EditError::BadPath(path.into(), fault))
}

impl ModelRef {
    /// A path or `builtin:NAME`, as a user typed or chose it.
    pub fn from_user(path: &Path) -> Self {
        match path.to_str().and_then(|text| text.strip_prefix(BUILTIN)) {
            Some(name) => Self::Builtin(name.into()),
            None => Self::File(std::path::absolute(path).unwrap_or_else(|_| path.into())),
        }
    }

    /// `None` if it is built in.
    pub fn file(&self) -> Option<&Path> {
        match self {
            Self::Builtin(_) => None,
            Self::File(path) => Some(path),
        }
    }

    pub fn stamp(&self) -> Option<FileStamp> {
        self.file().and_then(stamp)
    }

    /// A name for what the model holds.
    pub fn stem(&self) -> String {
        match self {
            Self::Builtin(name) => name.split('@').next().unwrap_or(name).into(),
            Self::File(path) => file_stem(path),
        }
    }
}

impl TryFrom<String> for ModelRef {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match text.strip_prefix(BUILTIN) {
            Some(name) => Ok(Self::Builtin(name.into())),
            None if text.contains(ESCAPED) => Err(format!(
                "the path {text:?} holds a control character (between folders, write / or \\\\)"
            )),
            None => Ok(Self::File(text.replace('\\', "/").into())),
        }
    }
}

impl From<ModelRef> for String {
    fn from(model: ModelRef) -> Self {
        match (&model, model.to_string().replace('\\', "/")) {
            (ModelRef::File(_), text) if text.starts_with(BUILTIN) => format!("./{text}"),
            (ModelRef::File(_), text) => text,
            (ModelRef::Builtin(_), _) => model.to_string(),
        }
    }
}

impl fmt::Display for ModelRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Builtin(name) => write!(f, "{BUILTIN}{name}"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
