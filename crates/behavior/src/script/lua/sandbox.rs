//! One interpreter, and the globals that a script may see in it.

use std::sync::OnceLock;

use mlua::{Function, Lua, LuaOptions, Result, StdLib, Table, Value, chunk::ChunkMode};

use super::{failure, host, limits, maths};
use crate::{ScriptError, script::Script};

pub struct Sandbox {
    pub lua: Lua,
    /// The script's globals. The interpreter's own are out of its reach.
    pub globals: Table,
    /// Every function that the script is given, in the same order in every sandbox.
    pub builtins: Vec<Function>,
    xpcall: Function,
    handler: Function,
}

impl Sandbox {
    pub fn new() -> Result<Self> {
        let libraries = StdLib::MATH | StdLib::STRING | StdLib::TABLE | StdLib::DEBUG;
        // SAFETY: the debug library can break the interpreter's invariants. No script can reach it:
        // only the prelude, `Snapshot` and `carry` use it, on tables and on the upvalues of Lua functions.
        #[allow(unsafe_code)]
        let lua = unsafe { Lua::unsafe_new_with(libraries, LuaOptions::default()) };
        let prelude = lua.load(prelude(&lua)?).set_mode(ChunkMode::Binary);
        let globals: Table = prelude.call(lua.create_function(limits::caught)?)?;
        host::define(&lua, &globals)?;
        maths::define(&lua, &globals)?;

        let iterator = lua.globals().get::<Function>("ipairs")?.call(&globals)?;
        let mut builtins = vec![iterator];
        gather(&globals, &mut builtins)?;
        globals.raw_set("_G", &globals)?;
        limits::watch(&lua)?;
        lua.set_memory_limit(limits::MAX_BYTES)?;
        Ok(Self {
            xpcall: lua.globals().get("xpcall")?,
            handler: lua.create_function(limits::note_line)?,
            lua,
            globals,
            builtins,
        })
    }

    pub fn run_top_level(&self, script: &Script) -> std::result::Result<(), ScriptError> {
        if script.text.len() > limits::LONGEST_SOURCE {
            let message = format!("the script is over {} KiB long", limits::LONGEST_SOURCE >> 10);
            return Err(ScriptError::new(Some(script), None, message));
        }
        let chunk = self.lua.load(script.text.trim_start_matches('\u{feff}'));
        let chunk = chunk.set_name(format!("={}", limits::CHUNK)).set_mode(ChunkMode::Text);
        let function = chunk.set_environment(self.globals.clone()).into_function();
        limits::renew(&self.lua);
        self.run(script, function.map_err(|error| failure(script, &error))?, None)
    }

    pub fn run(
        &self,
        script: &Script,
        function: Function,
        argument: Option<&str>,
    ) -> std::result::Result<(), ScriptError> {
        let message = match self.xpcall.call::<(bool, Value)>((function, &self.handler, argument)) {
            Ok((true, _)) => return Ok(()),
            Ok((false, thrown)) => limits::describe_thrown(&thrown),
            Err(error) => limits::describe(&error),
        };
        Err(limits::located(script, &message, limits::last_line(&self.lua)))
    }

    pub fn debug_function(&self, name: &str) -> Result<Function> {
        self.lua.globals().get::<Table>("debug")?.get(name)
    }

    pub fn functions(&self) -> Result<Vec<String>> {
        let mut names = Vec::new();
        self.globals.for_each(|name: Value, value: Value| {
            if value.as_function().is_some_and(|function| !self.builtins.contains(function)) {
                names.extend(name.as_string().map(|name| name.to_string_lossy()));
            }
            Ok(())
        })?;
        names.sort();
        Ok(names)
    }
}

/// The prelude, compiled once and stripped of its lines, so that errors name the script's.
fn prelude(lua: &Lua) -> Result<&'static [u8]> {
    static COMPILED: OnceLock<Vec<u8>> = OnceLock::new();
    if let Some(compiled) = COMPILED.get() {
        return Ok(compiled);
    }
    let function = lua.load(include_str!("prelude.lua")).into_function()?;
    Ok(COMPILED.get_or_init(|| function.dump(true)))
}

/// The functions in a table and in its tables, by their names.
fn gather(table: &Table, functions: &mut Vec<Function>) -> Result<()> {
    let mut entries = table.pairs::<String, Value>().collect::<Result<Vec<_>>>()?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    for (_, value) in entries {
        match value {
            Value::Function(function) => functions.push(function),
            Value::Table(inner) => gather(&inner, functions)?,
            _ => {}
        }
    }
    Ok(())
}
