//! A hand's proportions, and where a pose puts its joints.
//!
//! Everything here is in *hand space*: the bind pose's palm frame, in metres, reflected so that
//! every hand is a right hand. The wrist never moves in it.

use glam::{Mat3, Quat, Vec3};

use super::{
    chains::Chains,
    frames::{Frames, Joints},
    outline::{Hull, Outline},
};
use crate::{
    Finger, Joint,
    pose::HandPose,
    rigid::{Rigid, arc},
};

/// How far each finger's nail is turned towards the thumb's side of the hand, in degrees.
pub const FINGER_ROLLS: [f32; 5] = [85.0, 8.0, 3.0, -2.0, -7.0];

/// From knuckle to fingertip on the middle finger of a 190 mm hand.
const HUMAN_FINGER: f32 = 0.1;
/// The radii of that hand's fingertips.
const HUMAN_PADS: [f32; 5] = [0.0068, 0.0058, 0.006, 0.0058, 0.005];

/// A fingertip's measures in hand space, from the origin of the finger's last bone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TipHint {
    /// Where the skin ends, on the last bone's axis.
    pub end: Vec3,
    /// The centre of a sphere that fills the fingertip.
    pub pad: Vec3,
    /// That sphere's radius.
    pub radius: f32,
    /// The skin's true shape, where it has enough vertices.
    pub outline: Option<Outline>,
}

/// Joint positions, where the rig has a bone for the joint.
pub(crate) type Points = [Option<Vec3>; Joint::COUNT];

#[derive(Clone, Debug)]
pub(super) struct Digit {
    /// The metacarpal's pivot. The thumb has none apart from its phalanges.
    pub base: Option<Vec3>,
    pub knuckle: Vec3,
    /// Each phalanx's length to the next joint, where it has a bone.
    pub lengths: [Option<f32>; 3],
    /// The skin's end and the pad's centre, in the last phalanx's frame.
    pub end: Vec3,
    pub pad: Vec3,
    pub radius: f32,
    /// The fingertip's skin in that frame.
    pub hull: Option<Hull>,
}

/// One rig's proportions.
#[derive(Clone, Debug)]
pub struct Anatomy {
    pub(super) wrist: Vec3,
    pub(super) digits: [Option<Digit>; 5],
    /// Each joint's frame in the bind pose.
    pub(super) rest: [Rigid; Joint::COUNT],
    chains: Chains,
}

/// The palm frame of a right hand, from its wrist and the first joint of each finger that it has.
pub(crate) fn palm_frame(wrist: Vec3, knuckles: &[Option<Vec3>; 5]) -> Option<Rigid> {
    let fingers = || knuckles[1..].iter().flatten().copied();
    let count = fingers().count();
    let centre = fingers().sum::<Vec3>() / count as f32;
    let z = (wrist - knuckles[Finger::Middle as usize].unwrap_or(centre)).try_normalize()?;
    // A mitten has only its thumb to say which way is across.
    let first = if count > 1 { fingers().next()? } else { knuckles[Finger::Thumb as usize]? };
    let y = z.cross(fingers().next_back()? - first).try_normalize()?;
    Some(Rigid::new(centre, Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize()))
}

pub(crate) fn knuckles(points: &Points) -> [Option<Vec3>; 5] {
    Finger::ALL
        .map(|finger| finger.phalanges().into_iter().find_map(|joint| points[joint as usize]))
}

impl Anatomy {
    /// `points` must have a tip for every finger that has a phalanx.
    pub(crate) fn new(
        wrist: Vec3,
        points: &Points,
        hints: &[Option<TipHint>; 5],
        thumb_roll: f32,
    ) -> Self {
        let mut anatomy = Self {
            wrist,
            digits: Default::default(),
            rest: [Rigid::IDENTITY; Joint::COUNT],
            chains: Chains::default(),
        };
        anatomy.rest[Joint::Wrist as usize].position = wrist;
        for finger in Finger::ALL {
            let roll = FINGER_ROLLS[finger as usize]
                + if finger == Finger::Thumb { thumb_roll } else { 0.0 };
            anatomy.digits[finger as usize] =
                anatomy.measure(finger, roll, points, hints[finger as usize]);
        }
        anatomy.chains = Chains::new(wrist, &anatomy.digits);
        let scale = anatomy.scale();
        for ((digit, hint), radius) in anatomy.digits.iter_mut().zip(hints).zip(HUMAN_PADS) {
            if let (Some(digit), None) = (digit, hint) {
                digit.radius = (radius * scale).min(0.6 * digit.end.length());
                digit.pad = digit.end + Vec3::Z * digit.radius;
            }
        }
        anatomy
    }

