//! A JSON file in the user's settings folder.

use std::path::PathBuf;

use gripwright_library::write_atomically;
use serde::{Serialize, de::DeserializeOwned};

/// The default is no file, so it remembers nothing between runs.
#[derive(Clone, Default)]
pub struct SettingsFile(pub Option<PathBuf>);

impl SettingsFile {
    pub fn of_user(name: &str) -> Self {
        Self(dirs::config_dir().map(|folder| folder.join("gripwright").join(name)))
    }

    /// `None` if it is missing or damaged.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&std::fs::read(self.0.as_ref()?).ok()?).ok()
    }

    /// Settings that cannot be kept are no reason to interrupt the author.
    pub fn write(&self, settings: &impl Serialize) {
        if let (Some(file), Ok(bytes)) = (&self.0, serde_json::to_vec_pretty(settings)) {
            write_atomically(file, &bytes).ok();
        }
    }
}
