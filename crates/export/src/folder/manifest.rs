//! The list of what an export wrote.

use std::{collections::BTreeMap, fs, io::ErrorKind, path::Path};

use serde::{Deserialize, Serialize};

use super::is_within;
use crate::{ExportError, owner::Owner};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    version: u32,
    /// A library that was not yet saved leaves none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub library: Option<Owner>,
    /// What the folder's ids are made from.
    pub seed: String,
    /// By [`File::key`](super::File::key).
    pub files: BTreeMap<String, Entry>,
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    pub path: String,
    pub hash: String,
}

impl Manifest {
    pub fn new(seed: u64) -> Self {
        Self {
            version: VERSION,
            library: None,
            seed: format!("{seed:016x}"),
            files: BTreeMap::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Option<Self>, ExportError> {
        let failed = |cause: String| ExportError::Manifest { path: path.into(), cause };
        let text = match fs::read_to_string(path) {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            read => read.map_err(|error| failed(error.to_string()))?,
        };
        let manifest: Self = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| failed(error.to_string()))?;
        if manifest.version > VERSION {
            return Err(failed("a newer Gripwright wrote it".into()));
        }
        match manifest.files.values().find(|entry| !is_within(&entry.path)) {
            Some(entry) => Err(failed(format!("{:?} is not within the folder", entry.path))),
            None => Ok(Some(manifest)),
        }
    }

    /// The manifest that follows this one.
    pub fn with(&self, files: BTreeMap<String, Entry>) -> Vec<u8> {
        let next = Self {
            version: VERSION,
            library: self.library.clone(),
            seed: self.seed.clone(),
            files,
        };
        format!("{:#}\n", serde_json::json!(next)).into()
    }
}
