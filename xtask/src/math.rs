//! Curves, blends and distances to model with.
//!
//! Remeshing turns a difference in the last bit into another mesh. So that every platform makes
//! the same one, shapes use only IEEE arithmetic, `libm`, and glam's types that have no SIMD.

use std::ops::{Add, Mul, Sub};

use glam::{Mat3, Vec3};

/// Shapes are modelled in millimetres and written in metres.
pub const METRES_PER_MM: f32 = 0.001;

/// 0 at `from` and 1 at `to`, level beyond both. `from` may be the greater.
pub fn ease(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// 1 at zero, easing to nothing `reach` away.
pub fn bump(x: f32, reach: f32) -> f32 {
    ease(reach, 0.0, x.abs())
}

pub fn mix(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// Joins two distance fields with a fillet where they are within `blend` of each other.
pub fn union(a: f32, b: f32, blend: f32) -> f32 {
    let overlap = (1.0 - (a - b).abs() / blend.max(1e-6)).max(0.0);
    a.min(b) - overlap * overlap * overlap * blend / 6.0
}

/// What two distance fields share, with its edges rounded.
pub fn intersection(a: f32, b: f32, blend: f32) -> f32 {
    -union(-a, -b, blend)
}

/// Roughly the distance to an ellipsoid whose XY section gets squarer as `square` goes to 1.
pub fn ellipsoid(p: Vec3, radii: Vec3, square: f32) -> f32 {
    let unit = p / radii;
    let slope = (unit / radii).length();
    if slope < 1e-6 {
        return -radii.min_element();
    }
    let Vec3 { x, y, z } = unit * unit;
    let size = (mix(x + y, (x * x + y * y).sqrt(), square) + z).sqrt();
    (size - 1.0) * unit.length() / slope
}

/// How far from `a` to `b` the nearest point to `p` is, from 0 to 1, and the distance to it.
pub fn to_segment(p: Vec3, a: Vec3, b: Vec3) -> (f32, f32) {
    let t = ((p - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
    (t, p.distance(a + (b - a) * t))
}

/// The direction in which a field grows, measured `step` to either side.
pub fn gradient(field: impl Fn(Vec3) -> f32, p: Vec3, step: f32) -> Vec3 {
    Vec3::from(Vec3::AXES.map(|axis| field(p + axis * step) - field(p - axis * step)))
        / (2.0 * step)
}

/// A smooth curve through at least two ascending keys, level beyond the ends.
pub fn spline<T>(keys: &[(f32, T)], x: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = keys.len() - 1;
    let next = keys.partition_point(|key| key.0 < x).clamp(1, last);
    let (x0, a) = keys[next - 1];
    let (x1, b) = keys[next];
    let tangent = |index: usize| {
        let before = keys[index.saturating_sub(1)];
        let after = keys[(index + 1).min(last)];
        (after.1 - before.1) * ((x1 - x0) / (after.0 - before.0))
    };
    let t = ((x - x0) / (x1 - x0)).clamp(0.0, 1.0);
    let slopes = tangent(next - 1) * (1.0 - t) - tangent(next) * t;
    a + (b - a) * (t * t * (3.0 - 2.0 * t)) + slopes * (t * (1.0 - t))
}

/// A rotation about a unit axis.
pub fn turn(axis: Vec3, degrees: f32) -> Mat3 {
    let (sin, cos) = libm::sincosf(degrees.to_radians());
    rotation(axis * sin, cos)
}

/// The least rotation from one unit vector to another that is not opposite.
pub fn arc(from: Vec3, to: Vec3) -> Mat3 {
    rotation(from.cross(to), from.dot(to))
}

/// Rodrigues' formula, given the axis times the angle's sine, and its cosine.
fn rotation(axis: Vec3, cos: f32) -> Mat3 {
    let [x, y, z] =
        Vec3::AXES.map(|v| v * cos + axis.cross(v) + axis * (axis.dot(v) / (1.0 + cos)));
    Mat3::from_cols(x, y, z)
}

/// An sRGB colour written as 0xRRGGBB, in linear light.
pub fn linear(color: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| {
        let value = ((color >> shift) & 0xff) as f32 / 255.0;
        if value <= 0.04045 { value / 12.92 } else { libm::powf((value + 0.055) / 1.055, 2.4) }
    }))
}
