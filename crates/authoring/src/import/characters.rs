//! Adding characters and their clips.

use std::path::{Path, PathBuf};

use gripwright_library::{Behavior, Character, Edit, EditError, Library, ModelRef};
use gripwright_runtime::Id;

use crate::{AssetCache, CommandError, Job, Outcome};

pub fn add(
    models: &AssetCache,
    library: &mut Library,
    paths: &[PathBuf],
    job: &Job,
) -> Result<Outcome, CommandError> {
    let mut files: Vec<ModelRef> = paths.iter().map(|path| ModelRef::from_user(path)).collect();
    let read = job
        .through(&files)
        .enumerate()
        .filter_map(|(index, file)| Some((index, models.model(file).ok()?)));
    let drawn = read.filter(|(_, model)| model.primitives().next().is_some());
    // Where every file has the skin, the one without a clip is the character itself.
    let body = drawn.min_by_key(|(_, model)| !model.animations.is_empty());
    let model = files.remove(body.map_or(0, |(index, _)| index));
    let character = models.character_from(&model.stem(), model, files)?;
    let behavior = models.character(&character)?.first_behavior(&character);
    Ok(Outcome::with_item(add_character(library, character, behavior)?))
}

/// Puts a character in a free place, with a new behaviour if there is one, and gives its id.
pub fn add_character(
    library: &mut Library,
    mut character: Character,
    behavior: Option<Behavior>,
) -> Result<Option<Id>, EditError> {
    character.position_m = library.free_place().into();
    if let Some(behavior) = behavior {
        character.behavior = library.apply(Edit::AddBehavior(behavior))?;
    }
    library.apply(Edit::AddCharacter(character))
}

pub fn replace_model(
    models: &AssetCache,
    library: &mut Library,
    id: Id,
    path: &Path,
) -> Result<Outcome, CommandError> {
    let character = library.character(id).ok_or(EditError::Missing(id))?;
    let replaced = models.with_model(character, ModelRef::from_user(path))?;
    library.apply(Edit::SetCharacter(replaced))?;
    Ok(Outcome::default())
}

/// Files that hold no clip for the character are left out, with a warning.
pub fn add_clips(
    models: &AssetCache,
    library: &mut Library,
    id: Id,
    paths: &[PathBuf],
    job: &Job,
) -> Result<Outcome, CommandError> {
    let mut character = library.character(id).ok_or(EditError::Missing(id))?.clone();
    let mut warnings = Vec::new();
    for file in job.through(paths).map(|path| ModelRef::from_user(path)) {
        let alone = Character { clips: vec![file.clone()], ..character.clone() };
        let fault = models.character(&alone).map(|read| read.absent.first().cloned());
        match fault.unwrap_or_else(Some) {
            Some(error) => warnings.push(error.to_string()),
            None if character.models().any(|known| *known == file) => {}
            None => character.clips.push(file),
        }
    }
    library.apply(Edit::SetCharacter(character))?;
    Ok(Outcome { warnings, ..Outcome::default() })
}
