//! Reads a model's file, and finds the files that it refers to.

use std::{
    cell::RefCell,
    fs, io,
    path::{Path, PathBuf},
};

use percent_encoding::percent_decode_str;

use crate::{
    Blob, Cause,
    limits::{Limit, MODEL_BYTES, Tally},
};

/// How many of a file's first bytes are looked at before the rest is read.
pub(crate) const START: usize = 256;

/// Refuses pipes and devices, which could block or never end, and what `allow` does, given the
/// file's length and its first bytes.
pub(crate) fn open_regular_file(
    path: &Path,
    allow: impl FnOnce(usize, &[u8]) -> Result<(), Limit>,
) -> Result<Blob, Cause> {
    let not_regular = || Cause::Io("that is not a regular file".into());
    // On Windows, even asking for a device's metadata opens it.
    if cfg!(windows) && names_a_device(&path.to_string_lossy()) {
        return Err(not_regular());
    }
    let metadata = fs::metadata(path).map_err(describe)?;
    if metadata.is_dir() {
        return Err(Cause::Io("that is a folder".into()));
    }
    if !metadata.is_file() {
        return Err(not_regular());
    }
    // Some of a kernel's files pass for regular and empty, and yet never end.
    let file = Blob::of_file(path, &metadata)?;
    allow(file.len(), &file.at_most(0, START).read()?)?;
    Ok(file)
}

pub(crate) fn describe(error: io::Error) -> Cause {
    Cause::Io(match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".to_owned(),
        _ => error.to_string(),
    })
}

/// Whether Windows takes a path's last part for a device, as it does in any folder and with any
/// extension.
fn names_a_device(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    let stem = name.split(['.', ':']).next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    matches!(&*stem, "CON" | "PRN" | "AUX" | "NUL" | "CONIN$" | "CONOUT$")
        || port.is_some_and(|port| port.chars().count() == 1 && port.starts_with(char::is_numeric))
}

/// The file at an absolute path of this machine's. Windows would log in to a network path's server.
pub(crate) fn local_file(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(path)).filter(|it| is_local(path) && it.is_absolute() && it.is_file())
}

fn is_local(path: &str) -> bool {
    !matches!(path.as_bytes(), [b'/' | b'\\', b'/' | b'\\' | b'?', ..]) && !names_a_device(path)
}

/// The files of one model.
pub(crate) struct Sources {
    /// Each that was asked for, found or not.
    pub asked: RefCell<Vec<PathBuf>>,
    bytes: Tally,
    /// Those that are kept open until the model is read.
    opened: RefCell<Vec<Blob>>,
}

impl Default for Sources {
    fn default() -> Self {
        Self {
            asked: RefCell::default(),
            bytes: Tally::new(MODEL_BYTES),
            opened: RefCell::default(),
        }
    }
}

impl Drop for Sources {
    fn drop(&mut self) {
        self.opened.get_mut().iter().for_each(Blob::close);
    }
}

/// Where a file's references lead from. It notes each file that is asked for.
#[derive(Clone, Copy)]
pub(crate) struct Folder<'a> {
    path: &'a Path,
    sources: &'a Sources,
}

impl<'a> Folder<'a> {
    pub fn of(file: &'a Path, sources: &'a Sources) -> Self {
        let parent = file.parent().filter(|parent| !parent.as_os_str().is_empty());
        Self { path: parent.unwrap_or(Path::new(".")), sources }
    }

    /// The folder of a file that was found from this one.
    pub fn beside(self, file: &'a Path) -> Self {
        Self::of(file, self.sources)
    }

    /// Opens a file, which counts towards the model's size.
    pub fn open(self, path: &Path) -> Result<Blob, Cause> {
        self.open_within(path, MODEL_BYTES)
    }

    pub fn open_within(self, path: &Path, limit: Limit) -> Result<Blob, Cause> {
        self.open_if(path, |length, _| limit.check(length))
    }

    /// `allow` is as for [`open_regular_file`].
    pub fn open_if(
        self,
        path: &Path,
        allow: impl FnOnce(usize, &[u8]) -> Result<(), Limit>,
    ) -> Result<Blob, Cause> {
        /// A model may have more textures than a process may have open files.
        const MAX_OPEN: usize = 8;
        let file = open_regular_file(path, |length, start| {
            allow(length, start).and_then(|()| self.sources.bytes.add(length))
        })?;
        let mut opened = self.sources.opened.borrow_mut();
        if opened.len() < MAX_OPEN {
            opened.push(file.clone())
        } else {
            file.close()
        }
        Ok(file)
    }

    /// Finds the file that a URI means. An absolute path is from its author's machine, so only its
    /// file name is used. No system finds what would be a device on Windows.
    pub fn locate(self, uri: &str) -> Option<PathBuf> {
        let decoded = percent_decode_str(uri).decode_utf8_lossy();
        if [&*decoded, uri].into_iter().flat_map(parts).any(names_a_device) {
            return None;
        }
        let found = [&*decoded, uri].into_iter().find_map(|spelling| {
            parts(spelling)
                .iter()
                .try_fold(self.path.to_path_buf(), |folder, part| child(&folder, part))
        });
        let expected = || {
            self.path.join(
                parts(&decoded).iter().filter(|part| !part.contains(':')).collect::<PathBuf>(),
            )
        };
        self.sources.asked.borrow_mut().push(found.clone().unwrap_or_else(expected));
        found
    }
}

fn parts(uri: &str) -> Vec<&str> {
    let mut parts: Vec<&str> = uri.split(['/', '\\']).collect();
    if parts[0].is_empty() || uri.contains(':') {
        parts.drain(..parts.len() - 1);
    }
    parts
}

/// Files made on Windows or macOS often get a name's case wrong.
fn child(folder: &Path, name: &str) -> Option<PathBuf> {
    // On Windows, joining a name with a drive letter would leave the folder.
    if cfg!(windows) && name.contains(':') {
        return None;
    }
    Some(folder.join(name)).filter(|exact| exact.exists()).or_else(|| {
        let entries = folder.read_dir().ok()?.flatten();
        entries.filter(|e| e.file_name().eq_ignore_ascii_case(name)).map(|e| e.path()).min()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn network_paths_and_windows_devices_are_not_local() {
        let remote = [r"\\server\a.png", "//server/a.png", r"/\server\a.png", r"\\?\UNC\s\a.png"];
        let devices = [r"\\.\pipe\a", r"\??\C:\a.png", r"C:\a\con", "C:/Nul .png", r"C:\COM¹:"];
        assert!(remote.into_iter().chain(devices).all(|path| !is_local(path)));
        assert!([r"C:\art\console.png", "/art/com10.png", "/a.con"].into_iter().all(is_local));
    }
}
