//! What the viewport shows for the selection.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_authoring::{CompiledLibrary, PosePreview};
use gripwright_library::{Item, PropModel};
use gripwright_model::{Plane, Posed};
use gripwright_render::{Object, Scene, Sheet};
use gripwright_stage::{ControllerSeat, Framing, controller_objects, ground_under};

use super::{AimGuide, Tool, View, guides::Guide, skeleton::RigView};
use crate::{Editor, theme};

pub struct Content {
    pub still: Option<PosePreview>,
    /// The other hand of a pair.
    pub mate: Option<PosePreview>,
    pub seat: Option<ControllerSeat>,
    pub prop: Option<Arc<PropModel>>,
    pub rig: Option<RigView>,
}

impl Content {
    pub fn of(editor: &Editor) -> Self {
        let (compiled, side) = (editor.compiled.as_ref().ok(), editor.selection.side);
        let seconds = editor.viewport.scrub.unwrap_or(f32::INFINITY);
        let shows_controller = editor.options.shows_controller || editor.tool() == Some(Tool::Aim);
        // The leading hand's controller is the one that points the prop.
        let seat = |compiled: &Arc<CompiledLibrary>| {
            let Item::Grip(_, grip) = editor.selected_item()? else { return None };
            let (id, side) =
                grip.partner.map_or((grip.id, side), |partner| (partner, side.other()));
            gripwright_stage::ControllerSeat::of(compiled, id, side, editor.options.controller)
        };
        let mate = editor.mate().filter(|_| editor.options.both_hands);
        Self {
            mate: compiled
                .zip(mate)
                .and_then(|(compiled, id)| compiled.still(id, side.other(), f32::INFINITY)),
            seat: compiled.filter(|_| shows_controller).and_then(seat),
            still: compiled.zip(editor.selection.id).and_then(|(compiled, id)| {
                match editor.selection.layer {
                    Some(layer) => compiled.still_in_layer(id, side, layer, seconds.min(1.0)),
                    None => compiled.still(id, side, seconds),
                }
            }),
            prop: compiled
                .zip(editor.selected_prop())
                .and_then(|(compiled, prop)| compiled.prop_model(prop.id))
                .cloned(),
            rig: editor
                .selected_rig()
                .and_then(|rig| RigView::new(editor, rig, side, editor.viewport.rig_curl)),
        }
    }

    /// The points that a view must hold, and the best direction to see them from.
    pub fn framing(&self, editor: &Editor, view: View) -> Option<(Vec<Vec3>, Vec3)> {
        let mut framing = match (&self.rig, &self.still, &self.prop) {
            (Some(rig), ..) => return Some((rig.points(), Vec3::new(0.15, 0.15, 1.0))),
            (_, Some(still), _) => Framing::of_still(still),
            (.., Some(prop)) => Framing::of_prop(prop),
            _ => return None,
        };
        if let Some(mate) = self.mate.as_ref().filter(|_| view != View::Selection) {
            framing.add_hand(mate);
        }
        match (view, editor.selection.finger().zip(editor.subject())) {
            (View::All, _) => {
                framing.points.extend(self.prop.iter().flat_map(|prop| &prop.soup.positions))
            }
            (View::Selection, Some((finger, subject))) => {
                let margin = 0.02 * subject.hand.anatomy().scale();
                let joints = finger
                    .phalanges()
                    .into_iter()
                    .chain([finger.tip()])
                    .map(|joint| subject.world_from_joint(joint).position);
                framing.points =
                    joints.flat_map(|point| [point - margin, point + margin]).collect();
            }
            _ => {}
        }
        if let Some(guide) = Guide::of(editor).filter(|_| editor.tool() == Some(Tool::Surface)) {
            let handles: Vec<Vec3> = guide.gizmos().iter().map(|gizmo| gizmo.centre).collect();
            if view == View::Selection && editor.selection.part.is_some() {
                framing.points =
                    handles.iter().flat_map(|&point| [point - 0.03, point + 0.03]).collect();
            }
            framing.points.extend(handles);
        }
        if let Some(guide) = AimGuide::of(editor).filter(|_| editor.tool() == Some(Tool::Aim)) {
            framing.points.extend(
                guide.gizmos().iter().flat_map(|gizmo| [gizmo.centre - 0.02, gizmo.centre + 0.02]),
            );
        }
        Some((framing.points, framing.towards_camera))
    }

