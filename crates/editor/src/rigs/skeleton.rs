//! A rig with its bones drawn over it, for checking and correcting its map.

use egui::{Align2, FontId, Painter, Response, Stroke};
use glam::{Mat4, Vec3};
use gripwright_authoring::upright_palm;
use gripwright_library::{Edit, Rig};
use gripwright_model::Posed;
use gripwright_posing::Preset;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{BoundHelper, HandMap},
};

use crate::{
    context::editor_context::EditorContext,
    selecting::action::SelectAction,
    ui::theme,
    viewport::{
        captions::caption,
        gizmo::{Gizmo, GizmoShape, pick},
        orbit::ViewProjection,
    },
};

pub struct RigView {
    pub posed: Posed,
    map: HandMap,
    helpers: Vec<BoundHelper>,
    /// The bones to draw: those near the hand, or all if it is not bound.
    bones: Vec<usize>,
    /// The thumb's last joint, and a point out of its nail.
    nail: Option<[Vec3; 2]>,
}

impl RigView {
    /// The hand upright, closed by `curl`. One that cannot be bound stands as its file has it.
    pub fn new(cx: &EditorContext, rig: &Rig, side: Side, curl: f32) -> Option<Self> {
        let models = cx.models();
        let (own_side, settings) =
            rig.playing(side).filter(|(_, hand)| models.is_read(&hand.model))?;
        let Ok(hand) = models.hand(rig, side) else {
            let model = models.model(&settings.model).ok()?;
            let named = |joint: Joint| {
                let name = settings.bones.as_ref()?[joint as usize].as_ref()?;
                model.nodes.iter().position(|node| node.name == *name)
            };
            let map = HandMap { side: own_side, bones: Joint::ALL.map(named) };
            let bones = (0..model.nodes.len()).collect();
            return Some(Self {
                posed: Posed::at(model, Mat4::from_scale(Vec3::splat(settings.scale))),
                map,
                helpers: Vec::new(),
                bones,
                nail: None,
            });
        };
        let mut pose = hand.rig.bind_pose();
        pose.blend(&Preset::FIST.shape().pose(), curl);
        let posed = hand.posed(side, &pose, upright_palm());
        let joints = hand.anatomy().solve(&pose);
        let length = hand.anatomy().length();
        let thumb = upright_palm()
            * (joints.hand_from_palm().inverse() * joints[Joint::ThumbDistal]).on(side);

        let is_near = |&bone: &usize| {
            posed.world_from_node[bone].w_axis.truncate().distance(upright_palm().position)
                < 0.8 * length
        };
        let is_bone = |&bone: &usize| {
            posed.model.nodes[bone].mesh.is_none() && posed.model.nodes[bone].parent.is_some()
        };
        let bones = (0..posed.model.nodes.len()).filter(|bone| {
            hand.skin.map.bones.contains(&Some(*bone)) || (is_near(bone) && is_bone(bone))
        });
        let nail = hand
            .anatomy()
            .has(Joint::ThumbTip)
            .then(|| [thumb.position, thumb * (Vec3::Y * 0.16 * length)]);
        Some(Self {
            bones: bones.collect(),
            map: hand.skin.map.clone(),
            helpers: hand.rig.helpers().to_vec(),
            nail,
            posed,
        })
    }

    pub fn map(&self) -> &HandMap {
        &self.map
    }

    fn position(&self, bone: usize) -> Vec3 {
        self.posed.world_from_node[bone].w_axis.truncate()
    }

    pub fn points(&self) -> Vec<Vec3> {
        self.bones
            .iter()
            .map(|&bone| self.position(bone))
            .chain(self.posed.soup().positions)
            .collect()
    }

    fn joint_of(&self, bone: usize) -> Option<Joint> {
        Joint::ALL.into_iter().find(|&joint| self.map.bone(joint) == Some(bone))
    }

    fn helper(&self, bone: usize) -> Option<&BoundHelper> {
        self.helpers.iter().find(|helper| helper.bone == bone)
    }

    fn role(&self, bone: usize) -> String {
        let words = |joint: Joint| joint.name().replace('_', " ");
        match (self.helper(bone), self.joint_of(bone)) {
            (Some(helper), _) => {
                format!("{:.0}% of the {}", helper.weight * 100.0, words(helper.joint))
            }
            (None, joint) => joint.map_or("not used".into(), words),
        }
    }

