//! Makes one mesh of the copies that `EXT_mesh_gpu_instancing` places.

use glam::{Mat3, Quat, Vec3};

use super::{Result, Source, json::Json, nodes::unit_rotation};
use crate::{Mesh, Primitive, Trs, error::damaged, memory};

/// `None` for a node that has no instances.
pub(super) fn merged(source: &Source, instancing: Json, mesh: &Mesh) -> Result<Option<Mesh>> {
    let attributes = instancing.get("attributes");
    let translations = read(source, attributes, "TRANSLATION")?;
    let scales = read(source, attributes, "SCALE")?;
    let rotations = read(source, attributes, "ROTATION")?;
    let count = translations.len().max(rotations.len()).max(scales.len());
    if count == 0 {
        return Ok(None);
    }
    let triangles: usize = mesh.primitives.iter().map(|primitive| primitive.triangles.len()).sum();
    source.triangles.add(triangles.saturating_mul(count))?;
    memory::check(mesh.primitives.len() * count * size_of::<Primitive>())?;
    let mut primitives = Vec::new();
    for index in 0..count {
        let matrix = Trs {
            translation: translations.get(index).copied().map_or(Vec3::ZERO, Vec3::from_array),
            rotation: rotations.get(index).copied().map_or(Quat::IDENTITY, unit_rotation),
            scale: scales.get(index).copied().map_or(Vec3::ONE, Vec3::from_array),
        }
        .matrix();
        let turn = Mat3::from_mat4(matrix).inverse().transpose();
        for original in &mesh.primitives {
            let mut copy =
                Primitive { file_index: None, file_vertices: Vec::new(), ..original.clone() };
            for position in &mut copy.positions {
                *position = matrix.transform_point3(*position);
            }
            for normal in &mut copy.normals {
                *normal = (turn * *normal).normalize_or(Vec3::Y);
            }
            if !copy.positions.iter().all(|position| position.is_finite()) {
                return Err(damaged!("an instance is scaled or moved beyond any finite place"));
            }
            if matrix.determinant() < 0.0 {
                for triangle in &mut copy.triangles {
                    triangle.swap(1, 2);
                }
            }
            primitives.push(copy);
        }
    }
    Ok(Some(Mesh { name: mesh.name.clone(), primitives }))
}

fn read<const N: usize>(source: &Source, attributes: Json, name: &str) -> Result<Vec<[f32; N]>> {
    attributes
        .optional(name)?
        .map_or(Ok(Vec::new()), |accessor| source.accessor(accessor)?.finite()?.arrays())
}
