//! What every panel is given.

use std::{cell::RefCell, sync::Arc};

use egui::TextureId;
use gripwright_authoring::{AssetCache, Checks, CompiledLibrary, Job, Session, Task};
use gripwright_behavior::internal::DebugState;
use gripwright_library::{Edit, Library, file_stem};
use gripwright_posing::JointAngles;
use gripwright_runtime::{Finger, Id};
use gripwright_stage::Framing;

use crate::{
    action::{Action, ActionQueue},
    behaviors::{graph::selection::GraphSelection, script_functions::ScriptFunctions},
    command::list::Command,
    context::state::{Modes, Options, Selection, ViewState},
    dialog::Dialog,
    editing::action::EditAction,
    grips::grasp_state::GraspState,
    settings::{appearance::Appearance, recent::Recent},
    ui::thumbnails::Graphics,
};

/// A panel reads it, and [sends](Self::send) an [`Action`] for each change that it wants. Only the code
/// that applies actions gets it mutably.
pub struct EditorContext {
    pub egui: egui::Context,
    pub session: Session,
    pub starter: Library,
    pub selection: Selection,
    /// Props and grips that bulk actions also apply to.
    pub also_selected: Vec<Id>,
    pub graph: GraphSelection,
    pub view: ViewState,
    pub options: Options,
    pub modes: Modes,
    pub grasp: GraspState,
    pub clipboard: Option<(JointAngles, Option<Finger>)>,
    /// A name that is being typed.
    pub renaming: Option<(Id, String)>,
    /// The shown behaviour, while something plays it.
    pub live: Option<DebugState>,
    pub dialog: Option<Dialog>,
    /// The status line's message, and when it was given.
    pub notice: Option<(String, f64)>,
    pub appearance: Appearance,
    pub recent: Recent,
    /// These two are caches, which panels fill as they draw.
    pub graphics: RefCell<Graphics>,
    pub functions: RefCell<ScriptFunctions>,
    /// Applied as soon as the panel that sent them is drawn.
    pub actions: ActionQueue,
    /// Applied at the start of the next frame.
    pub deferred: ActionQueue,
}

impl EditorContext {
    pub fn new(egui: &egui::Context, session: Session, starter: Library) -> Self {
        Self {
            egui: egui.clone(),
            session,
            starter,
            selection: Selection::default(),
            also_selected: Vec::new(),
            graph: GraphSelection::default(),
            view: ViewState::default(),
            options: Options::default(),
            modes: Modes::default(),
            grasp: GraspState::default(),
            clipboard: None,
            renaming: None,
            live: None,
            dialog: None,
            notice: None,
            appearance: Appearance::default(),
            recent: Recent::default(),
            graphics: RefCell::default(),
            functions: RefCell::default(),
            actions: ActionQueue::default(),
            deferred: ActionQueue::default(),
        }
    }

    pub fn send(&self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    pub fn run(&self, command: Command) {
        self.send(Action::Run(command));
    }

    /// Makes an edit, and selects what it adds.
    pub fn edit(&self, edit: Edit) {
        self.send(EditAction::Run(edit.into()));
    }

    pub fn start(&self, task: Task) {
        self.send(EditAction::Run(task.into()));
    }

    pub fn set_status(&self, text: impl ToString) {
        self.send(Action::SetStatus(text.to_string()));
    }

    pub fn open_dialog(&self, dialog: Dialog) {
        self.send(Action::OpenDialog(Box::new(dialog)));
    }

    pub fn show_error(&self, text: impl ToString) {
        self.send(Action::error(text));
    }

    /// Sends an action once a number that is being typed has been taken, which needs its field to be
    /// drawn one more time.
    pub fn send_after_typing(&self, action: impl Into<Action>) {
        if self.egui.text_edit_focused() {
            self.egui.memory_mut(|memory| memory.stop_text_input());
            self.remote_sender()(action.into());
        } else {
            self.send(action);
        }
    }

    /// Sends actions from any thread, and wakes the window for them.
    pub fn remote_sender(&self) -> impl Fn(Action) + Send + use<> {
        let deferred = self.deferred.clone();
        let egui = self.egui.clone();
        move |action| {
            deferred.push(action);
            egui.request_repaint();
        }
    }

    /// Runs `work` on a thread of its own while the author goes on editing, and sends what it gives.
    pub fn spawn<A: Into<Action>>(&self, work: impl FnOnce() -> A + Send + 'static) {
        let send = self.remote_sender();
        std::thread::spawn(move || send(work().into()));
    }

    /// The same for work that the author waits for, and can cancel.
    pub fn start_job(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Job) -> Action + Send + 'static,
    ) {
        let actions = self.actions.clone();
        if let Err(error) = self.session.start_job(label, work, move |action| actions.push(action))
        {
            self.set_status(error);
        }
    }

    pub fn library(&self) -> &Arc<Library> {
        self.session.library()
    }

    pub fn compiled(&self) -> Option<&Arc<CompiledLibrary>> {
        self.session.compiled()
    }

    pub fn models(&self) -> &AssetCache {
        &self.session.tools().models
    }

    pub fn checks(&self) -> &Checks {
        self.session.checks()
    }

    pub fn document_name(&self) -> String {
        self.session.path().map_or_else(|| "Untitled".into(), file_stem)
    }

    pub fn is_pointer_down(&self) -> bool {
        self.egui.input(|input| input.pointer.any_down())
    }

    /// As [`Graphics::thumbnail`].
    pub fn thumbnail(
        &self,
        key: egui::Id,
        points: f32,
        digest: u64,
        framing: impl FnOnce() -> Framing,
    ) -> Option<TextureId> {
        self.graphics.borrow_mut().thumbnail(&self.egui, key, points, digest, framing)
    }
}
