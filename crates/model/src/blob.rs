//! Bytes that stay in their file until they are needed.

use std::{
    borrow::Cow,
    fmt,
    fs::{File, Metadata},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
    time::SystemTime,
};

use base64::{Engine, engine::general_purpose::STANDARD_NO_PAD};

use crate::{Cause, error::damaged, files::describe, memory};

/// Less than this is not worth going back to the file for.
pub(crate) const SMALL_BYTES: usize = 64 << 10;

/// A range of a file or of memory. Clones share it.
#[derive(Clone)]
pub struct Blob {
    store: Arc<Store>,
    range: Range<usize>,
}

enum Store {
    Memory(Vec<u8>),
    File {
        path: PathBuf,
        stamp: Stamp,
        /// Open while the model is being read.
        handle: Mutex<Option<File>>,
    },
    /// The bytes that this base64 text decodes to. It has no padding and no spaces.
    Base64(Blob),
}

type Stamp = (Option<SystemTime>, u64);

fn stamp(metadata: &Metadata) -> Stamp {
    (metadata.modified().ok(), metadata.len())
}

impl From<Vec<u8>> for Blob {
    fn from(bytes: Vec<u8>) -> Self {
        Self { range: 0..bytes.len(), store: Arc::new(Store::Memory(bytes)) }
    }
}

impl fmt::Debug for Blob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Blob({:?})", self.range)
    }
}

impl Blob {
    /// All of a regular file, as far as its stated length. It stays open until [`Self::close`].
    pub(crate) fn of_file(path: &Path, metadata: &Metadata) -> Result<Self, Cause> {
        let handle = Mutex::new(Some(File::open(path).map_err(describe)?));
        let path = std::path::absolute(path).map_err(describe)?;
        Ok(Self {
            range: 0..usize::try_from(metadata.len()).unwrap_or(usize::MAX),
            store: Arc::new(Store::File { path, stamp: stamp(metadata), handle }),
        })
    }

    pub(crate) fn of_base64(text: Self) -> Self {
        Self { range: 0..text.len() * 3 / 4, store: Arc::new(Store::Base64(text)) }
    }

    pub(crate) fn close(&self) {
        if let Store::File { handle, .. } = &*self.store {
            handle.lock().unwrap_or_else(PoisonError::into_inner).take();
        }
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    pub fn is_empty(&self) -> bool {
        self.range.is_empty()
    }

    /// `None` if that runs past the end.
    pub(crate) fn slice(&self, offset: usize, length: usize) -> Option<Self> {
        offset.checked_add(length).filter(|&end| end <= self.len())?;
        Some(self.at_most(offset, length))
    }

    /// What there is of `length` bytes from `offset`.
    pub(crate) fn at_most(&self, offset: usize, length: usize) -> Self {
        let start = self.range.start + offset.min(self.len());
        Self { store: self.store.clone(), range: start..start + length.min(self.range.end - start) }
    }

    /// `part` as a range of this, whose bytes are `whole`, if it is large and is there.
    pub(crate) fn find(&self, whole: &[u8], part: &[u8]) -> Option<Self> {
        let offset = (part.len() >= SMALL_BYTES).then(|| memchr::memmem::find(whole, part))??;
        self.slice(offset, part.len())
    }

    /// Fails if the file has changed since it was opened.
    pub fn read(&self) -> Result<Cow<'_, [u8]>, Cause> {
        match &*self.store {
            Store::Memory(bytes) => Ok(Cow::Borrowed(&bytes[self.range.clone()])),
            Store::File { path, stamp: then, handle } => {
                let handle = handle.lock().unwrap_or_else(PoisonError::into_inner);
                if let Some(file) = &*handle {
                    return self.read_from(file).map(Cow::Owned);
                }
                drop(handle);
                if stamp(&path.metadata().map_err(describe)?) != *then {
                    return Err(changed());
                }
                self.read_from(&File::open(path).map_err(describe)?).map(Cow::Owned)
            }
            Store::Base64(text) => {
                let first = self.range.start / 3;
                let last = self.range.end.div_ceil(3);
                let text = text.at_most(4 * first, 4 * (last - first));
                let decoded = STANDARD_NO_PAD.decode(text.read()?);
                let mut bytes = decoded.map_err(|_| damaged!("a data URI is not valid base64"))?;
                bytes.drain(..self.range.start % 3);
                bytes.truncate(self.len());
                Ok(Cow::Owned(bytes))
            }
        }
    }

    fn read_from(&self, mut file: &File) -> Result<Vec<u8>, Cause> {
        let mut bytes = memory::buffer(self.len())?;
        file.seek(SeekFrom::Start(self.range.start as u64)).map_err(describe)?;
        file.take(self.len() as u64).read_to_end(&mut bytes).map_err(describe)?;
        if bytes.len() == self.len() { Ok(bytes) } else { Err(changed()) }
    }

    /// Pieces that are each quick to read and small in memory.
    pub fn chunks(&self) -> impl Iterator<Item = Self> {
        const CHUNK_BYTES: usize = 4 << 20;
        (0..self.len()).step_by(CHUNK_BYTES).map(|offset| self.at_most(offset, CHUNK_BYTES))
    }

    /// All of `blobs`, one after another.
    pub fn concat(blobs: &[Self]) -> Result<Vec<u8>, Cause> {
        let mut bytes = memory::buffer(blobs.iter().map(Self::len).sum())?;
        for chunk in blobs.iter().flat_map(Self::chunks) {
            bytes.extend_from_slice(&chunk.read()?);
        }
        Ok(bytes)
    }

    pub(crate) fn reader(&self) -> io::BufReader<Reader> {
        io::BufReader::with_capacity(SMALL_BYTES, Reader { blob: self.clone(), position: 0 })
    }
}

fn changed() -> Cause {
    Cause::Io("it changed while it was being read".into())
}

pub(crate) struct Reader {
    blob: Blob,
    position: usize,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let part = self.blob.at_most(self.position, buffer.len());
        buffer[..part.len()].copy_from_slice(&part.read().map_err(io::Error::other)?);
        self.position += part.len();
        Ok(part.len())
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::End(offset) => (self.blob.len() as u64).checked_add_signed(offset),
            SeekFrom::Current(offset) => (self.position as u64).checked_add_signed(offset),
        };
        let position = position.ok_or(io::ErrorKind::InvalidInput)?;
        self.position = usize::try_from(position).unwrap_or(usize::MAX);
        Ok(position)
    }
}
