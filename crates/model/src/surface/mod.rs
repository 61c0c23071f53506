//! Questions about a triangle soup's shape.

mod moments;

mod symmetry;

use glam::Vec3;
pub use symmetry::Plane;

use crate::Soup;

impl Soup {
    /// Where a ray first meets a triangle, from either side, in lengths of `direction`.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        // Triangles overlap by this much, so that no ray slips between two of them.
        const SEAM: f32 = 1e-5;
        let hit = |[a, b, c]: [Vec3; 3]| {
            let ab = b - a;
            let ac = c - a;
            let to_origin = origin - a;
            let normal = ab.cross(ac);
            let moment = to_origin.cross(direction);
            let [u, v, distance] = [ac.dot(moment), -ab.dot(moment), to_origin.dot(normal)]
                .map(|volume| volume / -direction.dot(normal));
            let inside = u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM;
            (inside && distance >= 0.0 && distance.is_finite()).then_some(distance)
        };
        self.corners().filter_map(hit).reduce(f32::min)
    }

    fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> + Clone + '_ {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.positions[index as usize]))
    }
}
