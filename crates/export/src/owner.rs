//! Which library a folder holds the export of.

use std::path::{Path, PathBuf};

use gripwright_library::{Library, relative_path};
use serde::{Deserialize, Serialize};

use crate::{ExportError, Folder};

#[derive(Clone, Serialize, Deserialize)]
pub struct Owner {
    pub id: String,
    /// The name of the library's file.
    file: String,
    /// The way to that file from the folder. Manifests of 0.1.0 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
}

impl Owner {
    pub fn of(library: &Library, path: &Path, folder: &Path) -> Self {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into();
        let way = relative_path(path, folder).to_string_lossy().replace('\\', "/");
        Self { id: library.id_at(path).to_string(), file, path: Some(way) }
    }

    /// Fails unless the library, which has no path if it is not saved, is the one that `folder` holds. A
    /// file that was renamed or moved is, and a copy or a namesake of one that is still there is not.
    pub fn admits(
        &self,
        library: &Library,
        path: Option<&Path>,
        folder: &Folder,
    ) -> Result<(), ExportError> {
        let root = folder.root().to_owned();
        let Self { id, file, .. } = self.clone();
        let Some(path) = path.filter(|path| library.id_at(path).to_string() == id) else {
            return Err(ExportError::OtherLibrary { folder: root, file, id });
        };
        match self.twin(library, path, folder) {
            Some(file) => Err(ExportError::Twin { folder: root, file }),
            None => Ok(()),
        }
    }

    /// The owner's file, if that is another library with the same id as this one.
    pub fn twin(&self, library: &Library, path: &Path, folder: &Folder) -> Option<String> {
        let beside = path.with_file_name(&self.file);
        let other: PathBuf = self.path.as_ref().map_or(beside, |way| folder.root().join(way));
        let real = other.canonicalize().ok();
        if real == path.canonicalize().ok() {
            // With no path to go by, a namesake shows only in having none of the props.
            let is_namesake = self.path.is_none() && folder.has_only_other_props(library);
            return is_namesake.then(|| format!("another {}", self.file));
        }
        let is_twin = match Library::open(&other) {
            Ok(twin) => twin.id_at(&other) == library.id_at(path),
            // It was moved, or is on somebody else's machine.
            Err(_) => folder.has_only_other_props(library),
        };
        is_twin.then(|| real.unwrap_or(other).display().to_string())
    }
}
