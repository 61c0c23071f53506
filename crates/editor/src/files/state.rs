//! Opening, saving, reloading and recovering the library.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
};

use gripwright_library::{
    Autosave, Library, LibraryError, LibraryFile, RecoveryFile, Rig, SaveError,
};

use crate::{
    action::Action,
    command::list::Command,
    context::editor_context::EditorContext,
    dialog::{Dialog, FileQuestion},
    export::action::ExportAction,
    files::{
        action::FileAction,
        choosing::{ask_for_file, files_chosen, system_answered, take_dropped},
        request::{FilePurpose, Leaving},
    },
};

/// Not a roaming or a synchronised folder, since its locks only hold on this computer.
pub fn autosave_folder() -> Option<PathBuf> {
    Some(dirs::state_dir().or_else(dirs::data_local_dir)?.join("gripwright").join("autosave"))
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

#[derive(Default)]
pub struct Files {
    autosave: Option<Autosave>,
    saving: Option<PendingSave>,
    /// Files that were dropped during other work.
    queued_drops: VecDeque<Vec<PathBuf>>,
    is_closing: bool,
}

/// A save that is being written.
struct PendingSave {
    then: Option<Leaving>,
    /// Whether it goes to another place because the open file has gone.
    has_moved: bool,
    /// What has been asked for meanwhile.
    waiting: Vec<FileAction>,
}

impl Files {
    pub fn apply(&mut self, cx: &mut EditorContext, action: FileAction) {
        if let Some(saving) = &mut self.saving {
            match action {
                FileAction::Leave(leaving) => {
                    return saving.waiting.push(FileAction::LeaveAfterSave(leaving));
                }
                FileAction::Save(_) | FileAction::SaveAs(..) | FileAction::Overwrite(_) => {
                    return saving.waiting.push(action);
                }
                _ => {}
            }
        }
        match action {
            FileAction::Leave(leaving) if cx.session.history().is_unsaved() => {
                cx.open_dialog(Dialog::Unsaved(leaving))
            }
            FileAction::Leave(leaving) | FileAction::LeaveUnsaved(leaving) => {
                self.leave(cx, leaving)
            }
            FileAction::LeaveAfterSave(_) if cx.dialog.is_some() => {}
            FileAction::LeaveAfterSave(leaving) => cx.send(FileAction::Leave(leaving)),
            FileAction::Save(then) => self.save(cx, false, then),
            FileAction::Overwrite(then) => self.save(cx, true, then),
            FileAction::SaveAs(path, then) => self.save_as(cx, &path, then),
            FileAction::Reload => {
                if let Err(error) = self.reload(cx) {
                    cx.show_error(error);
                }
            }
            FileAction::DiskChecked { file, has_changed, is_gone } => {
                if cx.session.file() == Some(&file) && self.saving.is_none() {
                    self.follow_disk(cx, has_changed, is_gone);
                }
            }
            FileAction::OfferRecovery(files) if files.is_empty() => {
                cx.send(FileAction::OfferRelinking { note: None })
            }
            FileAction::OfferRecovery(files) => {
                cx.open_dialog(Dialog::File(FileQuestion::Recover(files)))
            }
            FileAction::Recover(file) => self.recover(cx, file),
            FileAction::OfferRelinking { note } => {
                let missing = cx.library().missing_files();
                if !missing.is_empty() {
                    cx.open_dialog(Dialog::File(FileQuestion::Missing { missing, note }));
                }
            }
            FileAction::Ask(purpose) => ask_for_file(cx, purpose),
            FileAction::SystemAnswered { request, paths, never_shown } => {
                system_answered(cx, request, &paths, never_shown)
            }
            FileAction::Chosen(purpose, paths) => files_chosen(cx, purpose, paths),
            FileAction::Dropped(paths)
                if cx.session.job().is_some() || matches!(cx.dialog, Some(Dialog::Sizes(_))) =>
            {
                self.queued_drops.push_back(paths);
                cx.set_status("What you dropped is next.");
            }
            FileAction::Dropped(paths) => take_dropped(cx, paths),
        }
    }

    /// Once a frame: the close button, the focus and dropped files.
    pub fn read_window_events(&mut self, cx: &EditorContext) {
        let is_asked_to_close =
            cx.egui.input(|input| input.viewport().close_requested()) && !self.is_closing;
        if is_asked_to_close && (cx.session.history().is_unsaved() || cx.egui.text_edit_focused()) {
            cx.egui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            cx.send_after_typing(Action::Run(Command::Quit));
        }
        // The author comes back from another program, which may have written to the file.
        if cx.egui.input(|input| input.events.contains(&egui::Event::WindowFocused(true)))
            && let Some(file) = cx.session.file().cloned()
        {
            cx.spawn(move || FileAction::DiskChecked {
                has_changed: file.has_changed(),
                is_gone: file.is_gone(),
                file,
            });
        }
        let dropped: Vec<PathBuf> = cx
            .egui
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            cx.send(FileAction::Dropped(dropped));
        } else if cx.session.job().is_none()
            && cx.dialog.is_none()
            && let Some(queued) = self.queued_drops.pop_front()
        {
            cx.send(FileAction::Dropped(queued));
            cx.egui.request_repaint();
        }
    }

    pub fn load(&mut self, cx: &mut EditorContext, library: Library, file: Option<LibraryFile>) {
        self.discard_autosave();
        cx.session.load(library, file.map(LibraryFile::absolute));
        if let Some(path) = cx.session.path() {
            cx.recent.add(path);
        }
        cx.renaming = None;
        cx.notice = None;
        cx.send(Action::LibraryLoaded);
    }

    fn leave(&mut self, cx: &mut EditorContext, leaving: Leaving) {
        match leaving {
            Leaving::New => self.load(cx, Library::new(Rig::builtin()), None),
            Leaving::Starter => self.load(cx, cx.starter.clone().with_new_id(), None),
            Leaving::Open(path) => match LibraryFile::open(&path) {
                Ok((file, library)) => {
                    self.load(cx, library, Some(file));
                    let mut files: Vec<_> =
                        self.autosave.iter().flat_map(Autosave::orphans).collect();
                    files.retain(|file| is_of_open_library(cx, file));
                    cx.send(FileAction::OfferRecovery(files));
                }
                Err(error) => cx.show_error(error),
            },
            Leaving::Quit => {
                self.is_closing = true;
                cx.egui.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    fn save(&mut self, cx: &mut EditorContext, overwrite: bool, then: Option<Leaving>) {
        let Some(file) = cx.session.file().cloned() else {
            return ask_for_file(cx, FilePurpose::SaveAs(then));
        };
        cx.session.start_save(file, overwrite);
        self.saving = Some(PendingSave { then, has_moved: false, waiting: Vec::new() });
    }

    /// The author has agreed to replace what is at `path`. A change to the open file that they have not
    /// seen still asks.
    fn save_as(&mut self, cx: &mut EditorContext, path: &Path, then: Option<Leaving>) {
        let has_moved = cx.session.file().is_some_and(LibraryFile::is_gone);
        if !has_moved && cx.session.path().is_some_and(|open| is_same_file(open, path)) {
            return self.save(cx, false, then);
        }
        cx.session.start_save(LibraryFile::unwritten(path).absolute(), true);
        self.saving = Some(PendingSave { then, has_moved, waiting: Vec::new() });
    }

    /// A save that went well gives where another writer's version is now.
    pub fn finish_save(
        &mut self,
        cx: &mut EditorContext,
        result: Result<Option<PathBuf>, SaveError>,
    ) {
        let Some(PendingSave { then, has_moved, waiting }) = self.saving.take() else { return };
        match result {
            Ok(kept) => {
                if let Some(path) = cx.session.path() {
                    cx.recent.add(path);
                    let kept = kept
                        .map(|kept| format!(" The other version is kept as {}.", kept.display()));
                    cx.set_status(format!("Saved {}.{}", path.display(), kept.unwrap_or_default()));
                }
                cx.send(ExportAction::Remember);
                if !cx.session.history().is_unsaved() {
                    self.discard_autosave();
                }
                match then {
                    Some(leaving) => cx.send(FileAction::Leave(leaving)),
                    // Its models may have gone with it.
                    None if has_moved => cx.send(FileAction::OfferRelinking { note: None }),
                    None => {}
                }
            }
            Err(SaveError::ChangedOnDisk(path)) if cx.session.path() == Some(&path) => {
                cx.open_dialog(Dialog::File(FileQuestion::ChangedOnDisk { then }));
            }
            Err(error) => cx.open_dialog(Dialog::File(FileQuestion::NotSaved {
                cause: error.to_string(),
                then,
            })),
        }
        for action in waiting {
            cx.send(action);
        }
    }

    fn reload(&mut self, cx: &mut EditorContext) -> Result<(), LibraryError> {
        cx.session.reload()?;
        self.discard_autosave();
        cx.set_status(format!(
            "{} changed on disk and was read again. Undo goes back.",
            cx.document_name()
        ));
        Ok(())
    }

    fn follow_disk(&mut self, cx: &mut EditorContext, has_changed: bool, is_gone: bool) {
        let name = cx.document_name();
        if is_gone {
            // This may be the only copy now.
            cx.session.mark_unsaved();
            return cx.set_status(format!("{name} has been moved or deleted. Save to keep it."));
        }
        if !has_changed || cx.dialog.is_some() {
            return;
        }
        if cx.session.history().is_unsaved() || cx.session.job().is_some() {
            cx.set_status(format!("{name} has changed on disk. Saving asks what to keep."));
        } else if let Err(error) = self.reload(cx) {
            // A dialog would open again at every return from fixing the file.
            cx.set_status(error);
        }
    }

    /// From now on unsaved work is copied into `folder`. What other editors left there is offered.
    pub fn start_autosave(&mut self, cx: &EditorContext, folder: PathBuf) {
        let send = cx.remote_sender();
        let autosave =
            Autosave::start(folder, move |error| send(Action::SetStatus(error.to_string())));
        let mut files = autosave.orphans();
        files.sort_by_key(|file| !is_of_open_library(cx, file));
        self.autosave = Some(autosave);
        cx.send(FileAction::OfferRecovery(files));
    }

    /// It finishes its writing first.
    pub fn stop_autosave(&mut self) {
        self.autosave = None;
    }

    fn discard_autosave(&mut self) {
        if let Some(autosave) = &mut self.autosave {
            autosave.discard();
        }
    }

    /// Never takes a library in mid-drag, and asks for no frame of its own.
    pub fn update_autosave(&mut self, cx: &EditorContext) {
        let Some(autosave) = &mut self.autosave else { return };
        if self.is_closing || !cx.session.history().is_unsaved() {
            autosave.discard();
        } else if !cx.is_pointer_down() {
            autosave.keep(cx.library(), cx.session.file());
        }
    }

    fn recover(&mut self, cx: &mut EditorContext, file: RecoveryFile) {
        let library = match file.library() {
            Ok(library) => library,
            Err(error) => return cx.show_error(error),
        };
        self.load(cx, library, file.origin.clone());
        cx.session.mark_unsaved();
        if let Some(autosave) = &mut self.autosave {
            autosave.adopt(file, cx.library());
        }
        cx.set_status("Recovered. Save to keep it.");
        cx.send(FileAction::OfferRelinking { note: None });
    }
}

fn is_of_open_library(cx: &EditorContext, file: &RecoveryFile) -> bool {
    let paths = cx.session.path().zip(file.origin.as_ref());
    paths.is_some_and(|(path, origin)| is_same_file(path, origin.path()))
}
