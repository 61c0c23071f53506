//! A hand shape for no rig in particular.

use glam::{Quat, Vec3, Vec4};

use crate::{
    Finger, Joint,
    soa::{self, Quats},
};

const THUMB_ROW: usize = 4;

/// Joint rotations, as a right hand has them. A left hand plays their reflection.
///
/// A finger's metacarpal is stored as a change from the bind pose. Proximals and the thumb's
/// metacarpal are stored against the palm axes of the posed knuckles, and the rest against the
/// joint before.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct HandPose {
    /// The metacarpals and then each of the three phalanges, with a lane for each of four fingers.
    /// The last row has the thumb's three joints, in the lanes after the first.
    pub(crate) rows: [Quats; 5],
    /// For each finger whose tip touches the thumb's: from the thumb's pad to its own, in palm
    /// axes and in units of their summed radii. The thumb's is always `None`.
    pub contacts: [Option<Vec3>; 5],
}

impl HandPose {
    /// The 19 joints that a pose turns: all but the palm, the wrist and the tips.
    pub fn joints() -> impl Iterator<Item = Joint> {
        Joint::ALL.into_iter().filter(|&joint| slot(joint).is_some())
    }

    /// A joint's stored rotation, which is the identity for one that a pose does not turn.
    pub fn rotation(&self, joint: Joint) -> Quat {
        slot(joint).map_or(Quat::IDENTITY, |(row, lane)| self.rows[row].lane(lane))
    }

    /// Does nothing to a joint that a pose does not turn. `rotation` must have unit length.
    pub fn set_rotation(&mut self, joint: Joint, rotation: Quat) {
        if let Some((row, lane)) = slot(joint) {
            self.rows[row].set_lane(lane, rotation);
        }
    }

    /// Moves every joint the short way towards `other`, by normalised lerp.
    ///
    /// A weight of 0 or less, or one that is not a number, changes nothing. One of 1 or more gives
    /// exactly `other`, with its contacts.
    pub fn blend(&mut self, other: &Self, weight: f32) {
        if weight >= 1.0 {
            *self = *other;
        } else if weight > 0.0 {
            soa::blend(&mut self.rows, &other.rows, weight);
        }
    }

    /// [`blend`](Self::blend) with a weight for each `Finger as usize`.
    pub fn blend_fingers(&mut self, other: &Self, weights: [f32; 5]) {
        let [thumb, fingers @ ..] = weights;
        soa::blend_each(&mut self.rows[..THUMB_ROW], &other.rows[..THUMB_ROW], fingers.into());
        self.blend_thumb(other, [thumb; 3]);
        for (finger, weight) in weights.into_iter().enumerate() {
            if weight >= 1.0 {
                self.contacts[finger] = other.contacts[finger];
            }
        }
    }

    /// Blends the thumb alone, with a weight for each of its joints.
    #[inline]
    pub(crate) fn blend_thumb(&mut self, other: &Self, [a, b, c]: [f32; 3]) {
        let weights = Vec4::new(0.0, a, b, c);
        soa::blend_each(&mut self.rows[THUMB_ROW..], &other.rows[THUMB_ROW..], weights);
    }
}

/// A joint's row and lane.
fn slot(joint: Joint) -> Option<(usize, usize)> {
    let finger = joint.finger().filter(|finger| finger.tip() != joint)?;
    let place = joint as usize + 4 - finger.tip() as usize;
    Some(if finger == Finger::Thumb { (THUMB_ROW, place) } else { (place, finger as usize - 1) })
}
