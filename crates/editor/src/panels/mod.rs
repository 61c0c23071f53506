//! Everything round the viewport.

mod bars;
mod cached_ui;
mod dialogs;
mod export;
mod file_questions;
mod headset;
mod import;
mod inspector;
mod locomotion;
mod outliner;
mod palette;
mod review;
mod shortcuts;
mod sizes;
mod take;
mod widgets;

pub use bars::{menu_bar, status_line, timeline, toolbar};
pub use cached_ui::{Glyphs, cached_ui};
pub use dialogs::{Dialog, dialog};
pub use file_questions::FileQuestion;
pub use headset::{HeadsetWindow, headset_window};
pub use import::ImportChoice;
pub use inspector::inspector;
pub use locomotion::locomotion_window;
pub use outliner::{Outliner, outliner};
pub use review::review_window;
pub use sizes::{SizeRow, SizeTable};
pub use widgets::Named;
