//! The records of characters, with their bones and clips.

use glam::{Quat, Vec3};
use gripwright_authoring::CharacterModel;
use gripwright_behavior::internal::Look;
use gripwright_model::{Animation, Channel, Keys};
use schemars::JsonSchema;
use serde::Serialize;

use super::values::{AsInLibrary, Id, Number, Quaternion, Vector};

#[derive(Serialize, JsonSchema)]
pub struct Character {
    id: Id,
    name: String,
    behavior: Option<Id>,
    /// Column-major. It makes the file metres, facing +Z.
    model_from_file: [Number; 16],
    root_bone: Option<usize>,
    bones: Vec<Bone>,
    clips: Vec<Clip>,
    look: AsInLibrary<Option<Look>>,
}

/// At rest, against its parent, in the file's units.
#[derive(Serialize, JsonSchema)]
struct Bone {
    name: String,
    parent: Option<usize>,
    translation: Vector,
    rotation: Quaternion,
    scale: Vector,
}

#[derive(Serialize, JsonSchema)]
struct Clip {
    name: String,
    seconds: Number,
    tracks: Vec<Track>,
}

/// Linear keys. A rotation has four values a key, and the others three.
#[derive(Serialize, JsonSchema)]
struct Track {
    bone: usize,
    channel: TrackChannel,
    times_s: Vec<Number>,
    values: Vec<Number>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum TrackChannel {
    Translation,
    Rotation,
    Scale,
}

impl Character {
    pub fn of(
        packed: &gripwright_behavior::Character,
        model: &CharacterModel,
        look: Option<Look>,
    ) -> Self {
        let bones = packed.bone_names().zip(packed.rest()).enumerate();
        let bones = bones.map(|(bone, (name, rest))| Bone {
            name: name.into(),
            parent: packed.parent(bone),
            translation: Vec3::from(rest.translation).into(),
            rotation: Quat::from_array(rest.rotation).into(),
            scale: Vec3::from(rest.scale).into(),
        });
        Self {
            id: packed.id().into(),
            name: packed.name().into(),
            behavior: packed.behavior().map(Id::from),
            model_from_file: packed.model_from_file().map(Number),
            root_bone: packed.root_bone(),
            bones: bones.collect(),
            clips: model.clips.iter().map(Clip::of).collect(),
            look: AsInLibrary(look),
        }
    }
}

impl Clip {
    fn of(clip: &Animation) -> Self {
        Self {
            name: clip.name.clone(),
            seconds: Number(clip.duration()),
            tracks: clip.channels.iter().map(Track::of).collect(),
        }
    }
}

impl Track {
    fn of(Channel { node, times, keys, .. }: &Channel) -> Self {
        let vectors = |keys: &[Vec3]| keys.iter().flat_map(Vec3::to_array).map(Number).collect();
        let (channel, values) = match keys {
            Keys::Translation(keys) => (TrackChannel::Translation, vectors(keys)),
            Keys::Rotation(keys) => (
                TrackChannel::Rotation,
                keys.iter().flat_map(|key| key.to_array()).map(Number).collect(),
            ),
            Keys::Scale(keys) => (TrackChannel::Scale, vectors(keys)),
        };
        Self { bone: *node, channel, times_s: times.iter().copied().map(Number).collect(), values }
    }
}
