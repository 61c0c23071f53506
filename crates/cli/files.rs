//! Opening and saving the library that a command works on, and writing its results.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use gripwright_authoring::Session;
use gripwright_library::{Item, Library, SaveError};
use gripwright_runtime::Side;

use crate::embedded;

pub fn open(path: &Path) -> Result<Session> {
    Ok(Session::open(embedded::tools(), path)?)
}

pub fn library_or_starter(path: Option<&Path>) -> Result<Library> {
    path.map_or_else(embedded::starter, |path| Ok(Library::open(path)?))
}

pub fn save(session: &mut Session) -> Result<()> {
    session.save().map_err(|error| match error {
        SaveError::ChangedOnDisk(_) => anyhow!("{error}: run the command again"),
        SaveError::Failed(error) => error.into(),
    })
}

/// Saves, unless a grip that was approved `before` has lost a hand or its approval.
pub fn save_keeping_approved(session: &mut Session, before: &Library, force: bool) -> Result<()> {
    for (prop, grip) in before.grips().filter(|(_, grip)| grip.approved && !force) {
        let Some(Item::Grip(_, now)) = session.library().item(grip.id) else { continue };
        let is_kept =
            |side| grip.version_hand(side).is_none_or(|hand| now.version_hand(side) == Some(hand));
        ensure!(
            now.approved && Side::ALL.into_iter().all(is_kept),
            "{} is approved, and is left as it is; --force changes it and withdraws the approval",
            Item::Grip(prop, grip).name()
        );
    }
    save(session)
}

/// Writes a result, but never over a library or a file of one of its models.
pub fn write(session: &Session, output: &Path, bytes: &[u8]) -> Result<()> {
    let path = session.path().unwrap_or(Path::new(""));
    Ok(gripwright_export::write(session.library(), path, &session.tools().models, output, bytes)?)
}
