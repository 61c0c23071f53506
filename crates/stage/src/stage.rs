//! Two hands among props that float in their slots.

mod behavior_players;
mod body;
mod look_at;
mod physics;
mod remote_players;
mod replay_state;

use std::{collections::HashMap, sync::Arc};

use glam::{Mat4, Quat, Vec3};
use gripwright_authoring::CompiledLibrary;
use gripwright_library::ItemName;
use gripwright_runtime::{
    self as runtime, Grip, Hand, Hands, Id, Input, Prop, Side, Transition, Velocity,
    internal::{Driver, Rigid, grip_entry},
};
use gripwright_sync::{Sample, internal::TakeEvent};

pub use self::behavior_players::{BehaviorCommand, Devices};
use self::{
    behavior_players::BehaviorPlayers, body::PlayerBody, look_at::LookAtState,
    physics::StagePhysics, remote_players::RemotePlayers, replay_state::ReplayState,
};
use crate::{StageOrigin, Wall, loose_prop::LooseProp};

/// A squeeze within this many metres of a slot takes the prop in it.
const SLOT_RADIUS: f32 = 0.04;
/// It does so above this squeeze, as the runtime's own grab does.
const GRAB: f32 = 0.55;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Grab(Side, ItemName),
    Release(Side, ItemName),
}

#[derive(Clone)]
pub struct Stage {
    pub(crate) compiled: Arc<CompiledLibrary>,
    stage_origin: StageOrigin,
    focus: Option<Id>,
    hands: Hands,
    /// These two are in the order of the compiled library's props, whose keys are their ids. The wall's copies follow,
    /// and among the props then the furniture.
    pub(crate) props: Vec<Prop>,
    loose_props: Vec<LooseProp>,
    wall: Option<Wall>,
    /// The name of each hand's grip, which may be gone from the library by the time of its release.
    held: [Option<ItemName>; 2],
    profiles: [Option<String>; 2],
    game_values: [f32; 2],
    body: PlayerBody,
    pub(crate) behavior_players: BehaviorPlayers,
    look_at: LookAtState,
    replay_state: ReplayState,
    remote: RemotePlayers,
    physics: StagePhysics,
}

impl Stage {
    pub fn new(compiled: Arc<CompiledLibrary>, stage_origin: StageOrigin) -> Self {
        let mut stage = Self {
            hands: Hands::new(&compiled.pack, compiled.hands.clone()),
            compiled,
            stage_origin,
            focus: None,
            props: Vec::new(),
            loose_props: Vec::new(),
            wall: None,
            held: [None, None],
            profiles: [None, None],
            game_values: [0.0; 2],
            body: PlayerBody::new(),
            behavior_players: BehaviorPlayers::default(),
            look_at: LookAtState::default(),
            replay_state: ReplayState::default(),
            remote: RemotePlayers::default(),
            physics: StagePhysics::default(),
        };
        stage.return_to_start();
        stage.lay_out();
        stage
    }

    /// Plays a newer state of the library from the next step on. Hands keep what they hold. `focus`
    /// is a prop that must be in front of the player.
    pub fn reload(&mut self, compiled: &Arc<CompiledLibrary>, focus: Option<Id>) {
        // A hold that glided to the front would drag its climber along.
        let climbs = Side::ALL.into_iter().any(|side| self.player().is_climbing(side));
        let focus = if climbs { self.focus } else { focus };
        if Arc::ptr_eq(compiled, &self.compiled) && focus == self.focus {
            return;
        }
        let earlier = std::mem::replace(&mut self.compiled, compiled.clone());
        self.focus = focus;
        self.hands.reload(&compiled.pack);
        self.lay_out();
        for side in Side::ALL
            .into_iter()
            .filter(|&side| !Arc::ptr_eq(compiled.hand_model(side), earlier.hand_model(side)))
        {
            let held = self.hand(side).held();
            self.body.wanted[side as usize] = self.hands.held(side);
            *self.hands.hand_mut(side) = compiled.hands[side as usize].clone();
            if let Some(profile) = &self.profiles[side as usize] {
                self.hands.hand_mut(side).set_controller(profile);
            }
            held.into_iter()
                .for_each(|grip| _ = self.take_with(side, grip, Some(Transition::INSTANT)));
        }
    }

