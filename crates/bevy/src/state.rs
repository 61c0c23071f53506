//! What a hand did in the last frame.

use bevy::prelude::*;
use gripwright_runtime::{Controls, Hands, Id, Joint, Side};

use crate::{
    hand::{get_named, set_named},
    props::Props,
};

/// What a [`Hand`](crate::Hand) is doing, as of the last [`GripwrightSystems`](crate::GripwrightSystems).
#[derive(Component, Clone, Debug, Default)]
pub struct HandState {
    wrist: Option<Entity>,
    rig: Option<Id>,
    held: Option<(Entity, Id)>,
    choice: Option<Choice>,
    controls: Controls,
    is_tracked: bool,
    joints: [Isometry3d; Joint::COUNT],
    layers: Vec<(String, f32)>,
}

/// The grip that a hand would take if it grabbed now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// The [`Grabbable`](crate::Grabbable) entity.
    pub prop: Entity,
    /// The grip's id.
    pub grip: Id,
    /// The middle of the grasp in the world. A ray is drawn to it.
    pub point: Vec3,
    /// From 0 at the edge of the grip's reach to 1 at the grip. It is 0 for a far prop.
    pub nearness: f32,
    /// Whether the aim pose's ray found the prop.
    pub is_far: bool,
}

impl HandState {
    /// Whether the pack has loaded and a hand was found in the model.
    pub fn is_bound(&self) -> bool {
        self.wrist.is_some()
    }

    /// The bone that all the fingers hang from, once the hand is bound.
    pub fn wrist(&self) -> Option<Entity> {
        self.wrist
    }

    /// The pack's rig that the model was recognised or bound as.
    pub fn rig(&self) -> Option<Id> {
        self.rig
    }

    /// The prop that it holds or is taking.
    pub fn held(&self) -> Option<Entity> {
        self.held.map(|(prop, _)| prop)
    }

    /// The grip that it holds the prop by.
    pub fn grip(&self) -> Option<Id> {
        self.held.map(|(_, grip)| grip)
    }

    /// What it would take if it grabbed now.
    pub fn choice(&self) -> Option<Choice> {
        self.choice
    }

    /// The controls with short losses bridged, or those that a tracked hand's shape stands for.
    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Whether the grip pose or the joints were valid within the last 250 ms.
    pub fn is_tracked(&self) -> bool {
        self.is_tracked
    }

    /// Where a joint is shown in the world, in OpenXR's axes.
    pub fn joint(&self, joint: Joint) -> Isometry3d {
        self.joints[joint as usize]
    }

    /// How far a layer of the held grip is blended in, from 0 to 1.
    pub fn layer(&self, layer: &str) -> Option<f32> {
        get_named(&self.layers, layer)
    }

    pub(crate) fn read(&mut self, hands: &Hands, props: &Props, side: Side, wrist: Option<Entity>) {
        let hand = hands.hand(side);
        self.wrist = wrist;
        self.rig = hand.rig_id();
        self.controls = hand.controls();
        self.is_tracked = hand.is_tracked();
        self.held = hands.held(side).map(|key| props.entity_of(key)).zip(hand.held());
        self.choice = hands.choice(side).map(|choice| Choice {
            prop: props.entity_of(choice.prop),
            grip: choice.grip,
            point: choice.point.into(),
            nearness: choice.nearness,
            is_far: choice.is_far,
        });
        self.joints = Joint::ALL.map(|joint| {
            let place = hand.world_from_joint(joint);
            Isometry3d::new(place.position, Quat::from_array(place.rotation))
        });
        self.layers.retain(|(layer, _)| hand.layers().any(|(name, _)| name == layer));
        hand.layers().for_each(|(name, weight)| set_named(&mut self.layers, name, weight));
    }
}
