//! Decodes a primitive that `KHR_draco_mesh_compression` holds.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

use super::{Result, Source, accessor::Elements, json::Json};
use crate::{
    error::damaged,
    limits::{MODEL_BYTES, TRIANGLES, VERTICES},
};

pub(super) struct Draco<'a> {
    mesh: Mesh,
    /// Draco's id for each of glTF's attribute names.
    ids: Json<'a>,
}

impl<'a> Draco<'a> {
    /// `None` for a primitive that is not compressed.
    pub fn of(source: &Source<'a>, primitive: Json<'a>) -> Result<Option<Self>> {
        let extension = primitive.extension("KHR_draco_mesh_compression");
        if !extension.exists() {
            return Ok(None);
        }
        let view = extension.required("bufferView")?;
        let allowance = source.numbers_left.get();
        let limits = DecodeLimits::default()
            .with_max_points((allowance / 3).min(VERTICES.max) as u64)
            .with_max_faces((allowance / 3).min(TRIANGLES.max) as u64)
            .with_max_decoded_bytes(allowance.saturating_mul(4).min(MODEL_BYTES.max) as u64);
        let packed = source.view(view)?.0;
        let packed = packed.read()?;
        let mut buffer = DecoderBuffer::new(&packed).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut buffer, &mut mesh).map_err(|error| {
            damaged!("the Draco mesh in buffer view {view} is invalid: {error}")
        })?;
        source.spend(3 * mesh.num_faces(), "a Draco mesh")?;
        Ok(Some(Self { mesh, ids: extension.get("attributes") }))
    }

    pub fn vertices(&self) -> usize {
        self.mesh.num_points()
    }

    /// Each three are a triangle, whatever the primitive's mode.
    pub fn indices(&self) -> Vec<f64> {
        self.mesh.faces().iter().flatten().map(|point| point.0.into()).collect()
    }

    /// An attribute, unless it is stored apart in its accessor. Draco's count of vertices holds,
    /// since exporters often state the one from before compression.
    pub fn attribute(&self, source: &Source, name: &str, index: usize) -> Result<Option<Elements>> {
        let Some(id) = self.ids.optional(name)? else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id as u32);
        let attribute = attribute.ok_or_else(|| damaged!("a Draco mesh lacks its {name}"))?;
        let count = self.mesh.num_points();
        let width = usize::from(attribute.num_components());
        if width == 0 {
            return Err(damaged!("a Draco mesh's {name} has no components"));
        }
        VERTICES.check(count.saturating_mul(width.div_ceil(4)))?;
        source.spend(count.saturating_mul(width), "a Draco mesh")?;
        let numbers = attribute.read_f32s(count, width).into_iter().map(f64::from).collect();
        let elements = Elements { index, width, numbers };
        match attribute.data_type() {
            DataType::Float32 | DataType::Float64 => Ok(Some(elements)),
            _ => elements.normalized(&source.parse(index)?).map(Some),
        }
    }
}
