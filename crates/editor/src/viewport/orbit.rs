//! The viewport's camera, and the way between the world and the screen.

use std::fmt::Debug;

use egui::{Pos2, Rect, pos2};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, camera::rh::proj::opengl};
use gripwright_model::Soup;
use gripwright_render::Camera;

const FIELD_OF_VIEW: f32 = 30.0 * std::f32::consts::PI / 180.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: Vec3,
    distance: f32,
    yaw: f32,
    pitch: f32,
    pub orthographic: bool,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { target: Vec3::ZERO, distance: 0.6, yaw: 0.6, pitch: 0.3, orthographic: false }
    }
}

impl Orbit {
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    pub fn towards_camera(&self) -> Vec3 {
        self.rotation() * Vec3::Z
    }

    pub fn look_from(&mut self, direction: Vec3) {
        let level = direction.with_y(0.0).length();
        self.pitch = direction.y.atan2(level);
        self.yaw = if level > 1e-4 { direction.x.atan2(direction.z) } else { 0.0 };
    }

    /// Half the view's height at the target, in metres.
    fn half_height(&self) -> f32 {
        self.distance * (FIELD_OF_VIEW / 2.0).tan()
    }

    pub fn turn(&mut self, drag: egui::Vec2) {
        self.yaw -= drag.x * 0.008;
        self.pitch = (self.pitch + drag.y * 0.008)
            .clamp(-std::f32::consts::FRAC_PI_2, std::f32::consts::FRAC_PI_2);
    }

    pub fn pan(&mut self, drag: egui::Vec2, rect: Rect) {
        self.target += self.rotation()
            * Vec3::new(-drag.x, drag.y, 0.0)
            * (2.0 * self.half_height() / rect.height());
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(1e-3, 1e5);
    }

    /// Fills the view with some points, without turning.
    pub fn frame(&mut self, points: &[Vec3], aspect: f32) {
        let seen = || points.iter().map(|&point| self.rotation().inverse() * point);
        let Some((min, max)) =
            seen().map(|point| (point, point)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        else {
            return;
        };
        let centre = (min + max) / 2.0;
        let slopes = Vec2::new(aspect, 1.0) * (FIELD_OF_VIEW / 2.0).tan() * 0.78;
        let needed = seen()
            .map(|point| point - centre)
            .map(|point| (point.truncate().abs() / slopes).max_element() + point.z);
        self.distance = needed.fold(1e-3, f32::max);
        self.target = self.rotation() * centre;
    }

    pub fn projection(&self, rect: Rect) -> ViewProjection {
        let height = self.half_height();
        let aspect = rect.aspect_ratio();
        let far = self.distance * 60.0;
        let clip_from_camera = if self.orthographic {
            opengl::orthographic(
                -height * aspect,
                height * aspect,
                -height,
                height,
                -far / 6.0,
                far / 6.0,
            )
        } else {
            opengl::perspective(FIELD_OF_VIEW, aspect, self.distance * 0.03, far)
        };
        let world_from_camera = Mat4::from_rotation_translation(
            self.rotation(),
            self.target + self.towards_camera() * self.distance,
        );
        ViewProjection::new(Camera { world_from_camera, clip_from_camera }, rect)
    }
}

/// A camera and the part of the screen that it fills.
#[derive(Clone, Copy, Debug)]
pub struct ViewProjection {
    pub camera: Camera,
    pub rect: Rect,
    clip_from_world: Mat4,
}

impl ViewProjection {
    pub fn new(camera: Camera, rect: Rect) -> Self {
        Self {
            clip_from_world: camera.clip_from_camera * camera.world_from_camera.inverse(),
            camera,
            rect,
        }
    }

    pub fn towards_camera(&self) -> Vec3 {
        self.camera.world_from_camera.z_axis.truncate()
    }

    /// `None` behind the camera.
    pub fn project(&self, point: Vec3) -> Option<Pos2> {
        let clip = self.clip_from_world * point.extend(1.0);
        let centre = self.rect.center();
        let half = self.rect.size() / 2.0;
        (clip.w > 1e-6)
            .then(|| pos2(centre.x + clip.x / clip.w * half.x, centre.y - clip.y / clip.w * half.y))
    }

    /// The origin and unit direction of what is under a point of the screen.
    pub fn ray(&self, at: Pos2) -> (Vec3, Vec3) {
        let offset = (at - self.rect.center()) / (self.rect.size() / 2.0);
        let camera_from_clip = self.camera.clip_from_camera.inverse();
        let [near, far] = [-1.0, 0.9].map(|depth| {
            self.camera.world_from_camera.transform_point3(
                camera_from_clip.project_point3(Vec3::new(offset.x, -offset.y, depth)),
            )
        });
        (near, (far - near).normalize())
    }

    /// The point of a surface that is under a point of the screen.
    pub fn hit(&self, at: Pos2, soup: &Soup) -> Option<Vec3> {
        let (origin, along) = self.ray(at);
        Some(origin + along * soup.cast_ray(origin, along)?)
    }

    /// How long one point of the screen is at some depth.
    pub fn metres_per_point(&self, at: Vec3) -> f32 {
        2.0 * (self.clip_from_world * at.extend(1.0)).w
            / (self.camera.clip_from_camera.y_axis.y * self.rect.height())
    }

    /// How far a point moves, at its depth, when it follows a drag.
    pub fn follow(&self, at: Vec3, drag: egui::Vec2) -> Vec3 {
        self.camera.world_from_camera.transform_vector3(Vec3::new(drag.x, -drag.y, 0.0))
            * self.metres_per_point(at)
    }
}
