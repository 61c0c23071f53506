//! The runtime's physics mode on the stage.
//!
//! A hand or a carried prop is a body only near the furniture, or if its author has set its mass. Elsewhere
//! it follows the player exactly, as in a game that leaves this mode off.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_authoring::PropModel;
use gripwright_runtime::{Collider, Joint, Mass, Prop, Side, Velocity, internal::Rigid};
use gripwright_sync::internal::TakeEvent;
use rapier3d::prelude::SharedShape;

use super::{Stage, place_of};
use crate::{
    furniture::{Block, furniture},
    rigid_body::{Parts, RigidBody, hand_parts, mesh_parts},
};

/// A thing becomes a body this many metres from the furniture.
const NEAR: f32 = 0.1;
/// From a palm to past its fingertips, in metres.
const HAND_RADIUS: f32 = 0.15;
/// A body within this many metres of its target has caught up.
const CAUGHT_UP: f32 = 0.02;
/// A frame is a teleport if the player moves this many metres more than a walk would, and a snap turn if
/// they turn this many radians.
const JUMP: f32 = 0.2;
/// In metres a second.
const MAX_WALK: f32 = 5.0;

#[derive(Clone, Default)]
pub(super) struct StagePhysics {
    /// Takes from games and from older versions were made without it.
    pub is_on: bool,
    pub furniture: Vec<Block>,
    /// By `side as usize`: the prop that each hand carries, with its key, and each free hand.
    props: [Option<(u64, RigidBody)>; 2],
    hands: [Option<RigidBody>; 2],
    /// That of the last prop that each hand brought near.
    shapes: [Option<(Arc<PropModel>, Option<Parts>)>; 2],
    play_space: Rigid,
    /// Whether each hand carried a body in the last step.
    had_body: [bool; 2],
}

impl Stage {
    /// Sets up the table and the wall, and lets hands take the props that have no grip.
    pub fn start_physics(&mut self) {
        if !std::mem::replace(&mut self.physics.is_on, true) {
            self.replay_state.events.push(TakeEvent::Physics);
            self.lay_out();
        }
    }

    /// The wall, the table's top and its pedestal.
    pub fn furniture(&self) -> &[Block] {
        &self.physics.furniture
    }

    /// How far a ray in the world goes until it meets a prop that has no grip.
    pub fn bare_prop_under(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let distances = self.props.iter().filter_map(|prop| {
            let entry = self.compiled.prop(prop.id()).filter(|entry| {
                !entry.has_grips() && self.hands.holders(prop.key()).next().is_none()
            })?;
            let prop_from_world = place_of(prop).inverse();
            entry
                .model
                .soup
                .cast_ray(prop_from_world * origin, prop_from_world.rotation * direction)
        });
        distances.min_by(f32::total_cmp)
    }

    /// The furniture goes last among the props, where it stops fingers.
    pub(super) fn add_shapes(&mut self) {
        if !self.physics.is_on {
            return;
        }
        for prop in &mut self.props {
            match self.compiled.prop(prop.id()).filter(|entry| !entry.has_grips()) {
                Some(entry) => prop.set_shape(entry.model.shape()),
                None => prop.clear_shape(),
            }
        }
        self.physics.furniture = furniture(self.stage_origin, self.player().settings().scale);
        for (block, number) in self.physics.furniture.iter().zip(1..) {
            let mut prop = Prop::unlisted(&self.compiled.pack, u64::MAX - number);
            prop.set_fixed(true);
            prop.set_grabs_anywhere(false);
            prop.set_world_from_prop(block.world_from_block.matrix().to_cols_array());
            let collider = Collider::Box {
                prop_from_box: Rigid::IDENTITY.transform(),
                half_size: block.half_size.into(),
            };
            self.props.extend(prop.set_colliders(&[collider]).is_ok().then_some(prop));
        }
    }

    /// Before the hands' update: moves each body towards where the last update wanted it.
    pub(super) fn step_physics(&mut self, seconds: f32) {
        if !self.physics.is_on {
            return;
        }
        let play_space = self.in_world(Rigid::IDENTITY);
        let before = std::mem::replace(&mut self.physics.play_space, play_space);
        let has_jumped = before.position.distance(play_space.position) > JUMP + MAX_WALK * seconds
            || before.rotation.angle_between(play_space.rotation) > JUMP;
        // A hand's body stays where it is in the world.
        let scale = self.player().settings().scale;
        let moved = play_space.inverse() * before;
        for body in self.physics.hands.iter_mut().flatten() {
            body.world_from_body =
                Rigid::new(moved.position / scale, moved.rotation) * body.world_from_body;
        }
        for side in Side::ALL {
            self.step_carried(side, seconds, has_jumped);
        }
        for side in Side::ALL {
            self.step_free_hand(side, seconds, has_jumped);
        }
        let bodies = &self.physics.props;
        for prop in &mut self.props {
            prop.set_physical(bodies.iter().flatten().any(|(key, _)| *key == prop.key()));
        }
    }

