//! Where a posed model's vertices are.

use glam::{Mat3A, Mat4, Vec3, Vec3A};

use crate::{Model, Node, Posed, Primitive};

/// Triangles in one space, with nothing else known about them.
#[derive(Clone, Debug, Default)]
pub struct Soup {
    pub positions: Vec<Vec3>,
    /// Counter-clockwise seen from outside, also under a negative scale.
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// The least and greatest corner, unless there are no triangles.
    pub fn bounds(&self) -> Option<(Vec3, Vec3)> {
        let corners = self.triangles.iter().flatten().map(|&index| self.positions[index as usize]);
        corners.map(|p| (p, p)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}

/// One primitive of one node, in world space.
pub struct Deformed {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    /// Whether a negative scale has turned the triangles' winding round.
    pub reflected: bool,
}

impl Model {
    /// Every primitive that is drawn, with its node's index.
    pub fn primitives(&self) -> impl Iterator<Item = (usize, &Primitive)> {
        let meshes =
            self.nodes.iter().enumerate().filter_map(|(index, node)| Some((index, node.mesh?)));
        meshes
            .flat_map(|(index, mesh)| self.meshes[mesh].primitives.iter().map(move |p| (index, p)))
    }
}

impl Posed {
    /// Skins a node's primitive, or moves it with the node if it has no skin.
    pub fn deform(&self, node: usize, primitive: &Primitive) -> Deformed {
        let palette = self.palette(&self.model.nodes[node], primitive);
        let world_from_vertex = |vertex: usize| match &palette {
            None => self.world_from_node[node],
            Some(palette) => primitive
                .influences(vertex)
                .map(|(joint, weight)| palette[usize::from(joint)] * weight)
                .sum(),
        };
        let count = primitive.positions.len().min(primitive.normals.len());
        let mut votes = 0i64;
        let mut positions = vec![Vec3::ZERO; count];
        let mut normals = vec![Vec3::ZERO; count];
        for vertex in 0..count {
            let matrix = world_from_vertex(vertex);
            let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(Vec3A::from_vec4);
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let handedness = x.dot(cofactors.x_axis).signum();
            votes += handedness as i64;
            positions[vertex] = matrix.transform_point3a(primitive.positions[vertex].into()).into();
            let normal = cofactors * Vec3A::from(primitive.normals[vertex]) * handedness;
            normals[vertex] = normal.normalize_or(Vec3A::Y).into();
        }
        Deformed { positions, normals, reflected: votes < 0 }
    }

    fn palette(&self, node: &Node, primitive: &Primitive) -> Option<Vec<Mat4>> {
        let skin = &self.model.skins[node.skin.filter(|_| !primitive.joints.is_empty())?];
        let bones = skin.bones.iter().zip(&skin.bone_from_mesh);
        Some(
            bones
                .map(|(&bone, bone_from_mesh)| self.world_from_node[bone] * *bone_from_mesh)
                .collect(),
        )
    }

    /// Every triangle in world space, with vertices in the order of [`Model::primitives`].
    pub fn soup(&self) -> Soup {
        let mut soup = Soup::default();
        for (node, primitive) in self.model.primitives() {
            let deformed = self.deform(node, primitive);
            let first = soup.positions.len() as u32;
            soup.positions.extend(deformed.positions);
            soup.triangles.extend(primitive.triangles.iter().map(|&[a, b, c]| {
                if deformed.reflected { [a, c, b] } else { [a, b, c] }.map(|index| index + first)
            }));
        }
        soup
    }
}
