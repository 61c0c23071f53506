//! The editor's state, and one frame of it.

use std::{
    collections::VecDeque,
    path::PathBuf,
    sync::{Arc, mpsc},
    thread::JoinHandle,
};

use gripwright_authoring::{CompiledLibrary, GripTools};
use gripwright_headset::HeadsetPreview;
use gripwright_library::{
    Autosave, Edit, History, Item, Library, LibraryFile, Prop, Rig, file_stem,
};
use gripwright_posing::{JointAngles, Limits};
use gripwright_render::{Renderer, glow};
use gripwright_runtime::{Finger, Id, Side, internal::ControllerKind};

use crate::{
    actions::GraspState,
    appearance::Appearance,
    checker::{Checker, Wanted},
    edited_hand::Selection,
    graph::{self, GraphView},
    jobs::{Finish, Job, JobSender, finish},
    panels::{self, Dialog, Glyphs, Outliner, cached_ui},
    recent::Recent,
    shown_rig::{ShownRig, is_per_rig},
    theme,
    thumbnails::Thumbnails,
    viewport::{self, Tool, Viewport},
};

pub(crate) const READING: &str = "Reading models";

/// Settings that are not part of the library.
pub(crate) struct Options {
    pub limits: Limits,
    pub xray: bool,
    pub contact: bool,
    pub plane: bool,
    /// Whether the other hand of a pair is drawn.
    pub both_hands: bool,
    pub shows_controller: bool,
    /// What aims are measured against.
    pub controller: ControllerKind,
    pub live_fit: bool,
    /// Whether the hand moves and turns along its own axes instead of the prop's.
    pub hand_axes: bool,
    /// The fingers that a fit leaves alone.
    pub pinned: [bool; 5],
}

pub struct Editor {
    pub(crate) ctx: egui::Context,
    pub(crate) tools: Arc<GripTools>,
    pub(crate) starter: Library,
    pub(crate) history: History,
    pub(crate) file: Option<LibraryFile>,
    pub(crate) autosave: Option<Autosave>,
    pub(crate) shown_rig: ShownRig,
    /// The shown library compiled, or why it cannot be, and the state that this was worked out from.
    pub(crate) compiled: Result<Arc<CompiledLibrary>, String>,
    pub(crate) compiled_from: Option<Arc<Library>>,

    pub(crate) selection: Selection,
    pub(crate) options: Options,
    pub(crate) clipboard: Option<(JointAngles, Option<Finger>)>,
    /// A name that is being typed.
    pub(crate) renaming: Option<(Id, String)>,
    pub(crate) grasp: GraspState,
    pub(crate) viewport: Viewport,
    pub(crate) graph: GraphView,
    pub(crate) outliner: Outliner,
    pub(crate) dialog: Option<Dialog>,
    pub(crate) dialog_is_new: bool,
    /// The status line's message, and when it was given.
    pub(crate) notice: Option<(String, f64)>,
    pub(crate) recent: Recent,
    pub(crate) appearance: Appearance,
    pub(crate) exports: crate::actions::Exports,
    pub(crate) closing: bool,
    title: String,

    pub(crate) job_sender: JobSender,
    inbox: mpsc::Receiver<Finish>,
    pub(crate) job: Option<Arc<Job>>,
    /// While a save is being written, what waits for its end.
    pub(crate) saving: Option<Vec<Finish>>,
    /// Files that were dropped during other work.
    pub(crate) queued_drops: VecDeque<Vec<PathBuf>>,
    pub(crate) checker: Checker,
    pub(crate) headset: Option<HeadsetPreview>,
    pub(crate) ending_headsets: Vec<JoinHandle<()>>,
    pub(crate) headset_window: panels::HeadsetWindow,
    pub(crate) shows_locomotion: bool,
    pub(crate) commands: crate::actions::HeadsetCommands,
    pub(crate) takes: crate::actions::Takes,
    pub(crate) review: crate::actions::ReviewState,
    pub(crate) behaviors: crate::actions::BehaviorState,
    pub(crate) functions: crate::actions::Functions,
    /// Tests have none.
    pub(crate) renderer: Option<Renderer>,
    pub(crate) thumbnails: Thumbnails,
}

