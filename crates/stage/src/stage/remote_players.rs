//! Other people's hands on the stage, and the props that they have.

use std::sync::Arc;

use gripwright_authoring::CompiledLibrary;
use gripwright_runtime::{self as runtime, Hands, Prop, Side};
use gripwright_sync::Frame;

use super::{Event, Stage, held_name, place_of};

/// Their hands are bound to this stage's rig, whichever they use themselves.
#[derive(Clone)]
struct RemotePlayer {
    id: u32,
    compiled: Arc<CompiledLibrary>,
    hands: Hands,
}

#[derive(Clone, Default)]
pub(super) struct RemotePlayers {
    /// Whether the stage is in a review.
    pub is_open: bool,
    remote_players: Vec<RemotePlayer>,
}

impl RemotePlayer {
    fn has(&self, key: u64) -> bool {
        Side::ALL.into_iter().any(|side| self.hands.held(side) == Some(key))
    }

    fn reload(&mut self, compiled: &Arc<CompiledLibrary>) {
        let earlier = std::mem::replace(&mut self.compiled, compiled.clone());
        self.hands.reload(&compiled.pack);
        for side in Side::ALL {
            if !Arc::ptr_eq(compiled.hand_model(side), earlier.hand_model(side)) {
                *self.hands.hand_mut(side) = compiled.hand(side);
            }
        }
    }
}

impl RemotePlayers {
    pub fn has(&self, key: u64) -> bool {
        self.remote_players.iter().any(|remote| remote.has(key))
    }
}

impl Stage {
    /// Says whether the stage is in a review.
    pub fn set_open(&mut self, is_open: bool) {
        if std::mem::replace(&mut self.remote.is_open, is_open) != is_open {
            self.lay_out();
        }
    }

    pub fn is_open(&self) -> bool {
        self.remote.is_open
    }

    pub fn remote_players(&self) -> impl Iterator<Item = (u32, &Hands)> {
        self.remote.remote_players.iter().map(|remote| (remote.id, &remote.hands))
    }

    /// After a step: shows each remote player's frame, in this stage's space. One that is left out has
    /// gone, and lets go. `owners` is the host's list of props' owners, with `None` for this player.
    pub fn show_remote_players(
        &mut self,
        seconds: f32,
        frames: &[(u32, Frame)],
        owners: &[(u64, Option<u32>)],
    ) -> Vec<(u32, Event)> {
        self.advance_dropped(seconds);
        let owner = |key: u64| owners.iter().find(|owner| owner.0 == key).map(|owner| owner.1);
        for side in Side::ALL {
            if self.hands.held(side).and_then(owner).flatten().is_some() {
                self.release(side);
            }
        }
        for &(id, _) in frames {
            if self.remote.remote_players.iter().all(|remote| remote.id != id) {
                let hands = Hands::new(&self.compiled.pack, self.compiled.hands.clone());
                self.remote.remote_players.push(RemotePlayer {
                    id,
                    compiled: self.compiled.clone(),
                    hands,
                });
            }
        }
        let mut events = Vec::new();
        let nobody = Frame::default();
        for index in 0..self.remote.remote_players.len() {
            let remote = &self.remote.remote_players[index];
            let frame =
                frames.iter().find(|frame| frame.0 == remote.id).map_or(&nobody, |frame| &frame.1);
            // A frame is shown later than the host receives it, so its prop may have no owner by now.
            let may_have = |key: u64| {
                let is_unclaimed = owner(key).is_none_or(|owner| owner == Some(remote.id));
                let is_here = Side::ALL.into_iter().any(|side| self.hands.held(side) == Some(key));
                let is_asked = Side::ALL.into_iter().any(|side| frame.held(side) == Some(key));
                remote.has(key) || (is_asked && is_unclaimed && !is_here && !self.remote.has(key))
            };
            let props = self.props.iter().filter(|prop| may_have(prop.key())).cloned().collect();
            events.extend(self.show_remote_player(index, seconds, frame, props));
        }
        self.remote.remote_players.retain(|remote| frames.iter().any(|frame| frame.0 == remote.id));
        events
    }

    /// Moves the props that remote players have let go of.
    fn advance_dropped(&mut self, seconds: f32) {
        let held = Side::ALL.map(|side| self.hands.held(side));
        for (prop, loose) in self.props.iter_mut().zip(&mut self.loose_props) {
            let is_held = self.remote.has(prop.key()) || held.contains(&Some(prop.key()));
            if loose.is_from_remote_player && !is_held {
                loose.advance(seconds.max(0.0));
                prop.set_world_from_prop(loose.world_from_prop().matrix().to_cols_array());
            }
        }
    }

    fn show_remote_player(
        &mut self,
        index: usize,
        seconds: f32,
        frame: &Frame,
        mut props: Vec<Prop>,
    ) -> Vec<(u32, Event)> {
        let remote = &mut self.remote.remote_players[index];
        if !Arc::ptr_eq(&remote.compiled, &self.compiled) {
            remote.reload(&self.compiled);
        }
        frame.show(seconds, &mut remote.hands, &mut props);
        for prop in props {
            let Some(prop_index) = self.props.iter().position(|other| other.key() == prop.key())
            else {
                continue;
            };
            let throw = remote.hands.events().find_map(|event| match *event {
                runtime::Event::Release { prop: key, throw, .. } if key == prop.key() => throw,
                _ => None,
            });
            if throw.is_some() || remote.has(prop.key()) {
                self.loose_props[prop_index].launch(place_of(&prop), throw.unwrap_or_default());
                self.loose_props[prop_index].is_from_remote_player = true;
            }
            self.props[prop_index] = prop;
        }
        let name = |prop, grip| held_name(&self.compiled, prop, grip);
        let events = remote.hands.events().filter_map(|event| match *event {
            runtime::Event::Grab { side, prop, grip, .. } => {
                Some(Event::Grab(side, name(prop, grip)?))
            }
            runtime::Event::Release { side, prop, grip, .. } => {
                Some(Event::Release(side, name(prop, grip)?))
            }
            _ => None,
        });
        events.map(|event| (remote.id, event)).collect()
    }
}
