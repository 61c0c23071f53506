//! Seeds with the thumb and a finger through two loops.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, diagonal};
use crate::GraspKind;
use crate::features::Section;
use crate::geometry::{align, facing, turn};

/// How far the blades are from straight across the palm, in degrees.
const LEANS: [f32; 3] = [25.0, 40.0, 55.0];
/// Degrees about the blades.
const ROLLS: [f32; 3] = [0.0, -20.0, 20.0];
/// How far the thumb's tip and the finger's go beyond the middles of their loops.
const DEPTHS: [f32; 2] = [5.0, 12.0];
const AIM_WEIGHT: f32 = 0.6;

impl Planner<'_> {
    /// `handle` has its axis towards the blades.
    pub(super) fn scissor_grips(&self, handle: &Section, loops: [Vec3; 2]) -> Vec<Seed> {
        let template = Template::SCISSORS;
        let finger = self.body.fingers().take(2).last().unwrap_or(Finger::Index);
        let frames = self.frames(&template);
        let tip = |finger| self.body.tip(finger).map(|ball| frames.centre(ball));
        let (Some(thumb_tip), Some(finger_tip)) = (tip(Finger::Thumb), tip(finger)) else {
            return Vec::new();
        };
        let middle = loops[0].midpoint(loops[1]);
        let anchor = thumb_tip.midpoint(finger_tip);
        let seed = |lean: f32, roll: f32| {
            let rotation = turn(handle.axis, roll)
                * align(
                    [thumb_tip - finger_tip, diagonal(lean)],
                    [loops[0] - loops[1], handle.axis],
                );
            let through = facing(
                handle.axis.cross(loops[0] - loops[1]).normalize_or(handle.thin),
                rotation * anchor,
            );
            let [thumb_aim, finger_aim] =
                [0, 1].map(|digit| loops[digit] + through * DEPTHS[digit]);
            let seed = Seed::new(
                GraspKind::Scissors,
                &template,
                anchor,
                rotation,
                thumb_aim.midpoint(finger_aim),
            )
            .aiming(Finger::Thumb, thumb_aim, Vec3::ZERO, AIM_WEIGHT)
            .aiming(finger, finger_aim, Vec3::ZERO, AIM_WEIGHT);
            Seed { handle: (middle, handle.axis), squeezes: false, ..seed }
        };
        LEANS.into_iter().flat_map(|lean| ROLLS.map(|roll| seed(lean, roll))).collect()
    }
}
