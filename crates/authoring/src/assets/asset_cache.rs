//! The models and scripts that a library refers to, each read once.

use std::{
    collections::HashMap,
    fmt,
    path::PathBuf,
    sync::{
        Arc, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
};

use glam::{Mat4, Vec3};
use gripwright_library::{
    BoneNames, Character, FileStamp, ModelRef, Part, Prop, Rig, RigHand, file_stem, stamp,
};
use gripwright_model::{Lru, Model, Posed};
use gripwright_posing::{HandModel, HandSkin};
use gripwright_runtime::{
    Joint, Side,
    internal::{BindOptions, HandMap, map_by_names},
};

use super::{character_model::ClipFile, script};
use crate::{Cache, CharacterModel, ModelSummary, PropModel, Travel};

/// Dragging a size makes a new entry each frame.
const MAX_DERIVED: usize = 16;

/// The names and files of the built-in models and scripts.
pub type Builtins = &'static [(&'static str, &'static [u8])];

/// Why a model or a script cannot be used. It names the file and the cause.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct ResolveError(pub(super) String);

impl ResolveError {
    pub(crate) fn of(model: &ModelRef, cause: impl fmt::Display) -> Self {
        Self(format!("{model}: {cause}"))
    }
}

/// The last few things that were worked out from one model.
struct Derived<K, V>(Mutex<Lru<K, Arc<V>>>);

impl<K: PartialEq, V> Derived<K, V> {
    fn get_or<E>(&self, key: K, make: impl FnOnce() -> Result<Arc<V>, E>) -> Result<Arc<V>, E> {
        let mut cache = locked(&self.0);
        match cache.get(|known| *known == key) {
            Some(value) => Ok(value),
            None => Ok(cache.insert(key, make()?)),
        }
    }
}

impl<K, V> Default for Derived<K, V> {
    fn default() -> Self {
        Self(Mutex::new(Lru::new(MAX_DERIVED)))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The nodes that are left out, and those that are taken back.
type PartChoice = [Vec<String>; 2];

#[derive(Default)]
pub(super) struct Entry {
    /// Each file that the model was read from, as it was then.
    pub(super) sources: OnceLock<Vec<(PathBuf, Option<FileStamp>)>>,
    pub(super) model: OnceLock<Result<Arc<Model>, ResolveError>>,
    /// Of `model`, and as the cache had it before that was read.
    pub(super) summary: OnceLock<Arc<ModelSummary>>,
    pub(super) stored: OnceLock<Option<Arc<ModelSummary>>>,
    reported: OnceLock<()>,
    /// The hands that the model holds, whichever a rig lists.
    found: OnceLock<Vec<HandMap>>,
    skins: Derived<(Side, Option<Box<BoneNames>>, PartChoice), HandSkin>,
    hands: Derived<(Side, RigHand), HandModel>,
    parts: Derived<PartChoice, Model>,
    props: Derived<(f32, PartChoice), PropModel>,
    moved: Derived<(f32, PartChoice, Part, Travel), PropModel>,
    characters: Derived<Vec<ClipFile>, CharacterModel>,
}

/// A script, and its file as it was then.
type Script = (Option<FileStamp>, Result<Arc<str>, ResolveError>);

/// Reads models when they are first asked for. Threads can share it.
pub struct AssetCache {
    pub(super) builtins: Builtins,
    entries: Mutex<HashMap<ModelRef, Arc<Entry>>>,
    scripts: Mutex<HashMap<ModelRef, Script>>,
    generation: AtomicU64,
    report: fn(&ModelRef, &str),
    pub(super) cache: Option<Cache>,
}

impl AssetCache {
    pub fn new(builtins: Builtins) -> Self {
        let (entries, scripts, generation) = Default::default();
        Self { builtins, entries, scripts, generation, report: |_, _| {}, cache: None }
    }

    /// Has `report` called with each of a model's warnings, when the model is read.
    #[must_use]
    pub fn reporting(self, report: fn(&ModelRef, &str)) -> Self {
        Self { report, ..self }
    }

    #[must_use]
    pub fn with_cache(self, cache: Option<Cache>) -> Self {
        Self { cache, ..self }
    }

    pub(super) fn report_once(&self, model: &ModelRef, entry: &Entry, warnings: &[String]) {
        entry.reported.get_or_init(|| warnings.iter().for_each(|text| (self.report)(model, text)));
    }

    pub(super) fn entry(&self, model: &ModelRef) -> Arc<Entry> {
        locked(&self.entries).entry(model.clone()).or_default().clone()
    }

    /// Whether asking for the model would return without reading it.
    pub fn is_read(&self, model: &ModelRef) -> bool {
        locked(&self.entries).get(model).is_some_and(|entry| entry.model.get().is_some())
    }

    /// It changes whenever a cached model is dropped, so equal values mean the same models.
    pub fn generation(&self) -> u64 {
        self.generation.load(Ordering::SeqCst)
    }

    /// Forgets the models and scripts whose files have changed, appeared or gone, and says which they were.
    pub fn forget_changed(&self) -> Vec<ModelRef> {
        let known = locked(&self.entries).clone();
        let has_changed = |entry: &Entry| {
            entry.sources.get().into_iter().flatten().any(|(file, then)| stamp(file) != *then)
        };
        let mut changed: Vec<_> = known
            .into_iter()
            .filter(|(_, entry)| has_changed(entry))
            .map(|entry| entry.0)
            .collect();
        locked(&self.entries).retain(|model, _| !changed.contains(model));
        self.generation.fetch_add(changed.len() as u64, Ordering::SeqCst);
        let mut scripts = locked(&self.scripts);
        let stale = scripts.extract_if(|script, (then, _)| script.stamp() != *then);
        changed.extend(stale.map(|entry| entry.0));
        changed
    }

    pub fn model(&self, model: &ModelRef) -> Result<Arc<Model>, ResolveError> {
        let entry = self.entry(model);
        entry.model.get_or_init(|| self.read(model, &entry).map(Arc::new)).clone()
    }

    /// A model's own file, and the buffers and textures that it refers to. One that has not been read is
    /// read for this alone, without a report.
    pub fn files(&self, model: &ModelRef) -> Vec<PathBuf> {
        let ModelRef::File(path) = model else { return Vec::new() };
        match self.entry(model).sources.get() {
            Some(sources) => sources.iter().map(|source| source.0.clone()).collect(),
            None => [Model::load_with_sources(path).1, vec![path.clone()]].concat(),
        }
    }

    fn read(&self, model: &ModelRef, entry: &Entry) -> Result<Model, ResolveError> {
        let read = match model {
            ModelRef::File(path) => {
                let main_file = (path.clone(), stamp(path));
                let (read, others) = Model::load_with_sources(path);
                let others = others.into_iter().map(|file| (file.clone(), stamp(&file)));
                entry.sources.get_or_init(|| others.chain([main_file]).collect());
                read
            }
            ModelRef::Builtin(name) => {
                let unknown = || ResolveError::of(model, "there is no such built-in model");
                Model::from_bytes(self.builtin(name).ok_or_else(unknown)?, name)
            }
        };
        if let Ok(read) = &read {
            self.report_once(model, entry, &read.warnings);
        }
        read.map_err(|error| ResolveError(error.to_string()))
    }

    pub(super) fn builtin(&self, name: &str) -> Option<&'static [u8]> {
        self.builtins.iter().find(|builtin| builtin.0 == name).map(|builtin| builtin.1)
    }

    /// A script's text. It is the same `Arc` until the file changes.
    pub fn script(&self, script: &ModelRef) -> Result<Arc<str>, ResolveError> {
        let read = || {
            let bytes = match script {
                ModelRef::File(path) => script::read(path),
                ModelRef::Builtin(name) => (self.builtin(name).map(Vec::from))
                    .ok_or_else(|| "there is no such built-in script".into()),
            };
            bytes.and_then(script::text).map(Arc::from).map_err(|why| ResolveError::of(script, why))
        };
        let mut scripts = locked(&self.scripts);
        scripts.entry(script.clone()).or_insert_with(|| (script.stamp(), read())).1.clone()
    }

    /// It is the same `Arc` until one of the character's files changes.
    pub fn character(&self, character: &Character) -> Result<Arc<CharacterModel>, ResolveError> {
        let file = &character.model;
        let model = self.model(&character.model)?;
        let others: Vec<_> =
            character.clips.iter().map(|clip| ClipFile(clip.clone(), self.model(clip))).collect();
        self.entry(file)
            .characters
            .get_or(others.clone(), || CharacterModel::new(file, model, &others).map(Arc::new))
    }

    /// The model that plays `side` in a rig.
    pub fn hand(&self, rig: &Rig, side: Side) -> Result<Arc<HandModel>, ResolveError> {
        let (listed, hand) = rig
            .playing(side)
            .ok_or_else(|| ResolveError(format!("the rig {:?} has no hands", rig.name)))?;
        if listed != side && self.holds_the_other_hand(hand, listed)? {
            return self.bound(&RigHand { bones: None, helpers: Vec::new(), ..hand.clone() }, side);
        }
        self.bound(hand, listed)
    }

    /// Whether the model is a body or a pair. The runtime plays such a model's own hand on each side,
    /// never a reflection, however few of them the rig lists.
    fn holds_the_other_hand(&self, hand: &RigHand, side: Side) -> Result<bool, ResolveError> {
        let skin = self.skin(hand, side)?;
        let entry = self.entry(&hand.model);
        let found = entry.found.get_or_init(|| skin.whole.hands());
        Ok(found.iter().find(|map| map.side != side).is_some_and(|other| {
            let mut fingers = other.bones[Joint::ThumbMetacarpal as usize..].iter();
            fingers.all(|bone| bone.is_none() || !skin.map.bones.contains(bone))
        }))
    }

    fn bound(&self, hand: &RigHand, side: Side) -> Result<Arc<HandModel>, ResolveError> {
        self.entry(&hand.model).hands.get_or((side, hand.clone()), || {
            let tuning = BindOptions {
                scale: hand.scale,
                thumb_roll: hand.thumb_roll_deg,
                helpers: hand.helpers.clone(),
                ..BindOptions::default()
            };
            let bound = HandModel::tuned(self.skin(hand, side)?, tuning);
            bound.map(Arc::new).map_err(|error| ResolveError::of(&hand.model, error))
        })
    }

    /// A model's hand skin, before binding, which may fail.
    pub fn skin(&self, hand: &RigHand, side: Side) -> Result<Arc<HandSkin>, ResolveError> {
        let choice = [hand.left_out.clone(), hand.taken_back.clone()];
        let model = self.with_parts(&hand.model, &choice)?;
        self.entry(&hand.model).skins.get_or((side, hand.bones.clone(), choice), || {
            let found = model.hands();
            let map = match &hand.bones {
                None => found
                    .iter()
                    .find(|map| map.side == side)
                    .cloned()
                    .ok_or(format!("it holds no {side} hand")),
                Some(names) => map_by_names(
                    &model.skeleton(Mat4::IDENTITY, &model.node_transforms()),
                    side,
                    names,
                    &found,
                )
                .map_err(|name| format!("it has no bone called {name:?}")),
            };
            Ok(Arc::new(HandSkin::among(
                model.clone(),
                map.map_err(|cause| ResolveError::of(&hand.model, cause))?,
                &found,
            )))
        })
    }

    fn with_parts(
        &self,
        model: &ModelRef,
        choice: &PartChoice,
    ) -> Result<Arc<Model>, ResolveError> {
        let whole = self.model(model)?;
        let [left_out, taken_back] = choice;
        self.entry(model)
            .parts
            .get_or(choice.clone(), || Ok(whole.choose_parts(left_out, taken_back)))
    }

    pub fn prop(&self, prop: &Prop) -> Result<Arc<PropModel>, ResolveError> {
        self.prop_from(&prop.model, prop.scale, [&prop.left_out, &prop.taken_back])
    }

    /// A model as a prop, with the nodes that are left out and those that are taken back.
    pub fn prop_from(
        &self,
        model: &ModelRef,
        scale: f32,
        choice: [&[String]; 2],
    ) -> Result<Arc<PropModel>, ResolveError> {
        let choice = choice.map(<[String]>::to_vec);
        self.entry(model).props.get_or((scale, choice.clone()), || {
            let kept = self.with_parts(model, &choice)?;
            let prop = PropModel::new(Posed::at(kept, Mat4::from_scale(Vec3::splat(scale))));
            prop.map(Arc::new).ok_or_else(|| ResolveError::of(model, "it has no triangles to hold"))
        })
    }

    /// A prop with one part moved, or that part alone.
    pub fn prop_moved(
        &self,
        prop: &Prop,
        part: &Part,
        travel: Travel,
    ) -> Result<Arc<PropModel>, ResolveError> {
        let still = self.prop(prop)?;
        let key =
            (prop.scale, [prop.left_out.clone(), prop.taken_back.clone()], part.clone(), travel);
        self.entry(&prop.model).moved.get_or(key, || {
            let moved = still.moved(part, travel);
            moved.map(Arc::new).ok_or_else(|| {
                ResolveError::of(
                    &prop.model,
                    format!("it has no node called {:?} to move", part.node),
                )
            })
        })
    }

    /// The rigs that some models make. Each model fills the sides that the last rig still lacks, or
    /// starts another.
    pub fn rigs_from(&self, models: &[ModelRef]) -> Result<Vec<Rig>, ResolveError> {
        let mut rigs: Vec<Rig> = Vec::new();
        for model in models {
            let found = self.model(model)?.hands();
            let sides: Vec<Side> = Side::ALL
                .into_iter()
                .filter(|&side| found.iter().any(|map| map.side == side))
                .collect();
            if sides.is_empty() {
                return Err(ResolveError::of(model, "it holds no rigged hand"));
            }
            if rigs.last().is_none_or(|rig| sides.iter().any(|&side| rig.hand(side).is_some())) {
                rigs.push(Rig::new(&rig_name(model), [None, None]));
            }
            let last = rigs.len() - 1;
            for side in sides {
                *rigs[last].hand_mut(side) = Some(RigHand::new(model.clone()));
                self.hand(&rigs[last], side)?;
            }
        }
        Ok(rigs)
    }
}

/// A pair of hands is not named after one side: `glove_L.glb` gives "glove", and `left.glb` its
/// folder's name.
fn rig_name(model: &ModelRef) -> String {
    let stem = ["Left", "left", "Right", "right"]
        .iter()
        .fold(model.stem(), |stem, side| stem.replace(side, ""));
    let words =
        stem.split(['_', '-', '.', ' ']).filter(|word| !["", "L", "R", "l", "r"].contains(word));
    match (words.collect::<Vec<_>>().join(" "), model) {
        (name, ModelRef::File(path)) if name.is_empty() => file_stem(path.parent().unwrap_or(path)),
        (name, _) => name,
    }
}
