//! Notices a model that is in the wrong units.

use std::{fmt, ops::RangeInclusive};

use gripwright_runtime::internal::Anatomy;

/// What a model may be measured in, with the metres in one unit.
pub const UNITS: [(&str, f32); 4] =
    [("metres", 1.0), ("centimetres", 0.01), ("millimetres", 0.001), ("inches", 0.0254)];

/// What a file is commonly out by. A size alone does not tell which, so no unit is ever named for it.
const FACTORS: [f32; 7] = [0.01, 0.001, 0.0254, 100.0, 1000.0, 0.1, 10.0];

/// A proposed change of size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SizeFix {
    /// The size now, in metres.
    pub size: f32,
    /// What to multiply the scale by.
    pub factor: f32,
}

impl SizeFix {
    /// For a hand that is not of human size.
    pub fn for_hand(anatomy: &Anatomy) -> Option<Self> {
        // A rig can put its wrist up the arm, so the fingers' length counts too.
        let human =
            (0.1..=0.3).contains(&anatomy.length()) || (0.7..=1.4).contains(&anatomy.scale());
        Self::propose(anatomy.length(), 0.13..=0.26, 0.19).filter(|_| !human)
    }

    /// For a prop whose longest side is too long or short to be held: sizes to choose from, the largest
    /// first. For any other prop there are none.
    pub fn for_prop(longest: f32) -> Vec<Self> {
        let Some(usual) =
            Self::propose(longest, 0.02..=2.5, 0.25).filter(|_| !(0.008..=3.0).contains(&longest))
        else {
            return Vec::new();
        };
        let fixes = FACTORS.into_iter().map(|factor| Self { size: longest, factor });
        let mut fixes: Vec<_> =
            fixes.filter(|fix| (0.02..=2.5).contains(&fix.fixed_size())).collect();
        fixes.extend(fixes.is_empty().then_some(usual));
        fixes.sort_by(|a, b| b.factor.total_cmp(&a.factor));
        fixes
    }

    /// For a character whose longest side is too long or short for a person or an animal.
    pub fn for_character(longest: f32) -> Option<Self> {
        Self::propose(longest, 0.5..=2.5, 1.75).filter(|_| !(0.1..=12.0).contains(&longest))
    }

    fn propose(size: f32, plausible: RangeInclusive<f32>, usual: f32) -> Option<Self> {
        let factor = FACTORS.into_iter().find(|factor| plausible.contains(&(size * factor)));
        (size > 0.0).then(|| Self { size, factor: factor.unwrap_or(usual / size) })
    }

    /// The size after the fix, in metres.
    pub fn fixed_size(&self) -> f32 {
        self.size * self.factor
    }
}

impl fmt::Display for SizeFix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.size {
            size if size >= 1.0 => write!(f, "is {size:.1} m long"),
            size => write!(f, "is {:.1} mm long", size * 1000.0),
        }
    }
}
