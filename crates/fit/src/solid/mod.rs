//! A prop, prepared for distance, ray and inside queries.

mod cap;
mod orient;
mod partner;
mod thin_walls;
mod volume;

use std::sync::Arc;

use glam::Vec3;
use gripwright_geometry::{Bvh, Hit, Triangle, area_normal};
use gripwright_model::{Posed, Soup};
use gripwright_runtime::{
    Shape, Side, SurfacePoint,
    internal::{Rigid, reflection},
};
use volume::Volume;

use crate::{
    Category, FitError, aim::Form, geometry::align, hints::Hints, holds::Holds, readings::Readings,
};

pub(crate) use partner::PosedHand;
pub use partner::{Partner, hand_overlap};

/// How many points stand for the whole surface.
const CLOUD: usize = 2000;

type HoldReadings = Readings<(f32, Option<Category>), Arc<Holds>>;

/// Any triangle soup as a solid: open, overlapping, thin-walled or inside-out.
#[derive(Debug)]
pub struct CollisionMesh {
    prop: Arc<Volume>,
    /// Evenly spread points of the prop that no other part of it buries, with their normals.
    cloud: Arc<[(Vec3, Vec3)]>,
    partner: Option<PosedHand>,
    /// These two are in a right hand's work space, by the size of its unit.
    pub(crate) forms: Arc<Readings<f32, Option<Form>>>,
    pub(crate) holds: Arc<HoldReadings>,
    pub(crate) hints: Hints,
}

impl CollisionMesh {
    /// Takes O(n log n) time.
    pub fn new(soup: &Soup) -> Result<Self, FitError> {
        let mut shells = orient::shells(soup);
        let mut prop = Volume::new(&mut shells).ok_or(FitError::NoSurface)?;
        if thin_walls::thicken(&mut shells, &prop) {
            prop = Volume { tree: Bvh::new(shells.concat()), ..prop };
        }
        let size = prop.bounds.0.distance(prop.bounds.1);
        let mut cloud: Vec<_> = scatter(&shells.concat(), CLOUD).collect();
        let is_exposed = |&(point, normal): &(Vec3, Vec3)| {
            prop.tree.winding_number(point + normal * 1e-3 * size) < 0.5
        };
        if cloud.iter().any(is_exposed) {
            cloud.retain(is_exposed);
        }
        Ok(Self {
            prop: Arc::new(prop),
            cloud: cloud.into(),
            partner: None,
            forms: Arc::default(),
            hints: Hints::default(),
            holds: Arc::default(),
        })
    }

    /// The same, with the hints that the prop's file gives of how it is held.
    pub fn with_hints(self, posed: &Posed) -> Self {
        Self { hints: Hints::read(posed), ..self }
    }

    /// The prop and the partner's posed skin, as one obstacle and resting surface. It shares the
    /// prepared prop, so only the hand is prepared. It replaces any earlier partner.
    pub fn with_partner(&self, partner: &Partner) -> Self {
        Self { partner: PosedHand::new(partner), ..self.without_partner() }
    }

    pub(crate) fn without_partner(&self) -> Self {
        Self {
            prop: self.prop.clone(),
            cloud: self.cloud.clone(),
            partner: None,
            forms: self.forms.clone(),
            hints: self.hints,
            holds: self.holds.clone(),
        }
    }

    pub(crate) fn partner(&self) -> Option<&PosedHand> {
        self.partner.as_ref()
    }

    /// Where a ray first meets the surface.
    pub fn cast_ray(&self, origin: Vec3, direction: Vec3) -> Option<Vec3> {
        self.cast(origin, direction.try_normalize()?, f32::INFINITY).map(|hit| hit.point)
    }

    /// The nearest point of the surface.
    pub fn nearest(&self, point: Vec3) -> Vec3 {
        self.closest(point, f32::INFINITY, 0.0).map_or(self.cloud[0].0, |hit| hit.point)
    }

    /// Whether a point is in the prop's material, or in the partner.
    pub fn contains(&self, point: Vec3) -> bool {
        self.prop.contains(point) || self.partner().is_some_and(|hand| hand.volume.contains(point))
    }

