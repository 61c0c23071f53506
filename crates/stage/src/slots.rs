//! Which slot each prop gets, so that a large one does not float in its neighbours.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};

use crate::layout::{COLUMNS, IN_FRONT, ROWS};

/// Metres between neighbouring slots of a row.
const PITCH: f32 = 0.15;
/// A prop that ends within this many metres of a row is in that row's way.
const HEADROOM: f32 = 0.06;
/// The row at the player's eyes.
const EYE_LEVEL: usize = 1;

/// A prop's bounds about its handle, as the player sees it in its slot: +X is right, +Z towards them.
#[derive(Clone, Copy)]
pub(crate) struct SlotBounds {
    min: Vec3,
    max: Vec3,
    pub slot_from_prop: Quat,
}

impl SlotBounds {
    /// A prop that sticks out is given the quarter turn that points it away from the player.
    pub fn new(min: Vec3, max: Vec3, may_turn: bool) -> Self {
        let turned = |quarters: f32| {
            let slot_from_prop = Quat::from_rotation_y(quarters * FRAC_PI_2);
            let a = slot_from_prop * min;
            let b = slot_from_prop * max;
            Self { min: a.min(b), max: a.max(b), slot_from_prop }
        };
        let overhang = |bounds: &Self| {
            let beyond =
                [bounds.max.x, -bounds.min.x, bounds.max.z].map(|metres| (metres - PITCH).max(0.0));
            (beyond.iter().sum::<f32>() * 100.0) as u32
        };
        let turns = [0.0, 1.0, -1.0, 2.0].into_iter().take(if may_turn { 4 } else { 1 });
        turns.map(turned).min_by_key(overhang).unwrap_or(turned(0.0))
    }

    /// As a door or a wheel is, which would hide its neighbours.
    fn is_broad(&self) -> bool {
        (self.max - self.min).truncate().min_element() > 1.5 * PITCH
    }

    /// One bit for each slot of an arc that the prop covers from `slot`.
    fn covers(&self, slot: usize) -> u32 {
        let row = slot / COLUMNS;
        let column = slot % COLUMNS;
        let is_covered = |&other: &usize| {
            let right = ((other % COLUMNS) as f32 - column as f32) * PITCH;
            let up = ROWS[row] - ROWS[other / COLUMNS];
            let margin = if self.is_broad() { HEADROOM } else { 0.0 };
            let is_beside =
                (self.min.x - margin..=self.max.x + margin).contains(&right) || right == 0.0;
            let is_level = (self.min.y - HEADROOM..=self.max.y + HEADROOM).contains(&up);
            is_beside && (is_level || up == 0.0)
        };
        (0..IN_FRONT).filter(is_covered).map(|other| 1 << other).sum()
    }

    /// The first slot of an arc in which it is clear of those that are `taken`, and of the player's face.
    fn first_slot(&self, taken: u32) -> Option<usize> {
        let spares_the_face =
            |slot| slot / COLUMNS != EYE_LEVEL || self.max.z < PITCH && !self.is_broad();
        let is_free = |slot: usize| taken & 1 << slot == 0 && taken & self.covers(slot) == 0;
        (0..IN_FRONT).find(|&slot| spares_the_face(slot) && is_free(slot))
    }
}

/// Each prop's slot, counted through the arcs. Small props get theirs in order.
pub(crate) fn pack(props: &[SlotBounds]) -> Vec<usize> {
    let mut arc = 0;
    let mut taken = 0;
    let place = |prop: &SlotBounds| {
        let slot = prop.first_slot(taken).unwrap_or_else(|| {
            arc += 1;
            taken = 0;
            0
        });
        taken |= prop.covers(slot);
        arc * IN_FRONT + slot
    };
    props.iter().map(place).collect()
}
