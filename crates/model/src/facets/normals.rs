//! Normals that are smooth over curved surfaces and sharp at creases.

use glam::{DVec3, Vec3};

use super::{Facet, bits};

/// Faces that meet at more than this stay sharp: a 45° chamfer does, a ten-sided rod does not.
const CREASE_DEGREES: f64 = 40.0;

/// Where more faces than this meet, a sample serves, or the time would grow with their square.
const MAX_NEIGHBOURS: usize = 128;

/// Gives a normal to every corner that has none.
pub(super) fn complete(facets: &mut [Facet]) {
    if facets.iter().flat_map(|facet| &facet.corners).all(|corner| corner.normal.is_some()) {
        return;
    }
    let mut by_position: Vec<([u32; 3], usize, usize)> = (facets.iter().enumerate())
        .flat_map(|(index, facet)| [0, 1, 2].map(|c| (bits(facet.corners[c].position), index, c)))
        .collect();
    by_position.sort_unstable();
    let min_cosine = CREASE_DEGREES.to_radians().cos();
    for meeting in by_position.chunk_by(|a, b| a.0 == b.0) {
        let faces: Vec<(DVec3, f64)> =
            meeting.iter().map(|&(_, facet, c)| normal_and_weight(&facets[facet], c)).collect();
        let step = faces.len().div_ceil(MAX_NEIGHBOURS);
        for (&(_, facet, corner), &(facet_normal, _)) in meeting.iter().zip(&faces) {
            let smooth = faces
                .iter()
                .step_by(step)
                .filter(|(other, _)| other.dot(facet_normal) >= min_cosine);
            let sum: DVec3 = smooth.map(|&(normal, weight)| normal * weight).sum();
            let normal = sum.normalize_or(facet_normal).as_vec3().normalize_or(Vec3::Y);
            facets[facet].corners[corner].normal.get_or_insert(normal);
        }
    }
}

/// The weight is area times the corner's angle, so that a wide flat face stays flat beside a
/// fillet, and the way that a quad was split does not show.
fn normal_and_weight(facet: &Facet, corner: usize) -> (DVec3, f64) {
    let [a, b, c] = [0, 1, 2].map(|i| facet.corners[(corner + i) % 3].position.as_dvec3());
    let cross = (b - a).cross(c - a);
    let angle = cross.length().atan2((b - a).dot(c - a));
    (cross.normalize_or_zero(), cross.length() * angle)
}
