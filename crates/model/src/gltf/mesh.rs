//! Reads meshes as indexed triangles.

use glam::{Vec2, Vec3};
use gltf::json::{
    mesh::Mode,
    validation::Checked::{Invalid, Valid},
};

use super::{
    Result, Source, accessor::Elements, draco::Draco, json::Json, material::UvLayout, typed::parse,
};
use crate::{FileVertex, Mesh, Primitive, error::damaged};

/// How many sets of four weights are read.
const MAX_SETS: usize = 8;

/// A mesh with its morph targets at `weights`.
pub(super) fn read(
    source: &Source,
    index: usize,
    layouts: &[UvLayout],
    weights: &[f32],
) -> Result<Mesh> {
    let json = source.entry("meshes", index)?;
    let mut mesh = Mesh { name: json.get("name").text().to_owned(), primitives: Vec::new() };
    for (place, json) in json.get("primitives").items().enumerate() {
        let primitive = primitive(source, json, layouts, weights)?;
        mesh.primitives.extend(
            primitive.map(|primitive| Primitive { file_index: Some([index, place]), ..primitive }),
        );
    }
    Ok(mesh)
}

fn primitive<'a>(
    source: &Source<'a>,
    json: Json<'a>,
    layouts: &[UvLayout],
    weights: &[f32],
) -> Result<Option<Primitive>> {
    let Some(attributes) = Attributes::of(source, json)? else { return Ok(None) };
    let Some(positions) = attributes.stored("POSITION")? else { return Ok(None) };
    let positions: Vec<Vec3> =
        positions.finite()?.arrays()?.into_iter().map(Vec3::from_array).collect();
    let typed: gltf::json::mesh::Primitive = parse(json)?;
    let triangles = triangles(source, &typed, &attributes)?;
    source.triangles.add(triangles.len())?;
    if triangles.is_empty() {
        return Ok(None);
    }
    let material =
        typed.material.map(|index| index.value()).filter(|&material| material < layouts.len());
    if material.is_none() && json.get("material").exists() {
        source.warn("A mesh's material does not exist, so a plain one is used.".to_owned());
    }
    let vertices = 0..positions.len() as u32;
    let mut primitive = Primitive {
        positions: attributes.morphed("POSITION", positions, weights)?,
        normals: attributes.morphed("NORMAL", attributes.normals()?, weights)?,
        uvs: attributes.uvs(material.map(|material| layouts[material]).unwrap_or_default())?,
        colors: attributes.colors()?,
        triangles,
        material,
        file_vertices: vertices
            .map(|vertex| FileVertex { from: vertex, to: vertex, share: 0.0 })
            .collect(),
        ..Primitive::default()
    };
    attributes.add_influences(&mut primitive)?;
    Ok(Some(primitive.with_normals().keeping(|_| true)))
}

fn triangles(
    source: &Source,
    primitive: &gltf::json::mesh::Primitive,
    attributes: &Attributes,
) -> Result<Vec<[u32; 3]>> {
    let vertices = attributes.count;
    let (mode, numbers) = match (&attributes.draco, primitive.indices) {
        (Some(draco), _) => (Valid(Mode::Triangles), draco.indices()),
        (None, Some(accessor)) => (primitive.mode, source.accessor(accessor.value())?.numbers),
        (None, None) => (primitive.mode, (0..vertices).map(|v| v as f64).collect()),
    };
    if let Some(bad) = numbers.iter().find(|n| !(0.0..vertices as f64).contains(n)) {
        return Err(damaged!("a triangle uses vertex {bad} of a mesh with {vertices}"));
    }
    let indices: Vec<u32> = numbers.into_iter().map(|number| number as u32).collect();
    let has_area = |[a, b, c]: &[u32; 3]| a != b && b != c && c != a;
    Ok(match mode {
        Valid(Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip) => {
            source.warn("Points and lines are neither shown nor held.".to_owned());
            Vec::new()
        }
        Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
        Valid(Mode::TriangleStrip) => (indices.windows(3).enumerate())
            .map(|(i, w)| if i % 2 == 0 { [w[0], w[1], w[2]] } else { [w[0], w[2], w[1]] })
            .filter(has_area)
            .collect(),
        Valid(Mode::TriangleFan) => {
            indices.windows(2).map(|w| [w[0], w[1], indices[0]]).filter(has_area).collect()
        }
        Invalid => return Err(damaged!("a primitive's mode is not one of glTF's")),
    })
}

/// One primitive's vertex attributes. Each comes back with `count` items, or none.
pub(super) struct Attributes<'a, 'file> {
    source: &'a Source<'file>,
    json: Json<'file>,
    /// The primitive's morph targets.
    targets: Json<'file>,
    draco: Option<Draco<'file>>,
    count: usize,
}

