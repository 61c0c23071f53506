//! The commands that need the solver or read files.

use std::{path::PathBuf, sync::Arc};

use gripwright_fit::{Grasp, Request};
use gripwright_library::{Edit, Library, ModelRef};
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, Rigid},
};

use crate::{
    CommandError, Correction, GripTools, Job, Outcome, PoseFile, SurfaceKind,
    grips::{bulk::Bulk, capture, fitting},
    import::{characters, models, poses, relink},
};

/// Each is one undo step. Those that change a grip's hands do so as the shown rig has them.
#[derive(Clone, Debug)]
pub enum Task {
    AddGrip {
        prop: Id,
        request: Request,
    },
    /// Adds a grip for the other hand that goes with `partner`.
    AddSupport {
        partner: Id,
        side: Side,
    },
    /// Makes a grip go with another, and refits it if the two hands are in each other.
    Pair {
        grip: Id,
        partner: Id,
    },
    /// Replaces a hand with the best grasp for a request.
    Grasp {
        grip: Id,
        request: Request,
    },
    UseGrasp {
        grip: Id,
        side: Side,
        grasp: Grasp,
    },
    Correct {
        grip: Id,
        side: Side,
        correction: Correction,
    },
    /// Keeps the palm of `grasp`, and closes the `free` fingers onto the prop.
    FitFingers {
        grip: Id,
        side: Side,
        layer: Option<usize>,
        grasp: Grasp,
        free: [bool; 5],
    },
    Refit {
        grip: Id,
        pinned: [bool; 5],
    },
    /// Its limits are brought in until the grip passes at each.
    AddSurface {
        grip: Id,
        side: Side,
        kind: SurfaceKind,
    },
    FindAim(Id),
    /// Those of these grips that fail and are not approved.
    RefitFailing(Vec<Id>),
    RegenerateGrasps(Vec<Id>),
    /// Each from its `from` side, if it has that.
    MirrorGrips {
        grips: Vec<Id>,
        from: Side,
    },
    /// Gives each of these props that has no grip one for both hands.
    FitMissing(Vec<Id>),
    CopyGrip {
        grip: Id,
        onto: Vec<Id>,
    },
    /// Those of these grips whose authors have not set or cleared one.
    FindAims(Vec<Id>),
    /// The same whether they have or not.
    FindAimsAgain(Vec<Id>),
    MakeFirstRig(Id),
    /// The next rig goes on playing what it did, which becomes the source grips.
    DeleteFirstRig,

    /// A controller gives no finger poses, so unless the hand `is_bare` its fingers are fitted.
    Capture {
        prop: Id,
        side: Side,
        grasp: Grasp,
        is_bare: bool,
    },
    Nudge {
        grip: Id,
        side: Side,
        prop_from_palm: Rigid,
    },
    /// `None` clears it. A linked grip's other hand gets the mirror image.
    Aim {
        grip: Id,
        side: Side,
        aim: Option<AimAxes>,
    },
    /// With `both`, the other hand gets the offset's mirror image.
    Calibrate {
        profile: &'static str,
        side: Side,
        offset: Rigid,
        both: bool,
    },

    /// Files and folders. Unless `as_hands` says, a model is a prop if it holds no hand.
    AddModels {
        paths: Vec<PathBuf>,
        as_hands: Option<bool>,
    },
    /// Each model with its scale, and a grip. `warnings` are of their folder's other files.
    AddSizedProps {
        props: Vec<(ModelRef, f32)>,
        warnings: Vec<String>,
    },
    /// One file that has something to draw is the model, and the others are clips for it.
    AddCharacter(Vec<PathBuf>),
    ReplaceCharacterModel {
        character: Id,
        path: PathBuf,
    },
    AddClips {
        character: Id,
        paths: Vec<PathBuf>,
    },
    /// Adds every pose of these files.
    ImportPoses(Vec<PathBuf>),
    AddPoses(Arc<PoseFile>),
    /// Says where one missing file went. Those near it follow.
    Locate {
        from: PathBuf,
        to: PathBuf,
    },
    SearchFolder(PathBuf),
}

