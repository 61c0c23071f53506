//! Seeds with a handle in the fist.

use glam::Vec3;

use super::{Planner, Seed, Template, diagonal};
use crate::{
    GraspKind,
    features::{Section, aerial},
    geometry::{align, turn},
    holds::HALF_FIST,
};

/// Where a handle rests on the palm: across it, and behind the knuckles.
const REST: [f32; 2] = [2.0, 4.0];
/// A handle's surface is looked for within this share of its width from its axis, and within this.
const MAX_RADIUS_SHARE: f32 = 0.6;
const MAX_RADIUS: f32 = 70.0;

/// Cosines within which a handle runs along a vessel's axis, and is upright.
const ALONG_VESSEL: f32 = 0.7;
const UPRIGHT: f32 = 0.85;
/// On a prop longer than this, the head is on the side of the hand that has the weight.
const MAX_SHORT_LENGTH: f32 = 260.0;
/// The centre of mass decides the head fully at this offset from the hand, or this share of the length from the middle.
const FULL_MASS_OFFSET: f32 = 20.0;
const FULL_MASS_OFFSET_SHARE: f32 = 0.04;
/// Where shape does not decide, the thumb points this way.
const USUAL_THUMB: Vec3 = Vec3::new(0.0, 1.0, -0.4);
/// How much the heavy end and that way count: under this girth, and over it.
const MAX_TOOL_GIRTH: f32 = 52.0;
const TOOL_WEIGHTS: [f32; 2] = [1.8, 1.0];
const BODY_WEIGHTS: [f32; 2] = [0.6, 1.3];
/// Within this of zero, the thumb may point either way.
const UNDECIDED: f32 = 0.3;

/// How far off square a handle crosses the palm, in degrees: under this girth, and over it.
const MAX_FIST_GIRTH: f32 = 45.0;
pub(super) const FIST_LEANS: [f32; 2] = [14.0, 26.0];
pub(super) const BODY_LEANS: [f32; 2] = [4.0, 16.0];
/// Degrees about the handle, the penalty of each squared, and the most that they cost.
const ROLLS: [f32; 6] = [0.0, -35.0, 35.0, -75.0, 75.0, 180.0];
const ROLL_PENALTY: f32 = 0.004;
const MAX_ROLL_PENALTY: f32 = 45.0;
/// Distances along the handle, which are tried within this roll, and the penalty of each unit squared.
const SLIDES: [f32; 3] = [0.0, -15.0, 15.0];
const MAX_SLID_ROLL: f32 = 50.0;
pub(super) const SLIDE_PENALTY: f32 = 0.03;
/// The penalties of a thumb whose way is undecided, and of a flat handle's edge in the palm.
const UNDECIDED_PENALTY: f32 = 50.0;
const EDGE_ON_PENALTY: f32 = 50.0;

/// A hand does not close round anything thicker, and keeps this far below its top.
const MAX_CLOSED_THICKNESS: f32 = 55.0;
const BELOW_BRIM: f32 = 6.0;

