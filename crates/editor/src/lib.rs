//! Internal to Gripwright: the desktop editor, a client of the authoring session.
//!
//! Each feature has one folder. Its panels read an `EditorContext` and send `Action`s. Its `action.rs`
//! lists those, and its `apply.rs` or its state's `apply` carries them out.

mod action;
mod behaviors;
mod characters;
mod command;
mod context;
mod dialog;
mod editing;
mod editor;
mod export;
mod files;
mod gamepad;
mod grips;
mod headset;
mod outliner;
mod panels;
mod play;
mod props;
mod review;
mod rigs;
mod selecting;
mod settings;
mod takes;
mod ui;
mod viewport;

pub use editor::{
    state::Editor,
    window::{WindowError, run, run_in},
};
