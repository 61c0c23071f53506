//! Internal to Gripwright: the desktop editor's panels, tools and commands.
//!
//! Panels and the viewport read the [`Editor`] and ask it for commands and edits. Only its history
//! changes the library.

mod access;
mod actions;
mod appearance;
mod checker;
mod command;
mod edited_hand;
mod editor;
mod file_dialog;
mod fonts;
mod gamepad;
mod graph;
mod jobs;
mod panels;
mod recent;
mod shown_rig;
mod theme;
mod thumbnails;
mod viewport;

pub use editor::Editor;
use gripwright_authoring::GripTools;
use gripwright_library::{Library, LibraryFile};
use gripwright_sync::Take;

#[derive(Debug)]
pub struct WindowError(String);

impl std::fmt::Display for WindowError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "cannot open the editor's window: {}. It needs a display and OpenGL 3.3; `gripwright doctor` says more",
            self.0
        )
    }
}

impl std::error::Error for WindowError {}

/// Shows the editor until it is closed, on `opened` or else on a copy of `starter`. Replay shows
/// `take` until another is opened.
pub fn run(
    tools: GripTools,
    starter: (Library, Take),
    opened: Option<(LibraryFile, Library)>,
) -> Result<(), WindowError> {
    run_in(tools, starter, opened, |editor| editor)
}

/// The same, within an app of the caller's, which can give the editor its input and watch it.
pub fn run_in<A: eframe::App + 'static>(
    tools: GripTools,
    (starter, take): (Library, Take),
    opened: Option<(LibraryFile, Library)>,
    wrap: impl FnOnce(Editor) -> A,
) -> Result<(), WindowError> {
    let window =
        egui::ViewportBuilder::default().with_app_id("gripwright").with_inner_size([1400.0, 860.0]);
    let options = eframe::NativeOptions {
        viewport: window.with_min_inner_size([800.0, 480.0]),
        ..Default::default()
    };
    let create = |context: &eframe::CreationContext<'_>| {
        let mut editor = Editor::new(&context.egui_ctx, tools, starter);
        editor.renderer = context.gl.clone().map(gripwright_render::Renderer::new).transpose()?;
        editor.renderer.iter_mut().for_each(gripwright_render::Renderer::decode_in_background);
        editor.offer_take("starter", take);
        editor.appearance = appearance::Appearance::of_user();
        editor.appearance.apply(&context.egui_ctx);
        editor.recent = recent::Recent::of_user();
        editor.exports = actions::Exports::of_user();
        if let Some((file, library)) = opened {
            editor.set_document(library, Some(file));
        }
        match actions::autosave_folder() {
            Some(folder) => editor.autosave_in(folder),
            None => editor.after_opening(),
        }
        Ok(Box::new(wrap(editor)) as Box<dyn eframe::App>)
    };
    eframe::run_native("Gripwright", options, Box::new(create))
        .map_err(|error| WindowError(error.to_string()))
}

impl eframe::App for Editor {
    /// This runs while the window is hidden too, as it may be while its author is in the headset.
    fn logic(&mut self, _ctx: &egui::Context, _frame: &mut eframe::Frame) {
        if self.headset.is_some() {
            self.take_job_results();
            self.update_headset();
            self.update_behaviors();
            self.update_autosave();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.show(ui, &mut |texture| frame.register_native_glow_texture(texture));
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        // Both hold things that must go while the window's context is still there.
        (self.headset, self.renderer) = (None, None);
        // An exit unloads the graphics driver, under any thread that still draws.
        self.ending_headsets.drain(..).for_each(|thread| drop(thread.join()));
        (self.takes.recorder, self.review.review) = (None, None);
        // It finishes its writing as it goes, and some systems never drop the editor.
        self.autosave = None;
    }
}
