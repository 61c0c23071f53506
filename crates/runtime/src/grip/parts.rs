//! Where each part of one prop is, and how hands and springs move it.
//!
//! Each part has the slot of its index. One that leans has a second slot, after those of all parts.

use glam::{Vec2, Vec3};

use super::{Follows, MAX_PARTS, Mechanism, part::Moved};
use crate::{pack::PartEntry, smoothing};

/// A part that turns further than this, in degrees, takes longer than a layer to go its whole way.
const QUICK_TURN: f32 = 120.0;

/// The value that a hand asks of a slot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartTarget {
    pub slot: usize,
    pub value: f32,
    /// Whether it is a layer's, so that the part returns to rest once no hand drives it.
    pub springs: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parts {
    values: [f32; MAX_PARTS],
    detents: [i32; MAX_PARTS],
    /// One bit a slot: those that a layer left, those that are on their way to a mechanism's rest, and those
    /// that the game has set since the last update.
    springing: u16,
    settling: u16,
    pinned: u16,
}

/// The part of each slot.
pub(crate) fn slots(entries: &[PartEntry]) -> impl Iterator<Item = usize> + Clone {
    let leaning =
        (0..entries.len()).filter(|&part| entries[part].mechanism.follows == Follows::Lean);
    (0..entries.len()).chain(leaning)
}

pub(crate) fn second_slot(entries: &[PartEntry], part: usize) -> Option<usize> {
    let leans = entries[part].mechanism.follows == Follows::Lean;
    leans
        .then(|| slots(entries).enumerate().skip(entries.len()).find(|&(_, owner)| owner == part))?
        .map(|(slot, _)| slot)
}

/// A part, the one that it is on, and so on.
pub(crate) fn chain(entries: &[PartEntry], part: usize) -> impl Iterator<Item = usize> {
    core::iter::successors(Some(part), |&part| entries[part].parent).take(entries.len())
}

/// Whether there is a slot for each, and no part is on a missing one or on itself.
pub fn are_valid_parts(entries: &[PartEntry]) -> bool {
    let ends = |part: usize| {
        chain(entries, part).last().is_some_and(|last| entries[last].parent.is_none())
    };
    slots(entries).count() <= MAX_PARTS
        && entries.iter().all(|entry| entry.parent.is_none_or(|parent| parent < entries.len()))
        && (0..entries.len()).all(ends)
}

/// How many times slower than a plain part it moves.
fn slowness(entry: &PartEntry) -> f32 {
    if entry.mechanism == Mechanism::default() {
        1.0
    } else {
        (entry.motion.degrees.abs() / QUICK_TURN).max(1.0)
    }
}

impl Parts {
    pub fn value(&self, slot: usize) -> f32 {
        self.values[slot]
    }

    pub fn lean(&self, entries: &[PartEntry], part: usize) -> Option<[f32; 2]> {
        Some([self.values[part], self.values[second_slot(entries, part)?]])
    }

    pub fn detent(&self, entries: &[PartEntry], part: usize) -> Option<i32> {
        entries[part].mechanism.detent(self.values[part], self.detents[part])
    }

    /// With the parts that it is on.
    pub fn moved(&self, entries: &[PartEntry], part: usize) -> Moved {
        let own = |part: usize| {
            let motion = &entries[part].motion;
            self.lean(entries, part)
                .map_or_else(|| motion.moved(self.values[part]), |lean| motion.leaned(lean))
        };
        chain(entries, part).map(own).reduce(Moved::on).unwrap_or(Moved::REST)
    }

    /// Only a leaning part reads the second value.
    pub fn set(&mut self, entries: &[PartEntry], part: usize, values: [f32; 2]) {
        let mechanism = &entries[part].mechanism;
        let second = second_slot(entries, part);
        let values = Vec2::from(values.map(|value| mechanism.clamp(value)));
        let values = if second.is_some() { values.clamp_length_max(1.0) } else { values };
        for (slot, value) in [part].into_iter().chain(second).zip(values.to_array()) {
            self.values[slot] = value;
            self.springing &= !(1 << slot);
            self.settling &= !(1 << slot);
            self.pinned |= 1 << slot;
        }
        self.detents[part] = self.detent(entries, part).unwrap_or(0);
    }

