//! Where the feet are: fixed in the world while planted, and on an arc about the body between.

use glam::{Quat, Vec3, vec3};
use gripwright_runtime::Side;

use super::motion::{Motion, Step, pitch, yaw};
use super::skeleton::{Bone, outwards};
use crate::math::{ease, mix, spline};

/// A foot in the root's space. Angles are degrees.
#[derive(Clone, Copy)]
pub struct Foot {
    pub ankle: Vec3,
    pub heading: f32,
    /// How far the heel is raised.
    pub heel: f32,
    /// How far the toes are bent up from the sole.
    pub toes: f32,
}

impl Foot {
    pub fn rotation(&self) -> Quat {
        yaw(self.heading) * pitch(self.heel)
    }

    fn mix(self, other: Self, t: f32) -> Self {
        Self {
            ankle: self.ankle.lerp(other.ankle, t),
            heading: mix(self.heading, other.heading, t),
            heel: mix(self.heel, other.heel, t),
            toes: mix(self.toes, other.toes, t),
        }
    }
}

impl Motion {
    /// A foot that is in the air as a moving clip starts or ends is there where the run has it.
    pub fn foot(&self, side: Side, time: f32) -> Foot {
        let (own, [left, next]) = self.stepping(side, time);
        let running = |time| Self::run().stepping(side, time).0;
        if time <= left[1] {
            own
        } else if left[1] < 0.0 {
            running(time).mix(own, ease(0.0, next[0], time))
        } else if next[0] > self.duration {
            own.mix(running(time - self.duration), ease(left[1], self.duration, time))
        } else {
            own
        }
    }

    /// The foot, with the last step that it took and its next.
    fn stepping(&self, side: Side, time: f32) -> (Foot, [Step; 2]) {
        let own = self.steps.iter().copied().skip(usize::from(side == Side::Right)).step_by(2);
        let steps: Vec<Step> = own.collect();
        let index = steps.partition_point(|step| step[0] <= time) - 1;
        let last = steps[index];
        let next = steps[(index + 1).min(steps.len() - 1)];
        let foot = if time <= last[1] {
            self.planted(side, last, time)
        } else {
            self.swinging(side, [last, next], time)
        };
        (foot, [last, next])
    }

    /// The foot rolls over its ball, and its toes stay flat.
    fn planted(&self, side: Side, [land, lift]: Step, time: f32) -> Foot {
        let out = outwards(side);
        let toe = Bone::Toe(side);
        let (ball, heading) = if self.starts_standing() && land < 0.0 {
            (vec3(0.125 * out, 0.0, 0.1), 8.0 * out)
        } else {
            // A slow or turning step is wider, and a foot that pushes is set back from the push.
            let middle = land.midpoint(lift);
            let under = vec3(0.11 * out, 0.0, 0.1).lerp(Vec3::X * 0.065 * out, self.pace(middle));
            let back = yaw(-self.heading(middle)) * self.acceleration(middle) * -0.016;
            let wider = out * (0.09 * self.swerve(middle)).max(out * back.x);
            let ball = self.world_from_root(middle).transform_point3(under + back.with_x(wider));
            (ball, self.heading(middle) + 4.0 * out)
        };
        let rolled = ((time - lift) / 0.13 + 1.0).max(0.0);
        let heel = mix(14.0, 50.0, self.pace(lift)) * rolled * rolled * self.effort(time);
        let ball = self.world_from_root(time).inverse().transform_point3(ball);
        let heading = heading - self.heading(time);
        let foot = Foot { ankle: ball.with_y(toe.origin().y), heading, heel, toes: heel };
        Foot { ankle: foot.ankle - foot.rotation() * toe.offset(), ..foot }
    }

    fn swinging(&self, side: Side, [last, next]: [Step; 2], time: f32) -> Foot {
        const MOMENT: f32 = 0.005;
        let lift = last[1];
        let land = next[0];
        let t = (time - lift) / (land - lift);
        let from = self.planted(side, last, lift);
        let to = self.planted(side, next, land);
        let leaving = (from.ankle - self.planted(side, last, lift - MOMENT).ankle) / MOMENT;
        let arriving = (self.planted(side, next, land + MOMENT).ankle - to.ankle) / MOMENT;
        let carried = (leaving * (1.0 - t) - arriving * t) * t * (1.0 - t) * (land - lift);
        // The heel kicks up behind, the knee comes through, and the foot reaches for the floor.
        let pace = self.pace(lift.midpoint(land));
        let height = spline(&[(0.0, 0.0), (0.35, 1.0), (0.62, 0.85), (0.85, 0.35), (1.0, 0.0)], t);
        let tipped = spline(&[(0.0, 0.0), (0.3, 1.0), (0.6, 0.5), (0.87, -0.2), (1.0, 0.0)], t);
        // In a turn it goes round the other leg.
        let bowed = 0.3 * t * (1.0 - t) * self.swerve(time) * outwards(side);
        let foot = from.mix(to, ease(0.0, 1.0, t));
        Foot {
            ankle: foot.ankle + carried + vec3(bowed, height * mix(0.06, 0.17, pace), 0.0),
            heel: foot.heel + tipped * mix(6.0, 48.0, pace),
            toes: from.toes * ease(0.3, 0.0, t),
            ..foot
        }
    }
}
