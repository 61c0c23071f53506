//! What a take must hold beside the input, for the stage to do the same again.

use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};

use glam::{Mat4, Quat, Vec3};
use gripwright_authoring::CompiledProp;
use gripwright_locomotion::internal::{is_push_spent, spend_push};
use gripwright_runtime::{Id, Prop, Side, Transform, internal::Rigid};
use gripwright_sync::internal::{Placement, StageSetup, TakeEvent};

use super::{Stage, middle};
use crate::{
    StageOrigin,
    layout::{COLUMNS, IN_FRONT},
    loose_prop::LooseProp,
    slots::{SlotBounds, pack},
};

#[derive(Clone, Default)]
pub(super) struct ReplayState {
    /// What has been done to the hands since the last step.
    pub events: Vec<TakeEvent>,
    /// A take's slots, which the props keep to whatever has been added to the library since.
    pinned: Arc<[(Id, String, Rigid)]>,
    /// Where the take's props themselves were. An edited grip does not move its prop.
    homes: Arc<[(Id, Rigid)]>,
    /// Two stages, or one at two times, are set alike if this is the same.
    revision: u64,
}

impl ReplayState {
    pub fn home(&self, prop: Id) -> Option<Rigid> {
        self.homes.iter().find(|home| home.0 == prop).map(|home| home.1)
    }

    pub fn is_pinned(&self) -> bool {
        !self.pinned.is_empty()
    }

    pub fn touch(&mut self) {
        static LAST: AtomicU64 = AtomicU64::new(0);
        self.revision = LAST.fetch_add(1, Ordering::Relaxed) + 1;
    }
}

impl Stage {
    /// Where each of the compiled library's props floats.
    pub(super) fn slots(&self) -> Vec<Rigid> {
        let props = &self.compiled.props;
        let pinned = &self.replay_state.pinned;
        let scale = self.player().settings().scale;
        if pinned.is_empty() {
            // Everybody in a review must have the same props in front.
            let focus = self.focus.filter(|_| !self.remote.is_open);
            return self.packed_slots(props.iter().position(|prop| Some(prop.id) == focus), scale);
        }
        // A prop takes the slot with its id, else its name, else that of a prop that is gone.
        let mut slots = vec![None; props.len()];
        let mut free = pinned.iter().collect::<Vec<_>>();
        for pass in 0..3 {
            for (prop, slot) in props.iter().zip(&mut slots).filter(|(_, slot)| slot.is_none()) {
                let fits = |(id, name, _): &&(Id, String, Rigid)| {
                    [*id == prop.id, *name == prop.name, true][pass]
                };
                *slot = free.iter().position(fits).map(|index| free.remove(index).2);
            }
        }
        // The rest wait in an arc that the take did not use.
        let mut spare = pinned.len().next_multiple_of(IN_FRONT);
        let count = spare + slots.iter().filter(|slot| slot.is_none()).count();
        let mut next = || {
            spare += 1;
            self.stage_origin.slot(spare - 1, count, scale)
        };
        slots.into_iter().map(|slot| slot.unwrap_or_else(&mut next)).collect()
    }

    /// The arc that holds the prop at `focus` is the one in front.
    fn packed_slots(&self, focus: Option<usize>, scale: f32) -> Vec<Rigid> {
        let bounds_of = |compiled: &CompiledProp| {
            let prop = Prop::by_id(&self.compiled.pack, compiled.id, 0);
            let grip = prop.as_ref().and_then(|prop| prop.grips().next());
            let handle = grip.map_or(compiled.model.centre(), middle);
            // A wall is built behind a fixed prop as it stands.
            let may_turn = prop.as_ref().is_some_and(|prop| !prop.is_fixed());
            SlotBounds::new(compiled.model.min - handle, compiled.model.max - handle, may_turn)
        };
        let all_bounds: Vec<_> = self.compiled.props.iter().map(|prop| bounds_of(prop)).collect();
        // A wall goes no further than the right end of the first row. In the next it would be in the
        // player's face.
        let wall = self
            .compiled
            .props
            .iter()
            .position(|prop| Some(prop.id) == self.compiled.locomotion.wall);
        let overtaken = wall.filter(|&wall| wall >= COLUMNS).map(|wall| COLUMNS - 1..=wall);
        let mut in_order = all_bounds.clone();
        if let Some(overtaken) = overtaken.clone() {
            in_order[overtaken].rotate_right(1);
        }
        let mut places = pack(&in_order);
        let is_in_order = places.iter().copied().eq(0..places.len());
        if let Some(overtaken) = overtaken {
            places[overtaken].rotate_left(1);
        }
        let all = places.iter().max().map_or(0, |last| last + 1).next_multiple_of(IN_FRONT);
        let first = focus.map_or(0, |index| places[index] / IN_FRONT * IN_FRONT);
        // A short last row is centred, unless that would move it into a large prop.
        let is_plain = first == 0 && is_in_order;
        let count = if is_plain { places.len() } else { all };
        let slot = |(place, bounds_of): (usize, SlotBounds)| {
            self.stage_origin.slot((place + all - first) % all, count, scale)
                * Rigid::new(Vec3::ZERO, bounds_of.slot_from_prop)
        };
        places.into_iter().zip(all_bounds).map(slot).collect()
    }

