//! Spheres that fill the hand: quick to place, and what keeps fingers out of each other.

use glam::Vec3;
use gripwright_runtime::{Finger, Joint, internal::Rigid};

use super::joint_skin::{Bone, JointSkin};
use super::samples::Sample;

#[derive(Clone, Copy, Debug)]
pub(crate) struct CollisionSphere {
    pub joint: Joint,
    /// In the joint's frame.
    pub centre: Vec3,
    pub radius: f32,
    /// The digit and which of its three bones this is on. The palm's balls have none.
    pub on: Option<(Finger, usize)>,
}

/// Two balls that must stay `apart`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pair {
    pub balls: [usize; 2],
    pub apart: f32,
}

/// Two balls a bone, each lying against the skin on the palm's side.
pub(super) fn balls(joint_skin: &JointSkin, dense: &[Sample]) -> Vec<CollisionSphere> {
    let mut balls = Vec::new();
    for bone in &joint_skin.bones[1..] {
        let on = bone.digit.map(|finger| (finger, joint_skin.place(bone)));
        let places = match on {
            Some((_, 2)) => [0.25, 1.0],
            Some((_, 0)) => [0.55, 0.95],
            Some(_) => [0.35, 0.85],
            None => [0.4, 0.75],
        };
        balls.extend(places.map(|along| {
            let (centre, radius) = fill(joint_skin, dense, bone, along);
            CollisionSphere { joint: bone.joint, centre, radius, on }
        }));
    }
    balls
}

fn fill(joint_skin: &JointSkin, dense: &[Sample], bone: &Bone, along: f32) -> (Vec3, f32) {
    let joint_from_hand = joint_skin.rest[bone.joint as usize].inverse();
    let on_bone = joint_from_hand * bone.ends[0].lerp(bone.ends[1], along);
    let half_width = if bone.digit.is_some() { 16.0 } else { 6.0 };
    let slice = (dense.iter().filter(|sample| sample.digit == bone.digit))
        .map(|sample| joint_from_hand * sample.position - on_bone)
        .filter(|offset| {
            offset.z.abs() < 2.5 && offset.x.abs() < half_width && offset.y.abs() < 26.0
        });
    let (min, max) =
        slice.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(a, b), p| (a.min(p), b.max(p)));
    let size = max - min;
    match bone.digit {
        _ if size.y < 6.0 || bone.joint == Joint::ThumbMetacarpal && bone.digit.is_none() => {
            (on_bone, if bone.digit.is_some() { 7.5 } else { 11.0 })
        }
        Some(_) => {
            let radius = (size.y.min(1.1 * size.x) / 2.0).clamp(3.0, 13.0);
            (on_bone + Vec3::new(min.x.midpoint(max.x), min.y + radius, 0.0), radius)
        }
        None => {
            let radius = (size.y / 2.0).min(12.0);
            (on_bone + Vec3::Y * (min.y + radius), radius)
        }
    }
}

/// The balls that can meet. Those that overlap with the fingers straight may stay that close.
pub(super) fn pairs(balls: &[CollisionSphere], straight: &[Rigid; Joint::COUNT]) -> Vec<Pair> {
    let firmness = |a: &CollisionSphere, b: &CollisionSphere| match (a.on, b.on) {
        (Some((Finger::Thumb, _)), Some((finger, _))) if finger != Finger::Thumb => Some(1.0),
        (Some((joint, place)), Some((other, other_place)))
            if other as usize == joint as usize + 1 && place.abs_diff(other_place) < 2 =>
        {
            Some(if place == 0 || other_place == 0 { 0.88 } else { 1.0 })
        }
        (Some((finger, 2)), None) if finger != Finger::Thumb => Some(0.95),
        _ => None,
    };
    let centre = |ball: &CollisionSphere| straight[ball.joint as usize] * ball.centre;
    let mut pairs = Vec::new();
    for (first, a) in balls.iter().enumerate() {
        for (second, b) in balls.iter().enumerate() {
            pairs.extend(firmness(a, b).map(|firmness| Pair {
                balls: [first, second],
                apart: (firmness * (a.radius + b.radius)).min(centre(a).distance(centre(b))),
            }));
        }
    }
    pairs
}
