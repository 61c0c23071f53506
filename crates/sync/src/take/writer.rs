//! Writes a take as it is recorded.

use std::io::{self, Write};

use gripwright_runtime::Prop;

use super::{
    MAGIC, MAX_NOTES, Placement, SAMPLE, Sample, TakeError, TakeEvent, VERSION, motion::Motion,
    record,
};

/// Streams frames into a `.griptake`.
///
/// Each frame is one write, and there is nothing to finish: whatever has reached the file opens.
#[derive(Debug)]
pub struct TakeWriter<W> {
    output: W,
    motion: Motion,
    body: Vec<u8>,
    record: Vec<u8>,
    notes: usize,
    has_failed: bool,
}

impl<W: Write> TakeWriter<W> {
    /// Writes the header.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn new(mut output: W) -> io::Result<Self> {
        output.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        let body = Vec::new();
        let record = Vec::new();
        Ok(Self { output, motion: Motion::default(), body, record, notes: 0, has_failed: false })
    }

    /// Adds a frame. Whatever in it is not finite is stored as absent, as the runtime reads it.
    ///
    /// # Errors
    /// If the output fails, now or earlier: a frame cannot be read without those before it.
    pub fn write(&mut self, sample: &Sample) -> io::Result<()> {
        self.motion.write(sample, &mut self.body);
        self.send(SAMPLE)
    }

    /// Says where a prop is before the next frame, in the same space as the samples. Write each prop
    /// at the start, and again whenever something other than a hand has moved it.
    ///
    /// # Errors
    /// As for [`write`](Self::write). A take holds a million of these: the next one fails with
    /// [`io::ErrorKind::FileTooLarge`] and ends the take, which opens up to there.
    pub fn write_prop(&mut self, prop: &Prop) -> io::Result<()> {
        self.write_note(&TakeEvent::Place(Placement::of(prop).into()))
    }

    /// Adds something that was done to the editor's stage before the next frame.
    #[doc(hidden)]
    pub fn write_note(&mut self, note: &TakeEvent) -> io::Result<()> {
        if self.notes == MAX_NOTES {
            self.has_failed = true;
            return Err(io::Error::new(io::ErrorKind::FileTooLarge, TakeError::TooLong));
        }
        self.notes += 1;
        let tag = note.write(&mut self.body);
        self.send(tag)
    }

    fn send(&mut self, tag: u8) -> io::Result<()> {
        self.record.clear();
        record::write(&mut self.record, tag, &self.body);
        self.body.clear();
        if self.has_failed {
            return Err(io::Error::other("an earlier frame could not be written"));
        }
        self.output.write_all(&self.record).inspect_err(|_| self.has_failed = true)
    }

    /// Gives the output back.
    pub fn into_inner(self) -> W {
        self.output
    }
}
