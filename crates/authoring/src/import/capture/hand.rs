//! One captured hand: its joints by name, in order, or as SteamVR's bones.

use glam::Vec3;
use gripwright_runtime::{Finger, Joint, internal::Rigid};
use serde_json::Value;

use super::joint::{self, Place};

type Places = [Option<Place>; Joint::COUNT];

/// Fewer joints than this are not taken for a hand. More are, so that a missing one is named.
const MIN_NAMED_JOINTS: usize = 12;
/// A root, the wrist and fingers in OpenXR's order, and five markers.
const STEAMVR_BONES: usize = 31;

#[derive(Clone, Copy)]
pub(super) struct Captured {
    /// In the file's unit. The palm is a copy of the wrist.
    pub joints: [Rigid; Joint::COUNT],
    /// Without them the rotations are identities.
    pub has_rotations: bool,
    /// SteamVR stores a left pose on a right hand too.
    pub is_right: bool,
}

impl Captured {
    pub fn is_in(value: &Value) -> bool {
        places(value).is_some()
    }

    pub fn read(value: &Value) -> Result<Self, String> {
        let mut places = places(value).unwrap_or_default();
        places[Joint::Palm as usize] = places[Joint::Wrist as usize];
        let mut captured = Self {
            joints: [Rigid::IDENTITY; Joint::COUNT],
            has_rotations: true,
            is_right: steamvr(value).is_some(),
        };
        for joint in Joint::ALL.into_iter().rev() {
            let place = places[joint as usize].filter(|place| place.position.is_finite());
            let place =
                place.ok_or_else(|| format!("the joint {} has no position", joint.name()))?;
            captured.joints[joint as usize] =
                Rigid::new(place.position, place.rotation.unwrap_or_default());
            captured.has_rotations &= place.rotation.is_some();
        }
        Ok(captured)
    }

    pub fn at(&self, joint: Joint) -> Vec3 {
        self.joints[joint as usize].position
    }

    /// The hand, if each joint was given against the one before it.
    #[must_use]
    pub fn chained(mut self) -> Self {
        for finger in Finger::ALL {
            let mut before = self.joints[Joint::Wrist as usize];
            for &joint in finger.joints() {
                before = before * self.joints[joint as usize];
                self.joints[joint as usize] = before;
            }
        }
        self
    }

    /// The hand, if it was given in Unity's left-handed axes, which have Z the other way.
    #[must_use]
    pub fn unflipped(self) -> Self {
        let flip = |Rigid { position, rotation: q }| {
            Rigid::new(
                position * Vec3::new(1.0, 1.0, -1.0),
                glam::Quat::from_xyzw(-q.x, -q.y, q.z, q.w),
            )
        };
        Self { joints: self.joints.map(flip), ..self }
    }
}

fn places(value: &Value) -> Option<Places> {
    by_name(value).or_else(|| steamvr(value)).or_else(|| in_order(listed(value)?))
}

fn by_name(value: &Value) -> Option<Places> {
    let keyed = value.as_object().into_iter().flatten().map(|(key, it)| (key.as_str(), it));
    let labelled = value.as_array().into_iter().flatten().filter_map(|item| {
        let mut names = joint::members(item, &["name", "joint", "jointName", "joint_name", "id"]);
        Some((names.find_map(Value::as_str)?, item))
    });
    let mut places = Places::default();
    let mut named = [false; Joint::COUNT];
    for (joint, item) in
        keyed.chain(labelled).filter_map(|(name, it)| Some((joint::named(name)?, it)))
    {
        places[joint as usize] = Place::of(item);
        named[joint as usize] = true;
    }
    // A list of radii has the names too, and so have a library's angles, but for the wrist's.
    let is_hand = named.iter().filter(|&&named| named).count() >= MIN_NAMED_JOINTS;
    (is_hand && named[Joint::Wrist as usize] && places.iter().any(Option::is_some))
        .then_some(places)
}

/// A list of joints, one run of all their numbers, or a list each of positions and rotations.
fn listed(value: &Value) -> Option<Vec<Option<Place>>> {
    if let Some(positions) =
        joint::members(value, &["positions", "jointPositions", "joint_positions"]).next()
    {
        let keys =
            ["orientations", "rotations", "quaternions", "jointOrientations", "jointRotations"];
        let rotations = rows(joint::members(value, &keys).next()?, 4)?;
        let positions = rows(positions, 3).filter(|it| it.len() == rotations.len())?;
        let both = positions.into_iter().zip(rotations);
        return Some(
            both.map(|(at, turn)| Place::from_numbers(&[at.get(..3)?, &turn].concat())).collect(),
        );
    }
    if let Some(numbers) = joint::numbers(value) {
        let width = [16, 8, 7, 3]
            .into_iter()
            .find(|width| [25 * width, 26 * width].contains(&numbers.len()))?;
        return Some(numbers.chunks(width).map(Place::from_numbers).collect());
    }
    let items = value.as_array().filter(|items| matches!(items.len(), 25 | 26))?;
    // A recording of 25 frames is as long, and each frame may have a place of its own.
    let is_frame =
        |item: &Value| item.as_object().into_iter().flatten().any(|(_, it)| Captured::is_in(it));
    let places: Vec<_> = items.iter().map(Place::of).collect();
    (places.iter().flatten().count() >= MIN_NAMED_JOINTS && !items.iter().any(is_frame))
        .then_some(places)
}

fn rows(value: &Value, width: usize) -> Option<Vec<Vec<f32>>> {
    let each = value.as_array().and_then(|rows| rows.iter().map(joint::numbers).collect());
    each.or_else(|| Some(joint::numbers(value)?.chunks(width).map(<[f32]>::to_vec).collect()))
}

/// WebXR's order is OpenXR's without the palm.
fn in_order(mut places: Vec<Option<Place>>) -> Option<Places> {
    if places.len() + 1 == Joint::COUNT {
        places.insert(0, None);
    }
    places.try_into().ok()
}

/// A pose of SteamVR's Unity plugin. Its bones have axes of their own, so only positions are kept.
fn steamvr(value: &Value) -> Option<Places> {
    let [positions, rotations] = ["bonePositions", "boneRotations"]
        .map(|key| value[key].as_array().filter(|bones| bones.len() == STEAMVR_BONES));
    let local = positions?.iter().zip(rotations?).take(Joint::COUNT).map(|(at, turn)| {
        Some(Rigid::new(joint::position(at)?, joint::rotation(turn).unwrap_or_default()))
    });
    let joints = local.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    let hand = Captured { joints, has_rotations: true, is_right: true }.chained().unflipped();
    Some(hand.joints.map(|joint| Some(Place { position: joint.position, rotation: None })))
}
