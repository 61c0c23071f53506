//! A game's skeleton, and which of its bones are a hand's joints.

use alloc::{string::String, vec::Vec};

use glam::Mat4;

use crate::{Joint, Side};

/// A model's bones: their names, their parents and where they are in the bind pose.
///
/// It may be a whole body. Bones keep the indices in which they were added, and a parent may come
/// after its child.
#[derive(Clone, Debug, Default)]
pub struct Skeleton {
    pub(crate) names: Vec<String>,
    parents: Vec<Option<usize>>,
    pub(crate) model_from_bone: Vec<Mat4>,
}

impl Skeleton {
    /// A skeleton with no bones yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a bone and returns its index.
    ///
    /// `model_from_bone` is the column-major matrix of where the bone was when its skin was bound. Model
    /// space is right-handed. [`from_nodes`](Self::from_nodes) works these out from a file's plain data.
    pub fn add_bone(
        &mut self,
        name: &str,
        parent: Option<usize>,
        model_from_bone: [f32; 16],
    ) -> usize {
        self.names.push(name.into());
        self.parents.push(parent);
        self.model_from_bone.push(Mat4::from_cols_array(&model_from_bone));
        self.names.len() - 1
    }

    pub(crate) fn len(&self) -> usize {
        self.names.len()
    }

    /// A bone's parent. One that is out of range counts as none.
    pub(crate) fn parent(&self, bone: usize) -> Option<usize> {
        self.parents[bone].filter(|&parent| parent < self.len() && parent != bone)
    }

    /// A bone's parent, grandparent and so on. It ends even if the parents form a cycle.
    pub(crate) fn ancestors(&self, bone: usize) -> impl Iterator<Item = usize> + '_ {
        core::iter::successors(self.parent(bone), |&bone| self.parent(bone)).take(self.len())
    }
}

/// Which bone of a [`Skeleton`] plays each joint of one hand.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandMap {
    /// Which hand it is.
    pub side: Side,
    /// A bone's index for each [`Joint`], where the hand has one.
    pub bones: [Option<usize>; Joint::COUNT],
}

impl HandMap {
    /// The bone that plays `joint`.
    pub fn bone(&self, joint: Joint) -> Option<usize> {
        self.bones[joint as usize]
    }
}

/// What the skin says of a finger's end, in the skeleton's model space and bind pose.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fingertip {
    /// Where the skin ends, on the axis of the finger's last bone.
    pub end: glam::Vec3,
    /// The centre of a sphere that fills the fingertip.
    pub pad: glam::Vec3,
    /// That sphere's radius.
    pub radius: f32,
}
