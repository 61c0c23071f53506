//! The leaves that are playing, and their weights.
//!
//! Each time that the active leaf changes, a new blend entry fades in over those that the changing machine
//! or selector was playing. Those go on as they were, so a blend can interrupt any other, and a state
//! can start again while it is still fading out.

use std::ops::Range;

use gripwright_runtime::{Easing, Transition};

use super::{fixed_vec::FixedVec, motion::Playhead};

/// With more, the faintest is dropped.
const MAX_BLEND_ENTRIES: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(super) struct BlendEntry {
    pub leaf: usize,
    pub head: Playhead,
    /// They sum to 1.
    pub weight: f32,
    /// How it comes in. The first blend entry's means nothing.
    pub fade: Fade,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fade {
    /// How deep the node lies whose child changed, and those children.
    pub depth: usize,
    pub from: usize,
    pub to: usize,
    transition: Transition,
    elapsed: f32,
}

impl Fade {
    pub fn new(depth: usize, [from, to]: [usize; 2], seconds: f32) -> Self {
        Self { depth, from, to, transition: Transition::new(seconds, Easing::Smooth), elapsed: 0.0 }
    }

    pub fn weight(&self) -> f32 {
        self.transition.weight(self.elapsed)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct BlendStack {
    /// In the order in which they began, so the last is the active one.
    pub entries: FixedVec<BlendEntry, { MAX_BLEND_ENTRIES + 1 }>,
}

impl BlendStack {
    pub fn begin(&mut self, leaf: usize, head: Playhead, fade: Fade) {
        self.entries.push(BlendEntry { leaf, head, weight: 0.0, fade });
        self.advance(0.0);
        if self.entries.len() > MAX_BLEND_ENTRIES {
            let weight = |index: &usize| self.entries[*index].weight;
            let faintest = (0..MAX_BLEND_ENTRIES).min_by(|a, b| weight(a).total_cmp(&weight(b)));
            self.remove(faintest.unwrap_or(0));
            self.weigh();
        }
    }

    pub fn advance(&mut self, seconds: f32) {
        for entry in self.entries.iter_mut() {
            entry.fade.elapsed += seconds;
        }
        while let Some(done) =
            (1..self.entries.len()).find(|&at| self.entries[at].fade.weight() >= 1.0)
        {
            let (old, _) = self.sides(done);
            self.entries[done].fade = self.entries[old.start].fade;
            self.entries.drain(old);
        }
        self.weigh();
    }

    /// Removes one that is not the last. The rest of its state's blend entries keep its place in a blend.
    pub fn remove(&mut self, index: usize) {
        let fade = self.entries.remove(index).fade;
        if self.entries[index].fade.depth > fade.depth {
            self.entries[index].fade = fade;
        }
    }

    /// The blend entries that one's fade takes out, and those that it brings in.
    fn sides(&self, index: usize) -> (Range<usize>, Range<usize>) {
        let depth = |at: usize| self.entries[at].fade.depth;
        let count = self.entries.len();
        let start = (1..index).rev().find(|&at| depth(at) < depth(index)).unwrap_or(0);
        let end = (index + 1..count).find(|&at| depth(at) <= depth(index)).unwrap_or(count);
        (start..index, index..end)
    }

    fn weigh(&mut self) {
        for entry in self.entries.iter_mut() {
            entry.weight = 1.0;
        }
        for index in 1..self.entries.len() {
            let (old, new) = self.sides(index);
            let weight = self.entries[index].fade.weight();
            for entry in &mut self.entries[old] {
                entry.weight *= 1.0 - weight;
            }
            for entry in &mut self.entries[new] {
                entry.weight *= weight;
            }
        }
    }

    /// Those that count for anything.
    pub fn weighted(&self) -> impl Iterator<Item = &BlendEntry> {
        self.entries.iter().filter(|entry| entry.weight > 0.0)
    }
}
