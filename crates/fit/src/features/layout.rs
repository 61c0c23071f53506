//! Where the grip and the trigger would be if a profile were a gun that points one way.
//!
//! Lengths are in work units. A cost of one is a small doubt.

use std::ops::{Range, RangeInclusive};

use glam::Vec2;

use super::Profile;
use super::bar::Bar;
use super::bore::Faces;
use super::gun_measures as usual;
use crate::geometry::least;

/// The radius of the largest circle in a trigger guard.
const GUARD_ROOM: RangeInclusive<f32> = 4.0..=30.0;
const MAX_GUARD_LENGTH: f32 = 125.0;
/// The cost of having no guard, which hammers, axes and taps lack too.
const UNGUARDED_COST: f32 = 2.5;
/// The costs of a guard with no trigger in it, and of a bar's flaws.
const EMPTY_GUARD_COST: f32 = 0.7;
const FLAW_COST: f32 = 4.0;
/// The rakes that a grip can have, and the most for one with no guard.
const RAKES: Range<f32> = -20.0..88.0;
const MAX_UNGUARDED_RAKE: f32 = 48.0;
/// A gun with more than this behind its trigger has a stock.
const MIN_STOCK: f32 = 150.0;
/// The barrel starts this far ahead of the trigger, and this far above it.
const BARREL_START: Vec2 = Vec2::new(-70.0, 8.0);
/// A trigger's blade is thinner than the first of these, with more room than the second ahead of it.
const MAX_BLADE: f32 = 22.0;
const MIN_FINGER_ROOM: f32 = 8.0;
/// A body stands out this far ahead of its grip at least, and a finger lies this far under it.
const MIN_OVERHANG: f32 = 36.0;
const FINGER_DROP: f32 = 14.0;
/// How far up its grip from the middle a trigger is, and how far off that costs one.
const TRIGGER_RISE: f32 = 38.0;
const TRIGGER_RISE_SCALE: f32 = 26.0;

#[derive(Clone, Debug)]
pub(super) struct Layout {
    pub forward: Vec2,
    pub up: Vec2,
    /// With its axis towards the barrel.
    pub grip: Bar,
    /// The trigger's face.
    pub trigger: Vec2,
    pub guarded: bool,
    pub cost: f32,
}

impl Layout {
    /// The faces above the trigger, without those of a stock.
    pub fn barrel(&self, faces: &Faces) -> Faces {
        faces.part(|point| {
            let offset = point - self.trigger;
            offset.dot(self.up) > BARREL_START.y && offset.dot(self.forward) > BARREL_START.x
        })
    }
}

/// A profile with a guess at its forward and up directions.
pub(super) struct Heading<'a> {
    profile: &'a Profile,
    forward: Vec2,
    up: Vec2,
    /// The outline's bounds, with x forward and y up.
    min: Vec2,
    max: Vec2,
    /// For each row of cells from the bottom up, the greatest x at or above it.
    fronts: Vec<f32>,
}

impl<'a> Heading<'a> {
    pub fn new(profile: &'a Profile, cells: &[Vec2], forward: Vec2, up: Vec2) -> Self {
        let mut heading =
            Self { profile, forward, up, min: Vec2::ZERO, max: Vec2::ZERO, fronts: Vec::new() };
        [heading.min, heading.max] = heading.bounds(cells);
        let mut fronts = vec![heading.min.x; heading.row(heading.max.y) + 1];
        for cell in cells.iter().map(|cell| heading.local(*cell)) {
            let front = &mut fronts[heading.row(cell.y)];
            *front = front.max(cell.x);
        }
        for row in (1..fronts.len()).rev() {
            fronts[row - 1] = fronts[row - 1].max(fronts[row]);
        }
        Self { fronts, ..heading }
    }

    pub fn best_layout(&self, bars: &[Bar], faces: &Faces) -> Option<Layout> {
        let grips: Vec<Bar> = bars.iter().filter_map(|bar| self.as_grip(bar)).collect();
        let mut layouts = Vec::new();
        for (trigger, cost) in self.profile.holes.iter().filter_map(|hole| self.guard(hole)) {
            let grip = least(&grips, |grip| self.grip_cost(grip) + self.reach_cost(grip, trigger));
            layouts.extend(grip.map(|grip| self.layout(*grip, trigger, true, cost)));
        }
        for grip in &grips {
            if let Some((trigger, cost)) = self.bare_trigger(grip) {
                layouts.push(self.layout(*grip, trigger, false, cost));
            }
        }
        let mut best = least(layouts, |layout| layout.cost)?;
        best.cost += usual::BARREL_STRAIGHTNESS.cost(best.barrel(faces).share_along(self.forward));
        Some(best)
    }

