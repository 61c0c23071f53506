//! The thread that serves a headset, as its owner sees it.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use image::RgbaImage;

use crate::session::{self, EXIT_TIMEOUT};
use crate::turn::LOADER_TURNS;
use crate::view::ViewCopies;
use crate::{Frame, FrameOutput, XrError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Connecting,
    /// The session exists but is not showing: put the headset on.
    Waiting,
    Running,
    /// Stopped by its owner, or from the runtime's own menu.
    Ended,
    Failed(XrError),
}

type Listener = Box<dyn Fn(&Status) + Send>;

struct Shared {
    status: Mutex<Status>,
    on_status: Mutex<Listener>,
    stop: AtomicBool,
    frames: AtomicU64,
    copies: ViewCopies,
}

impl Shared {
    fn report(&self, status: Status) {
        let previous = std::mem::replace(&mut *lock(&self.status), status.clone());
        if previous != status {
            lock(&self.on_status)(&status);
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A headset session on a thread of its own, with its own OpenGL context. Dropping it stops it.
pub struct Headset {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Headset {
    /// Returns at once, as [`Status::Connecting`]. On the headset's thread, `app` is then called
    /// for each frame that is shown, and `on_status` for each change of status. `Ended` and
    /// `Failed` are final: start another headset to reconnect.
    pub fn start(
        mut app: impl FnMut(&Frame) -> FrameOutput + Send + 'static,
        on_status: impl Fn(&Status) + Send + 'static,
    ) -> Self {
        Self::spawn(Box::new(on_status), move |shared| {
            let mut counted = |frame: &Frame| {
                shared.frames.fetch_add(1, Ordering::Relaxed);
                app(frame)
            };
            session::run(&mut counted, &shared.stop, &shared.copies, &|status| {
                shared.report(status)
            })
        })
    }

    fn spawn(
        on_status: Listener,
        work: impl FnOnce(&Shared) -> Result<(), XrError> + Send + 'static,
    ) -> Self {
        let status = Mutex::new(Status::Connecting);
        let shared = Arc::new(Shared {
            status,
            on_status: Mutex::new(on_status),
            stop: AtomicBool::new(false),
            frames: AtomicU64::new(0),
            copies: ViewCopies::default(),
        });
        let theirs = shared.clone();
        // Drivers compile shaders on the calling thread, with a main thread's stack in mind.
        let spawned =
            thread::Builder::new().name("headset".into()).stack_size(8 << 20).spawn(move || {
                let outcome = catch_unwind(AssertUnwindSafe(|| work(&theirs)));
                let outcome =
                    outcome.unwrap_or_else(|panic| Err(XrError::Crashed(message(&*panic))));
                theirs.report(outcome.map_or_else(Status::Failed, |()| Status::Ended));
            });
        let thread = spawned
            .map_err(|error| shared.report(Status::Failed(XrError::Crashed(error.to_string()))))
            .ok();
        Self { shared, thread }
    }

    pub fn status(&self) -> Status {
        lock(&self.shared.status).clone()
    }

    /// How many frames it has begun to show.
    pub fn frames(&self) -> u64 {
        self.shared.frames.load(Ordering::Relaxed)
    }

    /// The newest small copy of the right eye's picture. Each call has one more made, and without
    /// calls none are. Neither thread waits for a copy.
    pub fn view(&self) -> Option<Arc<RgbaImage>> {
        self.shared.copies.ask()
    }

    /// Asks the session to exit, and waits for it for three seconds at most.
    pub fn stop(self) {}
}

impl Drop for Headset {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
        let Some(thread) = self.thread.take() else { return };
        let deadline = Instant::now() + EXIT_TIMEOUT + Duration::from_secs(1);
        while !thread.is_finished() && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(5));
        }
        // A thread that a runtime holds is left behind.
        if thread.is_finished() {
            let _ = thread.join();
        } else {
            LOADER_TURNS.give_up_on(thread.thread().id());
        }
    }
}

fn message(panic: &(dyn Any + Send)) -> String {
    let text = panic
        .downcast_ref::<&str>()
        .copied()
        .or_else(|| panic.downcast_ref::<String>().map(String::as_str));
    text.unwrap_or("no reason was given").into()
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    #[test]
    fn each_change_is_reported_once_and_a_panic_becomes_a_failure() {
        let (sender, changes) = channel();
        let headset = Headset::spawn(
            Box::new(move |status| sender.send(status.clone()).unwrap()),
            |shared| {
                shared.report(Status::Running);
                shared.report(Status::Running);
                panic!("out of {}", "thumbs")
            },
        );
        let failed = Status::Failed(XrError::Crashed("out of thumbs".into()));
        assert_eq!(changes.iter().take(2).collect::<Vec<_>>(), [Status::Running, failed.clone()]);
        assert_eq!(headset.status(), failed);
    }

    #[test]
    fn stopping_returns_while_the_runtime_hangs() {
        let (release, hang) = channel::<()>();
        let headset =
            Headset::spawn(Box::new(|_| {}), move |_| hang.recv().map_err(|_| XrError::Lost));
        headset.stop();
        assert!(release.send(()).is_ok(), "the thread was still waiting");
    }
}
