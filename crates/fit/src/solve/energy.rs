//! The cost of a hand configuration: penetration, gaps, self-collision, and distance from the goal.

use glam::{Vec3, Vec4};
use gripwright_runtime::{Finger, Joint};

use super::inspect::{Watched, sharp_vertex_gap};
use super::normal_equations::{MOVES, NormalEquations, Row, TURNS, bits};
use super::{Effort, Goal, Solver};
use crate::body::{CollisionSphere, Frames, HandConfig, Patch, Sample, SolverHand, angles};
use crate::distance_field::Gap;

/// The weights that hold the thumb's five angles to the goal's.
pub(super) const THUMB_SPRINGS: [f32; 5] = [0.02, 0.02, 0.03, 0.012, 0.008];

pub(crate) struct Evaluation {
    pub system: NormalEquations,
    /// Each patch's least gap.
    pub gaps: [Gap; Patch::COUNT],
}

/// The cost of a gap and its weight as a spring. It levels off, so a pad that cannot reach gives up.
pub(super) fn cauchy_loss(gap: f32) -> (f32, f32) {
    const REACH_SQUARED: f32 = 36.0;
    let growth = 1.0 + gap * gap / REACH_SQUARED;
    (REACH_SQUARED * growth.ln(), 1.0 / growth)
}

/// A cost and spring weight that grow as a square at first, and in a straight line far out.
pub(super) fn pseudo_huber_loss(residual: f32) -> (f32, f32) {
    const KNEE_SQUARED: f32 = 16.0;
    let root = (1.0 + residual * residual / KNEE_SQUARED).sqrt();
    (2.0 * KNEE_SQUARED * (root - 1.0), 1.0 / root)
}

struct Terms<'a> {
    body: &'a SolverHand,
    goal: &'a Goal,
    frames: Frames,
    anchor: Vec3,
    system: NormalEquations,
}

impl Solver<'_> {
    pub fn evaluate(&self, goal: &Goal, config: &HandConfig, effort: Effort) -> Evaluation {
        let body = self.body;
        let anchor = config.work_from_palm * goal.anchor;
        let mut terms = Terms {
            body,
            goal,
            frames: body.frames(config),
            anchor,
            system: NormalEquations::default(),
        };
        let gaps = self.add_skin(&mut terms, effort);
        let centres: Vec<Vec3> = body.balls.iter().map(|ball| terms.frames.centre(ball)).collect();
        // A finger can straddle a wall that is thinner than the samples are apart, but not a ball.
        for (ball, &centre) in body.balls.iter().zip(&centres).filter(|(ball, _)| ball.on.is_some())
        {
            let gap = self.field.gap(centre, crate::distance_field::Detail::Rough);
            let overlap = gap.distance - 0.65 * ball.radius;
            if overlap < 0.0 {
                let row = terms.ball_row(ball, centre, gap.outwards);
                terms.system.add_spring(&row, overlap, 2.0 * effort.penetration_weight);
            }
        }
        terms.add_self_collision(&centres, effort.penetration_weight.max(2.0));
        terms.add_aims();
        terms.add_joint_springs(config);
        terms.add_anchor(config);
        Evaluation { system: terms.system, gaps }
    }

    fn add_skin(&self, terms: &mut Terms, effort: Effort) -> [Gap; Patch::COUNT] {
        // Real skin compresses, and skin that only just touches looks as if it floats.
        let give = 0.4 * self.body.millimetres(1.0).min(1.0);
        let mut nearest: [(Gap, Option<&Sample>); Patch::COUNT] = [(Gap::FAR, None); Patch::COUNT];
        let sparse = self.body.sparse.iter().map(|sample| Watched { sample, sharp_vertex: None });
        for Watched { sample, sharp_vertex } in sparse.chain(effort.extra.iter().copied()) {
            if !terms.goal.moves(sample) {
                continue;
            }
            let (point, inwards) = terms.frames.skin(sample);
            let gap = match sharp_vertex {
                Some(sharp_vertex) => {
                    sharp_vertex_gap(point, terms.frames.normal_into(sample), sharp_vertex, 4.0)
                }
                None => self.field.skin_gap(point, inwards, effort.detail),
            };
            if gap.distance < -give {
                let row = terms.skin_row(sample, gap.outwards);
                let sunk = gap.distance + give;
                let (cost, weight) = pseudo_huber_loss(sunk);
                terms.system.add(
                    &row,
                    sunk,
                    effort.penetration_weight * weight,
                    effort.penetration_weight * cost,
                );
            }
            if let Some(patch) =
                sample.patch.filter(|patch| gap.distance < nearest[patch.index()].0.distance)
            {
                nearest[patch.index()] = (gap, Some(sample));
            }
        }
        for ((gap, sample), pull) in nearest.into_iter().zip(terms.goal.pulls) {
            let short = gap.distance + 0.5 * give;
            if let Some(sample) = sample.filter(|_| pull > 0.0 && short > 0.0) {
                let (cost, weight) = cauchy_loss(short);
                let row = terms.skin_row(sample, gap.outwards);
                terms.system.add(&row, short, pull * weight, pull * cost);
            }
        }
        nearest.map(|(gap, _)| gap)
    }
}

