//! Where a person would take hold of a prop.

use glam::Vec3;

use super::{
    GraspStrategy, Plan, Planner,
    choice::Place,
    shape::{MAX_LOOP_HEIGHT, is_slab},
};
use crate::{
    GraspKind,
    features::{Lip, LoopHandle, Section, Trigger},
    geometry::{across, facing, least, ring},
    parallel,
};

/// How many places are rated: of the whole prop, within a radius of a point, and beside a click.
const PLACES: usize = 96;
const NEAR: (f32, usize) = (110.0, 24);
const BESIDE: (f32, usize) = (55.0, 12);
/// The least distance between places that are rated, and between those that are planned for.
const MIN_SPACING: f32 = 12.0;
const MIN_PLANNED_SPACING: f32 = 30.0;
const MAX_PLANNED: usize = 3;
/// A prop with a shorter diagonal is all within the hand, and one with the second is small.
const HANDFUL: f32 = 110.0;
const SMALL_PROP: f32 = 260.0;
// A comfortable handle: its girth, the most that a hand goes round, its flatness and its clear length.
const GIRTHS: [f32; 2] = [24.0, 42.0];
const MAX_GIRTH: f32 = 85.0;
const MAX_FLATNESS: f32 = 1.8;
const MIN_RUN: f32 = 88.0;
/// The room that a finger needs beside it.
const FINGER_ROOM: f32 = 18.0;
/// The thickness that fingertips take best, and the girth of a ball that fills the palm.
const PINCHED_THICKNESS: f32 = 12.0;
const BALL_GIRTH: f32 = 70.0;
/// The least height of a loop that a finger hooks through.
const MIN_LOOP_HEIGHT: f32 = 26.0;

/// A place's cost, in units of the solver's energy. Those for lengths are for each work unit.
mod weight {
    pub const DETOUR: f32 = 2.0;
    pub const BESIDE_DETOUR: f32 = 0.3;
    pub const OFF_BALANCE: f32 = 0.05;
    /// For each logarithm.
    pub const ODD_GIRTH: f32 = 70.0;
    pub const TOO_FAT: f32 = 2.0;
    pub const SLAB: f32 = 20.0;
    pub const FLAT: f32 = 30.0;
    pub const SHORT: f32 = 2.0;
    /// For each of eight sides that has no room for a finger.
    pub const CRAMPED: f32 = 15.0;
    pub const ODD_PINCH: f32 = 3.0;
    pub const PINCH_OFF_BALANCE: f32 = 0.2;
    pub const NOT_ROUND: f32 = 100.0;
    pub const LATER_PLACE: f32 = 40.0;
    pub const LIP: f32 = -250.0;
    pub const LOOP: f32 = -100.0;
    pub const POINTING_HANDLE: f32 = -100.0;
    pub const TRIGGER: f32 = -100.0;
    pub const GUARDED_TRIGGER: f32 = -300.0;
    pub const GUARD_BESIDE_CLICK: f32 = -200.0;
    /// For each unit of a trigger's own cost, and of its handle's.
    pub const ODD_TRIGGER: f32 = 100.0;
    pub const TRIGGER_HANDLE: f32 = 0.3;
}

