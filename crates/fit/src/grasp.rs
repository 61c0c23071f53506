//! What is asked of the solver, and what it gives back.

use std::fmt;

use glam::Vec3;
use gripwright_posing::JointAngles;
use gripwright_runtime::{Side, internal::Rigid};

use crate::Category;

/// A hand on a prop. It is drawn by `hand.posed(side, &shape.pose(), prop_from_palm)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grasp {
    pub shape: JointAngles,
    pub prop_from_palm: Rigid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GraspKind {
    /// Fingers and thumb round a handle, or on the edges of something flat in the palm.
    Wrap,
    /// Spread fingers round something ball-like in the palm.
    Sphere,
    /// The thumb's pad against those of two fingers.
    Tripod,
    /// The thumb's pad against the index finger's.
    Pinch,
    /// Fingers through a loop or over a lip.
    Hook,
    /// The thumb's pad against the side of the index finger.
    KeyPinch,
    /// An open hand under or against the prop.
    FlatSupport,
    /// A tripod with the shaft resting beside the index knuckle.
    Writing,
    /// A wrap with the index finger on the trigger, of a pistol grip or of a rifle's stock.
    Pistol,
    /// A wrap of a thin handle, with the thumb along its back.
    ThumbAlong,
    /// The prop hangs from the fingers by a handle.
    Carry,
    /// The thumb on top, and the index finger on any trigger.
    Controller,
    /// The thumb through one loop, and the middle finger through the other.
    Scissors,
}

impl GraspKind {
    pub const ALL: [Self; 13] = [
        Self::Wrap,
        Self::Sphere,
        Self::Tripod,
        Self::Pinch,
        Self::Hook,
        Self::KeyPinch,
        Self::FlatSupport,
        Self::Writing,
        Self::Pistol,
        Self::ThumbAlong,
        Self::Carry,
        Self::Controller,
        Self::Scissors,
    ];

    pub const fn name(self) -> &'static str {
        match self {
            Self::Wrap => "wrap",
            Self::Sphere => "sphere",
            Self::Tripod => "tripod",
            Self::Pinch => "pinch",
            Self::Hook => "hook",
            Self::KeyPinch => "key-pinch",
            Self::FlatSupport => "flat-support",
            Self::Writing => "writing",
            Self::Pistol => "pistol",
            Self::ThumbAlong => "thumb-along",
            Self::Carry => "carry",
            Self::Controller => "controller",
            Self::Scissors => "scissors",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }
}

impl fmt::Display for GraspKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What a drag on the prop says. Both are unit vectors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture {
    /// Towards the thumb's side of the hand.
    pub thumb: Vec3,
    /// Towards the viewer, from whose side the wrist comes.
    pub wrist: Vec3,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub side: Side,
    /// The nearest point of the surface is held. With none, the place that a person would choose.
    pub at: Option<Vec3>,
    pub gesture: Option<Gesture>,
    /// With none, the prop's shape decides.
    pub kind: Option<GraspKind>,
    /// Puts the thumb towards the other end.
    pub flip: bool,
    /// Degrees about the handle from the default.
    pub roll: f32,
    /// What the prop's name says that it is.
    pub category: Option<Category>,
    /// Whether the prop's parts and hints count. A refit goes by the shape at its point alone, so that
    /// its cached result does not depend on names.
    pub reads_whole_prop: bool,
}

impl Request {
    pub const fn new(side: Side) -> Self {
        Self {
            side,
            at: None,
            gesture: None,
            kind: None,
            flip: false,
            roll: 0.0,
            category: None,
            reads_whole_prop: true,
        }
    }

    pub(crate) fn is_turned(&self) -> bool {
        self.flip || self.roll != 0.0
    }

    pub(crate) fn check(&self) -> Result<(), FitError> {
        let directions =
            self.gesture.into_iter().flat_map(|gesture| [gesture.thumb, gesture.wrist]);
        if self.roll.is_finite() && self.at.into_iter().chain(directions).all(Vec3::is_finite) {
            Ok(())
        } else {
            Err(cannot_hold("the place or the roll is not a finite number"))
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub grasp: Grasp,
    pub kind: GraspKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FitError {
    #[error("the prop has no triangles with an area")]
    NoSurface,
    #[error("the prop cannot be held: {0}")]
    CannotHold(String),
}

pub(crate) fn cannot_hold(why: &str) -> FitError {
    FitError::CannotHold(why.to_owned())
}
