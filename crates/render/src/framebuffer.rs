//! Places to draw, and the GL state around drawing.
//!
//! Every `unsafe` block here calls OpenGL, which is sound because a renderer is used only while
//! its context is current, and each name passed was made in that context.

use glow::{HasContext, PixelPackData, PixelUnpackData};
use three_d::core::{Context, Viewport, WriteMask};

use crate::RenderError;

/// Clears what another user of the context may have left set.
pub(crate) fn take_over(gl: &Context) {
    // SAFETY: see the module.
    unsafe {
        // three-d would take an older error for its own. A lost context reports errors for ever.
        for _ in (0..8).take_while(|_| gl.get_error() != glow::NO_ERROR) {}
        gl.disable(glow::SCISSOR_TEST);
        if !gl.version().is_embedded {
            // The shaders encode sRGB themselves.
            gl.disable(glow::FRAMEBUFFER_SRGB);
            gl.enable(glow::MULTISAMPLE);
        }
    }
}

/// Leaves the context as a user interface that draws next expects it.
pub(crate) fn hand_back(gl: &Context) {
    gl.set_write_mask(WriteMask::COLOR_AND_DEPTH);
    // SAFETY: see the module.
    unsafe {
        gl.bind_framebuffer(glow::FRAMEBUFFER, None);
        gl.disable(glow::DEPTH_TEST);
        gl.disable(glow::CULL_FACE);
        gl.active_texture(glow::TEXTURE0);
        gl.flush();
    }
}

/// The longest side that a texture or a target may have.
pub(crate) fn longest_side(gl: &Context) -> u32 {
    limit(gl, glow::MAX_TEXTURE_SIZE).min(limit(gl, glow::MAX_RENDERBUFFER_SIZE))
}

fn limit(gl: &Context, name: u32) -> u32 {
    // SAFETY: see the module.
    unsafe { gl.get_parameter_i32(name) }.unsigned_abs()
}

/// Such as "OpenGL 4.6 Mesa 25.0 on llvmpipe".
pub(crate) fn describe(gl: &glow::Context) -> String {
    // SAFETY: see the module.
    let [version, name] =
        [glow::VERSION, glow::RENDERER].map(|what| unsafe { gl.get_parameter_string(what) });
    format!("OpenGL {} on {name}", version.trim_start_matches("OpenGL "))
}

/// Clears the depth of the bound framebuffer.
pub(crate) fn clear_depth(gl: &Context) {
    clear(gl, glow::DEPTH_BUFFER_BIT);
}

/// Clears the bound framebuffer to transparent black.
pub(crate) fn clear_all(gl: &Context) {
    clear(gl, glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
}

fn clear(gl: &Context, buffers: u32) {
    gl.set_write_mask(WriteMask::COLOR_AND_DEPTH);
    // SAFETY: see the module.
    unsafe {
        gl.clear_color(0.0, 0.0, 0.0, 0.0);
        gl.clear(buffers);
    }
}

pub(crate) struct Framebuffer {
    gl: Context,
    name: glow::Framebuffer,
}

impl Framebuffer {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        // SAFETY: see the module.
        let name =
            unsafe { gl.create_framebuffer() }.map_err(RenderError::refused("a framebuffer"))?;
        Ok(Self { gl: gl.clone(), name })
    }

    fn bind(&self, point: u32) {
        // SAFETY: see the module.
        unsafe { self.gl.bind_framebuffer(point, Some(self.name)) }
    }

    /// Binds the framebuffer with a texture as its colour, or with none.
    pub fn bind_with(&self, texture: Option<glow::Texture>) {
        self.attach(glow::COLOR_ATTACHMENT0, texture);
    }

    fn attach(&self, attachment: u32, texture: Option<glow::Texture>) {
        self.bind(glow::FRAMEBUFFER);
        // SAFETY: see the module.
        unsafe {
            self.gl.framebuffer_texture_2d(
                glow::FRAMEBUFFER,
                attachment,
                glow::TEXTURE_2D,
                texture,
                0,
            )
        }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.gl.delete_framebuffer(self.name) }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    /// Four bytes that OpenGL does not decode.
    Color,
    /// Depth, read through a `sampler2DShadow`.
    Depth,
}

/// A texture to draw into. It keeps its name when it is resized.
pub(crate) struct Canvas {
    framebuffer: Framebuffer,
    texture: glow::Texture,
    holds: Holds,
    size: [u32; 2],
}

impl Canvas {
    pub fn new(gl: &Context, holds: Holds) -> Result<Self, RenderError> {
        let framebuffer = Framebuffer::new(gl)?;
        // SAFETY: see the module.
        let texture = unsafe { gl.create_texture() }.map_err(RenderError::refused("a texture"))?;
        let mut canvas = Self { framebuffer, texture, holds, size: [0; 2] };
        canvas.bind([1, 1]);
        let set = |name, value: u32| {
            // SAFETY: see the module.
            unsafe { gl.tex_parameter_i32(glow::TEXTURE_2D, name, value as i32) }
        };
        set(glow::TEXTURE_MIN_FILTER, glow::LINEAR);
        set(glow::TEXTURE_MAG_FILTER, glow::LINEAR);
        set(glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE);
        set(glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE);
        if holds == Holds::Depth {
            set(glow::TEXTURE_COMPARE_MODE, glow::COMPARE_REF_TO_TEXTURE);
            // SAFETY: see the module.
            unsafe {
                gl.draw_buffers(&[glow::NONE]);
                gl.read_buffer(glow::NONE);
            }
        }
        Ok(canvas)
    }

