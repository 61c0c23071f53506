//! Reviewing together over a network.

pub mod action;
pub mod state;
pub mod window;
