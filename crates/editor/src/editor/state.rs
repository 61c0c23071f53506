//! The editor: the shared context, and each feature's own state.

use std::{path::PathBuf, sync::Arc};

use gripwright_authoring::{GripTools, Session};
use gripwright_headset::{HeadsetEvent, HeadsetPreview, HeadsetSnapshot};
use gripwright_library::Library;
use gripwright_review::{LiveOptions, Review};
use gripwright_stage::Stage;
use gripwright_sync::Take;

use crate::{
    action::Action,
    behaviors::{graph::canvas::Canvas, state::Behaviors},
    characters::gaze::Gaze,
    context::{editor_context::EditorContext, state::Modes},
    export::exports::Exports,
    files::{action::FileAction, state::Files},
    grips::pointer::HandTools,
    headset::{action::HeadsetAction, link::HeadsetLink, window::HeadsetWindow},
    outliner::state::Outliner,
    panels::dialogs::Dialogs,
    play::desktop::Play,
    review::state::ReviewState,
    takes::state::Takes,
    ui::{access, fonts, theme},
    viewport::{idle::IdleDetector, state::Viewport},
};

pub struct Editor {
    pub(super) cx: EditorContext,
    pub(super) viewport: Viewport,
    pub(super) idle: IdleDetector,
    pub(super) outliner: Outliner,
    pub(super) dialogs: Dialogs,
    pub(super) hand_tools: HandTools,
    pub(super) behaviors: Behaviors,
    pub(super) canvas: Canvas,
    pub(super) gaze: Gaze,
    pub(super) files: Files,
    pub(super) exports: Exports,
    pub(super) play: Option<Play>,
    pub(super) takes: Takes,
    pub(super) headset: HeadsetLink,
    pub(super) headset_window: HeadsetWindow,
    pub(super) review: ReviewState,
    pub(super) title: String,
}

impl Editor {
    /// An editor on an unsaved copy of `starter`.
    pub fn new(egui: &egui::Context, tools: GripTools, starter: Library) -> Self {
        theme::install(egui);
        egui.add_plugin(access::Names);
        egui.add_plugin(fonts::Fallback::default());
        egui.options_mut(|options| {
            // The commands zoom instead, and remember it.
            options.zoom_with_keyboard = false;
            // A typed number is taken when the button goes down, before the click changes the selection.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
        let window = egui.clone();
        let session = Session::new(tools, starter.clone().with_new_id(), None)
            .with_waker(move || window.request_repaint());
        let cx = EditorContext::new(egui, session, starter);
        cx.send(Action::LibraryLoaded);
        Self {
            cx,
            viewport: Viewport::default(),
            idle: IdleDetector::default(),
            outliner: Outliner::default(),
            dialogs: Dialogs::default(),
            hand_tools: HandTools::default(),
            behaviors: Behaviors::default(),
            canvas: Canvas::default(),
            gaze: Gaze::default(),
            files: Files::default(),
            exports: Exports::default(),
            play: None,
            takes: Takes::default(),
            headset: HeadsetLink::default(),
            headset_window: HeadsetWindow::default(),
            review: ReviewState::default(),
            title: String::new(),
        }
    }

    pub fn session(&self) -> &Session {
        &self.cx.session
    }

    pub fn library(&self) -> &Arc<Library> {
        self.cx.library()
    }

    /// What the status line says that the mouse will do.
    pub fn hint(&self) -> &str {
        self.canvas.hint.unwrap_or(&self.viewport.hint)
    }

    pub fn headset(&self) -> Option<&HeadsetPreview> {
        self.headset.preview.as_ref()
    }

    /// What the headset is shown. `None` until the library has been compiled.
    pub fn snapshot(&self) -> Option<HeadsetSnapshot> {
        self.headset.snapshot(&self.cx)
    }

    pub fn review(&self) -> Option<&Review> {
        self.review.review.as_deref()
    }

    /// The stage on which the shown behaviour is being tried.
    pub fn tried_stage(&self) -> Option<&Stage> {
        self.behaviors.tried_stage()
    }

    /// Gives Replay something to show before any take has been opened.
    pub fn offer_take(&mut self, name: &str, take: Take) {
        self.takes.offer(name.into(), Arc::new(take));
    }

    /// From now on unsaved work is copied into `folder`. What other editors left there is offered.
    pub fn autosave_in(&mut self, folder: PathBuf) {
        self.files.start_autosave(&self.cx, folder);
    }

    /// Takes files as when they are dropped on the window.
    pub fn take_dropped(&self, paths: Vec<PathBuf>) {
        self.cx.send(FileAction::Dropped(paths));
    }

    /// Takes an event as when the headset's thread reports it.
    pub fn handle_headset_event(&self, event: HeadsetEvent) {
        self.cx.send(HeadsetAction::Event(Box::new(event)));
    }

    pub(super) fn modes(&self) -> Modes {
        Modes {
            is_dragging: self.hand_tools.is_dragging(),
            is_dragging_in_graph: self.canvas.is_dragging(),
            is_over_graph: self.canvas.has_pointer,
            is_orthographic: self.viewport.orbit.orthographic,
            is_playing: self.play.is_some(),
            is_replaying: self.takes.playback.is_some(),
            is_trying: self.tried_stage().is_some(),
            is_recording: self.takes.recorder.is_some(),
            is_in_review: self.review().is_some(),
            has_loopback: self.review.has_loopback,
            has_headset: self.headset().is_some(),
            has_take: self.takes.last.is_some(),
        }
    }

    /// What the player's stage is recorded into and shared with.
    pub(super) fn live_options(&self) -> LiveOptions {
        LiveOptions {
            recorder: self.takes.recorder.as_ref().map(Arc::downgrade).unwrap_or_default(),
            review: self.review.review.as_ref().map(Arc::downgrade).unwrap_or_default(),
            loopback: self.review.has_loopback.then_some(self.review.conditions),
        }
    }
}
