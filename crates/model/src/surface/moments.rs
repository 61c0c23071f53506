//! A surface's centre and principal axes, which do not depend on how it is cut into triangles.

use glam::{DMat3, DVec3, Vec3};

pub(super) struct Moments {
    pub centre: DVec3,
    /// The root mean square distance from the centre.
    pub radius: f64,
    pub axes: [Vec3; 3],
}

impl Moments {
    /// `None` if the triangles have no area.
    pub fn of(triangles: impl Iterator<Item = [Vec3; 3]>) -> Option<Self> {
        let square = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
        let mut total = 0.0;
        let mut first = DVec3::ZERO;
        let mut second = DMat3::ZERO;
        for [a, b, c] in triangles.map(|corners| corners.map(|corner| corner.as_dvec3())) {
            let area = (b - a).cross(c - a).length();
            let sum = a + b + c;
            total += area;
            first += sum * (area / 3.0);
            second += (square(a) + square(b) + square(c) + square(sum)) * (area / 12.0);
        }
        let centre = first / total;
        let spread = second / total - square(centre);
        let radius = (spread.x_axis.x + spread.y_axis.y + spread.z_axis.z).sqrt();
        radius.is_normal().then(|| Self { centre, radius, axes: eigenvectors(spread) })
    }
}

/// Jacobi's method, for a symmetric matrix.
fn eigenvectors(mut matrix: DMat3) -> [Vec3; 3] {
    let mut axes = DMat3::IDENTITY;
    for about in (0..3).cycle().take(24) {
        let p = (about + 1) % 3;
        let q = (about + 2) % 3;
        let angle = 0.5 * (2.0 * matrix.col(p)[q] / (matrix.col(p)[p] - matrix.col(q)[q])).atan();
        if angle.is_finite() {
            let turn = DMat3::from_axis_angle(DVec3::AXES[about], angle);
            matrix = turn.transpose() * matrix * turn;
            axes *= turn;
        }
    }
    [0, 1, 2].map(|axis| axes.col(axis).as_vec3())
}
