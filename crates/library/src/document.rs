//! The library: rigs, props with their grips, free poses, behaviours and characters.

use std::{
    hash::{BuildHasher, RandomState},
    sync::Arc,
};

use gripwright_behavior::internal::Look;
use gripwright_posing::Preset;
use gripwright_runtime::{
    Id, Side,
    internal::{Mechanism, PartEntry, PartMotion, PropSettings, Rigid},
};
use serde::{Deserialize, Serialize};

use crate::{
    AuthoredPose, Behavior, Character, Grip, ItemName, Locomotion, ModelRef, Rig, SettingConflict,
    Sides,
    format::{VERSION, fields, grabbing, records},
};

/// Cloning one is cheap: props and poses are shared until they are edited.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    #[serde(rename = "format")]
    kind: fields::Kind,
    version: u32,
    /// `None` if it is the one that the file's name gives. See [`Library::id_at`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) id: Option<LibraryId>,
    #[serde(default)]
    pub tolerances: Tolerances,
    /// Never empty. Grips are authored on the first, and each other has its own version of them.
    pub rigs: Vec<Rig>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub controllers: Vec<Calibration>,
    #[serde(default, skip_serializing_if = "fields::is_default")]
    pub locomotion: Locomotion,
    /// The pose of each [`InputRole`].
    #[serde(with = "fields::input")]
    pub input: [Id; 4],
    pub poses: Vec<Arc<FreePose>>,
    #[serde(default)]
    pub props: Vec<Arc<Prop>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub behaviors: Vec<Arc<Behavior>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub characters: Vec<Arc<Character>>,
    /// What a pointing index finger aims at.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "crate::look::read"
    )]
    pub pointing: Option<Look>,
    /// What a merge could not settle, until the author removes it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<SettingConflict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LibraryId(#[serde(with = "fields::id")] pub Id);

/// What a free hand shows for one control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputRole {
    Rest,
    Squeeze,
    Trigger,
    ThumbTouch,
}

impl InputRole {
    /// In the order of a pack's input poses.
    pub const ALL: [Self; 4] = [Self::Rest, Self::Squeeze, Self::Trigger, Self::ThumbTouch];

    pub const fn key(self) -> &'static str {
        ["rest", "squeeze", "trigger", "thumb_touch"][self as usize]
    }
}

/// What `check` accepts.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerances {
    /// How far skin may penetrate the prop.
    #[serde(deserialize_with = "fields::not_negative")]
    pub sink_mm: f32,
    /// How far from the prop a digit still touches it.
    #[serde(deserialize_with = "fields::not_negative")]
    pub gap_mm: f32,
    /// How many digits must touch.
    pub digits: u8,
    /// Leaves out the skin behind the wrist, such as a cuff or sleeve.
    pub ignore_cuff: bool,
}

impl Default for Tolerances {
    fn default() -> Self {
        Self { sink_mm: 3.0, gap_mm: 2.0, digits: 2, ignore_cuff: false }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "records::PoseRecord", into = "records::PoseRecord")]
pub struct FreePose {
    pub id: Id,
    pub name: String,
    pub sides: Sides<AuthoredPose>,
}

impl FreePose {
    /// A free pose plays on either side, whichever was authored.
    pub fn hand_pose(&self, side: Side) -> AuthoredPose {
        let stored = self.sides.stored(side).or(self.sides.stored(side.other()));
        stored.copied().unwrap_or_else(|| Preset::RELAXED.shape().into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prop {
    #[serde(with = "fields::id")]
    pub id: Id,
    #[serde(deserialize_with = "fields::name")]
    pub name: String,
    pub model: ModelRef,
    /// Metres in one unit of the file.
    #[serde(default = "fields::one", deserialize_with = "fields::positive")]
    pub scale: f32,
    /// The names of the model's nodes that are not part of the prop.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// Those of its colliders, lower levels of detail and hidden nodes that are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub taken_back: Vec<String>,
    /// These three are the prop's [`PropSettings`].
    #[serde(default, skip_serializing_if = "fields::is_default")]
    pub fixed: bool,
    #[serde(default = "fields::yes", skip_serializing_if = "Clone::clone")]
    pub two_hands: bool,
    #[serde(default = "fields::yes", skip_serializing_if = "Clone::clone")]
    pub ray: bool,
    /// What the author has set in place of what the mesh proposes. The centre is in prop space.
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "grabbing::kilograms"
    )]
    pub mass_kg: Option<f32>,
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        deserialize_with = "grabbing::point"
    )]
    pub centre_of_mass_m: Option<[f32; 3]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    #[serde(default)]
    pub grips: Vec<Grip>,
}

