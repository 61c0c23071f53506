//! The 3D view's camera and picture.

use egui::{Key, TextureId};
use glam::Vec3;
use gripwright_authoring::PropModel;
use gripwright_render::{Camera, Ground, Scene, glow};
use gripwright_stage::ground_under;

use crate::{
    context::editor_context::EditorContext,
    ui::thumbnails::digest,
    viewport::{
        action::{CameraAction, View},
        orbit::{Orbit, ViewProjection},
    },
};

pub const NAVIGATION: &str = "Drag to orbit, right-drag or Shift-drag to pan, scroll to zoom.";

#[derive(Default)]
pub struct Viewport {
    pub orbit: Orbit,
    pub wanted_view: Option<View>,
    pub ground: Option<Ground>,
    /// What the mouse will do.
    pub hint: String,
    had_menu: bool,
    texture: Option<TextureId>,
    /// What the texture shows. Holding its models keeps their addresses from being used again.
    drawn: Option<(Scene, Camera, [u32; 2])>,
    /// Whether that was drawn while a texture was still being decoded.
    lacks_textures: bool,
}

impl Viewport {
    pub fn apply(&mut self, action: CameraAction) {
        match action {
            CameraAction::Frame(View::KeepInSight) if self.wanted_view.is_some() => {}
            CameraAction::Frame(view) => self.wanted_view = Some(view),
            CameraAction::Stay => self.wanted_view = None,
            CameraAction::LookFrom(direction) => self.orbit.look_from(direction),
            CameraAction::LookFromOpposite => self.orbit.look_from(-self.orbit.towards_camera()),
            CameraAction::Orthographic(on) => self.orbit.orthographic = on,
        }
    }

    /// Call it once a frame. A menu that was open in the last frame has taken the key.
    pub fn is_escape_pressed(&mut self, cx: &EditorContext) -> bool {
        let had_menu = std::mem::replace(&mut self.had_menu, egui::Popup::is_any_open(&cx.egui));
        cx.dialog.is_none() && !had_menu && cx.egui.input(|input| input.key_pressed(Key::Escape))
    }

    /// Draws the scene into the viewport's texture, unless that shows it already.
    pub fn draw(
        &mut self,
        cx: &EditorContext,
        scene: Scene,
        projection: &ViewProjection,
        register: &mut dyn FnMut(glow::Texture) -> TextureId,
    ) -> Option<TextureId> {
        let mut graphics = cx.graphics.borrow_mut();
        let renderer = graphics.renderer.as_mut()?;
        let size = (projection.rect.size() * cx.egui.pixels_per_point()).round();
        let size = [size.x as u32, size.y as u32];
        let looks = |scene: &Scene| {
            let opacities: Vec<f32> = scene.objects.iter().map(|object| object.opacity).collect();
            let sheets: Vec<[Vec3; 4]> = scene.sheets.iter().map(|sheet| sheet.corners).collect();
            (
                digest(scene.objects.iter().map(|object| &object.posed)),
                opacities,
                sheets,
                scene.ground.map(|ground| ground.center),
                scene.backdrop,
            )
        };
        if self.drawn.as_ref().is_none_or(|drawn| {
            self.lacks_textures
                || (drawn.1, drawn.2) != (projection.camera, size)
                || looks(&drawn.0) != looks(&scene)
        }) {
            let texture = renderer.draw_to_texture(&scene, &projection.camera, size);
            self.texture.get_or_insert_with(|| register(texture));
            self.drawn = Some((scene, projection.camera, size));
            self.lacks_textures = renderer.is_waiting_for_textures();
        }
        if self.lacks_textures {
            cx.egui.request_repaint_after_secs(0.1);
        }
        self.texture
    }
}

/// A ground that clears everything in view.
pub fn ground_below(
    points: &[Vec3],
    prop: Option<&PropModel>,
) -> Option<gripwright_render::Ground> {
    let all = points.iter().copied().chain(prop.into_iter().flat_map(|prop| [prop.min, prop.max]));
    all.map(|point| (point, point))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .map(|(min, max)| ground_under(min, max))
}
