//! Keeps a copy of unsaved work, and finds the copies that no running editor has.
//!
//! Each piece of work has a folder, and its editor holds a lock there. The system lets go of the lock
//! however the editor ends, so a folder that can be locked has been left behind.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread::{self, JoinHandle},
    time::{Duration, Instant, SystemTime},
};

use crate::{Library, LibraryError, LibraryFile, file::read, json_text, stamp, write_atomically};

/// A library like any other, but with absolute paths.
const WORK: &str = "unsaved.grips.json";
/// The [`LibraryFile`] that the work belongs in. Work that never had one has none.
const ORIGIN: &str = "origin.json";
const LOCK: &str = "lock";

/// How long edits are gathered before they are written.
const DELAY: Duration = Duration::from_secs(2);
/// A large library waits this many times as long as it took to write.
const REST: u32 = 10;

struct Slot {
    folder: PathBuf,
    lock: File,
}

impl Slot {
    fn make(within: &Path, origin: Option<&LibraryFile>) -> io::Result<Self> {
        fs::create_dir_all(within)?;
        let folder = tempfile::Builder::new().prefix("work-").tempdir_in(within)?;
        let lock = File::create(folder.path().join(LOCK))?;
        // A disk with no locks is no reason to keep no copy.
        lock.lock().ok();
        if let Some(bytes) = origin.and_then(|origin| serde_json::to_vec(origin).ok()) {
            write_atomically(&folder.path().join(ORIGIN), &bytes)?;
        }
        Ok(Self { folder: folder.keep(), lock })
    }

    /// `None` if an editor has it.
    fn claim(folder: PathBuf) -> Option<Self> {
        let lock = File::options().write(true).open(folder.join(LOCK)).ok()?;
        let is_held = matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock));
        (!is_held).then_some(Self { folder, lock })
    }

    fn write(&self, library: &Library) -> io::Result<()> {
        let text = json_text(library)?;
        // A copy that could not be recovered must never replace one that can.
        Library::parse(&text).map_err(io::Error::other)?;
        write_atomically(&self.folder.join(WORK), text.as_bytes())
    }

    fn remove(self) {
        fs::remove_file(self.folder.join(WORK)).ok();
        drop(self.lock);
        fs::remove_dir_all(self.folder).ok();
    }
}

/// Unsaved work whose editor has gone. No other editor finds it while this lasts, and dropping this
/// leaves it for later.
pub struct RecoveryFile {
    slot: Slot,
    /// Where it would have been saved, as that file was then.
    pub origin: Option<LibraryFile>,
    pub written: SystemTime,
}

impl RecoveryFile {
    pub fn library(&self) -> Result<Library, LibraryError> {
        let path = self.slot.folder.join(WORK);
        let parse = |bytes: Vec<u8>| Library::parse(&String::from_utf8_lossy(&bytes));
        let library = read(&path).and_then(|bytes| parse(bytes.unwrap_or_default()));
        library.map_err(|cause| LibraryError { path, cause })
    }

    pub fn discard(self) {
        self.slot.remove();
    }
}

enum Message {
    Keep(Arc<Library>, Option<LibraryFile>),
    Adopt(Slot),
    Discard,
}

/// A thread that writes the copy, and sleeps while nothing is edited. Dropping this writes what is
/// still waiting.
pub struct Autosave {
    folder: PathBuf,
    /// What the thread was last given.
    kept: Option<Arc<Library>>,
    thread: Option<(mpsc::Sender<Message>, JoinHandle<()>)>,
}

impl Autosave {
    /// `report` is called for the first of each run of failures.
    pub fn start(folder: PathBuf, report: impl Fn(LibraryError) + Send + 'static) -> Self {
        let (sender, messages) = mpsc::channel();
        let within = folder.clone();
        let thread = thread::spawn(move || run_writer(&within, &messages, report));
        Self { folder, kept: None, thread: Some((sender, thread)) }
    }

    fn send(&self, send: Message) {
        self.thread.iter().zip([send]).for_each(|((sender, _), send)| drop(sender.send(send)));
    }

    /// Costs nothing if `library` is the one that it was last given. `origin` must stay the same
    /// until the next [`discard`](Self::discard).
    pub fn keep(&mut self, library: &Arc<Library>, origin: Option<&LibraryFile>) {
        if self.kept.as_ref().is_none_or(|kept| !Arc::ptr_eq(kept, library)) {
            self.kept = Some(library.clone());
            self.send(Message::Keep(library.clone(), origin.cloned()));
        }
    }

    /// For when the work has been saved, or given up.
    pub fn discard(&mut self) {
        if self.kept.take().is_some() {
            self.send(Message::Discard);
        }
    }

    /// Takes over a recovery file, which holds `library`, so that there is never a moment with no copy.
    pub fn adopt(&mut self, recovery_file: RecoveryFile, library: &Arc<Library>) {
        self.discard();
        self.kept = Some(library.clone());
        self.send(Message::Adopt(recovery_file.slot));
    }

    /// The newest comes first.
    pub fn orphans(&self) -> Vec<RecoveryFile> {
        let recovery_file = |entry: io::Result<fs::DirEntry>| {
            let slot = Slot::claim(entry.ok()?.path())?;
            let (written, _) = stamp(&slot.folder.join(WORK))?;
            let origin = fs::read(slot.folder.join(ORIGIN)).unwrap_or_default();
            Some(RecoveryFile { origin: serde_json::from_slice(&origin).ok(), written, slot })
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten();
        let mut orphans: Vec<_> = entries.filter_map(recovery_file).collect();
        orphans.sort_by_key(|recovery_file| std::cmp::Reverse(recovery_file.written));
        orphans
    }
}

impl Drop for Autosave {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

fn run_writer(within: &Path, messages: &mpsc::Receiver<Message>, report: impl Fn(LibraryError)) {
    let mut slot = None::<Slot>;
    let mut delay = DELAY;
    let mut is_failing = false;
    while let Ok(first) = messages.recv() {
        let due = Instant::now() + delay;
        let mut waiting = None;
        let later = || messages.recv_timeout(due.checked_duration_since(Instant::now())?).ok();
        for send in std::iter::once(first).chain(std::iter::from_fn(later)) {
            match send {
                Message::Keep(library, origin) => waiting = Some((library, origin)),
                Message::Adopt(adopted) => slot = Some(adopted),
                Message::Discard => {
                    waiting = None;
                    if let Some(slot) = slot.take() {
                        slot.remove();
                    }
                }
            }
        }
        let Some((library, origin)) = waiting else { continue };
        let start = Instant::now();
        let file_slot = slot.take().map_or_else(|| Slot::make(within, origin.as_ref()), Ok);
        let outcome = file_slot.and_then(|claimed| slot.insert(claimed).write(&library));
        delay = DELAY.max(start.elapsed() * REST);
        let was_failing = std::mem::replace(&mut is_failing, outcome.is_err());
        if let (Err(error), false) = (outcome, was_failing) {
            report(LibraryError {
                path: within.into(),
                cause: format!("cannot autosave: {error}"),
            });
        }
    }
}
