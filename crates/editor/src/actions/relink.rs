//! Finding the models and scripts that a library has lost.

use std::path::PathBuf;

use gripwright_library::{Edit, Library, ModelRef, Move};

use super::FilePurpose;
use crate::{Editor, editor::READING, jobs::finish, panels::FileQuestion};

impl Editor {
    /// Asks nothing if no file is missing.
    pub(crate) fn offer_relinking(&mut self) {
        let missing = self.library().missing_files();
        if !missing.is_empty() {
            self.ask(FileQuestion::Missing { missing, remark: None });
        }
    }

    pub(crate) fn list_missing_files(&mut self) {
        self.offer_relinking();
        if self.dialog.is_none() {
            self.set_status("No model or script is missing.");
        }
    }

    /// The file that `purpose` would replace, if that is missing. Choosing another then says where it
    /// went, for everything that refers to it.
    pub(crate) fn lost_file(&self, purpose: &FilePurpose) -> Option<PathBuf> {
        let library = self.library();
        let model = match *purpose {
            FilePurpose::RelinkProp(id) => &library.prop(id)?.model,
            FilePurpose::RelinkHand(id, side) => {
                &library.rigs.iter().find(|rig| rig.id == id)?.hand(side)?.model
            }
            FilePurpose::RelinkCharacter(id) => &library.character(id)?.model,
            FilePurpose::ChooseScript(id) => library.behavior(id)?.script.as_ref()?,
            _ => return None,
        };
        match model {
            ModelRef::File(file) if !file.is_file() => Some(file.clone()),
            _ => None,
        }
    }

    pub(crate) fn locate(&mut self, from: PathBuf, to: PathBuf) {
        self.relink(move |library| library.found_with(&from, &to));
    }

    pub(crate) fn search_folder(&mut self, folder: PathBuf) {
        self.relink(move |library| library.found_in(&folder));
    }

    fn relink(&mut self, find: impl FnOnce(&Library) -> Vec<Move> + Send + 'static) {
        // It starts again by itself, with the files that were found.
        if self.job.as_ref().is_some_and(|job| job.label == READING) {
            self.cancel_job();
        }
        let library = self.library().clone();
        self.start_job("Looking for missing files", move |_| {
            let moves = find(&library);
            finish(move |editor| {
                let remark = match moves.len() {
                    0 => "None was found there, or several files fit equally well.".into(),
                    1 => "1 file was relinked.".into(),
                    count => format!("{count} files were relinked."),
                };
                editor.edit(Edit::Relink(moves));
                editor.set_status(&remark);
                let missing = editor.library().missing_files();
                if !missing.is_empty() {
                    editor.ask(FileQuestion::Missing { missing, remark: Some(remark) });
                }
            })
        });
    }
}
