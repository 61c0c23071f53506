//! The files that no output replaces.

use std::{
    collections::HashSet,
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use gripwright_authoring::AssetCache;
use gripwright_library::{EXTENSION, Library, ModelRef, write_atomically};

use crate::ExportError;

/// Canonical paths.
pub(crate) type Inputs = HashSet<PathBuf>;

/// Writes a file whole or leaves the previous one, but never over a library, or over a file that one of
/// this library's models is read from.
pub fn write(
    library: &Library,
    library_path: &Path,
    models: &AssetCache,
    path: &Path,
    bytes: &[u8],
) -> Result<(), ExportError> {
    may_replace(library, Some(library_path), models, path)?;
    write_atomically(path, bytes).map_err(ExportError::writing(path))
}

/// For a file that the user named.
pub(crate) fn may_replace(
    library: &Library,
    library_path: Option<&Path>,
    models: &AssetCache,
    path: &Path,
) -> Result<(), ExportError> {
    ensure_not_input(path, &inputs(library, library_path))?;
    let is_named =
        |path: &Path| path.to_string_lossy().to_lowercase().ends_with(&format!(".{EXTENSION}"));
    if is_named(path) || path.canonicalize().is_ok_and(|real| is_named(&real)) {
        return Err(ExportError::Library(path.into()));
    }
    // Finding the buffers and textures can mean reading every model.
    if !path.is_file() || is_pack_or_glb(path) {
        return Ok(());
    }
    if Library::open(path).is_ok() {
        return Err(ExportError::Library(path.into()));
    }
    let files = library.models().flat_map(|model| models.files(model));
    ensure_not_input(path, &files.filter_map(|file| file.canonicalize().ok()).collect())
}

fn is_pack_or_glb(path: &Path) -> bool {
    let mut start = [0; 8];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && [b"GRIPACK\0", b"glTF\x02\0\0\0"].contains(&&start)
}

/// The library, and its scripts and its models' own files.
pub(crate) fn inputs(library: &Library, path: Option<&Path>) -> Inputs {
    let models = library.models().chain(library.scripts()).filter_map(|model| match model {
        ModelRef::File(path) => Some(path.as_path()),
        ModelRef::Builtin(_) => None,
    });
    models.chain(path).filter_map(|path| path.canonicalize().ok()).collect()
}

/// Fails if `path` is one of the `inputs`.
pub(crate) fn ensure_not_input(path: &Path, inputs: &Inputs) -> Result<(), ExportError> {
    match path.canonicalize() {
        Ok(real) if inputs.contains(&real) => Err(ExportError::Needed(path.into())),
        _ => Ok(()),
    }
}
