//! The stage on the desktop, and the settings by which the player moves.

pub mod desktop;
pub mod locomotion;
pub mod move_keys;
pub mod shared_stage;
