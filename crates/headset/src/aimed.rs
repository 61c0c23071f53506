//! A hand that holds a tool's prop, turned about the grasp onto the controller's aim as the runtime
//! turns it.

use glam::{Quat, Vec3};
use gripwright_runtime::{
    Joint,
    internal::{AimAxes, Rigid},
};

use crate::hand_input::HandInput;

/// The time constant with which the hand turns back onto the aim.
const EASE_SECONDS: f32 = 0.05;
/// A dragged direction that is this near to one of the model's axes is put on it.
const SNAP_DEGREES: f32 = 3.0;
/// How fast the middle of the grasp goes to where a refit of the fingers has put it.
const PIVOT_METRES_PER_SECOND: f32 = 0.03;

pub(super) struct AimedHand {
    pub aim: Option<AimAxes>,
    /// The middle of the grasp, in the palm's frame.
    pivot: Vec3,
    /// The shown palm's rotation in the tracked palm's frame.
    tracked_from_shown: Quat,
}

impl AimedHand {
    pub fn new(
        aim: Option<AimAxes>,
        pivot: Vec3,
        subject: &HandInput,
        palm_from_prop: Rigid,
    ) -> Self {
        let mut hand = Self { aim, pivot, tracked_from_shown: Quat::IDENTITY };
        hand.tracked_from_shown = hand.goal(subject, palm_from_prop);
        hand
    }

    /// A bare hand is not turned, and nor is one with no aim.
    fn goal(&self, subject: &HandInput, palm_from_prop: Rigid) -> Quat {
        let Some((aim, tracked_from_aim)) = self.aim.zip(subject.palm_from_aim()) else {
            return Quat::IDENTITY;
        };
        let shown_from_aim = palm_from_prop.rotation * aim.rotation();
        (tracked_from_aim * shown_from_aim.inverse()).normalize()
    }

    /// Turns the hand towards where the runtime would have it.
    pub fn ease(&mut self, seconds: f32, subject: &HandInput, palm_from_prop: Rigid) {
        let goal = self.goal(subject, palm_from_prop);
        let weight = 1.0 - (-seconds / EASE_SECONDS).exp();
        self.tracked_from_shown = self.tracked_from_shown.slerp(goal, weight).normalize();
    }

    /// Moves the pivot towards a new one, and says whether it is there.
    pub fn move_pivot(&mut self, seconds: f32, pivot: Vec3) -> bool {
        self.pivot = self.pivot.move_towards(pivot, PIVOT_METRES_PER_SECOND * seconds);
        self.pivot == pivot
    }

    /// Turns the shown palm to a rotation in the world. The aim becomes the one that holds it there.
    pub fn turn_to(&mut self, world_from_shown: Quat, subject: &HandInput, palm_from_prop: Rigid) {
        let Some(tracked_from_aim) = subject.palm_from_aim() else { return };
        let world_from_tracked = subject.world_from(Joint::Palm).rotation;
        self.tracked_from_shown = (world_from_tracked.inverse() * world_from_shown).normalize();
        let tracked_from_prop = self.tracked_from_shown * palm_from_prop.rotation;
        let aim = AimAxes::of_rotation(tracked_from_prop.inverse() * tracked_from_aim);
        self.aim = AimAxes::new(snapped(aim.forward), snapped(aim.up));
    }

    pub fn world_from_palm(&self, subject: &HandInput) -> Rigid {
        subject.world_from(Joint::Palm).turned_about(self.pivot, self.tracked_from_shown)
    }

    pub fn turn_degrees(&self) -> f32 {
        self.tracked_from_shown.angle_between(Quat::IDENTITY).to_degrees()
    }
}

fn snapped(direction: Vec3) -> Vec3 {
    let mut axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
    axes.find(|axis| axis.angle_between(direction).to_degrees() < SNAP_DEGREES).unwrap_or(direction)
}