    /// Rolls the palm's axes about the finger, then carries them down it by shortest arcs.
    fn measure(
        &mut self,
        finger: Finger,
        roll: f32,
        points: &Points,
        hint: Option<TipHint>,
    ) -> Option<Digit> {
        let knuckle = knuckles(points)[finger as usize]?;
        let tip = points[finger.tip() as usize]?;
        let base = points[finger.joints()[0] as usize].filter(|_| finger != Finger::Thumb);
        self.rest[finger.joints()[0] as usize].position = base.unwrap_or(self.wrist);

        let mut frame = Rigid::new(knuckle, Quat::from_rotation_z(roll.to_radians()));
        let mut lengths = [None; 3];
        for (place, joint) in finger.phalanges().into_iter().enumerate() {
            if let Some(position) = points[joint as usize] {
                let next =
                    points[joint as usize + 1..].iter().flatten().next().copied().unwrap_or(tip);
                let along = frame.rotation * Vec3::Z;
                frame = Rigid::new(
                    position,
                    arc(along, (position - next).normalize_or(along)) * frame.rotation,
                );
                lengths[place] = Some(position.distance(next));
            }
            self.rest[joint as usize] = frame;
        }
        self.rest[finger.tip() as usize] = Rigid::new(tip, frame.rotation);

        let local = |vector| frame.rotation.conjugate() * vector;
        let end = local(hint.map_or(tip - frame.position, |hint| hint.end));
        let (pad, radius) = hint.map_or((end, 0.0), |hint| (local(hint.pad), hint.radius));
        let hull = hint
            .and_then(|hint| hint.outline)
            .map(|outline| outline.hull(radius).map(|corner| pad + local(corner)));
        Some(Digit { base, knuckle, lengths, end, pad, radius, hull })
    }

    /// Whether the rig has a bone for a joint that a pose turns, or has the finger of a tip.
    pub fn has(&self, joint: Joint) -> bool {
        let Some(finger) = joint.finger() else { return true };
        let Some(digit) = &self.digits[finger as usize] else { return false };
        match finger.phalanges().iter().position(|&phalanx| phalanx == joint) {
            Some(place) => digit.lengths[place].is_some(),
            None => joint == finger.tip() || digit.base.is_some(),
        }
    }

    /// The nearest joint on the way to the wrist that the rig has a bone for.
    pub fn before(&self, joint: Joint) -> Joint {
        let finger = joint.finger().map_or(&[][..], Finger::joints).iter().copied();
        finger.rev().find(|&other| other < joint && self.has(other)).unwrap_or(Joint::Wrist)
    }

    /// The middle finger, or the longest of the others.
    fn main_digit(&self) -> Option<&Digit> {
        let longest =
            || self.digits[1..].iter().flatten().max_by(|a, b| a.reach().total_cmp(&b.reach()));
        self.digits[Finger::Middle as usize].as_ref().or_else(longest)
    }

    /// From the wrist along the bones to the end of the middle finger, in metres.
    pub fn length(&self) -> f32 {
        self.main_digit().map_or(0.0, |digit| digit.knuckle.distance(self.wrist) + digit.reach())
    }

    /// The size beside a 190 mm human hand. It goes by the fingers, as rigs put the wrist anywhere.
    pub fn scale(&self) -> f32 {
        self.main_digit().map_or(1.0, |digit| digit.reach() / HUMAN_FINGER)
    }

    /// The joints as the bind pose has them.
    pub fn rest(&self) -> Joints {
        Joints(self.rest)
    }

    /// Forward kinematics along the OpenXR chains.
    pub fn solve(&self, pose: &HandPose) -> Joints {
        self.frames(pose).joints()
    }

    /// What [`solve`](Self::solve) works out, before it is sorted by joint.
    #[inline(always)]
    pub fn frames(&self, pose: &HandPose) -> Frames {
        self.chains.solve(pose)
    }

