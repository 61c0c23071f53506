//! A pack's behaviours and characters. docs/reference/pack.md gives the layout.

use glam::Vec4;
use gripwright_runtime::{Id, Pack, PackError, internal::pack_data};
use serde::{Deserialize, Serialize};

use crate::{
    Behavior, BonePose, Character, Clip, PlaysOn,
    behavior::{BehaviorData, behavior},
    clip::Channel,
    graph::id,
};

/// The section's tag.
pub const SECTION: [u8; 4] = *b"bhvr";
const VERSION: u32 = 1;

/// The behaviours and characters in a [`Pack`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Behaviors {
    behaviors: Vec<Behavior>,
    characters: Vec<Character>,
}

impl Behaviors {
    /// Reads them. A pack may have none.
    ///
    /// # Errors
    /// If a newer Gripwright wrote them, or they make no sense.
    pub fn from_pack(pack: &Pack) -> Result<Self, PackError> {
        let Some(bytes) = pack_data(pack).section(&SECTION) else { return Ok(Self::default()) };
        match bytes.split_first_chunk().ok_or(PackError::Malformed)? {
            (version, _) if u32::from_le_bytes(*version) > VERSION => {
                Err(PackError::UnknownSection { tag: SECTION })
            }
            (_, rest) => decode(pack, rest).ok_or(PackError::Malformed),
        }
    }

    /// Every behaviour.
    pub fn iter(&self) -> impl Iterator<Item = &Behavior> {
        self.behaviors.iter()
    }

    /// The behaviour called `name`.
    pub fn get(&self, name: &str) -> Option<&Behavior> {
        self.iter().find(|behavior| behavior.name() == name)
    }

    /// The behaviour with this id.
    pub fn by_id(&self, id: Id) -> Option<&Behavior> {
        self.iter().find(|behavior| behavior.id() == id)
    }

    /// The behaviour for a hand that holds this grip, or none, as
    /// [`Hand::held`](gripwright_runtime::Hand::held) gives it.
    pub fn for_hand(&self, held: Option<Id>) -> Option<&Behavior> {
        self.iter()
            .find(|behavior| behavior.plays_on() == held.map_or(PlaysOn::FreeHand, PlaysOn::Grip))
    }

    /// Every character.
    pub fn characters(&self) -> impl Iterator<Item = &Character> {
        self.characters.iter()
    }

    /// The character called `name`.
    pub fn character(&self, name: &str) -> Option<&Character> {
        self.characters().find(|character| character.name() == name)
    }
}

/// All but the keys, which follow it in the order of the tracks.
#[derive(Serialize, Deserialize)]
struct Header {
    behaviors: Vec<BehaviorData>,
    characters: Vec<CharacterEntry>,
}

#[derive(Serialize, Deserialize)]
struct Key(#[serde(with = "id")] Id);

#[derive(Serialize, Deserialize)]
struct CharacterEntry {
    id: Key,
    name: String,
    behavior: Option<Key>,
    model_from_file: [f32; 16],
    root_bone: Option<usize>,
    bones: Vec<BoneEntry>,
    clips: Vec<ClipEntry>,
}

#[derive(Serialize, Deserialize)]
struct BoneEntry {
    name: String,
    parent: Option<usize>,
    translation: [f32; 3],
    rotation: [f32; 4],
    scale: [f32; 3],
}

#[derive(Serialize, Deserialize)]
struct ClipEntry {
    name: String,
    seconds: f32,
    /// The bone, and the number of keys.
    tracks: Vec<(String, Channel, usize)>,
}

/// How many numbers follow a key's time.
fn width(channel: Channel) -> usize {
    if channel == Channel::Rotation { 4 } else { 3 }
}

/// The section's contents.
pub fn encode(behaviors: &[BehaviorData], characters: &[Character]) -> Vec<u8> {
    let header = Header {
        behaviors: behaviors.to_vec(),
        characters: characters.iter().map(CharacterEntry::of).collect(),
    };
    let json = serde_json::to_vec(&header).expect("every map's keys are strings");
    let mut bytes =
        [&VERSION.to_le_bytes()[..], &(json.len() as u32).to_le_bytes(), &json].concat();
    for track in characters.iter().flat_map(Character::clips).flat_map(|clip| clip.tracks.iter()) {
        for (time, value) in track.times.iter().zip(&track.values) {
            let numbers = value.to_array().into_iter().take(width(track.channel));
            bytes.extend(std::iter::once(*time).chain(numbers).flat_map(f32::to_le_bytes));
        }
    }
    bytes
}

fn decode(pack: &Pack, bytes: &[u8]) -> Option<Behaviors> {
    let (length, rest) = bytes.split_first_chunk()?;
    let (json, mut keys) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    let header: Header = serde_json::from_slice(json).ok()?;
    let characters = header.characters.into_iter().map(|entry| entry.read(&mut keys));
    let characters = characters.collect::<Option<_>>()?;
    let behaviors = header.behaviors.into_iter().map(|data| behavior(pack, data)).collect();
    keys.is_empty().then_some(Behaviors { behaviors, characters })
}

impl CharacterEntry {
    fn of(character: &Character) -> Self {
        let bones = character.bone_names().zip(character.rest()).enumerate();
        let bones = bones.map(|(bone, (name, &BonePose { translation, rotation, scale }))| {
            let name = name.into();
            let parent = character.parent(bone);
            BoneEntry { name, parent, translation, rotation, scale }
        });
        let clips = character.clips().iter().map(|clip| {
            let tracks = clip
                .tracks
                .iter()
                .map(|track| (track.bone.clone(), track.channel, track.times.len()));
            ClipEntry {
                name: clip.name().into(),
                seconds: clip.seconds(),
                tracks: tracks.collect(),
            }
        });
        Self {
            id: Key(character.id()),
            name: character.name().into(),
            behavior: character.behavior().map(Key),
            model_from_file: character.model_from_file(),
            root_bone: character.root_bone(),
            bones: bones.collect(),
            clips: clips.collect(),
        }
    }

    fn read(self, keys: &mut &[u8]) -> Option<Character> {
        let mut character = Character::new(self.id.0, &self.name);
        for BoneEntry { name, parent, translation, rotation, scale } in self.bones {
            character.add_bone(&name, parent, BonePose { translation, rotation, scale });
        }
        character.set_behavior(self.behavior.map(|key| key.0));
        character.set_model_from_file(self.model_from_file);
        character.set_root_bone(self.root_bone);
        for entry in self.clips {
            let mut clip = Clip::new(&entry.name, entry.seconds);
            for (bone, channel, count) in entry.tracks {
                let size = 4 * (1 + width(channel));
                let track_keys = keys.split_off(..count.checked_mul(size)?)?;
                clip.add(&bone, channel, track_keys.chunks(size).map(read_key));
            }
            character.add_clip(clip);
        }
        Some(character)
    }
}

fn read_key(bytes: &[u8]) -> (f32, Vec4) {
    let numbers = bytes.as_chunks().0;
    let [time, x, y, z, w] =
        std::array::from_fn(|index| numbers.get(index).copied().map_or(0.0, f32::from_le_bytes));
    (time, Vec4::new(x, y, z, w))
}
