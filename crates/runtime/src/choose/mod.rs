//! Picks the grip that an approaching or pointing hand would take.

mod ranking;
mod targets;

use glam::Vec3;
use ranking::Ranking;
pub(crate) use targets::Targets;

use crate::{Prop, Side, rigid::Rigid};

/// What counts as being nearer, in metres: a step of priority, being the choice already, and not
/// being turned half way round.
const PRIORITY: f32 = 0.05;
const HYSTERESIS_BONUS: f32 = 0.015;
const HALF_TURN: f32 = 0.06;
/// The present choice is kept up to this many times its reach and its widest angle.
const HYSTERESIS_SCALE: f32 = 1.15;

/// A ray takes what is within `RAY_RADIUS` metres of it, and this many more for each metre of its length.
const RAY_SPREAD: f32 = 0.07;
const RAY_RADIUS: f32 = 0.04;
/// In metres.
const RAY_LENGTH: f32 = 8.0;

/// A hand that looks for a grip. Its places are in the world.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct GrabQuery {
    pub side: Side,
    pub world_from_palm: Rigid,
    /// The middle of its fist.
    pub fist: Vec3,
    pub world_from_aim: Option<Rigid>,
    /// The prop's key and the grip's index, of what it chose last.
    pub previous: Option<(u64, usize)>,
    /// The prop's key and the grip's index, of what the other hand holds.
    pub shared: Option<(u64, usize)>,
}

/// What a [`GrabQuery`] chose.
#[derive(Clone, Copy, Debug)]
pub struct GrabHit {
    /// An index into the props.
    pub prop: usize,
    /// An index among that prop's grips.
    pub grip: usize,
    /// From 0 at the edge of the grip's reach, or for a far prop, to 1 at the grip.
    pub nearness: f32,
    /// Whether the ray found it.
    pub is_far: bool,
}

/// The best grip within reach, or else the best one on the prop that the ray points at.
pub fn choose(query: &GrabQuery, props: &[Prop]) -> Option<GrabHit> {
    let present = || props.iter().enumerate().filter(|(_, prop)| prop.is_present);
    let mut ranking = Ranking::new(query, props);
    for (index, prop) in present() {
        let (centre, radius) = prop.range;
        if centre.distance_squared(query.fist) <= radius * radius {
            ranking.enter(index);
        }
    }
    ranking.winner().or_else(|| {
        let ray = query.world_from_aim.map(|aim| (aim.position, aim.rotation * Vec3::NEG_Z))?;
        let misses =
            present().filter_map(|(index, prop)| Some((ray_miss(ray, query, prop)?, index)));
        ranking.pulled(misses.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    })
}

/// The best grip of one prop, however far it is.
pub(crate) fn choose_beyond_reach(query: &GrabQuery, props: &[Prop]) -> Option<GrabHit> {
    props
        .first()
        .filter(|prop| prop.is_present)
        .and_then(|_| Ranking::new(query, props).beyond_reach(0))
}

/// How badly a ray misses a prop that it could pull in, if it is near enough to count.
fn ray_miss((origin, along): (Vec3, Vec3), query: &GrabQuery, prop: &Prop) -> Option<f32> {
    let (centre, radius) = prop.range;
    let length = (centre - origin).dot(along);
    let off = centre - origin - along * length;
    let width = RAY_RADIUS + RAY_SPREAD * length;
    let widest = (width + radius) * HYSTERESIS_SCALE;
    if !(0.0..=RAY_LENGTH).contains(&length) || off.length_squared() > widest * widest {
        return None;
    }
    let targets = prop.pack.targets(prop.index);
    let is_loose = prop.entry().prop_settings.ray
        && !prop.is_fixed()
        && query.shared.is_none_or(|(key, _)| key != prop.key());
    let offered = targets.sides[side_in_prop(query.side, prop) as usize]
        .iter()
        .filter(|grip| is_loose && !grip.supports);
    let misses = offered.map(|target| {
        let to = prop.world_from_prop.transform_point3(target.centre.into()) - origin;
        let length = to.dot(along).max(0.0);
        let gap = target
            .capsule
            .map(|capsule| capsule.gap(prop, (origin + along * length).into()).max(0.0));
        gap.unwrap_or((to - along * length).length()) / (RAY_RADIUS + RAY_SPREAD * length)
    });
    let miss = misses.min_by(f32::total_cmp)?;
    let is_kept = query.previous.is_some_and(|(key, _)| key == prop.key());
    // Of two props in a line, the nearer wins.
    (miss <= if is_kept { HYSTERESIS_SCALE } else { 1.0 })
        .then_some(miss + 0.1 * length - if is_kept { 0.15 } else { 0.0 })
}

fn side_in_prop(side: Side, prop: &Prop) -> Side {
    if glam::Mat3::from_mat4(prop.world_from_prop).determinant() < 0.0 {
        side.other()
    } else {
        side
    }
}