impl Goal {
    /// Whether the solver can do anything about where a sample is.
    pub(super) fn moves(&self, sample: &Sample) -> bool {
        let bends = |finger: &Finger| finger.phalanges()[0] <= sample.joint;
        self.anchor_weight.is_some()
            || sample.joint.finger().filter(bends).is_some_and(|finger| self.free[finger as usize])
    }
}

impl Terms<'_> {
    /// Adds how a weighted point that moves with a joint moves along `direction`.
    fn add_joint_slopes(&self, row: &mut Row, joint: Joint, share: Vec4, direction: Vec3) {
        for angle in bits(self.body.moved_by[joint as usize]) {
            let (pivot, axis) = self.frames.hinges[angle];
            row.add(angle, axis.cross(share.truncate() - pivot * share.w).dot(direction));
        }
    }

    fn palm_row(&self, point: Vec3, direction: Vec3) -> Row {
        let mut row = Row::default();
        let torque = (point - self.anchor).cross(direction);
        for axis in (0..3).filter(|_| self.goal.anchor_weight.is_some()) {
            row.add(MOVES + axis, direction[axis]);
            row.add(TURNS + axis, torque[axis].to_radians());
        }
        row
    }

    fn skin_row(&self, sample: &Sample, direction: Vec3) -> Row {
        let mut row = self.palm_row(self.frames.skin(sample).0, direction);
        for share in &sample.shares {
            self.add_joint_slopes(&mut row, share.0.joint, self.frames.share(share), direction);
        }
        row
    }

    fn ball_row(&self, ball: &CollisionSphere, centre: Vec3, direction: Vec3) -> Row {
        let mut row = self.palm_row(centre, direction);
        self.add_joint_slopes(&mut row, ball.joint, centre.extend(1.0), direction);
        row
    }

    fn add_self_collision(&mut self, centres: &[Vec3], weight: f32) {
        for pair in &self.body.pairs {
            let between = centres[pair.balls[0]] - centres[pair.balls[1]];
            if between.length_squared() < pair.apart * pair.apart {
                let mut row = Row::default();
                let (direction, distance) = between.normalize_and_length();
                for (ball, direction) in pair.balls.into_iter().zip([direction, -direction]) {
                    self.add_joint_slopes(
                        &mut row,
                        self.body.balls[ball].joint,
                        centres[ball].extend(1.0),
                        direction,
                    );
                }
                self.system.add_spring(&row, distance - pair.apart, weight);
            }
        }
    }

    fn add_aims(&mut self) {
        for finger in Finger::ALL {
            let Some((aim, tip)) = self.goal.aims[finger as usize].zip(self.body.tip(finger))
            else {
                continue;
            };
            let centre = self.frames.centre(tip);
            let miss = aim.miss(centre);
            let (cost, weight) = pseudo_huber_loss(miss.length());
            self.system.energy += aim.weight * cost;
            for axis in Vec3::AXES {
                let row = self.ball_row(tip, centre, axis.reject_from_normalized(aim.slide));
                self.system.add(&row, miss.dot(axis), aim.weight * weight, 0.0);
            }
        }
    }

    /// Holds each angle near the goal's, and ties joints that move together in a real hand.
    fn add_joint_springs(&mut self, config: &HandConfig) {
        let now = angles::read(&config.shape);
        let wanted = angles::read(&self.goal.shape);
        let stiffness = self.goal.stiffness;
        let mut spring = |jacobian_row: &[(usize, f32)], weight: f32| {
            let strain = jacobian_row
                .iter()
                .map(|&(angle, slope)| slope * (now[angle] - wanted[angle]))
                .sum();
            self.system.add_spring(&Row::of(jacobian_row), strain, weight);
        };
        for (angle, weight) in THUMB_SPRINGS.into_iter().enumerate() {
            spring(&[(angle, 1.0)], weight * stiffness);
        }
        spring(&[(3, -0.7), (4, 1.0)], 0.01);
        for finger in self.body.fingers() {
            let spread = angles::of(finger).start;
            spring(&[(spread, 1.0)], 0.06);
            let next = Finger::ALL.get(finger as usize + 1).filter(|&&next| self.body.has(next));
            for bend in [spread + 1, spread + 2] {
                spring(&[(bend, 1.0)], 0.005 * stiffness);
                if next.is_some() {
                    spring(
                        &[(bend, 1.0), (bend + 4, -1.0)],
                        if finger == Finger::Index { 0.004 } else { 0.012 },
                    );
                }
            }
            if self.body.lengths[finger as usize][2].is_some() {
                spring(&[(spread + 3, 1.0), (spread + 2, -angles::TENDON)], 0.03);
            }
        }
    }

    fn add_anchor(&mut self, config: &HandConfig) {
        let Some(anchor_weight) = self.goal.anchor_weight else { return };
        let moved = self.anchor - self.goal.work_from_palm * self.goal.anchor;
        let turn = config.work_from_palm.rotation * self.goal.work_from_palm.rotation.conjugate();
        let turned = if turn.w < 0.0 { -turn } else { turn }.to_scaled_axis();
        for axis in 0..3 {
            self.system.add_spring(&Row::of(&[(MOVES + axis, 1.0)]), moved[axis], anchor_weight);
            self.system.add_spring(
                &Row::of(&[(TURNS + axis, 1.0)]),
                turned[axis].to_degrees(),
                self.goal.turn_stiffness,
            );
        }
    }
}
