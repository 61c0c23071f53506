//! The places of a profile that a fist could close round.

use std::f32::consts::PI;

use glam::Vec2;

use super::Profile;
use crate::geometry::least;

/// Half a bar's width in the profile, and its thickness through it, in work units.
const RADII: std::ops::Range<f32> = 9.0..42.0;
const THICKNESSES: std::ops::Range<f32> = 14.0..75.0;
/// Where a bar is looked at, in work units along it.
const STATIONS: [f32; 6] = [-30.0, -20.0, -10.0, 10.0, 20.0, 30.0];
/// How far from a bar's side there must be room for a finger, in work units.
const FINGER_ROOM: f32 = 9.0;
/// Bars are no nearer to each other than this, in work units.
const SPACING: f32 = 6.0;
const DIRECTIONS: usize = 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bar {
    pub centre: Vec2,
    /// Either way along it.
    pub axis: Vec2,
    pub radius: f32,
    pub thickness: f32,
    /// Zero for a straight bar with room on both sides, up to about two.
    pub flaws: f32,
}

impl Bar {
    pub fn all(profile: &Profile) -> Vec<Self> {
        let mut bars: Vec<Self> = Vec::new();
        for centre in profile.filled() {
            let fits = RADII.contains(&profile.inset(centre))
                && THICKNESSES.contains(&profile.thickness(centre));
            if fits
                && is_on_ridge(profile, centre)
                && bars.iter().rev().all(|bar| bar.centre.distance(centre) >= SPACING)
            {
                let angles = (0..DIRECTIONS).map(|step| PI * step as f32 / DIRECTIONS as f32);
                let turned = angles.map(|angle| Self::at(profile, centre, Vec2::from_angle(angle)));
                bars.extend(least(turned, |bar| bar.flaws));
            }
        }
        bars.retain(|bar| bar.flaws < 0.8);
        bars
    }

    fn at(profile: &Profile, centre: Vec2, axis: Vec2) -> Self {
        let radius = profile.inset(centre);
        let mut flaws = 0.0;
        for station in STATIONS {
            let middle = centre + axis * station;
            flaws += (1.0 - profile.inset(middle) / radius).clamp(0.0, 1.0);
            for side in [axis.perp(), -axis.perp()] {
                let room = -profile.inset(middle + side * (radius + FINGER_ROOM));
                flaws += 0.5 * (0.5 - room / (2.0 * FINGER_ROOM)).clamp(0.0, 1.0);
            }
        }
        let flaws = flaws / STATIONS.len() as f32;
        Self { centre, axis, radius, thickness: profile.thickness(centre), flaws }
    }

    /// How far it goes on in a direction before it ends or widens into something else.
    pub fn run(&self, profile: &Profile, direction: Vec2) -> f32 {
        const STEP: f32 = 4.0;
        let mut centre = self.centre;
        let mut distance = 0.0;
        while distance < 300.0 {
            centre += direction * STEP;
            let shifted = [0.0, -1.5, 1.5].map(|shift| centre + direction.perp() * shift);
            centre = least(shifted, |point| -profile.inset(*point)).unwrap_or(centre);
            let sides = [direction.perp(), -direction.perp()];
            let width: f32 = sides.iter().map(|&side| profile.run(centre, side, 150.0)).sum();
            if !profile.is_filled(centre) || width > 3.2 * self.radius + 6.0 {
                break;
            }
            distance += STEP;
        }
        distance
    }
}

/// Whether the outline is about as far off on two opposite sides.
fn is_on_ridge(profile: &Profile, point: Vec2) -> bool {
    let limit = profile.inset(point) - 0.8 * profile.cell;
    [Vec2::X, Vec2::Y, Vec2::ONE, Vec2::new(1.0, -1.0)].into_iter().any(|way| {
        let step = way * 2.0 * profile.cell;
        profile.inset(point + step).max(profile.inset(point - step)) < limit
    })
}
