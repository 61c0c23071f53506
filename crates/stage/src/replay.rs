//! A take, played on the stage.

use std::sync::Arc;

use gripwright_authoring::CompiledLibrary;
use gripwright_runtime::Transform;
use gripwright_sync::Take;

use crate::{Event, Stage, StageOrigin};

/// A copy of the stage is kept at least so many frames apart, and at most so many times.
const SPACING: usize = 90;
const MAX_COPIES: usize = 400;

/// The stage always steps by the take's own frames, so a moment looks the same however it is reached.
pub struct Replay {
    take: Arc<Take>,
    pub stage: Stage,
    /// How many frames have been played, and the head in the last of them.
    played: usize,
    head: Option<Transform>,
    /// The stage after every `spacing` frames, from none on.
    copies: Vec<Stage>,
    spacing: usize,
}

impl Replay {
    pub fn new(take: Arc<Take>, compiled: Arc<CompiledLibrary>) -> Self {
        let stage = Stage::new(compiled, StageOrigin::default());
        let spacing = SPACING.max(take.frames() / MAX_COPIES);
        Self { take, copies: vec![stage.clone()], stage, played: 0, head: None, spacing }
    }

    pub fn take(&self) -> &Arc<Take> {
        &self.take
    }

    pub fn played(&self) -> usize {
        self.played
    }

    pub fn head(&self) -> Option<Transform> {
        self.head
    }

    /// Goes back to the start if the library has been edited, since any grab may now go otherwise.
    /// It then gives the stage as it was.
    pub fn reload(&mut self, compiled: &Arc<CompiledLibrary>) -> Option<Stage> {
        let is_edited = !Arc::ptr_eq(compiled, &self.stage.compiled);
        is_edited
            .then(|| std::mem::replace(self, Self::new(self.take.clone(), compiled.clone())).stage)
    }

    /// Goes to where so many `frames` have been played, or as near as `max` steps get. Gives what
    /// happened in those steps, each with its frame's index.
    pub fn seek(&mut self, frames: usize, max: usize) -> Vec<(usize, Event)> {
        let frames = frames.min(self.take.frames());
        let copy = (frames.saturating_sub(1) / self.spacing).min(self.copies.len() - 1);
        if frames < self.played || copy * self.spacing > self.played + self.spacing {
            self.stage = self.copies[copy].clone();
            self.played = copy * self.spacing;
        }
        let notes = self.take.notes();
        let mut events = Vec::new();
        let mut notes =
            notes[notes.partition_point(|note| note.0 < self.played)..].iter().peekable();
        for sample in self.take.samples(self.played).take(max.min(frames - self.played)) {
            while let Some((_, note)) = notes.next_if(|note| note.0 == self.played) {
                self.stage.follow(note);
            }
            let happened = self.stage.step(&sample);
            events.extend(happened.into_iter().map(|event| (self.played, event)));
            self.played += 1;
            self.head = sample.head;
            // What remote players did is no part of the take.
            if self.played == self.copies.len() * self.spacing && !self.stage.is_open() {
                self.copies.push(self.stage.clone());
            }
        }
        events
    }
}
