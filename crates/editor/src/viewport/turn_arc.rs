//! The way that a point goes round an axis, for drawing and dragging a limit.

use egui::Vec2;
use glam::{Quat, Vec3};

use crate::viewport::orbit::ViewProjection;

#[derive(Clone, Copy)]
pub struct TurnArc {
    pub origin: Vec3,
    pub axis: Vec3,
    spoke: Vec3,
}

impl TurnArc {
    /// Through `point`, or through somewhere near if that is on the axis.
    pub fn new((origin, axis): (Vec3, Vec3), point: Vec3, clear: f32) -> Self {
        let origin = origin + (point - origin).project_onto_normalized(axis);
        let out = (point - origin).try_normalize().filter(|_| point.distance(origin) > 1e-3);
        Self {
            origin,
            axis,
            spoke: out.unwrap_or(axis.any_orthonormal_vector()) * (point.distance(origin) + clear),
        }
    }

    pub fn at(&self, degrees: f32) -> Vec3 {
        self.origin + Quat::from_axis_angle(self.axis, degrees.to_radians()) * self.spoke
    }

    pub fn outline(&self, [from, to]: [f32; 2]) -> Vec<Vec3> {
        let along = (0..=72).map(|step| self.at(from + (to - from) * step as f32 / 72.0));
        [self.origin].into_iter().chain(along).chain([self.origin]).collect()
    }

    /// The whole degrees in a range that lie nearest on the screen to where `start` was dragged. Of
    /// two that look alike, the one nearer to the start wins.
    pub fn dragged(
        &self,
        projection: &ViewProjection,
        start: f32,
        travel: Vec2,
        [from, to]: [f32; 2],
        snap: bool,
    ) -> f32 {
        let Some(goal) = projection.project(self.at(start)).map(|at| at + travel) else {
            return start;
        };
        let miss = |degrees: f32| {
            projection.project(self.at(degrees)).map_or(f32::MAX, |at| at.distance(goal))
                + 0.1 * (degrees - start).abs()
        };
        let all = (from as i32..=to as i32)
            .filter(|degrees| !snap || degrees % 5 == 0)
            .map(|degrees| degrees as f32);
        all.min_by(|&a, &b| miss(a).total_cmp(&miss(b))).unwrap_or(start)
    }
}
