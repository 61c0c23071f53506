//! What can be asked for a take.

use std::{path::PathBuf, sync::Arc};

use gripwright_runtime::Side;
use gripwright_sync::Take;

pub enum TakeAction {
    Replay(bool),
    Open(PathBuf),
    /// A take has been read, and is to be replayed.
    Opened {
        name: String,
        take: Arc<Take>,
        warning: Option<String>,
    },
    Record(PathBuf),
    StopRecording,
    /// Adds a hand's shape in the frame that is shown as a free pose.
    AddPose(Side),
}
