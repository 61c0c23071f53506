//! Models of whole bodies: which way one faces, its clips, and playing another file's animations on it.

mod clips;
mod humanoid;
mod names;
mod retarget;

use glam::{Mat4, Vec3};
pub use retarget::Retarget;

use crate::Model;

impl Model {
    /// A node's parent, grandparent and so on.
    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(self.nodes[node].parent, |&node| self.nodes[node].parent)
    }

    /// Whether a skin lists the node.
    fn is_joint(&self, node: usize) -> bool {
        self.skins.iter().any(|skin| skin.bones.contains(&node))
    }

    /// For each node, whether turning it moves anything that is drawn. A rig's controls do not.
    pub fn carrying_nodes(&self) -> Vec<bool> {
        let mut carries = self.skinned_nodes();
        for (node, model_node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = model_node.parent {
                carries[parent] |= carries[node];
            }
        }
        carries
    }

    /// The level direction that a body faces, from where its left and right bones are. `None` if
    /// their names do not say.
    pub fn facing(&self) -> Option<Vec3> {
        let world = self.world_from_nodes(Mat4::IDENTITY, &self.node_transforms());
        let middle = |side| {
            let nodes = self
                .nodes
                .iter()
                .zip(&world)
                .filter(|(node, _)| names::side_of(&node.name) == Some(side));
            let places: Vec<Vec3> = nodes.map(|(_, matrix)| matrix.w_axis.truncate()).collect();
            places.iter().sum::<Vec3>() / places.len() as f32
        };
        (middle(0) - middle(1)).cross(Vec3::Y).try_normalize()
    }
}
