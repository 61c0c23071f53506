//! Starting the headset, and carrying out the commands that come from it.

use std::{collections::VecDeque, sync::mpsc, thread::JoinHandle};

use gripwright_authoring::{Command as SessionCommand, CommandError, Outcome, Task};
use gripwright_headset::{Answers, HeadsetCommand, HeadsetEvent, HeadsetPreview, HeadsetSnapshot};
use gripwright_review::LiveOptions;
use gripwright_runtime::{Id, Side};

use crate::{
    context::editor_context::EditorContext,
    dialog::Dialog,
    editing::apply::undo_or_redo,
    headset::action::HeadsetAction,
    play::shared_stage::report_grab,
    selecting::action::SelectAction,
    viewport::action::{CameraAction, View},
};

#[derive(Default)]
pub struct HeadsetLink {
    pub preview: Option<HeadsetPreview>,
    /// The threads that are ending earlier sessions.
    ending: Vec<JoinHandle<()>>,
    /// These outlive a session, so that a last capture is not lost.
    waiting: VecDeque<HeadsetCommand>,
    answers: Answers,
    /// Whether the running task is the headset's.
    pub awaits_task: bool,
    /// The controller whose calibration is shown.
    pub profile: Option<String>,
}

impl HeadsetLink {
    pub fn apply(&mut self, cx: &EditorContext, live: LiveOptions, action: HeadsetAction) {
        match action {
            HeadsetAction::Switch(on) => {
                self.stop(cx);
                if on {
                    self.start(cx, live);
                }
            }
            HeadsetAction::Recentre => {
                if let Some(preview) = &self.preview {
                    preview.recentre();
                }
            }
            HeadsetAction::Event(event) => self.handle_event(cx, *event),
        }
    }

    fn start(&mut self, cx: &EditorContext, live: LiveOptions) {
        let Some(snapshot) = self.snapshot(cx) else { return };
        // Waking the window takes egui's lock, which a stalled editor may hold. So the headset's
        // thread leaves that to another.
        let (sender, events) = mpsc::channel();
        let send = cx.remote_sender();
        std::thread::spawn(move || {
            for event in events {
                send(HeadsetAction::Event(Box::new(event)).into());
            }
        });
        self.preview =
            Some(HeadsetPreview::start(snapshot, live, move |event| drop(sender.send(event))));
    }

    fn stop(&mut self, cx: &EditorContext) {
        self.answers.status.clear();
        if let Some(preview) = self.preview.take() {
            cx.set_status("The headset preview has ended.");
            // Ending a session can take seconds.
            self.ending.retain(|thread| !thread.is_finished());
            self.ending.push(std::thread::spawn(move || drop(preview)));
        }
    }

    /// Waits for every session's end. An exit unloads the graphics driver, under any thread that still draws.
    pub fn shut_down(&mut self) {
        self.preview = None;
        for thread in self.ending.drain(..) {
            thread.join().ok();
        }
    }

    /// `None` until the library has been compiled.
    pub fn snapshot(&self, cx: &EditorContext) -> Option<HeadsetSnapshot> {
        Some(HeadsetSnapshot {
            session: cx.session.snapshot()?,
            selected: cx.selection.id,
            answers: self.answers.clone(),
        })
    }

    fn handle_event(&mut self, cx: &EditorContext, event: HeadsetEvent) {
        match event {
            HeadsetEvent::Command(command) => self.waiting.push_back(command),
            HeadsetEvent::Stage(event) => report_grab(cx, None, &event),
            HeadsetEvent::Peer(name, event) => report_grab(cx, Some(&name), &event),
            HeadsetEvent::Ready(_) => cx.set_status("The props are in front of you in the headset. Turn a palm to your face for the panel."),
            // The status is asked for again, since this one may be an earlier session's.
            HeadsetEvent::Status(_) => match self.preview.as_ref().map(HeadsetPreview::status) {
                Some(gripwright_xr::Status::Ended) => self.stop(cx),
                Some(gripwright_xr::Status::Failed(error)) => {
                    self.stop(cx);
                    // It may never have begun.
                    cx.set_status("");
                    cx.open_dialog(Dialog::HeadsetFailed(error));
                }
                _ => {}
            },
        }
    }

    /// Carries out the next command, unless a job or a drag is in the way. Says whether there was one.
    pub fn run_next_command(&mut self, cx: &mut EditorContext) -> bool {
        if cx.session.job().is_some() || cx.is_pointer_down() {
            return false;
        }
        if std::mem::take(&mut self.awaits_task) {
            self.answers.add("The editor did not finish that.");
        }
        let Some(command) = self.waiting.pop_front() else { return false };
        cx.session.end_step();
        cx.egui.request_repaint();
        match command {
            HeadsetCommand::Select(id, side) => {
                // Taking a prop must not close the graph that shows what it then does.
                if cx.is_posing() {
                    follow_headset(cx, id, side);
                }
                self.answers.add("");
            }
            HeadsetCommand::Run(command @ (SessionCommand::Undo | SessionCommand::Redo)) => {
                self.answers.add_result(&undo_or_redo(cx, command));
            }
            HeadsetCommand::Run(command) => {
                if let SessionCommand::Task(task) = &command
                    && let Task::Calibrate { profile, .. } = **task
                {
                    self.profile = Some(profile.into());
                }
                match cx.session.run(command).transpose() {
                    Some(result) => self.answer(cx, &result),
                    None => self.awaits_task = true,
                }
            }
        }
        true
    }

    /// An error opens no dialog, which would wait for somebody who cannot see it.
    pub fn answer(&mut self, cx: &EditorContext, result: &Result<Outcome, CommandError>) {
        self.awaits_task = false;
        self.answers.add_result(result);
        cx.set_status(&self.answers.status);
        if let Ok(outcome) = result {
            cx.send(CameraAction::Frame(View::KeepInSight));
            if let Some((id, side)) = outcome.item.zip(outcome.side) {
                follow_headset(cx, id, side);
            }
        }
    }
}

fn follow_headset(cx: &EditorContext, id: Id, side: Side) {
    let item = cx.library().item(id);
    if item.is_some() || cx.library().prop(id).is_some() {
        cx.send(SelectAction::Side(item.map_or(side, |item| item.side_or_other(side))));
        if cx.selection.id != Some(id) {
            cx.send(SelectAction::Item(id));
        }
    }
}
