//! The supporting hand palm up under a long gun, with the thumb on the near side and the fingers
//! on the far side.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::gun::Gun;
use super::style::{HALF_HAND, MAX_DISTANCE, Pair};
use super::underside::{STEP, Underside, median};
use crate::geometry::{least, turn};
use crate::plan::{Seed, Template, pulls};

#[rustfmt::skip]
const FORE_END: Template = Template::new(
    [-2.0, 12.0, 4.0, 8.0, 10.0],
    [[0.0, 28.0, 42.0], [0.0, 38.0, 48.0], [2.0, 46.0, 50.0], [3.0, 52.0, 46.0]],
    8.0,
    pulls(4, [0.4, 0.7, 1.0], [0.3, 1.5], [1.0, 0.7, 0.3]),
);

// Lengths are in work units.
/// A gun that reaches less far ahead of the grip is a pistol.
const MIN_REACH: f32 = 255.0;
/// A gun with no stock that reaches less far is a pistol, unless it has a good fore-end.
const MAX_PISTOL_REACH: f32 = 380.0;
/// What is narrower is a bare barrel.
const MIN_WIDTH: f32 = 26.0;
/// A pump or a handguard is at least this wide, and is preferred to the tubes beside it.
const USUAL_WIDTH: f32 = 38.0;
/// What is wider does not go between the thumb and the fingers.
const MAX_WIDTH: f32 = 75.0;
/// How far ahead of the first hand the second is comfortable.
const USUAL_DISTANCE: f32 = 310.0;
/// What hangs this far under the fore-end is a magazine or the like.
const MIN_MAGAZINE_DROP: f32 = 22.0;
/// The room that the heel of the hand and the wrist need behind the palm.
const WRIST_ROOM: f32 = 32.0;
/// A click further above the underside is on a scope or a carrying handle.
const MAX_CLICK_HEIGHT: f32 = 95.0;
/// A place with more obstruction than this is cramped. Units of energy.
const MAX_OBSTRUCTION: f32 = 70.0;

/// A place under a barrel.
#[derive(Clone, Copy, Debug)]
pub(super) struct ForeEnd {
    pub underside: Vec3,
    /// Whether a hand has to share it with a magazine, a guard or a step.
    pub is_cramped: bool,
    /// How far it is ahead of the grip.
    distance: f32,
    /// Along the underside, towards the muzzle.
    axis: Vec3,
    /// Towards the supporting arm's side.
    right: Vec3,
    width: f32,
}

impl Pair<'_> {
    /// The two best places, or none on a pistol.
    pub(super) fn fore_ends(&self, gun: &Gun, underside: &Underside) -> Vec<ForeEnd> {
        if gun.reach < MIN_REACH {
            return Vec::new();
        }
        let nearest = self.first.extent(gun.origin, gun.forward, 2.0 * HALF_HAND) + HALF_HAND;
        let furthest = MAX_DISTANCE.min(gun.reach - HALF_HAND);
        let is_long = gun.has_stock || gun.reach > MAX_PISTOL_REACH;
        let mut places: Vec<(f32, ForeEnd)> = (underside.between(nearest, furthest))
            .filter_map(|station| fore_end(gun, underside, station.distance))
            .filter(|place| is_long || place.width >= MIN_WIDTH && !place.is_cramped)
            .map(|place| (cost(gun, underside, place.distance), place))
            .collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut places = places.into_iter().map(|(_, place)| place);
        let Some(best) = places.next() else { return Vec::new() };
        let other = places.find(|other| (other.distance - best.distance).abs() > HALF_HAND);
        [best].into_iter().chain(other).collect()
    }

    /// The best place that is within half a hand of a click ahead of the first hand.
    pub(super) fn fore_end_at(&self, gun: &Gun, click: Vec3) -> Option<ForeEnd> {
        let clicked = (click - gun.origin).dot(gun.forward);
        let margin = 3.0 * HALF_HAND;
        let underside = Underside::read(self.prop, gun, clicked - margin, clicked + margin);
        let distances = underside.under_hand(clicked).map(|station| station.distance);
        let distance = least(distances, |&distance| {
            obstruction(&underside, distance) + 0.05 * (distance - clicked).powi(2)
        })?;
        let place = fore_end(gun, &underside, distance)?;
        let offset = click - place.underside;
        let is_there =
            offset.dot(gun.up) < MAX_CLICK_HEIGHT && offset.dot(gun.right).abs() < MAX_WIDTH;
        (clicked > HALF_HAND && is_there).then_some(place)
    }

    pub(super) fn fore_end_seeds(&self, fore_end: &ForeEnd) -> Vec<Seed> {
        /// How far the palm is rolled towards its own side. Less brings the wrist down. Degrees.
        const ROLLS: [f32; 3] = [-10.0, -22.0, 2.0];
        /// How far off square the barrel crosses the palm. Degrees.
        const LEANS: [f32; 2] = [42.0, 30.0];
        /// How far the knuckles are moved along the barrel, and towards the far side.
        const SHIFTS: [(f32, f32); 4] = [(0.0, 0.0), (0.0, 12.0), (14.0, 6.0), (-14.0, 6.0)];
        let &ForeEnd { underside, axis, right, width, .. } = fore_end;
        let up = right.cross(axis);
        let radius = width.max(MIN_WIDTH) / 2.0;
        let centre = underside + up * radius;
        let thumb = centre + right * (width / 2.0 + self.tip_radius(Finger::Thumb)) + up * 6.0;
        let mut seeds = Vec::new();
        for (roll, lean) in ROLLS.into_iter().flat_map(|roll| LEANS.map(|lean| (roll, lean))) {
            for (slide, shift) in SHIFTS {
                let outwards = turn(axis, -roll) * -up;
                let middle = centre + axis * slide;
                let target = middle + outwards * radius - right * shift;
                let seed = self.wrap_seed(&FORE_END, (middle, axis), target, outwards, lean);
                let penalty =
                    0.02 * (roll - ROLLS[0]).powi(2) + (LEANS[0] - lean) + 0.04 * slide * slide;
                let seed = Seed { penalty, squeezes: width < MAX_WIDTH, ..self.approached(seed) };
                seeds.push(seed.aiming(Finger::Thumb, thumb, axis, 0.15));
            }
        }
        seeds
    }
}

