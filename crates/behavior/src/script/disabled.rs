//! What takes the place of Lua in a build without it.

use super::{Script, ScriptError};
use crate::player::Blackboard;

#[derive(Clone, Debug, Default)]
pub(super) struct Session {}

fn refusal<T>(script: &Script) -> Result<T, ScriptError> {
    let message = "this build cannot run scripts: turn on gripwright-behavior's `lua` feature";
    Err(ScriptError::new(Some(script), None, message))
}

impl Session {
    pub fn functions(script: &Script) -> Result<Vec<String>, ScriptError> {
        refusal(script)
    }

    pub fn begin_step(&mut self, script: &Script, _: &mut Blackboard) -> Result<(), ScriptError> {
        refusal(script)
    }

    pub fn call(
        &self,
        script: &Script,
        _: &str,
        _: &str,
        _: &mut Blackboard,
    ) -> Result<bool, ScriptError> {
        refusal(script)
    }

    pub fn handed_over(self, _: &Script) -> Self {
        self
    }
}
