//! Standing on the terrain, and falling to it.

use crate::{
    Displacement, Hit, Terrain,
    place::Place,
    space::{Point, Vector, World},
};

/// The highest step that the feet follow up or down, in the player's metres.
const STEP: f32 = 0.35;
/// A longer way is followed in strides of so many of those metres, or it would lead into a slope.
const STRIDE: f32 = 0.25;
const MAX_STRIDES: f32 = 64.0;
/// Feet within this of the ground are only a rounding error off it.
const SOLE: f32 = 0.001;
/// In metres a second.
const FASTEST: f32 = 55.0;

/// What carries the player in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Bearing {
    #[default]
    Feet,
    Hold,
    /// The last hand opens. The other may yet close in the same frame, so the body waits.
    Opening,
    /// The frame after that.
    LetGo,
    Jump,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fall {
    /// Downwards, in metres a second.
    speed: f32,
    pub is_airborne: bool,
    bearing: Bearing,
}

impl Fall {
    /// Starts a frame.
    pub fn begin(&mut self, is_hanging: bool, has_jumped: bool) {
        self.bearing = match self.bearing {
            _ if has_jumped => Bearing::Jump,
            _ if is_hanging => Bearing::Hold,
            Bearing::Hold => Bearing::Opening,
            Bearing::Opening => Bearing::LetGo,
            Bearing::LetGo | Bearing::Jump | Bearing::Feet => Bearing::Feet,
        };
        if has_jumped || is_hanging {
            self.stop();
        }
    }

    pub fn is_on_hands(&self) -> bool {
        matches!(self.bearing, Bearing::Hold | Bearing::Opening)
    }

    /// What gravity adds in one frame.
    pub fn pull(&mut self, seconds: f32, gravity: f32) -> Displacement {
        // Feet on the ground have no speed yet, so gravity does not hold back a lift-off.
        if !self.is_airborne || self.bearing == Bearing::Jump {
            return Displacement::default();
        }
        let before = if gravity > 0.0 { self.speed } else { 0.0 };
        self.speed = (before + gravity * seconds).min(FASTEST);
        Displacement::shift(-Vector::UP * before.midpoint(self.speed) * seconds)
    }

    pub fn stop(&mut self) {
        self.speed = 0.0;
    }

    /// A character controller ends a fall a little above the ground, where no cast would find that.
    pub fn notice_slide(&mut self, wanted: Vector<World>, slid: Vector<World>) {
        if wanted.0.y < 0.0 && slid.0.y > wanted.0.y / 2.0 {
            self.speed = 0.0;
            self.is_airborne = false;
        }
    }

    /// How far above and below the feet the terrain takes them, in the world's metres.
    fn reach(&self, place: &Place, sinks: bool) -> [f32; 2] {
        let step = STEP * place.scale;
        let sole = SOLE * place.scale;
        let down = if sinks && !self.is_airborne { step } else { 0.0 };
        match self.bearing {
            Bearing::Feet => [step, down],
            // Feet that dangle are not snatched up by a ledge that they pass.
            Bearing::Hold | Bearing::Opening => [if self.is_airborne { sole } else { step }, 0.0],
            // Somebody who lets go with their head over a ledge has climbed onto it.
            Bearing::LetGo => [place.height().max(step), down],
            Bearing::Jump => [step, if sinks { sole } else { 0.0 }],
        }
    }

    /// The height that the terrain gives a base that has come `from` there to `place`. `sinks` says
    /// whether feet that were on the ground stay on it, down a slope or a stair.
    pub fn land(
        &mut self,
        from: Point<World>,
        place: &Place,
        sinks: bool,
        terrain: &dyn Terrain,
    ) -> f32 {
        let [up, down] = self.reach(place, sinks);
        let end = place.base();
        let strides = ((end - from).level().length() / (STRIDE * place.scale)).ceil();
        let strides = strides.clamp(1.0, MAX_STRIDES);
        let stride = (end - from) / strides;
        let mut height = from.0.y;
        for left in (0..strides as u8).rev() {
            let at = |y| Point::of((end - stride * f32::from(left)).0.with_y(y));
            let top = height + stride.0.y.max(0.0) + up;
            height += stride.0.y;
            let hit = terrain.cast(at(top), at(height - down)).filter(Hit::is_valid);
            self.is_airborne = hit.is_none();
            if let Some(hit) = hit {
                height = hit.point.0.y;
                self.speed = 0.0;
            }
        }
        height
    }
}
