//! The 3D view and what the mouse does in it.

mod aim;
mod arc;
mod behavior_preview;
mod contact;
mod content;
mod controller;
mod gaze;
mod gizmo;
mod guides;
mod handles;
mod idle;
mod move_keys;
mod navigation;
mod orbit;
mod play;
mod pointer;
mod skeleton;
mod take_playback;

pub use aim::AimGuide;
use content::Content;
use egui::{
    Align2, FontId, Key, Painter, Pos2, Rect, Response, Sense, TextureId, Ui, emath::GuiRounding,
    pos2, vec2,
};
use glam::Vec3;
use gripwright_render::{Camera, Ground, Scene, glow};
use gripwright_runtime::internal::Rigid;
use gripwright_stage::see_past_wall;
pub use move_keys::SHADOWED;
use navigation::{compass, navigate};
use orbit::{Orbit, ViewProjection};
pub use play::{PLAY_KEYS, Play};
use pointer::Drag;
use pointer::{go_on_dragging, use_tool};
pub use skeleton::{RigView, mapped};
pub use take_playback::TakePlayback;

use crate::{Editor, command::Command, theme, thumbnails::digest};

const NAVIGATION: &str = "Drag to orbit, right-drag or Shift-drag to pan, scroll to zoom.";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Pose,
    Move,
    Turn,
    Grasp,
    Aim,
    Surface,
}

/// A framing that waits for the next frame, which knows the view's shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum View {
    Default,
    Selection,
    All,
    /// Frames the hand only if it has left the view.
    KeepInSight,
}

#[derive(Default)]
pub struct Viewport {
    pub tool: Tool,
    pub orbit: Orbit,
    pub wanted_view: Option<View>,
    /// Seconds into the transition, or the share of a layer or of a part's travel. With none, that is
    /// complete and the hand can be edited.
    pub scrub: Option<f32>,
    pub looping: bool,
    pub play: Option<Play>,
    pub playback: Option<Box<TakePlayback>>,
    /// There is one while a behaviour or a character is shown on its own.
    pub trial: Option<Box<behavior_preview::BehaviorPreview>>,
    pub gaze: gaze::Gaze,
    /// How far a rig is closed to try its map.
    pub rig_curl: f32,
    /// Whether a click on a bone gives it to the selected joint.
    pub choosing_bone: bool,
    /// The grip of a pair that was selected before its mate.
    pub last_mate: Option<gripwright_runtime::Id>,
    /// What the mouse will do.
    pub hint: String,
    /// Where a see-through hand shows a surface's limit, in this frame.
    ghost: Option<Rigid>,
    ground: Option<Ground>,
    drag: Option<Drag>,
    had_menu: bool,
    rest: idle::IdleDetector,
    tinter: contact::Tinter,
    texture: Option<TextureId>,
    /// What the texture shows. Holding its models keeps their addresses from being used again.
    drawn: Option<(Scene, Camera, [u32; 2])>,
    /// Whether that was drawn while a texture was still being decoded.
    lacks_textures: bool,
}

impl Viewport {
    pub fn show_new_subject(&mut self) {
        (self.wanted_view, self.scrub, self.drag) = (Some(View::Default), None, None);
    }

    /// Whether it shows the stage, and not the selection.
    pub fn is_on_stage(&self) -> bool {
        self.play.is_some() || self.playback.is_some()
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }
}

impl Editor {
    /// What the status line says that the mouse will do.
    pub fn hint(&self) -> &str {
        &self.viewport.hint
    }

    /// Only the Pose tool works in a layer.
    pub(crate) fn select_tool(&mut self, tool: Tool) {
        let viewport = &mut self.viewport;
        (viewport.tool, viewport.scrub, viewport.looping, viewport.play) =
            (tool, None, false, None);
        self.set_replaying(false);
        self.selection.layer.take_if(|_| tool != Tool::Pose);
        self.selection.part = None;
    }

    /// The tool that the mouse has. A prop with no hand on it can only be grasped.
    pub(crate) fn tool(&self) -> Option<Tool> {
        let has_hand = self.selected_item().is_some_and(|item| item.has(self.selection.side));
        match (has_hand, self.selected_prop()) {
            _ if self.viewport.is_on_stage() => None,
            (true, _) if self.viewport.tool == Tool::Aim && !self.can(Command::AimTool) => {
                Some(Tool::Pose)
            }
            (true, _) => Some(self.viewport.tool),
            _ if self.selection.part.is_some() => Some(Tool::Surface),
            (false, prop) => prop.map(|_| Tool::Grasp),
        }
    }
}

