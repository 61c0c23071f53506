//! Scripts in Lua 5.4. docs/reference/scripts.md says what they can do.

mod clock;
mod host;
mod hot_reload;
mod limits;
mod maths;
mod sandbox;
mod snapshot;

use std::{fmt, sync::Arc};

use hot_reload::Waiting;
use sandbox::Sandbox;
use snapshot::Snapshot;

use super::{Script, ScriptError};
use crate::player::Blackboard;

/// A clone holds only a snapshot, and costs no interpreter until it is stepped.
pub(super) enum Session {
    /// Its top level has yet to run, perhaps with what it takes over from an earlier script.
    Fresh(Option<Arc<Snapshot>>),
    Running(Box<Sandbox>),
    Copied(Result<Arc<Snapshot>, String>),
}

impl Default for Session {
    fn default() -> Self {
        Self::Fresh(None)
    }
}

impl Clone for Session {
    fn clone(&self) -> Self {
        match self {
            Self::Fresh(state) => Self::Fresh(state.clone()),
            Self::Running(sandbox) => Self::Copied(
                Snapshot::of_all(sandbox).map(Arc::new).map_err(|error| limits::describe(&error)),
            ),
            Self::Copied(image) => Self::Copied(image.clone()),
        }
    }
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

impl Session {
    pub fn functions(script: &Script) -> Result<Vec<String>, ScriptError> {
        let sandbox = open(script, None)?;
        sandbox.run_top_level(script)?;
        sandbox.functions().map_err(|error| failure(script, &error))
    }

    pub fn begin_step(
        &mut self,
        script: &Script,
        blackboard: &mut Blackboard,
    ) -> Result<(), ScriptError> {
        match self {
            Self::Fresh(state) => {
                let sandbox = open(script, state.as_deref())?;
                let waiting = Waiting::take(&sandbox).map_err(|error| failure(script, &error))?;
                let outcome = sandbox.run_top_level(script);
                blackboard.printed = host::take_printed(&sandbox.lua);
                outcome?;
                waiting.fill(&sandbox).map_err(|error| failure(script, &error))?;
                *self = Self::Running(Box::new(sandbox));
            }
            Self::Copied(Ok(image)) => {
                *self = Self::Running(Box::new(open(script, Some(&**image))?))
            }
            Self::Copied(Err(reason)) => {
                let message = format!("the script could not be copied: {reason}");
                return Err(ScriptError::new(Some(script), None, message));
            }
            Self::Running(_) => {}
        }
        if let Self::Running(sandbox) = self {
            limits::renew(&sandbox.lua);
        }
        Ok(())
    }

    /// Says whether the script has that function.
    pub fn call(
        &self,
        script: &Script,
        function: &str,
        node: &str,
        blackboard: &mut Blackboard,
    ) -> Result<bool, ScriptError> {
        let Self::Running(sandbox) = self else { return Ok(false) };
        let function =
            sandbox.globals.raw_get(function).map_err(|error| failure(script, &error))?;
        let mlua::Value::Function(function) = function else { return Ok(false) };
        host::lend(&sandbox.lua, blackboard, || sandbox.run(script, function, Some(node)))
            .map(|()| true)
    }

    /// What an edited script starts with. `script` is the one that ran.
    pub fn handed_over(self, script: &Script) -> Self {
        let running = match self {
            Self::Fresh(_) => return self,
            Self::Running(sandbox) => Some(*sandbox),
            Self::Copied(image) => image.ok().and_then(|image| restored(Some(&image)).ok()),
        };
        let kept = running.and_then(|running| {
            let fresh = Sandbox::new().ok()?;
            // One that needs the `state` of a still earlier script goes as far as it can.
            _ = fresh.run_top_level(script);
            Snapshot::of_some(&running, &hot_reload::gather(&running, &fresh).ok()?).ok()
        });
        Self::Fresh(kept.map(Arc::new))
    }
}

fn restored(image: Option<&Snapshot>) -> mlua::Result<Sandbox> {
    let sandbox = Sandbox::new()?;
    image.map_or(Ok(()), |image| image.restore(&sandbox))?;
    Ok(sandbox)
}

fn open(script: &Script, image: Option<&Snapshot>) -> Result<Sandbox, ScriptError> {
    restored(image).map_err(|error| failure(script, &error))
}

fn failure(script: &Script, error: &mlua::Error) -> ScriptError {
    limits::located(script, &limits::describe(error), None)
}
