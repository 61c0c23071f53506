//! Measures a posed glTF scene by brute force, with none of the solver's code.

use std::{path::Path, sync::Arc};

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{Model, Posed, Trs};
use gripwright_runtime::{Finger, Hand, Joint, Side, Skeleton};

pub struct Scene(pub Posed);

/// Where a hand's joints are, from the wrist on, for those that have a bone.
pub struct Joints(pub Vec<(Joint, Vec3)>);

/// In millimetres. A gap is negative where the skin is inside the prop.
#[derive(Debug)]
pub struct Touch {
    pub sunk: f32,
    pub gaps: [f32; 5],
}

impl Touch {
    pub fn holds_with(&self, digits: usize) -> bool {
        self.sunk <= 3.0 && self.gaps.iter().filter(|&&gap| gap <= 2.0).count() >= digits
    }
}

impl Scene {
    pub fn load(path: &Path) -> Self {
        Self(Posed::at(Arc::new(Model::load(path).unwrap()), Mat4::IDENTITY))
    }

    /// What a game would tell the runtime of a model whose nodes stand in the bind pose.
    pub fn skeleton(&self) -> Skeleton {
        let mut skeleton = Skeleton::new();
        for (node, matrix) in self.0.model.nodes.iter().zip(&self.0.world_from_node) {
            skeleton.add_bone(&node.name, node.parent, matrix.to_cols_array());
        }
        skeleton
    }

    /// The model as a game would draw it, in the space of the prop that `hand` holds, if any.
    pub fn played(&self, hand: &Hand) -> Self {
        let model = self.0.model.clone();
        let mut transforms = model.node_transforms();
        for bone in hand.bones() {
            transforms[bone.bone] = Trs {
                translation: bone.translation.into(),
                rotation: Quat::from_array(bone.rotation),
                scale: bone.scale.into(),
            };
        }
        let prop_from_model = hand
            .world_from_prop()
            .map_or(Mat4::IDENTITY, |prop| Mat4::from_cols_array(&prop).inverse())
            * Mat4::from_cols_array(&hand.world_from_model());
        Self(Posed { world_from_node: model.world_from_nodes(prop_from_model, &transforms), model })
    }

    #[track_caller]
    pub fn bones(&self, side: Side) -> Vec<(Joint, usize)> {
        let map = self.0.model.hands().into_iter().find(|map| map.side == side);
        let map = map.expect("the scene holds no hand of that side");
        Joint::ALL[1..].iter().filter_map(|&joint| Some((joint, map.bone(joint)?))).collect()
    }

    #[track_caller]
    pub fn joints(&self, side: Side) -> Joints {
        let at =
            |(joint, bone): (Joint, usize)| (joint, self.0.world_from_node[bone].w_axis.truncate());
        Joints(self.bones(side).into_iter().map(at).collect())
    }

    /// Where the named node is. A baked prop's top node has the prop's name.
    #[track_caller]
    pub fn place_of(&self, name: &str) -> Mat4 {
        let node = self.0.model.nodes.iter().position(|node| node.name == name);
        self.0.world_from_node[node.expect("the scene has no such node")]
    }

    fn skin(&self) -> Vec<[Vec3; 3]> {
        let model = &self.0.model;
        let skinned = model.primitives().filter(|&(node, _)| model.nodes[node].skin.is_some());
        let triangles = skinned.flat_map(|(node, primitive)| {
            let deformed = self.0.deform(node, primitive).positions;
            primitive
                .triangles
                .iter()
                .map(move |corners| corners.map(|index| deformed[index as usize]))
        });
        triangles.collect()
    }

    /// How far this scene's skin and another's are into each other, by winding numbers, which a hand
    /// that is open at the wrist does not upset.
    pub fn millimetres_into(&self, other: &Self) -> f32 {
        let depth = |skin: &[[Vec3; 3]], other: &[[Vec3; 3]]| {
            let other: Vec<Triangle> = other.iter().copied().map(Triangle::new).collect();
            let points = skin.iter().map(|&[a, b, c]| (a + b + c) / 3.0);
            let depths = points.filter_map(|point| {
                let near = other.iter().filter(|triangle| triangle.may_be_within(0.015, point));
                let distance = near.map(|triangle| triangle.distance(point)).reduce(f32::min)?;
                let winding = || other.iter().map(|triangle| triangle.winding(point)).sum::<f32>();
                (distance < 0.015 && winding().abs() > 0.6).then_some(distance)
            });
            depths.fold(0.0, f32::max)
        };
        let ours = self.skin();
        let theirs = other.skin();
        assert!(!ours.is_empty() && !theirs.is_empty());
        depth(&ours, &theirs).max(depth(&theirs, &ours)) * 1000.0
    }

    /// How the skinned meshes lie against the others.
    pub fn touch(&self, side: Side) -> Touch {
        let model = &self.0.model;
        let bones = self.bones(side);
        let finger_of = |bone: usize| {
            let joint = bones.iter().find(|entry| entry.1 == bone)?.0;
            joint.finger().filter(|_| !joint.name().ends_with("metacarpal"))
        };
        let mut skin = Vec::new();
        let mut prop = Vec::new();
        for (node, primitive) in model.primitives() {
            let deformed = self.0.deform(node, primitive).positions;
            let Some(own) = model.nodes[node].skin else {
                let corners = primitive.triangles.iter().map(|t| t.map(|i| deformed[i as usize]));
                prop.extend(corners.map(Triangle::new));
                continue;
            };
            let fingers =
                primitive.joints.iter().zip(&primitive.weights).map(|(joints, &weights)| {
                    let joint = joints[glam::Vec4::from(weights).max_position()];
                    finger_of(model.skins[own].bones[usize::from(joint)])
                });
            let vertices: Vec<_> = deformed.into_iter().zip(fingers).collect();
            for triangle in &primitive.triangles {
                skin.extend(points_within(triangle.map(|index| vertices[index as usize])));
            }
            skin.extend(vertices);
        }
        assert!(!skin.is_empty() && !prop.is_empty());

        let mut touch = Touch { sunk: 0.0, gaps: [f32::INFINITY; 5] };
        for (point, finger) in skin {
            let gap = signed_distance(&prop, point) * 1000.0;
            touch.sunk = touch.sunk.max(-gap);
            if let Some(finger) = finger {
                touch.gaps[finger as usize] = touch.gaps[finger as usize].min(gap);
            }
        }
        touch
    }
}

