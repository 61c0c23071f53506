//! Walking with one stick, and turning or teleporting with the other.

use glam::Vec2;

use crate::{Displacement, Readings, Settings, TeleportArc, Terrain, place::Place, space::Vector};

/// The stick turns or aims beyond the first, and is back at rest within the second.
const PUSHED: f32 = 0.7;
const RESTING: f32 = 0.3;
/// A longer frame is a stall, and nobody meant to walk all through it. In seconds.
const LONGEST_STRIDE: f32 = 0.25;

/// Where the head faces.
pub(crate) fn walk(readings: &Readings, settings: &Settings, place: &Place) -> Displacement {
    let stick = readings.stick(readings.pointer.other()).unwrap_or_default();
    let effort = (stick.length().min(1.0) - settings.dead_zone) / (1.0 - settings.dead_zone);
    let seconds = readings.usable_seconds().min(LONGEST_STRIDE);
    let step =
        stick.normalize_or_zero() * effort.max(0.0) * settings.walk_speed * place.scale * seconds;
    let ahead = place.facing();
    Displacement::shift(ahead * step.y + ahead.cross(Vector::UP) * step.x)
}

/// What the pointing hand's stick is doing. One push does one thing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Push {
    #[default]
    Resting,
    /// With the sign of the stick's X.
    Turned(f32),
    Aiming,
    Cancelled,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pointer {
    push: Push,
    had_controls: bool,
    pub arc: Option<TeleportArc>,
}

impl Pointer {
    pub fn cancel(&mut self) {
        if self.push == Push::Aiming {
            self.spend();
        }
    }

    pub fn spend(&mut self) {
        self.push = Push::Cancelled;
        self.arc = None;
    }

    pub fn is_spent(&self) -> bool {
        matches!(self.push, Push::Turned(_) | Push::Cancelled)
    }

    /// Gives a snap turn or a teleport, in the frame in which there is one.
    pub fn follow(
        &mut self,
        readings: &Readings,
        settings: &Settings,
        place: &Place,
    ) -> Displacement {
        let has_controls = readings.inputs[readings.pointer as usize].controls.is_some();
        // A controller that drops out reports a stick at rest, which the player has not let go of.
        if std::mem::replace(&mut self.had_controls, has_controls) && !has_controls {
            self.cancel();
        }
        let Some(stick @ Vec2 { x, y }) = readings.stick(readings.pointer) else {
            return Displacement::default();
        };
        let is_sideways = x.abs() >= y.abs();
        match self.push {
            _ if stick.length() < RESTING => {
                self.push = Push::Resting;
                // The place that was shown, since a stick that springs back shakes the hand.
                let landing = self.arc.take().and_then(|arc| arc.landing());
                return landing.map(|at| Displacement::jump(at - place.base())).unwrap_or_default();
            }
            Push::Aiming if y < -RESTING || settings.teleport_range == 0.0 => self.cancel(),
            Push::Aiming | Push::Cancelled => {}
            _ if stick.length() < PUSHED => {}
            push if is_sideways && push != Push::Turned(x.signum()) => {
                self.push = Push::Turned(x.signum());
                return Displacement::turn(-x.signum() * settings.snap_degrees.to_radians());
            }
            Push::Resting if y > 0.0 && settings.teleport_range > 0.0 => self.push = Push::Aiming,
            Push::Resting | Push::Turned(_) => {}
        }
        Displacement::default()
    }

    /// Throws the arc, once the player is where this frame shows them.
    pub fn aim(
        &mut self,
        readings: &Readings,
        settings: &Settings,
        place: &Place,
        terrain: &dyn Terrain,
    ) {
        let input = &readings.inputs[readings.pointer as usize];
        let aim =
            input.world_from_aim.or(input.world_from_grip).filter(|_| self.push == Push::Aiming);
        self.arc =
            aim.and_then(|aim| TeleportArc::throw(aim, settings.teleport_range, place, terrain));
    }
}
