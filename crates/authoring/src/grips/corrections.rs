//! Going through many grips quickly: which to look at first, and one-key corrections.

use gripwright_fit::{Grasp, Request, Turn};
use gripwright_library::{EditError, Library};
use gripwright_runtime::{Id, Side};

use super::grip_in;
use crate::{FitContext, GripError, GripTools, Job, Outcome};

/// How many grasps "next candidate" goes round.
const CANDIDATES: usize = 6;
/// A candidate is the hand that the grip has if it is within these metres and radians of it.
const SAME_METRES: f32 = 0.01;
const SAME_RADIANS: f32 = 0.2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Correction {
    /// The candidate after the one that the grip has.
    NextCandidate,
    /// The same hand rolled or flipped, with these digits pinned.
    Turn(Turn, [bool; 5]),
}

impl GripTools {
    /// Every grip: the unapproved first, and those by how unsure the solver is of their props.
    pub fn least_confident_first(&self, library: &Library, job: &Job) -> Vec<Id> {
        let uncertainties = job.map_in_parallel(&library.props, |prop| {
            if prop.grips.iter().all(|grip| grip.approved) {
                return f32::MIN;
            }
            self.context(library.rig(), prop, Side::Right)
                .map_or(f32::MAX, |context| context.fitter.uncertainty(context.named_prop()))
        });
        let props = library.props.iter().zip(uncertainties);
        let mut grips: Vec<_> = props
            .flat_map(|(prop, uncertainty)| prop.grips.iter().map(move |grip| (grip, uncertainty)))
            .collect();
        grips.sort_by(|a, b| a.0.approved.cmp(&b.0.approved).then(b.1.total_cmp(&a.1)));
        grips.into_iter().map(|(grip, _)| grip.id).collect()
    }

    /// Changes both hands, unless the author has made them differ.
    pub(crate) fn correct(
        &self,
        library: &mut Library,
        id: Id,
        side: Side,
        correction: Correction,
    ) -> Result<Outcome, GripError> {
        let (_, grip) = grip_in(library, id)?;
        let placed = grip.placed(side).ok_or(EditError::Missing(id))?;
        let context = self.context_of(library, id, side)?;
        let current = context.grasp(&placed);
        let corrected = match correction {
            Correction::NextCandidate => next_candidate(&context, &current),
            Correction::Turn(turn, pinned) => {
                context.fitter.turned(&context.solid, side, &current, turn, pinned)
            }
        };
        let Some(corrected) = corrected else {
            return Ok(Outcome::with_status("No other grasp fits there."));
        };
        let is_mirrored =
            grip.sides.has(side.other()) && self.has_automatic_mirror_image(library, id)?;
        self.set_grasp(library, id, side, context.placed(&corrected))?;
        if is_mirrored {
            self.mirror_fitted(library, id, side)?;
        }
        Ok(Outcome::default())
    }
}

fn next_candidate(context: &FitContext, current: &Grasp) -> Option<Grasp> {
    let candidates = context.candidates(&Request::new(context.side), CANDIDATES).ok()?;
    let is_current = |grasp: &Grasp| {
        let [a, b] = [grasp, current].map(|grasp| grasp.prop_from_palm);
        a.position.distance(b.position) < SAME_METRES
            && a.rotation.angle_between(b.rotation) < SAME_RADIANS
    };
    let grasps = || candidates.iter().map(|candidate| candidate.grasp);
    grasps()
        .skip_while(|grasp| !is_current(grasp))
        .nth(1)
        .or_else(|| grasps().find(|grasp| !is_current(grasp)))
}