    fn lay_out(&mut self) {
        self.take_settings();
        self.place_characters();
        self.update_pointing_fingers();
        let compiled = &self.compiled;
        let slots = self.slots();
        self.replay_state.touch();
        let known = self.props.drain(..).zip(self.loose_props.drain(..));
        let mut earlier: HashMap<_, _> =
            known.map(|(prop, loose)| (prop.key(), (prop, loose))).collect();
        for (entry, slot) in compiled.props.iter().zip(slots) {
            let Some(fresh) = Prop::by_id(&compiled.pack, entry.id, entry.id.0.into()) else {
                continue;
            };
            let handle = fresh.grips().next().map_or(entry.model.centre(), middle);
            let in_slot = slot * Rigid::new(-handle, Quat::IDENTITY);
            let new = LooseProp::new(self.replay_state.home(entry.id).unwrap_or(in_slot), handle);
            let mut prop = fresh;
            let mut loose = new;
            prop.set_world_from_prop(new.home.matrix().to_cols_array());
            if let Some((known, before)) = earlier.remove(&prop.key()) {
                if before.home == new.home {
                    loose = before
                } else {
                    loose.launch(place_of(&known), Velocity::default())
                }
                prop = known;
            }
            self.props.push(prop);
            self.loose_props.push(loose);
        }
        self.build_wall();
        self.add_shapes();
    }

    fn build_wall(&mut self) {
        let is_chosen =
            |prop: &Prop| Some(prop.id()) == self.compiled.locomotion.wall && prop.is_fixed();
        let index = self.props.iter().position(is_chosen);
        let scale = self.player().settings().scale;
        self.wall = index.map(|at| {
            Wall::behind(self.loose_props[at].home, &self.compiled.props[at].model, scale)
        });
        let Some((index, wall)) = index.zip(self.wall) else { return };
        let id = self.props[index].id();
        let handle = self.loose_props[index].handle;
        for (home, number) in wall.homes().zip(1_u64..) {
            let Some(mut copy) =
                Prop::by_id(&self.compiled.pack, id, number << 32 | u64::from(id.0))
            else {
                continue;
            };
            copy.set_world_from_prop(home.matrix().to_cols_array());
            self.props.push(copy);
            self.loose_props.push(LooseProp::new(home, handle));
        }
    }

    /// Moves on by one frame of input, which is in tracking space.
    pub fn step(&mut self, sample: &Sample) -> Vec<Event> {
        // One time that is not a number would otherwise leave a prop in mid-air for good.
        let seconds = sample.seconds.max(0.0);
        let held = Side::ALL.map(|side| self.hands.held(side));
        for (prop, loose) in self.props.iter_mut().zip(&mut self.loose_props) {
            if self.remote.has(prop.key()) {
                // A prop with no size stays where it is, and cannot be taken.
                prop.set_world_from_prop([0.0; 16]);
            } else if prop.is_fixed() || !held.contains(&Some(prop.key())) {
                loose.advance(if loose.is_from_remote_player { 0.0 } else { seconds });
                prop.set_world_from_prop(loose.world_from_prop().matrix().to_cols_array());
            }
        }
        for side in Side::ALL {
            self.take_from_slot(side, &sample.inputs[side as usize]);
            self.drive_game_layers(side);
        }
        self.step_physics(seconds);
        self.move_body(sample);
        self.step_behaviors(seconds);
        self.look(seconds);
        self.replay_state.events.clear();
        let events: Vec<_> = self.hands.events().copied().collect();
        events.into_iter().filter_map(|event| self.handle_event(event)).collect()
    }

