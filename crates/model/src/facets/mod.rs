//! Builds a model from loose triangles, which is what OBJ and STL files hold.

mod normals;
mod polygon;

use std::collections::{BTreeMap, HashMap, HashSet};

use glam::{Vec2, Vec3};

pub(crate) use self::polygon::triangulate;
use crate::{Mesh, Model, Node, Primitive};

#[derive(Clone, Copy, Default)]
pub(crate) struct Corner {
    pub position: Vec3,
    /// A unit vector. Where the file has none, it comes from the faces around.
    pub normal: Option<Vec3>,
    pub uv: Option<Vec2>,
    /// Linear RGB.
    pub color: Option<Vec3>,
}

impl Corner {
    pub fn at(position: Vec3) -> Self {
        Self { position, ..Self::default() }
    }
}

pub(crate) struct Facet {
    pub corners: [Corner; 3],
    pub material: Option<usize>,
}

/// What becomes one node and its mesh.
#[derive(Default)]
pub(crate) struct Part {
    /// May be empty, or the same as another part's.
    pub name: String,
    pub facets: Vec<Facet>,
}

impl Model {
    /// Adds a node for each part that has facets. Each gets a name of its own, because parts are
    /// chosen by name.
    pub(crate) fn with_parts(mut self, mut parts: Vec<Part>) -> Self {
        parts.retain(|part| !part.facets.is_empty());
        make_names_unique(&mut parts);
        for Part { name, mut facets } in parts {
            normals::complete(&mut facets);
            let mut by_material: BTreeMap<_, Vec<Corner>> = BTreeMap::new();
            for facet in facets {
                by_material.entry(facet.material).or_default().extend(facet.corners);
            }
            let primitives = by_material.into_iter().map(|(material, all)| weld(&all, material));
            let mesh = Some(self.meshes.len());
            self.meshes.push(Mesh { name: name.clone(), primitives: primitives.collect() });
            self.nodes.push(Node { name, mesh, ..Node::default() });
        }
        self
    }
}

/// The first part with a name keeps it, and later ones get a number that no part has.
fn make_names_unique(parts: &mut [Part]) {
    parts.iter_mut().filter(|part| part.name.is_empty()).for_each(|part| part.name = "part".into());
    let mut taken: HashSet<String> = parts.iter().map(|part| part.name.clone()).collect();
    let mut last_numbers: HashMap<String, usize> = HashMap::new();
    for part in parts {
        let number = last_numbers.entry(part.name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            while !taken.insert(format!("{} {number}", part.name)) {
                *number += 1;
            }
            part.name = format!("{} {number}", part.name);
        }
    }
}

/// Makes one vertex of the corners that are alike. Each three corners are a triangle.
fn weld(corners: &[Corner], material: Option<usize>) -> Primitive {
    let has_uvs = corners.iter().any(|corner| corner.uv.is_some());
    let has_colors = corners.iter().any(|corner| corner.color.is_some());
    let mut primitive = Primitive { material, ..Primitive::default() };
    let mut vertices = HashMap::new();
    for triangle in corners.as_chunks::<3>().0 {
        let triangle = triangle.map(|corner| {
            let normal = corner.normal.unwrap_or(Vec3::Y);
            let uv = corner.uv.unwrap_or_default();
            let color = corner.color.unwrap_or(Vec3::ONE);
            let key = [corner.position, normal, uv.extend(0.0), color].map(bits);
            *vertices.entry(key).or_insert_with(|| {
                primitive.positions.push(corner.position);
                primitive.normals.push(normal);
                primitive.uvs.extend(has_uvs.then_some(uv));
                primitive.colors.extend(has_colors.then_some(color.extend(1.0).to_array()));
                primitive.positions.len() as u32 - 1
            })
        });
        primitive.triangles.push(triangle);
    }
    primitive
}

/// A key that equal vectors share. Adding zero turns −0 into 0.
fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}
