//! The plane that most of a prop is symmetric about. Bolts, levers and side handles are outliers.

use glam::{Mat3, Vec3};

use super::PropFeatures;
use crate::geometry::{least, outer};
use crate::space::Prop;

/// How many points are reflected in each step.
const SAMPLES: usize = 120;
/// A reflected point this near the surface, in work units, has a counterpart.
const MATCHED: f32 = 2.0;
/// The share of the surface that must have a counterpart.
const MIN_SYMMETRY: f32 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(crate) struct MirrorPlane {
    pub point: Vec3,
    pub normal: Vec3,
}

impl MirrorPlane {
    pub fn find(prop: &Prop, features: &PropFeatures) -> Option<Self> {
        let refined = |plane: Self, tolerances: &[f32]| {
            tolerances.iter().fold(plane, |plane, &tolerance| plane.step(prop, features, tolerance))
        };
        let starts = features.directions(3.0).into_iter();
        let starts = starts.map(|normal| Self { point: prop.centroid, normal });
        let rough = starts.map(|plane| refined(plane, &[10.0, 5.0, 2.5]));
        let best = least(rough, |plane| -plane.symmetry(prop, features))?;
        let best = refined(best, &[2.0, 1.0, 0.5, 0.3]);
        (best.symmetry(prop, features) > MIN_SYMMETRY).then_some(best)
    }

    fn reflect(&self, point: Vec3) -> Vec3 {
        self.point + (point - self.point).reflect(self.normal)
    }

    fn symmetry(&self, prop: &Prop, features: &PropFeatures) -> f32 {
        let matches = features.sample(SAMPLES).map(|(point, _)| {
            let gap = prop.closest(self.reflect(point), 0.5).map_or(f32::MAX, |hit| hit.distance);
            1.0 / (1.0 + (gap / MATCHED).powi(2))
        });
        matches.sum::<f32>() / features.sample(SAMPLES).count() as f32
    }

    /// One Gauss–Newton step on the reflected points' distances to the surface, with Cauchy weights.
    fn step(self, prop: &Prop, features: &PropFeatures, tolerance: f32) -> Self {
        let (first, second) = self.normal.any_orthonormal_pair();
        let mut matrix = Mat3::from_diagonal(Vec3::new(10.0, 10.0, 0.01));
        let mut neg_gradient = Vec3::ZERO;
        for (point, _) in features.sample(SAMPLES) {
            let image = self.reflect(point);
            let Some(hit) = prop.closest(image, 0.2 * tolerance) else { continue };
            let offset = point - self.point;
            let squareness = hit.normal.dot(self.normal);
            let by_tilt = -2.0 * (offset * squareness + hit.normal * offset.dot(self.normal));
            let gradient = Vec3::new(by_tilt.dot(first), by_tilt.dot(second), 2.0 * squareness);
            let weight = 1.0 / (1.0 + (hit.distance / tolerance).powi(2));
            matrix += outer(gradient) * weight;
            neg_gradient -= gradient * weight * (image - hit.point).dot(hit.normal);
        }
        let step = matrix.inverse() * neg_gradient;
        if !step.is_finite() {
            return self;
        }
        Self {
            point: self.point + self.normal * step.z,
            normal: (self.normal + first * step.x + second * step.y).normalize(),
        }
    }
}
