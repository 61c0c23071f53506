//! Finding the triangles whose backs cannot be seen.
//!
//! Files do not say reliably whether a mesh is one-sided, so both sides are drawn unless a
//! triangle is part of a closed shell that faces outwards. Leaving those backs out halves the
//! work of a software renderer.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use glam::Vec3;
use gripwright_model::Primitive;

/// For each triangle of each primitive, whether it is part of a closed shell that faces outwards.
/// A shell may span primitives, and seams in its normals or texture.
pub(crate) fn enclosed(primitives: &[&Primitive]) -> Vec<Vec<bool>> {
    let (points, triangles) = weld(primitives);
    let mut parents: Vec<usize> = (0..points.len()).collect();
    for &[a, b, c] in triangles.iter().flatten() {
        let [a, b, c] = [a, b, c].map(|point| root(&mut parents, point));
        parents[b] = a;
        parents[c] = a;
    }

    // In a closed shell each edge is walked as often one way as the other, so their hashes cancel.
    let hash = |edge: (usize, usize)| BuildHasherDefault::<DefaultHasher>::new().hash_one(edge);
    let mut unmatched = vec![0_u64; points.len()];
    let mut volumes = vec![0.0; points.len()];
    for &[a, b, c] in triangles.iter().flatten() {
        let shell = root(&mut parents, a);
        for (from, to) in [(a, b), (b, c), (c, a)] {
            unmatched[shell] =
                unmatched[shell].wrapping_add(hash((from, to))).wrapping_sub(hash((to, from)));
        }
        let [a, b, c] = [a, b, c].map(|point| (points[point] - points[shell]).as_dvec3());
        volumes[shell] += a.dot(b.cross(c));
    }
    let mut judge = |triangle: &[usize; 3]| {
        let shell = root(&mut parents, triangle[0]);
        unmatched[shell] == 0 && volumes[shell] > 0.0
    };
    triangles.iter().map(|triangles| triangles.iter().map(&mut judge).collect()).collect()
}

/// The distinct positions, and each primitive's triangles as indices into them.
fn weld(primitives: &[&Primitive]) -> (Vec<Vec3>, Vec<Vec<[usize; 3]>>) {
    let mut points = Vec::new();
    let mut known = HashMap::new();
    let mut index_of = |&position: &Vec3| {
        // Adding zero turns −0 into 0.
        *known.entry((position + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
            points.push(position);
            points.len() - 1
        })
    };
    let triangles = primitives.iter().map(|primitive| {
        let welded: Vec<_> = primitive.positions.iter().map(&mut index_of).collect();
        primitive
            .triangles
            .iter()
            .map(|triangle| triangle.map(|vertex| welded[vertex as usize]))
            .collect()
    });
    let triangles = triangles.collect();
    (points, triangles)
}

fn root(parents: &mut [usize], mut point: usize) -> usize {
    while parents[point] != point {
        parents[point] = parents[parents[point]];
        point = parents[point];
    }
    point
}

#[cfg(test)]
mod tests {
    use super::*;

    const OUTWARDS: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

    fn tetrahedron(shift: f32, triangles: &[[u32; 3]]) -> Primitive {
        let positions = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner + shift).into();
        Primitive { positions, triangles: triangles.into(), ..Primitive::default() }
    }

    #[test]
    fn only_closed_shells_that_face_outwards_hide_their_backs() {
        let halves = [tetrahedron(0.0, &OUTWARDS[..2]), tetrahedron(0.0, &OUTWARDS[2..])];
        let open = tetrahedron(5.0, &OUTWARDS[1..]);
        let inside_out = tetrahedron(10.0, &OUTWARDS.map(|[a, b, c]| [a, c, b]));
        let found = enclosed(&[&halves[0], &open, &inside_out, &halves[1]]);
        assert_eq!(found, [vec![true; 2], vec![false; 3], vec![false; 4], vec![true; 2]]);
    }
}
