//! What the headset asks of whoever owns the library, and what it is shown in return.

use std::sync::Arc;

use gripwright_authoring::{CompiledLibrary, GripError, GripTools};
use gripwright_fit::Grasp;
use gripwright_library::{AuthoredHold, Edit, EditError, GripEdit, Item, Library};
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, Rigid},
};

/// The library as its owner has it.
#[derive(Clone)]
pub struct LibrarySnapshot {
    pub library: Arc<Library>,
    /// That library, compiled.
    pub compiled: Arc<CompiledLibrary>,
    pub selected: Option<Id>,
    pub can_undo: bool,
    pub can_redo: bool,
    pub answers: CommandResults,
}

/// Each command is answered once, in order.
#[derive(Clone, Debug, Default)]
pub struct CommandResults {
    pub count: u64,
    /// What came of the last. Selecting says nothing.
    pub said: String,
}

impl CommandResults {
    pub fn add(&mut self, said: impl ToString) {
        (self.count, self.said) = (self.count + 1, said.to_string());
    }

    /// What an undo or a redo of the step with this label says.
    pub fn of_travel(is_undo: bool, label: Option<&str>) -> String {
        match (label, is_undo) {
            (Some(label), true) => format!("Undid the {label}."),
            (Some(label), false) => format!("Redid the {label}."),
            (None, true) => "There is nothing to undo.".into(),
            (None, false) => "There is nothing to redo.".into(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum HeadsetCommand {
    /// A prop or a grip, and the hand that it is tried with.
    Select(Id, Side),
    Undo,
    Redo,
    Change(Box<Change>),
}

/// One undo step.
#[derive(Clone, Debug)]
#[expect(clippy::large_enum_variant, reason = "a command holds it in a box")]
pub enum Change {
    /// A controller's fingers say nothing of the prop, so unless the hand `is_bare` they are fitted.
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
    Mirror {
        grip: Id,
        from: Side,
    },
    /// With `both`, the other hand gets the offset's mirror image.
    Calibrate {
        profile: &'static str,
        side: Side,
        offset: Rigid,
        both: bool,
    },
}

pub struct Changed {
    pub said: String,
    /// The grip that was made or changed, and its side.
    pub grip: Option<(Id, Side)>,
}

impl Change {
    /// What the Undo menu item calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Capture { .. } => "capture",
            Self::Nudge { .. } => "nudge",
            Self::Aim { .. } => "aim",
            Self::Mirror { .. } => "mirror",
            Self::Calibrate { .. } => "calibration",
        }
    }

    /// It runs the solver and makes several edits: call it on a copy, off any thread that draws.
    pub fn make(&self, tools: &GripTools, library: &mut Library) -> Result<Changed, GripError> {
        match *self {
            Self::Capture { prop, side, grasp, is_bare } => {
                capture(tools, library, prop, (side, &grasp), is_bare)
            }
            Self::Nudge { grip, side, prop_from_palm } => {
                nudge(tools, library, grip, side, prop_from_palm)
            }
            Self::Aim { grip, side, aim } => {
                library.apply(Edit::Grip(grip, GripEdit::Aim(side, aim)))?;
                let name = library.item(grip).ok_or(EditError::Missing(grip))?.name();
                let did = if aim.is_some() { "Set" } else { "Cleared" };
                Ok(Changed { said: format!("{did} the aim of {name}."), grip: Some((grip, side)) })
            }
            Self::Mirror { grip, from } => {
                let item = library.item(grip).ok_or(EditError::Missing(grip))?;
                let from = item.side_or_other(from);
                let said =
                    format!("The {} hand of {} mirrors the {from}.", from.other(), item.name());
                tools.mirror(library, grip, from)?;
                Ok(Changed { said, grip: Some((grip, from)) })
            }
            Self::Calibrate { profile, side, offset, both } => {
                let image = both.then(|| (side.other(), offset.on(Side::Left)));
                for (side, offset) in [(side, offset)].into_iter().chain(image) {
                    library.apply(Edit::SetCalibration {
                        profile: profile.into(),
                        side,
                        offset,
                    })?;
                }
                let hands = if both { "both hands".into() } else { format!("the {side} hand") };
                Ok(Changed { said: format!("Calibrated {hands}."), grip: None })
            }
        }
    }
}

fn capture(
    tools: &GripTools,
    library: &mut Library,
    prop: Id,
    (side, grasp): (Side, &Grasp),
    is_bare: bool,
) -> Result<Changed, GripError> {
    let owner = library.prop(prop).ok_or(EditError::Missing(prop))?;
    let name = if owner.grips.is_empty() { "main" } else { "captured" };
    let context = tools.context(library.rig(), owner, side)?;
    let grasp = if is_bare {
        *grasp
    } else {
        context.fitter.fit_fingers(&context.solid, side, grasp, [true; 5])
    };
    // Which digits touch is left open, since a hand in the air misses some that it means to use.
    let rough = AuthoredHold::capture(grasp.shape, grasp.prop_from_palm, context.hand.anatomy());
    // What the solver cannot clean is kept as it is, for the author to correct.
    let cleaned = context.refit(&rough, [false; 5], &library.tolerances).ok().flatten();
    let placed = cleaned.unwrap_or_else(|| context.placed(&grasp));

    let added = library.apply(Edit::AddGrip { prop, name: name.into(), side, placed })?;
    let item = added.and_then(|id| library.item(id)).ok_or(EditError::Missing(prop))?;
    let grip = item.id();
    library.apply(tools.mirror_edit(item, side)?)?;
    // A mirror image that cannot be refitted stays, and the verdict says so.
    tools.refit_mirror_image(library, grip, side).ok();
    tools.find_aims(library, grip)?;
    verdict(tools, library, "Captured", grip, side)
}

fn nudge(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    side: Side,
    prop_from_palm: Rigid,
) -> Result<Changed, GripError> {
    let Some(Item::Grip(prop, own)) = library.item(grip) else {
        return Err(EditError::Missing(grip).into());
    };
    let before = own.placed(side).ok_or(EditError::Missing(grip))?;
    let context = tools.grip_context(library.rig(), (prop, own), side)?;
    let moved = Grasp { prop_from_palm, ..context.grasp(&before) };
    // The palm stays exactly where it was put, and the digits that were on the prop follow it.
    let was_on = context.noted(&before).on_prop;
    let placed = context.placed(&context.fitter.fit_fingers(&context.solid, side, &moved, was_on));
    library.apply(Edit::SetPlaced { grip, side, placed })?;
    verdict(tools, library, "Nudged", grip, side)
}

/// Says what was done, and the first way in which the grip now fails its check.
fn verdict(
    tools: &GripTools,
    library: &Library,
    did: &str,
    id: Id,
    side: Side,
) -> Result<Changed, GripError> {
    let Some(item @ Item::Grip(prop, grip)) = library.item(id) else {
        return Err(EditError::Missing(id).into());
    };
    let mut reports = tools.check(library, library.rig(), prop, grip);
    reports.sort_by_key(|report| report.side != side);
    let fault = reports.iter().find_map(|report| {
        let fault = report.outcome.as_ref().ok()?.faults.first()?;
        Some(format!(" On the {} hand {fault}.", report.side))
    });
    let said = format!("{did} {}.{}", item.name(), fault.unwrap_or_default());
    Ok(Changed { said, grip: Some((id, side)) })
}
