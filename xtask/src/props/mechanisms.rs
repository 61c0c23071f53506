//! A cabinet door with a lever, and a handwheel. Each has its back at z = 0 and stands out along +Z.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, vec3};

use super::{Prop, metal, plain};
use crate::mesh::Solid;
use crate::mesh::loft::{block, disc, hoop, oval};

/// A rod with bevelled ends.
fn rod(from: Vec3, to: Vec3, radius: f32) -> Solid {
    let turn = Quat::from_rotation_arc(Vec3::Y, (to - from).normalize());
    disc(radius, [0.0, from.distance(to)], (radius / 4.0).min(from.distance(to) / 3.0), 24)
        .map(|point| from + turn * point)
}

/// The door is hinged on its left, and the lever is its child.
pub fn door() -> Prop {
    let bar = |middle, size| block(middle, size, 2.0, 1.0);
    let frame = [
        bar(vec3(-150.0, 0.0, 15.0), vec3(20.0, 320.0, 30.0)),
        bar(vec3(150.0, 0.0, 15.0), vec3(20.0, 320.0, 30.0)),
        bar(vec3(0.0, -150.0, 14.5), vec3(290.0, 19.0, 29.0)),
        bar(vec3(0.0, 150.0, 14.5), vec3(290.0, 19.0, 29.0)),
    ];
    let hinges =
        [-90.0, 90.0].map(|y| rod(vec3(-140.0, y - 20.0, 32.0), vec3(-140.0, y + 20.0, 32.0), 5.0));
    let spindle = vec3(110.0, 0.0, 30.0);
    let lever = [
        rod(spindle, spindle + Vec3::Z * 6.0, 22.0),
        rod(spindle, spindle + Vec3::Z * 62.0, 9.0),
        rod(spindle + vec3(12.0, 0.0, 62.0), spindle + vec3(-135.0, 0.0, 62.0), 12.0),
    ];
    Prop::new("door")
        .with(plain("frame", 0x5a_44_30, 0.8), frame)
        .with(metal("hinges", 0x70_74_7a, 0.4), hinges)
        .node("leaf", vec3(-140.0, 0.0, 32.0))
        .with(
            plain("paint", 0x3f_6f_a0, 0.6),
            [block(vec3(0.0, 0.0, 21.0), vec3(276.0, 276.0, 18.0), 3.0, 1.5)],
        )
        .child("lever", spindle)
        .with(metal("brass", 0xc9_a2_4a, 0.3), lever)
}

pub fn wheel() -> Prop {
    const RADIUS: f32 = 130.0;
    let hub = Vec3::Z * 80.0;
    let outwards = |turns: f32| Vec2::from_angle(TAU * turns).extend(0.0);
    let rim = hoop((0..64).map(|step| {
        let out = outwards(step as f32 / 64.0);
        oval(Vec2::splat(14.0), 20)
            .into_iter()
            .map(|point| hub + out * (RADIUS + point.x) + Vec3::Z * point.y)
            .collect()
    }));
    // No spoke is at the top, where the hand holds it.
    let spokes =
        (0..3).map(|spoke| rod(hub, hub + outwards(0.75 + spoke as f32 / 3.0) * RADIUS, 7.0));
    Prop::new("wheel")
        .with(
            metal("steel", 0x70_74_7a, 0.45),
            [rod(Vec3::ZERO, Vec3::Z * 10.0, 45.0), rod(Vec3::Z * 5.0, hub - Vec3::Z * 10.0, 12.0)],
        )
        .node("handwheel", hub)
        .with(
            plain("paint", 0xb8_36_2c, 0.45),
            [rim, rod(hub - Vec3::Z * 14.0, hub + Vec3::Z * 14.0, 24.0)].into_iter().chain(spokes),
        )
}