    pub fn texture(&self) -> glow::Texture {
        self.texture
    }

    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Makes this the place to draw. A new size loses what it held.
    pub fn bind(&mut self, size: [u32; 2]) -> Viewport {
        if self.size != size {
            self.allocate(size);
        }
        self.framebuffer.bind(glow::FRAMEBUFFER);
        Viewport::new_at_origo(size[0], size[1])
    }

    fn allocate(&mut self, size: [u32; 2]) {
        self.size = size;
        let (attachment, stored, format, kind) = match self.holds {
            Holds::Color => (glow::COLOR_ATTACHMENT0, glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE),
            Holds::Depth => (
                glow::DEPTH_ATTACHMENT,
                glow::DEPTH_COMPONENT32F,
                glow::DEPTH_COMPONENT,
                glow::FLOAT,
            ),
        };
        let [width, height] = size.map(|side| side as i32);
        self.bind_to_unit(0);
        let gl = &self.framebuffer.gl;
        let nothing = PixelUnpackData::Slice(None);
        // SAFETY: see the module. No pixels are read.
        unsafe {
            gl.tex_image_2d(
                glow::TEXTURE_2D,
                0,
                stored as i32,
                width,
                height,
                0,
                format,
                kind,
                nothing,
            )
        }
        self.framebuffer.attach(attachment, Some(self.texture));
    }

    pub fn bind_to_unit(&self, unit: u32) {
        let gl = &self.framebuffer.gl;
        // SAFETY: see the module.
        unsafe {
            gl.active_texture(glow::TEXTURE0 + unit);
            gl.bind_texture(glow::TEXTURE_2D, Some(self.texture));
        }
    }

    /// The pixels, bottom row first.
    pub fn read(&self) -> image::RgbaImage {
        let mut image = image::RgbaImage::new(self.size[0], self.size[1]);
        let [width, height] = self.size.map(|side| side as i32);
        self.framebuffer.bind(glow::READ_FRAMEBUFFER);
        let gl = &self.framebuffer.gl;
        let pixels = PixelPackData::Slice(Some(&mut image));
        // SAFETY: see the module. The image has four bytes for each pixel, and rows are not padded.
        unsafe {
            gl.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            gl.read_pixels(0, 0, width, height, glow::RGBA, glow::UNSIGNED_BYTE, pixels);
        }
        image
    }
}

impl Drop for Canvas {
    fn drop(&mut self) {
        // SAFETY: see the module.
        unsafe { self.framebuffer.gl.delete_texture(self.texture) }
    }
}

/// Multisampled colour and depth, with the canvas that they are resolved into.
pub(crate) struct Target {
    samples: Framebuffer,
    color_and_depth: [glow::Renderbuffer; 2],
    size: [u32; 2],
    pub resolved: Canvas,
}

impl Target {
    pub fn new(gl: &Context) -> Result<Self, RenderError> {
        // SAFETY: see the module.
        let buffer =
            || unsafe { gl.create_renderbuffer() }.map_err(RenderError::refused("a renderbuffer"));
        Ok(Self {
            samples: Framebuffer::new(gl)?,
            color_and_depth: [buffer()?, buffer()?],
            size: [0; 2],
            resolved: Canvas::new(gl, Holds::Color)?,
        })
    }

    /// Makes this the place to draw, at the nearest size that the driver allows.
    pub fn bind(&mut self, size: [u32; 2]) -> Viewport {
        let gl = &self.samples.gl;
        let size = size.map(|side| side.min(longest_side(gl)).max(1));
        self.samples.bind(glow::FRAMEBUFFER);
        if self.size != size {
            self.size = size;
            let count = limit(gl, glow::MAX_SAMPLES).min(4) as i32;
            let [width, height] = size.map(|side| side as i32);
            let uses = [
                (glow::COLOR_ATTACHMENT0, glow::RGBA8),
                (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT24),
            ];
            for (buffer, (attachment, format)) in self.color_and_depth.into_iter().zip(uses) {
                // SAFETY: see the module.
                unsafe {
                    gl.bind_renderbuffer(glow::RENDERBUFFER, Some(buffer));
                    gl.renderbuffer_storage_multisample(
                        glow::RENDERBUFFER,
                        count,
                        format,
                        width,
                        height,
                    );
                    gl.framebuffer_renderbuffer(
                        glow::FRAMEBUFFER,
                        attachment,
                        glow::RENDERBUFFER,
                        Some(buffer),
                    );
                }
            }
        }
        Viewport::new_at_origo(size[0], size[1])
    }

    pub fn resolve(&mut self) {
        self.resolved.bind(self.size);
        self.samples.bind(glow::READ_FRAMEBUFFER);
        let [w, h] = self.size.map(|side| side as i32);
        // SAFETY: see the module.
        unsafe {
            self.samples.gl.blit_framebuffer(
                0,
                0,
                w,
                h,
                0,
                0,
                w,
                h,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            )
        }
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        for buffer in self.color_and_depth {
            // SAFETY: see the module.
            unsafe { self.samples.gl.delete_renderbuffer(buffer) }
        }
    }
}
