//! Characters: their inspector and their look-at.

pub mod action;
pub mod gaze;
pub mod inspector;
pub mod look_at;
pub mod mannequin;
