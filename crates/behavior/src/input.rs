//! The controls that variables are bound to.

use glam::Vec3;
use gripwright_runtime::{Controls, Side};
use serde::{Deserialize, Serialize};

use crate::graph::{Binding, Source};

/// A trigger that is pulled further than this is touched.
const PULLED: f32 = 0.05;

/// A control of an XR controller. A stick's axes go from −1 to 1, and the rest from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum XrControl {
    /// How far the trigger is pulled.
    Trigger,
    /// Whether a finger rests on the trigger. A pull counts too, since many triggers have no sensor.
    TriggerTouch,
    /// How hard the handle is squeezed.
    Squeeze,
    /// The stick, to the right.
    StickX,
    /// The stick, forwards.
    StickY,
    /// Whether the thumb rests on a stick or button.
    ThumbTouch,
    /// A or X.
    Primary,
    /// B or Y.
    Secondary,
}

/// A control of a gamepad. A stick's axes go from −1 to 1, and the rest from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PadControl {
    /// The left stick, to the right.
    LeftX,
    /// The left stick, forwards.
    LeftY,
    /// The right stick, to the right.
    RightX,
    /// The right stick, forwards.
    RightY,
    /// The left trigger.
    LeftTrigger,
    /// The right trigger.
    RightTrigger,
    /// The left shoulder button.
    LeftBumper,
    /// The right shoulder button.
    RightBumper,
    /// The lowest face button.
    South,
    /// The right face button.
    East,
    /// The left face button.
    West,
    /// The highest face button.
    North,
}

/// The state of every control. Each starts at rest, and stays as it was last set.
///
/// A value beyond a control's range is clamped, and one that is not a number counts as 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    xr: [[f32; XrControl::Secondary as usize + 1]; 2],
    pad: [f32; PadControl::North as usize + 1],
    /// Those that are down.
    keys: Vec<String>,
    pub(crate) camera_forward: Vec3,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            xr: Default::default(),
            pad: Default::default(),
            keys: Vec::new(),
            camera_forward: Vec3::NEG_Z,
        }
    }
}

impl Input {
    /// Sets one control of a controller.
    pub fn set_xr(&mut self, side: Side, control: XrControl, value: f32) {
        self.xr[side as usize][control as usize] = within(value, control.is_axis());
    }

    /// Sets all of a controller but its stick.
    pub fn set_controls(&mut self, side: Side, controls: Controls) {
        self.set_xr(side, XrControl::Trigger, controls.trigger);
        self.set_xr(side, XrControl::TriggerTouch, controls.trigger_touch.into());
        self.set_xr(side, XrControl::Squeeze, controls.squeeze);
        self.set_xr(side, XrControl::ThumbTouch, controls.thumb_touch.into());
        self.set_xr(side, XrControl::Primary, controls.primary.into());
        self.set_xr(side, XrControl::Secondary, controls.secondary.into());
    }

    /// Sets one control of the gamepad.
    pub fn set_pad(&mut self, control: PadControl, value: f32) {
        self.pad[control as usize] = within(value, control.is_axis());
    }

    /// Presses or lets go of a key, such as `W`, `Space` or `Up`, in either case.
    pub fn set_key(&mut self, name: &str, is_down: bool) {
        if !is_down {
            self.keys.retain(|key| !key.eq_ignore_ascii_case(name));
        } else if self.key(name) == 0.0 {
            self.keys.push(name.into());
        }
    }

    /// Says which way the camera looks in the world, for scripts that steer by it. It is −Z at first,
    /// and a direction that has no length is ignored.
    pub fn set_camera_forward(&mut self, direction: [f32; 3]) {
        self.camera_forward = Vec3::from(direction).normalize_or(self.camera_forward);
    }

    fn xr(&self, side: Side, control: XrControl) -> f32 {
        let readings = &self.xr[side as usize];
        let is_pulled = readings[XrControl::Trigger as usize] > PULLED;
        if control == XrControl::TriggerTouch && is_pulled {
            1.0
        } else {
            readings[control as usize]
        }
    }

    fn key(&self, name: &str) -> f32 {
        self.keys.iter().any(|key| key.eq_ignore_ascii_case(name)).into()
    }

    /// How far a binding's control is from rest, and the share of its variable's range that this stands
    /// for. With no `side` of its own, a behaviour reads both controllers.
    pub(crate) fn read(&self, binding: &Binding, side: Option<Side>) -> (f32, f32) {
        let (value, is_axis) = match binding.source {
            Source::Hand(control) => {
                let [left, right] = Side::ALL.map(|other| self.xr(side.unwrap_or(other), control));
                (if left.abs() > right.abs() { left } else { right }, control.is_axis())
            }
            Source::Left(control) => (self.xr(Side::Left, control), control.is_axis()),
            Source::Right(control) => (self.xr(Side::Right, control), control.is_axis()),
            Source::Gamepad(control) => (self.pad[control as usize], control.is_axis()),
            Source::Key(ref name) => (self.key(name), false),
            Source::Keys([ref less, ref more]) => (self.key(more) - self.key(less), true),
        };
        let dead_zone = within(binding.dead_zone, false);
        let distance = within((value.abs() - dead_zone) / (1.0 - dead_zone), false);
        let share = if is_axis { 0.5 + distance.copysign(value) / 2.0 } else { distance };
        (distance, if binding.invert { 1.0 - share } else { share })
    }
}

impl XrControl {
    fn is_axis(self) -> bool {
        matches!(self, Self::StickX | Self::StickY)
    }
}

impl PadControl {
    fn is_axis(self) -> bool {
        matches!(self, Self::LeftX | Self::LeftY | Self::RightX | Self::RightY)
    }
}

fn within(value: f32, is_axis: bool) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(if is_axis { -1.0 } else { 0.0 }, 1.0) }
}