/// Points about 6 mm apart on a triangle that is larger than that, each with its nearest corner's label.
fn points_within<T: Copy>(corners: [(Vec3, T); 3]) -> impl Iterator<Item = (Vec3, T)> {
    let [a, b, c] = corners.map(|corner| corner.0);
    let steps = (a.distance(b).max(b.distance(c)).max(c.distance(a)) / 0.006).ceil() as u32;
    let grid = (0..=steps).flat_map(move |i| (0..=steps - i).map(move |j| [i, j, steps - i - j]));
    grid.filter(move |shares| !shares.contains(&steps)).map(move |shares| {
        let shares = Vec3::from(shares.map(|share| share as f32 / steps as f32));
        (glam::Mat3::from_cols(a, b, c) * shares, corners[shares.max_position()].1)
    })
}

struct Triangle {
    corners: [Vec3; 3],
    min: [f32; 3],
    max: [f32; 3],
}

impl Triangle {
    fn new(corners @ [a, b, c]: [Vec3; 3]) -> Self {
        Self { corners, min: a.min(b).min(c).into(), max: a.max(b).max(c).into() }
    }

    fn may_be_within(&self, reach: f32, p: Vec3) -> bool {
        (self.min[1] - reach <= p.y && p.y <= self.max[1] + reach)
            && (self.min[2] - reach <= p.z && p.z <= self.max[2] + reach)
    }

    fn distance(&self, p: Vec3) -> f32 {
        let [a, b, c] = self.corners;
        let normal = (b - a).cross(c - a);
        let edges = [(a, b), (b, c), (c, a)];
        if edges.iter().all(|&(from, to)| (to - from).cross(p - from).dot(normal) > 0.0) {
            return (p - a).dot(normal).abs() / normal.length();
        }
        let to_edge = |(from, to): (Vec3, Vec3)| {
            let share = (p - from).dot(to - from) / from.distance_squared(to).max(1e-20);
            p.distance(from.lerp(to, share.clamp(0.0, 1.0)))
        };
        edges.into_iter().map(to_edge).fold(f32::INFINITY, f32::min)
    }

    /// The share of a whole sphere that it covers, seen from `p`, with the sign of its facing.
    fn winding(&self, p: Vec3) -> f32 {
        let [a, b, c] = self.corners.map(|corner| (corner - p).normalize_or_zero());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a)) / std::f32::consts::TAU
    }

    /// 1 if a ray from `p` along +X leaves through this triangle, and −1 if it enters.
    fn crossing(&self, p: Vec3) -> i32 {
        let [a, b, c] = self.corners.map(|corner| (corner - p).as_dvec3());
        let shares = [b.cross(c).x, c.cross(a).x, a.cross(b).x];
        let sign = shares[0].signum();
        let pierced = shares.iter().all(|share| share * sign > 0.0);
        if pierced && a.dot(b.cross(c)) * sign > 0.0 { sign as i32 } else { 0 }
    }
}

/// Metres to a prop made of closed parts. Outside it, anything over 5 mm is infinite.
fn signed_distance(prop: &[Triangle], point: Vec3) -> f32 {
    let near = |reach: f32| prop.iter().filter(move |t| t.may_be_within(reach, point));
    let nearest = |reach| near(reach).map(|t| t.distance(point)).fold(f32::INFINITY, f32::min);
    // The ray is quick, but miscounts where it meets an edge exactly.
    let is_wound = || prop.iter().map(|triangle| triangle.winding(point)).sum::<f32>().abs() > 0.5;
    if near(0.0).map(|triangle| triangle.crossing(point)).sum::<i32>() != 0 && is_wound() {
        -nearest(0.05)
    } else {
        Some(nearest(0.005)).filter(|&metres| metres <= 0.005).unwrap_or(f32::INFINITY)
    }
}

impl Joints {
    pub fn at(&self, joint: Joint) -> Option<Vec3> {
        self.0.iter().find(|entry| entry.0 == joint).map(|entry| entry.1)
    }

    #[must_use]
    pub fn moved(&self, by: impl Fn(Vec3) -> Vec3) -> Self {
        Self(self.0.iter().map(|&(joint, point)| (joint, by(point))).collect())
    }

    /// The greatest distance between the same joint of two hands.
    pub fn millimetres_from(&self, other: &Self) -> f32 {
        assert!(!self.0.is_empty() && self.0.len() == other.0.len());
        let distances = self.0.iter().zip(&other.0).map(|(a, b)| a.1.distance(b.1) * 1000.0);
        distances.max_by(f32::total_cmp).unwrap()
    }

    /// The greatest angle between the same phalanx of two hands.
    pub fn degrees_from(&self, other: &Self) -> f32 {
        let phalanges = Finger::ALL.into_iter().flat_map(Finger::phalanges);
        let angles = phalanges.filter_map(|joint| {
            let along =
                |hand: &Self| Some(hand.at(Joint::ALL[joint as usize + 1])? - hand.at(joint)?);
            Some(along(self)?.angle_between(along(other)?).to_degrees())
        });
        angles.max_by(f32::total_cmp).unwrap()
    }
}
