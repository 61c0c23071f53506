//! A behaviour that is ready to be played.

use std::sync::Arc;

use gripwright_runtime::{Id, Pack};
use serde::{Deserialize, Serialize};

use crate::{
    graph::{Graph, id},
    script::Script,
};

/// When a hand plays a behaviour. A character names its own, in
/// [`Character::behavior`](crate::Character::behavior).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PlaysOn {
    /// Only when the game starts it.
    #[default]
    Nothing,
    /// While it holds nothing.
    FreeHand,
    /// While it holds the grip with this id.
    Grip(
        #[serde(with = "id")]
        #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
        Id,
    ),
}

/// All that a pack says of a behaviour.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
#[allow(missing_docs)]
pub struct BehaviorData {
    #[serde(with = "id")]
    #[cfg_attr(feature = "schemars", schemars(with = "String", pattern("^[0-9a-f]{8}$")))]
    pub id: Id,
    pub name: String,
    pub plays_on: PlaysOn,
    pub graph: Graph,
    pub script: Option<Script>,
}

/// A graph and its script, for any number of [`Player`](crate::Player)s. Clones share their contents.
#[derive(Clone, Debug, PartialEq)]
pub struct Behavior {
    pub(crate) data: Arc<BehaviorData>,
    /// It has the poses and grips that the graph names.
    pub(crate) pack: Pack,
}

impl Behavior {
    /// The behaviour's id.
    pub fn id(&self) -> Id {
        self.data.id
    }

    /// The behaviour's name.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// When its author meant a hand to play it.
    pub fn plays_on(&self) -> PlaysOn {
        self.data.plays_on
    }
}

/// A behaviour that takes its poses and grips from `pack`.
pub fn behavior(pack: &Pack, data: impl Into<Arc<BehaviorData>>) -> Behavior {
    Behavior { data: data.into(), pack: pack.clone() }
}

/// What a behaviour was made from.
pub fn behavior_data(behavior: &Behavior) -> &Arc<BehaviorData> {
    &behavior.data
}
