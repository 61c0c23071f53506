//! The supporting hand round the first: its palm on the free side of the grip, and its fingers over
//! the first hand's.

use gripwright_runtime::{Finger, Joint};

use super::style::Pair;
use crate::geometry::{across, turn};
use crate::plan::{Seed, Template, pulls};

#[rustfmt::skip]
const CUP: Template = Template::new(
    [-16.0, -14.0, -16.0, 4.0, -2.0],
    [[-3.0, 44.0, 50.0], [0.0, 46.0, 52.0], [2.0, 46.0, 50.0], [4.0, 44.0, 42.0]],
    6.0,
    pulls(4, [0.5, 0.8, 1.0], [0.2, 0.8], [0.6, 0.6, 0.6]),
)
.stiff(1.5);

/// How far the knuckles are behind the front of the first hand's fingers. Work units.
const SETBACKS: [f32; 3] = [16.0, 6.0, 26.0];
/// How far the middle of the hand is below the first hand's middle finger. Work units.
const DROPS: [f32; 3] = [32.0, 42.0, 54.0];
/// How far off square the grip crosses the palm. Less points the fingers down. Degrees.
const LEANS: [f32; 2] = [2.0, -10.0];
/// How far the wrist swings out, away from the first hand's. Degrees.
const YAWS: [f32; 2] = [4.0, 16.0];
/// The rake of grip that the leans are for, in degrees, and the share of any more that the hand
/// does not follow, which keeps its wrist under the sights.
const USUAL_RAKE: f32 = 16.0;
const RAKE_RELIEF: f32 = 0.7;
/// From the first hand's middle finger to the frame above the guard, forward and up. Work units.
const THUMB_ON_FRAME: [f32; 2] = [28.0, 44.0];

impl Pair<'_> {
    pub(super) fn cup_seeds(&self) -> Vec<Seed> {
        let first = &self.first;
        // A first hand that is the wrong way round on a gun leaves the other side free.
        let gun = self.gun.filter(|gun| gun.right.dot(first.back()) < 0.0);
        let right = gun.map_or_else(|| across(-first.back(), first.axis), |gun| gun.right);
        let axis = across(first.axis, right);
        let forward = axis.cross(right);
        let top_finger = first.lower_fingers.first().copied().unwrap_or(Finger::Middle);
        let top = first.joint(top_finger.phalanges()[1]);
        let centre = first.handle.map_or(first.fist, |handle| handle.centre);
        let centre = centre + axis * (top - centre).dot(axis);
        let front = first.extent(centre - axis * 12.0, forward, 18.0);
        let side = first.extent(centre - axis * 12.0, right, 24.0);
        let rake = gun.map_or(USUAL_RAKE, |gun| axis.dot(gun.forward).asin().to_degrees());
        let relief = RAKE_RELIEF * (rake - USUAL_RAKE).max(0.0);
        // With no frame to lie along, the thumb lies on the first hand's, and so keeps off a blade.
        let thumb = gun.map_or(first.joint(Joint::ThumbDistal), |gun| {
            top + gun.forward * THUMB_ON_FRAME[0] + gun.up * THUMB_ON_FRAME[1]
        });

        let mut seeds = Vec::new();
        for (setback, drop) in SETBACKS.into_iter().flat_map(|back| DROPS.map(|drop| (back, drop)))
        {
            for (lean, yaw) in LEANS.into_iter().flat_map(|lean| YAWS.map(|yaw| (lean, yaw))) {
                let middle = centre - axis * drop;
                let target = middle + forward * (front - setback) + right * side;
                let outwards = turn(axis, yaw) * right;
                let seed = self.wrap_seed(&CUP, (middle, axis), target, outwards, lean + relief);
                let penalty = 0.05 * (setback - SETBACKS[0]).powi(2) + 1.5 * (drop - DROPS[0]);
                let seed = Seed { squeezes: false, penalty, ..self.approached(seed) };
                seeds.push(seed.aiming(Finger::Thumb, thumb, right, 0.25));
            }
        }
        seeds
    }
}
