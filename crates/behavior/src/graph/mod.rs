//! A behaviour as its author wrote it. Libraries and packs spell it the same way.
#![allow(missing_docs)]

mod check;
mod edit;
mod variable;

use std::collections::BTreeMap;

pub use check::*;
use gripwright_runtime::Id;
use serde::{Deserialize, Serialize};
pub use variable::*;

/// How many nodes may lie within one another, the root included.
pub const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Graph {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Variable>,
    pub root: Node,
}

/// A state, or a selector's child.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Node {
    /// No other node of the graph has it.
    pub name: String,
    /// Where the editor draws it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at: [i32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub plays: Plays,
    #[serde(default, skip_serializing_if = "is_default")]
    pub callbacks: Callbacks,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Plays {
    /// The bones stay as they would be with no behaviour.
    #[default]
    Nothing,
    /// A free pose. A hand that holds a prop keeps hold of it, and only these fingers change.
    Pose {
        #[serde(with = "id")]
        #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
        id: Id,
        /// From the thumb.
        fingers: [bool; 5],
    },
    Grip {
        #[serde(with = "id")]
        #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
        id: Id,
        /// By name. A layer that is not listed follows its own control.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        layers: BTreeMap<String, Amount>,
    },
    Clip(ClipPlay),
    Selector(Selector),
    Machine(Machine),
}

/// A number, or a variable's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(untagged)]
pub enum Amount {
    Number(f32),
    Variable(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct ClipPlay {
    pub name: String,
    pub speed: Amount,
    pub loops: bool,
    /// Fired when the clip reaches its end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub end_event: Option<String>,
}

/// Plays the child whose index is nearest to a variable's value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Selector {
    pub variable: String,
    /// Whether it chooses only as it is entered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub once: bool,
    pub blend_s: f32,
    pub children: Vec<Node>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Machine {
    /// It starts in the first.
    pub states: Vec<Node>,
    /// The first that applies is taken.
    #[serde(default)]
    pub transitions: Vec<Transition>,
    /// Where the editor draws the start of the transitions from any state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub any_at: Option<[i32; 2]>,
}

/// It applies when its event, if it has one, is fired while all of its conditions hold.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Transition {
    /// `None` is any other state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    pub to: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<Condition>,
    pub blend_s: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Condition {
    pub variable: String,
    pub is: Comparison,
    pub value: f32,
    /// How long it must have been so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub for_s: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Comparison {
    Above,
    Below,
}

/// The names of the script's functions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Callbacks {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pre_update: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generate: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<String>,
}

impl Callbacks {
    /// In the order of the fields.
    pub fn all(&self) -> [Option<&str>; 4] {
        [&self.enter, &self.pre_update, &self.generate, &self.exit].map(Option::as_deref)
    }
}

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// An id as eight hexadecimal digits.
pub mod id {
    use gripwright_runtime::Id;
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(id: &Id, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(id)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Id, D::Error> {
        let text = String::deserialize(input)?;
        let invalid =
            |_| Error::custom(format!("expected an id of eight hexadecimal digits, not {text:?}"));
        u32::from_str_radix(&text, 16).map(Id).map_err(invalid)
    }
}
