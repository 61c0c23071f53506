//! A player's place in the world, and the frame that moves it.

use glam::Mat4;
use gripwright_runtime::{self as runtime, Side, internal::is_bounded};

use crate::{
    Displacement, Readings, Settings, TeleportArc, Terrain,
    climb::Climb,
    fall::Fall,
    place::Place,
    space::{Point, Tracking, Transform, Vector, World},
    sticks::{Pointer, walk},
    teleport::aim_for,
};

/// One player, whose play space starts at the world's origin.
///
/// Walking about the room moves the [`base`](Self::base) and leaves the [`origin`](Self::origin).
/// Every other way of moving displaces the base, and the origin follows. So a teleport puts the
/// feet on the mark, and a turn leaves the head in its place, wherever in the room the player stands.
#[derive(Clone, Debug)]
pub struct Player {
    pub(crate) settings: Settings,
    pub(crate) place: Place,
    pub(crate) climb: Climb,
    /// Where the props were in the world, while the hands have them in tracking space.
    pub(crate) world_from_props: Vec<Mat4>,
    pending: Displacement,
    pointer: Pointer,
    fall: Fall,
    velocity: Vector<World>,
}

impl Player {
    /// Settings outside their ranges are clamped.
    pub fn new(settings: Settings) -> Self {
        let settings = settings.clamped();
        Self {
            settings,
            place: Place { scale: settings.scale, ..Place::START },
            climb: Climb::default(),
            world_from_props: Vec::new(),
            pending: Displacement::default(),
            pointer: Pointer::default(),
            fall: Fall::default(),
            velocity: Vector::ZERO,
        }
    }

    /// As they were clamped.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Takes effect at once. With a new scale the player grows about the base, and so does a prop
    /// that they carry.
    pub fn set_settings(&mut self, settings: Settings) {
        self.settings = settings.clamped();
        self.place.set_scale(self.settings.scale);
    }

    /// Adds a way of moving to the next update. One that is not finite is left out.
    pub fn displace(&mut self, by: Displacement) {
        if (self.pending + by).is_valid() {
            self.pending += by;
        }
    }

    /// Puts the play space somewhere at once, as for a saved game: its origin, and its turn to the left
    /// in radians. It ends a fall, and no hold draws a climber back. Numbers that are not finite are
    /// left out. To send the player to a place, [`displace`](Self::displace) them by a
    /// [jump](Displacement::jump).
    pub fn set_play_space(&mut self, origin: Point<World>, yaw: f32) {
        if is_bounded(origin.0) && yaw.is_finite() {
            self.place.origin = origin;
            self.place.yaw = yaw;
            // The feet must not snap down to whatever is a step below.
            self.fall.is_airborne = true;
            self.fall.stop();
            self.climb.was_moved = true;
        }
    }

    /// Moves on by one frame: walks, turns, teleports and falls, and applies that with all that
    /// [`displace`](Self::displace) was given. It allocates nothing.
    ///
    /// Call this or [`update_with_hands`](Self::update_with_hands), once a frame.
    pub fn update(&mut self, readings: &Readings, terrain: &dyn Terrain) {
        self.climb = Climb::default();
        self.advance(readings, terrain);
    }

    /// Says whether the base jumped.
    pub(crate) fn advance(&mut self, readings: &Readings, terrain: &dyn Terrain) -> bool {
        let seconds = readings.usable_seconds();
        let settings = self.settings;
        let stood = self.place.base();
        let head = readings.head.and_then(Transform::from_pose);
        self.place.tracking_from_head = head.unwrap_or(self.place.tracking_from_head);
        let place = self.place;

        let mut total = std::mem::take(&mut self.pending);
        let pointed = self.pointer.follow(readings, &settings, &place);
        let has_jumped = (total + pointed).jump.is_some();
        if has_jumped {
            self.climb = Climb::default();
        }
        self.fall.begin(self.climb.is_hanging(), has_jumped);
        let sinks = settings.gravity > 0.0 && total.shift.0.y <= 0.0;
        // The part of the pull that makes a turn one about the hold.
        let swing = self.climb.pull(&place.displaced(Displacement::turn(total.turn))).shift
            - self.climb.pull(&place).shift;
        total += if self.fall.is_on_hands() {
            self.climb.pull(&place.displaced(total))
        } else {
            pointed + walk(readings, &settings, &place) + self.fall.pull(seconds, settings.gravity)
        };

        let start = place.base() + total.jump.unwrap_or_default();
        // Feet on the ground follow it for the player's own steps about the room too.
        let from = if has_jumped || self.fall.is_airborne { start } else { stood };
        let slid = Some(terrain.slide(start, total.shift)).filter(|slid| is_bounded(slid.0));
        self.fall.notice_slide(total.shift, slid.unwrap_or_default());
        total.shift = slid.unwrap_or_default();
        self.place = place.displaced(total);
        self.place.origin.0.y = self.fall.land(from, &self.place, sinks, terrain);
        if seconds > 1e-6 {
            let moved = total.shift - swing;
            self.velocity = if self.is_grounded() { moved.level() } else { moved } / seconds;
        }
        self.pointer.aim(readings, &settings, &self.place, terrain);
        has_jumped
    }

    /// The point under the head, at the height of the feet. Until an update has had a head, it is the
    /// origin.
    pub fn base(&self) -> Point<World> {
        self.place.base()
    }

    /// Where the play space's origin is.
    pub fn origin(&self) -> Point<World> {
        self.place.origin
    }

    /// How far the play space is turned to the left, in radians.
    pub fn yaw(&self) -> f32 {
        self.place.yaw
    }

    /// Where to put the camera rig. It holds the player's scale.
    pub fn world_from_tracking(&self) -> Transform<World, Tracking> {
        self.place.world_from_tracking()
    }

    /// The way that the head faces: level, and of length 1.
    pub fn facing(&self) -> Vector<World> {
        self.place.facing()
    }

    /// How fast the play space last moved, in metres a second. Jumps and turns do not count.
    pub fn velocity(&self) -> Vector<World> {
        self.velocity
    }

    /// Whether the feet are on the terrain.
    pub fn is_grounded(&self) -> bool {
        !self.fall.is_airborne
    }

    /// Whether a hand is on a hold.
    pub fn is_climbing(&self, side: Side) -> bool {
        self.climb.holds(side)
    }

    /// The teleport that is being aimed.
    pub fn arc(&self) -> Option<&TeleportArc> {
        self.pointer.arc.as_ref()
    }

    /// Drops the teleport that is being aimed. Call it when a menu takes the sticks over, which would
    /// otherwise count as letting go.
    pub fn cancel_teleport(&mut self) {
        self.pointer.cancel();
    }

    /// The aim pose at `from` whose arc passes through `target`, or goes as far towards it as it can.
    /// It lets a mouse or a gaze choose a teleport.
    pub fn aim_for(&self, from: Point<Tracking>, target: Point<World>) -> runtime::Transform {
        aim_for(from, self.world_from_tracking().inverse() * target, self.settings.teleport_range)
    }
}

/// Whether the pointing stick is still pushed after a turn, or after a teleport was called off.
pub fn is_push_spent(player: &Player) -> bool {
    player.pointer.is_spent()
}

/// The pointing stick does nothing more until it has been back at rest.
pub fn spend_push(player: &mut Player) {
    player.pointer.spend();
}
