//! Brings a palm to rest on a surface.

use glam::{Quat, Vec3};

use super::{Field, HandGeometry};
use crate::rigid::{Rigid, arc};

/// Lengths are in metres on a 190 mm hand. This is the point of the palm's skin that goes on a handle.
pub(super) const CONTACT: Vec3 = Vec3::new(0.0, -0.015, 0.008);
/// How far to each side, and from how high, the surface's curvature is probed.
const PROBE: f32 = 0.022;
const PROBE_HEIGHT: f32 = 0.012;
/// A ridge's normals fan out at least this much across it, and this many times as much as along it.
const MIN_RIDGE_SPREAD: f32 = 0.25;
const RIDGE_RATIO: f32 = 1.8;
/// A handle crosses the palm this far off square: the tangent of 16°.
const LEAN: f32 = 0.29;
const SETTLING_STEPS: usize = 7;
/// The radius of gyration that shares a push between moving and turning the palm.
const GYRATION: f32 = 0.05;
/// Places along each of the palm's capsules that are tested, from the knuckle.
const SHARES: [f32; 5] = [0.0, 0.2, 0.45, 0.72, 1.0];

/// The ball of the thumb and its web, as spheres.
const THUMB_FLESH: [(Vec3, f32); 2] =
    [(Vec3::new(-0.031, -0.022, 0.046), 0.02), (Vec3::new(-0.039, -0.025, 0.024), 0.013)];

/// The surface nearest to the palm.
#[derive(Clone, Copy, Debug)]
pub(super) struct Site {
    pub point: Vec3,
    pub normal: Vec3,
    /// The direction of a handle or an edge.
    pub ridge: Option<Vec3>,
}

impl Site {
    pub fn near(field: &Field<'_>, from: Vec3, scale: f32) -> Self {
        let gap = field.gap(from);
        let point = from - gap.outwards * gap.distance;
        let above = point + gap.outwards * PROBE_HEIGHT * scale;
        let (u, v) = gap.outwards.any_orthonormal_pair();
        let [along_u, along_v] = [u, v]
            .map(|way| [way, -way].map(|way| field.gap(above + way * PROBE * scale).outwards));
        let mean = gap.outwards + along_u[0] + along_u[1] + along_v[0] + along_v[1];
        // The symmetric 2 × 2 matrix of how the normal changes along u and v.
        let [du, dv] = [along_u, along_v].map(|[ahead, behind]| (ahead - behind) / 2.0);
        let [uu, vv, uv] = [du.dot(u), dv.dot(v), du.dot(v).midpoint(dv.dot(u))];
        let radius = libm::hypotf((uu - vv) / 2.0, uv);
        let [most, least] = [radius, -radius].map(|offset| uu.midpoint(vv) + offset);
        let angle = libm::atan2f(2.0 * uv, uu - vv) / 2.0;
        let is_ridge = most > MIN_RIDGE_SPREAD && most > RIDGE_RATIO * least.abs();
        let ridge = is_ridge.then(|| v * libm::cosf(angle) - u * libm::sinf(angle));
        Self { point, normal: mean.normalize_or(gap.outwards), ridge }
    }

    /// The least turn that faces the palm to the surface, and then lays it across any ridge.
    pub fn facing(&self) -> Quat {
        let faces = arc(Vec3::Y, self.normal);
        let diagonal = faces * Vec3::new(-1.0, 0.0, -LEAN).normalize();
        let ridge =
            self.ridge.and_then(|ridge| ridge.reject_from_normalized(self.normal).try_normalize());
        ridge.map_or(faces, |ridge| arc(diagonal, ridge * ridge.dot(diagonal).signum()) * faces)
    }
}

/// Each sphere of the palm, the thumb's ball and the wrist.
fn spheres(hand: &HandGeometry) -> impl Iterator<Item = (Vec3, f32)> {
    let palm = hand.palm.iter().flat_map(|[knuckle, heel]| {
        SHARES.map(|share| (knuckle.lerp(*heel, share), hand.palm_radius))
    });
    let thumb = hand.digits[0].map(|thumb| (thumb.knuckle, thumb.radii[0]));
    let wrist =
        [-0.011, 0.011].map(|x| (Vec3::new(x, -0.002, 0.1) * hand.scale, 0.021 * hand.scale));
    let flesh = THUMB_FLESH.map(|(centre, radius)| (centre * hand.scale, radius * hand.scale));
    palm.chain(thumb).chain(wrist).chain(flesh.into_iter().filter(|_| hand.digits[0].is_some()))
}

/// The least clearance of the palm.
pub(super) fn clearance(hand: &HandGeometry, field: &Field<'_>) -> f32 {
    spheres(hand)
        .map(|(centre, radius)| field.gap(centre).distance - radius)
        .fold(f32::MAX, f32::min)
}

/// Moves and tilts the palm until it is out of the surface and touches it.
pub(super) fn settle(hand: &HandGeometry, field: &Field<'_>, mut palm: Rigid, sink: f32) -> Rigid {
    let pivot = CONTACT * hand.scale;
    let gyration = GYRATION * hand.scale;
    for step in 0..SETTLING_STEPS {
        let seen = field.seen_from(palm);
        let mut deepest = (f32::MAX, Vec3::ZERO, Vec3::Y);
        for (centre, radius) in spheres(hand) {
            let gap = seen.gap(centre);
            if gap.distance - radius < deepest.0 {
                deepest = (gap.distance - radius, centre, gap.outwards);
            }
        }
        let (clearance, centre, outwards) = deepest;
        let push = -sink - clearance;
        if push.abs() < 0.6 * sink {
            break;
        }
        // The last steps only move it, so that it ends clear.
        let may_turn = push > 0.0 && step + 2 < SETTLING_STEPS;
        let lever = (centre - pivot).cross(outwards) * f32::from(may_turn);
        let share = push / (1.0 + lever.length_squared() / (gyration * gyration));
        let shift = if push > 0.0 { outwards * share } else { Vec3::Y * push };
        let turn = Quat::from_scaled_axis(lever * share / (gyration * gyration));
        palm = (palm * Rigid::new(shift, Quat::IDENTITY)).turned_about(pivot, turn);
    }
    palm
}
