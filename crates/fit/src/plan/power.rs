//! Seeds with the prop in the palm.

use glam::{Quat, Vec3};
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, awkwardness, diagonal};
use crate::{
    GraspKind,
    features::{Section, Trigger, aerial},
    geometry::{across, align, facing, ring, turn},
    holds::HALF_FIST,
};

/// A grip with more rake than this is the wrist of a stock, which crosses the palm at a slant.
const MAX_PISTOL_RAKE_DEGREES: f32 = 25.0;

impl Planner<'_> {
    /// The palm's skin, this far behind the knuckles.
    fn palm(&self, x: f32, z: f32) -> Vec3 {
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
            (0.6 * section.width.max(section.thickness)).min(70.0),
        );
        let seed = Seed::new(
            kind,
            template,
            self.palm(2.0, 4.0),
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
        let upright = self.up().filter(|up| up.dot(section.axis).abs() > 0.7);
        if let Some(headwards) =
            self.forward_along(section).or(upright).or_else(|| aerial(self.prop, section))
        {
            return headwards.dot(section.axis).signum();
        }
        if section.axis.y.abs() > 0.85 && self.prop.stands() {
            return section.axis.y.signum();
        }
        let along = self.prop.cloud().map(|(point, _)| point.dot(section.axis));
        let (low, high) = along
            .fold((f32::MAX, f32::MIN), |(low, high), point| (low.min(point), high.max(point)));
        let hand = section.centre.dot(section.axis);
        let weight = self.prop.centroid.dot(section.axis);
        // On a short prop the hand may be anywhere, so only the prop can say which end is its head.
        let lever = if high - low > 260.0 {
            (weight - hand) / 20.0
        } else {
            (weight - low.midpoint(high)) / (0.04 * (high - low))
        };
        let heavy = lever.clamp(-1.0, 1.0);
        let up = section.axis.y - 0.4 * section.axis.z;
        (if section.girth() < 52.0 { 1.8 * heavy + up } else { 0.6 * heavy + 1.3 * up })
            .clamp(-1.0, 1.0)
    }

    pub(super) fn wraps(&self, section: &Section) -> Vec<Seed> {
        let template = Template::wrap(section.girth());
        let leans = if section.girth() < 45.0 { [14.0, 26.0] } else { [4.0, 16.0] };
        let mut seeds = Vec::new();
        let along = self.thumbwards(section);
        for (section, thumbwards) in [(*section, along), (section.reversed(), -along)] {
            if thumbwards < -0.3 {
                continue;
            }
            let section = within_run(section);
            let side = self.palm_side(&section);
            let slides: &[f32] = if thumbwards < 0.3 { &[0.0] } else { &[0.0, -15.0, 15.0] };
            for roll in [0.0, -35.0, 35.0, -75.0, 75.0, 180.0f32] {
                let outwards = turn(section.axis, roll) * side;
                // A flat handle's broad side goes in the palm, and its edge under the fingers.
                let edge_on = (1.0 - section.thickness / section.width).max(0.0)
                    * outwards.dot(section.wide()).powi(2);
                let penalty =
                    50.0 * (1.0 - thumbwards) + (0.004 * roll * roll).min(45.0) + 50.0 * edge_on;
                for (slide, lean) in
                    slides.iter().flat_map(|&slide| leans.map(|lean| (slide, lean)))
                {
                    if slide == 0.0 || roll.abs() < 50.0 {
                        let seed = self.handle_seed(
                            GraspKind::Wrap,
                            &template,
                            &section.slid(slide),
                            outwards,
                            lean,
                        );
                        seeds.push(Seed {
                            penalty: penalty + 0.03 * slide * slide,
                            brim: brim(&section),
                            ..seed
                        });
                    }
                }
            }
        }
        seeds
    }

    /// The index finger goes on the trigger, or else straight along the frame above it.
    pub(super) fn pistol_grips(&self, trigger: &Trigger, on_trigger: bool) -> Vec<Seed> {
        let handle = trigger.handle;
        let right = trigger.forward.cross(handle.axis);
        let radius = self.tip_radius(Finger::Index);
        let (template, finger) = if on_trigger {
            (Template::PISTOL, trigger.point + trigger.normal * radius - right * 3.0)
        } else {
            let ahead = trigger.point + trigger.normal * 14.0 + handle.axis * 6.0;
            (Template::PISTOL.pointing(), ahead + right * (handle.thickness / 2.0 + radius))
        };
        let thumb = trigger.point
            - right * (handle.thickness / 2.0 + self.tip_radius(Finger::Thumb))
            - handle.axis * 3.0;
        let height = (trigger.point - handle.centre).dot(handle.axis);
        let rake = trigger.normal.angle_between(trigger.forward).to_degrees();
        let slant = (rake - MAX_PISTOL_RAKE_DEGREES).max(0.0);
        let template = template.slanted(slant);
        let leans = [8.0 + 0.8 * slant, 20.0 + 1.3 * slant];
        let mut seeds = Vec::new();
        for below in [26.0, 34.0, 42.0] {
            for (behind, lean) in
                [10.0, 25.0, 40.0].into_iter().flat_map(|behind| leans.map(|lean| (behind, lean)))
            {
                // The palm is a little behind the handle's side, so that the wrist is under the sights.
                let outwards = turn(handle.axis, -behind) * right;
                let seed = self.handle_seed(
                    GraspKind::Pistol,
                    &template,
                    &handle.slid(height - below - slant * (below - 18.0) / 30.0),
                    outwards,
                    lean,
                );
                let seed = seed
                    .aiming(Finger::Index, finger, Vec3::ZERO, if on_trigger { 1.5 } else { 0.3 })
                    .aiming(Finger::Thumb, thumb, trigger.normal, 0.25);
                seeds.push(Seed {
                    penalty: 0.03 * (behind - 25.0f32).powi(2) + 0.5 * (below - 26.0),
                    ..seed
                });
            }
        }
        seeds
    }

    /// The face that looks up or at the person stays free.
    pub(super) fn cradles(&self, section: &Section) -> Vec<Seed> {
        let face = facing(section.thin, Vec3::new(-0.1, 1.0, 0.7));
        let up = aerial(self.prop, section).unwrap_or(Vec3::new(-0.1, 1.0, -0.5));
        let upright = if section.axis.dot(up) < 0.0 { section.reversed() } else { *section };
        let section = within_run(upright);
        let top = upright.axis;
        let far = face.cross(top);
        let edge = |finger, side: f32| {
            section.centre + far * side * (section.width / 2.0 + self.tip_radius(finger))
        };
        let mut seeds = Vec::new();
        for (lean, tilt) in
            [10.0, 18.0, 26.0].into_iter().flat_map(|lean| [(lean, 0.0), (lean, 14.0)])
        {
            for slide in [-38.0, -26.0, -14.0] {
                let rotation = turn(top, -tilt) * align([Vec3::NEG_Y, diagonal(lean)], [face, top]);
                let anchor = self.palm(0.0, 0.5 * section.width - 40.0)
                    - Vec3::Y * (13.0 + section.thickness / 2.0);
                let mut seed = Seed::new(
                    GraspKind::Wrap,
                    &Template::CRADLE,
                    anchor,
                    rotation,
                    section.centre + top * slide * section.length() / 150.0,
                );
                for finger in [Finger::Middle, Finger::Ring, Finger::Little] {
                    seed = seed.aiming(finger, edge(finger, 1.0) + face * 5.0, top, 1.0);
                }
                let thumb = edge(Finger::Thumb, -1.0)
                    + face * 4.0
                    + top * (slide * section.length() / 150.0 + 76.0);
                seed = seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, 0.4);
                seeds.push(Seed {
                    handle: (section.centre, top),
                    penalty: 0.05 * (slide + 30.0f32).powi(2),
                    ..seed
                });
            }
        }
        seeds
    }

    pub(super) fn spheres(&self, section: &Section) -> Vec<Seed> {
        let diameter = section.girth();
        let template = Template::sphere(diameter);
        let anchor = self.palm(-4.0, 5.0 + 0.06 * (diameter - 65.0).clamp(0.0, 120.0));
        let clicked = if diameter > 135.0 {
            section.normal
        } else {
            (section.point - section.centre).normalize_or(section.normal)
        };
        // A bowl is cupped from below its side, wherever it was clicked.
        let clicked = if section.hollow {
            across(clicked, section.axis) * 0.7 - section.axis * 0.714
        } else {
            clicked
        };
        let mut seeds = Vec::new();
        for (spin, tilt) in
            spins(clicked, 10).flat_map(|spin| [0.0, 25.0, -20.0f32].map(|tilt| (spin, tilt)))
        {
            let rotation = spin * turn(Vec3::X, tilt);
            let outwards = rotation * Vec3::Y;
            let target = section.centre
                + outwards * self.prop.depth(section.centre, outwards, 0.65 * diameter);
            let seed = Seed::new(GraspKind::Sphere, &template, anchor, rotation, target);
            // Left to itself the thumb settles beside the index finger, where it opposes nothing.
            let across_from_fingers = rotation * Vec3::new(-0.62, -0.74, 0.26).normalize();
            let thumb = section.centre
                + across_from_fingers * (diameter / 2.0 + self.tip_radius(Finger::Thumb));
            let seed = if diameter < 90.0 && !section.hollow {
                seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, 0.05)
            } else {
                seed
            };
            let over_mouth = if section.hollow {
                40.0 * (1.0 - (rotation * Vec3::NEG_X).dot(section.axis))
            } else {
                0.0
            };
            let penalty = awkwardness(rotation) + 0.4 * tilt.abs() + over_mouth;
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
                self.palm(0.0, 5.0),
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
        spins(section.normal, 12).map(seed).collect()
    }
}

/// Palms whose backs face `outwards`, evenly turned about it.
fn spins(outwards: Vec3, count: usize) -> impl Iterator<Item = Quat> {
    ring(outwards, count)
        .map(move |thumb_side| align([Vec3::Y, Vec3::NEG_X], [outwards, thumb_side]))
}

/// The top of something too fat to close the hand round. Fingertips do not belong over it.
pub(super) fn brim(section: &Section) -> Option<(Vec3, Vec3)> {
    (section.hollow || section.thickness > 55.0)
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
        slide.min(section.ends[1] - HALF_FIST - 6.0)
    } else {
        slide
    })
}
