//! The solver's interface.

use std::sync::Arc;

use gripwright_posing::{HandModel, JointAngles};
use gripwright_runtime::{Finger, Side, internal::reflection};

use crate::{
    Candidate, CollisionMesh, FitError, Gesture, Grasp, GraspKind, NamedProp, Request, Terms,
    aim::{self, FoundAim},
    body::{HandConfig, SolverHand},
    candidates,
    choose::{self, hold_plans, place_plans},
    distance_field::DistanceField,
    geometry::{least, mean},
    grasp::cannot_hold,
    plan::{Plan, Seed},
    search::{Attempt, Results},
    solve::Solver,
    space::Prop,
};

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
        let solver = self.solver_for(solid, request);
        let results = choose::search(&solver, request)?;
        Ok(candidate(&solver, &choose::accept(&solver, &results, request)?.trial))
    }

    /// Up to `count` different holds. The first is that of [`Self::grasp`].
    pub fn candidates(
        &self,
        solid: &CollisionMesh,
        request: &Request,
        count: usize,
    ) -> Result<Vec<Candidate>, FitError> {
        let solver = self.solver_for(solid, request);
        let chosen = candidates::find(&solver, request, count)?;
        Ok(chosen.iter().map(|trial| candidate(&solver, trial)).collect())
    }

    /// Roughly what [`Self::grasp`] would give, soon enough to follow the pointer.
    pub fn preview(&self, solid: &CollisionMesh, request: &Request) -> Option<Grasp> {
        let solver = self.solver_for(solid, request);
        let holds = hold_plans(&solver, request);
        let plans = if holds.is_empty() { place_plans(&solver, request) } else { holds };
        let seed = likeliest_seed(&solver, &plans)?;
        let mut config = solver.placed(&seed);
        solver.close(&seed.goal, &mut config, [true; 5]);
        Some(grasp_of(&solver, &config))
    }

    /// The cost of the prop's likeliest hold. It is about zero for a plain shape, less where a name
    /// agrees, and more where no part was recognised.
    pub fn uncertainty(&self, prop: NamedProp) -> f32 {
        Prop::new(prop.solid, Side::Right, self.body.unit).holds(prop.category).least_cost()
    }

    /// Each way of holding a prop with its terms, and its grasp if one holds. The weights of the terms
    /// are fitted to these.
    pub fn scored_holds(&self, prop: NamedProp, side: Side) -> Vec<(Terms, Option<Grasp>)> {
        let solver = self.solver(prop.solid, side);
        let holds = solver.field.prop.holds(prop.category);
        let by_place = (holds.by_place, place_plans(&solver, &Request::new(side)));
        let ways = holds.all.iter().map(|hold| (hold.terms, Plan::of_holds(&[*hold])));
        let solve = |(terms, plans): (Terms, Vec<Plan>)| {
            let mut results = Results::default();
            solver.try_plans(&plans, &mut results);
            let best = results.best().filter(|best| best.holds);
            (terms, best.map(|best| grasp_of(&solver, &best.trial.config)))
        };
        ways.chain([by_place]).map(solve).collect()
    }

    /// Whether two grasps are really different ways to hold the prop.
    pub fn are_different_holds(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasps: [&Grasp; 2],
    ) -> bool {
        let solver = self.solver(solid, side);
        candidates::are_different_holds(
            &solver,
            &config(&solver, grasps[0]),
            &config(&solver, grasps[1]),
        )
    }

    /// Whether this is an open hand on a prop so bulky that it takes a second one.
    pub fn needs_second_hand(&self, solid: &CollisionMesh, side: Side, grasp: &Grasp) -> bool {
        /// The most that an open hand's fingers are curled, as a share of a fist.
        const MAX_CURL: f32 = 0.22;
        Prop::new(solid, side, self.body.unit).takes_two_hands()
            && grasp.shape.curl(&Finger::ALL[1..]) < MAX_CURL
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

    /// Each digit turned from its angles in `grasp` towards those that are `wanted`, as far as the prop lets it.
    pub fn bend_until_contact(
        &self,
        solid: &CollisionMesh,
        side: Side,
        grasp: &Grasp,
        wanted: &JointAngles,
    ) -> JointAngles {
        let solver = self.solver(solid, side);
        solver.bend_until_contact(&config(&solver, grasp), wanted)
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
        let solver = self.solver_for(solid, request);
        let seed = likeliest_seed(&solver, &place_plans(&solver, request))?;
        Some(grasp_of(&solver, &solver.placed(&seed)))
    }

    pub(crate) fn solver<'a>(&'a self, solid: &'a CollisionMesh, side: Side) -> Solver<'a> {
        Solver {
            body: &self.body,
            field: DistanceField::new(Prop::new(solid, side, self.body.unit)),
            gesture: None,
        }
    }

    fn solver_for<'a>(&'a self, solid: &'a CollisionMesh, request: &Request) -> Solver<'a> {
        let by = reflection(request.side);
        let gesture = request
            .gesture
            .map(|gesture| Gesture { thumb: gesture.thumb * by, wrist: gesture.wrist * by });
        Solver { gesture, ..self.solver(solid, request.side) }
    }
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

fn likeliest_seed(solver: &Solver, plans: &[Plan]) -> Option<Seed> {
    least(solver.planner().seeds(plans.first()?), |seed| seed.penalty)
}
