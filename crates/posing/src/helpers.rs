//! Which of a hand's other bones are likely to be helpers, and of which joints.

use glam::Vec3;
use gripwright_runtime::{
    Joint, Side,
    internal::{HandPose, Helper, is_spare},
};

use crate::HandModel;

/// In a name, these say that the bone is a helper, and what share of the turn it takes. SteamVR's
/// `aux` bones stand for the last phalanges.
const HELPER_WORDS: [(&str, f32); 9] = [
    ("aux", 1.0),
    ("knuckle", HALF),
    ("help", HALF),
    ("half", HALF),
    ("correct", HALF),
    ("twist", HALF),
    ("bulge", HALF),
    ("volume", HALF),
    ("share", HALF),
];
const HALF: f32 = 0.5;

/// How far a bone may be from a joint and still be taken for its helper, in hand lengths: by its
/// name, as a pad on the skin over the joint, and as a child of the joint's own bone.
const NAMED: f32 = 0.2;
const OVER: f32 = 0.09;
const UPON: f32 = 0.01;
/// How far a hand's twin may have the same bone from where this one has it.
const TWIN: f32 = 0.03;

/// A bone near the hand that plays no joint.
#[derive(Clone, Debug)]
pub struct SpareBone {
    pub node: usize,
    /// The bone as a helper of the joint that is nearest to it.
    pub helper: Helper,
    /// Whether its name, or its skin and its place, say that it is one.
    pub is_likely: bool,
    /// In hand space and hand lengths.
    position: Vec3,
}

impl HandModel {
    /// The bones that could be helpers, in the order of the model.
    pub fn spare_bones(&self) -> &[SpareBone] {
        self.spare.get_or_init(|| self.find_spare_bones())
    }

    fn find_spare_bones(&self) -> Vec<SpareBone> {
        let skin = &self.skin;
        let anatomy = self.anatomy();
        let model = &skin.cropped;
        let rest = anatomy.rest();
        let length = anatomy.length();
        let hand_from_model = self.rig.world_from_model(Side::Right, rest.hand_from_palm(), &rest);
        let hand_from_node = model.world_from_nodes(hand_from_model, &skin.bind);
        let skinned = model.skinned_nodes();
        let spare = |node: usize| {
            let scene_node = &model.nodes[node];
            let position = hand_from_node[node].w_axis.truncate();
            let away = |joint: Joint| rest[joint].position.distance(position) / length;
            let turned = HandPose::joints().filter(|&joint| anatomy.has(joint));
            let joint = turned.min_by(|&a, &b| away(a).total_cmp(&away(b)))?;
            let name = scene_node.name.to_lowercase();
            let told = HELPER_WORDS.iter().find(|(word, _)| name.contains(word)).map(|told| told.1);
            let reach = match told {
                Some(_) => NAMED,
                None if scene_node.mesh.is_some() || !skinned[node] => -1.0,
                None if scene_node.parent == skin.map.bone(joint) => UPON,
                None => OVER,
            };
            let is_likely = away(joint) < reach
                && away(joint) < away(Joint::Wrist)
                && skin.map.bone(Joint::Palm) != Some(node);
            let is_bone = scene_node.parent.is_some() && scene_node.skin.is_none();
            (is_bone && away(Joint::Palm) < 1.0).then(|| SpareBone {
                node,
                helper: Helper {
                    bone: scene_node.name.clone(),
                    joint,
                    weight: told.unwrap_or(HALF),
                },
                is_likely,
                position: position / length,
            })
        };
        let free = (0..model.nodes.len()).filter(|&node| is_spare(&skin.skeleton, &skin.map, node));
        free.filter_map(spare).collect()
    }
}

impl SpareBone {
    /// The same bone among those of the other hand: at its place, with the most similar name.
    pub fn twin<'a>(&self, others: &'a [Self]) -> Option<&'a Self> {
        let letters = || self.helper.bone.chars();
        let likeness = |other: &&Self| {
            let name = || other.helper.bone.chars();
            let start = letters().zip(name()).take_while(|(a, b)| a == b).count();
            start + letters().rev().zip(name().rev()).take_while(|(a, b)| a == b).count()
        };
        let near = others.iter().filter(|other| other.position.distance(self.position) < TWIN);
        near.max_by_key(likeness)
    }
}
