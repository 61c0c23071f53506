//! What can only be seen once a file's nodes, meshes and skins are together.

use glam::Mat4;

use crate::{
    Cause, Mesh, Model, Node,
    error::damaged,
    limits::{Limit, NESTING, NODES, SKIN_BONES, TRIANGLES, VERTICES},
};

impl Model {
    /// Each reader refuses what it can see coming. This holds whatever a file declared.
    pub(crate) fn check_limits(&self) -> Result<(), Limit> {
        NODES.check(self.nodes.len())?;
        let mut levels: Vec<usize> = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let level = node.parent.map_or(0, |parent| levels[parent]) + 1;
            NESTING.check(level)?;
            levels.push(level);
        }
        TRIANGLES.check_sum(self.primitives().map(|(_, it)| it.triangles.len().max(1)))?;
        VERTICES.check_sum(self.primitives().map(|(_, it)| it.positions.len()))?;
        let skins = self.primitives().filter_map(|(node, _)| self.nodes[node].skin);
        SKIN_BONES.check_sum(skins.map(|skin| self.skins[skin].bones.len()))
    }

    pub(crate) fn check(&self) -> Result<(), Cause> {
        let last_joint = |mesh: &Mesh| {
            let strongest = mesh.primitives.iter().flat_map(|p| p.joints.as_flattened());
            let further =
                mesh.primitives.iter().flat_map(|p| p.further_influences.iter().flatten());
            strongest.chain(further.map(|(joint, _)| joint)).max().map(|&joint| usize::from(joint))
        };
        let last_joints: Vec<Option<usize>> = self.meshes.iter().map(last_joint).collect();
        let model_from_nodes = self.world_from_nodes(Mat4::IDENTITY, &self.node_transforms());
        for (Node { name, mesh, skin, .. }, model_from_node) in
            self.nodes.iter().zip(model_from_nodes)
        {
            if !model_from_node.is_finite() {
                return Err(damaged!("\"{name}\" is scaled or moved beyond any finite place"));
            }
            if let (Some(joint), Some(skin)) = (mesh.and_then(|mesh| last_joints[mesh]), skin) {
                let bones = self.skins[*skin].bones.len();
                if joint >= bones {
                    return Err(damaged!("\"{name}\" is weighted to bone {joint} of only {bones}"));
                }
            }
        }
        Ok(())
    }
}
