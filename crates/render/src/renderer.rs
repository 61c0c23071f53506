//! The order in which a scene is drawn, and where the picture goes.

use std::sync::Arc;

use glam::{Mat3, Mat4};
use glow::HasContext;
use gripwright_model::Alpha;
use image::{RgbaImage, imageops};
use three_d::core::{Context, Viewport};

use crate::framebuffer::{self, Framebuffer, Target};
use crate::ground::Floor;
use crate::light::Lights;
use crate::parts::{self, Bounds, Meshes, Part, Uploads};
use crate::screen::Screen;
use crate::snapshot::Snapshot;
use crate::surface::{Surfaces, View};
use crate::textures::Textures;
use crate::ui_quads::UiQuads;
use crate::{Camera, RenderError, Scene};

/// What the numbers in somebody else's texture mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Srgb,
    Linear,
}

/// One of several views of a scene, and the two-dimensional texture that it is drawn into.
#[derive(Clone, Copy, Debug)]
pub struct Eye {
    pub camera: Camera,
    pub texture: glow::Texture,
    pub size: [u32; 2],
    pub encoding: Encoding,
}

/// Draws scenes. Use it and drop it only while its context is current.
///
/// Each call leaves the default framebuffer bound.
pub struct Renderer {
    painter: Painter,
    uploads: Uploads,
    viewport: Target,
    scratch: Target,
    borrowed: Framebuffer,
    snapshot: Snapshot,
}

impl Renderer {
    pub fn new(gl: Arc<glow::Context>) -> Result<Self, RenderError> {
        let version = gl.version();
        if (version.major, version.minor) < if version.is_embedded { (3, 0) } else { (3, 3) } {
            return Err(RenderError::TooOld(framebuffer::describe(&gl)));
        }
        let gl = Context::from_gl_context(gl).map_err(RenderError::refused("a vertex array"))?;
        let renderer = Self::build(&gl);
        framebuffer::hand_back(&gl);
        renderer
    }

    fn build(gl: &Context) -> Result<Self, RenderError> {
        Ok(Self {
            painter: Painter {
                gl: gl.clone(),
                surfaces: Surfaces::new(gl)?,
                lights: Lights::new(gl)?,
                floor: Floor::new(gl)?,
                screen: Screen::new(gl)?,
                ui_quads: UiQuads::new(gl)?,
                textures: Textures::default(),
            },
            uploads: Uploads::default(),
            viewport: Target::new(gl)?,
            scratch: Target::new(gl)?,
            borrowed: Framebuffer::new(gl)?,
            snapshot: Snapshot::new(gl)?,
        })
    }

    /// The OpenGL version and the name of the device.
    pub fn description(&self) -> String {
        framebuffer::describe(&self.painter.gl)
    }

    /// From now on a picture does not wait for large textures. See [`Self::is_waiting_for_textures`].
    pub fn decode_in_background(&mut self) {
        self.painter.textures.in_background = true;
    }

    /// Whether the last picture would be better if it were drawn again soon.
    pub fn is_waiting_for_textures(&self) -> bool {
        self.painter.textures.is_waiting
    }

    /// The textures that could not be decoded since the last call, in words.
    pub fn take_texture_errors(&mut self) -> Vec<String> {
        std::mem::take(&mut self.painter.textures.errors)
    }

    /// Draws into the renderer's own texture, whose name never changes. It holds premultiplied
    /// sRGB bytes in a format that OpenGL does not decode, bottom row first.
    pub fn draw_to_texture(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        size: [u32; 2],
    ) -> glow::Texture {
        self.painter.picture(&mut self.uploads, scene, camera, &mut self.viewport, size);
        framebuffer::hand_back(&self.painter.gl);
        self.viewport.resolved.texture()
    }

    /// Draws a picture with straight alpha, top row first, and leaves the texture of
    /// [`Self::draw_to_texture`] as it is. Each side is from one pixel to the driver's limit.
    pub fn draw_to_image(&mut self, scene: &Scene, camera: &Camera, size: [u32; 2]) -> RgbaImage {
        self.painter.picture(&mut self.uploads, scene, camera, &mut self.scratch, size);
        let mut image = self.scratch.resolved.read();
        framebuffer::hand_back(&self.painter.gl);
        imageops::flip_vertical_in_place(&mut image);
        for pixel in image.pixels_mut().filter(|pixel| (1..255).contains(&pixel[3])) {
            let alpha = u32::from(pixel[3]);
            for channel in &mut pixel.0[..3] {
                *channel = ((u32::from(*channel) * 255 + alpha / 2) / alpha).min(255) as u8;
            }
        }
        image
    }

    /// Draws into textures of the caller's, such as a swapchain's images. The lights stand still
    /// in the world, so that the eyes agree and shadows do not swim as the head turns.
    pub fn draw_to_eyes(&mut self, scene: &Scene, eyes: &[Eye]) {
        framebuffer::take_over(&self.painter.gl);
        let meshes = self.uploads.meshes(&self.painter.gl, scene);
        self.decode_in_background();
        let views: Vec<_> = eyes.iter().map(|eye| (eye.camera, eye.size[1])).collect();
        let placed = self.painter.prepare(scene, &meshes, Mat3::IDENTITY, &views);
        for eye in eyes {
            self.painter.paint(scene, &placed, &eye.camera, self.scratch.bind(eye.size));
            self.scratch.resolve();
            self.borrowed.bind_with(Some(eye.texture));
            let viewport = Viewport::new_at_origo(eye.size[0], eye.size[1]);
            self.painter.screen.copy(&self.scratch.resolved, eye.encoding, viewport);
            self.borrowed.bind_with(None);
        }
        framebuffer::hand_back(&self.painter.gl);
    }

