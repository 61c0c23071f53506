//! Builds the Godot addon's library, and puts it where the export looks for it.

use std::{env::consts, fs, path::Path, process::Command};

use anyhow::{Context, Result, ensure};

/// `folder` is `godot` beside the program. With no `target` it is for this machine.
pub fn build(folder: &Path, target: Option<&str>) -> Result<()> {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("crates").join("godot");
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["build", "--release", "--locked", "--target-dir", "target"])
        .current_dir(&workspace);
    cargo.args(target.into_iter().flat_map(|target| ["--target", target]));
    ensure!(cargo.status()?.success(), "the library was not built");

    let architecture = target.and_then(|target| target.split('-').next()).unwrap_or(consts::ARCH);
    let is = |word: &str| target.unwrap_or(consts::OS).contains(word);
    let (system, name) = match () {
        () if is("windows") => ("windows", "gripwright_godot.dll"),
        () if is("darwin") || is("macos") => ("macos", "libgripwright_godot.dylib"),
        () if is("android") => ("android", "libgripwright_godot.so"),
        () => ("linux", "libgripwright_godot.so"),
    };
    let built = workspace.join("target").join(target.unwrap_or("")).join("release").join(name);
    let folder = folder.join(format!("{system}-{architecture}"));
    fs::create_dir_all(&folder)
        .and_then(|()| fs::copy(built, folder.join(name)))
        .with_context(|| format!("cannot write to {}", folder.display()))?;
    println!("{}", folder.join(name).display());
    Ok(())
}
