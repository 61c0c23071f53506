//! Behaviours, as the library spells them, and characters with their bones and clips.

use gripwright_authoring::{AssetCache, CharacterModel};
use gripwright_behavior::{Behaviors, Character, internal::behavior_data};
use gripwright_library::Library;
use gripwright_model::{Animation, Channel, Keys};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{joined, named, number, numbers};
use crate::ExportError;

/// `packed` is from the pack that `library` was compiled to.
pub fn add_behaviors(
    document: &mut Map<String, Value>,
    packed: &Behaviors,
    (library, models): (&Library, &AssetCache),
) -> Result<(), ExportError> {
    let behaviors = packed.iter().map(|behavior| spelled(behavior_data(behavior)));
    let characters = packed.characters().zip(&library.characters);
    let characters = characters.map(|(packed, record)| {
        let look = json!({ "look": spelled(&record.look) });
        Ok(joined(character(packed, &*models.character(record)?), look))
    });
    document.insert("behaviors".into(), behaviors.collect());
    document.insert("characters".into(), characters.collect::<Result<_, ExportError>>()?);
    document.insert("pointing".into(), spelled(&library.pointing));
    Ok(())
}

/// Through text, where each number is its shortest decimal.
fn spelled(value: &impl Serialize) -> Value {
    serde_json::to_string(value).and_then(|text| serde_json::from_str(&text)).unwrap_or_default()
}

fn character(character: &Character, model: &CharacterModel) -> Value {
    let bones = character.bone_names().zip(character.rest()).enumerate();
    let bones = bones.map(|(bone, (name, rest))| {
        json!({
            "name": name,
            "parent": character.parent(bone),
            "translation": numbers(rest.translation),
            "rotation": numbers(rest.rotation),
            "scale": numbers(rest.scale),
        })
    });
    let rest = json!({
        "behavior": character.behavior().map(|id| id.to_string()),
        "model_from_file": numbers(character.model_from_file()),
        "root_bone": character.root_bone(),
        "bones": bones.collect::<Value>(),
        "clips": model.clips.iter().map(clip).collect::<Value>(),
    });
    joined(named(character.id(), character.name()), rest)
}

fn clip(clip: &Animation) -> Value {
    let tracks = clip.channels.iter().map(|Channel { node, times, keys, .. }| {
        let (channel, values): (_, Vec<f32>) = match keys {
            Keys::Translation(keys) => {
                ("translation", keys.iter().flat_map(|key| key.to_array()).collect())
            }
            Keys::Rotation(keys) => {
                ("rotation", keys.iter().flat_map(|key| key.to_array()).collect())
            }
            Keys::Scale(keys) => ("scale", keys.iter().flat_map(|key| key.to_array()).collect()),
        };
        let [times, values] =
            [times, &values].map(|all| all.iter().copied().map(number).collect::<Value>());
        json!({ "bone": node, "channel": channel, "times_s": times, "values": values })
    });
    json!({ "name": clip.name, "seconds": number(clip.duration()), "tracks": tracks.collect::<Value>() })
}
