//! The player's own hand: its input with the gaps bridged, and the shape that follows it.

use glam::Quat;

use super::{Controls, Input, tracked::TrackedHand};
use crate::{
    Side, controller::ControllerKind, pose::HandPose, rig::Anatomy, rigid::Rigid, smoothing,
};

/// How long a hand keeps its last input after losing it, in seconds.
const GRACE: f32 = 0.25;
/// After a gap longer than the first of these seconds, the hand takes the second to catch up.
const GAP: f32 = 0.02;
pub(super) const CATCHING_UP: f32 = 0.15;
/// The squeeze above which a hand grabs.
const GRAB: f32 = 0.55;
/// The squeeze below which a hand lets go.
pub const LET_GO: f32 = 0.35;

/// The last thing reported.
#[derive(Clone, Copy, Debug)]
struct LastValid<T> {
    value: T,
    /// Seconds since the first sample that lacked it. The frame before that sample may have been long,
    /// and nothing was lost during it.
    lost_for: Option<f32>,
}

impl<T: Copy + Default> LastValid<T> {
    fn never() -> Self {
        Self { value: T::default(), lost_for: Some(f32::INFINITY) }
    }

    fn update(&mut self, seconds: f32, reported: Option<T>) {
        match reported {
            Some(value) => *self = Self { value, lost_for: None },
            None => self.lost_for = Some(self.lost_for.map_or(0.0, |lost_for| lost_for + seconds)),
        }
    }

    fn get(&self) -> Option<T> {
        self.lost_for.is_none_or(|seconds| seconds <= GRACE).then_some(self.value)
    }
}

#[derive(Clone, Debug)]
pub(super) struct InputState {
    pub world_from_palm: Rigid,
    pub controls: Controls,
    pub grabs: bool,
    /// Whether the palm was reported in this frame.
    pub is_fresh: bool,
    /// From 0 while there is no input to 1 while there is.
    pub presence: f32,
    /// From 0 while the controls shape the fingers to 1 while tracked joints do.
    pub bareness: f32,

    /// Whether the palm came from joints, and how many seconds ago.
    is_bare: bool,
    palm_age: f32,
    /// The seconds that tracked fingers still have to catch up in.
    behind: f32,
    grip_from_palm: Rigid,
    /// The aim pose's rotation against the grip pose's: as last reported, as the kind of controller has
    /// it, and following the first of those that there is. The last is `None` before any grip pose.
    reported_aim: Option<Quat>,
    stated_aim: Quat,
    grip_from_aim: Option<Quat>,
    world_from_grip: LastValid<Rigid>,
    world_from_aim: LastValid<Rigid>,
    pressed: LastValid<Controls>,
    /// The controls that a tracked hand's shape stands for, and that shape on the rig.
    gestured: LastValid<Controls>,
    bare_shape: HandPose,
    /// How far the fingers have followed the squeeze, the trigger and the thumb.
    followed: [f32; 3],
}

impl InputState {
    pub fn new() -> Self {
        Self {
            world_from_palm: Rigid::IDENTITY,
            controls: Controls::default(),
            grabs: false,
            is_fresh: false,
            is_bare: false,
            palm_age: f32::INFINITY,
            behind: 0.0,
            presence: 0.0,
            bareness: 0.0,
            grip_from_palm: Rigid::IDENTITY,
            reported_aim: None,
            stated_aim: Quat::IDENTITY,
            grip_from_aim: None,
            world_from_grip: LastValid::never(),
            world_from_aim: LastValid::never(),
            pressed: LastValid::never(),
            gestured: LastValid::never(),
            bare_shape: HandPose::default(),
            followed: [0.0; 3],
        }
    }

    pub fn set_grip_from_palm(&mut self, grip_from_palm: Rigid) {
        self.grip_from_palm = grip_from_palm;
        if !self.is_bare {
            self.world_from_palm = self.world_from_grip.value * grip_from_palm;
        }
    }

    pub fn set_controller(&mut self, kind: ControllerKind, side: Side) {
        self.stated_aim = kind.grip_from_aim(side).rotation;
    }

    /// Forgets where the last controller pointed.
    pub fn forget_aim(&mut self) {
        self.reported_aim = None;
    }

    /// The rotation of the controller's aim pose in the palm's frame. A tracked hand has none.
    pub fn palm_from_aim(&self) -> Option<Quat> {
        let grip_from_aim = self.grip_from_aim.filter(|_| !self.is_bare)?;
        Some(self.grip_from_palm.rotation.conjugate() * grip_from_aim)
    }

