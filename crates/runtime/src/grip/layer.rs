//! A further pose that a control blends into a grip.

use crate::{Controls, Easing, Transition};

/// How many layers one grip can have. A hand keeps room for them all.
pub const MAX_LAYERS: usize = 8;

/// A trigger that is pulled this far is touched, on a controller that cannot sense a touch.
const TOUCHED: f32 = 0.02;

/// What a layer follows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Driver {
    #[default]
    Trigger,
    Squeeze,
    Primary,
    Secondary,
    ThumbTouch,
    /// Only the value that the game gives for the layer's name.
    Game,
    /// Whether the index finger is on the trigger.
    TriggerTouch,
}

impl Driver {
    /// In the order of their codes in a pack.
    pub const ALL: [Self; 7] = [
        Self::Trigger,
        Self::Squeeze,
        Self::Primary,
        Self::Secondary,
        Self::ThumbTouch,
        Self::Game,
        Self::TriggerTouch,
    ];

    /// The name that libraries and the JSON export use.
    pub const fn name(self) -> &'static str {
        ["trigger", "squeeze", "primary", "secondary", "thumb_touch", "game", "trigger_touch"]
            [self as usize]
    }

    /// What the controls give it, from 0 to 1.
    pub fn value(self, controls: &Controls) -> f32 {
        match self {
            Self::Trigger => controls.trigger,
            Self::Squeeze => controls.squeeze,
            Self::Primary => controls.primary.into(),
            Self::Secondary => controls.secondary.into(),
            Self::ThumbTouch => controls.thumb_touch.into(),
            Self::Game => 0.0,
            Self::TriggerTouch => (controls.trigger_touch || controls.trigger > TOUCHED).into(),
        }
    }
}

/// From a driver's value to a layer's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Curve {
    /// The value at which the weight is 0. It may be the greater of the two.
    pub from: f32,
    /// The value at which the weight is 1.
    pub to: f32,
    /// The way between them.
    pub easing: Easing,
}

impl Default for Curve {
    fn default() -> Self {
        Self { from: 0.0, to: 1.0, easing: Easing::Linear }
    }
}

impl Curve {
    /// From 0 to 1.
    pub fn weight(&self, value: f32) -> f32 {
        Transition::new(1.0, self.easing).weight((value - self.from) / (self.to - self.from))
    }

    /// The driver's value that gives a weight from 0 to 1.
    pub fn value_for(&self, weight: f32) -> f32 {
        let share = match self.easing {
            Easing::Linear => weight,
            Easing::Smooth => 0.5 - libm::sinf(libm::asinf(1.0 - 2.0 * weight) / 3.0),
            Easing::In => libm::sqrtf(weight),
            Easing::Out => 1.0 - libm::sqrtf(1.0 - weight),
        };
        self.from * (1.0 - share) + self.to * share
    }

    /// Whether its ends differ, and are from 0 to 1.
    pub fn is_valid(&self) -> bool {
        self.from != self.to && [self.from, self.to].iter().all(|end| (0.0..=1.0).contains(end))
    }
}

/// How a layer is blended in.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer {
    /// What it follows.
    pub driver: Driver,
    /// The fingers that it moves, by `Finger as usize`.
    pub fingers: [bool; 5],
    /// From the driver's value to its weight.
    pub curve: Curve,
}
