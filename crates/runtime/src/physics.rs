//! What hands ask of a body that the game's physics moves.

use glam::{Quat, Vec3};

use crate::{Velocity, rigid::Rigid, smoothing};

/// No body is sped up faster than this, however light: in m/s² and rad/s².
const MAX_ACCELERATION: (f32, f32) = (160.0, 900.0);

/// In m/s and rad/s.
const MAX_SPEED: (f32, f32) = (20.0, 50.0);
/// The share of its acceleration that a body is expected to brake with. The rest is for gravity.
const BRAKING: f32 = 0.6;

/// A body is held back as its grasp gets from the first to the second of these metres from the hand's.
const HELD_BACK: [f32; 2] = [0.02, 0.08];

/// How heavy a prop is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mass {
    /// More than zero.
    pub kilograms: f32,
    /// The centre of mass, in prop space.
    pub centre: [f32; 3],
    /// The radius of gyration about that centre, in metres.
    pub radius: f32,
}

impl Default for Mass {
    /// Half a kilogram at the origin.
    fn default() -> Self {
        Self { kilograms: 0.5, centre: [0.0; 3], radius: 0.1 }
    }
}

impl Mass {
    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        (1e-6..=1e9).contains(&self.kilograms)
            && (0.0..=1e9).contains(&self.radius)
            && crate::rigid::is_bounded(self.centre.into())
    }
}

/// How hard each of a player's hands can pull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Strength {
    /// In newtons. The default of 250 lifts 25 kg.
    pub force: f32,
    /// In newton metres, at the wrist. The default is 30.
    pub torque: f32,
    /// A hand lets go when its grasp is this many metres from the player's. The default is 0.5.
    pub break_distance: f32,
}

impl Default for Strength {
    fn default() -> Self {
        Self { force: 250.0, torque: 30.0, break_distance: 0.5 }
    }
}

impl Strength {
    /// The default stands in for a number that is not positive.
    pub(crate) fn checked(self) -> Self {
        let usual = Self::default();
        let positive = |value: f32, usual: f32| if value > 0.0 { value.min(1e9) } else { usual };
        Self {
            force: positive(self.force, usual.force),
            torque: positive(self.torque, usual.torque),
            break_distance: positive(self.break_distance, usual.break_distance),
        }
    }
}

/// A body's way to where hands want it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub world_from_target: Rigid,
    /// Where the leading hand holds it, in the body's frame.
    pub grasp: Vec3,
    pub force: f32,
    pub torque: f32,
}

impl Pull {
    /// The velocity for a body to have in the next step. `centre` is its centre of mass in its own frame.
    pub fn velocity(
        &self,
        world_from_body: Rigid,
        mass: Mass,
        centre: Vec3,
        now: Velocity,
        seconds: f32,
    ) -> Velocity {
        let usable = |vector: [f32; 3]| {
            Some(Vec3::from(vector)).filter(|vector| vector.is_finite()).unwrap_or_default()
        };
        let [linear, angular] = [now.linear, now.angular].map(usable);
        let seconds = if seconds > 1e-6 {
            seconds.min(1.0)
        } else {
            return Velocity::new(linear.into(), angular.into());
        };
        let inertia =
            mass.kilograms * (centre.distance_squared(self.grasp) + mass.radius * mass.radius);
        let way = |point: Vec3| self.world_from_target * point - world_from_body * point;
        // A turn about the grasp takes a force too, which would buckle a sword whose point is on a wall. So a body
        // that is held back is pulled by its centre of mass.
        let held_back = ((way(self.grasp).length() - HELD_BACK[0]) / (HELD_BACK[1] - HELD_BACK[0]))
            .clamp(0.0, 1.0);
        let point = self.grasp.lerp(centre, held_back);
        let arm = world_from_body.rotation * point;

        let turn =
            rotation_vector(self.world_from_target.rotation * world_from_body.rotation.conjugate());
        let limits = [(self.torque / inertia).min(MAX_ACCELERATION.1), MAX_SPEED.1];

        let spin = approach(angular, turn, limits, seconds);

        let most = MAX_ACCELERATION.0 * (1.0 - held_back / 2.0);
        let limits = [(self.force / mass.kilograms).min(most), MAX_SPEED.0];
        let at_point = approach(linear + angular.cross(arm), way(point), limits, seconds);
        Velocity::new((at_point - spin.cross(arm)).into(), spin.into())
    }
}

/// The velocity that covers `way` soonest and can still stop there, within an acceleration and a speed.
fn approach(velocity: Vec3, way: Vec3, [acceleration, speed]: [f32; 2], seconds: f32) -> Vec3 {
    let can_stop = libm::sqrtf(2.0 * BRAKING * acceleration * way.length());
    let wanted = (way / seconds).clamp_length_max(can_stop.min(speed));
    // Motion across the way is stopped first, or a prop that is pressed to a wall would wobble.
    let most = acceleration * seconds;
    let across = -velocity.reject_from_normalized(way.normalize_or_zero());
    let along = (wanted - velocity - across).clamp_length_max(most);
    velocity + (across + along).clamp_length_max(most)
}

/// The axis times the angle, the short way.
pub(crate) fn rotation_vector(rotation: Quat) -> Vec3 {
    rotation.xyz().normalize_or_zero() * smoothing::angle(rotation).copysign(rotation.w)
}
