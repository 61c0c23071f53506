//! Seeds with the hand spread over a ball or a bowl, or flat against a prop.

use glam::{Quat, Vec3};
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, awkwardness, power::brim};
use crate::{
    GraspKind,
    features::Section,
    geometry::{across, align, ring, turn},
};

/// How many ways the hand is turned about the surface's normal.
const SPHERE_SPINS: usize = 10;
const FLAT_SPINS: usize = 12;
/// Degrees by which the palm is tilted over a ball, and the penalty of each.
const TILTS: [f32; 3] = [0.0, 25.0, -20.0];
const TILT_PENALTY: f32 = 0.4;
/// Where a prop rests on the palm: behind the knuckles, and for a ball towards the thumb.
const REST_BEHIND: f32 = 5.0;
const BALL_ACROSS: f32 = -4.0;
/// Between these diameters, a ball rests further back by this share of its extra diameter.
const DIAMETER_RANGE: [f32; 2] = [65.0, 185.0];
const REST_GAIN: f32 = 0.06;
/// The middle of anything larger than this is not known.
const MAX_MEASURED_DIAMETER: f32 = 135.0;
/// The surface is looked for within this share of the diameter from the middle.
const MAX_RADIUS_SHARE: f32 = 0.65;
/// The direction from a bowl's centre to the palm: outwards, and down.
const BOWL_DIRECTION: [f32; 2] = [0.7, 0.714];
/// A ball under this diameter gets a thumb target: its direction from the centre in the palm's frame, and its weight.
const MAX_OPPOSED_DIAMETER: f32 = 90.0;
const THUMB_DIRECTION: Vec3 = Vec3::new(-0.62, -0.74, 0.26);
const THUMB_WEIGHT: f32 = 0.05;
/// The penalty of a thumb that points level, and not to a bowl's mouth.
const LEVEL_THUMB_PENALTY: f32 = 40.0;

impl Planner<'_> {
    pub(super) fn spheres(&self, section: &Section) -> Vec<Seed> {
        let diameter = section.girth();
        let template = Template::sphere(diameter);
        let extra = diameter.clamp(DIAMETER_RANGE[0], DIAMETER_RANGE[1]) - DIAMETER_RANGE[0];
        let anchor = self.palm(BALL_ACROSS, REST_BEHIND + REST_GAIN * extra);
        let clicked = if diameter > MAX_MEASURED_DIAMETER {
            section.normal
        } else {
            (section.point - section.centre).normalize_or(section.normal)
        };
        // A bowl is cupped from below its side, wherever it was clicked.
        let clicked = if section.hollow {
            across(clicked, section.axis) * BOWL_DIRECTION[0] - section.axis * BOWL_DIRECTION[1]
        } else {
            clicked
        };
        let mut seeds = Vec::new();
        for (spin, tilt) in
            spins(clicked, SPHERE_SPINS).flat_map(|spin| TILTS.map(|tilt| (spin, tilt)))
        {
            let rotation = spin * turn(Vec3::X, tilt);
            let outwards = rotation * Vec3::Y;
            let target = section.centre
                + outwards * self.prop.depth(section.centre, outwards, MAX_RADIUS_SHARE * diameter);
            let seed = Seed::new(GraspKind::Sphere, &template, anchor, rotation, target);
            // Left to itself the thumb settles beside the index finger, where it opposes nothing.
            let across_from_fingers = rotation * THUMB_DIRECTION.normalize();
            let thumb = section.centre
                + across_from_fingers * (diameter / 2.0 + self.tip_radius(Finger::Thumb));
            let seed = if diameter < MAX_OPPOSED_DIAMETER && !section.hollow {
                seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, THUMB_WEIGHT)
            } else {
                seed
            };
            let over_mouth = if section.hollow {
                LEVEL_THUMB_PENALTY * (1.0 - (rotation * Vec3::NEG_X).dot(section.axis))
            } else {
                0.0
            };
            let penalty = awkwardness(rotation) + TILT_PENALTY * tilt.abs() + over_mouth;
            seeds.push(Seed {
                seated: true,
                handle: (section.centre, clicked),
                penalty,
                brim: brim(section).filter(|_| section.hollow),
                ..seed
            });
        }
        seeds
    }

    pub(super) fn supports(&self, section: &Section) -> Vec<Seed> {
        let seed = |rotation: Quat| {
            let seed = Seed::new(
                GraspKind::FlatSupport,
                &Template::FLAT,
                self.palm(0.0, REST_BEHIND),
                rotation,
                section.point,
            );
            Seed {
                seated: true,
                handle: (section.point, section.normal),
                penalty: 2.0 * awkwardness(rotation),
                ..seed
            }
        };
        spins(section.normal, FLAT_SPINS).map(seed).collect()
    }
}

/// Palms whose backs face `outwards`, evenly turned about it.
fn spins(outwards: Vec3, count: usize) -> impl Iterator<Item = Quat> {
    ring(outwards, count)
        .map(move |thumb_side| align([Vec3::Y, Vec3::NEG_X], [outwards, thumb_side]))
}
