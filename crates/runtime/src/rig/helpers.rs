//! Bones that are no joints, and take a share of one joint's turn.

use alloc::{string::String, vec::Vec};
use core::ops::RangeInclusive;

use glam::{Mat4, Quat};

use super::{Anatomy, Joints};
use crate::{Joint, Skeleton, pose::HandPose, rigid::Rigid, skeleton::HandMap};

/// Namesakes that differ by less than these metres in their distance from a joint are on one hand.
const SAME_PLACE: f32 = 0.01;

/// A knuckle pad, a corrective bone or the like. Wherever it hangs in the skeleton, it moves with
/// the bone before its joint and turns about that joint.
#[derive(Clone, Debug, PartialEq)]
pub struct Helper {
    /// The bone's name.
    pub bone: String,
    /// One of [`HandPose::joints`].
    pub joint: Joint,
    /// Its share of the joint's turn from the bind pose. At 1 it moves with the joint's own bone.
    pub weight: f32,
}

impl Helper {
    /// The weights that a helper may have.
    pub const WEIGHTS: RangeInclusive<f32> = -2.0..=2.0;

    /// Whether a pose turns the joint, and the weight is in range.
    pub fn is_valid(&self) -> bool {
        HandPose::joints().any(|joint| joint == self.joint) && Self::WEIGHTS.contains(&self.weight)
    }
}

/// A [`Helper`] that was found in a skeleton.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct BoundHelper {
    pub bone: usize,
    pub joint: Joint,
    pub weight: f32,
    before: Joint,
    /// The joint's rotation against the one before it, in the bind pose.
    unturned: Quat,
}

impl BoundHelper {
    /// The frame that carries the bone. In the bind pose it is the joint's.
    pub fn frame(&self, joints: &Joints) -> Rigid {
        let joint_frame = joints[self.joint];
        let unturned = joints[self.before].rotation * self.unturned;
        Rigid::new(
            joint_frame.position,
            unturned.slerp(joint_frame.rotation, self.weight).normalize(),
        )
    }

    /// The joint whose bone moves most as this one does.
    pub fn nearest_joint(&self) -> Joint {
        if self.weight < 0.5 { self.before } else { self.joint }
    }
}

/// Whether a bone is free to be a helper: it plays no finger's joint, and does not carry the wrist.
pub fn is_spare(skeleton: &Skeleton, map: &HandMap, bone: usize) -> bool {
    let carries = |wrist| skeleton.ancestors(wrist).any(|above| above == bone);
    !map.bones[Joint::Wrist as usize..].contains(&Some(bone))
        && !map.bone(Joint::Wrist).is_some_and(carries)
}

/// The helpers that the skeleton has a bone and a joint for. A game may have stripped the others.
pub(super) fn bind(
    helpers: &[Helper],
    skeleton: &Skeleton,
    map: &HandMap,
    anatomy: &Anatomy,
    hand_from_model: Mat4,
) -> Vec<BoundHelper> {
    let mut bound: Vec<BoundHelper> = Vec::new();
    for helper in helpers.iter().filter(|helper| helper.is_valid() && anatomy.has(helper.joint)) {
        let joint = helper.joint;
        let before = anatomy.before(helper.joint);
        let [joint_rest, above] = [joint, before].map(|joint| anatomy.rest[joint as usize]);
        let matrix = |bone: usize| hand_from_model * skeleton.model_from_bone[bone];
        let distance = |bone: usize| matrix(bone).w_axis.truncate().distance(joint_rest.position);
        let rank = |&bone: &usize| (skeleton.names[bone] != helper.bone, distance(bone).to_bits());
        let named =
            (0..skeleton.len()).filter(|&bone| is_alike(&skeleton.names[bone], &helper.bone));
        // Both hands of a pair may use one name, and so may a hand and a glove's copy of its bones.
        let Some(nearest) = named.clone().min_by_key(rank) else { continue };
        let is_as_near = |&bone: &usize| distance(bone) <= distance(nearest) + SAME_PLACE;
        let is_free = |&bone: &usize| {
            is_spare(skeleton, map, bone)
                && matrix(bone).inverse().is_finite()
                && bound.iter().all(|other| other.bone != bone)
        };
        if let Some(bone) = named.filter(is_as_near).filter(is_free).min_by_key(rank) {
            let unturned = above.rotation.conjugate() * joint_rest.rotation;
            bound.push(BoundHelper { bone, joint, weight: helper.weight, before, unturned });
        }
    }
    bound
}

/// Engines change the punctuation in a name as they import it.
fn is_alike(a: &str, b: &str) -> bool {
    let is_kept = |letter: &char| !letter.is_ascii_punctuation() && *letter != ' ';
    a.chars().filter(is_kept).eq(b.chars().filter(is_kept))
}