impl Editor {
    /// An editor on an unsaved copy of `starter`.
    pub fn new(ctx: &egui::Context, tools: GripTools, starter: Library) -> Self {
        theme::install(ctx);
        ctx.add_plugin(crate::access::Names);
        ctx.add_plugin(crate::fonts::Fallback::default());
        // The commands zoom instead, and remember it.
        ctx.options_mut(|options| options.zoom_with_keyboard = false);
        // A typed number is taken when the button goes down, before the click changes the selection.
        ctx.options_mut(|options| {
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses
        });
        let (tools, (job_sender, inbox)) = (Arc::new(tools), JobSender::new(ctx));
        let mut editor = Self {
            ctx: ctx.clone(),
            checker: Checker::start(tools.clone(), job_sender.clone()),
            tools,
            history: History::new(starter.clone()),
            starter,
            file: None,
            autosave: None,
            shown_rig: ShownRig::default(),
            compiled: Err(String::new()),
            compiled_from: None,
            selection: Selection {
                id: None,
                side: Side::Right,
                joint: None,
                layer: None,
                part: None,
            },
            options: Options {
                limits: Limits::Anatomical,
                xray: false,
                contact: false,
                plane: false,
                both_hands: true,
                shows_controller: false,
                controller: ControllerKind::default(),
                live_fit: false,
                hand_axes: false,
                pinned: [false; 5],
            },
            clipboard: None,
            renaming: None,
            grasp: GraspState::default(),
            viewport: Viewport::default(),
            graph: GraphView::default(),
            outliner: Outliner::default(),
            dialog: None,
            dialog_is_new: true,
            notice: None,
            recent: Recent::default(),
            appearance: Appearance::default(),
            exports: Default::default(),
            closing: false,
            title: String::new(),
            job_sender,
            inbox,
            job: None,
            saving: None,
            queued_drops: VecDeque::new(),
            headset: None,
            ending_headsets: Vec::new(),
            headset_window: Default::default(),
            shows_locomotion: false,
            commands: Default::default(),
            takes: Default::default(),
            review: Default::default(),
            behaviors: Default::default(),
            functions: Default::default(),
            renderer: None,
            thumbnails: Thumbnails::default(),
        };
        editor.set_document(editor.starter.clone().with_new_id(), None);
        editor
    }

    pub fn library(&self) -> &Arc<Library> {
        self.history.library()
    }

    /// Whether models are being read, or a job or a save is running.
    pub fn is_busy(&self) -> bool {
        self.job.is_some()
            || self.saving.is_some()
            || self.compiled_from.is_none()
            || self.shown_rig.is_refitting()
    }

    /// Whether every grip has been checked as it is now.
    pub fn has_checked_all(&self) -> bool {
        self.checker.has_checked(self.library())
    }

    pub(crate) fn set_document(&mut self, library: Library, file: Option<LibraryFile>) {
        self.cancel_job();
        self.autosave.iter_mut().for_each(Autosave::discard);
        self.file = file.map(LibraryFile::absolute);
        let path = self.file.as_ref().map(LibraryFile::path);
        path.iter().for_each(|path| self.recent.add(path));
        self.exports.recall(path);
        (self.history, self.renaming) = (History::new(library), None);
        (self.compiled, self.compiled_from, self.notice) = (Err(String::new()), None, None);
        self.shown_rig = ShownRig::default();
        self.thumbnails = Thumbnails::default();
        self.outliner = Outliner::default();
        self.set_trying(false);
        self.select_first();
    }

    fn select_first(&mut self) {
        let library = self.library().clone();
        let first_prop =
            library.props.first().map(|prop| prop.grips.first().map_or(prop.id, |grip| grip.id));
        self.select(first_prop.unwrap_or(library.input[0]));
        if library.props.is_empty() {
            self.outliner.show_props();
        }
    }

