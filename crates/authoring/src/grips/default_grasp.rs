//! The grasp for a request that says nothing of where or how: like an approved example, or else unlike
//! the grips that the prop has.

use gripwright_fit::{FitError, Request};
use gripwright_library::{AuthoredHold, Grip, Library, Prop};

use super::context::category_of;
use crate::{FitContext, GripTools};

/// How many approved props are compared in full, of those whose proportions are nearest.
const MAX_EXAMPLES: usize = 4;
/// How many grasps are looked through for one that the prop does not have.
const CANDIDATES: usize = 8;

impl GripTools {
    /// The first grip of the approved prop that is most like this one, refitted to it.
    pub(super) fn like_example(
        &self,
        library: &Library,
        prop: &Prop,
        context: &FitContext,
    ) -> Option<AuthoredHold> {
        let side = context.side;
        let proportions = self.proportions(prop)?;
        let mut examples: Vec<(f32, &Prop, AuthoredHold)> = library
            .props
            .iter()
            .filter(|other| other.id != prop.id)
            .filter(|other| category_of(other).zip(context.category).is_none_or(|(a, b)| a == b))
            .filter_map(|other| {
                let is_example = |grip: &&Grip| grip.approved && !grip.grab_settings.supports;
                let placed = other.grips.first().filter(is_example)?.placed(side)?;
                Some((self.proportions(other)?.distance(proportions), &**other, placed))
            })
            .collect();
        examples.sort_by(|a, b| a.0.total_cmp(&b.0));
        let sources: Vec<_> = examples
            .iter()
            .take(MAX_EXAMPLES)
            .filter_map(|(_, other, placed)| {
                Some((self.context(library.rig(), other, side).ok()?, placed))
            })
            .collect();
        let examples: Vec<_> = sources
            .iter()
            .map(|(source, placed)| (source.named_prop(), source.grasp(placed)))
            .collect();
        let start = context.placed(&context.fitter.follow_example(
            &examples,
            context.named_prop(),
            side,
        )?);
        let tolerances = &library.tolerances;
        let refitted = context.refit(&start, [false; 5], tolerances).ok()?.unwrap_or(start);
        context.passes(&refitted, tolerances).then_some(refitted)
    }

    /// The logarithms of its bounds' sides, the shortest first.
    fn proportions(&self, prop: &Prop) -> Option<glam::Vec3> {
        let model = self.models.prop(prop).ok()?;
        let mut sides = (model.max - model.min).to_array().map(|side| side.max(1e-3).ln());
        sides.sort_by(f32::total_cmp);
        Some(sides.into())
    }
}

/// The best grasp that is not one of the prop's grips already, or the best of all if each is.
pub(super) fn unlike_others(
    prop: &Prop,
    context: &FitContext,
    request: &Request,
) -> Result<AuthoredHold, FitError> {
    let side = context.side;
    let known: Vec<AuthoredHold> = prop.grips.iter().filter_map(|grip| grip.placed(side)).collect();
    let differs = |a: &AuthoredHold, b: &AuthoredHold| {
        context.fitter.are_different_holds(
            &context.solid,
            side,
            [&context.grasp(a), &context.grasp(b)],
        )
    };
    let candidates = context.candidates(request, if known.is_empty() { 1 } else { CANDIDATES })?;
    let holds = || candidates.iter().map(|candidate| context.placed(&candidate.grasp));
    let new = holds().find(|new| known.iter().all(|old| differs(new, old)));
    new.or_else(|| holds().next()).ok_or(FitError::NoSurface)
}
