//! Where the grip and the trigger would be if a profile were a gun that points one way.
//!
//! Lengths are in work units. A cost of one is a small doubt.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::Profile;
use super::bar::Bar;
use super::bore::Faces;
use crate::geometry::least;

/// The radius of the largest circle in a trigger guard.
const GUARD_ROOM: RangeInclusive<f32> = 4.0..=30.0;
const MAX_GUARD_LENGTH: f32 = 125.0;
/// The cost of having no guard, which hammers, axes and taps lack too.
const UNGUARDED_COST: f32 = 2.5;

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
            offset.dot(self.up) > 8.0 && offset.dot(self.forward) > -70.0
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

/// Zero within a range, and growing by one for each `scale` outside it.
fn outside(value: f32, range: RangeInclusive<f32>, scale: f32) -> f32 {
    (value - value.clamp(*range.start(), *range.end())).abs() / scale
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
        best.cost += outside(best.barrel(faces).share_along(self.forward), 0.45..=1.0, 0.18);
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
        (-20.0..88.0).contains(&self.rake(&grip)).then_some(grip)
    }

    fn grip_cost(&self, grip: &Bar) -> f32 {
        4.0 * grip.flaws
            + outside(self.rake(grip), 8.0..=90.0, 12.0)
            + outside(self.rake(grip), -90.0..=45.0, 40.0)
            + outside(grip.radius, 14.0..=30.0, 6.0)
            + outside(grip.thickness, 20.0..=52.0, 8.0)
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
        let is_long = behind > 150.0;
        let taper = if is_long { (muzzle_height / butt_height).ln().clamp(0.0, 1.5) } else { 0.0 };
        outside(muzzle_low.midpoint(muzzle_high) - at.y, 15.0..=95.0, 15.0).min(4.0)
            + outside(self.max.y - at.y, 25.0..=160.0, 15.0)
            + outside(behind, 0.0..=480.0, 60.0)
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
        let cost = outside((ahead / behind).ln(), 0.3..=f32::MAX, 0.6).min(2.0)
            + outside(bow, 0.0..=12.0, 6.0)
            + outside(frame, 24.0..=100.0, 5.0)
            + outside(frame_thickness, 16.0..=120.0, 4.0)
            + outside(bow_thickness / frame_thickness, 0.0..=0.7, 0.5)
            + outside(room, 8.0..=20.0, 4.0)
            + outside(size.y, 0.0..=50.0, 12.0)
            + if blade.is_some() { 0.0 } else { 0.7 };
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
            (back.distance(face) < 22.0 && room > 8.0 && is_inside).then_some(face)
        })
    }

    /// Where a finger would pull on a grip that has no guard, and the cost of that reading. The
    /// grip must be short, and the body above it long, lopsided and no thinner than the grip.
    fn bare_trigger(&self, grip: &Bar) -> Option<(Vec2, f32)> {
        let profile = self.profile;
        let rake = self.rake(grip);
        let rises = self.steps(10.0, 70.0).map(|rise| grip.centre + grip.axis * rise);
        let overhang = grip.radius / rake.to_radians().cos() + 36.0;
        let mut rises = rises.take_while(|point| rake < 48.0 && profile.is_filled(*point));
        let top = rises.find(|point| profile.run(*point, self.forward, overhang) >= overhang)?;

        let row = top - self.up * 14.0;
        let inwards = self.steps(0.0, overhang + 8.0).map(|step| overhang + 8.0 - step);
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
            + outside(length, 42.0..=125.0, 10.0)
            + outside(self.local(top).y - self.min.y, 0.0..=280.0, 25.0)
            + outside(ahead, 50.0..=900.0, 8.0)
            + outside(height, 22.0..=130.0, 6.0)
            + outside(above / (ahead + behind), 0.0..=0.6, 0.1)
            + outside((ahead / behind.max(1.0)).ln(), 0.3..=f32::MAX, 0.12).min(2.5)
            + outside(front_thickness / grip.thickness, 0.65..=f32::MAX, 0.08)
            + outside(share_of_length, 0.85..=f32::MAX, 0.2);
        Some((trigger, cost))
    }

    /// An index finger reaches a trigger that is ahead of the grip and towards its top.
    fn reach_cost(&self, grip: &Bar, trigger: Vec2) -> f32 {
        let offset = trigger - grip.centre;
        let front = grip.axis.perp() * self.up.perp_dot(self.forward).signum();
        ((offset.dot(grip.axis) - 38.0) / 26.0).powi(2)
            + outside(offset.dot(front), 20.0..=62.0, 8.0)
    }
}
