//! Dots, arrows and rings that can be picked and dragged.

use std::fmt::Debug;

use egui::{Painter, PointerButton, Pos2, Response, Stroke, Vec2};
use glam::{Quat, Vec3};

use crate::{ui::theme, viewport::orbit::ViewProjection};

/// How near the pointer must be, in points.
const PICK_DISTANCE: f32 = 9.0;
const RING_STEPS: usize = 64;

/// Sizes are in points of the screen.
#[derive(Clone, Copy, Debug)]
pub enum GizmoShape {
    Dot { radius: f32 },
    Arrow { direction: Vec3, length: f32 },
    Ring { axis: Vec3, radius: f32 },
}

#[derive(Clone, Copy, Debug)]
pub struct Gizmo<T> {
    /// What dragging or clicking it means.
    pub role: T,
    pub centre: Vec3,
    pub form: GizmoShape,
    pub color: theme::Color,
}

/// A gizmo under the pointer.
#[derive(Clone, Copy, Debug)]
pub struct Picked<T> {
    pub gizmo: Gizmo<T>,
    /// The point of it that was picked.
    point: Vec3,
}

impl<T: Copy> Gizmo<T> {
    fn outline(&self, projection: &ViewProjection) -> Vec<Vec3> {
        let scale = projection.metres_per_point(self.centre);
        match self.form {
            GizmoShape::Dot { .. } => vec![self.centre],
            GizmoShape::Arrow { direction, length } => (3..=16)
                .map(|step| self.centre + direction * (length * scale * step as f32 / 16.0))
                .collect(),
            GizmoShape::Ring { axis, radius } => {
                let spoke = axis.any_orthonormal_vector() * radius * scale;
                let turn = |step: usize| {
                    Quat::from_axis_angle(
                        axis,
                        std::f32::consts::TAU * step as f32 / RING_STEPS as f32,
                    )
                };
                (0..=RING_STEPS).map(|step| self.centre + turn(step) * spoke).collect()
            }
        }
    }

    /// Whether a point of a ring is on its far side.
    fn is_behind(&self, projection: &ViewProjection, point: Vec3) -> bool {
        matches!(self.form, GizmoShape::Ring { .. })
            && (point - self.centre).normalize_or_zero().dot(projection.towards_camera()) < -0.25
    }

    pub fn paint(&self, painter: &Painter, projection: &ViewProjection, hovered: bool) {
        let color = if hovered { theme::HANDLE_HOVERED } else { self.color }.now();
        let outline = self.outline(projection);
        let Some(points) =
            outline.iter().map(|&point| projection.project(point)).collect::<Option<Vec<Pos2>>>()
        else {
            return;
        };
        let width = if hovered { 3.5 } else { 2.5 };
        match self.form {
            GizmoShape::Dot { radius } => {
                painter.circle(
                    points[0],
                    radius + f32::from(u8::from(hovered)) * 1.5,
                    color,
                    Stroke::new(1.2, theme::HANDLE_OUTLINE),
                );
            }
            GizmoShape::Arrow { .. } => {
                let start = points[0];
                let end = points[points.len() - 1];
                let along = (end - start).normalized();
                painter.line_segment([start, end], Stroke::new(width, color));
                let head =
                    vec![end + along * 12.0, end + along.rot90() * 5.5, end - along.rot90() * 5.5];
                painter.add(egui::Shape::convex_polygon(head, color, Stroke::NONE));
            }
            GizmoShape::Ring { .. } => {
                for (pair, &point) in points.windows(2).zip(&outline) {
                    let stroke = if self.is_behind(projection, point) {
                        (1.5, color.gamma_multiply(0.35))
                    } else {
                        (width, color)
                    };
                    painter.line_segment([pair[0], pair[1]], stroke);
                }
            }
        }
    }
}

/// The gizmo nearest to the pointer. Dots win over lines, and near sides over far ones.
pub fn pick<T: Copy>(
    gizmos: &[Gizmo<T>],
    projection: &ViewProjection,
    pointer: Pos2,
) -> Option<Picked<T>> {
    let candidates = gizmos.iter().flat_map(|&gizmo| {
        gizmo.outline(projection).into_iter().filter_map(move |point| {
            let distance = projection.project(point)?.distance(pointer);
            let handicap = if let GizmoShape::Dot { .. } = gizmo.form {
                -3.0
            } else {
                3.0 * f32::from(u8::from(gizmo.is_behind(projection, point)))
            };
            (distance < PICK_DISTANCE).then_some((distance + handicap, Picked { gizmo, point }))
        })
    });
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, picked)| picked)
}

impl<T> Picked<T> {
    /// How far a drag moves a dot in the view's plane, or an arrow along itself.
    pub fn shift(&self, projection: &ViewProjection, drag: Vec2) -> Vec3 {
        let followed = projection.follow(self.gizmo.centre, drag);
        let GizmoShape::Arrow { direction, .. } = self.gizmo.form else { return followed };
        let seen = direction.reject_from_normalized(projection.towards_camera());
        direction * followed.dot(seen) / seen.length_squared().max(0.05)
    }

    /// The radians by which a drag along a ring's tangent turns it.
    pub fn angle(&self, projection: &ViewProjection, drag: Vec2) -> f32 {
        let GizmoShape::Ring { axis, .. } = self.gizmo.form else { return 0.0 };
        let spoke = self.point - self.gizmo.centre;
        let towards = projection.towards_camera();
        // At the ends of a ring that is seen edge on, the tangent points at the camera.
        let tangent = axis
            .cross(spoke.normalize_or_zero() + towards * 0.3)
            .reject_from_normalized(towards)
            .normalize_or_zero();
        projection.follow(self.gizmo.centre, drag).dot(tangent) / spoke.length()
    }
}

/// Where a drag began, in the frame that it begins to move a handle and not the view.
pub fn drag_origin(response: &Response) -> Option<Pos2> {
    let (origin, alt) =
        response.ctx.input(|input| (input.pointer.press_origin(), input.modifiers.alt));
    origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !alt)
}

/// Paints each, and gives the role of the one that is `dragged`, or else under the pointer.
pub fn paint_all<T: Copy + PartialEq>(
    gizmos: &[Gizmo<T>],
    dragged: Option<T>,
    response: &Response,
    painter: &Painter,
    projection: &ViewProjection,
) -> Option<T> {
    let active =
        dragged.or_else(|| Some(pick(gizmos, projection, response.hover_pos()?)?.gizmo.role));
    for gizmo in gizmos {
        gizmo.paint(painter, projection, Some(gizmo.role) == active);
    }
    active
}
