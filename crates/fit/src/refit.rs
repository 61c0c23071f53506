//! Fits that start from a grasp which exists already.

use glam::Vec3;
use gripwright_runtime::Finger;

use crate::body::{HandConfig, Patch, angles};
use crate::distance_field::{Detail, Gap};
use crate::geometry::{least, mean};
use crate::measure::OPPOSED;
use crate::parallel;
use crate::plan::Template;
use crate::solve::{Effort, Goal, Solver, patches};

/// A digit further off than this is held off on purpose.
const HELD_OFF: f32 = 11.0;

type Gaps = [Gap; Patch::COUNT];

/// The least gap of a digit's last two bones. Its first is near whatever the palm is near.
fn outer_gap(gaps: &Gaps, finger: Finger) -> Gap {
    least(patches(finger).skip(1).map(|patch| gaps[patch.index()]), |gap| gap.distance)
        .unwrap_or(Gap::FAR)
}

impl Solver<'_> {
    /// The goal of staying as it is.
    fn keeping(&self, config: &HandConfig, free: [bool; 5], anchor_weight: Option<f32>) -> Goal {
        let frames =
            self.body.frames(&HandConfig { work_from_palm: Default::default(), ..*config });
        let centres =
            self.body.balls.iter().filter(|ball| ball.on.is_some()).map(|ball| frames.centre(ball));
        Goal {
            shape: config.shape,
            work_from_palm: config.work_from_palm,
            anchor: mean(centres).unwrap_or_default(),
            pulls: [0.0; Patch::COUNT],
            aims: [None; 5],
            stiffness: 2.0,
            anchor_weight,
            turn_stiffness: Goal::TURN_STIFFNESS,
            free,
        }
    }

    fn patch_gaps(&self, config: &HandConfig) -> Gaps {
        let goal = self.keeping(config, [true; 5], Some(0.0));
        self.evaluate(&goal, config, Effort::new(Detail::Rough, 1.0, 0)).gaps
    }

    /// Closes the free digits onto the prop. One whose tip is there already stays near where it is.
    pub fn fit_fingers(&self, mut config: HandConfig, free: [bool; 5]) -> HandConfig {
        let gaps = self.patch_gaps(&config);
        let template = Template::wrap(45.0);
        let gap = |patch: Patch| gaps[patch.index()].distance;
        let mut goal = Goal { stiffness: 0.6, ..self.keeping(&config, free, None) };
        let lost = Finger::ALL.map(|finger| {
            let settled =
                gap(Patch::Pad(finger, 2)) < 2.5 && patches(finger).all(|patch| gap(patch) > -2.5);
            free[finger as usize] && !settled
        });
        let wrapped = angles::read(&template.shape());
        for finger in Finger::ALL.into_iter().filter(|&finger| free[finger as usize]) {
            for patch in patches(finger).filter(|&patch| lost[finger as usize] || gap(patch) < 2.5)
            {
                goal.pulls[patch.index()] = template.pulls[patch.index()];
            }
            for angle in angles::of(finger).filter(|_| lost[finger as usize]) {
                angles::write(&mut goal.shape, angle, wrapped[angle]);
            }
        }
        self.close(&goal, &mut config, lost);
        self.descend(&goal, &mut config, Effort::new(Detail::Fine, 2.0, 8));
        self.polish(&goal, &mut config);
        config
    }

    /// The nearest hand configuration that is clear of the prop and touches it, if one is found.
    pub fn refit(
        &self,
        config: &HandConfig,
        free: [bool; 5],
        meant: [bool; 5],
    ) -> Option<HandConfig> {
        let goal = self.refit_goal(config, free, meant);
        let gentle = self.attempt(&goal, config, Vec3::ZERO, false);
        if gentle.faults == 0.0 {
            return Some(gentle.config);
        }
        let mut attempts = vec![gentle];
        for distance in [8.0, 22.0] {
            let nudges = [
                Vec3::ZERO,
                Vec3::Y,
                Vec3::NEG_Y,
                Vec3::X,
                Vec3::NEG_X,
                Vec3::Z,
                Vec3::NEG_Z,
                Vec3::new(0.0, 0.7, 0.7),
            ];
            attempts.extend(parallel::map(&nudges, |&nudge| {
                self.attempt(&goal, config, nudge * distance, true)
            }));
            if attempts.iter().any(|attempt| attempt.faults < USELESS) {
                break;
            }
        }
        least(attempts, |attempt| attempt.faults + attempt.change)
            .filter(|best| best.faults < USELESS)
            .map(|best| best.config)
    }

    pub fn is_sound(&self, config: &HandConfig) -> bool {
        let findings =
            self.inspect(&self.keeping(config, [true; 5], Some(0.0)), config, &mut Vec::new());
        let touching = findings.touching(self.body);
        let hovers = |finger: Finger| {
            !findings.touches(self.body, finger) && findings.gaps[finger as usize] < 6.0
        };
        let firm = touching >= 4 || touching >= 3 && findings.opposition <= OPPOSED;
        findings.deepest <= self.body.millimetres(1.9)
            && self.pierced(config) == 0
            && (firm || touching >= 2 && !Finger::ALL.into_iter().any(hovers))
            && !self.field.prop.sinks_beside_partner(&self.body.hand, config)
    }

    /// Whether a refitted hand has lost the trigger that `original` was on or beside, as a shorter
    /// finger does when it settles behind it. `pistol` is a fresh pistol grasp of the same handle.
    pub fn lost_trigger(
        &self,
        original: &HandConfig,
        refitted: &HandConfig,
        pistol: &HandConfig,
    ) -> bool {
        let Some(tip) = self.body.tip(Finger::Index) else { return false };
        let [original_tip, refitted_tip, trigger] =
            [original, refitted, pistol].map(|config| self.body.frames(config).centre(tip));
        self.body.travel(original, pistol) < 30.0
            && original_tip.distance(trigger) < 24.0
            && refitted_tip.distance(trigger) > 7.0
    }

    /// Pulls on the `meant` digits, or if none are, on what touched or nearly touched. A hand that is
    /// only near the prop closes altogether, unless it is a pinch of a few digits.
    fn refit_goal(&self, config: &HandConfig, free: [bool; 5], meant: [bool; 5]) -> Goal {
        let count = meant.iter().filter(|&&meant| meant).count();
        let gaps = self.patch_gaps(config);
        let template = Template::wrap(45.0);
        let mut goal = self.keeping(config, free, Some(0.05));
        if !(2..=3).contains(&count) && !self.was_a_grasp(&gaps) {
            Finger::ALL
                .into_iter()
                .filter(|&finger| free[finger as usize])
                .for_each(|finger| goal.shape.copy_finger(finger, &template.shape(), finger));
            return Goal {
                pulls: template.pulls,
                stiffness: 0.7,
                anchor_weight: Some(0.01),
                ..goal
            };
        }
        let outer = Finger::ALL.map(|finger| outer_gap(&gaps, finger).distance);
        let near = |&finger: &Finger| {
            if count >= 2 { meant[finger as usize] } else { outer[finger as usize] < HELD_OFF }
        };
        let gaps = gaps.map(|gap| gap.distance);
        for finger in Finger::ALL.into_iter().filter(near) {
            let nearest = outer[finger as usize];
            for patch in
                patches(finger).filter(|patch| gaps[patch.index()] < nearest.max(0.0) + 4.0)
            {
                let flank_only = if gaps[patch.index()] <= nearest { 1.0 } else { 0.0 };
                goal.pulls[patch.index()] = if matches!(patch, Patch::Flank(_)) {
                    flank_only
                } else {
                    template.pulls[patch.index()].max(0.5)
                };
            }
        }
        for patch in Patch::PALM.into_iter().filter(|patch| gaps[patch.index()] < 6.0) {
            goal.pulls[patch.index()] = 0.5 * template.pulls[patch.index()];
        }
        goal
    }

    /// Whether the digits are round the prop or along it, as they would be had it only changed a little.
    fn was_a_grasp(&self, gaps: &Gaps) -> bool {
        let thumb = outer_gap(gaps, Finger::Thumb);
        let fingers: Vec<Gap> = self
            .body
            .fingers()
            .map(|finger| outer_gap(gaps, finger))
            .filter(|gap| gap.distance < HELD_OFF)
            .collect();
        let opposed = thumb.distance < HELD_OFF
            && fingers.iter().any(|gap| gap.outwards.dot(thumb.outwards) < -0.2);
        let in_palm = Patch::PALM.iter().any(|patch| gaps[patch.index()].distance < 2.0 * HELD_OFF);
        let tips = self
            .body
            .fingers()
            .filter(|&finger| gaps[Patch::Pad(finger, 2).index()].distance < HELD_OFF)
            .count();
        tips >= self.body.fingers().count().min(3) || opposed && (!in_palm || tips >= 2)
    }

    /// Settles from the hand configuration moved by `nudge` in its palm frame.
    fn attempt(
        &self,
        goal: &Goal,
        original: &HandConfig,
        nudge: Vec3,
        reclose: bool,
    ) -> RefitFaults {
        let mut config = *original;
        config.work_from_palm.position += config.work_from_palm.rotation * nudge;
        if reclose {
            let digits = Finger::ALL.map(|finger| goal.free[finger as usize] && goal.uses(finger));
            self.close(goal, &mut config, digits);
            self.descend(goal, &mut config, Effort::new(Detail::Rough, 0.5, 8));
            self.close(goal, &mut config, digits);
        }
        self.descend(goal, &mut config, Effort::new(Detail::Rough, 0.7, 8));
        self.descend(goal, &mut config, Effort::new(Detail::Fine, 2.0, 12));
        let findings = self.polish(goal, &mut config);

        let meant =
            Finger::ALL.into_iter().filter(|&finger| goal.uses(finger) && self.body.has(finger));
        let idle = meant.filter(|&finger| !findings.touches(self.body, finger)).count();
        let useless = !findings.is_clear(self.body)
            || self.pierced(&config) > 0
            || findings.touching(self.body) < 2
            || self.field.prop.sinks_beside_partner(&self.body.hand, &config);
        let change = self.body.travel(original, &config);
        RefitFaults {
            config,
            faults: 4.0 * idle as f32 + if useless { USELESS } else { 0.0 },
            change,
        }
    }
}

/// The faults of an attempt that still penetrates, or holds nothing.
const USELESS: f32 = 1000.0;

struct RefitFaults {
    config: HandConfig,
    /// In units of `change`.
    faults: f32,
    /// How far the hand's balls moved, on average.
    change: f32,
}
