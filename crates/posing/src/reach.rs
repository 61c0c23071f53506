//! Moves a finger so that its tip follows a point.

use glam::{Mat3, Vec3};
use gripwright_runtime::{Finger, internal::Anatomy};

use crate::{Axis, JointAngles, Limits};

/// A finger's last joint bends this much for each degree of its middle one.
const COUPLING: f32 = 0.65;

/// Angles that move together: a phalanx, an axis and its share of the motion.
type Freedom = &'static [(usize, Axis, f32)];

const FINGER: &[Freedom] = &[
    &[(0, Axis::Bend, 1.0)],
    &[(0, Axis::Spread, 1.0)],
    &[(1, Axis::Bend, 1.0), (2, Axis::Bend, COUPLING)],
];
const THUMB: &[Freedom] = &[
    &[(0, Axis::Bend, 1.0), (0, Axis::Twist, 0.4)],
    &[(0, Axis::Spread, 1.0)],
    &[(1, Axis::Bend, 1.0)],
    &[(2, Axis::Bend, 1.0)],
];

impl JointAngles {
    /// Brings a fingertip as near as it goes to `target`, a point of the anatomy's hand space.
    pub fn reach(&mut self, anatomy: &Anatomy, finger: Finger, target: Vec3, limits: Limits) {
        let tip = |shape: &Self| anatomy.solve(&shape.pose())[finger.tip()].position;
        let moved = |mut shape: Self, finger_modes: Freedom, degrees: f32| {
            for &(place, axis, share) in finger_modes {
                let joint = finger.phalanges()[place];
                shape.set(joint, axis, shape.angle(joint, axis) + degrees * share, limits);
            }
            shape
        };
        let finger_modes = if finger == Finger::Thumb { THUMB } else { FINGER };

        // A straight finger cannot tell which way brings its tip nearer, so a bent one is tried too.
        let starts = [*self, moved(*self, finger_modes[2], 25.0)];
        let [plain, bent] = starts.map(|mut shape| {
            let mut damping = 0.0003 * anatomy.scale();
            for _ in 0..24 {
                let here = tip(&shape);
                let miss = target - here;
                // Each freedom is tried in the direction that helps, so one at its limit drops out.
                let motions: Vec<Vec3> = (finger_modes.iter())
                    .map(|finger_modes| {
                        let [forward, back] = [1.0, -1.0]
                            .map(|step| (tip(&moved(shape, finger_modes, step)) - here) * step);
                        if (forward + back).dot(miss) >= 0.0 { forward } else { back }
                    })
                    .collect();
                let normal =
                    motions.iter().fold(Mat3::IDENTITY * damping * damping, |sum, &motion| {
                        sum + Mat3::from_cols(
                            motion * motion.x,
                            motion * motion.y,
                            motion * motion.z,
                        )
                    });
                let pull = normal.inverse() * miss;
                let steps = finger_modes.iter().zip(&motions);
                let next = steps.fold(shape, |shape, (finger_modes, motion)| {
                    moved(shape, finger_modes, motion.dot(pull).clamp(-15.0, 15.0))
                });
                if tip(&next).distance(target) < miss.length() {
                    shape = next;
                    damping *= 0.7;
                } else {
                    damping *= 3.0;
                }
            }
            shape
        });
        let margin = 0.0005 * anatomy.scale();
        *self = if tip(&bent).distance(target) + margin < tip(&plain).distance(target) {
            bent
        } else {
            plain
        };
    }
}
