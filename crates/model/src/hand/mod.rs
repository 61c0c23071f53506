//! What a model says about its hands.

mod bind;
mod fingertip;
mod followers;
mod isolate;

use glam::Mat4;
use gripwright_runtime::{
    Finger, Joint, Skeleton,
    internal::{HandMap, find_hands},
};

use crate::{Model, Primitive, Trs};

impl Model {
    /// Every hand in the model, with node indices for bones: left hands first, and the likeliest
    /// first on each side.
    pub fn hands(&self) -> Vec<HandMap> {
        let transforms = self.in_bind_pose(&vec![true; self.nodes.len()], None);
        let mut hands = find_hands(&self.skeleton(Mat4::IDENTITY, &transforms));
        // A control rig is a hand too, but posing it moves no skin.
        let skinned = self.skinned_nodes();
        let moves_skin = |hand: &HandMap| {
            let joints = Finger::ALL.into_iter().flat_map(Finger::phalanges);
            joints.filter_map(|joint| hand.bone(joint)).any(|bone| skinned[bone])
        };
        let sides: Vec<_> = hands.iter().filter(|h| moves_skin(h)).map(|h| h.side).collect();
        hands.retain(|hand| moves_skin(hand) || !sides.contains(&hand.side));
        self.without_duplicates(hands)
    }

    /// Knuckle bones on a hand's wrist are no second hand, and nor is a glove's copy of its skeleton.
    fn without_duplicates(&self, hands: Vec<HandMap>) -> Vec<HandMap> {
        let mut kept: Vec<HandMap> = Vec::new();
        let mut followers = Vec::new();
        for hand in hands {
            let wrist = hand.bone(Joint::Wrist);
            let shares_wrist = |other: &HandMap| {
                wrist.is_some() && (other.side, other.bone(Joint::Wrist)) == (hand.side, wrist)
            };
            let fingers = hand.bones[Joint::ThumbMetacarpal as usize..].iter().flatten();
            if !kept.iter().any(shares_wrist)
                && !fingers.into_iter().any(|bone| followers.contains(bone))
            {
                followers.extend(self.followers(&hand).into_iter().map(|(bone, _)| bone));
                kept.push(hand);
            }
        }
        kept
    }

    /// One bone for each node, with the same indices.
    pub fn skeleton(&self, world_from_model: Mat4, transforms: &[Trs]) -> Skeleton {
        let mut skeleton = Skeleton::new();
        let world_from_nodes = self.world_from_nodes(world_from_model, transforms);
        for (node, world_from_node) in self.nodes.iter().zip(world_from_nodes) {
            skeleton.add_bone(&node.name, node.parent, world_from_node.to_cols_array());
        }
        skeleton
    }

    /// Which nodes move a vertex by themselves: weighted bones, and rigid meshes and their parents.
    pub fn skinned_nodes(&self) -> Vec<bool> {
        let mut skinned = vec![false; self.nodes.len()];
        for (node, primitive) in self.primitives() {
            let Some(bones) = self.bones_of(node, primitive) else {
                let moving = self.nodes[node].parent.into_iter().chain([node]);
                moving.for_each(|node| skinned[node] = true);
                continue;
            };
            for (joint, _) in
                (0..primitive.joints.len()).flat_map(|vertex| primitive.influences(vertex))
            {
                skinned[bones[usize::from(joint)]] = true;
            }
        }
        skinned
    }

    /// The nodes that a primitive's joints stand for, unless it is rigid.
    fn bones_of(&self, node: usize, primitive: &Primitive) -> Option<&[usize]> {
        Some(&self.skins[self.nodes[node].skin.filter(|_| !primitive.joints.is_empty())?].bones)
    }

    /// How much of each vertex moves with the marked nodes, from 0 to 1.
    fn shares(&self, node: usize, primitive: &Primitive, marked: &[bool]) -> Vec<f32> {
        let Some(bones) = self.bones_of(node, primitive) else {
            return vec![f32::from(marked[node]); primitive.positions.len()];
        };
        let share = |vertex: usize| {
            let marked = primitive
                .influences(vertex)
                .filter(|&(joint, _)| marked[bones[usize::from(joint)]]);
            marked.map(|(_, weight)| weight).sum()
        };
        (0..primitive.joints.len()).map(share).collect()
    }

    /// Marks `roots` and all their descendants. Indices that are not nodes are ignored.
    fn subtrees(&self, roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
        let mut marked = vec![false; self.nodes.len()];
        roots.into_iter().filter(|&root| root < self.nodes.len()).for_each(|r| marked[r] = true);
        for (index, node) in self.nodes.iter().enumerate() {
            marked[index] |= node.parent.is_some_and(|parent| marked[parent]);
        }
        marked
    }

    /// Marks a hand's own nodes and its followers.
    fn nodes_of(&self, hand: &HandMap) -> Vec<bool> {
        let following = self.subtrees(self.followers(hand).into_iter().map(|(bone, _)| bone));
        self.own_nodes(hand)
            .into_iter()
            .zip(following)
            .map(|(is_own, follows)| is_own || follows)
            .collect()
    }

    /// Marks a hand's mapped bones, their descendants, and the bones between them.
    fn own_nodes(&self, hand: &HandMap) -> Vec<bool> {
        let mapped =
            || hand.bones.iter().flatten().copied().filter(|&bone| bone < self.nodes.len());
        let mut below = vec![0; self.nodes.len()];
        mapped().flat_map(|bone| self.lineage(bone)).for_each(|node| below[node] += 1);
        // With no wrist, a carpal bone under the forearm still belongs to the hand.
        let wristless = hand.bone(Joint::Wrist).is_none();
        let all = mapped().count();
        let between = (0..below.len()).filter(|&node| wristless && (1..all).contains(&below[node]));
        self.subtrees(mapped().chain(between))
    }

    /// The node, its parent and so on.
    fn lineage(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }
}
