//! Splits matrices into scale, rotation and translation.

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::Trs;

impl Trs {
    /// The nearest transform without shear. A reflection goes to the axis that leaves the least
    /// rotation, and an axis of no length gets a scale of zero.
    pub fn from_matrix(matrix: Mat4) -> Self {
        Self::from_matrix_with_signs(matrix, Vec3::ONE)
    }

    /// As [`from_matrix`](Self::from_matrix), but the scale has the signs of `like` if the
    /// matrix's handedness allows it.
    pub fn from_matrix_with_signs(matrix: Mat4, like: Vec3) -> Self {
        let columns = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate());
        let lengths = columns.map(|axis| axis.as_dvec3().length().min(f32::MAX.into()) as f32);
        let mut scale = Vec3::from_array(lengths) * like.signum();
        let mut axes = [0, 1, 2].map(|i| (columns[i] / scale[i]).normalize_or_zero());
        if axes[0].cross(axes[1]).dot(axes[2]) < 0.0 {
            let flip = Vec3::new(axes[0].x, axes[1].y, axes[2].z).min_position();
            axes[flip] = -axes[flip];
            scale[flip] = -scale[flip];
        }
        Self { translation: matrix.w_axis.truncate(), rotation: rotation_of(axes), scale }
    }
}

/// The rotation with about these axes, of which any may be zero.
fn rotation_of(axes: [Vec3; 3]) -> Quat {
    let Some(first) = axes.iter().position(|&axis| axis != Vec3::ZERO) else {
        return Quat::IDENTITY;
    };
    let [a, b, c] = [0, 1, 2].map(|step| axes[(first + step) % 3]);
    let b = (b.reject_from_normalized(a) + c.cross(a)).normalize_or_zero();
    let b = if b.dot(a).abs() < 1e-3 && b != Vec3::ZERO { b } else { a.any_orthonormal_vector() };
    let mut square = [a, b, a.cross(b)];
    square.rotate_right(first);
    Quat::from_mat3(&Mat3::from_cols(square[0], square[1], square[2])).normalize()
}
