//! Writes an export into a folder that the engine and the user also write to.
//!
//! A hidden manifest lists what the last export wrote. Nothing else is replaced or removed.

mod contents;
mod manifest;
mod neighbours;
mod plan;
#[cfg(test)]
mod tests;
mod transaction;

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use contents::Contents;
use gripwright_library::Library;
use gripwright_model::Blob;
use manifest::Manifest;
use plan::Plan;
use transaction::Transaction;

use crate::{ExportError, Format, overwrite_guard::Inputs, owner::Owner};

/// One file of an export.
#[derive(Clone)]
pub struct File {
    /// What the file is, in ids and fixed words, such as `clip 00c0ffee left`. No rename changes it.
    pub key: String,
    /// Within the folder, with `/` between the parts.
    pub path: String,
    pub(crate) contents: Contents,
    /// A sidecar's suffix and its first contents. It is written only where the file has none, and
    /// is the engine's from then on.
    pub sidecar: Option<(&'static str, Vec<u8>)>,
}

impl File {
    pub fn new(key: impl Into<String>, path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self {
            key: key.into(),
            path: path.into(),
            contents: Contents::Ready(bytes.into().into()),
            sidecar: None,
        }
    }

    /// A file that is made only when it is written, so that one at a time is in memory.
    pub(crate) fn deferred(
        key: String,
        path: String,
        make: impl Fn() -> Result<Vec<Blob>, ExportError> + Send + Sync + 'static,
    ) -> Self {
        Self { key, path, contents: Contents::Deferred(Arc::new(make)), sidecar: None }
    }
}

/// What an export did. Paths are within its folder.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Changes {
    /// The renamed files are among them.
    pub written: usize,
    pub unchanged: usize,
    pub renamed: usize,
    pub removed: usize,
    /// Files of deleted items that stay, because someone has changed or is using them.
    pub kept: Vec<String>,
    /// Files that someone had edited and that were replaced, each with where that version is now.
    pub set_aside: Vec<(String, String)>,
    pub warnings: Vec<String>,
}

impl Changes {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let note = |path| {
            format!("{path} is no longer exported, and stays because it is edited or in use")
        };
        let set_aside = self.set_aside.iter().map(|(path, copy)| {
            format!("{path} was edited, and is replaced; the edited version is kept as {copy}")
        });
        self.warnings.iter().cloned().chain(set_aside).chain(self.kept.iter().map(note))
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.written + self.removed == 0 {
            return f.write_str("nothing changed");
        }
        write!(f, "{} {} written", self.written, if self.written == 1 { "file" } else { "files" })?;
        let counts = [
            (self.renamed, "of them renamed"),
            (self.removed, "removed"),
            (self.unchanged, "unchanged"),
        ];
        let mut counts = counts.into_iter().filter(|count| count.0 > 0);
        counts.try_for_each(|(count, what)| write!(f, ", {count} {what}"))
    }
}

/// Where an export goes, and what the previous one left there.
pub struct Folder {
    root: PathBuf,
    manifest_name: String,
    previous: Manifest,
}

impl Folder {
    /// The folder need not exist. On the first export, `origin` sets its ids apart from those of
    /// other libraries and rigs in the same project.
    pub fn open(root: &Path, format: Format, origin: &str) -> Result<Self, ExportError> {
        Transaction::recover(root)?;
        let manifest_name = format!(".gripwright-{}.json", format.name());
        let previous = Manifest::read(&root.join(&manifest_name))?;
        let previous = previous.unwrap_or_else(|| Manifest::new(hash(origin.as_bytes())));
        Ok(Self { root: root.into(), manifest_name, previous })
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    /// The library that the previous export was of.
    pub(crate) fn owner(&self) -> Option<&Owner> {
        self.previous.library.as_ref()
    }

    /// Names the library that the next write is of.
    pub(crate) fn pass_to(&mut self, owner: Option<Owner>) {
        self.previous.library = owner;
    }

    /// Whether the previous export had props, and none of this library's.
    pub(crate) fn has_only_other_props(&self, library: &Library) -> bool {
        let of_props = self.previous.files.keys().filter_map(|key| {
            ["prop ", "points ", "model "]
                .iter()
                .find_map(|kind| key.strip_prefix(kind))
                .filter(|id| id.len() == 8)
        });
        let mut ids = of_props.peekable();
        ids.peek().is_some()
            && ids.all(|id| library.props.iter().all(|prop| prop.id.to_string() != id))
    }

    pub(crate) fn is_new(&self) -> bool {
        self.previous.files.is_empty()
    }

    /// Whether the previous export wrote a file with this key.
    pub(crate) fn has(&self, key: &str) -> bool {
        self.previous.files.contains_key(key)
    }

    /// A number for the engine to know something by. It is the same in every export to this folder.
    pub fn id(&self, key: &str) -> u64 {
        hash(format!("{}\n{key}", self.previous.seed).as_bytes())
    }

    /// The sidecar that the file with this key has now, under whatever name it was last written.
    pub fn sidecar(&self, key: &str, suffix: &str) -> Option<Vec<u8>> {
        fs::read(self.root.join(format!("{}{suffix}", self.previous.files.get(key)?.path))).ok()
    }

    /// Makes the folder hold `files`, or leaves it as it was. `inputs` are never replaced.
    pub fn write(&self, files: &[File], inputs: &Inputs) -> Result<Changes, ExportError> {
        let mut transaction = Transaction::begin(&self.root)?;
        let changes =
            Plan::new(self, files, inputs, &mut transaction)?.carry_out(&mut transaction)?;
        transaction.commit()?;
        Ok(changes)
    }
}

/// FNV-1a with a final mix, so that every bit depends on the last byte.
struct Hash(u64);

impl Default for Hash {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Hash {
    fn add(&mut self, bytes: &[u8]) {
        self.0 = bytes
            .iter()
            .fold(self.0, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3));
    }

    fn finish(&self) -> u64 {
        let hash = (self.0 ^ (self.0 >> 32)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        hash ^ (hash >> 29)
    }
}

fn hash(bytes: &[u8]) -> u64 {
    let mut hash = Hash::default();
    hash.add(bytes);
    hash.finish()
}

/// Whether a path with `/` between its parts stays within a folder on every system.
fn is_within(path: &str) -> bool {
    path.split('/').all(|part| {
        !part.trim_matches(['.', ' ']).is_empty() && !part.contains(['\\', ':', '\0', '\n'])
    })
}
