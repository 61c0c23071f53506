//! `relink`: finds the models and scripts that a library has lost.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use gripwright_library::Edit;

use crate::{args, files, lookup::listed, note, say};

pub fn run(args: &args::Relink) -> Result<()> {
    let mut session = files::open(&args.library)?;
    let library = args.library.display();
    let place = &args.place;
    ensure!(place.exists(), "{}: there is no such file or folder", place.display());
    let missing = session.library().missing_files();
    if missing.is_empty() {
        note(format_args!("{library}: no model or script is missing"));
        return Ok(());
    }
    let moves = if place.is_dir() {
        ensure!(args.missing.is_none(), "{}: --missing needs a file", place.display());
        session.library().found_in(place)
    } else {
        session.library().found_with(meant(args, &missing)?, place)
    };
    if !moves.is_empty() {
        session.run(Edit::Relink(moves.clone()).into())?;
        files::save(&mut session)?;
    }
    for moved in &moves {
        say(format_args!("{} -> {}", moved.from.display(), moved.to.display()));
    }
    let missing = session.library().missing_files();
    ensure!(missing.is_empty(), "{library}: it still lacks {}", names(&missing));
    Ok(())
}

/// The missing file that the given one stands for.
fn meant<'a>(args: &args::Relink, missing: &'a [PathBuf]) -> Result<&'a Path> {
    if let (None, [only]) = (&args.missing, missing) {
        return Ok(only);
    }
    let ending =
        args.missing.as_deref().unwrap_or(args.place.file_name().unwrap_or_default().as_ref());
    // The library's own spelling of a path may start with `..`.
    let ending: PathBuf = ending.iter().skip_while(|&name| name == ".." || name == ".").collect();
    match missing.iter().filter(|file| file.ends_with(&ending)).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => bail!(
            "{}: say with --missing which file {} stands for; it lacks {}",
            args.library.display(),
            args.place.display(),
            names(missing)
        ),
    }
}

fn names(files: &[PathBuf]) -> String {
    listed(files.iter().map(|file| file.display().to_string()))
}
