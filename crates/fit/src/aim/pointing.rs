//! What a prop fixes of its aim, and the turn of the hand that this needs.

use glam::{Quat, Vec3};
use gripwright_runtime::{Side, internal::grip_from_palm};

use super::FoundAim;
use crate::geometry::{across, align, turn};

/// How far below its grip pose a Touch controller aims.
const TOUCH_PITCH_DEGREES: f32 = 60.0;

/// Directions in work space. What is not fixed is chosen so that the hand turns least.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pointing {
    Fixed(FoundAim),
    /// Forward is fixed, and the roll about it is free.
    Along(Vec3),
    /// Up is fixed, and the heading is free.
    Level(Vec3),
}

impl Pointing {
    pub fn aim(self, work_from_palm: Quat) -> FoundAim {
        let work_from_aim = work_from_palm * palm_from_aim();
        let unturned_forward = work_from_aim * Vec3::NEG_Z;
        let unturned_up = work_from_aim * Vec3::Y;
        match self {
            Self::Fixed(aim) => aim,
            Self::Along(forward) => {
                let up = Quat::from_rotation_arc(unturned_forward, forward) * unturned_up;
                FoundAim { forward, up: across(up, forward) }
            }
            Self::Level(up) => {
                let forward = Quat::from_rotation_arc(unturned_up, up) * unturned_forward;
                FoundAim { forward: across(forward, up), up }
            }
        }
    }

    /// How far a right hand turns from where a Touch controller seats it.
    pub fn turn_degrees(self, work_from_palm: Quat) -> f32 {
        let aim = self.aim(work_from_palm);
        let work_from_aim = align([Vec3::NEG_Z, Vec3::Y], [aim.forward, aim.up]);
        work_from_aim.angle_between(work_from_palm * palm_from_aim()).to_degrees()
    }
}

fn palm_from_aim() -> Quat {
    let palm_from_grip = grip_from_palm(Side::Right, 1.0).rotation.conjugate();
    palm_from_grip * turn(Vec3::X, -TOUCH_PITCH_DEGREES)
}
