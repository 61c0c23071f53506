//! Takes on disk. Every error here names its file.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError, mpsc},
    thread::{self, JoinHandle},
};

use gripwright_model::{limits::TAKE_BYTES, read_bytes};
use gripwright_sync::{Sample, Take, TakeError, TakeWriter, internal::TakeEvent};

use crate::Stage;

pub const TAKE_EXTENSION: &str = "griptake";

/// By its name, or else by how it begins.
pub fn is_take(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(TAKE_EXTENSION))
        || begins_as_take(path)
}

fn begins_as_take(path: &Path) -> bool {
    let mut start = Vec::new();
    path.is_file()
        && File::open(path).and_then(|file| file.take(12).read_to_end(&mut start)).is_ok()
        && Take::from_bytes(start).err() != Some(TakeError::NotATake)
}

/// The take, and a warning if only part of it could be read.
pub fn open_take(path: &Path) -> Result<(Take, Option<String>), String> {
    let name = path.display();
    let bytes =
        read_bytes(path, TAKE_BYTES).map_err(|error| format!("{name}: cannot read it: {error}"))?;
    let take = Take::from_bytes(bytes).map_err(|error| format!("{name}: {error}"))?;
    let frames = take.frames();
    let unread = take.unread_bytes();
    let warning =
        format!("{name} is cut short or damaged after frame {frames}: {unread} bytes are left out");
    Ok((take, (unread > 0).then_some(warning)))
}

struct Running {
    sender: mpsc::Sender<(Vec<TakeEvent>, Sample)>,
    thread: JoinHandle<io::Result<usize>>,
    /// The stage's, as it was last noted.
    revision: u64,
    seconds: f64,
}

/// Writes each frame to disk as it comes, on a thread of its own so that a slow disk drops none.
pub struct Recorder {
    path: PathBuf,
    running: Mutex<Option<Running>>,
}

impl Recorder {
    /// An earlier take at `path` is replaced, but not before there is a frame. No other file is.
    pub fn create(path: &Path) -> Result<Self, String> {
        let before = fs::metadata(path).ok();
        let name = path.display();
        if before.as_ref().is_some_and(|metadata| metadata.is_file() && metadata.len() > 0)
            && !begins_as_take(path)
        {
            return Err(format!("{name}: it exists and is not a take, so it is left alone"));
        }
        let cannot = |error| format!("{name}: cannot write it: {error}");
        let file =
            File::options().write(true).create(true).truncate(false).open(path).map_err(cannot)?;
        let (sender, frames) = mpsc::channel();
        let owned_path = path.to_owned();
        let work = move || {
            let count = write(file, &frames)?;
            if count == 0 && before.is_none() {
                fs::remove_file(owned_path)?;
            }
            Ok(count)
        };
        let thread = thread::Builder::new().name("recorder".into()).spawn(work).map_err(cannot)?;
        let running = Running { sender, thread, revision: 0, seconds: 0.0 };
        Ok(Self { path: path.into(), running: Mutex::new(Some(running)) })
    }

    fn running(&self) -> MutexGuard<'_, Option<Running>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn add(&self, stage: &Stage, sample: &Sample) {
        if let Some(running) = &mut *self.running() {
            running.sender.send((stage.notes_since(&mut running.revision), *sample)).ok();
            running.seconds += f64::from(sample.seconds);
        }
    }

    pub fn seconds(&self) -> f64 {
        self.running().as_ref().map_or(0.0, |running| running.seconds)
    }

    /// Whether the disk has failed. [`finish`](Self::finish) says how.
    pub fn has_failed(&self) -> bool {
        self.running().as_ref().is_some_and(|running| running.thread.is_finished())
    }

    /// Waits for the disk, and gives the number of frames.
    pub fn finish(&self) -> Result<usize, String> {
        let Some(Running { sender, thread, .. }) = self.running().take() else { return Ok(0) };
        drop(sender);
        let written = thread.join().unwrap_or_else(|_| Err(io::ErrorKind::Other.into()));
        let name = self.path.display();
        written.map_err(|error| format!("{name}: the recording stopped early: {error}"))
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.finish().ok();
    }
}

fn write(file: File, frames: &mpsc::Receiver<(Vec<TakeEvent>, Sample)>) -> io::Result<usize> {
    let Ok(first) = frames.recv() else { return Ok(0) };
    if file.metadata()?.len() > 0 {
        file.set_len(0)?;
    }
    let mut writer = TakeWriter::new(file)?;
    let mut count = 0;
    for (notes, sample) in [first].into_iter().chain(frames) {
        notes.iter().try_for_each(|note| writer.write_note(note))?;
        writer.write(&sample)?;
        count += 1;
    }
    Ok(count)
}
