//! The one list of commands, which feeds menus, buttons, the palette and shortcuts.

pub mod keys;
pub mod list;
pub mod run;