impl Planner<'_> {
    /// The palm's skin, this far behind the knuckles.
    pub(super) fn palm(&self, x: f32, z: f32) -> Vec3 {
        Vec3::new(x, -self.body.palm_depth, z)
    }

    /// The palm on the section's surface in the direction `outwards`, the thumb along the axis.
    pub(crate) fn handle_seed(
        &self,
        kind: GraspKind,
        template: &Template,
        section: &Section,
        outwards: Vec3,
        lean: f32,
    ) -> Seed {
        let rotation = align([Vec3::Y, diagonal(lean)], [outwards, section.axis]);
        let radius = self.prop.depth(
            section.centre,
            outwards,
            (MAX_RADIUS_SHARE * section.width.max(section.thickness)).min(MAX_RADIUS),
        );
        let seed = Seed::new(
            kind,
            template,
            self.palm(REST[0], REST[1]),
            rotation,
            section.centre + outwards * radius,
        );
        Seed { seated: true, handle: (section.centre, section.axis), ..seed }
    }

    /// From minus one to one: how much the thumb belongs along the axis. It points at a tool's
    /// heavy end, at a vessel's mouth or an aerial, and otherwise up.
    pub(super) fn thumbwards(&self, section: &Section) -> f32 {
        if section.hollow {
            return 1.0;
        }
        let upright = self.up().filter(|up| up.dot(section.axis).abs() > ALONG_VESSEL);
        if let Some(headwards) =
            self.forward_along(section).or(upright).or_else(|| aerial(self.prop, section))
        {
            return headwards.dot(section.axis).signum();
        }
        if section.axis.y.abs() > UPRIGHT && self.prop.stands() {
            return section.axis.y.signum();
        }
        let along = self.prop.cloud().map(|(point, _)| point.dot(section.axis));
        let (low, high) = along
            .fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let hand = section.centre.dot(section.axis);
        let weight = self.prop.centroid.dot(section.axis);
        // On a short prop the hand may be anywhere, so only the prop can say which end is its head.
        let lever = if high - low > MAX_SHORT_LENGTH {
            (weight - hand) / FULL_MASS_OFFSET
        } else {
            (weight - low.midpoint(high)) / (FULL_MASS_OFFSET_SHARE * (high - low))
        };
        let heavy = lever.clamp(-1.0, 1.0);
        let weights = if section.girth() < MAX_TOOL_GIRTH { TOOL_WEIGHTS } else { BODY_WEIGHTS };
        (weights[0] * heavy + weights[1] * section.axis.dot(USUAL_THUMB)).clamp(-1.0, 1.0)
    }

    pub(super) fn wraps(&self, section: &Section) -> Vec<Seed> {
        let template = Template::wrap(section.girth());
        let leans = if section.girth() < MAX_FIST_GIRTH { FIST_LEANS } else { BODY_LEANS };
        let mut seeds = Vec::new();
        let along = self.thumbwards(section);
        for (section, thumbwards) in [(*section, along), (section.reversed(), -along)] {
            if thumbwards < -UNDECIDED {
                continue;
            }
            let section = within_run(section);
            let side = self.palm_side(&section);
            let slides: &[f32] = if thumbwards < UNDECIDED { &[0.0] } else { &SLIDES };
            for roll in ROLLS {
                let outwards = turn(section.axis, roll) * side;
                // A flat handle's broad side goes in the palm, and its edge under the fingers.
                let edge_on = (1.0 - section.thickness / section.width).max(0.0)
                    * outwards.dot(section.wide()).powi(2);
                let penalty = UNDECIDED_PENALTY * (1.0 - thumbwards)
                    + (ROLL_PENALTY * roll * roll).min(MAX_ROLL_PENALTY)
                    + EDGE_ON_PENALTY * edge_on;
                for (slide, lean) in
                    slides.iter().flat_map(|&slide| leans.map(|lean| (slide, lean)))
                {
                    if slide == 0.0 || roll.abs() < MAX_SLID_ROLL {
                        let seed = self.handle_seed(
                            GraspKind::Wrap,
                            &template,
                            &section.slid(slide),
                            outwards,
                            lean,
                        );
                        seeds.push(Seed {
                            penalty: penalty + SLIDE_PENALTY * slide * slide,
                            brim: brim(&section),
                            ..seed
                        });
                    }
                }
            }
        }
        seeds
    }
}

/// The top of something too fat to close the hand round. Fingertips do not belong over it.
pub(super) fn brim(section: &Section) -> Option<(Vec3, Vec3)> {
    (section.hollow || section.thickness > MAX_CLOSED_THICKNESS)
        .then(|| (section.centre + section.axis * section.ends[1], section.axis))
}

/// Slides a section so that a fist on it stays on the stretch that has its shape.
pub(super) fn within_run(section: Section) -> Section {
    let [back, ahead] = section.run;
    let slide = if back + ahead < 2.0 * HALF_FIST {
        (ahead - back) / 2.0
    } else {
        0f32.max(HALF_FIST - back).min(ahead - HALF_FIST)
    };
    // A hand that is wide open has its thumb well above its index finger.
    section.slid(if brim(&section).is_some() {
        slide.min(section.ends[1] - HALF_FIST - BELOW_BRIM)
    } else {
        slide
    })
}