/// No library holds a NaN. With this, two `Arc`s of one prop are equal without a look inside.
impl Eq for Prop {}

impl Prop {
    pub fn prop_settings(&self) -> PropSettings {
        PropSettings { fixed: self.fixed, two_hands: self.two_hands, ray: self.ray }
    }

    pub fn without_grips(&self) -> Self {
        Self {
            name: self.name.clone(),
            model: self.model.clone(),
            left_out: self.left_out.clone(),
            taken_back: self.taken_back.clone(),
            parts: self.parts.clone(),
            grips: Vec::new(),
            ..*self
        }
    }

    pub fn grip(&self, id: Id) -> Option<&Grip> {
        self.grips.iter().find(|grip| grip.id == id)
    }

    /// The grip that a supporting grip goes with.
    pub fn partner_of(&self, grip: &Grip) -> Option<&Grip> {
        self.grip(grip.partner?)
    }

    /// The supporting grips that go with a grip.
    pub fn supports_of(&self, id: Id) -> impl Iterator<Item = &Grip> + Clone {
        self.grips.iter().filter(move |grip| grip.partner == Some(id))
    }

    /// What the other hand holds when a grip is shown as one of a pair.
    pub fn mate_of(&self, grip: &Grip) -> Option<&Grip> {
        self.partner_of(grip).or_else(|| self.supports_of(grip.id).next())
    }

    pub fn part(&self, node: &str) -> Option<&Part> {
        self.parts.iter().find(|part| part.node == node)
    }

    /// Whether a part is that of `node`, or is on it through any others.
    pub fn is_on(&self, part: &Part, node: &str) -> bool {
        let chain = std::iter::successors(Some(part), |part| self.part(part.on.as_ref()?));
        chain.take(self.parts.len()).any(|part| part.node == node)
    }

    /// Its parts as a pack has them.
    pub fn part_entries(&self) -> Vec<PartEntry> {
        let entry = |part: &Part| PartEntry {
            mechanism: part.mechanism,
            parent: self.parts.iter().position(|other| Some(&other.node) == part.on.as_ref()),
            ..PartEntry::new(&part.node, part.motion, part.by_hand)
        };
        self.parts.iter().map(entry).collect()
    }
}

/// A node of a prop's model that moves, with its children.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "grabbing::PartRecord", into = "grabbing::PartRecord")]
pub struct Part {
    pub node: String,
    pub motion: PartMotion,
    /// Whether a hand that holds it pulls it along, as it does a drawer or a lever.
    pub by_hand: bool,
    pub mechanism: Mechanism,
    /// The node of the part that it is on.
    pub on: Option<String>,
}

impl Part {
    pub fn new(node: &str, motion: PartMotion, by_hand: bool) -> Self {
        Self { node: node.into(), motion, by_hand, mechanism: Mechanism::default(), on: None }
    }
}

/// How the hands sit on one kind of controller.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "grabbing::CalibrationRecord", into = "grabbing::CalibrationRecord")]
pub struct Calibration {
    /// An OpenXR interaction profile.
    pub profile: String,
    /// For each side, the grip pose that the hand sits on, against the reported one.
    pub offsets: [Rigid; 2],
}

