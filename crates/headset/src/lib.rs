//! Internal to Gripwright: the stage in the headset, its wrist panel, and the edits that are made there.

mod aimed;
mod authoring;
mod command;
mod hand_input;
mod panel;
mod placement;
mod play;
mod pointer;
mod remote;
mod session;
mod tool;
mod wrist;

pub use authoring::Authoring;
pub use command::{Change, Changed, CommandResults, HeadsetCommand, LibrarySnapshot};
pub use play::{HeadsetEvent, HeadsetPlay, HeadsetPreview};
pub use session::HeadsetSession;
