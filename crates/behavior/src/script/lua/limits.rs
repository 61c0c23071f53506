//! How much a script may use, and on which line it went wrong.

use std::time::{Duration, Instant};

use mlua::{Error, HookTriggers, Lua, Result, Value, VmState, debug::DebugEvent};

use super::clock::thread_time;
use crate::{ScriptError, script::Script};

pub const MAX_BYTES: usize = 4 << 20;
pub const LONGEST_SOURCE: usize = 256 << 10;
/// In one step, or in the top level.
const MAX_INSTRUCTIONS: u32 = 100_000;
/// Instructions are counted so many at a time.
const TICK: u32 = 100;
/// One instruction can copy or compare megabytes. So ticks that take longer than the first of these
/// are timed too, and may add up to the second.
const SLOW_TICK: Duration = Duration::from_micros(250);
const MAX_SLOW_TIME: Duration = Duration::from_millis(100);
/// Garbage is left until there are at least so many bytes of it.
const MIN_GARBAGE: usize = 64 << 10;
const LONGEST_MESSAGE: usize = 400;

/// Lua starts a message with this name and the line.
pub const CHUNK: &str = "script";
const OUT_OF_MEMORY: &str = "not enough memory";

struct Meter {
    instructions: u32,
    last_tick: Instant,
    /// The longest tick does not count, since the whole program may have been paused in it.
    slow: Duration,
    longest: Duration,
    /// The thread's own time at the end of the first slow tick, and since then. It is read only after
    /// slow ticks, as that takes a system call.
    worked: Option<[Duration; 2]>,
    /// How many bytes in use call for the next collection.
    collect_at: usize,
    /// The script's line that ran last.
    line: Option<u32>,
}

impl Meter {
    fn new(used_bytes: usize) -> Self {
        Self {
            instructions: 0,
            last_tick: Instant::now(),
            slow: Duration::ZERO,
            longest: Duration::ZERO,
            worked: None,
            collect_at: used_bytes + MIN_GARBAGE,
            line: None,
        }
    }

    fn tick(&mut self) {
        let now = Instant::now();
        let took = now - std::mem::replace(&mut self.last_tick, now);
        if took > SLOW_TICK {
            self.count_slow(took, thread_time());
        }
        self.instructions += TICK;
    }

    fn count_slow(&mut self, took: Duration, thread_time: Option<Duration>) {
        self.slow += took.min(self.longest);
        self.longest = took.max(self.longest);
        self.worked = thread_time.map(|now| {
            let first = self.worked.map_or(now, |[first, _]| first);
            [first, now.saturating_sub(first)]
        });
    }

    /// Vectors have finalisers, so each takes two collections to free. Lua paces itself as if those
    /// between the two were in use, and would in time fill any limit with them.
    fn collect(&mut self, lua: &Lua) -> Result<()> {
        if lua.used_memory() > self.collect_at {
            lua.gc_collect()?;
            lua.gc_collect()?;
            let used = lua.used_memory();
            let room = used.min(MAX_BYTES.saturating_sub(used)) / 2;
            self.collect_at = used + room.max(MIN_GARBAGE);
        }
        Ok(())
    }

    fn check(&self) -> Result<()> {
        let excess = if self.instructions > MAX_INSTRUCTIONS {
            format!("{MAX_INSTRUCTIONS} instructions")
        } else if self.slow > MAX_SLOW_TIME
            && self.worked.is_none_or(|[_, since]| since > MAX_SLOW_TIME)
        {
            format!("{} ms", MAX_SLOW_TIME.as_millis())
        } else {
            return Ok(());
        };
        Err(Error::runtime(format!("the script ran for too long: over {excess} in one step")))
    }
}

/// Lua tells no handler where it ran out of memory, so every line is noted as it starts.
pub fn watch(lua: &Lua) -> Result<()> {
    lua.set_app_data(Meter::new(lua.used_memory()));
    let triggers = HookTriggers::new().every_line().every_nth_instruction(TICK);
    lua.set_global_hook(triggers, |lua, debug| {
        if let Some(mut meter) = lua.app_data_mut::<Meter>() {
            if debug.event() == DebugEvent::Count {
                meter.collect(lua)?;
                meter.tick();
                meter.check()?;
            } else if let Some(line) = debug.current_line() {
                meter.line = Some(line as u32);
            }
        }
        Ok(VmState::Continue)
    })
}

