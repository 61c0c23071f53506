//! A hand that the game's physics stops: on the prop that it carries, or on a body of its own.

use glam::Vec3;

use super::{Hand, Velocity, grab::NEAR, throw::VelocityEstimator};
use crate::{
    Joint, Mass, Strength, Transform,
    physics::Pull,
    rigid::{Rigid, reflection},
    smoothing,
};

/// What a free hand's body is driven as.
const HAND_MASS: Mass = Mass { kilograms: 0.6, centre: [0.0; 3], radius: 0.06 };
/// A prop's measured velocity counts as the player's if it is within this share of that.
const KEEPING_UP: f32 = 0.35;

/// One bone of a hand as a collider, in the frame of [`Joint::Palm`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Capsule {
    /// The joint that it starts at. The palm's four have their fingers' metacarpals.
    pub joint: Joint,
    /// The centres of its two caps.
    pub ends: [[f32; 3]; 2],
    /// In metres.
    pub radius: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct HandPhysics {
    pub strength: Strength,
    /// Where the game has a free hand's palm.
    pub body: Option<Rigid>,
    /// Where the palm would be if nothing stopped it.
    pub wanted_palm: Rigid,
    /// From there to where the game's physics puts it, and how much of that is shown.
    pub wanted_from_shown: Rigid,
    pub weight: f32,
    /// How the shown palm has moved with a physical prop, if it held one last.
    pub swing: Option<VelocityEstimator>,
}

impl Hand {
    /// Its palm and its phalanges, as they are shaped now. Their number and order never change.
    pub fn capsules(&self) -> impl Iterator<Item = Capsule> {
        let side = reflection(self.side);
        let capsule = move |joint, ends: [Vec3; 2], radius| Capsule {
            joint,
            ends: ends.map(|end| (end * side).into()),
            radius,
        };
        let geometry = &self.geometry;
        let palm = crate::Finger::ALL[1..].iter().zip(geometry.palm);
        let palm = palm.map(move |(finger, [knuckle, heel])| {
            capsule(finger.joints()[0], [heel, knuckle], geometry.palm_radius)
        });
        palm.chain(geometry.each_digit().flat_map(move |digit| {
            let points = digit.points(digit.rotations(&self.shape));
            let phalanx = move |place: usize| {
                capsule(
                    digit.finger.phalanges()[place],
                    [points[place], points[place + 1]],
                    digit.radii[place + 1],
                )
            };
            (0..3).filter(|&place| digit.lengths[place] > 0.0).map(phalanx)
        }))
    }

    /// Says where the game's physics has the palm of this hand while it is free. The hand is then shown
    /// there. With `None`, or a place that is not finite, nothing stops it.
    pub fn set_body(&mut self, world_from_palm: Option<Transform>) {
        self.physics.body = world_from_palm.and_then(Rigid::checked);
    }

    /// Where the hand's own body should be.
    pub fn target(&self) -> Transform {
        if self.holding.is_some() { self.world_from_palm } else { self.physics.wanted_palm }
            .transform()
    }

    /// The velocity to give the hand's own body for a physics step of `seconds`, as [`Prop::drive`](crate::Prop::drive) does.
    ///
    /// `None` while it holds something, or is further than the break distance from the player's. Then put
    /// the body at its [`target`](Self::target), and let it touch nothing.
    pub fn drive(&self, now: Velocity, seconds: f32) -> Option<Velocity> {
        let Strength { force, torque, .. } = self.physics.strength;
        let pull =
            Pull { world_from_target: self.physics.wanted_palm, grasp: Vec3::ZERO, force, torque };
        Some(pull.velocity(self.stopped_palm()?, HAND_MASS, Vec3::ZERO, now, seconds))
    }

    fn stopped_palm(&self) -> Option<Rigid> {
        let HandPhysics { body, wanted_palm, strength, .. } = &self.physics;
        body.filter(|body| {
            self.holding.is_none()
                && body.position.distance(wanted_palm.position) < strength.break_distance
        })
    }

    pub(crate) fn set_strength(&mut self, strength: Strength) {
        self.physics.strength = strength;
    }

    /// Moves the palm from where it is wanted by as much as the game's physics keeps it from there.
    pub(super) fn obey_physics(&mut self, seconds: f32) {
        let wanted = self.world_from_palm;
        self.physics.wanted_palm = wanted;
        let stopped = match &self.holding {
            Some(holding) => holding.actual_body.and_then(|actual| {
                // A prop that a ray pulls in does not drag the hand until it is near.
                let is_near =
                    (actual * holding.body_from_palm.position).distance(wanted.position) < NEAR;
                (is_near || self.physics.weight > 0.0)
                    .then(|| actual * holding.transform.world_from_body.inverse() * wanted)
            }),
            None => self.stopped_palm(),
        };
        let physics = &mut self.physics;
        if let Some(stopped) = stopped {
            physics.wanted_from_shown = wanted.inverse() * stopped;
        }
        smoothing::weight(&mut physics.weight, stopped.is_some().into(), seconds);
        if physics.weight > 0.0 {
            self.world_from_palm = wanted
                * Rigid::IDENTITY.blend_about(
                    physics.wanted_from_shown,
                    Vec3::ZERO,
                    physics.weight,
                );
        }
    }

    /// What this hand asks of the physical prop that it carries. `helper` is where a second hand holds it.
    pub(crate) fn pull(&self, helper: Option<Vec3>) -> Option<Pull> {
        let holding = self.holding.as_ref().filter(|holding| holding.actual_body.is_some())?;
        let grasp = holding.body_from_palm * holding.bound.pivot;
        let Strength { force, torque, .. } = self.physics.strength;
        let hands = if helper.is_some() { 2.0 } else { 1.0 };
        let lever = helper.map_or(0.0, |helper| helper.distance(grasp));
        Some(Pull {
            world_from_target: holding.transform.world_from_body,
            grasp,
            force: hands * force,
            torque: hands * torque + force * lever,
        })
    }

    /// How a prop in this hand would fly on from `origin`. A physical one that was held back flies
    /// as it really moved, and never faster than the player's hand.
    pub(crate) fn throw(&self, origin: Vec3) -> Velocity {
        // A prop that a ray is still pulling in is not swung on a lever of that length.
        let arm = (origin - self.world_from_palm.position).clamp_length_max(self.arm);
        let Some(actual) = &self.physics.swing else { return self.swing.velocity(arm) };
        let [players, actual] = [&self.swing, actual].map(|swing| swing.velocity(Vec3::ZERO));
        let slower = |players: [f32; 3], actual: [f32; 3]| {
            let [players, actual] = [players, actual].map(Vec3::from);
            let keeps_up = players.distance(actual) < KEEPING_UP * players.length();
            if keeps_up { players } else { actual.clamp_length_max(players.length()) }.into()
        };
        Velocity::new(
            slower(players.linear, actual.linear),
            slower(players.angular, actual.angular),
        )
        .at(arm.into())
    }
}