    /// An open hand's palm that faces the surface nearest to a point, 30 mm off it. Its thumb's side is as
    /// near to +Y as it can be.
    pub fn palm_facing(&self, point: Vec3, side: Side) -> Rigid {
        const DISTANCE: f32 = 0.045;
        let hit = self.closest(point, f32::INFINITY, 0.0);
        let (at, normal) = hit.map_or(self.cloud[0], |hit| (hit.point, hit.normal));
        let thumb_side = Vec3::NEG_X * reflection(side);
        let up = if normal.y.abs() > 0.9 { thumb_side } else { Vec3::Y };
        Rigid::new(at + normal * DISTANCE, align([Vec3::Y, thumb_side], [normal, up]))
    }

    /// Whether the prop round one point is the mirror image of the prop round another.
    pub fn is_symmetric_between(&self, first: Vec3, second: Vec3) -> bool {
        // In metres: how much of the prop is compared, and the most that it may differ on average.
        const RADIUS: f32 = 0.045;
        const MAX_DIFFERENCE: f32 = 0.008;
        let Some(normal) = (second - first).try_normalize() else { return true };
        let middle = first.midpoint(second);
        let near = self.cloud.iter().filter(|(point, _)| point.distance(first) < RADIUS);
        let images = near.map(|(point, _)| middle + (*point - middle).reflect(normal));
        let misses: Vec<f32> = images.map(|image| image.distance(self.nearest(image))).collect();
        misses.iter().sum::<f32>() <= MAX_DIFFERENCE * misses.len() as f32
    }

    /// The least and greatest corner.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let (min, max) = self.prop.bounds;
        let (hand_min, hand_max) = self.partner().map_or((min, max), |hand| hand.volume.bounds);
        (min.min(hand_min), max.max(hand_max))
    }

    pub(crate) fn closest(&self, point: Vec3, limit: f32, slack: f32) -> Option<Hit> {
        self.first_hit(limit, |tree, limit| tree.nearest(point, limit, slack))
    }

    pub(crate) fn cast(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<Hit> {
        self.first_hit(limit, |tree, limit| tree.cast(origin, direction, limit))
    }

    /// The nearer of a query's hits on the prop and on the partner.
    #[inline]
    fn first_hit(&self, limit: f32, query: impl Fn(&Bvh, f32) -> Option<Hit>) -> Option<Hit> {
        let on_prop = query(&self.prop.tree, limit);
        let Some(hand) = self.partner() else { return on_prop };
        query(&hand.volume.tree, on_prop.map_or(limit, |hit| hit.distance)).or(on_prop)
    }

    pub(crate) fn cloud(&self) -> &[(Vec3, Vec3)] {
        &self.cloud
    }
}

/// `count` points and normals, spread evenly by area.
fn scatter(triangles: &[Triangle], count: usize) -> impl Iterator<Item = (Vec3, Vec3)> {
    let area = |triangle: &Triangle| f64::from(area_normal(triangle).length());
    let share = triangles.iter().map(area).sum::<f64>() / count as f64;
    let mut current = 0;
    let mut covered = area(&triangles[0]);
    (0..count).map(move |index| {
        while covered < (index as f64 + 0.5) * share && current + 1 < triangles.len() {
            current += 1;
            covered += area(&triangles[current]);
        }
        // Steps by the plastic number cover a square evenly; its far half folds onto the triangle.
        let [u, v] = [0.754_877_7, 0.569_840_3].map(|step| (0.37 + step * index as f32).fract());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        let [a, b, c] = triangles[current];
        (a + (b - a) * u + (c - a) * v, area_normal(&triangles[current]).normalize_or(Vec3::Y))
    })
}

impl Shape for CollisionMesh {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        SurfacePoint {
            position: self.nearest(point.into()).into(),
            is_inside: self.contains(point.into()),
        }
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        <[Vec3; 2]>::from(Self::bounds(self)).map(Into::into)
    }
}
