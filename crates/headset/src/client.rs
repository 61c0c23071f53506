//! Answers the headset from a session, where there is no editor to do so.

use std::sync::Arc;

use gripwright_authoring::{Session, Snapshot};

use crate::command::{Answers, HeadsetCommand, HeadsetSnapshot};

/// It waits for each command's result, so it must not be on the headset's own thread.
pub struct HeadsetClient {
    session: Session,
    /// The last state that could be compiled.
    snapshot: HeadsetSnapshot,
}

impl HeadsetClient {
    pub fn new(mut session: Session) -> Result<Self, String> {
        let compiled = compile(&mut session)?;
        let snapshot =
            HeadsetSnapshot { session: compiled, selected: None, answers: Answers::default() };
        Ok(Self { session, snapshot })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    pub fn snapshot(&self) -> &HeadsetSnapshot {
        &self.snapshot
    }

    /// Carries a command out. If that changed the library, gives the name of the edit.
    pub fn answer(&mut self, command: HeadsetCommand) -> Option<&'static str> {
        let command = match command {
            HeadsetCommand::Run(command) => command,
            HeadsetCommand::Select(id, _) => {
                self.snapshot.selected = Some(id);
                self.snapshot.answers.add("");
                return None;
            }
        };
        let label = command.label();
        let before = self.session.library().clone();
        let result = self.session.run_and_wait(command);
        self.snapshot.answers.add_result(&result);
        self.snapshot.selected =
            result.ok().and_then(|outcome| outcome.item).or(self.snapshot.selected);
        match compile(&mut self.session) {
            Ok(compiled) => self.snapshot.session = compiled,
            Err(error) => {
                self.snapshot.answers.status = error;
                self.snapshot.session.can_undo = self.session.history().undo_label().is_some();
                self.snapshot.session.can_redo = self.session.history().redo_label().is_some();
            }
        }
        (!Arc::ptr_eq(&before, self.session.library())).then_some(label)
    }

    /// Reads the models and scripts that have changed on disk again, and says whether there were any.
    pub fn refresh(&mut self) -> Result<bool, String> {
        let has_changed = self.session.look_for_changed_files().is_some();
        if has_changed {
            self.snapshot.session = compile(&mut self.session)?;
        }
        Ok(has_changed)
    }

    /// Adds to the last answer.
    pub fn prefix_status(&mut self, text: &str) {
        self.snapshot.answers.status.insert_str(0, &format!("{text} "));
    }
}

fn compile(session: &mut Session) -> Result<Snapshot, String> {
    session.wait();
    session
        .snapshot()
        .ok_or_else(|| session.compile_error().unwrap_or("the models could not be read").into())
}
