//! The library's text. docs/reference/library.md describes it.

mod aim;
pub(crate) mod encoding;
pub(crate) mod fields;
pub(crate) mod grabbing;
pub(crate) mod helpers;
pub(crate) mod layout;
mod parse_error;
mod patch;
pub(crate) mod paths;
pub(crate) mod records;
mod spans;
mod validate;
mod version;

use std::path::{Path, PathBuf};

use encoding::{Encoding, decode};
use gripwright_runtime::Id;
use parse_error::ParseError;
use serde::Deserialize;
use serde_json::Value;

use crate::{Library, LibraryId, ModelRef, file_stem, id_of_words, model_ref::check_spelling};

/// How a library's file name ends.
pub const EXTENSION: &str = "grips.json";
pub(crate) const VERSION: u32 = 1;
const MAX_BYTES: u64 = 256 << 20;
/// Lists and objects within one another. It is the JSON reader's own limit.
const MAX_DEPTH: usize = 127;

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: Option<Value>,
    version: Option<Value>,
}

impl Header {
    fn read(text: &str) -> Result<Self, String> {
        let header: Self =
            serde_json::from_str(text).map_err(|error| parse_error::in_syntax(text, &error))?;
        match &header.format {
            Some(format) if fields::Kind::deserialize(format).is_ok() => Ok(header),
            _ => Err("it is not a Gripwright library".into()),
        }
    }

    fn refuse_newer(&self) -> Result<(), String> {
        let version = self.version.as_ref().and_then(Value::as_f64);
        match version.filter(|&version| version > VERSION.into()) {
            Some(version) => Err(format!(
                "it is version {version}, and this Gripwright reads up to {VERSION}: update Gripwright"
            )),
            None => Ok(()),
        }
    }
}

pub(crate) fn check_size(bytes: u64) -> Result<(), String> {
    match bytes {
        ..=MAX_BYTES => Ok(()),
        _ => Err(format!("a library can be at most {} MiB long", MAX_BYTES >> 20)),
    }
}

impl Library {
    /// What exports know the library in the file at `path` by. A file with no id has one that
    /// comes from its name, and that is written when it is saved.
    pub fn id_at(&self, path: &Path) -> Id {
        self.id.map_or_else(|| id_of_file(path), |id| id.0)
    }

    /// Reads a library's text, leaving its paths as they are written.
    pub fn parse(text: &str) -> Result<Self, String> {
        let header = Header::read(text)?;
        header.refuse_newer()?;
        if header.version.as_ref().and_then(Value::as_u64).is_none_or(|version| version == 0) {
            let cause = "its \"version\" must be a whole number from 1";
            return Err(ParseError::at("version", cause).in_text(text));
        }
        let library =
            serde_json::from_str(text).map_err(|error| ParseError::in_record(text, &error))?;
        validate::validate(&library).map_err(|mistake| mistake.in_text(text))?;
        Ok(library)
    }

    pub(crate) fn parse_bytes(bytes: &[u8]) -> Result<Self, String> {
        Self::parse(&decode(bytes).map_err(|cause| format!("it is not a library: {cause}"))?.0)
    }

    /// The library that a file at `path` with these bytes holds.
    pub(crate) fn from_bytes(bytes: &[u8], path: &Path) -> Result<Self, String> {
        let mut library = Self::parse_bytes(bytes)?.with_absolute_paths(&paths::folder_of(path));
        // So that saving it under another name makes another library.
        library.id.take_if(|id| id.0 == id_of_file(path));
        Ok(library)
    }

    /// The bytes for a file at `path`. They differ as little as they can from the `old` ones.
    pub(crate) fn to_bytes(&self, path: &Path, old: Option<&[u8]>) -> Result<Vec<u8>, String> {
        let folder = paths::folder_of(path);
        let mut library = self.clone();
        library.id = Some(LibraryId(self.id_at(path)));
        let mut text = library.into_text(&folder)?;
        // A file that could not be opened again must never replace one that can.
        let meant = Self::parse(&text)?;

        let mut encoding = Encoding::default();
        if let Some((old_text, own_encoding)) = old.and_then(|old| decode(old).ok()) {
            match Self::parse(&old_text) {
                Ok(base) => {
                    let base = base.with_absolute_paths(&folder).into_text(&folder)?;
                    if base != old_text {
                        text = Some(patch::patched(&old_text, &base, &text))
                            .filter(|patched| meant.is_in(patched, &folder))
                            .unwrap_or_else(|| patch::restyled(&old_text, &text));
                    }
                    encoding = own_encoding;
                }
                Err(_) => Header::read(&old_text).map_or(Ok(()), |header| header.refuse_newer())?,
            }
        }
        let bytes = encoding.encode(text);
        check_size(bytes.len() as u64).map(|()| bytes)
    }

    /// Whether `text` holds this library, however either spells the way to its files.
    fn is_in(&self, text: &str, folder: &Path) -> bool {
        let plain = |library: Self| library.with_absolute_paths(folder).with_relative_paths(folder);
        Self::parse(text).is_ok_and(|read| plain(read) == plain(self.clone()))
    }

    fn into_text(self, folder: &Path) -> Result<String, String> {
        let library = self.with_relative_paths(folder);
        let spellings = library.files().try_for_each(|file| check_spelling(file, file));
        spellings.map_err(|error| error.to_string())?;
        layout::to_text(&library).map_err(|error| error.to_string())
    }

    fn with_absolute_paths(self, folder: &Path) -> Self {
        self.with_paths(|file| paths::absolute(file, folder))
    }

    fn with_relative_paths(self, folder: &Path) -> Self {
        self.with_paths(|file| paths::relative(file, folder))
    }

    fn with_paths(mut self, changed: impl Fn(&Path) -> PathBuf) -> Self {
        for model in self.files_mut() {
            if let ModelRef::File(file) = model {
                *file = changed(file);
            }
        }
        self
    }
}

/// A file's bytes, changed as little as they can be to hold `library`, whose paths are as written.
pub(crate) fn rewritten(old: &[u8], library: &Library) -> Result<Vec<u8>, String> {
    let (old_text, encoding) = decode(old)?;
    let to_text = |library: &Library| layout::to_text(library).map_err(|error| error.to_string());
    let base = to_text(&Library::parse(&old_text)?)?;
    let new = to_text(library)?;
    let meant = Library::parse(&new)?;
    let patched = Some(patch::patched(&old_text, &base, &new));
    let patched = patched.filter(|text| Library::parse(text).is_ok_and(|read| read == meant));
    Ok(encoding.encode(patched.unwrap_or_else(|| patch::restyled(&old_text, &new))))
}

fn id_of_file(path: &Path) -> Id {
    id_of_words(&["library", &file_stem(path)])
}
