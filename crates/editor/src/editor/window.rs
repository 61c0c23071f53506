//! The editor in a window of its own.

use std::fmt::Debug;

use gripwright_authoring::GripTools;
use gripwright_library::{Library, LibraryFile};
use gripwright_render::Renderer;
use gripwright_sync::Take;

use crate::{
    editor::state::Editor,
    export::exports::Exports,
    files::{action::FileAction, state::autosave_folder},
    settings::{appearance::Appearance, recent::Recent},
};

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
        let mut renderer = context.gl.clone().map(Renderer::new).transpose()?;
        if let Some(renderer) = &mut renderer {
            renderer.decode_in_background();
        }
        editor.cx.graphics.get_mut().renderer = renderer;
        editor.offer_take("starter", take);
        editor.cx.appearance = Appearance::of_user();
        editor.cx.appearance.apply(&context.egui_ctx);
        editor.cx.recent = Recent::of_user();
        editor.exports = Exports::of_user();
        if let Some((file, library)) = opened {
            editor.files.load(&mut editor.cx, library, Some(file));
        }
        match autosave_folder() {
            Some(folder) => editor.autosave_in(folder),
            None => editor.cx.send(FileAction::OfferRelinking { note: None }),
        }
        Ok(Box::new(wrap(editor)) as Box<dyn eframe::App>)
    };
    eframe::run_native("Gripwright", options, Box::new(create))
        .map_err(|error| WindowError(error.to_string()))
}

impl eframe::App for Editor {
    /// This runs while the window is hidden too, as it may be while its author is in the headset.
    fn logic(&mut self, _ctx: &egui::Context, _frame: &mut eframe::Frame) {
        if self.headset().is_some() {
            self.update_while_hidden();
        }
    }

    fn ui(&mut self, ui: &mut egui::Ui, frame: &mut eframe::Frame) {
        self.show(ui, &mut |texture| frame.register_native_glow_texture(texture));
    }

    fn on_exit(&mut self, _gl: Option<&eframe::glow::Context>) {
        // Both hold things that must go while the window's context is still there.
        self.headset.shut_down();
        self.cx.graphics.get_mut().renderer = None;
        self.takes.recorder = None;
        self.review.review = None;
        // It finishes its writing as it goes, and some systems never drop the editor.
        self.files.stop_autosave();
    }
}
