//! Keeps fingertips that touch the thumb touching on hands of other proportions.

use glam::{Mat3, Quat, Vec3};

use super::{Anatomy, Joints, outline::way_between};
use crate::{Finger, pose::HandPose};

/// Fingertips whose outlines are nearer than this touch: 2 mm, and what outlines cut off round skin.
/// Metres on a 190 mm hand, as are the next two.
const TOUCHING: f32 = 0.0027;
/// A contact that is less far off than this is left alone, as on the pair of hands that it was
/// made on.
const TOLERANCE: f32 = 0.001;
/// How far corrected fingertips press into each other, since a rig may come with no outlines.
const PRESS: f32 = 0.0006;
/// Pads that are more summed radii apart than this do not meet, though their fingers may.
const MAX_REACH: f32 = 1.9;

impl Anatomy {
    /// Notes in the pose which fingertips touch the thumb's on this rig.
    pub fn find_contacts(&self, pose: &mut HandPose) {
        pose.contacts = self.contacts(&self.solve(pose));
    }

    pub(super) fn contacts(&self, joints: &Joints) -> [Option<Vec3>; 5] {
        Finger::ALL.map(|finger| {
            let (gap, radii) = self.gap(joints, finger).filter(|_| finger != Finger::Thumb)?;
            let contact = joints.hand_from_palm().rotation.conjugate() * gap / radii;
            let touches = contact.length() < MAX_REACH
                && self.skin_gap(joints, finger)?.length() < TOUCHING * self.scale();
            touches.then_some(contact)
        })
    }

    /// From the thumb's pad to a finger's, and the sum of their radii.
    fn gap(&self, joints: &Joints, finger: Finger) -> Option<(Vec3, f32)> {
        let thumb = self.pad(joints, Finger::Thumb)?;
        let finger_pad = self.pad(joints, finger)?;
        Some((finger_pad.0 - thumb.0, finger_pad.1 + thumb.1))
    }

    /// The shortest way from the skin of the thumb's tip to a finger's. It is zero if they meet.
    fn skin_gap(&self, joints: &Joints, finger: Finger) -> Option<Vec3> {
        let hull = |finger: Finger| {
            let digit = self.digits[finger as usize].as_ref()?;
            Some(digit.hull?.map(|corner| digit.last_frame(joints, finger) * corner))
        };
        let (gap, radii) = self.gap(joints, finger)?;
        Some(match (hull(Finger::Thumb), hull(finger)) {
            (Some(thumb), Some(finger_outline)) => way_between(&thumb, &finger_outline),
            _ => gap - gap.clamp_length_max(radii),
        })
    }

    /// The finger that is farthest from its contact, and how its pad must move against the thumb's.
    fn worst_miss(&self, joints: &Joints, pose: &HandPose) -> Option<(Finger, Vec3)> {
        let misses = Finger::ALL.into_iter().filter_map(|finger| {
            let (gap, radii) = self.gap(joints, finger)?;
            let wanted = joints.hand_from_palm().rotation * pose.contacts[finger as usize]? * radii;
            Some((finger, wanted - gap))
        });
        misses.max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
    }

    /// The pose as this rig plays it: with its contacts made again.
    pub fn adapt(&self, pose: &HandPose) -> HandPose {
        let miss = self.worst_miss(&self.solve(pose), pose);
        if miss.is_none_or(|(_, miss)| miss.length() <= TOLERANCE * self.scale()) {
            return *pose;
        }
        let mut adapted = *pose;
        for _ in 0..3 {
            let joints = self.meet(&mut adapted);
            self.tighten(&mut adapted, &joints);
        }
        adapted.contacts = pose.contacts;
        adapted
    }

    /// Brings the pads to where the pose's contacts want them.
    fn meet(&self, pose: &mut HandPose) -> Joints {
        let mut joints = self.solve(pose);
        for _ in 0..32 {
            match self.worst_miss(&joints, pose) {
                Some((finger, miss)) if miss.length() > 0.1 * TOLERANCE * self.scale() => {
                    self.close(pose, &joints, finger, miss);
                }
                _ => break,
            }
            joints = self.solve(pose);
        }
        joints
    }

    /// Shortens each contact by the gap that this rig's fingertips still leave.
    fn tighten(&self, pose: &mut HandPose, joints: &Joints) {
        for (finger, contact) in Finger::ALL.into_iter().zip(&mut pose.contacts) {
            if let (Some(contact), Some(way), Some((_, radii))) =
                (contact, self.skin_gap(joints, finger), self.gap(joints, finger))
            {
                let slack = way * (1.0 + PRESS * self.scale() / way.length().max(PRESS));
                *contact -= joints.hand_from_palm().rotation.conjugate()
                    * slack.clamp_length_max(0.5 * radii)
                    / radii;
            }
        }
    }

    /// One damped least-squares step in which the thumb and the finger meet half way. Only their
    /// first joints move sideways.
    fn close(&self, pose: &mut HandPose, joints: &Joints, finger: Finger, miss: Vec3) {
        let finger_modes = [(Finger::Thumb, -1.0), (finger, 1.0)].map(|(finger, sign)| {
            let pad = self.pad(joints, finger).map_or(Vec3::ZERO, |pad| pad.0);
            [(0, Vec3::X), (0, Vec3::Y), (1, Vec3::X), (2, Vec3::X)].map(|(place, axis)| {
                let joint = finger.phalanges()[place];
                let motion =
                    (joints[joint].rotation * axis).cross(pad - joints[joint].position) * sign;
                (joint, axis, if self.has(joint) { motion } else { Vec3::ZERO })
            })
        });
        let finger_modes = finger_modes.as_flattened();
        let damping = 0.01 * self.scale();
        let normal = finger_modes.iter().fold(
            Mat3::IDENTITY * (damping * damping),
            |sum, &(_, _, motion)| {
                sum + Mat3::from_cols(motion * motion.x, motion * motion.y, motion * motion.z)
            },
        );
        let pull = normal.inverse() * miss;
        if !pull.is_finite() {
            return;
        }
        let largest = finger_modes
            .iter()
            .map(|finger_modes| finger_modes.2.dot(pull).abs())
            .fold(0.2, f32::max);
        for &(joint, axis, motion) in finger_modes {
            let turn = Quat::from_axis_angle(axis, motion.dot(pull) * 0.2 / largest);
            pose.set_rotation(joint, (pose.rotation(joint) * turn).normalize());
        }
    }
}
