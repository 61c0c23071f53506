//! The library in the headset, and its window on the desktop.

pub mod action;
pub mod link;
pub mod window;
