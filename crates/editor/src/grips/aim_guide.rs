//! The arrows of a grip's aim.

use std::fmt::Debug;

use egui::{Align2, FontId, Painter, Stroke, Vec2, vec2};
use glam::Vec3;
use gripwright_library::{Edit, GripEdit, Item};
use gripwright_runtime::internal::AimAxes;

use crate::{
    context::editor_context::EditorContext,
    ui::theme,
    viewport::{
        gizmo::{Gizmo, GizmoShape, Picked},
        orbit::ViewProjection,
    },
};

/// The arrows' lengths on a 190 mm hand, in metres.
const FORWARD_LENGTH: f32 = 0.24;
const UP_LENGTH: f32 = 0.13;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AimHandle {
    Forward,
    Up,
}

impl AimHandle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Forward => {
                "Drag to set which way the prop points. Ctrl snaps it to the prop's axes."
            }
            Self::Up => "Drag to set which way is up. Ctrl snaps it to the prop's axes.",
        }
    }
}

#[derive(Clone, Copy)]
pub struct AimGuide {
    /// The grip's, or else the controller's as the hand holds the prop.
    pub aim: AimAxes,
    origin: Vec3,
    scale: f32,
}

impl AimGuide {
    pub fn of(cx: &EditorContext) -> Option<Self> {
        let Item::Grip(_, grip) = cx.shown_item()? else { return None };
        let side = cx.selection.side;
        let compiled = cx.compiled()?;
        let as_held = || {
            let seat = gripwright_stage::ControllerSeat::of(
                compiled,
                grip.id,
                side,
                cx.options.controller,
            )?;
            Some(AimAxes::of_rotation(seat.prop_from_aim.rotation))
        };
        Some(Self {
            aim: grip.aims.get(side).or_else(as_held)?,
            origin: grip.placed(side)?.hold().centre(side),
            scale: compiled.hand_model(side).anatomy().scale(),
        })
    }

    pub fn gizmos(&self) -> Vec<Gizmo<AimHandle>> {
        let dot = |role, arrow: Vec3, color| Gizmo {
            role,
            centre: self.origin + arrow * self.scale,
            form: GizmoShape::Dot { radius: 6.5 },
            color,
        };
        vec![
            dot(AimHandle::Forward, self.aim.forward * FORWARD_LENGTH, theme::GUIDE),
            dot(AimHandle::Up, self.aim.up * UP_LENGTH, theme::GUIDE_TURN),
        ]
    }

    pub fn paint(&self, painter: &Painter, projection: &ViewProjection) {
        for (gizmo, name) in self.gizmos().into_iter().zip(["forward", "up"]) {
            let Some((from, to)) =
                projection.project(self.origin).zip(projection.project(gizmo.centre))
            else {
                continue;
            };
            painter.line_segment([from, to], Stroke::new(2.5, gizmo.color));
            let font = FontId::proportional(12.0);
            painter.text(
                to - vec2(0.0, 10.0),
                Align2::CENTER_BOTTOM,
                name,
                font,
                gizmo.color.now(),
            );
        }
    }

    /// The aim for a handle that was dragged from where it was in this guide.
    pub fn dragged(
        &self,
        picked: &Picked<AimHandle>,
        projection: &ViewProjection,
        travel: Vec2,
        snap: bool,
    ) -> AimAxes {
        let along = picked.gizmo.centre + picked.shift(projection, travel) - self.origin;
        let along =
            if snap { Vec3::AXES[along.abs().max_position()].copysign(along) + 0.0 } else { along };
        match picked.gizmo.role {
            AimHandle::Forward => self.aim.with_forward(along),
            AimHandle::Up => AimAxes::new(self.aim.forward, along).unwrap_or(self.aim),
        }
    }
}

/// Sets the selected hand's aim. Every rig shares it.
pub fn set_aim(cx: &EditorContext, aim: AimAxes) {
    if let Some(id) = cx.selection.id {
        cx.edit(Edit::Grip(id, GripEdit::Aim(cx.selection.side, Some(aim))));
    }
}