pub fn renew(lua: &Lua) {
    if let Some(mut meter) = lua.app_data_mut::<Meter>() {
        (meter.instructions, meter.slow, meter.longest, meter.worked) = Default::default();
        meter.last_tick = Instant::now();
    }
}

pub fn last_line(lua: &Lua) -> Option<u32> {
    lua.app_data_ref::<Meter>()?.line
}

/// The message handler. It notes the innermost line of the script's own: the prelude has no lines.
pub fn note_line(lua: &Lua, error: Value) -> Result<Value> {
    let line = (0..16).find_map(|level| lua.inspect_stack(level, |frame| frame.current_line())?);
    if let Some((line, mut meter)) = line.zip(lua.app_data_mut::<Meter>()) {
        meter.line = Some(line as u32);
    }
    Ok(error)
}

/// The result of `pcall` for an error. An error from a limit cannot be caught.
pub fn caught(lua: &Lua, error: Value) -> Result<Value> {
    lua.app_data_ref::<Meter>().map_or(Ok(()), |meter| meter.check())?;
    let error = match error {
        Value::Error(error) => Value::String(lua.create_string(describe(&error))?),
        error => error,
    };
    match error.as_string() {
        Some(text) if *text == OUT_OF_MEMORY => Err(Error::runtime(OUT_OF_MEMORY)),
        _ => Ok(error),
    }
}

/// An error's text, with no traceback.
pub fn describe(error: &Error) -> String {
    match error {
        Error::CallbackError { cause, .. } => describe(cause),
        Error::BadArgument { pos, cause, .. } => {
            format!("bad argument #{pos} ({})", describe(cause))
        }
        Error::FromLuaConversionError { from, to, .. } => {
            let is_number = ["f32", "f64", "i64", "usize"].contains(&to.as_str());
            let wanted = if is_number { "number".into() } else { to.to_lowercase() };
            format!("{wanted} expected, got {from}")
        }
        Error::MemoryError(_) => OUT_OF_MEMORY.into(),
        Error::RuntimeError(message) | Error::SyntaxError { message, .. } => {
            message.split("\nstack traceback:").next().unwrap_or_default().into()
        }
        other => other.to_string(),
    }
}

/// The text of what a script threw. Nothing of the script's runs to make it.
pub fn describe_thrown(thrown: &Value) -> String {
    match thrown {
        Value::Error(error) => describe(error),
        Value::String(text) => text.to_string_lossy(),
        Value::Integer(number) => number.to_string(),
        Value::Number(number) => number.to_string(),
        other => format!("the script threw a {} value", other.type_name()),
    }
}

/// Takes the line from the start of a message that has one.
pub fn located(script: &Script, message: &str, line: Option<u32>) -> ScriptError {
    let (line, message) = match message.splitn(3, ':').collect::<Vec<_>>()[..] {
        [CHUNK | "?", number, rest] => (number.parse().ok().or(line), rest.trim_start()),
        _ => (line, message),
    };
    let message = match message {
        OUT_OF_MEMORY => format!("the script needs too much memory: over {} MiB", MAX_BYTES >> 20),
        _ => one_line(message),
    };
    ScriptError::new(Some(script), line, message)
}

/// A stranger's text, short and harmless in a terminal.
pub fn one_line(text: &str) -> String {
    text.chars()
        .take(LONGEST_MESSAGE)
        .map(|letter| if letter.is_control() { ' ' } else { letter })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn time_that_other_programs_had_does_not_count() {
        let stops = |worked_ms: Option<u64>| {
            let mut meter = Meter::new(0);
            for tick in 0..10 {
                let thread_time =
                    worked_ms.map(|worked| Duration::from_millis(5000 + worked * tick));
                meter.count_slow(Duration::from_millis(40), thread_time);
            }
            meter.check().is_err()
        };
        assert_eq!([Some(1), Some(40), None].map(stops), [false, true, true]);
    }
}
