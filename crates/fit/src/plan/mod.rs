//! From a prop's features to starting hands for the solver.
//!
//! Where the shape leaves it open, the prop is taken to stand as glTF has it: +Y is up, and the
//! person is on the +Z side.

mod aimed;
mod choice;
mod cradle;
mod gesture;
mod held;
mod hooks;
mod open_palm;
mod pistol;
mod power;
mod precision;
mod scissors;
mod shape;
mod spot;
mod template;

use glam::{Quat, Vec3};
use gripwright_runtime::{Finger, internal::Rigid};

use crate::{
    Gesture, GraspKind,
    aim::Pointing,
    body::{Frames, HandConfig, SolverHand},
    features::{Lip, LoopHandle, Section, Trigger},
    geometry::{across, turn},
    holds::Hold,
    solve::{Aim, Goal},
    space::Prop,
};

pub(crate) use template::{Template, pulls};

/// The score of each unit of a plan's penalty.
pub(crate) const PLAN_WEIGHT: f32 = 1.8;
/// A plan's penalty for each unit by which its hold costs more than the cheapest.
pub(crate) const PENALTY_PER_COST: f32 = 100.0;

/// One way of holding one part of a prop.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "a fit has only a few plans")]
pub(crate) enum GraspStrategy {
    Hold(Hold),
    Wrap(Section),
    /// A wrap of a handle that points ahead, as a torch's or a pan's. Its axis is forward.
    Slanted(Section),
    Cradle(Section),
    Sphere(Section),
    Flat(Section),
    Pistol(Trigger),
    /// A pistol grip for a guard that the finger does not fit.
    BesideTrigger(Trigger),
    Loop(LoopHandle),
    Lip(Lip),
    /// A tripod, a pinch or a key pinch.
    Tips(GraspKind, Section),
    Writing(Section),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    pub way: GraspStrategy,
    /// How much less likely a person is to do this than the likeliest plan.
    pub penalty: f32,
}

impl Plan {
    /// One for each hold, which are the cheapest first.
    pub fn of_holds(holds: &[Hold]) -> Vec<Self> {
        let plan = |hold: &Hold| Self {
            way: GraspStrategy::Hold(*hold),
            penalty: PENALTY_PER_COST * (hold.terms.cost() - holds[0].terms.cost()),
        };
        holds.iter().map(plan).collect()
    }

    /// What the plan adds to a score. The usual way of holding wins even if it fits rather worse.
    pub fn cost(&self) -> f32 {
        PLAN_WEIGHT * self.penalty
    }
}

/// A rough hand to solve from.
#[derive(Clone, Debug)]
pub(crate) struct Seed {
    pub kind: GraspKind,
    pub goal: Goal,
    /// Whether the palm should be brought onto the prop first.
    pub seated: bool,
    /// Whether it holds only if the thumb presses against the fingers.
    pub squeezes: bool,
    /// A point on the handle's axis, and its direction.
    pub handle: (Vec3, Vec3),
    /// A point and the normal of a plane that fingertips should stay behind.
    pub brim: Option<(Vec3, Vec3)>,
    /// How the prop points in this hand, if it does. Turning the hand to follow that has a cost.
    pub pointing: Option<Pointing>,
    pub penalty: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Planner<'a> {
    pub body: &'a SolverHand,
    pub prop: &'a Prop<'a>,
    /// In work space.
    pub gesture: Option<Gesture>,
}

