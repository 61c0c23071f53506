//! The supporting hand beside the first on one long handle, with its thumb the same way.

use glam::Vec3;

use super::handle::Handle;
use super::style::{HALF_HAND, Pair};
use crate::geometry::{across, least, turn};
use crate::plan::{Seed, Template};

// Lengths are in work units.
const STEP: f32 = 5.0;
/// How far a handle is followed from the first hand.
const MAX_LENGTH: f32 = 900.0;
/// What is fatter is a bottle or a can, and is held from both sides, unless it is longer.
const MAX_GIRTH: f32 = 58.0;
const MAX_BOTTLE_LENGTH: f32 = 380.0;
/// A knob at the butt that is no longer or wider than this is a pommel, which a hand can cover.
const MAX_POMMEL_SIZE: f32 = 90.0;
/// How far a handle's centre moves sideways in one step, at most.
const MAX_DRIFT: f32 = 2.0;
/// The first hand covers the handle where its skin is within this of it.
const INWARD_DEPTH: f32 = 12.0;
/// How many steps give a handle's direction.
const DIRECTION_STEPS: usize = 10;
/// The free handle that a hand needs at the butt, where its little finger may hang over the end.
const MIN_ROOM_AT_BUTT: f32 = 45.0;
/// The free handle that a hand needs towards the head.
const MIN_ROOM_AT_HEAD: f32 = 72.0;
/// What is flatter than this, as width over thickness, is a blade, unless the handle is as flat.
const MAX_FLATNESS: f32 = 1.9;

/// A place on the first hand's handle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shaft {
    pub centre: Vec3,
    /// Towards both thumbs.
    axis: Vec3,
    /// Along the handle, away from the first hand.
    away: Vec3,
    girth: f32,
}

/// The handle on one side of the first hand.
struct Stretch {
    /// The handle's centres, one `STEP` apart, each with its girth. The first is in the fist.
    centres: Vec<(Vec3, f32)>,
    /// One towards the thumb and minus one towards the butt.
    sign: f32,
    /// How much of it the first hand covers.
    covered: f32,
}

impl Stretch {
    fn room(&self) -> f32 {
        STEP * self.centres.len() as f32 - self.covered
    }

    /// The place nearest to `distance` from the fist where a hand is clear of the first.
    fn place(&self, distance: f32) -> Option<Shaft> {
        let last = self.centres.len().checked_sub(1)?;
        let distance = distance.min(STEP * last as f32 - HALF_HAND).max(self.covered + HALF_HAND);
        let index = ((distance / STEP) as usize).min(last);
        let (centre, girth) = self.centres[index];
        let span = (HALF_HAND / STEP) as usize;
        let away =
            self.centres[(index + span).min(last)].0 - self.centres[index.saturating_sub(span)].0;
        let away = away.try_normalize()?;
        let centre = centre + away * (distance - STEP * index as f32);
        Some(Shaft { centre, axis: away * self.sign, away, girth })
    }
}

