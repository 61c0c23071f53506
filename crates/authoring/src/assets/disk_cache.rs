//! Results that are slow to work out, kept between runs in the user's cache folder.
//!
//! Each is a file that is named by a hash of all that it depends on and of the program's build, and
//! that starts with a checksum. A file that is missing or damaged only means that the work is done
//! again, so every error here is passed over.

use std::{
    fmt::{self, Debug, Write as _},
    fs::{self, File},
    io::{Read, Write as _},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

/// There are 256 subfolders, so the cache takes at most 256 MiB.
const MAX_FOLDER_BYTES: u64 = 1 << 20;
/// What the smallest file takes on a disk.
const BLOCK_BYTES: u64 = 4096;
/// An entry that is used is marked as new at most this often.
const REFRESH_INTERVAL: Duration = Duration::from_secs(24 * 3600);

#[derive(Clone, Debug)]
pub struct Cache {
    folder: PathBuf,
    build: FileIdentity,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Key(u128);

/// What changes whenever a file is written, even by a program that puts its time back.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct FileIdentity {
    length: u64,
    pub modified: SystemTime,
    /// On Unix, its inode and when that last changed. Elsewhere, when it was made.
    system: [u64; 3],
}

impl FileIdentity {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = fs::metadata(path).ok()?;
        #[cfg(unix)]
        let system = {
            use std::os::unix::fs::MetadataExt;
            [metadata.ino(), metadata.ctime() as u64, metadata.ctime_nsec() as u64]
        };
        #[cfg(not(unix))]
        let system = {
            let made = metadata
                .created()
                .ok()
                .and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
            [0, made.unwrap_or_default().as_secs(), made.unwrap_or_default().subsec_nanos().into()]
        };
        Some(Self { length: metadata.len(), modified: metadata.modified().ok()?, system })
    }
}

struct Hasher(Xxh3Default);

impl fmt::Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}

impl Cache {
    /// `None` if the running program cannot be told from another build.
    pub fn in_folder(folder: PathBuf) -> Option<Self> {
        Some(Self { folder, build: FileIdentity::of(&std::env::current_exe().ok()?)? })
    }

    /// A derived `Debug` prints every field exactly, so no field that is added can be forgotten here.
    pub(crate) fn key(&self, basis: &impl Debug) -> Key {
        let mut hasher = Hasher(Xxh3Default::new());
        write!(hasher, "{:?} {basis:?}", self.build).ok();
        Key(hasher.0.digest128())
    }

    fn path(&self, Key(key): Key) -> PathBuf {
        let name = format!("{key:032x}");
        self.folder.join(&name[..2]).join(name)
    }

    pub(crate) fn get<T: DeserializeOwned>(&self, key: Key) -> Option<T> {
        let path = self.path(key);
        let metadata = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        let mut bytes = Vec::with_capacity(metadata.len().min(MAX_FOLDER_BYTES) as usize + 1);
        File::open(&path).ok()?.take(MAX_FOLDER_BYTES).read_to_end(&mut bytes).ok()?;
        let (_, json) =
            bytes.split_first_chunk::<16>().filter(|(sum, json)| **sum == checksum(key, json))?;
        if metadata.modified().ok()?.elapsed().is_ok_and(|age| age > REFRESH_INTERVAL) {
            File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()))
                .ok();
        }
        serde_json::from_slice(json).ok()
    }

    /// A value that would not be read back as it is, such as one with a NaN, is not kept.
    pub(crate) fn put<T: Serialize + DeserializeOwned + PartialEq>(
        &self,
        key: Key,
        value: &T,
    ) -> Option<()> {
        let json = serde_json::to_vec(value).ok()?;
        serde_json::from_slice::<T>(&json).ok().filter(|read| read == value)?;
        let path = self.path(key);
        let folder = path.parent()?;
        fs::create_dir_all(folder).ok()?;
        let mut file = tempfile::Builder::new().prefix("new-").tempfile_in(folder).ok()?;
        file.write_all(&[&checksum(key, &json)[..], &json].concat()).ok()?;
        file.persist(&path).ok()?;
        trim(folder)
    }
}

fn checksum(Key(key): Key, json: &[u8]) -> [u8; 16] {
    (xxh3_128(json) ^ key).to_le_bytes()
}

/// Removes a subfolder's oldest entries until it is within its share.
fn trim(folder: &Path) -> Option<()> {
    let entries = fs::read_dir(folder).ok()?.flatten().filter_map(|entry| {
        let name = entry.file_name().into_string().ok()?;
        let is_entry = name.len() == 32 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let metadata = entry.metadata().ok().filter(|_| is_entry || name.starts_with("new-"))?;
        Some((
            metadata.modified().ok()?,
            metadata.len().next_multiple_of(BLOCK_BYTES),
            entry.path(),
        ))
    });
    let mut entries: Vec<_> = entries.collect();
    entries.sort();
    let mut total = 0;
    for (_, bytes, path) in entries.into_iter().rev() {
        total += bytes;
        if total > MAX_FOLDER_BYTES {
            fs::remove_file(path).ok();
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subfolder_keeps_only_its_share_and_an_entry_serves_only_its_own_key() {
        let folder = tempfile::tempdir().unwrap();
        let cache = Cache::in_folder(folder.path().into()).unwrap();
        for number in 0..300 {
            cache.put(Key(number), &(number as u32)).unwrap();
        }
        assert_eq!(fs::read_dir(folder.path().join("00")).unwrap().count(), 256);
        assert_eq!(cache.get(Key(299)), Some(299));
        fs::copy(cache.path(Key(299)), cache.path(Key(298))).unwrap();
        assert_eq!(cache.get::<u32>(Key(298)), None);
    }
}
