//! A hand on a prop: which of them leads, and what the player still moves.

use glam::{Quat, Vec3};

use super::{bound_grip::BoundGrip, curl::curl, offset_blend::OffsetBlend, pulling::Pulling};
use crate::{
    Controls, Finger, Tracking, Transition,
    contact::Refit,
    grip::{FingerMode, MAX_LAYERS, Parts},
    pose::HandPose,
    prop_transform::PropTransform,
    rigid::{Rigid, arc},
    smoothing::{self, ramp},
};

/// A second hand does not steer while its grasp is within the first of these metres of the other's,
/// as on a pistol, and steers fully beyond the second.
const STEERING: [f32; 2] = [0.04, 0.09];
/// The same for a prop with an aim. Two controllers cannot be as close as two hands on a pistol are, and
/// the line between them would take the barrel off the aim.
pub const AIMED_STEERING: [f32; 2] = [0.11, 0.16];
/// By how many radians a one-way finger must differ from its pose to follow the player's wholly.
const ONE_WAY: f32 = 0.5;

/// A second hand's pull on a prop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    /// The middle of its grasp on the prop's body, and where the player has it in the world.
    pub on_body: Vec3,
    pub tracked: Vec3,
    pub weight: f32,
}

#[derive(Clone, Debug)]
pub(super) struct Holding {
    pub bound: BoundGrip,
    /// The game's key for the prop, if [`Hands`](crate::Hands) took it.
    pub key: Option<u64>,
    /// Whether the prop goes where this hand does. Otherwise the hand goes where the prop does.
    pub carries: bool,
    pub follows_aim: bool,
    pub transform: PropTransform,
    pub parts: Parts,
    pub spot: Rigid,
    pub body_from_palm: Rigid,
    /// A carried prop's way into the hand.
    pub arrival: OffsetBlend,

    /// From the player's palm to this one, for a prop that was taken where it was.
    pub player_from_palm: Option<Rigid>,
    /// Where the game's physics has a prop that this hand carries. `transform` is then where it is wanted.
    pub actual_body: Option<Rigid>,
    /// Its fingers' changes for the prop's shape, with the seat that they were made for.
    pub refit: Option<(Refit, Rigid)>,

    /// The grip's aim, and the controller's. With both, a hand that carries is turned until they match.
    body_from_aim: Option<Quat>,
    pub palm_from_aim: Option<Quat>,
    /// How a second hand has turned this one and the prop, in the aimed palm's axes.
    steer: Quat,
    /// The turn that it keeps with no second hand.
    pub kept: Quat,
    pub is_steered: bool,
    /// How the hand has turned from the grip towards its tracked rotation.
    slack: Quat,
    /// How far the fingers, the wrist and the root are left to tracking.
    leave: [f32; 3],
    pub pulling: Pulling,
    /// Each layer's weight, and the value that the game gave it.
    pub weights: [f32; MAX_LAYERS],
    pub values: [Option<f32>; MAX_LAYERS],
    pub tracking: Option<Tracking>,
}

impl Holding {
    pub fn new(bound: BoundGrip, transform: PropTransform, parts: Parts, spot: Rigid) -> Self {
        let mut holding = Self {
            key: None,
            carries: true,
            follows_aim: true,
            body_from_palm: bound.body_from_palm(&transform, &parts, spot),
            arrival: OffsetBlend::ARRIVED,
            body_from_aim: bound.body_from_aim(&transform, spot),
            palm_from_aim: None,
            steer: Quat::IDENTITY,
            kept: Quat::IDENTITY,
            is_steered: false,
            slack: Quat::IDENTITY,
            leave: [0.0; 3],
            pulling: Pulling::default(),
            player_from_palm: None,
            actual_body: None,
            refit: None,
            weights: [0.0; MAX_LAYERS],
            values: [None; MAX_LAYERS],
            tracking: None,
            bound,
            transform,
            parts,
            spot,
        };
        holding.leave = holding.leave_wanted();
        holding
    }

    fn leave_wanted(&self) -> [f32; 3] {
        let Tracking { weight, wrist, root } =
            self.tracking.unwrap_or(self.bound.grip().entry.grab_settings.tracking);
        let weight = smoothing::unit(weight);
        [weight, weight.max(wrist.into()), weight.max(root.into())]
    }

