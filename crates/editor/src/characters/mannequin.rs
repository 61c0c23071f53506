//! The starter library's character.

use gripwright_authoring::add_character;
use gripwright_library::Character;

use crate::{
    context::editor_context::EditorContext, editing::apply::change_library,
    selecting::action::SelectAction,
};

/// Copies it, and its behaviour unless that is here already.
pub fn add_mannequin(cx: &mut EditorContext) {
    let Some(mannequin) = cx.starter.characters.first() else { return };
    let played = mannequin.behavior.and_then(|id| cx.starter.behavior(id));
    let known = played.and_then(|behavior| cx.library().behavior_named(&behavior.name));
    let character =
        Character { behavior: known.map(|behavior| behavior.id), ..Character::clone(mannequin) };
    let behavior = played.filter(|_| known.is_none()).cloned();
    let added =
        change_library(cx, "add character", |library| add_character(library, character, behavior));
    if let Some(id) = added.flatten() {
        cx.send(SelectAction::Item(id));
    }
}
