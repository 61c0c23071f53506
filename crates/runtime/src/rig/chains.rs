//! Forward kinematics, with the four fingers side by side in SIMD lanes.

use glam::{Mat3A, Quat, Vec3, Vec3A, Vec4};

use super::{anatomy::Digit, frames::Frames};
use crate::{
    Finger,
    pose::HandPose,
    soa::{Quats, Vectors, inverse_root},
};

/// A hand's measures, laid out for [`Chains::solve`]. What a rig lacks has no length, and lies at
/// the origin if it is a whole finger.
#[derive(Clone, Debug, Default)]
pub(super) struct Chains {
    wrist: Vec4,
    bases: [Vec4; 4],
    /// 1 for a finger with a metacarpal, and 0 for one without.
    has_base: Vec4,
    knuckles: Vectors,
    /// From each base to its knuckle.
    metacarpals: Vectors,
    /// How far along its Z each phalanx ends.
    ends: [Vec4; 3],
    thumb_base: Vec4,
    /// In the lanes that a pose has the thumb in.
    thumb_ends: Vec4,
    palm: PalmRule,
    /// Which phalanges have a bone, if any finger that the rig has lacks one.
    gaps: Option<[[bool; 3]; 5]>,
}

/// [`palm_frame`](super::anatomy::palm_frame) with its choices made.
#[derive(Clone, Debug, Default)]
struct PalmRule {
    /// One over the number of fingers.
    share: f32,
    /// The fingers that give the palm's length and width, if some are absent. With no middle finger
    /// the mean stands in, and with no first one the thumb.
    picks: Option<(Option<usize>, Option<usize>, usize)>,
}

impl Chains {
    pub fn new(wrist: Vec3, digits: &[Option<Digit>; 5]) -> Self {
        let [thumb, fingers @ ..] = digits.each_ref().map(Option::as_ref);
        let knuckle = |digit: Option<&Digit>| digit.map_or(Vec3::ZERO, |digit| digit.knuckle);
        let base = |digit: Option<&Digit>| digit.map_or(Vec3::ZERO, |d| d.base.unwrap_or(wrist));
        let end = |digit: Option<&Digit>, place: usize| {
            -digit.and_then(|digit| digit.lengths[place]).unwrap_or(0.0)
        };
        let has_base = fingers.map(|digit| digit.is_some_and(|digit| digit.base.is_some()));
        let present = || (0..4).filter(|&finger| fingers[finger].is_some());
        let count = present().count();
        let picks = (
            fingers[1].map(|_| 1),
            present().next().filter(|_| count > 1),
            present().next_back().unwrap_or(0),
        );
        let bones = digits.each_ref().map(|digit| {
            digit.as_ref().map_or([true; 3], |digit| digit.lengths.map(|length| length.is_some()))
        });
        Self {
            wrist: wrist.extend(1.0),
            bases: fingers.map(|digit| base(digit).extend(1.0)),
            has_base: has_base.map(f32::from).into(),
            knuckles: Vectors::new(fingers.map(knuckle)),
            metacarpals: Vectors::new(fingers.map(|digit| knuckle(digit) - base(digit))),
            ends: [0, 1, 2].map(|place| fingers.map(|digit| end(digit, place)).into()),
            thumb_base: knuckle(thumb).extend(1.0),
            thumb_ends: Vec4::new(0.0, end(thumb, 0), end(thumb, 1), end(thumb, 2)),
            palm: PalmRule {
                share: 1.0 / count.max(1) as f32,
                picks: (count < 4).then_some(picks),
            },
            gaps: (bones != [[true; 3]; 5]).then_some(bones),
        }
    }

