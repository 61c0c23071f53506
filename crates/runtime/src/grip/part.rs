//! A piece of a prop that moves, such as a trigger or a drawer.

use glam::{Mat4, Quat, Vec3};

use crate::{rigid::Rigid, smoothing};

/// How many moving parts one prop can have.
pub const MAX_PARTS: usize = 16;

/// What a part has done at the end of its travel, in prop space: a scale and a turn about its
/// pivot, and then a shift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct PartMotion {
    pub pivot: Vec3,
    /// One unit long.
    pub axis: Vec3,
    /// Anticlockwise about the axis.
    pub degrees: f32,
    pub shift: Vec3,
    /// Along the prop's axes.
    pub scale: Vec3,
}

impl PartMotion {
    /// A part that does not move yet.
    pub const fn about(pivot: Vec3) -> Self {
        Self { pivot, axis: Vec3::X, degrees: 0.0, shift: Vec3::ZERO, scale: Vec3::ONE }
    }

    fn rotation(&self, value: f32) -> Quat {
        Quat::from_axis_angle(self.axis.normalize(), self.degrees.to_radians() * value)
    }

    /// Takes the part's points from rest to where they are at `value`, from 0 to 1.
    pub fn prop_from_rest(&self, value: f32) -> Mat4 {
        Mat4::from_scale_rotation_translation(
            Vec3::ONE.lerp(self.scale, value),
            self.rotation(value),
            self.pivot + self.shift * value,
        ) * Mat4::from_translation(-self.pivot)
    }

    /// The same motion without the scale, for a hand that holds the part at `point`.
    pub fn carrying(&self, point: Vec3, value: f32) -> Rigid {
        let rotation = self.rotation(value);
        Rigid::new(self.prop_from_rest(value).transform_point3(point) - rotation * point, rotation)
    }

    /// The value near `value` that brings `point` nearest to `goal`.
    pub(crate) fn pulled(&self, point: Vec3, goal: Vec3, mut value: f32) -> f32 {
        const STEP: f32 = 0.01;
        let at = |value| self.prop_from_rest(value).transform_point3(point);
        for _ in 0..3 {
            let slope = (at(value + STEP) - at(value - STEP)) / (2.0 * STEP);
            // The damping keeps a part still whose travel hardly moves the point.
            let change = (goal - at(value)).dot(slope) / (slope.length_squared() + 1e-5);
            value = smoothing::unit(value + change.clamp(-0.1, 0.1));
        }
        value
    }

    /// At least as far as any point within `radius` of `centre` travels.
    pub(crate) fn travel(&self, centre: Vec3, radius: f32) -> f32 {
        let growth = (self.scale - 1.0).abs().max_element();
        let swing = self.degrees.to_radians().abs().min(2.0);
        (centre.distance(self.pivot) + radius) * (growth + swing) + self.shift.length()
    }

    /// The motion on a prop that is `ratio` times as large.
    #[must_use]
    pub fn resized(&self, ratio: f32) -> Self {
        Self { pivot: self.pivot * ratio, shift: self.shift * ratio, ..*self }
    }

    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        [self.pivot, self.shift].into_iter().all(crate::rigid::is_bounded)
            && (self.axis.length() - 1.0).abs() < 1e-3
            && self.degrees.abs() <= 3600.0
            && self.scale.to_array().iter().all(|scale| (0.01..=100.0).contains(scale))
    }
}

/// The value that a hand asks of a part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PartTarget {
    pub part: usize,
    pub value: f32,
    /// Whether the part returns to rest once no hand drives it.
    pub springs: bool,
}

/// How far each part of one prop has travelled.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Parts {
    values: [f32; MAX_PARTS],
    /// One bit a part: those that return to rest, and those that the game has set since the last update.
    springing: u16,
    pinned: u16,
}

impl Parts {
    pub fn value(&self, part: usize) -> f32 {
        self.values[part]
    }

    pub fn set(&mut self, part: usize, value: f32) {
        self.values[part] = smoothing::unit(value);
        self.springing &= !(1 << part);
        self.pinned |= 1 << part;
    }

    pub fn is_still(&self) -> bool {
        self.springing == 0
    }

    /// Where two hands want one part, the greater value wins.
    pub fn follow(&mut self, seconds: f32, part_targets: impl Iterator<Item = PartTarget>) {
        let mut goals = [0.0f32; MAX_PARTS];
        let mut moving = self.springing;
        let pinned = core::mem::take(&mut self.pinned);
        for PartTarget { part, value, springs } in
            part_targets.filter(|part_target| pinned >> part_target.part & 1 == 0)
        {
            goals[part] = goals[part].max(value);
            moving |= 1 << part;
            self.springing = self.springing & !(1 << part) | u16::from(springs) << part;
        }
        while moving != 0 {
            let part = moving.trailing_zeros() as usize;
            moving &= moving - 1;
            smoothing::weight(&mut self.values[part], goals[part], seconds);
            if self.values[part] == 0.0 {
                self.springing &= !(1 << part);
            }
        }
    }
}
