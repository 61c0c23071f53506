//! What can be asked of the headset, and what it reports.

use gripwright_headset::HeadsetEvent;

pub enum HeadsetAction {
    /// Ends the session that there is, and starts one if it is `true`.
    Switch(bool),
    Recentre,
    Event(Box<HeadsetEvent>),
}
