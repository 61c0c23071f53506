//! Edits, undo, and the results of the session's tasks.

pub mod action;
pub mod apply;
pub mod outcomes;
