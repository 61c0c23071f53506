//! The library's hand models.

use gripwright_runtime::{Id, Joint, Side, internal::Helper};
use serde::{Deserialize, Serialize};

use crate::{ModelRef, format::fields};

/// A pair of hands. At least one side has a model, and a side with none is the other reflected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rig {
    #[serde(with = "fields::id")]
    pub id: Id,
    #[serde(deserialize_with = "fields::name")]
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub left: Option<RigHand>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub right: Option<RigHand>,
}

/// A bone's name for each joint.
pub type BoneNames = [Option<String>; Joint::COUNT];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RigHand {
    pub model: ModelRef,
    /// Metres in one unit of the file.
    #[serde(default = "fields::one", deserialize_with = "fields::positive")]
    pub scale: f32,
    #[serde(default, deserialize_with = "fields::finite")]
    pub thumb_roll_deg: f32,
    /// The author's map. Without it, the hand is found in the model.
    #[serde(default, skip_serializing_if = "Option::is_none", with = "fields::bones")]
    pub bones: Option<Box<BoneNames>>,
    /// Bones that follow a joint by a weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty", with = "crate::format::helpers")]
    pub helpers: Vec<Helper>,
    /// As a [`Prop`](crate::Prop)'s.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken_back: Vec<String>,
}

impl RigHand {
    pub fn new(model: ModelRef) -> Self {
        Self {
            model,
            scale: 1.0,
            thumb_roll_deg: 0.0,
            bones: None,
            helpers: Vec::new(),
            left_out: Vec::new(),
            taken_back: Vec::new(),
        }
    }
}

impl Rig {
    /// A rig that gets its id when it is added to a library.
    pub fn new(name: &str, [left, right]: [Option<RigHand>; 2]) -> Self {
        Self { id: Id(0), name: name.into(), left, right }
    }

    /// Gripwright's own hands.
    pub fn builtin() -> Self {
        Self::new(
            "Gripwright",
            Side::ALL.map(|side| Some(RigHand::new(ModelRef::Builtin(format!("hand-{side}@1"))))),
        )
    }

    pub fn hand(&self, side: Side) -> Option<&RigHand> {
        [&self.left, &self.right][side as usize].as_ref()
    }

    pub fn hand_mut(&mut self, side: Side) -> &mut Option<RigHand> {
        match side {
            Side::Left => &mut self.left,
            Side::Right => &mut self.right,
        }
    }

    /// The model that plays `side`, and the side that it really is.
    pub fn playing(&self, side: Side) -> Option<(Side, &RigHand)> {
        [side, side.other()].into_iter().find_map(|side| Some((side, self.hand(side)?)))
    }
}
