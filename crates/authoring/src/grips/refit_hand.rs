//! Refits one hand, and judges the result by what the hand did before.

use gripwright_fit::{FitError, Grasp, Request};
use gripwright_library::{AuthoredHold, Tolerances};
use gripwright_runtime::Finger;

use crate::FitContext;

impl FitContext {
    /// The hand refitted with the least change, or `None` if it needs none or nothing is better.
    /// Where no small change holds the prop as the hand did, the nearest new grasp is taken.
    pub fn refit(
        &self,
        placed: &AuthoredHold,
        pinned: [bool; 5],
        tolerances: &Tolerances,
    ) -> Result<Option<AuthoredHold>, FitError> {
        let before = self.grasp(placed);
        let meant = std::array::from_fn(|finger| placed.on_prop[finger] && !pinned[finger]);
        let is_sound = self.fitter.is_sound(&self.solid, self.side, &before);
        if is_sound && self.holds_like(placed, placed, tolerances) {
            return Ok(self.reclosed(placed, meant, tolerances));
        }
        let finished = |grasp: Grasp| {
            let refitted = self.placed(&grasp);
            self.reclosed(&refitted, meant, tolerances).unwrap_or(refitted)
        };
        let regenerated = || self.regrasp(placed, tolerances).filter(|_| !pinned.contains(&true));
        let refitted = match self.fitter.refit(&self.solid, self.side, &before, pinned, meant) {
            Ok(grasp) => finished(grasp),
            Err(error) if self.partner.is_some() => return regenerated().map(Some).ok_or(error),
            Err(error) => return Err(error),
        };
        if self.holds_like(&refitted, placed, tolerances) {
            return Ok(Some(refitted));
        }
        let regenerated = regenerated();
        // Under tolerances that nothing meets, a hand that is out of the prop is still better.
        Ok(regenerated.or((!is_sound || self.passes(&refitted, tolerances)).then_some(refitted)))
    }

    /// The same hand with its grasp's centre at another point, if it can be refitted to pass there.
    pub(super) fn moved_to(
        &self,
        placed: &AuthoredHold,
        centre: glam::Vec3,
        tolerances: &Tolerances,
    ) -> Option<AuthoredHold> {
        let moved = placed.centred_at(self.side, centre);
        let refitted = self.refit(&moved, [false; 5], tolerances).ok()?.unwrap_or(moved);
        self.passes(&refitted, tolerances).then_some(refitted)
    }

    /// A new grasp near `placed` that passes its check. A supporting hand can also go to its usual place.
    fn regrasp(&self, placed: &AuthoredHold, tolerances: &Tolerances) -> Option<AuthoredHold> {
        let passes = |new: &AuthoredHold| self.passes(new, tolerances);
        if self.partner.is_none() {
            let grasp = self.fitter.regrasp(&self.solid, self.side, &self.grasp(placed)).ok()?;
            return Some(self.placed(&grasp)).filter(passes);
        }
        let places = [Some(placed.hold().centre(self.side)), None].into_iter();
        places
            .filter_map(|at| self.best(&Request { at, ..Request::new(self.side) }).ok())
            .find(passes)
    }

    /// Whether a hand passes its check, is opposed if `original` was, and has the digits on the prop
    /// that it had. A whole hand can do without one finger.
    fn holds_like(
        &self,
        new: &AuthoredHold,
        original: &AuthoredHold,
        tolerances: &Tolerances,
    ) -> bool {
        let metrics = self.metrics(new, tolerances);
        let meant = || {
            Finger::ALL
                .into_iter()
                .map(|finger| finger as usize)
                .filter(|&finger| original.on_prop[finger] && metrics.fingers_mm[finger].is_some())
        };
        let lost = meant().filter(|&finger| !metrics.touches(tolerances)[finger]).count();
        metrics.faults.is_empty()
            && (metrics.opposed || !original.opposed)
            && lost <= usize::from(meant().count() >= 4)
    }

    /// The hand with those of the `meant` digits that float closed onto the prop, if that helps.
    fn reclosed(
        &self,
        placed: &AuthoredHold,
        meant: [bool; 5],
        tolerances: &Tolerances,
    ) -> Option<AuthoredHold> {
        let before = self.metrics(placed, tolerances);
        let touches = before.touches(tolerances);
        let free =
            std::array::from_fn(|i| meant[i] && !touches[i] && before.fingers_mm[i].is_some());
        if free == [false; 5] {
            return None;
        }
        let closed = self.fitter.fit_fingers(&self.solid, self.side, &self.grasp(placed), free);
        Some(self.placed(&closed)).filter(|closed| {
            let after = self.metrics(closed, tolerances);
            after.touching > before.touching
                && after.sunk_mm <= before.sunk_mm.max(tolerances.sink_mm / 2.0)
                && after.crossed.len() <= before.crossed.len()
        })
    }
}
