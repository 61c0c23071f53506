//! What a prop's aim says about how to hold it.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::power::within_run;
use super::{GraspStrategy, Plan, Planner, Seed, Template};
use crate::GraspKind;
use crate::aim::{Form, Pointing};
use crate::features::Section;
use crate::geometry::{across, turn};

/// The penalty of keeping the index finger out of a gun's guard.
const BESIDE_TRIGGER_PENALTY: f32 = 120.0;
/// The penalty of a plain fist round a grip that is too short for a hand with a trigger finger.
const GRIP_IN_FIST_PENALTY: f32 = 250.0;
/// The penalty of any other way of holding a gun, when its grip was asked for or nothing was. A poor
/// grasp of the grip beats a good one of the barrel.
const OFF_GRIP_PENALTY: f32 = 900.0;

/// The penalty of a square wrap on a handle that points ahead.
const SQUARE_WRAP_PENALTY: f32 = 50.0;
/// Such a handle lies from the heel of the hand to the index finger, this far off square.
const PAN_SLANTS_DEGREES: [f32; 3] = [46.0, 60.0, 74.0];
/// A torch stays within 45° of the thumb's side of the hand.
const TORCH_SLANTS_DEGREES: [f32; 3] = [32.0, 37.0, 42.0];
/// A fatter one, in work units, does not fit the hand that way.
const MAX_SLANTED_GIRTH: f32 = 52.0;

impl Planner<'_> {
    /// Puts a gun's own grip first, unless the click is elsewhere or another kind is asked for.
    pub(super) fn with_gun_grip(
        &self,
        mut plans: Vec<Plan>,
        kind: Option<GraspKind>,
        click: Option<Vec3>,
    ) -> Vec<Plan> {
        let Some(Form::Gun(gun)) = self.prop.form() else { return plans };
        let is_wanted = kind.is_none_or(|kind| kind == GraspKind::Pistol)
            && click.is_none_or(|click| gun.is_grip_near(click));
        if !is_wanted {
            return plans;
        }
        for plan in &mut plans {
            plan.penalty += OFF_GRIP_PENALTY;
        }
        let trigger = gun.trigger();
        let on_trigger = Plan { way: GraspStrategy::Pistol(trigger), penalty: 0.0 };
        let beside =
            Plan { way: GraspStrategy::BesideTrigger(trigger), penalty: BESIDE_TRIGGER_PENALTY };
        let in_fist =
            Plan { way: GraspStrategy::Wrap(trigger.handle), penalty: GRIP_IN_FIST_PENALTY };
        let in_fist = kind.is_none().then_some(in_fist);
        [on_trigger, beside].into_iter().chain(in_fist).chain(plans).collect()
    }

    /// Puts a slanted wrap first, if one of the ways wraps a handle that points ahead.
    pub(super) fn prefer_slanted(&self, ways: &mut Vec<(GraspStrategy, f32)>) {
        let slanted = ways.iter().find_map(|&(way, _)| {
            let GraspStrategy::Wrap(section) = way else { return None };
            let forward = self.forward_along(&section)?;
            let section =
                if forward.dot(section.axis) < 0.0 { section.reversed() } else { section };
            (section.girth() < MAX_SLANTED_GIRTH).then_some(GraspStrategy::Slanted(section))
        });
        if let Some(slanted) = slanted {
            for (_, penalty) in ways.iter_mut() {
                *penalty += SQUARE_WRAP_PENALTY;
            }
            ways.insert(0, (slanted, 0.0));
        }
    }

    /// The palm beside the handle, and the thumb along its top.
    pub(super) fn slanted_wraps(&self, section: &Section) -> Vec<Seed> {
        let section = within_run(*section);
        let side = self.palm_side(&section);
        let is_torch = matches!(self.prop.form(), Some(Form::Torch(_)));
        let slants = if is_torch { TORCH_SLANTS_DEGREES } else { PAN_SLANTS_DEGREES };
        let mut seeds = Vec::new();
        for roll in [0.0, -20.0, 20.0] {
            let outwards = turn(section.axis, roll) * side;
            let top = outwards.cross(section.axis);
            let height = self.prop.depth(section.centre, top, section.width);
            let thumb = section.centre + top * (height + self.tip_radius(Finger::Thumb));
            for slant in slants {
                let template = Template::wrap(section.girth()).slanted(slant - 20.0);
                for slide in [0.0, -18.0, -36.0] {
                    let place = section.slid(slide);
                    let seed =
                        self.handle_seed(GraspKind::Wrap, &template, &place, outwards, slant);
                    let seed = seed.aiming(Finger::Thumb, thumb, section.axis, 0.2);
                    seeds.push(Seed { penalty: 0.01 * (roll * roll + slide * slide), ..seed });
                }
            }
        }
        seeds
    }

    /// The top of a vessel or a can.
    pub(super) fn up(&self) -> Option<Vec3> {
        match self.prop.form()? {
            Form::Vessel(vessel) => Some(vessel.up),
            Form::SprayCan(can) => Some(can.up),
            Form::Gun(_) | Form::Torch(_) => None,
        }
    }

    /// The way that the prop points, if this is a handle that runs that way, as a torch's or a pan's.
    pub(super) fn forward_along(&self, section: &Section) -> Option<Vec3> {
        let form = self.prop.form().filter(|form| !matches!(form, Form::Gun(_)))?;
        let forward = match form.pointing(section.centre)? {
            Pointing::Fixed(aim) => aim.forward,
            Pointing::Along(forward) => forward,
            Pointing::Level(_) => return None,
        };
        (forward.dot(section.axis).abs() > 0.7 && !section.hollow).then_some(forward)
    }

    /// The side of a handle that the palm goes on: the right of a prop whose aim is fixed, and
    /// otherwise the side that was clicked.
    pub(super) fn palm_side(&self, section: &Section) -> Vec3 {
        let form = self.prop.form().filter(|form| !matches!(form, Form::Gun(_)));
        let side = match form.and_then(|form| form.pointing(section.centre)) {
            Some(Pointing::Fixed(aim)) => aim.forward.cross(aim.up),
            _ => section.normal,
        };
        across(side, section.axis)
    }
}
