//! Which plans are solved for a request, and in which order, until one holds.

use glam::Vec3;

use crate::{
    Category, FitError, GraspKind, Request,
    geometry::least,
    grasp::cannot_hold,
    holds::Hold,
    plan::{GraspStrategy, PENALTY_PER_COST, Plan},
    search::{Outcome, Results},
    solve::Solver,
};

/// For the whole prop's holds that suit the request: the likely ones, or those of the kind that it names.
pub(crate) fn hold_plans(solver: &Solver, request: &Request) -> Vec<Plan> {
    let prop = &solver.field.prop;
    let holds: Vec<Hold> = match request.kind {
        _ if !request.reads_whole_prop => Vec::new(),
        None => prop.holds(request.category).likely().collect(),
        Some(
            kind @ (GraspKind::ThumbAlong
            | GraspKind::Carry
            | GraspKind::Controller
            | GraspKind::Scissors),
        ) => {
            let category = (kind == GraspKind::Controller).then_some(Category::Controller);
            let all = prop.holds(category.or(request.category)).all;
            all.into_iter().filter(|hold| hold.kind() == kind).collect()
        }
        Some(_) => Vec::new(),
    };
    let click = request.at.map(|at| prop.point_in_work(at));
    let clicked = |hold: Hold| {
        click.map_or(Some(hold), |click| hold.at_click(click, request.gesture.is_some()))
    };
    Plan::of_holds(&holds.into_iter().filter_map(clicked).collect::<Vec<_>>())
}

/// By the shape at the click, or at the places that are rated best.
pub(crate) fn place_plans(solver: &Solver, request: &Request) -> Vec<Plan> {
    match request.at {
        Some(at) => solver.planner().plans_at(solver.field.prop.point_in_work(at), request.kind),
        None => solver.planner().plans_anywhere(request.kind, None),
    }
}

pub(crate) fn search(solver: &Solver, request: &Request) -> Result<Results, FitError> {
    request.check()?;
    let prop = &solver.field.prop;
    let click = request.at.map(|at| prop.point_in_work(at));
    let mut results = Results::default();
    let holds = hold_plans(solver, request);
    solver.try_plans(&holds, &mut results);
    // A hold that is only a little likelier than a rating of each place gives way if it fits badly.
    let margin = match holds.first().map(|plan| plan.way) {
        Some(GraspStrategy::Hold(hold)) if results.holds() => {
            PENALTY_PER_COST * (prop.holds(request.category).by_place.cost() - hold.terms.cost())
        }
        _ => 0.0,
    };
    if !results.holds() || request.kind.is_none() && results.could_improve(margin) {
        let plans = place_plans(solver, request).into_iter();
        let plans: Vec<Plan> =
            plans.map(|plan| Plan { penalty: plan.penalty + margin, ..plan }).collect();
        solver.try_plans(&plans, &mut results);
    }
    if request.kind.is_none() {
        try_nearby(solver, click, &mut results);
        if request.reads_whole_prop {
            hold_large_prop(solver, click, &mut results);
        }
    }
    let Some(default) = results.best().filter(|_| request.is_turned()) else { return Ok(results) };
    // A left hand's work space is reflected, so the same roll is the mirrored one there.
    let mut turned = Results::default();
    solver.try_seeds(&default.trial.seed.turned(prop, request.flip, request.roll), &mut turned);
    Ok(turned)
}

/// While nothing holds, looks around the click or the likeliest place. With no click, any handle is
/// then better than none, such as the stock of a rifle whose guard is too small for the hand.
fn try_nearby(solver: &Solver, click: Option<Vec3>, results: &mut Results) {
    let likeliest = results.best().map(|best| best.trial.seed.handle.0);
    let near = click.or(likeliest).and_then(|point| solver.field.prop.closest(point, 0.0));
    if let Some(near) = near.filter(|_| !results.holds()) {
        solver.try_plans(&solver.planner().plans_anywhere(None, Some(near.point)), results);
    }
    if click.is_none() && !results.holds() {
        solver.try_plans(&solver.planner().plans_anywhere(Some(GraspKind::Wrap), None), results);
    }
}

/// What no hand closes round is taken by its rim if it has one, and else by an open hand.
fn hold_large_prop(solver: &Solver, click: Option<Vec3>, results: &mut Results) {
    let prop = &solver.field.prop;
    let planner = solver.planner();
    // These are the last resort, so the limit on plans does not apply to them.
    let try_regardless = |plans: &[Plan], results: &mut Results| {
        for plan in plans {
            if !results.holds() {
                solver.try_seeds(&planner.seeds(plan), results);
            }
        }
    };
    let top = least(prop.cloud(), |(point, _)| -point.y);
    if let Some((top, _)) = top.filter(|_| click.is_none() && !results.holds()) {
        try_regardless(&planner.plans_at(top, None), results);
    }
    let flat = Some(GraspKind::FlatSupport);
    let beside = || prop.cast(prop.centroid + Vec3::X * prop.size().x, Vec3::NEG_X, f32::INFINITY);
    let side = prop.takes_two_hands().then(beside).flatten().map(|hit| hit.point);
    for place in [click.or(side), None] {
        if !results.holds() && (place.is_some() || click.is_none()) {
            let plans = place.map_or_else(
                || planner.plans_anywhere(flat, None),
                |at| planner.plans_at(at, flat),
            );
            try_regardless(&plans, results);
        }
    }
}

/// An author who names a kind or a turn gets it even if it would slip, as long as it touches.
pub(crate) fn accept<'r>(
    solver: &Solver,
    results: &'r Results,
    request: &Request,
) -> Result<&'r Outcome, FitError> {
    let insists = request.kind.is_some() || request.is_turned();
    let will_do = |outcome: &&Outcome| {
        let touches =
            outcome.findings.is_clear(solver.body) && outcome.findings.touching(solver.body) >= 2;
        outcome.holds || insists && touches && solver.pierced(&outcome.trial.config) == 0
    };
    results.outcomes.iter().find(will_do).ok_or_else(|| {
        let size = solver.field.prop.size() * solver.body.unit * 1000.0;
        let measures = format!("it measures {:.0} × {:.0} × {:.0} mm", size.x, size.y, size.z);
        let cause = match request.kind {
            Some(kind) => format!("no {kind} grasp fits there"),
            None if request.at.is_some() => {
                "no part near that spot fits between the thumb and fingers".into()
            }
            None => "no part of it fits between the thumb and fingers".into(),
        };
        let gave_up =
            if results.is_out_of_tries() { "; only its likeliest places were tried" } else { "" };
        cannot_hold(&format!("{cause} ({measures}{gave_up})"))
    })
}
