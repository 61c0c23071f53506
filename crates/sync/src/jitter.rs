//! Smooth frames from packets that come late, twice, out of order or never.

use alloc::collections::VecDeque;

use crate::{
    Frame, PacketError,
    frame::add_place,
    packet::{self, TICK},
};

/// How many frames are kept. A flood pushes out the oldest.
const ROOM: usize = 128;
/// After so many seconds with no new packet, the sender counts as gone.
const SILENCE: f64 = 1.0;
/// How many packets the estimates of the network remember.
const MEMORY: f64 = 40.0;
/// Playback runs at most this much faster or slower, to reach the delay that it wants.
const SKEW: f64 = 0.1;
/// Without packets, motion goes on for about this many seconds, and at most this many metres.
const COAST: (f64, f32) = (0.05, 0.15);
/// The seconds in which a wrong guess fades to a third.
const FADE: f64 = 0.06;

/// Turns one sender's packets into a frame for any moment.
///
/// It plays a little behind the newest packet, by as much as the network's jitter needs, and
/// interpolates. When packets stop, the head and hands coast to a halt; when they come again, the
/// difference fades out. A step that nobody could make, such as a teleport, is shown at once. Times
/// are the receiver's own steady clock, in seconds. It allocates once.
#[derive(Clone, Debug, Default)]
pub struct JitterBuffer {
    /// In the order of the sender's clock, which is unwrapped.
    frames: VecDeque<(f64, Frame)>,
    /// When the newest of them came.
    heard: f64,
    /// The mean of arrival less sending, which holds the difference of the clocks, and its mean deviation.
    transit: f64,
    jitter: f64,
    /// The mean seconds between packets.
    interval: f64,
    count: f64,
    /// The last sample: when it was taken, its time on the sender's clock, and what it showed.
    shown: Option<(f64, f64, Frame)>,
    /// When the frame that the last sample started from was sent.
    basis: f64,
}

impl JitterBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes a packet that has just arrived. One that is doubled or too late is dropped.
    ///
    /// # Errors
    /// If the bytes are not a packet. The buffer is then as it was.
    pub fn push(&mut self, now: f64, packet: &[u8]) -> Result<(), PacketError> {
        let (timestamp, frame) = packet::read(packet)?;
        if !now.is_finite() {
            return Ok(());
        }
        if self.is_silent(now) {
            self.frames.clear();
            self.frames.reserve_exact(ROOM);
            self.count = 0.0;
            self.shown = None;
        }
        let newest = self.frames.back().map(|newest| newest.0);
        let sent = timestamp.near(newest.unwrap_or(0.0));
        let index = self.frames.partition_point(|frame| frame.0 < sent - TICK / 2.0);
        let is_doubled = self.frames.get(index).is_some_and(|frame| frame.0 < sent + TICK / 2.0);
        // A sender whose clock has leapt is picked up again after the silence that this makes.
        let is_astray = newest.is_some() && (now - sent - self.transit).abs() > SILENCE;
        if is_doubled || is_astray {
            return Ok(());
        }

        self.count = (self.count + 1.0).min(MEMORY);
        self.transit += (now - sent - self.transit) / self.count;
        self.jitter += ((now - sent - self.transit).abs() - self.jitter) / self.count;
        if index == self.frames.len() {
            self.interval += (sent - newest.unwrap_or(sent) - self.interval) / self.count;
            self.heard = now;
        }
        self.frames.insert(index, (sent, frame));
        if self.frames.len() == ROOM {
            self.frames.pop_front();
        }
        Ok(())
    }

    fn is_silent(&self, now: f64) -> bool {
        self.frames.is_empty() || !(now - self.heard).abs().le(&SILENCE)
    }

    /// The seconds for which a packet of usual speed waits here before it is shown.
    pub fn delay(&self) -> f64 {
        (2.5 * self.jitter + 1.5 * self.interval).min(SILENCE / 2.0)
    }

    /// The frame to show now. It shows nobody before the first packet, and after a second with none,
    /// so a sender that vanishes lets go of its props.
    pub fn sample(&mut self, now: f64) -> Frame {
        if self.is_silent(now) {
            return Frame::default();
        }
        let wanted = now - self.transit - self.delay();
        let (time, frame) = match self.shown.take() {
            None => (wanted, self.at(wanted)),
            Some((then, before, shown)) => {
                let seconds = (now - then).max(0.0);
                let behind = wanted - (before + seconds);
                let is_lost = behind.abs() > SILENCE / 4.0;
                let skew = if is_lost { behind } else { seconds * behind.clamp(-SKEW, SKEW) };
                let time = before + seconds + skew;
                // What was shown last differs from what is now known of that moment.
                let mut frame = self.at(time);
                let known = self.at(if is_lost { time - seconds } else { before });
                if !self.has_cut(self.basis, time) {
                    frame.add(&known, &shown, libm::exp(-seconds / FADE) as f32);
                }
                (time, frame)
            }
        };
        while self.frames.get(1).is_some_and(|second| second.0 < time - SILENCE / 4.0)
            && self.frames.len() > 8
        {
            self.frames.pop_front();
        }
        self.basis = self.frames[self.index_at(time)].0;
        self.shown = Some((now, time, frame.clone()));
        frame
    }

    fn index_at(&self, time: f64) -> usize {
        self.frames.partition_point(|frame| frame.0 <= time).saturating_sub(1)
    }

    /// Whether the sender leapt between two times on its own clock.
    fn has_cut(&self, from: f64, to: f64) -> bool {
        (self.index_at(from)..self.index_at(to)).any(|index| {
            let (sent, frame) = &self.frames[index];
            let (next_sent, next) = &self.frames[index + 1];
            frame.cuts_to(next, (next_sent - sent) as f32)
        })
    }

    /// The sender at a time on its own clock. There must be a frame.
    fn at(&self, time: f64) -> Frame {
        let index = self.index_at(time);
        let (sent, known) = &self.frames[index];
        let mut frame = known.clone();
        let since = (time - sent).max(0.0);
        if let Some((next_sent, next)) = self.frames.get(index + 1) {
            if !self.has_cut(*sent, *next_sent) {
                frame.add(known, next, (since / (next_sent - sent)) as f32);
            }
        } else if let Some((earlier_sent, earlier)) =
            self.frames.iter().rfind(|frame| frame.0 <= sent - COAST.0 / 2.0)
            && !self.has_cut(*earlier_sent, *sent)
        {
            // Fingers do not coast, since they would bend past their limits.
            let seconds = COAST.0 * (1.0 - libm::exp(-since / COAST.0));
            let ways = earlier.places().into_iter().zip(known.places());
            for (sum, (from, to)) in frame.places_mut().into_iter().zip(ways) {
                if let (Some(sum), Some(from), Some(to)) = (sum, from, to) {
                    let max = COAST.1 / from.position.distance(to.position);
                    add_place(sum, from, to, ((seconds / (sent - earlier_sent)) as f32).min(max));
                }
            }
        }
        frame
    }
}
