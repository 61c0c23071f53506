//! Opening, saving, recovering and choosing files.

pub mod action;
pub mod browser;
pub mod choosing;
pub mod pose_dialog;
pub mod questions;
pub mod request;
pub mod state;
