//! Saving, reloading, autosave and recovery.

use std::path::{Path, PathBuf};

use gripwright_library::{Autosave, LibraryError, LibraryFile, RecoveryFile, SaveError};

use super::{FilePurpose, Leaving};
use crate::{
    Editor,
    jobs::finish,
    panels::{Dialog, FileQuestion},
};

/// Not a roaming or a synchronised folder, since its locks speak for this computer alone.
pub fn autosave_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("gripwright").join("autosave"))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

#[derive(Clone, Copy, PartialEq)]
enum Saving {
    /// Into the open file, unless something else has changed it.
    Edits,
    Overwrite,
    /// In another place, since the open file has gone.
    Moved,
}

impl Editor {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(LibraryFile::path)
    }

    pub(crate) fn save(&mut self, then: Option<Leaving>) {
        if let Some(waiting) = &mut self.saving {
            return waiting.push(finish(move |editor| editor.save(then)));
        }
        match self.file.clone() {
            Some(file) => self.write(file, Saving::Edits, then),
            None => self.ask_for_file(FilePurpose::SaveAs(then)),
        }
    }

    /// The author has agreed to replace what is at `path`, but not to lose a change to the open file
    /// that they have not heard of.
    pub(crate) fn save_as(&mut self, path: &Path, then: Option<Leaving>) {
        let is_gone = self.file.as_ref().is_some_and(LibraryFile::is_gone);
        if !is_gone && self.path().is_some_and(|other| is_same_file(other, path)) {
            return self.save(then);
        }
        let saving = if is_gone { Saving::Moved } else { Saving::Overwrite };
        self.write(LibraryFile::unwritten(path).absolute(), saving, then);
    }

    pub(crate) fn overwrite(&mut self, file: LibraryFile, then: Option<Leaving>) {
        self.write(file, Saving::Overwrite, then);
    }

    /// The author goes on editing meanwhile.
    fn write(&mut self, mut file: LibraryFile, saving: Saving, then: Option<Leaving>) {
        if let Some(waiting) = &mut self.saving {
            return waiting.push(finish(move |editor| editor.write(file, saving, then)));
        }
        self.history.end_step();
        self.saving = Some(Vec::new());
        let state = self.library().clone();
        self.job_sender.spawn(move || {
            let outcome = match saving {
                Saving::Edits => file.save(&state).map(|()| None),
                _ => file.overwrite(&state),
            };
            finish(move |editor| {
                let waiting = editor.saving.take();
                match outcome {
                    Ok(kept) => {
                        editor.history.mark_saved_at(&state);
                        editor.after_saving(file, kept, saving, then);
                    }
                    Err(SaveError::ChangedOnDisk(path)) if editor.path() == Some(&path) => {
                        editor.ask(FileQuestion::ChangedOnDisk { then });
                    }
                    Err(error) => {
                        editor.ask(FileQuestion::NotSaved { cause: error.to_string(), then })
                    }
                }
                waiting.into_iter().flatten().for_each(|next| next(editor));
            })
        });
    }

    /// `kept` is where another writer's version is now.
    fn after_saving(
        &mut self,
        file: LibraryFile,
        kept: Option<PathBuf>,
        saving: Saving,
        then: Option<Leaving>,
    ) {
        self.recent.add(file.path());
        self.exports.remember(Some(file.path()));
        let kept = kept.map(|kept| format!(" The other version is kept as {}.", kept.display()));
        self.set_status(format!("Saved {}.{}", file.path().display(), kept.unwrap_or_default()));
        self.file = Some(file);
        if !self.history.is_unsaved() {
            self.autosave.iter_mut().for_each(Autosave::discard);
        }
        match then {
            Some(leaving) => self.leave(leaving),
            // Its models may have gone with it.
            None if saving == Saving::Moved => self.offer_relinking(),
            None => {}
        }
    }

    /// Notes that `file` holds the library as it is now.
    fn agree_with(&mut self, file: LibraryFile) {
        self.file = Some(file);
        self.history.mark_saved();
        self.autosave.iter_mut().for_each(Autosave::discard);
    }

    pub(crate) fn ask(&mut self, question: FileQuestion) {
        self.dialog = Some(Dialog::File(question));
    }

    /// Takes the library from its file, as a step that can be undone.
    pub(crate) fn reload(&mut self) -> Result<(), LibraryError> {
        let Some((file, library)) = self.path().map(LibraryFile::open).transpose()? else {
            return Ok(());
        };
        self.cancel_job();
        self.history.end_step();
        self.history.replace("reload", library);
        self.agree_with(file);
        let name = self.document_name();
        self.set_status(format!("{name} changed on disk and was read again. Undo goes back."));
        Ok(())
    }

    /// For when the author comes back from another program, which may have written to the file.
    pub(crate) fn look_at_the_disk(&mut self) {
        let Some(file) = self.file.clone() else { return };
        self.job_sender.spawn(move || {
            let (has_changed, is_gone) = (file.has_changed(), file.is_gone());
            finish(move |editor| {
                if !(is_gone || has_changed && editor.dialog.is_none())
                    || editor.file != Some(file)
                    || editor.saving.is_some()
                {
                    return;
                }
                let name = editor.document_name();
                if is_gone {
                    // This may be the only copy now.
                    editor.history.mark_unsaved();
                    editor
                        .set_status(format!("{name} has been moved or deleted. Save to keep it."));
                } else if editor.history.is_unsaved() || editor.job.is_some() {
                    editor.set_status(format!(
                        "{name} has changed on disk. Saving asks what to keep."
                    ));
                } else if let Err(error) = editor.reload() {
                    // Not a dialog, which would greet every return from mending the file.
                    editor.set_status(error);
                }
            })
        });
    }

    /// From now on unsaved work is copied into `folder`. What other editors left there is offered.
    pub fn autosave_in(&mut self, folder: PathBuf) {
        let job_sender = self.job_sender.clone();
        let autosave = Autosave::start(folder, move |error| {
            job_sender.send(finish(|editor| editor.set_status(error)))
        });
        let mut orphans = autosave.orphans();
        orphans.sort_by_key(|orphan| !self.is_own(orphan));
        self.autosave = Some(autosave);
        self.offer_recovery(orphans);
    }

    /// Never takes a library in mid-drag, and asks for no frame of its own.
    pub(crate) fn update_autosave(&mut self) {
        let Some(autosave) = &mut self.autosave else { return };
        if self.closing || !self.history.is_unsaved() {
            autosave.discard();
        } else if !self.ctx.input(|input| input.pointer.any_down()) {
            autosave.keep(self.history.library(), self.file.as_ref());
        }
    }

    fn is_own(&self, orphan: &RecoveryFile) -> bool {
        let paths = self.path().zip(orphan.origin.as_ref());
        paths.is_some_and(|(path, origin)| is_same_file(path, origin.path()))
    }

    /// Asks what a library that was just opened calls for.
    pub(crate) fn after_opening(&mut self) {
        let mut orphans: Vec<_> = self.autosave.iter().flat_map(Autosave::orphans).collect();
        orphans.retain(|orphan| self.is_own(orphan));
        self.offer_recovery(orphans);
    }

    pub(crate) fn offer_recovery(&mut self, orphans: Vec<RecoveryFile>) {
        if orphans.is_empty() {
            self.offer_relinking()
        } else {
            self.ask(FileQuestion::Recover(orphans))
        }
    }

    pub(crate) fn recover(&mut self, orphan: RecoveryFile) {
        let library = match orphan.library() {
            Ok(library) => library,
            Err(error) => return self.show_error(error),
        };
        self.set_document(library, orphan.origin.clone());
        self.history.mark_unsaved();
        if let Some(autosave) = &mut self.autosave {
            autosave.adopt(orphan, self.history.library());
        }
        self.set_status("Recovered. Save to keep it.");
        self.offer_relinking();
    }
}
