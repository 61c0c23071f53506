//! Recognises a game's skeleton as one of the rigs that a pack lists.

use alloc::{string::String, vec::Vec};

use glam::{Mat4, Vec3};

use super::{BindError, BindOptions, Rig, joint_points};
use crate::{
    Finger, Id, Joint, Side, Skeleton, detect::find_hands, pack::RigEntry, skeleton::HandMap,
};

/// How far a bone's length may be off in a rig that is recognised, in metres.
const SAME_LENGTH: f32 = 0.0005;
/// Matches that differ by less than this many metres are equally good.
const ROUNDING: f32 = 0.000_02;

/// One hand of a rig, as a pack lists it.
#[derive(Clone, Debug, PartialEq)]
pub struct PackedHand {
    /// The name of each joint's bone.
    pub bones: [Option<String>; Joint::COUNT],
    /// Metres from each joint to the one before it, or zero.
    pub lengths: [f32; Joint::COUNT],
    /// How far the fingers hang on the palm's side. A reflected twin with the same names has the
    /// opposite sign.
    pub handedness: f32,
    /// The author's corrections, and the fingertips.
    pub tuning: BindOptions,
}

impl Rig {
    /// What a pack must carry to bind this hand in the same way.
    pub fn listed(&self, skeleton: &Skeleton) -> PackedHand {
        PackedHand {
            bones: self.map.bones.map(|bone| bone.map(|bone| skeleton.names[bone].clone())),
            lengths: lengths(skeleton, &self.map).map(|length| length * self.tuning.scale),
            handedness: self.handedness(),
            tuning: self.tuning.clone(),
        }
    }

    fn handedness(&self) -> f32 {
        let mapped = Finger::ALL
            .iter()
            .flat_map(|finger| finger.phalanges())
            .filter(|&joint| self.anatomy.has(joint));
        -mapped.map(|joint| self.anatomy.rest[joint as usize].position.y).sum::<f32>()
            / self.anatomy.length()
    }
}

fn lengths(skeleton: &Skeleton, map: &HandMap) -> [f32; Joint::COUNT] {
    let points = joint_points(map, Mat4::IDENTITY, &skeleton.model_from_bone);
    let mut lengths = [0.0; Joint::COUNT];
    for finger in Finger::ALL {
        let mut before: Option<Vec3> = points[Joint::Wrist as usize];
        for &joint in finger.joints() {
            if let Some(point) = points[joint as usize] {
                lengths[joint as usize] =
                    before.replace(point).map_or(0.0, |before| before.distance(point));
            }
        }
    }
    lengths
}

/// The map whose bones have these names, or the first name that no bone has. Where bones share a
/// name, each plays one joint, and the one in `found` on that side wins.
pub fn map_by_names<'a>(
    skeleton: &Skeleton,
    side: Side,
    names: &'a [Option<String>; Joint::COUNT],
    found: &[HandMap],
) -> Result<HandMap, &'a str> {
    let mut map = HandMap { side, bones: [None; Joint::COUNT] };
    let found = || found.iter().filter(|hand| hand.side == side);
    for (joint, name) in names.iter().enumerate() {
        let Some(name) = name else { continue };
        let at_joint = found().filter_map(|hand| hand.bones[joint]);
        let in_hand = found().flat_map(|hand| hand.bones).flatten();
        let named = at_joint
            .chain(in_hand)
            .chain(0..skeleton.len())
            .filter(|&bone| skeleton.names[bone] == *name);
        let bone = named.min_by_key(|&bone| map.bones.contains(&Some(bone)));
        map.bones[joint] = Some(bone.ok_or(name.as_str())?);
    }
    Ok(map)
}

/// One way to take a skeleton for a listed hand.
struct Match<'a> {
    rig: Id,
    listed: &'a PackedHand,
    listed_side: Side,
    map: HandMap,
    by_name: bool,
    scale: f32,
    /// The worst difference in a bone's length, in metres.
    error: f32,
}

impl Match<'_> {
    fn bind(self, skeleton: &Skeleton) -> Result<Rig, BindError> {
        let mut tuning = BindOptions { scale: self.scale, ..self.listed.tuning.clone() };
        if !self.by_name && self.map.side != self.listed_side {
            // They name bones of the other hand, which a body has too.
            tuning.helpers.clear();
        }
        let rig = Rig::bind(skeleton, self.map, tuning)?;
        if self.by_name && rig.handedness() * self.listed.handedness < -1e-4 {
            return Rig::bind(
                skeleton,
                HandMap { side: rig.map.side.other(), ..rig.map },
                rig.tuning,
            );
        }
        Ok(rig)
    }
}

/// Binds the hand that will play `side`, and says which listed rig it is. With an id, that rig is
/// taken whatever its bones measure.
pub(crate) fn recognise(
    rigs: &[RigEntry],
    skeleton: &Skeleton,
    side: Side,
    id: Option<Id>,
) -> Result<(Rig, Option<Id>), BindError> {
    if let Some(id) = id.filter(|&id| rigs.iter().all(|rig| rig.id != id)) {
        return Err(BindError::UnknownRig(id));
    }
    let found = find_hands(skeleton);
    let found_hand = found.iter().find(|hand| hand.side == side);
    let detected = found_hand.or(found.first());

    let mut matches = Vec::new();
    for rig in rigs.iter().filter(|rig| id.is_none_or(|id| id == rig.id)) {
        for listed_side in Side::ALL {
            let Some(listed) = &rig.hands[listed_side as usize] else { continue };
            // A body's other hand must not stand in for one that the body has.
            let named =
                map_by_names(skeleton, listed_side, &listed.bones, &found).ok().filter(|map| {
                    listed_side == side
                        || found_hand.is_none_or(|listed| share_fingers(listed, map))
                });
            // Engines rename bones as they import them, so the hand that was found is tried as well.
            for (map, by_name) in [(named, true), (detected.cloned(), false)] {
                let Some(map) = map else { continue };
                let (scale, error) = nearest_scale(&lengths(skeleton, &map), listed);
                let error = if id.is_some() { 0.0 } else { error };
                matches.push(Match {
                    rig: rig.id,
                    listed,
                    listed_side,
                    map,
                    by_name,
                    scale,
                    error,
                });
            }
        }
    }
    let best = matches.into_iter().filter(|found| found.error <= SAME_LENGTH).min_by_key(|found| {
        ((found.error / ROUNDING) as u32, !found.by_name, found.listed_side != side)
    });
    match best {
        Some(best) => {
            let rig = best.rig;
            Ok((best.bind(skeleton)?, Some(rig)))
        }
        None => Ok((
            Rig::bind(
                skeleton,
                detected.ok_or(BindError::NoHand)?.clone(),
                BindOptions::default(),
            )?,
            id,
        )),
    }
}

fn share_fingers(a: &HandMap, b: &HandMap) -> bool {
    a.bones[Joint::ThumbMetacarpal as usize..]
        .iter()
        .any(|bone| bone.is_some() && b.bones.contains(bone))
}

/// A game may or may not have applied the library's correction of size already. Gives the scale
/// that suits its skeleton, and the worst difference in a bone's length.
fn nearest_scale(lengths: &[f32; Joint::COUNT], listed: &PackedHand) -> (f32, f32) {
    let [as_listed, applied] = [listed.tuning.scale, 1.0].map(|scale| {
        let errors = lengths
            .iter()
            .zip(listed.lengths)
            .map(|(length, listed)| (length * scale - listed).abs());
        (scale, errors.fold(0.0, f32::max))
    });
    if applied.1 < as_listed.1 { applied } else { as_listed }
}
