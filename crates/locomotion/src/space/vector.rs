//! Points and vectors.

use std::{
    marker::PhantomData,
    ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign},
};

use glam::Vec3;

use super::Rotation;

/// A place in the space `S`.
pub struct Point<S>(pub(crate) Vec3, PhantomData<fn() -> S>);

/// A direction and a length in the space `S`. A transform turns and scales it, but does not move it.
pub struct Vector<S>(pub(crate) Vec3, PhantomData<fn() -> S>);

/// What points and vectors have alike.
macro_rules! triple {
    ($name:ident) => {
        plain_value!($name<S>);

        impl<S> $name<S> {
            pub(crate) const fn of(raw: Vec3) -> Self {
                Self(raw, PhantomData)
            }

            /// From its coordinates.
            pub const fn new(x: f32, y: f32, z: f32) -> Self {
                Self::of(Vec3::new(x, y, z))
            }

            /// From x, y and z.
            pub const fn from_array(xyz: [f32; 3]) -> Self {
                Self::of(Vec3::from_array(xyz))
            }

            /// x, y and z.
            pub const fn to_array(self) -> [f32; 3] {
                self.0.to_array()
            }
        }

        impl<S> Default for $name<S> {
            fn default() -> Self {
                Self::of(Vec3::ZERO)
            }
        }

        impl<S> Add<Vector<S>> for $name<S> {
            type Output = Self;

            fn add(self, vector: Vector<S>) -> Self {
                Self::of(self.0 + vector.0)
            }
        }

        impl<S> Sub<Vector<S>> for $name<S> {
            type Output = Self;

            fn sub(self, vector: Vector<S>) -> Self {
                Self::of(self.0 - vector.0)
            }
        }

        impl<S> AddAssign<Vector<S>> for $name<S> {
            fn add_assign(&mut self, vector: Vector<S>) {
                self.0 += vector.0;
            }
        }

        impl<S> SubAssign<Vector<S>> for $name<S> {
            fn sub_assign(&mut self, vector: Vector<S>) {
                self.0 -= vector.0;
            }
        }
    };
}

triple!(Point);
triple!(Vector);

impl<S> Point<S> {
    /// The space's origin.
    pub const ORIGIN: Self = Self::of(Vec3::ZERO);

    /// In the space's own units.
    pub fn distance(self, other: Self) -> f32 {
        (self - other).length()
    }

    /// Swung round a pivot.
    #[must_use]
    pub fn turned_about(self, pivot: Self, rotation: Rotation<S>) -> Self {
        pivot + rotation * (self - pivot)
    }

    /// `factor` times as far from a pivot.
    #[must_use]
    pub fn scaled_about(self, pivot: Self, factor: f32) -> Self {
        pivot + (self - pivot) * factor
    }
}

impl<S> Sub for Point<S> {
    type Output = Vector<S>;

    fn sub(self, other: Self) -> Vector<S> {
        Vector::of(self.0 - other.0)
    }
}

impl<S> Vector<S> {
    /// No way at all.
    pub const ZERO: Self = Self::of(Vec3::ZERO);
    /// One unit along +Y.
    pub const UP: Self = Self::of(Vec3::Y);

    /// In the space's own units.
    pub fn length(self) -> f32 {
        self.0.length()
    }

    /// Of length 1, unless it has no direction.
    pub fn normalized(self) -> Option<Self> {
        self.0.try_normalize().map(Self::of)
    }

    /// Without its part along Y.
    #[must_use]
    pub fn level(self) -> Self {
        Self::of(self.0.with_y(0.0))
    }

    /// The dot product.
    pub fn dot(self, other: Self) -> f32 {
        self.0.dot(other.0)
    }

    /// The right-handed cross product.
    #[must_use]
    pub fn cross(self, other: Self) -> Self {
        Self::of(self.0.cross(other.0))
    }
}

impl<S> Neg for Vector<S> {
    type Output = Self;

    fn neg(self) -> Self {
        Self::of(-self.0)
    }
}

impl<S> Mul<f32> for Vector<S> {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::of(self.0 * factor)
    }
}

impl<S> Div<f32> for Vector<S> {
    type Output = Self;

    fn div(self, divisor: f32) -> Self {
        Self::of(self.0 / divisor)
    }
}
