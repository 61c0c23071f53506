//! Where a game had its props.

use gripwright_runtime::{Id, Prop};

use super::event::{text, word, write_text};

/// One copy of a prop at one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The game's own number for the copy.
    pub key: u64,
    /// The pack's prop.
    pub id: Id,
    /// That prop's name.
    pub name: String,
    /// Column-major. It may hold any numbers.
    pub world_from_prop: [f32; 16],
}

impl Placement {
    pub(super) fn of(prop: &Prop) -> Self {
        // A prop with no size cannot be taken, which is what absent means to a hand.
        let world_from_prop = if prop.is_present() { prop.world_from_prop() } else { [0.0; 16] };
        Self { key: prop.key(), id: prop.id(), name: prop.name().into(), world_from_prop }
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.key.to_le_bytes());
        out.extend(self.id.0.to_le_bytes());
        write_text(out, &self.name);
        out.extend(self.world_from_prop.into_iter().flat_map(f32::to_le_bytes));
    }

    pub(super) fn read(body: &[u8]) -> Option<Self> {
        let (key, mut rest) = body.split_first_chunk()?;
        let id = Id(word(&mut rest)?);
        let name = text(&mut rest)?;
        let mut world_from_prop = [0.0; 16];
        for number in &mut world_from_prop {
            *number = f32::from_bits(word(&mut rest)?);
        }
        Some(Self { key: u64::from_le_bytes(*key), id, name, world_from_prop })
    }
}
