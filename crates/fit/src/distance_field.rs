//! Signed distance to a prop, remembered on three grids as it is asked for.
//!
//! A cell keeps the distance and gradient at its centre, so a look-up reads one word a grid. A cell's
//! value depends only on where it is, so threads share the table without changing any result.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{Vec3, Vec3A};

use crate::space::Prop;

/// Each grid's cell size, coarsest first.
const CELLS: [f32; 3] = [12.0, 6.0, 3.0];
/// How near the surface the next grid takes over.
const BANDS: [f32; 2] = [16.0, 5.0];
const SLOT_BITS: u32 = 17;
/// Thirteen bits a coordinate, and two for the grid.
const KEY_BITS: u32 = 41;
const TAG_BITS: u32 = KEY_BITS - SLOT_BITS;
/// Stored distances count in this share of a cell.
const STEP: f32 = 1.0 / 64.0;

/// A signed distance, negative inside, and the direction in which it grows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gap {
    pub distance: f32,
    pub outwards: Vec3,
}

impl Gap {
    pub const FAR: Self = Self { distance: 500.0, outwards: Vec3::ZERO };
}

/// How closely to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Within about a millimetre.
    Rough,
    /// Within about a third of a millimetre.
    Fine,
    /// From the triangles themselves, wherever skin could touch.
    Exact,
}

pub(crate) struct DistanceField<'a> {
    pub prop: Prop<'a>,
    slots: Vec<AtomicU64>,
}

impl<'a> DistanceField<'a> {
    pub fn new(prop: Prop<'a>) -> Self {
        Self { prop, slots: (0..1 << SLOT_BITS).map(|_| AtomicU64::new(0)).collect() }
    }

    #[inline]
    pub fn gap(&self, point: Vec3, detail: Detail) -> Gap {
        let coarse = self.estimate(0, point);
        if coarse.distance.abs() > BANDS[0] {
            return coarse;
        }
        let middle = self.estimate(1, point);
        if detail == Detail::Rough || middle.distance.abs() > BANDS[1] {
            return middle;
        }
        let fine = self.estimate(2, point);
        if detail == Detail::Exact && fine.distance < 1.0 { self.exact(point) } else { fine }
    }

    pub fn exact(&self, point: Vec3) -> Gap {
        self.compute(point, 0.03, Some(2))
    }

    #[inline]
    fn estimate(&self, grid: usize, point: Vec3) -> Gap {
        let (centre, gap) = self.cell(grid, point);
        Gap { distance: gap.distance + gap.outwards.dot(point - centre), ..gap }
    }

    /// The centre of the cell that holds a point, and the gap there.
    #[inline]
    fn cell(&self, grid: usize, point: Vec3) -> (Vec3, Gap) {
        const MIDDLE: f32 = 4096.0;
        let index = (Vec3A::from(point) * (1.0 / CELLS[grid]) + MIDDLE)
            .to_array()
            .map(|cells| cells as i32);
        let centre = (Vec3::from(index.map(|cells| cells as f32)) + (0.5 - MIDDLE)) * CELLS[grid];
        if (index[0] | index[1] | index[2]) >> 13 != 0 {
            return (point, self.compute(point, 0.1, None));
        }
        // An odd multiplier permutes the keys, so the slot and the tag together name one cell.
        let [x, y, z] = index.map(|coordinate| coordinate as u64);
        let key = (x << 28 | y << 15 | z << 2 | grid as u64).wrapping_mul(0x13c_6ef3_72ff);
        let slot = &self.slots[(key >> TAG_BITS) as usize & ((1 << SLOT_BITS) - 1)];
        let tag = key & ((1 << TAG_BITS) - 1) | 1 << TAG_BITS;
        let mut word = slot.load(Ordering::Relaxed);
        if word >> 39 != tag {
            word = tag << 39 | self.fill(grid, centre);
            slot.store(word, Ordering::Relaxed);
        }
        let outwards = Vec3::from([0, 8, 16].map(|shift| f32::from((word >> shift) as i8)));
        let steps = ((word >> 23) as i16) >> 1;
        let distance = f32::from(steps) * (STEP * CELLS[grid]);
        (centre, Gap { distance, outwards: outwards * (1.0 / 127.0) })
    }

    /// A cell's 39 bits: 15 of distance over three bytes of gradient.
    #[cold]
    fn fill(&self, grid: usize, centre: Vec3) -> u64 {
        let gap = self.compute(centre, 0.04 * CELLS[grid], grid.checked_sub(1));
        let steps = (gap.distance / (STEP * CELLS[grid])).round().clamp(-16e3, 16e3) as i16;
        let [x, y, z] = (gap.outwards * 127.0).round().to_array().map(|v| u64::from(v as i8 as u8));
        u64::from(steps as u16 & 0x7fff) << 24 | z << 16 | y << 8 | x
    }

    fn compute(&self, point: Vec3, slack: f32, coarser: Option<usize>) -> Gap {
        let Some(hit) = self.prop.closest(point, slack) else { return Gap::FAR };
        let known = coarser.and_then(|grid| self.sign_from_cell(grid, point, hit.distance));
        let sign = known.unwrap_or_else(|| if self.prop.contains(point) { -1.0 } else { 1.0 });
        let outwards = if hit.distance > 0.01 {
            (point - hit.point) * (sign / hit.distance)
        } else {
            hit.normal
        };
        Gap { distance: sign * hit.distance, outwards }
    }

    /// The sign of a cell's centre, if no surface lies between that and a point which is `clearance`
    /// from the surface. This saves a winding number.
    fn sign_from_cell(&self, grid: usize, point: Vec3, clearance: f32) -> Option<f32> {
        /// A stored distance may be this far off.
        const MARGIN: f32 = 0.3;
        let (centre, gap) = self.cell(grid, point);
        let (direction, length) = (centre - point).normalize_and_length();
        let balls_overlap = gap.distance.abs() + clearance > length + 2.0 * MARGIN;
        let is_clear = || balls_overlap || self.prop.cast(point, direction, length).is_none();
        (gap.distance.abs() > MARGIN && clearance > 0.01 && is_clear())
            .then(|| gap.distance.signum())
    }

    /// As [`Self::gap`], for skin with the hand's volume behind it as far as `inwards`. Skin that has
    /// passed through a thin wall is outside the prop again, but the wall is inside the hand.
    #[inline]
    pub fn skin_gap(&self, point: Vec3, inwards: Vec3, detail: Detail) -> Gap {
        self.through_wall(point, inwards, self.gap(point, detail))
    }

    #[inline]
    pub fn through_wall(&self, point: Vec3, inwards: Vec3, gap: Gap) -> Gap {
        if gap.distance + gap.outwards.dot(inwards) > 0.0 || gap.outwards.dot(inwards) >= 0.0 {
            return gap;
        }
        let (direction, depth) = (-inwards).normalize_and_length();
        let Some(hit) = self.prop.cast(point + inwards, direction, depth) else { return gap };
        let outwards = crate::geometry::facing(hit.normal, inwards);
        let distance = (point - hit.point).dot(outwards);
        if distance < gap.distance { Gap { distance, outwards } } else { gap }
    }
}
