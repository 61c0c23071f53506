//! A thin line in a scene.

use glam::Vec3;
use gripwright_model::draw::{Color, Sheet};

/// Two crossed strips, which show from every side.
pub fn line([from, to]: [Vec3; 2], radius: f32, color: Color) -> [Sheet; 2] {
    let across: [Vec3; 2] = (to - from).normalize_or(Vec3::Z).any_orthonormal_pair().into();
    across
        .map(|side| side * radius)
        .map(|side| Sheet { corners: [from - side, from + side, to + side, to - side], color })
}
