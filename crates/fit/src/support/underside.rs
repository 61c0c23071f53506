//! The profile of a gun's underside, ahead of its grip.

use super::gun::Gun;
use super::style::HALF_HAND;
use crate::space::Prop;

// Lengths are in work units.
/// How far apart the underside is measured.
pub(super) const STEP: f32 = 8.0;
/// How far a step in the underside is looked for, to either side of a station.
const STEP_SEARCH: f32 = 88.0;

/// The gun's cross-section at one distance ahead of the grip.
#[derive(Clone, Copy)]
pub(super) struct Station {
    pub distance: f32,
    /// The underside's height above the middle of the grip.
    pub bottom: f32,
    /// How far the middle is to the right.
    pub offset: f32,
    /// Just above the underside.
    pub width: f32,
}

pub(super) struct Underside {
    /// From the grip forwards. There are none where the gun has nothing.
    pub stations: Vec<Station>,
    /// How far the muzzle is ahead of the grip.
    reach: f32,
}

impl Underside {
    pub fn read(prop: &Prop, gun: &Gun, from: f32, to: f32) -> Self {
        let distances = (0..=((to - from) / STEP) as usize).map(|step| from + STEP * step as f32);
        let stations = distances.filter_map(|distance| station(prop, gun, distance));
        Self { stations: stations.collect(), reach: gun.reach }
    }

    pub fn between(&self, from: f32, to: f32) -> impl Iterator<Item = &Station> + Clone {
        self.stations.iter().filter(move |station| (from..=to).contains(&station.distance))
    }

    pub fn under_hand(&self, distance: f32) -> impl Iterator<Item = &Station> + Clone {
        self.between(distance - HALF_HAND, distance + HALF_HAND)
    }

    /// How far a height at a distance is below the underside both behind it and ahead of it, as the
    /// end of a magazine is.
    pub fn drop(&self, distance: f32, bottom: f32) -> f32 {
        let top = |from: f32, to: f32| {
            self.between(from, to).map(|station| station.bottom).fold(bottom, f32::max)
        };
        let behind = top(distance - STEP_SEARCH, distance);
        let is_at_muzzle = distance + STEP_SEARCH > self.reach;
        let ahead = if is_at_muzzle { behind } else { top(distance, distance + STEP_SEARCH) };
        behind.min(ahead) - bottom
    }
}

fn station(prop: &Prop, gun: &Gun, distance: f32) -> Option<Station> {
    const BELOW: f32 = 300.0;
    const ASIDE: f32 = 70.0;
    const OFFSETS: [f32; 5] = [-12.0, -6.0, 0.0, 6.0, 12.0];
    const HEIGHTS: [f32; 4] = [3.0, 10.0, 18.0, 28.0];
    let bottoms = OFFSETS.into_iter().filter_map(|right| {
        let hit = prop.cast(gun.point(right, -BELOW, distance), gun.up, 2.0 * BELOW)?;
        Some(hit.distance - BELOW)
    });
    let bottom = bottoms.reduce(f32::min)?;
    let [left, right] = [-1.0, 1.0].map(|side| {
        let hits = HEIGHTS.into_iter().filter_map(|height| {
            let origin = gun.point(side * ASIDE, bottom + height, distance);
            prop.cast(origin, -side * gun.right, 2.0 * ASIDE)
        });
        hits.map(|hit| ASIDE - hit.distance).reduce(f32::max).unwrap_or(0.0)
    });
    Some(Station { distance, bottom, offset: (right - left) / 2.0, width: left + right })
}

pub(super) fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}
