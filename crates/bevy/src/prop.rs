//! The components of a prop.

use bevy::prelude::*;

use crate::{
    NameOrId,
    hand::{get_named, set_named},
};

/// One copy of a prop of the pack. While a hand carries it, the plugin sets its translation and
/// rotation. It keeps its parent and its scale.
///
/// Its model is the nearest `WorldAssetRoot` on or below the entity. The plugin resizes that as the
/// library did, and moves its parts. Without one, the entity's own space is the prop's, in metres.
///
/// A scene saves which prop it is, its key, [`set_fixed`](Self::set_fixed) and
/// [`already_resized`](Self::already_resized), but not where its parts are.
#[derive(Component, Reflect, Clone, Debug)]
#[reflect(Component, Clone, Debug, Default)]
#[type_path = "gripwright_bevy"]
#[require(Transform)]
pub struct Grabbable {
    // Saved scenes depend on the names and types of the reflected fields.
    pub(crate) prop: NameOrId,
    pub(crate) fixed: Option<bool>,
    pub(crate) already_resized: bool,
    #[reflect(default)]
    pub(crate) key: Option<u64>,
    /// Each part's value, as the hands left it.
    #[reflect(ignore)]
    pub(crate) parts: Vec<(String, f32)>,
    /// The values that the game has set since.
    #[reflect(ignore)]
    pub(crate) moves: Vec<(String, f32)>,
}

/// Marks a [`Grabbable`] while any hand holds it. A scene does not save it.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Held;

impl Grabbable {
    /// The prop with this name or id. Once found, it stays that prop, even if a later pack renames it.
    pub fn new(prop: impl Into<NameOrId>) -> Self {
        Self {
            prop: prop.into(),
            fixed: None,
            already_resized: false,
            key: None,
            parts: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// A thing that the pack does not list. Give it a [`GrabShape`](crate::GrabShape).
    pub fn unlisted() -> Self {
        Self::new("")
    }

    /// Names this copy on a network, by a number that is the same for every player and that no other prop has.
    #[must_use]
    pub fn with_key(mut self, key: u32) -> Self {
        self.key = Some(key.into());
        self
    }

    /// Says that the model has the library's size already, so that the plugin does not resize it again.
    /// That is so for the files of `gripwright export --format gltf --with-props`.
    #[must_use]
    pub fn already_resized(mut self) -> Self {
        self.already_resized = true;
        self
    }

    /// The same with [`set_fixed`](Self::set_fixed).
    #[must_use]
    pub fn with_fixed(mut self, fixed: bool) -> Self {
        self.set_fixed(fixed);
        self
    }

    /// Says whether the hand goes to this prop, and not the prop to the hand, in place of the author.
    /// It also works while the prop is held.
    pub fn set_fixed(&mut self, fixed: bool) {
        self.fixed = Some(fixed);
    }

    /// How far the moving part with this node's name has travelled: from 0 to 1, unless it has another range.
    pub fn part(&self, node: &str) -> Option<f32> {
        get_named(&self.parts, node)
    }

    /// Moves a part to a value within its range, with any hand that holds it.
    pub fn set_part(&mut self, node: &str, value: f32) {
        set_named(&mut self.moves, node, value);
    }
}

/// No prop yet, for an inspector to fill in.
impl Default for Grabbable {
    fn default() -> Self {
        Self::new("")
    }
}
