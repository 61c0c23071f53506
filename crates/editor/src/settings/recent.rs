//! The libraries that were opened lately.

use std::path::{Path, PathBuf};

use crate::settings::file::SettingsFile;

const KEPT: usize = 10;

/// The default remembers nothing between runs.
#[derive(Default)]
pub struct Recent {
    file: SettingsFile,
    pub libraries: Vec<PathBuf>,
}

impl Recent {
    pub fn of_user() -> Self {
        let file = SettingsFile::of_user("recent.json");
        Self { libraries: file.read().unwrap_or_default(), file }
    }

    pub fn add(&mut self, library: &Path) {
        self.libraries.retain(|known| known != library);
        self.libraries.insert(0, library.into());
        self.libraries.truncate(KEPT);
        self.file.write(&self.libraries);
    }
}
