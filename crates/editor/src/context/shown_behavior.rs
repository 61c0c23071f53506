//! The behaviour that is shown, and what plays it.

use std::{fmt::Debug, sync::Arc};

use egui::Key;
use gripwright_authoring::{CharacterModel, Diagnostic};
use gripwright_behavior::internal::{Amount, ClipPlay, Machine, Plays, Selector};
use gripwright_library::{Behavior, Character, PlaysOn};
use gripwright_runtime::{Id, Side};

use crate::{
    behaviors::graph::{kinds::Kind, tree::USUAL_BLEND_S},
    context::editor_context::EditorContext,
};

/// What plays the shown behaviour.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Actor {
    Character(Id),
    /// With the grip that it holds.
    Hand(Side, Option<Id>),
}

impl EditorContext {
    /// The selected behaviour, or the selected character's.
    pub fn shown_behavior(&self) -> Option<&Behavior> {
        let played = self.selected_character().and_then(|character| character.behavior);
        self.library().behavior(played.or(self.selection.id)?)
    }

    /// The selected character, or the first that plays the selected behaviour.
    pub fn player(&self) -> Option<&Character> {
        let mut all = self.library().characters.iter().map(Arc::as_ref);
        let id = self.selection.id;
        self.selected_character()
            .or_else(|| all.find(|character| id.is_some() && character.behavior == id))
    }

    /// `None` while its files are being read.
    pub fn character_model(
        &self,
        character: &Character,
    ) -> Option<Result<Arc<CharacterModel>, String>> {
        let models = self.models();
        let is_read = character.models().all(|file| models.is_read(file));
        is_read.then(|| models.character(character).map_err(|error| error.to_string()))
    }

    /// The clips that the shown behaviour can play.
    pub fn clip_names(&self) -> Vec<String> {
        let model = self.player().and_then(|character| self.character_model(character)?.ok());
        model.iter().flat_map(|model| model.clip_names()).map(String::from).collect()
    }

    pub fn actor(&self) -> Option<Actor> {
        let side = self.selection.side;
        let player = self.player().map(|character| character.id);
        let plays_on = self.selected_behavior().map(|behavior| behavior.plays_on);
        match plays_on.unwrap_or_default() {
            PlaysOn::Grip(id) => {
                Some(Actor::Hand(self.library().item(id)?.side_or_other(side), Some(id)))
            }
            PlaysOn::FreeHand => Some(Actor::Hand(side, None)),
            _ => player.map(Actor::Character),
        }
    }

    pub fn can_try(&self) -> bool {
        self.compiled().is_some() && self.actor().is_some() && self.shown_behavior().is_some()
    }

    /// What `check` would say of the behaviours and characters.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        self.compiled().map_or(&[], |compiled| compiled.diagnostics())
    }

    /// Those of the shown behaviour and the selected character.
    pub fn shown_diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        let owners = [self.selection.id, self.shown_behavior().map(|behavior| behavior.id)];
        self.diagnostics().iter().filter(move |diagnostic| owners.contains(&Some(diagnostic.owner)))
    }

    /// None while they are meant for a text or a dialog.
    pub fn keys_down(&self) -> Vec<Key> {
        let is_taken = self.egui.text_edit_focused() || self.dialog.is_some();
        self.egui.input(|input| {
            input
                .keys_down
                .iter()
                .copied()
                .filter(|_| !is_taken && !input.modifiers.command)
                .collect()
        })
    }

    pub fn script_text(&self, behavior: &Behavior) -> Option<Arc<str>> {
        self.models().script(behavior.script.as_ref()?).ok()
    }

    /// Those of the shown behaviour's script. `None` if that cannot be read or run.
    pub fn script_functions(&self) -> Option<Vec<String>> {
        let behavior = self.shown_behavior()?;
        if behavior.script.is_none() {
            return Some(Vec::new());
        }
        let text = self.script_text(behavior)?;
        self.functions.borrow_mut().of(text)
    }

    /// What a new state of the shown behaviour plays until its author chooses.
    pub fn first_of(&self, kind: Kind) -> Plays {
        let library = self.library();
        let behavior = self.shown_behavior();
        match kind {
            Kind::Pose => Plays::Pose { id: library.input[0], fingers: [true; 5] },
            Kind::Grip => {
                let id = match behavior.map(|behavior| behavior.plays_on) {
                    Some(PlaysOn::Grip(id)) => Some(id),
                    _ => library.grips().next().map(|(_, grip)| grip.id),
                };
                id.map_or(Plays::Nothing, |id| Plays::Grip { id, layers: Default::default() })
            }
            Kind::Clip => Plays::Clip(ClipPlay {
                name: self.clip_names().into_iter().next().unwrap_or("clip".into()),
                speed: Amount::Number(1.0),
                loops: true,
                end_event: None,
            }),
            Kind::Selector => {
                let first = behavior.and_then(|behavior| behavior.graph.variables.first());
                let variable = first.map(|variable| variable.name.clone()).unwrap_or_default();
                Plays::Selector(Selector {
                    variable,
                    blend_s: USUAL_BLEND_S,
                    ..Selector::default()
                })
            }
            Kind::Machine => Plays::Machine(Machine::default()),
            Kind::Nothing => Plays::Nothing,
        }
    }
}
