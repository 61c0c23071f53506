//! Characters as the library keeps them.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gripwright_behavior::internal::Look;
use gripwright_runtime::{Id, internal::Rigid};
use serde::{Deserialize, Serialize};

use crate::{
    EditError, Library, ModelRef,
    authored::LARGEST,
    edit::{checked_name, checked_scale},
    format::fields,
    look,
    names::unused,
};

/// An animated model that stands on the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Character {
    #[serde(with = "fields::id")]
    pub id: Id,
    #[serde(deserialize_with = "fields::name")]
    pub name: String,
    pub model: ModelRef,
    /// Metres in one unit of the file.
    #[serde(default = "fields::one", deserialize_with = "fields::positive")]
    pub scale: f32,
    /// Further files whose clips it plays, beside those of its model.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clips: Vec<ModelRef>,
    /// The bone whose travel in a clip moves the character. Without it, one is found.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root_bone: Option<String>,
    #[serde(default, skip_serializing_if = "fields::is_default")]
    pub facing: Facing,
    /// Where it starts on the stage.
    #[serde(default)]
    pub position_m: [f32; 3],
    /// About +Y. At 0 it faces +Z, where the player is.
    #[serde(default, deserialize_with = "fields::finite")]
    pub turn_deg: f32,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "fields::optional_id")]
    pub behavior: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "look::read")]
    pub look: Option<Look>,
}

/// The way that a character looks in its file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Facing {
    #[default]
    #[serde(rename = "+z")]
    PlusZ,
    #[serde(rename = "-z")]
    MinusZ,
    #[serde(rename = "+x")]
    PlusX,
    #[serde(rename = "-x")]
    MinusX,
}

impl Facing {
    pub const ALL: [Self; 4] = [Self::PlusZ, Self::MinusZ, Self::PlusX, Self::MinusX];

    pub const fn name(self) -> &'static str {
        ["+z", "-z", "+x", "-x"][self as usize]
    }

    pub const fn direction(self) -> Vec3 {
        [Vec3::Z, Vec3::NEG_Z, Vec3::X, Vec3::NEG_X][self as usize]
    }
}

impl Character {
    /// A character that gets its id when it is added to a library.
    pub fn new(name: &str, model: ModelRef) -> Self {
        Self {
            id: Id(0),
            name: name.into(),
            model,
            scale: 1.0,
            clips: Vec::new(),
            root_bone: None,
            facing: Facing::default(),
            position_m: [0.0; 3],
            turn_deg: 0.0,
            behavior: None,
            look: None,
        }
    }

    /// Where it starts. Model space is in metres, and the character faces its +Z.
    pub fn world_from_model(&self) -> Rigid {
        Rigid::new(self.position_m.into(), Quat::from_rotation_y(self.turn_deg.to_radians()))
    }

    /// Sizes and turns its file's model into model space.
    pub fn model_from_file(&self) -> Mat4 {
        let ahead = self.facing.direction();
        Mat4::from_rotation_y(-ahead.x.atan2(ahead.z)) * Mat4::from_scale(Vec3::splat(self.scale))
    }

    /// Its model, then its files of clips.
    pub fn models(&self) -> impl Iterator<Item = &ModelRef> {
        std::iter::once(&self.model).chain(&self.clips)
    }

    /// Refuses what a library could not be saved with.
    pub(crate) fn check(&self) -> Result<(), EditError> {
        checked_name(&self.name)?;
        checked_scale(self.scale)?;
        look::check(self.look.as_ref())?;
        let usable = self.position_m.iter().chain([&self.turn_deg]).all(|n| n.abs() <= LARGEST);
        usable.then_some(()).ok_or(EditError::BadNumber("the character's place"))
    }
}

impl Library {
    pub fn character(&self, id: Id) -> Option<&Character> {
        self.characters.iter().map(Arc::as_ref).find(|character| character.id == id)
    }

    pub fn character_named(&self, name: &str) -> Option<&Character> {
        self.characters.iter().map(Arc::as_ref).find(|character| character.name == name)
    }

    /// A place on the stage where no character starts: in view, beyond the props.
    pub fn free_place(&self) -> Vec3 {
        let place = |index: usize| {
            let across =
                index.div_ceil(2) as f32 * if index.is_multiple_of(2) { -1.0 } else { 1.0 };
            Vec3::new(across, 0.0, -2.5)
        };
        let is_free = |place: &Vec3| {
            self.characters
                .iter()
                .all(|character| place.distance(character.position_m.into()) > 0.45)
        };
        (0..).map(place).find(is_free).unwrap_or_default()
    }

    pub(crate) fn add_character(&mut self, character: Character) -> Result<Id, EditError> {
        character.check()?;
        let name = unused(&character.name, |name| self.character_named(name).is_some());
        let id = self.fresh_id();
        self.characters.push(Arc::new(Character { id, name, ..character }));
        Ok(id)
    }

    pub(crate) fn set_character(&mut self, character: Character) -> Result<(), EditError> {
        character.check()?;
        if self.character_named(&character.name).is_some_and(|other| other.id != character.id) {
            return Err(EditError::NameTaken(character.name));
        }
        let known = self.characters.iter_mut().find(|other| other.id == character.id);
        let known = known.ok_or(EditError::Missing(character.id))?;
        *known = Arc::new(character);
        Ok(())
    }
}
