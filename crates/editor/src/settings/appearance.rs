//! The theme and the interface's zoom, which are kept between runs.

use std::fmt::Debug;

use egui::ThemePreference;
use serde::{Deserialize, Serialize};

use crate::settings::file::SettingsFile;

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
    file: SettingsFile,
    theme: Theme,
    /// On top of the display's own scale.
    zoom: f32,
}

impl Default for Appearance {
    fn default() -> Self {
        Self { file: SettingsFile::default(), theme: Theme::System, zoom: 1.0 }
    }
}

impl Appearance {
    pub fn of_user() -> Self {
        Self::kept_in(SettingsFile::of_user("appearance.json"))
    }

    fn kept_in(file: SettingsFile) -> Self {
        let Self { theme, zoom, .. } = file.read().unwrap_or_default();
        Self { file, theme, zoom: zoom.clamp(ZOOMS[0], ZOOMS[ZOOMS.len() - 1]) }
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
        self.file.write(self);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_look_is_remembered_and_a_damaged_file_gives_a_usable_one() {
        let folder = tempfile::tempdir().expect("a folder");
        let ctx = egui::Context::default();
        let file = folder.path().join("new/appearance.json");
        let mut first = Appearance::kept_in(SettingsFile(Some(file.clone())));
        first.set_theme(&ctx, Theme::Light);
        first.set_zoom(&ctx, 1.5);
        let read = || Appearance::kept_in(SettingsFile(Some(file.clone())));
        assert_eq!((read().theme, read().zoom), (Theme::Light, 1.5));
        for (text, zoom) in [("{", 1.0), (r#"{"zoom": -3}"#, 0.7), (r#"{"zoom": 1e30}"#, 2.0)] {
            std::fs::write(&file, text).expect("a writable file");
            assert_eq!((read().theme, read().zoom), (Theme::System, zoom));
        }
    }
}
