//! Our own file dialog, for where the system has none.

use std::path::{Path, PathBuf};

use egui::{
    Key, ScrollArea, TextEdit, Ui,
    text::{CCursor, CCursorRange},
};

use crate::{
    files::request::{FileChoice, FileRequest},
    ui::{theme, widgets::Named},
};

/// Reads a leading `~` as a shell does, and drops the quotes that Windows' "Copy as path" adds.
pub fn typed_path(text: &str) -> PathBuf {
    let path = Path::new(text.trim().trim_matches('"'));
    match (path.strip_prefix("~"), dirs::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => path.into(),
    }
}

/// A plain file chooser.
pub struct Browser {
    pub request: FileRequest,
    /// Each name, and whether it is a folder.
    entries: Vec<(bool, String)>,
    typed: String,
    /// The file that the author has been asked about replacing.
    replacing: Option<PathBuf>,
}

impl Browser {
    /// It opens with the question of whether to replace `path`.
    pub fn replacing(request: FileRequest, path: PathBuf) -> Self {
        Self { typed: path.display().to_string(), replacing: Some(path), ..Self::new(request) }
    }

    pub fn new(request: FileRequest) -> Self {
        let mut browser =
            Self { entries: Vec::new(), typed: request.file_name(), replacing: None, request };
        browser.enter(browser.request.folder.clone());
        browser
    }

    fn enter(&mut self, folder: PathBuf) {
        let wanted = |name: &str| {
            self.request
                .extensions
                .iter()
                .any(|extension| name.to_lowercase().ends_with(&format!(".{extension}")))
        };
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        self.entries = entries
            .map(|entry| (entry.path().is_dir(), entry.file_name().to_string_lossy().into_owned()))
            .collect();
        self.entries
            .retain(|(is_folder, name)| !name.starts_with('.') && (*is_folder || wanted(name)));
        self.entries.sort_by_key(|(is_folder, name)| (!is_folder, name.to_lowercase()));
        self.request.folder = folder;
    }

    /// Gives the path once it is chosen, and `Some(None)` on cancelling.
    pub fn show(&mut self, ui: &mut Ui) -> Option<Option<PathBuf>> {
        ui.horizontal(|ui| {
            if let (true, Some(parent)) = (ui.button("Up").clicked(), self.request.folder.parent())
            {
                self.enter(parent.into());
            }
            ui.add(egui::Label::new(self.request.folder.display().to_string()).truncate());
        });
        let mut confirmed = self.listing(ui);
        let field = ui
            .add(
                TextEdit::singleline(&mut self.typed)
                    .hint_text("A name or a whole path")
                    .desired_width(f32::INFINITY),
            )
            .named("File name");
        confirmed |= field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
            // What is typed then replaces the suggested name.
            let mut state = TextEdit::load_state(ui.ctx(), field.id).unwrap_or_default();
            let ends = [0, self.typed.chars().count()].map(CCursor::new);
            state.cursor.set_char_range(Some(CCursorRange::two(ends[0], ends[1])));
            state.store(ui.ctx(), field.id);
        }
        let path = self.request.folder.join(typed_path(&self.typed));
        let asked = self.replacing == Some(self.request.completed(path.clone()));
        if asked {
            ui.colored_label(theme::CAUTION, "That file exists. Replace it?");
        }
        let cancelled = ui.horizontal(|ui| {
            confirmed |= ui.button(if asked { "Replace" } else { "Choose" }).clicked();
            ui.button("Cancel").clicked()
        });
        if cancelled.inner {
            return Some(None);
        }
        if confirmed { self.confirm(path, asked).map(Some) } else { None }
    }

    /// Says whether a file was double-clicked.
    fn listing(&mut self, ui: &mut Ui) -> bool {
        let mut entered = None;
        let mut confirmed = false;
        egui::Frame::new().fill(theme::WELL.now()).inner_margin(4).show(ui, |ui| {
            ScrollArea::vertical()
                .min_scrolled_height(240.0)
                .max_height(240.0)
                .auto_shrink(false)
                .show(ui, |ui| {
                    for (is_folder, name) in &self.entries {
                        let row = ui.selectable_label(
                            *name == self.typed,
                            if *is_folder { format!("🗀 {name}") } else { name.clone() },
                        );
                        if row.clicked() && *is_folder {
                            entered = Some(self.request.folder.join(name));
                        } else if row.clicked() {
                            self.typed = name.clone();
                            confirmed = row.double_clicked();
                        }
                    }
                });
        });
        if let Some(folder) = entered {
            self.enter(folder);
        }
        confirmed
    }

    fn confirm(&mut self, path: PathBuf, asked: bool) -> Option<PathBuf> {
        if path.is_dir() && self.request.pick != FileChoice::Folder {
            self.typed = self.request.file_name();
            self.enter(path);
            return None;
        }
        let path = self.request.completed(path);
        if matches!(self.request.pick, FileChoice::Save { .. }) && path.exists() && !asked {
            self.replacing = Some(path);
            return None;
        }
        Some(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_tilde_is_the_home_folder() {
        assert_eq!(typed_path("~/game/grips"), dirs::home_dir().unwrap().join("game/grips"));
        assert_eq!(["~game", "a/~/b"].map(typed_path), ["~game", "a/~/b"].map(PathBuf::from));
    }
}
