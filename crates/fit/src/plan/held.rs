//! Seeds for a hold that was read from the whole prop.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{
    Planner, Seed, Template,
    power::{BODY_LEANS, FIST_LEANS, SLIDE_PENALTY, brim, within_run},
};
use crate::{
    GraspKind,
    features::{Section, Trigger},
    geometry::{across, turn},
    holds::{HALF_FIST, Hold, HoldStyle, Terms},
};

/// Degrees about the handle from the palm on its side, each with its penalty. The palm is a little
/// behind a tool, so that the edge lines up with the middle knuckles.
const FIXED_ROLLS: [(f32, f32); 3] = [(-15.0, 0.0), (5.0, 8.0), (-35.0, 8.0)];
const FREE_ROLLS: [(f32, f32); 5] =
    [(0.0, 0.0), (-45.0, 6.0), (45.0, 6.0), (180.0, 3.0), (90.0, 12.0)];
/// A carried prop hangs in the fingers, with the palm beside its handle or over it.
const CARRY_ROLLS: [(f32, f32); 3] = [(0.0, 0.0), (-25.0, 8.0), (20.0, 8.0)];
/// Distances along the handle.
const SLIDES: [f32; 3] = [0.0, -12.0, 12.0];
const CARRY_SLIDES: [f32; 3] = [0.0, -24.0, 24.0];
/// How far off square a handle crosses the palm, in degrees.
const THUMB_ALONG_LEANS: [f32; 2] = [30.0, 42.0];
const CARRY_LEANS: [f32; 2] = [0.0, 12.0];
const PAD_LEANS: [f32; 2] = [34.0, 48.0];
/// The palm is beside a remote or a gamepad, and a little under it.
const PAD_ROLLS: [(f32, f32); 3] = [(20.0, 0.0), (0.0, 4.0), (40.0, 4.0)];
const PAD_AIM_WEIGHT: f32 = 0.6;

impl Planner<'_> {
    pub(super) fn held(&self, hold: &Hold) -> Vec<Seed> {
        let handle = hold.handle;
        let wrap = Template::wrap(handle.girth());
        let rolls: &[_] = if hold.ahead.is_some() { &FIXED_ROLLS } else { &FREE_ROLLS };
        let seeds = match hold.style {
            HoldStyle::Fist => self.round_handle(hold, &wrap, rolls, FIST_LEANS),
            HoldStyle::ThumbAlong => {
                let template = wrap.slanted(THUMB_ALONG_LEANS[0] - 20.0);
                let seeds = self.round_handle(hold, &template, rolls, THUMB_ALONG_LEANS);
                seeds.into_iter().map(|seed| self.with_thumb_along(seed, &handle)).collect()
            }
            HoldStyle::Body => {
                let hold = Hold { handle: within_run(handle), ..*hold };
                let seeds = self.round_handle(&hold, &wrap, rolls, BODY_LEANS);
                seeds.into_iter().map(|seed| Seed { brim: brim(&hold.handle), ..seed }).collect()
            }
            HoldStyle::Flat => self.supports(&handle),
            HoldStyle::Carry => self.carries(hold),
            HoldStyle::Pad { thumb, index, .. } => self.pad_grips(hold, thumb, index),
            HoldStyle::Scissors(loops) => self.scissor_grips(&handle, loops),
            HoldStyle::Controller(trigger, control) => self.controller_grips(&trigger, control),
        };
        seeds.into_iter().map(|seed| Seed { kind: hold.kind(), ..seed }).collect()
    }

    /// A hold of the kind that was asked for, on a part where none was read.
    pub(super) fn hold_as(&self, kind: GraspKind, section: Section) -> Hold {
        let handle =
            within_run(if self.thumbwards(&section) < 0.0 { section.reversed() } else { section });
        let (ahead, style) = match kind {
            GraspKind::Carry => (across(Vec3::NEG_Y, handle.axis), HoldStyle::Carry),
            _ => (handle.axis.cross(across(handle.normal, handle.axis)), HoldStyle::ThumbAlong),
        };
        let height =
            self.prop.depth(handle.centre, -ahead, handle.width) + self.tip_radius(Finger::Thumb);
        let thumb = handle.centre + handle.axis * HALF_FIST - ahead * height;
        let pad = HoldStyle::Pad { thumb, index: None, only_for: None };
        let style = if kind == GraspKind::Controller { pad } else { style };
        Hold { handle, ahead: Some(ahead), style, terms: Terms::NONE }
    }

    /// The thumb may be towards either end.
    fn carries(&self, hold: &Hold) -> Vec<Seed> {
        let wrap = Template::wrap(hold.handle.girth());
        let either_way =
            [hold.handle, hold.handle.reversed()].map(|handle| Hold { handle, ..*hold });
        either_way
            .iter()
            .flat_map(|hold| self.round_handle(hold, &wrap, &CARRY_ROLLS, CARRY_LEANS))
            .collect()
    }

    fn pad_grips(&self, hold: &Hold, thumb: Vec3, index: Option<Vec3>) -> Vec<Seed> {
        let template = index.map_or(Template::wrap(hold.handle.girth()), |_| Template::PISTOL);
        let template = template.slanted(PAD_LEANS[0] - 20.0);
        let aimed = |seed: Seed| {
            let seed = Seed {
                squeezes: false,
                ..seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, PAD_AIM_WEIGHT)
            };
            index.into_iter().fold(seed, |seed, index| {
                seed.aiming(Finger::Index, index, Vec3::ZERO, PAD_AIM_WEIGHT)
            })
        };
        self.round_handle(hold, &template, &PAD_ROLLS, PAD_LEANS).into_iter().map(aimed).collect()
    }

    fn round_handle(
        &self,
        hold: &Hold,
        template: &Template,
        rolls: &[(f32, f32)],
        leans: [f32; 2],
    ) -> Vec<Seed> {
        let handle = &hold.handle;
        let side =
            across(hold.ahead.map_or(handle.thin, |ahead| ahead.cross(handle.axis)), handle.axis);
        let mut seeds = Vec::new();
        for &(roll, penalty) in rolls {
            let outwards = turn(handle.axis, roll) * side;
            for &slide in if hold.kind() == GraspKind::Carry { &CARRY_SLIDES } else { &SLIDES } {
                for lean in leans {
                    let seed = self.handle_seed(
                        GraspKind::Wrap,
                        template,
                        &handle.slid(slide),
                        outwards,
                        lean,
                    );
                    seeds.push(Seed { penalty: penalty + SLIDE_PENALTY * slide * slide, ..seed });
                }
            }
        }
        seeds
    }

    /// The thumb's pad lies on the handle's back, anywhere along it.
    fn with_thumb_along(&self, seed: Seed, handle: &Section) -> Seed {
        let outwards = across(seed.goal.work_from_palm.rotation * Vec3::Y, handle.axis);
        let back = outwards.cross(handle.axis);
        let height = self.prop.depth(handle.centre, back, handle.width);
        let thumb = handle.centre + back * (height + self.tip_radius(Finger::Thumb));
        seed.aiming(Finger::Thumb, thumb, handle.axis, 0.2)
    }

    fn controller_grips(&self, trigger: &Trigger, control: Vec3) -> Vec<Seed> {
        let up = (trigger.handle.axis * 0.5 - trigger.forward).normalize();
        let thumb = control + up * self.tip_radius(Finger::Thumb);
        let seeds = self.pistol_grips(trigger, true).into_iter();
        seeds
            .map(|seed| Seed {
                squeezes: false,
                ..seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, 0.5)
            })
            .collect()
    }
}
