//! Opening, closing and choosing files.

use std::path::{Path, PathBuf};

use gripwright_library::{EXTENSION, Edit, Library, LibraryFile, ModelRef, Rig, SCRIPT_EXTENSION};
use gripwright_model::EXTENSIONS;
use gripwright_runtime::{Id, Side};
use gripwright_stage::TAKE_EXTENSION;

use super::pose_import::POSE_EXTENSIONS;
use crate::{
    Editor,
    command::Command,
    file_dialog::{FileRequest, Pick},
    jobs::finish,
    panels::Dialog,
};

/// What the author is doing that would drop the open library.
#[derive(Clone, Debug)]
pub enum Leaving {
    New,
    Starter,
    Open(PathBuf),
    Quit,
}

#[derive(Clone, Debug)]
pub enum FilePurpose {
    Open,
    /// What to go on with once the library is saved.
    SaveAs(Option<Leaving>),
    AddProps,
    AddFolder,
    AddHands,
    AddCharacter,
    AddClips(Id),
    NewScript(Id),
    ChooseScript(Id),
    ImportPose,
    Export(Pick),
    OpenTake,
    Record,
    RelinkProp(Id),
    RelinkHand(Id, Side),
    RelinkCharacter(Id),
    /// Where this missing file went.
    Locate(PathBuf),
    /// Where to look for every missing file.
    SearchFolder,
}

