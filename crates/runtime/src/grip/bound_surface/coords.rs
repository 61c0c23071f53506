//! A spot in as few numbers as its surface needs, for sending.

use glam::{Quat, Vec3};

use super::BoundSurface;
use crate::{rigid::Rigid, smoothing};

/// An angle is given as the way that it moves a point so many metres from its axis.
const ARM: f32 = 0.1;

/// A spot on a [`BoundSurface`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SurfaceCoords {
    /// Which straight piece of the path.
    pub piece: usize,
    /// In metres: the way along the piece, the turn about it, and 0. On a sphere, the rotation.
    pub way: Vec3,
}

impl BoundSurface {
    /// The mark of the spot on the surface that is nearest to `spot`.
    pub(crate) fn mark(&self, spot: Rigid) -> SurfaceCoords {
        let origin = spot * self.origin;
        let on_piece = |(piece, [from, to]): (usize, &[Rigid; 2])| {
            let along = (to.position - from.position).normalize_or_zero();
            let mut mark =
                SurfaceCoords { piece, way: Vec3::X * (origin - from.position).dot(along) };
            let left = self.marked(mark).rotation.conjugate() * spot.rotation;
            let twist = left.xyz().dot(self.axis) * left.w.signum();
            mark.way.y = 2.0 * libm::atan2f(twist, left.w.abs()) * ARM;
            let found = self.marked(mark);
            let turn = smoothing::angle(found.rotation.conjugate() * spot.rotation);
            ((found * self.origin).distance(origin) + turn * ARM, mark)
        };
        let best =
            self.stretches.iter().enumerate().map(on_piece).min_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or_else(
            || SurfaceCoords { piece: 0, way: spot.rotation.to_scaled_axis() * ARM },
            |best| best.1,
        )
    }

    pub(crate) fn marked(&self, SurfaceCoords { piece, way }: SurfaceCoords) -> Rigid {
        let (origin, rotation) = match self.stretches.get(piece) {
            Some([from, to]) => {
                let share = smoothing::unit(way.x / from.position.distance(to.position));
                let carried = from.rotation.lerp(to.rotation, share) * self.unturn;
                let turn = Quat::from_axis_angle(self.axis.normalize(), way.y / ARM);
                (from.position.lerp(to.position, share), (carried * turn).normalize())
            }
            None => (self.origin, Quat::from_scaled_axis(way / ARM).normalize()),
        };
        self.spot(origin, rotation)
    }
}
