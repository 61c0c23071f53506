//! What is worked out once for each prop, to choose among its grips.

use alloc::vec::Vec;

use glam::{Quat, Vec3, Vec3A};

use super::{HYSTERESIS_SCALE, PRIORITY};
use crate::{
    Prop, Side,
    grip::{BoundSurface, chain},
    pack::PropEntry,
};

/// One side of one grip, with what rules most grips out at once.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Target {
    /// A sphere in prop space round the grasp's centre, wherever its surface and its part take it.
    pub centre: Vec3A,
    pub radius: f32,
    /// A closer bound for a grip that slides.
    pub capsule: Option<Capsule>,
    pub rotation: Quat,
    pub reach: f32,
    pub bonus: f32,
    /// The sine of half of its widest angle.
    pub widest: f32,
    pub grip: u32,
    pub supports: bool,
    pub partner: Option<u32>,
}

impl Target {
    /// `other` is the index of the grip that the other hand has on the same prop.
    pub fn is_offered(&self, other: Option<usize>) -> bool {
        let goes_with = |other| self.partner.is_none_or(|partner| partner as usize == other);
        !self.supports || other.is_some_and(goes_with)
    }
}

/// All within `radius` of the line between two ends, in prop space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Capsule {
    ends: [Vec3; 2],
    radius: f32,
}

impl Capsule {
    /// Round a grasp's centre at every spot of a track that has a path, with `slack` metres more.
    fn round(track: &BoundSurface, centre: Vec3, slack: f32) -> Option<Self> {
        let points = || track.pieces().flatten();
        let farthest =
            |from: Vec3| points().max_by(|a, b| a.distance(from).total_cmp(&b.distance(from)));
        let first = farthest(centre)?;
        let ends = [first, farthest(first)?];
        let widest = points()
            .map(|point| off_line(point.into(), ends[0].into(), ends[1].into()))
            .fold(0.0, f32::max);
        Some(Self { ends, radius: widest + centre.distance(track.hinge().0) + slack + 1e-6 })
    }

    /// At most the metres from a point of the world to anything in the capsule.
    pub fn gap(&self, prop: &Prop, point: Vec3A) -> f32 {
        let placed = |end: usize| prop.world_from_prop.transform_point3a(self.ends[end].into());
        off_line(point, placed(0), placed(1)) - self.radius * prop.growth
    }
}

fn off_line(point: Vec3A, from: Vec3A, to: Vec3A) -> f32 {
    let off = point - from;
    let along = to - from;
    (off - along * (off.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)).length()
}

/// What a prop offers to a hand.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Targets {
    /// A sphere round every target, and the longest reach.
    pub centre: Vec3,
    pub radius: f32,
    pub reach: f32,
    /// The greatest that a priority gives.
    pub(super) bonus: f32,
    pub(super) sides: [Vec<Target>; 2],
    /// For each grip and side.
    pub tracks: Vec<[Option<BoundSurface>; 2]>,
}

impl Targets {
    pub fn new(prop: &PropEntry) -> Self {
        let mut sides = [Vec::new(), Vec::new()];
        let mut tracks = Vec::new();
        for (index, grip) in prop.grips.iter().enumerate() {
            tracks.push(Side::ALL.map(|side| {
                let hold = grip.sides[side as usize].as_ref()?;
                let track = grip.surfaces[side as usize]
                    .as_ref()
                    .map(|surface| BoundSurface::new(surface, hold, side));
                let (centre, radius) =
                    track.as_ref().map_or((hold.centre(side), 0.0), BoundSurface::bounds);
                let travel = grip.part.into_iter().flat_map(|part| chain(&prop.parts, part)).fold(
                    0.0,
                    |so_far, part| {
                        let [low, high] = prop.parts[part].mechanism.limits();
                        so_far
                            + prop.parts[part].motion.travel(
                                centre,
                                radius + so_far,
                                high.max(-low),
                            )
                    },
                );
                let moves = track.is_some() || grip.part.is_some();
                sides[side as usize].push(Target {
                    centre: centre.into(),
                    // No radius at all marks a grip that has only one place.
                    radius: if moves { radius + travel + 1e-6 } else { 0.0 },
                    capsule: track
                        .as_ref()
                        .and_then(|track| Capsule::round(track, hold.centre(side), travel)),
                    rotation: hold.prop_from_palm.rotation,
                    reach: grip.grab_settings.reach,
                    bonus: f32::from(grip.grab_settings.priority) * PRIORITY,
                    widest: libm::sinf(grip.grab_settings.widest_angle.to_radians() / 2.0) + 1e-4,
                    grip: index as u32,
                    supports: grip.grab_settings.supports,
                    partner: grip.partner.map(|index| index as u32),
                });
                track
            }));
        }
        let all = || sides.iter().flatten();
        let centre = all().map(|target| target.centre).sum::<Vec3A>() / all().count().max(1) as f32;
        let radius =
            all().map(|bounds| bounds.centre.distance(centre) + bounds.radius).fold(0.0, f32::max);
        let reach = all().map(|target| target.reach * HYSTERESIS_SCALE).fold(0.0, f32::max);
        let bonus = all().map(|target| target.bonus).fold(0.0, f32::max);
        Self { centre: centre.into(), radius, reach, bonus, sides, tracks }
    }
}
