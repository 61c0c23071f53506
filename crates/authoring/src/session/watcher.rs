//! Notices when a library's file, its models or its scripts change on disk.

use std::path::{Path, PathBuf};

use gripwright_library::{FileStamp, Library, ModelRef, stamp};

use crate::AssetCache;

/// Where several files have changed, the one that most needs the author's attention.
#[derive(Clone, Debug, PartialEq)]
pub enum FileChange {
    /// It has not been read again.
    Library(PathBuf),
    Gone(ModelRef),
    Unreadable(ModelRef),
    Reloaded(ModelRef),
}

impl FileChange {
    pub fn file(&self) -> String {
        match self {
            Self::Library(path) => path.display().to_string(),
            Self::Gone(file) | Self::Unreadable(file) | Self::Reloaded(file) => file.to_string(),
        }
    }
}

#[derive(Default)]
pub(super) struct Watcher {
    library_file: Option<(PathBuf, Option<FileStamp>)>,
}

impl Watcher {
    /// Watching the same file again misses no change since the last look.
    pub fn watch_library(&mut self, path: Option<&Path>) {
        if path != self.library_file.as_ref().map(|(known, _)| known.as_path()) {
            self.library_file = path.map(|path| (path.into(), stamp(path)));
        }
    }

    /// Reads the models that have changed since the last look.
    pub fn look(&mut self, library: &Library, models: &AssetCache) -> Option<FileChange> {
        let asset = reload_assets(library, models);
        if let Some((path, seen)) = &mut self.library_file
            && std::mem::replace(seen, stamp(path)) != *seen
        {
            return Some(FileChange::Library(path.clone()));
        }
        asset
    }
}

fn reload_assets(library: &Library, models: &AssetCache) -> Option<FileChange> {
    let is_model = |file: &ModelRef| library.models().any(|used| used == file);
    let mut changed = models.forget_changed();
    changed.retain(|file| is_model(file) || library.scripts().any(|used| used == file));
    let is_unreadable = |file: &&ModelRef| is_model(file) && models.model(file).is_err();
    let unreadable: Vec<&ModelRef> = changed.iter().filter(is_unreadable).collect();
    let first = unreadable.first().copied().or(changed.first())?.clone();
    Some(match &first {
        ModelRef::File(path) if !path.exists() => FileChange::Gone(first),
        _ if !unreadable.is_empty() => FileChange::Unreadable(first),
        _ => FileChange::Reloaded(first),
    })
}
