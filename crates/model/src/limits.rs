//! The most that a file may hold. docs/reference/limits.md gives the same figures.

use std::{cell::Cell, fmt};

/// A number that is far above what people bring, and keeps a file from taking all memory or time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Limit {
    pub max: usize,
    /// What is counted, in the plural.
    what: &'static str,
}

const MIB: usize = 1 << 20;
const BYTES: &str = "bytes";

/// A model together with the files that it refers to, and its meshopt data once decoded.
pub const MODEL_BYTES: Limit = Limit::new(2048 * MIB, BYTES);
/// What a .glb file can state as its length.
pub const GLB_BYTES: Limit = Limit::new(4095 * MIB, BYTES);
pub const TAKE_BYTES: Limit = Limit::new(1024 * MIB, BYTES);
pub const CAPTURE_BYTES: Limit = Limit::new(256 * MIB, BYTES);
pub const MTL_BYTES: Limit = Limit::new(16 * MIB, BYTES);
pub const SCRIPT_BYTES: Limit = Limit::new(MIB, BYTES);

/// These three count a mesh once for each node that shows it, as skinning and fitting do.
pub const TRIANGLES: Limit = Limit::new(10_000_000, "triangles");
pub const VERTICES: Limit = Limit::new(3 * TRIANGLES.max, "vertices");
pub const SKIN_BONES: Limit = Limit::new(10_000_000, "bones over all of its skinned meshes");
/// Cutting a concave face into triangles takes time by the square of this.
pub const FACE_CORNERS: Limit = Limit::new(10_000, "corners in one face");
pub const NODES: Limit = Limit::new(20_000, "nodes");
pub const NESTING: Limit = Limit::new(256, "levels of nodes");
pub const MATERIALS: Limit = Limit::new(10_000, "materials");
pub const MTL_FILES: Limit = Limit::new(1_000, "MTL files");
pub const KEYS: Limit = Limit::new(50_000_000, "animation keys");
pub const JSON_VALUES: Limit = Limit::new(10_000_000, "JSON values");
/// Primitives that share an accessor each decode all of it.
pub const NUMBERS: Limit = Limit::new(2_000_000_000, "numbers to decode");

pub const TEXTURE_SIDE: Limit = Limit::new(16_384, "pixels on a side");
/// Sixteen textures of 8K.
pub const PIXELS: Limit = Limit::new(1 << 30, "pixels in all of a model's textures");

/// A name that is copied to many places is cut to so many characters.
pub const LONGEST_NAME: usize = 256;

impl Limit {
    const fn new(max: usize, what: &'static str) -> Self {
        Self { max, what }
    }

    pub fn check(self, count: usize) -> Result<(), Self> {
        if count <= self.max { Ok(()) } else { Err(self) }
    }

    /// Checks a sum that a file's own numbers could make overflow.
    pub(crate) fn check_sum(self, counts: impl IntoIterator<Item = usize>) -> Result<(), Self> {
        let tally = Tally::new(self);
        counts.into_iter().try_for_each(|count| tally.add(count))
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (max, what) = match self.what {
            BYTES => (self.max / MIB, "MiB"),
            what => (self.max, what),
        };
        let digits = max.to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        write!(f, "it is over the limit of {} {what}", groups.collect::<Vec<_>>().join(","))
    }
}

/// A running count against a limit.
pub(crate) struct Tally {
    limit: Limit,
    count: Cell<usize>,
}

impl Tally {
    pub fn new(limit: Limit) -> Self {
        Self { limit, count: Cell::new(0) }
    }

    /// What does not fit is not counted.
    pub fn add(&self, more: usize) -> Result<(), Limit> {
        let count = self.count.get().saturating_add(more);
        self.limit.check(count).map(|()| self.count.set(count))
    }
}

/// Counts a text's values before any is built, since one takes some forty times its shortest spelling.
pub fn check_json(text: &str) -> Result<(), Limit> {
    JSON_VALUES.check(text.bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count())
}

/// The start of a name, up to [`LONGEST_NAME`].
pub fn shortened(name: &str) -> &str {
    name.char_indices().nth(LONGEST_NAME).map_or(name, |(end, _)| &name[..end])
}
