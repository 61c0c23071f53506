//! A file's bytes. A model's are made when they are written, and never held whole.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
    sync::Arc,
};

use gripwright_model::Blob;

use super::Hash;
use crate::ExportError;

type Make = dyn Fn() -> Result<Vec<Blob>, ExportError> + Send + Sync;

#[derive(Clone)]
pub enum Contents {
    Ready(Blob),
    Deferred(Arc<Make>),
}

impl Contents {
    pub(super) fn pieces(&self) -> Result<Pieces, ExportError> {
        match self {
            Self::Ready(bytes) => Ok(Pieces(vec![bytes.clone()])),
            Self::Deferred(make) => make().map(Pieces),
        }
    }
}

pub(super) struct Pieces(Vec<Blob>);

impl From<&[u8]> for Pieces {
    fn from(bytes: &[u8]) -> Self {
        Self(vec![bytes.to_vec().into()])
    }
}

/// A file's hash in the manifest. It ignores carriage returns, since git changes line ends on Windows.
#[derive(Default)]
struct Digest(Hash);

impl Write for Digest {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        bytes.split(|&byte| byte == b'\r').for_each(|part| self.0.add(part));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Digest {
    fn text(&self) -> String {
        format!("{:016x}", self.0.finish())
    }
}

pub(super) fn digest_of_file(path: &Path) -> Option<String> {
    let mut digest = Digest::default();
    io::copy(&mut open(path)?, &mut digest).ok().map(|_| digest.text())
}

fn open(path: &Path) -> Option<fs::File> {
    path.is_file().then(|| fs::File::open(path).ok())?
}

impl Pieces {
    pub fn write_to(&self, writer: &mut impl Write) -> io::Result<()> {
        for chunk in self.0.iter().flat_map(Blob::chunks) {
            let bytes = chunk
                .read()
                .map_err(|cause| io::Error::other(format!("a file of its model: {cause}")))?;
            writer.write_all(&bytes)?;
        }
        Ok(())
    }

    pub fn digest(&self) -> io::Result<String> {
        let mut digest = Digest::default();
        self.write_to(&mut digest).map(|()| digest.text())
    }

    pub fn are_in(&self, path: &Path) -> bool {
        let length = self.0.iter().map(Blob::len).sum::<usize>() as u64;
        let Some(mut file) =
            open(path).filter(|file| file.metadata().is_ok_and(|it| it.len() == length))
        else {
            return false;
        };
        self.0.iter().flat_map(Blob::chunks).all(|chunk| {
            let mut present = vec![0; chunk.len()];
            file.read_exact(&mut present).is_ok()
                && chunk.read().is_ok_and(|bytes| *bytes == *present)
        })
    }
}
