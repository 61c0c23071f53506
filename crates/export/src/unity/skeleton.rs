//! A hand by where its joints are, which holds however Unity imported it.

use gripwright_runtime::{Finger, Hand, Joint};
use serde::Serialize;

use crate::{BakedHand, BakedLibrary, ExportError};

/// `HandData` in PropData.cs, which says what each field means.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Skeleton<'a> {
    side: &'static str,
    has_wrist: bool,
    has_skin: bool,
    bones: Vec<Bone<'a>>,
}

#[derive(Serialize)]
struct Bone<'a> {
    name: &'a str,
    parent: isize,
    depth: usize,
    required: bool,
    reflected: bool,
    position: [f32; 3],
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

        let linked: Vec<usize> = driven.iter().copied().chain(wrist).collect();
        let parent_of = |node| parent_along_finger(played, &linked, node);
        let mut order: Vec<usize> = driven.iter().copied().filter(|&n| Some(n) != wrist).collect();
        // With no wrist, the first bone must be a joint that no import strips.
        order.sort_by_key(|&node| {
            (std::iter::successors(Some(node), |&n| parent_of(n)).count(), !joints.contains(&node))
        });
        order.splice(..0, wrist);
        order.extend(skin.map.bone(Joint::Palm).filter(|palm| !order.contains(palm)));

        let hand_from_node = skin.whole.world_from_nodes(played.hand_from_model(), &skin.bind);
        let bone = |&node: &usize| Bone {
            name: &nodes[node].name,
            parent: (order.iter().position(|&other| Some(other) == parent_of(node)))
                .map_or(-1, |index| index as isize),
            depth: std::iter::successors(nodes[node].parent, |&n| nodes[n].parent).count(),
            required: Some(node) == wrist || joints.contains(&node),
            reflected: hand_from_node[node].determinant() < 0.0,
            position: hand_from_node[node].w_axis.truncate().into(),
        };

        let side = played.side.name();
        let bones = order.iter().map(bone).collect();
        let mut skinned = skin.whole.skins.iter().flat_map(|skin| &skin.bones);
        let has_skin = skinned.any(|bone| joints.contains(bone));
        Ok(Self { side, has_wrist: wrist.is_some(), has_skin, bones })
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
