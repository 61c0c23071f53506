//! A frame as bytes. docs/reference/sync.md gives the layout.
//!
//! No packet depends on another, so any can be lost, and a server can pass them on unread.

mod fingers;
mod grasp;
mod place;
mod timestamp;

use alloc::vec::Vec;
use core::fmt;

use glam::Vec3;
use gripwright_runtime::internal::HandState;

use crate::{
    Frame,
    bits::{Reader, Writer},
};

pub(crate) use timestamp::TICK;
pub use timestamp::Timestamp;

/// Bits in each of a rotation's three numbers. A hand that holds a prop swings it on a longer lever.
const HEAD: u32 = 11;
const FREE: u32 = 12;
const HOLDING: u32 = 13;

/// Why bytes are not a usable packet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PacketError {
    /// They are cut short, too long or damaged.
    Malformed,
    /// They begin as a layout does that is newer than this crate.
    Newer,
}

impl fmt::Display for PacketError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Malformed => "the bytes are not a packet of hands",
            Self::Newer => "the packet has a newer layout than this program reads",
        })
    }
}

impl core::error::Error for PacketError {}

impl Frame {
    /// Appends one packet. `now` is the sender's own steady clock, in seconds. Nothing is allocated
    /// once `packet` has room.
    pub fn encode(&self, now: f64, packet: &mut Vec<u8>) {
        let out = &mut Writer::new(packet);
        Timestamp::write(out, now);
        // Hands are placed from the head, so they cost the same anywhere in a large world.
        let mut origin = Vec3::ZERO;
        out.flag(self.head.is_some());
        if let Some(head) = self.head {
            origin = place::write(out, head, origin, HEAD);
        }
        for hand in &self.hands {
            out.flag(hand.is_some());
            if let Some(hand) = hand {
                write_hand(out, hand, origin);
            }
        }
        // A later version sets this, and adds what this one may ignore.
        out.flag(false);
    }

    /// Reads one packet by itself, as a server does. [`Timestamp`] says when it was sent. To show
    /// it, use a [`JitterBuffer`](crate::JitterBuffer).
    ///
    /// # Errors
    /// If the bytes are not exactly one packet. Any bytes are safe to try.
    pub fn decode(packet: &[u8]) -> Result<Self, PacketError> {
        Ok(read(packet)?.1)
    }
}

pub(crate) fn read(packet: &[u8]) -> Result<(Timestamp, Frame), PacketError> {
    let input = &mut Reader::new(packet);
    Ok((Timestamp::read(input)?, read_frame(input).ok_or(PacketError::Malformed)?))
}

fn read_frame(input: &mut Reader<'_>) -> Option<Frame> {
    let head = input.optional(|input| place::read(input, Vec3::ZERO, HEAD))?;
    let origin = head.unwrap_or_default().position;
    let mut hand = || input.optional(|input| read_hand(input, origin));
    let hands = [hand()?, hand()?];
    let has_more = input.flag()?;
    (has_more || input.is_done()).then_some(Frame { head, hands })
}

fn write_hand(out: &mut Writer<'_>, hand: &HandState, origin: Vec3) {
    let holds = out.flag(hand.grasp.is_some());
    place::write(out, hand.world_from_palm, origin, if holds { HOLDING } else { FREE });
    if let Some(grasp) = &hand.grasp {
        grasp::write(out, grasp);
        if !out.flag(hand.loose != [false; 5]) {
            return;
        }
        for loose in hand.loose {
            out.flag(loose);
        }
    }
    fingers::write(out, &hand.pose, hand.loose);
}

fn read_hand(input: &mut Reader<'_>, origin: Vec3) -> Option<HandState> {
    let holds = input.flag()?;
    let world_from_palm = place::read(input, origin, if holds { HOLDING } else { FREE })?;
    let mut hand = HandState { world_from_palm, loose: [!holds; 5], ..HandState::default() };
    if holds {
        hand.grasp = Some(grasp::read(input)?);
        if !input.flag()? {
            return Some(hand);
        }
        for loose in &mut hand.loose {
            *loose = input.flag()?;
        }
    }
    hand.pose = fingers::read(input, hand.loose)?;
    Some(hand)
}
