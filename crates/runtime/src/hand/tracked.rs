//! Turns a tracked hand's joints into a pose for no rig in particular.

use glam::Vec3;

use super::curl::curl;
use crate::{
    Controls, Finger, Joint, Side, Transform,
    pose::HandPose,
    rig::{Anatomy, palm_frame},
    rigid::{Rigid, arc},
    smoothing::{ramp, unit},
};

/// The degrees of a finger's three joints together, at which its control is 0 and 1. A relaxed finger
/// has about 70, and one round a bottle about 130.
const CLOSING: [f32; 2] = [70.0, 170.0];
/// Likewise for the metres between the tips of the thumb and the index finger.
const PINCHING: [f32; 2] = [0.04, 0.012];

/// The squeeze of a hand that points: too little to take a prop, and enough to keep one.
const POINTING: f32 = 0.45;

/// One frame of `XR_EXT_hand_tracking`.
#[derive(Clone, Copy, Debug)]
pub struct TrackedHand {
    /// The palm frame, in the joints' space.
    pub world_from_palm: Rigid,
    /// Its shape. Metacarpals are at rest, since a tracked hand has no bind pose to tell them from.
    pub pose: HandPose,
    /// Metres from the thumb's tip to each finger's.
    pub gaps: [f32; 5],
}

impl TrackedHand {
    /// `None` unless the joints are finite and span a palm. The palm joint is not read.
    pub fn read(side: Side, joints: &[Transform; Joint::COUNT]) -> Option<Self> {
        let mut frames = [Rigid::IDENTITY; Joint::COUNT];
        for (frame, joint) in frames.iter_mut().zip(joints).skip(1) {
            *frame = Rigid::checked(*joint)?.on(side);
        }
        let at = |joint: Joint| frames[joint as usize].position;
        let knuckles = Finger::ALL.map(|finger| Some(at(finger.phalanges()[0])));
        let palm = palm_frame(at(Joint::Wrist), &knuckles)?;

        let mut pose = HandPose::default();
        for finger in Finger::ALL {
            let mut before = palm.rotation;
            for joint in finger.phalanges() {
                // Positions override rotations: some runtimes' axes do not point at the next joint.
                let [current, next] = [0, 1].map(|step| frames[joint as usize + step]);
                let back = current.rotation * Vec3::Z;
                let rotation = arc(back, (current.position - next.position).normalize_or(back))
                    * current.rotation;
                pose.set_rotation(joint, (before.conjugate() * rotation).normalize());
                before = rotation;
            }
        }
        let gaps = Finger::ALL.map(|finger| at(finger.tip()).distance(at(Joint::ThumbTip)));
        Some(Self { world_from_palm: palm.on(side), pose, gaps })
    }

    fn pinch(&self) -> f32 {
        unit((self.gaps[Finger::Index as usize] - PINCHING[0]) / (PINCHING[1] - PINCHING[0]))
    }

    /// Closing the fingers or pinching is the squeeze, and the index finger is the trigger.
    pub fn controls(&self) -> Controls {
        let closed = |fingers: &[Finger]| {
            let sum: f32 =
                fingers.iter().map(|&finger| curl(&self.pose, finger).to_degrees()).sum();
            unit((sum / fingers.len() as f32 - CLOSING[0]) / (CLOSING[1] - CLOSING[0]))
        };
        let index = closed(&[Finger::Index]);
        Controls::new(
            closed(&Finger::ALL[2..]).min(POINTING + 2.0 * index).max(self.pinch()),
            index,
            false,
        )
    }

    /// The shape on a rig, whose thumb and index finger meet when the player's do.
    pub(super) fn on(&self, anatomy: &Anatomy) -> HandPose {
        let mut shape = self.pose;
        let weight = ramp(self.pinch(), 0.3, 1.0);
        if weight == 0.0 {
            return shape;
        }
        let joints = anatomy.solve(&shape);
        if let [Some(thumb), Some(index)] =
            [Finger::Thumb, Finger::Index].map(|finger| anatomy.pad(&joints, finger))
        {
            let apart = joints.hand_from_palm().rotation.conjugate() * (index.0 - thumb.0);
            let mut pinched = shape;
            pinched.contacts[Finger::Index as usize] = apart.try_normalize();
            shape.blend(&anatomy.adapt(&pinched), weight);
        }
        shape
    }
}