impl Task {
    /// What is shown while it runs.
    pub fn progress_label(&self) -> &'static str {
        self.labels().0
    }

    pub fn undo_label(&self) -> &'static str {
        self.labels().1
    }

    fn labels(&self) -> (&'static str, &'static str) {
        const HEADSET: &str = "Editing from the headset";
        match self {
            Self::AddGrip { .. } => ("Fitting", "add grip"),
            Self::AddSupport { .. } => ("Fitting", "add supporting hand"),
            Self::Pair { .. } => ("Fitting", "partner"),
            Self::Grasp { .. } | Self::UseGrasp { .. } | Self::Correct { .. } => {
                ("Fitting", "grasp")
            }
            Self::FitFingers { .. } => ("Fitting", "fit fingers"),
            Self::Refit { .. } => ("Refitting", "refit"),
            Self::AddSurface { .. } => ("Fitting", "surface"),
            Self::FindAim(_) => ("Finding the aim", "aim"),
            Self::RefitFailing(_) => ("Refitting", "refit all"),
            Self::MirrorGrips { .. } => ("Mirroring", "mirror"),
            Self::RegenerateGrasps(_) => ("Fitting", "regenerate grasps"),
            Self::FitMissing(_) => ("Fitting", "fit all"),
            Self::CopyGrip { .. } => ("Copying", "copy grip"),
            Self::FindAims(_) | Self::FindAimsAgain(_) => ("Finding aims", "find aims"),
            Self::MakeFirstRig(_) => ("Refitting", "first hands"),
            Self::DeleteFirstRig => ("Refitting", "delete"),
            Self::Capture { .. } => (HEADSET, "capture"),
            Self::Nudge { .. } => (HEADSET, "nudge"),
            Self::Aim { .. } => (HEADSET, "aim"),
            Self::Calibrate { .. } => (HEADSET, "calibration"),
            Self::AddModels { .. } => ("Adding models", "add models"),
            Self::AddSizedProps { .. } => ("Adding props", "add models"),
            Self::AddCharacter(_) => ("Adding a character", "add character"),
            Self::ReplaceCharacterModel { .. } => ("Replacing the model", "character"),
            Self::AddClips { .. } => ("Adding clips", "character"),
            Self::ImportPoses(_) | Self::AddPoses(_) => ("Importing poses", "import poses"),
            Self::Locate { .. } | Self::SearchFolder(_) => ("Looking for missing files", "relink"),
        }
    }

    /// Such a task does not wait for the models to be read.
    pub(super) fn relinks(&self) -> bool {
        matches!(self, Self::Locate { .. } | Self::SearchFolder(_))
    }

    /// `library` is a copy, which is dropped after an error.
    pub(super) fn run(
        &self,
        tools: &GripTools,
        library: &mut Library,
        shown_rig: Id,
        job: &Job,
    ) -> Result<Outcome, CommandError> {
        let bulk = Bulk { tools, job, shown_rig };
        Ok(match *self {
            Self::AddGrip { prop, request } => {
                tools.on_rig(library, shown_rig, Some(prop), |view| {
                    fitting::add_grip(tools, view, prop, &request)
                })?
            }
            Self::AddSupport { partner, side } => {
                let id =
                    tools.add_support(library, partner, "support", &Request::new(side), true)?;
                Outcome::with_item(Some(id))
            }
            Self::Pair { grip, partner } => fitting::pair(tools, library, grip, partner)?,
            Self::Grasp { grip, request } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| {
                    fitting::grasp(tools, view, grip, &request)
                })?
            }
            Self::UseGrasp { grip, side, grasp } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| {
                    fitting::use_grasp(tools, view, grip, side, &grasp)
                })?
            }
            Self::Correct { grip, side, correction } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| {
                    tools.correct(view, grip, side, correction)
                })?
            }
            Self::FitFingers { grip, side, layer, grasp, free } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| match layer {
                    Some(index) => tools.fit_layer(view, grip, side, index, free),
                    None => fitting::fit_fingers(tools, view, grip, side, &grasp, free),
                })?;
                Outcome::default()
            }
            Self::Refit { grip, pinned } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| {
                    fitting::refit(tools, view, grip, pinned)
                })?
            }
            Self::AddSurface { grip, side, kind } => {
                tools.add_surface(library, grip, side, kind)?;
                Outcome::default()
            }
            Self::FindAim(grip) => fitting::find_aim(tools, library, grip)?,
            Self::RefitFailing(ref grips) => bulk.refit_failing(library, grips),
            Self::MirrorGrips { ref grips, from } => bulk.mirror(library, grips, from),
            Self::RegenerateGrasps(ref grips) => bulk.regenerate_grasps(library, grips),
            Self::FitMissing(ref props) => bulk.fit_missing(library, props),
            Self::CopyGrip { grip, ref onto } => bulk.copy_grip(library, grip, onto),
            Self::FindAimsAgain(ref grips) => bulk.find_aims_again(library, grips),
            Self::FindAims(ref grips) => bulk.find_aims(library, grips),
            Self::MakeFirstRig(rig) => {
                tools.make_first_rig(library, rig)?;
                Outcome::with_status("Grips are now authored on these hands.")
            }
            Self::DeleteFirstRig => {
                let first = library.rig().clone();
                if let Some(next) = library.rigs.get(1).map(|rig| rig.id) {
                    tools.make_first_rig(library, next)?;
                }
                library.apply(Edit::Remove(first.id))?;
                Outcome::with_status(format!("Deleted {}. Undo brings it back.", first.name))
            }
            Self::Capture { prop, side, grasp, is_bare } => {
                tools.on_rig(library, shown_rig, Some(prop), |view| {
                    capture::capture(tools, view, prop, side, &grasp, is_bare)
                })?
            }
            Self::Nudge { grip, side, prop_from_palm } => {
                tools.on_rig(library, shown_rig, Some(grip), |view| {
                    capture::nudge(tools, view, grip, side, prop_from_palm)
                })?
            }
            Self::Aim { grip, side, aim } => capture::set_aim(library, grip, side, aim)?,
            Self::Calibrate { profile, side, offset, both } => {
                capture::calibrate(library, profile, side, offset, both)?
            }
            Self::AddModels { ref paths, as_hands } => {
                models::add(tools, library, paths, as_hands, job)?
            }
            Self::AddSizedProps { ref props, ref warnings } => {
                models::add_sized_props(tools, library, props, warnings, job)?
            }
            Self::AddCharacter(ref paths) => characters::add(&tools.models, library, paths, job)?,
            Self::ReplaceCharacterModel { character, ref path } => {
                characters::replace_model(&tools.models, library, character, path)?
            }
            Self::AddClips { character, ref paths } => {
                characters::add_clips(&tools.models, library, character, paths, job)?
            }
            Self::ImportPoses(ref paths) => poses::import(&tools.models, library, paths, job)?,
            Self::AddPoses(ref file) => {
                poses::add_all(library, std::slice::from_ref(file), Vec::new())?
            }
            Self::Locate { ref from, ref to } => {
                relink::apply(library.found_with(from, to), library)?
            }
            Self::SearchFolder(ref folder) => relink::apply(library.found_in(folder), library)?,
        })
    }
}
