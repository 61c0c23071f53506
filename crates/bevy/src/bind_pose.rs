//! Where a model's bones were when its skin was bound to them.

use bevy::{
    ecs::{entity::EntityHashMap, system::SystemParam},
    math::DMat4,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};

use crate::tree::{Node, lineage};

#[derive(SystemParam)]
pub(crate) struct Skins<'w, 's> {
    skins: Query<'w, 's, &'static SkinnedMesh>,
    matrices: Option<Res<'w, Assets<SkinnedMeshInverseBindposes>>>,
}

/// One skin's inverse bind matrices, by bone.
type Skin = EntityHashMap<DMat4>;

impl Skins<'_, '_> {
    /// The skins that say where bones were, the one with most bones first.
    pub fn of(&self, nodes: &[Node]) -> Vec<Skin> {
        let read = |node: &Node| {
            let skin = self.skins.get(node.entity).ok()?;
            let matrices = self.matrices.as_ref()?.get(&skin.inverse_bindposes)?;
            // A skin without inverse bind matrices has every bone at one place, which is no pose.
            matrices.windows(2).any(|pair| pair[0] != pair[1]).then(|| {
                let all = skin.joints.iter().copied().zip(matrices.iter().map(Mat4::as_dmat4));
                all.filter(|(_, matrix)| matrix.determinant().is_normal()).collect::<Skin>()
            })
        };
        let mut skins: Vec<Skin> = nodes.iter().filter_map(read).collect();
        skins.sort_by_key(|skin| std::cmp::Reverse(skin.len()));
        skins
    }
}

/// Where each bone was when its skin was bound. A skin hangs from the first of its bones to be placed,
/// and a bone of no skin keeps its rest. In doubles, so that a large model keeps its small bones.
pub(crate) fn bind_pose(nodes: &[Node], model_from_root: DMat4, skins: &[Skin]) -> Vec<DMat4> {
    let mut model_from_mesh: Vec<Option<DMat4>> = vec![None; skins.len()];
    let mut placed: Vec<DMat4> = Vec::new();
    for (index, node) in nodes.iter().take_while(|node| !node.is_primitive).enumerate() {
        let at_rest = |parent: usize| placed[parent] * node.rest.to_matrix().as_dmat4();
        placed.push(node.parent.map_or(model_from_root, at_rest));
        let Some(skin_index) = skins.iter().position(|skin| skin.contains_key(&node.entity)) else {
            continue;
        };
        let skin = &skins[skin_index];
        if model_from_mesh[skin_index].is_none() {
            let mut anchors = lineage(nodes, index).skip(1).chain([index]);
            model_from_mesh[skin_index] =
                anchors.find_map(|bone| Some(placed[bone] * *skin.get(&nodes[bone].entity)?));
        }
        if let Some(model_from_mesh) = model_from_mesh[skin_index] {
            placed[index] = model_from_mesh * skin[&node.entity].inverse();
        }
    }
    placed
}
