//! A compiled library. docs/reference/pack.md gives the layout.

mod cow_vec;
mod entries;
mod items;
mod read;
mod write;

use alloc::{sync::Arc, vec::Vec};
use core::fmt;

pub use entries::*;
pub use items::{Grip, Listed, Pose, grip_entry, pulls_part};

use crate::choose::Targets;

const MAGIC: &[u8; 8] = b"GRIPACK\0";
/// The newest version of the format, and the one that is written.
pub const PACK_VERSION: u32 = 1;
/// Contacts are stored as 16-bit fractions of this many summed radii.
const CONTACT_RANGE: f32 = 2.0;

/// The index of the prop that no pack lists, and of the grip that nobody authored. Packets carry it.
pub(crate) const UNLISTED: usize = 0xffff_ffff;

/// Names a rig, prop, grip or pose for good: renaming it in the editor does not change its id.
///
/// Libraries show an id as eight hexadecimal digits, so `"00c0ffee"` is `Id(0x00c0ffee)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

impl Id {
    /// Stands for the grip of a hand that holds a prop by its shape, and for a prop that no pack lists.
    pub const NONE: Self = Self(0);
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0)
    }
}

/// Why bytes are not a usable pack.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PackError {
    /// The bytes are some other kind of file.
    NotAPack,
    /// A newer Gripwright wrote the pack.
    Newer {
        /// The pack's version.
        version: u32,
    },
    /// The pack needs a feature that this runtime lacks.
    UnknownSection {
        /// The section's four letters.
        tag: [u8; 4],
    },
    /// The file ends early.
    Truncated,
    /// The contents do not match their checksum.
    Damaged,
    /// The checksum matches, but the contents make no sense.
    Malformed,
    /// The contents would take over 1 GiB of memory.
    TooLarge,
}

impl fmt::Display for PackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAPack => f.write_str("this is not a Gripwright pack"),
            Self::Newer { version } => {
                write!(
                    f,
                    "the pack is version {version}, and this runtime reads up to {PACK_VERSION}: update it"
                )
            }
            Self::UnknownSection { tag } => {
                write!(f, "the pack needs a newer runtime for its section {}", tag.escape_ascii())
            }
            Self::Truncated => f.write_str("the pack is cut short"),
            Self::Damaged => f.write_str("the pack is damaged: its checksum does not match"),
            Self::Malformed => f.write_str("the pack's contents are malformed"),
            Self::TooLarge => f.write_str("the pack would take over 1 GiB of memory"),
        }
    }
}

impl core::error::Error for PackError {}

/// The poses and grips that the editor exported as a `.gripack` file. Clones share their contents.
#[derive(Clone, Debug, PartialEq)]
pub struct Pack(Arc<Loaded>);

#[derive(Debug, PartialEq)]
struct Loaded {
    data: PackData,
    /// One for each prop.
    targets: Vec<Arc<Targets>>,
    /// Each prop's id and index, sorted.
    prop_indices: Vec<(Id, usize)>,
    /// Each grip's id, its prop's index and its own, sorted.
    grip_indices: Vec<(Id, usize, usize)>,
    /// What [`UNLISTED`] names.
    unlisted: (PropEntry, Targets, GripEntry),
}

