//! What one person knows of a review. The network's thread and the stage's share it.

use std::collections::VecDeque;

use gripwright_sync::{Fingerprint, Frame, JitterBuffer, internal::forget_grasps};

use crate::{
    ReviewError,
    message::{Member, Roster},
};

/// The fewest seconds between two frames. A faster screen sends only some of its own.
const SPACING: f64 = 0.0075;
const MAX_EVENTS: usize = 64;
const MAX_WAITING: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub enum Status {
    Joining,
    /// In the review, at this seat.
    Seated(usize),
    Ended(ReviewError),
}

/// Each has a member's name.
#[derive(Clone, Debug, PartialEq)]
pub enum ReviewEvent {
    Joined(String),
    Left(String),
    /// Their library and this one are no longer, or were never, the same.
    Differs(String),
    /// The host turned somebody away, for this reason.
    Refused(String, String),
}

impl std::fmt::Display for ReviewEvent {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Joined(name) => write!(f, "{name} is in the review."),
            Self::Left(name) => write!(f, "{name} has left the review."),
            Self::Differs(name) => write!(
                f,
                "{name}'s library differs from this one. Edits are not sent: each sees their own grips."
            ),
            Self::Refused(name, why) => write!(f, "{name} could not join: {why}."),
        }
    }
}

/// The others at one moment.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// `None` unless this person is in the review.
    pub seat: Option<usize>,
    /// Each one's id and frame.
    pub frames: Vec<(u32, Frame)>,
    /// The key of each prop that has an owner, and that member's id. It is `None` for this person.
    pub owners: Vec<(u64, Option<u32>)>,
}

pub(crate) struct Room {
    pub status: Status,
    pub is_leaving: bool,
    pub fingerprint: Fingerprint,
    pub others: Vec<(Member, JitterBuffer)>,
    owners: Vec<(u64, Option<u32>)>,
    pub news: VecDeque<ReviewEvent>,
    /// This person's packets that the thread has yet to send, and when the last was made.
    pub outbox: VecDeque<Vec<u8>>,
    posted: f64,
}

impl Room {
    pub fn new(fingerprint: Fingerprint) -> Self {
        Self {
            status: Status::Joining,
            is_leaving: false,
            fingerprint,
            others: Vec::new(),
            owners: Vec::new(),
            news: VecDeque::new(),
            outbox: VecDeque::new(),
            posted: f64::NEG_INFINITY,
        }
    }

    pub fn push_event(&mut self, news: ReviewEvent) {
        self.news.push_back(news);
        self.news.drain(..self.news.len().saturating_sub(MAX_EVENTS));
    }

    pub fn end(&mut self, error: ReviewError) {
        self.status = Status::Ended(error);
        self.others = Vec::new();
        self.owners = Vec::new();
    }

    pub fn set_fingerprint(&mut self, fingerprint: Fingerprint) {
        let before = std::mem::replace(&mut self.fingerprint, fingerprint);
        let parted = self
            .others
            .iter()
            .filter(|other| other.0.fingerprint == before && before != fingerprint);
        let names: Vec<_> = parted.map(|member| member.0.name.clone()).collect();
        for name in names {
            self.push_event(ReviewEvent::Differs(name));
        }
    }

    pub fn take_roster(&mut self, you: u32, roster: &Roster) {
        let mut earlier = std::mem::take(&mut self.others);
        for member in &roster.members {
            if member.id == you {
                self.status = Status::Seated(member.seat);
                continue;
            }
            let known = earlier.iter().position(|known| known.0.id == member.id);
            let (before, buffer) = known.map(|index| earlier.swap_remove(index)).unzip();
            if before.is_none() {
                self.push_event(ReviewEvent::Joined(member.name.clone()));
            }
            let was_same = before.is_none_or(|before| before.fingerprint == self.fingerprint);
            if was_same && member.fingerprint != self.fingerprint {
                self.push_event(ReviewEvent::Differs(member.name.clone()));
            }
            self.others.push((member.clone(), buffer.unwrap_or_default()));
        }
        for (gone, _) in earlier {
            self.push_event(ReviewEvent::Left(gone.name));
        }
        let owners =
            roster.owners.iter().map(|&(key, owner)| (key, (owner != you).then_some(owner)));
        self.owners = owners.collect();
    }

    pub fn take_packet(&mut self, now: f64, member: u32, packet: &[u8]) {
        if let Some((_, buffer)) = self.others.iter_mut().find(|other| other.0.id == member) {
            buffer.push(now, packet).ok();
        }
    }

    pub fn post(&mut self, now: f64, frame: &Frame) {
        if now - self.posted >= SPACING {
            let mut packet = Vec::new();
            frame.encode(now, &mut packet);
            self.outbox.push_back(packet);
            self.outbox.drain(..self.outbox.len().saturating_sub(MAX_WAITING));
            self.posted = now;
        }
    }

    pub fn view(&mut self, now: f64) -> View {
        let sample = |(member, buffer): &mut (Member, JitterBuffer)| {
            let mut frame = buffer.sample(now);
            if !member.fingerprint.is_compatible(self.fingerprint) {
                forget_grasps(&mut frame);
            }
            (member.id, frame)
        };
        View {
            seat: if let Status::Seated(seat) = self.status { Some(seat) } else { None },
            frames: self.others.iter_mut().map(sample).collect(),
            owners: self.owners.clone(),
        }
    }
}
