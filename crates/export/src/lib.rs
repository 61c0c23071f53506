//! Internal to Gripwright: libraries into packs and engine files.
//!
//! [`Export::prepare`] makes every byte but those of the models' textures, and [`Prepared::write`] puts them on disk or
//! leaves what was there.
//!
//! An engine is a module with one function from [`BakedLibrary`] to a list of [`File`]s, called from
//! `Export::contents`:
//! - `baked` has the chosen rig's bones and attach transforms for each item and side, as the
//!   runtime plays the compiled pack. Its `stem`s are safe, unique file names.
//! - `folder` writes the files. A file's key is made of ids, and is how a renamed file is known, so
//!   that its sidecars (`.meta`, `.import`, `.uid`) move with it. [`Folder`] reads the present
//!   sidecars, and makes ids for the engine that last as long as the folder does.
//! - `features` says what each format cannot carry.

mod bake;
mod baked;
mod clip;
mod export;
mod fbx;
mod features;
mod folder;
mod format;
mod gltf;
mod godot;
mod json;
mod layout;
mod names;
mod overwrite_guard;
mod owner;
mod unity;
mod web;

use std::path::{Path, PathBuf};

use gripwright_authoring::{CompileError, GripError, ResolveError};
use gripwright_runtime::{BindError, GrabError, Id};

pub use bake::{BakeOptions, bake, bake_surface_grab};
pub use baked::{BakedHand, BakedLibrary, BakedProp, Track};
pub use clip::{Attach, Clip, LayerClip};
pub use export::{Export, Prepared, Settings};
pub use features::{dropped, export_warnings, model_warnings};
pub use folder::{Changes, File, Folder};
pub use format::Format;
pub use godot::project_of as godot_project;
pub use overwrite_guard::write;

/// With the program's version where a manifest has "0.0.0".
fn source_files(sources: gripwright_integrations::Sources) -> Vec<File> {
    let version = format!("\"version\": \"{}\"", env!("CARGO_PKG_VERSION"));
    sources
        .iter()
        .map(|&(path, text)| {
            File::new(path, path, text.replace("\"version\": \"0.0.0\"", &version))
        })
        .collect()
}

#[derive(Debug, thiserror::Error)]
pub enum ExportError {
    #[error(transparent)]
    Model(#[from] ResolveError),
    #[error("{model}: cannot export it: {cause}")]
    ModelFile { model: String, cause: gripwright_model::Cause },
    #[error(transparent)]
    Grip(#[from] GripError),
    #[error(transparent)]
    Compile(#[from] CompileError),
    #[error(transparent)]
    Bind(#[from] BindError),
    #[error("{item}: {cause}; mirror the other side first")]
    Grab { item: String, cause: GrabError },
    #[error("the library lists no rig with the id {0}")]
    NoRig(Id),
    #[error("{}: cannot write it: {cause}", path.display())]
    Write { path: PathBuf, cause: std::io::Error },
    #[error("{}: the library needs this file, so it is not overwritten", .0.display())]
    Needed(PathBuf),
    #[error("{}: that is a library, or the name of one, so it is not overwritten", .0.display())]
    Library(PathBuf),
    #[error(
        "{}: this {} export is a folder, and that is a file's name{}",
        path.display(),
        format.label(),
        if *format == Format::Gltf { "; for one file, end it in .glb or .gltf" } else { "" }
    )]
    NotAFolder { path: PathBuf, format: Format },
    #[error(
        "{}: it holds the export of another library, {file:?}; give each library a folder of its own. If this library takes that one's place, set its \"id\" to \"{id}\"",
        folder.display()
    )]
    OtherLibrary { folder: PathBuf, file: String, id: String },
    #[error(
        "{}: it holds the export of {file}, a different library with the same id; export this one to a folder of its own, or delete that export",
        folder.display()
    )]
    Twin { folder: PathBuf, file: String },
    #[error(
        "{}: no earlier export wrote this file, so it is not overwritten; move it, or export to another folder",
        .0.display()
    )]
    Foreign(PathBuf),
    #[error(
        "{}: cannot read this list of the exported files: {cause}; restore it, or export to an empty folder",
        path.display()
    )]
    Manifest { path: PathBuf, cause: String },
}

impl ExportError {
    /// Whether the cause is at the destination, and can end with no change to the library.
    pub fn is_at_destination(&self) -> bool {
        matches!(
            self,
            Self::Write { .. }
                | Self::Foreign(_)
                | Self::Manifest { .. }
                | Self::OtherLibrary { .. }
                | Self::Twin { .. }
        )
    }

    fn of_model(model: &impl ToString) -> impl Fn(gripwright_model::Cause) -> Self {
        move |cause| Self::ModelFile { model: model.to_string(), cause }
    }

    fn writing(path: &Path) -> impl Fn(std::io::Error) -> Self {
        move |cause| Self::Write { path: path.into(), cause }
    }
}
