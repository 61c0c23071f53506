//! The sender's clock, as a packet carries it.

use super::PacketError;
use crate::bits::{Reader, Writer};

/// In seconds.
pub(crate) const TICK: f64 = 1.0 / 8000.0;
const BITS: u32 = 24;

/// When a packet was sent, on its sender's clock, which wraps after 35 minutes.
///
/// Packets arrive out of order, so a server that acts on [`Frame::held`](crate::Frame::held) should
/// ignore one that is older than the newest from that sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Timestamp(u32);

impl Timestamp {
    /// Reads it from the start of a packet, without decoding the rest.
    ///
    /// # Errors
    /// If the bytes are too few, or in a newer layout.
    pub fn of(packet: &[u8]) -> Result<Self, PacketError> {
        Self::read(&mut Reader::new(packet))
    }

    /// The clock in seconds, as wrapped. Give it to [`Frame::encode`](crate::Frame::encode) to pass
    /// on a changed frame with its sender's timing.
    pub fn seconds(self) -> f64 {
        f64::from(self.0) * TICK
    }

    /// How much later this is than another of the same sender's: negative if it is earlier. The two
    /// must be within 17 minutes of each other.
    pub fn seconds_since(self, other: Self) -> f64 {
        self.near(other.seconds()) - other.seconds()
    }

    /// The time that wraps to this one and is nearest to `seconds`.
    pub(crate) fn near(self, seconds: f64) -> f64 {
        let period = f64::from(1 << BITS) * TICK;
        self.seconds() + libm::round((seconds - self.seconds()) / period) * period
    }

    /// The first bit of all is set only by a later layout.
    pub(super) fn write(out: &mut Writer<'_>, now: f64) {
        out.flag(false);
        out.bits(libm::round(now / TICK) as i64 as u32, BITS);
    }

    pub(super) fn read(input: &mut Reader<'_>) -> Result<Self, PacketError> {
        if input.flag() == Some(true) {
            return Err(PacketError::Newer);
        }
        input.bits(BITS).map(Self).ok_or(PacketError::Malformed)
    }
}
