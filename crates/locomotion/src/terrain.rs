//! What the game's world is asked.

use gripwright_runtime::internal::is_bounded;

use crate::space::{Point, Vector, World};

/// The cosine of the steepest slope that a teleport lands on, which is 45°.
const STEEPEST: f32 = 0.707;

/// What the player stands on and bumps into. A game answers from its physics.
pub trait Terrain {
    /// Where the straight line from `from` to `to` first meets a surface. Teleports and falls ask it.
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit>;

    /// How much of a frame's smooth movement the base can make. This is the place for a character
    /// controller; by default nothing is in the way. Holding back over half of a descent ends a fall.
    fn slide(&self, _base: Point<World>, shift: Vector<World>) -> Vector<World> {
        shift
    }
}

/// Where a line meets the terrain.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// On the surface.
    pub point: Point<World>,
    /// Whether a teleport may end here. Clear it for water, or where there is no headroom.
    pub can_land: bool,
}

impl Hit {
    /// A teleport may end on it if it slopes by no more than 45°.
    pub fn new(point: Point<World>, normal: Vector<World>) -> Self {
        Self { point, can_land: normal.normalized().is_some_and(|normal| normal.0.y >= STEEPEST) }
    }

    pub(crate) fn is_valid(&self) -> bool {
        is_bounded(self.point.0)
    }
}

/// A level floor without end, which is y = 0 by default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Floor {
    height: f32,
}

impl Floor {
    /// The floor y = `height`.
    pub const fn at(height: f32) -> Self {
        Self { height }
    }
}

impl Terrain for Floor {
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit> {
        let above = from.0.y - self.height;
        let below = self.height - to.0.y;
        (above >= 0.0 && below >= 0.0).then(|| {
            let point = from.0.lerp(to.0, above / (above + below).max(f32::MIN_POSITIVE));
            Hit::new(Point::of(point.with_y(self.height)), Vector::UP)
        })
    }
}
