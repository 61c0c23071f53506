//! Trying the library on the desktop and in the headset, and making the edits that come from there.

use std::{collections::VecDeque, sync::mpsc};

use gripwright_headset::{
    Change, CommandResults, HeadsetCommand, HeadsetEvent, HeadsetPreview, LibrarySnapshot,
};
use gripwright_library::Library;
use gripwright_runtime::{Id, Side};
use gripwright_stage::Event;
use gripwright_xr::Status;

use crate::{
    Editor,
    command::Command,
    jobs::finish,
    panels::Dialog,
    viewport::{Play, View},
};

/// What the headset has asked for. It outlives a session, so that a last capture is not lost.
#[derive(Default)]
pub struct HeadsetCommands {
    waiting: VecDeque<HeadsetCommand>,
    /// Whether the running job is one of them.
    working: bool,
    answers: CommandResults,
}

impl Editor {
    pub(crate) fn set_playing(&mut self, on: bool) {
        self.viewport.play = self.compiled.clone().ok().filter(|_| on).map(Play::new);
        self.viewport.playback.take_if(|_| on);
    }

    pub(crate) fn set_headset(&mut self, on: bool) {
        if let Some(headset) = self.headset.take() {
            self.set_status("The headset preview has ended.");
            // Ending a session can take seconds.
            self.ending_headsets.retain(|thread| !thread.is_finished());
            self.ending_headsets.push(std::thread::spawn(move || drop(headset)));
        }
        self.commands.answers.said.clear();
        let Some(snapshot) = self.snapshot().filter(|_| on) else { return };
        // Waking the window takes egui's lock, which a stalled editor may hold. So the headset's
        // thread leaves that to another.
        let (job_sender, (sender, reports)) = (self.job_sender.clone(), mpsc::channel());
        std::thread::spawn(move || {
            reports.into_iter().for_each(|report| {
                job_sender.send(finish(|editor| editor.handle_headset_event(report)))
            })
        });
        let report = move |event| drop(sender.send(event));
        self.headset = Some(HeadsetPreview::start(snapshot, self.live(), report));
    }

    pub(crate) fn recentre_headset(&self) {
        if let Some(headset) = &self.headset {
            headset.recentre();
        }
    }

    pub fn headset(&self) -> Option<&HeadsetPreview> {
        self.headset.as_ref()
    }

    /// What the headset is shown. `None` until the library has been compiled.
    pub fn snapshot(&self) -> Option<LibrarySnapshot> {
        Some(LibrarySnapshot {
            library: self.compiled_from.clone()?,
            compiled: self.compiled.clone().ok()?,
            selected: self.selection.id,
            can_undo: self.history.undo_label().is_some(),
            can_redo: self.history.redo_label().is_some(),
            answers: self.commands.answers.clone(),
        })
    }

    /// Takes in what the headset's thread reports.
    pub fn handle_headset_event(&mut self, event: HeadsetEvent) {
        match event {
            HeadsetEvent::Command(command) => self.commands.waiting.push_back(command),
            HeadsetEvent::Stage(Event::Grab(side, grip)) => {
                self.set_status(format!("The {side} hand took {grip}."))
            }
            HeadsetEvent::Ready(_) => self.set_status(
                "The props are in front of you in the headset. Turn a palm to your face for the panel.",
            ),
            // The status is asked for again, since this one may be an earlier session's.
            HeadsetEvent::Status(_) => match self.headset.as_ref().map(HeadsetPreview::status) {
                Some(Status::Ended) => self.set_headset(false),
                Some(Status::Failed(error)) => {
                    self.set_headset(false);
                    // It may never have begun.
                    (self.dialog, self.notice) = (Some(Dialog::HeadsetFailed(error)), None);
                }
                _ => {}
            },
            HeadsetEvent::Peer(name, Event::Grab(_, grip)) => self.set_status(format!("{name} took {grip}.")),
            HeadsetEvent::Stage(_) | HeadsetEvent::Peer(..) => {}
        }
    }

    /// Answers commands in order, between the editor's own jobs and drags, and shows the result.
    pub(crate) fn update_headset(&mut self) {
        let is_dragging = self.ctx.input(|input| input.pointer.any_down());
        while self.job.is_none() && !is_dragging {
            if std::mem::take(&mut self.commands.working) {
                self.commands.answers.add("The editor did not finish that.");
            }
            let Some(command) = self.commands.waiting.pop_front() else { break };
            self.history.end_step();
            self.answer(command);
            self.ctx.request_repaint();
        }
        self.refresh();
        if let Some((headset, snapshot)) = self.headset.as_ref().zip(self.snapshot()) {
            headset.show(snapshot);
        }
    }

    fn answer(&mut self, command: HeadsetCommand) {
        let (command, label) = match command {
            HeadsetCommand::Change(change) => return self.make(*change),
            HeadsetCommand::Select(id, side) => {
                // Taking a prop must not close the graph that shows what it then does.
                if self.is_posing() {
                    self.follow_headset(id, side);
                }
                return self.commands.answers.add("");
            }
            HeadsetCommand::Undo => (Command::Undo, self.history.undo_label()),
            HeadsetCommand::Redo => (Command::Redo, self.history.redo_label()),
        };
        self.run(command);
        self.commands.answers.add(CommandResults::of_travel(command == Command::Undo, label));
    }

    fn follow_headset(&mut self, id: Id, side: Side) {
        let library = self.library().clone();
        let item = library.item(id);
        if item.is_some() || library.prop(id).is_some() {
            self.show_side(item.map_or(side, |item| item.side_or_other(side)));
            if self.selection.id != Some(id) {
                self.select(id);
            }
        }
    }

    fn make(&mut self, change: Change) {
        if let Change::Calibrate { profile, .. } = change {
            self.headset_window.profile = Some(profile.into());
        }
        let (mut library, tools) = (Library::clone(self.library()), self.tools.clone());
        self.commands.working = true;
        let rig = self.shown_rig().id;
        self.start_job("Editing from the headset", move |_| {
            let outcome = tools.on_rig(&mut library, rig, None, |view| change.make(&tools, view));
            finish(move |editor| {
                let said = match outcome {
                    // A dialog would wait for somebody who cannot see it.
                    Err(error) => error.to_string(),
                    Ok(changed) => {
                        editor.history.replace(change.label(), library);
                        editor.viewport.wanted_view.get_or_insert(View::KeepInSight);
                        changed
                            .grip
                            .into_iter()
                            .for_each(|(id, side)| editor.follow_headset(id, side));
                        changed.said
                    }
                };
                editor.set_status(&said);
                editor.commands.working = false;
                editor.commands.answers.add(said);
            })
        });
    }
}
