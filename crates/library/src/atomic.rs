//! Writes a file so that it is either whole or as it was, and notices when another program has.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use tempfile::TempPath;

/// Another program that holds a file is asked this often, with this pause: two seconds in all.
const TRIES: usize = 100;
const PAUSE: Duration = Duration::from_millis(20);

const TEMPORARY: &str = ".gripwright-";
const RANDOM_LETTERS: usize = 6;
/// Where files cannot be locked, a temporary one that is this old has no writer.
const ABANDONED: Duration = Duration::from_secs(3600);

/// Writes beside the file, then renames over it. A link is written through, and missing folders are
/// made.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = Target::of(path)?;
    target.clear_leftovers();
    target.stage(bytes)?.replace(&target.path)
}

/// A file that may be replaced, or made.
pub(crate) struct Target {
    /// Where any links lead.
    pub path: PathBuf,
    existing: Option<Metadata>,
}

impl Target {
    pub fn of(path: &Path) -> io::Result<Self> {
        let path = followed(path)?;
        let existing = fs::metadata(&path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not a regular file"));
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "the file is read-only"));
        }
        Ok(Self { path, existing })
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Puts `bytes` on the disk beside the file, with its owner and permissions.
    pub fn stage(&self, bytes: &[u8]) -> io::Result<Staged> {
        let write = || {
            // A write past this limit would end the process, with no word of why.
            #[cfg(unix)]
            if rustix::process::getrlimit(rustix::process::Resource::Fsize)
                .current
                .is_some_and(|max| bytes.len() as u64 > max)
            {
                return Err(ErrorKind::FileTooLarge.into());
            }
            fs::create_dir_all(self.folder())?;
            let (mut file, path) = self.temporary_file()?;
            if let Some(existing) = &self.existing {
                copy_permissions(&file, existing);
            }
            file.write_all(bytes)?;
            file.sync_all()?;
            Ok(Staged { path, _lock: file })
        };
        write().map_err(in_plain_words)
    }

    /// It is locked for as long as it is open, which tells it from one that a killed save left.
    fn temporary_file(&self) -> io::Result<(File, TempPath)> {
        loop {
            // Created plainly, so that a new file gets the usual permissions and not a temporary
            // file's.
            let (file, path) = tempfile::Builder::new()
                .prefix(TEMPORARY)
                .rand_bytes(RANDOM_LETTERS)
                .make_in(self.folder(), |path| File::create_new(path))?
                .into_parts();
            // Another save may have cleared it before it was locked.
            if file.lock().is_err() || path.exists() {
                return Ok((file, path));
            }
        }
    }

    /// Removes the temporary files that killed saves have left in the folder.
    pub fn clear_leftovers(&self) {
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let letters =
                name.to_str().and_then(|name| name.strip_prefix(TEMPORARY)).unwrap_or_default();
            let is_temporary = letters.len() == RANDOM_LETTERS
                && letters.bytes().all(|byte| byte.is_ascii_alphanumeric());
            if !is_temporary || !entry.file_type().is_ok_and(|kind| kind.is_file()) {
                continue;
            }
            let Ok(file) = File::open(entry.path()) else { continue };
            let age =
                || file.metadata().and_then(|metadata| metadata.modified()).ok()?.elapsed().ok();
            let is_abandoned = match file.try_lock() {
                Ok(()) => true,
                Err(fs::TryLockError::WouldBlock) => false,
                Err(fs::TryLockError::Error(_)) => age().is_some_and(|age| age > ABANDONED),
            };
            if is_abandoned {
                fs::remove_file(entry.path()).ok();
            }
        }
    }

    /// Keeps other Gripwrights from replacing the file until the result is dropped. Where there are
    /// no locks, or one is never let go, saving must still work.
    pub fn lock(&self) -> Option<File> {
        for _ in 0..TRIES {
            match try_lock(self.folder()) {
                Err(error) if is_held(&error) => thread::sleep(PAUSE),
                outcome => return outcome.ok(),
            }
        }
        None
    }
}

/// Whole contents under a temporary name. They are removed when this is dropped.
pub(crate) struct Staged {
    path: TempPath,
    _lock: File,
}

/// On Windows a virus scanner, an indexer or an engine holds a file for a moment, so this tries again.
pub fn rename_with_retries(from: &Path, to: &Path) -> io::Result<()> {
    let mut tries = 1..TRIES;
    while let Err(error) = fs::rename(from, to) {
        if !is_held(&error) {
            return Err(in_plain_words(error));
        }
        if tries.next().is_none() {
            let cause = "another program has the file open, or you may not replace it";
            return Err(io::Error::new(error.kind(), cause));
        }
        thread::sleep(PAUSE);
    }
    Ok(())
}

impl Staged {
    pub fn replace(mut self, path: &Path) -> io::Result<()> {
        // On Windows a lock keeps others from reading, so it must not outlast the temporary name.
        #[cfg(windows)]
        self._lock.unlock().ok();
        rename_with_retries(&self.path, path)?;
        self.path.disable_cleanup(true);
        // So that the new name outlasts a power cut. Not every system can open a folder.
        path.parent().and_then(|folder| File::open(folder).ok()?.sync_all().ok());
        Ok(())
    }
}

/// The absolute path that a link leads to, even if nothing is there yet.
pub(crate) fn followed(path: &Path) -> io::Result<PathBuf> {
    const MAX_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        match (dunce::canonicalize(&path), fs::read_link(&path)) {
            (Ok(real), _) => return Ok(real),
            (_, Ok(next)) => path = path.parent().unwrap_or(&path).join(next),
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

/// Copies the owner and permissions, as far as the system allows: a memory stick or a share may have
/// none.
fn copy_permissions(file: &File, existing: &Metadata) {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        fchown(file, None, Some(existing.gid())).ok();
        fchown(file, Some(existing.uid()), None).ok();
    }
    file.set_permissions(existing.permissions()).ok();
}

#[cfg(not(windows))]
fn try_lock(folder: &Path) -> io::Result<File> {
    let folder = File::open(folder)?;
    folder.try_lock()?;
    Ok(folder)
}

/// Windows cannot lock a folder, but it removes this file when its holder ends, even by a kill.
#[cfg(windows)]
fn try_lock(folder: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    let mut options = File::options();
    options.write(true).create(true).truncate(false).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    options.open(folder.join(".gripwright-lock"))
}

fn is_held(error: &io::Error) -> bool {
    // Access denied, a sharing violation and a lock violation.
    error.kind() == ErrorKind::WouldBlock
        || cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33))
}

fn in_plain_words(error: io::Error) -> io::Error {
    let cause = match error.kind() {
        ErrorKind::StorageFull => "the disk is full",
        ErrorKind::QuotaExceeded => "your share of the disk is full",
        ErrorKind::FileTooLarge => "it would be larger than a file may be here",
        ErrorKind::ReadOnlyFilesystem => "the disk is read-only",
        ErrorKind::PermissionDenied => "the folder is read-only, or you may not write in it",
        _ => return error,
    };
    io::Error::new(error.kind(), cause)
}

/// When a file was last written, and its length. It changes when the file does.
pub type FileStamp = (std::time::SystemTime, u64);

/// `None` if there is no such file.
pub fn stamp(file: &Path) -> Option<FileStamp> {
    fs::metadata(file).ok().and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())))
}
