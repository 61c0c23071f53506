//! Editing grips on a further rig.
//!
//! A *rig view* is the library as one rig has it: that rig is first, and each grip is its version. Any
//! tool works on a view as it does on a library. What it did to a grip's hands is then stored as that
//! rig's version, so no other rig's grips change.

use std::sync::Arc;

use gripwright_fit::parallel;
use gripwright_library::{Edit, EditError, Grip, GripEdit, Library, Prop};
use gripwright_runtime::{Id, Side};

use crate::{GripError, GripTools, grips::grip_in};

impl GripTools {
    /// With `only`, a prop or a grip, the other props are left with their source grips.
    pub fn rig_view(
        &self,
        library: &Library,
        rig: Id,
        only: Option<Id>,
    ) -> Result<Library, GripError> {
        let mut view = library.with_rig_first(rig)?;
        if rig == library.rig().id {
            return Ok(view);
        }
        let played = parallel::map_on_all_cores(&library.props, |prop| {
            if only.is_some_and(|id| prop.id != id && prop.grip(id).is_none()) {
                return prop.clone();
            }
            // A prop whose model cannot be read has nothing to be refitted to.
            let played = self.played_prop(library, view.rig(), prop);
            Arc::new(
                played.unwrap_or_else(|_| self.played_prop_so_far(library, view.rig(), prop).0),
            )
        });
        view.props = played;
        Ok(view)
    }

    /// Does some work on one prop's grips as a rig has them. `item` is that prop, or one of its grips.
    pub fn on_rig<T>(
        &self,
        library: &mut Library,
        rig: Id,
        item: Option<Id>,
        work: impl FnOnce(&mut Library) -> Result<T, GripError>,
    ) -> Result<T, GripError> {
        if rig == library.rig().id {
            return work(library);
        }
        let before = self.rig_view(library, rig, item)?;
        let mut after = before.clone();
        let outcome = work(&mut after)?;
        self.store_view(library, &before, &after)?;
        Ok(outcome)
    }

    /// Takes over what was done to a rig view: changed hands, aims that were set on their own, new grips
    /// and calibrations.
    pub fn store_view(
        &self,
        library: &mut Library,
        before: &Library,
        after: &Library,
    ) -> Result<(), GripError> {
        let rig = before.rig().id;
        library.controllers.clone_from(&after.controllers);
        for (old_prop, prop) in
            before.props.iter().zip(&after.props).filter(|(a, b)| !Arc::ptr_eq(a, b))
        {
            for grip in &prop.grips {
                let Some(was) = old_prop.grip(grip.id) else {
                    self.add_from_view(library, after, prop, grip)?;
                    continue;
                };
                // An automatic support follows its partner without being stored.
                let is_automatic = grip_in(library, grip.id)?.1.version(rig).is_none();
                if is_automatic && prop.partner_of(grip) != old_prop.partner_of(was) {
                    continue;
                }
                let changed =
                    Side::ALL.map(|side| grip.version_hand(side) != was.version_hand(side));
                let is_relinked = grip.sides.is_linked() != was.sides.is_linked();
                if changed != [false; 2] || is_relinked {
                    let is_whole = is_relinked || grip.sides.is_linked();
                    library.store_version(rig, grip, changed.map(|side| side || is_whole))?;
                } else if grip.aims != was.aims && grip.aims.is_authored {
                    library.apply(Edit::Grip(grip.id, GripEdit::Aims(grip.aims)))?;
                }
            }
        }
        Ok(())
    }

    /// A grip that was made on a further rig is that rig's version of a source which is refitted from it.
    fn add_from_view(
        &self,
        library: &mut Library,
        view: &Library,
        prop: &Prop,
        grip: &Grip,
    ) -> Result<(), GripError> {
        let source = self.played_grip(view, library.rig(), prop, grip)?;
        let id = library.add_source(prop.id, &source)?;
        let mut version = grip.clone();
        version.id = id;
        Ok(library.store_version(view.rig().id, &version, [true; 2])?)
    }

    /// Stores the automatic hands that a further rig plays of a grip as its own version, so that they no
    /// longer follow the source.
    pub fn keep_version(
        &self,
        library: &mut Library,
        rig: Id,
        id: Id,
        only: Option<Side>,
    ) -> Result<(), GripError> {
        let (prop, grip) = grip_in(library, id)?;
        let hands = library.rig_by_id(rig).ok_or(EditError::Missing(rig))?;
        let played = self.played_grip(library, hands, &prop, &grip)?;
        let keeps = Side::ALL.map(|side| {
            only.is_none_or(|only| only == side) && grip.corrected(rig, side).is_none()
        });
        Ok(library.store_version(rig, &played, keeps)?)
    }

    /// Makes a further rig the one that grips are authored on. Both it and the old first rig go on playing
    /// what they did.
    pub fn make_first_rig(&self, library: &mut Library, rig: Id) -> Result<(), GripError> {
        let view = self.rig_view(library, rig, None)?;
        library.promote_rig(rig, |_, grip| Ok(grip_in(&view, grip.id)?.1))
    }
}
