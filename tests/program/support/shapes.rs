//! Model files made for a test.

use std::{f32::consts::TAU, fmt::Write};

use glam::{Quat, Vec3};
use gripwright_model::{Model, Trs};

use super::repository;

/// One of the assets as a GLB, under a root node with this transform.
pub fn asset(name: &str, scale: f32, rotation: Quat, translation: Vec3) -> Vec<u8> {
    let model = Model::load(&repository(&format!("assets/{name}.glb"))).unwrap();
    let mut moved = Model::default();
    moved.append(&model, "root", Trs { translation, rotation, scale: Vec3::splat(scale) });
    moved.to_glb().unwrap()
}

pub fn resized(name: &str, scale: f32) -> Vec<u8> {
    asset(name, scale, Quat::IDENTITY, Vec3::ZERO)
}

/// A closed upright rod as an OBJ, 160 mm long. `radius` is given the angle about it and the height.
pub fn rod(radius: impl Fn(f32, f32) -> f32) -> String {
    const AROUND: usize = 32;
    const RINGS: usize = 17;
    let mut text = String::new();
    for (ring, step) in (0..RINGS).flat_map(|ring| (0..AROUND).map(move |step| (ring, step))) {
        let angle = TAU * step as f32 / AROUND as f32;
        let y = ring as f32 * 0.01 - 0.08;
        let radius = radius(angle, y);
        writeln!(text, "v {} {y} {}", radius * angle.sin(), radius * angle.cos()).unwrap();
    }
    text += "v 0 -0.08 0\nv 0 0.08 0\n";
    let bottom = RINGS * AROUND + 1;
    let top = RINGS * AROUND + 2;
    for step in 0..AROUND {
        let edge = |ring: usize| [step, (step + 1) % AROUND].map(|at| ring * AROUND + at + 1);
        for ([a, b], [d, c]) in (1..RINGS).map(|ring| (edge(ring - 1), edge(ring))) {
            writeln!(text, "f {a} {b} {c}\nf {a} {c} {d}").unwrap();
        }
        let [a, b] = edge(0);
        let [d, c] = edge(RINGS - 1);
        writeln!(text, "f {bottom} {b} {a}\nf {top} {d} {c}").unwrap();
    }
    text
}
