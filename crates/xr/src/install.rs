//! Where OpenXR is installed on this machine.

use std::env;
use std::path::PathBuf;

use openxr::Entry;

use crate::error::XrError;

/// The file that tells the loader which runtime to use. It names a runtime that will not start.
pub(crate) fn active_manifest() -> Option<PathBuf> {
    env::var_os("XR_RUNTIME_JSON")
        .filter(|path| !path.is_empty())
        .map(PathBuf::from)
        .or_else(system_manifest)
}

#[cfg(not(windows))]
fn system_manifest() -> Option<PathBuf> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let user_config = variable("XDG_CONFIG_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(env::home_dir()?.join(".config")));
    let shared = variable("XDG_CONFIG_DIRS").unwrap_or_else(|| "/etc/xdg".into());
    let folders = user_config.into_iter().chain(env::split_paths(&shared)).chain(["/etc".into()]);
    let names =
        [format!("active_runtime.{}.json", env::consts::ARCH), "active_runtime.json".into()];
    let mut files =
        folders.flat_map(|folder| names.each_ref().map(|name| folder.join("openxr/1").join(name)));
    files.find_map(|file| file.canonicalize().ok())
}

#[cfg(windows)]
fn system_manifest() -> Option<PathBuf> {
    let machine = winreg::RegKey::predef(winreg::enums::HKEY_LOCAL_MACHINE);
    let key = machine.open_subkey(r"SOFTWARE\Khronos\OpenXR\1").ok()?;
    key.get_value::<std::ffi::OsString, _>("ActiveRuntime").ok().map(PathBuf::from)
}

/// The loader's entry points, and where they came from.
#[cfg(not(windows))]
#[expect(unsafe_code, reason = "the loader is a C library")]
pub(crate) fn loader() -> Result<(Entry, &'static str), XrError> {
    // SAFETY: a library of this name is the Khronos loader.
    let load =
        |name| Some((unsafe { Entry::load_from(std::path::Path::new(name), &()) }.ok()?, name));
    ["libopenxr_loader.so.1", "libopenxr_loader.so"]
        .into_iter()
        .find_map(load)
        .ok_or(XrError::NoLoader)
}

/// The loader's entry points, and where they came from.
#[cfg(windows)]
pub(crate) fn loader() -> Result<(Entry, &'static str), XrError> {
    use crate::error::During;
    Ok((Entry::linked(&()).during("start its loader")?, "Built in"))
}

// The loader is C++, and openxr-sys links no C++ library for MinGW. Naming the archive's file keeps
// the program free of MinGW's DLLs; `kind = "static"` would link it before the loader needs it.
#[cfg(all(windows, target_env = "gnu"))]
#[expect(unsafe_code, reason = "it declares nothing")]
#[link(name = "libstdc++.a", modifiers = "+verbatim")]
unsafe extern "C" {}
