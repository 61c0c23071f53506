//! A pack's looks. docs/reference/pack.md gives the layout.
#![allow(missing_docs)]

use gripwright_runtime::{Id, Pack, PackError, internal::pack_data};
use serde::{Deserialize, Serialize};

use super::Look;
use crate::graph::id;

pub const LOOK_SECTION: [u8; 4] = *b"look";
const VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Looks {
    pub characters: Vec<CharacterLook>,
    pub pointing: Option<Look>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CharacterLook {
    #[serde(with = "id")]
    pub character: Id,
    pub look: Look,
}

impl Looks {
    /// None of them has a [`flaw`](Look::flaw).
    pub fn of(pack: &Pack) -> Result<Self, PackError> {
        let Some(bytes) = pack_data(pack).section(&LOOK_SECTION) else {
            return Ok(Self::default());
        };
        let (version, json) = bytes.split_first_chunk().ok_or(PackError::Malformed)?;
        if u32::from_le_bytes(*version) > VERSION {
            return Err(PackError::UnknownSection { tag: LOOK_SECTION });
        }
        let is_sound = |section: &Self| {
            let characters = section.characters.iter().map(|character| &character.look);
            characters.chain(&section.pointing).all(|look| look.flaw().is_none())
        };
        serde_json::from_slice(json).ok().filter(is_sound).ok_or(PackError::Malformed)
    }

    /// The section's contents, or `None` if it would be empty.
    pub fn encode(&self) -> Option<Vec<u8>> {
        let json = serde_json::to_vec(self).expect("it holds no map");
        (*self != Self::default()).then(|| [&VERSION.to_le_bytes()[..], &json].concat())
    }
}
