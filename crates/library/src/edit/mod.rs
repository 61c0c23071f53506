//! Every way in which a library changes.

mod apply;

use std::path::{Path, PathBuf};

use gripwright_behavior::internal::Look;
use gripwright_model::Plane;
use gripwright_runtime::{
    Id, Side, Transition,
    internal::{PropSettings, Rigid},
};

use crate::{
    AuthoredHold, AuthoredPose, Behavior, Character, GripEdit, InputRole, Locomotion, ModelRef,
    Move, Part, Rig, Tolerances, authored::LARGEST, model_ref::check_spelling,
};

/// An edit that adds something gives it the nearest name that is free.
#[derive(Clone, Debug)]
pub enum Edit {
    AddProp {
        name: String,
        model: ModelRef,
        scale: f32,
    },
    AddGrip {
        prop: Id,
        name: String,
        side: Side,
        placed: AuthoredHold,
    },
    AddPose {
        name: String,
        side: Side,
        hand_pose: AuthoredPose,
    },
    /// The new rig is listed last, and changes no grip.
    AddRig(Rig),
    AddBehavior(Behavior),
    AddCharacter(Character),
    /// Copies a grip, a free pose, a behaviour or a character. A grip goes to `prop` if there is one.
    Duplicate {
        item: Id,
        prop: Option<Id>,
    },
    Rename(Id, String),
    /// Behaviours and characters that refer to it go on doing so, and are reported.
    Remove(Id),

    /// A linked other side follows this and the next.
    SetPlaced {
        grip: Id,
        side: Side,
        placed: AuthoredHold,
    },
    SetPosture {
        pose: Id,
        side: Side,
        hand_pose: AuthoredPose,
    },
    /// Replaces the other side, and links it. The plane matters only to a grip.
    Mirror {
        item: Id,
        from: Side,
        plane: Option<Plane>,
    },
    /// Mirrors a grip in its prop's own plane of symmetry.
    MirrorInOwnPlane {
        grip: Id,
        from: Side,
        plane: Plane,
    },
    Detach(Id),
    /// A linked grip keeps the hand of `keep` where it is.
    SetPlane {
        grip: Id,
        keep: Side,
        plane: Plane,
    },
    SetTransition(Id, Transition),
    Grip(Id, GripEdit),
    SetApproved(Id, bool),
    SetGripTolerances(Id, Option<Tolerances>),
    SetTolerances(Tolerances),
    SetInput(InputRole, Id),
    SetLocomotion(Locomotion),

    /// The grips stay on the same spots of the prop.
    SetPropScale(Id, f32),
    SetPropModel(Id, ModelRef),
    ChooseParts {
        prop: Id,
        left_out: Vec<String>,
        taken_back: Vec<String>,
    },
    SetHandling(Id, PropSettings),
    /// With `None`, the mesh proposes that number.
    SetMass {
        prop: Id,
        kilograms: Option<f32>,
        centre: Option<[f32; 3]>,
    },
    /// Adds a moving part, or replaces the one on the same node.
    SetPart(Id, Part),
    /// Grips that sat on it sit on the prop, and layers that moved it move only fingers.
    RemovePart(Id, String),
    /// The hand is then at `world_from_grip * offset * grip_from_palm`.
    SetCalibration {
        profile: String,
        side: Side,
        offset: Rigid,
    },
    /// Replaces the rig with the same id.
    SetRig(Rig),
    /// Replaces the behaviour with the same id.
    SetBehavior(Behavior),
    /// Replaces the character with the same id.
    SetCharacter(Character),
    SetPointing(Option<Look>),
    /// Whatever refers to these models and scripts follows them, and is otherwise as it was.
    Relink(Vec<Move>),
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum EditError {
    #[error("the library holds nothing with the id {0}")]
    Missing(Id),
    #[error("a name cannot be empty")]
    EmptyName,
    #[error("the name {0:?} is taken")]
    NameTaken(String),
    #[error("{item} has no {side} hand to mirror")]
    NoSide { item: String, side: Side },
    #[error("{0:?} is one of the free hand's poses: give its control another pose first")]
    PoseInUse(String),
    #[error("a library needs a rig with at least one hand")]
    NoRig,
    #[error("a library cannot keep the path {0:?}, which {1}: rename it")]
    BadPath(PathBuf, &'static str),
    #[error("a size must be a positive number, within a billion times the model's own")]
    BadSize,
    #[error("{0} is not a usable number")]
    BadNumber(&'static str),
    #[error("the prop has no moving part called {0:?}")]
    NoPart(String),
    #[error("the grip has no such layer")]
    NoLayer,
    #[error("the grip has no {0} hand")]
    NoHand(Side),
    #[error(
        "a supporting grip goes with another grip of its prop, which is not itself a supporting grip"
    )]
    BadPartner,
    #[error("the first rig plays the source grips, and has no versions of its own")]
    FirstRig,
    #[error("the grip has no {side} hand: add it on the first rig, {rig:?}")]
    NoSourceHand { side: Side, rig: String },
    #[error("there can be at most {1} {0}")]
    TooMany(&'static str, usize),
    #[error("the graph holds a number that is not usable, or is nested too deeply")]
    BadGraph,
    #[error("look-at: {0}")]
    BadLook(String),
}

impl Edit {
    /// What the Undo menu item calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::AddProp { .. } => "add prop",
            Self::AddGrip { .. } => "add grip",
            Self::AddPose { .. } => "add pose",
            Self::AddRig(_) => "add hands",
            Self::AddBehavior(_) => "add behaviour",
            Self::AddCharacter(_) => "add character",
            Self::SetBehavior(_) => "behaviour",
            Self::SetCharacter(_) => "character",
            Self::SetPointing(_) => "pointing",
            Self::Relink(_) => "relink",
            Self::Duplicate { .. } => "duplicate",
            Self::Rename(..) => "rename",
            Self::Remove(_) => "delete",
            Self::SetPlaced { .. } | Self::SetPosture { .. } => "pose",
            Self::Mirror { .. } | Self::MirrorInOwnPlane { .. } => "mirror",
            Self::Detach(_) => "detach",
            Self::SetPlane { .. } => "mirror plane",
            Self::SetTransition(..) => "transition",
            Self::SetApproved(..) => "approval",
            Self::SetGripTolerances(..) | Self::SetTolerances(_) => "tolerances",
            Self::SetInput(..) => "free hand",
            Self::SetLocomotion(_) => "locomotion",
            Self::SetPropScale(..) => "prop size",
            Self::SetPropModel(..) => "prop model",
            Self::ChooseParts { .. } => "prop parts",
            Self::Grip(_, edit) => edit.label(),
            Self::SetHandling(..) => "prop setting",
            Self::SetMass { .. } => "mass",
            Self::SetPart(..) | Self::RemovePart(..) => "moving part",
            Self::SetCalibration { .. } => "calibration",
            Self::SetRig(_) => "rig",
        }
    }

