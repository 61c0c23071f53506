//! The grid, and the soft shadow that an overcast sky casts on it.

use glam::camera::rh::proj::opengl::orthographic;
use glam::{Mat3, Mat4, Vec3};
use three_d::core::{Context, Cull, RenderStates};

use crate::framebuffer::{self, Canvas, Holds};
use crate::parts::{Bounds, Part};
use crate::screen::{Screen, Square};
use crate::shader::{OVER, Shader};
use crate::surface::{Surfaces, View};
use crate::{Ground, RenderError};

const TEXELS: u32 = 128;

pub(crate) struct Floor {
    shader: Shader,
    square: Square,
    shade: Canvas,
    half_blurred: Canvas,
    shade_from_world: Mat4,
}

impl Floor {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        Ok(Self {
            shader: Shader::new(gl, include_str!("shaders/ground.glsl"), &[])?,
            square: Square::new(gl),
            shade: Canvas::new(gl, Holds::Color)?,
            half_blurred: Canvas::new(gl, Holds::Color)?,
            shade_from_world: Mat4::IDENTITY,
        })
    }

    /// Draws the casters as the ground sees them, darker where they are low, and blurs that.
    pub fn shade(
        &mut self,
        gl: &Context,
        ground: &Ground,
        casters: &[&Part],
        surfaces: &Surfaces,
        screen: &Screen,
    ) {
        let viewport = self.shade.bind([TEXELS; 2]);
        framebuffer::clear_all(gl);
        let looking_up = Mat4::from_mat3(Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y));
        let ground_from_world = looking_up * Mat4::from_translation(-ground.center);
        let Some(bounds) = Bounds::around(casters.iter().copied(), ground_from_world) else {
            return;
        };
        let height = -bounds.min.z;
        if height <= 0.0 {
            return;
        }
        let half = 0.75 * bounds.size().truncate().max_element().max(height);
        let min = bounds.center() - half;
        let max = bounds.center() + half;
        // From below whatever dips into the ground, since only outsides are drawn.
        let near = (-bounds.max.z).min(0.0) - 0.02 * height;
        self.shade_from_world =
            orthographic(min.x, max.x, min.y, max.y, near, 1.3 * height.max(half))
                * ground_from_world;
        surfaces.draw_nearness(
            casters.iter().copied(),
            View { clip_from_world: self.shade_from_world, viewport },
        );
        for stride in [2.2, 1.0].map(|texels| texels / TEXELS as f32) {
            screen.blur(&self.shade, [stride, 0.0], self.half_blurred.bind([TEXELS; 2]));
            screen.blur(&self.half_blurred, [0.0, stride], self.shade.bind([TEXELS; 2]));
        }
    }

    pub fn draw(&self, ground: &Ground, backdrop: crate::Backdrop, view: View) {
        if !(ground.cell > 0.0 && ground.radius > 0.0) {
            return;
        }
        self.shader.set_matrix("clip_from_world", view.clip_from_world);
        self.shader.set_matrix("shade_from_world", self.shade_from_world);
        self.shader.set_canvas("shade", &self.shade);
        self.shader.set_vector("center", ground.center.to_array());
        let is_light = backdrop.bottom[1] > 127;
        self.shader.set_vector("ink", if is_light { [0.1, 0.11, 0.14] } else { [0.7, 0.73, 0.78] });
        self.shader.set("radius", ground.radius);
        self.shader.set("cells_in_radius", ground.radius / ground.cell);
        self.square.draw(&self.shader, RenderStates { cull: Cull::Back, ..OVER }, view.viewport);
    }
}
