//! A glove or a sleeve that came with its own copy of the hand's skeleton.

use glam::{Mat4, Vec3};
use gripwright_runtime::{Finger, Joint, internal::HandMap};

use crate::{Model, without_namespace};

/// A copy of a bone lies within this share of the hand's length from it.
const SAME_PLACE: f32 = 0.03;
/// The same for a bone of the same name, since a glove is often a little larger.
const SAME_PLACE_BY_NAME: f32 = 0.15;
/// A skin's bones are about the hand within this share of its length from the wrist.
const REACH: f32 = 1.1;
/// So much of them must be copies.
const MIN_COPIED_SHARE: f32 = 0.75;
/// A skin with so many bones there has fingers. Then only its thumb tells it from the other hand.
const FINGERED_BONES: usize = 10;

impl Model {
    /// The bones of other skins that lie where this hand's do, each with the joint that it copies.
    pub fn followers(&self, hand: &HandMap) -> Vec<(usize, Joint)> {
        if self.skins.len() < 2 {
            return Vec::new();
        }
        let hand_nodes = self.own_nodes(hand);
        let mut skins: Vec<usize> =
            self.nodes.iter().filter_map(|node| node.mesh.and(node.skin)).collect();
        skins.sort_unstable();
        skins.dedup();
        skins.retain(|&skin| self.skins[skin].bones.iter().all(|&bone| !hand_nodes[bone]));
        let joints = Joint::ALL[Joint::Wrist as usize..].iter();
        let joints: Vec<(Joint, usize)> = joints
            .filter_map(|&joint| {
                Some((joint, hand.bone(joint).filter(|&bone| bone < hand_nodes.len())?))
            })
            .collect();
        let (Some(&(_, base)), false) = (joints.first(), skins.is_empty()) else {
            return Vec::new();
        };

        let bind = self.in_bind_pose(&vec![true; self.nodes.len()], None);
        let places: Vec<Vec3> = self
            .world_from_nodes(Mat4::IDENTITY, &bind)
            .iter()
            .map(|matrix| matrix.w_axis.truncate())
            .collect();
        let distance = |a: usize, b: usize| places[a].distance(places[b]);
        let length = joints.iter().map(|&(_, bone)| distance(bone, base)).fold(0.0, f32::max);
        let copied_joint = |bone: usize| {
            let is_namesake = |joint_bone: usize| {
                bare_name(&self.nodes[joint_bone].name) == bare_name(&self.nodes[bone].name)
            };
            let near = joints.iter().filter(|&&(_, hand_bone)| {
                distance(hand_bone, bone)
                    <= length * if is_namesake(hand_bone) { SAME_PLACE_BY_NAME } else { SAME_PLACE }
            });
            let rank = |&&(_, hand_bone): &&(Joint, usize)| {
                (!is_namesake(hand_bone), distance(hand_bone, bone).to_bits())
            };
            near.min_by_key(rank).map(|&(joint, _)| (bone, joint))
        };
        let mut followers = Vec::new();
        for skin in skins {
            let bones = self.skins[skin].bones.iter().copied();
            let near: Vec<usize> =
                bones.filter(|&bone| distance(bone, base) <= REACH * length).collect();
            let copies: Vec<_> = near.iter().filter_map(|&bone| copied_joint(bone)).collect();
            let outer_thumb = &Finger::Thumb.phalanges()[1..];
            let has_thumb = copies.iter().any(|(_, joint)| outer_thumb.contains(joint));
            if copies.len() as f32 >= MIN_COPIED_SHARE * near.len() as f32
                && (has_thumb || near.len() < FINGERED_BONES)
            {
                followers.extend(copies);
            }
        }
        followers.sort_unstable_by_key(|&(bone, _)| bone);
        followers.dedup();
        followers
    }
}

/// Without Maya's namespace, or the `.001` that Blender gives a copy.
fn bare_name(name: &str) -> &str {
    let name = without_namespace(name);
    let is_count = |end: &str| end.len() == 3 && end.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('.').filter(|(_, end)| is_count(end)).map_or(name, |(stem, _)| stem)
}
