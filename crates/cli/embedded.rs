//! The models, the scripts, the starter library and its take that are built into the program.

use anyhow::{Result, anyhow};
use gripwright_authoring::{AssetCache, Builtins, Cache, GripTools};
use gripwright_library::Library;
use gripwright_sync::Take;

macro_rules! first_versions {
    ($($name:literal)*; $($script:literal)*) => {
        &[
            $((concat!($name, "@1"), include_bytes!(concat!("../../assets/", $name, ".glb"))),)*
            $((concat!($script, "@1"), include_bytes!(concat!("../../poses/", $script))),)*
        ]
    };
}

/// Libraries refer to these by name, so a file that changes gets a new version beside the old.
const MODELS: Builtins = first_versions!["hand-left" "hand-right" "mannequin" "pistol" "ball" "mug" "sword" "bottle" "flashlight" "phone" "hold" "rifle" "door" "wheel"; "pistol.lua" "mannequin.lua" "walker.lua"];

pub fn tools() -> GripTools {
    let models = AssetCache::new(MODELS)
        .reporting(|model, text| crate::warn(format_args!("{model}: {text}")));
    GripTools::new(models.with_cache(cache()))
}

fn cache() -> Option<Cache> {
    let chosen = std::env::var_os("GRIPWRIGHT_CACHE").filter(|folder| !folder.is_empty());
    Cache::in_folder(
        chosen
            .map(Into::into)
            .or_else(|| Some(dirs::cache_dir()?.join("gripwright").join("cache")))?,
    )
}

pub fn starter() -> Result<Library> {
    Library::parse(include_str!("../../poses/starter.grips.json"))
        .map_err(|cause| anyhow!("the starter library: {cause}"))
}

pub fn take() -> Result<Take> {
    Ok(Take::from_bytes(include_bytes!("../../poses/starter.griptake").into())?)
}
