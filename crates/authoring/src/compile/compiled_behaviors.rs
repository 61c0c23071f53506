//! A library's behaviours and characters, made ready to play.

use std::sync::Arc;

use gripwright_behavior::{
    Behavior, Character, PlaysOn,
    internal::{BehaviorData, Graph, Look, behavior, behavior_data},
};
use gripwright_library::{self as library, Library, Prop};
use gripwright_runtime::{Id, Pack};

use crate::{
    AssetCache, CharacterModel, Diagnostic, compile_behavior, compile_character, diagnostics,
    script_of,
};

/// A character whose model could be read.
#[derive(Clone)]
pub struct CompiledCharacter {
    pub record: Arc<library::Character>,
    pub model: Arc<CharacterModel>,
    pub character: Character,
}

/// It holds what the pack's section does. Clips run to megabytes and a compiled library is made for every edit, so
/// they are not written out and read back each time.
#[derive(Clone)]
pub struct CompiledBehaviors {
    behaviors: Vec<Behavior>,
    /// What each of them was made from.
    sources: Vec<Arc<library::Behavior>>,
    /// What a character with no behaviour plays.
    nothing: Behavior,
    pub characters: Vec<CompiledCharacter>,
    pub pointing: Option<Look>,
    pub diagnostics: Vec<Diagnostic>,
    /// With the fields above, everything that the diagnostics depend on.
    poses: Vec<Id>,
    props: Vec<Arc<Prop>>,
    records: Vec<Arc<library::Character>>,
    unread: Vec<crate::ResolveError>,
}

impl CompiledBehaviors {
    /// What cannot be read is left out, and is among the diagnostics.
    pub fn compile(
        library: &Library,
        models: &AssetCache,
        pack: &Pack,
        earlier: Option<&Self>,
    ) -> Self {
        let mut unread = Vec::new();
        let behaviors = library.behaviors.iter().map(|record| {
            let script = script_of(record, models).map_err(|error| unread.push(error));
            let script = script.unwrap_or_default();
            let known = earlier.and_then(|earlier| earlier.compiled(record));
            match known.filter(|known| known.script == script) {
                Some(known) => behavior(pack, known.clone()),
                None => behavior(pack, compile_behavior(record, script)),
            }
        });
        let behaviors = behaviors.collect();
        let characters = library.characters.iter().filter_map(|record| {
            let model = models.character(record).map_err(|error| unread.push(error)).ok()?;
            let mut before = earlier.into_iter().flat_map(|earlier| &earlier.characters);
            let same = before.find(|compiled_character| {
                compiled_character.record == *record
                    && Arc::ptr_eq(&compiled_character.model, &model)
            });
            Some(same.cloned().unwrap_or_else(|| CompiledCharacter {
                character: compile_character(record, &model),
                record: record.clone(),
                model,
            }))
        });
        let characters = characters.collect();
        let name = String::new();
        let plays_on = PlaysOn::Nothing;
        let graph = Graph::default();
        let mut behaviors = Self {
            behaviors,
            sources: library.behaviors.clone(),
            nothing: behavior(
                pack,
                BehaviorData { id: Id(0), name, plays_on, graph, script: None },
            ),
            characters,
            diagnostics: Vec::new(),
            pointing: library.pointing.clone(),
            poses: library.poses.iter().map(|pose| pose.id).collect(),
            props: library.props.clone(),
            records: library.characters.clone(),
            unread,
        };
        behaviors.diagnostics =
            match earlier.filter(|earlier| earlier.has_diagnostics_of(&behaviors)) {
                Some(earlier) => earlier.diagnostics.clone(),
                None => diagnostics(library, models),
            };
        behaviors
    }

    fn compiled(&self, source: &Arc<library::Behavior>) -> Option<&Arc<BehaviorData>> {
        let index = self.sources.iter().position(|other| Arc::ptr_eq(other, source))?;
        Some(behavior_data(&self.behaviors[index]))
    }

    fn has_diagnostics_of(&self, other: &Self) -> bool {
        let graphs = |behaviors: &Self| -> Vec<_> {
            behaviors
                .behaviors
                .iter()
                .map(|behavior| Arc::as_ptr(behavior_data(behavior)))
                .collect()
        };
        let models = |behaviors: &Self| -> Vec<_> {
            behaviors
                .characters
                .iter()
                .map(|compiled_character| Arc::as_ptr(&compiled_character.model))
                .collect()
        };
        graphs(self) == graphs(other)
            && self.props.len() == other.props.len()
            && self.props.iter().zip(&other.props).all(|(a, b)| Arc::ptr_eq(a, b) || is_alike(a, b))
            && (&self.records, &self.unread) == (&other.records, &other.unread)
            && (&self.pointing, &self.poses) == (&other.pointing, &other.poses)
            && models(self) == models(other)
    }

    pub fn behavior(&self, id: Option<Id>) -> &Behavior {
        self.behaviors.iter().find(|behavior| Some(behavior.id()) == id).unwrap_or(&self.nothing)
    }

    /// For a hand that holds this grip, or none.
    pub fn for_hand(&self, held: Option<Id>) -> Option<&Behavior> {
        let wanted = held.map_or(PlaysOn::FreeHand, PlaysOn::Grip);
        self.behaviors.iter().find(|behavior| behavior.plays_on() == wanted)
    }
}

/// Whether behaviours and look-at can refer to the same things in both, which their diagnostics name.
fn is_alike(a: &Prop, b: &Prop) -> bool {
    fn referred(prop: &Prop) -> impl Iterator<Item = (Id, &String, Vec<&String>)> {
        prop.grips.iter().map(|grip| {
            (grip.id, &grip.name, grip.layers.iter().map(|layer| &layer.name).collect())
        })
    }
    (a.id, &a.name) == (b.id, &b.name) && referred(a).eq(referred(b))
}
