//! Adds all the clips of a file to a library as poses.

use gripwright_library::{AuthoredPose, Edit, EditError, FreePose, Library};
use gripwright_runtime::{Id, Side, internal::HandPose};

use super::{Clip, PoseFile, naming::split_side};

/// Poses whose angles all differ by less than this many degrees count as equal.
const SAME: f32 = 1.0;
/// On a single hand, `Grip_L` and `Grip_R` this near are two sides of a pose. `ASL_L` and `ASL_R`
/// are not.
const COUNTERPARTS: f32 = 20.0;

/// What became of a file's clips.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub added: Vec<Id>,
    /// The poses that the library had already, with that name and shape.
    pub known: Vec<Id>,
}

struct NewPose {
    name: String,
    /// By `side as usize`. At least one is there.
    hand_poses: [Option<AuthoredPose>; 2],
}

impl PoseFile {
    /// Adds a pose for each clip, or for the model as it stands if it has none. Nothing in the
    /// library is replaced. With `side`, only that hand of a pair is read.
    pub fn add_all(&self, library: &mut Library, side: Option<Side>) -> Result<Batch, EditError> {
        let mut batch = Batch::default();
        let before = library.poses.clone();
        for pose in self.new_poses(side) {
            match before.iter().find(|known| pose.repeats(known)) {
                Some(known) => batch.known.push(known.id),
                None => batch.added.extend(pose.add_to(library)?),
            }
        }
        Ok(batch)
    }

    fn new_poses(&self, side: Option<Side>) -> Vec<NewPose> {
        let clips = if self.clips.is_empty() { self.standing.as_slice() } else { &self.clips };
        let mut poses: Vec<NewPose> = Vec::new();
        for pose in clips.iter().map(|clip| NewPose::of(clip, side)) {
            let mut earlier = poses.iter_mut();
            match earlier.find_map(|other| Some((pose.paired_with(other)?, other))) {
                Some((pair, other)) => *other = pair,
                None => poses.push(pose),
            }
        }
        poses
    }
}

impl NewPose {
    fn of(clip: &Clip, side: Option<Side>) -> Self {
        let only = side.or(clip.about).and_then(|side| clip.pick(Some(side))).map(|it| it.0);
        let hand_poses = Side::ALL.map(|side| {
            Some(clip.hand(side).filter(|_| only.is_none_or(|only| only == side))?.hand_pose)
        });
        Self { name: clip.title.clone(), hand_poses }
    }

    /// One pose, if the two are a hand each and their names differ only in the side.
    fn paired_with(&self, other: &Self) -> Option<Self> {
        let half = |pose: &Self| match (pose.hand_poses, split_side(&pose.name)?) {
            ([Some(hand_pose), None], named) => Some((Side::Left, hand_pose, named)),
            ([None, Some(hand_pose)], named) => Some((Side::Right, hand_pose, named)),
            _ => None,
        };
        let (hand, ours, (side, name)) = half(self)?;
        let (other_hand, theirs, (other_side, other_name)) = half(other)?;
        let is_pair = side != other_side && name == other_name && !name.is_empty();
        let (side, belong) = match hand == other_hand {
            true => (side, degrees_apart(&ours, &theirs) < COUNTERPARTS),
            false => (hand, true),
        };
        let hand_poses =
            Side::ALL.map(|each_side| Some(if each_side == side { ours } else { theirs }));
        (is_pair && belong).then_some(Self { name, hand_poses })
    }

    /// Whether an earlier import has made it, perhaps under a numbered name.
    fn repeats(&self, known: &FreePose) -> bool {
        let is_numbered =
            |rest: &str| rest.strip_prefix(' ').is_some_and(|it| it.parse::<u32>().is_ok());
        let same_name =
            known.name.strip_prefix(&self.name).is_some_and(|it| it.is_empty() || is_numbered(it));
        let same_shape = |side: Side| {
            self.hand_poses[side as usize]
                .is_none_or(|hand_pose| is_alike(&hand_pose, &known.hand_pose(side)))
        };
        same_name && Side::ALL.into_iter().all(same_shape)
    }

    /// The sides are linked unless they differ.
    fn add_to(self, library: &mut Library) -> Result<Option<Id>, EditError> {
        let (side, hand_pose, left) = match self.hand_poses {
            [left, Some(right)] => {
                (Side::Right, right, left.filter(|left| !is_alike(left, &right)))
            }
            [Some(left), None] => (Side::Left, left, None),
            [None, None] => return Ok(None),
        };
        let added = library.apply(Edit::AddPose { name: self.name, side, hand_pose })?;
        if let Some((pose, hand_pose)) = added.zip(left) {
            library.apply(Edit::Detach(pose))?;
            library.apply(Edit::SetPosture { pose, side: Side::Left, hand_pose })?;
        }
        Ok(added)
    }
}

pub(super) fn is_alike(a: &AuthoredPose, b: &AuthoredPose) -> bool {
    degrees_apart(a, b) < SAME
}

fn degrees_apart(a: &AuthoredPose, b: &AuthoredPose) -> f32 {
    let pairs = HandPose::joints()
        .flat_map(|joint| a.shape.angles(joint).into_iter().zip(b.shape.angles(joint)));
    pairs.map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}
