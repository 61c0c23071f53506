//! The solver's interface.

use std::sync::Arc;

use glam::Vec3;
use gripwright_posing::HandModel;
use gripwright_runtime::{Finger, Side, internal::reflection};

use crate::{
    Candidate, CollisionMesh, FitError, Grasp, GraspKind, NamedProp, Request,
    aim::{self, FoundAim},
    body::{HandConfig, SolverHand},
    distance_field::DistanceField,
    geometry::{least, mean},
    parallel,
    plan::{GraspStrategy, Plan},
    search::{Attempt, Outcome, Results},
    solve::Solver,
    space::Prop,
};

/// Two grasps look different once the hand has moved this far on average, in work units.
const DIFFERENT: f32 = 16.0;

/// The penalty of a candidate that is not one of the whole prop's holds, where it has any.
const OFF_HOLD_PENALTY: f32 = 100.0;

/// A hand, prepared for fitting. It serves both sides.
pub struct Fitter {
    body: SolverHand,
}

impl std::fmt::Debug for Fitter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Fitter").finish_non_exhaustive()
    }
}

impl Fitter {
    pub fn new(hand: Arc<HandModel>) -> Self {
        Self { body: SolverHand::new(hand) }
    }

    pub fn hand(&self) -> &Arc<HandModel> {
        &self.body.hand
    }

    /// The best grasp.
    pub fn grasp(&self, solid: &CollisionMesh, request: &Request) -> Result<Candidate, FitError> {
        let solver = self.solver(solid, request.side);
        let (results, _) = search(&solver, request)?;
        Ok(candidate(&solver, &accept(&solver, &results, request)?.trial))
    }

