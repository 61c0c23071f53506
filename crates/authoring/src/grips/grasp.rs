//! Makes and refits grips. Each method changes a library in several edits, so work on a copy.

use gripwright_fit::Request;
use gripwright_library::{
    AuthoredHold, Edit, EditError, Grip, GripEdit, Item, Library, Prop, Sides, Tolerances,
};
use gripwright_runtime::{
    Id, Side,
    internal::{BoundSurface, Surface},
};

use super::default_grasp::unlike_others;
use crate::{GripError, GripTools, SurfaceKind};

/// A grasp that is this many metres farther from its surface, or nearer, no longer belongs to it.
const OFF_SURFACE: f32 = 0.025;
/// A supporting hand's mirror image that must move this many metres has no handle under it.
const OFF_HANDLE: f32 = 0.03;
const NONE_PINNED: [bool; 5] = [false; 5];

pub(crate) fn grip_in(library: &Library, id: Id) -> Result<(Prop, Grip), EditError> {
    match library.item(id) {
        Some(Item::Grip(prop, grip)) => Ok((prop.clone(), grip.clone())),
        _ => Err(EditError::Missing(id)),
    }
}

impl GripTools {
    /// The best grasp of a prop, on the library's first rig. If it is for a `grip` that supports another,
    /// it goes with that one's hand.
    pub fn grasp(
        &self,
        library: &Library,
        prop: &Prop,
        grip: Option<&Grip>,
        request: &Request,
    ) -> Result<AuthoredHold, GripError> {
        let partner = grip.and_then(|grip| prop.partner_of(grip));
        let context = self.context_beside(library.rig(), prop, request.side, partner, None)?;
        let is_default = partner.is_none() && *request == Request::new(request.side);
        let is_first = prop.grips.first().map(|first| first.id) == grip.map(|grip| grip.id);
        if is_default
            && is_first
            && let Some(placed) = self.like_example(library, prop, &context)
        {
            return Ok(placed);
        }
        if is_default && grip.is_none() {
            unlike_others(prop, &context, request)
        } else {
            context.best(request)
        }
        .map_err(GripError::on(prop))
    }

    /// Gives one side of a grip a new grasp. Its layers and its supports are refitted, its aim is found
    /// again, and a surface that the hand has left is proposed again where the hand now is.
    pub fn set_grasp(
        &self,
        library: &mut Library,
        id: Id,
        side: Side,
        placed: AuthoredHold,
    ) -> Result<(), GripError> {
        let (prop, grip) = grip_in(library, id)?;
        library.apply(Edit::SetPlaced { grip: id, side, placed })?;
        if let Some((surface, before)) = grip.surface(side).zip(grip.placed(side)) {
            let [was, is] = [before, placed].map(|hold| {
                BoundSurface::new(&surface, &hold.hold(), side)
                    .hinge()
                    .0
                    .distance(hold.hold().centre(side))
            });
            if (is - was).abs() > OFF_SURFACE {
                let kind = SurfaceKind::of(&surface);
                let form = kind.proposed(&*self.models.prop(&prop)?, &placed, side).form;
                self.set_passing_surface(library, id, side, Surface { form, ..surface })?;
            }
        }
        self.refit_layers(library, id, Some(side))?;
        self.find_aims(library, id)?;
        self.refit_supports(library, id).map(drop)
    }

    /// Makes the other side of an item. A grip uses the plane that its author chose, or else the
    /// prop's own. A supporting grip uses its partner's.
    pub fn mirror_edit(&self, item: Item<'_>, from: Side) -> Result<Edit, GripError> {
        if let Item::Grip(prop, grip) = item
            && let Some(partner) = prop.partner_of(grip).filter(|partner| partner.sides.is_linked())
            && let Some(plane) = partner.plane
            && (grip.plane.is_none() || grip.plane_was_found)
        {
            return Ok(if partner.plane_was_found {
                Edit::MirrorInOwnPlane { grip: grip.id, from, plane }
            } else {
                Edit::Mirror { item: grip.id, from, plane: Some(plane) }
            });
        }
        Ok(match item {
            Item::Grip(prop, grip) if grip.plane.is_none() || grip.plane_was_found => {
                Edit::MirrorInOwnPlane {
                    grip: grip.id,
                    from,
                    plane: self.models.prop(prop)?.plane(),
                }
            }
            _ => Edit::Mirror { item: item.id(), from, plane: None },
        })
    }

