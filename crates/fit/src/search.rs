//! Solves many seeds a little, a few of them well, and ranks what comes out.

use glam::Vec3;
use gripwright_runtime::Finger;

use crate::{
    GraspKind,
    body::{HandConfig, Patch},
    distance_field::Detail,
    measure::OPPOSED,
    parallel,
    plan::{PLAN_WEIGHT, Plan, Planner, Seed},
    solve::{ContactSummary, Effort, Evaluation, Solver, patches},
};

/// How many seeds of a plan are solved well, in each of at most this many rounds.
const FINALISTS: usize = 4;
const ROUNDS: usize = 3;
/// How many seeds are sketched before any is left out for its penalty.
const FIRST_SKETCHES: usize = 8;
/// Polishing raises a score by about this much, so a finalist must be better by more to be polished.
const POLISH_MARGIN: f32 = 30.0;
/// How many plans of one list are solved, and of one request. The second bounds the time of a fit.
const MAX_PLANS: usize = 6;
const MAX_SOLVED: usize = 16;
/// The score of a grasp with no faults. A later plan has to beat it.
const GOOD: f32 = 70.0;
/// A hand may turn this far to follow a controller's aim at no cost.
const FREE_TURN_DEGREES: f32 = 20.0;
/// The score of each degree beyond that.
const TURN_COST_PER_DEGREE: f32 = 2.5;
/// Nothing hangs from fingers that are straighter than this share of a fist.
const MIN_CARRY_CURL: f32 = 0.3;
/// In a fist, the index finger may lag the middle one by this share of a full curl more than in its template.
const FREE_INDEX_LAG: f32 = 0.15;
/// The score of a full curl beyond that.
const INDEX_LAG_COST: f32 = 400.0;
/// Added to the score of a grasp that does not hold, so that any which does comes first.
const LOOSE: f32 = 1000.0;

#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub seed: Seed,
    pub config: HandConfig,
    /// Lower is better.
    pub score: f32,
}

/// An attempt after polishing.
#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub trial: Attempt,
    pub findings: ContactSummary,
    /// Whether it is clear of the prop and has the contacts that its kind needs.
    pub holds: bool,
}

/// Everything that was solved for one request.
#[derive(Default)]
pub(crate) struct Results {
    /// Best first.
    pub outcomes: Vec<Outcome>,
    /// Finalists that nobody needed to polish.
    pub spare: Vec<Attempt>,
    solved_plans: usize,
}

impl Results {
    pub fn best(&self) -> Option<&Outcome> {
        self.outcomes.first()
    }

    /// Whether the best grasp so far holds the prop.
    pub fn holds(&self) -> bool {
        self.best().is_some_and(|best| best.holds)
    }

    /// Whether a plan with this penalty could beat the best grasp so far.
    pub fn could_improve(&self, penalty: f32) -> bool {
        PLAN_WEIGHT * penalty + GOOD < self.to_beat()
    }

    pub fn is_out_of_tries(&self) -> bool {
        self.solved_plans == MAX_SOLVED
    }

    fn to_beat(&self) -> f32 {
        self.best().map_or(f32::INFINITY, |best| best.trial.score)
    }
}

