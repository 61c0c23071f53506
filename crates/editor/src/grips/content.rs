//! What the viewport shows for the selection.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_authoring::{CompiledLibrary, MovedPart, PosePreview, PropModel};
use gripwright_fit::Grasp;
use gripwright_library::Item;
use gripwright_model::{Plane, Posed};
use gripwright_render::{Ground, Object, Scene, Sheet};
use gripwright_stage::{ControllerSeat, Framing, controller_objects};

use crate::{
    context::{editor_context::EditorContext, state::Tool},
    grips::{aim_guide::AimGuide, guides::Guide, skin_tint::Tinter},
    rigs::skeleton::RigView,
    ui::theme,
    viewport::action::View,
};

pub struct Content {
    pub preview: Option<PosePreview>,
    /// The other hand of a pair.
    pub mate: Option<PosePreview>,
    pub seat: Option<ControllerSeat>,
    pub prop: Option<Arc<PropModel>>,
    pub rig: Option<RigView>,
}

impl Content {
    pub fn of(cx: &EditorContext) -> Self {
        let compiled = cx.compiled();
        let side = cx.selection.side;
        let seconds = cx.view.scrub.unwrap_or(f32::INFINITY);
        let shows_controller = cx.options.shows_controller || cx.tool() == Some(Tool::Aim);
        // The leading hand's controller is the one that points the prop.
        let seat = |compiled: &Arc<CompiledLibrary>| {
            let Item::Grip(_, grip) = cx.selected_item()? else { return None };
            let (id, side) =
                grip.partner.map_or((grip.id, side), |partner| (partner, side.other()));
            gripwright_stage::ControllerSeat::of(compiled, id, side, cx.options.controller)
        };
        let mate = cx.mate().filter(|_| cx.options.both_hands);
        Self {
            mate: compiled
                .zip(mate)
                .and_then(|(compiled, id)| compiled.preview(id, side.other(), f32::INFINITY)),
            seat: compiled.filter(|_| shows_controller).and_then(seat),
            preview: compiled.zip(cx.selection.id).and_then(|(compiled, id)| {
                match cx.selection.layer {
                    Some(layer) => compiled.preview_in_layer(id, side, layer, seconds.min(1.0)),
                    None => compiled.preview(id, side, seconds),
                }
            }),
            prop: compiled
                .zip(cx.selected_prop())
                .and_then(|(compiled, prop)| compiled.prop_model(prop.id))
                .cloned(),
            rig: cx.selected_rig().and_then(|rig| RigView::new(cx, rig, side, cx.view.rig_curl)),
        }
    }

    /// The points that a view must hold, and the best direction to see them from.
    pub fn framing(&self, cx: &EditorContext, view: View) -> Option<(Vec<Vec3>, Vec3)> {
        let mut framing = match (&self.rig, &self.preview, &self.prop) {
            (Some(rig), ..) => return Some((rig.points(), Vec3::new(0.15, 0.15, 1.0))),
            (_, Some(preview), _) => Framing::of_preview(preview),
            (.., Some(prop)) => Framing::of_prop(prop),
            _ => return None,
        };
        if let Some(mate) = self.mate.as_ref().filter(|_| view != View::Selection) {
            framing.add_hand(mate);
        }
        match (view, cx.selection.finger().zip(cx.edited_hand())) {
            (View::All, _) => {
                framing.points.extend(self.prop.iter().flat_map(|prop| &prop.soup.positions))
            }
            (View::Selection, Some((finger, edited))) => {
                let margin = 0.02 * edited.hand.anatomy().scale();
                let joints = finger
                    .phalanges()
                    .into_iter()
                    .chain([finger.tip()])
                    .map(|joint| edited.world_from_joint(joint).position);
                framing.points =
                    joints.flat_map(|point| [point - margin, point + margin]).collect();
            }
            _ => {}
        }
        if let Some(guide) = Guide::of(cx).filter(|_| cx.tool() == Some(Tool::Surface)) {
            let handles: Vec<Vec3> = guide.gizmos().iter().map(|gizmo| gizmo.centre).collect();
            if let (View::Selection, Guide::Part { part, middle, .. }) = (view, &guide) {
                // A part reaches about twice as far from its pivot as its middle is.
                let reach = (2.0 * middle.distance(part.motion.pivot)).max(0.08);
                framing.points = vec![part.motion.pivot - reach, part.motion.pivot + reach];
            }
            framing.points.extend(handles);
        }
        if let Some(guide) = AimGuide::of(cx).filter(|_| cx.tool() == Some(Tool::Aim)) {
            framing.points.extend(
                guide.gizmos().iter().flat_map(|gizmo| [gizmo.centre - 0.02, gizmo.centre + 0.02]),
            );
        }
        Some((framing.points, framing.towards_camera))
    }

