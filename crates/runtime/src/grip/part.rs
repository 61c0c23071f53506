//! A piece of a prop that moves, such as a trigger or a drawer.

use glam::{Mat4, Quat, Vec3};

use super::mechanism::lean_directions;
use crate::rigid::Rigid;

/// How many moving parts one prop can have. One that leans counts twice.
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

    /// Takes the part's points from rest to where they are at `value`. One is the whole motion.
    pub fn prop_from_rest(&self, value: f32) -> Mat4 {
        self.moved(value).matrix
    }

    /// The same motion without the scale, for a hand that holds the part at `point`.
    pub fn carrying(&self, point: Vec3, value: f32) -> Rigid {
        self.moved(value).carrying(point)
    }

    pub(crate) fn moved(&self, value: f32) -> Moved {
        let rotation =
            Quat::from_axis_angle(self.axis.normalize(), self.degrees.to_radians() * value);
        // The scale stops at its ends, or it would pass through nothing.
        let scale = Vec3::ONE.lerp(self.scale, value.clamp(0.0, 1.0));
        self.about_pivot(scale, rotation, self.shift * value)
    }

    /// Leaning from its axis, by its degrees at a length of one.
    pub(crate) fn leaned(&self, lean: [f32; 2]) -> Moved {
        let [first, second] = lean_directions(self.axis.normalize());
        let turn = self.axis.cross(first * lean[0] + second * lean[1]) * self.degrees.to_radians();
        self.about_pivot(Vec3::ONE, Quat::from_scaled_axis(turn), Vec3::ZERO)
    }

    fn about_pivot(&self, scale: Vec3, rotation: Quat, shift: Vec3) -> Moved {
        let matrix = Mat4::from_scale_rotation_translation(scale, rotation, self.pivot + shift);
        Moved { matrix: matrix * Mat4::from_translation(-self.pivot), rotation }
    }

    /// At least as far as any point within `radius` of `centre` travels, for values up to `most` in size.
    pub(crate) fn travel(&self, centre: Vec3, radius: f32, most: f32) -> f32 {
        let growth = (self.scale - 1.0).abs().max_element();
        let swing = (self.degrees.to_radians().abs() * most).min(2.0);
        (centre.distance(self.pivot) + radius) * (growth + swing) + self.shift.length() * most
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

/// Where a part is: its motion from rest, and the turn in that.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moved {
    pub matrix: Mat4,
    pub rotation: Quat,
}

impl Moved {
    pub const REST: Self = Self { matrix: Mat4::IDENTITY, rotation: Quat::IDENTITY };

    /// This motion, and then that of the part which it is on.
    pub fn on(self, parent: Self) -> Self {
        Self { matrix: parent.matrix * self.matrix, rotation: parent.rotation * self.rotation }
    }

    pub fn carrying(&self, point: Vec3) -> Rigid {
        Rigid::new(self.matrix.transform_point3(point) - self.rotation * point, self.rotation)
    }
}
