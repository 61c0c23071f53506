//! From a rough hand configuration and a goal to a hand that touches the prop and stays out of it.

mod close;
mod energy;
mod inspect;
mod normal_equations;
mod stop;

use glam::{Quat, Vec3};
use gripwright_posing::JointAngles;
use gripwright_runtime::{Finger, internal::Rigid};
use inspect::Watched;
use normal_equations::{MOVES, TURNS, UNKNOWNS};

use crate::{
    Gesture,
    body::{
        HandConfig, Patch, Sample, SolverHand,
        angles::{self, ANGLES, Angles},
    },
    distance_field::{Detail, DistanceField},
};

pub(crate) use energy::Evaluation;
pub(crate) use inspect::ContactSummary;

/// Asks a fingertip's centre to be at a point, or anywhere on a line through it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Aim {
    pub point: Vec3,
    /// The line's unit direction, or zero.
    pub slide: Vec3,
    pub weight: f32,
}

impl Aim {
    fn miss(&self, tip: Vec3) -> Vec3 {
        (tip - self.point).reject_from_normalized(self.slide)
    }
}

/// What a hand configuration should be like.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub shape: JointAngles,
    pub work_from_palm: Rigid,
    /// The point of the palm frame that the hand turns about, and that should stay in place.
    pub anchor: Vec3,
    /// The weight of each patch's contact term.
    pub pulls: [f32; Patch::COUNT],
    pub aims: [Option<Aim>; 5],
    /// How firmly the joints keep to `shape`.
    pub stiffness: f32,
    /// How firmly the anchor keeps its place. With none, the palm does not move at all.
    pub anchor_weight: Option<f32>,
    /// How firmly the palm keeps its rotation, for each degree squared.
    pub turn_stiffness: f32,
    pub free: [bool; 5],
}

impl Goal {
    pub const TURN_STIFFNESS: f32 = 0.03;

    pub fn config(&self) -> HandConfig {
        HandConfig { shape: self.shape, work_from_palm: self.work_from_palm }
    }

    pub fn pull(&self, patch: Patch) -> f32 {
        self.pulls[patch.index()]
    }

    /// Whether a digit is meant to touch.
    pub fn uses(&self, finger: Finger) -> bool {
        patches(finger).any(|patch| self.pull(patch) > 0.0)
    }
}

pub(crate) fn patches(finger: Finger) -> impl Iterator<Item = Patch> {
    (0..3).map(move |place| Patch::Pad(finger, place)).chain([Patch::Flank(finger)])
}

/// How hard one descent tries.
#[derive(Clone, Copy)]
pub(crate) struct Effort<'a> {
    pub detail: Detail,
    /// The weight of penetration, against all other terms.
    pub penetration_weight: f32,
    pub steps: usize,
    /// Samples to watch besides the sparse ones.
    extra: &'a [Watched<'a>],
}

impl Effort<'_> {
    pub const fn new(detail: Detail, penetration_weight: f32, steps: usize) -> Self {
        Self { detail, penetration_weight, steps, extra: &[] }
    }
}

pub(crate) struct Solver<'a> {
    pub body: &'a SolverHand,
    pub field: DistanceField<'a>,
    /// In work space.
    pub gesture: Option<Gesture>,
}

