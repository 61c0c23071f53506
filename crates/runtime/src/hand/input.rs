//! What a controller or a tracked hand reports.

use glam::{Mat3, Quat, Vec3};

use crate::{Joint, Side, Transform, rigid::Rigid};

/// How far a controller's handle leans from lying straight across the palm, in degrees.
const LEAN: f32 = 37.0;
/// The grip pose's origin in the right palm's frame, on a 190 mm hand. With it and the lean, the
/// index finger lies on a Touch or Vive controller's trigger and the thumb on its stick or pad.
pub(super) const FIST: Vec3 = Vec3::new(-0.022, -0.037, 0.015);

/// The controls that shape a free hand, and drive a grip's layers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Controls {
    /// From 0 to 1. It makes a fist, and grabs.
    pub squeeze: f32,
    /// From 0 to 1. It points the index finger.
    pub trigger: f32,
    /// Whether the thumb rests on a stick or button. It lowers the thumb.
    pub thumb_touch: bool,
    /// Whether the index finger rests on the trigger. It can drive a layer.
    pub trigger_touch: bool,
    /// Whether A or X is pressed.
    pub primary: bool,
    /// Whether B or Y is pressed.
    pub secondary: bool,
}

impl Controls {
    /// The controls as an OpenXR controller reports them, with no button pressed.
    pub const fn new(squeeze: f32, trigger: f32, thumb_touch: bool) -> Self {
        Self {
            squeeze,
            trigger,
            thumb_touch,
            trigger_touch: false,
            primary: false,
            secondary: false,
        }
    }

    /// The same with the buttons set.
    #[must_use]
    pub const fn with_buttons(self, primary: bool, secondary: bool) -> Self {
        Self { primary, secondary, ..self }
    }

    /// The same with the trigger's touch set.
    #[must_use]
    pub const fn with_trigger_touch(self, trigger_touch: bool) -> Self {
        Self { trigger_touch, ..self }
    }
}

/// One hand in one frame: a controller, tracked joints, or both.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// OpenXR's grip pose in the world, or `None` while it is invalid.
    pub world_from_grip: Option<Transform>,
    /// `None` while the actions are inactive. A tracked hand then grabs by closing or pinching.
    pub controls: Option<Controls>,
    /// OpenXR's aim pose in the world. A carried prop's [`Aim`](crate::Aim) follows it, and its −Z pulls
    /// far props in. Without it there are no ray grabs, and the aim is the usual one of the
    /// [named controller](crate::Hand::set_controller), or else a Touch controller's.
    pub world_from_aim: Option<Transform>,
    /// A tracked hand's joints in the world, by `Joint as usize`. They place the hand and shape its
    /// fingers in place of the controller. The palm's is not read, so WebXR's 25 will do.
    pub joints: Option<[Transform; Joint::COUNT]>,
    /// The game's own word on whether the hand grabs, in place of the squeeze. It suits a grab that
    /// toggles, or that is on another button.
    pub grab: Option<bool>,
}

impl Input {
    /// A controller. Pass `None` for whichever part the runtime does not report this frame.
    pub const fn new(world_from_grip: Option<Transform>, controls: Option<Controls>) -> Self {
        Self { world_from_grip, controls, world_from_aim: None, joints: None, grab: None }
    }

    /// A tracked hand with no controller.
    pub const fn tracked(joints: [Transform; Joint::COUNT]) -> Self {
        Self { joints: Some(joints), ..Self::new(None, None) }
    }

    /// The same with an aim pose.
    #[must_use]
    pub const fn with_aim(self, world_from_aim: Option<Transform>) -> Self {
        Self { world_from_aim, ..self }
    }
}

/// Where the palm is against OpenXR's grip pose, for a hand `scale` times human size.
pub fn grip_from_palm(side: Side, scale: f32) -> Rigid {
    let upright = Quat::from_mat3(&Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X));
    // The handle's upper end lies nearer to the fingertips.
    Rigid::new(FIST * scale, upright * Quat::from_rotation_x(-LEAN.to_radians())).inverse().on(side)
}
