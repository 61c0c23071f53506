//! A prop that is round about its longest axis, as a stack of circles.

use glam::{Mat3, Vec3};

use super::PropFeatures;
use crate::geometry::{eigen, facing, mean, outer, ring};
use crate::space::Prop;

/// In work units. Nothing longer or shorter is a torch or a can.
const LENGTHS: std::ops::Range<f32> = 85.0..420.0;
const SLICES: usize = 40;
/// Rays round each slice.
const SPOKES: usize = 16;
/// A slice is round if its radii, less the outliers, are within this share of their median.
const ROUND_WITHIN: f32 = 0.14;
/// The share of the slices that must be round.
const MIN_ROUND_SHARE: f32 = 0.8;

pub(crate) struct Lathe {
    /// The middle of the first end.
    pub start: Vec3,
    pub axis: Vec3,
    pub length: f32,
    /// The median radius of evenly spaced slices.
    pub radii: Vec<f32>,
}

impl Lathe {
    pub fn find(prop: &Prop, features: &PropFeatures) -> Option<Self> {
        if !LENGTHS.contains(&features.length) {
            return None;
        }
        let mut axis = features.axes[0];
        let mut middle = prop.centroid;
        for _ in 0..3 {
            (middle, axis) = centre_line(prop, features, middle, axis)?;
        }
        let [low, high] = features.span(axis);
        let start = middle + axis * (low - middle.dot(axis));
        let mut lathe = Self { start, axis, length: high - low, radii: Vec::new() };
        let mut round = 0;
        for slice in 0..SLICES {
            let centre = start + axis * lathe.length * (slice as f32 + 0.5) / SLICES as f32;
            let mut radii: Vec<f32> =
                ring(axis, SPOKES).map(|way| radius(prop, centre, way, lathe.length)).collect();
            radii.sort_by(f32::total_cmp);
            let median = radii[SPOKES / 2];
            round += usize::from(radii[SPOKES - 5] - radii[1] < ROUND_WITHIN * median);
            lathe.radii.push(median);
        }
        (round as f32 > MIN_ROUND_SHARE * SLICES as f32).then_some(lathe)
    }

    /// The same from its other end.
    pub fn reversed(&self) -> Self {
        let radii = self.radii.iter().rev().copied().collect();
        Self { start: self.end(), axis: -self.axis, length: self.length, radii }
    }

    pub fn end(&self) -> Vec3 {
        self.start + self.axis * self.length
    }

    /// The radii between two shares of the length, the least first.
    pub fn radii_between(&self, from: f32, to: f32) -> Vec<f32> {
        let [from, to] = [from, to].map(|share| (share * SLICES as f32).round() as usize);
        let mut radii = self.radii[from..to].to_vec();
        radii.sort_by(f32::total_cmp);
        radii
    }
}

/// How far out the outermost surface is from a point, or zero.
pub(super) fn radius(prop: &Prop, centre: Vec3, way: Vec3, reach: f32) -> f32 {
    prop.cast(centre + way * reach, -way, reach).map_or(0.0, |hit| reach - hit.distance)
}

/// A line through the middles of the slices, without those that a button or a clip moves.
fn centre_line(
    prop: &Prop,
    features: &PropFeatures,
    middle: Vec3,
    axis: Vec3,
) -> Option<(Vec3, Vec3)> {
    const STATIONS: usize = 14;
    let [low, high] = features.span(axis);
    let slice = |station: usize| {
        let along = low + (high - low) * (station as f32 + 0.5) / STATIONS as f32;
        let centre = middle + axis * (along - middle.dot(axis));
        let spokes = ring(axis, SPOKES).map(|way| way * radius(prop, centre, way, high - low));
        let spokes: Vec<Vec3> = spokes.collect();
        let shift = spokes.iter().sum::<Vec3>() * 2.0 / SPOKES as f32;
        let radii = spokes.iter().map(|spoke| spoke.distance(shift));
        let opposite = radii.clone().cycle().skip(SPOKES / 2);
        let lopsided: f32 = radii.zip(opposite).map(|(a, b)| (a - b).abs()).sum();
        (centre + shift, lopsided)
    };
    let mut slices: Vec<(Vec3, f32)> = (0..STATIONS).map(slice).collect();
    slices.sort_by(|a, b| a.1.total_cmp(&b.1));
    slices.truncate(2 * STATIONS / 3);
    let middle = mean(slices.iter().map(|(centre, _)| *centre))?;
    let spread: Mat3 = slices.iter().map(|(centre, _)| outer(*centre - middle)).sum();
    let line = facing(eigen(spread)[0].1, axis);
    Some((middle, line))
}