impl Solver<'_> {
    /// Levenberg–Marquardt on the palm's place and the free angles.
    pub fn descend(&self, goal: &Goal, config: &mut HandConfig, effort: Effort) -> Evaluation {
        let mut current = self.evaluate(goal, config, effort);
        let mut damping = 0.1;
        for _ in 0..effort.steps {
            let step = current.system.solve(damping, self.unlocked(goal, config, &current));
            let next_config = self.stepped(goal, config, step);
            let next = self.evaluate(goal, &next_config, effort);
            let gain = current.system.energy - next.system.energy;
            if gain > 0.0 {
                *config = next_config;
                current = next;
                if gain < 0.003 * current.system.energy && damping < 0.5 {
                    break;
                }
                damping = (damping * 0.5).max(0.02);
            } else if damping > 50.0 * effort.penetration_weight {
                break;
            } else {
                damping *= 6.0;
            }
        }
        current
    }

    /// A bit for each unknown that may change. An angle that presses on its limit may not.
    fn unlocked(&self, goal: &Goal, config: &HandConfig, evaluation: &Evaluation) -> u32 {
        let now = angles::read(&config.shape);
        let can_turn = |&angle: &usize| {
            let (low, high) = self.body.limits[angle];
            let push = evaluation.system.neg_gradient[angle];
            let pressing = now[angle] <= low && push < 0.0 || now[angle] >= high && push > 0.0;
            goal.free[angles::meaning(angle).0 as usize] && !pressing
        };
        let driving = self.body.moved_by.iter().fold(0, |all, bits| all | bits);
        let palm = if goal.anchor_weight.is_some() { 0b11_1111 << MOVES } else { 0 };
        (0..ANGLES).filter(can_turn).map(|angle| 1 << angle).sum::<u32>() & driving | palm
    }

    fn stepped(&self, goal: &Goal, config: &HandConfig, step: [f32; UNKNOWNS]) -> HandConfig {
        // Beyond a few millimetres the field's gradients say little.
        let reach = |unknown: usize| if (MOVES..TURNS).contains(&unknown) { 5.0 } else { 12.0 };
        let excess =
            (0..UNKNOWNS).map(|unknown| step[unknown].abs() / reach(unknown)).fold(1.0, f32::max);
        let step = step.map(|change| if change.is_finite() { change / excess } else { 0.0 });

        let mut next = *config;
        let now: Angles = angles::read(&config.shape);
        for angle in (0..ANGLES).filter(|&angle| step[angle] != 0.0) {
            let (low, high) = self.body.limits[angle];
            angles::write(&mut next.shape, angle, (now[angle] + step[angle]).clamp(low, high));
        }
        if goal.anchor_weight.is_some() {
            let anchor = config.work_from_palm * goal.anchor + Vec3::from_slice(&step[MOVES..]);
            let turn = Quat::from_scaled_axis(Vec3::from_slice(&step[TURNS..]) * 1f32.to_radians());
            let rotation = (turn * config.work_from_palm.rotation).normalize();
            next.work_from_palm = Rigid::new(anchor - rotation * goal.anchor, rotation);
        }
        next
    }

    /// Slides the hand along the palm's normal until the palm rests on the prop.
    pub fn seat(&self, config: &mut HandConfig) {
        let frames = self.body.frames(config);
        let in_palm =
            |sample: &&Sample| sample.patch.is_some_and(|patch| Patch::PALM.contains(&patch));
        let palm: Vec<Vec3> =
            self.body.sparse.iter().filter(in_palm).map(|s| frames.skin(s).0).collect();
        let back = config.work_from_palm.rotation * Vec3::Y;
        let mut shift = Vec3::ZERO;
        for _ in 0..4 {
            let gaps =
                palm.iter().map(|&point| self.field.gap(point + shift, Detail::Rough).distance);
            shift -= back * gaps.reduce(f32::min).map_or(0.0, |gap| (gap + 1.0).clamp(-4.0, 4.0));
        }
        config.work_from_palm.position += shift;
    }

    /// Brings the whole skin to within a millimetre, with exact distances. Each round watches the
    /// places that the sparse samples missed, and pulls harder on digits that still hover.
    pub fn polish(&self, goal: &Goal, config: &mut HandConfig) -> ContactSummary {
        let mut goal = goal.clone();
        let mut extra = Vec::new();
        let mut findings = self.inspect(&goal, config, &mut extra);
        for (round, penetration_weight) in [4.0, 14.0, 45.0, 140.0].into_iter().enumerate() {
            let hovering = |&finger: &Finger| {
                let gap = findings.gaps[finger as usize];
                goal.uses(finger)
                    && goal.free[finger as usize]
                    && gap > self.body.millimetres(1.2)
                    && gap < 8.0
            };
            let hovering: Vec<Finger> = Finger::ALL.into_iter().filter(hovering).collect();
            if round > 0
                && findings.deepest < self.body.millimetres(1.0)
                && (hovering.is_empty() || round > 2)
            {
                break;
            }
            hovering
                .into_iter()
                .flat_map(patches)
                .for_each(|patch| goal.pulls[patch.index()] *= 2.5);
            self.descend(
                &goal,
                config,
                Effort { detail: Detail::Exact, penetration_weight, steps: 5, extra: &extra },
            );
            findings = self.inspect(&goal, config, &mut extra);
        }
        findings
    }
}