/// A grip or a free pose.
#[derive(Clone, Copy, Debug)]
pub enum Item<'a> {
    Pose(&'a FreePose),
    Grip(&'a Prop, &'a Grip),
}

impl Item<'_> {
    pub fn id(self) -> Id {
        match self {
            Self::Pose(pose) => pose.id,
            Self::Grip(_, grip) => grip.id,
        }
    }

    pub fn name(self) -> ItemName {
        match self {
            Self::Pose(pose) => ItemName { prop: None, name: pose.name.clone() },
            Self::Grip(prop, grip) => {
                ItemName { prop: Some(prop.name.clone()), name: grip.name.clone() }
            }
        }
    }

    pub fn has(self, side: Side) -> bool {
        match self {
            Self::Pose(_) => true,
            Self::Grip(_, grip) => grip.sides.has(side),
        }
    }

    pub fn is_linked(self) -> bool {
        match self {
            Self::Pose(pose) => pose.sides.is_linked(),
            Self::Grip(_, grip) => grip.sides.is_linked(),
        }
    }

    /// `side` if the item has it, and else the other.
    pub fn side_or_other(self, side: Side) -> Side {
        if self.has(side) { side } else { side.other() }
    }
}

fn random_id() -> Id {
    Id(RandomState::new().hash_one(0) as u32)
}

/// The id that something gets from its name.
pub(crate) fn id_of_words(words: &[&str]) -> Id {
    fnv(words.iter().flat_map(|word| word.bytes().chain([0])))
}

/// FNV-1a, which no later version changes.
pub(crate) fn fnv(bytes: impl Iterator<Item = u8>) -> Id {
    Id(bytes.fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)))
}

impl Library {
    /// A library that holds only the free hand's input poses.
    pub fn new(rig: Rig) -> Self {
        let mut library = Self::empty().with_new_id();
        library.rigs.push(Rig { id: library.id_from_words(&["rig", &rig.name]), ..rig });
        for (role, preset) in
            [Preset::RELAXED, Preset::FIST, Preset::POINT, Preset::THUMB_DOWN].iter().enumerate()
        {
            let id = library.id_from_words(&["pose", preset.name]);
            let sides = Sides::Linked(Side::Right, preset.shape().into());
            library.poses.push(Arc::new(FreePose { id, name: preset.name.into(), sides }));
            library.input[role] = id;
        }
        library
    }

    /// The same as another library, which exports will not mistake for this one.
    #[must_use]
    pub fn with_new_id(self) -> Self {
        Self { id: Some(LibraryId(random_id())), ..self }
    }

    fn empty() -> Self {
        let tolerances = Tolerances::default();
        Self {
            kind: fields::Kind::Library,
            version: VERSION,
            id: None,
            tolerances,
            rigs: Vec::new(),
            controllers: Vec::new(),
            locomotion: Locomotion::default(),
            input: [Id(0); 4],
            poses: Vec::new(),
            props: Vec::new(),
            behaviors: Vec::new(),
            characters: Vec::new(),
            pointing: None,
            conflicts: Vec::new(),
        }
    }

    /// A copy with other props. It does not touch this one's, of which there may be thousands.
    pub fn with_props(&self, props: Vec<Arc<Prop>>) -> Self {
        Self {
            kind: self.kind,
            version: self.version,
            id: self.id,
            tolerances: self.tolerances,
            rigs: self.rigs.clone(),
            controllers: self.controllers.clone(),
            locomotion: self.locomotion,
            input: self.input,
            poses: self.poses.clone(),
            props,
            behaviors: self.behaviors.clone(),
            characters: self.characters.clone(),
            pointing: self.pointing.clone(),
            conflicts: self.conflicts.clone(),
        }
    }

    /// The first rig, which the source grips are authored on.
    pub fn rig(&self) -> &Rig {
        &self.rigs[0]
    }

