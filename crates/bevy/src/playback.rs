//! The runtime's own hands and props, for a game's physics and its network.

use std::sync::Arc;

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};
use gripwright_runtime::{self as runtime, Hands, Prop, Shape, SurfacePoint, Velocity};
use gripwright_sync::Frame;

use crate::{players::Players, props::Props};

/// Gives the game's physics the last word on a [`Grabbable`](crate::Grabbable). The plugin then never moves
/// the entity, and hands sit on it wherever it is. Give its body [`Playback::drive`] in each physics step.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Physical;

/// The surface of a [`Grabbable`](crate::Grabbable), in prop space. A hand can take it anywhere.
#[derive(Component, Clone)]
pub struct GrabShape(Arc<dyn Shape>);

impl GrabShape {
    /// From [`Colliders`](runtime::Colliders), or a query of the game's own.
    pub fn new(shape: impl Shape + 'static) -> Self {
        Self(Arc::new(shape))
    }
}

impl Shape for GrabShape {
    fn closest_point(&self, point: [f32; 3]) -> SurfacePoint {
        self.0.closest_point(point)
    }

    fn bounds(&self) -> [[f32; 3]; 2] {
        self.0.bounds()
    }
}

/// Makes a [`Hand`](crate::Hand), and the other hand of its player, show another player's [`Frame`] in place
/// of their input. Set it in each frame from that player's [`JitterBuffer`](gripwright_sync::JitterBuffer).
#[derive(Component, Clone, Debug, Default)]
pub struct RemoteFrame(pub Frame);

/// The runtime's objects behind the entities. Each is there once the pack has loaded and the hand is bound.
#[derive(SystemParam)]
pub struct Playback<'w> {
    players: ResMut<'w, Players>,
    props: ResMut<'w, Props>,
}

impl Playback<'_> {
    /// For its mass, its target and its parts.
    pub fn prop(&self, prop: Entity) -> Option<&Prop> {
        self.props.get(prop)
    }

    /// To set its mass, or a part that leans.
    pub fn prop_mut(&mut self, prop: Entity) -> Option<&mut Prop> {
        self.props.get_mut(prop)
    }

    /// The pair that a hand is in, for its capsules and for who holds a prop. [`Prop::key`] gives a prop's key.
    pub fn hands(&self, hand: Entity) -> Option<&Hands> {
        self.players.bound().find(|(seat, _)| seat.entity == hand).map(|(_, hands)| hands)
    }

    /// Takes a prop out of any hand with no throw, as a socket does. Says whether a hand held it.
    pub fn take_away(&mut self, prop: Entity) -> bool {
        self.props.get(prop).is_some_and(|found| self.players.take_away(prop, found.key()))
    }

    /// To set its strength, or a free hand's [body](runtime::Hand::set_body).
    pub fn hands_mut(&mut self, hand: Entity) -> Option<&mut Hands> {
        self.players.hands_mut(hand)
    }

    /// What to send to other players, for the player whose hand this is.
    pub fn frame(&self, hand: Entity, head: Option<Isometry3d>) -> Option<Frame> {
        let head = head.map(|head| runtime::Transform {
            position: head.translation.into(),
            rotation: head.rotation.into(),
        });
        Some(Frame::capture(head, self.hands(hand)?))
    }

    /// The velocity of a carried [`Physical`] entity's origin for a physics step of `seconds`, from its place
    /// and that velocity now.
    pub fn drive(
        &mut self,
        prop: Entity,
        world_from_entity: Affine3A,
        now: Velocity,
        seconds: f32,
    ) -> Option<Velocity> {
        let world_from_prop = world_from_entity * self.props.entity_from_prop(prop)?;
        let arm = world_from_prop.translation - world_from_entity.translation;
        let prop = self.props.get_mut(prop)?;
        prop.set_world_from_prop(Mat4::from(world_from_prop).to_cols_array());
        Some(prop.drive(now.at(arm.into()), seconds)?.at((-arm).into()))
    }
}
