//! Measures posed models from their nodes and skin alone.

use glam::{Mat3, Vec3};
use gripwright_model::Posed;
use gripwright_runtime::{Finger, Joint, Side};

use crate::hands::Subject;

pub type Triangle = [Vec3; 3];

impl Subject {
    /// Each phalanx's direction against the palm, as on a right hand. A last phalanx with no tip
    /// bone points at the end of its skin, and has no direction without one.
    pub fn directions(&self, posed: &Posed, ends: &[Option<Vec3>; 5]) -> [[Option<Vec3>; 3]; 5] {
        let at = |joint| self.point(posed, joint).expect("a whole hand");
        let sign = if self.side == Side::Left { -1.0 } else { 1.0 };
        let z = (at(Joint::Wrist) - at(Joint::MiddleProximal)).normalize();
        let y = z.cross(at(Joint::LittleProximal) - at(Joint::IndexProximal)).normalize() * sign;
        let palm_from_world = Mat3::from_cols(y.cross(z) * sign, y, z).transpose();
        Finger::ALL.map(|finger| {
            let [a, b, c] = finger.phalanges();
            let world_from_last = posed.world_from_node[self.bone(c).expect("a whole hand")];
            let end = ends[finger as usize].map(|end| world_from_last.transform_point3(end));
            let end = self.point(posed, finger.tip()).or(end);
            [Some(at(b) - at(a)), Some(at(c) - at(b)), end.map(|end| end - at(c))]
                .map(|along| Some(palm_from_world * along?.normalize()))
        })
    }

    /// Where each finger's skin ends, in its last bone's space.
    pub fn ends(&self) -> [Option<Vec3>; 5] {
        let bound = self.standing(&self.model.skin.bind);
        let tips = bound.fingertips(&self.model.skin.map);
        Finger::ALL.map(|finger| {
            let last_from_world =
                bound.world_from_node[self.bone(finger.phalanges()[2])?].inverse();
            Some(last_from_world.transform_point3(tips[finger as usize]?.end))
        })
    }

    /// The triangles that reach into the outer part of the skin of a finger's last phalanx.
    pub fn fingertip_skin(&self, posed: &Posed, finger: Finger) -> Vec<Triangle> {
        let own = [finger.phalanges()[2], finger.tip()].map(|joint| self.bone(joint));
        let joint = self.point(posed, finger.phalanges()[2]).expect("a whole hand");
        let mut triangles = Vec::new();
        for (node, primitive) in posed.model.primitives() {
            let Some(skin) = posed.model.nodes[node].skin else { continue };
            let share = |vertex: usize| -> f32 {
                let bones = primitive.joints[vertex]
                    .map(|joint| posed.model.skins[skin].bones[usize::from(joint)]);
                (0..4)
                    .filter(|&i| own.contains(&Some(bones[i])))
                    .map(|i| primitive.weights[vertex][i])
                    .sum()
            };
            let positions = posed.deform(node, primitive).positions;
            for corners in
                primitive.triangles.iter().map(|corners| corners.map(|vertex| vertex as usize))
            {
                let owned = corners.into_iter().filter(|&vertex| share(vertex) > 0.5);
                let reach = owned.map(|vertex| positions[vertex].distance(joint)).reduce(f32::max);
                triangles
                    .extend(reach.map(|reach| (reach, corners.map(|vertex| positions[vertex]))));
            }
        }
        let length = triangles.iter().map(|(reach, _)| *reach).fold(0.0, f32::max);
        triangles
            .into_iter()
            .filter(|(reach, _)| *reach > 0.6 * length)
            .map(|(_, triangle)| triangle)
            .collect()
    }

    /// Millimetres between the skin of the thumb's tip and a finger's, if they have skin.
    pub fn tip_gap(&self, posed: &Posed, finger: Finger) -> Option<f32> {
        let [thumb, own] = [Finger::Thumb, finger].map(|finger| self.fingertip_skin(posed, finger));
        let gap = edges_to_faces(&thumb, &own).min(edges_to_faces(&own, &thumb));
        gap.is_finite().then_some(gap * 1000.0)
    }
}

/// Points are taken every quarter of an edge, so this is never less than the true distance.
fn edges_to_faces(edges: &[Triangle], faces: &[Triangle]) -> f32 {
    let ball = |[a, b, c]: Triangle| (a, a.distance(b).max(a.distance(c)));
    let balls: Vec<_> = faces.iter().copied().map(ball).collect();
    let mut least = f32::INFINITY;
    for &[a, b, c] in edges {
        let (centre, radius) = ball([a, b, c]);
        for (face, other) in faces.iter().zip(&balls) {
            if centre.distance(other.0) - radius - other.1 > least {
                continue;
            }
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let normal = (face[1] - face[0]).cross(face[2] - face[0]);
                let crossing = normal.dot(face[0] - from) / normal.dot(to - from);
                let steps = [0.0, 0.25, 0.5, 0.75, crossing]
                    .into_iter()
                    .filter(|t| (0.0..=1.0).contains(t));
                least = steps.map(|t| distance(from.lerp(to, t), face)).fold(least, f32::min);
            }
        }
    }
    least
}

pub fn distance(point: Vec3, &[a, b, c]: &Triangle) -> f32 {
    let normal = (b - a).cross(c - a);
    let sides = [(a, b), (b, c), (c, a)];
    if sides.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return normal.normalize().dot(point - a).abs();
    }
    let to_side = |(from, to): (Vec3, Vec3)| {
        let along = (point - from).dot(to - from) / from.distance_squared(to).max(1e-18);
        point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
    };
    sides.into_iter().map(to_side).fold(f32::INFINITY, f32::min)
}
