//! The theme and the interface's zoom, which are kept between runs.

use std::path::PathBuf;

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

const ZOOMS: [f32; 8] = [0.7, 0.8, 0.9, 1.0, 1.1, 1.25, 1.5, 2.0];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

/// The default remembers nothing between runs.
#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Appearance {
    #[serde(skip)]
    file: Option<PathBuf>,
    theme: Theme,
    /// On top of the display's own scale.
    zoom: f32,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { file: None, theme: Theme::System, zoom: 1.0 }
    }
}

impl Appearance {
    pub fn of_user() -> Self {
        let file =
            dirs::config_dir().map(|folder| folder.join("gripwright").join("appearance.json"));
        file.map_or_else(Self::default, Self::kept_in)
    }

    fn kept_in(file: PathBuf) -> Self {
        let stored =
            std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        let Self { theme, zoom, .. } = stored.unwrap_or_default();
        Self { file: Some(file), theme, zoom: zoom.clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]) }
    }

    pub fn theme(&self) -> Theme {
        self.theme
    }

    pub fn larger(&self) -> Option<f32> {
        ZOOMS.into_iter().find(|&zoom| zoom > self.zoom)
    }

    pub fn smaller(&self) -> Option<f32> {
        ZOOMS.into_iter().rfind(|&zoom| zoom < self.zoom)
    }

    pub fn set_theme(&mut self, ctx: &egui::Context, theme: Theme) {
        self.theme = theme;
        self.keep(ctx);
    }

    pub fn set_zoom(&mut self, ctx: &egui::Context, zoom: f32) {
        self.zoom = zoom;
        self.keep(ctx);
    }

    pub fn apply(&self, ctx: &egui::Context) {
        ctx.set_zoom_factor(self.zoom);
        ctx.set_theme(match self.theme {
            Theme::System => ThemePreference::System,
            Theme::Light => ThemePreference::Light,
            Theme::Dark => ThemePreference::Dark,
        });
        ctx.request_repaint();
    }

    fn keep(&self, ctx: &egui::Context) {
        self.apply(ctx);
        if let (Some(file), Ok(bytes)) = (&self.file, serde_json::to_vec_pretty(self)) {
            // A look that cannot be kept is no reason to trouble the author.
            gripwright_library::write_atomically(file, &bytes).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_look_is_remembered_and_a_damaged_file_gives_a_usable_one() {
        let (folder, ctx) = (tempfile::tempdir().expect("a folder"), egui::Context::default());
        let file = folder.path().join("new/appearance.json");
        let mut first = Appearance::kept_in(file.clone());
        first.set_theme(&ctx, Theme::Light);
        first.set_zoom(&ctx, 1.5);
        let read = || Appearance::kept_in(file.clone());
        assert_eq!((read().theme, read().zoom), (Theme::Light, 1.5));
        for (text, zoom) in [("{", 1.0), (r#"{"zoom": -3}"#, 0.7), (r#"{"zoom": 1e30}"#, 2.0)] {
            std::fs::write(&file, text).expect("a writable file");
            assert_eq!((read().theme, read().zoom), (Theme::System, zoom));
        }
    }
}
