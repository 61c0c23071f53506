//! Turns a soup's triangles to face outwards, so that winding numbers tell inside from outside.

use glam::Vec3;
use gripwright_geometry::{Bvh, Triangle, area_normal, bounds};
use gripwright_model::Soup;

use super::scatter;
use crate::geometry::directions;

/// Triangles that are joined by edges and all face the same side of their surface.
pub(super) type Shell = Vec<Triangle>;

/// The soup's shells, without triangles that are repeated, have no area or are not finite.
pub(super) fn shells(soup: &Soup) -> Vec<Shell> {
    let faces = welded(soup);
    let neighbours = neighbours(&faces);
    let mut seen = vec![false; faces.len()];
    let mut shells = Vec::new();
    for first in 0..faces.len() {
        if std::mem::replace(&mut seen[first], true) {
            continue;
        }
        let mut shell = Vec::new();
        let mut pending = vec![(first, false)];
        while let Some((face, flipped)) = pending.pop() {
            let [a, b, c] = faces[face].map(|corner| soup.positions[corner as usize]);
            shell.push(if flipped { [a, c, b] } else { [a, b, c] });
            for &(other, disagrees) in neighbours[face].iter().flatten() {
                if !std::mem::replace(&mut seen[other as usize], true) {
                    pending.push((other as usize, flipped != disagrees));
                }
            }
        }
        shells.push(shell);
    }
    shells
}

/// The usable triangles, with one index for all the vertices that share a place.
fn welded(soup: &Soup) -> Vec<[u32; 3]> {
    let finite = || (0u32..).zip(&soup.positions).filter(|(_, position)| position.is_finite());
    let (min, max) = bounds(finite().map(|(_, position)| *position));
    let steps = 1e6 / (max - min).max_element();
    let place =
        |position: Vec3| ((position - min) * steps).to_array().map(|steps| (steps + 0.5) as i32);
    let mut places: Vec<_> = finite().map(|(index, position)| (place(*position), index)).collect();
    places.sort_unstable();
    let mut shared = vec![None; soup.positions.len()];
    for run in places.chunk_by(|a, b| a.0 == b.0) {
        for &(_, index) in run {
            shared[index as usize] = Some(run[0].1);
        }
    }

    let weld = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| shared.get(corner as usize).copied().flatten());
        let face = [a?, b?, c?];
        let area = area_normal(&face.map(|corner| soup.positions[corner as usize])).length();
        let mut key = face;
        key.sort_unstable();
        area.is_normal().then_some((key, face))
    };
    let mut faces: Vec<_> = soup.triangles.iter().filter_map(weld).collect();
    faces.sort_unstable();
    faces.dedup_by_key(|(key, _)| *key);
    faces.into_iter().map(|(_, face)| face).collect()
}

/// For each edge that exactly two faces share: the other face, and whether it faces the other way.
fn neighbours(faces: &[[u32; 3]]) -> Vec<[Option<(u32, bool)>; 3]> {
    let mut edges = Vec::with_capacity(3 * faces.len());
    for (face, corners) in (0u32..).zip(faces) {
        for side in 0..3u8 {
            let to = corners[usize::from(side + 1) % 3];
            let from = corners[usize::from(side)];
            edges.push((
                u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
                face,
                side,
                from < to,
            ));
        }
    }
    edges.sort_unstable_by_key(|edge| edge.0);
    let mut neighbours = vec![[None; 3]; faces.len()];
    for run in edges.chunk_by(|a, b| a.0 == b.0) {
        if let [a, b] = run {
            neighbours[a.1 as usize][usize::from(a.2)] = Some((b.1, a.3 == b.3));
            neighbours[b.1 as usize][usize::from(b.2)] = Some((a.1, a.3 == b.3));
        }
    }
    neighbours
}

/// Whether more rays escape the prop from behind a shell than from in front of it. A shell that is
/// buried on both sides goes by the sign of its volume.
pub(super) fn faces_inwards(shell: &Shell, tree: &Bvh, prop_size: f32) -> bool {
    let count = (4 * shell.len()).min(96);
    let mut votes = 0;
    for (index, (point, normal)) in scatter(shell, count).enumerate() {
        let lean = directions(13).nth(index * 5 % 13).unwrap_or_default();
        let direction = (normal + 0.8 * lean).normalize();
        for (side, vote) in [(1.0, 1), (-1.0, -1)] {
            let origin = point + normal * side * 2e-5 * prop_size;
            votes += vote * i32::from(tree.cast(origin, direction * side, f32::INFINITY).is_none());
        }
    }
    let volume = || {
        shell
            .iter()
            .map(|triangle| area_normal(triangle).dot(triangle[0] - shell[0][0]))
            .sum::<f32>()
    };
    if votes == 0 { volume() < 0.0 } else { votes < 0 }
}
