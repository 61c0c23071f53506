//! The table and the wall on the player's left, which stop hands and what they carry.

use glam::{Quat, Vec3};
use gripwright_runtime::internal::Rigid;

use crate::StageOrigin;

/// The table top's height, as a share of that of the eyes.
const TABLE_HEIGHT: f32 = 0.55;

/// A solid box.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub world_from_block: Rigid,
    pub half_size: Vec3,
}

impl Block {
    pub(crate) fn distance(&self, point: Vec3) -> f32 {
        ((self.world_from_block.inverse() * point).abs() - self.half_size).max(Vec3::ZERO).length()
    }
}

/// The wall, the table's top and its pedestal. Each has its +Z towards the player.
pub(crate) fn furniture(origin: StageOrigin, scale: f32) -> Vec<Block> {
    let facing =
        origin.world_from_origin().rotation * Quat::from_rotation_y(std::f32::consts::FRAC_PI_2);
    let floor = Rigid::new(origin.eyes.with_y(0.0), facing);
    let top = TABLE_HEIGHT * origin.eyes.y;
    let corners = [
        [Vec3::new(-0.5, 0.0, -1.3), Vec3::new(0.4, origin.eyes.y + 0.3, -1.15)],
        [Vec3::new(-0.5, top - 0.06, -1.15), Vec3::new(0.2, top, -0.65)],
        [Vec3::new(-0.25, 0.0, -1.0), Vec3::new(-0.05, top - 0.06, -0.8)],
    ];
    let block = |[min, max]: [Vec3; 2]| Block {
        world_from_block: floor * Rigid::new(min.midpoint(max) * scale, Quat::IDENTITY),
        half_size: (max - min) * scale / 2.0,
    };
    corners.map(block).into()
}
