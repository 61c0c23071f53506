//! What a grip says beside its pose and place: when it is chosen, and what may move while it is held.

mod aim;
mod bound_surface;
mod layer;
mod mechanism;
mod part;
mod parts;
mod surface;

pub use aim::{Aim, AimAxes};
pub use bound_surface::{BoundSurface, SurfaceCoords};
pub use layer::{Curve, Driver, Layer, MAX_LAYERS};
pub use mechanism::{Follows, Mechanism, lean_directions};
pub use part::{MAX_PARTS, PartMotion};
pub use parts::are_valid_parts;
pub(crate) use parts::{PartTarget, Parts, chain, second_slot, slots};
pub use surface::{MAX_POINTS, Surface, SurfaceShape};

/// How a prop answers a grab.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PropSettings {
    /// The hand goes to the prop, and not the prop to the hand.
    pub fixed: bool,
    /// A second hand may join the first. Otherwise it takes the prop over.
    pub two_hands: bool,
    /// A ray can pull the prop in.
    pub ray: bool,
}

impl Default for PropSettings {
    fn default() -> Self {
        Self { fixed: false, two_hands: true, ray: true }
    }
}

/// How far a finger that holds a prop follows the player's own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum FingerMode {
    #[default]
    Locked,
    Free,
    /// It may leave the prop, but not close further than it was authored.
    Opens,
    Closes,
}

impl FingerMode {
    /// In the order of their codes in a pack.
    pub const ALL: [Self; 4] = [Self::Locked, Self::Free, Self::Opens, Self::Closes];

    /// The name that libraries and the JSON export use.
    pub const fn name(self) -> &'static str {
        ["locked", "free", "opens", "closes"][self as usize]
    }
}

/// How much of a holding hand is left to the player's own.
///
/// The place differs from the tracked one on a fixed prop, and when two hands share a prop.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tracking {
    /// From 0, the hand as it was authored, to 1, the hand as it is tracked: fingers and place.
    pub weight: f32,
    /// Leaves the wrist's rotation to tracking, whatever the weight.
    pub wrist: bool,
    /// Leaves the hand's position to tracking, whatever the weight.
    pub root: bool,
}

impl Tracking {
    /// A weight outside 0 to 1 is clamped, and one that is not a number counts as 0.
    pub fn new(weight: f32, wrist: bool, root: bool) -> Self {
        Self { weight: crate::smoothing::unit(weight), wrist, root }
    }
}

/// The settings that a grip's two sides share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GrabSettings {
    /// Among grips within reach, each step counts as being 5 cm nearer.
    pub priority: i8,
    /// How near the fist must come, in metres.
    pub reach: f32,
    /// How far the hand may be turned from the grip, in degrees. At 180 an angle only ranks.
    pub widest_angle: f32,
    /// Offered only while the other hand holds the prop.
    pub supports: bool,
    /// By `Finger as usize`.
    pub finger_modes: [FingerMode; 5],
    /// What is left to the player's own hand.
    pub tracking: Tracking,
}

impl Default for GrabSettings {
    fn default() -> Self {
        Self {
            priority: 0,
            reach: 0.12,
            widest_angle: 180.0,
            supports: false,
            finger_modes: [FingerMode::Locked; 5],
            tracking: Tracking::default(),
        }
    }
}

impl GrabSettings {
    /// The greatest reach, in metres.
    pub const MAX_REACH: f32 = 10.0;

    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        (0.001..=Self::MAX_REACH).contains(&self.reach)
            && (0.0..=180.0).contains(&self.widest_angle)
            && (0.0..=1.0).contains(&self.tracking.weight)
    }
}