impl Solver<'_> {
    pub fn planner(&self) -> Planner<'_> {
        Planner { body: self.body, prop: &self.field.prop, gesture: self.gesture }
    }

    /// Tries plans in order while one could still do better than the best so far.
    pub fn try_plans(&self, plans: &[Plan], results: &mut Results) {
        for plan in plans.iter().take(MAX_PLANS) {
            if results.could_improve(plan.penalty) && !results.is_out_of_tries() {
                results.solved_plans += 1;
                self.try_seeds(&self.planner().seeds(plan), results);
            }
        }
    }

    /// Where no finalist holds, the next best sketches get their turn.
    pub fn try_seeds(&self, seeds: &[Seed], results: &mut Results) {
        for sketches in self.sketches(seeds).chunks(FINALISTS).take(ROUNDS) {
            let mut finalists = self.developed(sketches);
            // Two at a time, however many cores there are, so that the result is the same on all.
            while finalists
                .first()
                .is_some_and(|next| next.score < results.to_beat() - POLISH_MARGIN)
            {
                let batch: Vec<Attempt> = finalists.drain(..finalists.len().min(2)).collect();
                results.outcomes.extend(parallel::map(&batch, |trial| self.finish(trial)));
                results.outcomes.sort_by(|a, b| a.trial.score.total_cmp(&b.trial.score));
            }
            results.spare.extend(finalists);
            if results.holds() {
                break;
            }
        }
    }

    pub fn finalists(&self, seeds: &[Seed]) -> Vec<Attempt> {
        let sketches = self.sketches(seeds);
        self.developed(&sketches[..sketches.len().min(FINALISTS)])
    }

    /// Best first. A seed whose penalty alone rules it out is skipped.
    fn sketches(&self, seeds: &[Seed]) -> Vec<Attempt> {
        let mut seeds: Vec<&Seed> = seeds.iter().collect();
        seeds.sort_by(|a, b| a.penalty.total_cmp(&b.penalty));
        let (first, rest) = seeds.split_at(seeds.len().min(FIRST_SKETCHES));
        let mut sketches = parallel::map(first, |seed| self.sketch(seed));
        let to_beat = sketches.iter().map(|sketch| sketch.score).fold(f32::INFINITY, f32::min);
        let rest = &rest[..rest.partition_point(|seed| seed.penalty + GOOD < to_beat)];
        sketches.extend(parallel::map(rest, |seed| self.sketch(seed)));
        best_first(sketches)
    }

    fn developed(&self, sketches: &[Attempt]) -> Vec<Attempt> {
        best_first(parallel::map(sketches, |trial| self.develop(trial)))
    }

    /// A seed's hand, with its palm on the prop if it should be.
    pub fn placed(&self, seed: &Seed) -> HandConfig {
        let mut config = seed.goal.config();
        if seed.seated {
            self.seat(&mut config);
        }
        config
    }

    fn sketch(&self, seed: &Seed) -> Attempt {
        let mut config = self.placed(seed);
        let mut seed = seed.clone();
        seed.goal.work_from_palm = config.work_from_palm;
        self.close(&seed.goal, &mut config, seed.goal.free);
        let evaluation = self.descend(&seed.goal, &mut config, Effort::new(Detail::Rough, 0.5, 3));
        Attempt { score: self.score(&seed, &config, &evaluation), seed, config }
    }

    /// Once the palm has settled, closing the fingers again may find them a better way round.
    fn develop(&self, trial: &Attempt) -> Attempt {
        let seed = &trial.seed;
        let mut config = trial.config;
        self.descend(&seed.goal, &mut config, Effort::new(Detail::Rough, 1.0, 5));
        let mut reclosed = config;
        self.close(&seed.goal, &mut reclosed, seed.goal.free);
        let [kept, reclosed] = [(config, 7), (reclosed, 10)].map(|(mut config, steps)| {
            let evaluation =
                self.descend(&seed.goal, &mut config, Effort::new(Detail::Fine, 2.0, steps));
            Attempt { score: self.score(seed, &config, &evaluation), seed: seed.clone(), config }
        });
        if reclosed.score < kept.score { reclosed } else { kept }
    }

    pub fn finish(&self, trial: &Attempt) -> Outcome {
        let seed = &trial.seed;
        let mut config = trial.config;
        let findings = self.polish(&seed.goal, &mut config);
        let evaluation = self.evaluate(&seed.goal, &config, Effort::new(Detail::Fine, 1.0, 0));
        let holds = findings.is_clear(self.body)
            && self.pierced(&config) == 0
            && self.grips(seed, &findings)
            && (seed.kind != GraspKind::Carry
                || config.shape.curl(&Finger::ALL[1..]) > MIN_CARRY_CURL);
        let idle = Finger::ALL.into_iter().filter(|&finger| {
            self.body.has(finger) && seed.goal.uses(finger) && !findings.touches(self.body, finger)
        });
        let faults = 12.0 * idle.count() as f32
            + if holds { 0.0 } else { LOOSE + 300.0 * (findings.deepest - 1.4).max(0.0) };
        let score = self.score(seed, &config, &evaluation) + faults;
        Outcome { trial: Attempt { seed: seed.clone(), config, score }, findings, holds }
    }

    fn grips(&self, seed: &Seed, findings: &ContactSummary) -> bool {
        let fingers =
            self.body.fingers().filter(|&finger| findings.touches(self.body, finger)).count();
        let needed = match seed.kind {
            GraspKind::Pinch | GraspKind::KeyPinch => 1,
            _ => self.body.fingers().count().min(2),
        };
        fingers >= needed && (!self.needs_thumb(seed) || findings.opposition <= OPPOSED - 0.05)
    }

    /// A prop rests on an open hand and a climber hangs from a lip, but all else is squeezed.
    fn needs_thumb(&self, seed: &Seed) -> bool {
        self.body.has(Finger::Thumb) && seed.squeezes
    }

    fn score(&self, seed: &Seed, config: &HandConfig, evaluation: &Evaluation) -> f32 {
        let normals = |patches: &mut dyn Iterator<Item = Patch>, within: f32| -> Vec<Vec3> {
            let gaps = patches.map(|patch| evaluation.gaps[patch.index()]);
            gaps.filter(|gap| gap.distance < within).map(|gap| gap.outwards).collect()
        };
        let mut slipping = 0.0;
        if self.needs_thumb(seed) {
            let thumb = normals(&mut patches(Finger::Thumb), 4.0);
            let fingers = normals(&mut self.body.fingers().flat_map(patches), 4.0);
            let all =
                normals(&mut Finger::ALL.into_iter().flat_map(patches).chain(Patch::PALM), 3.0);
            slipping = 120.0 * imbalance(&all)
                + 60.0 * (crate::measure::opposition(&thumb, &fingers) + 0.7).max(0.0);
        }
        evaluation.system.energy
            + seed.penalty
            + slipping
            + turning(seed, config)
            + stray_index(seed, config)
            + self.overreach(seed, config)
            + 300.0 * self.pierced(config) as f32
    }

    /// The cost of fingertips over the brim of a cup.
    fn overreach(&self, seed: &Seed, config: &HandConfig) -> f32 {
        let Some((brim, up)) = seed.brim else { return 0.0 };
        let frames = self.body.frames(config);
        let tips = Finger::ALL.into_iter().filter_map(|finger| self.body.tip(finger));
        tips.map(|tip| 6.0 * ((frames.centre(tip) - brim).dot(up) + 4.0).clamp(0.0, 12.0)).sum()
    }

    /// How many digits have the prop's surface between two of their balls.
    pub fn pierced(&self, config: &HandConfig) -> usize {
        let frames = self.body.frames(config);
        let is_pierced = |&finger: &Finger| {
            let balls = self.body.balls.iter().filter(|ball| ball.joint.finger() == Some(finger));
            let centres: Vec<Vec3> = balls.map(|ball| frames.centre(ball)).collect();
            centres.windows(2).any(|pair| {
                let (direction, length) = (pair[1] - pair[0]).normalize_and_length();
                self.field.prop.cast(pair[0], direction, length).is_some()
            })
        };
        Finger::ALL.into_iter().filter(is_pierced).count()
    }
}

