//! The behaviours that play on the stage's hands and characters.

use std::sync::Arc;

use glam::Vec3;
use gripwright_authoring::CompiledLibrary;
use gripwright_behavior::{
    Input, PadControl, Player, XrControl,
    internal::{DebugState, watch},
};
use gripwright_model::Posed;
use gripwright_runtime::{Id, Side, internal::Rigid};
use gripwright_sync::internal::TakeEvent;

use super::Stage;
use crate::character::CharacterInstance;

/// What the desktop has beside the hands. Takes do not record it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Devices {
    /// A control that is not listed is at rest.
    pub gamepad: Vec<(PadControl, f32)>,
    /// The names of those that are down.
    pub keys: Vec<String>,
    /// In the world, looking along its −Z. Without it, the player's head is the camera.
    pub camera: Option<Rigid>,
}

/// What an author does to a behaviour while it plays.
#[derive(Clone, Debug, PartialEq)]
pub enum BehaviorCommand {
    Set(String, f32),
    Fire(String),
    /// A character also goes back to its place.
    Restart,
}

#[derive(Clone)]
struct OnHand {
    behavior: Id,
    player: Player,
    /// What the player was made from.
    compiled: Arc<CompiledLibrary>,
}

#[derive(Clone, Default)]
pub(crate) struct BehaviorPlayers {
    pub characters: Vec<CharacterInstance>,
    hands: [Option<OnHand>; 2],
    steered: Option<Id>,
    devices: Devices,
    /// The errors of behaviours that hands have left since.
    past_errors: Vec<String>,
}

fn stopped_text(
    compiled: &CompiledLibrary,
    behavior: Option<Id>,
    error: impl std::fmt::Display,
) -> String {
    format!("behaviour {:?} stopped: {error}", compiled.behaviors.behavior(behavior).name())
}

impl Stage {
    /// Characters stand against the stage origin, as the props float against it.
    pub(super) fn world_from_stage(&self) -> Rigid {
        let world_from_origin = self.stage_origin.world_from_origin();
        Rigid::new(world_from_origin.position.with_y(0.0), world_from_origin.rotation)
    }

    pub(super) fn place_characters(&mut self) {
        let behaviors = &self.compiled.behaviors;
        let mut earlier = std::mem::take(&mut self.behavior_players.characters);
        for compiled_character in &behaviors.characters {
            let known =
                earlier.iter().position(|earlier| earlier.id() == compiled_character.record.id);
            let known = known.map(|index| earlier.swap_remove(index));
            self.behavior_players.characters.push(CharacterInstance::new(
                compiled_character,
                behaviors,
                self.world_from_stage(),
                known,
            ));
        }
        self.steer(self.behavior_players.steered);
    }

    /// The camera that follows a character, or else the player's head.
    pub(super) fn world_from_viewer(&self) -> Rigid {
        self.behavior_players.devices.camera.unwrap_or(self.world_from_head())
    }

    /// Comes after the hands' own update.
    pub(super) fn step_behaviors(&mut self, seconds: f32) {
        let mut deaf = Input::default();
        deaf.set_camera_forward(ahead(self.world_from_viewer()).into());
        let mut hands = deaf.clone();
        for side in Side::ALL {
            hands.set_controls(side, self.hand(side).controls());
        }
        let all = self.with_sticks_and_devices(hands.clone());
        for side in Side::ALL {
            self.act_on_hand(side, seconds, if self.steered().is_some() { &hands } else { &all });
        }
        for instance in &mut self.behavior_players.characters {
            let is_steered = self.behavior_players.steered == Some(instance.id());
            instance.player.step(seconds, if is_steered { &all } else { &deaf });
        }
    }

    fn with_sticks_and_devices(&self, mut input: Input) -> Input {
        for (side, [x, y]) in Side::ALL.into_iter().zip(self.sticks()) {
            input.set_xr(side, XrControl::StickX, x);
            input.set_xr(side, XrControl::StickY, y);
        }
        let Devices { gamepad, keys, .. } = &self.behavior_players.devices;
        for &(control, value) in gamepad {
            input.set_pad(control, value);
        }
        for key in keys {
            input.set_key(key, true);
        }
        input
    }

    fn act_on_hand(&mut self, side: Side, seconds: f32, input: &Input) {
        let compiled = &self.compiled;
        let hand = self.hands.hand_mut(side);
        let wanted = compiled.behaviors.for_hand(hand.held());
        let slot = &mut self.behavior_players.hands[side as usize];
        if let Some(ended) =
            slot.take_if(|playing| wanted.is_none_or(|it| it.id() != playing.behavior))
        {
            let error = ended
                .player
                .error()
                .map(|error| stopped_text(&ended.compiled, Some(ended.behavior), error));
            self.behavior_players
                .past_errors
                .extend(error.filter(|error| !self.behavior_players.past_errors.contains(error)));
            ended.player.leave(hand);
        }
        let Some(behavior) = wanted else { return };
        let on_hand = slot.get_or_insert_with(|| OnHand {
            behavior: behavior.id(),
            player: Player::on_hand(behavior, hand),
            compiled: compiled.clone(),
        });
        if !Arc::ptr_eq(&on_hand.compiled, compiled) {
            on_hand.player.leave(hand);
            on_hand.player.reload(Player::on_hand(behavior, hand));
            on_hand.compiled = compiled.clone();
        }
        on_hand.player.step_hand(seconds, input, hand);
    }

