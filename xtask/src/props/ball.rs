//! A tennis ball, centred on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec3};

use super::{Prop, plain};
use crate::mesh::loft::{circle, hoop, loft, oval};

const RADIUS: f32 = 35.0;

pub fn ball() -> Prop {
    let felt = loft((1..28).map(|step| {
        let latitude = Vec2::from_angle(PI * step as f32 / 28.0) * RADIUS;
        circle(latitude.y, latitude.x, 56)
    }));
    let seam = hoop((0..128).map(|step| {
        let angle = TAU * step as f32 / 128.0;
        let outwards = seam_direction(angle);
        let across =
            outwards.cross(seam_direction(angle + 0.01) - seam_direction(angle - 0.01)).normalize();
        oval(Vec2::new(2.0, 0.6), 8)
            .iter()
            .map(|p| across * p.x + outwards * (RADIUS - 0.35 + p.y))
            .collect()
    }));
    Prop::new("ball")
        .with(plain("felt", 0xc6_d9_3c, 0.95), [felt])
        .with(plain("seam", 0xf2_f1_e6, 0.7), [seam])
}

/// A closed curve on the unit sphere that cuts it into two like halves.
fn seam_direction(angle: f32) -> Vec3 {
    let a = 0.72f32;
    let b = 0.28;
    let x = a * angle.cos() + b * (3.0 * angle).cos();
    let z = a * angle.sin() - b * (3.0 * angle).sin();
    // The curve's own planes of symmetry are diagonal.
    let flat = Vec2::from_angle(PI / 4.0).rotate(Vec2::new(x, z));
    vec3(flat.x, 2.0 * (a * b).sqrt() * (2.0 * angle).sin(), flat.y)
}