    fn layout(&self, grip: Bar, trigger: Vec2, guarded: bool, trigger_cost: f32) -> Layout {
        let cost = trigger_cost
            + self.grip_cost(&grip)
            + self.reach_cost(&grip, trigger)
            + self.barrel_cost(trigger);
        Layout { forward: self.forward, up: self.up, grip, trigger, guarded, cost }
    }

    fn row(&self, y: f32) -> usize {
        ((y - self.min.y) / self.profile.cell) as usize
    }

    /// How far the prop reaches ahead of a point, at its height or above, and how far behind.
    fn ahead_and_behind(&self, point: Vec2) -> [f32; 2] {
        let at = self.local(point);
        let front = self.fronts.get(self.row(at.y)).copied().unwrap_or(at.x);
        [(front - at.x).max(1.0), (at.x - self.min.x).max(1.0)]
    }

    fn local(&self, point: Vec2) -> Vec2 {
        Vec2::new(point.dot(self.forward), point.dot(self.up))
    }

    fn bounds(&self, points: &[Vec2]) -> [Vec2; 2] {
        let local = points.iter().map(|point| self.local(*point));
        local.fold([Vec2::MAX, Vec2::MIN], |[min, max], point| [min.min(point), max.max(point)])
    }

    /// Degrees by which a grip's top leans forward. The wrist of a straight stock has up to 90.
    fn rake(&self, grip: &Bar) -> f32 {
        grip.axis.dot(self.forward).atan2(grip.axis.dot(self.up)).to_degrees()
    }

    fn as_grip(&self, bar: &Bar) -> Option<Bar> {
        let axis = bar.axis * bar.axis.dot(self.up + 0.6 * self.forward).signum();
        let grip = Bar { axis, ..*bar };
        RAKES.contains(&self.rake(&grip)).then_some(grip)
    }

    fn grip_cost(&self, grip: &Bar) -> f32 {
        FLAW_COST * grip.flaws
            + usual::LEAST_RAKE.cost(self.rake(grip))
            + usual::MOST_RAKE.cost(self.rake(grip))
            + usual::GRIP_RADIUS.cost(grip.radius)
            + usual::GRIP_THICKNESS.cost(grip.thickness)
    }

    /// A barrel ends ahead of the trigger and a little above it.
    fn barrel_cost(&self, trigger: Vec2) -> f32 {
        let at = self.local(trigger);
        let [ahead, behind] = self.ahead_and_behind(trigger);
        let [muzzle_low, muzzle_high] = self.end_span(at.x + ahead - 0.1 * ahead.min(80.0), at.y);
        let [butt_low, butt_high] = self.end_span(self.min.x + 0.1 * behind, f32::MIN);
        let muzzle_height = (muzzle_high - muzzle_low).max(1.0);
        let butt_height = (butt_high - butt_low).max(1.0);
        // On a long gun the butt is taller than the muzzle.
        let is_long = behind > MIN_STOCK;
        let taper = if is_long { (muzzle_height / butt_height).ln().clamp(0.0, 1.5) } else { 0.0 };
        usual::MUZZLE_HEIGHT.cost(muzzle_low.midpoint(muzzle_high) - at.y)
            + usual::TOP_HEIGHT.cost(self.max.y - at.y)
            + usual::STOCK_LENGTH.cost(behind)
            + taper
    }

    /// The lowest and highest material in a column, above `floor`. With none, both are `floor`.
    fn end_span(&self, x: f32, floor: f32) -> [f32; 2] {
        let floor = floor.max(self.min.y);
        let heights = self.steps(floor, self.max.y);
        let mut filled =
            heights.filter(|&y| self.profile.is_filled(self.forward * x + self.up * y));
        let low = filled.next().unwrap_or(floor);
        [low, filled.last().unwrap_or(low)]
    }

    fn steps(&self, from: f32, to: f32) -> impl Iterator<Item = f32> + use<> {
        let cell = self.profile.cell;
        (0..=((to - from) / cell) as usize).map(move |step| from + cell * step as f32)
    }

    /// The trigger in a hole, and the cost of taking the hole for a guard: it should have a thin
    /// bow under it, the gun's frame above, and most of the gun ahead.
    fn guard(&self, hole: &[Vec2]) -> Option<(Vec2, f32)> {
        let middle = self.profile.roomiest(hole)?;
        let room = -self.profile.inset(middle);
        let [min, max] = self.bounds(hole);
        let size = max - min;
        if !GUARD_ROOM.contains(&room) || size.max_element() > MAX_GUARD_LENGTH {
            return None;
        }
        let wall = |way: Vec2| {
            let edge = middle + way * self.profile.run(middle, way, MAX_GUARD_LENGTH);
            let length = self.profile.run(edge, way, 100.0);
            (length, self.profile.thickness(edge + way * length / 2.0))
        };
        let (bow, bow_thickness) = wall(-self.up);
        let (frame, frame_thickness) = wall(self.up);
        let blade = self.blade(middle, [min, max]);
        let back = middle - self.forward * self.profile.run(middle, -self.forward, size.x + 5.0);
        let [ahead, behind] = self.ahead_and_behind(back);
        let cost = usual::GUARD_BALANCE.cost((ahead / behind).ln())
            + usual::BOW_HEIGHT.cost(bow)
            + usual::FRAME_HEIGHT.cost(frame)
            + usual::FRAME_THICKNESS.cost(frame_thickness)
            + usual::BOW_THICKNESS_SHARE.cost(bow_thickness / frame_thickness)
            + usual::GUARD_RADIUS.cost(room)
            + usual::GUARD_HEIGHT.cost(size.y)
            + if blade.is_some() { 0.0 } else { EMPTY_GUARD_COST };
        Some((blade.unwrap_or(back), cost))
    }

