//! How fast a hand has been moving.

use glam::Vec3;

use crate::{physics::rotation_vector, rigid::Rigid};

/// How far back a throw looks, in seconds: enough frames to even out tracking's noise.
const WINDOW: f32 = 0.05;
/// A step faster than this many metres or radians a second is a teleport or a snap turn.
const FASTEST: (f32, f32) = (40.0, 60.0);

/// How a body moves in the world: a prop as it is let go, or as the game's physics has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Velocity {
    /// Of the prop's origin, in metres a second. Its centre of mass, `r` from there, has
    /// `linear + angular × r`.
    pub linear: [f32; 3],
    /// The axis times the radians a second.
    pub angular: [f32; 3],
}

impl Velocity {
    /// From that of the body's origin.
    pub const fn new(linear: [f32; 3], angular: [f32; 3]) -> Self {
        Self { linear, angular }
    }

    /// The same motion, with the linear part of the point that is `offset` from the origin, in the world's
    /// axes. It converts to an engine's velocity at the centre of mass, and with the opposite offset back.
    #[must_use]
    pub fn at(self, offset: [f32; 3]) -> Self {
        let linear = Vec3::from(self.linear) + Vec3::from(self.angular).cross(offset.into());
        Self { linear: linear.into(), ..self }
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Step {
    seconds: f32,
    shift: Vec3,
    turn: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct VelocityEstimator {
    steps: [Step; 16],
    newest: usize,
}

impl VelocityEstimator {
    pub fn record(&mut self, seconds: f32, from: Rigid, to: Rigid) {
        let turn = rotation_vector(to.rotation * from.rotation.conjugate());
        let shift = to.position - from.position;
        if seconds > 1e-6
            && shift.length() < FASTEST.0 * seconds
            && turn.length() < FASTEST.1 * seconds
        {
            self.newest = (self.newest + 1) % self.steps.len();
            self.steps[self.newest] = Step { seconds, shift, turn };
        }
    }

    /// For a point that is `arm` from the recorded one.
    pub fn velocity(&self, arm: Vec3) -> Velocity {
        let older = &self.steps[self.newest + 1..];
        let newer = &self.steps[..=self.newest];
        let mut sum = Step::default();
        for step in older.iter().chain(newer).rev() {
            if sum.seconds >= WINDOW {
                break;
            }
            sum = Step {
                seconds: sum.seconds + step.seconds,
                shift: sum.shift + step.shift,
                turn: sum.turn + step.turn,
            };
        }
        let [linear, angular] = [sum.shift, sum.turn].map(|total| total / sum.seconds.max(1e-6));
        Velocity { linear: (linear + angular.cross(arm)).into(), angular: angular.into() }
    }
}
