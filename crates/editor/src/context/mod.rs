//! The read-only state that every panel is given, and what can be asked of it.

pub mod availability;
pub mod editor_context;
pub mod selected;
pub mod shown_behavior;
pub mod state;
