//! Recording and replaying takes.

pub mod action;
pub mod playback;
pub mod state;
pub mod timeline;