    pub fn is_still(&self) -> bool {
        self.springing | self.settling == 0
    }

    pub fn is_settling(&self) -> bool {
        self.settling != 0
    }

    /// Notes the first part that has entered another detent, and gives it and that detent.
    pub fn next_detent(&mut self, entries: &[PartEntry]) -> Option<(usize, i32)> {
        let changed = |part| {
            Some((part, self.detent(entries, part).filter(|&detent| detent != self.detents[part])?))
        };
        let (part, detent) = (0..entries.len()).find_map(changed)?;
        self.detents[part] = detent;
        Some((part, detent))
    }

    /// Where two hands want one plain part, the greater value wins. A mechanism takes their mean.
    pub fn follow(
        &mut self,
        entries: &[PartEntry],
        seconds: f32,
        targets: impl Iterator<Item = PartTarget>,
    ) {
        let mut goals = [(0.0f32, 0.0f32, 0u8); MAX_PARTS];
        let pinned = core::mem::take(&mut self.pinned);
        for PartTarget { slot, value, springs } in
            targets.filter(|target| pinned >> target.slot & 1 == 0)
        {
            let (greatest, sum, count) = &mut goals[slot];
            *greatest = greatest.max(value);
            *sum += value;
            *count += 1;
            self.springing = self.springing & !(1 << slot) | u16::from(springs) << slot;
        }
        for (slot, part) in slots(entries).enumerate() {
            let mechanism = &entries[part].mechanism;
            let (greatest, sum, count) = goals[slot];
            let value = &mut self.values[slot];
            let seconds_to_follow = seconds / slowness(&entries[part]);
            if count > 0 {
                let is_plain = *mechanism == Mechanism::default();
                let goal = if is_plain { greatest } else { mechanism.held(sum / f32::from(count)) };
                smoothing::weight(value, mechanism.clamp(goal), seconds_to_follow);
                self.settling |= u16::from(mechanism.rest(*value).is_some()) << slot;
            } else if self.springing >> slot & 1 == 1 {
                smoothing::weight(value, 0.0, seconds_to_follow);
            } else if self.settling >> slot & 1 == 1 {
                let (rest, speed) = mechanism.rest(*value).unwrap_or((*value, 0.0));
                *value = rest.clamp(*value - speed * seconds, *value + speed * seconds);
                self.settling &= !(u16::from(*value == rest) << slot);
            }
            if *value == 0.0 {
                self.springing &= !(1 << slot);
            }
        }
    }

    /// Takes another player's values as they are.
    pub fn show(
        &mut self,
        entries: &[PartEntry],
        targets: impl Iterator<Item = PartTarget> + Clone,
    ) {
        let pinned = self.pinned;
        self.follow(entries, 0.0, targets.clone());
        for target in targets.filter(|target| pinned >> target.slot & 1 == 0) {
            self.values[target.slot] = target.value;
        }
    }

    /// Moves `part` so that `point`, which is at rest on `held`, comes nearest to `goal`. `held` is that
    /// part, or is on it.
    pub fn pull(
        &mut self,
        entries: &[PartEntry],
        part: usize,
        held: usize,
        point: Vec3,
        goal: Vec3,
    ) {
        let entry = &entries[part];
        let second = second_slot(entries, part);
        let probe = 0.01 / slowness(entry);
        for _ in 0..3 {
            for slot in [part].into_iter().chain(second) {
                let value = self.values[slot];
                let mut at = |value| {
                    self.values[slot] = value;
                    self.moved(entries, held).matrix.transform_point3(point)
                };
                let slope = (at(value + probe) - at(value - probe)) / (2.0 * probe);
                // The damping keeps a part still whose travel hardly moves the point.
                let change = (goal - at(value)).dot(slope) / (slope.length_squared() + 1e-5);
                self.values[slot] =
                    entry.mechanism.clamp(value + change.clamp(-10.0 * probe, 10.0 * probe));
            }
            if let Some(second) = second {
                let lean = Vec2::new(self.values[part], self.values[second]).clamp_length_max(1.0);
                [self.values[part], self.values[second]] = lean.into();
            }
        }
    }

    /// Without pinning it.
    pub fn put(&mut self, slot: usize, value: f32) {
        self.values[slot] = value;
    }
}
