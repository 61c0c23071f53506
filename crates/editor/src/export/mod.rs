//! The export dialog, and the choices that are remembered for each library.

pub mod action;
pub mod dialog;
pub mod exports;
