//! Where a take's player has moved to, and how they move.

/// The player at one moment of a take.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PlayerState {
    /// The play space's origin in the world.
    pub origin: [f32; 3],
    /// Its turn to the left, in radians.
    pub yaw: f32,
    /// The key of the prop in each hand, which tells copies of one prop apart.
    pub held: [Option<u64>; 2],
    /// The locomotion settings, as a pack has them.
    pub settings: Vec<u8>,
}

impl PlayerState {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.origin.into_iter().chain([self.yaw]).flat_map(f32::to_le_bytes));
        out.extend(self.held.into_iter().flat_map(|key| key.unwrap_or(u64::MAX).to_le_bytes()));
        out.extend(&self.settings);
    }

    pub(super) fn read(body: &[u8]) -> Option<Self> {
        let (numbers, rest) = body.split_first_chunk::<16>()?;
        let (keys, settings) = rest.split_first_chunk::<16>()?;
        let [x, y, z, yaw] =
            std::array::from_fn(|index| f32::from_le_bytes(numbers.as_chunks().0[index]));
        let held = std::array::from_fn(|side| {
            Some(u64::from_le_bytes(keys.as_chunks().0[side])).filter(|&key| key != u64::MAX)
        });
        Some(Self { origin: [x, y, z], yaw, held, settings: settings.into() })
    }
}
