//! A second handle that stands out from a gun or a tool: a vertical fore-grip, a side handle, or
//! for want of anything better a magazine.

use glam::Vec3;

use super::gun::Gun;
use super::handle::Handle;
use super::style::{HALF_HAND, MAX_DISTANCE, Pair};
use super::underside::{STEP, Station, Underside, median};
use crate::features::Section;
use crate::geometry::{across, least, ring, turn};
use crate::parallel;
use crate::plan::{Seed, Template};

// Lengths are in work units.
const GIRTH: std::ops::Range<f32> = 20.0..52.0;
/// A box magazine is flatter than this, as width over thickness.
const MAX_FLATNESS: f32 = 1.6;
const MIN_LENGTH: f32 = 52.0;
/// The fingers do not go round what is wider.
const MAX_WIDTH: f32 = 90.0;
/// A second handle is this far ahead of the grip or to its side, unlike a knuckle bow.
const MIN_AHEAD: f32 = 110.0;
const MIN_ASIDE: f32 = 45.0;
/// The room that fingers need all round a handle.
const FINGER_ROOM: f32 = 16.0;
/// How far apart the surface is read.
const SPACING: f32 = 22.0;
/// The cosine of the narrowest angle between a second handle and the barrel.
const MAX_ALIGNMENT: f32 = 0.6;

impl Pair<'_> {
    /// The likeliest bar that was made for a second hand, with its axis towards the body.
    pub(super) fn side_handle(&self, gun: &Gun) -> Option<Handle> {
        let mut points: Vec<Vec3> = Vec::new();
        for (point, normal) in self.prop.cloud() {
            let offset = point - gun.origin;
            // Only a bar that crosses the barrel has faces that look along the barrel.
            if normal.dot(gun.forward).abs() > 0.5
                && offset.dot(gun.forward) > -HALF_HAND
                && offset.length() < MAX_DISTANCE
                && points.iter().all(|other| other.distance(point) > SPACING)
            {
                points.push(point);
            }
        }
        let bars = parallel::map(&points, |&point| self.cross_bar(gun, point));
        let handles = bars.into_iter().flatten().filter(|bar| self.is_made_for_holding(gun, bar));
        least(handles, |bar| bar.width / bar.thickness - 0.01 * (bar.run[0] + bar.run[1]))
            .map(place_on)
    }

    /// The bar at a click, if it crosses the barrel.
    pub(super) fn side_handle_at(&self, gun: &Gun, click: Vec3) -> Option<Handle> {
        let clicked = (click - gun.origin).dot(gun.forward);
        let underside =
            Underside::read(self.prop, gun, 0.0, clicked.min(gun.reach) + 3.0 * HALF_HAND);
        let is_clicked = |part: &Handle| {
            let offset = click - part.centre;
            offset.dot(gun.up) < HALF_HAND / 2.0
                && offset.reject_from_normalized(gun.up).length() < part.width
        };
        let bar = self.cross_bar(gun, click).map(place_on);
        bar.or_else(|| hanging_parts(gun, &underside).into_iter().find(is_clicked))
    }

    fn cross_bar(&self, gun: &Gun, point: Vec3) -> Option<Section> {
        let (bar, _) = Section::read(self.prop, point)?;
        let body = gun.point(0.0, HALF_HAND, (bar.centre - gun.origin).dot(gun.forward));
        let bar = if bar.axis.dot(body - bar.centre) < 0.0 { bar.reversed() } else { bar };
        let is_bar = bar.axis.dot(gun.forward).abs() < MAX_ALIGNMENT
            && bar.run[0] + bar.run[1] > MIN_LENGTH
            && bar.thickness > GIRTH.start / 2.0
            && bar.width < MAX_WIDTH;
        is_bar.then_some(bar)
    }

    fn is_made_for_holding(&self, gun: &Gun, bar: &Section) -> bool {
        let middle = bar.centre + bar.axis * (bar.run[1] - bar.run[0]) / 2.0;
        let has_room = ring(bar.axis, 8).all(|way| {
            let surface = middle + way * (self.prop.depth(middle, way, GIRTH.end) + 1.0);
            self.prop.cast(surface, way, FINGER_ROOM).is_none()
        });
        let ahead = (middle - gun.origin).dot(gun.forward);
        let aside = (middle - gun.origin).dot(gun.right);
        // A crossbow's limbs and a bipod's legs come in pairs.
        let is_paired =
            aside.abs() > bar.thickness && self.prop.contains(middle - gun.right * 2.0 * aside);
        GIRTH.contains(&bar.girth())
            && bar.width < MAX_FLATNESS * bar.thickness
            && bar.axis.dot(gun.up) > -0.5
            && (ahead > MIN_AHEAD || aside.abs() > MIN_ASIDE)
            && self.first.distance(middle) > HALF_HAND
            && has_room
            && !is_paired
    }

    /// The thumb is towards the body and the knuckles are forward.
    pub(super) fn side_handle_seeds(&self, bar: &Handle) -> Vec<Seed> {
        /// How far the palm is round the back of the handle. Degrees.
        const ROLLS: [f32; 4] = [5.0, 30.0, -15.0, -40.0];
        /// How far the hand is moved along the handle, and how far off square it is, in degrees.
        const PLACES: [(f32, f32); 6] =
            [(0.0, 8.0), (0.0, 20.0), (-10.0, 8.0), (-10.0, 20.0), (-22.0, 8.0), (-22.0, 20.0)];
        let forward = self.gun.map_or(self.first.ahead(), |gun| gun.forward);
        let side = across(forward, bar.axis).cross(bar.axis);
        let template = Template::wrap(bar.girth());
        let mut seeds = Vec::new();
        for roll in ROLLS {
            let outwards = turn(bar.axis, -roll) * side;
            for (slide, lean) in PLACES {
                let centre = bar.centre + bar.axis * slide;
                let target = centre + outwards * self.prop.depth(bar.centre, outwards, bar.width);
                let seed = self.wrap_seed(&template, (centre, bar.axis), target, outwards, lean);
                let penalty = 0.02 * (roll - ROLLS[0]).powi(2) + 0.03 * slide * slide;
                seeds.push(Seed { penalty, ..seed });
            }
        }
        seeds
    }
}

