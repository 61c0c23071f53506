//! Gripwright's chores. `cargo xtask assets` makes the models in `assets/`, `cargo xtask take`
//! the take in `poses/`, and `cargo xtask godot` a library of the Godot addon.

mod godot;
mod hand;
mod mannequin;
mod math;
mod mesh;
mod props;
mod take;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use gripwright_model::Model;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["assets"] => write_assets(&assets_folder()),
        ["assets", folder] => write_assets(Path::new(folder)),
        ["take"] => take::write(),
        ["godot", folder] => godot::build(Path::new(folder), None),
        ["godot", folder, target] => godot::build(Path::new(folder), Some(target)),
        _ => bail!(
            "usage: cargo xtask assets [FOLDER], cargo xtask take, or cargo xtask godot FOLDER [TARGET]"
        ),
    }
}

fn assets_folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("assets")
}

/// Every model that ships, with its file's stem.
fn models() -> Vec<(&'static str, Model)> {
    let [left, right] = hand::pair();
    let figures =
        [("hand-left", left), ("hand-right", right), ("mannequin", mannequin::mannequin())];
    figures.into_iter().chain(props::all()).collect()
}

fn write_assets(folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    for (name, model) in models() {
        let path = folder.join(format!("{name}.glb"));
        let bytes = model.to_glb()?;
        std::fs::write(&path, &bytes)
            .with_context(|| format!("cannot write {}", path.display()))?;
        let triangles: usize =
            model.primitives().map(|(_, primitive)| primitive.triangles.len()).sum();
        println!("{name}.glb: {triangles} triangles, {} kB", bytes.len() / 1000);
    }
    Ok(())
}
