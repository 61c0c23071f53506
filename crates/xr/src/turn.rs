//! Who is using the OpenXR loader, which allows a process one instance at a time.

use std::io::Write;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};
use std::time::Duration;

use crate::XrError;

pub(crate) static LOADER_TURNS: Turns = Turns::new();

#[derive(Clone, Copy, PartialEq)]
enum State {
    Free,
    InUse(ThreadId),
    /// Its user has finished, but a call into the runtime has not returned.
    Hung,
}

pub(crate) struct Turns {
    state: Mutex<State>,
    freed: Condvar,
}

/// Dropping it frees the loader.
pub(crate) struct Turn(&'static Turns);

impl Turns {
    const fn new() -> Self {
        Self { state: Mutex::new(State::Free), freed: Condvar::new() }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits up to `timeout` for an earlier user to finish.
    pub fn take(&'static self, timeout: Duration) -> Result<Turn, XrError> {
        let waited =
            self.freed.wait_timeout_while(self.state(), timeout, |state| *state != State::Free);
        let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
        match *state {
            State::InUse(_) => Err(XrError::Busy),
            State::Hung => Err(XrError::Hung),
            State::Free => {
                *state = State::InUse(thread::current().id());
                Ok(Turn(self))
            }
        }
    }

    /// Records that nobody waits any longer for the turn that `user` took, if it still has one.
    pub fn give_up_on(&self, user: ThreadId) {
        let mut state = self.state();
        if *state == State::InUse(user) {
            *state = State::Hung;
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *self.0.state() = State::Free;
        self.0.freed.notify_all();
    }
}

/// Ends the process with `code` if a call into the runtime has hung, and otherwise returns. A normal
/// exit would run the runtime's destructors, and hang in them too. Call it last in `main`.
#[expect(unsafe_code, reason = "std has no exit that skips the C library's exit handlers")]
pub fn exit_if_runtime_hangs(code: u8) {
    unsafe extern "C" {
        safe fn _exit(code: std::ffi::c_int) -> !;
    }
    if *LOADER_TURNS.state() == State::Hung {
        std::io::stdout().flush().ok();
        _exit(code.into());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_open_session_is_busy_one_that_was_given_up_is_hung_and_both_free_the_loader_in_the_end() {
        static TURNS: Turns = Turns::new();
        let refusal = || TURNS.take(Duration::ZERO).err();
        let turn = TURNS.take(Duration::ZERO).unwrap();
        assert_eq!(refusal(), Some(XrError::Busy));
        TURNS.give_up_on(thread::spawn(|| thread::current().id()).join().unwrap());
        assert_eq!(refusal(), Some(XrError::Busy), "that thread had no turn");
        TURNS.give_up_on(thread::current().id());
        assert_eq!(refusal(), Some(XrError::Hung));
        drop(turn);
        assert_eq!(refusal(), None);
    }
}
