//! What can be asked for the selected grip or pose.

use glam::Vec3;
use gripwright_fit::{Candidate, Gesture, Grasp, GraspKind};

pub enum GripAction {
    /// Adds one to the selected prop, where a person would hold it.
    AddGrip,
    AddPose,
    Copy,
    Paste,
    Mirror,
    FitFingers,
    /// A click or a drag on the prop.
    GraspAt(Vec3, Option<Gesture>),
    /// The same while it goes on.
    FindGhost(Vec3, Option<Gesture>),
    GhostFound(Option<Box<Grasp>>),
    /// Grasps again at the last click.
    GraspAs(Option<GraspKind>),
    FindCandidates {
        at: Option<Vec3>,
        gesture: Option<Gesture>,
    },
    CandidatesFound {
        round: u64,
        candidates: Vec<Candidate>,
    },
}
