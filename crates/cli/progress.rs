//! Work on every core, with a count on the terminal.

use std::{
    io::{IsTerminal, Write, stderr},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    time::{Duration, Instant},
};

use gripwright_fit::parallel;

/// Work that is all in the cache ends before anything is shown.
const DELAY: Duration = Duration::from_millis(300);

/// `job` of every item, in the items' order.
pub fn map<T: Sync, R: Send>(label: &str, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let start = Instant::now();
    let done = AtomicUsize::new(0);
    let is_shown = || start.elapsed() > DELAY && stderr().is_terminal();
    let line = |done: usize| format!("{label}: {done} of {}", items.len());
    let results = parallel::map_on_all_cores(items, |item| {
        let result = job(item);
        let done = done.fetch_add(1, Relaxed) + 1;
        if is_shown() {
            write!(stderr(), "{}\r", line(done)).ok();
        }
        result
    });
    if is_shown() {
        write!(stderr(), "{:1$}\r", "", line(items.len()).len()).ok();
    }
    results
}
