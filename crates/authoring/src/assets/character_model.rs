//! A character's model, with the clips of all of its files on its own nodes.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_library::{Character, Facing, ModelRef, unused};
use gripwright_model::{Animation, Model, Posed, Retarget};

use crate::{AssetCache, ResolveError, SizeFix, import::naming};

/// It is as its file has it: [`Character::model_from_file`] sizes and turns it.
#[derive(Debug)]
pub struct CharacterModel {
    pub model: Arc<Model>,
    /// A name for each node. No two are the same, and nor are those of two clips.
    pub bones: Vec<String>,
    /// Each starts at 0, and has linear keys only.
    pub clips: Vec<Animation>,
    /// The node that carries the body somewhere in a clip, if any does.
    pub found_root: Option<usize>,
    pub min: Vec3,
    pub max: Vec3,
    /// Why some files of clips are left out.
    pub absent: Vec<ResolveError>,
    /// Why some others may look wrong.
    pub warnings: Vec<String>,
}

/// A file of clips, as it was read. Two are equal if they are the same reading.
#[derive(Clone)]
pub(crate) struct ClipFile(pub ModelRef, pub Result<Arc<Model>, ResolveError>);

impl PartialEq for ClipFile {
    fn eq(&self, other: &Self) -> bool {
        let [this_model, theirs] = [self, other].map(|file| file.1.as_ref().map(Arc::as_ptr));
        self.0 == other.0 && this_model == theirs
    }
}

impl CharacterModel {
    pub(crate) fn new(
        file: &ModelRef,
        model: Arc<Model>,
        others: &[ClipFile],
    ) -> Result<Self, ResolveError> {
        let bounds = Posed::at(model.clone(), Mat4::IDENTITY).soup().bounds();
        let (min, max) = bounds
            .filter(|(min, max)| min != max && (*max - *min).is_finite())
            .ok_or_else(|| {
                ResolveError::of(
                    file,
                    "it has nothing to draw; a file of clips alone goes with a model",
                )
            })?;
        let bones = model.unique_node_names();
        let mut character_model = Self {
            model,
            bones,
            clips: Vec::new(),
            found_root: None,
            min,
            max,
            absent: Vec::new(),
            warnings: Vec::new(),
        };
        for clip in character_model.model.animations.clone() {
            let name = clip_name(&clip, &character_model.model, file);
            character_model.add(&clip, &name);
        }
        for other in others {
            if let Err(error) = character_model.add_file(other) {
                character_model.absent.push(error);
            }
        }
        character_model.found_root = character_model
            .model
            .travelling_node(&character_model.clips, (max - min).max_element());
        Ok(character_model)
    }

    fn add_file(&mut self, ClipFile(file, read): &ClipFile) -> Result<(), ResolveError> {
        let source = read.as_ref().map_err(Clone::clone)?;
        let model = self.model.clone();
        if source.animations.is_empty() {
            return Err(ResolveError::of(file, "it holds no animation"));
        }
        let retarget = Retarget::new(source, &model).ok_or_else(|| {
            ResolveError::of(file, "its bones are not named as the character's are")
        })?;
        let gaps = retarget.gaps();
        if !gaps.is_empty() {
            self.warnings
                .push(format!("{file}: it turns bones that the character lacks: {gaps:?}"));
        }
        for (index, clip) in source.animations.iter().enumerate() {
            let name = match source.animations.len() {
                1 => naming::of_file(&file.stem()),
                _ => clip_name(clip, source, file),
            };
            self.add(&retarget.animation(index), &name);
        }
        Ok(())
    }

    fn add(&mut self, clip: &Animation, name: &str) {
        let name = Some(name.trim()).filter(|name| !name.is_empty()).unwrap_or("clip");
        let name = unused(name, |name| self.clip_names().any(|known| known == name));
        self.clips.push(Animation { name, ..self.model.clip_of(clip) });
    }

    pub fn bone_names(&self) -> impl Iterator<Item = &str> {
        self.bones.iter().map(String::as_str)
    }

    pub fn clip_names(&self) -> impl Iterator<Item = &str> {
        self.clips.iter().map(|clip| clip.name.as_str())
    }

    /// The node that the character names, or else the one that was found.
    pub fn root_bone(&self, character: &Character) -> Option<usize> {
        let named = |name| self.bones.iter().position(|bone| bone == name);
        character.root_bone.as_ref().map_or(self.found_root, named)
    }

    /// In the file's units.
    pub fn height(&self) -> f32 {
        self.max.y - self.min.y
    }

    /// For a character that at this scale is far from the size of a person or an animal.
    pub fn size_fix(&self, scale: f32) -> Option<SizeFix> {
        SizeFix::for_character((self.max - self.min).max_element() * scale)
    }
}

/// The animation's name, or the file's if that is an exporter's default.
fn clip_name(clip: &Animation, model: &Model, file: &ModelRef) -> String {
    let is_node = |name: &str| model.nodes.iter().any(|node| node.name == name);
    naming::of_animation(&clip.name, is_node).unwrap_or_else(|| naming::of_file(&file.stem()))
}

impl AssetCache {
    /// A new character, with its facing worked out from its model.
    pub fn character_from(
        &self,
        name: &str,
        model: ModelRef,
        clips: Vec<ModelRef>,
    ) -> Result<Character, ResolveError> {
        let character = Character { clips, ..Character::new(name, model) };
        let read = self.character(&character)?;
        if let Some(error) = read.absent.first() {
            return Err(error.clone());
        }
        let ahead = read.model.facing().unwrap_or(Vec3::Z);
        let along = |facing: &Facing| facing.direction().dot(ahead);
        let facing = Facing::ALL.into_iter().max_by(|a, b| along(a).total_cmp(&along(b)));
        Ok(Character { facing: facing.unwrap_or_default(), ..character })
    }

    /// The character with another model. What its author set is kept wherever the two models agree,
    /// and all of it if the old one cannot be read, as when its file was only moved.
    pub fn with_model(
        &self,
        before: &Character,
        model: ModelRef,
    ) -> Result<Character, ResolveError> {
        let found = self.character_from(&before.name, model.clone(), Vec::new())?;
        let mut after = Character { model, ..before.clone() };
        let Ok(old) = self.character(before) else { return Ok(after) };
        let was = self.character_from(&before.name, before.model.clone(), Vec::new())?;
        if found.facing != was.facing {
            after.facing = found.facing;
        }
        let new = self.character(&after)?;
        // A model in other units gets the height that the author had.
        if new.size_fix(after.scale).is_some()
            && old.size_fix(before.scale).is_none()
            && new.height() > 0.0
        {
            after.scale *= old.height() / new.height();
        }
        after.root_bone.take_if(|name| !new.bones.contains(name));
        // A model with no clips goes on with the old one's, if they suit it.
        if new.model.animations.is_empty()
            && !old.model.animations.is_empty()
            && Retarget::new(&old.model, &new.model)
                .is_some_and(|retarget| retarget.gaps().is_empty())
        {
            after.clips.insert(0, before.model.clone());
        }
        let look = after.look.take().map(|look| new.refit_look(&after, look, (&old, before)));
        Ok(Character { look, ..after })
    }
}
