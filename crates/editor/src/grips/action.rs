//! What can be asked for the selected grip or pose.

use glam::Vec3;
use gripwright_fit::{Candidate, GraspKind};

pub enum GripAction {
    /// Adds one to the selected prop, where a person would hold it.
    AddGrip,
    AddPose,
    Copy,
    Paste,
    Mirror,
    FitFingers,
    /// A click on the prop.
    GraspAt(Vec3),
    /// Grasps again at the last click.
    GraspWith {
        kind: Option<GraspKind>,
        flip: bool,
        roll: f32,
    },
    FindCandidates {
        at: Option<Vec3>,
    },
    CandidatesFound {
        round: u64,
        candidates: Vec<Candidate>,
    },
}