/// The nearest place on a bar that keeps a hand on it, and clear of the body.
fn place_on(bar: Section) -> Handle {
    let Section { centre, axis, thickness, width, run: [back, ahead], .. } = bar;
    let slide = 0f32.max(HALF_HAND - back).min(ahead - HALF_HAND);
    Handle { centre: centre + axis * slide, axis, thickness, width }
}

/// What hangs under a gun ahead of its guard and fits in a hand, the furthest first. These are
/// magazines, and fore-grips that are too stubby to read as bars.
pub(super) fn hanging_parts(gun: &Gun, underside: &Underside) -> Vec<Handle> {
    let drop = |station: &Station| underside.drop(station.distance, station.bottom);
    let hangs = |station: &Station| drop(station) > MIN_LENGTH / 2.0;
    let part = |run: &[Station]| {
        let lowest = least(run, |station| station.bottom)?;
        let distance = median(run.iter().map(|station| station.distance))?;
        let thickness = median(run.iter().map(|station| station.width))?;
        let width = STEP * run.len() as f32;
        let height = lowest.bottom + drop(lowest) - HALF_HAND.min(drop(lowest) / 2.0 + STEP);
        let centre = gun.point(lowest.offset, height, distance);
        let fits = drop(lowest) > MIN_LENGTH
            && (MIN_AHEAD..MAX_DISTANCE).contains(&distance)
            && (GIRTH.start..MAX_WIDTH).contains(&width)
            && (GIRTH.start..MAX_WIDTH).contains(&thickness);
        fits.then_some(Handle { centre, axis: gun.up, thickness, width })
    };
    let runs = underside.stations.chunk_by(|a, b| hangs(a) == hangs(b));
    runs.rev().filter(|run| hangs(&run[0])).filter_map(part).collect()
}
