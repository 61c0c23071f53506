//! The outlines and handles of a grip's surface and of a moving part.

use std::fmt::Debug;

use egui::{Painter, Stroke, Vec2};
use glam::{Quat, Vec3};
use gripwright_library::{Edit, GripEdit, Item, Part};
use gripwright_runtime::{
    Id, Side,
    internal::{self as pack, BoundSurface, Hold, Rigid, Surface},
};

use crate::{
    context::editor_context::EditorContext,
    ui::theme,
    viewport::{
        gizmo::{Gizmo, GizmoShape, Picked},
        orbit::ViewProjection,
        turn_arc::TurnArc,
    },
};

/// How far an axis is drawn to each side, and how far outside the palm an arc is, in metres.
const AXIS: f32 = 0.09;
const CLEAR: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GuideHandle {
    /// One of the points that place the guide.
    Point(usize),
    /// A line's end, moved along the line.
    End(usize),
    Direction,
    /// The least or the most turn.
    Turn(usize),
    Swing,
    /// One of a box's four edges.
    Edge(usize),
    Shift,
}

impl GuideHandle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Point(_) => "Drag to move this point.",
            Self::End(_) => "Drag to set how far the hand may slide.",
            Self::Direction => "Drag to aim the axis. Ctrl snaps it to the prop's axes.",
            Self::Turn(_) => "Drag to set how far it turns. Ctrl snaps.",
            Self::Swing => "Drag to set how far round the sphere the hand may sit. Ctrl snaps.",
            Self::Edge(_) => "Drag to move this edge.",
            Self::Shift => "Drag to set how far the part shifts.",
        }
    }
}

/// What has handles besides the hand.
#[derive(Clone)]
pub enum Guide {
    Surface {
        grip: Id,
        side: Side,
        surface: Surface,
        hold: Box<Hold>,
        track: BoundSurface,
    },
    /// `middle` is the middle of the part at rest.
    Part {
        prop: Id,
        part: Part,
        middle: Vec3,
    },
}

impl Guide {
    /// The selected grip's surface, or the selected part.
    pub fn of(cx: &EditorContext) -> Option<Self> {
        let side = cx.selection.side;
        if let Some(Item::Grip(_, grip)) = cx.selected_item() {
            let surface = grip.surface(side)?;
            let hold = Box::new(grip.placed(side)?.hold());
            return Some(Self::Surface {
                grip: grip.id,
                side,
                track: BoundSurface::new(&surface, &hold, side),
                surface,
                hold,
            });
        }
        let prop = cx.selected_prop()?.id;
        let part = cx.selected_part()?.clone();
        let middle = cx.compiled()?.prop_model(prop)?.middle_of(&part.node)?;
        Some(Self::Part { prop, part, middle })
    }

    fn turning(&self) -> TurnArc {
        match self {
            Self::Surface {
                surface: Surface { form: pack::SurfaceShape::Sphere { .. }, .. },
                hold,
                track,
                ..
            } => {
                let palm = hold.prop_from_palm;
                TurnArc::new(track.hinge(), palm * Vec3::new(0.0, 0.02, -0.02), CLEAR)
            }
            Self::Surface { hold, track, .. } => {
                TurnArc::new(track.hinge(), hold.prop_from_palm.position, CLEAR)
            }
            Self::Part { part, middle, .. } => {
                TurnArc::new((part.motion.pivot, part.motion.axis), *middle, CLEAR)
            }
        }
    }

    /// From the hand's pole round the sphere, towards the fingers.
    fn swinging(hold: &Hold, track: &BoundSurface) -> TurnArc {
        let (centre, pole) = track.hinge();
        let palm = hold.prop_from_palm;
        let axis =
            pole.cross(palm.rotation * Vec3::NEG_Z).normalize_or(pole.any_orthonormal_vector());
        TurnArc::new((centre, axis), palm.position, CLEAR)
    }

