//! Sends [`gripwright_runtime`] hands over any network, and records them as takes.
//!
//! The network carries results: a [`Frame`] of a head and two hands, for no rig in particular. The
//! crate opens no sockets. Put each packet on your own unreliable channel.
//!
//! ```
//! use gripwright_runtime::{Hands, Prop, Transform};
//! use gripwright_sync::{Frame, JitterBuffer};
//!
//! /// After the local player's `Hands::update`. `now` is any steady clock, in seconds.
//! fn send(now: f64, head: Transform, hands: &Hands, packet: &mut Vec<u8>) {
//!     packet.clear();
//!     Frame::capture(Some(head), hands).encode(now, packet);
//! }
//!
//! /// Another player, whose hands may be bound to any rig.
//! struct Peer {
//!     buffer: JitterBuffer,
//!     hands: Hands,
//! }
//!
//! impl Peer {
//!     fn receive(&mut self, now: f64, packet: &[u8]) {
//!         // A malformed packet changes nothing.
//!         self.buffer.push(now, packet).ok();
//!     }
//!
//!     /// Afterwards `hands` gives bones, held props and events, as the local player's does.
//!     fn update(&mut self, now: f64, seconds: f32, props: &mut [Prop]) -> Option<Transform> {
//!         let frame = self.buffer.sample(now);
//!         frame.show(seconds, &mut self.hands, props);
//!         frame.head()
//!     }
//! }
//! ```
//!
//! A [`Take`] stores inputs instead, so it plays again with any rig and with the grips as they are now.
#![cfg_attr(not(feature = "std"), no_std)]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod bits;
mod fingerprint;
mod frame;
mod jitter;
#[cfg(feature = "std")]
mod link;
mod packet;
#[cfg(feature = "std")]
mod take;

pub use fingerprint::Fingerprint;
pub use frame::Frame;
pub use jitter::JitterBuffer;
pub use packet::{PacketError, Timestamp};
#[cfg(feature = "std")]
pub use take::{Sample, Take, TakeError, TakeWriter};

/// What Gripwright's own editor shares with this crate. It is not part of the public interface, and
/// changes in any release.
#[cfg(feature = "std")]
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        frame::{forget_grasps, scale_frame},
        link::{NetworkConditions, SimulatedLink},
        take::{Placement, PlayerState, StageSetup, TakeEvent},
    };
}
