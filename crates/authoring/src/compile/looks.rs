//! A library's look-at, as a pack and its JSON hold it.

use gripwright_behavior::internal::{CharacterLook, LOOK_SECTION, Looks};
use gripwright_library::Library;
use gripwright_runtime::internal::PackData;

/// Adds them to a pack, if there are any.
pub(crate) fn add_looks(data: &mut PackData, library: &Library) {
    let characters = library.characters.iter();
    let characters = characters.filter_map(|character| {
        Some(CharacterLook { character: character.id, look: character.look.clone()? })
    });
    let looks = Looks { characters: characters.collect(), pointing: library.pointing.clone() };
    data.sections.extend(looks.encode().map(|bytes| (LOOK_SECTION, bytes.into())));
}