    /// Does something once a number that is being typed has been taken, which needs its field to be
    /// drawn one more time.
    pub(crate) fn after_typing(&mut self, then: impl FnOnce(&mut Self) + Send + 'static) {
        if self.ctx.text_edit_focused() {
            self.ctx.memory_mut(|memory| memory.stop_text_input());
            self.job_sender.send(finish(then));
        } else {
            then(self);
        }
    }

    pub(crate) fn finish_renaming(&mut self) {
        if let Some((id, name)) = self.renaming.take() {
            self.edit(Edit::Rename(id, name.trim().into()));
        }
    }

    pub(crate) fn select(&mut self, id: Id) {
        self.finish_renaming();
        let library = self.library().clone();
        if let Some(item) = library.item(id) {
            // The two hands of a pair stay on their own grips.
            if self.mate() == Some(id) {
                self.viewport.last_mate = self.selection.id;
                self.selection.side = self.selection.side.other();
            }
            self.selection.side = item.side_or_other(self.selection.side);
        }
        self.selection =
            Selection { id: Some(id), joint: None, layer: None, part: None, ..self.selection };
        self.graph = GraphView::default();
        self.grasp.forget();
        self.options.plane = false;
        self.outliner.reveal(&library, id);
        self.viewport.show_new_subject();
        if matches!(library.item(id), Some(Item::Pose(_))) || self.viewport.tool == Tool::Grasp {
            self.viewport.tool = Tool::Pose;
        }
    }

    /// The selected prop, or the selected grip's.
    pub(crate) fn selected_prop(&self) -> Option<&Prop> {
        let (library, id) = (self.library(), self.selection.id?);
        if let Some(Item::Grip(prop, _)) = library.item(id) { Some(prop) } else { library.prop(id) }
    }