    /// What has been done to the stage since its last step, for one who last asked at `revision`. It is
    /// 0 at first, and is brought up to date.
    pub fn notes_since(&self, revision: &mut u64) -> Vec<TakeEvent> {
        let before = std::mem::replace(revision, self.replay_state.revision);
        let set = (before != *revision)
            .then(|| [TakeEvent::Set(self.setting()), TakeEvent::Stand(self.player_state())]);
        let mut replay_state = Vec::from_iter(set.into_iter().flatten());
        if before != 0 {
            replay_state.extend_from_slice(&self.replay_state.events);
            return replay_state;
        }
        replay_state.extend(self.physics.is_on.then_some(TakeEvent::Physics));
        replay_state.extend(self.steered().map(|character| TakeEvent::Steer(Some(character))));
        // A take that begins in mid-flick must not turn a second time.
        replay_state.extend(is_push_spent(self.player()).then_some(TakeEvent::CancelTeleport));
        for side in Side::ALL {
            replay_state.push(TakeEvent::Value(side, self.game_values[side as usize]));
            replay_state.extend(self.hand(side).held().map(|grip| TakeEvent::Take(side, grip)));
        }
        replay_state
    }

    fn setting(&self) -> StageSetup {
        let slots = self.compiled.props.iter().zip(&self.loose_props).map(|(prop, loose)| {
            (prop.id, prop.name.clone(), loose.home * Rigid::new(loose.handle, Quat::IDENTITY))
        });
        StageSetup {
            stage_origin: self.stage_origin.world_from_origin(),
            profiles: self.profiles.clone().map(Option::unwrap_or_default),
            slots: slots.collect(),
            homes: self.loose_props.iter().map(|loose| loose.home).collect(),
        }
    }

    /// Does what a take says was done.
    pub fn follow(&mut self, note: &TakeEvent) {
        match *note {
            TakeEvent::Take(side, grip) => _ = self.take(side, grip),
            TakeEvent::Stand(ref player_state) => self.follow_player_state(player_state),
            TakeEvent::Place(ref placement) => self.follow_placement(placement),
            TakeEvent::CancelTeleport => spend_push(&mut self.body.player),
            TakeEvent::Physics => self.start_physics(),
            TakeEvent::Release(side) => self.release(side),
            TakeEvent::Value(side, value) => self.set_game_value(side, value),
            TakeEvent::Steer(character) => self.steer(character),
            TakeEvent::Set(StageSetup { stage_origin, ref profiles, ref slots, ref homes }) => {
                for (side, profile) in
                    Side::ALL.into_iter().zip(profiles).filter(|entry| !entry.1.is_empty())
                {
                    self.set_controller(side, profile);
                }
                self.replay_state.homes =
                    slots.iter().zip(homes).map(|(slot, &home)| (slot.0, home)).collect();
                let was_pinned =
                    !std::mem::replace(&mut self.replay_state.pinned, slots[..].into()).is_empty();
                if was_pinned && StageOrigin::at(stage_origin) == self.stage_origin {
                    self.lay_out();
                } else {
                    self.stand_at(StageOrigin::at(stage_origin));
                }
            }
        }
    }

    /// The stage has one of each prop, at its own size, so it goes where any copy was last put.
    fn follow_placement(&mut self, &Placement { id, ref name, world_from_prop, .. }: &Placement) {
        let (_, rotation, position) =
            Mat4::from_cols_array(&world_from_prop).to_scale_rotation_translation();
        let place = Transform { position: position.into(), rotation: rotation.into() };
        let mut props = self.compiled.props.iter();
        let prop_index =
            props.clone().find(|prop| prop.id == id).or(props.find(|prop| prop.name == *name));
        let Some((place, prop_index)) = Rigid::checked(place).zip(prop_index) else { return };
        let id = prop_index.id;
        let pinned = self.replay_state.pinned.iter().filter(|slot| slot.0 != id).cloned();
        self.replay_state.pinned = pinned.chain([(id, prop_index.name.clone(), place)]).collect();
        let is_new = self.replay_state.home(id).is_none();
        let homes = self.replay_state.homes.iter().filter(|home| home.0 != id).copied();
        self.replay_state.homes = homes.chain([(id, place)]).collect();
        // It is there at once, where a prop whose slot has changed would fly.
        for (prop, loose) in self.props.iter().zip(&mut self.loose_props) {
            if prop.key() == u64::from(id.0) {
                *loose = LooseProp::new(place, loose.handle);
            }
        }
        if is_new {
            self.take_settings();
            self.lay_out();
        }
    }

    /// Sets the stage again for another place. The props are there at once, and the player is back at
    /// the start.
    pub fn stand_at(&mut self, stage_origin: StageOrigin) {
        self.stage_origin = stage_origin;
        self.return_to_start();
        self.props.clear();
        self.loose_props.clear();
        self.lay_out();
    }
}
