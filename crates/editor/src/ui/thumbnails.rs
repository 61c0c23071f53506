//! Small pictures of props, grips, poses and grasps, drawn one a frame as they come into view.

use std::{
    collections::HashMap,
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};

use egui::{ColorImage, TextureHandle, TextureId, TextureOptions};
use gripwright_model::Posed;
use gripwright_render::{Backdrop, Renderer};
use gripwright_stage::Framing;

use crate::ui::theme;

/// A picture has this many texels across each pixel of the screen, which smooths its edges.
const OVERSAMPLING: f32 = 2.0;

#[derive(Default)]
pub struct Graphics {
    /// Tests have none.
    pub renderer: Option<Renderer>,
    /// Each picture, with a digest of what it shows, its size and its backdrop.
    pictures: HashMap<egui::Id, ((u64, u32, Backdrop), TextureHandle)>,
    last_drawn: Option<u64>,
}

/// Changes when any of these would look different.
pub fn digest<'a>(models: impl IntoIterator<Item = &'a Posed>) -> u64 {
    let mut hasher = DefaultHasher::new();
    for posed in models {
        Arc::as_ptr(&posed.model).hash(&mut hasher);
        for matrix in &posed.world_from_node {
            matrix.to_cols_array().map(f32::to_bits).hash(&mut hasher);
        }
    }
    hasher.finish()
}

impl Graphics {
    pub fn forget_thumbnails(&mut self) {
        self.pictures.clear();
    }

    /// No thumbnail is redrawn while a button is down, so its scene need not be built.
    pub fn thumbnail_in_drag(&self, ctx: &egui::Context, key: egui::Id) -> Option<TextureId> {
        let picture = self.pictures.get(&key)?;
        ctx.input(|input| input.pointer.any_down()).then(|| picture.1.id())
    }

    /// The picture for `key`, `points` across. An outdated one serves until there is time to draw it
    /// again.
    pub fn thumbnail(
        &mut self,
        ctx: &egui::Context,
        key: egui::Id,
        points: f32,
        digest: u64,
        framing: impl FnOnce() -> Framing,
    ) -> Option<TextureId> {
        let renderer = self.renderer.as_mut()?;
        let pixels = ((points * ctx.pixels_per_point()).round() * OVERSAMPLING) as u32;
        let look = (digest, pixels, theme::backdrop());
        if self.pictures.get(&key).is_none_or(|picture| picture.0 != look)
            && !ctx.input(|input| input.pointer.any_down())
        {
            let frame = ctx.cumulative_frame_nr();
            if self.last_drawn.replace(frame) != Some(frame) {
                let (scene, camera) = framing().view([pixels; 2], theme::backdrop());
                let image = renderer.draw_to_image(&scene, &camera, [pixels; 2]);
                // One that lacks a texture is drawn again.
                let look = (look.0 ^ u64::from(renderer.is_waiting_for_textures()), look.1, look.2);
                let image = ColorImage::from_rgba_unmultiplied([pixels as usize; 2], &image);
                self.pictures.insert(
                    key,
                    (look, ctx.load_texture("thumbnail", image, TextureOptions::LINEAR)),
                );
            }
            ctx.request_repaint_after_secs(if renderer.is_waiting_for_textures() {
                0.1
            } else {
                0.0
            });
        }
        self.pictures.get(&key).map(|picture| picture.1.id())
    }
}
