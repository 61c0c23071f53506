//! Closes each digit by trying its angles on a coarse grid. This gets a finger round a handle or
//! through a loop, where following a gradient would leave it on the wrong side.

use glam::{Quat, Vec3};
use gripwright_runtime::{Finger, Joint, internal::Rigid};

use super::energy::{THUMB_SPRINGS, cauchy_loss, pseudo_huber_loss};
use super::{Aim, Goal, Solver};
use crate::body::{CollisionSphere, HandConfig, Patch, angles};
use crate::distance_field::Detail;
use crate::geometry::turn;

/// One digit while its angles are tried.
struct Chain<'a> {
    solver: &'a Solver<'a>,
    goal: &'a Goal,
    finger: Finger,
    /// The first joint when its angles are zero.
    root: Rigid,
    /// Each of the three joints' balls.
    balls: [Vec<&'a CollisionSphere>; 3],
    aim: Option<Aim>,
    /// The centres and radii of other digits' balls.
    obstacles: Vec<(Vec3, f32)>,
}

impl Solver<'_> {
    /// The fingers first, since the thumb has to find room beside them.
    pub fn close(&self, goal: &Goal, config: &mut HandConfig, digits: [bool; 5]) {
        let mut frames = self.body.frames(config);
        for finger in self.body.fingers().chain([Finger::Thumb]) {
            if !digits[finger as usize] || !self.body.has(finger) {
                continue;
            }
            let mut obstacles = Vec::new();
            if finger == Finger::Thumb {
                frames = self.body.frames(config);
                let near = |ball: &&CollisionSphere| {
                    matches!(ball.on, Some((Finger::Index | Finger::Middle, _)))
                };
                obstacles.extend(
                    self.body
                        .balls
                        .iter()
                        .filter(near)
                        .map(|ball| (frames.centre(ball), ball.radius)),
                );
            }
            let knuckle = frames.work_from_joint[finger.phalanges()[0] as usize].position;
            let root = Rigid::new(
                knuckle,
                config.work_from_palm.rotation * self.body.neutral[finger as usize],
            );
            let balls_of =
                |joint: Joint| self.body.balls.iter().filter(|ball| ball.joint == joint).collect();
            let balls = finger.phalanges().map(balls_of);
            let aim = goal.aims[finger as usize];
            let chain = Chain { solver: self, goal, finger, root, balls, aim, obstacles };
            let best =
                if finger == Finger::Thumb { chain.best_thumb() } else { chain.best_finger() };
            for (angle, degrees) in angles::of(finger).zip(best) {
                let (low, high) = self.body.limits[angle];
                angles::write(&mut config.shape, angle, degrees.clamp(low, high));
            }
        }
    }
}

/// `wanted`, then steps to either side of it that stay within the limits, nearest first.
fn around(wanted: f32, step: f32, (low, high): (f32, f32)) -> Vec<f32> {
    let offsets =
        (0..28).map(|index| ((index + 1) / 2) as f32 * if index % 2 == 0 { step } else { -step });
    offsets
        .map(|offset| wanted.clamp(low, high) + offset)
        .filter(|angle| (low..=high).contains(angle))
        .collect()
}

fn bend(degrees: f32) -> Quat {
    turn(Vec3::NEG_X, degrees)
}