    /// The two poses are fixed to one controller, so their difference outlasts the loss of either.
    fn follow_aim(&mut self, seconds: f32, grip: Rigid, aim: Option<Rigid>) {
        if let Some(aim) = aim {
            self.reported_aim = Some(grip.rotation.conjugate() * aim.rotation);
        }
        let goal = self.reported_aim.unwrap_or(self.stated_aim);
        smoothing::rotation(self.grip_from_aim.get_or_insert(goal), goal, seconds);
    }

    /// Says whether the palm has skipped: it is back after a short gap, or comes from the other source.
    pub fn update(&mut self, seconds: f32, input: &Input, side: Side, anatomy: &Anatomy) -> bool {
        let was_bare = self.is_bare;
        let was_tracked = self.is_tracked();
        let was_at = self.world_from_palm.position;
        let grip = input.world_from_grip.and_then(Rigid::checked);
        let bare = input.joints.as_ref().and_then(|joints| TrackedHand::read(side, joints));
        self.world_from_grip.update(seconds, grip);
        let aim = input.world_from_aim.and_then(Rigid::checked);
        self.world_from_aim.update(seconds, aim);
        self.pressed.update(seconds, input.controls.and_then(checked));
        self.gestured.update(seconds, bare.as_ref().map(TrackedHand::controls));

        let has_joints = self.gestured.get().is_some();
        self.is_fresh = bare.is_some() || grip.is_some();
        let is_back = self.is_fresh && was_tracked && self.palm_age > GAP;
        self.palm_age = if self.is_fresh { 0.0 } else { self.palm_age + seconds };
        if let Some(bare) = bare {
            // Older joints still shape the fingers after a gap, or after a moment with a controller.
            if (is_back || !was_bare) && self.bareness > 0.0 {
                self.behind = CATCHING_UP;
            }
            self.bare_shape.blend(
                &bare.on(anatomy),
                if self.behind > seconds { seconds / self.behind } else { 1.0 },
            );
            self.world_from_palm = bare.world_from_palm;
            self.is_bare = true;
            self.behind -= seconds;
        } else if let Some(grip) = grip {
            self.world_from_palm = grip * self.grip_from_palm;
            self.is_bare = false;
            self.follow_aim(seconds, grip, aim);
        }

        let controls = self.pressed.get().or(self.gestured.get());
        self.controls = controls.unwrap_or_default();
        let Controls { squeeze, trigger, thumb_touch, .. } = self.controls;
        self.grabs = input.grab.unwrap_or(squeeze > if self.grabs { LET_GO } else { GRAB });
        for (followed, goal) in self.followed.iter_mut().zip([squeeze, trigger, thumb_touch.into()])
        {
            smoothing::weight(followed, goal, seconds);
        }
        smoothing::weight(&mut self.presence, controls.is_some().into(), seconds);
        smoothing::weight(&mut self.bareness, has_joints.into(), seconds / 2.0);
        // Farther than an arm goes, the player has teleported meanwhile.
        was_tracked
            && (is_back || was_bare != self.is_bare)
            && was_at.distance(self.world_from_palm.position) < 1.0
    }

    pub fn is_tracked(&self) -> bool {
        self.world_from_grip.get().is_some() || self.gestured.get().is_some()
    }

    pub fn world_from_aim(&self) -> Option<Rigid> {
        self.world_from_aim.get()
    }

    /// The free hand's shape, from tracked joints or from the pack's four input poses.
    pub fn shape(&self, [rest, fist, point, thumb_down]: &[HandPose; 4]) -> HandPose {
        if self.bareness == 1.0 {
            return self.bare_shape;
        }
        let [squeeze, trigger, thumb] = self.followed;
        let mut pose = *rest;
        if thumb > 0.0 {
            pose.blend_fingers(thumb_down, [thumb, 0.0, 0.0, 0.0, 0.0]);
        }
        if squeeze > 0.0 {
            pose.blend_fingers(fist, [0.0, squeeze, squeeze, squeeze, squeeze]);
            // The thumb swings out early and bends late, or it would pass through the index finger.
            let early = squeeze * (2.0 - squeeze);
            let late = squeeze * squeeze * squeeze;
            pose.blend_thumb(fist, [early, late, late]);
        }
        if trigger > 0.0 {
            pose.blend_fingers(point, [0.0, trigger, 0.0, 0.0, 0.0]);
        }
        if self.bareness > 0.0 {
            pose.blend(&self.bare_shape, self.bareness);
        }
        pose
    }
}

fn checked(controls: Controls) -> Option<Controls> {
    let Controls { squeeze, trigger, .. } = controls;
    (squeeze.is_finite() && trigger.is_finite()).then_some(Controls {
        squeeze: smoothing::unit(squeeze),
        trigger: smoothing::unit(trigger),
        ..controls
    })
}
