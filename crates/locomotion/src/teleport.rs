//! The arc that chooses where a teleport ends.

use glam::{Quat, Vec3};
use gripwright_runtime::{self as runtime, internal::Rigid};

use crate::{
    Hit, Terrain,
    place::Place,
    space::{Point, Tracking, Vector, World},
};

const SEGMENTS: usize = 48;

/// The path of a teleport that is being aimed.
#[derive(Clone, Debug, PartialEq)]
pub struct TeleportArc {
    points: [Point<World>; SEGMENTS + 1],
    count: usize,
    can_land: bool,
}

/// The square of the speed over gravity, for a throw from `height` whose longest flight is `range`.
fn vigour(range: f32, height: f32) -> f32 {
    let height = height.max(0.0);
    (range * range / (height.hypot(range) + height)).max(1e-6)
}

impl TeleportArc {
    /// Along the −Z of a pose in tracking space. `None` if that is not usable.
    pub(crate) fn throw(
        aim: runtime::Transform,
        range: f32,
        place: &Place,
        terrain: &dyn Terrain,
    ) -> Option<Self> {
        let aim = Rigid::checked(aim)?;
        let from = Point::<Tracking>::of(aim.position);
        let along = aim.rotation * Vec3::NEG_Z;
        let vigour = vigour(range, aim.position.y);
        // It ends as far below the feet as it can go ahead.
        let rise = along.y * vigour;
        let drop = aim.position.y.max(0.0) + range;
        let length = rise + (rise * rise + 2.0 * vigour * drop).sqrt();
        let world_from_tracking = place.world_from_tracking();
        let points = std::array::from_fn(|index| {
            let gone = length * index as f32 / SEGMENTS as f32;
            let sag = Vector::UP * (gone * gone / (2.0 * vigour));
            world_from_tracking * (from + Vector::of(along) * gone - sag)
        });
        let mut arc = Self { points, count: points.len(), can_land: false };
        let hit = |end: usize| {
            Some((end, terrain.cast(points[end - 1], points[end]).filter(Hit::is_valid)?))
        };
        if let Some((end, hit)) = (1..points.len()).find_map(hit) {
            arc.points[end] = hit.point;
            arc.count = end + 1;
            arc.can_land = hit.can_land;
        }
        Some(arc)
    }

    /// A line to draw, from the hand to what the arc meets or to where it gives out.
    pub fn points(&self) -> &[Point<World>] {
        &self.points[..self.count]
    }

    /// Where the base goes if the stick is let go now. `None` if the player would stay.
    pub fn landing(&self) -> Option<Point<World>> {
        self.can_land.then(|| self.points[self.count - 1])
    }
}

/// The aim pose at `from` whose arc is the flattest through `target`, or else the longest towards it.
pub(crate) fn aim_for(
    from: Point<Tracking>,
    target: Point<Tracking>,
    range: f32,
) -> runtime::Transform {
    let way = (target - from).0;
    let vigour = vigour(range, from.0.y);
    let ahead = way.with_y(0.0).length();
    let spare = vigour * vigour - ahead * ahead - 2.0 * vigour * way.y;
    let pitch =
        if spare >= 0.0 { (vigour - spare.sqrt()).atan2(ahead) } else { vigour.atan2(range) };
    let rotation = Quat::from_rotation_y((-way.x).atan2(-way.z)) * Quat::from_rotation_x(pitch);
    Rigid::new(from.0, rotation).transform()
}
