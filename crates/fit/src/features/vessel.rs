//! Something that is carried level: a mug, a pan, a bowl, a tray or a teapot.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};

use super::lathe::radius;
use super::{MirrorPlane, Profile, PropFeatures};
use crate::geometry::{across, eigen, facing, least, mean, outer, ring};
use crate::space::Prop;

/// In work units.
const MIN_DEPTH: f32 = 5.0;
const MIN_RADIUS: f32 = 17.0;
/// The cavity's share of the height from the base to the rim. The foot of a can has less.
const MIN_DEPTH_SHARE: f32 = 0.28;
/// The share of the surface that must be under the mouth or close round it.
const MIN_BODY_SHARE: f32 = 0.55;
/// A handle that reaches further than this from the wall, in work units, is a pan's.
const MAX_LOOP_REACH: f32 = 68.0;
/// From the base to the rim, in radii of the mouth.
const MAX_HEIGHT_IN_RADII: f32 = 8.0;
/// The least width of a base, in radii of the mouth.
const FLAT_BASE: f32 = 0.7;
const ROUNDED_BASE: f32 = 0.55;
const SPOKES: usize = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vessel {
    pub up: Vec3,
    /// A point on the upright line through the middle, and the wall's greatest distance from that.
    centre: Vec3,
    radius: f32,
    /// The level direction from a long handle to the middle.
    heading: Option<Vec3>,
}

impl Vessel {
    /// A vessel that shows its cavity.
    pub fn open(prop: &Prop, features: &PropFeatures, plane: Option<MirrorPlane>) -> Option<Self> {
        let both_ways = |line: Vec3| [line, -line];
        let on_flats = features.flats.iter().copied().flat_map(both_ways);
        let on_flats = on_flats.filter_map(|up| Basin::find(prop, features, up));
        let standing =
            on_flats.filter(|basin| basin.is_vessel(features) && basin.stands(features, FLAT_BASE));
        // With no flat base, the rim says which way is up. A helmet has a rim too, but no base.
        let by_rim = || {
            let ups = features.directions(8.0).into_iter().flat_map(both_ways);
            let rough = ups.filter_map(|up| Basin::find(prop, features, up));
            let rough = least(rough, |basin| -basin.volume())?;
            let basin = rough.levelled(prop, features)?.levelled(prop, features)?;
            let stands = basin.up.y > 0.98 || basin.stands(features, ROUNDED_BASE);
            (stands && basin.is_vessel(features)).then_some(basin)
        };
        let basin = least(standing, |basin| -basin.volume()).or_else(by_rim)?;
        let mut vessel =
            Self { up: basin.up, centre: basin.mouth, radius: basin.max_radius, heading: None };
        vessel.heading = vessel.long_handle(features, plane);
        Some(vessel)
    }

    /// A filled or lidded vessel: a round body with a flat base, and a loop at its side.
    pub fn closed(prop: &Prop, features: &PropFeatures, profile: &Profile) -> Option<Self> {
        let holes = profile.holes.iter().filter_map(|hole| profile.roomiest(hole));
        let hole = least(holes, |hole| profile.inset(*hole))?;
        if !(7.0..45.0).contains(&-profile.inset(hole)) {
            return None;
        }
        let thickest: Vec2 = least(profile.filled(), |cell| -profile.inset(*cell))?;
        let centre = profile.point_in_work(thickest);
        let to_hole = profile.point_in_work(hole) - centre;
        features.directions(8.0).into_iter().find_map(|line| {
            let mut radii: Vec<f32> =
                ring(line, SPOKES).map(|way| radius(prop, centre, way, features.length)).collect();
            radii.sort_by(f32::total_cmp);
            let radius = radii[SPOKES / 2];
            let is_round = radius > 28.0 && radii[SPOKES - 5] - radii[0] < 0.15 * radius;
            let is_beside = line.dot(profile.normal).abs() < 0.1
                && to_hole.reject_from_normalized(line).length() > 0.8 * radius
                && to_hole.dot(line).abs() < 1.2 * radius;
            let rising = facing(line, Vec3::Y);
            let bases = [rising, -rising].map(|up| base_width(features, up, 2.0 * radius));
            let up = if bases[1] > 1.5 * bases[0] { -rising } else { rising };
            let stands = bases[0].max(bases[1]) > 0.8 * radius;
            (is_round && is_beside && stands).then_some(Self { up, centre, radius, heading: None })
        })
    }

    pub fn reflected(self, reflection: Vec3) -> Self {
        Self {
            up: self.up * reflection,
            centre: self.centre * reflection,
            heading: self.heading.map(|heading| heading * reflection),
            ..self
        }
    }

    /// The way that a pan points, if a fist with its middle here is on the handle.
    pub fn heading_from(&self, fist: Vec3) -> Option<Vec3> {
        self.heading.filter(|heading| (self.centre - fist).dot(*heading) > self.radius + 15.0)
    }

    fn long_handle(&self, features: &PropFeatures, plane: Option<MirrorPlane>) -> Option<Vec3> {
        let offsets = features.cloud.iter().map(|(point, _)| *point - self.centre);
        let level = offsets.map(|offset| offset.reject_from_normalized(self.up));
        let far = level.filter(|offset| offset.length() > self.radius + MAX_LOOP_REACH);
        let handle = mean(far).filter(|handle| handle.length() > self.radius)?;
        let heading = -handle.normalize();
        let side = plane.map(|plane| across(plane.normal, self.up));
        let side = side.filter(|side| side.dot(heading).abs() < 0.1);
        Some(side.map_or(heading, |side| across(heading, side)))
    }
}

