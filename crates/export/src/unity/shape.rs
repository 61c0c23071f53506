//! A prop by what no import changes, so that the component can find it in Unity's meshes.
//! ShapeMatch.cs does the finding, and Cloud.cs takes the same measures there.

use std::sync::Arc;

use glam::{DVec3, Mat4, Vec3};
use gripwright_model::{Model, Posed, Primitive};
use serde::Serialize;

/// Landmarks that lie far apart pin the outline. The rest are spread over the vertices, which
/// crowd on the details that tell a prop's front from its back.
const SPREAD: usize = 32;
const SAMPLED: usize = 96;

/// `ShapeData` in PropData.cs, which says what each field means.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shape {
    file_from_shape: Vec<f32>,
    centre: [f32; 3],
    radius: f32,
    mean: [f32; 3],
    landmarks: Vec<f32>,
}

/// A primitive and where its vertices are.
type Placed<'a> = (&'a Primitive, Vec<Vec3>);

impl Shape {
    /// The whole model, and one of its meshes for a prefab whose parts were moved, added or removed.
    pub fn all_of(model: &Arc<Model>) -> Vec<Self> {
        let posed = Posed::at(model.clone(), Mat4::IDENTITY);
        let placed = |only: Option<usize>| -> Vec<Placed> {
            let entry =
                model.primitives().filter(|primitive| only.is_none_or(|node| node == primitive.0));
            entry
                .map(|(node, primitive)| (primitive, posed.deform(node, primitive).positions))
                .collect()
        };
        let whole = Self::of(Mat4::IDENTITY, &placed(None));

        let meshes: Vec<(usize, usize)> = model
            .nodes
            .iter()
            .enumerate()
            .filter_map(|(node, entry)| Some((node, entry.mesh?)))
            .collect();
        // Of two nodes with one mesh, Unity's could be taken for either.
        let unique = meshes
            .iter()
            .filter(|mesh| meshes.iter().filter(|other| other.1 == mesh.1).count() == 1);
        let areas = unique.map(|&(node, mesh)| {
            (node, mesh, triangles(&placed(Some(node))).map(area).sum::<f64>())
        });
        let part = areas.max_by(|a, b| a.2.total_cmp(&b.2)).and_then(|(node, mesh, _)| {
            let primitives = model.meshes[mesh].primitives.iter();
            let placed: Vec<Placed> =
                primitives.map(|primitive| (primitive, primitive.positions.clone())).collect();
            Self::of(file_from_mesh(&posed, node), &placed)
        });

        let mut shapes: Vec<Self> = whole.into_iter().chain(part).collect();
        if meshes.len() == 1 {
            // The mesh's own space is the surer: its node may hold a reflection.
            shapes.reverse();
        }
        shapes
            .dedup_by(|a, b| a.landmarks == b.landmarks && a.file_from_shape == b.file_from_shape);
        shapes
    }

    /// `None` if the triangles have no area, or the matrix no size.
    fn of(file_from_shape: Mat4, primitives: &[Placed]) -> Option<Self> {
        let vertices = distinct_vertices(primitives);
        let mean = vertices.iter().map(|vertex| vertex.0.as_dvec3()).sum::<DVec3>()
            / vertices.len() as f64;
        let mut total = 0.0;
        let mut moment = DVec3::ZERO;
        let mut squares = 0.0;
        for corners in triangles(primitives).map(|corners| corners.map(|corner| corner - mean)) {
            let area = area(corners);
            let sum = corners.iter().sum::<DVec3>();
            total += area;
            moment += sum * area / 3.0;
            squares +=
                corners.iter().chain([&sum]).map(|v| v.length_squared()).sum::<f64>() * area / 12.0;
        }
        let radius = (squares / total - (moment / total).length_squared()).sqrt() as f32;
        if !radius.is_normal() || !file_from_shape.inverse().is_finite() {
            return None;
        }
        let centre = (mean + moment / total).as_vec3();
        let numbers = |(point, u): (Vec3, f32)| [point.x, point.y, point.z, u];
        let columns = file_from_shape.to_cols_array_2d();
        Some(Self {
            file_from_shape: columns.iter().flat_map(|column| &column[..3]).copied().collect(),
            centre: centre.into(),
            radius,
            mean: mean.as_vec3().into(),
            landmarks: landmarks(&vertices, centre)?.into_iter().flat_map(numbers).collect(),
        })
    }
}

