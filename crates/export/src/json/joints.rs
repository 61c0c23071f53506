//! Joints under WebXR's names, and as a WebXR page wants them: each with its own place.

use glam::Quat;
use gripwright_model::Trs;
use gripwright_runtime::{Id, Joint, internal::Rigid};
use serde_json::{Map, Value};

use super::place;
use crate::{BakedHand, BakedLibrary, Clip};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    OpenXr,
    WebXr,
}

impl Spelling {
    pub(super) fn name(self) -> &'static str {
        ["openxr", "webxr"][self as usize]
    }

    /// WebXR has no palm, so that one keeps its name.
    pub(super) fn joint(self, joint: Joint) -> String {
        let (Self::WebXr, Some((finger, bone))) = (self, joint.name().split_once('_')) else {
            return joint.name().into();
        };
        let finger = match finger {
            "thumb" => "thumb".into(),
            "little" => "pinky-finger".into(),
            other => format!("{other}-finger"),
        };
        let phalanx = if matches!(bone, "metacarpal" | "tip") { "" } else { "phalanx-" };
        format!("{finger}-{phalanx}{bone}")
    }
}

/// Gives each hand of a pose, grip and layer WebXR's 25 joints in the palm frame.
pub fn add_played_joints(document: &mut Map<String, Value>, played: &BakedLibrary<'_>) {
    let add = |item: &mut Value| {
        let id = item["id"].as_str().and_then(|id| u32::from_str_radix(id, 16).ok());
        for hand in &played.hands {
            let Some(clip) = id.and_then(|id| hand.clip(Id(id))) else { continue };
            let (side, axes) = (hand.side.name(), joint_from_bone(hand, clip));
            item[side]["joints"] = joints(&clip.palm_from_joint, &axes);
            for (layer, own) in each(item.get_mut("layers")).zip(&clip.layers) {
                if layer[side].is_object() {
                    layer[side]["joints"] = joints(&own.palm_from_joint, &axes);
                }
            }
        }
    };
    each(document.get_mut("poses")).for_each(add);
    each(document.get_mut("props")).flat_map(|prop| each(prop.get_mut("grips"))).for_each(add);
}

fn each(list: Option<&mut Value>) -> impl Iterator<Item = &mut Value> {
    list.and_then(Value::as_array_mut).into_iter().flatten()
}

/// A bone with a WebXR name keeps its own axes, so that its model plays exactly. Those of WebXR's
/// generic hand are up to 24° from the ones that its joints' positions give.
fn joint_from_bone(hand: &BakedHand, clip: &Clip) -> [Quat; Joint::COUNT] {
    let skin = &hand.model.skin;
    let palm_from_node =
        skin.whole.world_from_nodes(clip.model_from_palm.inverse(), &clip.transforms);
    Joint::ALL.map(|joint| {
        let is_named = |&bone: &usize| skin.whole.nodes[bone].name == Spelling::WebXr.joint(joint);
        let bone = skin.map.bone(joint).filter(is_named).map(|bone| palm_from_node[bone]);
        bone.filter(|matrix| matrix.determinant() > 0.0).map_or(Quat::IDENTITY, |matrix| {
            clip.palm_from_joint[joint as usize].rotation.conjugate()
                * Trs::from_matrix(matrix).rotation
        })
    })
}

fn joints(palm_from_joint: &[Rigid; Joint::COUNT], axes: &[Quat; Joint::COUNT]) -> Value {
    let placed = |joint: Joint| {
        let Rigid { position, rotation } = palm_from_joint[joint as usize];
        let turned = Rigid::new(position, (rotation * axes[joint as usize]).normalize());
        (Spelling::WebXr.joint(joint), place(turned))
    };
    Joint::ALL.into_iter().filter(|&joint| joint != Joint::Palm).map(placed).collect()
}
