//! A second hand on a prop that a first hand holds already.
//!
//! The prop is read alone, in the first hand's terms, and the seeds are solved against the prop
//! and that hand together. In work space the supporting hand is a right hand, so the first hand is
//! a left hand.

mod cup;
mod first_hand;
mod fore_end;
mod gun;
mod handle;
mod opposite;
mod shaft;
mod side_handle;
mod style;
mod underside;

use first_hand::FirstHand;
use glam::Vec3;
use gripwright_runtime::Side;
use gun::Gun;
use style::{Pair, Style};

use crate::{
    Candidate, CollisionMesh, FitError, Fitter, Grasp, Partner, Request, TOUCHING,
    body::HandConfig,
    fitter::{config, grasp_of},
    geometry::{least, mean},
    grasp::cannot_hold,
    measure, parallel,
    plan::Seed,
    search::{Outcome, Results},
    solve::Solver,
    space::Prop,
};

/// How deep a supporting hand may be in the prop or the first hand. Metres.
pub(crate) const MAX_SINK: f32 = 0.002;
/// Two grasps look different once the hand has moved this far on average. Work units.
const MIN_DIFFERENCE: f32 = 12.0;
/// How many new grasps a regrasp chooses from.
const REGRASP_CANDIDATES: usize = 3;

impl Fitter {
    /// Up to `count` different grasps for a hand that supports `partner`, best first, and at least
    /// one. `solid` is the prop alone. `aim` is the partner grip's forward and up in prop space;
    /// with none, they are estimated from the prop's shape.
    pub fn support(
        &self,
        solid: &CollisionMesh,
        partner: &Partner,
        aim: Option<(Vec3, Vec3)>,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Candidate>, FitError> {
        self.supporting(&solid.with_partner(partner), aim, request, count.max(1))
    }

    /// The new supporting grasp that is most like `grasp`. `solid` has the partner.
    pub(crate) fn regrasp_supporting(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
    ) -> Result<Grasp, FitError> {
        let solver = self.solver(solid, side);
        let before = config(&solver, grasp);
        let frames = solver.body.frames(&before);
        let held = mean(solver.body.balls.iter().map(|ball| frames.centre(ball)));
        let at = held.map(|held| solver.field.prop.point_in_prop(held));
        let request = Request { at, ..Request::new(side) };
        let others = self.supporting(solid, None, &request, REGRASP_CANDIDATES)?;
        least(others, |other| solver.body.travel(&before, &config(&solver, &other.grasp)))
            .map(|nearest| nearest.grasp)
            .ok_or_else(|| cannot_hold("nothing near this grip fits the hand"))
    }

    fn supporting(
        &self,
        solid: &CollisionMesh,
        aim: Option<(Vec3, Vec3)>,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Candidate>, FitError> {
        request.check()?;
        let partner =
            solid.partner().ok_or_else(|| cannot_hold("the first hand's grasp is not finite"))?;
        if partner.side == request.side {
            return Err(cannot_hold("the supporting hand is on the same side as the first"));
        }
        let solver = self.solver(solid, request.side);
        let alone = solid.without_partner();
        let prop = Prop::new(&alone, request.side, solver.body.unit);
        let first = FirstHand::new(&prop, partner);
        let found = || self.find_aim(&alone, partner.side, &partner.grasp);
        let aim = aim.or_else(|| found().map(|found| (found.forward, found.up)));
        let gun = Gun::read(&prop, &first, aim);
        let pair = Pair { solver: &solver, prop: &prop, first, gun };

        let mut chosen: Vec<(HandConfig, Candidate)> = Vec::new();
        for style in pair.styles(request) {
            for outcome in solve(&pair, &style, request, count > 1) {
                let config = outcome.trial.config;
                let grasp = grasp_of(&solver, &config);
                let is_new = chosen
                    .iter()
                    .all(|(other, _)| solver.body.travel(other, &config) > MIN_DIFFERENCE);
                if is_new && self.passes(solid, request.side, &grasp) {
                    chosen.push((config, Candidate { grasp, kind: outcome.trial.seed.kind }));
                }
                if chosen.len() == count {
                    return Ok(chosen.into_iter().map(|(_, candidate)| candidate).collect());
                }
            }
        }
        if chosen.is_empty() {
            return Err(cannot_hold(&match request.kind {
                Some(kind) => format!("no {kind} grasp fits beside the first hand"),
                None => "there is no room for a second hand".to_owned(),
            }));
        }
        Ok(chosen.into_iter().map(|(_, candidate)| candidate).collect())
    }

    /// Whether the drawn skin is clear, with two digits touching and none crossed.
    fn passes(&self, solid: &CollisionMesh, side: Side, grasp: &Grasp) -> bool {
        let contact = measure(self.hand(), side, grasp, solid, false);
        let gaps = contact.fingers.iter().flatten();
        let touching = gaps.clone().filter(|&&gap| gap <= TOUCHING).count();
        contact.deepest <= MAX_SINK && touching >= gaps.count().min(2) && contact.crossed.is_empty()
    }
}

/// One style's usable outcomes, best first. `exhaustive` also polishes the finalists that lost.
fn solve(pair: &Pair, style: &Style, request: &Request, exhaustive: bool) -> Vec<Outcome> {
    let solver = pair.solver;
    let is_turned = request.is_turned();
    let mut outcomes = outcomes(solver, &pair.seeds(style), exhaustive && !is_turned);
    if let Some(default) = outcomes.first().filter(|_| is_turned) {
        let seeds = default.trial.seed.turned(&solver.field.prop, request.flip, request.roll);
        outcomes = self::outcomes(solver, &seeds, exhaustive);
    }
    // An author who names a kind or a turn gets it even if it would slip.
    let insists = is_turned || request.kind.is_some();
    outcomes.retain(|outcome| {
        let is_clear = outcome.findings.is_clear(solver.body);
        outcome.holds || insists && is_clear && solver.pierced(&outcome.trial.config) == 0
    });
    outcomes
}

fn outcomes(solver: &Solver, seeds: &[Seed], exhaustive: bool) -> Vec<Outcome> {
    let mut results = Results::default();
    solver.try_seeds(seeds, &mut results);
    if exhaustive {
        let mut others = parallel::map(&results.spare, |trial| solver.finish(trial));
        others.sort_by(|a, b| a.trial.score.total_cmp(&b.trial.score));
        results.outcomes.extend(others);
    }
    results.outcomes
}
