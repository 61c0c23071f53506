//! One hand pressing a panel, with its fingertip or along its ray.

use glam::{Mat4, Vec2, Vec3};
use gripwright_render::{Color, UiQuad};

use crate::{
    hand_input::HandInput,
    panel::{Action, Panel},
};

/// A fingertip presses within the first distance of the panel, once it has been beyond the second.
const TOUCH: f32 = 0.004;
const LIFTED: f32 = 0.014;
/// How near to the panel a fingertip is about to press it, in metres.
const NEAR: f32 = 0.06;
const CURSOR: Color = [255, 255, 255, 235];
const BEAM: Color = [150, 200, 255, 150];

#[derive(Default)]
pub(super) struct Pointer {
    /// Where the fingertip last was in front of the panel, in the panel's frame.
    lifted_at: Option<Vec3>,
    /// Where on the panel it points, and where its ray starts if it points with that.
    cursor: Option<(Vec2, Option<Vec3>)>,
    pub is_near: bool,
    pub hovered: Option<Action>,
}

impl Pointer {
    /// Gives what was pressed.
    pub fn follow(&mut self, panel: &Panel, sense: &HandInput) -> Option<Action> {
        if !sense.hand.is_tracked() {
            *self = Self::default();
            return None;
        }
        let panel_from_world = panel.world_from_panel.inverse();
        let tip = panel_from_world * sense.fingertip();
        self.is_near = tip.z.abs() < NEAR && panel.covers(tip.truncate(), 0.01);
        let hit = sense.aim.and_then(|aim| {
            let ray = panel_from_world * aim;
            let along = ray.rotation * Vec3::NEG_Z;
            let point = (ray.position - along * ray.position.z / along.z).truncate();
            (ray.position.z > 0.0 && along.z < 0.0 && panel.covers(point, 0.0))
                .then_some((point, Some(aim.position)))
        });
        // A bare hand's ray does not start at its finger, so close up it would mislead.
        let hit = hit.filter(|_| !(self.is_near && sense.is_bare));
        self.cursor = hit.or(self.is_near.then(|| (tip.truncate(), None)));
        self.hovered = self.cursor.and_then(|(point, _)| panel.action_at(point));
        let clicked = self.hovered.filter(|_| hit.is_some() && sense.clicked());
        self.poke(tip).and_then(|point| panel.action_at(point)).or(clicked)
    }

    /// Where the fingertip has just gone through the panel's plane from the front.
    fn poke(&mut self, tip: Vec3) -> Option<Vec2> {
        if tip.z > LIFTED || tip.z > TOUCH && self.lifted_at.is_some() {
            self.lifted_at = Some(tip);
            return None;
        }
        let from = self.lifted_at.take().filter(|from| from.z < 2.0 * NEAR && tip.z > -NEAR)?;
        Some(from.lerp(tip, (from.z - TOUCH) / (from.z - tip.z)).truncate())
    }

    pub fn is_on_panel(&self) -> bool {
        self.cursor.is_some()
    }

    pub fn ui_quads(&self, panel: &Panel, eyes: Vec3) -> Vec<UiQuad> {
        let Some((point, start)) = self.cursor else { return Vec::new() };
        let beam = start.map(|start| {
            let end = panel.world_from_panel * point.extend(0.0);
            let along = (end - start).normalize_or(Vec3::X);
            let middle = start.midpoint(end);
            let across = along.cross(eyes - middle).normalize_or(Vec3::Y);
            let [x, y, z] = [along, across, along.cross(across)].map(|axis| axis.extend(0.0));
            UiQuad {
                world_from_quad: Mat4::from_cols(x, y, z, middle.extend(1.0)),
                size: Vec2::new(start.distance(end), 0.002),
                rounding: 0.001,
                color: BEAM,
                mask: None,
            }
        });
        beam.into_iter().chain([panel.shape(point, Vec2::splat(0.005), 0.0025, CURSOR)]).collect()
    }
}