/// What would hold water with one direction up.
struct Basin {
    up: Vec3,
    /// The middle of the opening, and the wall's directions and distances from it.
    mouth: Vec3,
    outline: Vec<(Vec3, f32)>,
    mean_radius: f32,
    max_radius: f32,
    depth: f32,
    /// From the prop's lowest point to the rim.
    height: f32,
}

impl Basin {
    fn find(prop: &Prop, features: &PropFeatures, up: Vec3) -> Option<Self> {
        let [bottom, top] = features.span(up);
        let floor_under = |point: Vec3| {
            let above = point + up * (top + 10.0 - point.dot(up));
            let floor = prop.cast(above, -up, f32::INFINITY)?.point;
            walls(prop, floor + up * MIN_DEPTH, up).map(|_| floor)
        };
        let level = features.sample(160).filter(|(_, normal)| normal.dot(up).abs() > 0.7);
        let floors: Vec<Vec3> = level.filter_map(|(point, _)| floor_under(point)).collect();
        let middle = mean(floors.iter().copied())?;
        let floor = least(floors, |floor| floor.dot(up) + 0.2 * floor.distance(middle))?;

        let mut depth = MIN_DEPTH;
        let mut spills = top + 2.0 - floor.dot(up);
        for _ in 0..7 {
            let between = depth.midpoint(spills);
            match walls(prop, floor + up * between, up) {
                Some(_) => depth = between,
                None => spills = between,
            }
        }
        let mut mouth = floor + up * (0.9 * depth).max(MIN_DEPTH);
        for _ in 0..4 {
            mouth = mean(walls(prop, mouth, up)?)?;
        }
        let outline: Vec<(Vec3, f32)> = walls(prop, mouth, up)?
            .iter()
            .map(|wall| (*wall - mouth).normalize_and_length())
            .collect();
        let radii = outline.iter().map(|(_, radius)| *radius);
        let mean_radius = radii.clone().sum::<f32>() / outline.len() as f32;
        let max_radius = radii.fold(0.0, f32::max);

        let height = floor.dot(up) + depth - bottom;
        Some(Self { up, mouth, outline, mean_radius, max_radius, depth, height })
    }

    /// The same cavity with its rim level. A spout or a handle is left out of the rim.
    fn levelled(&self, prop: &Prop, features: &PropFeatures) -> Option<Self> {
        let inside = self.mouth - self.up * 0.4 * self.depth;
        let rim_towards = |way: Vec3| {
            let mut rim = None;
            let mut rises = [0.0, FRAC_PI_2];
            for _ in 0..10 {
                let rise = rises[0].midpoint(rises[1]);
                let hit = prop.cast(inside, way * rise.cos() + self.up * rise.sin(), f32::INFINITY);
                rises[usize::from(hit.is_none())] = rise;
                rim = hit.map(|hit| hit.point).or(rim);
            }
            rim
        };
        let mut rim: Vec<Vec3> = ring(self.up, SPOKES).filter_map(rim_towards).collect();
        let mut up = self.up;
        while rim.len() >= SPOKES - 4 {
            let middle = mean(rim.iter().copied())?;
            let [.., (_, normal)] = eigen(rim.iter().map(|point| outer(*point - middle)).sum());
            up = facing(normal, up);
            let off_plane = |point: &Vec3| (*point - middle).dot(up).abs();
            rim.sort_by(|a, b| off_plane(a).total_cmp(&off_plane(b)));
            rim.pop();
        }
        Self::find(prop, features, up)
    }

    /// Whether the cavity is most of the prop, unlike a bore or a recess.
    fn is_vessel(&self, features: &PropFeatures) -> bool {
        let in_body = |point: Vec3, _| {
            let offset = (point - self.mouth).reject_from_normalized(self.up);
            let wall = least(&self.outline, |(way, _)| -way.dot(offset));
            wall.is_some_and(|(_, radius)| offset.length() < 1.35 * radius + 8.0)
        };
        self.mean_radius > MIN_RADIUS
            && self.depth > MIN_DEPTH_SHARE * self.height
            && self.height < MAX_HEIGHT_IN_RADII * self.mean_radius
            && features.share(in_body) > MIN_BODY_SHARE
    }

    fn stands(&self, features: &PropFeatures, min_base_in_radii: f32) -> bool {
        base_width(features, self.up, 2.0 * self.mean_radius) > min_base_in_radii * self.mean_radius
    }

    fn volume(&self) -> f32 {
        self.depth * self.mean_radius * self.mean_radius
    }
}

/// Where level rays from a point meet the prop, if all but one of them do.
fn walls(prop: &Prop, point: Vec3, up: Vec3) -> Option<Vec<Vec3>> {
    let mut walls = Vec::new();
    for (spoke, way) in ring(up, SPOKES).enumerate() {
        walls.extend(prop.cast(point, way, f32::INFINITY).map(|hit| hit.point));
        if walls.len() < spoke {
            return None;
        }
    }
    Some(walls)
}

/// The least width of what touches the ground, for a body of about `width`.
fn base_width(features: &PropFeatures, up: Vec3, width: f32) -> f32 {
    let [bottom, _] = features.span(up);
    let points = features.cloud.iter().map(|(point, _)| *point);
    let base: Vec<Vec3> = points.filter(|point| point.dot(up) < bottom + 0.018 * width).collect();
    let width_along = |way: Vec3| {
        let along = base.iter().map(|point| point.dot(way));
        along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
    };
    ring(up, 7).map(width_along).fold(f32::MAX, f32::min)
}
