//! A series of renames within a folder, of which all happen or none.
//!
//! Each is noted in a journal first, so that the next export can undo those of one that was killed.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use gripwright_library::rename_with_retries;

use super::{contents::Pieces, is_within};
use crate::ExportError;

/// Hidden, so that no engine imports what is in it.
const WORK: &str = ".gripwright-work";
const JOURNAL: &str = "journal";

/// Paths are within the folder. Dropping it undoes whatever is not committed.
pub struct Transaction {
    root: PathBuf,
    /// Locked for as long as this export lives.
    journal: Option<fs::File>,
    done: Vec<(String, String)>,
    /// The folders that were made, outermost first.
    made: Vec<PathBuf>,
    slots: usize,
}

impl Transaction {
    /// Undoes what an export that was killed had done so far.
    pub fn recover(root: &Path) -> Result<(), ExportError> {
        if root.join(WORK).exists() { Self::begin(root).map(drop) } else { Ok(()) }
    }

    pub fn begin(root: &Path) -> Result<Self, ExportError> {
        let work = root.join(WORK);
        let made = make_folders(&work).map_err(ExportError::writing(root))?;
        let opened = || {
            let mut options = fs::File::options();
            let mut journal = options
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(work.join(JOURNAL))?;
            // A file system that has no locks is still written to.
            if matches!(journal.try_lock(), Err(fs::TryLockError::WouldBlock)) {
                return Err(io::Error::other("another export is writing to it"));
            }
            let text = io::read_to_string(&mut journal)?;
            Ok((journal, text))
        };
        let (journal, text) = opened().map_err(ExportError::writing(root))?;
        let done = text.lines().filter_map(|line| serde_json::from_str(line).ok());
        let done = done.filter(|(from, to): &(String, String)| is_within(from) && is_within(to));
        let mut transaction = Self {
            root: root.into(),
            journal: Some(journal),
            done: done.collect(),
            made,
            slots: 0,
        };
        transaction.undo().map_err(ExportError::writing(root))?;
        Ok(transaction)
    }

    fn slot(&mut self) -> String {
        self.slots += 1;
        format!("{WORK}/{}", self.slots)
    }

    /// Writes a new file into the work folder, and gives its path.
    pub(super) fn stage(&mut self, pieces: &Pieces) -> Result<String, ExportError> {
        let slot = self.slot();
        fs::File::create(self.root.join(&slot))
            .and_then(|mut file| pieces.write_to(&mut file))
            .map_err(ExportError::writing(&self.root))?;
        Ok(slot)
    }

    /// Moves a file into the work folder, and gives its path. A commit deletes it, and a rollback
    /// restores it.
    pub fn take(&mut self, path: &str) -> Result<String, ExportError> {
        let slot = self.slot();
        self.rename(path, &slot).map(|()| slot)
    }

    pub fn rename(&mut self, from: &str, to: &str) -> Result<(), ExportError> {
        let visible = self.root.join(if to.starts_with(WORK) { from } else { to });
        self.try_rename(from, to).map_err(ExportError::writing(&visible))
    }

    fn try_rename(&mut self, from: &str, to: &str) -> io::Result<()> {
        let target = self.root.join(to);
        self.made.extend(make_folders(target.parent().unwrap_or(&self.root))?);
        if let Some(journal) = &mut self.journal {
            journal.write_all(format!("{}\n", serde_json::json!([from, to])).as_bytes())?;
        }
        rename_with_retries(&self.root.join(from), &target)?;
        self.done.push((from.into(), to.into()));
        Ok(())
    }

    pub fn commit(mut self) -> Result<(), ExportError> {
        self.clear_journal().map_err(ExportError::writing(&self.root))?;
        self.done.clear();
        self.made.clear();
        Ok(())
    }

    fn undo(&mut self) -> io::Result<()> {
        while let Some((from, to)) = self.done.last() {
            let from = self.root.join(from);
            let to = self.root.join(to);
            // The journal's last rename may not have happened.
            if to.symlink_metadata().is_ok() && from.symlink_metadata().is_err() {
                rename_with_retries(&to, &from)?;
            }
            self.done.pop();
        }
        self.clear_journal()
    }

    fn clear_journal(&mut self) -> io::Result<()> {
        let Some(journal) = &mut self.journal else { return Ok(()) };
        journal.set_len(0).and_then(|()| io::Seek::rewind(journal))
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        // What cannot be undone now stays, with its journal, for the next export to put back.
        if self.undo().is_ok() {
            // Windows does not remove a folder that holds an open file.
            self.journal = None;
            fs::remove_dir_all(self.root.join(WORK)).ok();
            self.made.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
        }
    }
}

/// Gives those that were missing, outermost first.
fn make_folders(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let missing = folder.ancestors().take_while(|folder| !folder.exists());
    let mut missing: Vec<PathBuf> = missing.map(Path::to_owned).collect();
    missing.reverse();
    fs::create_dir_all(folder).map(|()| missing)
}
