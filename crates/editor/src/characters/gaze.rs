//! A look-at's bones, limits and targets, drawn over the view.

use egui::{Align2, Color32, FontId, Painter, Pos2, Response, Shape, Stroke, vec2};
use glam::Vec3;
use gripwright_behavior::internal::{BoneGuide, Guides, Look, Mark};
use gripwright_library::Edit;
use gripwright_runtime::Side;
use gripwright_stage::Stage;

use crate::{
    characters::action::GazeAction,
    context::editor_context::EditorContext,
    ui::theme,
    viewport::{
        gizmo::{Gizmo, GizmoShape, Picked, pick},
        orbit::ViewProjection,
    },
};

/// The radius of a bone's limits on the screen, in points.
const REACH: f32 = 48.0;
/// A target that is out of view keeps this far from the compass's corner.
const CORNER: f32 = 120.0;

#[derive(Default)]
pub struct Gaze {
    /// Whether the inspector has its section open in this frame. Nothing is drawn otherwise.
    pub is_wanted: bool,
    /// The inspector asks for a glance, which the next stage that is shown makes.
    wants_glance: bool,
    /// The target that is dragged, by its index, and where the drag began.
    drag: Option<(Picked<usize>, Pos2)>,
}

impl Gaze {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn apply(&mut self, action: GazeAction) {
        match action {
            GazeAction::Show => self.is_wanted = true,
            GazeAction::Glance => self.wants_glance = true,
        }
    }

    /// Draws the selected character's look-at, or else the fingers'.
    pub fn show(
        &mut self,
        cx: &EditorContext,
        stage: &mut Stage,
        painter: &Painter,
        projection: &ViewProjection,
    ) {
        if !self.is_wanted {
            return;
        }
        let wants_glance = std::mem::take(&mut self.wants_glance);
        if let Some(character) = cx.selected_character() {
            if wants_glance {
                stage.try_glance(character.id);
                painter.ctx().request_repaint();
            }
            if let Some((look, guides)) =
                character.look.as_ref().zip(stage.look_guides(character.id))
            {
                paint(look, &guides, painter, projection);
            }
        } else if let Some(look) = &cx.library().pointing {
            let fingers = Side::ALL.into_iter().filter_map(|side| stage.finger_guides(side));
            fingers.for_each(|guides| paint(look, &guides, painter, projection));
        }
    }

    /// Gives the selected character's point targets handles, in a view of the stage's own space. Says
    /// whether the pointer is on one.
    pub fn move_points(
        &mut self,
        cx: &EditorContext,
        response: &Response,
        painter: &Painter,
        projection: &ViewProjection,
    ) -> bool {
        let shown = cx.selected_character().filter(|_| self.is_wanted);
        let Some(mut character) = shown.cloned() else {
            self.drag = None;
            return false;
        };
        let Some(look) = &mut character.look else { return false };
        let points =
            look.targets.iter().enumerate().filter_map(|(index, target)| match target.at {
                Mark::Point(point) => Some((index, Vec3::from(point))),
                _ => None,
            });
        let handles = points.flat_map(|(role, centre)| {
            let arrows = Vec3::AXES.map(|direction| GizmoShape::Arrow { direction, length: 44.0 });
            let dot = (GizmoShape::Dot { radius: 5.5 }, theme::HANDLE);
            let forms = arrows.into_iter().zip(theme::AXES).chain([dot]);
            forms.map(move |(form, color)| Gizmo { role, centre, form, color })
        });
        let handles: Vec<_> = handles.collect();
        let (pointer, is_pressed, is_down) = response.ctx.input(|input| {
            let pointer = &input.pointer;
            (pointer.latest_pos(), pointer.primary_pressed(), pointer.primary_down())
        });
        let hovered = response.hover_pos().and_then(|at| pick(&handles, projection, at));
        let drag = &mut self.drag;
        *drag = if is_pressed { hovered.zip(pointer) } else { drag.filter(|_| is_down) };
        let lit = drag
            .map(|(picked, _)| picked)
            .or(hovered)
            .map(|handle| (handle.gizmo.role, handle.gizmo.color));

        for handle in &handles {
            handle.paint(painter, projection, lit == Some((handle.role, handle.color)))
        }

        let Some(((picked, from), to)) = drag.zip(pointer).filter(|(guide, to)| guide.1 != *to)
        else {
            return lit.is_some();
        };
        let point = picked.gizmo.centre + picked.shift(projection, to - from);
        let at = Mark::Point(((point * 1000.0).round() / 1000.0).into());
        if let Some(target) =
            look.targets.get_mut(picked.gizmo.role).filter(|target| target.at != at)
        {
            target.at = at;
            cx.edit(Edit::SetCharacter(character));
        }
        true
    }
}

