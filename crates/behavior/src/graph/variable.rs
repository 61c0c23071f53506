//! Variables, and the controls that they are bound to.

use serde::{Deserialize, Serialize};

use super::is_default;
pub use crate::input::{PadControl, XrControl};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Variable {
    pub name: String,
    pub range: [f32; 2],
    #[serde(default, skip_serializing_if = "is_default")]
    pub initial: f32,
    /// The one that is furthest from rest sets the value.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub bindings: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Binding {
    pub source: Source,
    #[serde(default, skip_serializing_if = "is_default")]
    pub invert: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub dead_zone: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Source {
    /// The controller of the hand that plays the behaviour.
    Hand(XrControl),
    Left(XrControl),
    Right(XrControl),
    Gamepad(PadControl),
    /// A key's name, such as `W` or `Space`.
    Key(String),
    /// The first key gives −1 and the second 1.
    Keys([String; 2]),
}