impl Pack {
    /// Reads a `.gripack` file's contents.
    ///
    /// # Errors
    /// If the bytes are not a whole pack of a version that this runtime knows.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, PackError> {
        let data = read::pack(bytes)?;
        let targets = data.props.iter().map(|prop| Arc::new(Targets::new(prop))).collect();
        Ok(Self::indexed(data, targets))
    }

    fn indexed(data: PackData, targets: Vec<Arc<Targets>>) -> Self {
        let mut prop_indices: Vec<_> = data.props.iter().map(|prop| prop.id).zip(0..).collect();
        prop_indices.sort_unstable();
        let grips = data.props.iter().enumerate().flat_map(|(prop, entry)| {
            entry.grips.iter().enumerate().map(move |(grip, entry)| (entry.id, prop, grip))
        });
        let mut grip_indices: Vec<_> = grips.collect();
        grip_indices.sort_unstable();
        let prop = PropEntry::new(Id::NONE, "", Vec::new());
        let unlisted = (prop.clone(), Targets::new(&prop), GripEntry::new(Id::NONE, "", [None; 2]));
        Self(Arc::new(Loaded { data, targets, prop_indices, grip_indices, unlisted }))
    }

    pub(crate) fn data(&self) -> &PackData {
        &self.0.data
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn targets(&self, prop: usize) -> &Targets {
        self.0.targets.get(prop).map_or(&self.0.unlisted.1, |targets| targets)
    }

    pub(crate) fn prop_at(&self, prop: usize) -> &PropEntry {
        self.data().props.get(prop).unwrap_or(&self.0.unlisted.0)
    }

    pub(crate) fn prop_index(&self, id: Id) -> Option<usize> {
        let sorted = &self.0.prop_indices;
        Some(sorted[sorted.binary_search_by_key(&id, |entry| entry.0).ok()?].1)
    }

    pub(crate) fn grip_at(&self, prop: usize, grip: usize) -> Grip<'_> {
        let owner = self.prop_at(prop);
        let entry = owner.grips.get(grip).unwrap_or(&self.0.unlisted.2);
        Grip { pack: self, indices: (prop, grip), prop: owner, entry }
    }

    /// Every prop, with or without grips.
    pub fn props(&self) -> impl Iterator<Item = Listed<'_>> {
        self.data().props.iter().map(|prop| Listed { id: prop.id, name: &prop.name })
    }

    /// Every rig that the library lists.
    pub fn rigs(&self) -> impl Iterator<Item = Listed<'_>> {
        self.data().rigs.iter().map(|rig| Listed { id: rig.id, name: &rig.name })
    }

    /// Every grip of every prop.
    pub fn grips(&self) -> impl Iterator<Item = Grip<'_>> {
        let props = self.data().props.iter().enumerate();
        props.flat_map(move |(prop, entry)| {
            (0..entry.grips.len()).map(move |grip| self.grip_at(prop, grip))
        })
    }

    /// The grip called `name` on the prop called `prop`.
    pub fn grip(&self, prop: &str, name: &str) -> Option<Grip<'_>> {
        self.grips().find(|grip| grip.prop_name() == prop && grip.name() == name)
    }

    /// The grip with this id.
    pub fn grip_by_id(&self, id: Id) -> Option<Grip<'_>> {
        let sorted = &self.0.grip_indices;
        let &(found, prop, grip) = sorted.get(sorted.partition_point(|entry| entry.0 < id))?;
        (found == id).then(|| self.grip_at(prop, grip))
    }

    /// Every free pose.
    pub fn poses(&self) -> impl Iterator<Item = Pose<'_>> {
        self.data().poses.iter().map(|entry| Pose { entry })
    }

    /// The free pose called `name`.
    pub fn pose(&self, name: &str) -> Option<Pose<'_>> {
        self.poses().find(|pose| pose.name() == name)
    }

    /// The free pose with this id.
    pub fn pose_by_id(&self, id: Id) -> Option<Pose<'_>> {
        self.poses().find(|pose| pose.id() == id)
    }
}

/// A pack's contents.
pub fn pack_data(pack: &Pack) -> &PackData {
    pack.data()
}

/// `base` with the props of these ids, each from the first source that has it, or else left out.
pub fn splice(base: &Pack, sources: [&Pack; 2], props: impl Iterator<Item = Id>) -> Pack {
    let found = props.filter_map(|id| {
        let (pack, index) =
            sources.into_iter().find_map(|pack| Some((pack, pack.prop_index(id)?)))?;
        Some((pack.data().props[index].clone(), pack.0.targets[index].clone()))
    });
    let (props, targets) = found.unzip();
    let PackData { rigs, poses, input, controllers, sections, .. } = base.data();
    let rigs = rigs.clone();
    let poses = poses.clone();
    let controllers = controllers.clone();
    let sections = sections.clone();
    Pack::indexed(PackData { rigs, poses, input: *input, props, controllers, sections }, targets)
}

/// CRC-32 as zip and PNG have it.
fn checksum(bytes: &[u8]) -> u32 {
    const TABLE: [u32; 256] = {
        let mut table = [0; 256];
        let mut byte = 0;
        while byte < 256 {
            let mut crc = byte as u32;
            let mut bit = 0;
            while bit < 8 {
                crc = (crc >> 1) ^ (0xEDB8_8320 * (crc & 1));
                bit += 1;
            }
            table[byte] = crc;
            byte += 1;
        }
        table
    };
    !bytes.iter().fold(!0, |crc: u32, &byte| (crc >> 8) ^ TABLE[usize::from(crc as u8 ^ byte)])
}
