//! Which ways of holding suit one place on a prop.

use glam::Vec3;

use super::{GraspStrategy, Plan, Planner, shape::is_slab};
use crate::{
    GraspKind,
    features::{Lip, LoopHandle, Section, Trigger},
};

/// The penalties of the first, second and third way to make a grasp of a kind that was asked for.
const ASKED_PENALTIES: [f32; 3] = [0.0, 60.0, 90.0];
/// The penalty of holding the clicked place when a better handle or a climbing lip is near it.
const BESIDE_HANDLE_PENALTY: f32 = 60.0;
const BESIDE_LIP_PENALTY: f32 = 150.0;
const MAX_LIP_DISTANCE: f32 = 60.0;

/// Everything that was read at one place.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub material: Section,
    pub vessel: Option<Section>,
}

impl Place {
    /// What a whole hand would go round.
    pub fn whole(&self) -> Section {
        self.vessel.unwrap_or(self.material)
    }
}

impl Planner<'_> {
    pub(super) fn place(&self, near: Vec3) -> Option<Place> {
        Section::read(self.prop, near).map(|(material, vessel)| Place { material, vessel })
    }

    /// Plans for a click, likeliest first.
    pub fn plans_at(&self, point: Vec3, kind: Option<GraspKind>) -> Vec<Plan> {
        let Some(place) = self.place(point) else { return Vec::new() };
        let mut plans = self.plans_for(&place, kind);
        let handle = match plans.first().filter(|_| kind.is_none()).map(|plan| plan.way) {
            Some(GraspStrategy::Wrap(_) | GraspStrategy::Sphere(_)) => {
                self.handle_beside(&place, false)
            }
            Some(GraspStrategy::Loop(_)) => self.handle_beside(&place, true),
            _ => None,
        };
        if let Some(handle) = handle {
            for plan in &mut plans {
                plan.penalty += BESIDE_HANDLE_PENALTY;
            }
            plans.splice(0..0, self.plans_for(&handle, None).into_iter().take(1));
        }
        let near = |lip: &Lip| {
            lip.crest.distance(point) < MAX_LIP_DISTANCE
                && kind.is_none_or(|kind| kind == GraspKind::Hook)
        };
        if let Some(lip) = Lip::find(self.prop).filter(near) {
            for plan in &mut plans {
                plan.penalty += BESIDE_LIP_PENALTY;
            }
            plans.insert(0, Plan { way: GraspStrategy::Lip(lip), penalty: 0.0 });
        }
        self.with_gun_grip(plans, kind, Some(place.material.point))
    }

    pub(super) fn plans_for(&self, place: &Place, kind: Option<GraspKind>) -> Vec<Plan> {
        let mut plans = match kind {
            Some(kind) => self.ways_of(place, kind).into_iter().zip(ASKED_PENALTIES).collect(),
            None => self.ways_by_shape(place),
        };
        self.prefer_slanted(&mut plans);
        plans.sort_by(|a, b| a.1.total_cmp(&b.1));
        plans.into_iter().map(|(way, penalty)| Plan { way, penalty }).collect()
    }

    fn ways_of(&self, place: &Place, kind: GraspKind) -> Vec<GraspStrategy> {
        let material = place.material;
        let whole = place.whole();
        match kind {
            GraspKind::Wrap if is_slab(&whole) => {
                vec![GraspStrategy::Cradle(whole), GraspStrategy::Wrap(whole)]
            }
            GraspKind::Wrap => {
                vec![GraspStrategy::Wrap(whole), GraspStrategy::Wrap(whole.crosswise())]
            }
            GraspKind::Sphere => vec![GraspStrategy::Sphere(whole)],
            GraspKind::FlatSupport => vec![GraspStrategy::Flat(material)],
            GraspKind::Writing => vec![GraspStrategy::Writing(material)],
            GraspKind::Tripod | GraspKind::Pinch | GraspKind::KeyPinch => {
                vec![GraspStrategy::Tips(kind, material)]
            }
            GraspKind::Pistol => {
                let trigger =
                    Trigger::find(self.prop, &whole).unwrap_or_else(|| Trigger::imagined(&whole));
                [GraspStrategy::Pistol(trigger)]
                    .into_iter()
                    .chain(trigger.guarded.then_some(GraspStrategy::BesideTrigger(trigger)))
                    .collect()
            }
            GraspKind::ThumbAlong | GraspKind::Carry | GraspKind::Controller => {
                vec![GraspStrategy::Hold(self.hold_as(kind, whole))]
            }
            // Its loops are found by reading the whole prop.
            GraspKind::Scissors => Vec::new(),
            GraspKind::Hook => {
                let handle = LoopHandle::find(self.prop, &material).map(GraspStrategy::Loop);
                handle
                    .into_iter()
                    .chain([GraspStrategy::Lip(Lip::at(self.prop, &material))])
                    .collect()
            }
        }
    }
}
