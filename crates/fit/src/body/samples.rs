//! Points of skin at three densities, whatever the density of the mesh.

use std::collections::HashSet;

use glam::{Vec3, Vec4};
use gripwright_runtime::{Finger, Joint};

use super::joint_skin::{Bone, JointSkin, Mover, Vertex};
use crate::geometry::{facing, lattice};

/// A region of skin that a grasp can ask to touch the prop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Patch {
    /// The pad of a digit's first, middle or last bone.
    Pad(Finger, usize),
    /// The side of a finger that faces the thumb.
    Flank(Finger),
    /// Under the index and middle knuckles.
    InnerPalm,
    /// Under the ring and little knuckles.
    OuterPalm,
    Heel,
}

impl Patch {
    pub const COUNT: usize = 23;
    pub const PALM: [Self; 3] = [Self::InnerPalm, Self::OuterPalm, Self::Heel];

    pub const fn index(self) -> usize {
        match self {
            Self::Pad(finger, place) => 4 * finger as usize + place,
            Self::Flank(finger) => 4 * finger as usize + 3,
            Self::InnerPalm => 20,
            Self::OuterPalm => 21,
            Self::Heel => 22,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sample {
    /// Each mover's share of the bind position, with its weight as w. Their skinned sum is exactly
    /// on the skinned triangle.
    pub shares: Box<[(Mover, Vec4)]>,
    pub position: Vec3,
    pub joint: Joint,
    pub digit: Option<Finger>,
    /// Towards the bone, as deep as a thin wall is looked for.
    pub inwards: Vec3,
    /// The skin's inward normal.
    pub into_skin: Vec3,
    pub patch: Option<Patch>,
    /// One on the palm's side of the bone and minus one on its back.
    palmar: f32,
}

/// Dense samples that lie within `radius` of the first.
#[derive(Debug)]
pub(crate) struct Cluster {
    pub samples: Vec<Sample>,
    pub radius: f32,
}

/// Every vertex, and points about two units apart in between.
pub(super) fn dense(joint_skin: &JointSkin) -> Vec<Sample> {
    let mut taken = HashSet::new();
    let mut samples = Vec::new();
    let mut add = |corners: [&Vertex; 3], mix: Vec3, cell: f32| {
        let position: Vec3 = (0..3).map(|corner| corners[corner].position * mix[corner]).sum();
        let cell = if position.z > joint_skin.cuff() { 2.5 * cell } else { cell };
        let part = corners[mix.max_position()].weights[0].0.joint.finger();
        if taken.insert((
            (position / cell).to_array().map(|cells| cells.floor() as i32),
            cell.to_bits(),
            part,
        )) {
            samples.push(Sample::new(joint_skin, corners, mix, position));
        }
    };
    for triangle in &joint_skin.triangles {
        let corners = triangle.map(|corner| &joint_skin.vertices[corner as usize]);
        for corner in Vec3::AXES {
            add(corners, corner, 1.2);
        }
        lattice(corners.map(|vertex| vertex.position), 2.0).for_each(|mix| add(corners, mix, 1.9));
    }
    // Thinning keeps what comes first, and the palm's side matters most.
    samples.sort_by(|a, b| b.palmar.total_cmp(&a.palmar));
    samples
}

pub(super) fn clusters(dense: Vec<Sample>) -> Vec<Cluster> {
    let mut by_joint: [Vec<Cluster>; Joint::COUNT] = Default::default();
    for sample in dense {
        let clusters = &mut by_joint[sample.joint as usize];
        let holds = |cluster: &&mut Cluster| {
            cluster.samples[0].position.distance_squared(sample.position) < cluster.radius.powi(2)
        };
        let radius = if sample.palmar > -0.3 { 4.5 } else { 7.0 };
        match clusters.iter_mut().find(holds) {
            Some(cluster) => cluster.samples.push(sample),
            None => clusters.push(Cluster { samples: vec![sample], radius }),
        }
    }
    by_joint.into_iter().flatten().collect()
}

/// A few hundred samples to search with. Every patch keeps at least one.
pub(super) fn sparse(dense: &[Sample], cuff: f32) -> Vec<Sample> {
    let mut kept: Vec<Sample> = Vec::new();
    let patches = dense.iter().filter(|s| s.patch.is_some());
    let others = dense.iter().filter(|s| s.patch.is_none());
    for sample in patches.chain(others) {
        let spacing: f32 = match sample.patch {
            Some(Patch::Pad(_, 2)) => 6.0,
            Some(Patch::Pad(..) | Patch::Flank(_)) => 9.0,
            _ if sample.position.z > cuff => 26.0,
            _ if sample.palmar > -0.3 => 10.5,
            _ => 17.0,
        };
        let covers = |other: &Sample| {
            other.position.distance_squared(sample.position) < spacing * spacing
                && other.digit == sample.digit
                && (sample.patch.is_none() || other.patch == sample.patch)
                && other.inwards.dot(sample.inwards) > 0.0
        };
        if !kept.iter().any(covers) {
            kept.push(sample.clone());
        }
    }
    kept
}

impl Sample {
    fn new(joint_skin: &JointSkin, corners: [&Vertex; 3], mix: Vec3, position: Vec3) -> Self {
        let mut shares: Vec<(Mover, Vec4)> = Vec::new();
        for (vertex, mix) in corners.into_iter().zip(mix.to_array()) {
            for (mover, weight) in
                vertex.weights.iter().copied().filter(|(_, weight)| weight * mix > 0.0)
            {
                let share = vertex.position.extend(1.0) * weight * mix;
                match shares.iter_mut().find(|(known, _)| *known == mover) {
                    Some((_, sum)) => *sum += share,
                    None => shares.push((mover, share)),
                }
            }
        }
        let bone =
            joint_skin.owner(position, shares.iter().map(|(mover, share)| (*mover, share.w)));
        let inwards = bone.inwards(position);
        let outwards = joint_skin.rest[bone.joint as usize].rotation.conjugate()
            * -inwards.normalize_or_zero();
        let [a, b, c] = corners.map(|vertex| vertex.position);
        let into_skin =
            facing((b - a).cross(c - a).normalize_or(inwards.normalize_or_zero()), inwards);
        let patch = patch(joint_skin, bone, position, outwards);
        let palmar = if bone.digit.is_some() {
            -outwards.y
        } else {
            inwards.normalize_or_zero().y.max(-outwards.y)
        };
        Self {
            shares: shares.into(),
            position,
            joint: bone.joint,
            digit: bone.digit,
            inwards,
            into_skin,
            patch,
            palmar,
        }
    }
}

/// `outwards` points from the bone to the skin, in the bone's frame.
fn patch(joint_skin: &JointSkin, bone: &Bone, position: Vec3, outwards: Vec3) -> Option<Patch> {
    let [start, end] = bone.ends;
    let along = (position - start).dot(end - start) / start.distance_squared(end).max(1e-6);
    let under_knuckle = bone.digit != Some(Finger::Thumb) && along < 0.3 && position.z > -6.0;
    let Some(finger) = bone.digit.filter(|_| !under_knuckle) else {
        let in_palm = outwards.y < -0.7 && bone.joint.finger() != Some(Finger::Thumb);
        return match position.z {
            _ if !in_palm => None,
            ..26.0 if position.x < 0.0 => Some(Patch::InnerPalm),
            ..26.0 => Some(Patch::OuterPalm),
            ..58.0 if position.x > 0.0 => Some(Patch::Heel),
            _ => None,
        };
    };
    let place = joint_skin.place(bone);
    if place == 2 && outwards.y < -0.5 && along > 0.35
        || outwards.y < -0.6 && (0.3..0.85).contains(&along)
    {
        Some(Patch::Pad(finger, place))
    } else {
        (place > 0 && outwards.x < -0.7 && finger != Finger::Thumb).then_some(Patch::Flank(finger))
    }
}

impl JointSkin {
    /// Which of a digit's three bones this one plays. The last that a rig has is always the third.
    pub(super) fn place(&self, bone: &Bone) -> usize {
        let later = |other: &Bone| other.digit == bone.digit && other.joint > bone.joint;
        let place = bone
            .joint
            .finger()
            .and_then(|finger| finger.phalanges().iter().position(|&joint| joint == bone.joint));
        if self.bones.iter().any(later) { place.unwrap_or(0) } else { 2 }
    }
}
