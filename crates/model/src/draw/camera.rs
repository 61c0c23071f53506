//! Placing a camera.

use glam::camera::rh::proj::opengl::perspective;
use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};

use super::Camera;

const VERTICAL_FOV: f32 = 30_f32.to_radians();
/// How much of the picture's width or height framed points fill.
const FILL: f32 = 0.88;

impl Camera {
    /// A 30° perspective with +Y up that fits the points snugly and centred. `aspect` is width
    /// over height.
    pub fn framing(points: &[Vec3], towards_camera: Vec3, aspect: f32) -> Self {
        let aspect = if aspect.is_normal() { aspect.abs() } else { 1.0 };
        let world_from_view = axes_looking_back_along(towards_camera);
        let view_from_world = world_from_view.transpose();
        let mut points: Vec<Vec3> =
            points.iter().filter(|p| p.is_finite()).map(|&p| view_from_world * p).collect();
        if points.is_empty() {
            points.push(Vec3::ZERO);
        }
        let slopes = Vec2::new(aspect, 1.0) * (VERTICAL_FOV / 2.0).tan() * FILL;
        let size =
            (0..3).map(|axis| span(points.iter().map(|p| p[axis]))).map(|(low, high)| high - low);
        let size = Some(size.fold(0.0, f32::max)).filter(|size| *size > 1e-6).unwrap_or(0.1);
        let (_, nearest) = span(points.iter().map(|p| p.z));

        // The frustum's sides, pushed in until each touches a point, meet at the eye.
        let apex = |axis: usize| {
            let (low, _) = span(points.iter().map(|p| p[axis] - slopes[axis] * p.z));
            let (_, high) = span(points.iter().map(|p| p[axis] + slopes[axis] * p.z));
            (high - low) / (2.0 * slopes[axis])
        };
        let z = apex(0).max(apex(1)).max(nearest + 0.2 * size);
        let eye = Vec3::new(centre(&points, 0, z), centre(&points, 1, z), z);
        Self {
            world_from_camera: Mat4::from_translation(world_from_view * eye)
                * Mat4::from_mat3(world_from_view),
            clip_from_camera: perspective(
                VERTICAL_FOV,
                aspect,
                0.1 * (z - nearest),
                z - nearest + 50.0 * size,
            ),
        }
    }

    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_camera * self.world_from_camera.inverse()
    }

    /// The eye as a homogeneous point, which an orthographic camera has at infinity.
    pub fn eye(&self) -> Vec4 {
        let orthographic = self.clip_from_camera.z_axis.w == 0.0;
        if orthographic { self.world_from_camera.z_axis } else { self.world_from_camera.w_axis }
    }
}

/// Axes whose +Z is `back` and whose +Y is as near to up as it can be.
pub fn axes_looking_back_along(back: Vec3) -> Mat3 {
    let z = back.normalize_or(Vec3::Z);
    let x = Vec3::Y.cross(z).normalize_or(Vec3::X);
    Mat3::from_cols(x, z.cross(x), z)
}

fn span(values: impl Iterator<Item = f32>) -> (f32, f32) {
    values.fold((f32::INFINITY, f32::NEG_INFINITY), |(low, high), value| {
        (low.min(value), high.max(value))
    })
}

/// Where along an axis an eye at depth `z` sees equal margins on both sides.
fn centre(points: &[Vec3], axis: usize, z: f32) -> f32 {
    let (mut low, mut high) = span(points.iter().map(|p| p[axis]));
    for _ in 0..16 {
        let middle = low.midpoint(high);
        let (left, right) = span(points.iter().map(|p| (p[axis] - middle) / (z - p.z)));
        if left + right > 0.0 { low = middle } else { high = middle }
    }
    low.midpoint(high)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn framed_points_are_centred_and_fill_the_picture_from_any_side() {
        let shape = [[0.0, 0.0, 0.0], [3.0, 0.2, 0.1], [0.5, 1.0, -2.0], [1.0, -0.7, 0.9]];
        for scale in [0.01, 1.0, 100.0] {
            let points = shape.map(|p| (Vec3::from(p) + 5.0) * scale);
            for towards in [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::new(-1.0, 0.4, 2.0)] {
                for aspect in [0.5, 1.0, 2.4] {
                    let clip_from_world =
                        Camera::framing(&points, towards, aspect).clip_from_world();
                    let seen = points.map(|p| clip_from_world.project_point3(p));
                    let [x, y, z] = [0, 1, 2].map(|axis| span(seen.iter().map(|p| p[axis])));
                    assert!((x.0 + x.1).abs() < 0.01 && (y.0 + y.1).abs() < 0.01, "{seen:?}");
                    assert!((x.1.max(y.1) - FILL).abs() < 0.01, "{seen:?}");
                    assert!(-1.0 < z.0 && z.1 < 1.0, "{seen:?}");
                }
            }
        }
    }

    #[test]
    fn framing_nothing_gives_a_usable_camera() {
        for points in [&[][..], &[Vec3::ONE], &[Vec3::NAN]] {
            assert!(
                Camera::framing(points, Vec3::ZERO, f32::NAN)
                    .clip_from_world()
                    .inverse()
                    .is_finite()
            );
        }
    }
}
