//! A behaviour's Lua callbacks.

#[cfg(not(feature = "lua"))]
mod disabled;
#[cfg(feature = "lua")]
mod lua;

use std::{fmt, sync::Arc};

#[cfg(not(feature = "lua"))]
use disabled::Session;
#[cfg(feature = "lua")]
use lua::Session;
use serde::{Deserialize, Serialize};

use crate::player::Blackboard;

/// A script's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schemars", derive(schemars::JsonSchema))]
pub struct Script {
    /// The name that errors give.
    pub file: String,
    /// The Lua source.
    pub text: Arc<str>,
}

/// What stopped a behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptError {
    file: Option<String>,
    line: Option<u32>,
    message: String,
}

impl ScriptError {
    fn new(script: Option<&Script>, line: Option<u32>, message: impl Into<String>) -> Self {
        Self { file: script.map(|script| script.file.clone()), line, message: message.into() }
    }

    /// The name of the script's file, if the behaviour has one.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line that went wrong, from 1.
    pub fn line(&self) -> Option<u32> {
        self.line
    }

    /// What went wrong, without the file and the line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for ScriptError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: {}", self.message),
            (Some(file), None) => write!(f, "{file}: {}", self.message),
            (None, _) => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for ScriptError {}

/// The names of the global functions that a script defines, sorted. It runs the script's top level.
///
/// # Errors
/// If that fails.
pub fn functions(script: &Script) -> Result<Vec<String>, ScriptError> {
    Session::functions(script)
}

/// One player's script, if it has one, with all that the script has stored.
#[derive(Clone, Debug)]
pub(crate) struct Runner(Option<(Script, Session)>);

impl Runner {
    pub fn new(script: Option<Script>) -> Self {
        Self(script.map(|script| (script, Session::default())))
    }

    /// Runs the top level if it has not run, and renews the allowance of instructions.
    pub fn begin_step(&mut self, blackboard: &mut Blackboard) -> Result<(), ScriptError> {
        self.0.as_mut().map_or(Ok(()), |(script, session)| session.begin_step(script, blackboard))
    }

    /// Calls one of the program's functions for one of its nodes.
    pub fn call(
        &self,
        function: usize,
        node: usize,
        blackboard: &mut Blackboard,
    ) -> Result<(), ScriptError> {
        let program = blackboard.program.clone();
        let function = &program.functions[function];
        let node = &program.nodes[node].name;
        let (script, reason) = match &self.0 {
            Some((script, session)) if session.call(script, function, node, blackboard)? => {
                return Ok(());
            }
            Some((script, _)) => (Some(script), "there is no such function"),
            None => (None, "the behaviour has no script"),
        };
        let message = format!("the node {node:?} calls {function:?}, but {reason}");
        Err(ScriptError::new(script, None, message))
    }

    /// Goes on with an earlier player's script, or with what it had stored if the text has changed.
    pub fn resume(&mut self, earlier: Self) {
        if let Some(((script, session), (before, old))) = self.0.as_mut().zip(earlier.0) {
            *session = if script.text == before.text { old } else { old.handed_over(&before) };
        }
    }
}
