//! Which ways of holding the shape at one place invites. Lengths are in work units.

use super::choice::Place;
use super::{GraspStrategy, Planner};
use crate::GraspKind;
use crate::features::{LoopHandle, Section, Trigger};

/// A higher loop takes a whole fist.
pub(super) const MAX_LOOP_HEIGHT: f32 = 88.0;
// The thickest that fingertips, a wrap and spread fingers take, and the least that fills a palm.
const MAX_TRIPOD_THICKNESS: f32 = 62.0;
const MAX_WRAP_THICKNESS: f32 = 135.0;
const MAX_SPHERE_THICKNESS: f32 = 150.0;
const MIN_SPHERE_SIZE: f32 = 30.0;
/// A shorter part may be wrapped across as well as along.
pub(super) const MAX_CROSSWISE_LENGTH: f32 = 110.0;

/// How much less likely each way is than the one that the shape asks for.
mod penalty {
    /// For any plain way, where there is a guarded trigger, or another trigger, a loop, a pen or a slab.
    pub const BESIDE_GUARD: f32 = 220.0;
    pub const BESIDE_FEATURE: f32 = 130.0;
    pub const OFF_TRIGGER: f32 = 90.0;
    pub const TIPS_ON_LARGE: f32 = 130.0;
    pub const WRAP_ON_FINE: f32 = 90.0;
    pub const WRAP_ON_BALL: f32 = 40.0;
    pub const CROSSWISE: f32 = 70.0;
    pub const SPHERE_ON_BAR: f32 = 80.0;
}

impl Planner<'_> {
    pub(super) fn ways_by_shape(&self, place: &Place) -> Vec<(GraspStrategy, f32)> {
        let material = place.material;
        let whole = place.whole();
        let feature = self.feature_at(place);
        let mut ways = Vec::from_iter(feature.map(|way| (way, 0.0)));
        let base = match feature {
            Some(GraspStrategy::Pistol(trigger @ Trigger { guarded: true, .. })) => {
                ways.push((GraspStrategy::BesideTrigger(trigger), penalty::OFF_TRIGGER));
                penalty::BESIDE_GUARD
            }
            Some(_) => penalty::BESIDE_FEATURE,
            None => 0.0,
        };
        let is_fine = is_fine(&whole, self.prop.size().length());
        let [tips, wrap, sphere] = match (is_fine, is_ball(place)) {
            (true, _) => [0.0, penalty::WRAP_ON_FINE, penalty::SPHERE_ON_BAR],
            (false, true) => [penalty::TIPS_ON_LARGE, penalty::WRAP_ON_BALL, 0.0],
            (false, false) => [penalty::TIPS_ON_LARGE, 0.0, penalty::SPHERE_ON_BAR],
        };
        if material.thickness < MAX_TRIPOD_THICKNESS {
            ways.push((GraspStrategy::Tips(GraspKind::Tripod, material), base + tips));
        }
        if whole.thickness < MAX_WRAP_THICKNESS {
            ways.push((GraspStrategy::Wrap(whole), base + wrap));
            if !whole.hollow && whole.length() < MAX_CROSSWISE_LENGTH && !is_fine {
                ways.push((GraspStrategy::Wrap(whole.crosswise()), base + penalty::CROSSWISE));
            }
        }
        if size(&whole) > MIN_SPHERE_SIZE && whole.thickness < MAX_SPHERE_THICKNESS {
            ways.push((GraspStrategy::Sphere(whole), base + sphere));
        }
        ways
    }

    /// A part that is held in a way of its own.
    fn feature_at(&self, place: &Place) -> Option<GraspStrategy> {
        let whole = place.whole();
        let trigger = Trigger::find(self.prop, &whole).filter(|trigger| trigger.evident);
        let handle = || {
            LoopHandle::find(self.prop, &place.material)
                .filter(|handle| handle.height < MAX_LOOP_HEIGHT)
        };
        let is_pen = is_pen(&whole, self.prop.size().length());
        trigger
            .map(GraspStrategy::Pistol)
            .or_else(|| handle().map(GraspStrategy::Loop))
            .or_else(|| is_pen.then_some(GraspStrategy::Writing(place.material)))
            .or_else(|| is_slab(&whole).then_some(GraspStrategy::Cradle(whole)))
    }
}

fn size(section: &Section) -> f32 {
    section.width.max(section.thickness)
}

/// Something for the fingertips: a small thing, a plate or a wire. `diagonal` is the whole prop's.
fn is_fine(section: &Section, diagonal: f32) -> bool {
    // Each is a greatest size of the part, and a greatest diagonal.
    const SMALL: [f32; 2] = [50.0, 110.0];
    const WIRE: [f32; 2] = [12.0, 260.0];
    /// Each is a greatest thickness, and a least width.
    const PLATES: [[f32; 2]; 2] = [[16.0, 95.0], [5.0, 25.0]];
    size(section).max(section.length()) < SMALL[0] && diagonal < SMALL[1]
        || size(section) < WIRE[0] && diagonal < WIRE[1]
        || PLATES
            .iter()
            .any(|&[thickness, width]| section.thickness < thickness && section.width > width)
}

/// The end of a can, or a bowl, sits in the palm as a ball does.
fn is_ball(place: &Place) -> bool {
    const MIN_ROUNDNESS: f32 = 0.5;
    const MAX_ELONGATION: f32 = 1.4;
    const MIN_THICKNESS: f32 = 38.0;
    /// As a share of its width.
    const MAX_BOWL_DEPTH: f32 = 0.72;
    /// A can's end faces along its axis, by this cosine, and has a diameter in this range.
    const END_ON: f32 = 0.85;
    const CAN: [f32; 2] = [55.0, 115.0];
    let whole = place.whole();
    if whole.hollow {
        return whole.length() < MAX_BOWL_DEPTH * whole.thickness;
    }
    let is_round = whole.roundness > MIN_ROUNDNESS
        && whole.length() < MAX_ELONGATION * size(&whole)
        && whole.thickness > MIN_THICKNESS;
    let is_end = place.material.normal.dot(whole.axis).abs() > END_ON;
    is_round || is_end && whole.thickness > CAN[0] && whole.width < CAN[1]
}

fn is_pen(section: &Section, diagonal: f32) -> bool {
    const MAX_SIZE: f32 = 21.0;
    const DIAGONALS: std::ops::Range<f32> = 80.0..215.0;
    /// The shaft's least share of the diagonal, and its greatest length.
    const MIN_SHARE: f32 = 0.7;
    const MAX_LENGTH: f32 = 185.0;
    size(section) < MAX_SIZE
        && DIAGONALS.contains(&diagonal)
        && (MIN_SHARE * diagonal..MAX_LENGTH).contains(&section.length())
}

/// Flat, and about as wide as a palm.
pub(super) fn is_slab(section: &Section) -> bool {
    const WIDTHS: std::ops::RangeInclusive<f32> = 48.0..=95.0;
    const LENGTHS: std::ops::Range<f32> = 80.0..260.0;
    const MIN_THICKNESS: f32 = 5.0;
    const MAX_FLATNESS: f32 = 0.32;
    WIDTHS.contains(&section.width)
        && LENGTHS.contains(&section.length())
        && (MIN_THICKNESS..MAX_FLATNESS * section.width).contains(&section.thickness)
}
