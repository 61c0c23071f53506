//! What an edited script takes over: `state`, and the variables that only callbacks had set.
//!
//! An enter callback does not run again for a node that stays active, so the other callbacks would
//! find nothing where it had left them a value.

use std::collections::HashSet;

use mlua::{Function, Result, Table, Value};

use super::sandbox::Sandbox;

/// Where the rest wait among the new script's globals. No variable's name is a boolean.
const WAITING: bool = false;

/// A local of the top level, as an upvalue of one of the functions that use it.
struct Local {
    name: String,
    value: Value,
    function: Function,
    number: usize,
}

fn locals(sandbox: &Sandbox) -> Result<Vec<Local>> {
    let get = sandbox.debug_function("getupvalue")?;
    let named = sandbox
        .functions()?
        .into_iter()
        .filter_map(|function| sandbox.globals.raw_get(function).ok());
    let mut waiting: Vec<Function> = named.collect();
    let mut found = Vec::new();
    let mut seen: HashSet<_> = sandbox.builtins.iter().map(Function::to_pointer).collect();
    while let Some(function) = waiting.pop() {
        if !seen.insert(function.to_pointer()) {
            continue;
        }
        for number in 1.. {
            let (Some(name), value) = get.call((&function, number))? else { break };
            match value {
                Value::Function(inner) => waiting.push(inner),
                value => found.push(Local { name, value, function: function.clone(), number }),
            }
        }
    }
    Ok(found)
}

/// The globals that the new script starts with. `fresh` has run only the old one's top level.
pub fn gather(running: &Sandbox, fresh: &Sandbox) -> Result<Table> {
    let lua = &running.lua;
    lua.set_memory_limit(0)?;
    let globals = lua.create_table()?;
    let upvalues = lua.create_table()?;
    running.globals.for_each(|name: Value, value: Value| {
        let Some(text) = name.as_string().map(|text| text.to_string_lossy()) else { return Ok(()) };
        if !value.is_function() && fresh.globals.raw_get::<Value>(text)?.is_nil() {
            globals.raw_set(name, value)?;
        }
        Ok(())
    })?;
    let unset = locals(fresh)?.into_iter().filter(|local| local.value.is_nil());
    let unset: HashSet<_> = unset.map(|local| local.name).collect();
    for local_variable in locals(running)?.into_iter().filter(|local| unset.contains(&local.name)) {
        upvalues.raw_set(local_variable.name, local_variable.value)?;
    }
    let kept = lua.create_table_from([(WAITING, [globals, upvalues])])?;
    kept.raw_set("state", running.globals.raw_get::<Value>("state")?)?;
    Ok(kept)
}

/// What waits for the new top level to have run: the globals, and the locals.
pub struct Waiting(Option<[Table; 2]>);

impl Waiting {
    pub fn take(sandbox: &Sandbox) -> Result<Self> {
        let tables = sandbox.globals.raw_get(WAITING)?;
        sandbox.globals.raw_set(WAITING, Value::Nil).map(|()| Self(tables))
    }

    /// Sets those that the top level has left with no value.
    pub fn fill(self, sandbox: &Sandbox) -> Result<()> {
        let Some([globals, upvalues]) = self.0 else { return Ok(()) };
        globals.for_each(|name: Value, value: Value| match sandbox.globals.raw_get(&name)? {
            Value::Nil => sandbox.globals.raw_set(name, value),
            _ => Ok(()),
        })?;
        let set = sandbox.debug_function("setupvalue")?;
        for local_variable in locals(sandbox)?.into_iter().filter(|local| local.value.is_nil()) {
            set.call::<()>((
                local_variable.function,
                local_variable.number,
                upvalues.raw_get::<Value>(local_variable.name)?,
            ))?;
        }
        Ok(())
    }
}
