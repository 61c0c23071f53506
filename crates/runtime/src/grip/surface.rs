//! Where else than at its authored place a grip may be taken.

use alloc::vec::Vec;

use glam::{Quat, Vec2, Vec3};

use crate::rigid::{Rigid, is_bounded};

/// How many points a curve can have.
pub const MAX_POINTS: usize = 32;

/// A surface's geometry, in prop space. The hand keeps the offset from it that it was authored with.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum SurfaceShape {
    /// The hand slides between two ends.
    Line([Vec3; 2]),
    /// It slides along a Catmull–Rom curve through the points, and bends with it.
    Curve { points: Vec<Vec3>, closed: bool },
    /// It only turns. The direction is one unit long.
    Axis { origin: Vec3, direction: Vec3 },
    /// It swings about the centre, up to so many degrees from where it was authored.
    Sphere { centre: Vec3, swing: f32 },
    /// It takes any of the four edges of a rectangle in the box's XY plane, but for `margin` metres
    /// at each corner.
    Box { prop_from_box: Rigid, size: Vec2, margin: f32 },
}

/// The places at which one side of a grip may sit.
#[derive(Clone, Debug, PartialEq)]
pub struct Surface {
    /// Its geometry.
    pub form: SurfaceShape,
    /// The least and the most degrees that the hand turns, anticlockwise, about the line, curve, axis
    /// or edge, or about the sphere's radius through the palm. They lie on either side of zero.
    pub turn: [f32; 2],
    /// Whether a hand on a fixed prop, or a second hand, keeps moving over the surface while it holds.
    pub slides: bool,
}

impl SurfaceShape {
    /// The name that libraries and the JSON export use.
    pub const fn name(&self) -> &'static str {
        match self {
            Self::Line(_) => "line",
            Self::Curve { .. } => "curve",
            Self::Axis { .. } => "axis",
            Self::Sphere { .. } => "sphere",
            Self::Box { .. } => "box",
        }
    }

    /// The points that place the form.
    pub fn points_mut(&mut self) -> &mut [Vec3] {
        match self {
            Self::Line(ends) => ends,
            Self::Curve { points, .. } => points,
            Self::Axis { origin: point, .. }
            | Self::Sphere { centre: point, .. }
            | Self::Box { prop_from_box: Rigid { position: point, .. }, .. } => {
                core::slice::from_mut(point)
            }
        }
    }

    fn is_valid(&self) -> bool {
        match self {
            Self::Line(ends) => ends.iter().copied().all(is_bounded),
            Self::Curve { points, .. } => {
                (2..=MAX_POINTS).contains(&points.len()) && points.iter().copied().all(is_bounded)
            }
            Self::Axis { origin, direction } => {
                is_bounded(*origin) && (direction.length() - 1.0).abs() < 1e-3
            }
            Self::Sphere { centre, swing } => is_bounded(*centre) && (0.0..=180.0).contains(swing),
            Self::Box { prop_from_box, size, margin } => {
                let lengths = size.extend(*margin);
                is_bounded(prop_from_box.position)
                    && (prop_from_box.rotation.length() - 1.0).abs() < 1e-3
                    && is_bounded(lengths)
                    && lengths.min_element() >= 0.0
            }
        }
    }
}

impl Surface {
    /// Whether every number is within its range.
    pub fn is_valid(&self) -> bool {
        let [least, max] = self.turn;
        (-180.0..=0.0).contains(&least) && (0.0..=180.0).contains(&max) && self.form.is_valid()
    }

    /// The other hand's surface: this one reflected in the plane `normal · p = offset`.
    #[must_use]
    pub fn mirrored(&self, normal: Vec3, offset: f32) -> Self {
        let mut form = self.form.clone();
        for point in form.points_mut() {
            *point -= normal * 2.0 * (normal.dot(*point) - offset);
        }
        match &mut form {
            SurfaceShape::Axis { direction, .. } => *direction = direction.reflect(normal),
            // Reflecting its Z as well leaves a rotation, with the same edges in the same order.
            SurfaceShape::Box { prop_from_box: Rigid { rotation, .. }, .. } => {
                *rotation = Quat::from_vec4(normal.extend(0.0))
                    * *rotation
                    * Quat::from_xyzw(0.0, 0.0, -1.0, 0.0)
            }
            _ => {}
        }
        Self { form, turn: [0.0 - self.turn[1], 0.0 - self.turn[0]], ..*self }
    }

    /// The surface on a prop that is `ratio` times as large.
    #[must_use]
    pub fn resized(&self, ratio: f32) -> Self {
        let mut form = self.form.clone();
        for point in form.points_mut().iter_mut() {
            *point *= ratio;
        }
        if let SurfaceShape::Box { size, .. } = &mut form {
            *size *= ratio;
        }
        Self { form, ..*self }
    }
}