    pub(crate) fn selected_item(&self) -> Option<Item<'_>> {
        self.library().item(self.selection.id?)
    }

    pub(crate) fn selected_rig(&self) -> Option<&Rig> {
        self.library().rigs.iter().find(|rig| Some(rig.id) == self.selection.id)
    }

    /// Makes an edit, and selects what it adds.
    pub(crate) fn edit(&mut self, edit: Edit) {
        if self.is_waiting() {
            return;
        }
        if self.further_rig().is_some() && is_per_rig(self.library(), &edit) {
            return self.edit_version(edit);
        }
        match self.history.apply(edit) {
            Ok(added) => added.into_iter().for_each(|id| self.select(id)),
            Err(error) => self.show_error(error),
        }
        self.refresh();
    }

    pub(crate) fn set_status(&mut self, text: impl ToString) {
        self.notice = Some((text.to_string(), self.ctx.input(|input| input.time)));
    }

    pub(crate) fn show_error(&mut self, text: impl ToString) {
        self.dialog = Some(Dialog::Message { title: "Error", text: text.to_string() });
    }

    /// Compiles the library if it has changed, after reading any new models off the UI thread.
    pub(crate) fn refresh(&mut self) {
        self.refresh_shown_library();
        let library = self.shown_library().clone();
        if self.compiled_from.as_ref().is_some_and(|compiled| Arc::ptr_eq(compiled, &library)) {
            return;
        }
        let tools = self.tools.clone();
        let changed = self
            .compiled
            .as_ref()
            .ok()
            .map(|compiled| compiled.changed_since(&library, &tools.models));
        let wanted = changed.as_ref().unwrap_or(&library).models();
        let unread: Vec<_> = wanted.filter(|model| !tools.models.is_read(model)).cloned().collect();
        if !unread.is_empty() {
            if self.job.is_none() {
                self.start_job(READING, move |job| {
                    job.map_in_parallel(&unread, |model| drop(tools.models.model(model)));
                    drop(CompiledLibrary::compile(&library, &tools.models, None));
                    finish(|_| ())
                });
            }
            return;
        }
        let earlier = self.compiled.as_deref().ok();
        self.compiled = CompiledLibrary::compile(&library, &tools.models, earlier)
            .map(Arc::new)
            .map_err(|error| error.to_string());
        self.compiled_from = Some(library);
        self.drop_stale_selection();
        if self.selected_item().is_none()
            && self.selected_prop().is_none()
            && self.selected_rig().is_none()
            && self.is_posing()
        {
            self.select_first();
        }
    }

    /// Does what other threads have asked for.
    pub(crate) fn take_job_results(&mut self) {
        while let Ok(then) = self.inbox.try_recv() {
            then(self);
        }
    }

    /// Draws one frame. `register` makes a GL texture known to egui.
    pub fn show(
        &mut self,
        ui: &mut egui::Ui,
        register: &mut dyn FnMut(glow::Texture) -> egui::TextureId,
    ) {
        theme::begin_frame(&self.ctx);
        self.take_job_results();
        self.take_window_events();
        if self.dialog.is_none() {
            self.take_shortcuts();
        }
        self.refresh();
        self.update_behaviors();

        let (in_drag, glyphs) = (self.viewport.is_dragging(), Glyphs::of(ui.ctx()));
        egui::Panel::top("menu")
            .show(ui, |ui| cached_ui(ui, in_drag, |ui| panels::menu_bar(self, ui)));
        egui::Panel::bottom("status").show(ui, |ui| panels::status_line(self, ui));
        egui::Panel::left("library")
            .default_size(224.0)
            .size_range(200.0..=420.0)
            .show(ui, |ui| cached_ui(ui, in_drag, |ui| panels::outliner(self, ui)));
        egui::Panel::right("inspector")
            .default_size(316.0)
            .size_range(300.0..=480.0)
            .show(ui, |ui| panels::inspector(self, ui));
        egui::Panel::top("toolbar")
            .show(ui, |ui| cached_ui(ui, in_drag, |ui| panels::toolbar(self, ui)));
        if self.is_posing() || self.viewport.playback.is_some() {
            egui::Panel::bottom("timeline").show(ui, |ui| {
                cached_ui(ui, in_drag && !self.viewport.looping, |ui| panels::timeline(self, ui))
            });
        }
        graph::show(self, ui);
        panels::headset_window(self, ui);
        panels::locomotion_window(self, ui);
        panels::review_window(self, ui);
        egui::CentralPanel::no_frame().show(ui, |ui| viewport::show(self, ui, register));
        panels::dialog(self);
        if in_drag && glyphs.have_moved(ui.ctx()) {
            ui.ctx().request_discard("frozen text is out of date");
        }

        if !ui.input(|input| input.pointer.any_down()) {
            self.history.end_step();
        }
        if let Some(error) =
            self.renderer.as_mut().and_then(|renderer| renderer.take_texture_errors().pop())
        {
            self.set_status(format!("Note that {error}."));
        }
        self.update_autosave();
        self.update_live_options();
        self.publish();
    }

    /// Hands this frame's state to the other threads and the window.
    fn publish(&mut self) {
        self.update_headset();
        let is_compiled = |shown: &&Arc<Library>| {
            self.compiled.is_ok() && Arc::ptr_eq(shown, self.shown_library())
        };
        if let Some(view) = self.compiled_from.as_ref().filter(is_compiled) {
            self.checker.ask(Wanted {
                library: self.history.library().clone(),
                view: view.clone(),
                shown: self.selection.id.map(|id| (id, self.selection.side, self.selection.layer)),
                controller: self.options.controller,
                can_wait: !self.options.contact && self.ctx.input(|input| input.pointer.any_down()),
            });
        }
        let title = format!(
            "{}{} - Gripwright",
            self.document_name(),
            if self.history.is_unsaved() { "*" } else { "" }
        );
        if title != self.title {
            self.ctx.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub(crate) fn document_name(&self) -> String {
        self.path().map_or_else(|| "Untitled".into(), file_stem)
    }
}
