//! Adding all the poses of some files.

use std::path::PathBuf;

use gripwright_library::{Library, ModelRef};

use super::{batch::Batch, pose_file::PoseFile};
use crate::{AssetCache, CommandError, Job, Outcome};

/// A file that cannot be read is a warning, unless none can.
pub fn import(
    models: &AssetCache,
    library: &mut Library,
    paths: &[PathBuf],
    job: &Job,
) -> Result<Outcome, CommandError> {
    let mut files = Vec::new();
    let mut warnings = Vec::new();
    for path in job.through(paths) {
        match PoseFile::read(library, models, &ModelRef::from_user(path)) {
            Ok(file) => files.push(file),
            Err(error) => warnings.push(error.to_string()),
        }
    }
    if files.is_empty() {
        return Err(CommandError::Import(warnings.join("\n\n")));
    }
    add_all(library, &files, warnings)
}

pub fn add_all(
    library: &mut Library,
    files: &[PoseFile],
    mut warnings: Vec<String>,
) -> Result<Outcome, CommandError> {
    let mut all = Batch::default();
    for file in files {
        warnings.extend(file.notes.iter().map(|note| format!("{}: {note}", file.source.stem())));
        let batch = file.add_all(library, None);
        let Batch { added, known } =
            batch.map_err(|error| CommandError::Import(format!("{}: {error}", file.source)))?;
        all.added.extend(added);
        all.known.extend(known);
    }
    let mut status = match all.added.len() {
        1 => "Added 1 pose.".into(),
        count => format!("Added {count} poses."),
    };
    if !all.known.is_empty() {
        status += &format!(" The library had {} already.", all.known.len());
    }
    let item = all.added.first().or(all.known.first()).copied();
    Ok(Outcome { status, warnings, item, ..Outcome::default() })
}
