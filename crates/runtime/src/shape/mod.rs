//! A prop's surface, for hands to rest on.

mod hull;

use alloc::vec::Vec;

use glam::Vec3;
use hull::Hull;

use crate::{
    Transform,
    rigid::{Rigid, is_bounded},
};

/// A closest-point query of the game's own, such as its physics engine's. All is in prop space.
pub trait Shape: Send + Sync {
    /// The point of the surface that is nearest to `point`, from outside or from inside.
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint;

    /// The least and the greatest corner of a box round it. It is read once.
    fn bounds(&self) -> [[f32; 3]; 2];
}

/// The answer to a closest-point query.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfacePoint {
    /// On the surface.
    pub position: [f32; 3],
    /// Whether the point that was asked about is inside the shape.
    pub is_inside: bool,
}

/// One solid of a prop, in prop space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Collider<'a> {
    Sphere {
        centre: [f32; 3],
        radius: f32,
    },
    /// The ends are the centres of its two caps.
    Capsule {
        ends: [[f32; 3]; 2],
        radius: f32,
    },
    Box {
        prop_from_box: Transform,
        half_size: [f32; 3],
    },
    /// The least convex solid that holds these points.
    ConvexHull(&'a [[f32; 3]]),
}

/// Colliders that make no shape: there are none, or one has no points, a negative size, or a number
/// that is not finite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColliderError {
    /// The first that is wrong, or `None` if the list is empty.
    pub index: Option<usize>,
}

impl core::fmt::Display for ColliderError {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self.index {
            Some(index) => write!(
                f,
                "collider {index} has no points, a negative size or a number that is not finite"
            ),
            None => f.write_str("there are no colliders"),
        }
    }
}

impl core::error::Error for ColliderError {}

#[derive(Clone, Debug)]
enum Solid {
    Capsule([Vec3; 2], f32),
    Box(Rigid, Vec3),
    Hull(Hull),
}

/// The union of some colliders, as a [`Shape`].
#[derive(Clone, Debug)]
pub struct Colliders(Vec<Solid>);

impl Colliders {
    /// Prepares them for queries.
    ///
    /// # Errors
    /// If there are none, or one is not usable.
    pub fn new(colliders: &[Collider<'_>]) -> Result<Self, ColliderError> {
        if colliders.is_empty() {
            return Err(ColliderError { index: None });
        }
        let solid =
            |(index, collider)| Solid::new(collider).ok_or(ColliderError { index: Some(index) });
        colliders.iter().enumerate().map(solid).collect::<Result<_, _>>().map(Self)
    }
}

impl Shape for Colliders {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        let mut nearest = (f32::INFINITY, Vec3::ZERO);
        for solid in &self.0 {
            let found = solid.closest(point.into(), nearest.0);
            if found.0 < nearest.0 {
                nearest = found;
            }
        }
        SurfacePoint { position: nearest.1.into(), is_inside: nearest.0 < 0.0 }
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        let all = self.0.iter().map(Solid::bounds);
        all.fold([Vec3::MAX, Vec3::MIN], |[min, max], [low, high]| [min.min(low), max.max(high)])
            .map(Into::into)
    }
}

impl Solid {
    fn new(collider: &Collider<'_>) -> Option<Self> {
        let point = |point: [f32; 3]| Some(Vec3::from(point)).filter(|point| is_bounded(*point));
        let size = |size: [f32; 3]| point(size).filter(|size| size.min_element() >= 0.0);
        Some(match *collider {
            Collider::Sphere { centre, radius } => {
                Self::Capsule([point(centre)?; 2], size([radius; 3])?.x)
            }
            Collider::Capsule { ends, radius } => {
                Self::Capsule([point(ends[0])?, point(ends[1])?], size([radius; 3])?.x)
            }
            Collider::Box { prop_from_box, half_size } => {
                Self::Box(Rigid::checked(prop_from_box)?, size(half_size)?)
            }
            Collider::ConvexHull(points) => {
                Self::Hull(Hull::new(points.iter().copied().map(point).collect::<Option<_>>()?)?)
            }
        })
    }

    /// The signed distance and the nearest point. Beyond `limit` they may be rough.
    fn closest(&self, point: Vec3, limit: f32) -> (f32, Vec3) {
        match self {
            Self::Capsule(ends, radius) => {
                let centre = onto_segment(point, *ends);
                let distance = point.distance(centre);
                let outwards = if distance > 1e-7 { (point - centre) / distance } else { Vec3::Y };
                (distance - radius, centre + outwards * *radius)
            }
            Self::Box(prop_from_box, half_size) => {
                let local = prop_from_box.inverse() * point;
                let beyond = local.abs() - *half_size;
                let mut nearest = local.clamp(-*half_size, *half_size);
                let distance = if beyond.max_element() > 0.0 {
                    local.distance(nearest)
                } else {
                    let axis = beyond.max_position();
                    nearest[axis] = half_size[axis].copysign(local[axis]);
                    beyond[axis]
                };
                (distance, *prop_from_box * nearest)
            }
            Self::Hull(hull) => hull.closest(point, limit),
        }
    }

    fn bounds(&self) -> [Vec3; 2] {
        match self {
            Self::Capsule([a, b], radius) => [a.min(*b) - *radius, a.max(*b) + *radius],
            Self::Box(prop_from_box, half_size) => {
                let reach = glam::Mat3::from_quat(prop_from_box.rotation).abs() * *half_size;
                [prop_from_box.position - reach, prop_from_box.position + reach]
            }
            Self::Hull(hull) => hull.bounds,
        }
    }
}

fn onto_segment(point: Vec3, [start, end]: [Vec3; 2]) -> Vec3 {
    let along = (point - start).dot(end - start) / start.distance_squared(end).max(1e-18);
    start.lerp(end, along.clamp(0.0, 1.0))
}