impl Planner<'_> {
    pub fn seeds(&self, plan: &Plan) -> Vec<Seed> {
        let mut seeds = match &plan.way {
            GraspStrategy::Hold(hold) => self.held(hold),
            GraspStrategy::Wrap(section) => self.wraps(section),
            GraspStrategy::Slanted(section) => self.slanted_wraps(section),
            GraspStrategy::Cradle(section) => self.cradles(section),
            GraspStrategy::Sphere(section) => self.spheres(section),
            GraspStrategy::Flat(section) => self.supports(section),
            GraspStrategy::Pistol(trigger) => self.pistol_grips(trigger, true),
            GraspStrategy::BesideTrigger(trigger) => self.pistol_grips(trigger, false),
            GraspStrategy::Loop(handle) => self.loop_hooks(handle),
            GraspStrategy::Lip(lip) => self.lip_hooks(lip),
            GraspStrategy::Tips(kind, section) => self.pinches(*kind, section),
            GraspStrategy::Writing(section) => self.writing_grips(section),
        };
        let form = self.prop.form();
        for seed in &mut seeds {
            seed.pointing = form.and_then(|form| form.pointing(seed.handle.0));
        }
        if let Some(gesture) = self.gesture {
            self.follow_gesture(gesture, &plan.way, &mut seeds);
        }
        for seed in &mut seeds {
            seed.penalty += plan.cost();
        }
        seeds
    }

    /// A template in the palm frame.
    fn frames(&self, template: &Template) -> Frames {
        self.body.frames(&HandConfig { shape: template.shape(), work_from_palm: Rigid::IDENTITY })
    }

    /// The middle of a digit's pad at one of its balls, and the way that the pad faces.
    fn pad(&self, frames: &Frames, finger: Finger, place: usize) -> Option<(Vec3, Vec3)> {
        let on_digit = self.body.balls.iter().filter(|ball| {
            ball.on.is_some_and(|(on_finger, at)| on_finger == finger && at >= place)
        });
        let ball = if place == 2 { self.body.tip(finger)? } else { on_digit.into_iter().next()? };
        let faces = frames.work_from_joint[ball.joint as usize].rotation * Vec3::NEG_Y;
        Some((frames.centre(ball) + faces * ball.radius, faces))
    }

    fn tip_radius(&self, finger: Finger) -> f32 {
        self.body.tip(finger).map_or(7.5, |ball| ball.radius)
    }
}

impl Seed {
    /// The template with its `anchor`, a point of the palm frame, at `target`.
    pub fn new(
        kind: GraspKind,
        template: &Template,
        anchor: Vec3,
        rotation: Quat,
        target: Vec3,
    ) -> Self {
        let goal = Goal {
            shape: template.shape(),
            work_from_palm: Rigid::new(target - rotation * anchor, rotation),
            anchor,
            pulls: template.pulls,
            aims: [None; 5],
            stiffness: template.stiffness,
            anchor_weight: Some(0.04),
            turn_stiffness: Goal::TURN_STIFFNESS,
            free: [true; 5],
        };
        Self {
            kind,
            goal,
            seated: false,
            brim: None,
            pointing: None,
            squeezes: kind != GraspKind::FlatSupport,
            handle: (target, rotation * Vec3::NEG_X),
            penalty: 0.0,
        }
    }

    pub fn aiming(mut self, finger: Finger, point: Vec3, slide: Vec3, weight: f32) -> Self {
        self.goal.aims[finger as usize] = Some(Aim { point, slide, weight });
        self
    }

    /// The seed turned end for end and about its handle, at a few places along the handle.
    pub fn turned(&self, prop: &Prop, flip: bool, roll: f32) -> Vec<Self> {
        let (centre, axis) = self.handle;
        let anchor = self.goal.work_from_palm * self.goal.anchor;
        let outwards = across(
            if self.seated { anchor } else { self.goal.work_from_palm.position } - centre,
            axis,
        );
        let rotation = turn(axis, roll) * turn(outwards, if flip { 180.0 } else { 0.0 });
        let mut motion = Rigid::new(centre - rotation * centre, rotation);
        if self.seated {
            let depth = |way: Vec3| prop.depth(centre, way, 70.0);
            motion.position += rotation * outwards * (depth(rotation * outwards) - depth(outwards));
        }
        let variant = |slide: f32, lean: f32| {
            let mut seed = self.clone();
            let lean = turn(rotation * outwards, lean);
            let shift = Rigid::new(centre + axis * slide - lean * centre, lean);
            seed.goal.work_from_palm = shift * motion * self.goal.work_from_palm;
            seed.penalty = 0.02 * slide * slide;
            seed.brim = None;
            seed.pointing = None;
            // Aims are at parts of the prop, which a hand turned far away cannot reach.
            if flip || turn(axis, roll).w.abs() < 0.96 {
                seed.goal.aims = [None; 5];
            }
            seed
        };
        [0.0, -12.0, 12.0, -26.0, 26.0]
            .into_iter()
            .flat_map(|slide| [0.0, -8.0, 8.0].map(|lean| variant(slide, lean)))
            .collect()
    }
}

/// How awkward a palm's rotation is for the person: an arm comes from +Z, with the thumb not down.
fn awkwardness(rotation: Quat) -> f32 {
    let thumb_side = rotation * Vec3::NEG_X;
    let wrist = rotation * Vec3::Z;
    8.0 * (1.0 - thumb_side.y) + 6.0 * (1.0 - wrist.dot(Vec3::new(0.3, 0.0, 0.954)))
}

/// The direction in the palm frame of a handle that crosses it this many degrees off square. It
/// points at the thumb's end.
pub(crate) fn diagonal(degrees: f32) -> Vec3 {
    turn(Vec3::NEG_Y, degrees) * Vec3::NEG_X
}
