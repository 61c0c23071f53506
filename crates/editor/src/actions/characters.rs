//! Adding characters, their clips and behaviours.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use gripwright_behavior::internal::{Graph, Node, Plays};
use gripwright_library::{Behavior, Character, CharacterModel, Edit, Item, ModelRef, PlaysOn};
use gripwright_runtime::Id;

use crate::{Editor, graph::tree, jobs::finish, viewport::View};

impl Editor {
    pub(crate) fn selected_character(&self) -> Option<&Character> {
        self.library().character(self.selection.id?)
    }

    pub(crate) fn selected_behavior(&self) -> Option<&Behavior> {
        self.library().behavior(self.selection.id?)
    }

    /// Whether the selection is neither a behaviour nor a character.
    pub(crate) fn is_posing(&self) -> bool {
        self.selected_behavior().is_none() && self.selected_character().is_none()
    }

    /// The selected character, or the first that plays the selected behaviour.
    pub(crate) fn player(&self) -> Option<&Character> {
        let mut all = self.library().characters.iter().map(Arc::as_ref);
        let id = self.selection.id;
        self.selected_character()
            .or_else(|| all.find(|character| id.is_some() && character.behavior == id))
    }

    /// `None` while its files are being read.
    pub(crate) fn character_model(
        &self,
        character: &Character,
    ) -> Option<Result<Arc<CharacterModel>, String>> {
        let models = &self.tools.models;
        let is_read = character.models().all(|file| models.is_read(file));
        is_read.then(|| models.character(character).map_err(|error| error.to_string()))
    }

    /// The clips that the shown behaviour can play.
    pub(crate) fn clip_names(&self) -> Vec<String> {
        let model = self.player().and_then(|character| self.character_model(character)?.ok());
        model.iter().flat_map(|model| model.clip_names()).map(String::from).collect()
    }

    /// One file that has something to draw is the model, and the others are clips for it.
    pub(crate) fn add_character(&mut self, paths: Vec<PathBuf>) {
        let mut files: Vec<ModelRef> = paths.iter().map(|path| ModelRef::from_user(path)).collect();
        let (tools, position_m) = (self.tools.clone(), self.library().free_place().into());
        self.start_job("Adding a character", move |job| {
            let read: Vec<_> = job.through(&files).map(|file| tools.models.model(file)).collect();
            let drawn = read
                .iter()
                .enumerate()
                .filter_map(|(index, read)| Some((index, read.as_ref().ok()?)));
            let drawn = drawn.filter(|(_, model)| model.primitives().next().is_some());
            // Where every file has the skin, the one without a clip is the character itself.
            let own = drawn.min_by_key(|(_, model)| !model.animations.is_empty());
            let model = files.remove(own.map_or(0, |found| found.0));
            let character = tools.models.character_from(&model.stem(), model, files);
            finish(move |editor| match character {
                Ok(character) => {
                    let behavior = editor.first_behavior(&character);
                    editor.add_with_behavior(Character { position_m, ..character }, behavior);
                }
                Err(error) => editor.show_error(error),
            })
        });
    }

    pub(crate) fn replace_character_model(&mut self, id: Id, path: &Path) {
        let Some(character) = self.library().character(id).cloned() else { return };
        let (tools, model) = (self.tools.clone(), ModelRef::from_user(path));
        self.start_job("Replacing the model", move |_| {
            let replaced = tools.models.with_model(&character, model);
            finish(move |editor| match replaced {
                Ok(character) => {
                    editor.edit(Edit::SetCharacter(character));
                    editor.viewport.wanted_view = Some(View::KeepInSight);
                }
                Err(error) => editor.show_error(error),
            })
        });
    }

    /// Files that hold no clip for the character are left out, and said to be.
    pub(crate) fn add_clips(&mut self, id: Id, paths: Vec<PathBuf>) {
        let Some(mut character) = self.library().character(id).cloned() else { return };
        let tools = self.tools.clone();
        self.start_job("Adding clips", move |job| {
            let mut remarks = Vec::new();
            for file in job.through(&paths).map(|path| ModelRef::from_user(path)) {
                let alone = Character { clips: vec![file.clone()], ..character.clone() };
                let fault = tools.models.character(&alone).map(|read| read.absent.first().cloned());
                match fault.unwrap_or_else(Some) {
                    Some(error) => remarks.push(error.to_string()),
                    None if character.models().any(|known| *known == file) => {}
                    None => character.clips.push(file),
                }
            }
            finish(move |editor| {
                editor.edit(Edit::SetCharacter(character));
                if !remarks.is_empty() {
                    editor.show_error(remarks.join("\n\n"));
                }
            })
        });
    }

    /// One that stands and runs, if the character has the clips for that.
    fn first_behavior(&self, character: &Character) -> Option<Behavior> {
        self.character_model(character)?.ok()?.first_behavior(character)
    }

    fn add_with_behavior(&mut self, mut character: Character, added: Option<Behavior>) {
        if let Some(added) = added {
            self.edit(Edit::AddBehavior(added));
            character.behavior = self.selected_behavior().map(|behavior| behavior.id);
        }
        self.edit(Edit::AddCharacter(character));
    }

    /// Copies the starter library's character, and its behaviour unless that is here already.
    pub(crate) fn add_mannequin(&mut self) {
        let Some(mannequin) = self.starter.characters.first().cloned() else { return };
        let played = mannequin.behavior.and_then(|id| self.starter.behavior(id)).cloned();
        let known =
            played.as_ref().and_then(|behavior| self.library().behavior_named(&behavior.name));
        let (behavior, position_m) =
            (known.map(|behavior| behavior.id), self.library().free_place().into());
        let character = Character { behavior, position_m, ..Character::clone(&mannequin) };
        self.add_with_behavior(character, played.filter(|_| behavior.is_none()));
    }

    /// For the selected character or grip, or else for a free hand.
    pub(crate) fn add_behavior(&mut self) {
        let character = self.selected_character().cloned();
        let mut behavior = match (&character, self.selected_item()) {
            (Some(own), _) => self
                .first_behavior(own)
                .unwrap_or_else(|| of_one_state(&own.name, PlaysOn::Nothing, Plays::Nothing)),
            (_, Some(Item::Grip(prop, grip))) => {
                let plays = Plays::Grip { id: grip.id, layers: Default::default() };
                of_one_state(&prop.name, PlaysOn::Grip(grip.id), plays)
            }
            _ => of_one_state("behaviour", PlaysOn::FreeHand, Plays::Nothing),
        };
        // A hand plays one behaviour at a time.
        let mut all = self
            .library()
            .behaviors
            .iter()
            .filter(|behavior| behavior.plays_on != PlaysOn::Nothing);
        if let Some(first) = all.find(|other| other.plays_on == behavior.plays_on) {
            self.set_status(format!(
                "That hand already plays {:?}, and can play only one.",
                first.name
            ));
            behavior.plays_on = PlaysOn::Nothing;
        }
        self.edit(Edit::AddBehavior(behavior));
        if let Some((character, added)) = character.zip(self.selected_behavior()) {
            self.edit(Edit::SetCharacter(Character { behavior: Some(added.id), ..character }));
        }
    }
}

fn of_one_state(name: &str, plays_on: PlaysOn, plays: Plays) -> Behavior {
    let mut graph =
        Graph { root: Node { name: "idle".into(), plays, ..Node::default() }, ..Graph::default() };
    tree::make_room(&mut graph);
    Behavior { plays_on, ..Behavior::new(name, graph) }
}
