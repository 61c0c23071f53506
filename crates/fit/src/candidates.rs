//! Other ways to hold a prop than the best.

use glam::Quat;

use crate::{
    FitError, Request, aim,
    body::HandConfig,
    choose::{self, hold_plans, place_plans},
    parallel,
    plan::{Plan, Seed},
    search::{Attempt, Outcome},
    solve::Solver,
};

/// Two grasps are different holds if their fists are this many work units apart, or their palms are
/// turned this many degrees.
const DIFFERENT_DISTANCE: f32 = 40.0;
const DIFFERENT_DEGREES: f32 = 50.0;
/// They are also if they are of different kinds, and the skin has moved this far on average. A refit
/// wants the nearest grasp, so there that is enough for any two.
const DIFFERENT_TRAVEL: f32 = 16.0;
/// A motion is a symmetry if it moves every so many of the prop's points less than this share of its
/// diagonal off it, on average.
const SYMMETRY_STRIDE: usize = 16;
const MAX_SYMMETRY_ERROR: f32 = 0.025;
/// How many plans are tried, of the whole prop's holds and of its places.
const HOLD_PLANS: usize = 3;
const PLACE_PLANS: usize = 4;
/// The penalty of a place that is not one of the whole prop's holds, where it has any.
const OFF_HOLD_PENALTY: f32 = 100.0;
/// The best grasp is also turned: whether end for end, by how many degrees, and with which penalty.
const TURNS: [(bool, f32, f32); 4] =
    [(false, 90.0, 50.0), (false, -90.0, 50.0), (false, 180.0, 50.0), (true, 0.0, 90.0)];
/// How many finalists of each plan or turn are polished.
const POLISHED: usize = 2;

/// Up to `count`, the best first.
pub(crate) fn find(
    solver: &Solver,
    request: &Request,
    count: usize,
) -> Result<Vec<Attempt>, FitError> {
    let results = choose::search(solver, request)?;
    let mut chosen = vec![choose::accept(solver, &results, request)?.trial.clone()];
    if count > 1 {
        let mut trials = results.spare;
        for seeds in other_seeds(solver, request, &chosen[0].seed) {
            trials.extend(solver.finalists(&seeds).into_iter().take(POLISHED));
        }
        let mut outcomes = parallel::map(&trials, |trial| solver.finish(trial));
        outcomes.extend(results.outcomes);
        outcomes.sort_by(|a, b| a.trial.score.total_cmp(&b.trial.score));
        for Outcome { trial, .. } in outcomes.into_iter().filter(|outcome| outcome.holds) {
            if chosen.iter().all(|other| differ(solver, request, other, &trial)) {
                chosen.push(trial);
            }
        }
    }
    chosen.truncate(count);
    Ok(chosen)
}

fn other_seeds(solver: &Solver, request: &Request, best: &Seed) -> Vec<Vec<Seed>> {
    let mut plans = Vec::new();
    if !request.is_turned() {
        plans.extend(hold_plans(solver, request).into_iter().take(HOLD_PLANS));
        let extra = if plans.is_empty() { 0.0 } else { OFF_HOLD_PENALTY };
        let places = place_plans(solver, request).into_iter().take(PLACE_PLANS);
        plans.extend(places.map(|plan| Plan { penalty: plan.penalty + extra, ..plan }));
    }
    let turned = TURNS.map(|(flip, roll, penalty)| {
        let mut seeds = best.turned(&solver.field.prop, flip, roll);
        for seed in &mut seeds {
            seed.penalty += best.penalty + penalty;
        }
        seeds
    });
    plans.iter().map(|plan| solver.planner().seeds(plan)).chain(turned).collect()
}

fn differ(solver: &Solver, request: &Request, first: &Attempt, second: &Attempt) -> bool {
    let has_moved = solver.body.travel(&first.config, &second.config) > DIFFERENT_TRAVEL;
    let travel_counts = first.seed.kind != second.seed.kind || !request.reads_whole_prop;
    travel_counts && has_moved || are_different_holds(solver, &first.config, &second.config)
}

/// Two hands that the prop's symmetry takes onto each other are one hold.
pub(crate) fn are_different_holds(
    solver: &Solver,
    first: &HandConfig,
    second: &HandConfig,
) -> bool {
    let fists = aim::fist(solver.body, first).zip(aim::fist(solver.body, second));
    let motion = second.work_from_palm * first.work_from_palm.inverse();
    let is_apart = fists.is_some_and(|(a, b)| a.distance(b) > DIFFERENT_DISTANCE)
        || motion.rotation.angle_between(Quat::IDENTITY).to_degrees() > DIFFERENT_DEGREES;
    let prop = &solver.field.prop;
    let misses = prop
        .cloud()
        .step_by(SYMMETRY_STRIDE)
        .filter_map(|(point, _)| prop.closest(motion * point, 0.5));
    let misses: Vec<f32> = misses.map(|hit| hit.distance).collect();
    is_apart
        && misses.iter().sum::<f32>()
            > MAX_SYMMETRY_ERROR * prop.size().length() * misses.len() as f32
}
