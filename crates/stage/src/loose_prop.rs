//! A prop that nobody holds: it flies as it was thrown, and glides home.

use glam::{Quat, Vec3};
use gripwright_runtime::{Easing, Transition, Velocity, internal::Rigid};

const GLIDE_SECONDS: f32 = 0.55;
/// The longest flight before the glide. The two together are under a second.
const FLIGHT_SECONDS: f32 = 0.35;
/// A prop that is let go slower than the first of these metres a second is only put down, and one
/// faster than the second keeps its whole velocity.
const THROWN: [f32; 2] = [0.6, 1.8];
/// In seconds.
const BRAKING: f32 = 0.08;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);

#[derive(Clone, Copy, Debug)]
pub(crate) struct LooseProp {
    pub home: Rigid,
    /// The point of the prop that floats in its slot.
    pub handle: Vec3,
    /// A remote player let go of it, so it moves on the review's clock, which goes on while a take is paused.
    pub is_from_remote_player: bool,
    /// Where it set off, how fast its handle went and it turned then, and how many seconds ago.
    start: Rigid,
    linear: Vec3,
    angular: Vec3,
    seconds: f32,
}

impl LooseProp {
    pub fn new(home: Rigid, handle: Vec3) -> Self {
        Self {
            home,
            handle,
            is_from_remote_player: false,
            start: home,
            linear: Vec3::ZERO,
            angular: Vec3::ZERO,
            seconds: 0.0,
        }
    }

    pub fn launch(&mut self, start: Rigid, velocity: Velocity) {
        let angular = Vec3::from(velocity.angular);
        let linear = Vec3::from(velocity.linear) + angular.cross(start.rotation * self.handle);
        *self =
            Self { start, linear, angular, seconds: 0.0, is_from_remote_player: false, ..*self };
    }

    pub fn advance(&mut self, seconds: f32) {
        self.seconds = (self.seconds + seconds).min(FLIGHT_SECONDS + GLIDE_SECONDS);
    }

    pub fn world_from_prop(&self) -> Rigid {
        if self.seconds >= FLIGHT_SECONDS + GLIDE_SECONDS {
            return self.home;
        }
        let throw_weight =
            ((self.linear.length() - THROWN[0]) / (THROWN[1] - THROWN[0])).clamp(0.0, 1.0);
        let gliding = (self.seconds - throw_weight * FLIGHT_SECONDS).clamp(0.0, GLIDE_SECONDS);
        // The flight slows to a stop as the glide takes over.
        let time = self.seconds.min(throw_weight * FLIGHT_SECONDS)
            + BRAKING * (1.0 - (-gliding / BRAKING).exp());
        let handle =
            self.start * self.handle + (self.linear + GRAVITY * (throw_weight * time / 2.0)) * time;
        let weight = Transition::new(GLIDE_SECONDS, Easing::Smooth).weight(gliding);
        // Spin is wound back on top of a fixed way home, which therefore cannot flip.
        let spin = Quat::from_scaled_axis(self.angular * (time * (1.0 - weight)));
        let rotation = (spin * self.start.rotation.slerp(self.home.rotation, weight)).normalize();
        let handle = handle.with_y(handle.y.max(0.0)).lerp(self.home * self.handle, weight);
        Rigid::new(handle - rotation * self.handle, rotation)
    }
}
