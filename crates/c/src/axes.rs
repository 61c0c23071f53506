//! The one conversion between an engine's axes and units and the runtime's.
//!
//! It applies to the world and to each thing's own space alike, as an engine's importers and its XR plug-in
//! apply theirs.

use glam::{Mat3, Mat4, Vec3};
use gripwright_runtime::{Transform, Velocity};

use crate::{
    GW_AXES_BLENDER, GW_AXES_GLTF, GW_AXES_UNITY, GW_AXES_UNREAL, GwMatrix, GwPose, GwVelocity,
};

/// From one space to the other.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Conversion {
    axes: Mat3,
    pub units: f32,
}

impl Conversion {
    /// From the runtime's space to an engine's.
    pub fn to_engine(axes: u32, units_per_metre: f32) -> Option<Self> {
        let [right, up, back] = match axes {
            GW_AXES_GLTF => Vec3::AXES,
            GW_AXES_UNITY => [Vec3::X, Vec3::Y, Vec3::NEG_Z],
            GW_AXES_UNREAL => [Vec3::Y, Vec3::Z, Vec3::NEG_X],
            GW_AXES_BLENDER => [Vec3::X, Vec3::Z, Vec3::NEG_Y],
            _ => return None,
        };
        (1e-6..=1e6)
            .contains(&units_per_metre)
            .then(|| Self { axes: Mat3::from_cols(right, up, back), units: units_per_metre })
    }

    pub fn inverse(self) -> Self {
        Self { axes: self.axes.transpose(), units: self.units.recip() }
    }

    pub fn direction(self, direction: [f32; 3]) -> [f32; 3] {
        (self.axes * Vec3::from(direction)).into()
    }

    pub fn point(self, point: [f32; 3]) -> [f32; 3] {
        self.direction(point).map(|number| number * self.units)
    }

    /// Factors along the axes.
    pub fn scale(self, scale: [f32; 3]) -> [f32; 3] {
        (self.axes.abs() * Vec3::from(scale)).into()
    }

    /// An axis of rotation, which a reflection reverses.
    fn axis(self, axis: [f32; 3]) -> [f32; 3] {
        self.direction(axis).map(|number| number * self.axes.determinant())
    }

    pub fn pose(self, Transform { position, rotation: [x, y, z, w] }: Transform) -> GwPose {
        let [x, y, z] = self.axis([x, y, z]);
        GwPose { position: self.point(position), rotation: [x, y, z, w] }
    }

    pub fn transform(self, GwPose { position, rotation }: GwPose) -> Transform {
        let GwPose { position, rotation } = self.pose(Transform { position, rotation });
        Transform { position, rotation }
    }

    pub fn matrix(self, matrix: [f32; 16]) -> GwMatrix {
        let matrix = Mat4::from_cols_array(&matrix);
        let mut converted =
            Mat4::from_mat3(self.axes * Mat3::from_mat4(matrix) * self.axes.transpose());
        converted.w_axis = Vec3::from(self.point(matrix.w_axis.truncate().into())).extend(1.0);
        GwMatrix { m: converted.to_cols_array() }
    }

    pub fn velocity(self, velocity: Velocity) -> GwVelocity {
        GwVelocity { linear: self.point(velocity.linear), angular: self.axis(velocity.angular) }
    }

    pub fn runtime_velocity(self, velocity: GwVelocity) -> Velocity {
        Velocity::new(self.point(velocity.linear), self.axis(velocity.angular))
    }
}