    /// Goes on with a newer export of the grip.
    pub fn retake(&mut self, bound: BoundGrip) {
        let old = self.bound.grip().entry;
        let new = bound.grip().entry;
        if old.surfaces != new.surfaces {
            self.spot = Rigid::IDENTITY;
        }
        let before = |index: usize| {
            old.layers
                .iter()
                .position(|layer| Some(&layer.name) == new.layers.get(index).map(|new| &new.name))
        };
        self.weights =
            core::array::from_fn(|index| before(index).map_or(0.0, |before| self.weights[before]));
        self.values = core::array::from_fn(|index| self.values[before(index)?]);
        self.bound = bound;
        self.refit = None;
        self.body_from_aim = self.bound.body_from_aim(&self.transform, self.spot);
        self.reseat();
    }

    /// Works out the seat again, after the prop's scale, its parts or the spot have changed.
    pub fn reseat(&mut self) {
        self.body_from_palm = self.bound.body_from_palm(&self.transform, &self.parts, self.spot);
        if let Some((refit, _)) = &self.refit {
            self.body_from_palm.position = self.body_from_palm * (Vec3::Y * refit.lift);
        }
    }

    /// Where the prop is shown.
    pub fn shown_transform(&self) -> PropTransform {
        let mut transform = self.transform;
        transform.world_from_body = self.actual_body.unwrap_or(transform.world_from_body);
        transform
    }

    /// The tracked palm, with the offset that the prop was taken at.
    pub fn player(&self, tracked: Rigid) -> Rigid {
        self.player_from_palm.map_or(tracked, |offset| tracked * offset)
    }

    /// The tracked palm, turned about the grasp so that a carried prop points where the controller does.
    pub fn aimed(&self, tracked: Rigid) -> Rigid {
        let aims =
            self.palm_from_aim.zip(self.body_from_aim).filter(|_| self.carries && self.follows_aim);
        aims.map_or(self.player(tracked), |(palm_from_aim, body_from_aim)| {
            let turn = palm_from_aim * body_from_aim.conjugate() * self.body_from_palm.rotation;
            tracked.turned_about(self.bound.pivot, turn.normalize())
        })
    }

    /// Resets how the player had turned the hand, before an offset blend takes over.
    pub fn restart(&mut self, tracked: Rigid) {
        self.transform = self.shown_transform();
        self.steer = self.kept;
        self.is_steered = false;
        self.slack = Quat::IDENTITY;
        self.body_from_aim = self.bound.body_from_aim(&self.transform, self.spot);
        self.turn_to_player(tracked, f32::INFINITY);
        self.pulling = Pulling::begin(self, tracked);
    }

    pub fn sense(&mut self, seconds: f32, controls: &Controls) {
        self.arrival.advance(seconds);
        let layers = self.bound.grip().entry.layers.iter().map(|entry| &entry.layer);
        for ((weight, value), layer) in self.weights.iter_mut().zip(self.values).zip(layers) {
            let value = value.unwrap_or_else(|| layer.driver.value(controls));
            smoothing::weight(weight, layer.curve.weight(value), seconds);
        }
        let wanted = self.leave_wanted();
        for (leave, wanted) in self.leave.iter_mut().zip(wanted) {
            smoothing::weight(leave, wanted, seconds / 2.0);
        }
    }

    /// Lets the player's hands slide and turn this one, as far as the grip allows.
    pub fn follow(&mut self, seconds: f32, tracked: Rigid, support: Option<Support>) {
        if !self.carries && self.bound.slides() {
            let nearest = self.bound.spot_near(&self.transform, &self.parts, tracked);
            smoothing::place(&mut self.spot, nearest, self.bound.centre(), seconds);
        }
        if !self.carries || self.bound.grip().entry.part.is_some() {
            self.reseat();
        }
        if let Some(support) = support {
            let authored = self.body_from_palm.inverse() * support.on_body - self.bound.pivot;
            let wanted = self.aimed(tracked).inverse() * support.tracked - self.bound.pivot;
            let [from, to] = if self.body_from_aim.is_some() && self.follows_aim {
                AIMED_STEERING
            } else {
                STEERING
            };
            let strength = ramp(authored.length().min(wanted.length()), from, to);
            let turn = arc(authored.normalize_or(Vec3::Z), wanted.normalize_or(Vec3::Z));
            let goal = Quat::IDENTITY
                .slerp(turn, strength * support.weight * self.arrival.weight())
                .normalize();
            smoothing::rotation(&mut self.steer, goal, seconds);
            self.is_steered = true;
        }
        self.turn_to_player(tracked, seconds);
    }