impl<'a, 'file> Attributes<'a, 'file> {
    /// `None` for a primitive with no positions.
    pub fn of(source: &'a Source<'file>, primitive: Json<'file>) -> Result<Option<Self>> {
        let json = primitive.get("attributes");
        let draco = Draco::of(source, primitive)?;
        let Some(positions) = json.optional("POSITION")? else { return Ok(None) };
        let count = match &draco {
            Some(draco) => draco.vertices(),
            None => source.entry("accessors", positions)?.required("count")?,
        };
        Ok(Some(Self { source, json, targets: primitive.get("targets"), draco, count }))
    }

    pub fn names(&self) -> impl Iterator<Item = &'file str> + use<'file> {
        self.json.0.as_object().into_iter().flat_map(|members| members.keys().map(String::as_str))
    }

    pub fn targets(&self) -> impl Iterator<Item = Self> {
        self.targets.items().map(|json| Self { json, draco: None, ..*self })
    }

    pub fn draco_indices(&self) -> Option<Vec<u32>> {
        Some(self.draco.as_ref()?.indices().into_iter().map(|index| index as u32).collect())
    }

    /// Adds each morph target's offsets by its weight.
    fn morphed(&self, name: &str, mut vectors: Vec<Vec3>, weights: &[f32]) -> Result<Vec<Vec3>> {
        for (target, &weight) in self.targets().zip(weights).filter(|(_, weight)| **weight != 0.0) {
            for (vector, offset) in vectors.iter_mut().zip(target.arrays::<3>(name)?) {
                *vector += Vec3::from_array(offset) * weight;
            }
        }
        if vectors.iter().all(|vector| vector.is_finite()) {
            Ok(vectors)
        } else {
            Err(damaged!("a morph target moves a vertex beyond any finite place"))
        }
    }

    /// An attribute with as many items as the file has.
    fn stored(&self, name: &str) -> Result<Option<Elements>> {
        let Some(accessor) = self.json.optional(name)? else { return Ok(None) };
        if let Some(draco) = &self.draco
            && let Some(elements) = draco.attribute(self.source, name, accessor)?
        {
            return Ok(Some(elements));
        }
        self.source.accessor(accessor).map(Some)
    }

    pub fn elements(&self, name: &str) -> Result<Option<Elements>> {
        let Some(mut elements) = self.stored(name)? else { return Ok(None) };
        let found = elements.numbers.len() / elements.width;
        if found < self.count {
            return Err(damaged!("a mesh has {name} for {found} of {} vertices", self.count));
        }
        elements.numbers.truncate(self.count * elements.width);
        elements.numbers.iter_mut().filter(|n| !n.is_finite()).for_each(|n| *n = 0.0);
        Ok(Some(elements))
    }

    fn arrays<const N: usize>(&self, name: &str) -> Result<Vec<[f32; N]>> {
        self.elements(name)?.map_or(Ok(Vec::new()), |elements| elements.arrays())
    }

    fn normals(&self) -> Result<Vec<Vec3>> {
        Ok(self.arrays("NORMAL")?.into_iter().map(Vec3::from_array).collect())
    }

    fn uvs(&self, layout: UvLayout) -> Result<Vec<Vec2>> {
        let uvs = self.arrays(&format!("TEXCOORD_{}", layout.set))?.into_iter();
        let uvs = uvs.map(|uv| layout.texture_from_set.transform_point2(uv.into()));
        Ok(uvs.map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect())
    }

    fn colors(&self) -> Result<Vec<[f32; 4]>> {
        let colors = match self.elements("COLOR_0")? {
            None => Vec::new(),
            Some(rgb) if rgb.width == 3 => {
                rgb.arrays()?.into_iter().map(|[r, g, b]| [r, g, b, 1.0]).collect()
            }
            Some(rgba) => rgba.arrays()?,
        };
        Ok(colors.into_iter().map(|color| color.map(|c| c.clamp(0.0, 1.0))).collect())
    }

    fn add_influences(&self, primitive: &mut Primitive) -> Result<()> {
        let mut sets = Vec::new();
        for set in 0..MAX_SETS {
            let joints = self.arrays::<4>(&format!("JOINTS_{set}"))?;
            let weights = self.arrays::<4>(&format!("WEIGHTS_{set}"))?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut all = Vec::new();
        for vertex in 0..if sets.is_empty() { 0 } else { self.count } {
            all.clear();
            for (joints, weights) in &sets {
                all.extend(
                    joints[vertex].map(|joint| joint as u16).into_iter().zip(weights[vertex]),
                );
            }
            primitive.push_influences(&mut all);
        }
        Ok(())
    }
}
