//! A [`Skeleton`] from a model's nodes and skins, as glTF and most engines have them.

use alloc::{vec, vec::Vec};

use glam::Mat4;

use crate::{Skeleton, sort::Sort};

/// One node of a model, as the file has it.
#[derive(Clone, Copy, Debug)]
pub struct Node<'a> {
    /// Its name, which may be empty.
    pub name: &'a str,
    /// An index among the nodes. A parent may come after its child.
    pub parent: Option<usize>,
    /// Its own transform, column-major.
    pub parent_from_node: [f32; 16],
}

/// One skin of a model.
#[derive(Clone, Copy, Debug)]
pub struct Skin<'a> {
    /// Indices among the nodes.
    pub joints: &'a [usize],
    /// One for each joint, column-major.
    pub inverse_bind_matrices: &'a [[f32; 16]],
}

impl Skin<'_> {
    /// A skin whose matrices are all the same has every bone at one place, which is no pose.
    fn bone_from_mesh(&self, node: usize) -> Option<Mat4> {
        let matrices = self.inverse_bind_matrices;
        let matrix = Mat4::from_cols_array(
            matrices.get(self.joints.iter().position(|&joint| joint == node)?)?,
        );
        let is_pose = matrices.windows(2).any(|pair| pair[0] != pair[1]);
        (is_pose && matrix.determinant().is_normal()).then_some(matrix)
    }
}

impl Skeleton {
    /// Every node becomes the bone of the same index, where it was when its skin was bound. Model space is
    /// that of the nodes' roots, whatever transform the skinned mesh's own node has.
    ///
    /// A skin hangs from its topmost joint, and a node of no skin keeps its own transform. Of several skins
    /// that have a node, the one with most joints counts.
    pub fn from_nodes(nodes: &[Node<'_>], skins: &[Skin<'_>]) -> Self {
        let mut skeleton = Self::new();
        for node in nodes {
            skeleton.add_bone(node.name, node.parent, node.parent_from_node);
        }
        let mut order: Vec<usize> = (0..nodes.len()).collect();
        order.order_by_key(|&node| skeleton.ancestors(node).count());
        let mut model_from_mesh: Vec<Option<Mat4>> = vec![None; skins.len()];
        for node in order {
            let above = skeleton
                .parent(node)
                .map_or(Mat4::IDENTITY, |parent| skeleton.model_from_bone[parent]);
            skeleton.model_from_bone[node] =
                above * Mat4::from_cols_array(&nodes[node].parent_from_node);
            let bound = skins
                .iter()
                .enumerate()
                .filter_map(|(index, skin)| Some((index, skin.bone_from_mesh(node)?)));
            let Some((index, bone_from_mesh)) =
                bound.min_by_key(|&(index, _)| core::cmp::Reverse(skins[index].joints.len()))
            else {
                continue;
            };
            let hung_from = |bone: usize| {
                Some(skeleton.model_from_bone[bone] * skins[index].bone_from_mesh(bone)?)
            };
            let hung = || skeleton.ancestors(node).chain([node]).find_map(hung_from);
            model_from_mesh[index] = model_from_mesh[index].or_else(hung);
            skeleton.model_from_bone[node] =
                model_from_mesh[index].unwrap_or_default() * bone_from_mesh.inverse();
        }
        skeleton
    }

    /// Where a bone is in the bind pose, as a column-major matrix.
    pub fn model_from_bone(&self, bone: usize) -> Option<[f32; 16]> {
        self.model_from_bone.get(bone).map(Mat4::to_cols_array)
    }
}
