//! The parts of the window that hold several features.

pub mod dialogs;
pub mod inspector;
pub mod menus;
pub mod palette;
pub mod shortcuts;
pub mod status_line;
pub mod toolbar;
