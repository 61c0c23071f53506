//! The convex hull of some points, by adding one at a time.

use alloc::vec::Vec;

use glam::Vec3;

use super::onto_segment;

/// The hull starts as a tetrahedron of this share of its size, so flat and straight sets have a volume.
const SEED_SHARE: f32 = 2e-3;
/// A point that is outside by less than this share of the size is left out.
const TOLERANCE_SHARE: f32 = 1e-4;
/// The furthest points are added first, and no more than this, which bounds a query's time.
const MAX_CORNERS: usize = 128;

#[derive(Clone, Copy, Debug)]
struct Face {
    /// Anticlockwise from outside.
    corners: [Vec3; 3],
    normal: Vec3,
    /// Of each edge, in the face's plane and away from its middle.
    edge_normals: [Vec3; 3],
}

#[derive(Clone, Debug)]
pub(super) struct Hull {
    faces: Vec<Face>,
    pub bounds: [Vec3; 2],
}

impl Face {
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        let normal = (b - a).cross(c - a).normalize_or_zero();
        Self {
            corners: [a, b, c],
            normal,
            edge_normals: [b - a, c - b, a - c].map(|edge| edge.cross(normal)),
        }
    }

    fn height(&self, point: Vec3) -> f32 {
        (point - self.corners[0]).dot(self.normal)
    }

    fn is_beyond(&self, edge: usize, point: Vec3) -> bool {
        self.edge_normals[edge].dot(point - self.corners[edge]) > 0.0
    }

    fn edges(&self) -> [[Vec3; 2]; 3] {
        let [a, b, c] = self.corners;
        [[a, b], [b, c], [c, a]]
    }
}

impl Hull {
    /// `None` if there are no points.
    pub fn new(mut points: Vec<Vec3>) -> Option<Self> {
        let first = *points.first()?;
        let bounds =
            points.iter().fold([first; 2], |[min, max], &point| [min.min(point), max.max(point)]);
        let size = bounds[0].distance(bounds[1]).max(0.01);
        let middle = points.iter().sum::<Vec3>() / points.len() as f32;
        let [a, b, c, d] =
            [[1.0, 1.0, 1.0], [1.0, -1.0, -1.0], [-1.0, 1.0, -1.0], [-1.0, -1.0, 1.0]]
                .map(|corner| middle + Vec3::from(corner) * SEED_SHARE * size);
        let mut faces = Vec::from([[a, b, c], [a, c, d], [a, d, b], [b, d, c]].map(Face::new));
        let tolerance = TOLERANCE_SHARE * size;
        for _ in 0..MAX_CORNERS {
            let height =
                |point: Vec3| faces.iter().map(|face| face.height(point)).fold(f32::MIN, f32::max);
            let mut furthest = (tolerance, None);
            points.retain(|&point| {
                let height = height(point);
                if height > furthest.0 {
                    furthest = (height, Some(point));
                }
                height > tolerance
            });
            let Some(apex) = furthest.1 else { break };
            add_corner(&mut faces, apex, 0.01 * tolerance);
        }
        Some(Self { faces, bounds })
    }

    /// The signed distance and the nearest point. Beyond `limit` they are those of a face's plane.
    pub fn closest(&self, point: Vec3, limit: f32) -> (f32, Vec3) {
        let mut highest = (f32::MIN, Vec3::ZERO);
        for face in &self.faces {
            if face.height(point) > highest.0 && face.normal != Vec3::ZERO {
                highest = (face.height(point), face.normal);
            }
        }
        if highest.0 <= 0.0 || highest.0 >= limit {
            return (highest.0, point - highest.1 * highest.0);
        }
        let is_over = |face: &Face| {
            face.height(point) > 0.0 && !(0..3).any(|edge| face.is_beyond(edge, point))
        };
        if let Some(face) = self.faces.iter().find(|face| is_over(face)) {
            return (face.height(point), point - face.normal * face.height(point));
        }
        let mut nearest = (f32::MAX, point);
        for face in self.faces.iter().filter(|face| face.height(point) > 0.0) {
            for edge in (0..3).filter(|&edge| face.is_beyond(edge, point)) {
                let found = onto_segment(point, face.edges()[edge]);
                if found.distance_squared(point) < nearest.0 {
                    nearest = (found.distance_squared(point), found);
                }
            }
        }
        (libm::sqrtf(nearest.0), nearest.1)
    }
}

/// Replaces the faces that `apex` is above by a fan from it to their rim.
fn add_corner(faces: &mut Vec<Face>, apex: Vec3, tolerance: f32) {
    let seen = faces.extract_if(.., |face| face.height(apex) > tolerance);
    let edges: Vec<[Vec3; 2]> = seen.flat_map(|face| face.edges()).collect();
    let rim = edges.iter().filter(|&&[a, b]| !edges.contains(&[b, a]));
    faces.extend(rim.map(|&[a, b]| Face::new([a, b, apex])));
}