    /// `ghost` is a see-through hand.
    pub fn scene(
        &self,
        cx: &EditorContext,
        ground: Option<Ground>,
        tinter: &mut Tinter,
        ghost: Option<Grasp>,
    ) -> Scene {
        let mut scene = Scene { ground, ..Scene::default() };
        scene
            .objects
            .extend(self.rig.iter().map(|rig| Object { posed: rig.posed.clone(), opacity: 0.6 }));
        if let Some(preview) = &self.preview {
            let mut posed = preview.hand.clone();
            let measured = cx.selection.id.and_then(|id| cx.checks().measured(id, preview.side));
            if let Some(measured) =
                measured.filter(|_| cx.options.contact && cx.view.scrub.is_none())
            {
                posed.model = tinter.tinted(&posed.model, measured);
            }
            scene.objects.push(Object::solid(posed));
        }
        if let Some((ghost, compiled)) = ghost.zip(cx.compiled()) {
            let side = cx.selection.side;
            let hand = compiled.hand_model(side);
            let posed = hand.posed(side, &ghost.shape.pose(), ghost.prop_from_palm);
            scene.objects.push(Object {
                posed: Posed { model: hand.skin.ghostly(), ..posed },
                opacity: 0.4,
            });
        }
        if let Some(mate) = &self.mate {
            let seen_through = cx.options.xray || cx.options.contact;
            let posed = Posed { model: tinter.dimmed(&mate.hand.model), ..mate.hand.clone() };
            scene.objects.push(Object { posed, opacity: if seen_through { 0.38 } else { 1.0 } });
        }
        if let Some((seat, compiled)) = self.seat.as_ref().zip(cx.compiled()) {
            scene.objects.extend(controller_objects(
                seat,
                compiled.hand_model(cx.selection.side).anatomy().scale(),
            ));
        }
        if let Some(prop) = &self.prop {
            // Contact is between the hand and the prop, where the prop would hide it.
            let seen_through = self.preview.is_some() && (cx.options.xray || cx.options.contact);
            let value = cx.view.scrub.unwrap_or(1.0);
            let moved =
                cx.selected_prop().zip(cx.selected_part()).map_or(Vec::new(), |(prop, part)| {
                    let carried = prop.parts.iter().filter(|other| prop.is_on(other, &part.node));
                    carried
                        .map(|other| MovedPart {
                            is_total: true,
                            ..MovedPart::new(&other.node, part.motion.prop_from_rest(value))
                        })
                        .collect()
                });
            scene.objects.push(Object {
                posed: self
                    .preview
                    .as_ref()
                    .and_then(PosePreview::posed_prop)
                    .unwrap_or_else(|| prop.at(Mat4::IDENTITY, &moved)),
                opacity: if seen_through { 0.38 } else { 1.0 },
            });
            if let (true, Some(Item::Grip(_, grip))) = (cx.options.plane, cx.selected_item()) {
                scene.sheets.push(plane_sheet(prop, grip.plane.unwrap_or_else(|| prop.plane())));
            }
        }
        scene
    }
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
