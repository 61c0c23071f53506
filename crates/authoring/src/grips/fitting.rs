//! The solver's commands for one grip, and the status that each reports.

use glam::{Mat3, Quat, Vec3};
use gripwright_fit::{Grasp, Request};
use gripwright_library::{Aims, AuthoredHold, Edit, EditError, Item, Library, Prop};
use gripwright_posing::Preset;
use gripwright_runtime::{Id, Side, internal::Rigid};

use crate::{GripError, GripTools, Outcome, grips::grip_in};

/// With no point in the request and no grasp to be found, the hand is put beside the prop.
pub fn add_grip(
    tools: &GripTools,
    library: &mut Library,
    prop: Id,
    request: &Request,
) -> Result<Outcome, GripError> {
    let owner = library.prop(prop).ok_or(EditError::Missing(prop))?.clone();
    let name = if owner.grips.is_empty() { "main" } else { "grip" };
    match tools.add_grip(library, prop, name, request) {
        Ok(id) => Ok(Outcome::with_item(Some(id))),
        Err(error @ GripError::Fit { .. }) if request.at.is_none() => {
            let side = request.side;
            let placed = beside(tools, library, &owner, side)?;
            Ok(Outcome {
                item: library.apply(Edit::AddGrip { prop, name: name.into(), side, placed })?,
                warnings: vec![error.to_string()],
                ..Outcome::with_status("The hand was put beside the prop, for you to pose.")
            })
        }
        Err(error) => Err(error),
    }
}

/// A half-closed hand at the side of a prop, thumb up.
fn beside(
    tools: &GripTools,
    library: &Library,
    prop: &Prop,
    side: Side,
) -> Result<AuthoredHold, GripError> {
    let model = tools.models.prop(prop)?;
    let hand = tools.models.hand(library.rig(), side)?;
    let upright = Quat::from_mat3(&Mat3::from_cols(Vec3::NEG_Y, Vec3::X, Vec3::Z));
    let palm = Rigid::new(Vec3::X * ((model.max.x - model.min.x) / 2.0 + 0.03), upright).on(side);
    Ok(AuthoredHold::capture(
        Preset::WRAP.shape(),
        Rigid::new(palm.position + model.centre(), palm.rotation),
        hand.anatomy(),
    ))
}

pub fn pair(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    partner: Id,
) -> Result<Outcome, GripError> {
    tools.pair(library, grip, partner)?;
    if still_fails(tools, library, grip) {
        tools.refit(library, grip, None, [false; 5])?;
    }
    Ok(Outcome::default())
}

pub fn grasp(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    request: &Request,
) -> Result<Outcome, GripError> {
    let (prop, _) = grip_in(library, grip)?;
    let placed = tools
        .context_of(library, grip, request.side)?
        .best(request)
        .map_err(GripError::on(&prop))?;
    tools.follow_plane(library, grip)?;
    tools.set_grasp(library, grip, request.side, placed)?;
    tools.refit_mirror_image(library, grip, request.side)?;
    Ok(Outcome::default())
}

pub fn use_grasp(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    side: Side,
    grasp: &Grasp,
) -> Result<Outcome, GripError> {
    let placed = tools.context_of(library, grip, side)?.placed(grasp);
    tools.set_grasp(library, grip, side, placed)?;
    tools.refit_mirror_image(library, grip, side)?;
    Ok(Outcome::default())
}

pub fn fit_fingers(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    side: Side,
    grasp: &Grasp,
    free: [bool; 5],
) -> Result<(), GripError> {
    let context = tools.context_of(library, grip, side)?;
    let placed = context.placed(&context.fitter.fit_fingers(&context.solid, side, grasp, free));
    library.apply(Edit::SetPlaced { grip, side, placed })?;
    Ok(())
}

pub fn refit(
    tools: &GripTools,
    library: &mut Library,
    grip: Id,
    pinned: [bool; 5],
) -> Result<Outcome, GripError> {
    let is_linked = |library: &Library| library.item(grip).is_some_and(Item::is_linked);
    let was_linked = is_linked(library);
    let has_changed = tools.refit(library, grip, None, pinned)?;
    Ok(Outcome::with_status(if still_fails(tools, library, grip) {
        "No small change brings the grip within its tolerances. Move the hand, or grasp the prop again."
    } else if !has_changed {
        "The grip fits as it is."
    } else if was_linked && !is_linked(library) {
        "Refitted. The two hands needed different changes, so they are now detached."
    } else {
        "Refitted."
    }))
}

pub fn find_aim(tools: &GripTools, library: &mut Library, grip: Id) -> Result<Outcome, GripError> {
    tools.find_aims_again(library, grip)?;
    Ok(Outcome::with_status(if grip_in(library, grip)?.1.aims == Aims::default() {
        "As it is held, this prop does not seem to point. The Aim tool sets an aim by hand."
    } else {
        "The prop now points where the controller does."
    }))
}

pub(super) fn still_fails(tools: &GripTools, library: &Library, id: Id) -> bool {
    let Some(Item::Grip(prop, grip)) = library.item(id) else { return false };
    tools.fails(library, prop, grip)
}