pub fn show(
    editor: &mut Editor,
    ui: &mut Ui,
    register: &mut dyn FnMut(glow::Texture) -> TextureId,
) {
    let (mut response, painter) =
        ui.allocate_painter(ui.available_size().max(vec2(1.0, 1.0)), Sense::click_and_drag());
    // At a fractional scale the picture would otherwise fall between the screen's pixels.
    response.rect = response.rect.round_to_pixels(ui.pixels_per_point());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Viewport"));
    let picture = painter.add(egui::Shape::Noop);
    // A menu that was open in the last frame has taken the key.
    let had_menu =
        std::mem::replace(&mut editor.viewport.had_menu, egui::Popup::is_any_open(ui.ctx()));
    let escaped =
        editor.dialog.is_none() && !had_menu && ui.input(|input| input.key_pressed(Key::Escape));
    if escaped {
        editor.set_replaying(false);
        editor.set_playing(false);
        editor.set_trying(false);
    }
    editor.follow_actor();
    if editor.viewport.is_on_stage() || editor.viewport.trial.is_some() {
        editor.viewport.drag = None;
    }

    let (mut scene, lens) = match editor.viewport.play.take() {
        Some(mut play) => {
            let shown = play.step(editor, &response);
            gaze::show(editor, &mut play.stage, &painter, &shown.1);
            // Above a graph the list would hide the props.
            if editor.shown_behavior().is_none() {
                legend(&painter, response.rect.left_bottom() + vec2(14.0, -12.0), PLAY_KEYS);
            }
            (editor.viewport.hint, editor.viewport.play) = (play.hint().into(), Some(play));
            shown
        }
        None => match editor.viewport.playback.take() {
            Some(mut playback) => {
                let shown = playback.step(editor, ui, &response);
                editor.viewport.playback = Some(playback);
                shown
            }
            None => match editor.viewport.trial.take() {
                Some(mut trial) => {
                    let shown = trial.step(editor, ui, &response, &painter);
                    editor.viewport.trial = Some(trial);
                    shown
                }
                None => author(editor, ui, &response, &painter, escaped),
            },
        },
    };
    scene.backdrop = theme::backdrop();
    see_past_wall(&mut scene, lens.camera.world_from_camera.w_axis.truncate());
    editor.viewport.gaze.is_wanted = false;
    idle::keep_playing(editor, &scene, lens.camera);
    if let Some(texture) = draw(editor, scene, &lens, register) {
        painter.set(
            picture,
            egui::Shape::image(
                texture,
                response.rect,
                Rect::from_min_max(pos2(0.0, 1.0), pos2(1.0, 0.0)),
                egui::Color32::WHITE,
            ),
        );
    }
    if ui.input(|input| !input.raw.hovered_files.is_empty()) {
        caption(
            &painter,
            response.rect.center(),
            Align2::CENTER_CENTER,
            "Drop props, a folder of props, hands, a library or a take".into(),
        );
    }
}

fn author(
    editor: &mut Editor,
    ui: &Ui,
    response: &Response,
    painter: &Painter,
    escaped: bool,
) -> (Scene, ViewProjection) {
    go_on_dragging(editor, ui, escaped);
    let content = Content::of(editor);
    let palm = content.still.as_ref().and_then(|still| {
        editor.viewport.orbit.lens(response.rect).project(still.world_from_palm.position)
    });
    if palm.is_some_and(|palm| response.rect.shrink(40.0).contains(palm)) {
        editor.viewport.wanted_view.take_if(|view| *view == View::KeepInSight);
    }
    let is_current = editor
        .compiled_from
        .as_ref()
        .is_some_and(|compiled| std::sync::Arc::ptr_eq(compiled, editor.shown_library()));
    if let Some((view, (points, direction))) = editor
        .viewport
        .wanted_view
        .filter(|_| is_current)
        .and_then(|view| Some((view, content.framing(editor, view)?)))
    {
        if view == View::Default {
            editor.viewport.orbit.look_from(direction);
            editor.viewport.ground = content::ground(&points, content.prop.as_deref());
        }
        editor.viewport.orbit.frame(&points, response.rect.aspect_ratio());
        editor.viewport.wanted_view = None;
    }

    let lens = editor.viewport.orbit.lens(response.rect);
    let hint = match (&content.rig, editor.selected_rig().cloned()) {
        (Some(view), Some(rig)) => view.interact(editor, &rig, response, painter, &lens),
        _ => use_tool(editor, &content, response, painter, &lens),
    };
    let hint = if editor.viewport.is_dragging() { hint } else { format!("{hint} {NAVIGATION}") };
    if std::mem::replace(&mut editor.viewport.hint, hint) != editor.viewport.hint {
        ui.ctx().request_repaint();
    }
    if !editor.viewport.is_dragging() {
        navigate(&mut editor.viewport.orbit, ui, response);
    }
    compass(&mut editor.viewport.orbit, ui, painter, response.rect);
    if let Some(text) = empty_state(editor, &content) {
        caption(painter, response.rect.center_top() + vec2(0.0, 28.0), Align2::CENTER_TOP, text);
    }
    if let Some(text) = content.seat.and_then(|_| aim_caption(editor)) {
        caption(
            painter,
            response.rect.center_bottom() - vec2(0.0, 16.0),
            Align2::CENTER_BOTTOM,
            text,
        );
    }
    (content.scene(editor), lens)
}

