//! Distance, ray and solid angle for four triangles at once.

use glam::{Vec3, Vec4};

use super::vec3x4::{TINY, Vec3x4, atan2};

pub type Triangle = [Vec3; 3];

/// The normal, as long as the triangle's area.
#[inline]
pub fn area_normal([a, b, c]: &Triangle) -> Vec3 {
    (*b - *a).cross(*c - *a) * 0.5
}

/// Up to four triangles. A spare lane holds one of their corners, as a triangle of no size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Packet {
    a: Vec3x4,
    ab: Vec3x4,
    ac: Vec3x4,
}

impl Packet {
    pub fn new(triangles: &[Triangle]) -> Self {
        let mut packet = Self { a: Vec3x4::splat(triangles[0][0]), ..Self::default() };
        for (lane, &[a, b, c]) in triangles.iter().enumerate() {
            packet.a.set_lane(lane, a);
            packet.ab.set_lane(lane, b - a);
            packet.ac.set_lane(lane, c - a);
        }
        packet
    }

    pub fn normal(&self, lane: usize) -> Vec3 {
        self.ab.lane(lane).cross(self.ac.lane(lane)).normalize_or(Vec3::Y)
    }

    /// From each triangle's nearest point to `point`.
    pub fn offsets(&self, point: Vec3x4) -> Vec3x4 {
        let from_edge = |start: Vec3x4, edge: Vec3x4| {
            let along = start.dot(edge) / edge.length_squared().max(TINY);
            start - edge * along.clamp(Vec4::ZERO, Vec4::ONE)
        };
        let shorter = |a: Vec3x4, b: Vec3x4| {
            Vec3x4::select(a.length_squared().cmplt(b.length_squared()), a, b)
        };
        let ap = point - self.a;
        let rim = shorter(from_edge(ap, self.ab), from_edge(ap, self.ac));
        let rim = shorter(rim, from_edge(ap - self.ab, self.ac - self.ab));

        let normal = self.ab.cross(self.ac);
        let square = normal.length_squared();
        let u = ap.cross(self.ac).dot(normal);
        let v = self.ab.cross(ap).dot(normal);
        let over_face = u.cmpgt(Vec4::ZERO) & v.cmpgt(Vec4::ZERO) & (u + v).cmplt(square);
        Vec3x4::select(over_face, normal * (ap.dot(normal) / square.max(TINY)), rim)
    }

    /// How many lengths of `direction` away each triangle is, from either side. A miss is infinite.
    pub fn hits(&self, origin: Vec3x4, direction: Vec3x4) -> Vec4 {
        // Triangles overlap by this share, so that no ray slips between two.
        const SEAM: f32 = 1e-5;
        let across = direction.cross(self.ac);
        let ao = origin - self.a;
        let inverse = self.ab.dot(across).recip();
        let up = ao.cross(self.ab);
        let u = ao.dot(across) * inverse;
        let v = direction.dot(up) * inverse;
        let distance = self.ac.dot(up) * inverse;
        let within = u.cmpge(Vec4::splat(-SEAM)) & v.cmpge(Vec4::splat(-SEAM));
        let hit = within & (u + v).cmple(Vec4::splat(1.0 + SEAM)) & distance.cmpge(Vec4::ZERO);
        Vec4::select(hit, distance, Vec4::INFINITY)
    }

    /// Positive where `point` is behind the triangle.
    pub fn solid_angles(&self, point: Vec3x4) -> Vec4 {
        let a = self.a - point;
        let b = a + self.ab;
        let c = a + self.ac;
        let [la, lb, lc] = [a, b, c].map(|corner| corner.length_squared().sqrt());
        let below = la * lb * lc + a.dot(b) * lc + b.dot(c) * la + c.dot(a) * lb;
        2.0 * atan2(a.dot(self.ab.cross(self.ac)), below)
    }
}
