//! What can be asked of the viewport's camera.

use std::fmt::Debug;

use glam::Vec3;

/// A framing that waits for the next frame, which knows the view's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Default,
    Selection,
    All,
    /// Frames the hand only if it has left the view.
    KeepInSight,
}

pub enum CameraAction {
    /// Any other pending framing overrides [`View::KeepInSight`].
    Frame(View),
    /// Drops the framing that is waiting.
    Stay,
    LookFrom(Vec3),
    LookFromOpposite,
    Orthographic(bool),
}
