//! The studio's lights, and the shadow that its key light casts.

use glam::camera::rh::proj::opengl::orthographic;
use glam::{Mat3, Mat4, Vec3};
use three_d::core::Context;

use crate::RenderError;
use crate::axes_looking_back_along;
use crate::framebuffer::{self, Canvas, Holds};
use crate::parts::{Bounds, Part};
use crate::shader::Shader;
use crate::surface::{Surfaces, View};

/// Towards each light, for a viewer who looks along −Z.
const KEY: Vec3 = Vec3::new(-0.48, 0.66, 0.58);
const FILL: Vec3 = Vec3::new(0.8, -0.05, 0.6);
const RIM: Vec3 = Vec3::new(0.55, 0.4, -0.73);
/// The side of a shadow texel in metres, at the scale of a hand. It sets how soft shadows are.
const TEXEL: f32 = 0.0008;
const MAX_TEXELS: f32 = 2048.0;
/// Texels left empty round the casters, so that filtering finds nothing beyond the edge.
const MARGIN: f32 = 16.0;

pub(crate) struct Lights {
    world_from_studio: Mat3,
    shadow: Canvas,
    shadow_from_world: Mat4,
    /// Metres.
    texel: f32,
    texels: u32,
}

impl Lights {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        let shadow = Canvas::new(gl, Holds::Depth)?;
        Ok(Self {
            world_from_studio: Mat3::IDENTITY,
            shadow,
            shadow_from_world: Mat4::IDENTITY,
            texel: TEXEL,
            texels: 1,
        })
    }

    /// Turns the lights, and draws the key light's shadow.
    pub fn aim(
        &mut self,
        gl: &Context,
        world_from_studio: Mat3,
        casters: &[&Part],
        surfaces: &Surfaces,
    ) {
        self.world_from_studio = world_from_studio;
        let key_from_world =
            Mat4::from_mat3(axes_looking_back_along(world_from_studio * KEY).transpose());
        let bounds = Bounds::around(casters.iter().copied(), key_from_world);
        let bounds = bounds.unwrap_or(Bounds { min: Vec3::ZERO, max: Vec3::ZERO });
        (self.texel, self.texels) = resolution(bounds.size().truncate().max_element());

        // Whole texels, so that a still object's shadow does not crawl when another one moves.
        let center = (bounds.center() / self.texel).round() * self.texel;
        let half = Vec3::splat(self.texel * self.texels as f32 / 2.0);
        let half = half.with_z(bounds.size().z / 2.0 + MARGIN * self.texel);
        let min = center - half;
        let max = center + half;
        let clip_from_world =
            orthographic(min.x, max.x, min.y, max.y, -max.z, -min.z) * key_from_world;
        self.shadow_from_world = Mat4::from_translation(Vec3::splat(0.5))
            * Mat4::from_scale(Vec3::splat(0.5))
            * clip_from_world;

        let viewport = self.shadow.bind([self.texels; 2]);
        framebuffer::clear_depth(gl);
        surfaces.draw_depth(casters.iter().copied(), View { clip_from_world, viewport });
    }

    pub fn shine_on(&self, shader: &Shader) {
        for (name, towards) in
            [("to_key", KEY), ("to_fill", FILL), ("to_rim", RIM), ("to_sky", Vec3::Y)]
        {
            shader.set_vector(
                name,
                (self.world_from_studio * towards).normalize_or(Vec3::Y).to_array(),
            );
        }
        shader.set_canvas("shadow", &self.shadow);
        shader.set_matrix("shadow_from_world", self.shadow_from_world);
        shader.set("texel_in_world", self.texel);
        shader.set("texel_in_shadow", 1.0 / self.texels as f32);
    }
}

/// The side of a texel in metres and the side of the map in texels, to cover a width in metres.
fn resolution(width: f32) -> (f32, u32) {
    let doublings = (width / TEXEL / (MAX_TEXELS - MARGIN)).log2().ceil().max(0.0);
    let texel = (TEXEL * doublings.exp2()).min(width / 100.0).max(1e-9);
    (texel, ((width / texel + MARGIN).min(MAX_TEXELS).ceil() as u32).next_power_of_two())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shadow_map_covers_scenes_of_any_size() {
        for width in [0.0, 0.001, 0.1, 0.3, 1.63, 2.0, 500.0] {
            let (texel, texels) = resolution(width);
            assert!(texels <= 2048 && texel * (texels as f32 - MARGIN) >= width, "{width}");
        }
    }
}
