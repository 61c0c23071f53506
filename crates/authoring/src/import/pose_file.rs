//! Reads poses off any rigged hand, or out of a joint capture.

use gripwright_library::{AuthoredHold, Library, ModelRef};
use gripwright_runtime::Side;

use super::{capture, rigged};
use crate::{AssetCache, ResolveError};

/// The hands at one moment of a file: the last frame of an animation or recording, or a single pose.
#[derive(Clone, Debug)]
pub struct Clip {
    /// As the file has it.
    pub name: String,
    /// What a pose that is made of it is called.
    pub title: String,
    /// By `side as usize`. The file's world space is taken for prop space.
    pub(super) hands: [Option<AuthoredHold>; 2],
    /// The hand that the clip poses, if the other is absent or does not move.
    pub(super) about: Option<Side>,
}

impl Clip {
    pub fn hand(&self, side: Side) -> Option<AuthoredHold> {
        self.hands[side as usize]
    }

    /// The only hand that it moves, if there is one.
    pub fn about(&self) -> Option<Side> {
        self.about
    }

    /// The hand of `side`, or else the one that the clip is about, or else the right. A clip that
    /// holds only the other hand gives that hand.
    pub fn pick(&self, side: Option<Side>) -> Option<(Side, AuthoredHold)> {
        let wanted = side.or(self.about).unwrap_or(Side::Right);
        [wanted, wanted.other()].into_iter().find_map(|side| Some((side, self.hand(side)?)))
    }
}

/// Every pose that a file holds. There is at least one.
#[derive(Clone, Debug)]
pub struct PoseFile {
    pub source: ModelRef,
    /// A model as its nodes stand. A capture has no such thing.
    pub standing: Option<Clip>,
    pub clips: Vec<Clip>,
    /// What was left out or guessed, in words for the user.
    pub notes: Vec<String>,
}

impl PoseFile {
    /// The author's corrections to a rig in `library` hold for its model here too.
    pub fn read(
        library: &Library,
        models: &AssetCache,
        source: &ModelRef,
    ) -> Result<Self, ResolveError> {
        match capture::read(source)? {
            Some(file) => Ok(file),
            None => rigged::read(library, models, source),
        }
    }

    /// A clip by its name in the file, or else by its title.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        let exact = self.clips.iter().find(|clip| clip.name == name);
        exact.or_else(|| self.clips.iter().find(|clip| clip.title == name))
    }
}