fn aim_caption(editor: &Editor) -> Option<String> {
    let measured = editor.checker.of(editor.selection.id?, editor.selection.side)?;
    Some(match measured.aim {
        Some(figures) => format!("The prop is {figures}."),
        None => "The prop has no aim, so the hand is not turned.".into(),
    })
}

fn empty_state(editor: &Editor, content: &Content) -> Option<String> {
    let side = editor.selection.side;
    match (&editor.compiled, editor.selected_prop()) {
        (Err(cause), _) => Some(format!("{cause}\nMend this under Hands, on the left."))
            .filter(|_| !cause.is_empty()),
        _ if editor.selected_behavior().is_some() => {
            Some("Nothing plays this behaviour. Choose a hand under Plays on, or give it to a character.".into())
        }
        (_, Some(prop)) if content.prop.is_none() => {
            let error = editor
                .tools
                .models
                .is_read(&prop.model)
                .then(|| editor.tools.models.prop(prop).err())??;
            Some(format!("{error}\nSelect the prop and choose Replace model. Its grips are kept."))
        }
        (_, Some(_)) if content.still.is_none() && editor.selected_item().is_some() => {
            Some(format!(
                "This grip has no {side} hand yet. Press M to mirror the {}, or click the prop.",
                side.other()
            ))
        }
        (_, Some(_)) if content.still.is_none() && editor.selection.part.is_none() => {
            Some("Click the prop where a hand should hold it.".into())
        }
        _ if content.still.as_ref().is_some_and(|still| {
            still.hand.model.primitives().all(|(_, part)| part.triangles.is_empty())
        }) =>
        {
            Some(
                "These hands have bones but no skin. Point at the view to see their joints.".into(),
            )
        }
        _ => None,
    }
}

fn caption(painter: &Painter, at: Pos2, anchor: Align2, text: String) {
    let galley = painter.layout(
        text,
        FontId::proportional(14.0),
        theme::TEXT.now(),
        (painter.clip_rect().width() - 220.0).max(240.0),
    );
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5, theme::SCRIM);
    painter.galley(rect.min, galley, theme::TEXT.now());
}

/// Keys and what they do, in two columns.
fn legend(painter: &Painter, left_bottom: Pos2, rows: &[(&str, &str)]) {
    let (keys, does): (Vec<&str>, Vec<&str>) = rows.iter().copied().unzip();
    let [keys, does] = [(keys, theme::TEXT_STRONG), (does, theme::TEXT)].map(|(lines, color)| {
        painter.layout_no_wrap(lines.join("\n"), FontId::proportional(11.5), color.now())
    });
    let indent = vec2(keys.size().x + 10.0, 0.0);
    let rect = Align2::LEFT_BOTTOM.anchor_size(left_bottom, indent + does.size());
    painter.rect_filled(rect.expand2(vec2(8.0, 5.0)), 5, theme::SCRIM);
    painter.galley(rect.min, keys, theme::TEXT.now());
    painter.galley(rect.min + indent, does, theme::TEXT.now());
}

/// Draws the scene into the viewport's texture, unless that shows it already.
fn draw(
    editor: &mut Editor,
    scene: Scene,
    lens: &ViewProjection,
    register: &mut dyn FnMut(glow::Texture) -> TextureId,
) -> Option<TextureId> {
    let (renderer, viewport) = (editor.renderer.as_mut()?, &mut editor.viewport);
    let size = (lens.rect.size() * editor.ctx.pixels_per_point()).round();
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
    if viewport.drawn.as_ref().is_none_or(|drawn| {
        viewport.lacks_textures
            || (drawn.1, drawn.2) != (lens.camera, size)
            || looks(&drawn.0) != looks(&scene)
    }) {
        let texture = renderer.draw_to_texture(&scene, &lens.camera, size);
        viewport.texture.get_or_insert_with(|| register(texture));
        viewport.drawn = Some((scene, lens.camera, size));
        viewport.lacks_textures = renderer.is_waiting_for_textures();
    }
    if viewport.lacks_textures {
        editor.ctx.request_repaint_after_secs(0.1);
    }
    viewport.texture
}
