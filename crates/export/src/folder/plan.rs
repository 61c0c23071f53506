//! What must move, go and come for a folder to hold a new export.

use std::{
    collections::{BTreeMap, HashSet},
    fs, io,
};

use super::{
    Changes, File, Folder,
    contents::{Pieces, digest_of_file},
    is_within,
    manifest::Entry,
    transaction::Transaction,
};
use crate::{
    ExportError,
    names::folded,
    overwrite_guard::{Inputs, ensure_not_input},
};

/// What Unity and Godot add to a file's name for the file that holds its id and import settings.
const SIDECARS: [&str; 3] = [".meta", ".import", ".uid"];

pub struct Plan<'a> {
    folder: &'a Folder,
    files: &'a [File],
    /// Our own files that are replaced, renamed or stale.
    outgoing: Vec<&'a str>,
    /// The same, of those that someone has edited.
    edited: Vec<&'a str>,
    /// Each file that is new or changed, and where it is staged.
    incoming: Vec<(&'a File, String)>,
    /// The next manifest's.
    entries: BTreeMap<String, Entry>,
    /// A renamed file's sidecars: from and to.
    moving: Vec<(String, String)>,
    changes: Changes,
}

impl<'a> Plan<'a> {
    /// All that is new is on the disk before anything old is moved.
    pub fn new(
        folder: &'a Folder,
        files: &'a [File],
        inputs: &Inputs,
        transaction: &mut Transaction,
    ) -> Result<Self, ExportError> {
        let (outgoing, edited, incoming, entries, moving, changes) = Default::default();
        let mut plan = Self { folder, files, outgoing, edited, incoming, entries, moving, changes };
        let mut taken = HashSet::new();
        for file in files {
            if !is_within(&file.path) || !taken.insert(folded(&file.path)) {
                let cause = io::Error::other("its name is not safe, or is used twice");
                return Err(ExportError::Write { path: folder.root.join(&file.path), cause });
            }
            plan.bring(file, transaction)?;
        }
        plan.clear_previous(inputs)?;
        Ok(plan)
    }

    fn exists(&self, path: &str) -> bool {
        self.folder.root.join(path).symlink_metadata().is_ok()
    }

    fn bring(&mut self, file: &'a File, transaction: &mut Transaction) -> Result<(), ExportError> {
        let pieces = file.contents.pieces()?;
        let target = self.folder.root.join(&file.path);
        let hash = pieces.digest().map_err(ExportError::writing(&target))?;
        self.entries.insert(file.key.clone(), Entry { path: file.path.clone(), hash });
        let before = self.folder.previous.files.get(&file.key).map(|entry| &entry.path);
        if let Some(before) = before.filter(|&before| *before != file.path) {
            let sidecars = SIDECARS.map(|s| (format!("{before}{s}"), format!("{}{s}", file.path)));
            let present: Vec<_> = sidecars.into_iter().filter(|s| self.exists(&s.0)).collect();
            self.moving.extend(present);
            self.changes.renamed += 1;
        } else if before.is_some() && pieces.are_in(&target) {
            self.changes.unchanged += 1;
            return Ok(());
        }
        self.incoming.push((file, transaction.stage(&pieces)?));
        self.changes.written += 1;
        Ok(())
    }

    fn clear_previous(&mut self, inputs: &Inputs) -> Result<(), ExportError> {
        let keys: HashSet<&String> = self.files.iter().map(|file| &file.key).collect();
        let (incoming, coming_paths): (HashSet<&String>, HashSet<&String>) =
            self.incoming.iter().map(|(file, _)| (&file.key, &file.path)).unzip();
        for (key, entry) in &self.folder.previous.files {
            let path = self.folder.root.join(&entry.path);
            let is_stale = !keys.contains(key);
            if !(is_stale || incoming.contains(key)) || !path.is_file() {
                continue;
            }
            let is_as_written = digest_of_file(&path).as_ref() == Some(&entry.hash);
            if is_stale {
                let is_replaced = coming_paths.contains(&entry.path);
                if !is_replaced && (!is_as_written || ensure_not_input(&path, inputs).is_err()) {
                    self.changes.kept.push(entry.path.clone());
                    continue;
                }
                self.changes.removed += usize::from(!is_replaced);
            }
            ensure_not_input(&path, inputs)?;
            // Perforce marks the files that are not checked out in this way.
            if fs::metadata(&path).is_ok_and(|file| file.permissions().readonly()) {
                let cause =
                    io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only");
                return Err(ExportError::Write { path, cause });
            }
            if is_as_written { &mut self.outgoing } else { &mut self.edited }.push(&entry.path);
        }
        Ok(())
    }

    /// All that goes has gone before anything comes, since two items may have swapped names.
    pub fn carry_out(mut self, transaction: &mut Transaction) -> Result<Changes, ExportError> {
        for path in &self.outgoing {
            transaction.take(path)?;
        }
        for &path in &self.edited {
            let copy = self.set_aside(transaction, path)?;
            self.changes.set_aside.push((path.into(), copy));
        }
        let sidecars = self.moving.iter().map(|(from, _)| transaction.take(from));
        let sidecars = sidecars.collect::<Result<Vec<_>, _>>()?;

        for (file, staged) in &self.incoming {
            if !self.exists(&file.path) {
                transaction.rename(staged, &file.path)?;
            } else if !file.contents.pieces()?.are_in(&self.folder.root.join(&file.path)) {
                return Err(ExportError::Foreign(self.folder.root.join(&file.path)));
            }
        }
        for ((_, to), taken) in self.moving.iter().zip(sidecars) {
            // A deleted file may have left one in the way.
            self.set_aside(transaction, to)?;
            transaction.rename(&taken, to)?;
        }
        self.add_first_sidecars(transaction)?;
        self.replace_manifest(transaction)?;
        Ok(self.changes)
    }

    /// Frees a name, and says where its file went. Engines pass over a name that ends in a tilde.
    fn set_aside(&self, transaction: &mut Transaction, path: &str) -> Result<String, ExportError> {
        let mut free = path.to_owned();
        while self.exists(&free) {
            free.push('~');
        }
        if free != path {
            transaction.rename(path, &free)?;
        }
        Ok(free)
    }

    fn add_first_sidecars(&self, transaction: &mut Transaction) -> Result<(), ExportError> {
        for file in self.files {
            let Some((suffix, bytes)) = &file.sidecar else { continue };
            let path = format!("{}{suffix}", file.path);
            if !self.exists(&path) {
                let staged = transaction.stage(&bytes[..].into())?;
                transaction.rename(&staged, &path)?;
            }
        }
        Ok(())
    }

    fn replace_manifest(&mut self, transaction: &mut Transaction) -> Result<(), ExportError> {
        let name = &self.folder.manifest_name;
        let bytes = Pieces::from(&self.folder.previous.with(std::mem::take(&mut self.entries))[..]);
        if bytes.are_in(&self.folder.root.join(name)) {
            return Ok(());
        }
        let staged = transaction.stage(&bytes)?;
        if self.exists(name) {
            transaction.take(name)?;
        }
        transaction.rename(&staged, name)
    }
}
