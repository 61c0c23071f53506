//! Internal to Gripwright: an open library with its models and its compiled pack, and all that is
//! done to one. The editor, the headset and the command line are clients of its [`Session`].

mod assets;
mod check;
mod compile;
mod grips;
mod import;
mod job;
mod outcome;
mod session;

pub use assets::*;
pub use check::*;
pub use compile::*;
pub use grips::*;
pub use import::{Batch, Clip, PoseFile, add_character, is_capture};
pub use job::Job;
pub use outcome::{CommandError, Outcome, PropToSize};
pub use session::*;
