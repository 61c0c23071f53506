//! The Grasp tool in the viewport: a click or a drag on the prop, and the ring that rolls the hand.

use egui::{Painter, Pos2, Response};
use glam::{Quat, Vec3};
use gripwright_authoring::{Correction, Task};
use gripwright_fit::{Gesture, Grasp, HandleAxis, Turn};

use crate::{
    context::editor_context::EditorContext,
    grips::{action::GripAction, content::Content, edited_hand::EditedHand},
    ui::theme,
    viewport::{
        gizmo::{self, Gizmo, GizmoShape, Picked, drag_origin},
        orbit::ViewProjection,
    },
};

/// In points.
const RING_RADIUS: f32 = 110.0;
/// A shorter drag, in points, is a click that slipped.
const MIN_DRAG: f32 = 14.0;

#[derive(Default)]
pub struct GraspTool {
    drag: Option<Drag>,
    /// With the grasp that it was found for.
    handle: Option<(Grasp, Option<HandleAxis>)>,
}

#[derive(Clone, Copy)]
enum Drag {
    /// From this point of the prop, which is at `pressed` on the screen.
    Gesture {
        at: Vec3,
        pressed: Pos2,
    },
    Roll {
        ring: Picked<()>,
        pressed: Pos2,
    },
}

impl GraspTool {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn cancel(&mut self) {
        self.drag = None;
    }

    /// Says what the mouse will do.
    pub fn show(
        &mut self,
        cx: &EditorContext,
        content: &Content,
        response: &Response,
        painter: &Painter,
        projection: &ViewProjection,
        ghost: &mut Option<Grasp>,
    ) -> String {
        let edited = cx.edited_hand();
        let on_prop = |pointer: Pos2| projection.hit(pointer, &content.prop.as_ref()?.soup);
        let is_gesture = matches!(self.drag, Some(Drag::Gesture { .. }));
        let ring = edited.as_ref().and_then(|edited| self.ring(cx, edited)).filter(|_| !is_gesture);
        let rolling = matches!(self.drag, Some(Drag::Roll { .. })).then_some(());
        let is_on_ring =
            gizmo::paint_all(ring.as_slice(), rolling, response, painter, projection).is_some();
        // Shift+drag pans.
        if let Some(pressed) =
            drag_origin(response).filter(|_| !response.ctx.input(|input| input.modifiers.shift))
        {
            let roll = gizmo::pick(ring.as_slice(), projection, pressed)
                .map(|ring| Drag::Roll { ring, pressed });
            self.drag = roll.or_else(|| Some(Drag::Gesture { at: on_prop(pressed)?, pressed }));
            cx.send(GripAction::GhostFound(None));
        } else if let Some(at) =
            response.interact_pointer_pos().filter(|_| response.clicked()).and_then(on_prop)
        {
            cx.send(GripAction::GraspAt(at, None));
        }

        let (pointer, is_down) =
            response.ctx.input(|input| (input.pointer.latest_pos(), input.pointer.primary_down()));
        let drag = self.drag.zip(pointer);
        self.drag.take_if(|_| !is_down);
        match drag {
            Some((Drag::Gesture { at, pressed }, pointer)) => {
                let thumb = projection.follow(at, pointer - pressed).try_normalize();
                let thumb = thumb.filter(|_| pressed.distance(pointer) >= MIN_DRAG);
                let gesture =
                    thumb.map(|thumb| Gesture { thumb, wrist: -projection.ray(pressed).1 });
                painter.arrow(pressed, pointer - pressed, (2.5, theme::HANDLE_SELECTED.now()));
                *ghost = cx.grasp.ghost;
                cx.send(if is_down {
                    GripAction::FindGhost(at, gesture)
                } else {
                    GripAction::GraspAt(at, gesture)
                });
                "Drag the way that the thumb goes, and let go. Esc cancels."
            }
            Some((Drag::Roll { ring, pressed }, pointer)) => {
                let modifiers = response.ctx.input(|input| input.modifiers);
                let degrees = ring.angle(projection, pointer - pressed).to_degrees()
                    * if modifiers.shift { 0.2 } else { 1.0 };
                let radians =
                    if modifiers.command { (degrees / 5.0).round() * 5.0 } else { degrees }
                        .to_radians();
                *ghost = edited.as_ref().and_then(|edited| rolled(edited, &ring.gizmo, radians));
                if let Some(edited) = edited.filter(|_| !is_down) {
                    turn(cx, &edited, Turn::Roll(radians.to_degrees()));
                }
                "Let go to refit the hand there. Esc cancels."
            }
            None if is_on_ring => "Drag to roll the hand about the handle.",
            None => {
                "Click the prop where the hand should hold it, or drag on it towards the thumb."
            }
        }
        .into()
    }

    fn ring(&mut self, cx: &EditorContext, edited: &EditedHand) -> Option<Gizmo<()>> {
        let grasp = edited.grasp();
        if self.handle.is_none_or(|(known, _)| known != grasp) {
            let context = cx.ready_fit_context(edited)?;
            self.handle =
                Some((grasp, context.fitter.handle_axis(&context.solid, edited.side, &grasp)));
        }
        let HandleAxis { origin: centre, direction: axis } = self.handle?.1?;
        Some(Gizmo {
            role: (),
            centre,
            form: GizmoShape::Ring { axis, radius: RING_RADIUS },
            color: theme::FINGERTIP,
        })
    }
}

fn rolled(edited: &EditedHand, ring: &Gizmo<()>, radians: f32) -> Option<Grasp> {
    let GizmoShape::Ring { axis, .. } = ring.form else { return None };
    let prop_from_palm =
        edited.world_from_palm.turned_about(ring.centre, Quat::from_axis_angle(axis, radians));
    Some(Grasp { prop_from_palm, ..edited.grasp() })
}

pub fn turn(cx: &EditorContext, edited: &EditedHand, by: Turn) {
    cx.start(Task::Correct {
        grip: edited.item,
        side: edited.side,
        correction: Correction::Turn(by, cx.options.pinned),
    });
}