fn fore_end(gun: &Gun, underside: &Underside, distance: f32) -> Option<ForeEnd> {
    /// The tangent of the steepest underside that the palm follows.
    const MAX_SLOPE: f32 = 0.25;
    let held = underside.under_hand(distance);
    let bottom = median(held.clone().map(|station| station.bottom))?;
    let offset = median(held.clone().map(|station| station.offset))?;
    let width = median(held.clone().map(|station| station.width))?;
    let steps = held.clone().zip(held.skip(1));
    let slope = median(steps.map(|(a, b)| (b.bottom - a.bottom) / (b.distance - a.distance)))?;
    Some(ForeEnd {
        underside: gun.point(offset, bottom, distance),
        is_cramped: obstruction(underside, distance) > MAX_OBSTRUCTION,
        distance,
        axis: (gun.forward + gun.up * slope.clamp(-MAX_SLOPE, MAX_SLOPE)).normalize(),
        right: gun.right,
        width,
    })
}

/// How much steps in the underside, and things that hang from it, are in the way of a hand.
fn obstruction(underside: &Underside, distance: f32) -> f32 {
    let bottoms = underside.under_hand(distance).map(|station| station.bottom);
    let level = median(bottoms.clone()).unwrap_or(0.0);
    let unevenness: f32 = bottoms.clone().map(|bottom| (bottom - level).abs().min(30.0)).sum();
    let missing = (2.0 * HALF_HAND / STEP - bottoms.count() as f32).max(0.0);
    let heel = distance - HALF_HAND;
    let at_wrist = (underside.between(heel - WRIST_ROOM, heel))
        .filter(|station| station.bottom < level - MIN_MAGAZINE_DROP);
    let hanging = (underside.drop(distance, level) - MIN_MAGAZINE_DROP).max(0.0);
    0.8 * unevenness + 25.0 * missing + 15.0 * at_wrist.count() as f32 + 4.0 * hanging
}

/// How unlike a fore-end the gun is at a distance ahead of the grip, in units of energy.
fn cost(gun: &Gun, underside: &Underside, distance: f32) -> f32 {
    let held = underside.under_hand(distance);
    let level = median(held.clone().map(|station| station.bottom)).unwrap_or(0.0);
    let misfits =
        held.map(|station| (station.width - station.width.clamp(USUAL_WIDTH, MAX_WIDTH)).abs());
    let usual = USUAL_DISTANCE.min(0.7 * gun.reach);
    let is_behind_magazine = (underside.between(distance + HALF_HAND, usual + HALF_HAND))
        .any(|station| station.bottom < level - MIN_MAGAZINE_DROP);
    obstruction(underside, distance)
        + 0.7 * misfits.sum::<f32>()
        + 0.003 * (distance - usual).powi(2)
        + if is_behind_magazine { 80.0 } else { 0.0 }
}
