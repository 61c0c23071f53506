//! Work that runs off the UI thread.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
};

use crate::Editor;

/// What a thread wants done once it is the editor's turn.
pub type Finish = Box<dyn FnOnce(&mut Editor) + Send>;

pub fn finish(then: impl FnOnce(&mut Editor) + Send + 'static) -> Finish {
    Box::new(then)
}

/// Lets any thread reach the editor.
#[derive(Clone)]
pub struct JobSender {
    sender: mpsc::Sender<Finish>,
    ctx: egui::Context,
}

impl JobSender {
    pub fn new(ctx: &egui::Context) -> (Self, mpsc::Receiver<Finish>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, ctx: ctx.clone() }, receiver)
    }

    pub fn send(&self, then: Finish) {
        if self.sender.send(then).is_ok() {
            self.ctx.request_repaint();
        }
    }

    /// Runs `work` on a thread of its own, while the author goes on editing.
    pub fn spawn(&self, work: impl FnOnce() -> Finish + Send + 'static) {
        let job_sender = self.clone();
        std::thread::spawn(move || job_sender.send(work()));
    }
}

/// Long work that the author waits for. The library cannot be edited meanwhile.
pub struct Job {
    pub label: &'static str,
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Job {
    /// Goes through `items`, showing progress, until the job is cancelled.
    pub fn through<'a, T>(&'a self, items: &'a [T]) -> impl Iterator<Item = &'a T> {
        self.total.store(items.len(), Relaxed);
        items.iter().enumerate().take_while(|_| !self.cancelled.load(Relaxed)).map(
            |(index, item)| {
                self.done.store(index, Relaxed);
                item
            },
        )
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
            let result = (!self.cancelled.load(Relaxed)).then(|| work(item));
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

impl Editor {
    /// Starts a job, unless one is running.
    pub(crate) fn start_job(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Job) -> Finish + Send + 'static,
    ) {
        if self.is_waiting() {
            return;
        }
        let job = Arc::new(Job { label, done: 0.into(), total: 0.into(), cancelled: false.into() });
        self.job = Some(job.clone());
        self.job_sender.spawn(move || {
            let outcome = catch_unwind(AssertUnwindSafe(|| work(&job)));
            finish(move |editor| {
                if editor.job.take_if(|current| Arc::ptr_eq(current, &job)).is_some() {
                    match outcome {
                        Ok(then) => then(editor),
                        Err(_) => editor.show_error(format!(
                            "{label} stopped on a fault in Gripwright. The library is unchanged."
                        )),
                    }
                    editor.history.end_step();
                }
            })
        });
    }

    /// Whether a job is in the way, in which case the author is told so.
    pub(crate) fn is_waiting(&mut self) -> bool {
        let label = self.job.as_ref().map(|job| job.label);
        label
            .inspect(|label| self.set_status(format!("{label}: wait for it, or cancel it.")))
            .is_some()
    }

    /// Drops the job's result. Its thread ends at its next step.
    pub(crate) fn cancel_job(&mut self) {
        if let Some(job) = self.job.take() {
            job.cancelled.store(true, Relaxed);
            self.set_status("Cancelled.");
        }
    }
}