    /// The face of a trigger that hangs into a guard, in the lowest row from the middle up that it
    /// divides in two.
    fn blade(&self, middle: Vec2, [min, max]: [Vec2; 2]) -> Option<Vec2> {
        let height = self.local(middle).y.min(min.y.midpoint(max.y));
        self.steps(height, max.y - 4.0).find_map(|y| {
            let row = self.steps(min.x, max.x).map(|x| self.forward * x + self.up * y);
            let mut beyond_gap = row
                .skip_while(|point| self.profile.is_filled(*point))
                .skip_while(|point| !self.profile.is_filled(*point));
            let back = beyond_gap.next()?;
            let face = beyond_gap.find(|point| !self.profile.is_filled(*point))?;
            let room = self.profile.run(face, self.forward, MAX_GUARD_LENGTH);
            let is_inside = self.local(face).x + room < max.x + 2.0 * self.profile.cell;
            (back.distance(face) < MAX_BLADE && room > MIN_FINGER_ROOM && is_inside).then_some(face)
        })
    }

    /// Where a finger would pull on a grip that has no guard, and the cost of that reading. The
    /// grip must be short, and the body above it long, lopsided and no thinner than the grip.
    fn bare_trigger(&self, grip: &Bar) -> Option<(Vec2, f32)> {
        let profile = self.profile;
        let rake = self.rake(grip);
        let rises = self.steps(10.0, 70.0).map(|rise| grip.centre + grip.axis * rise);
        let overhang = grip.radius / rake.to_radians().cos() + MIN_OVERHANG;
        let mut rises =
            rises.take_while(|point| rake < MAX_UNGUARDED_RAKE && profile.is_filled(*point));
        let top = rises.find(|point| profile.run(*point, self.forward, overhang) >= overhang)?;

        let row = top - self.up * FINGER_DROP;
        let inwards = self
            .steps(0.0, overhang + MIN_FINGER_ROOM)
            .map(|step| overhang + MIN_FINGER_ROOM - step);
        let trigger = inwards
            .map(|ahead| row + self.forward * ahead)
            .skip_while(|point| profile.is_filled(*point))
            .find(|point| profile.is_filled(*point))?;

        let height = profile.run(top + self.forward * grip.radius, self.up, 200.0);
        let body = top + self.up * (height / 2.0).min(35.0);
        let ahead = profile.run(body, self.forward, 900.0);
        let behind = profile.run(body, -self.forward, 900.0);
        let front_thickness = profile.thickness(body + self.forward * 0.6 * ahead);
        let length = top.distance(grip.centre) + grip.run(profile, -grip.axis);
        let above = self.max.y - self.local(top).y;
        // A drill's battery would pass for its body, but is the shorter of the two.
        let share_of_length = (ahead + behind) / (self.max.x - self.min.x);
        let cost = UNGUARDED_COST
            + usual::GRIP_LENGTH.cost(length)
            + usual::DEPTH_UNDER_BODY.cost(self.local(top).y - self.min.y)
            + usual::BODY_AHEAD.cost(ahead)
            + usual::BODY_HEIGHT.cost(height)
            + usual::BODY_HEIGHT_SHARE.cost(above / (ahead + behind))
            + usual::BODY_BALANCE.cost((ahead / behind.max(1.0)).ln())
            + usual::BODY_THICKNESS_SHARE.cost(front_thickness / grip.thickness)
            + usual::BODY_LENGTH_SHARE.cost(share_of_length);
        Some((trigger, cost))
    }

    /// An index finger reaches a trigger that is ahead of the grip and towards its top.
    fn reach_cost(&self, grip: &Bar, trigger: Vec2) -> f32 {
        let offset = trigger - grip.centre;
        let front = grip.axis.perp() * self.up.perp_dot(self.forward).signum();
        ((offset.dot(grip.axis) - TRIGGER_RISE) / TRIGGER_RISE_SCALE).powi(2)
            + usual::TRIGGER_AHEAD.cost(offset.dot(front))
    }
}
