//! A library that one command works on.

use std::path::Path;

use anyhow::{Result, anyhow, bail, ensure};
use gripwright_authoring::GripTools;
use gripwright_library::{Grip, Item, ItemName, Library, LibraryFile, Prop, Rig, SaveError};
use gripwright_runtime::Side;

use crate::embedded;

pub struct Session {
    pub file: LibraryFile,
    pub library: Library,
    pub tools: GripTools,
}

pub fn library_or_starter(path: Option<&Path>) -> Result<Library> {
    path.map_or_else(embedded::starter, |path| Ok(Library::open(path)?))
}

pub fn save(file: &mut LibraryFile, library: &Library) -> Result<()> {
    file.save(library).map_err(|error| match error {
        SaveError::ChangedOnDisk(_) => anyhow!("{error}: run the command again"),
        SaveError::Failed(error) => error.into(),
    })
}

impl Session {
    pub fn open(path: &Path) -> Result<Self> {
        let (file, library) = LibraryFile::open(path)?;
        Ok(Self { file, library, tools: embedded::tools() })
    }

    pub fn save(&mut self) -> Result<()> {
        save(&mut self.file, &self.library)
    }

    /// Saves, unless a grip that was approved `before` has lost a hand or its approval.
    pub fn save_keeping_approved(&mut self, before: &Library, force: bool) -> Result<()> {
        for (prop, grip) in before.grips().filter(|(_, grip)| grip.approved && !force) {
            let Some(Item::Grip(_, now)) = self.library.item(grip.id) else { continue };
            let is_kept = |side| {
                grip.version_hand(side).is_none_or(|hand| now.version_hand(side) == Some(hand))
            };
            ensure!(
                now.approved && Side::ALL.into_iter().all(is_kept),
                "{} is approved, and is left as it is; --force changes it and withdraws the approval",
                Item::Grip(prop, grip).name()
            );
        }
        self.save()
    }

    pub fn item(&self, name: &ItemName) -> Result<Item<'_>> {
        self.library.item_named(name).ok_or_else(|| {
            let known = self.library.items().map(|item| item.name().to_string());
            let what = if name.prop.is_some() { "grip" } else { "pose" };
            anyhow!(
                "{}: there is no {what} called \"{name}\"; it holds {}",
                self.file.path().display(),
                listed(known)
            )
        })
    }

    pub fn grip(&self, name: &ItemName) -> Result<(&Prop, &Grip)> {
        match self.item(name)? {
            Item::Grip(prop, grip) => Ok((prop, grip)),
            Item::Pose(_) => bail!("{name} is a free pose, and not a grip"),
        }
    }

    /// With no name, the first.
    pub fn rig(&self, name: Option<&str>) -> Result<&Rig> {
        let Some(name) = name else { return Ok(self.library.rig()) };
        self.library.rigs.iter().find(|rig| rig.name == name).ok_or_else(|| {
            let known = self.library.rigs.iter().map(|rig| rig.name.clone());
            anyhow!(
                "{}: there is no rig called {name:?}; it holds {}",
                self.file.path().display(),
                listed(known)
            )
        })
    }

    pub fn prop(&self, name: &str) -> Result<&Prop> {
        self.library.prop_named(name).ok_or_else(|| {
            let known = self.library.props.iter().map(|prop| prop.name.clone());
            anyhow!(
                "{}: there is no prop called {name:?}; it holds {}",
                self.file.path().display(),
                listed(known)
            )
        })
    }

    /// Writes a result, but never over a library or a file of one of its models.
    pub fn write(&self, output: &Path, bytes: &[u8]) -> Result<()> {
        Ok(gripwright_export::write(
            (&self.library, self.file.path()),
            &self.tools.models,
            output,
            bytes,
        )?)
    }
}

/// The first few of some names, for a message.
pub fn listed(names: impl Iterator<Item = String>) -> String {
    const SHOWN: usize = 12;
    let names: Vec<String> = names.map(|name| format!("\"{name}\"")).collect();
    match names.len() {
        0 => "none".into(),
        count if count > SHOWN => {
            format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN)
        }
        _ => names.join(", "),
    }
}
