//! The edits that are made with a real hand, in the headset.

use gripwright_fit::Grasp;
use gripwright_library::{AuthoredHold, Edit, EditError, GripEdit, Item, Library};
use gripwright_runtime::{
    Id, Side,
    internal::{AimAxes, Rigid},
};

use crate::{GripError, GripTools, Outcome};

pub fn capture(
    tools: &GripTools,
    library: &mut Library,
    prop: Id,
    side: Side,
    grasp: &Grasp,
    is_bare: bool,
) -> Result<Outcome, GripError> {
    let owner = library.prop(prop).ok_or(EditError::Missing(prop))?;
    let name = if owner.grips.is_empty() { "main" } else { "captured" };
    let context = tools.context(library.rig(), owner, side)?;
    let grasp = if is_bare {
        *grasp
    } else {
        context.fitter.fit_fingers(&context.solid, side, grasp, [true; 5])
    };
    // No digit is marked as touching, since a hand in the air misses some that it means to use.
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

pub fn nudge(
    tools: &GripTools,
    library: &mut Library,
    id: Id,
    side: Side,
    prop_from_palm: Rigid,
) -> Result<Outcome, GripError> {
    let Some(Item::Grip(prop, grip)) = library.item(id) else {
        return Err(EditError::Missing(id).into());
    };
    let before = grip.placed(side).ok_or(EditError::Missing(id))?;
    let context = tools.grip_context(library.rig(), prop, grip, side)?;
    let moved = Grasp { prop_from_palm, ..context.grasp(&before) };
    // The palm stays exactly where it was put, and the digits that were on the prop follow it.
    let was_on = context.with_contacts(&before).on_prop;
    let placed = context.placed(&context.fitter.fit_fingers(&context.solid, side, &moved, was_on));
    library.apply(Edit::SetPlaced { grip: id, side, placed })?;
    verdict(tools, library, "Nudged", id, side)
}

/// Says what was done, and the first way in which the grip now fails its check.
fn verdict(
    tools: &GripTools,
    library: &Library,
    did: &str,
    id: Id,
    side: Side,
) -> Result<Outcome, GripError> {
    let Some(item @ Item::Grip(prop, grip)) = library.item(id) else {
        return Err(EditError::Missing(id).into());
    };
    let mut reports = tools.check(library, library.rig(), prop, grip);
    reports.sort_by_key(|report| report.side != side);
    let fault = reports.iter().find_map(|report| {
        let fault = report.outcome.as_ref().ok()?.faults.first()?;
        Some(format!(" On the {} hand {fault}.", report.side))
    });
    let status = format!("{did} {}.{}", item.name(), fault.unwrap_or_default());
    Ok(Outcome { status, item: Some(id), side: Some(side), ..Outcome::default() })
}

pub fn set_aim(
    library: &mut Library,
    grip: Id,
    side: Side,
    aim: Option<AimAxes>,
) -> Result<Outcome, EditError> {
    library.apply(Edit::Grip(grip, GripEdit::Aim(side, aim)))?;
    let name = library.item(grip).ok_or(EditError::Missing(grip))?.name();
    let verb = if aim.is_some() { "Set" } else { "Cleared" };
    let status = format!("{verb} the aim of {name}.");
    Ok(Outcome { status, item: Some(grip), side: Some(side), ..Outcome::default() })
}

pub fn calibrate(
    library: &mut Library,
    profile: &str,
    side: Side,
    offset: Rigid,
    both: bool,
) -> Result<Outcome, EditError> {
    let mirror_image = both.then(|| (side.other(), offset.on(Side::Left)));
    for (side, offset) in [(side, offset)].into_iter().chain(mirror_image) {
        library.apply(Edit::SetCalibration { profile: profile.into(), side, offset })?;
    }
    let hands = if both { "both hands".into() } else { format!("the {side} hand") };
    Ok(Outcome::with_status(format!("Calibrated {hands}.")))
}
