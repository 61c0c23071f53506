//! The supporting hand across the prop from the first, as on a ball, a box, a bowl or a gamepad.

use glam::{Mat3, Quat, Vec3};
use gripwright_runtime::internal::Rigid;

use super::style::{HALF_HAND, Pair};
use crate::GraspKind;
use crate::geometry::{eigen, least, outer};
use crate::plan::{Seed, Template};

// Lengths are in work units.
/// How far apart two hands on one prop can be.
const MAX_SPAN: f32 = 650.0;
/// A plane is the prop's own if what the first hand holds is mirrored to within this, on average.
const MAX_ASYMMETRY: f32 = 5.0;
/// How many points of what the first hand holds are mirrored to find that out.
const MAX_PROBES: usize = 200;
/// The cosine of the narrowest angle between a handle and the line to its twin.
const MAX_TWIN_ALIGNMENT: f32 = 0.7;
/// How many places are offered besides the mirror image.
const PLACES: usize = 3;

impl Pair<'_> {
    /// The normals of planes through the prop's middle that take the first hand to a like part.
    pub(super) fn mirror_planes(&self) -> Vec<Vec3> {
        let first = &self.first;
        let palm = first.work_from_palm.position;
        let middle = self.prop.centroid;
        let spread = self.prop.cloud().map(|(point, _)| outer(point - middle)).sum();
        let principal = eigen(spread).map(|(_, axis)| axis);
        let normals =
            [first.back(), palm - middle, first.fist - middle].into_iter().chain(principal);
        // A mug's own plane takes its handle onto itself, where there is no room.
        let is_by_handle = first.fist.distance(middle) > HALF_HAND;
        let is_valid = |&normal: &Vec3| {
            (HALF_HAND..MAX_SPAN).contains(&self.mirrored(palm, normal).distance(palm))
                && !(is_by_handle && self.fist_span(normal) < HALF_HAND)
                && self.asymmetry(normal) < MAX_ASYMMETRY
        };
        normals.filter_map(Vec3::try_normalize).filter(is_valid).collect()
    }

    /// Those of the planes that take the first hand's handle to a second one beside it.
    pub(super) fn twin_handle_planes(&self) -> Vec<Vec3> {
        let mut normals = self.mirror_planes();
        normals.retain(|&normal| {
            normal.dot(self.first.axis).abs() < MAX_TWIN_ALIGNMENT
                && self.fist_span(normal) > 2.0 * HALF_HAND
        });
        normals
    }

    fn mirrored(&self, point: Vec3, normal: Vec3) -> Vec3 {
        self.prop.centroid + (point - self.prop.centroid).reflect(normal)
    }

    fn fist_span(&self, normal: Vec3) -> f32 {
        self.mirrored(self.first.fist, normal).distance(self.first.fist)
    }

    /// How far the mirror image of what the first hand holds is from the prop, on average.
    fn asymmetry(&self, normal: Vec3) -> f32 {
        let points = self.prop.cloud().map(|(point, _)| point);
        let held: Vec<Vec3> =
            points.filter(|point| point.distance(self.first.fist) < 1.5 * HALF_HAND).collect();
        let probes = held.iter().step_by(held.len() / MAX_PROBES + 1);
        let hits = probes.filter_map(|&point| self.prop.closest(self.mirrored(point, normal), 0.5));
        let misses: Vec<f32> = hits.map(|hit| hit.distance).collect();
        if misses.is_empty() {
            return f32::INFINITY;
        }
        misses.iter().sum::<f32>() / misses.len() as f32
    }

    /// The first hand's mirror image, and an open hand there in case the two would meet.
    pub(super) fn mirrored_seeds(&self, normal: Vec3) -> [Seed; 2] {
        let first = &self.first;
        let axes = Mat3::from_quat(first.work_from_palm.rotation);
        let [x, y, z] = [-axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.reflect(normal));
        let rotation = Quat::from_mat3(&Mat3::from_cols(x, y, z)).normalize();
        let palm = self.mirrored(first.work_from_palm.position, normal);
        let fist = self.mirrored(first.fist, normal);
        let anchor = Rigid::new(palm, rotation).inverse() * fist;
        let (kind, template) = match first.handle {
            Some(handle) => (GraspKind::Wrap, Template::wrap(handle.girth())),
            None => (GraspKind::Sphere, Template::sphere(2.0 * palm.distance(self.prop.centroid))),
        };
        let penalty = 20.0 * (1.0 - normal.dot(first.back()).abs());
        let seed = Seed::new(kind, &template, anchor, rotation, fist);
        let seed = Seed { squeezes: false, penalty, ..seed };
        let mut alike = seed.clone();
        alike.goal.shape = first.shape;
        [alike, Seed { penalty: penalty + 30.0, ..self.approached(seed) }]
    }

    /// Points of the prop that are apart from each other, the one that faces the first palm first.
    pub(super) fn free_places(&self) -> Vec<Vec3> {
        let palm = self.first.work_from_palm.position;
        let middle = self.prop.centroid;
        let through = 0.5 * (middle - palm).normalize_or_zero() - self.first.back();
        let through = through.normalize_or_zero();
        let cost = |&(point, normal): &(Vec3, Vec3)| {
            let offset = point - middle;
            let off_line = offset.reject_from_normalized(through).length();
            off_line - 0.5 * offset.dot(through) - 40.0 * normal.dot(through)
        };
        let mut cloud: Vec<_> =
            self.prop.cloud().filter(|(point, _)| point.distance(palm) < MAX_SPAN).collect();
        let mut places = Vec::new();
        while places.len() < PLACES
            && let Some((point, _)) = least(cloud.iter().copied(), cost)
        {
            places.push(point);
            cloud.retain(|(other, _)| other.distance(point) > HALF_HAND);
        }
        places
    }
}
