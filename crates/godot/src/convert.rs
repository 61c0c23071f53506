//! Between Godot's types and the C API's. Their axes are the same.

use godot::prelude::*;
use gripwright_c::{GwMatrix, GwPose, GwVelocity};

pub fn matrix(Transform3D { basis, origin }: Transform3D) -> GwMatrix {
    let columns = [basis.col_a(), basis.col_b(), basis.col_c(), origin];
    GwMatrix {
        m: std::array::from_fn(|at| {
            columns[at / 4].to_array().get(at % 4).copied().unwrap_or(f32::from(at == 15))
        }),
    }
}

pub fn transform(GwMatrix { m }: GwMatrix) -> Transform3D {
    let [a, b, c, origin] = [0, 4, 8, 12].map(|at| Vector3::new(m[at], m[at + 1], m[at + 2]));
    Transform3D::from_cols(a, b, c, origin)
}

/// A transform with no size gives a pose that is not valid, which the runtime ignores.
pub fn pose(Transform3D { basis, origin }: Transform3D) -> GwPose {
    let is_usable = basis.determinant() > 1e-12;
    let rotation = is_usable.then(|| basis.orthonormalized().get_quaternion());
    GwPose {
        position: origin.to_array(),
        rotation: rotation.map_or([f32::NAN; 4], |Quaternion { x, y, z, w }| [x, y, z, w]),
    }
}

pub fn placed(GwPose { position, rotation: [x, y, z, w] }: GwPose) -> Transform3D {
    // The state of a hand that is not there is all zeros.
    let rotation = Some(Quaternion::new(x, y, z, w)).filter(|rotation| rotation.is_normalized());
    Transform3D::new(
        Basis::from_quaternion(rotation.unwrap_or(Quaternion::IDENTITY)),
        Vector3::from_array(position),
    )
}

pub fn velocity(linear: Vector3, angular: Vector3) -> GwVelocity {
    GwVelocity { linear: linear.to_array(), angular: angular.to_array() }
}

pub fn velocities(velocity: Option<GwVelocity>) -> PackedVector3Array {
    velocity
        .into_iter()
        .flat_map(|velocity| [velocity.linear, velocity.angular])
        .map(Vector3::from_array)
        .collect()
}

pub fn record<const N: usize>(fields: [(&str, Variant); N]) -> VarDictionary {
    let mut record = VarDictionary::new();
    for (name, value) in fields {
        record.set(name, &value);
    }
    record
}

pub fn field<T: FromGodot + Default>(record: &VarDictionary, name: &str) -> T {
    record.get(name).and_then(|value| value.try_to().ok()).unwrap_or_default()
}