    pub fn scene(&self, editor: &mut Editor) -> Scene {
        let mut scene = Scene { ground: editor.viewport.ground, ..Scene::default() };
        scene
            .objects
            .extend(self.rig.iter().map(|rig| Object { posed: rig.posed.clone(), opacity: 0.6 }));
        if let Some(still) = &self.still {
            let mut posed = still.hand.clone();
            let measured = editor.selection.id.and_then(|id| editor.checker.of(id, still.side));
            if let Some(measured) =
                measured.filter(|_| editor.options.contact && editor.viewport.scrub.is_none())
            {
                posed.model = editor.viewport.tinter.tinted(&posed.model, measured);
            }
            scene.objects.push(Object::solid(posed));
            if let Some((palm, subject)) = editor.viewport.ghost.take().zip(editor.subject()) {
                let posed = subject.hand.posed(subject.side, &subject.shape.pose(), palm);
                let posed = Posed { model: subject.hand.skin.ghostly(), ..posed };
                scene.objects.push(Object { posed, opacity: 0.4 });
            }
        }
        if let Some(mate) = &self.mate {
            let seen_through = editor.options.xray || editor.options.contact;
            let posed = Posed {
                model: editor.viewport.tinter.dimmed(&mate.hand.model),
                ..mate.hand.clone()
            };
            scene.objects.push(Object { posed, opacity: if seen_through { 0.38 } else { 1.0 } });
        }
        if let Some((seat, compiled)) = self.seat.as_ref().zip(editor.compiled.as_ref().ok()) {
            scene.objects.extend(controller_objects(
                seat,
                compiled.hand_model(editor.selection.side).anatomy().scale(),
            ));
        }
        if let Some(prop) = &self.prop {
            // Contact is between the hand and the prop, where the prop would hide it.
            let seen_through =
                self.still.is_some() && (editor.options.xray || editor.options.contact);
            let value = editor.viewport.scrub.unwrap_or(1.0);
            let moved = editor
                .selected_part()
                .map(|part| (part.node.as_str(), part.motion.prop_from_rest(value)));
            scene.objects.push(Object {
                posed: self
                    .still
                    .as_ref()
                    .and_then(PosePreview::posed_prop)
                    .unwrap_or_else(|| prop.at(Mat4::IDENTITY, moved)),
                opacity: if seen_through { 0.38 } else { 1.0 },
            });
            if let (true, Some(Item::Grip(_, grip))) =
                (editor.options.plane, editor.selected_item())
            {
                scene.sheets.push(plane_sheet(prop, grip.plane.unwrap_or_else(|| prop.plane())));
            }
        }
        scene
    }
}

/// A ground that clears everything in view.
pub fn ground(points: &[Vec3], prop: Option<&PropModel>) -> Option<gripwright_render::Ground> {
    let all = points.iter().copied().chain(prop.into_iter().flat_map(|prop| [prop.min, prop.max]));
    all.map(|point| (point, point))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .map(|(min, max)| ground_under(min, max))
}

fn plane_sheet(prop: &PropModel, Plane { normal, offset }: Plane) -> Sheet {
    let centre = prop.centre() - normal * (normal.dot(prop.centre()) - offset);
    let across = Vec3::Y.cross(normal).try_normalize().unwrap_or(Vec3::X);
    let [u, v] = [across, normal.cross(across)]
        .map(|axis| axis * (axis.abs().dot(prop.max - prop.min) / 2.0 + 0.04));
    Sheet {
        corners: [centre - u - v, centre + u - v, centre + u + v, centre - u + v],
        color: theme::mirror_plane(),
    }
}
