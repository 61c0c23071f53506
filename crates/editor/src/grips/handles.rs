//! The tools that shape and place the hand.

use std::fmt::Debug;

use egui::{Painter, Pos2, Stroke, Vec2};
use glam::{Quat, Vec3};
use gripwright_fit::Grasp;
use gripwright_posing::{Axis, JointAngles};
use gripwright_runtime::{Finger, Joint, Side, internal::Rigid};

use crate::{
    context::{editor_context::EditorContext, state::Tool},
    grips::edited_hand::EditedHand,
    ui::theme,
    viewport::{
        gizmo::{Gizmo, GizmoShape, Picked},
        orbit::ViewProjection,
    },
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Joint(Joint),
    Tip(Finger),
    Angle(Joint, Axis),
    Slide,
    Arrow(usize),
    Turn(Vec3),
}

impl Handle {
    pub fn hint(self) -> String {
        match self {
            Self::Joint(joint) => {
                format!(
                    "Click to select the {}. Ctrl+click selects several.",
                    joint.name().replace('_', " ")
                )
            }
            Self::Tip(finger) => {
                format!("Drag the {} fingertip, and the finger follows.", finger.name())
            }
            Self::Angle(_, axis) => format!(
                "Drag to {} the joint. Shift is fine, Ctrl snaps, Esc cancels.",
                format!("{axis:?}").to_lowercase()
            ),
            Self::Slide | Self::Arrow(_) => {
                "Drag to move the hand. Shift is fine, Esc cancels.".into()
            }
            Self::Turn(_) => {
                "Drag to turn the hand. Shift is fine, Ctrl snaps, Esc cancels.".into()
            }
        }
    }

    pub fn joint(self) -> Option<Joint> {
        match self {
            Self::Joint(joint) | Self::Angle(joint, _) => Some(joint),
            Self::Tip(finger) => Some(finger.tip()),
            _ => None,
        }
    }
}

/// The joints of a finger that are shown: those with a bone, from the knuckle on.
fn shown_joints(edited: &EditedHand, finger: Finger) -> impl Iterator<Item = Joint> {
    finger
        .phalanges()
        .into_iter()
        .chain([finger.tip()])
        .filter(|&joint| edited.hand.anatomy().has(joint))
}

pub fn gizmos(cx: &EditorContext, edited: &EditedHand, tool: Tool) -> Vec<Gizmo<Handle>> {
    let frame = if cx.options.hand_axes { edited.world_from_palm.rotation } else { Quat::IDENTITY };
    let axes = Vec3::AXES.map(|axis| frame * axis).into_iter().enumerate();
    let at_pivot = |role, form, color| Gizmo { role, centre: edited.pivot(), form, color };
    match tool {
        Tool::Pose => joint_gizmos(cx, edited),
        Tool::Move => axes
            .map(|(index, direction)| {
                at_pivot(
                    Handle::Arrow(index),
                    GizmoShape::Arrow { direction, length: 88.0 },
                    theme::AXES[index],
                )
            })
            .chain([at_pivot(Handle::Slide, GizmoShape::Dot { radius: 7.0 }, theme::HANDLE)])
            .collect(),
        Tool::Turn => axes
            .map(|(index, axis)| {
                at_pivot(
                    Handle::Turn(axis),
                    GizmoShape::Ring { axis, radius: 84.0 },
                    theme::AXES[index],
                )
            })
            .collect(),
        Tool::Grasp | Tool::Surface | Tool::Aim => Vec::new(),
    }
}

fn joint_gizmos(cx: &EditorContext, edited: &EditedHand) -> Vec<Gizmo<Handle>> {
    let measured = cx.checks().measured(edited.item, edited.side);
    let crosses = |finger| {
        measured.is_some_and(|measured| {
            measured.metrics.crossed.iter().any(|&(a, b)| a == finger || b == finger)
        })
    };
    let mut gizmos = Vec::new();
    if let Some(joint) =
        cx.selection.turning_joint().filter(|&joint| edited.hand.anatomy().has(joint))
    {
        let frame = edited.world_from_joint(joint);
        for (axis, radius) in Axis::ALL.into_iter().zip([62.0, 48.0, 34.0]) {
            let (low, high) = axis.range(joint).into_inner();
            // A hinge shows one ring, until its limits are switched off.
            if high - low > 20.0
                || axis == Axis::Bend
                || cx.options.limits == gripwright_posing::Limits::Off
            {
                let local_axis = edited.shape.axis_in_joint(joint, axis);
                let local_axis = if edited.side == Side::Left {
                    Vec3::new(local_axis.x, -local_axis.y, -local_axis.z)
                } else {
                    local_axis
                };
                let form = GizmoShape::Ring { axis: frame.rotation * local_axis, radius };
                gizmos.push(Gizmo {
                    role: Handle::Angle(joint, axis),
                    centre: frame.position,
                    form,
                    color: theme::AXES[axis as usize],
                });
            }
        }
    }
    for finger in Finger::ALL {
        for joint in shown_joints(edited, finger) {
            let (role, radius, color) = if joint == finger.tip() {
                (Handle::Tip(finger), 5.0, theme::FINGERTIP)
            } else {
                (Handle::Joint(joint), 3.5, theme::HANDLE)
            };
            let color = match () {
                () if cx.selection.has_joint(joint) => theme::HANDLE_SELECTED,
                () if edited.shape.is_strained(joint) || crosses(finger) => theme::HANDLE_STRAINED,
                () => color,
            };
            gizmos.push(Gizmo {
                role,
                centre: edited.world_from_joint(joint).position,
                form: GizmoShape::Dot { radius },
                color,
            });
        }
    }
    gizmos
}

