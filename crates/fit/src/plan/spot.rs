//! Where a person would take hold of a prop.

use glam::Vec3;

use super::choice::{Place, is_slab};
use super::{GraspStrategy, Plan, Planner};
use crate::features::{Lip, LoopHandle, Section, Trigger};
use crate::geometry::{across, facing, least, ring};
use crate::{GraspKind, parallel};

/// How much more inviting a handle is if the prop points along it, in units of energy.
const POINTING_HANDLE_BONUS: f32 = 100.0;

impl Planner<'_> {
    /// Plans for the few most inviting places, likeliest first. With `near`, those close to a point.
    pub fn plans_anywhere(&self, kind: Option<GraspKind>, near: Option<Vec3>) -> Vec<Plan> {
        if kind == Some(GraspKind::FlatSupport) {
            return self.plans_at(self.underside(), kind);
        }
        let rate = |&point: &Vec3| {
            let place = self.place(point)?;
            let detour = near.map_or(0.0, |near| 2.0 * near.distance(point));
            Some((self.reluctance(&place, kind) + detour, place))
        };
        let points = match near {
            Some(near) => self.spread_points(near, 110.0, 24),
            None => self.spread_points(Vec3::ZERO, f32::INFINITY, 96),
        };
        let mut places: Vec<(f32, Place)> =
            parallel::map(&points, rate).into_iter().flatten().collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));

        let wants_lip = near.is_none() && kind.is_none_or(|kind| kind == GraspKind::Hook);
        let lip = Lip::find(self.prop)
            .filter(|_| wants_lip)
            .map(|lip| Plan { way: GraspStrategy::Lip(lip), penalty: 0.0 });
        let base =
            places.first().map_or(0.0, |best| best.0) - if lip.is_some() { 250.0 } else { 0.0 };
        let mut plans: Vec<Plan> = lip.into_iter().collect();
        let mut chosen: Vec<Vec3> = Vec::new();
        for (reluctance, place) in places {
            let place = if near.is_some() { place } else { self.settled(place) };
            if chosen.len() < 3
                && chosen.iter().all(|other| other.distance(place.whole().centre) > 30.0)
            {
                let extra = reluctance - base + if chosen.is_empty() { 0.0 } else { 40.0 };
                plans.extend(
                    self.plans_for(&place, kind)
                        .into_iter()
                        .map(|plan| Plan { penalty: plan.penalty + extra, ..plan }),
                );
                chosen.push(place.whole().centre);
            }
        }
        plans.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        if near.is_some() { plans } else { self.with_gun_grip(plans, kind, None) }
    }

    /// The bottom, or the back of a plate that stands on its edge.
    fn underside(&self) -> Vec3 {
        let size = self.prop.size();
        let thinnest = Vec3::AXES[size.min_position()];
        let up = if size.min_element() < 0.3 * size.y { thinnest } else { Vec3::Y };
        let below = self.prop.centroid - up * size.dot(up);
        self.prop.cast(below, up, f32::INFINITY).map_or(below, |hit| hit.point)
    }

    /// A better handle that is so near a click that a hand on it would cover the click too.
    /// Only a pistol's grip is better than a loop, which may be that pistol's guard.
    pub(super) fn handle_beside(&self, clicked: &Place, on_loop: bool) -> Option<Place> {
        const BETTER_BY: f32 = 35.0;
        let clicked_section = clicked.whole();
        let to_beat =
            if on_loop { 0.0 } else { (self.as_handle(&clicked_section) - BETTER_BY).min(50.0) };
        if to_beat < 0.0 || clicked_section.hollow || self.prop.size().length() < 110.0 {
            return None;
        }
        let rate = |&point: &Vec3| {
            let place = self.place(point).filter(|place| place.whole().roundness < 0.45)?;
            let section = place.whole();
            let pistol = Trigger::find(self.prop, &section).is_some_and(|gun| gun.guarded);
            let rating = self.as_handle(&section) + 0.3 * point.distance(clicked_section.point);
            let normal = across(clicked_section.point - section.centre, section.axis);
            let place = Place { material: Section { normal, ..place.material }, ..place };
            Some((if pistol { rating - 200.0 } else { rating }, place))
        };
        let rated = parallel::map(&self.spread_points(clicked_section.point, 55.0, 12), rate);
        let best = least(rated.into_iter().flatten(), |(rating, _)| *rating);
        best.filter(|(rating, _)| *rating < to_beat).map(|(_, place)| place)
    }

    /// Points of the surface that are as far from each other as can be.
    fn spread_points(&self, centre: Vec3, radius: f32, count: usize) -> Vec<Vec3> {
        let cloud = self.prop.cloud().map(|(point, _)| (point, f32::INFINITY));
        let mut cloud: Vec<_> =
            cloud.filter(|(point, _)| centre.distance(*point) < radius).collect();
        let mut points = Vec::new();
        while let Some(&(point, _)) = least(&cloud, |(_, gap)| -gap).filter(|(_, gap)| *gap > 12.0)
        {
            for (other, gap) in &mut cloud {
                *gap = gap.min(other.distance(point));
            }
            points.push(point);
            if points.len() == count {
                break;
            }
        }
        points
    }

    /// How unlike something made for holding a place is, in units of energy.
    fn reluctance(&self, place: &Place, kind: Option<GraspKind>) -> f32 {
        let section = place.whole();
        let off_balance = 0.05 * section.centre.distance(self.prop.centroid);
        match kind {
            Some(
                GraspKind::Tripod | GraspKind::Pinch | GraspKind::KeyPinch | GraspKind::Writing,
            ) => {
                return 3.0 * (place.material.thickness - 12.0).abs() + 4.0 * off_balance;
            }
            Some(GraspKind::Sphere) => {
                return 100.0 * (1.0 - section.roundness) + (section.girth() - 70.0).abs();
            }
            _ => {}
        }
        let allows = |wanted| kind.is_none_or(|kind| kind == wanted);
        let trigger = Trigger::find(self.prop, &section)
            .filter(|gun| gun.evident && allows(GraspKind::Pistol));
        let as_handle = self.as_handle(&section) + off_balance;
        if let Some(trigger) = trigger {
            return 0.3 * as_handle + 100.0 * trigger.doubt
                - if trigger.guarded { 300.0 } else { 100.0 };
        }
        if self.forward_along(&section).is_some() {
            return as_handle - POINTING_HANDLE_BONUS;
        }
        match LoopHandle::find(self.prop, &place.material).filter(|_| allows(GraspKind::Hook)) {
            Some(handle) if handle.height > 26.0 && self.prop.size().max_element() < 260.0 => {
                off_balance - 100.0
            }
            _ => as_handle,
        }
    }

    fn as_handle(&self, section: &Section) -> f32 {
        let girth = section.girth();
        let run = section.run[0] + section.run[1];
        let size =
            70.0 * (girth / girth.clamp(24.0, 42.0)).ln().abs() + 2.0 * (girth - 85.0).max(0.0);
        let flatness = if is_slab(section) {
            20.0
        } else {
            30.0 * (section.width / section.thickness.max(1.0) - 1.8).clamp(0.0, 5.0)
        };
        let cramped = ring(section.axis, 8).filter(|&way| {
            let surface = section.centre + way * (self.prop.depth(section.centre, way, 70.0) + 1.0);
            self.prop.cast(surface, way, 18.0).is_some()
        });
        size + flatness + 2.0 * (88.0 - run).max(0.0) + 15.0 * cramped.count() as f32
    }

    /// Moves a place to where along its handle a hand goes, with the palm on the handle's right.
    fn settled(&self, place: Place) -> Place {
        let section = place.whole();
        let pen = section.width < 16.0 && self.prop.size().length() < 260.0;
        let is_loop =
            LoopHandle::find(self.prop, &place.material).is_some_and(|found| found.height < 88.0);
        // These say for themselves where the hand goes.
        if pen || is_loop || Trigger::find(self.prop, &section).is_some_and(|gun| gun.evident) {
            return place;
        }
        let [back, ahead] = section.run;
        let balance = (self.prop.centroid - section.centre).dot(section.axis);
        let slide = match balance {
            _ if back + ahead < 150.0 => (ahead - back) / 2.0,
            _ if section.girth() > 52.0 => balance.clamp(-back, ahead),
            // A tool is held at the end of its shaft that is away from its head.
            _ if balance > (ahead - back) / 2.0 + 20.0 => 60.0 - back,
            _ if balance < (ahead - back) / 2.0 - 20.0 => ahead - 60.0,
            _ => balance,
        };
        let slid = section.slid(slide);
        let across_here =
            slid.centre + slid.thin * self.prop.depth(slid.centre, slid.thin, slid.thickness);
        let same_part = |again: &Place| {
            again.whole().centre.distance(slid.centre) < 12.0
                && again.whole().axis.dot(slid.axis).abs() > 0.9
        };
        let (place, mut section) = self
            .place(across_here)
            .filter(same_part)
            .map_or((place, slid), |again| (again, again.whole()));
        // On a level handle the right is as seen towards its head, which brings the wrist from above:
        // a pan is then the right way up in the hand.
        let is_level = section.axis.y.abs() < 0.5 && section.roundness <= 0.5 && !section.hollow;
        let right = match section.axis * self.thumbwards(&section).signum() {
            headwards if is_level => headwards.cross(Vec3::Y) + 0.25 * Vec3::Y,
            _ => Vec3::new(1.0, 0.25, 0.3),
        };
        section.normal = match section.width > 1.12 * section.thickness && !section.hollow {
            true => facing(section.thin, right),
            false if section.roundness > 0.5 && !section.hollow => right.normalize(),
            false => across(right, section.axis),
        };
        section.point = section.centre + section.normal * section.thickness / 2.0;
        if section.hollow {
            Place { vessel: Some(section), ..place }
        } else {
            Place { material: section, ..place }
        }
    }
}
