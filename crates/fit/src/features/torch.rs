//! A round handle with a lens at one end.

use glam::Vec3;

use super::Lathe;
use crate::geometry::{least, ring};
use crate::space::Prop;

/// In work units.
const HANDLE_RADII: std::ops::Range<f32> = 7.0..31.0;
/// A lens lies at least this far behind its bezel, in work units.
const MIN_RECESS: f32 = 0.8;
/// A head with a flush lens is at least this many times as wide as the handle.
const MIN_FLARE: f32 = 1.15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Torch {
    /// Out of the lens.
    pub forward: Vec3,
}

impl Torch {
    pub fn find(prop: &Prop, lathe: &Lathe) -> Option<Self> {
        let ends = [&lathe.reversed(), lathe].map(|lathe| (lens_evidence(prop, lathe), lathe.axis));
        let is_one_ended = (ends[0].0 - ends[1].0).abs() > 0.08;
        let (_, forward) = least(ends, |(evidence, _)| -evidence)?;
        is_one_ended.then_some(Self { forward })
    }

    pub fn reflected(self, reflection: Vec3) -> Self {
        Self { forward: self.forward * reflection }
    }
}

/// How much the far end is like a torch's head, or zero. A bottle is wide for most of its length,
/// and a bat or a microphone has a round end.
fn lens_evidence(prop: &Prop, lathe: &Lathe) -> f32 {
    let handle = lathe.radii_between(0.1, 0.55);
    let handle_radius = handle[handle.len() / 2];
    let is_even =
        handle[1] > 0.75 * handle_radius && handle[handle.len() - 2] < 1.2 * handle_radius;
    let head_radius = lathe.radii_between(0.9, 1.0)[3];
    let flare = head_radius / handle_radius;
    let is_widest = head_radius > 0.9 * lathe.radii_between(0.0, 1.0).last().unwrap_or(&0.0);
    let is_slim = lathe.length > 4.0 * handle_radius && lathe.length > 3.0 * head_radius;
    if !(HANDLE_RADII.contains(&handle_radius) && is_even && is_widest && is_slim) {
        return 0.0;
    }
    let depth = |share_of_radius: f32| {
        let depths = ring(lathe.axis, 8).map(|way| {
            let origin = lathe.end() + lathe.axis * 10.0 + way * share_of_radius * head_radius;
            prop.cast(origin, -lathe.axis, lathe.length).map_or(lathe.length, |hit| hit.distance)
        });
        depths.sum::<f32>() / 8.0
    };
    let bezel = [0.7, 0.76, 0.82, 0.88, 0.94].map(depth).into_iter().fold(f32::MAX, f32::min);
    let recess = depth(0.5) - bezel;
    let is_recessed = (MIN_RECESS..0.3 * lathe.length).contains(&recess);
    let is_flush = (bezel - depth(0.1)).abs() < 0.15 * head_radius;
    // The foot of a slim can or bottle is recessed too, but its other end is a neck.
    let has_neck = lathe.radii_between(0.0, 0.1)[2] < 0.7 * handle_radius;
    match (is_recessed, is_flush) {
        (true, _) if flare > MIN_FLARE || !has_neck && handle_radius < 22.0 => flare + 0.3,
        (_, true) if flare > MIN_FLARE => flare,
        _ => 0.0,
    }
}