    /// Gives a character the controllers, the gamepad and the keys, or gives them back to the player.
    pub fn steer(&mut self, character: Option<Id>) {
        let character = character.filter(|&id| self.instance(id).is_some());
        if std::mem::replace(&mut self.behavior_players.steered, character) != character {
            self.replay_state.events.push(TakeEvent::Steer(character));
        }
    }

    pub fn steered(&self) -> Option<Id> {
        self.behavior_players.steered
    }

    /// They stay so until they are set again.
    pub fn set_devices(&mut self, devices: Devices) {
        self.behavior_players.devices = devices;
    }

    /// Each player with its behaviour's id: the steered character's first, then the hands'.
    fn players(&self) -> impl Iterator<Item = (Option<Id>, &Player)> {
        let characters = |is_steered: bool| {
            let all = self.behavior_players.characters.iter();
            all.filter(move |instance| (self.steered() == Some(instance.id())) == is_steered)
                .map(|instance| (instance.compiled_character.record.behavior, &instance.player))
        };
        let hands = self.behavior_players.hands.iter().rev().flatten();
        characters(true)
            .chain(hands.map(|hand| (Some(hand.behavior), &hand.player)))
            .chain(characters(false))
    }

    /// `None` while nothing plays the behaviour.
    pub fn watch(&self, behavior: Id) -> Option<DebugState> {
        self.players().find(|player| player.0 == Some(behavior)).map(|(_, player)| watch(player))
    }

    /// It goes to all that play the behaviour.
    pub fn send_command(&mut self, behavior: Id, command: BehaviorCommand) {
        let obey = |player: &mut Player| match &command {
            BehaviorCommand::Set(name, value) => _ = player.set_variable(name, *value),
            BehaviorCommand::Fire(event) => _ = player.fire(event),
            BehaviorCommand::Restart => {}
        };
        for (side, slot) in Side::ALL.into_iter().zip(&mut self.behavior_players.hands) {
            let Some(on_hand) = slot.as_mut().filter(|playing| playing.behavior == behavior) else {
                continue;
            };
            obey(&mut on_hand.player);
            if let Some(ended) = slot.take_if(|_| command == BehaviorCommand::Restart) {
                ended.player.leave(self.hands.hand_mut(side));
            }
        }
        let behaviors = &self.compiled.behaviors;
        let world_from_stage = self.world_from_stage();
        let characters = self.behavior_players.characters.iter_mut();
        for instance in characters
            .filter(|instance| instance.compiled_character.record.behavior == Some(behavior))
        {
            obey(&mut instance.player);
            if command == BehaviorCommand::Restart {
                *instance = CharacterInstance::new(
                    &instance.compiled_character,
                    behaviors,
                    world_from_stage,
                    None,
                );
            }
        }
    }

    /// Each behaviour that an error has stopped, in words.
    pub fn stopped(&self) -> impl Iterator<Item = String> {
        self.players().filter_map(|(behavior, player)| {
            Some(stopped_text(&self.compiled, behavior, player.error()?))
        })
    }

    /// The same, with those that hands have left since.
    pub fn ever_stopped(&self) -> Vec<String> {
        let mut errors = self.behavior_players.past_errors.clone();
        errors.extend(
            self.stopped().filter(|error| !self.behavior_players.past_errors.contains(error)),
        );
        errors
    }

    /// Whether further steps with the same input would change no behaviour, and turn no head.
    pub fn is_at_rest(&self) -> bool {
        let is_still = |instance: &CharacterInstance| {
            instance.player.is_at_rest()
                && instance.look.as_ref().is_none_or(|look| look.is_at_rest())
        };
        self.are_hands_at_rest() && self.behavior_players.characters.iter().all(is_still)
    }

    /// The same for the hands' behaviours alone.
    pub fn are_hands_at_rest(&self) -> bool {
        let is_current = |side: Side| {
            let on_hand = &self.behavior_players.hands[side as usize];
            let held = self.hand(side).held();
            on_hand.as_ref().map(|playing| (playing.behavior, Arc::as_ptr(&playing.compiled)))
                == self
                    .compiled
                    .behaviors
                    .for_hand(held)
                    .map(|behavior| (behavior.id(), Arc::as_ptr(&self.compiled)))
        };
        Side::ALL.into_iter().all(is_current)
            && self.behavior_players.hands.iter().flatten().all(|hand| hand.player.is_at_rest())
    }

    pub(super) fn instance(&self, character: Id) -> Option<&CharacterInstance> {
        self.behavior_players.characters.iter().find(|instance| instance.id() == character)
    }

    /// A character faces its +Z.
    pub fn world_from_character(&self, character: Id) -> Option<Rigid> {
        self.instance(character).map(CharacterInstance::world_from_model)
    }

    pub fn posed_character(&self, character: Id) -> Option<Posed> {
        self.instance(character).map(CharacterInstance::posed)
    }

    pub fn posed_characters(&self) -> impl Iterator<Item = Posed> {
        self.behavior_players.characters.iter().map(CharacterInstance::posed)
    }
}

/// Level, so that steering goes on while the camera looks straight down.
fn ahead(world_from_camera: Rigid) -> Vec3 {
    Vec3::Y.cross(world_from_camera.rotation * Vec3::X)
}
