//! Which ways of holding suit one place on a prop.

use glam::Vec3;

use super::{GraspStrategy, Plan, Planner};
use crate::GraspKind;
use crate::features::{Lip, LoopHandle, Section, Trigger};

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
                plan.penalty += 60.0;
            }
            plans.splice(0..0, self.plans_for(&handle, None).into_iter().take(1));
        }
        let near = |lip: &Lip| {
            lip.crest.distance(point) < 60.0 && kind.is_none_or(|kind| kind == GraspKind::Hook)
        };
        if let Some(lip) = Lip::find(self.prop).filter(near) {
            for plan in &mut plans {
                plan.penalty += 150.0;
            }
            plans.insert(0, Plan { way: GraspStrategy::Lip(lip), penalty: 0.0 });
        }
        self.with_gun_grip(plans, kind, Some(place.material.point))
    }

    pub(super) fn plans_for(&self, place: &Place, kind: Option<GraspKind>) -> Vec<Plan> {
        let mut plans = match kind {
            Some(kind) => self.ways_of(place, kind).into_iter().zip([0.0, 60.0, 90.0]).collect(),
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
            GraspKind::Hook => {
                let handle = LoopHandle::find(self.prop, &material).map(GraspStrategy::Loop);
                handle
                    .into_iter()
                    .chain([GraspStrategy::Lip(Lip::at(self.prop, &material))])
                    .collect()
            }
        }
    }

    fn ways_by_shape(&self, place: &Place) -> Vec<(GraspStrategy, f32)> {
        let material = place.material;
        let whole = place.whole();
        let size = whole.width.max(whole.thickness);
        let diagonal = self.prop.size().length();
        let small = size.max(whole.length()) < 50.0 && diagonal < 110.0;
        let round = whole.roundness > 0.5 && whole.length() < 1.4 * size && whole.thickness > 38.0;
        // The end of a can, or a bowl, sits in the palm as a ball does.
        let stubby = whole.hollow && whole.length() < 0.72 * whole.thickness;
        let end_on = material.normal.dot(whole.axis).abs() > 0.85
            && whole.thickness > 55.0
            && whole.width < 115.0;
        let round = if whole.hollow { stubby } else { round || end_on };
        let plate = whole.thickness < 16.0 && whole.width > 95.0
            || whole.thickness < 5.0 && whole.width > 25.0;
        let wire = size < 12.0 && diagonal < 260.0;
        let pen = size < 21.0
            && (80.0..215.0).contains(&diagonal)
            && whole.length() > 0.7 * diagonal
            && whole.length() < 185.0;

        let special = (Trigger::find(self.prop, &whole)
            .filter(|trigger| trigger.evident)
            .map(GraspStrategy::Pistol))
        .or_else(|| {
            LoopHandle::find(self.prop, &material)
                .filter(|handle| handle.height < 88.0)
                .map(GraspStrategy::Loop)
        })
        .or_else(|| pen.then_some(GraspStrategy::Writing(material)))
        .or_else(|| is_slab(&whole).then_some(GraspStrategy::Cradle(whole)));
        let usual = match special {
            Some(GraspStrategy::Pistol(Trigger { guarded: true, .. })) => 220.0,
            Some(_) => 130.0,
            None => 0.0,
        };
        let tips = small || plate || wire;
        let mut ways: Vec<(GraspStrategy, f32)> =
            special.map(|way| (way, 0.0)).into_iter().collect();
        if let Some(GraspStrategy::Pistol(trigger @ Trigger { guarded: true, .. })) = special {
            ways.push((GraspStrategy::BesideTrigger(trigger), 90.0));
        }
        if material.thickness < 62.0 {
            ways.push((
                GraspStrategy::Tips(GraspKind::Tripod, material),
                usual + if tips { 0.0 } else { 130.0 },
            ));
        }
        if whole.thickness < 135.0 {
            ways.push((
                GraspStrategy::Wrap(whole),
                usual
                    + if tips {
                        90.0
                    } else if round {
                        40.0
                    } else {
                        0.0
                    },
            ));
            if !whole.hollow && whole.length() < 110.0 && !tips {
                ways.push((GraspStrategy::Wrap(whole.crosswise()), usual + 70.0));
            }
        }
        if size > 30.0 && whole.thickness < 150.0 {
            ways.push((
                GraspStrategy::Sphere(whole),
                usual + if round && !tips { 0.0 } else { 80.0 },
            ));
        }
        ways
    }
}

/// Flat, and about as wide as a palm.
pub(super) fn is_slab(section: &Section) -> bool {
    (48.0..=95.0).contains(&section.width)
        && section.thickness < 0.32 * section.width
        && section.thickness >= 5.0
        && section.length() > 80.0
        && section.length() < 260.0
}
