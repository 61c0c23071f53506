//! What Unity's importers may do to a model.

use std::sync::Arc;

use glam::{Affine3A, EulerRot, Mat4, Quat, Vec3};
use gripwright_model::Model;
use serde_json::json;

use super::mono::Script;

#[derive(Clone, Copy, Debug)]
pub struct Import {
    /// The axis that is negated.
    flip: usize,
    /// Quarter turns about x that are baked into every node and mesh.
    turns: u8,
    /// Units of the nodes in one of the file's. The prefab's root undoes it.
    unit: f32,
    /// Whether each node gets axes and each mesh a pivot of its own.
    scrambles: bool,
    pub names: Names,
}

#[derive(Clone, Copy, Debug)]
pub enum Names {
    Kept,
    Decorated,
    Lost,
}

pub const USUAL: Import =
    Import { flip: 0, turns: 0, unit: 1.0, scrambles: false, names: Names::Kept };
pub const SCRAMBLED: Import =
    Import { flip: 2, turns: 3, unit: 100.0, scrambles: true, names: Names::Lost };
pub const IMPORTS: [Import; 5] = [
    USUAL,
    Import { flip: 2, ..USUAL },
    Import { turns: 1, unit: 0.01, ..USUAL },
    Import { flip: 2, turns: 3, unit: 100.0, names: Names::Decorated, ..USUAL },
    SCRAMBLED,
];

/// A model in a script. Its nodes follow `root`.
pub struct Imported {
    pub model: Arc<Model>,
    pub root: usize,
    pub root_from_file: Mat4,
    /// From each node's space in the file to its space in Unity.
    pub changes: Vec<Mat4>,
}

impl Import {
    pub fn with_names(self, names: Names) -> Self {
        Self { names, ..self }
    }

    /// `place` is the root's transform, apart from its unit.
    pub fn add(
        self,
        script: &mut Script,
        model: &Arc<Model>,
        parent: Option<usize>,
        place: Mat4,
    ) -> Imported {
        let mut scale = Vec3::splat(self.unit);
        scale[self.flip] *= -1.0;
        let quarter = Mat4::from_cols_array(
            &Mat4::from_rotation_x(90f32.to_radians()).to_cols_array().map(f32::round),
        );
        let root_from_file = (0..self.turns).fold(Mat4::from_scale(scale), |sum, _| quarter * sum);
        let changes = model.nodes.iter().enumerate().map(|(index, node)| {
            let size = node.parent_from_node.scale.abs();
            // Turning a stretched node's axes would shear it.
            if !self.scrambles || size.max_element() > size.min_element() * 1.00001 {
                return root_from_file;
            }
            let [a, b, c] = [1.3, 2.9, 0.7].map(|step| step * (index + 1) as f32);
            let is_rigid_mesh = node.mesh.is_some() && node.skin.is_none();
            let has_pivot =
                is_rigid_mesh && model.nodes.iter().all(|node| node.parent != Some(index));
            let pivot = Vec3::new(0.03, -0.02, 0.01)
                * self.unit
                * f32::from(has_pivot && model.skins.is_empty());
            Mat4::from_rotation_translation(Quat::from_euler(EulerRot::XYZ, a, b, c), pivot)
                * root_from_file
        });
        let root =
            script.node("prefab", parent, place * Mat4::from_scale(Vec3::splat(1.0 / self.unit)));
        let imported =
            Imported { model: model.clone(), root, root_from_file, changes: changes.collect() };

        for (index, node) in model.nodes.iter().enumerate() {
            let name = match self.names {
                Names::Kept => node.name.clone(),
                Names::Decorated => format!("rig:{} 1", node.name.replace(['.', ':'], "_")),
                Names::Lost => format!("#{index}#"),
            };
            let parent = node.parent.map_or(root, |parent| imported.node(parent));
            script.node(&name, Some(parent), imported.local(index, node.parent_from_node.matrix()));
        }
        for index in (0..model.nodes.len()).filter(|&index| model.nodes[index].mesh.is_some()) {
            imported.add_skin(script, index);
        }
        imported
    }
}

impl Imported {
    pub fn node(&self, index: usize) -> usize {
        self.root + 1 + index
    }

    /// A node's transform in Unity, from the one in the file.
    pub fn local(&self, index: usize, parent_from_node: Mat4) -> Mat4 {
        let parent = self.model.nodes[index].parent;
        parent.map_or(self.root_from_file, |parent| self.changes[parent])
            * parent_from_node
            * self.changes[index].inverse()
    }

    /// The bones come in reverse order. As from an FBX, those that end a chain and move no skin are
    /// left out.
    fn add_skin(&self, script: &mut Script, index: usize) {
        let Some(skin) = self.model.nodes[index].skin.map(|skin| &self.model.skins[skin]) else {
            return;
        };
        let primitives = self.model.primitives().filter(|primitive| primitive.0 == index);
        let mut is_kept: Vec<bool> = (skin.bones.iter())
            .map(|&bone| self.model.nodes.iter().any(|node| node.parent == Some(bone)))
            .collect();
        for (_, primitive) in primitives {
            for (joint, weight) in
                primitive.joints.iter().flatten().zip(primitive.weights.iter().flatten())
            {
                is_kept[usize::from(*joint)] |= *weight > 0.0;
            }
        }
        let kept = || (0..skin.bones.len()).rev().filter(|&joint| is_kept[joint]);
        let bindposes = kept().flat_map(|joint| {
            let matrix = self.changes[skin.bones[joint]]
                * skin.bone_from_mesh[joint]
                * self.changes[index].inverse();
            Affine3A::from_mat4(matrix).to_cols_array()
        });
        script.nodes[self.node(index)]["bindposes"] = bindposes.collect();
        script.nodes[self.node(index)]["bones"] =
            kept().map(|joint| self.node(skin.bones[joint])).collect();
    }

    /// Gives the meshes their vertices: in reverse order, and with some that are split.
    pub fn with_meshes(self, script: &mut Script) -> Self {
        for (index, node) in self.model.nodes.iter().enumerate() {
            let Some(mesh) = node.mesh else { continue };
            let mut vertices = Vec::new();
            let mut us = Vec::new();
            let mut triangles = Vec::new();
            for primitive in &self.model.meshes[mesh].primitives {
                let first = us.len();
                let count = primitive.positions.len();
                let split =
                    primitive.triangles.iter().step_by(7).map(|triangle| triangle[0] as usize);
                for vertex in (0..count).rev().chain(split) {
                    vertices.extend(
                        self.changes[index]
                            .transform_point3(primitive.positions[vertex])
                            .to_array(),
                    );
                    us.push(primitive.uvs.get(vertex).map_or(0.0, |uv| uv.x));
                }
                for (place, corners) in primitive.triangles.iter().enumerate() {
                    let [a, b, c] = corners.map(|corner| first + count - 1 - corner as usize);
                    triangles.extend([
                        if place % 7 == 0 { first + count + place / 7 } else { a },
                        c,
                        b,
                    ]);
                }
            }
            let own = &mut script.nodes[self.node(index)];
            own["vertices"] = json!(vertices);
            own["u"] = json!(us);
            own["triangles"] = json!(triangles);
        }
        self
    }
}