    pub fn gizmos(&self) -> Vec<Gizmo<GuideHandle>> {
        let dot = |role, centre, color| Gizmo {
            role,
            centre,
            form: GizmoShape::Dot { radius: 5.5 },
            color,
        };
        let arrow = |role, centre, direction| Gizmo {
            role,
            centre,
            form: GizmoShape::Arrow { direction, length: 44.0 },
            color: theme::GUIDE,
        };
        let turn = |end, degrees| {
            dot(GuideHandle::Turn(end), self.turning().at(degrees), theme::GUIDE_TURN)
        };
        let (surface, hold, track) = match self {
            Self::Surface { surface, hold, track, .. } => (surface, hold, track),
            Self::Part { part: Part { motion, .. }, middle, .. } => {
                return vec![
                    dot(GuideHandle::Point(0), motion.pivot, theme::HANDLE),
                    dot(
                        GuideHandle::Direction,
                        motion.pivot + motion.axis * AXIS / 2.0,
                        theme::GUIDE,
                    ),
                    turn(0, motion.degrees),
                    dot(GuideHandle::Shift, *middle + motion.shift, theme::FINGERTIP),
                ];
            }
        };
        let mut form = surface.form.clone();
        let points = form.points_mut().iter().enumerate();
        let mut gizmos: Vec<_> = points
            .map(|(index, &point)| dot(GuideHandle::Point(index), point, theme::HANDLE))
            .collect();
        // While the two limits meet, each is drawn a little to its own side so that both can be picked.
        let apart = if surface.turn[1] - surface.turn[0] < 8.0 { 4.0 } else { 0.0 };
        gizmos.extend([
            turn(0, surface.turn[0].max(-176.0) - apart),
            turn(1, surface.turn[1].min(176.0) + apart),
        ]);
        match surface.form {
            pack::SurfaceShape::Line(ends) => gizmos.extend([0, 1].map(|end| {
                arrow(
                    GuideHandle::End(end),
                    ends[end],
                    (ends[end] - ends[1 - end]).normalize_or(Vec3::Y),
                )
            })),
            pack::SurfaceShape::Axis { origin, direction } => {
                gizmos.push(dot(GuideHandle::Direction, origin + direction * AXIS, theme::GUIDE))
            }
            pack::SurfaceShape::Sphere { swing, .. } => gizmos.push(dot(
                GuideHandle::Swing,
                Self::swinging(hold, track).at(swing),
                theme::GUIDE,
            )),
            pack::SurfaceShape::Box { prop_from_box, size, .. } => {
                gizmos.extend((0..4).map(|edge| {
                    let out = outwards(edge);
                    arrow(
                        GuideHandle::Edge(edge),
                        prop_from_box * (out * size.extend(0.0) / 2.0),
                        prop_from_box.rotation * out,
                    )
                }))
            }
            pack::SurfaceShape::Curve { .. } => {}
        }
        gizmos
    }

    pub fn paint(&self, painter: &Painter, projection: &ViewProjection) {
        let line = |points: &[Vec3], width: f32, color| {
            painter.line(
                points.iter().filter_map(|&point| projection.project(point)).collect(),
                Stroke::new(width, color),
            );
        };
        let axis =
            |origin: Vec3, along: Vec3| line(&[origin - along, origin + along], 2.0, theme::GUIDE);
        match self {
            Self::Part { part: Part { motion, .. }, middle, .. } => {
                axis(motion.pivot, motion.axis * AXIS / 2.0);
                line(&self.turning().outline([0.0, motion.degrees]), 1.5, theme::GUIDE_TURN);
                line(&[*middle, *middle + motion.shift], 1.5, theme::FINGERTIP);
            }
            Self::Surface { surface, hold, track, .. } => {
                track.pieces().for_each(|piece| line(&piece, 3.0, theme::GUIDE));
                line(&self.turning().outline(surface.turn), 1.5, theme::GUIDE_TURN);
                match surface.form {
                    pack::SurfaceShape::Axis { origin, direction } => {
                        axis(origin, direction * AXIS)
                    }
                    pack::SurfaceShape::Sphere { swing, .. } => {
                        let arc = Self::swinging(hold, track);
                        line(&arc.outline([-swing, swing]), 2.0, theme::GUIDE);
                        line(
                            &TurnArc::new(track.hinge(), arc.at(swing), 0.0).outline([0.0, 360.0])
                                [1..74],
                            2.0,
                            theme::GUIDE,
                        );
                    }
                    _ => {}
                }
            }
        }
    }

