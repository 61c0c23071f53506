//! How a game refers to a prop, grip or pose.

use std::fmt;

use bevy::prelude::*;
use gripwright_runtime::Id;

/// A prop, grip or pose of the pack. Wherever one is asked for, pass a string or an [`Id`].
#[derive(Reflect, Clone, Debug, PartialEq, Eq, Hash)]
#[type_path = "gripwright_bevy"]
pub enum NameOrId {
    /// Its name in the library. A grip's is its name among its prop's grips.
    Name(String),
    /// The number in its [`Id`], which renaming it in the editor does not change.
    Id(u32),
}

impl NameOrId {
    pub(crate) fn is(&self, name: &str, id: Id) -> bool {
        match self {
            Self::Name(expected) => expected == name,
            Self::Id(expected) => *expected == id.0,
        }
    }
}

impl From<&str> for NameOrId {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl From<&String> for NameOrId {
    fn from(name: &String) -> Self {
        Self::Name(name.clone())
    }
}

impl From<String> for NameOrId {
    fn from(name: String) -> Self {
        Self::Name(name)
    }
}

impl From<Id> for NameOrId {
    fn from(id: Id) -> Self {
        Self::Id(id.0)
    }
}

/// A name in quotes, or an id as libraries show it.
impl fmt::Display for NameOrId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => write!(f, "{name:?}"),
            Self::Id(id) => write!(f, "{}", Id(*id)),
        }
    }
}
