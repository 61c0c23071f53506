//! A library's behaviours and characters, as a pack holds them.

use gripwright_behavior::{
    self as behavior, BonePose, Clip,
    internal::{BehaviorData, SECTION, Script, encode},
};
use gripwright_library::{Behavior, Character, Library, ModelRef};
use gripwright_model::{Animation, Channel, Keys, Trs};
use gripwright_runtime::internal::PackData;

use super::looks::add_looks;
use crate::{AssetCache, CharacterModel, ResolveError};

/// Adds them to a pack, if there are any. It fails if one of their files cannot be read.
pub fn add_behaviors(
    data: &mut PackData,
    library: &Library,
    models: &AssetCache,
) -> Result<(), ResolveError> {
    let behaviors = library
        .behaviors
        .iter()
        .map(|behavior| Ok(compile_behavior(behavior, script_of(behavior, models)?)));
    let behaviors = behaviors.collect::<Result<Vec<_>, ResolveError>>()?;
    let characters = library.characters.iter().map(|character| {
        let model = models.character(character)?;
        model.absent.first().cloned().map_or(Ok(compile_character(character, &model)), Err)
    });
    let characters = characters.collect::<Result<Vec<_>, _>>()?;
    if !behaviors.is_empty() || !characters.is_empty() {
        data.sections.push((SECTION, encode(&behaviors, &characters).into()));
    }
    add_looks(data, library);
    Ok(())
}

/// It is named without its folder, so that a pack is the same wherever it is made.
pub fn script_of(behavior: &Behavior, models: &AssetCache) -> Result<Option<Script>, ResolveError> {
    let Some(script) = &behavior.script else { return Ok(None) };
    let file = match script {
        ModelRef::Builtin(_) => script.stem(),
        ModelRef::File(path) => path.file_name().unwrap_or_default().to_string_lossy().into(),
    };
    Ok(Some(Script { file, text: models.script(script)? }))
}

pub fn compile_behavior(behavior: &Behavior, script: Option<Script>) -> BehaviorData {
    let Behavior { id, name, plays_on, graph, .. } = behavior.clone();
    BehaviorData { id, name, plays_on, graph, script }
}

/// It has a bone for each of the model's nodes, with the same indices.
pub fn compile_character(character: &Character, model: &CharacterModel) -> behavior::Character {
    let mut compiled = behavior::Character::new(character.id, &character.name);
    for (name, node) in model.bone_names().zip(&model.model.nodes) {
        let Trs { translation, rotation, scale } = node.parent_from_node;
        let translation = translation.into();
        let rotation = rotation.into();
        let scale = scale.into();
        compiled.add_bone(name, node.parent, BonePose { translation, rotation, scale });
    }
    compiled.set_model_from_file(character.model_from_file().to_cols_array());
    compiled.set_root_bone(model.root_bone(character));
    compiled.set_behavior(character.behavior);
    for animation in &model.clips {
        compiled.add_clip(clip(animation, model));
    }
    compiled
}

fn clip(animation: &Animation, model: &CharacterModel) -> Clip {
    let mut clip = Clip::new(&animation.name, animation.duration());
    for Channel { node, times, keys, .. } in &animation.channels {
        let bone = &model.bones[*node];
        let times = times.iter().copied();
        match keys {
            Keys::Translation(keys) => {
                clip.add_translations(bone, times.zip(keys.iter().map(|key| key.to_array())));
            }
            Keys::Rotation(keys) => {
                clip.add_rotations(bone, times.zip(keys.iter().map(|key| key.to_array())));
            }
            Keys::Scale(keys) => {
                clip.add_scales(bone, times.zip(keys.iter().map(|key| key.to_array())));
            }
        }
    }
    clip
}
