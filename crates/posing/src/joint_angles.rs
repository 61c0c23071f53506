//! A pose as people think of it: three angles a joint.

use std::ops::RangeInclusive;

use glam::{EulerRot, Quat, Vec3};
use gripwright_runtime::{
    Finger, Joint,
    internal::{FINGER_ROLLS, HandPose},
};

/// One of a joint's three angles. They mean the same on both hands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Axis {
    /// Towards the palm.
    Bend,
    /// Towards the thumb's side of the hand. The thumb itself moves away from the palm.
    Spread,
    /// About the bone.
    Twist,
}

impl Axis {
    pub const ALL: [Self; 3] = [Self::Bend, Self::Spread, Self::Twist];

    /// The angles in degrees that a human joint reaches.
    pub fn range(self, joint: Joint) -> RangeInclusive<f32> {
        let place = joint
            .finger()
            .and_then(|finger| finger.phalanges().iter().position(|&phalanx| phalanx == joint));
        let ranges = match (joint.finger(), place) {
            (Some(Finger::Thumb), Some(0)) => [(-35.0, 45.0), (-35.0, 35.0), (-45.0, 40.0)],
            (Some(Finger::Thumb), Some(1)) => [(-15.0, 60.0), (-15.0, 15.0), (-15.0, 15.0)],
            (Some(Finger::Thumb), Some(_)) => [(-25.0, 80.0), (-6.0, 6.0), (-10.0, 10.0)],
            (_, Some(0)) => [(-45.0, 90.0), (-25.0, 25.0), (-15.0, 15.0)],
            (_, Some(1)) => [(0.0, 105.0), (-6.0, 6.0), (-6.0, 6.0)],
            (_, Some(_)) => [(-5.0, 80.0), (-6.0, 6.0), (-6.0, 6.0)],
            (Some(Finger::Ring), None) => [(-5.0, 12.0), (-5.0, 5.0), (-10.0, 10.0)],
            (Some(Finger::Little), None) => [(-5.0, 22.0), (-8.0, 8.0), (-15.0, 15.0)],
            (_, None) => [(-5.0, 5.0); 3],
        };
        let (low, high) = ranges[self as usize];
        low..=high
    }
}

/// Whether edits keep joints within what a human hand can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limits {
    Anatomical,
    Off,
}

/// Every joint's bend, spread and twist, in degrees.
///
/// A joint's rotation is its neutral one, then the bend about −X, the spread about Y and the twist
/// about Z. The spread is the middle angle because it never nears 90°, where the others would lock.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct JointAngles {
    angles: [[f32; 3]; Joint::COUNT],
}

/// A joint's rotation when its angles are zero: straight fingers, and the thumb in mid-range.
fn neutral(joint: Joint) -> Quat {
    match joint.finger().filter(|finger| finger.phalanges()[0] == joint) {
        Some(Finger::Thumb) => Quat::from_euler(
            EulerRot::YXZ,
            26f32.to_radians(),
            -32f32.to_radians(),
            95f32.to_radians(),
        ),
        Some(finger) => Quat::from_rotation_z(FINGER_ROLLS[finger as usize].to_radians()),
        None => Quat::IDENTITY,
    }
}

/// Keeps three decimals, which is 3 µm at a fingertip, so that libraries read and diff well.
fn rounded(degrees: f32) -> f32 {
    (degrees * 1000.0).round() / 1000.0 + 0.0
}

impl JointAngles {
    /// Each joint's [`angles`](Self::angles), exactly.
    pub fn from_angles(angles: [[f32; 3]; Joint::COUNT]) -> Self {
        Self { angles }
    }

    pub fn from_pose(pose: &HandPose) -> Self {
        let mut shape = Self::default();
        for joint in HandPose::joints() {
            let (x, y, z) = (neutral(joint).conjugate() * pose.rotation(joint))
                .normalize()
                .to_euler(EulerRot::XYZ);
            shape.set_angles(joint, [-x, y, z].map(f32::to_degrees));
        }
        shape
    }

    /// The rotations, with no contacts noted.
    pub fn pose(&self) -> HandPose {
        let mut pose = HandPose::default();
        for joint in HandPose::joints() {
            let [bend, spread, twist] = self.angles(joint).map(f32::to_radians);
            pose.set_rotation(
                joint,
                neutral(joint) * Quat::from_euler(EulerRot::XYZ, -bend, spread, twist),
            );
        }
        pose
    }

    pub fn angles(&self, joint: Joint) -> [f32; 3] {
        self.angles[joint as usize]
    }

    pub fn angle(&self, joint: Joint, axis: Axis) -> f32 {
        self.angles[joint as usize][axis as usize]
    }

    /// Sets a joint whatever its limits are.
    pub fn set_angles(&mut self, joint: Joint, degrees: [f32; 3]) {
        self.angles[joint as usize] = degrees.map(rounded);
    }

    /// Sets one angle. One that is past its limit already, as imported ones can be, is not pulled
    /// back, but goes no further out.
    pub fn set(&mut self, joint: Joint, axis: Axis, degrees: f32, limits: Limits) {
        let angle = &mut self.angles[joint as usize][axis as usize];
        let (low, high) = match limits {
            Limits::Anatomical => axis.range(joint).into_inner(),
            Limits::Off => (-180.0, 180.0),
        };
        if degrees.is_finite() {
            *angle = rounded(degrees.clamp(low.min(*angle), high.max(*angle)));
        }
    }

    /// The direction that an angle turns about, in the joint's own posed frame on a right hand.
    pub fn axis_in_joint(&self, joint: Joint, axis: Axis) -> Vec3 {
        let [_, spread, twist] = self.angles(joint).map(f32::to_radians);
        let untwist = Quat::from_rotation_z(-twist);
        match axis {
            Axis::Bend => untwist * Quat::from_rotation_y(-spread) * Vec3::NEG_X,
            Axis::Spread => untwist * Vec3::Y,
            Axis::Twist => Vec3::Z,
        }
    }

    /// Gives `to` the angles that `from` has in `source`. Between the thumb and a finger, whose
    /// joints differ, only the curl carries over.
    pub fn copy_finger(&mut self, to: Finger, source: &Self, from: Finger) {
        if (to == Finger::Thumb) != (from == Finger::Thumb) {
            return self.set_curl(&[to], source.curl(&[from]));
        }
        let skipped = usize::from(to != from);
        for (&target, &other) in to.joints().iter().zip(from.joints()).skip(skipped) {
            self.set_angles(target, source.angles(other));
        }
    }

    /// The joints that are more than a degree past a limit.
    pub fn strained(&self) -> impl Iterator<Item = Joint> + '_ {
        HandPose::joints().filter(|&joint| self.is_strained(joint))
    }

    pub fn is_strained(&self, joint: Joint) -> bool {
        Axis::ALL.into_iter().any(|axis| {
            let (low, high) = axis.range(joint).into_inner();
            !(low - 1.0..=high + 1.0).contains(&self.angle(joint, axis))
        })
    }
}
