//! How a further rig's version of a grip is spelled in the file.

use gripwright_runtime::{Id, Side};
use serde::{Deserialize, Serialize};

use super::{
    fields::{id, is_default},
    records::HandRecord,
};
use crate::{Grip, RigVersion, VersionHand, grip::only_fingers};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct VersionRecord {
    #[serde(with = "id")]
    rig: Id,
    source: SourceRecord,
    #[serde(default, skip_serializing_if = "is_default")]
    linked: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<HandRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<HandRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layers: Vec<LayerRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerRecord {
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<HandRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<HandRecord>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SourceRecord {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<Checksum>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<Checksum>,
}

#[derive(Serialize, Deserialize)]
struct Checksum(#[serde(with = "id")] Id);

impl VersionRecord {
    pub fn of(grip: &Grip, version: &RigVersion) -> Self {
        let hands = version.hands.each_ref().map(Option::as_ref);
        let layers = grip.layers.iter().filter_map(|layer| {
            let [left, right] = hands.map(|hand| {
                Some(HandRecord::of_layer(hand?.layer(layer.id)?, layer.layer.fingers))
            });
            let is_corrected = left.is_some() || right.is_some();
            is_corrected.then(|| LayerRecord { name: layer.name.clone(), left, right })
        });
        let [left, right] = hands.map(|hand| Some(HandRecord::of_placed(&hand?.placed)));
        let [left_source, right_source] = version.sources.map(|source| source.map(Checksum));
        Self {
            rig: version.rig,
            source: SourceRecord { left: left_source, right: right_source },
            linked: version.is_linked,
            left,
            right,
            layers: layers.collect(),
        }
    }

    /// The grip must have its hands and its layers.
    pub fn add_to(self, grip: &mut Grip) -> Result<(), String> {
        let rig = self.rig;
        if grip.version(rig).is_some() {
            return Err(format!("the rig \"{rig}\" has two versions"));
        }
        let mut hands = [None, None];
        for (side, record) in Side::ALL.into_iter().zip([self.left, self.right]) {
            let Some(record) = record else { continue };
            let hand = record.hand()?;
            if !grip.sides.has(side) || hand.surface.is_some() {
                return Err(format!(
                    "the version for \"{rig}\" can have a \"{side}\" hand only if the grip has, and no \"surface\""
                ));
            }
            hands[side as usize] = Some(VersionHand { placed: hand.placed, layers: Vec::new() });
        }
        for LayerRecord { name, left, right } in self.layers {
            let layer = grip.layers.iter().find(|layer| layer.name == name).ok_or_else(|| {
                format!("the version for \"{rig}\" names {name:?}, which is not among \"layers\"")
            })?;
            for (hand, record) in hands.iter_mut().zip([left, right]) {
                let Some(record) = record else { continue };
                let hand = hand.as_mut().filter(|hand| hand.layer(layer.id).is_none());
                let hand = hand.ok_or_else(|| {
                    format!("the version for \"{rig}\" can have the layer {name:?} once for each of its hands")
                })?;
                hand.layers
                    .push((layer.id, only_fingers(&record.hand_pose(), layer.layer.fingers)));
            }
        }
        let sources = [self.source.left, self.source.right].map(|source| source.map(|sum| sum.0));
        grip.versions.push(RigVersion { rig, sources, is_linked: self.linked, hands });
        Ok(())
    }
}
