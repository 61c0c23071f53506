//! Where the props float.

use glam::{Quat, Vec3};
use gripwright_runtime::internal::Rigid;

pub(crate) const COLUMNS: usize = 8;
/// Metres below the eyes of each row, in the order in which rows are filled.
pub(crate) const ROWS: [f32; 3] = [0.38, 0.08, 0.68];
const DEGREES_APART: f32 = 18.0;
/// The arcs shrink no further for a small player, since the props keep their size.
const TIGHTEST: f32 = 0.75;
/// How many props are in front of the player.
pub(crate) const IN_FRONT: usize = COLUMNS * ROWS.len();

/// Where the player's eyes were when the stage was set, and which way they faced.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StageOrigin {
    pub eyes: Vec3,
    facing: Quat,
}

impl Default for StageOrigin {
    fn default() -> Self {
        Self { eyes: Vec3::new(0.0, 1.6, 0.0), facing: Quat::IDENTITY }
    }
}

impl StageOrigin {
    /// From the player to the props, in metres.
    pub const REACH: f32 = 0.48;

    pub fn at_head(world_from_head: Rigid) -> Self {
        // The head's X stays level when it looks straight down, which its Z does not.
        let right = world_from_head.rotation * Vec3::X;
        let eyes = world_from_head.position.with_y(world_from_head.position.y.max(1.0));
        Self { eyes, facing: Quat::from_rotation_y((-right.z).atan2(right.x)) }
    }

    /// At the eyes, upright, with its −Z ahead.
    pub fn world_from_origin(&self) -> Rigid {
        Rigid::new(self.eyes, self.facing)
    }

    /// `world_from_origin` must be upright.
    pub fn at(world_from_origin: Rigid) -> Self {
        Self { eyes: world_from_origin.position, facing: world_from_origin.rotation }
    }

    /// Where somebody in a review stands, from the stage origin that the props are laid out for. The first
    /// is at that stage origin, and the others face it across the props.
    pub fn seat(number: usize) -> Rigid {
        const DEGREES: [f32; 5] = [180.0, 135.0, -135.0, 90.0, -90.0];
        let Some(index) = number.checked_sub(1) else { return Rigid::IDENTITY };
        let ring = (index / DEGREES.len()) as f32;
        let degrees = DEGREES[index % DEGREES.len()];
        let facing = Quat::from_rotation_y((degrees + 22.0 * ring).to_radians());
        Rigid::new(Vec3::NEG_Z * 0.2 + facing * Vec3::Z * (0.8 + 0.55 * ring), facing)
    }

    /// The place of the `index`th of `count` props, with its −Z away from the player. They fill an arc
    /// in front, then one behind, then wider ones. The arcs grow with the player's `scale`.
    pub(crate) fn slot(&self, index: usize, count: usize, scale: f32) -> Rigid {
        let row = index / COLUMNS;
        let arc = index / IN_FRONT;
        let columns = (count - row * COLUMNS).min(COLUMNS);
        let degrees = ((columns - 1) as f32 / 2.0 - (index % COLUMNS) as f32) * DEGREES_APART
            + 180.0 * arc as f32;
        let rotation = self.facing * Quat::from_rotation_y(degrees.to_radians());
        let reach = (Self::REACH + 0.4 * (arc / 2) as f32) * scale.max(TIGHTEST);
        let eyes = self.eyes * Vec3::new(1.0, scale, 1.0);
        Rigid::new(
            eyes + rotation * Vec3::new(0.0, -ROWS[row % ROWS.len()] * scale, -reach),
            rotation,
        )
    }
}
