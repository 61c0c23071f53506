//! Reads one mesh as indexed triangles, with its skin.

use std::collections::{BTreeMap, HashMap};

use glam::{Vec2, Vec3};

use super::{
    convert,
    material::{self, Layout},
    nodes::id,
};
use crate::{
    Cause, Mesh, Model, Primitive, Skin,
    error::{damaged, quoted, warn},
    texture::linear_from_srgb,
};

type Influences = Vec<(u16, f32)>;

pub(super) struct Source<'a> {
    pub geometry: &'a ufbx::Mesh,
    /// The model's material for each of the mesh's slots.
    pub materials: &'a [usize],
    pub layouts: &'a [Layout],
    /// The model's index for each of the file's nodes.
    pub kept: &'a [Option<usize>],
}

impl Source<'_> {
    /// Adds the mesh of a node and its skin, and returns their indices.
    pub fn add_to(&self, model: &mut Model, node: usize) -> Result<(usize, Option<usize>), Cause> {
        let geometry = self.geometry;
        let name = model.nodes[node].name.clone();
        let positions = self.positions();
        if !positions.iter().all(|position| position.is_finite()) {
            return Err(damaged!("\"{name}\" has vertices that are not finite"));
        }
        let (skin, influences) = self.skin().unzip();
        if skin.iter().flat_map(|skin| &skin.bone_from_mesh).any(|matrix| !matrix.is_finite()) {
            return Err(damaged!("\"{name}\" has bind matrices that are not finite"));
        }
        if geometry.skin_deformers.len() > 1 {
            warn(&mut model.warnings, format!("\"{name}\" has several skins; one is used."));
        }
        self.unconverted(&name).for_each(|what| warn(&mut model.unconverted, what));

        let influences = influences.unwrap_or_default();
        let primitives = (self.corners_by_material().into_iter())
            .map(|(material, corners)| self.primitive(material, &corners, &positions, &influences));
        model.meshes.push(Mesh { name, primitives: primitives.collect() });
        let skin = skin.map(|skin| {
            model.skins.push(skin);
            model.skins.len() - 1
        });
        Ok((model.meshes.len() - 1, skin))
    }

    /// With each blend shape at its own weight.
    fn positions(&self) -> Vec<Vec3> {
        let blends = &self.geometry.blend_deformers;
        let position = |(index, &vertex)| {
            let offsets =
                blends.iter().map(|blend| convert::vector(blend.get_vertex_offset(index)));
            offsets.fold(convert::vector(vertex), |position, offset| position + offset)
        };
        self.geometry.vertices.iter().enumerate().map(position).collect()
    }

    fn unconverted(&self, name: &str) -> impl Iterator<Item = String> {
        let geometry = self.geometry;
        let channels = geometry.blend_deformers.iter().flat_map(|blend| blend.channels.iter());
        let shapes: Vec<&str> = channels.map(|channel| &*channel.element.name).collect();
        let is_textured = self.materials.iter().any(|&material| self.layouts[material].is_textured);
        let lost = [
            (!shapes.is_empty()).then(|| format!("the blend shapes {}", quoted(&shapes))),
            (geometry.uv_sets.len() > 1).then(|| "the further UV sets".into()),
            (geometry.color_sets.len() > usize::from(!is_textured))
                .then(|| "the vertex colours that are masks".into()),
            geometry.vertex_tangent.exists.then(|| "the tangents".into()),
        ];
        lost.into_iter().flatten().map(move |what| format!("{what} of {name:?}"))
    }

    /// The skin, and what it does to each vertex.
    fn skin(&self) -> Option<(Skin, Vec<Influences>)> {
        let deformer = self.geometry.skin_deformers.iter().find(|it| !it.clusters.is_empty())?;
        let mut skin = Skin::default();
        let mut joint_of_bone = HashMap::new();
        let mut joint_of = |cluster: &ufbx::SkinCluster| {
            let bone = self.kept[id(cluster.bone_node.as_ref()?)]?;
            let next = u16::try_from(skin.bones.len()).ok()?;
            Some(*joint_of_bone.entry(bone).or_insert_with(|| {
                skin.bones.push(bone);
                skin.bone_from_mesh.push(convert::matrix(&cluster.geometry_to_bone));
                next
            }))
        };
        let joints: Vec<Option<u16>> = deformer.clusters.iter().map(|it| joint_of(it)).collect();
        // A vertex with no weight follows the first bone of the hierarchy.
        let topmost = (0..skin.bones.len()).min_by_key(|&joint| skin.bones[joint])? as u16;
        let influences = (0..self.geometry.num_vertices).map(|vertex| {
            let weights = deformer.vertices.get(vertex).and_then(|vertex| {
                let from = deformer.weights.get(vertex.weight_begin as usize..)?;
                from.get(..vertex.num_weights as usize)
            });
            let mut all = Vec::new();
            all.extend(weights.unwrap_or_default().iter().filter_map(|weight| {
                Some(((*joints.get(weight.cluster_index as usize)?)?, weight.weight as f32))
            }));
            if all.is_empty() {
                all.push((topmost, 1.0));
            }
            all
        });
        let influences = influences.collect();
        Some((skin, influences))
    }

    /// Each three corners are a triangle.
    fn corners_by_material(&self) -> BTreeMap<Option<usize>, Vec<u32>> {
        let geometry = self.geometry;
        let mut by_material: BTreeMap<_, Vec<u32>> = BTreeMap::new();
        let mut corners = vec![0; 3 * geometry.max_face_triangles];
        for (index, &face) in geometry.faces.iter().enumerate().filter(|it| it.1.num_indices >= 3) {
            let slot = geometry.face_material.get(index).map_or(0, |&slot| slot as usize);
            let triangles = geometry.triangulate_face(&mut corners, face) as usize;
            let all = by_material.entry(self.materials.get(slot).copied()).or_default();
            all.extend(&corners[..3 * triangles]);
        }
        by_material
    }

    /// Makes one vertex of the corners that are alike.
    fn primitive(
        &self,
        material: Option<usize>,
        corners: &[u32],
        positions: &[Vec3],
        skin: &[Influences],
    ) -> Primitive {
        let geometry = self.geometry;
        let plain = Layout::default();
        let layout = material.map_or(&plain, |material| &self.layouts[material]);
        let named = geometry.uv_sets.iter().find(|set| *set.name == layout.uv_set);
        let uvs = named.map_or(&geometry.vertex_uv, |set| &set.vertex_uv);
        let normals = &geometry.vertex_normal;
        let colors = &geometry.vertex_color;
        // Beside a texture, or when all black, a game's vertex colours are masks for its shaders.
        let colored = !layout.is_textured && colors.values.iter().any(|c| c.x + c.y + c.z > 0.0);

        let mut primitive = Primitive { material, ..Primitive::default() };
        let mut vertices = HashMap::new();
        let mut vertex_of = |corner: u32| {
            let vertex = *geometry.vertex_indices.get(corner as usize)? as usize;
            let position = *positions.get(vertex)?;
            let normal = at(&normals.values, &normals.indices, corner).map(convert::vector);
            let normal = normal.unwrap_or_default();
            let uv = at(&uvs.values, &uvs.indices, corner).unwrap_or_default();
            let uv = layout.place(Vec2::new(uv.x as f32, uv.y as f32));
            let color = at(&colors.values, &colors.indices, corner).filter(|_| colored);
            let color = color.map_or(Vec3::ONE, |it| material::color(it).map(linear_from_srgb));
            let key = [normal, uv.extend(0.0), color].map(|it| it.to_array().map(f32::to_bits));
            Some(*vertices.entry((vertex, key)).or_insert_with(|| {
                primitive.positions.push(position);
                primitive.normals.push(normal);
                primitive.uvs.extend(uvs.exists.then_some(uv));
                primitive.colors.extend(colored.then_some(color.extend(1.0).to_array()));
                if let Some(influences) = skin.get(vertex) {
                    primitive.push_influences(&mut influences.clone());
                }
                primitive.positions.len() as u32 - 1
            }))
        };
        let triangle = |&[a, b, c]: &[u32; 3]| Some([vertex_of(a)?, vertex_of(b)?, vertex_of(c)?]);
        primitive.triangles = corners.as_chunks().0.iter().filter_map(triangle).collect();
        smooth_if_scrambled(&mut primitive);
        primitive.with_normals()
    }
}

/// Some files' normals have nothing to do with their faces. Nobody noticed, since the engine was set
/// to calculate its own.
fn smooth_if_scrambled(primitive: &mut Primitive) {
    let Primitive { positions, normals, triangles, .. } = primitive;
    let face = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| positions[vertex as usize]);
        (b - a).cross(c - a)
    };
    let agrees = |triangle: &&[u32; 3]| face(triangle).dot(normals[triangle[0] as usize]) >= 0.0;
    if 4 * triangles.iter().filter(agrees).count() >= 3 * triangles.len() {
        return;
    }
    let place = |vertex: usize| positions[vertex].to_array().map(f32::to_bits);
    let mut sums: HashMap<_, Vec3> = HashMap::new();
    for triangle in triangles.iter() {
        for &it in triangle {
            *sums.entry(place(it as usize)).or_default() += face(triangle);
        }
    }
    *normals =
        (0..normals.len()).map(|it| sums.get(&place(it)).copied().unwrap_or_default()).collect();
}

fn at<T: Copy>(values: &[T], indices: &[u32], corner: u32) -> Option<T> {
    values.get(*indices.get(corner as usize)? as usize).copied()
}
