//! Finds the models in a folder.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::EXTENSIONS;

/// Every model file in a folder and the folders within it, in order of path. Hidden entries and links
/// to folders are passed over.
pub fn model_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut folders = vec![folder.to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in std::fs::read_dir(folder)? {
            let (entry, is_model) = entry.map(|entry| {
                let extension = entry.path().extension().unwrap_or_default().to_ascii_lowercase();
                (entry, EXTENSIONS.iter().any(|known| extension == *known))
            })?;
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                continue;
            }
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            } else if is_model {
                files.push(entry.path());
            }
        }
    }
    files.sort();
    Ok(files)
}