    #[inline(always)]
    pub fn solve(&self, pose: &HandPose) -> Frames {
        let bridge;
        let [turns @ .., thumb] = match &self.gaps {
            None => &pose.rows,
            Some(bones) => {
                bridge = bridged(pose, bones);
                &bridge.rows
            }
        };
        let metacarpal = turns[0].only(self.has_base);
        let knuckles = self.knuckles + metacarpal.shift(self.metacarpals);
        let each_knuckle = knuckles.split(1.0);
        let (centre, palm) = self.palm(each_knuckle);

        // The chains are multiplied out in the palm's axes, so that they need not wait for the palm.
        let [_, first, second, third] = thumb.split();
        let second = first * second;
        let thumb = Quats::new([Quat::IDENTITY, first, second, second * third]);
        let intermediate = turns[1] * turns[2];
        let distal = intermediate * turns[3];

        let palm = Quats::splat(palm);
        let proximal = palm * turns[1];
        let intermediate = palm * intermediate;
        let distal = palm * distal;
        let thumb_rotations = palm * thumb;
        let middles = knuckles + proximal.axes()[2] * self.ends[0];
        let lasts = middles + intermediate.axes()[2] * self.ends[1];
        let tips = lasts + distal.axes()[2] * self.ends[2];

        let [_, a, b, c] = (thumb_rotations.axes()[2] * self.thumb_ends).split(0.0);
        let base = self.thumb_base;
        Frames {
            wrist: self.wrist,
            thumb_rotations,
            thumb_positions: [centre, base, base + a, base + a + b, base + a + b + c],
            rotations: [metacarpal, proximal, intermediate, distal],
            positions: [
                self.bases,
                each_knuckle,
                middles.split(1.0),
                lasts.split(1.0),
                tips.split(1.0),
            ],
        }
    }

    /// The palm's position and rotation.
    #[inline(always)]
    fn palm(&self, knuckles: [Vec4; 4]) -> (Vec4, Quat) {
        let [a, b, c, d] = knuckles;
        let mut centre = ((a + b) + (c + d)) * self.palm.share;
        let mut middle = b;
        let mut across = d - a;
        if let Some((along, first, last)) = self.palm.picks {
            let pick = |finger: usize| [a, b, c, d][finger];
            centre.w = 1.0;
            middle = along.map_or(centre, pick);
            across = pick(last) - first.map_or(self.thumb_base, pick);
        }
        let z = Vec3A::from_vec4(self.wrist - middle);
        let y = z.cross(Vec3A::from_vec4(across)).normalize();
        let z = z.normalize();
        let x = y.cross(z);
        // Hand space is the bind pose's palm frame, so the turn is small and w is the largest part.
        let w = 1.0 + x.x + y.y + z.z;
        let rotation = if w > 2.0 {
            let turn = Vec4::new(y.z - z.y, z.x - x.z, x.y - y.x, w) * 0.25;
            Quat::from_vec4(turn * inverse_root(Vec4::splat(0.25 * w)))
        } else {
            far_turn(Mat3A::from_cols(x, y, z))
        };
        (centre, rotation)
    }
}

/// The identity if the knuckles span no palm.
#[cold]
fn far_turn(axes: Mat3A) -> Quat {
    if axes.is_finite() { Quat::from_mat3a(&axes).normalize() } else { Quat::IDENTITY }
}

/// The turns that pose a rig with only these `bones`: none where there is no bone, and a bone that
/// stands for several phalanges lies along their chord.
#[cold]
fn bridged(pose: &HandPose, bones: &[[bool; 3]; 5]) -> HandPose {
    let mut pose = *pose;
    for (finger, has) in Finger::ALL.into_iter().zip(bones).filter(|(_, has)| **has != [true; 3]) {
        let turns = finger.phalanges().map(|joint| pose.rotation(joint));
        let mut carried = Quat::IDENTITY;
        let mut before = Quat::IDENTITY;
        for (place, joint) in finger.phalanges().into_iter().enumerate() {
            carried *= turns[place];
            let absent = (place + 1..3).take_while(|&later| !has[later]).zip([0.45, 0.2]);
            let bend =
                |sum, (later, share): (usize, f32)| sum * Quat::IDENTITY.lerp(turns[later], share);
            let rotation = if has[place] { absent.fold(carried, bend) } else { before };
            pose.set_rotation(joint, before.conjugate() * rotation);
            before = rotation;
        }
    }
    pose
}
