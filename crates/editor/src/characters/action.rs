//! What the inspector asks of the look-at's guides.

pub enum GazeAction {
    /// Draws them in this frame.
    Show,
    /// The next stage that is shown makes a glance.
    Glance,
}
