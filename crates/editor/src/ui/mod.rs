//! Colours, fonts, pictures and controls that every feature uses.

pub mod access;
pub mod cached_ui;
pub mod command_widgets;
pub mod fonts;
pub mod theme;
pub mod thumbnails;
pub mod widgets;
