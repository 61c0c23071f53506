//! A skeleton of any shape, with its clips.

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3};
use gripwright_runtime::{Id, internal::is_bounded};

use crate::Clip;

/// A bone's transform relative to its parent: a scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BonePose {
    /// x, y, z, in the parent's units.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// x, y, z.
    pub scale: [f32; 3],
}

impl BonePose {
    /// The parent's own place.
    pub const IDENTITY: Self =
        Self { translation: [0.0; 3], rotation: [0.0, 0.0, 0.0, 1.0], scale: [1.0; 3] };

    pub(crate) fn matrix(&self) -> Mat4 {
        let rotation = Quat::from_array(self.rotation);
        Mat4::from_scale_rotation_translation(self.scale.into(), rotation, self.translation.into())
    }

    pub(crate) fn blend(&mut self, other: &Self, weight: f32) {
        let lerp = |from, to| Vec3::from_array(from).lerp(Vec3::from_array(to), weight).into();
        let [from, to] = [self.rotation, other.rotation].map(Quat::from_array);
        *self = Self {
            translation: lerp(self.translation, other.translation),
            rotation: from.lerp(to, weight).into(),
            scale: lerp(self.scale, other.scale),
        };
    }
}

impl Default for BonePose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// A skeleton and the clips that play on it. Clones share their contents.
///
/// The bones are those of the model's file, in the file's units and axes. *Model space* is in metres,
/// with +Y up and the character facing +Z.
#[derive(Clone, Debug, PartialEq)]
pub struct Character(Arc<Contents>);

#[derive(Clone, Debug, PartialEq)]
struct Contents {
    id: Id,
    name: String,
    behavior: Option<Id>,
    model_from_file: Mat4,
    root_bone: Option<usize>,
    names: Vec<String>,
    parents: Vec<Option<usize>>,
    rest: Vec<BonePose>,
    clips: Vec<Clip>,
}

impl Character {
    /// A character with no bones yet.
    pub fn new(id: Id, name: &str) -> Self {
        Self(Arc::new(Contents {
            id,
            name: name.into(),
            behavior: None,
            model_from_file: Mat4::IDENTITY,
            root_bone: None,
            names: Vec::new(),
            parents: Vec::new(),
            rest: Vec::new(),
            clips: Vec::new(),
        }))
    }

    /// Adds a bone and returns its index. Parents come first: one that has not been added counts as
    /// none. A pose that is not finite counts as [`BonePose::IDENTITY`].
    pub fn add_bone(&mut self, name: &str, parent: Option<usize>, rest: BonePose) -> usize {
        let data = Arc::make_mut(&mut self.0);
        let rotation = crate::clip::unit(rest.rotation.into())
            .filter(|_| is_bounded(rest.translation.into()) && is_bounded(rest.scale.into()));
        data.parents.push(parent.filter(|&parent| parent < data.names.len()));
        data.rest.push(
            rotation.map_or(BonePose::IDENTITY, |unit| BonePose { rotation: unit.into(), ..rest }),
        );
        data.names.push(name.into());
        data.names.len() - 1
    }

    /// Adds a clip, in place of any other of its name.
    pub fn add_clip(&mut self, clip: Clip) {
        let clips = &mut Arc::make_mut(&mut self.0).clips;
        clips.retain(|other| other.name() != clip.name());
        clips.push(clip);
    }

    /// Names the bone whose travel over the floor, and turn about +Y, move the character. With none,
    /// or one that has not been added, clips play as they are and the character stays where it is.
    pub fn set_root_bone(&mut self, bone: Option<usize>) {
        let data = Arc::make_mut(&mut self.0);
        data.root_bone = bone.filter(|&bone| bone < data.names.len());
    }

    /// Sets the column-major matrix that scales the file to metres and turns it to face +Z. One that
    /// is not finite is ignored.
    pub fn set_model_from_file(&mut self, model_from_file: [f32; 16]) {
        let matrix = Mat4::from_cols_array(&model_from_file);
        if matrix.is_finite() {
            Arc::make_mut(&mut self.0).model_from_file = matrix;
        }
    }

    /// Names the behaviour that it plays.
    pub fn set_behavior(&mut self, behavior: Option<Id>) {
        Arc::make_mut(&mut self.0).behavior = behavior;
    }

    /// The character's id.
    pub fn id(&self) -> Id {
        self.0.id
    }

    /// The character's name.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The id of the behaviour that its author gave it.
    pub fn behavior(&self) -> Option<Id> {
        self.0.behavior
    }

    /// The column-major matrix above the bones that have no parent.
    pub fn model_from_file(&self) -> [f32; 16] {
        self.0.model_from_file.to_cols_array()
    }

    /// The bone that carries root motion.
    pub fn root_bone(&self) -> Option<usize> {
        self.0.root_bone
    }

    /// Each bone's name, by its index.
    pub fn bone_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.0.names.iter().map(String::as_str)
    }

    /// The index of the first bone called `name`.
    pub fn find_bone(&self, name: &str) -> Option<usize> {
        self.bone_names().position(|known| known == name)
    }

    /// A bone's parent, whose index is lower.
    pub fn parent(&self, bone: usize) -> Option<usize> {
        *self.0.parents.get(bone)?
    }

    /// Each bone as it is where no clip moves it.
    pub fn rest(&self) -> &[BonePose] {
        &self.0.rest
    }

    /// Where a bone is in model space while the skeleton has this `pose`, as a column-major matrix.
    /// `None` if the skeleton or the pose has no such bone.
    pub fn model_from_bone(&self, pose: &[BonePose], bone: usize) -> Option<[f32; 16]> {
        (bone < pose.len().min(self.rest().len()))
            .then(|| self.model_from(pose, Some(bone)).to_cols_array())
    }

    /// Every clip.
    pub fn clips(&self) -> &[Clip] {
        &self.0.clips
    }

    /// The clip called `name`.
    pub fn clip(&self, name: &str) -> Option<&Clip> {
        self.clips().iter().find(|clip| clip.name() == name)
    }

    /// A bone, its parent, its grandparent and so on.
    pub(crate) fn chain(&self, bone: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(bone, |&bone| self.parent(bone))
    }

    /// With no bone, it is from the file's space.
    pub(crate) fn model_from(&self, pose: &[BonePose], bone: Option<usize>) -> Mat4 {
        let chain = self.chain(bone).map(|bone| pose[bone].matrix());
        self.0.model_from_file * chain.fold(Mat4::IDENTITY, |below, above| above * below)
    }
}
