//! A hand as capsules: three for each digit, and a few for the palm.

use glam::{Quat, Vec3};

use crate::{Finger, pose::HandPose, rig::Anatomy, rigid::Rigid};

/// The radii of a 190 mm hand's phalanges at their two ends: the thumb's, and the middle finger's.
const THUMB_RADII: [f32; 4] = [0.021, 0.0145, 0.0115, 0.0085];
const FINGER_RADII: [f32; 4] = [0.0145, 0.0112, 0.009, 0.007];
/// Each finger's thickness against the middle one's.
const THICKNESS: [f32; 5] = [1.0, 0.98, 1.0, 0.95, 0.85];
/// The palm's radius, and how far its flesh is in front of the bones at the knuckles and at the heel.
const PALM_RADIUS: f32 = 0.012;
const PALM_FLESH: [f32; 2] = [0.006, 0.012];
/// From the knuckles to the heel, and the heel's share of the knuckles' breadth.
const PALM_LENGTH: f32 = 0.07;
const HEEL_BREADTH: f32 = 0.7;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Digit {
    pub finger: Finger,
    pub knuckle: Vec3,
    /// The last one ends at the centre of the fingertip.
    pub lengths: [f32; 3],
    pub radii: [f32; 4],
}

/// One rig's hand, in a right hand's palm frame.
#[derive(Clone, Debug)]
pub struct HandGeometry {
    pub(crate) scale: f32,
    pub(crate) digits: [Option<Digit>; 5],

    /// Under each finger, from its knuckle to the heel.
    pub(crate) palm: [[Vec3; 2]; 4],
    pub(crate) palm_radius: f32,
}

impl HandGeometry {
    /// Bones give the lengths. The thickness is a human's, for the hand's size.
    pub fn new(anatomy: &Anatomy) -> Self {
        let scale = anatomy.scale();
        let digits = Finger::ALL.map(|finger| {
            let (knuckle, mut lengths) = anatomy.chain(finger)?;
            let radii = if finger == Finger::Thumb { THUMB_RADII } else { FINGER_RADII };
            let radii = radii.map(|radius| radius * THICKNESS[finger as usize] * scale);
            let last = lengths.iter_mut().rfind(|length| **length > 0.0)?;
            *last = (*last - radii[3]).max(0.3 * *last);
            Some(Digit { finger, knuckle, lengths, radii })
        });
        let palm = [1, 2, 3, 4].map(|finger| {
            let usual = Vec3::X * (finger as f32 - 2.5) * 0.02 * scale;
            let knuckle = digits[finger].map_or(usual, |digit| digit.knuckle);
            let heel =
                Vec3::new(knuckle.x * HEEL_BREADTH, -PALM_FLESH[1] * scale, PALM_LENGTH * scale);
            [knuckle - Vec3::Y * PALM_FLESH[0] * scale, heel]
        });

        Self { scale, digits, palm, palm_radius: PALM_RADIUS * scale }
    }

    pub(crate) fn each_digit(&self) -> impl Iterator<Item = &Digit> {
        self.digits.iter().flatten()
    }
}

impl Digit {
    pub fn rotations(&self, pose: &HandPose) -> [Quat; 3] {
        self.finger.phalanges().map(|joint| pose.rotation(joint))
    }

    /// The frame of the phalanx at `place`, from that of the one before.
    pub fn frame(&self, place: usize, before: Rigid, rotation: Quat) -> Rigid {
        match place {
            0 => Rigid::new(self.knuckle, rotation),
            _ => Rigid::new(self.end(place - 1, before), before.rotation * rotation),
        }
    }

    pub fn end(&self, place: usize, frame: Rigid) -> Vec3 {
        frame * Vec3::new(0.0, 0.0, -self.lengths[place])
    }

    /// The three joints and the fingertip's centre.
    pub fn points(&self, rotations: [Quat; 3]) -> [Vec3; 4] {
        let mut points = [self.knuckle; 4];
        let mut rotation = Quat::IDENTITY;
        for place in 0..3 {
            rotation *= rotations[place];
            points[place + 1] =
                points[place] + rotation * Vec3::new(0.0, 0.0, -self.lengths[place]);
        }
        points
    }
}
