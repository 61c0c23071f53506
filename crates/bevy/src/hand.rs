//! The component that makes an entity a hand, and what a game can tell it to do.

use bevy::prelude::*;
use gripwright_runtime::{Id, Side, Tracking, Transition};

use crate::{HandInput, HandState, NameOrId};

/// A hand that follows its [`HandInput`], and grabs whatever is [`Grabbable`](crate::Grabbable).
///
/// Its model is whatever is spawned below the entity, such as by a `WorldAssetRoot`. The bones are found
/// as soon as they appear, and again if the model is replaced. A model of the other hand is mirrored.
/// The plugin sets the entity's `Transform`: only the scale that it was spawned with counts, as the
/// size of a model that the library does not list.
///
/// A left and a right hand with the same parent, or with none, are one player's: they can share a prop.
/// A hand takes a prop away from any other player, unless the prop is fixed.
///
/// Commands are carried out in the next [`GripwrightSystems`](crate::GripwrightSystems) in which the
/// hand is bound, so they can be given before anything has loaded. One that cannot be is logged.
///
/// A scene saves its side, body and rig, but not its commands or what it holds.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone, Debug)]
#[type_path = "gripwright_bevy"]
#[require(Transform, Visibility, HandInput, HandState)]
pub struct Hand {
    // Saved scenes depend on the names and types of the reflected fields.
    side: ReflectedSide,
    #[entities]
    #[reflect(default)]
    body: Option<Entity>,
    #[reflect(default)]
    rig: Option<u32>,
    #[reflect(ignore)]
    pub(crate) orders: Orders,
}

/// The runtime's types know nothing of Bevy.
#[derive(Reflect, Clone, Copy, Debug)]
#[type_path = "gripwright_bevy"]
#[type_name = "Side"]
enum ReflectedSide {
    Left,
    Right,
}

/// What a hand is bound by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setup {
    pub side: Side,
    pub body: Option<Entity>,
    pub rig: Option<Id>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Orders {
    pub act: Option<Act>,
    pub layers: Vec<(String, f32)>,
    pub tracking: Option<Tracking>,
}

#[derive(Clone, Debug)]
pub(crate) enum Act {
    Grab { prop: Entity, grip: NameOrId, transition: Option<Transition> },
    Play { pose: NameOrId, transition: Transition },
    Release,
}

impl Hand {
    /// A hand with a model of its own.
    pub fn new(side: Side) -> Self {
        let side = match side {
            Side::Left => ReflectedSide::Left,
            Side::Right => ReflectedSide::Right,
        };
        Self { side, body: None, rig: None, orders: Orders::default() }
    }

    /// Uses the fingers of the whole body that is spawned below `body`, at the size that it has then.
    ///
    /// The body is not moved. This entity is instead put where the [wrist bone](HandState::wrist)
    /// belongs, as a target for the game's arm.
    #[must_use]
    pub fn on_body(mut self, body: Entity) -> Self {
        self.body = Some(body);
        self
    }

    /// Binds the model as the pack's rig with this id, whatever its bones measure.
    #[must_use]
    pub fn with_rig(mut self, rig: Id) -> Self {
        self.rig = Some(rig.0);
        self
    }

    /// Which hand this is.
    pub fn side(&self) -> Side {
        match self.side {
            ReflectedSide::Left => Side::Left,
            ReflectedSide::Right => Side::Right,
        }
    }

    /// Takes a prop from any distance, or changes grip on the one that it holds. The prop stays until
    /// the player next lets go of the squeeze, or until [`release`](Self::release).
    pub fn grab(&mut self, prop: Entity, grip: impl Into<NameOrId>) {
        self.order(Act::Grab { prop, grip: grip.into(), transition: None });
    }

    /// [`grab`](Self::grab) with another transition than the grip's, such as [`Transition::INSTANT`].
    pub fn grab_with(&mut self, prop: Entity, grip: impl Into<NameOrId>, transition: Transition) {
        self.order(Act::Grab { prop, grip: grip.into(), transition: Some(transition) });
    }

    /// Lets go of any prop, takes a free pose, and keeps it until [`release`](Self::release).
    pub fn play(&mut self, pose: impl Into<NameOrId>, transition: Transition) {
        self.order(Act::Play { pose: pose.into(), transition });
    }

    /// Lets go of its prop or pose, and returns to the input.
    pub fn release(&mut self) {
        self.order(Act::Release);
    }

    /// Drives a layer of the held grip by a value from 0 to 1, in place of its control, until the hand
    /// lets go. It does nothing if the grip has no such layer.
    pub fn set_layer(&mut self, layer: &str, value: f32) {
        set_named(&mut self.orders.layers, layer, value);
    }

    /// Replaces how much of the held grip is left to the player's own hand, until the hand lets go.
    pub fn set_tracking(&mut self, tracking: Tracking) {
        self.orders.tracking = Some(tracking);
    }

    pub(crate) fn setup(&self) -> Setup {
        Setup { side: self.side(), body: self.body, rig: self.rig.map(Id) }
    }

    /// A new command ends the hold that an earlier one asked for.
    fn order(&mut self, act: Act) {
        self.orders = Orders { act: Some(act), ..default() };
    }
}

pub(crate) fn set_named(values: &mut Vec<(String, f32)>, name: &str, value: f32) {
    match values.iter_mut().find(|(known, _)| known == name) {
        Some((_, known)) => *known = value,
        None => values.push((name.into(), value)),
    }
}

pub(crate) fn get_named(values: &[(String, f32)], name: &str) -> Option<f32> {
    values.iter().find(|(known, _)| known == name).map(|&(_, value)| value)
}
