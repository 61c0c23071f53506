//! Where a prop is, with its scale set apart so that it never reaches the hand.

use glam::{Mat3, Mat4, Quat, Vec3};

use crate::{
    Side,
    grip::AimAxes,
    hold::Hold,
    rigid::{Rigid, is_bounded, reflection, rotation_of},
};

/// A prop's matrix, split into a rigid *body* and the stretch that is left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PropTransform {
    pub world_from_body: Rigid,
    body_from_prop: Mat3,
    is_reflected: bool,
}

/// Whether a matrix has a size, and numbers that later products keep finite.
pub(crate) fn is_valid(matrix: &Mat4) -> bool {
    let axes = Mat3::from_mat4(*matrix);
    [axes.x_axis, axes.y_axis, axes.z_axis, matrix.w_axis.truncate()].into_iter().all(is_bounded)
        && matrix.row(3).is_finite()
        && axes.determinant().abs() > 1e-15
}

impl PropTransform {
    /// The matrix must be [usable](is_valid).
    pub fn of(world_from_prop: &Mat4) -> Self {
        let axes = Mat3::from_mat4(*world_from_prop);
        let is_reflected = axes.determinant() < 0.0;
        let rotation = rotation_of(unreflected(axes, is_reflected));
        Self {
            world_from_body: Rigid::new(world_from_prop.w_axis.truncate(), rotation),
            body_from_prop: Mat3::from_quat(rotation.conjugate()) * axes,
            is_reflected,
        }
    }

    pub fn world_from_prop(&self) -> Mat4 {
        self.world_from_body.matrix() * Mat4::from_mat3(self.body_from_prop)
    }

    /// Whether the prop has another size or shape than it was authored with.
    pub fn is_stretched(&self) -> bool {
        !(self.body_from_prop.transpose() * self.body_from_prop).abs_diff_eq(Mat3::IDENTITY, 1e-3)
    }

    pub fn is_reflected(&self) -> bool {
        self.is_reflected
    }

    /// A reflected prop is held as the other hand holds the original.
    pub fn side_in_prop(&self, side: Side) -> Side {
        if self.is_reflected { side.other() } else { side }
    }

    pub fn point_in_prop(&self, point: Vec3) -> Vec3 {
        self.body_from_prop.inverse() * (self.world_from_body.inverse() * point)
    }

    /// The rotation in prop space of the palm of [`side_in_prop`](Self::side_in_prop).
    pub fn palm_in_prop(&self, rotation: Quat) -> Quat {
        let in_body = Rigid::new(Vec3::ZERO, self.world_from_body.rotation.conjugate() * rotation);
        in_body.on(self.side_in_prop(Side::Right)).rotation
    }

    /// The rotation of an aim pose that matches an aim in prop space.
    pub fn body_from_aim(&self, aim: AimAxes) -> Quat {
        let stretched =
            AimAxes::new(self.body_from_prop * aim.forward, self.body_from_prop * aim.up);
        stretched.unwrap_or(aim).rotation()
    }

    /// Where the palm of `side` sits, given the hold of its side in prop space.
    pub fn body_from_palm(&self, hold: &Hold, side: Side) -> Rigid {
        let hold = if self.is_reflected { hold.mirrored(Vec3::X, 0.0) } else { *hold };
        hold.stretched(side, unreflected(self.body_from_prop, self.is_reflected)).prop_from_palm
    }
}

fn unreflected(axes: Mat3, is_reflected: bool) -> Mat3 {
    if is_reflected { axes * Mat3::from_diagonal(reflection(Side::Left)) } else { axes }
}
