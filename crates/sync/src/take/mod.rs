//! Recorded input: a `.griptake` file. docs/reference/takes.md gives the layout.

mod event;
mod motion;
mod placement;
mod player_state;
mod record;
mod writer;

use std::fmt;

pub use event::{StageSetup, TakeEvent};
use gripwright_runtime::{Input, Prop, Transform};
use motion::Motion;
pub use placement::Placement;
pub use player_state::PlayerState;
pub use writer::TakeWriter;

const MAGIC: &[u8; 8] = b"GRIPTAKE";
const VERSION: u32 = 1;
/// The tag of a frame's record. A reader skips one in lower case that it does not know.
const SAMPLE: u8 = b'F';
/// Seeking decodes about this many bytes at most. The index then takes less room than the frames.
const STRIDE: usize = 8192;
/// A note is larger in memory than in the file, so their number has a limit of its own.
const MAX_NOTES: usize = 1_000_000;

/// One frame of a player's input, in tracking space.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// Since the frame before.
    pub seconds: f32,
    /// `None` while it is not tracked.
    pub head: Option<Transform>,
    /// The left and the right hand, as `Hands::update` takes them.
    pub inputs: [Input; 2],
    /// Each thumbstick, from −1 to 1, with +X to the right and +Y forwards.
    pub sticks: [[f32; 2]; 2],
}

impl Sample {
    /// One with the thumbsticks at rest.
    pub const fn new(seconds: f32, head: Option<Transform>, inputs: [Input; 2]) -> Self {
        Self { seconds, head, inputs, sticks: [[0.0; 2]; 2] }
    }
}

/// Why bytes are not a usable take.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TakeError {
    /// The bytes are some other kind of file.
    NotATake,
    /// A newer Gripwright wrote the take, with something that this one cannot skip.
    Newer,
    /// It has over a million records that are not frames.
    TooLong,
}

impl fmt::Display for TakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotATake => "this is not a Gripwright take",
            Self::Newer => "a newer Gripwright recorded this take: update the program",
            Self::TooLong => "the take has more than 1,000,000 records that are not frames",
        })
    }
}

impl std::error::Error for TakeError {}

/// A recording of a player's input. It stays compressed in memory.
#[derive(Clone, Debug)]
pub struct Take {
    bytes: Vec<u8>,
    /// Where the last whole record ends.
    end: usize,
    /// When each frame ends, in seconds from the start.
    times: Vec<f64>,
    entries: Vec<Entry>,
    notes: Vec<(usize, TakeEvent)>,
}

/// A frame from which decoding can begin.
#[derive(Clone, Debug)]
struct Entry {
    frame: usize,
    /// Where its record begins, and the state before it.
    start: usize,
    motion: Motion,
}

impl Take {
    /// Reads a `.griptake` file's contents. One that is cut short or damaged opens up to its last
    /// whole frame.
    ///
    /// # Errors
    /// If the bytes are not a take of a version that this crate knows.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, TakeError> {
        let header = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk);
        let (version, mut rest) = header.ok_or(TakeError::NotATake)?;
        match u32::from_le_bytes(*version) {
            0 => return Err(TakeError::NotATake),
            1..=VERSION => {}
            _ => return Err(TakeError::Newer),
        }
        let mut times = Vec::new();
        let mut entries = Vec::<Entry>::new();
        let mut notes = Vec::new();
        let mut motion = Motion::default();
        let mut time = 0.0;
        while let Some((tag, body, after)) = record::read(rest) {
            match tag {
                SAMPLE => {
                    let start = bytes.len() - rest.len();
                    if entries.last().is_none_or(|last| start - last.start >= STRIDE) {
                        entries.push(Entry { frame: times.len(), start, motion: motion.clone() });
                    }
                    let Some(sample) = motion.read(body) else { break };
                    time += f64::from(sample.seconds);
                    times.push(time);
                }
                b'a'..=b'z' if notes.len() == MAX_NOTES => return Err(TakeError::TooLong),
                b'a'..=b'z' => {
                    notes.extend(TakeEvent::read(tag, body).map(|note| (times.len(), note)))
                }
                _ => return Err(TakeError::Newer),
            }
            rest = after;
        }
        Ok(Self { end: bytes.len() - rest.len(), bytes, times, entries, notes })
    }

    /// How many frames it has.
    pub fn frames(&self) -> usize {
        self.times.len()
    }

    /// How long it plays.
    pub fn seconds(&self) -> f64 {
        self.times.last().copied().unwrap_or(0.0)
    }

    /// How many frames have been played so many seconds from the start.
    pub fn frames_until(&self, seconds: f64) -> usize {
        self.times.partition_point(|&time| time <= seconds)
    }

    /// How many bytes follow the last whole record. It is 0 unless the file is cut short or damaged.
    pub fn unread_bytes(&self) -> usize {
        self.bytes.len() - self.end
    }

    /// The frames from the one with index `first` on. Give each to `Hands::update` with its own
    /// `seconds`, and the hands do the same at any frame rate.
    pub fn samples(&self, first: usize) -> impl Iterator<Item = Sample> {
        let before = &self.entries[..self.entries.partition_point(|entry| entry.frame <= first)];
        let mut entry = before.last().cloned();
        let skipped = entry.as_ref().map_or(0, |entry| first - entry.frame);
        let samples = std::iter::from_fn(move || {
            let Entry { start, motion, .. } = entry.as_mut()?;
            loop {
                let (tag, body, after) = record::read(&self.bytes[*start..self.end])?;
                *start = self.end - after.len();
                if tag == SAMPLE {
                    return motion.read(body);
                }
            }
        });
        samples.skip(skipped)
    }

    /// Moves each prop that [`TakeWriter::write_prop`] placed just before the frame with this index.
    /// A prop is known by its key and its id. Call it before each frame's `Hands::update`.
    pub fn place_props(&self, frame: usize, props: &mut [Prop]) {
        let notes = &self.notes[self.notes.partition_point(|note| note.0 < frame)..];
        for (_, note) in notes.iter().take_while(|note| note.0 == frame) {
            if let TakeEvent::Place(placed) = note
                && let Some(prop) =
                    props.iter_mut().find(|prop| (prop.key(), prop.id()) == (placed.key, placed.id))
            {
                prop.set_world_from_prop(placed.world_from_prop);
            }
        }
    }

    /// Whether more is unread than a last record that was cut short.
    #[doc(hidden)]
    pub fn is_damaged(&self) -> bool {
        /// How many bytes are searched for a further frame.
        const SEARCHED: usize = 1 << 16;
        let unread = &self.bytes[self.end..];
        let near = &unread[..unread.len().min(SEARCHED)];
        // A damaged length can reach past the end of the file, but then whole frames follow it.
        let is_frame = |at: usize| near[at] == SAMPLE && record::read(&near[at..]).is_some();
        !record::is_partial(unread) || (0..near.len()).any(is_frame)
    }

    /// What was done to the editor's stage, each before the frame with that index.
    #[doc(hidden)]
    pub fn notes(&self) -> &[(usize, TakeEvent)] {
        &self.notes
    }

    /// When the frame with this index ends, in seconds.
    #[doc(hidden)]
    pub fn time_of(&self, frame: usize) -> f64 {
        self.times.get(frame).copied().unwrap_or(self.seconds())
    }
}
