//! Ways to make closed triangle meshes.

mod contour;
pub mod loft;
mod remesh;
mod surface;

use glam::Vec3;
use gripwright_model::Primitive;
pub use remesh::Remesher;

/// A closed mesh in millimetres, wound counter-clockwise seen from outside.
#[derive(Clone, Debug, Default)]
pub struct Solid {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[usize; 3]>,
}

impl Solid {
    /// Moves every point. A reflection is allowed: the winding is put right.
    pub fn map(mut self, place: impl Fn(Vec3) -> Vec3) -> Self {
        for point in &mut self.points {
            *point = place(*point);
        }
        self.wound_outwards()
    }

    pub fn moved(self, by: Vec3) -> Self {
        self.map(|point| point + by)
    }

    /// The solid and its reflection in x = 0.
    pub fn both_sides(self) -> [Self; 2] {
        [self.clone().map(|point| point.with_x(-point.x)), self]
    }

    /// Negative if the triangles face inwards.
    pub fn volume(&self) -> f32 {
        let origin = self.points[0];
        let corners =
            self.triangles.iter().map(|triangle| triangle.map(|index| self.points[index] - origin));
        corners.map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
    }

    fn wound_outwards(mut self) -> Self {
        if self.volume() < 0.0 {
            for triangle in &mut self.triangles {
                triangle.swap(1, 2);
            }
        }
        self
    }

    /// Appends its triangles, with each point shifted and scaled by `place`.
    pub fn add_to(&self, primitive: &mut Primitive, place: impl Fn(Vec3) -> Vec3) {
        let first = primitive.positions.len();
        primitive.normals.extend(self.normals());
        primitive.positions.extend(self.points.iter().copied().map(place));
        primitive.triangles.extend(
            self.triangles.iter().map(|triangle| triangle.map(|index| (first + index) as u32)),
        );
    }

    /// Weighted by area as well as angle, so that a face stays flat up to its bevel.
    pub fn normals(&self) -> Vec<Vec3> {
        let mut sums = vec![Vec3::ZERO; self.points.len()];
        for &[a, b, c] in &self.triangles {
            for [corner, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
                let [u, v] = [next, previous].map(|index| self.points[index] - self.points[corner]);
                sums[corner] += u.cross(v) * u.angle_between(v);
            }
        }
        sums.into_iter().map(Vec3::normalize).collect()
    }
}
