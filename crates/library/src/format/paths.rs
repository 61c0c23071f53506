//! Paths are absolute in memory, and relative to the library in its file.

use std::path::{Component, Path, PathBuf};

use crate::atomic::followed;

/// The real folder of a file, which is where its `..` lead from.
pub fn folder_of(file: &Path) -> PathBuf {
    let file = followed(file).unwrap_or_else(|_| file.into());
    // Saving makes the folders that are missing, below the last one that is there.
    let real =
        |above: &Path| Some(dunce::canonicalize(above).ok()?.join(file.strip_prefix(above).ok()?));
    let mut folder =
        without_dots(&file.ancestors().skip(1).find_map(real).unwrap_or_else(|| file.clone()));
    folder.pop();
    folder
}

pub fn without_dots(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(clean.pop()),
            component => clean.push(component),
        }
    }
    clean
}

/// A Windows drive or share leads nowhere on another system, and is kept for those whom it suits.
fn is_foreign(model: &Path) -> bool {
    let start = model.as_os_str().as_encoded_bytes();
    !cfg!(windows)
        && matches!(start, [b'A'..=b'Z' | b'a'..=b'z', b':', b'/', ..] | [b'/', b'/', ..])
}

pub fn absolute(model: &Path, folder: &Path) -> PathBuf {
    if is_foreign(model) { model.into() } else { without_dots(&folder.join(model)) }
}

/// The way from a library's real folder to a model. It leaves that folder for the deepest one that the
/// model's path goes through, and goes on as that path is spelled, so links below are kept as they are.
/// Between two drives there is no way, and the path stays absolute.
pub fn relative(model: &Path, folder: &Path) -> PathBuf {
    if is_foreign(model) {
        return model.into();
    }
    let mut plain = without_dots(model);
    if let Ok(within) = plain.strip_prefix(folder) {
        return within.into();
    }
    // After a link, `..` leads elsewhere than it seems to.
    if let Some(real) = dunce::canonicalize(model)
        .ok()
        .filter(|real| dunce::canonicalize(&plain).ok().as_ref() != Some(real))
    {
        plain = real;
    }
    let json_path = plain.ancestors().skip(1).find_map(|above| {
        let real = dunce::canonicalize(above).unwrap_or_else(|_| above.into());
        let climb = folder.strip_prefix(real).ok()?.components().map(|_| Component::ParentDir);
        Some(climb.collect::<PathBuf>().join(plain.strip_prefix(above).ok()?))
    });
    json_path.unwrap_or(plain)
}

/// The way from a folder, which need not exist, to a file.
pub fn relative_path(file: &Path, folder: &Path) -> PathBuf {
    relative(
        &std::path::absolute(file).unwrap_or_else(|_| file.into()),
        &folder_of(&folder.join("file")),
    )
}