    /// Refuses numbers that a library could not be saved with.
    fn check_numbers(&self) -> Result<(), EditError> {
        let (what, usable) = match self {
            Self::AddGrip { placed, .. } | Self::SetPlaced { placed, .. } => {
                ("the hand's place or shape", placed.is_valid())
            }
            Self::AddPose { hand_pose, .. } | Self::SetPosture { hand_pose, .. } => {
                ("the hand's shape", hand_pose.is_valid())
            }
            Self::Mirror { plane: Some(plane), .. } | Self::SetPlane { plane, .. } => {
                let is_unit = (plane.normal.length() - 1.0).abs() < 5e-4;
                ("the mirror plane", is_unit && plane.offset.abs() <= LARGEST)
            }
            Self::SetTolerances(limits) | Self::SetGripTolerances(_, Some(limits)) => (
                "a tolerance",
                [limits.sink_mm, limits.gap_mm].iter().all(|mm| (0.0..=LARGEST).contains(mm)),
            ),
            Self::SetPointing(look) => return crate::look::check(look.as_ref()),
            Self::SetTransition(_, transition) => {
                ("the transition's time", transition.seconds() <= LARGEST)
            }
            Self::SetLocomotion(edited) => (
                "a locomotion setting",
                gripwright_locomotion::internal::check(edited.settings).is_ok(),
            ),
            _ => return Ok(()),
        };
        usable.then_some(()).ok_or(EditError::BadNumber(what))
    }

    /// Refuses a file that no library could be saved with. Which of its folders are saved is not
    /// known until then.
    fn check_files(&self) -> Result<(), EditError> {
        let check =
            |file: &Path| check_spelling(file, file.file_name().unwrap_or_default().as_ref());
        let models: Vec<_> = match self {
            Self::AddProp { model, .. } | Self::SetPropModel(_, model) => vec![model],
            Self::AddRig(rig) | Self::SetRig(rig) => {
                rig.left.iter().chain(&rig.right).map(|hand| &hand.model).collect()
            }
            Self::AddBehavior(edited) | Self::SetBehavior(edited) => edited.script.iter().collect(),
            Self::AddCharacter(edited) | Self::SetCharacter(edited) => edited.models().collect(),
            Self::Relink(moves) => return moves.iter().try_for_each(|moved| check(&moved.to)),
            _ => return Ok(()),
        };
        models.into_iter().filter_map(ModelRef::file).try_for_each(check)
    }
}

pub(crate) fn checked_name(name: &str) -> Result<&str, EditError> {
    if name.trim().is_empty() { Err(EditError::EmptyName) } else { Ok(name) }
}

pub(crate) fn checked_scale(scale: f32) -> Result<f32, EditError> {
    if (1e-9..=LARGEST).contains(&scale) { Ok(scale) } else { Err(EditError::BadSize) }
}