    /// Moves a linked grip's mirror image if the prop's own plane has moved. Says whether it has.
    pub fn follow_plane(&self, library: &mut Library, id: Id) -> Result<bool, GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let (Sides::Linked(from, _), Some(old), true) =
            (&grip.sides, grip.plane, grip.plane_was_found)
        else {
            return Ok(false);
        };
        let plane = self.models.prop(&prop)?.plane();
        let moved =
            !plane.normal.abs_diff_eq(old.normal, 1e-3) || (plane.offset - old.offset).abs() > 1e-4;
        if moved {
            library.apply(Edit::MirrorInOwnPlane { grip: id, from: *from, plane })?;
        }
        Ok(moved)
    }

    /// Adds a grip for both hands: the best grasp, and its mirror image refitted where it must be. A
    /// bulky prop that takes an open hand gets a supporting one too.
    pub fn add_grip(
        &self,
        library: &mut Library,
        prop: Id,
        name: &str,
        request: &Request,
    ) -> Result<Id, GripError> {
        let owner = library.prop(prop).ok_or(EditError::Missing(prop))?;
        let placed = self.grasp(library, owner, None, request)?;
        let added =
            library.apply(Edit::AddGrip { prop, name: name.into(), side: request.side, placed })?;
        let item = added.and_then(|id| library.item(id)).ok_or(EditError::Missing(prop))?;
        let id = item.id();
        library.apply(self.mirror_edit(item, request.side)?)?;
        self.refit_mirror_image(library, id, request.side)?;
        self.find_aims(library, id)?;
        let context = self.context_of(library, id, request.side)?;
        if *request == Request::new(request.side)
            && context.fitter.needs_second_hand(
                &context.solid,
                request.side,
                &context.grasp(&placed),
            )
        {
            // Where there is no room for a second hand, the one is still a grip.
            let mut paired = library.clone();
            if self
                .add_support(&mut paired, id, "support", &Request::new(request.side.other()), true)
                .is_ok()
            {
                *library = paired;
            }
        }
        Ok(id)
    }

    /// Replaces both hands of a grip with a new grasp, and keeps its id, settings and layers. A prop's
    /// first grip and a paired support go to the best place, and any other stays near where it is.
    pub fn regenerate_grasps(&self, library: &mut Library, id: Id) -> Result<(), GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let side = if grip.sides.has(Side::Right) { Side::Right } else { Side::Left };
        let here = grip.placed(side).map(|placed| placed.hold().centre(side));
        let stays = prop.grips[0].id != id && grip.partner.is_none();
        let request = Request { at: here.filter(|_| stays), ..Request::new(side) };
        let placed = self.grasp(library, &prop, Some(&grip), &request)?;
        self.set_grasp(library, id, side, placed)?;
        if grip.sides.has(side.other()) {
            self.mirror_fitted(library, id, side)?;
        }
        Ok(())
    }

    /// Whether a grip's two hands are linked, or one is just what mirroring and refitting the other
    /// gives. Otherwise somebody has made them differ.
    pub fn has_automatic_mirror_image(&self, library: &Library, id: Id) -> Result<bool, GripError> {
        let (_, grip) = grip_in(library, id)?;
        if grip.sides.is_linked() || !Side::ALL.into_iter().all(|side| grip.sides.has(side)) {
            return Ok(true);
        }
        Ok([Side::Right, Side::Left].into_iter().any(|from| {
            let mut again = library.clone();
            self.mirror_fitted(&mut again, id, from).is_ok()
                && grip_in(&again, id).is_ok_and(|(_, made)| {
                    made.version_hand(from.other()) == grip.version_hand(from.other())
                })
        }))
    }

    /// Mirrors a new grasp, and refits what that leaves out of place.
    pub fn mirror_fitted(
        &self,
        library: &mut Library,
        id: Id,
        from: Side,
    ) -> Result<(), GripError> {
        let item = library.item(id).ok_or(EditError::Missing(id))?;
        library.apply(self.mirror_edit(item, from)?)?;
        if !self.refit_mirror_image(library, id, from)? {
            self.find_aims(library, id)?;
            self.refit_supports(library, id)?;
        }
        Ok(())
    }

    /// Where the mirror image of `from` does not fit, as on an asymmetric prop, detaches and refits
    /// it. Says whether it did.
    pub fn refit_mirror_image(
        &self,
        library: &mut Library,
        id: Id,
        from: Side,
    ) -> Result<bool, GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let side = from.other();
        let Some(image) = grip.placed(side).filter(|_| grip.sides.is_linked()) else {
            return Ok(false);
        };
        let context = self.grip_context(library.rig(), &prop, &grip, side)?;
        let tolerances = library.tolerances_for(&grip);
        let source = grip
            .placed(from)
            .map_or(image.hold().centre(side), |placed| placed.hold().centre(from));
        // A handle on one side only has a bare mirror image, so the other hand takes that same handle.
        if grip.partner.is_none()
            && grip.plane_was_found
            && !context.solid.is_symmetric_between(source, image.hold().centre(side))
            && let Some(placed) = context.moved_to(&image, source, &tolerances)
        {
            library.apply(Edit::Detach(id))?;
            self.set_grasp(library, id, side, placed)?;
            return Ok(true);
        }
        if context.passes(&image, &tolerances) {
            return Ok(false);
        }
        let has_moved_off = |placed: &AuthoredHold| {
            placed.hold().centre(side).distance(image.hold().centre(side)) > OFF_HANDLE
        };
        let placed = match context.refit(&image, NONE_PINNED, &tolerances) {
            Ok(Some(placed)) if grip.partner.is_some() && has_moved_off(&placed) => {
                self.grasp(library, &prop, Some(&grip), &Request::new(side)).unwrap_or(placed)
            }
            Ok(Some(placed)) => placed,
            Ok(None) => return Ok(false),
            Err(_) => self.grasp(
                library,
                &prop,
                Some(&grip),
                &Request { at: Some(image.hold().centre(side)), ..Request::new(side) },
            )?,
        };
        library.apply(Edit::Detach(id))?;
        self.set_grasp(library, id, side, placed)?;
        Ok(true)
    }

    /// Refits one side of a grip, or both, with the least change. A link stays if one hand's mirror
    /// image serves the other. Says whether anything changed.
    pub fn refit(
        &self,
        library: &mut Library,
        id: Id,
        only: Option<Side>,
        pinned: [bool; 5],
    ) -> Result<bool, GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let mut changed = only.is_none()
            && self.fails(library, &prop, &grip)
            && self.follow_plane(library, id)?;
        for side in [Side::Right, Side::Left]
            .into_iter()
            .filter(|&side| only.is_none_or(|only| only == side))
        {
            let (prop, grip) = grip_in(library, id)?;
            let Some(before) = grip.placed(side) else { continue };
            let context = self.grip_context(library.rig(), &prop, &grip, side)?;
            let tolerances = library.tolerances_for(&grip);
            let follows = grip.sides.is_linked() && side == Side::Left && only.is_none();
            if follows && context.passes(&before, &tolerances) {
                continue;
            }
            let Some(placed) =
                context.refit(&before, pinned, &tolerances).map_err(GripError::on(&prop))?
            else {
                continue;
            };

            let other = self.grip_context(library.rig(), &prop, &grip, side.other())?;
            let other_passes = |grip: &Grip| {
                grip.placed(other.side).is_some_and(|placed| other.passes(&placed, &tolerances))
            };
            let mut linked = library.clone();
            linked.apply(Edit::SetPlaced { grip: id, side, placed })?;
            // Refitting one side must not break or change the other.
            if grip.sides.is_linked()
                && other_passes(&grip)
                && (only.is_some() || !other_passes(&grip_in(&linked, id)?.1))
            {
                library.apply(Edit::Detach(id))?;
            }
            library.apply(Edit::SetPlaced { grip: id, side, placed })?;
            changed = true;
        }
        if changed {
            self.refit_supports(library, id)?;
        }
        Ok(self.refit_layers(library, id, only)? || changed)
    }

    /// Whether either side of a grip fails its check on the first rig.
    pub fn fails(&self, library: &Library, prop: &Prop, grip: &Grip) -> bool {
        !self.check(library, library.rig(), prop, grip).iter().all(crate::Report::passes)
    }

    /// Whether a bulk refit would work on a grip: it fails its check, and nobody has approved it.
    pub fn needs_refit(&self, library: &Library, prop: &Prop, grip: &Grip) -> bool {
        !grip.approved && self.fails(library, prop, grip)
    }

    /// Copies a grip to another prop and refits it there, in place of an unapproved grip of the same
    /// name. Gives `None` if an approved one is in the way.
    pub fn copy_grip(
        &self,
        library: &mut Library,
        id: Id,
        onto: Id,
    ) -> Result<Option<Id>, GripError> {
        let (source, grip) = grip_in(library, id)?;
        let target = library.prop(onto).ok_or(EditError::Missing(onto))?.clone();
        let namesake = target.grips.iter().find(|other| other.name == grip.name);
        if source.id == onto || namesake.is_some_and(|namesake| namesake.approved) {
            return Ok(None);
        }
        if let Some(partner) = source.partner_of(&grip) {
            return self.copy_support(library, &grip, partner, &target).map(Some);
        }
        let copy = match namesake {
            Some(known) => known.id,
            None => library
                .apply(Edit::Duplicate { item: id, prop: Some(onto) })?
                .ok_or(EditError::Missing(id))?,
        };
        library.apply(Edit::Detach(copy))?;
        library.apply(Edit::SetTransition(copy, grip.transition))?;
        library.apply(Edit::SetGripTolerances(copy, grip.tolerances))?;
        library.apply(Edit::Grip(copy, GripEdit::GrabSettings(grip.grab_settings)))?;

        let tolerances = library.tolerances_for(&grip);
        let sides = [Side::Right, Side::Left].map(|side| Some((side, grip.placed(side)?)));
        let copied = sides.into_iter().flatten().take(if grip.sides.is_linked() { 1 } else { 2 });
        for (side, placed) in copied {
            let placed = self.carried_over(library, &source, &target, side, placed, &tolerances)?;
            library.apply(Edit::SetPlaced { grip: copy, side, placed })?;
        }
        if grip.sides.is_linked() {
            library.apply(Edit::MirrorInOwnPlane {
                grip: copy,
                from: Side::Right,
                plane: self.models.prop(&target)?.plane(),
            })?;
            self.refit_mirror_image(library, copy, Side::Right)?;
        }
        self.refit_layers(library, copy, None)?;
        self.find_aims(library, copy)?;
        Ok(Some(copy))
    }

    /// Tries the hand at the same point of prop space, which suits props made to one convention, and
    /// then at the same share of the bounds.
    fn carried_over(
        &self,
        library: &Library,
        source: &Prop,
        target: &Prop,
        side: Side,
        placed: AuthoredHold,
        tolerances: &Tolerances,
    ) -> Result<AuthoredHold, GripError> {
        let from = self.models.prop(source)?;
        let to = self.models.prop(target)?;
        let context = self.context(library.rig(), target, side)?;
        let centre = placed.hold().centre(side);
        let within = centre.clamp(from.min, from.max);
        let share = (within - from.min) / (from.max - from.min).max(glam::Vec3::splat(1e-6));
        let matching = to.min + share * (to.max - to.min) + (centre - within);
        for start in [placed, placed.centred_at(side, matching)] {
            let refitted = context
                .refit(&start, NONE_PINNED, tolerances)
                .map(|refitted| refitted.unwrap_or(start));
            if let Some(refitted) =
                refitted.ok().filter(|refitted| context.passes(refitted, tolerances))
            {
                return Ok(refitted);
            }
        }
        self.grasp(library, target, None, &Request { at: Some(matching), ..Request::new(side) })
    }
}
