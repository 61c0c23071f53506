//! How far a part may go, what moves it, and where it comes to rest.

use glam::Vec3;

/// A detent holds a part within this share of the way to the next.
const CAPTURE: f32 = 0.15;
/// A part counts as in a detent once it is within this share, until it is as near to another.
const ENTERED: f32 = 0.3;
/// The seconds in which a part that is let go drops from half way into a detent.
const DROP_SECONDS: f32 = 0.08;

/// What a hand that holds a part moves it by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Follows {
    /// Where it is, as for a drawer, a lever or a wheel.
    #[default]
    Position,
    /// How it turns about the part's axis, as for a knob, a key or a cap.
    Twist,
    /// Where it is, with the part leaning any way from its axis, as a joystick does.
    Lean,
}

impl Follows {
    /// In the order of their codes in a pack.
    pub const ALL: [Self; 3] = [Self::Position, Self::Twist, Self::Lean];

    /// The name that libraries and the JSON export use.
    pub const fn name(self) -> &'static str {
        ["position", "twist", "lean"][self as usize]
    }
}

/// A part's settings beside its motion, which is that at a value of one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mechanism {
    /// The least and the greatest value, with rest at zero between them. With none it has no end.
    pub range: Option<[f32; 2]>,
    /// What a hand moves it by.
    pub follows: Follows,
    /// How many detents there are to a value of one. There is always one at rest.
    pub detents: u8,
    /// The seconds in which a spring returns it from a value of one. With zero there is none.
    pub spring_seconds: f32,
}

impl Default for Mechanism {
    fn default() -> Self {
        Self {
            range: Some([0.0, 1.0]),
            follows: Follows::Position,
            detents: 0,
            spring_seconds: 0.0,
        }
    }
}

impl Mechanism {
    /// The greatest size of a value.
    pub const MAX_VALUE: f32 = 10_000.0;
    /// In seconds.
    pub const MAX_SPRING: f32 = 60.0;

    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        let is_range = |[low, high]: [f32; 2]| {
            (-Self::MAX_VALUE..=0.0).contains(&low)
                && (0.0..=Self::MAX_VALUE).contains(&high)
                && low < high
        };
        self.range.is_none_or(is_range) && (0.0..=Self::MAX_SPRING).contains(&self.spring_seconds)
    }

    /// The least and the greatest value. Each of a leaning part's two goes from −1 to 1.
    pub fn limits(&self) -> [f32; 2] {
        match self.follows {
            Follows::Lean => [-1.0, 1.0],
            _ => self.range.unwrap_or([-Self::MAX_VALUE, Self::MAX_VALUE]),
        }
    }

    /// One that is not a number counts as rest.
    pub(crate) fn clamp(&self, value: f32) -> f32 {
        let [low, high] = self.limits();
        if value.is_nan() { 0.0 } else { value.clamp(low, high) }
    }

    fn steps(&self) -> Option<f32> {
        (self.detents > 0 && self.follows != Follows::Lean).then_some(self.detents.into())
    }

    /// The value for a hand that pulls to `value`: it stays in a detent a little, and then catches up.
    pub(crate) fn held(&self, value: f32) -> f32 {
        let Some(steps) = self.steps() else { return value };
        let nearest = libm::roundf(value * steps);
        let off = value * steps - nearest;
        let beyond = (off.abs() - CAPTURE).max(0.0) / (1.0 - 2.0 * CAPTURE);
        self.clamp((nearest + beyond.copysign(off)) / steps)
    }

    /// Where a part that is let go comes to rest, and its speed on the way, if it does not stay.
    pub(crate) fn rest(&self, value: f32) -> Option<(f32, f32)> {
        if self.spring_seconds > 0.0 {
            return Some((0.0, 1.0 / self.spring_seconds));
        }
        let steps = self.steps()?;
        let [low, high] = self.limits().map(|limit| libm::truncf(limit * steps * 1.00001));
        Some((libm::roundf(value * steps).clamp(low, high) / steps, 0.5 / steps / DROP_SECONDS))
    }

    /// The detent that a part is in or was last in, counted from the one at rest.
    pub(crate) fn detent(&self, value: f32, before: i32) -> Option<i32> {
        let place = value * self.steps()?;
        let nearest = libm::roundf(place);
        let has_entered = (place - nearest).abs() < ENTERED || (place - before as f32).abs() > 1.0;
        Some(if has_entered { nearest as i32 } else { before })
    }
}

/// The directions that a part with this axis leans to at values of (1, 0) and (0, 1). For an upright
/// stick they are +X and −Z.
pub fn lean_directions(axis: Vec3) -> [Vec3; 2] {
    let first = if axis.x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
    let first = first.reject_from_normalized(axis).normalize();
    [first, axis.cross(first)]
}