impl Editor {
    pub(crate) fn take_window_events(&mut self) {
        let asked_to_close =
            self.ctx.input(|input| input.viewport().close_requested()) && !self.closing;
        if asked_to_close && (self.history.is_unsaved() || self.ctx.text_edit_focused()) {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.after_typing(|editor| editor.run(Command::Quit));
        }
        if self.ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(true))) {
            self.look_at_the_disk();
        }
        let dropped: Vec<PathBuf> = self
            .ctx
            .input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            self.take_dropped(dropped);
        } else if self.job.is_none()
            && self.dialog.is_none()
            && let Some(queued) = self.queued_drops.pop_front()
        {
            self.take_dropped(queued);
            self.ctx.request_repaint();
        }
    }

    /// Takes files as when they are dropped on the window: a library, a script, joint captures, a
    /// folder of props, or models. During other work they wait their turn.
    pub fn take_dropped(&mut self, paths: Vec<PathBuf>) {
        if self.job.is_some() || matches!(self.dialog, Some(Dialog::Sizes(_))) {
            self.queued_drops.push_back(paths);
            return self.set_status("What you dropped is next.");
        }
        let ending = |end: &str| {
            paths.iter().find(|path| path.to_string_lossy().to_lowercase().ends_with(end)).cloned()
        };
        if let Some(take) = ending(TAKE_EXTENSION) {
            return self.open_take(&take);
        }
        if let Some(script) = ending(&format!(".{SCRIPT_EXTENSION}")).filter(|_| paths.len() == 1) {
            return self.take_script(&script);
        }
        match (ending(EXTENSION), ending(".json").or_else(|| ending(".jsonl"))) {
            (Some(library), _) => self.leave(Leaving::Open(library)),
            (None, Some(json)) => self.take_json(json, paths),
            (None, None) => self.take_in(paths, None),
        }
    }

    /// Asks first if there is unsaved work.
    pub(crate) fn leave(&mut self, leaving: Leaving) {
        if let Some(waiting) = &mut self.saving {
            waiting.push(finish(move |editor| editor.leave_after_save(leaving)));
        } else if self.history.is_unsaved() {
            self.dialog = Some(Dialog::Unsaved(leaving))
        } else {
            self.leave_now(leaving)
        }
    }

    /// A save that failed has a question of its own.
    fn leave_after_save(&mut self, leaving: Leaving) {
        if self.dialog.is_none() {
            self.leave(leaving);
        }
    }

    pub(crate) fn leave_now(&mut self, leaving: Leaving) {
        match leaving {
            Leaving::New => self.set_document(Library::new(Rig::builtin()), None),
            Leaving::Starter => self.set_document(self.starter.clone().with_new_id(), None),
            Leaving::Open(path) => match LibraryFile::open(&path) {
                Ok((file, library)) => {
                    self.set_document(library, Some(file));
                    self.after_opening();
                }
                Err(error) => self.show_error(error),
            },
            Leaving::Quit => {
                self.closing = true;
                self.ctx.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    pub(crate) fn ask_for_file(&mut self, purpose: FilePurpose) {
        let named = |extension: &'static str| Pick::Save { stem: self.document_name(), extension };
        let (title, pick, extensions): (_, _, &[&str]) = match purpose {
            FilePurpose::Open => ("Open a library", Pick::One, &["json"]),
            FilePurpose::SaveAs(_) => ("Save the library", named(EXTENSION), &["json"]),
            FilePurpose::AddProps => ("Add props", Pick::Several, EXTENSIONS),
            FilePurpose::AddFolder => ("Add a folder of props", Pick::Folder, &[]),
            FilePurpose::AddHands => ("Add hands", Pick::Several, EXTENSIONS),
            FilePurpose::AddCharacter => {
                ("Add a character, with any files of its clips", Pick::Several, EXTENSIONS)
            }
            FilePurpose::AddClips(_) => ("Add clips", Pick::Several, EXTENSIONS),
            FilePurpose::NewScript(id) => {
                let name = self.library().behavior(id).map_or("script", |behavior| &behavior.name);
                let stem = name.replace(|letter: char| !letter.is_alphanumeric(), "_");
                (
                    "Write the script",
                    Pick::Save { stem, extension: SCRIPT_EXTENSION },
                    &[SCRIPT_EXTENSION],
                )
            }
            FilePurpose::ChooseScript(_) => ("Choose a script", Pick::One, &[SCRIPT_EXTENSION]),
            FilePurpose::ImportPose => ("Import poses", Pick::Several, POSE_EXTENSIONS),
            FilePurpose::OpenTake => ("Open a take", Pick::One, &[TAKE_EXTENSION]),
            FilePurpose::Record => ("Record a take", named(TAKE_EXTENSION), &[TAKE_EXTENSION]),
            FilePurpose::Export(ref pick) => ("Export to", pick.clone(), &[]),
            FilePurpose::RelinkProp(_)
            | FilePurpose::RelinkHand(..)
            | FilePurpose::RelinkCharacter(_) => ("Choose a model", Pick::One, EXTENSIONS),
            FilePurpose::Locate(ref file) => match file.extension() {
                Some(own) if own.eq_ignore_ascii_case(SCRIPT_EXTENSION) => {
                    ("Locate the script", Pick::One, &[SCRIPT_EXTENSION])
                }
                _ => ("Locate the model", Pick::One, EXTENSIONS),
            },
            FilePurpose::SearchFolder => {
                ("Search a folder for the missing files", Pick::Folder, &[])
            }
        };
        let near = (self
            .last_model()
            .filter(|_| matches!(purpose, FilePurpose::AddProps | FilePurpose::AddFolder)))
        .or(self.path())
        .or(self.recent.libraries.first().map(PathBuf::as_path))
        .and_then(Path::parent);
        let folder = near
            .filter(|folder| folder.is_dir())
            .map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        self.open_file_dialog(FileRequest { purpose, title, pick, extensions, folder });
    }

    pub(crate) fn files_chosen(&mut self, purpose: FilePurpose, paths: Vec<PathBuf>) {
        if matches!(purpose, FilePurpose::Export(_)) {
            return self.export_place_chosen(paths.first());
        }
        let Some(path) = paths.first().cloned() else { return };
        match self.lost_file(&purpose).map_or(purpose, FilePurpose::Locate) {
            FilePurpose::Locate(from) => self.locate(from, path),
            FilePurpose::SearchFolder => self.search_folder(path),
            FilePurpose::Open => self.leave(Leaving::Open(path)),
            FilePurpose::SaveAs(then) => self.save_as(&path, then),
            FilePurpose::AddProps | FilePurpose::AddFolder => self.take_in(paths, Some(false)),
            FilePurpose::AddHands => self.take_in(paths, Some(true)),
            FilePurpose::AddCharacter => self.add_character(paths),
            FilePurpose::AddClips(id) => self.add_clips(id, paths),
            FilePurpose::RelinkCharacter(id) => self.replace_character_model(id, &path),
            FilePurpose::NewScript(id) => self.write_script(id, &path),
            FilePurpose::ChooseScript(id) => self.set_script(id, Some(ModelRef::from_user(&path))),
            FilePurpose::ImportPose => self.offer_import(paths),
            FilePurpose::Export(_) => {}
            FilePurpose::OpenTake => self.open_take(&path),
            FilePurpose::Record => self.record_to(&path),
            FilePurpose::RelinkProp(id) => {
                self.edit(Edit::SetPropModel(id, ModelRef::from_user(&path)))
            }
            FilePurpose::RelinkHand(id, side) => {
                self.relink_hand(id, side, ModelRef::from_user(&path))
            }
        }
    }

    /// Reports a job's end in the status line, or in a dialog if there is more to say.
    pub(crate) fn conclude(&mut self, summary: String, remarks: Vec<String>) {
        if !remarks.is_empty() {
            self.dialog = Some(Dialog::Message {
                title: "Done, with warnings",
                text: format!("{summary}\n\n{}", remarks.join("\n\n")),
            });
        }
        self.set_status(summary);
    }
}
