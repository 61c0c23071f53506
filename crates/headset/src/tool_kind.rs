//! The tools of the wrist panel.

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ToolKind {
    Capture,
    Nudge,
    Aim,
    Calibrate,
}
