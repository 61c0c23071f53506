//! Turns captured joints into a pose and a place, once their axes, unit and side are known.

use glam::Vec3;
use gripwright_library::{AuthoredHold, AuthoredPose};
use gripwright_posing::JointAngles;
use gripwright_runtime::{
    Finger, Joint, Side, Skeleton,
    internal::{BindOptions, HandMap, Rig, Rigid, TipHint, TrackedHand},
};

use super::hand::Captured;

/// From the wrist to the middle knuckle of an adult, in metres.
const PALM: f32 = 0.09;
/// The radius of a tracked fingertip on such a hand. Its joint is at the centre.
const TIP_RADIUS: f32 = 0.0063;

const NO_HAND: &str = "its joints do not lie as a hand's do";
const OTHER_AXES: &str =
    "Its rotations are not in OpenXR's or Unity's joint axes, so only the positions are read.";
const OTHER_SIDE: &str = "A hand is the mirror image of the side that it is listed under.";

pub(super) struct Read {
    pub side: Side,
    pub placed: AuthoredHold,
    pub note: Option<&'static str>,
}

/// `label` is the side that the file gives. Otherwise the joints say.
pub(super) fn read(captured: &Captured, label: Option<Side>) -> Result<Read, String> {
    let readings = [*captured, captured.chained()].map(|hand| [hand, hand.unflipped()]);
    let mut readings = readings.into_iter().flatten().filter(|_| captured.has_rotations);
    let (side, placed, note) = match readings.find(|hand| is_hand(hand) && has_openxr_axes(hand)) {
        Some(hand) => {
            let side = side_by_axes(&hand);
            (side, placed(&hand, side), label.filter(|&label| label != side).map(|_| OTHER_SIDE))
        }
        None if is_hand(captured) => {
            let hand = Captured { has_rotations: false, ..*captured };
            let side = if hand.is_right { Side::Right } else { side_by_strain(&hand, label) };
            // With no axes to tell by, a hand of the other side is taken for Unity's.
            let (hand, side) = match label {
                Some(label) if label != side => (hand.unflipped(), label),
                _ => (hand, side),
            };
            (side, placed(&hand, side), captured.has_rotations.then_some(OTHER_AXES))
        }
        None => return Err(NO_HAND.into()),
    };
    Ok(Read { side: label.unwrap_or(side), placed: placed.ok_or(NO_HAND)?, note })
}

/// Each phalanx's joint, and the way from it to the next.
fn phalanges(hand: &Captured) -> impl Iterator<Item = (Joint, Vec3)> {
    let joints = Finger::ALL.into_iter().flat_map(Finger::phalanges);
    joints.map(|joint| (joint, hand.at(Joint::ALL[joint as usize + 1]) - hand.at(joint)))
}

fn palm_length(hand: &Captured) -> f32 {
    hand.at(Joint::Wrist).distance(hand.at(Joint::MiddleProximal))
}

/// An untracked hand is all zeros, and joints in another order are at odd distances.
fn is_hand(hand: &Captured) -> bool {
    let within = |way: Vec3, low, high| (low..high).contains(&(way.length() / palm_length(hand)));
    let knuckles = Finger::ALL.map(|finger| hand.at(finger.phalanges()[0]));
    phalanges(hand).all(|(_, way)| within(way, 0.05, 0.9))
        && knuckles[1..].iter().all(|&knuckle| within(knuckle - hand.at(Joint::Wrist), 0.6, 1.3))
        && knuckles[1..].windows(2).all(|pair| within(pair[1] - pair[0], 0.08, 0.5))
}

/// Whether each bone runs along its −Z, and the knuckles lie along the X of the wrist and of the
/// middle finger.
fn has_openxr_axes(hand: &Captured) -> bool {
    let along = |joint: Joint, axis: Vec3, way: Vec3| {
        (hand.joints[joint as usize].rotation * axis).dot(way.normalize_or_zero())
    };
    let [wrist, middle] =
        [Joint::Wrist, Joint::MiddleProximal].map(|it| along(it, Vec3::X, across(hand)));
    phalanges(hand).all(|(joint, way)| along(joint, Vec3::NEG_Z, way) > 0.85)
        && wrist * middle > 0.5
}

fn across(hand: &Captured) -> Vec3 {
    hand.at(Joint::LittleProximal) - hand.at(Joint::IndexProximal)
}

fn side_by_axes(hand: &Captured) -> Side {
    let x = hand.joints[Joint::Wrist as usize].rotation * Vec3::X;
    if x.dot(across(hand)) > 0.0 { Side::Right } else { Side::Left }
}

/// Read as the wrong side, a hand bends backwards. A flat one hardly shows it, so the label counts.
fn side_by_strain(hand: &Captured, label: Option<Side>) -> Side {
    let backwards = |side| {
        let shape =
            placed(hand, side).map_or(JointAngles::default(), |placed| placed.hand_pose.shape);
        let fingers = Finger::ALL[1..].iter().flat_map(|finger| finger.phalanges());
        let bends = fingers.chain([Joint::ThumbMetacarpal]).map(|joint| shape.angles(joint)[0]);
        -bends.sum::<f32>() - if label == Some(side) { 100.0 } else { 0.0 }
    };
    if backwards(Side::Left) < backwards(Side::Right) { Side::Left } else { Side::Right }
}

/// The capture is also bound as a rig of its own. That tells which of its fingertips touch, and gives
/// bare positions the twist that a rig would have.
fn placed(hand: &Captured, side: Side) -> Option<AuthoredHold> {
    let size_error = |unit: &f32| (unit * palm_length(hand) / PALM).ln().abs();
    let scale =
        [1.0, 0.01, 0.001].into_iter().min_by(|a, b| size_error(a).total_cmp(&size_error(b)))?;
    let joints = hand.joints.map(|joint| Rigid::new(joint.position * scale, joint.rotation));
    let rig = rig_of(&joints, side, TIP_RADIUS * scale * palm_length(hand) / PALM)?;
    let tracked = TrackedHand::read(side, &joints.map(Rigid::transform))?;
    let mut pose = if hand.has_rotations { tracked.pose } else { rig.bind_pose() };
    rig.anatomy().find_contacts(&mut pose);
    let hand_pose = AuthoredPose::from_pose(&pose);
    let placed = AuthoredHold::capture(hand_pose.shape, tracked.world_from_palm, rig.anatomy());
    Some(AuthoredHold { hand_pose, ..placed }).filter(AuthoredHold::is_valid)
}

fn rig_of(joints: &[Rigid; Joint::COUNT], side: Side, radius: f32) -> Option<Rig> {
    let mut skeleton = Skeleton::new();
    for (joint, frame) in Joint::ALL.into_iter().zip(joints) {
        skeleton.add_bone(joint.name(), None, frame.matrix().to_cols_array());
    }
    let bones = Joint::ALL.map(|joint| (joint != Joint::Palm).then_some(joint as usize));
    let bind = |tips| {
        Rig::bind(
            &skeleton,
            HandMap { side, bones },
            BindOptions { tips, ..BindOptions::default() },
        )
        .ok()
    };
    let rest = bind([None; 5])?.anatomy().rest();
    bind(Finger::ALL.map(|finger| {
        let pad = rest[finger.tip()].position - rest[finger.phalanges()[2]].position;
        Some(TipHint { end: pad + pad.normalize_or_zero() * radius, pad, radius, outline: None })
    }))
}
