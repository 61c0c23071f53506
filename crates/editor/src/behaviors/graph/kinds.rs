//! The kinds of thing that a state can play.

use std::fmt::Debug;

use gripwright_behavior::internal::Plays;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Pose,
    Grip,
    Clip,
    Selector,
    Machine,
    Nothing,
}

impl Kind {
    pub const ALL: [Self; 6] =
        [Self::Pose, Self::Grip, Self::Clip, Self::Selector, Self::Machine, Self::Nothing];

    pub fn of(plays: &Plays) -> Self {
        match plays {
            Plays::Pose { .. } => Self::Pose,
            Plays::Grip { .. } => Self::Grip,
            Plays::Clip(_) => Self::Clip,
            Plays::Selector(_) => Self::Selector,
            Plays::Machine(_) => Self::Machine,
            Plays::Nothing => Self::Nothing,
        }
    }

    pub fn name(self) -> &'static str {
        ["A pose", "A grip", "A clip", "A selector", "A state machine", "Nothing"][self as usize]
    }

    pub fn hint(self) -> &'static str {
        match self {
            Self::Pose => "One of the library's poses, on the fingers that you choose",
            Self::Grip => "A grip, with its layers set by numbers or variables",
            Self::Clip => "An animation of the character that plays this behaviour",
            Self::Selector => "One of several children, chosen by a variable",
            Self::Machine => "Further states, with transitions of their own",
            Self::Nothing => "The bones stay as they would be with no behaviour",
        }
    }
}
