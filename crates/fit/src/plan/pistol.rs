//! Seeds round a pistol grip, or the wrist of a stock.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template};
use crate::{GraspKind, features::Trigger, geometry::turn};

/// A grip with more rake than this is the wrist of a stock, which crosses the palm at a slant.
const MAX_PISTOL_RAKE_DEGREES: f32 = 25.0;
/// Each lean of the grip across the palm in degrees, and how much each degree of slant adds to it.
const LEANS: [(f32, f32); 2] = [(8.0, 0.8), (20.0, 1.3)];
/// How far the fist's middle is below the trigger, the best first, and the penalty of each unit more.
const DROPS: [f32; 3] = [26.0, 34.0, 42.0];
const DROP_PENALTY: f32 = 0.5;
/// On a slanted grip the fist drops further: by its drop beyond the first, for each of the second in degrees.
const FIXED_DROP: f32 = 18.0;
const SLANT_SCALE: f32 = 30.0;
/// Degrees by which the palm is behind the grip's side, the best in the middle, and the penalty of each squared.
const ROLLS: [f32; 3] = [10.0, 25.0, 40.0];
const ROLL_PENALTY: f32 = 0.03;
/// How far a fingertip goes past the trigger's middle, and the thumb's tip below it.
const PAST_TRIGGER: f32 = 3.0;
const THUMB_DROP: f32 = 3.0;
/// A finger along the frame ends this far ahead of the trigger, and this far above it.
const FRAME_AHEAD: f32 = 14.0;
const FRAME_RISE: f32 = 6.0;
/// The weights of the fingertips' targets.
const TRIGGER_WEIGHT: f32 = 1.5;
const FRAME_WEIGHT: f32 = 0.3;
const THUMB_WEIGHT: f32 = 0.25;

impl Planner<'_> {
    /// The index finger goes on the trigger, or else straight along the frame above it.
    pub(super) fn pistol_grips(&self, trigger: &Trigger, on_trigger: bool) -> Vec<Seed> {
        let handle = trigger.handle;
        let right = trigger.forward.cross(handle.axis);
        let radius = self.tip_radius(Finger::Index);
        let (template, finger) = if on_trigger {
            (Template::PISTOL, trigger.point + trigger.normal * radius - right * PAST_TRIGGER)
        } else {
            let ahead = trigger.point + trigger.normal * FRAME_AHEAD + handle.axis * FRAME_RISE;
            (Template::PISTOL.pointing(), ahead + right * (handle.thickness / 2.0 + radius))
        };
        let thumb = trigger.point
            - right * (handle.thickness / 2.0 + self.tip_radius(Finger::Thumb))
            - handle.axis * THUMB_DROP;
        let height = (trigger.point - handle.centre).dot(handle.axis);
        let rake = trigger.normal.angle_between(trigger.forward).to_degrees();
        let slant = (rake - MAX_PISTOL_RAKE_DEGREES).max(0.0);
        let template = template.slanted(slant);
        let leans = LEANS.map(|(lean, gain)| lean + gain * slant);
        let mut seeds = Vec::new();
        for below in DROPS {
            for (behind, lean) in
                ROLLS.into_iter().flat_map(|behind| leans.map(|lean| (behind, lean)))
            {
                // The palm is a little behind the handle's side, so that the wrist is under the sights.
                let outwards = turn(handle.axis, -behind) * right;
                let seed = self.handle_seed(
                    GraspKind::Pistol,
                    &template,
                    &handle.slid(height - below - slant * (below - FIXED_DROP) / SLANT_SCALE),
                    outwards,
                    lean,
                );
                let seed = seed
                    .aiming(
                        Finger::Index,
                        finger,
                        Vec3::ZERO,
                        if on_trigger { TRIGGER_WEIGHT } else { FRAME_WEIGHT },
                    )
                    .aiming(Finger::Thumb, thumb, trigger.normal, THUMB_WEIGHT);
                seeds.push(Seed {
                    penalty: ROLL_PENALTY * (behind - ROLLS[1]).powi(2)
                        + DROP_PENALTY * (below - DROPS[0]),
                    ..seed
                });
            }
        }
        seeds
    }
}
