//! What the headset asks of whoever has the session, and what it is shown in return.

use std::ops::Deref;

use gripwright_authoring::{Command, CommandError, Outcome, Snapshot};
use gripwright_runtime::{Id, Side};

#[derive(Clone, Debug)]
pub enum HeadsetCommand {
    /// A prop or a grip, and the hand that it is tried with.
    Select(Id, Side),
    Run(Command),
}

/// The session's snapshot, with what only the headset needs.
#[derive(Clone)]
pub struct HeadsetSnapshot {
    pub session: Snapshot,
    pub selected: Option<Id>,
    pub answers: Answers,
}

impl Deref for HeadsetSnapshot {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.session
    }
}

/// Each command is answered once, in order.
#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub count: u64,
    /// What came of the last. Selecting says nothing.
    pub status: String,
}

impl Answers {
    pub fn add(&mut self, status: impl Into<String>) {
        self.count += 1;
        self.status = status.into();
    }

    pub fn add_result(&mut self, result: &Result<Outcome, CommandError>) {
        self.add(
            result.as_ref().map_or_else(ToString::to_string, |outcome| outcome.status.clone()),
        );
    }
}
