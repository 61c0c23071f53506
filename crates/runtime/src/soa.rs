//! Four vectors or rotations at once, one in each SIMD lane.
//!
//! The lanes are glam's `Vec4`, which is SSE2, NEON or WebAssembly SIMD on stable Rust. Everything
//! is inlined, since a call would pass the lanes through memory.

use core::ops::{Add, Mul};

use glam::{Mat4, Quat, Vec3, Vec4, Vec4Swizzles};

#[inline(always)]
fn transpose([x, y, z, w]: [Vec4; 4]) -> [Vec4; 4] {
    let turned = Mat4::from_cols(x, y, z, w).transpose();
    [turned.x_axis, turned.y_axis, turned.z_axis, turned.w_axis]
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Vectors {
    x: Vec4,
    y: Vec4,
    z: Vec4,
}

impl Vectors {
    pub fn new(vectors: [Vec3; 4]) -> Self {
        let [x, y, z, _] = transpose(vectors.map(|vector| vector.extend(0.0)));
        Self { x, y, z }
    }

    /// Each lane's vector, with `w` as its fourth number.
    #[inline(always)]
    pub fn split(self, w: f32) -> [Vec4; 4] {
        transpose([self.x, self.y, self.z, Vec4::splat(w)])
    }

    #[inline(always)]
    fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

impl Add for Vectors {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl Mul<Vec4> for Vectors {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: Vec4) -> Self {
        Self { x: self.x * factors, y: self.y * factors, z: self.z * factors }
    }
}

/// Unit quaternions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quats {
    x: Vec4,
    y: Vec4,
    z: Vec4,
    w: Vec4,
}

impl Default for Quats {
    fn default() -> Self {
        Self::splat(Quat::IDENTITY)
    }
}

impl Quats {
    #[inline(always)]
    pub fn new([a, b, c, d]: [Quat; 4]) -> Self {
        let [x, y, z, w] = transpose([a.into(), b.into(), c.into(), d.into()]);
        Self { x, y, z, w }
    }

    #[inline(always)]
    pub fn splat(rotation: Quat) -> Self {
        let all = Vec4::from(rotation);
        Self { x: all.xxxx(), y: all.yyyy(), z: all.zzzz(), w: all.wwww() }
    }

    #[inline(always)]
    pub fn split(self) -> [Quat; 4] {
        let [a, b, c, d] = transpose([self.x, self.y, self.z, self.w]);
        [Quat::from_vec4(a), Quat::from_vec4(b), Quat::from_vec4(c), Quat::from_vec4(d)]
    }

    #[inline]
    pub fn lane(&self, lane: usize) -> Quat {
        Quat::from_xyzw(self.x[lane], self.y[lane], self.z[lane], self.w[lane])
    }

    #[inline]
    pub fn set_lane(&mut self, lane: usize, rotation: Quat) {
        [self.x[lane], self.y[lane], self.z[lane], self.w[lane]] = rotation.to_array();
    }

    /// The identity where `kept` is 0. It is 1 in the other lanes.
    #[inline(always)]
    pub fn only(self, kept: Vec4) -> Self {
        let Self { x, y, z, w } = self;
        Self { x: x * kept, y: y * kept, z: z * kept, w: w * kept + (1.0 - kept) }
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Vec4 {
        (self.x * other.x + self.y * other.y) + (self.z * other.z + self.w * other.w)
    }

    #[inline(always)]
    fn scaled(self, factors: Vec4) -> Self {
        let Self { x, y, z, w } = self;
        Self { x: x * factors, y: y * factors, z: z * factors, w: w * factors }
    }

    #[inline(always)]
    fn mix(self, weights: Vec4, other: Self, other_weights: Vec4) -> Self {
        let a = self.scaled(weights);
        let b = other.scaled(other_weights);
        Self { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z, w: a.w + b.w }
    }

    /// How far each rotation moves its point.
    #[inline(always)]
    pub fn shift(self, points: Vectors) -> Vectors {
        let axis = Vectors { x: self.x, y: self.y, z: self.z };
        let across = axis.cross(points + points);
        across * self.w + axis.cross(across)
    }

    /// Where the rotations take X, Y and Z.
    #[inline(always)]
    pub fn axes(self) -> [Vectors; 3] {
        let Self { x, y, z, w } = self;
        let x2 = x + x;
        let y2 = y + y;
        let z2 = z + z;
        let xx = x * x2;
        let xy = x * y2;
        let xz = x * z2;
        let yy = y * y2;
        let yz = y * z2;
        let zz = z * z2;
        let wx = w * x2;
        let wy = w * y2;
        let wz = w * z2;
        [
            Vectors { x: 1.0 - yy - zz, y: xy + wz, z: xz - wy },
            Vectors { x: xy - wz, y: 1.0 - xx - zz, z: yz + wx },
            Vectors { x: xz + wy, y: yz - wx, z: 1.0 - xx - yy },
        ]
    }
}

impl Mul for Quats {
    type Output = Self;

    #[inline(always)]
    fn mul(self, b: Self) -> Self {
        let a = self;
        Self {
            x: (a.w * b.x + a.x * b.w) + (a.y * b.z - a.z * b.y),
            y: (a.w * b.y + a.y * b.w) + (a.z * b.x - a.x * b.z),
            z: (a.w * b.z + a.z * b.w) + (a.x * b.y - a.y * b.x),
            w: (a.w * b.w - a.x * b.x) - (a.y * b.y + a.z * b.z),
        }
    }
}

/// Blends each of `rows` towards the same row of `others` by normalised lerp, the short way. `weight`
/// is between 0 and 1.
#[inline(always)]
pub(crate) fn blend<const N: usize>(rows: &mut [Quats; N], others: &[Quats; N], weight: f32) {
    let weights = Vec4::splat(weight);
    let mut stretches = [Vec4::ONE; N];
    for ((row, other), stretch) in rows.iter_mut().zip(others).zip(&mut stretches) {
        *row = row.mix(1.0 - weights, *other, weights.copysign(row.dot(*other)));
        *stretch = inverse_root(row.dot(*row));
    }
    // A loop of its own lets the rows' divisions overlap.
    for (row, stretch) in rows.iter_mut().zip(stretches) {
        *row = row.scaled(stretch);
    }
}

/// [`blend`] with any weight for each lane. One that is not between 0 and 1 gives exactly one of
/// the two rotations.
#[inline(always)]
pub(crate) fn blend_each(rows: &mut [Quats], others: &[Quats], weights: Vec4) {
    let is_begun = weights.cmpgt(Vec4::ZERO);
    if !is_begun.any() {
        return;
    }
    let weights = Vec4::select(is_begun, weights.min(Vec4::ONE), Vec4::ZERO);
    let is_partial = weights.cmplt(Vec4::ONE);
    // At a weight of 1 the other rotation keeps its sign.
    let min_dot = Vec4::select(is_partial, Vec4::NEG_ONE, Vec4::ONE);
    for (row, other) in rows.iter_mut().zip(others) {
        let sum = row.mix(1.0 - weights, *other, weights.copysign(row.dot(*other).max(min_dot)));
        *row =
            sum.scaled(Vec4::select(is_begun & is_partial, inverse_root(sum.dot(sum)), Vec4::ONE));
    }
}

/// 1 / √x within 1e-6, for x from ½ to 1. It is a minimax fit: without `std`, glam takes square
/// roots one lane at a time.
#[inline(always)]
pub(crate) fn inverse_root(x: Vec4) -> Vec4 {
    0.234_951 + 0.372_134_1 / (x + 0.074_353_1) + 0.987_174_2 / (x + 1.357_884_8)
}
