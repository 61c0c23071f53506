//! The other exports in a game's project, whose ids a new one must not take.

use std::{
    collections::VecDeque,
    fs,
    path::{Path, PathBuf},
};

use super::{Folder, Manifest};

/// A search ends after this many folders, nearest first.
const MAX_FOLDERS: usize = 20_000;
/// Unity's caches, which are large and hold no export.
const SKIPPED: [&str; 3] = ["Library", "Temp", "Logs"];

impl Folder {
    /// The folders with an export of this format that makes the same ids.
    pub(crate) fn sharing_ids(&self) -> Vec<Self> {
        let mut found = self.neighbours();
        found.retain(|other| other.previous.seed == self.previous.seed);
        found
    }

    /// Another export of this format in the Godot project that this one is in.
    pub(crate) fn other_in_godot_project(&self) -> Option<PathBuf> {
        let root = std::path::absolute(&self.root).ok()?;
        let project = crate::godot_project(&root)?;
        self.neighbours()
            .into_iter()
            .map(|other| other.root)
            .find(|other| *other != root && other.starts_with(&project))
    }

    /// The project's folders with an export of this format. Outside a project, only those beside this one.
    fn neighbours(&self) -> Vec<Self> {
        let root = std::path::absolute(&self.root).unwrap_or_else(|_| self.root.clone());
        let is_project = |folder: &&Path| {
            folder.join("project.godot").is_file() || folder.join("Assets").is_dir()
        };
        let project = root.ancestors().skip(1).find(is_project);
        let start = project.or(root.parent()).unwrap_or(&root);
        let mut waiting = VecDeque::from([start.to_owned()]);
        let mut found = Vec::new();
        for _ in 0..MAX_FOLDERS {
            let Some(folder) = waiting.pop_front() else { break };
            if project.is_some() || folder == start {
                waiting.extend(subfolders(&folder));
            }
            let manifest = Manifest::read(&folder.join(&self.manifest_name)).ok().flatten();
            if let Some(previous) = manifest {
                found.push(Self {
                    root: folder,
                    manifest_name: self.manifest_name.clone(),
                    previous,
                });
            }
        }
        found
    }
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let searched = entries.filter(|entry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        entry.file_type().is_ok_and(|kind| kind.is_dir())
            && !name.starts_with('.')
            && !SKIPPED.contains(&&*name)
    });
    searched.map(|entry| entry.path())
}
