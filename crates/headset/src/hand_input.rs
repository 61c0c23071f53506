//! What one of the author's hands is doing, whether it is bare or holds a controller.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3};
use gripwright_authoring::CompiledLibrary;
use gripwright_runtime::{
    Controls, Hand, Input, Joint, Side,
    internal::{ControllerKind, Rigid},
};
use gripwright_xr::{Controller, Pose};

/// A trigger, squeeze or stick comes on above the first and goes off below the second.
const ON: f32 = 0.55;
const OFF: f32 = 0.35;
/// The force, from 0 to 1, above which an Index controller grabs. Resting fingers give about 0.1.
const GRAB_FORCE: f32 = 0.25;
/// The gap between the tips of thumb and index finger in a full pinch and in none, in metres.
const PINCHED: f32 = 0.01;
const APART: f32 = 0.045;

#[derive(Clone, Copy, Default)]
pub(super) struct Switch {
    pub is_on: bool,
    /// Whether it came on in this frame.
    pub began: bool,
}

impl Switch {
    fn follow(&mut self, value: f32) {
        let is_on = value > if self.is_on { OFF } else { ON };
        *self = Self { is_on, began: is_on && !self.is_on };
    }
}

pub(super) struct HandInput {
    compiled: Arc<CompiledLibrary>,
    /// Follows the input alone: it never takes a grip or leans towards one.
    pub hand: Hand,
    pub input: Input,
    pub is_bare: bool,
    pub profile: Option<&'static str>,
    pub world_from_grip: Option<Rigid>,
    pub aim: Option<Rigid>,
    /// As last reported, or else as this kind of controller has it.
    grip_from_aim: Option<Rigid>,
    /// The aim pose's rotation against the palm, which outlasts a gap in the poses.
    palm_from_aim: Option<Quat>,
    /// A squeeze, or a bare hand's fist or pinch.
    pub pull: Switch,
    /// Whether the last controls that were reported had a force sensor.
    senses_force: bool,
    /// The trigger, or a bare hand's pinch.
    trigger: Switch,
    pub primary: Switch,
    pub secondary: Switch,
    stick: Vec2,
    flick: Switch,
}

pub(super) fn rigid(pose: Pose) -> Rigid {
    Rigid::new(pose.position, pose.rotation)
}

fn input(controller: &Controller) -> Input {
    let transform = |pose: Pose| rigid(pose).transform();
    let controls = controller.controls.map(|now| {
        Controls::new(now.squeeze, now.trigger, now.thumb_touch)
            .with_buttons(now.primary, now.secondary)
            .with_trigger_touch(now.trigger_touch)
    });
    let mut input = Input::new(controller.grip.map(transform), controls);
    input.world_from_aim = controller.aim.map(transform);
    input.joints = controller.joints.map(|joints| joints.map(transform));
    input
}

impl HandInput {
    pub fn new(compiled: &Arc<CompiledLibrary>, side: Side) -> Self {
        Self {
            compiled: compiled.clone(),
            hand: compiled.hand(side),
            input: Input::default(),
            is_bare: false,
            profile: None,
            world_from_grip: None,
            aim: None,
            grip_from_aim: None,
            palm_from_aim: None,
            pull: Switch::default(),
            senses_force: false,
            trigger: Switch::default(),
            primary: Switch::default(),
            secondary: Switch::default(),
            stick: Vec2::ZERO,
            flick: Switch::default(),
        }
    }

    pub fn update(
        &mut self,
        compiled: &Arc<CompiledLibrary>,
        seconds: f32,
        controller: &Controller,
    ) {
        if !Arc::ptr_eq(compiled, &self.compiled) {
            self.compiled = compiled.clone();
            self.hand = compiled.hand(self.hand.side());
        }
        if std::mem::replace(&mut self.profile, controller.profile) != controller.profile {
            self.grip_from_aim = None;
        }
        if let Some(profile) = self.profile {
            self.hand.set_controller(profile);
        }
        self.input = input(controller);
        self.hand.update(seconds, &self.input);
        self.world_from_grip = controller.grip.map(rigid);
        self.aim = controller.aim.map(rigid);
        self.is_bare = controller.joints.is_some() || self.is_bare && controller.grip.is_none();
        self.follow_aim();

        let controls = self.hand.controls();
        let raw = controller.controls.unwrap_or_default();
        let pinch = controller.joints.map(|joints| {
            let [thumb, index] = [Joint::ThumbTip, Joint::IndexTip].map(|tip| joints[tip as usize]);
            (APART - thumb.position.distance(index.position)) / (APART - PINCHED)
        });
        self.follow_pull(controller, controls.squeeze);
        self.trigger.follow(pinch.unwrap_or_default().max(raw.trigger));
        self.primary.follow(f32::from(raw.primary));
        self.secondary.follow(f32::from(raw.secondary));
        self.stick = raw.stick;
        self.flick.follow(raw.stick.length());
    }

    fn follow_aim(&mut self) {
        let Some(world_from_grip) = self.world_from_grip else { return };
        let reported = self.aim.map(|aim| world_from_grip.inverse() * aim);
        let kind = self.profile.map(ControllerKind::of_profile).unwrap_or_default();
        let grip_from_aim =
            reported.or(self.grip_from_aim).unwrap_or(kind.grip_from_aim(self.hand.side()));
        self.grip_from_aim = Some(grip_from_aim);
        let palm_from_grip = self.world_from(Joint::Palm).inverse() * world_from_grip;
        self.palm_from_aim = Some((palm_from_grip * grip_from_aim).rotation);
    }

    /// A bare hand has none.
    pub fn palm_from_aim(&self) -> Option<Quat> {
        self.palm_from_aim.filter(|_| !self.is_bare)
    }

    /// The controller's grip and aim poses, while it is tracked.
    pub fn world_from_controller(&self) -> Option<[Rigid; 2]> {
        let world_from_grip = self.world_from_grip?;
        Some([world_from_grip, world_from_grip * self.grip_from_aim?])
    }

    /// An Index controller's squeeze reads 1 while its handle is merely held. So force begins a grab,
    /// and opening the fingers ends it. The stage, and so a take, is told the outcome.
    fn follow_pull(&mut self, controller: &Controller, squeeze: f32) {
        let force = controller.controls.and_then(|controls| controls.squeeze_force);
        // The hand keeps its last squeeze through a gap in the controls, and that must not grab.
        let is_gap = controller.controls.is_none() && controller.joints.is_none();
        self.senses_force = force.is_some() || self.senses_force && is_gap;
        if self.senses_force {
            let is_forced = force.is_some_and(|force| force > GRAB_FORCE);
            self.pull.follow(f32::from(is_forced || self.pull.is_on && squeeze > OFF));
            self.input.grab = Some(self.pull.is_on);
        } else {
            self.pull.follow(squeeze);
        }
    }

    /// A simple controller has no trigger, so its squeeze clicks too.
    pub fn clicked(&self) -> bool {
        self.trigger.began || !self.is_bare && self.pull.began
    }

    /// Only a pinch drags, since a hand that points at a button has closed its other fingers.
    pub fn drag(&self) -> Switch {
        if self.is_bare { self.trigger } else { self.pull }
    }

    /// Where the stick has just been pushed.
    pub fn flicked(&self) -> Option<Vec2> {
        self.flick.began.then_some(self.stick)
    }

    pub fn world_from(&self, joint: Joint) -> Rigid {
        Rigid::checked(self.hand.world_from_joint(joint)).unwrap_or_default()
    }

    /// The rig's, since that is the one that the author sees.
    pub fn fingertip(&self) -> Vec3 {
        self.world_from(Joint::IndexTip).position
    }
}
