//! Bringing files into a library: props, hands, characters and poses.

mod batch;
mod capture;
pub(crate) mod characters;
pub(crate) mod models;
pub(crate) mod naming;
mod pose_file;
pub(crate) mod poses;
pub(crate) mod relink;
mod rigged;

pub use batch::Batch;
pub use capture::is_capture;
pub use characters::add_character;
pub use pose_file::{Clip, PoseFile};
