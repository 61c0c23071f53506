//! Four vectors at once, one in each SIMD lane.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::{Add, Mul, Sub};

use glam::{BVec4A, Vec3, Vec4};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vec3x4 {
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
}

impl Vec3x4 {
    pub fn splat(v: Vec3) -> Self {
        Self { x: Vec4::splat(v.x), y: Vec4::splat(v.y), z: Vec4::splat(v.z) }
    }

    pub fn lane(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x[lane], self.y[lane], self.z[lane])
    }

    pub fn set_lane(&mut self, lane: usize, v: Vec3) {
        (self.x[lane], self.y[lane], self.z[lane]) = v.into();
    }

    pub fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    pub fn length_squared(self) -> Vec4 {
        self.dot(self)
    }

    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    pub fn zip(self, other: Self, f: impl Fn(Vec4, Vec4) -> Vec4) -> Self {
        Self { x: f(self.x, other.x), y: f(self.y, other.y), z: f(self.z, other.z) }
    }

    pub fn select(mask: BVec4A, yes: Self, no: Self) -> Self {
        yes.zip(no, |yes, no| Vec4::select(mask, yes, no))
    }
}

impl Add for Vec3x4 {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, Vec4::add)
    }
}

impl Sub for Vec3x4 {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, Vec4::sub)
    }
}

impl Mul<Vec4> for Vec3x4 {
    type Output = Self;

    fn mul(self, factor: Vec4) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// Keeps a divisor off zero.
pub(super) const TINY: Vec4 = Vec4::splat(1e-30);

/// Good to 0.005 radians, which is plenty for telling inside from outside.
pub(super) fn atan2(y: Vec4, x: Vec4) -> Vec4 {
    let rise = y.abs();
    let run = x.abs();
    let ratio = rise.min(run) / rise.max(run).max(TINY);
    let angle = ratio / (1.0 + 0.28 * ratio * ratio);
    let angle = Vec4::select(rise.cmpgt(run), FRAC_PI_2 - angle, angle);
    Vec4::select(x.cmplt(Vec4::ZERO), PI - angle, angle).copysign(y)
}
