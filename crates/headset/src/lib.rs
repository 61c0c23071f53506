//! Internal to Gripwright: the stage in the headset, its wrist panel, and the edits that are made there.

mod aimed;
mod authoring;
mod client;
mod command;
mod hand_input;
mod panel;
mod placement;
mod play;
mod pointer;
mod remote;
mod tool;
mod tool_kind;
mod wrist;

pub use authoring::Authoring;
pub use client::HeadsetClient;
pub use command::{Answers, HeadsetCommand, HeadsetSnapshot};
pub use play::{HeadsetEvent, HeadsetPlay, HeadsetPreview};