/// A skinned mesh counts as rigid, on its topmost bone.
fn file_from_mesh(posed: &Posed, node: usize) -> Mat4 {
    let skin = posed.model.nodes[node].skin.map(|skin| &posed.model.skins[skin]);
    let top =
        skin.and_then(|skin| skin.bones.iter().zip(&skin.bone_from_mesh).min_by_key(|bone| bone.0));
    top.map_or(posed.world_from_node[node], |(&bone, &matrix)| posed.world_from_node[bone] * matrix)
}

fn triangles<'a>(primitives: &'a [Placed]) -> impl Iterator<Item = [DVec3; 3]> + 'a {
    primitives.iter().flat_map(|(primitive, points)| {
        primitive
            .triangles
            .iter()
            .map(|triangle| triangle.map(|index| points[index as usize].as_dvec3()))
    })
}

fn area([a, b, c]: [DVec3; 3]) -> f64 {
    (b - a).cross(c - a).length() / 2.0
}

/// Each place that a triangle has a corner at, with a `u` that a vertex has there.
fn distinct_vertices(primitives: &[Placed]) -> Vec<(Vec3, f32)> {
    let mut vertices = Vec::new();
    for (primitive, points) in primitives {
        let mut seen = vec![false; points.len()];
        for &index in primitive.triangles.as_flattened() {
            let index = index as usize;
            if !std::mem::replace(&mut seen[index], true) {
                let u = primitive.uvs.get(index).map_or(0.0, |uv| uv.x);
                let [x, y, z] = points[index]
                    .to_array()
                    .map(|coordinate| u128::from((coordinate + 0.0).to_bits()));
                vertices.push((x << 64 | y << 32 | z, points[index], u));
            }
        }
    }
    vertices.sort_by_key(|vertex| vertex.0);
    vertices.dedup_by_key(|vertex| vertex.0);
    vertices.into_iter().map(|(_, point, u)| (point, u)).collect()
}

/// The first two make a wide triangle with the centre, and also with the third.
fn landmarks(vertices: &[(Vec3, f32)], centre: Vec3) -> Option<Vec<(Vec3, f32)>> {
    let greatest = |measure: &dyn Fn(Vec3) -> f32| {
        (0..vertices.len())
            .max_by(|&a, &b| measure(vertices[a].0).total_cmp(&measure(vertices[b].0)))
    };
    let off_line = |a: Vec3, b: Vec3| move |point: Vec3| (point - a).cross(b - a).length();
    let first = greatest(&|point| point.distance(centre))?;
    let second = greatest(&off_line(centre, vertices[first].0))?;
    let third = greatest(&off_line(vertices[first].0, vertices[second].0))?;

    let mut chosen = vec![first, second, third];
    let mut gaps = vec![f32::INFINITY; vertices.len()];
    for index in 0..SPREAD.min(vertices.len()) {
        if index == chosen.len() {
            chosen.push((0..gaps.len()).max_by(|&a, &b| gaps[a].total_cmp(&gaps[b]))?);
        }
        for (gap, vertex) in gaps.iter_mut().zip(vertices) {
            *gap = gap.min(vertex.0.distance(vertices[chosen[index]].0));
        }
    }
    let sampled = (0..vertices.len()).step_by(vertices.len().div_ceil(SAMPLED));
    chosen.extend(sampled.filter(|&index| gaps[index] > 0.0));
    Some(chosen.into_iter().map(|index| vertices[index]).collect())
}