    pub(super) fn each_digit(&self) -> impl Iterator<Item = (Finger, &Digit)> {
        Finger::ALL
            .into_iter()
            .zip(&self.digits)
            .filter_map(|(finger, digit)| Some((finger, digit.as_ref()?)))
    }

    /// A digit's first joint and its phalanges' lengths, as far as the skin's end. One with no bone has none.
    pub(crate) fn chain(&self, finger: Finger) -> Option<(Vec3, [f32; 3])> {
        let digit = self.digits[finger as usize].as_ref()?;
        let mut lengths = digit.lengths.map(|length| length.unwrap_or(0.0));
        lengths[digit.last()] = digit.end.length();
        Some((digit.knuckle, lengths))
    }

    /// The centre and radius of the sphere that fills a fingertip.
    pub fn pad(&self, joints: &Joints, finger: Finger) -> Option<(Vec3, f32)> {
        let digit = self.digits[finger as usize].as_ref()?;
        Some((digit.last_frame(joints, finger) * digit.pad, digit.radius))
    }

    /// The mean of the fingers' joints and ends, in the palm frame. A held handle stays nearest to
    /// where it belongs on another rig when this point stays where it is on the prop.
    pub fn anchor(&self, pose: &HandPose) -> Vec3 {
        let joints = self.solve(pose);
        let mut sum = Vec3::ZERO;
        let mut count = 0.0;
        for (finger, digit) in self.each_digit().filter(|(finger, _)| *finger != Finger::Thumb) {
            sum += finger.phalanges().map(|joint| joints[joint].position).into_iter().sum::<Vec3>();
            sum += digit.last_frame(&joints, finger) * digit.end;
            count += 4.0;
        }
        joints.hand_from_palm().inverse() * (sum / count)
    }

    /// The pose that puts the joints where they are. Only the frames of joints with bones are read,
    /// and a finger that the rig lacks copies its neighbour.
    pub fn read(&self, joints: &Joints) -> HandPose {
        let mut pose = HandPose::default();
        for (finger, digit) in self.each_digit() {
            if digit.base.is_some() {
                let metacarpal = finger.joints()[0];
                let turn = joints[Joint::Wrist].rotation.conjugate() * joints[metacarpal].rotation;
                pose.set_rotation(metacarpal, turn);
            }
            let mut before = joints.hand_from_palm().rotation;
            let mut first = true;
            for (place, joint) in finger.phalanges().into_iter().enumerate() {
                if digit.lengths[place].is_some() {
                    let turn = (before.conjugate() * joints[joint].rotation).normalize();
                    pose.set_rotation(if first { finger.phalanges()[0] } else { joint }, turn);
                    before = joints[joint].rotation;
                    first = false;
                }
            }
        }
        self.fill_absent_fingers(&mut pose);
        pose.contacts = self.contacts(joints);
        pose
    }

    fn fill_absent_fingers(&self, pose: &mut HandPose) {
        let roll = |finger: usize| Quat::from_rotation_z(FINGER_ROLLS[finger].to_radians());
        for finger in (0..5).filter(|&finger| self.digits[finger].is_none()) {
            let present = (1..5).filter(|&other| self.digits[other].is_some());
            let turns = match present.min_by_key(|other| other.abs_diff(finger)) {
                Some(other) if finger > 0 => {
                    let [proximal, intermediate, distal] =
                        Finger::ALL[other].phalanges().map(|joint| pose.rotation(joint));
                    [roll(finger) * roll(other).conjugate() * proximal, intermediate, distal]
                }
                _ => {
                    let out = Quat::from_rotation_y(0.6) * Quat::from_rotation_x(-0.5);
                    [out * roll(finger), Quat::IDENTITY, Quat::IDENTITY]
                }
            };
            for (joint, turn) in Finger::ALL[finger].phalanges().into_iter().zip(turns) {
                pose.set_rotation(joint, turn);
            }
        }
    }
}

impl Digit {
    fn last(&self) -> usize {
        self.lengths.iter().rposition(Option::is_some).unwrap_or(0)
    }

    pub(super) fn last_frame(&self, joints: &Joints, finger: Finger) -> Rigid {
        joints[finger.phalanges()[self.last()]]
    }

    /// From the knuckle along the bones to the skin's end.
    fn reach(&self) -> f32 {
        self.lengths[..self.last()].iter().flatten().sum::<f32>() + self.end.length()
    }
}