fn best_first(mut trials: Vec<Attempt>) -> Vec<Attempt> {
    trials.sort_by(|a, b| a.score.total_cmp(&b.score));
    trials
}

/// The cost of the turn that makes the prop follow a controller's aim.
fn turning(seed: &Seed, config: &HandConfig) -> f32 {
    let Some(pointing) = seed.pointing else { return 0.0 };
    let degrees = pointing.turn_degrees(config.work_from_palm.rotation);
    TURN_COST_PER_DEGREE * (degrees - FREE_TURN_DEGREES).max(0.0)
}

/// The distance from the origin to the hull of the contact normals: zero if they can cancel out.
fn imbalance(normals: &[Vec3]) -> f32 {
    let Some(mut nearest) = normals.first().copied() else { return 1.0 };
    for _ in 0..24 {
        let against = crate::geometry::least(normals, |normal| normal.dot(nearest)).copied();
        nearest = crate::geometry::onto_segment(Vec3::ZERO, [nearest, against.unwrap_or(nearest)]);
    }
    nearest.length()
}

/// The cost of an index finger that lies on a tool's guard or head, and not round its handle.
fn stray_index(seed: &Seed, config: &HandConfig) -> f32 {
    if !matches!(seed.kind, GraspKind::Wrap | GraspKind::ThumbAlong) {
        return 0.0;
    }
    let [lag, usual] = [config.shape, seed.goal.config().shape]
        .map(|shape| shape.curl(&[Finger::Middle]) - shape.curl(&[Finger::Index]));
    INDEX_LAG_COST * (lag - usual.max(0.0) - FREE_INDEX_LAG).max(0.0)
}