impl Chain<'_> {
    fn wanted(&self) -> Vec<f32> {
        angles::read(&self.goal.shape)[angles::of(self.finger)].to_vec()
    }

    fn best_finger(&self) -> Vec<f32> {
        let wanted = self.wanted();
        let spring = 0.012 * self.goal.stiffness;
        let middles: Vec<_> = (around(wanted[2], 8.0, (4.0, 102.0)).into_iter())
            .map(|middle| (middle, (wanted[3] + angles::TENDON * (middle - wanted[2])).max(0.0)))
            .map(|(middle, last)| (middle, last, bend(middle), bend(last)))
            .collect();
        let spreads: &[f32] = if self.aim.is_some() { &[0.0, 7.0, -7.0] } else { &[0.0] };
        let mut best = (f32::INFINITY, wanted.clone());
        for first in around(wanted[1], 8.0, (-20.0, 90.0)) {
            for spread in spreads {
                let rotation = self.root.rotation * bend(first) * turn(Vec3::Y, wanted[0] + spread);
                let frame = Rigid::new(self.root.position, rotation);
                let mut so_far = spring * (first - wanted[1]).powi(2) + 0.06 * spread * spread;
                if so_far < best.0 {
                    so_far += self.cost(0, frame);
                }
                for &(middle, last, middle_turn, last_turn) in &middles {
                    let mut cost = so_far + spring * (middle - wanted[2]).powi(2);
                    let mut frame = frame;
                    for (place, turn) in [(1, middle_turn), (2, last_turn)] {
                        if cost < best.0 {
                            frame = self.next(place, frame, turn);
                            cost += self.cost(place, frame);
                        }
                    }
                    if cost < best.0 {
                        best = (cost, vec![wanted[0] + spread, first, middle, last]);
                    }
                }
            }
        }
        best.1
    }

    fn best_thumb(&self) -> Vec<f32> {
        let wanted = self.wanted();
        let limits = &self.solver.body.limits;
        let strain = |angle: usize, degrees: f32| {
            self.goal.stiffness * THUMB_SPRINGS[angle] * (degrees - wanted[angle]).powi(2)
        };
        let with_turns = |angles: Vec<f32>| {
            angles.into_iter().map(|angle| (angle, bend(angle))).collect::<Vec<_>>()
        };
        let middles = with_turns(around(wanted[3], 12.0, (-8.0, 48.0)));
        let lasts = with_turns(around(wanted[4], 15.0, (-10.0, 60.0)));
        let spreads = around(wanted[1], 8.0, limits[1]);
        let mut best = (f32::INFINITY, wanted.clone());
        for first in around(wanted[0], 8.0, limits[0]) {
            for &spread in &spreads {
                let so_far = strain(0, first) + strain(1, spread);
                if so_far >= best.0 {
                    break;
                }
                // The thumb rolls to face the fingers as it swings out and across.
                let twist = wanted[2] + 0.3 * (first - wanted[0]) + 0.4 * (spread - wanted[1]);
                let rotation =
                    self.root.rotation * bend(first) * turn(Vec3::Y, spread) * turn(Vec3::Z, twist);
                let frame = Rigid::new(self.root.position, rotation);
                let so_far = so_far + 0.5 * self.cost(0, frame);
                for &(middle, middle_turn) in &middles {
                    if so_far + strain(3, middle) >= best.0 {
                        break;
                    }
                    let frame = self.next(1, frame, middle_turn);
                    let so_far = so_far + strain(3, middle) + self.cost(1, frame);
                    for &(last, last_turn) in &lasts {
                        if so_far + strain(4, last) >= best.0 {
                            break;
                        }
                        let cost =
                            so_far + strain(4, last) + self.cost(2, self.next(2, frame, last_turn));
                        if cost < best.0 {
                            best = (cost, vec![first, spread, twist, middle, last]);
                        }
                    }
                }
            }
        }
        best.1
    }

    /// The frame of the joint at `place`, from that of the one before.
    fn next(&self, place: usize, before: Rigid, turn: Quat) -> Rigid {
        let length = self.solver.body.lengths[self.finger as usize][place - 1].unwrap_or(0.0);
        Rigid::new(before * Vec3::new(0.0, 0.0, -length), before.rotation * turn)
    }

    /// One bone's cost: for penetration, for missing the prop or its aim, and for facing away.
    fn cost(&self, place: usize, frame: Rigid) -> f32 {
        let mut cost = 0.0;
        let mut nearest = (f32::INFINITY, Vec3::ZERO);
        for ball in &self.balls[place] {
            let centre = frame * ball.centre;
            let gap = self.solver.field.gap(centre, Detail::Rough);
            let clearance = gap.distance - ball.radius;
            cost += 1.5 * (clearance + 1.5).min(0.0).powi(2);
            if clearance < nearest.0 {
                nearest = (clearance, gap.outwards);
            }
            for &(other, radius) in self.obstacles.iter().filter(|_| ball.on.is_some()) {
                cost += (centre.distance(other) - radius - ball.radius).min(0.0).powi(2);
            }
        }
        let Some(&&CollisionSphere { on: Some((_, role)), centre, .. }) = self.balls[place].last()
        else {
            return cost;
        };
        if let Some(aim) = self.aim.filter(|_| role == 2) {
            cost += aim.weight * pseudo_huber_loss(aim.miss(frame * centre).length()).0;
        }
        let askew = 1.0 - nearest.1.dot(frame.rotation * Vec3::Y);
        cost + self.goal.pull(Patch::Pad(self.finger, role))
            * (cauchy_loss(nearest.0.max(0.0)).0 + 25.0 * askew * askew)
    }
}