    /// Starts to copy the last eye that was drawn, shrunk until neither side is over `longest`.
    pub fn begin_eye_copy(&mut self, longest: u32) {
        let source = &self.scratch.resolved;
        let gl = &self.painter.gl;
        let [width, height] = source.size();
        let size = [width, height].map(|side| (side * longest / width.max(height)).clamp(1, side));
        framebuffer::take_over(gl);
        self.snapshot.begin(&self.painter.screen, source, size);
        framebuffer::hand_back(gl);
    }

    /// That copy, top row first, if the graphics card has finished it. This never waits.
    pub fn take_eye_copy(&mut self) -> Option<RgbaImage> {
        self.snapshot.take()
    }
}

/// A scene's parts, by how they are drawn.
#[derive(Default)]
struct Placed<'a> {
    solid: Vec<Part<'a>>,
    /// Each translucent object, with its opacity.
    ghosts: Vec<(Vec<Part<'a>>, f32)>,
}

struct Painter {
    gl: Context,
    surfaces: Surfaces,
    lights: Lights,
    floor: Floor,
    screen: Screen,
    ui_quads: UiQuads,
    textures: Textures,
}

impl Painter {
    fn picture(
        &mut self,
        uploads: &mut Uploads,
        scene: &Scene,
        camera: &Camera,
        target: &mut Target,
        size: [u32; 2],
    ) {
        framebuffer::take_over(&self.gl);
        let meshes = uploads.meshes(&self.gl, scene);
        let placed = self.prepare(
            scene,
            &meshes,
            Mat3::from_mat4(camera.world_from_camera),
            &[(*camera, size[1])],
        );
        self.paint(scene, &placed, camera, target.bind(size));
        target.resolve();
    }

    /// Does what all `views` share: skinning, textures and shadows. Each is a camera and a height in pixels.
    fn prepare<'a>(
        &mut self,
        scene: &Scene,
        meshes: &'a [Arc<Meshes>],
        world_from_studio: Mat3,
        views: &[(Camera, u32)],
    ) -> Placed<'a> {
        let mut placed = Placed::default();
        for (object, meshes) in scene.objects.iter().zip(meshes) {
            let mut parts = || parts::place(&self.gl, object, meshes, &mut self.surfaces.bones);
            if object.opacity >= 1.0 {
                placed.solid.extend(parts());
            } else if object.opacity > 0.0 {
                placed.ghosts.push((parts(), object.opacity));
            }
        }
        let caster_count = placed.solid.len();
        for (object, meshes) in scene.background.iter().zip(&meshes[scene.objects.len()..]) {
            placed.solid.extend(parts::place(&self.gl, object, meshes, &mut self.surfaces.bones));
        }
        self.textures.begin_picture(&self.gl);
        for part in
            placed.solid.iter_mut().chain(placed.ghosts.iter_mut().flat_map(|(parts, _)| parts))
        {
            for (camera, height) in views {
                part.add_textures(&self.gl, &mut self.textures, camera, *height);
            }
        }
        self.surfaces.bones.upload(&self.gl);
        let casters: Vec<_> = placed.solid[..caster_count].iter().collect();
        self.lights.aim(&self.gl, world_from_studio, &casters, &self.surfaces);
        if let Some(ground) = &scene.ground {
            self.floor.shade(&self.gl, ground, &casters, &self.surfaces, &self.screen);
        }
        placed
    }

    fn paint(&mut self, scene: &Scene, placed: &Placed, camera: &Camera, viewport: Viewport) {
        let view = View { clip_from_world: camera.clip_from_world(), viewport };
        let camera_from_world = camera.world_from_camera.inverse();
        framebuffer::clear_depth(&self.gl);
        self.screen.backdrop(scene.backdrop, viewport);
        self.surfaces.light(&self.lights, camera.eye());
        self.surfaces.draw_solid(placed.solid.iter(), view);
        if let Some(ground) = &scene.ground {
            self.floor.draw(ground, scene.backdrop, view);
        }
        for sheet in &scene.sheets {
            self.screen.sheet(sheet, view.clip_from_world, viewport);
        }
        self.ui_quads.draw(&self.gl, &scene.ui_quads, view);

        // The ground's shade has taken the place of the shadow map.
        self.surfaces.light(&self.lights, camera.eye());
        let glass = placed.solid.iter().filter(|part| part.mesh.material.alpha == Alpha::Blend);
        for part in far_to_near(glass, |part| std::slice::from_ref(part), camera_from_world) {
            self.surfaces.draw_glass(part, view);
        }
        let ghosts = far_to_near(placed.ghosts.iter(), |(parts, _)| parts, camera_from_world);
        for (index, (parts, opacity)) in ghosts.into_iter().enumerate() {
            if index > 0 {
                // The last ghost's depth would hide one that is inside it.
                framebuffer::clear_depth(&self.gl);
                self.surfaces.draw_depth(placed.solid.iter(), view);
            }
            self.surfaces.draw_ghost(parts, *opacity, view);
        }
    }
}

fn far_to_near<'a, T>(
    items: impl Iterator<Item = &'a T>,
    parts: impl Fn(&'a T) -> &'a [Part<'a>],
    camera_from_world: Mat4,
) -> Vec<&'a T> {
    let depth = |item| {
        Bounds::around(parts(item), camera_from_world).map_or(0.0, |bounds| bounds.center().z)
    };
    let mut items: Vec<_> = items.map(|item| (depth(item), item)).collect();
    items.sort_by(|a, b| a.0.total_cmp(&b.0));
    items.into_iter().map(|(_, item)| item).collect()
}