    /// A first grip's two sides can be far apart, and its slot is between them. A squeeze there takes
    /// it though neither is within reach.
    fn take_from_slot(&mut self, side: Side, input: &Input) {
        let hand = self.hand(side);
        let begins = match input.grab {
            Some(grabs) => grabs && self.inputs()[side as usize].grab != Some(true),
            None => {
                input.controls.is_some_and(|now| now.squeeze > GRAB)
                    && hand.controls().squeeze <= GRAB
            }
        };
        let Some(fist) = input.world_from_grip.filter(|_| begins && hand.held().is_none()) else {
            return;
        };
        let tracking_from_world = self.world_from_tracking().inverse();
        let in_slot = self.props.iter().zip(&self.loose_props).find_map(|(prop, loose)| {
            let grip = prop.grips().next()?;
            let world_from_prop = place_of(prop);
            let to = |point: Vec3| {
                tracking_from_world
                    .transform_point3(world_from_prop * point)
                    .distance(fist.position.into())
            };
            let is_beyond = to(grip.centre(side)?.into()) > grip_entry(grip).grab_settings.reach;
            (is_beyond && to(loose.handle) < SLOT_RADIUS).then(|| (prop.key(), grip.id()))
        });
        if let Some((key, grip)) = in_slot {
            self.body.wanted[side as usize] = Some(key);
            self.take(side, grip);
        }
    }

    fn drive_game_layers(&mut self, side: Side) {
        let Some(grip) = self.hand(side).held().and_then(|id| self.compiled.pack.grip_by_id(id))
        else {
            return;
        };
        for entry in
            grip_entry(grip).layers.iter().filter(|entry| entry.layer.driver == Driver::Game)
        {
            self.hands.hand_mut(side).set_layer(&entry.name, self.game_values[side as usize]);
        }
    }

    fn handle_event(&mut self, event: runtime::Event) -> Option<Event> {
        match event {
            runtime::Event::Grab { side, prop, grip, .. } => {
                let name = held_name(&self.compiled, prop, grip)?;
                Some(Event::Grab(side, self.held[side as usize].insert(name).clone()))
            }
            runtime::Event::Release { side, prop, throw, .. } => {
                if let Some((index, velocity)) =
                    self.props.iter().position(|other| other.key() == prop).zip(throw)
                {
                    let velocity = self.player().throw(velocity);
                    self.loose_props[index].launch(place_of(&self.props[index]), velocity);
                }
                Some(Event::Release(side, self.held[side as usize].take()?))
            }
            _ => None,
        }
    }

    /// Puts a grip's prop in a hand, until the player next lets go. Says whether the grip has that side.
    pub fn take(&mut self, side: Side, grip: Id) -> bool {
        self.take_with(side, grip, None)
    }

    pub fn release(&mut self, side: Side) {
        self.replay_state.events.push(TakeEvent::Release(side));
        self.hands.hand_mut(side).release();
    }

    fn take_with(&mut self, side: Side, grip: Id, transition: Option<Transition>) -> bool {
        self.replay_state.events.push(TakeEvent::Take(side, grip));
        if grip == Id::NONE {
            let prop =
                self.props.iter().find(|prop| Some(prop.key()) == self.body.wanted[side as usize]);
            return prop.is_some_and(|prop| {
                self.body
                    .player
                    .grab_surface(&mut self.hands, side, prop, transition.unwrap_or_default())
                    .is_ok()
            });
        }
        let grip = self.compiled.pack.grip_by_id(grip);
        let copies = self.props.iter().filter(|prop| Some(prop.id()) == grip.map(Grip::prop_id));
        let wanted = self.body.wanted[side as usize].or(self.hands.held(side));
        let prop = copies.min_by_key(|prop| Some(prop.key()) != wanted);
        grip.zip(prop).is_some_and(|(grip, prop)| {
            let transition = transition.unwrap_or(grip.transition());
            self.body.player.grab(&mut self.hands, side, prop, grip, transition).is_ok()
        })
    }

