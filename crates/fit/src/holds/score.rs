//! The one score that ranks a prop's holds: a weighted sum of named terms. Lower is likelier.
//!
//! A term is one where it names a kind of hold or a plain fact. Most others are the logarithm of how
//! far a measure is outside its usual range.

macro_rules! terms {
    ($($(#[$doc:meta])* $name:ident $prior:literal $weight:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Term { $($(#[$doc])* $name),* }

        impl Term {
            pub const ALL: &[Self] = &[$(Self::$name),*];
            /// The estimates that the fit of the weights starts from, and is held near.
            pub const PRIORS: &[f32] = &[$($prior),*];
            const WEIGHTS: &[f32] = &[$($weight),*];
        }
    };
}

// Each with its prior, and the weight that the `holds` benchmark fits with `--fit-weights`.
terms! {
    /// The prop's name is that of a thing which is held so.
    NameAgrees -3.0 -2.81;
    /// It is the name of another kind of thing.
    NameDisagrees 3.0 3.03;
    /// A fist on a tool's handle.
    Tool 0.0 0.11;
    ThinHandle 1.5 1.34;
    NarrowHandle 1.5 1.57;
    FatHandle 4.0 4.42;
    FlatHandle 2.0 1.84;
    UnevenHandle 3.0 3.07;
    SharpHandle 2.0 2.02;
    TaperedHandle 2.0 2.16;
    SlantedHandle 4.0 3.90;
    /// The share of the fist that is beyond the prop's end.
    Overhang 8.0 8.02;
    FarFromButt 1.6 2.27;
    /// The prop is wider behind the fist than a pommel is.
    BulkBehind 3.0 3.10;
    PointedButt 2.0 2.10;
    SquatTool 4.0 4.07;
    PenSized 4.0 4.00;
    GuardAhead -0.7 -0.64;
    HeadAhead -0.4 -0.23;
    /// The model's origin is in the fist.
    AtOrigin -1.0 -0.99;
    AtNamedHandle -2.5 -2.50;
    /// A hand round the body of a bottle or a can.
    Body -0.8 -0.91;
    OddBodySize 16.0 16.00;
    OddBodyShape 16.0 16.00;
    /// A fist round two handles.
    Levers -0.5 -0.50;
    /// Digits through two loops.
    Scissors -1.0 -1.00;
    /// A carry handle on top of the prop.
    OnTop 0.5 0.44;
    /// It is the highest bar, over the centre of mass, with room for a fist.
    ClearHandle -3.0 -3.07;
    /// The hand on such a handle is level.
    HandLevel 2.0 1.96;
    /// An upright handle, as on a jug.
    AtSide -2.5 -2.78;
    /// A shield's handle.
    BehindPlate 0.0 0.00;
    /// The top of a carried prop that has no such handle.
    TopKnob 4.5 4.50;
    /// An open hand on a shield that has none.
    PlateBack 4.0 3.95;
    /// The handle has little room for fingers.
    TightHandle 1.0 0.94;
    /// For each 100 units from the line through the centre of mass.
    OffBalance 2.5 2.43;
    /// For each 100 units below the highest bar.
    BelowTop 2.0 2.00;
    /// For each 100 units by which more of the bar is on one side of the fist.
    OffMiddle 1.0 0.99;
    /// The prop is small enough to be held round its body.
    SmallLoad 10.0 10.01;
    /// The prop does not stand, so +Y says little.
    NoBase 2.5 2.51;
    /// A loop at the side takes only some of the fingers.
    SmallLoop 10.0 10.00;
    /// A handle with a trigger, and controls on top.
    Controller 0.0 0.01;
    OddControllerGirth 4.0 4.03;
    Remote -0.5 -0.50;
    Gamepad -1.0 -1.03;
    /// This and those below are for rating each place of the prop, by what the prop is known to be.
    GuardedGun -2.2 -2.55;
    /// It may be an axe, so a plain tool costs less.
    UnguardedGun 0.6 0.60;
    Vessel -2.2 -1.77;
    Torch -2.2 -2.28;
    SprayCan -2.2 -2.20;
    ClimbingHold -1.0 -0.98;
    UnknownShape 4.0 4.16;
}

/// How much a hold has of each term.
#[derive(Clone, Copy, Debug)]
pub struct Terms(pub [f32; Term::ALL.len()]);

impl Terms {
    pub(crate) const NONE: Self = Self([0.0; Term::ALL.len()]);

    pub(crate) fn of(term: Term) -> Self {
        Self::NONE.with(term, 1.0)
    }

    pub(crate) fn with(mut self, term: Term, amount: impl Into<f32>) -> Self {
        self.0[term as usize] += amount.into();
        self
    }

    pub fn cost(&self) -> f32 {
        self.0.iter().zip(Term::WEIGHTS).map(|(amount, weight)| amount * weight).sum()
    }
}