    /// A grip's own tolerances, or else the library's.
    pub fn tolerances_for(&self, grip: &Grip) -> Tolerances {
        grip.tolerances.unwrap_or(self.tolerances)
    }

    /// A hand's offset on the controller with this interaction profile.
    pub fn calibration(&self, profile: &str, side: Side) -> Rigid {
        let stored = self.controllers.iter().find(|controller| controller.profile == profile);
        stored.map_or(Rigid::IDENTITY, |controller| controller.offsets[side as usize])
    }

    pub fn prop(&self, id: Id) -> Option<&Prop> {
        self.props.iter().map(Arc::as_ref).find(|prop| prop.id == id)
    }

    pub fn prop_named(&self, name: &str) -> Option<&Prop> {
        self.props.iter().map(Arc::as_ref).find(|prop| prop.name == name)
    }

    pub fn grips(&self) -> impl Iterator<Item = (&Prop, &Grip)> {
        self.props.iter().flat_map(|prop| prop.grips.iter().map(move |grip| (&**prop, grip)))
    }

    /// Every grip, then every free pose.
    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        self.grips()
            .map(|(prop, grip)| Item::Grip(prop, grip))
            .chain(self.poses.iter().map(|pose| Item::Pose(pose)))
    }

    pub fn item(&self, id: Id) -> Option<Item<'_>> {
        self.items().find(|item| item.id() == id)
    }

    pub fn item_named(&self, name: &ItemName) -> Option<Item<'_>> {
        match &name.prop {
            None => {
                self.poses.iter().find(|pose| pose.name == name.name).map(|pose| Item::Pose(pose))
            }
            Some(prop) => {
                let prop = self.prop_named(prop)?;
                prop.grips
                    .iter()
                    .find(|grip| grip.name == name.name)
                    .map(|grip| Item::Grip(prop, grip))
            }
        }
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = Id> {
        let owners =
            self.rigs.iter().map(|rig| rig.id).chain(self.props.iter().map(|prop| prop.id));
        let behaviors = self.behaviors.iter().map(|behavior| behavior.id);
        let characters = self.characters.iter().map(|character| character.id);
        owners.chain(self.items().map(Item::id)).chain(behaviors).chain(characters)
    }

    /// An unused id. It is random, so that two branches never give one id to different things.
    pub(crate) fn fresh_id(&self) -> Id {
        self.unused_id(random_id())
    }

    /// An unused id that is the same in every run.
    pub fn id_from_words(&self, words: &[&str]) -> Id {
        self.unused_id(id_of_words(words))
    }

    pub(crate) fn unused_id(&self, Id(mut hash): Id) -> Id {
        while self.ids().any(|id| id.0 == hash) {
            hash = hash.wrapping_add(0x9e37_79b9);
        }
        Id(hash)
    }

    /// Every model that the library refers to.
    pub fn models(&self) -> impl Iterator<Item = &ModelRef> {
        let hands = self.rigs.iter().flat_map(|rig| [&rig.left, &rig.right]).flatten();
        hands
            .map(|hand| &hand.model)
            .chain(self.props.iter().map(|prop| &prop.model))
            .chain(self.characters.iter().flat_map(|character| character.models()))
    }

    /// Every model and script.
    pub(crate) fn files_mut(&mut self) -> impl Iterator<Item = &mut ModelRef> {
        let hands = self.rigs.iter_mut().flat_map(|rig| [&mut rig.left, &mut rig.right]).flatten();
        let behaviors = self.behaviors.iter_mut().map(Arc::make_mut);
        let characters = self.characters.iter_mut().map(Arc::make_mut);
        hands
            .map(|hand| &mut hand.model)
            .chain(self.props.iter_mut().map(|prop| &mut Arc::make_mut(prop).model))
            .chain(behaviors.filter_map(|behavior| behavior.script.as_mut()))
            .chain(characters.flat_map(|character| {
                std::iter::once(&mut character.model).chain(&mut character.clips)
            }))
    }
}
