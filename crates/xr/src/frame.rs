//! What passes between the headset and the program, once a frame.

use glam::{Mat4, Quat, Vec2, Vec3};
use gripwright_render::Scene;
use gripwright_runtime::Joint;
use openxr::SpaceLocationFlags;

/// A place in tracking space, where the floor is y = 0. That is STAGE space if it can be located.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }

    /// `None` for numbers that are no pose, which a runtime can give as tracking starts.
    pub(crate) fn from_xr(pose: openxr::Posef) -> Option<Self> {
        let p = pose.position;
        let q = pose.orientation;
        let position = Vec3::new(p.x, p.y, p.z);
        let rotation = Quat::from_vec4(glam::Vec4::new(q.x, q.y, q.z, q.w).try_normalize()?);
        position.is_finite().then_some(Self { position, rotation })
    }

    pub(crate) fn if_valid(pose: openxr::Posef, flags: SpaceLocationFlags) -> Option<Self> {
        let valid = SpaceLocationFlags::POSITION_VALID | SpaceLocationFlags::ORIENTATION_VALID;
        Self::from_xr(pose).filter(|_| flags.contains(valid))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    /// From 0 to 1.
    pub squeeze: f32,
    /// From 0 to 1, on an Index controller. Its `squeeze` reads 1 on a handle that is merely held.
    pub squeeze_force: Option<f32>,
    /// From 0 to 1.
    pub trigger: f32,
    /// Whether the thumb rests on a stick, a trackpad, a button or a thumb rest.
    pub thumb_touch: bool,
    /// Whether a finger rests on the trigger. It is never so on a controller that cannot feel that.
    pub trigger_touch: bool,
    /// A or X.
    pub primary: bool,
    /// B or Y.
    pub secondary: bool,
    /// From −1 to 1, with +X to the right and +Y forwards.
    pub stick: Vec2,
}

/// A pose is `None` while it is invalid, and the controls while their actions are inactive. A bare
/// hand has `joints`, `aim`, and `controls` only while they are in use. A hand on a controller has no
/// `joints`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    pub grip: Option<Pose>,
    pub aim: Option<Pose>,
    pub controls: Option<Controls>,
    /// The interaction profile, such as `/interaction_profiles/oculus/touch_controller`.
    pub profile: Option<&'static str>,
    /// By `Joint as usize`.
    pub joints: Option<[Pose; Joint::COUNT]>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Frame {
    /// Since the last frame. Time in which the headset showed nothing is not counted.
    pub seconds: f32,
    pub head: Option<Pose>,
    /// Whether the session has the focus and the runtime senses a wearer. Many runtimes cannot sense
    /// one, and then a headset on a desk counts as worn.
    pub is_worn: bool,
    /// Whether the user has just recentred, or tracking space has a new origin from this frame on.
    pub is_recentred: bool,
    /// By `Side as usize`.
    pub controllers: [Controller; 2],
}

#[derive(Clone, Debug, Default)]
pub struct FrameOutput {
    pub scene: Scene,
    /// Where tracking space is in the scene. It may hold a uniform scale.
    pub world_from_tracking: Mat4,
    /// Which controllers give a tick, by `Side as usize`.
    pub haptic: [bool; 2],
}