impl Pair<'_> {
    /// The places next to the first hand, the butt's first. `None` if it is not on a handle.
    pub(super) fn shafts(&self) -> Option<Vec<Shaft>> {
        let is_long = self.prop.size().length() > MAX_BOTTLE_LENGTH;
        let handle = self.first.handle.filter(|handle| is_long || handle.girth() < MAX_GIRTH)?;
        let sides = [(-1.0, MIN_ROOM_AT_BUTT), (1.0, MIN_ROOM_AT_HEAD)];
        let mut stretches: Vec<Stretch> = sides
            .into_iter()
            .filter_map(|(sign, needed)| {
                Some(self.stretch(&handle, sign)).filter(|stretch| stretch.room() >= needed)
            })
            .collect();
        stretches.sort_by_key(|stretch| stretch.room() < MIN_ROOM_AT_HEAD);
        Some(stretches.iter().filter_map(|stretch| stretch.place(0.0)).collect())
    }

    /// The place at a click that is on the first hand's handle.
    pub(super) fn shaft_at(&self, click: Vec3) -> Option<Shaft> {
        let handle = self.first.handle?;
        let stretch = self.stretch(&handle, (click - handle.centre).dot(handle.axis).signum());
        let centres = stretch.centres.iter().enumerate();
        let (index, (centre, girth)) = least(centres, |(_, (centre, _))| centre.distance(click))?;
        let is_there = centre.distance(click) < girth / 2.0 + HALF_HAND / 2.0;
        stretch
            .place(STEP * index as f32)
            .filter(|_| is_there && stretch.room() >= MIN_ROOM_AT_BUTT)
    }

    /// Follows the handle until it ends, or becomes a guard, a head or a blade.
    fn stretch(&self, handle: &Handle, sign: f32) -> Stretch {
        let mut direction = handle.axis * sign;
        let covered =
            self.first.extent(handle.centre, direction, handle.girth() / 2.0 + INWARD_DEPTH);
        let max_flatness = MAX_FLATNESS.max(1.25 * handle.width / handle.thickness);
        let max_width = (1.5 * handle.width).max(handle.width + 18.0);
        let is_handle = |section: &Handle| {
            section.width < max_width.min(max_flatness * section.thickness)
                && section.thickness > 0.45 * handle.thickness
        };
        let mut centres = vec![(handle.centre, handle.girth())];
        let mut centre = handle.centre;
        while STEP * (centres.len() as f32) < MAX_LENGTH {
            let next = centre + direction * STEP;
            let Some(section) = Handle::around(self.prop, next, direction).filter(is_handle) else {
                break;
            };
            centre = next.move_towards(section.centre, MAX_DRIFT);
            centres.push((centre, section.girth()));
            if let Some(behind) = centres.len().checked_sub(DIRECTION_STEPS) {
                direction = (centre - centres[behind].0).normalize_or(direction);
            }
        }
        if sign < 0.0 {
            let steps = 1..=(self.pommel_length(centre, direction) / STEP) as usize;
            centres.extend(
                steps.map(|step| (centre + direction * STEP * step as f32, handle.girth())),
            );
        }
        Stretch { centres, sign, covered }
    }

    /// How far the prop goes on from the end of a handle, or zero if that is more than a pommel.
    fn pommel_length(&self, end: Vec3, direction: Vec3) -> f32 {
        let offsets = self.prop.cloud().map(|(point, _)| point - end);
        let mut length = 0f32;
        for offset in offsets.filter(|offset| offset.dot(direction) > 0.0) {
            length = length.max(offset.dot(direction));
            let radius = offset.reject_from_normalized(direction).length();
            if length.max(2.0 * radius) > MAX_POMMEL_SIZE {
                return 0.0;
            }
        }
        length
    }

    pub(super) fn shaft_seeds(&self, shaft: &Shaft) -> Vec<Seed> {
        /// The angle between the forearms, seen along the handle. Degrees.
        const SPREADS: [f32; 4] = [25.0, 0.0, 50.0, 75.0];
        /// How far the hand is moved away from the first, and how far off square it is, in degrees.
        const PLACES: [(f32, f32); 6] =
            [(0.0, 14.0), (0.0, 26.0), (-9.0, 14.0), (-9.0, 26.0), (10.0, 14.0), (10.0, 26.0)];
        let side = across(self.first.ahead(), shaft.axis).cross(shaft.axis);
        let template = Template::wrap(shaft.girth);
        let mut seeds = Vec::new();
        for spread in SPREADS {
            let outwards = turn(shaft.axis, spread) * side;
            for (slide, lean) in PLACES {
                let centre = shaft.centre + shaft.away * slide;
                let target = centre + outwards * shaft.girth / 2.0;
                let seed = self.wrap_seed(&template, (centre, shaft.axis), target, outwards, lean);
                let penalty = 0.025 * (spread - SPREADS[0]).powi(2) + 1.5 * slide.max(0.0);
                seeds.push(Seed { penalty, ..seed });
            }
        }
        seeds
    }
}
