//! One bone's turn towards a point.
//!
//! It is worked out in the parent's space, so that the aim is true under any scale or reflection.

use glam::{Affine3A, Quat, Vec2, Vec3};

use super::{AimBone, smooth};

/// Past these degrees of yaw and of pitch, where they are beyond its limits too, a bone lets go of
/// a target. So it faces ahead as the target crosses behind it, and does not spin under one.
const LETTING_GO: Vec2 = Vec2::new(135.0, 60.0);

/// A bone as the animation has it, in its parent's space.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    world_from_parent: Affine3A,
    parent_from_world: Affine3A,
    origin: Vec3,
    left: Vec3,
    up: Vec3,
    aim: Vec3,
}

impl Frame {
    /// `None` if the bone has no size.
    pub fn new(
        bone: &AimBone,
        world_from_parent: Affine3A,
        parent_from_bone: Affine3A,
    ) -> Option<Self> {
        let [aim, up] =
            [bone.aim, bone.up].map(|axis| parent_from_bone.transform_vector3(axis.into()));
        let (aim, left) = (aim.try_normalize()?, up.cross(aim).try_normalize()?);
        let origin = parent_from_bone.translation.into();
        let parent_from_world = world_from_parent.inverse();
        let frame =
            Self { world_from_parent, parent_from_world, origin, left, up: aim.cross(left), aim };
        (parent_from_world.is_finite() && origin.is_finite()).then_some(frame)
    }

    pub fn world_origin(&self) -> Vec3 {
        self.world_from_parent.transform_point3(self.origin)
    }

    /// Where the bone aims in the world at a yaw and a pitch.
    pub fn world_direction(&self, angles: Vec2) -> Vec3 {
        self.world_from_parent.transform_vector3(self.turn(angles) * self.aim).normalize_or_zero()
    }

    /// The yaw and pitch in degrees that aim the bone at a point of the world, as far as it goes.
    pub fn angles_to(&self, point: Vec3, bone: &AimBone) -> Vec2 {
        let Some(to) =
            (self.parent_from_world.transform_point3(point) - self.origin).try_normalize()
        else {
            return Vec2::ZERO;
        };
        let level = Vec2::new(to.dot(self.aim), to.dot(self.left));
        let yaw = level.to_angle().to_degrees();
        let pitch = to.dot(self.up).atan2(level.length()).to_degrees();
        let kept = |angle: f32, [low, high]: [f32; 2], from: f32, to: f32| {
            let from = from.max(if angle < 0.0 { -low } else { high });
            if angle.abs() <= from || from >= to {
                1.0
            } else {
                smooth((to - angle.abs()) / (to - from))
            }
        };
        let ahead = kept(yaw, bone.yaw_deg, LETTING_GO.x, 180.0);
        let beside = kept(pitch, bone.pitch_deg, LETTING_GO.y, 90.0);
        Vec2::new(
            yaw.clamp(bone.yaw_deg[0], bone.yaw_deg[1]) * ahead * beside,
            pitch.clamp(bone.pitch_deg[0], bone.pitch_deg[1]) * (1.0 - beside * (1.0 - ahead)),
        )
    }

    /// What goes before the bone's own rotation. It never rolls the bone about its aim.
    pub fn turn(&self, angles: Vec2) -> Quat {
        Quat::from_axis_angle(self.up, angles.x.to_radians())
            * Quat::from_axis_angle(self.left, -angles.y.to_radians())
    }
}

/// Moves a bone's angles towards the wanted ones by `max` degrees at most.
pub(super) fn chase(angles: Vec2, wanted: Vec2, max: f32, bone: &AimBone) -> Vec2 {
    let mut from = angles;
    if bone.yaw_deg == [-180.0, 180.0] && (wanted.x - from.x).abs() > 180.0 {
        // A bone that turns all the way round takes the short way.
        from.x += 360f32.copysign(wanted.x - from.x);
    }
    from.move_towards(wanted, max)
}
