//! Whether two players have the same pack.

use alloc::vec::Vec;

use crc32fast::{Hasher, hash};
use gripwright_runtime::{
    Pack,
    internal::{PackData, pack_data},
};

/// Raised with a layout that earlier versions cannot read, and not for what they can ignore.
const PACKET_VERSION: u32 = 1;

/// What peers compare when they meet. It leaves out rigs and controllers, which may differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Fingerprint {
    layout: u32,
    contents: u32,
}

impl Fingerprint {
    /// That of a pack, as this version of the crate sends it.
    pub fn of(pack: &Pack) -> Self {
        let mut data = PackData {
            rigs: Vec::new(),
            controllers: Vec::new(),
            sections: Vec::new(),
            ..pack_data(pack).clone()
        };
        for grip in data.props.iter_mut().flat_map(|prop| &mut prop.grips) {
            grip.fitted.clear();
            for layer in &mut grip.layers {
                layer.fitted.clear();
            }
        }
        // The order of props decides where they are laid out, but no packet depends on it.
        let contents = hash(&data.to_bytes());
        data.props.sort_by_key(|prop| prop.id);
        let mut layout = Hasher::new_with_initial(PACKET_VERSION);
        for prop in &data.props {
            let mut add = |id: u32, count: usize| {
                layout.update([id, count as u32].map(u32::to_le_bytes).as_flattened());
            };
            add(prop.id.0, prop.parts.len());
            for grip in &prop.grips {
                add(grip.id.0, grip.layers.len());
            }
        }
        Self { layout: layout.finalize(), contents }
    }

    /// Whether each understands the other's packets: the same packet version, props, grips, layers
    /// and parts. If they are compatible and not equal, each shows its own version of an edited grip.
    pub fn is_compatible(self, other: Self) -> bool {
        self.layout == other.layout
    }

    /// For sending.
    pub fn to_bits(self) -> u64 {
        u64::from(self.layout) << 32 | u64::from(self.contents)
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    pub fn from_bits(bits: u64) -> Self {
        Self { layout: (bits >> 32) as u32, contents: bits as u32 }
    }
}