pub fn paint_bones(
    painter: &Painter,
    projection: &ViewProjection,
    edited: &EditedHand,
    selected: Option<Finger>,
) {
    for finger in Finger::ALL {
        let points: Vec<Pos2> = shown_joints(edited, finger)
            .filter_map(|joint| projection.project(edited.world_from_joint(joint).position))
            .collect();
        let color = if selected == Some(finger) {
            theme::HANDLE_SELECTED.now()
        } else {
            theme::HANDLE.faded(0.3)
        };
        painter.line(points, Stroke::new(1.2, color));
    }
}

/// The joint whose bone is nearest to a point of the skin, or none on the palm.
pub fn joint_at(edited: &EditedHand, point: Vec3) -> Option<Joint> {
    let position = |joint| edited.world_from_joint(joint).position;
    let mut bones = Vec::new();
    for finger in Finger::ALL {
        let joints: Vec<Joint> = shown_joints(edited, finger).collect();
        bones.extend(
            joints.first().map(|&knuckle| (None, position(Joint::Wrist), position(knuckle))),
        );
        bones.extend(
            joints.windows(2).map(|pair| (Some(pair[0]), position(pair[0]), position(pair[1]))),
        );
    }
    let distance = |&(_, a, b): &(Option<Joint>, Vec3, Vec3)| {
        point.distance(
            a.lerp(b, ((point - a).dot(b - a) / a.distance_squared(b).max(1e-12)).clamp(0.0, 1.0)),
        )
    };
    bones.into_iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?.0
}

/// Makes the edit for a handle that was dragged from where it was on `start`.
pub fn dragged(
    cx: &EditorContext,
    start: &EditedHand,
    picked: &Picked<Handle>,
    (projection, travel): (&ViewProjection, Vec2),
    snap: bool,
) {
    let limits = cx.options.limits;
    let mut shape = start.shape;
    let mut palm = start.world_from_palm;
    let shift = picked.shift(projection, travel);
    let degrees = picked.angle(projection, travel).to_degrees();
    let snapped = |degrees: f32| if snap { (degrees / 5.0).round() * 5.0 } else { degrees };
    match picked.gizmo.role {
        Handle::Joint(_) => return,
        Handle::Tip(finger) => {
            shape.reach(
                start.hand.anatomy(),
                finger,
                start.hand_from_world(picked.gizmo.centre + shift),
                limits,
            );
            shape = stopped_at_surface(cx, start, shape);
        }
        Handle::Angle(joint, axis) => {
            let before = shape.angle(joint, axis);
            turn_selected_joints(cx, &mut shape, axis, snapped(before + degrees) - before);
            shape = stopped_at_surface(cx, start, shape);
        }
        Handle::Slide | Handle::Arrow(_) => palm.position += shift,
        Handle::Turn(axis) => {
            let turn = Quat::from_axis_angle(axis, snapped(degrees).to_radians());
            palm = Rigid::new(start.pivot() - turn * start.pivot(), turn) * palm;
        }
    }
    if cx.options.live_fit && palm != start.world_from_palm {
        shape = live_fit(cx, palm).unwrap_or(shape);
    }
    cx.edit(start.moved(shape, palm));
}

/// Each by the same degrees, as far as its limits let it.
pub fn turn_selected_joints(cx: &EditorContext, shape: &mut JointAngles, axis: Axis, degrees: f32) {
    for joint in cx.selection.turning_joints() {
        shape.set(joint, axis, shape.angle(joint, axis) + degrees, cx.options.limits);
    }
}

/// With **Stop at the surface**, as much of the change from `start` as the prop lets each finger make.
pub fn stopped_at_surface(
    cx: &EditorContext,
    start: &EditedHand,
    wanted: JointAngles,
) -> JointAngles {
    let context =
        (cx.options.stops_at_surface && start.is_grip).then(|| cx.ready_fit_context(start));
    context.flatten().map_or(wanted, |context| {
        context.fitter.bend_until_contact(&context.solid, start.side, &start.grasp(), &wanted)
    })
}

/// The fingers closed onto the prop again from where they were a frame ago.
fn live_fit(cx: &EditorContext, prop_from_palm: Rigid) -> Option<JointAngles> {
    let now = cx.edited_hand()?;
    let context = cx.ready_fit_context(&now)?;
    let free = cx.options.pinned.map(|pinned| !pinned);
    Some(
        context
            .fitter
            .fit_fingers(
                &context.solid,
                now.side,
                &Grasp { shape: now.shape, prop_from_palm },
                free,
            )
            .shape,
    )
}
