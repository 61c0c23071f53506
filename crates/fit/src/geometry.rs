//! Small pieces of geometry with no hand or prop in them.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec3};

/// Unit vectors spread evenly over the sphere.
pub(crate) fn directions(count: usize) -> impl Iterator<Item = Vec3> {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    (0..count).map(move |index| {
        let y = 1.0 - (2 * index + 1) as f32 / count as f32;
        let (sin, cos) = (index as f32 * GOLDEN_ANGLE).sin_cos();
        (Vec3::new(cos, 0.0, sin) * (1.0 - y * y).sqrt()).with_y(y)
    })
}

/// Unit vectors spread evenly round a unit axis.
pub(crate) fn ring(axis: Vec3, count: usize) -> impl Iterator<Item = Vec3> {
    let first = across(Vec3::Y, axis);
    (0..count)
        .map(move |index| Quat::from_axis_angle(axis, TAU * index as f32 / count as f32) * first)
}

/// The unit vector square to a unit axis that is nearest to `vector`.
pub(crate) fn across(vector: Vec3, axis: Vec3) -> Vec3 {
    let square = vector.reject_from_normalized(axis);
    if square.length_squared() > 1e-6 { square.normalize() } else { axis.any_orthonormal_vector() }
}

/// `vector` or its opposite, whichever agrees with `like`.
pub(crate) fn facing(vector: Vec3, like: Vec3) -> Vec3 {
    if vector.dot(like) < 0.0 { -vector } else { vector }
}

pub(crate) fn turn(axis: Vec3, degrees: f32) -> Quat {
    Quat::from_axis_angle(axis, degrees.to_radians())
}

/// The rotation that takes `from[0]` onto `to[0]`, and `from[1]` as near to `to[1]` as it can.
pub(crate) fn align(from: [Vec3; 2], to: [Vec3; 2]) -> Quat {
    let frame = |[first, second]: [Vec3; 2]| {
        let x = first.normalize_or(Vec3::X);
        let y = across(second, x);
        Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)))
    };
    (frame(to) * frame(from).conjugate()).normalize()
}

pub(crate) fn outer(vector: Vec3) -> Mat3 {
    Mat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

/// A symmetric matrix's eigenvalues and eigenvectors, the greatest first, by Jacobi rotations.
pub(crate) fn eigen(mut matrix: Mat3) -> [(f32, Vec3); 3] {
    let mut vectors = Mat3::IDENTITY;
    for axis in (0..3).cycle().take(15) {
        let p = (axis + 1) % 3;
        let q = (axis + 2) % 3;
        // Only turns of under 45° converge: larger ones swap axes, and an entry can be passed over.
        let slope = 2.0 * matrix.col(p)[q] / (matrix.col(p)[p] - matrix.col(q)[q]);
        let angle = if slope.is_nan() { 0.0 } else { 0.5 * slope.atan() };
        let rotation = Mat3::from_axis_angle(Vec3::AXES[axis], angle);
        matrix = rotation.transpose() * matrix * rotation;
        vectors *= rotation;
    }
    let mut pairs = [0, 1, 2].map(|axis| (matrix.col(axis)[axis], vectors.col(axis).normalize()));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

/// The nearest point of a segment.
pub(crate) fn onto_segment(point: Vec3, [start, end]: [Vec3; 2]) -> Vec3 {
    let along = (point - start).dot(end - start) / start.distance_squared(end).max(1e-12);
    start.lerp(end, along.clamp(0.0, 1.0))
}

pub(crate) fn mean(points: impl IntoIterator<Item = Vec3>) -> Option<Vec3> {
    let (sum, count) = points.into_iter().fold((Vec3::ZERO, 0.0), |(s, n), p| (s + p, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// The item whose key is least; the first of equals.
pub(crate) fn least<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f32) -> Option<T> {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    keyed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The weights of points that cover a triangle at most `spacing` apart, without its corners.
pub(crate) fn lattice([a, b, c]: [Vec3; 3], spacing: f32) -> impl Iterator<Item = Vec3> {
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    let steps = ((longest / spacing).ceil() as u32).clamp(1, 48);
    (0..steps)
        .flat_map(move |u| (0..steps.min(steps - u + 1)).map(move |v| (u, v)))
        .skip(1)
        .map(move |(u, v)| Vec3::new(u as f32, v as f32, (steps - u - v) as f32) / steps as f32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eigenvectors_are_found_however_the_matrix_is_turned() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let turn = Quat::from_array([(); 4].map(|()| random.f32() - 0.5)).normalize();
            let axes = [(9.0, turn * Vec3::X), (4.0, turn * Vec3::Y), (1.0, turn * Vec3::Z)];
            let found = eigen(axes.iter().map(|&(value, axis)| outer(axis) * value).sum());
            for (found, (value, axis)) in found.into_iter().zip(axes) {
                assert!((found.0 - value).abs() < 1e-3 && found.1.dot(axis).abs() > 0.9999);
            }
        }
    }
}
