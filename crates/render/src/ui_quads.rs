//! Flat, unlit shapes and text that stand in the world.

use image::GrayImage;
use three_d::core::{Context, CpuTexture, Texture2D, TextureData, Wrapping};

use crate::cache::Cache;
use crate::screen::Square;
use crate::shader::{OVER, Shader, premultiplied};
use crate::surface::View;
use crate::{RenderError, UiQuad};

pub(crate) struct UiQuads {
    shader: Shader,
    square: Square,
    masks: Cache<GrayImage, Texture2D>,
    /// Bound for a quad that has no mask.
    blank: Texture2D,
}

impl UiQuads {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        Ok(Self {
            shader: Shader::new(gl, include_str!("shaders/sign.glsl"), &[])?,
            square: Square::new(gl),
            masks: Cache::default(),
            blank: upload(gl, &GrayImage::new(1, 1)),
        })
    }

    pub fn draw(&mut self, gl: &Context, ui_quads: &[UiQuad], view: View) {
        self.masks.evict_dead();
        for sign in ui_quads {
            if sign.mask.as_ref().is_some_and(|mask| mask.is_empty()) {
                continue;
            }
            let mask = sign.mask.as_ref().map(|mask| self.masks.get(mask, || upload(gl, mask)));
            let clip_from_sign = view.clip_from_world * sign.world_from_quad;
            let half_size = sign.size / 2.0;
            self.shader.set_matrix("clip_from_sign", clip_from_sign);
            self.shader.set_vector("half_size", half_size.to_array());
            self.shader.set_vector("color", premultiplied(sign.color));
            self.shader.set("rounding", sign.rounding.min(half_size.min_element()));
            self.shader.set("masked", i32::from(mask.is_some()));
            self.shader.0.use_texture("mask", mask.as_deref().unwrap_or(&self.blank));
            self.square.draw(&self.shader, OVER, view.viewport);
        }
    }
}

fn upload(gl: &Context, mask: &GrayImage) -> Texture2D {
    let texture = CpuTexture {
        data: TextureData::RU8(mask.to_vec()),
        width: mask.width(),
        height: mask.height(),
        wrap_s: Wrapping::ClampToEdge,
        wrap_t: Wrapping::ClampToEdge,
        ..Default::default()
    };
    Texture2D::new(gl, &texture)
}
