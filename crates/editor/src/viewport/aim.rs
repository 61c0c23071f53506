//! The arrows of a grip's aim.

use egui::{Align2, FontId, Painter, Stroke, Vec2, vec2};
use glam::Vec3;
use gripwright_library::Item;
use gripwright_runtime::internal::AimAxes;

use super::{
    gizmo::{Gizmo, GizmoShape, Picked},
    orbit::ViewProjection,
};
use crate::{Editor, theme};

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
    pub fn of(editor: &Editor) -> Option<Self> {
        let Item::Grip(_, grip) = editor.shown_item()? else { return None };
        let (side, compiled) = (editor.selection.side, editor.compiled.as_ref().ok()?);
        let as_held = || {
            let seat = gripwright_stage::ControllerSeat::of(
                compiled,
                grip.id,
                side,
                editor.options.controller,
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

    pub fn paint(&self, painter: &Painter, lens: &ViewProjection) {
        for (gizmo, name) in self.gizmos().into_iter().zip(["forward", "up"]) {
            let Some((from, to)) = lens.project(self.origin).zip(lens.project(gizmo.centre)) else {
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
        lens: &ViewProjection,
        travel: Vec2,
        snap: bool,
    ) -> AimAxes {
        let along = picked.gizmo.centre + picked.shift(lens, travel) - self.origin;
        let along =
            if snap { Vec3::AXES[along.abs().max_position()].copysign(along) + 0.0 } else { along };
        match picked.gizmo.role {
            AimHandle::Forward => self.aim.with_forward(along),
            AimHandle::Up => AimAxes::new(self.aim.forward, along).unwrap_or(self.aim),
        }
    }
}