fn paint(look: &Look, guides: &Guides, painter: &Painter, projection: &ViewProjection) {
    for bone in &guides.bones {
        paint_bone(bone, painter, projection);
    }
    let targets = guides.targets.iter().filter_map(|&(index, point, share)| {
        Some((look.targets.get(index)?.name.as_str(), point, share, theme::FINGERTIP))
    });
    let glances = guides
        .glances
        .iter()
        .map(|&(point, share)| ("glance", point, share, theme::HANDLE_SELECTED));
    let eyes = guides.bones.last().and_then(|bone| projection.project(bone.origin));
    for (name, point, share, color) in targets.chain(glances) {
        let (at, is_in_front) = on_screen(projection, point);
        if let Some(eyes) = eyes.filter(|_| share > 0.0 && is_in_front) {
            let stroke = Stroke::new(1.5, color.faded(share));
            painter.extend(Shape::dashed_line(&[eyes, at], stroke, 6.0, 5.0));
        }
        painter.circle(at, 8.0, color.faded(0.6 * share), Stroke::new(2.0, color));
        label(painter, at, format!("{name} {:.0}%", share * 100.0), color.now());
    }
}

/// A point out of view is shown at the edge, and one at the camera or behind it at the bottom.
/// Says whether it is in front of the camera.
fn on_screen(projection: &ViewProjection, point: Vec3) -> (Pos2, bool) {
    let camera = projection.camera.world_from_camera.w_axis.truncate();
    let seen = projection.project(point).filter(|_| point.distance(camera) > 0.05);
    let rect = projection.rect;
    let margin = (projection.rect.size() / 2.0).min(vec2(48.0, 36.0));
    let mut at = rect.shrink2(margin).clamp(seen.unwrap_or(rect.center_bottom()));
    if Some(at) != seen && at.x > rect.right() - CORNER {
        at.y = at.y.max(rect.top() + CORNER);
    }
    (at, seen.is_some())
}

fn label(painter: &Painter, at: Pos2, text: String, color: Color32) {
    let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), color);
    let rect = Align2::CENTER_TOP.anchor_size(at + vec2(0.0, 13.0), galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3, theme::SCRIM);
    painter.galley(rect.min, galley, color);
}

fn paint_bone(bone: &BoneGuide, painter: &Painter, projection: &ViewProjection) {
    let radius = REACH * projection.metres_per_point(bone.origin);
    let edge =
        bone.limits.iter().filter_map(|&along| projection.project(bone.origin + along * radius));
    let edge: Vec<Pos2> = edge.collect();
    let Some(origin) = projection.project(bone.origin) else { return };
    for &corner in edge.iter().skip(edge.len() / 4).step_by((edge.len() / 4).max(1)) {
        painter.line_segment([origin, corner], (1.0, theme::GUIDE.faded(0.45)));
    }
    painter.line(edge, Stroke::new(1.5, theme::GUIDE));
    let arrow = GizmoShape::Arrow { direction: bone.aim, length: 1.6 * REACH };
    for (form, color) in
        [(arrow, theme::GUIDE_TURN), (GizmoShape::Dot { radius: 4.0 }, theme::HANDLE)]
    {
        Gizmo { role: (), centre: bone.origin, form, color }.paint(painter, projection, false);
    }
}
