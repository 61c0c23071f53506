//! The kinds of thing that a state can play.

use gripwright_behavior::internal::{Amount, ClipPlay, Machine, Plays, Selector};
use gripwright_library::PlaysOn;

use super::tree::USUAL_BLEND_S;
use crate::Editor;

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

impl Editor {
    /// What a new state of the shown behaviour plays until its author chooses.
    pub(crate) fn first_of(&self, kind: Kind) -> Plays {
        let (library, behavior) = (self.library(), self.shown_behavior());
        match kind {
            Kind::Pose => Plays::Pose { id: library.input[0], fingers: [true; 5] },
            Kind::Grip => {
                let id = match behavior.map(|behavior| behavior.plays_on) {
                    Some(PlaysOn::Grip(id)) => Some(id),
                    _ => library.grips().next().map(|(_, grip)| grip.id),
                };
                id.map_or(Plays::Nothing, |id| Plays::Grip { id, layers: Default::default() })
            }
            Kind::Clip => Plays::Clip(ClipPlay {
                name: self.clip_names().into_iter().next().unwrap_or("clip".into()),
                speed: Amount::Number(1.0),
                loops: true,
                end_event: None,
            }),
            Kind::Selector => {
                let first = behavior.and_then(|behavior| behavior.graph.variables.first());
                let variable = first.map(|variable| variable.name.clone()).unwrap_or_default();
                Plays::Selector(Selector {
                    variable,
                    blend_s: USUAL_BLEND_S,
                    ..Selector::default()
                })
            }
            Kind::Machine => Plays::Machine(Machine::default()),
            Kind::Nothing => Plays::Nothing,
        }
    }
}
