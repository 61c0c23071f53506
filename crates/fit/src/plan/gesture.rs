//! Seeds that follow a drag on the prop.

use glam::Vec3;

use super::{
    GraspStrategy, Planner, Seed, Template,
    power::{brim, within_run},
    shape::MAX_CROSSWISE_LENGTH,
};
use crate::{
    Gesture, GraspKind,
    features::Section,
    geometry::{across, turn},
    holds::HoldStyle,
};

/// The penalty of a thumb, and of a wrist, that is square to the way that was asked for.
const THUMB_PENALTY: f32 = 400.0;
const WRIST_PENALTY: f32 = 160.0;
/// The penalty of a plain wrap where the prop asks for something else, such as its edge leading. So a
/// hand takes that roll if the viewer is within about 45° of it.
const PLAIN_WRAP_PENALTY: f32 = 45.0;
/// A trigger is worth more, and is given up only if the drag goes the other way.
const OFF_TRIGGER_PENALTY: f32 = 250.0;
/// Degrees about the handle from the palm on its side, and degrees off square.
const ROLLS: [f32; 5] = [-10.0, 15.0, -35.0, 45.0, -65.0];
const LEANS: [f32; 2] = [8.0, 22.0];

impl Planner<'_> {
    /// Adds wraps that go the gesture's way, and gives every seed a penalty for how far it does not.
    pub(super) fn follow_gesture(
        &self,
        gesture: Gesture,
        way: &GraspStrategy,
        seeds: &mut Vec<Seed>,
    ) {
        let plain = |section: Section, penalty: f32| self.wraps_along(gesture, section, penalty);
        seeds.extend(match *way {
            GraspStrategy::Wrap(section) => plain(section, 0.0),
            GraspStrategy::Slanted(section) | GraspStrategy::Cradle(section) => {
                plain(section, PLAIN_WRAP_PENALTY)
            }
            GraspStrategy::Hold(hold) if !matches!(hold.style, HoldStyle::Controller(..)) => {
                plain(hold.handle, PLAIN_WRAP_PENALTY)
            }
            GraspStrategy::Hold(hold) => plain(hold.handle, OFF_TRIGGER_PENALTY),
            GraspStrategy::Pistol(trigger) | GraspStrategy::BesideTrigger(trigger) => {
                plain(trigger.handle, OFF_TRIGGER_PENALTY)
            }
            _ => Vec::new(),
        });
        for seed in seeds {
            let rotation = seed.goal.work_from_palm.rotation;
            let miss = |in_palm: Vec3, wanted: Vec3| 1.0 - (rotation * in_palm).dot(wanted);
            let has_free_roll =
                !matches!(seed.kind, GraspKind::Pistol | GraspKind::Controller | GraspKind::Hook);
            seed.penalty += THUMB_PENALTY * miss(Vec3::NEG_X, gesture.thumb)
                + WRIST_PENALTY * f32::from(has_free_roll) * miss(Vec3::Z, gesture.wrist);
            seed.pointing.take_if(|_| has_free_roll);
        }
    }

    fn wraps_along(&self, gesture: Gesture, section: Section, penalty: f32) -> Vec<Seed> {
        let is_across =
            gesture.thumb.dot(section.wide()).abs() > gesture.thumb.dot(section.axis).abs();
        let turns = is_across
            && !section.hollow
            && section.length() < MAX_CROSSWISE_LENGTH
            && section.width > section.length() / 2.0;
        let section = if turns { section.crosswise() } else { section };
        let section = within_run(if section.axis.dot(gesture.thumb) < 0.0 {
            section.reversed()
        } else {
            section
        });
        let template = Template::wrap(section.girth());
        let side = section.axis.cross(across(gesture.wrist, section.axis));
        let seed = |roll: f32, lean: f32| {
            let outwards = turn(section.axis, roll) * side;
            let seed = self.handle_seed(GraspKind::Wrap, &template, &section, outwards, lean);
            Seed { penalty, brim: brim(&section), ..seed }
        };
        ROLLS.into_iter().flat_map(|roll| LEANS.map(|lean| seed(roll, lean))).collect()
    }
}
