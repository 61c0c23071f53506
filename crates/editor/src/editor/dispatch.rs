//! Hands each action and each of the session's events to its feature.

use gripwright_authoring::SessionEvent;

use crate::{
    action::Action,
    behaviors::{
        action::BehaviorAction,
        graph::{self, canvas::Canvas},
        state::OtherStages,
    },
    command::run::run_command,
    editing::{
        self,
        outcomes::{show_file_change, show_outcome},
    },
    editor::state::Editor,
    grips,
    headset::link::HeadsetLink,
    outliner::state::Outliner,
    play::desktop::Play,
    selecting::{
        self,
        action::SelectAction,
        apply::{drop_stale_selection, select_first},
    },
    takes::{playback::TakePlayback, state::Takes},
};

impl Editor {
    /// Applies what has been sent, and brings the session up to date with it.
    pub(super) fn update(&mut self) {
        loop {
            self.apply_queued();
            for event in self.cx.session.poll() {
                self.handle_session_event(event);
                self.apply_queued();
            }
            self.apply_queued();
            drop_stale_selection(&mut self.cx);
            let is_compiled = self.cx.session.is_compiled() || self.cx.session.job().is_some();
            if is_compiled && self.cx.actions.is_empty() {
                break;
            }
        }
    }

    /// The same after a panel, which seldom sends anything. Says whether it had.
    pub(super) fn update_if_asked(&mut self) -> bool {
        let is_asked = !self.cx.actions.is_empty();
        if is_asked {
            self.update();
        }
        is_asked
    }

    /// What an action sends is applied before the action that follows it.
    fn apply_queued(&mut self) {
        self.cx.modes = self.modes();
        for action in self.cx.actions.take() {
            self.apply(action);
            self.apply_queued();
        }
    }

    fn apply(&mut self, action: Action) {
        let cx = &mut self.cx;
        match action {
            Action::Run(command) => run_command(cx, command),
            Action::SetStatus(text) => {
                cx.notice = (!text.is_empty()).then(|| (text, cx.egui.input(|input| input.time)))
            }
            Action::OpenDialog(dialog) => cx.dialog = Some(*dialog),
            Action::LibraryLoaded => {
                self.exports.recall(cx.session.path());
                self.outliner = Outliner::default();
                cx.graphics.get_mut().forget_thumbnails();
                cx.send(BehaviorAction::Try(false));
                select_first(cx);
            }
            Action::ListProps => self.outliner.show_props(),
            Action::Edit(action) => editing::apply::apply(cx, action),
            Action::Select(action) => {
                if let SelectAction::Item(id) = action {
                    self.outliner.reveal(cx.library(), id);
                    self.hand_tools.stop_dragging();
                    self.canvas = Canvas::default();
                }
                selecting::apply::apply(cx, action);
            }
            Action::Camera(action) => self.viewport.apply(action),
            Action::Grip(action) => grips::apply::apply(cx, action),
            Action::Behavior(action) => {
                let others = other_stages(&self.headset, &mut self.play, &self.takes);
                self.behaviors.apply(cx, others, action);
            }
            Action::Graph(action) => graph::apply::apply(cx, &mut self.canvas, action),
            Action::Gaze(action) => self.gaze.apply(action),
            Action::File(action) => self.files.apply(cx, action),
            Action::Export(action) => self.exports.apply(cx, action),
            Action::Play(on) => {
                self.play = cx.compiled().filter(|_| on).cloned().map(Play::new);
                self.takes.playback.take_if(|_| on);
            }
            Action::Take(action) => self.takes.apply(cx, action),
            Action::Headset(action) => {
                let live = self.live_options();
                self.headset.apply(&self.cx, live, action);
            }
            Action::Review(action) => self.review.apply(cx, action),
        }
    }

    fn handle_session_event(&mut self, event: SessionEvent) {
        let cx = &mut self.cx;
        match event {
            SessionEvent::TaskFinished(_, result) if self.headset.awaits_task => {
                self.headset.answer(cx, &result)
            }
            SessionEvent::TaskFinished(task, Ok(outcome)) => show_outcome(cx, &task, outcome),
            SessionEvent::TaskFinished(_, Err(error)) | SessionEvent::JobFailed(error) => {
                cx.show_error(error)
            }
            SessionEvent::Saved(result) => self.files.finish_save(cx, result),
            SessionEvent::FileChanged(change) => show_file_change(cx, &change),
        }
    }
}

pub(super) fn other_stages<'a>(
    headset: &'a HeadsetLink,
    play: &'a mut Option<Play>,
    takes: &'a Takes,
) -> OtherStages<'a> {
    OtherStages {
        headset: headset.preview.as_ref(),
        play: play.as_mut().map(|play| &mut play.stage),
        replay: takes.playback.as_deref().map(TakePlayback::shown),
    }
}