impl Planner<'_> {
    /// Plans for the few most inviting places, likeliest first. With `near`, those close to a point.
    pub fn plans_anywhere(&self, kind: Option<GraspKind>, near: Option<Vec3>) -> Vec<Plan> {
        if kind == Some(GraspKind::FlatSupport) {
            return self.plans_at(self.underside(), kind);
        }
        let rate = |&point: &Vec3| {
            let place = self.place(point)?;
            let detour = near.map_or(0.0, |near| weight::DETOUR * near.distance(point));
            Some((self.place_cost(&place, kind) + detour, place))
        };
        let points = match near {
            Some(near) => self.spread_points(near, NEAR.0, NEAR.1),
            None => self.spread_points(Vec3::ZERO, f32::INFINITY, PLACES),
        };
        let mut places: Vec<(f32, Place)> =
            parallel::map(&points, rate).into_iter().flatten().collect();
        places.sort_by(|a, b| a.0.total_cmp(&b.0));

        let wants_lip = near.is_none() && kind.is_none_or(|kind| kind == GraspKind::Hook);
        let lip = Lip::find(self.prop)
            .filter(|_| wants_lip)
            .map(|lip| Plan { way: GraspStrategy::Lip(lip), penalty: 0.0 });
        let base = places.first().map_or(0.0, |best| best.0)
            + if lip.is_some() { weight::LIP } else { 0.0 };
        let mut plans: Vec<Plan> = lip.into_iter().collect();
        let mut chosen: Vec<Vec3> = Vec::new();
        for (place_cost, place) in places {
            let place = if near.is_some() { place } else { self.settled(place) };
            if chosen.len() < MAX_PLANNED
                && chosen
                    .iter()
                    .all(|other| other.distance(place.whole().centre) > MIN_PLANNED_SPACING)
            {
                let extra =
                    place_cost - base + if chosen.is_empty() { 0.0 } else { weight::LATER_PLACE };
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
        /// How much cheaper than the clicked place it must be, and the most that it may cost.
        const BETTER_BY: f32 = 35.0;
        const MAX_COST: f32 = 50.0;
        const MAX_ROUNDNESS: f32 = 0.45;
        let clicked_section = clicked.whole();
        let to_beat = if on_loop {
            0.0
        } else {
            (self.handle_cost(&clicked_section) - BETTER_BY).min(MAX_COST)
        };
        if to_beat < 0.0 || clicked_section.hollow || self.prop.size().length() < HANDFUL {
            return None;
        }
        let rate = |&point: &Vec3| {
            let place =
                self.place(point).filter(|place| place.whole().roundness < MAX_ROUNDNESS)?;
            let section = place.whole();
            let pistol = Trigger::find(self.prop, &section).is_some_and(|gun| gun.guarded);
            let rating = self.handle_cost(&section)
                + weight::BESIDE_DETOUR * point.distance(clicked_section.point);
            let normal = across(clicked_section.point - section.centre, section.axis);
            let place = Place { material: Section { normal, ..place.material }, ..place };
            Some((if pistol { rating + weight::GUARD_BESIDE_CLICK } else { rating }, place))
        };
        let rated =
            parallel::map(&self.spread_points(clicked_section.point, BESIDE.0, BESIDE.1), rate);
        let best = least(rated.into_iter().flatten(), |(rating, _)| *rating);
        best.filter(|(rating, _)| *rating < to_beat).map(|(_, place)| place)
    }

    /// Points of the surface that are as far from each other as can be.
    fn spread_points(&self, centre: Vec3, radius: f32, count: usize) -> Vec<Vec3> {
        let cloud = self.prop.cloud().map(|(point, _)| (point, f32::INFINITY));
        let mut cloud: Vec<_> =
            cloud.filter(|(point, _)| centre.distance(*point) < radius).collect();
        let mut points = Vec::new();
        while let Some(&(point, _)) =
            least(&cloud, |(_, gap)| -gap).filter(|(_, gap)| *gap > MIN_SPACING)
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
    fn place_cost(&self, place: &Place, kind: Option<GraspKind>) -> f32 {
        let section = place.whole();
        let off_balance = section.centre.distance(self.prop.centroid);
        match kind {
            Some(
                GraspKind::Tripod | GraspKind::Pinch | GraspKind::KeyPinch | GraspKind::Writing,
            ) => {
                return weight::ODD_PINCH * (place.material.thickness - PINCHED_THICKNESS).abs()
                    + weight::PINCH_OFF_BALANCE * off_balance;
            }
            Some(GraspKind::Sphere) => {
                return weight::NOT_ROUND * (1.0 - section.roundness)
                    + (section.girth() - BALL_GIRTH).abs();
            }
            _ => {}
        }
        let allows = |wanted| kind.is_none_or(|kind| kind == wanted);
        let trigger = Trigger::find(self.prop, &section)
            .filter(|gun| gun.evident && allows(GraspKind::Pistol));
        let handle_cost = self.handle_cost(&section) + weight::OFF_BALANCE * off_balance;
        if let Some(trigger) = trigger {
            return weight::TRIGGER_HANDLE * handle_cost
                + weight::ODD_TRIGGER * trigger.cost
                + if trigger.guarded { weight::GUARDED_TRIGGER } else { weight::TRIGGER };
        }
        if self.forward_along(&section).is_some() {
            return handle_cost + weight::POINTING_HANDLE;
        }
        match LoopHandle::find(self.prop, &place.material).filter(|_| allows(GraspKind::Hook)) {
            Some(handle)
                if handle.height > MIN_LOOP_HEIGHT
                    && self.prop.size().max_element() < SMALL_PROP =>
            {
                weight::OFF_BALANCE * off_balance + weight::LOOP
            }
            _ => handle_cost,
        }
    }

    fn handle_cost(&self, section: &Section) -> f32 {
        let girth = section.girth();
        let run = section.run[0] + section.run[1];
        let size = weight::ODD_GIRTH * (girth / girth.clamp(GIRTHS[0], GIRTHS[1])).ln().abs()
            + weight::TOO_FAT * (girth - MAX_GIRTH).max(0.0);
        let flatness = if is_slab(section) {
            weight::SLAB
        } else {
            weight::FLAT
                * (section.width / section.thickness.max(1.0) - MAX_FLATNESS).clamp(0.0, 5.0)
        };
        let cramped = ring(section.axis, 8).filter(|&way| {
            let surface = section.centre + way * (self.prop.depth(section.centre, way, 70.0) + 1.0);
            self.prop.cast(surface, way, FINGER_ROOM).is_some()
        });
        size + flatness
            + weight::SHORT * (MIN_RUN - run).max(0.0)
            + weight::CRAMPED * cramped.count() as f32
    }

    /// Moves a place to where along its handle a hand goes, with the palm on the handle's right.
    fn settled(&self, place: Place) -> Place {
        const MAX_PEN_WIDTH: f32 = 16.0;
        /// A shorter handle is held in its middle, and a fatter one at the prop's balance.
        const MIN_SHAFT: f32 = 150.0;
        const MAX_SHAFT_GIRTH: f32 = 52.0;
        /// A shaft has a head if the balance is this far from its middle. The fist is then this far from its butt.
        const HEAD_OFFSET: f32 = 20.0;
        const BUTT: f32 = 60.0;
        let section = place.whole();
        let pen = section.width < MAX_PEN_WIDTH && self.prop.size().length() < SMALL_PROP;
        let is_loop = LoopHandle::find(self.prop, &place.material)
            .is_some_and(|found| found.height < MAX_LOOP_HEIGHT);
        // These say for themselves where the hand goes.
        if pen || is_loop || Trigger::find(self.prop, &section).is_some_and(|gun| gun.evident) {
            return place;
        }
        let [back, ahead] = section.run;
        let balance = (self.prop.centroid - section.centre).dot(section.axis);
        let slide = match balance {
            _ if back + ahead < MIN_SHAFT => (ahead - back) / 2.0,
            _ if section.girth() > MAX_SHAFT_GIRTH => balance.clamp(-back, ahead),
            // A tool is held at the end of its shaft that is away from its head.
            _ if balance > (ahead - back) / 2.0 + HEAD_OFFSET => BUTT - back,
            _ if balance < (ahead - back) / 2.0 - HEAD_OFFSET => ahead - BUTT,
            _ => balance,
        };
        let slid = section.slid(slide);
        let across_here =
            slid.centre + slid.thin * self.prop.depth(slid.centre, slid.thin, slid.thickness);
        let same_part = |again: &Place| {
            again.whole().centre.distance(slid.centre) < MIN_SPACING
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
