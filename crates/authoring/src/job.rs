//! The progress of long work.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Long work that the author waits for. The library cannot be edited meanwhile.
pub struct Job {
    pub label: &'static str,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Job {
    pub(crate) fn new(label: &'static str) -> Self {
        Self { label, done: 0.into(), total: 0.into(), cancelled: false.into() }
    }

    /// Its thread ends at its next step.
    pub(crate) fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// Goes through `items`, showing progress, until the job is cancelled.
    pub fn through<'a, T>(&'a self, items: &'a [T]) -> impl Iterator<Item = &'a T> {
        self.total.store(items.len(), Relaxed);
        items.iter().enumerate().take_while(|_| !self.is_cancelled()).map(|(index, item)| {
            self.done.store(index, Relaxed);
            item
        })
    }

    /// The same on every core. It gives the results so far if the job is cancelled.
    pub fn map_in_parallel<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        self.total.store(items.len(), Relaxed);
        self.done.store(0, Relaxed);
        let results = gripwright_fit::parallel::map_on_all_cores(items, |item| {
            let result = (!self.is_cancelled()).then(|| work(item));
            self.done.fetch_add(1, Relaxed);
            result
        });
        results.into_iter().flatten().collect()
    }

    /// How many of how many are done, if the job counts them.
    pub fn progress(&self) -> Option<(usize, usize)> {
        Some((self.done.load(Relaxed), self.total.load(Relaxed))).filter(|progress| progress.1 > 1)
    }
}
