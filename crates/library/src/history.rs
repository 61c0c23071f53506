//! Undo and redo.

use std::sync::Arc;

use gripwright_runtime::Id;

use crate::{Edit, EditError, Library};

struct Step {
    label: &'static str,
    library: Arc<Library>,
}

/// A library and the states that it came through. States share all that they have in common.
pub struct History {
    current: Arc<Library>,
    undo: Vec<Step>,
    redo: Vec<Step>,
    saved: Arc<Library>,
    /// Whether the next edit joins the last step.
    joining: bool,
}

impl History {
    pub fn new(library: Library) -> Self {
        let current = Arc::new(library);
        Self { saved: current.clone(), current, undo: Vec::new(), redo: Vec::new(), joining: false }
    }

    /// The same `Arc` until something changes.
    pub fn library(&self) -> &Arc<Library> {
        &self.current
    }

    /// Makes an edit. It joins the step before it until [`end_step`](Self::end_step), so that a
    /// whole drag is undone at once.
    pub fn apply(&mut self, edit: Edit) -> Result<Option<Id>, EditError> {
        let label = edit.label();
        let mut library = Library::clone(&self.current);
        let added = library.apply(edit)?;
        self.replace(label, library);
        Ok(added)
    }

    /// Takes a library that several edits were made to, as one.
    pub fn replace(&mut self, label: &'static str, library: Library) {
        if library == *self.current {
            return;
        }
        let library = std::mem::replace(&mut self.current, Arc::new(library));
        if !std::mem::replace(&mut self.joining, true) {
            self.undo.push(Step { label, library });
        }
        self.redo.clear();
    }

    pub fn end_step(&mut self) {
        self.joining = false;
    }

    /// Takes back the step that is still being made.
    pub fn cancel_step(&mut self) {
        if self.joining {
            self.undo();
            self.redo.pop();
        }
    }

    pub fn undo_label(&self) -> Option<&'static str> {
        self.undo.last().map(|step| step.label)
    }

    pub fn redo_label(&self) -> Option<&'static str> {
        self.redo.last().map(|step| step.label)
    }

    pub fn undo(&mut self) {
        self.end_step();
        Self::travel(&mut self.current, &mut self.undo, &mut self.redo);
    }

    pub fn redo(&mut self) {
        self.end_step();
        Self::travel(&mut self.current, &mut self.redo, &mut self.undo);
    }

    fn travel(current: &mut Arc<Library>, from: &mut Vec<Step>, to: &mut Vec<Step>) {
        if let Some(Step { label, library }) = from.pop() {
            to.push(Step { label, library: std::mem::replace(current, library) });
        }
    }

    pub fn mark_saved(&mut self) {
        self.end_step();
        self.saved = self.current.clone();
    }

    /// Notes that a `state` was saved. Edits may have been made since.
    pub fn mark_saved_at(&mut self, state: &Arc<Library>) {
        self.saved = state.clone();
    }

    /// For work that is in no file: it was recovered, or its file has gone.
    pub fn mark_unsaved(&mut self) {
        self.saved = Arc::new(Library::clone(&self.current));
    }

    pub fn is_unsaved(&self) -> bool {
        !Arc::ptr_eq(&self.saved, &self.current)
    }
}