    /// Up to `count` grasps that look different. The first is that of [`Self::grasp`].
    pub fn candidates(
        &self,
        solid: &CollisionMesh,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Candidate>, FitError> {
        let solver = self.solver(solid, request.side);
        let (results, mut plans) = search(&solver, request)?;
        let mut chosen = vec![accept(&solver, &results, request)?.trial.clone()];
        if count > 1 {
            let best = &chosen[0];
            if matches!(plans.first().map(|plan| plan.way), Some(GraspStrategy::Hold(_))) {
                let places = place_plans(&solver, request).into_iter();
                plans.extend(
                    places.map(|plan| Plan { penalty: plan.penalty + OFF_HOLD_PENALTY, ..plan }),
                );
            }
            let mut seeds: Vec<_> =
                plans.iter().take(4).map(|plan| solver.planner().seeds(plan)).collect();
            let turns = [(false, 70.0), (false, -70.0), (false, 180.0), (true, 0.0)];
            seeds.extend(turns.map(|(flip, roll)| {
                let mut turned = best.seed.turned(&solver.field.prop, flip, roll);
                for seed in &mut turned {
                    seed.penalty += best.seed.penalty + if flip { 90.0 } else { 50.0 }
                }
                turned
            }));
            let mut trials = results.spare;
            trials
                .extend(seeds.iter().flat_map(|seeds| solver.finalists(seeds).into_iter().take(2)));
            let mut outcomes = parallel::map(&trials, |trial| solver.finish(trial));
            outcomes.extend(results.outcomes);
            outcomes.sort_by(|a, b| a.trial.score.total_cmp(&b.trial.score));
            for Outcome { trial, .. } in outcomes.into_iter().filter(|outcome| outcome.holds) {
                if chosen
                    .iter()
                    .all(|other| self.body.travel(&other.config, &trial.config) > DIFFERENT)
                {
                    chosen.push(trial);
                }
            }
        }
        Ok(chosen.iter().take(count).map(|trial| candidate(&solver, trial)).collect())
    }

    /// How unsure a grasp with no click is of where the prop is held. It is about zero for a textbook
    /// shape, less where a name agrees, and 3 or more where no part was recognised.
    pub fn doubt(&self, prop: NamedProp, side: Side) -> f32 {
        Prop::new(prop.solid, side, self.body.unit).holds(prop.category).doubt
    }

    /// The aim of a prop that points or is carried level, if this grasp holds it for that use.
    /// The first call for a prop and a size of hand reads the prop's shape, and the solid keeps it.
    pub fn find_aim(&self, solid: &CollisionMesh, side: Side, grasp: &Grasp) -> Option<FoundAim> {
        let prop = Prop::new(solid, side, self.body.unit);
        let work_from_palm = prop.work_from_palm(grasp.prop_from_palm);
        let found =
            aim::find(&self.body, &prop, &HandConfig { shape: grasp.shape, work_from_palm })?;
        Some(FoundAim {
            forward: found.forward * reflection(side),
            up: found.up * reflection(side),
        })
    }

    /// Closes the free digits onto the prop. The palm and the other digits stay exactly as they are.
    pub fn fit_fingers(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
        free: [bool; 5],
    ) -> Grasp {
        let solver = self.solver(solid, side);
        Grasp { shape: solver.fit_fingers(config(&solver, grasp), free).shape, ..*grasp }
    }

    /// Refits a grasp with the least change. A sound one comes back as it is. Pinned digits keep
    /// their angles, and digits that are held clearly off the prop stay off.
    pub fn refit_if_needed(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
        pinned: [bool; 5],
    ) -> Result<Grasp, FitError> {
        if self.is_sound(solid, side, grasp) {
            Ok(*grasp)
        } else {
            self.refit(solid, side, grasp, pinned, [false; 5])
        }
    }

    /// Whether [`Self::refit_if_needed`] would leave a grasp as it is.
    pub fn is_sound(&self, solid: &CollisionMesh, side: Side, grasp: &Grasp) -> bool {
        let solver = self.solver(solid, side);
        solver.is_sound(&config(&solver, grasp))
    }

    /// The new grasp of this part of the prop that is most like `grasp`.
    pub fn regrasp(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
    ) -> Result<Grasp, FitError> {
        if solid.partner().is_some() {
            return self.regrasp_supporting(solid, side, grasp);
        }
        let solver = self.solver(solid, side);
        let before = config(&solver, grasp);
        let others = self.candidates(solid, &self.request_at(&solver, side, &before), 8)?;
        let nearest =
            least(others, |other| self.body.travel(&before, &config(&solver, &other.grasp)));
        nearest
            .map(|nearest| nearest.grasp)
            .ok_or_else(|| cannot_hold("nothing near this grip fits the hand"))
    }

    fn request_at(&self, solver: &Solver, side: Side, config: &HandConfig) -> Request {
        let frames = self.body.frames(config);
        let held = mean(self.body.balls.iter().map(|ball| frames.centre(ball)));
        let at = held.map(|held| solver.field.prop.point_in_prop(held));
        Request { at, reads_whole_prop: false, ..Request::new(side) }
    }

    /// As [`Self::refit_if_needed`], but also for a grasp that is sound by the solver's own measure. If any
    /// digits are `meant` to touch, those and no others are brought to the prop.
    pub fn refit(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
        pinned: [bool; 5],
        meant: [bool; 5],
    ) -> Result<Grasp, FitError> {
        let solver = self.solver(solid, side);
        let before = config(&solver, grasp);
        let here = self.request_at(&solver, side, &before);
        let on_trigger = |refitted: HandConfig| {
            let index_is_out =
                grasp.shape.curl(&[Finger::Index]) < grasp.shape.curl(&[Finger::Middle]) - 0.1;
            let fresh = index_is_out.then(|| self.grasp(solid, &here).ok()).flatten();
            let pistol = fresh
                .filter(|fresh| fresh.kind == GraspKind::Pistol)
                .map(|fresh| config(&solver, &fresh.grasp));
            pistol
                .filter(|pistol| solver.lost_trigger(&before, &refitted, pistol))
                .unwrap_or(refitted)
        };
        let refitted = solver.refit(&before, pinned.map(|pinned| !pinned), meant);
        let keeps_index = pinned.contains(&true) || solid.partner().is_some();
        match if keeps_index { refitted } else { refitted.map(on_trigger) } {
            Some(after) if after.work_from_palm == before.work_from_palm => {
                Ok(Grasp { shape: after.shape, ..*grasp })
            }
            Some(after) => Ok(grasp_of(&solver, &after)),
            None if pinned.contains(&true) => {
                Err(cannot_hold("no fit near this grip keeps its pinned fingers"))
            }
            None => self.regrasp(solid, side, grasp),
        }
    }

    /// The plain method, for comparison: the palm stays, and each digit curls until it touches.
    pub fn close_until_contact(&self, solid: &CollisionMesh, side: Side, grasp: &Grasp) -> Grasp {
        let solver = self.solver(solid, side);
        Grasp { shape: solver.close_until_contact(config(&solver, grasp)).shape, ..*grasp }
    }

    /// An open hand resting at a click as its likeliest plan has it, with nothing solved. It is where
    /// [`Self::close_until_contact`] starts from when no author has placed the hand.
    pub fn rough_placement(&self, solid: &CollisionMesh, request: &Request) -> Option<Grasp> {
        let solver = self.solver(solid, request.side);
        let seeds = solver.planner().seeds(place_plans(&solver, request).first()?);
        let seed = least(seeds, |seed| seed.penalty)?;
        let mut config = seed.goal.config();
        if seed.seated {
            solver.seat(&mut config);
        }
        Some(grasp_of(&solver, &config))
    }

    pub(crate) fn solver<'a>(&'a self, solid: &'a CollisionMesh, side: Side) -> Solver<'a> {
        Solver {
            body: &self.body,
            field: DistanceField::new(Prop::new(solid, side, self.body.unit)),
        }
    }
}

fn place_plans(solver: &Solver, request: &Request) -> Vec<Plan> {
    match request.at {
        Some(at) => solver.planner().plans_at(solver.field.prop.point_in_work(at), request.kind),
        None => solver.planner().plans_anywhere(request.kind, None),
    }
}

/// The results, and the plans that could give other candidates.
fn search(solver: &Solver, request: &Request) -> Result<(Results, Vec<Plan>), FitError> {
    if !request.roll.is_finite() || request.at.is_some_and(|at| !at.is_finite()) {
        return Err(cannot_hold("the place or the roll is not a finite number"));
    }
    let prop = &solver.field.prop;
    let mut results = Results::default();
    let click = request.at.map(|at| prop.point_in_work(at));
    let mut holds = if request.reads_whole_prop && request.kind.is_none() {
        prop.holds(request.category).proposed
    } else {
        Vec::new()
    };
    if let Some(click) = click {
        holds = holds.into_iter().filter_map(|hold| hold.at_click(click)).collect();
    }
    let mut plans = Plan::of_holds(&holds);
    solver.try_plans(&plans, &mut results);
    if !results.best().is_some_and(|best| best.holds) {
        plans = place_plans(solver, request);
        solver.try_plans(&plans, &mut results);
    }
    if request.kind.is_none() {
        widen(solver, click, &mut results);
        if request.reads_whole_prop {
            hold_large_prop(solver, click, &mut results);
        }
    }
    match results.best().filter(|_| request.flip || request.roll != 0.0) {
        Some(default) => {
            // A left hand's work space is reflected, so the same roll is the mirrored one there.
            let seeds = default.trial.seed.turned(prop, request.flip, request.roll);
            let mut turned = Results::default();
            solver.try_seeds(&seeds, &mut turned);
            Ok((turned, Vec::new()))
        }
        None => Ok((results, plans)),
    }
}

/// While nothing holds, looks around the click or the likeliest place. With no click, any handle is
/// then better than none, such as the stock of a rifle whose guard is too small for the hand.
fn widen(solver: &Solver, click: Option<Vec3>, results: &mut Results) {
    let holds = |results: &Results| results.best().is_some_and(|best| best.holds);
    let likeliest = results.best().map(|best| best.trial.seed.handle.0);
    let near = click.or(likeliest).and_then(|point| solver.field.prop.closest(point, 0.0));
    if let Some(near) = near.filter(|_| !holds(results)) {
        solver.try_plans(&solver.planner().plans_anywhere(None, Some(near.point)), results);
    }
    if click.is_none() && !holds(results) {
        solver.try_plans(&solver.planner().plans_anywhere(Some(GraspKind::Wrap), None), results);
    }
}

/// What no hand closes round is taken by its rim if it has one, and else rests on an open hand.
fn hold_large_prop(solver: &Solver, click: Option<Vec3>, results: &mut Results) {
    let holds = |results: &Results| results.best().is_some_and(|best| best.holds);
    let top = least(solver.field.prop.cloud(), |(point, _)| -point.y);
    if let Some((top, _)) = top.filter(|_| click.is_none() && !holds(results)) {
        solver.try_plans(&solver.planner().plans_at(top, None), results);
    }
    if !holds(results) {
        let flat = Some(GraspKind::FlatSupport);
        let planner = solver.planner();
        let plans = click.map_or_else(
            || planner.plans_anywhere(flat, None),
            |click| planner.plans_at(click, flat),
        );
        solver.try_plans(&plans, results);
    }
}

/// An author who names a kind or a turn gets it even if it would slip, as long as it touches.
fn accept<'r>(
    solver: &Solver,
    results: &'r Results,
    request: &Request,
) -> Result<&'r Outcome, FitError> {
    let insists = request.kind.is_some() || request.flip || request.roll != 0.0;
    let will_do = |outcome: &&Outcome| {
        let touches =
            outcome.findings.is_clear(solver.body) && outcome.findings.touching(solver.body) >= 2;
        outcome.holds || insists && touches && solver.pierced(&outcome.trial.config) == 0
    };
    results.outcomes.iter().find(will_do).ok_or_else(|| {
        let size = solver.field.prop.size() * solver.body.unit * 1000.0;
        let measures = format!("it measures {:.0} × {:.0} × {:.0} mm", size.x, size.y, size.z);
        cannot_hold(&match request.kind {
            Some(kind) => format!("no {kind} grasp fits there ({measures})"),
            None if request.at.is_some() => {
                format!("no part near that spot fits between the thumb and fingers ({measures})")
            }
            None => format!("no part of it fits between the thumb and fingers ({measures})"),
        })
    })
}

pub(crate) fn cannot_hold(why: &str) -> FitError {
    FitError::CannotHold(why.to_owned())
}

pub(crate) fn config(solver: &Solver, grasp: &Grasp) -> HandConfig {
    HandConfig {
        shape: grasp.shape,
        work_from_palm: solver.field.prop.work_from_palm(grasp.prop_from_palm),
    }
}

pub(crate) fn grasp_of(solver: &Solver, config: &HandConfig) -> Grasp {
    Grasp {
        shape: config.shape,
        prop_from_palm: solver.field.prop.prop_from_palm(config.work_from_palm),
    }
}

fn candidate(solver: &Solver, trial: &Attempt) -> Candidate {
    Candidate { grasp: grasp_of(solver, &trial.config), kind: trial.seed.kind }
}
