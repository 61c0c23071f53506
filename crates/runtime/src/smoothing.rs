//! Values that follow a goal at a limited speed, so that nothing jumps when the goal does.

use glam::{Quat, Vec3};

use crate::rigid::Rigid;

/// The least time in which a weight goes from end to end, in seconds. Buttons would jump.
pub(crate) const TRAVEL: f32 = 0.08;
/// In metres and in radians a second. Both are beyond what a hand does against its prop.
const SPEED: f32 = 2.5;
const SPIN: f32 = 12.0;

/// A value from 0 to 1, and 0 for one that is not a number.
pub(crate) fn unit(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Rises smoothly from 0 at `from` to 1 at `to`.
pub(crate) fn ramp(value: f32, from: f32, to: f32) -> f32 {
    let t = unit((value - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

pub(crate) fn weight(value: &mut f32, goal: f32, seconds: f32) {
    let reach = seconds / TRAVEL;
    *value = goal.clamp(*value - reach, *value + reach);
}

/// How much of the way to a goal to go in `seconds`, to settle within a few tenths of a second.
pub(crate) fn easing_share(seconds: f32) -> f32 {
    1.0 - libm::expf(-seconds / 0.06)
}

pub(crate) fn rotation(value: &mut Quat, goal: Quat, seconds: f32) {
    let angle = angle(value.conjugate() * goal);
    let reach = SPIN * seconds;
    *value = if angle <= reach { goal } else { value.slerp(goal, reach / angle).normalize() };
}

/// `pivot` is the point whose speed is limited.
pub(crate) fn place(value: &mut Rigid, goal: Rigid, pivot: Vec3, seconds: f32) {
    let at = *value * pivot;
    let at = at + (goal * pivot - at).clamp_length_max(SPEED * seconds);
    rotation(&mut value.rotation, goal.rotation, seconds);
    value.position = at - value.rotation * pivot;
}

/// How far a rotation turns the short way, in radians. It keeps very small angles.
pub(crate) fn angle(rotation: Quat) -> f32 {
    2.0 * libm::atan2f(rotation.xyz().length(), rotation.w.abs())
}
