//! Takes a hand or a prop from where it was to where it belongs.

use glam::{Quat, Vec3};

use crate::{Transition, rigid::Rigid, smoothing};

/// The difference from a moving goal, which shrinks to nothing. Its way is fixed at the start, so it
/// cannot flip to the other way round however the goal turns meanwhile.
#[derive(Clone, Copy, Debug)]
pub(super) struct OffsetBlend {
    /// The point of the moved thing that travels in a line.
    pivot: Vec3,
    /// In the world, so that a far prop does not swing with the wrist.
    shift: Vec3,
    turn: Quat,
    /// How far it is off its line half way.
    bow: Vec3,
    transition: Transition,
    elapsed: f32,
}

impl OffsetBlend {
    pub const ARRIVED: Self = Self {
        pivot: Vec3::ZERO,
        shift: Vec3::ZERO,
        turn: Quat::IDENTITY,
        bow: Vec3::ZERO,
        transition: Transition::INSTANT,
        elapsed: 0.0,
    };

    pub fn between(from: Rigid, to: Rigid, pivot: Vec3, transition: Transition) -> Self {
        let turn = (to.rotation.conjugate() * from.rotation).normalize();
        Self { pivot, shift: from * pivot - to * pivot, turn, transition, ..Self::ARRIVED }
    }

    /// The same way, gone between two shares of `whole`.
    pub fn during(self, whole: Transition, [start, end]: [f32; 2]) -> Self {
        let transition = Transition::new(whole.seconds() * (end - start), whole.easing());
        Self { transition, elapsed: -whole.seconds() * start, ..self }
    }

    pub fn bowed(self, bow: Vec3) -> Self {
        Self { bow, ..self }
    }

    /// Metres and radians from the start to the goal.
    pub fn length(&self) -> (f32, f32) {
        (self.shift.length(), smoothing::angle(self.turn))
    }

    pub fn advance(&mut self, seconds: f32) {
        self.elapsed += seconds;
    }

    pub fn seconds_left(&self) -> f32 {
        self.transition.seconds() - self.elapsed
    }

    pub fn weight(&self) -> f32 {
        self.transition.weight(self.elapsed)
    }

    pub fn apply(&self, goal: Rigid) -> Rigid {
        let left = 1.0 - self.weight();
        if left == 0.0 {
            return goal;
        }
        let rotation = (goal.rotation * Quat::IDENTITY.slerp(self.turn, left)).normalize();
        // It is out early and back late, so that it is clear before it has turned far.
        let middle = 2.0 * left - 1.0;
        let off = self.shift * left + self.bow * (1.0 - (middle * middle) * (middle * middle));
        Rigid::new(goal * self.pivot + off - rotation * self.pivot, rotation)
    }
}
