//! What a pair of hands tells a game.

use crate::{Id, Side, Velocity};

/// Something that happened in or before the last update. A prop is named by the game's own key.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Event {
    /// A hand took a grip, or with [`Id::NONE`] the prop's shape. Keep the game's physics off the prop from
    /// now on, unless it is physical.
    #[non_exhaustive]
    Grab { side: Side, prop: u64, grip: Id },
    /// A hand left a grip. Releases come before the grabs of the same update.
    #[non_exhaustive]
    Release {
        side: Side,
        prop: u64,
        grip: Id,
        /// How the prop flies on. `None` if it is fixed, gone, or still in a hand.
        throw: Option<Velocity>,
    },
    /// A hand or a spring moved a part into another detent.
    #[non_exhaustive]
    Detent {
        prop: u64,
        /// The index among [`Prop::parts`](crate::Prop::parts).
        part: usize,
        /// Counted from the one at rest.
        detent: i32,
    },
}

/// The grip that a hand would take if it grabbed now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The game's key for the prop.
    pub prop: u64,
    /// The grip's id, or [`Id::NONE`] where the hand would take the prop by its shape.
    pub grip: Id,
    /// The middle of the grasp in the world. A ray is drawn to it.
    pub point: [f32; 3],
    /// From 0 at the edge of the grip's reach to 1 at the grip. It is 0 for a far prop.
    pub nearness: f32,
    /// Whether the aim pose's ray found the prop.
    pub is_far: bool,
}
