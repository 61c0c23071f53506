//! One frame's movement of the base.

use std::ops::{Add, AddAssign};

use gripwright_runtime::internal::is_bounded;

use crate::space::{Vector, World};

/// A movement of the player's base. Any number of them add up, in any order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Displacement {
    pub(crate) shift: Vector<World>,
    pub(crate) jump: Option<Vector<World>>,
    pub(crate) turn: f32,
}

impl Displacement {
    /// A smooth movement, such as a step, a lift or a gust. The terrain can block it, a thrown prop
    /// takes on its speed, and a climber's hold withstands it.
    pub fn shift(by: Vector<World>) -> Self {
        Self { shift: by, ..Self::default() }
    }

    /// A cut to another place, as in a teleport. Nothing blocks it, it has no speed, it ends a fall,
    /// and a climber lets go.
    pub fn jump(by: Vector<World>) -> Self {
        Self { jump: Some(by), ..Self::default() }
    }

    /// A turn to the left about the upright through the head. A climber turns about the hold.
    pub fn turn(radians: f32) -> Self {
        Self { turn: radians, ..Self::default() }
    }

    /// How far the base goes in all.
    pub(crate) fn way(self) -> Vector<World> {
        self.shift + self.jump.unwrap_or_default()
    }

    pub(crate) fn is_valid(self) -> bool {
        is_bounded(self.shift.0) && is_bounded(self.way().0) && self.turn.abs() < 1e9
    }
}

impl Add for Displacement {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            shift: self.shift + other.shift,
            jump: self.jump.into_iter().chain(other.jump).reduce(Add::add),
            turn: self.turn + other.turn,
        }
    }
}

impl AddAssign for Displacement {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}