    /// Draws the bones. A click gives a bone to the selected joint, or selects the bone's joint.
    pub fn interact(
        &self,
        cx: &EditorContext,
        rig: &Rig,
        response: &Response,
        painter: &Painter,
        projection: &ViewProjection,
    ) -> String {
        self.paint_lines(painter, projection);
        let selected = cx.selection.joint;
        let gizmo = |&bone: &usize| {
            let (radius, color) = match self.joint_of(bone) {
                None if self.helper(bone).is_some() => (3.5, theme::FINGERTIP),
                None => (3.0, theme::TEXT_DIM),
                joint if joint == selected => (6.0, theme::HANDLE_SELECTED),
                Some(_) => (4.5, theme::HANDLE),
            };
            Gizmo {
                role: bone,
                centre: self.position(bone),
                form: GizmoShape::Dot { radius },
                color,
            }
        };
        let gizmos: Vec<_> = self.bones.iter().map(gizmo).collect();
        let hovered = response
            .hover_pos()
            .and_then(|pointer| pick(&gizmos, projection, pointer))
            .map(|picked| picked.gizmo.role);
        for gizmo in &gizmos {
            gizmo.paint(painter, projection, Some(gizmo.role) == hovered);
        }

        if let Some((bone, at)) =
            hovered.and_then(|bone| Some((bone, projection.project(self.position(bone))?)))
        {
            caption(
                painter,
                at + egui::vec2(12.0, 0.0),
                Align2::LEFT_CENTER,
                format!("{}: {}", self.posed.model.nodes[bone].name, self.role(bone)),
            );
        }
        let choosing = selected.filter(|_| cx.view.choosing_bone);
        if response.clicked() {
            cx.send(SelectAction::StopMapping);
            match choosing.zip(hovered) {
                Some((joint, bone)) => {
                    cx.set_status(format!(
                        "The {} is now {}.",
                        joint.name().replace('_', " "),
                        self.posed.model.nodes[bone].name
                    ));
                    cx.edit(mapped(rig, &self.posed.model, &self.map, joint, Some(bone)));
                }
                None => cx.send(SelectAction::Joint(hovered.and_then(|bone| self.joint_of(bone)))),
            }
        }
        match choosing {
            Some(joint) => format!("Click the bone that is the {}, or the background to keep it.", joint.name().replace('_', " ")),
            None => "Point at a bone for its name. To correct one, click its joint in the list on the right.".into(),
        }
    }

    fn paint_lines(&self, painter: &Painter, projection: &ViewProjection) {
        for &bone in &self.bones {
            let parent =
                self.posed.model.nodes[bone].parent.filter(|parent| self.bones.contains(parent));
            if let Some((from, to)) = parent
                .and_then(|parent| projection.project(self.position(parent)))
                .zip(projection.project(self.position(bone)))
            {
                painter.line_segment([from, to], Stroke::new(1.0, theme::TEXT_DIM.faded(0.4)));
            }
        }
        for finger in Finger::ALL {
            let chain = [Joint::Wrist]
                .iter()
                .chain(finger.joints())
                .filter_map(|&joint| self.map.bone(joint));
            let points: Vec<_> =
                chain.filter_map(|bone| projection.project(self.position(bone))).collect();
            if let Some(&end) = points.last().filter(|_| points.len() > 1) {
                painter.text(
                    end - egui::vec2(0.0, 24.0),
                    Align2::CENTER_BOTTOM,
                    finger.name(),
                    FontId::proportional(12.0),
                    theme::TEXT.now(),
                );
            }
            painter.line(points, Stroke::new(2.0, theme::FINGERTIP));
        }
        if let Some([Some(from), Some(to)]) =
            self.nail.map(|points| points.map(|point| projection.project(point)))
        {
            painter.arrow(from, to - from, Stroke::new(2.0, theme::AXES[1]));
            painter.text(
                to + 14.0 * (to - from).normalized(),
                Align2::CENTER_CENTER,
                "nail",
                FontId::proportional(12.0),
                theme::AXES[1].now(),
            );
        }
    }
}

/// The edit that gives a joint another bone. A joint that had that bone gets this one's old bone.
pub fn mapped(
    rig: &Rig,
    model: &gripwright_model::Model,
    map: &HandMap,
    joint: Joint,
    bone: Option<usize>,
) -> Edit {
    let mut bones = map.bones;
    if let Some(rival) = bones.iter().position(|&other| other.is_some() && other == bone) {
        bones[rival] = bones[joint as usize];
    }
    bones[joint as usize] = bone;
    let mut rig = rig.clone();
    if let Some(hand) = rig.hand_mut(map.side) {
        hand.bones =
            Some(Box::new(bones.map(|bone| bone.map(|bone| model.nodes[bone].name.clone()))));
    }
    Edit::SetRig(rig)
}
