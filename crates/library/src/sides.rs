//! Something that each hand has its own of, or that one hand mirrors from the other.

use gripwright_runtime::Side;

#[derive(Clone, Debug, PartialEq)]
pub enum Sides<T> {
    /// The other side is always this one's mirror image.
    Linked(Side, T),
    /// Each side stands alone, by `side as usize`.
    Separate([Option<T>; 2]),
}

impl<T: Clone> Sides<T> {
    pub fn only(side: Side, value: T) -> Self {
        Self::Separate(Side::ALL.map(|each_side| (each_side == side).then(|| value.clone())))
    }

    pub fn is_linked(&self) -> bool {
        matches!(self, Self::Linked(..))
    }

    pub fn has(&self, side: Side) -> bool {
        self.is_linked() || self.stored(side).is_some()
    }

    /// A side's value, unless it is absent or only a mirror image.
    pub fn stored(&self, side: Side) -> Option<&T> {
        match self {
            Self::Linked(stored_side, value) => (*stored_side == side).then_some(value),
            Self::Separate(values) => values[side as usize].as_ref(),
        }
    }

    pub(crate) fn stored_mut(&mut self) -> Vec<(Side, &mut T)> {
        match self {
            Self::Linked(side, value) => vec![(*side, value)],
            Self::Separate(values) => Side::ALL
                .into_iter()
                .zip(values)
                .filter_map(|(s, v)| Some((s, v.as_mut()?)))
                .collect(),
        }
    }

    /// What is stored for a side, and whether the side is that value's mirror image.
    pub(crate) fn source(&self, side: Side) -> Option<(&T, bool)> {
        match self {
            Self::Linked(stored_side, value) => Some((value, *stored_side != side)),
            Self::Separate(values) => Some((values[side as usize].as_ref()?, false)),
        }
    }

    pub(crate) fn source_mut(&mut self, side: Side) -> Option<(&mut T, bool)> {
        match self {
            Self::Linked(stored_side, value) => Some((value, *stored_side != side)),
            Self::Separate(values) => Some((values[side as usize].as_mut()?, false)),
        }
    }

    /// Sets one side of something that is the same on both. A linked other side follows.
    pub(crate) fn set(&mut self, side: Side, value: T) {
        match self {
            Self::Linked(_, stored) => *stored = value,
            Self::Separate(values) => values[side as usize] = Some(value),
        }
    }

    pub(crate) fn detach(&mut self, mirror: impl Fn(&T) -> T) {
        let detached_side = |side| {
            self.source(side)
                .map(|(value, is_image)| if is_image { mirror(value) } else { value.clone() })
        };
        *self = Self::Separate(Side::ALL.map(detached_side));
    }
}
