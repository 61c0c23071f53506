//! Independent jobs on several cores, with results that do not depend on how many there are.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
/// A fit has a few dozen short jobs, so more threads cost more to start than they save.
const MAX_FIT_THREADS: usize = 4;

thread_local! {
    /// Set while this thread works for [`map_on_all_cores`], so that a nested map starts no more threads.
    static ARE_ALL_CORES_BUSY: Cell<bool> = const { Cell::new(false) };
}

pub fn cores() -> usize {
    *CORES
}

/// `job` of every item, in the items' order.
pub fn map<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_on(cores().min(MAX_FIT_THREADS), items, job)
}

/// The same for long jobs, such as whole fits.
pub fn map_on_all_cores<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    map_on(cores(), items, |item| {
        let was =
            ARE_ALL_CORES_BUSY.replace(ARE_ALL_CORES_BUSY.get() || items.len() >= 2 * cores());
        let result = job(item);
        ARE_ALL_CORES_BUSY.set(was);
        result
    })
}

fn map_on<T: Sync, R: Send>(threads: usize, items: &[T], job: impl Fn(&T) -> R + Sync) -> Vec<R> {
    if ARE_ALL_CORES_BUSY.get() {
        return items.iter().map(job).collect();
    }
    let next = AtomicUsize::new(0);
    let work = || {
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        indices.map_while(|index| Some((index, job(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // A thread that cannot start leaves its share to the others.
        let start = |_| thread::Builder::new().spawn_scoped(scope, work).ok();
        let others: Vec<_> = (1..threads.min(items.len())).filter_map(start).collect();
        let mut results = work();
        for other in others {
            results.extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