    fn turn_to_player(&mut self, tracked: Rigid, seconds: f32) {
        if self.leave[1] > 0.0 || self.slack != Quat::IDENTITY {
            let off =
                self.authored_palm(tracked).rotation.conjugate() * self.aimed(tracked).rotation;
            let goal = Quat::IDENTITY.slerp(off, self.leave[1]).normalize();
            smoothing::rotation(&mut self.slack, goal, seconds);
        }
    }

    /// The palm on the prop as it now stands.
    pub fn on_prop(&self) -> Rigid {
        self.transform.world_from_body * self.body_from_palm
    }

    fn authored_palm(&self, tracked: Rigid) -> Rigid {
        if self.carries {
            self.aimed(tracked).turned_about(self.bound.pivot, self.steer)
        } else {
            self.on_prop()
        }
    }

    /// Where the palm belongs.
    pub fn goal_palm(&self, tracked: Rigid) -> Rigid {
        let pivot = self.bound.pivot;
        let mut palm = self.authored_palm(tracked).turned_about(pivot, self.slack);
        palm.position += (tracked * pivot - palm * pivot) * self.leave[2];
        palm
    }

    /// Where a carried prop belongs.
    fn goal_body(&self, world_from_palm: Rigid) -> Rigid {
        world_from_palm.turned_about(self.bound.pivot, self.slack.conjugate())
            * self.body_from_palm.inverse()
    }

    /// Sends a carried prop on its way from where it is.
    pub fn call_prop(&mut self, world_from_palm: Rigid, transition: Transition) {
        let from = self.transform.world_from_body;
        let to = self.goal_body(world_from_palm);
        self.arrival =
            OffsetBlend::between(from, to, self.body_from_palm * self.bound.pivot, transition);
    }

    pub fn carry(&mut self, world_from_palm: Rigid) {
        if self.carries {
            self.transform.world_from_body = self.arrival.apply(self.goal_body(world_from_palm));
        }
    }

    /// The grip with its layers.
    pub fn layered(&self) -> HandPose {
        let entry = self.bound.grip().entry;
        let mut shape = self.bound.pose;
        for ((entry, pose), weight) in entry.layers.iter().zip(&self.bound.layers).zip(self.weights)
        {
            if weight > 0.0 {
                shape.blend_fingers(
                    pose,
                    entry.layer.fingers.map(|moves| f32::from(moves) * weight),
                );
            }
        }
        shape
    }

    /// The same, refitted. `live` gives the player's own shape, which counts by `presence`.
    pub fn shape(&self, presence: f32, live: impl FnOnce() -> HandPose) -> HandPose {
        let mut shape = self.layered();
        if let Some((refit, _)) = &self.refit {
            refit.bends.apply(&mut shape);
        }
        let finger_modes = self.bound.grip().entry.grab_settings.finger_modes;
        if presence == 0.0 || (self.leave[0] == 0.0 && finger_modes == [FingerMode::Locked; 5]) {
            return shape;
        }
        let live = live();
        let weights = Finger::ALL.map(|finger| {
            let closer = || curl(&live, finger) - curl(&shape, finger);
            let free = match finger_modes[finger as usize] {
                FingerMode::Locked => 0.0,
                FingerMode::Free => 1.0,
                FingerMode::Opens => smoothing::unit(-closer() / ONE_WAY),
                FingerMode::Closes => smoothing::unit(closer() / ONE_WAY),
            };
            free.max(self.leave[0]) * presence
        });
        shape.blend_fingers(&live, weights);
        shape
    }
}
