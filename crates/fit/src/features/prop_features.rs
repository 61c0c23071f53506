//! A whole prop's surface points, and the directions that stand out among them.

use glam::Vec3;

use crate::geometry::{eigen, facing, least, outer};
use crate::space::Prop;

/// Normals this close belong to one flat face, even on a scan.
const FLAT_DEGREES: f32 = 6.0;

pub(crate) struct PropFeatures {
    /// Evenly spread points, with their normals.
    pub cloud: Vec<(Vec3, Vec3)>,
    /// The principal axes of the points, the longest first.
    pub axes: [Vec3; 3],
    /// The normals of the three largest sets of parallel faces, the largest first.
    pub flats: Vec<Vec3>,
    /// The extent along the longest axis.
    pub length: f32,
}

impl PropFeatures {
    pub fn new(prop: &Prop) -> Self {
        let cloud: Vec<(Vec3, Vec3)> = prop.cloud().collect();
        let spread = cloud.iter().map(|(point, _)| outer(*point - prop.centroid)).sum();
        let axes = eigen(spread).map(|(_, axis)| axis);
        let mut features = Self { flats: flats(&cloud), cloud, axes, length: 0.0 };
        let [low, high] = features.span(axes[0]);
        features.length = high - low;
        features
    }

    /// The least and the greatest coordinate along a direction.
    pub fn span(&self, direction: Vec3) -> [f32; 2] {
        let along = self.cloud.iter().map(|(point, _)| point.dot(direction));
        along.fold([f32::MAX, f32::MIN], |[low, high], at| [low.min(at), high.max(at)])
    }

    /// The middle of the box along the principal axes.
    pub fn middle(&self) -> Vec3 {
        self.axes.map(|axis| axis * self.span(axis).iter().sum::<f32>() / 2.0).iter().sum()
    }

    /// About `count` of the points, from all over the prop.
    pub fn sample(&self, count: usize) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.cloud.iter().copied().step_by((self.cloud.len() / count).max(1))
    }

    /// The share of the surface whose points and normals pass a test.
    pub fn share(&self, test: impl Fn(Vec3, Vec3) -> bool) -> f32 {
        let passing = self.cloud.iter().filter(|(point, normal)| test(*point, *normal));
        passing.count() as f32 / self.cloud.len() as f32
    }

    /// The flats, then the principal axes that are not within `degrees` of one.
    pub fn directions(&self, degrees: f32) -> Vec<Vec3> {
        let mut directions = self.flats.clone();
        for axis in self.axes {
            if directions.iter().all(|other| other.dot(axis).abs() < degrees.to_radians().cos()) {
                directions.push(axis);
            }
        }
        directions
    }
}

fn flats(cloud: &[(Vec3, Vec3)]) -> Vec<Vec3> {
    let mut normals: Vec<Vec3> = cloud.iter().map(|(_, normal)| *normal).collect();
    let mut flats = Vec::new();
    for _ in 0..3 {
        let seeds = normals.iter().copied().step_by((normals.len() / 128).max(1));
        let support = |seed: &Vec3| -(parallel_to(&normals, *seed, FLAT_DEGREES).count() as f32);
        let Some(mut flat) = least(seeds, support) else { break };
        for degrees in [FLAT_DEGREES, FLAT_DEGREES, 3.0] {
            flat = parallel_to(&normals, flat, degrees).sum::<Vec3>().normalize_or(flat);
        }
        let apart = (3.0 * FLAT_DEGREES).to_radians().cos();
        normals.retain(|normal| normal.dot(flat).abs() < apart);
        flats.push(flat);
    }
    flats
}

/// The normals within an angle of a line, each turned to agree with it.
fn parallel_to(normals: &[Vec3], line: Vec3, degrees: f32) -> impl Iterator<Item = Vec3> {
    let min_dot = degrees.to_radians().cos();
    let near = normals.iter().filter(move |normal| normal.dot(line).abs() > min_dot);
    near.map(move |normal| facing(*normal, line))
}
