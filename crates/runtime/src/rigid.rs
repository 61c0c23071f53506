//! Places without scale.

use core::ops::Mul;

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::Side;

/// A position in metres and a rotation, as OpenXR reports a pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// x, y, z.
    pub position: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Transform {
    /// No movement and no turn.
    pub const IDENTITY: Self = Self { position: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0] };
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

#[cfg(feature = "mint")]
impl From<(mint::Vector3<f32>, mint::Quaternion<f32>)> for Transform {
    fn from((position, rotation): (mint::Vector3<f32>, mint::Quaternion<f32>)) -> Self {
        Self { position: position.into(), rotation: rotation.into() }
    }
}

#[cfg(feature = "mint")]
impl From<Transform> for (mint::Vector3<f32>, mint::Quaternion<f32>) {
    fn from(transform: Transform) -> Self {
        (transform.position.into(), transform.rotation.into())
    }
}

/// [`Transform`] with arithmetic. It is kept apart so that no public type names glam.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Rigid {
    pub position: Vec3,
    pub rotation: Quat,
}

#[allow(missing_docs)]
impl Rigid {
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// The transform with its rotation normalised, unless it is not a usable one.
    pub fn checked(transform: Transform) -> Option<Self> {
        let position = Vec3::from(transform.position);
        let rotation = Quat::from_array(transform.rotation);
        let length = rotation.length();
        (is_bounded(position) && length.is_finite() && length > 1e-3)
            .then(|| Self::new(position, rotation / length))
    }

    pub fn transform(self) -> Transform {
        Transform { position: self.position.into(), rotation: self.rotation.into() }
    }

    #[must_use]
    pub fn inverse(self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.position, rotation)
    }

    pub fn matrix(self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation, self.position)
    }

    /// Takes a right hand's transform to `side`'s, by reflecting both of its spaces in x = 0.
    #[must_use]
    pub fn on(self, side: Side) -> Self {
        let sign = side.sign();
        let q = self.rotation;
        Self::new(
            self.position * reflection(side),
            Quat::from_xyzw(q.x, q.y * sign, q.z * sign, q.w),
        )
    }

    /// Turned by `rotation` about `pivot`, both in the source space.
    #[must_use]
    pub fn turned_about(self, pivot: Vec3, rotation: Quat) -> Self {
        self * Self::new(pivot - rotation * pivot, rotation)
    }

    /// Blends towards `other` so that `pivot`, a point of the source space, moves in a line.
    #[must_use]
    pub fn blend_about(self, other: Self, pivot: Vec3, weight: f32) -> Self {
        let rotation = self.rotation.slerp(other.rotation, weight).normalize();
        Self::new((self * pivot).lerp(other * pivot, weight) - rotation * pivot, rotation)
    }
}

impl Mul for Rigid {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        Self::new(self * other.position, self.rotation * other.rotation)
    }
}

impl Mul<Vec3> for Rigid {
    type Output = Vec3;

    fn mul(self, point: Vec3) -> Vec3 {
        self.position + self.rotation * point
    }
}

/// Whether a vector is finite, and small enough that products of such stay so.
pub fn is_bounded(vector: Vec3) -> bool {
    vector.abs().cmple(Vec3::splat(1e9)).all()
}

/// The scale that takes a right hand's points to `side`'s.
pub fn reflection(side: Side) -> Vec3 {
    Vec3::new(side.sign(), 1.0, 1.0)
}

/// The rotation nearest to a matrix. A reflection's is that of its negation, which turns axes of
/// rotation the same way.
pub fn rotation_of(matrix: Mat3) -> Quat {
    // Most matrices are rotations already, and that is quicker to see than to work out.
    let is_orthonormal = (matrix.transpose() * matrix).abs_diff_eq(Mat3::IDENTITY, 1e-6);
    if is_orthonormal && matrix.determinant() > 0.0 {
        return Quat::from_mat3(&matrix).normalize();
    }
    let mut nearest = matrix * (1.0 / libm::cbrtf(matrix.determinant()));
    // Newton's iteration for the polar decomposition.
    for _ in 0..24 {
        let next = (nearest + nearest.inverse().transpose()) * 0.5;
        let settled = next.abs_diff_eq(nearest, 1e-6);
        nearest = next;
        if settled {
            break;
        }
    }
    if nearest.is_finite() { Quat::from_mat3(&nearest).normalize() } else { Quat::IDENTITY }
}

/// The shortest turn from one unit vector to another. Unlike glam's, it keeps very small angles.
pub(crate) fn arc(from: Vec3, to: Vec3) -> Quat {
    let turn = Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to)));
    if turn.length_squared() > 1e-10 { turn.normalize() } else { Quat::from_rotation_arc(from, to) }
}
