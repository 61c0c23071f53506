//! The joint angles that the solver turns.

use std::ops::Range;

use gripwright_posing::{Axis, JointAngles};
use gripwright_runtime::{Finger, Joint};

/// The thumb's base bend, spread and twist and its two further bends; then each finger's spread and
/// three bends.
pub(crate) const ANGLES: usize = 21;

/// A finger's last joint bends by this share of the one before: they share a tendon.
pub(crate) const TENDON: f32 = 0.62;

/// Degrees.
pub(crate) type Angles = [f32; ANGLES];

pub(crate) const fn of(finger: Finger) -> Range<usize> {
    match finger {
        Finger::Thumb => 0..5,
        _ => 4 * finger as usize + 1..4 * finger as usize + 5,
    }
}

/// An angle's finger, which of the finger's three joints it turns, and about what.
pub(crate) const fn meaning(angle: usize) -> (Finger, usize, Axis) {
    match angle {
        0..3 => (Finger::Thumb, 0, Axis::ALL[angle]),
        3..5 => (Finger::Thumb, angle - 2, Axis::Bend),
        _ => match (angle - 1) % 4 {
            0 => (Finger::ALL[(angle - 1) / 4], 0, Axis::Spread),
            place => (Finger::ALL[(angle - 1) / 4], place - 1, Axis::Bend),
        },
    }
}

pub(crate) const fn joint(angle: usize) -> (Joint, Axis) {
    let (finger, place, axis) = meaning(angle);
    (finger.phalanges()[place], axis)
}

pub(crate) fn read(shape: &JointAngles) -> Angles {
    std::array::from_fn(|angle| shape.angle(joint(angle).0, joint(angle).1))
}

pub(crate) fn write(shape: &mut JointAngles, angle: usize, degrees: f32) {
    let (joint, axis) = joint(angle);
    let mut angles = shape.angles(joint);
    angles[axis as usize] = degrees;
    shape.set_angles(joint, angles);
}
