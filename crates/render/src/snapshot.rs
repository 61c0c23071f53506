//! A small copy of a picture, read back without waiting for the graphics card.
//!
//! Every `unsafe` block here calls OpenGL, which is sound because a renderer is used only while
//! its context is current, and each name passed was made in that context.

use glow::{HasContext, PIXEL_PACK_BUFFER, PixelPackData};
use image::{RgbaImage, imageops};
use three_d::core::Context;

use crate::framebuffer::{Canvas, Holds};
use crate::screen::Screen;
use crate::{Encoding, RenderError};

pub(crate) struct Snapshot {
    gl: Context,
    canvas: Canvas,
    buffer: glow::Buffer,
    /// The copy that is on its way, and its size.
    pending: Option<(glow::Fence, [u32; 2])>,
}

impl Snapshot {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        let canvas = Canvas::new(gl, Holds::Color)?;
        // SAFETY: see the module.
        let buffer = unsafe { gl.create_buffer() }.map_err(RenderError::refused("a buffer"))?;
        Ok(Self { gl: gl.clone(), canvas, buffer, pending: None })
    }

    /// Does nothing while an earlier copy has not been taken.
    pub fn begin(&mut self, screen: &Screen, source: &Canvas, size: [u32; 2]) {
        if self.pending.is_some() {
            return;
        }
        screen.copy(source, Encoding::Srgb, self.canvas.bind(size));
        let gl = &self.gl;
        let [width, height] = size.map(|side| side as i32);
        // SAFETY: see the module. The pixels go into a buffer that is made large enough for them.
        let fence = unsafe {
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(self.buffer));
            gl.buffer_data_size(PIXEL_PACK_BUFFER, 4 * width * height, glow::STREAM_READ);
            let start = PixelPackData::BufferOffset(0);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, start);
            gl.bind_buffer(PIXEL_PACK_BUFFER, None);
            gl.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0)
        };
        self.pending = fence.ok().map(|fence| (fence, size));
    }

    pub fn take(&mut self) -> Option<RgbaImage> {
        let gl = &self.gl;
        // SAFETY: see the module.
        let is_done = |fence| unsafe { gl.get_sync_status(fence) } == glow::SIGNALED;
        let (fence, [width, height]) = self.pending.take_if(|pending| is_done(pending.0))?;
        let length = 4 * width as usize * height as usize;
        // SAFETY: see the module. The buffer has this length, and is read only while it is mapped.
        let bytes = unsafe {
            gl.delete_sync(fence);
            gl.bind_buffer(PIXEL_PACK_BUFFER, Some(self.buffer));
            let start =
                gl.map_buffer_range(PIXEL_PACK_BUFFER, 0, length as i32, glow::MAP_READ_BIT);
            let bytes = (!start.is_null()).then(|| {
                let bytes = std::slice::from_raw_parts(start, length).to_vec();
                gl.unmap_buffer(PIXEL_PACK_BUFFER);
                bytes
            });
            gl.bind_buffer(PIXEL_PACK_BUFFER, None);
            bytes
        };
        let mut image = RgbaImage::from_raw(width, height, bytes?)?;
        imageops::flip_vertical_in_place(&mut image);
        Some(image)
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe {
            if let Some((fence, _)) = self.pending {
                self.gl.delete_sync(fence);
            }
            self.gl.delete_buffer(self.buffer);
        }
    }
}
