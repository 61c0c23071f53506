//! Internal to Gripwright: shaping a hand by anatomical angles, and posing its model.

mod hand_model;
mod helpers;
mod joint_angles;
mod presets;
mod reach;
mod sliders;

pub use hand_model::{HandModel, HandSkin};
pub use helpers::SpareBone;
pub use joint_angles::{Axis, JointAngles, Limits};
pub use presets::{PRESETS, Preset};