    /// Where the palm would sit at a handle's limit, or for a hand that came to a point of the prop.
    pub fn ghost(
        &self,
        handle: Option<&Gizmo<GuideHandle>>,
        pointed: Option<Vec3>,
    ) -> Option<Rigid> {
        let Self::Surface { surface, hold, track, side, .. } = self else { return None };
        let about = |arc: TurnArc, degrees: f32| {
            Rigid::IDENTITY
                .turned_about(arc.origin, Quat::from_axis_angle(arc.axis, degrees.to_radians()))
        };
        let palm = hold.prop_from_palm;
        let (origin, axis) = track.hinge();
        let spot = match (handle.map(|handle| (handle.role, handle.centre)), &surface.form) {
            (Some((GuideHandle::Turn(end), _)), _) => about(self.turning(), surface.turn[end]),
            (Some((GuideHandle::Swing, _)), pack::SurfaceShape::Sphere { swing, .. }) => {
                about(Self::swinging(hold, track), *swing)
            }
            (
                Some((GuideHandle::Point(_) | GuideHandle::End(_), at)),
                pack::SurfaceShape::Line(_) | pack::SurfaceShape::Curve { .. },
            )
            | (Some((GuideHandle::Edge(_), at)), _) => track.beside(at),
            (Some(_), _) => return None,
            (None, form) => {
                let pointed = pointed?;
                let is_ball = matches!(form, pack::SurfaceShape::Sphere { .. });
                let slid = if is_ball { Rigid::IDENTITY } else { track.beside(pointed) };
                // The hand comes with its palm towards the point.
                let hinge = slid * origin;
                let axis = if is_ball { Vec3::ZERO } else { slid.rotation * axis };
                let [from, to] = [slid * palm.position, pointed].map(|point| {
                    (point - hinge - axis * axis.dot(point - hinge)).normalize_or(Vec3::Y)
                });
                let turn =
                    Rigid::IDENTITY.turned_about(hinge, Quat::from_rotation_arc(from, to)) * slid;
                track.nearest(turn * hold.centre(*side), turn.rotation * palm.rotation)
            }
        };
        Some(spot * palm)
    }

    /// The edit for a handle that was dragged from where it was in this guide.
    pub fn dragged(
        &self,
        picked: &Picked<GuideHandle>,
        projection: &ViewProjection,
        travel: Vec2,
        snap: bool,
    ) -> Edit {
        let handle = picked.gizmo.role;
        let shift = picked.shift(projection, travel);
        let aimed = |origin: Vec3, old: Vec3| {
            let along = (picked.gizmo.centre + shift - origin).normalize_or(old);
            if snap { Vec3::AXES[along.abs().max_position()].copysign(along) + 0.0 } else { along }
        };
        match self.clone() {
            Self::Part { prop, mut part, .. } => {
                let motion = &mut part.motion;
                match handle {
                    GuideHandle::Direction => motion.axis = aimed(motion.pivot, motion.axis),
                    GuideHandle::Turn(_) => {
                        motion.degrees = self.turning().dragged(
                            projection,
                            motion.degrees,
                            travel,
                            [-360.0, 360.0],
                            snap,
                        )
                    }
                    GuideHandle::Shift => {
                        let moved = motion.shift + shift;
                        motion.shift = if snap {
                            moved * Vec3::AXES[moved.abs().max_position()]
                        } else {
                            moved
                        };
                    }
                    _ => motion.pivot += shift,
                }
                Edit::SetPart(prop, part)
            }
            Self::Surface { grip, side, mut surface, hold, track } => {
                match (handle, &mut surface.form) {
                    (GuideHandle::Point(index) | GuideHandle::End(index), form) => {
                        form.points_mut()[index] += shift
                    }
                    (GuideHandle::Turn(end), _) => {
                        let range = [[-180.0, 0.0], [0.0, 180.0]][end];
                        surface.turn[end] = self.turning().dragged(
                            projection,
                            surface.turn[end],
                            travel,
                            range,
                            snap,
                        );
                    }
                    (GuideHandle::Direction, pack::SurfaceShape::Axis { origin, direction }) => {
                        *direction = aimed(*origin, *direction)
                    }
                    (GuideHandle::Swing, pack::SurfaceShape::Sphere { swing, .. }) => {
                        *swing = Self::swinging(&hold, &track).dragged(
                            projection,
                            *swing,
                            travel,
                            [0.0, 180.0],
                            snap,
                        )
                    }
                    (
                        GuideHandle::Edge(edge),
                        pack::SurfaceShape::Box { prop_from_box, size, .. },
                    ) => {
                        let out = prop_from_box.rotation * outwards(edge);
                        let growth = shift.dot(out).max(-size[edge % 2]);
                        size[edge % 2] += growth;
                        prop_from_box.position += out * growth / 2.0;
                    }
                    _ => {}
                }
                Edit::Grip(grip, GripEdit::Surface(side, Some(surface)))
            }
        }
    }
}

/// Out of a box through one of its edges, in its own axes.
fn outwards(edge: usize) -> Vec3 {
    [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y][edge]
}