    fn step_carried(&mut self, side: Side, seconds: f32, has_jumped: bool) {
        let scale = self.player().settings().scale;
        let palms = Side::ALL.map(|side| {
            self.in_world(
                Rigid::checked(self.hand(side).world_from_joint(Joint::Palm)).unwrap_or_default(),
            )
        });
        let physics = &mut self.physics;
        let known = physics.props[side as usize].take().filter(|_| !has_jumped);
        let key = self.hands.held(side).filter(|&key| self.hands.holders(key).next() == Some(side));
        let Some(prop) =
            self.props.iter_mut().find(|prop| Some(prop.key()) == key && !prop.is_fixed())
        else {
            return;
        };
        let Some(entry) = self.compiled.prop(prop.id()) else { return };
        let model = &entry.model;
        let place = place_of(prop);
        let target = prop.target().map_or(place.matrix(), |target| Mat4::from_cols_array(&target));
        let centre = place * model.centre();
        let hands = self
            .hands
            .holders(prop.key())
            .map(|holder| (palms[holder as usize].position, HAND_RADIUS * scale));
        let is_near =
            hands.chain([(centre, model.min.distance(model.max) / 2.0)]).any(|(centre, radius)| {
                physics.furniture.iter().any(|block| block.distance(centre) < radius + NEAR)
            });
        let lags = [model.min, model.max]
            .into_iter()
            .any(|corner| target.transform_point3(corner).distance(place * corner) > CAUGHT_UP);
        if !(entry.has_mass() || lags || is_near) || has_jumped {
            return;
        }
        let cached = &mut physics.shapes[side as usize];
        cached.take_if(|(of, _)| !Arc::ptr_eq(of, model));
        let cached = cached.get_or_insert_with(|| (model.clone(), mesh_parts(&model.soup)));
        let Some(mut parts) = cached.1.clone() else { return };
        // The hands on it are stopped with it, once it has reached them.
        for holder in self.hands.holders(prop.key()) {
            let prop_from_palm = place.inverse() * palms[holder as usize];
            if model.distance_to_bounds(prop_from_palm.position) < NEAR * scale {
                parts.extend(hand_parts(self.hands.hand(holder), prop_from_palm, scale));
            }
        }
        let known = known.filter(|(known, _)| *known == prop.key()).map(|(_, body)| body);
        let mut body = RigidBody {
            shape: SharedShape::compound(parts),
            mass: entry.mass(),
            world_from_body: known.as_ref().map_or(place, |body| body.world_from_body),
            velocity: known.as_ref().map_or_else(Velocity::default, |body| body.velocity),
        };
        // One that starts inside the furniture comes out freely.
        if known.is_none() && body.overlaps(&physics.furniture) {
            return;
        }
        prop.set_mass(body.mass);
        body.advance(seconds, &physics.furniture, |place, velocity, seconds| {
            prop.set_world_from_prop(place.matrix().to_cols_array());
            prop.drive(velocity, seconds)
        });
        prop.set_world_from_prop(body.world_from_body.matrix().to_cols_array());
        physics.props[side as usize] = Some((prop.key(), body));
    }

    /// A hand's body is in tracking space, as the hand is.
    fn step_free_hand(&mut self, side: Side, seconds: f32, has_jumped: bool) {
        let scale = self.player().settings().scale;
        let unscaled = self.in_world(Rigid::IDENTITY).inverse();
        let in_tracking = |block: &Block| {
            let Rigid { position, rotation } = unscaled * block.world_from_block;
            Block {
                world_from_block: Rigid::new(position / scale, rotation),
                half_size: block.half_size / scale,
            }
        };
        let blocks: Vec<Block> = self.physics.furniture.iter().map(in_tracking).collect();
        let has_body =
            self.physics.props.iter().flatten().any(|(key, _)| Some(*key) == self.hands.held(side));
        let had_body = std::mem::replace(&mut self.physics.had_body[side as usize], has_body);
        let hand = self.hands.hand_mut(side);

        let known = self.physics.hands[side as usize]
            .take()
            .filter(|_| hand.drive(Velocity::default(), seconds).is_some());
        // One that has just let go of a body starts where it is shown, though it may touch the furniture there.
        let shown = Rigid::checked(hand.world_from_joint(Joint::Palm)).unwrap_or_default();
        let place = known.as_ref().map_or(shown, |body| body.world_from_body);
        let is_near =
            blocks.iter().any(|block| block.distance(place.position) < HAND_RADIUS + NEAR);
        let is_free = hand.is_tracked() && hand.held().is_none();
        let mut body = (is_near && is_free && !has_jumped).then(|| RigidBody {
            shape: SharedShape::compound(hand_parts(hand, Rigid::IDENTITY, 1.0)),
            mass: Mass::default(),
            world_from_body: place,
            velocity: known.as_ref().map_or_else(Velocity::default, |body| body.velocity),
        });
        body.take_if(|body| known.is_none() && !had_body && body.overlaps(&blocks));
        if let Some(body) = &mut body {
            body.advance(seconds, &blocks, |place, velocity, seconds| {
                hand.set_body(Some(place.transform()));
                hand.drive(velocity, seconds)
            });
        }
        hand.set_body(body.as_ref().map(|body| body.world_from_body.transform()));
        self.physics.hands[side as usize] = body;
    }
}
