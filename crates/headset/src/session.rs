//! Owns a library for the headset when no editor does.

use std::sync::Arc;

use gripwright_authoring::{CompileError, CompiledLibrary, GripTools};
use gripwright_library::{History, Library};

use crate::{Change, CommandResults, HeadsetCommand, LibrarySnapshot};

pub struct HeadsetSession {
    tools: GripTools,
    history: History,
    snapshot: LibrarySnapshot,
}

impl HeadsetSession {
    pub fn new(tools: GripTools, library: Library) -> Result<Self, CompileError> {
        let compiled = Arc::new(CompiledLibrary::compile(&library, &tools.models, None)?);
        let history = History::new(library);
        let snapshot = LibrarySnapshot {
            library: history.library().clone(),
            compiled,
            selected: None,
            can_undo: false,
            can_redo: false,
            answers: CommandResults::default(),
        };
        Ok(Self { tools, history, snapshot })
    }

    pub fn snapshot(&self) -> &LibrarySnapshot {
        &self.snapshot
    }

    /// Carries a command out. If that changed the library, gives the name of the edit.
    pub fn answer(&mut self, command: HeadsetCommand) -> Option<&'static str> {
        let (edit, mut said) = match command {
            HeadsetCommand::Select(id, _) => {
                self.snapshot.selected = Some(id);
                ("", String::new())
            }
            HeadsetCommand::Undo => {
                let said = CommandResults::of_travel(true, self.history.undo_label());
                self.history.undo();
                ("undo", said)
            }
            HeadsetCommand::Redo => {
                let said = CommandResults::of_travel(false, self.history.redo_label());
                self.history.redo();
                ("redo", said)
            }
            HeadsetCommand::Change(change) => (change.label(), self.make(&change)),
        };
        let library = self.history.library().clone();
        let is_new = !Arc::ptr_eq(&library, &self.snapshot.library);
        if is_new {
            match CompiledLibrary::compile(
                &library,
                &self.tools.models,
                Some(&self.snapshot.compiled),
            ) {
                Ok(compiled) => self.snapshot.compiled = Arc::new(compiled),
                Err(error) => said = error.to_string(),
            }
        }
        self.snapshot.library = library;
        self.snapshot.can_undo = self.history.undo_label().is_some();
        self.snapshot.can_redo = self.history.redo_label().is_some();
        self.snapshot.answers.add(said);
        is_new.then_some(edit)
    }

    /// Reads the models and scripts that have changed on disk again, and says whether there were any.
    pub fn refresh(&mut self) -> Result<bool, CompileError> {
        let (models, snapshot) = (&self.tools.models, &mut self.snapshot);
        let has_changed = !models.forget_changed().is_empty();
        if has_changed {
            snapshot.compiled = Arc::new(CompiledLibrary::compile(
                &snapshot.library,
                models,
                Some(&snapshot.compiled),
            )?);
        }
        Ok(has_changed)
    }

    /// Adds to the last answer.
    pub fn remark(&mut self, text: &str) {
        self.snapshot.answers.said = format!("{text} {}", self.snapshot.answers.said);
    }

    fn make(&mut self, change: &Change) -> String {
        let mut library = Library::clone(self.history.library());
        match change.make(&self.tools, &mut library) {
            Ok(changed) => {
                self.history.replace(change.label(), library);
                self.history.end_step();
                self.snapshot.selected = changed.grip.map(|grip| grip.0).or(self.snapshot.selected);
                changed.said
            }
            Err(error) => error.to_string(),
        }
    }
}
