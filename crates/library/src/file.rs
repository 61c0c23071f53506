//! Opening and saving a library, so that no work is lost: neither its author's nor anyone else's.

use std::{
    fs::{self, File},
    hash::{DefaultHasher, Hasher},
    io::{ErrorKind, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::{
    EXTENSION, Library,
    atomic::Target,
    file_stem,
    format::{check_size, paths::folder_of},
    write_atomically,
};

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct LibraryError {
    pub path: PathBuf,
    pub cause: String,
}

/// After either, the file is as it was.
#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error("{}: something else has changed it since it was read, so it is left as it is", .0.display())]
    ChangedOnDisk(PathBuf),
    #[error(transparent)]
    Failed(#[from] LibraryError),
}

/// The file that a library is edited in, and what was last seen there.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LibraryFile {
    path: PathBuf,
    /// Of its bytes: times are too coarse on some disks, and a checkout changes them for nothing.
    digest: Option<u64>,
}

impl LibraryFile {
    pub fn open(path: &Path) -> Result<(Self, Library), LibraryError> {
        let (bytes, library) = load(path)?;
        Ok((Self { path: path.into(), digest: Some(digest(&bytes)) }, library))
    }

    /// A file that is not there yet.
    pub fn unwritten(path: &Path) -> Self {
        Self { path: path.into(), digest: None }
    }

    /// The same file, wherever the process goes.
    #[must_use]
    pub fn absolute(self) -> Self {
        Self { path: std::path::absolute(&self.path).unwrap_or(self.path), ..self }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether something else has written to it. One that is gone holds nothing to be lost.
    pub fn has_changed(&self) -> bool {
        read(&self.path).is_ok_and(|now| self.is_news(now.as_deref()))
    }

    /// Whether it has been moved, renamed or deleted.
    pub fn is_gone(&self) -> bool {
        self.digest.is_some() && self.path.try_exists().is_ok_and(|exists| !exists)
    }

    fn is_news(&self, bytes: Option<&[u8]>) -> bool {
        bytes.is_some_and(|bytes| Some(digest(bytes)) != self.digest)
    }

    /// Changes only what was edited, and keeps the file as it was in `NAME.grips.json.bak`.
    pub fn save(&mut self, library: &Library) -> Result<(), SaveError> {
        let old = read(&self.path).map_err(|cause| unsaved(&self.path, cause))?;
        if self.is_news(old.as_deref()) {
            return Err(SaveError::ChangedOnDisk(self.path.clone()));
        }
        // Making the folder again would leave the work where its author no longer looks.
        if self.is_gone() && !folder_of(&self.path).is_dir() {
            return Err(unsaved(&self.path, "its folder has been moved or deleted").into());
        }
        self.replace(old, library)
    }

    /// Saves over whatever is there, unless that is a library of a newer version. What another writer
    /// had put there is kept beside it under a name of its own, which this gives.
    pub fn overwrite(&mut self, library: &Library) -> Result<Option<PathBuf>, SaveError> {
        let path = self.path.clone();
        let old = read(&path).map_err(|cause| unsaved(&path, cause))?;
        let theirs = old.clone().filter(|old| self.is_news(Some(old)) && !old.is_empty());
        let Some(theirs) = theirs else { return self.replace(old, library).map(|()| None) };
        let named = |number| {
            path.with_file_name(format!("{}.overwritten-{number}.{EXTENSION}", file_stem(&path)))
        };
        let copy =
            (1..).map(named).find(|name| name.symlink_metadata().is_err()).unwrap_or_default();
        write_atomically(&copy, &theirs).map_err(|error| unsaved(&path, error))?;
        self.replace(old, library).inspect_err(|_| drop(fs::remove_file(&copy)))?;
        Ok(Some(copy))
    }

    fn replace(&mut self, old: Option<Vec<u8>>, library: &Library) -> Result<(), SaveError> {
        let path = self.path.as_path();
        let new = library.to_bytes(path, old.as_deref()).map_err(|cause| unsaved(path, cause))?;
        if let Ok(target) = Target::of(path) {
            target.clear_leftovers();
        }
        // Saving twice must not put the same thing in the backup.
        if old.as_ref() != Some(&new) {
            let fail = |error| unsaved(path, error);
            let target = Target::of(path).map_err(fail)?;
            let staged = target.stage(&new).map_err(fail)?;
            let backup = old.as_ref().map(|old| target.stage(old)).transpose().map_err(fail)?;

            let _lock = target.lock();
            if read(path).map_err(|cause| unsaved(path, cause))? != old {
                return Err(SaveError::ChangedOnDisk(path.into()));
            }
            if let Some(backup) = backup {
                let name = target.path.with_added_extension("bak");
                let fail = |error| unsaved(path, format!("its backup {}: {error}", name.display()));
                backup.replace(&name).map_err(fail)?;
            }
            staged.replace(&target.path).map_err(fail)?;
        }
        self.digest = Some(digest(&new));
        Ok(())
    }
}

impl Library {
    /// For reading only. What will be saved again is opened as a [`LibraryFile`].
    pub fn open(path: &Path) -> Result<Self, LibraryError> {
        load(path).map(|(_, library)| library)
    }

    /// Writes a copy, with no regard for what is at `path`. An author's file is saved as a
    /// [`LibraryFile`].
    pub fn save(&self, path: &Path) -> Result<(), LibraryError> {
        let bytes = self.to_bytes(path, None).map_err(|cause| unsaved(path, cause))?;
        write_atomically(path, &bytes).map_err(|error| unsaved(path, error))
    }
}

fn unsaved(path: &Path, cause: impl std::fmt::Display) -> LibraryError {
    LibraryError { path: path.into(), cause: format!("cannot save it: {cause}") }
}

fn load(path: &Path) -> Result<(Vec<u8>, Library), LibraryError> {
    let fail = |cause| LibraryError { path: path.into(), cause };
    let bytes = read(path).map_err(fail)?;
    let bytes = bytes.ok_or_else(|| fail("cannot read it: there is no such file".into()))?;
    let library = Library::from_bytes(&bytes, path).map_err(fail)?;
    Ok((bytes, library))
}

/// `None` if there is no such file.
pub(crate) fn read(path: &Path) -> Result<Option<Vec<u8>>, String> {
    let unread = |error: std::io::Error| format!("cannot read it: {error}");
    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        metadata => metadata.map_err(unread)?,
    };
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    check_size(metadata.len())?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    let file = File::open(path).map_err(unread)?;
    file.take(metadata.len()).read_to_end(&mut bytes).map_err(unread)?;
    Ok(Some(bytes))
}

/// Another build may hash otherwise, which only makes it ask before it saves recovered work.
fn digest(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
