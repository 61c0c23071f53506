//! The wall of holds: copies of one fixed prop on a board behind its slot.

use glam::{Quat, Vec3};
use gripwright_authoring::PropModel;
use gripwright_locomotion::{
    Floor, Hit, Terrain,
    space::{Point, Vector, World},
};
use gripwright_runtime::internal::Rigid;

/// Where each copy is from the prop itself, in metres to the right and up. They zigzag within an
/// arm's reach of each other, and keep clear of the slots on the left.
const HOLDS: [[f32; 2]; 11] = [
    [0.42, 0.04],
    [0.2, 0.28],
    [-0.08, 0.52],
    [0.46, 0.56],
    [0.22, 0.8],
    [-0.06, 1.06],
    [0.44, 1.1],
    [0.18, 1.32],
    [-0.08, 1.58],
    [0.42, 1.6],
    [0.18, 1.84],
];
/// The board's left and right edges and its top, likewise.
const EDGES: [f32; 3] = [-0.24, 0.62, 2.05];
const THICKNESS: f32 = 0.03;
/// The longest prop that fits between those places, in metres. A longer one spreads them out.
const ROOM: f32 = 0.22;

#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// The prop's own place, with the climber towards its +Z.
    pub world_from_wall: Rigid,
    /// The board's corners in that space.
    pub min: Vec3,
    pub max: Vec3,
    spread: f32,
}

impl Wall {
    pub(crate) fn behind(home: Rigid, model: &PropModel, player_scale: f32) -> Self {
        let spread = (model.longest_side() / ROOM).max(player_scale);
        let [left, right, top] = EDGES.map(|edge| edge * spread);
        let centre = model.centre();
        Self {
            world_from_wall: home,
            min: Vec3::new(centre.x + left, -home.position.y, model.min.z - THICKNESS),
            max: Vec3::new(centre.x + right, centre.y + top, model.min.z),
            spread,
        }
    }

    /// Where each copy of the prop is.
    pub(crate) fn homes(self) -> impl Iterator<Item = Rigid> {
        HOLDS.into_iter().map(move |[x, y]| {
            self.world_from_wall * Rigid::new(Vec3::new(x, y, 0.0) * self.spread, Quat::IDENTITY)
        })
    }

    fn crossing(&self, line: [Vec3; 2]) -> Option<Vec3> {
        let [from, to] = line.map(|point| self.world_from_wall.inverse() * point);
        let share = (self.max.z - from.z) / (to.z - from.z);
        let at = from.lerp(to, share).with_z(self.max.z);
        let is_on =
            (0.0..=1.0).contains(&share) && at.cmpge(self.min).all() && at.cmple(self.max).all();
        is_on.then(|| self.world_from_wall * at)
    }
}

/// The stage's floor, and its wall. That stops a teleport, but nobody who walks.
pub(crate) struct StageTerrain<'a>(pub Option<&'a Wall>);

impl Terrain for StageTerrain<'_> {
    fn cast(&self, from: Point<World>, to: Point<World>) -> Option<Hit> {
        // A falling player slips past it.
        let wall = self.0.filter(|_| (to - from).level() != Vector::ZERO);
        let at = wall.and_then(|wall| wall.crossing([from, to].map(|end| end.to_array().into())));
        let on_wall = at.map(|at| Hit::new(Point::from_array(at.into()), (from - to).level()));
        on_wall.or_else(|| Floor::default().cast(from, to))
    }
}
