//! A hand by where its joints are, and a pose by how it moves them. Neither depends on the axes of
//! any bone, so both hold for the hand however Unity imported it.

use glam::{Mat3, Mat4, Vec3};
use gripwright_runtime::{
    Finger, Hand, Joint,
    internal::{Rigid, rotation_of},
};
use serde::Serialize;

use crate::{BakedHand, BakedLibrary, ExportError};

/// `HandData` in PropData.cs, which says what each field means.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skeleton<'a> {
    rig: String,
    side: &'static str,
    has_wrist: bool,
    has_skin: bool,
    bones: Vec<Bone<'a>>,
    #[serde(skip)]
    pub played: &'a BakedHand,
    /// The runtime's hand, holding nothing.
    #[serde(skip)]
    pub free: Hand,
}

#[derive(Serialize)]
struct Bone<'a> {
    name: &'a str,
    parent: isize,
    depth: usize,
    required: bool,
    reflected: bool,
    position: [f32; 3],
    #[serde(skip)]
    node: usize,
    #[serde(skip)]
    bind_from_hand: Mat4,
}

impl<'a> Skeleton<'a> {
    pub fn new(export: &BakedLibrary, played: &'a BakedHand) -> Result<Self, ExportError> {
        let skin = &played.model.skin;
        let free = Hand::bind_as(&export.pack, &skin.skeleton, played.side, export.rig.id)?;
        let nodes = &skin.whole.nodes;
        let wrist = skin.map.bone(Joint::Wrist);
        let driven: Vec<usize> = free.bones().iter().map(|bone| bone.bone).collect();
        let bending = Finger::ALL.iter().flat_map(|finger| finger.joints().iter().rev().skip(1));
        let joints: Vec<usize> = bending.filter_map(|&joint| skin.map.bone(joint)).collect();

        let parent_of = |node| parent_along_finger(played, &driven, node);
        let mut order: Vec<usize> = driven.iter().copied().filter(|&n| Some(n) != wrist).collect();
        // With no wrist, the first bone must be a joint that no import strips.
        order.sort_by_key(|&node| {
            (std::iter::successors(Some(node), |&n| parent_of(n)).count(), !joints.contains(&node))
        });
        order.splice(..0, wrist);

        let hand_from_node = skin.whole.world_from_nodes(played.hand_from_model(), &skin.bind);
        let bone = |&node: &usize| Bone {
            name: &nodes[node].name,
            parent: (order.iter().position(|&other| Some(other) == parent_of(node)))
                .map_or(-1, |index| index as isize),
            depth: std::iter::successors(nodes[node].parent, |&n| nodes[n].parent).count(),
            required: Some(node) == wrist || joints.contains(&node),
            reflected: hand_from_node[node].determinant() < 0.0,
            position: hand_from_node[node].w_axis.truncate().into(),
            node,
            bind_from_hand: hand_from_node[node].inverse(),
        };
        let rig = export.rig.id.to_string();
        let side = played.side.name();
        let bones = order.iter().map(bone).collect();
        let mut skinned = skin.whole.skins.iter().flat_map(|skin| &skin.bones);
        let has_skin = skinned.any(|bone| joints.contains(bone));
        Ok(Self { rig, side, has_wrist: wrist.is_some(), has_skin, bones, played, free })
    }

    /// `HoldData.bones` for the shape that `hand` has.
    pub fn shape_of(&self, hand: &Hand) -> Vec<f32> {
        let model = &self.played.model;
        let transforms = model.node_transforms(hand.bones().iter().copied());
        let posed = model.skin.whole.world_from_nodes(self.played.hand_from_model(), &transforms);
        let motion = |bone: &Bone| {
            let turn = rotation_of(Mat3::from_mat4(posed[bone.node] * bone.bind_from_hand));
            Rigid::new(posed[bone.node].w_axis.truncate() - turn * Vec3::from(bone.position), turn)
        };
        let numbers = self.bones.iter().flat_map(|bone| {
            let parent = usize::try_from(bone.parent).map(|parent| motion(&self.bones[parent]));
            let relative = parent.unwrap_or(Rigid::IDENTITY).inverse() * motion(bone);
            let position = relative * Vec3::from(bone.position);
            position.to_array().into_iter().chain(relative.rotation.to_array())
        });
        numbers.collect()
    }
}

/// The nearest driven ancestor. On a rig of sibling bones it is the finger's joint before, so that
/// a blend bends the finger and does not shorten it.
fn parent_along_finger(played: &BakedHand, driven: &[usize], node: usize) -> Option<usize> {
    let skin = &played.model.skin;
    let driven_ancestor = |node: usize| {
        let parent = |&node: &usize| skin.whole.nodes[node].parent;
        std::iter::successors(parent(&node), parent).find(|ancestor| driven.contains(ancestor))
    };
    driven_ancestor(node).or_else(|| {
        Finger::ALL.into_iter().find_map(|finger| {
            let chain = finger.joints().iter().rev().filter_map(|&joint| skin.map.bone(joint));
            let mut before = chain.skip_while(|&bone| bone != node).skip(1);
            before.find(|&bone| {
                bone != node && driven.contains(&bone) && driven_ancestor(bone).is_none()
            })
        })
    })
}
