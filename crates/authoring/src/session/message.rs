//! How a session's other threads reach it.

use std::sync::{Arc, mpsc};

/// Called after each message, so that a client which sleeps polls the session.
pub(super) type Waker = Arc<dyn Fn() + Send + Sync>;

pub(super) struct Sender<M> {
    pub channel: mpsc::Sender<M>,
    pub waker: Waker,
}

impl<M> Clone for Sender<M> {
    fn clone(&self) -> Self {
        Self { channel: self.channel.clone(), waker: self.waker.clone() }
    }
}

impl<M: Send + 'static> Sender<M> {
    pub fn send(&self, message: M) {
        if self.channel.send(message).is_ok() {
            (self.waker)();
        }
    }

    /// Runs `work` on a thread of its own, and sends its result.
    pub fn spawn(&self, work: impl FnOnce() -> M + Send + 'static) {
        let sender = self.clone();
        std::thread::spawn(move || sender.send(work()));
    }
}