    /// Changes to the next grip that this hand can lead its prop by. Says whether there is one.
    pub fn take_next_grip(&mut self, side: Side) -> bool {
        let prop = self.props.iter().find(|prop| Some(prop.key()) == self.hands.held(side));
        let grips: Vec<_> = prop.into_iter().flat_map(Prop::grips).collect();
        let now =
            grips.iter().position(|grip| Some(grip.id()) == self.hand(side).held()).unwrap_or(0);
        let mut others = (1..grips.len()).map(|step| grips[(now + step) % grips.len()]);
        let next = others
            .find(|&grip| grip.centre(side).is_some() && !grip_entry(grip).grab_settings.supports);
        next.map(Grip::id).is_some_and(|grip| self.take(side, grip))
    }

    /// Names the controller in a hand by its interaction profile, for its calibration.
    pub fn set_controller(&mut self, side: Side, profile: &str) {
        self.hands.hand_mut(side).set_controller(profile);
        if self.profiles[side as usize].as_deref() != Some(profile) {
            self.profiles[side as usize] = Some(profile.into());
            self.replay_state.touch();
        }
    }

    /// Sets the value of every layer of a hand's grip that a game would drive.
    pub fn set_game_value(&mut self, side: Side, value: f32) {
        if std::mem::replace(&mut self.game_values[side as usize], value) != value {
            self.replay_state.events.push(TakeEvent::Value(side, value));
        }
    }

    /// Each prop that has a grip, with the point at which a squeeze takes it from its home.
    pub fn grab_points(&self) -> impl Iterator<Item = (&str, Vec3)> {
        let all = self.compiled.props.iter().zip(&self.loose_props);
        all.filter(|(entry, _)| {
            Prop::by_id(&self.compiled.pack, entry.id, 0)
                .is_some_and(|prop| prop.grips().next().is_some())
        })
        .map(|(compiled, loose)| (compiled.name.as_str(), loose.home * loose.handle))
    }

    /// The points at which a squeeze takes each prop where it is now, the wall's holds among them.
    pub fn handles(&self) -> impl Iterator<Item = Vec3> {
        self.props.iter().zip(&self.loose_props).map(|(prop, loose)| place_of(prop) * loose.handle)
    }

    pub fn wall(&self) -> Option<&Wall> {
        self.wall.as_ref()
    }

    pub fn stage_origin(&self) -> StageOrigin {
        self.stage_origin
    }

    /// The player's own, in tracking space.
    pub fn hands(&self) -> &Hands {
        &self.hands
    }

    pub fn hand(&self, side: Side) -> &Hand {
        self.hands.hand(side)
    }

    pub fn world_from_prop(&self, prop: Id) -> Option<Rigid> {
        self.props.iter().find(|other| other.id() == prop).map(place_of)
    }
}

/// A prop that is held by its shape goes by its own name.
fn held_name(compiled: &CompiledLibrary, key: u64, grip: Id) -> Option<ItemName> {
    Some(match compiled.pack.grip_by_id(grip) {
        Some(grip) => ItemName { prop: Some(grip.prop_name().into()), name: grip.name().into() },
        None => ItemName { prop: None, name: compiled.prop(Id(key as u32))?.name.clone() },
    })
}

fn place_of(prop: &Prop) -> Rigid {
    let (_, rotation, position) =
        Mat4::from_cols_array(&prop.world_from_prop()).to_scale_rotation_translation();
    Rigid::new(position, rotation)
}

/// Between the centres of a grip's two hands.
fn middle(grip: Grip<'_>) -> Vec3 {
    let centres: Vec<Vec3> =
        Side::ALL.into_iter().filter_map(|side| grip.centre(side)).map(Vec3::from).collect();
    centres.iter().sum::<Vec3>() / centres.len().max(1) as f32
}
