//! Seeds with a slab in the palm, held by its edges.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, diagonal, power::within_run};
use crate::{
    GraspKind,
    features::{Section, aerial},
    geometry::{align, facing, turn},
};

/// Where shape does not decide, the free face looks the first way and the top points the second.
const USUAL_FACE: Vec3 = Vec3::new(-0.1, 1.0, 0.7);
const USUAL_TOP: Vec3 = Vec3::new(-0.1, 1.0, -0.5);
/// Degrees by which the slab lies off square across the palm, and is tilted out of it.
const LEANS: [f32; 3] = [10.0, 18.0, 26.0];
const TILT: f32 = 14.0;
/// Places along a slab of the usual length, the best place, and the penalty of each unit from it squared.
const USUAL_LENGTH: f32 = 150.0;
const SLIDES: [f32; 3] = [-38.0, -26.0, -14.0];
const BEST_SLIDE: f32 = -30.0;
const SLIDE_PENALTY: f32 = 0.05;
/// The slab's far edge is this far beyond the knuckles, and its back this far off the palm.
const FAR_EDGE: f32 = 40.0;
const PALM_GAP: f32 = 13.0;
/// How far the tips come round the edges towards the face.
const FINGER_OVERLAP: f32 = 5.0;
const THUMB_OVERLAP: f32 = 4.0;
/// How far up the edge from the palm the thumb tip's target is, and that target's weight.
const THUMB_RISE: f32 = 76.0;
const THUMB_WEIGHT: f32 = 0.4;

impl Planner<'_> {
    /// The face that looks up or at the person stays free.
    pub(super) fn cradles(&self, section: &Section) -> Vec<Seed> {
        let face = facing(section.thin, USUAL_FACE);
        let up = aerial(self.prop, section).unwrap_or(USUAL_TOP);
        let upright = if section.axis.dot(up) < 0.0 { section.reversed() } else { *section };
        let section = within_run(upright);
        let top = upright.axis;
        let far = face.cross(top);
        let edge = |finger, side: f32| {
            section.centre + far * side * (section.width / 2.0 + self.tip_radius(finger))
        };
        let mut seeds = Vec::new();
        for (lean, tilt) in LEANS.into_iter().flat_map(|lean| [(lean, 0.0), (lean, TILT)]) {
            for slide in SLIDES {
                let rotation = turn(top, -tilt) * align([Vec3::NEG_Y, diagonal(lean)], [face, top]);
                let anchor = self.palm(0.0, 0.5 * section.width - FAR_EDGE)
                    - Vec3::Y * (PALM_GAP + section.thickness / 2.0);
                let mut seed = Seed::new(
                    GraspKind::Wrap,
                    &Template::CRADLE,
                    anchor,
                    rotation,
                    section.centre + top * slide * section.length() / USUAL_LENGTH,
                );
                for finger in [Finger::Middle, Finger::Ring, Finger::Little] {
                    seed = seed.aiming(finger, edge(finger, 1.0) + face * FINGER_OVERLAP, top, 1.0);
                }
                let thumb = edge(Finger::Thumb, -1.0)
                    + face * THUMB_OVERLAP
                    + top * (slide * section.length() / USUAL_LENGTH + THUMB_RISE);
                seed = seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, THUMB_WEIGHT);
                seeds.push(Seed {
                    handle: (section.centre, top),
                    penalty: SLIDE_PENALTY * (slide - BEST_SLIDE).powi(2),
                    ..seed
                });
            }
        }
        seeds
    }
}
