//! Finds the spot on a surface that suits a hand.
//!
//! A *spot* is the motion of prop space that takes the authored hand there.

mod coords;

use alloc::{vec, vec::Vec};
use core::f32::consts::{FRAC_PI_2, PI, TAU};

pub use coords::SurfaceCoords;
use glam::{Mat3, Quat, Vec2, Vec3, Vec3A};

use super::{Surface, SurfaceShape};
use crate::{
    Side,
    hold::Hold,
    rigid::{Rigid, arc},
};

/// A hand's rotation weighs as much as its position at this distance from an axis, in metres.
const LEVER: f32 = 0.05;
/// How many straight stretches stand for a curve between two of its points.
const STEPS: usize = 8;

/// A surface made ready for one hold.
#[derive(Clone, Debug, PartialEq)]
pub struct BoundSurface {
    /// The authored grasp's centre, and its palm's rotation.
    centre: Vec3,
    rotation: Quat,
    /// The point and the direction that the authored hand turns about.
    origin: Vec3,
    axis: Vec3,
    /// In radians, as is `swing`.
    turn: [f32; 2],
    /// Only a sphere has a swing, and it has no stretches.
    swing: f32,
    /// Each end is a frame on the path, with its Z along it.
    stretches: Vec<[Rigid; 2]>,
    /// Undoes the rotation of the frame at the authored hand.
    unturn: Quat,
}

impl BoundSurface {
    /// `hold` is of `side`.
    pub fn new(surface: &Surface, hold: &Hold, side: Side) -> Self {
        let centre = hold.centre(side);
        let palm = hold.prop_from_palm;
        let stretches = stretches(&surface.form);
        let (frame, swing) = match surface.form {
            SurfaceShape::Sphere { centre, swing } => {
                let pole = (palm.position - centre).normalize_or(palm.rotation * Vec3::Y);
                (Rigid::new(centre, arc(Vec3::Z, pole)), swing.to_radians())
            }
            _ => (nearest_frame(&stretches, Vec3::ZERO, centre), 0.0),
        };
        Self {
            centre,
            rotation: palm.rotation,
            origin: frame.position,
            axis: frame.rotation * Vec3::Z,
            turn: surface.turn.map(f32::to_radians),
            swing,
            stretches,
            unturn: frame.rotation.conjugate(),
        }
    }

    /// The point and the direction that the authored hand turns about.
    pub fn hinge(&self) -> (Vec3, Vec3) {
        (self.origin, self.axis)
    }

    /// The path as straight pieces.
    pub fn pieces(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.stretches.iter().map(|ends| ends.map(|end| end.position))
    }

    /// The centre and radius of a sphere round the grasp's centre at every spot.
    pub(crate) fn bounds(&self) -> (Vec3, f32) {
        let points = || self.pieces().flatten().chain([self.origin]);
        let middle =
            (points().fold(Vec3::MAX, Vec3::min) + points().fold(Vec3::MIN, Vec3::max)) / 2.0;
        let farthest = points().map(|point| point.distance(middle)).fold(0.0, f32::max);
        (middle, farthest + self.centre.distance(self.origin))
    }

    /// The spot nearest to a hand whose grasp has this centre and whose palm has this rotation.
    pub fn nearest(&self, centre: Vec3, rotation: Quat) -> Rigid {
        let (origin, carried) = self.carried(centre, rotation);
        if self.turn == [0.0; 2] {
            return self.spot(origin, carried);
        }
        let axis = carried * self.axis;
        let wanted = rotation * (carried * self.rotation).conjugate();
        let angle =
            best_turn(axis, wanted, [carried * (self.centre - self.origin), centre - origin]);
        self.spot(origin, Quat::from_axis_angle(axis, within(angle, self.turn)) * carried)
    }

    /// The spot nearest to a point, with no turn about the path.
    pub fn beside(&self, point: Vec3) -> Rigid {
        let frame = nearest_frame(&self.stretches, Vec3::ZERO, point);
        self.spot(frame.position, frame.rotation * self.unturn)
    }

    fn spot(&self, origin: Vec3, rotation: Quat) -> Rigid {
        let rotation = rotation.normalize();
        Rigid::new(origin - rotation * self.origin, rotation)
    }

    /// Where the hinge goes for a hand, and how it turns on the way there.
    fn carried(&self, centre: Vec3, rotation: Quat) -> (Vec3, Quat) {
        if self.stretches.is_empty() {
            return (self.origin, self.swung(centre, rotation));
        }
        let frame =
            nearest_frame(&self.stretches, self.unturn * (self.centre - self.origin), centre);
        (frame.position, frame.rotation * self.unturn)
    }

    /// On a small ball the palm's rotation says where the hand goes, and on a large one its position.
    fn swung(&self, centre: Vec3, rotation: Quat) -> Quat {
        let offset = self.centre - self.origin;
        let wanted = rotation * self.rotation.conjugate();
        let by_position = centre - self.origin - wanted * offset.reject_from_normalized(self.axis);
        let by_rotation = wanted * self.axis;
        let pole = (by_rotation * (LEVER * LEVER) + by_position * offset.dot(self.axis))
            .normalize_or(by_rotation);
        let (axis, angle) = arc(self.axis, pole).to_axis_angle();
        Quat::from_axis_angle(axis.normalize_or(Vec3::X), angle.min(self.swing))
    }
}

/// The angle about `axis` that comes nearest both to a rotation and to taking one vector to another.
fn best_turn(axis: Vec3, rotation: Quat, [from, to]: [Vec3; 2]) -> f32 {
    let twist = rotation.xyz().dot(axis);
    let w = rotation.w;
    let by_rotation = Vec2::new(w * w - twist * twist, 2.0 * w * twist) * (LEVER * LEVER);
    let by_position =
        Vec2::new(from.dot(to) - axis.dot(from) * axis.dot(to), axis.dot(from.cross(to)));
    (by_rotation + by_position).to_angle()
}

/// The angle in a range that is nearest, going either way round.
fn within(angle: f32, [least, limit]: [f32; 2]) -> f32 {
    let middle = (least + limit) / 2.0;
    let half = (limit - least) / 2.0;
    let off = angle - middle;
    let off = if off.abs() > PI { off - TAU.copysign(off) } else { off };
    middle + off.clamp(-half, half)
}

/// The frame on the path at which its point `offset` comes nearest to `goal`.
fn nearest_frame(stretches: &[[Rigid; 2]], offset: Vec3, goal: Vec3) -> Rigid {
    let mut best = (f32::INFINITY, &[Rigid::IDENTITY; 2], 0.0);
    let offset = Vec3A::from(offset);
    let goal = Vec3A::from(goal);
    let carried = |end: &Rigid| Vec3A::from(end.position) + end.rotation * offset;
    for ends in stretches {
        let from = carried(&ends[0]);
        let to = carried(&ends[1]);
        let along = to - from;
        let share = ((goal - from).dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0);
        let miss = goal.distance_squared(from + along * share);
        if miss < best.0 {
            best = (miss, ends, share);
        }
    }
    let (_, [from, to], share) = best;
    Rigid::new(from.position.lerp(to.position, share), from.rotation.lerp(to.rotation, share))
}

fn stretches(form: &SurfaceShape) -> Vec<[Rigid; 2]> {
    let straight = |ends: [Vec3; 2], along: Vec3| {
        vec![ends.map(|end| Rigid::new(end, arc(Vec3::Z, along.normalize_or(Vec3::Z))))]
    };
    match *form {
        SurfaceShape::Line(ends) => straight(ends, ends[1] - ends[0]),
        SurfaceShape::Axis { origin, direction } => straight([origin; 2], direction),
        SurfaceShape::Curve { ref points, closed } => curve(points, closed),
        SurfaceShape::Sphere { .. } => Vec::new(),
        SurfaceShape::Box { prop_from_box, size, margin } => {
            let along_y = Quat::from_mat3(&Mat3::from_cols(Vec3::X, Vec3::NEG_Z, Vec3::Y));
            let edge = |quarter: usize| {
                let [out, half] =
                    [size[quarter % 2], size[(quarter + 1) % 2]].map(|side| side / 2.0);
                let box_from_edge =
                    Rigid::new(Vec3::ZERO, Quat::from_rotation_z(FRAC_PI_2 * quarter as f32));
                [-1.0, 1.0].map(|sign| {
                    let end = Vec3::new(out, sign * (half - margin).max(0.0), 0.0);
                    let prop_from_box =
                        Rigid::new(prop_from_box.position, prop_from_box.rotation.normalize());
                    prop_from_box * box_from_edge * Rigid::new(end, along_y)
                })
            };
            (0..4).map(edge).collect()
        }
    }
}

/// Frames are carried along by shortest arcs, so that the hand does not roll about the curve.
fn curve(points: &[Vec3], closed: bool) -> Vec<[Rigid; 2]> {
    let count = points.len();
    let tangent = |index: usize| match (closed, index) {
        (false, 0) => points[1] - points[0],
        (false, _) if index == count - 1 => points[index] - points[index - 1],
        _ => (points[(index + 1) % count] - points[(index + count - 1) % count]) / 2.0,
    };
    let mut frame = Rigid::new(points[0], arc(Vec3::Z, tangent(0).normalize_or(Vec3::Z)));
    let mut stretches = Vec::new();
    for span in 0..if closed { count } else { count - 1 } {
        let next = (span + 1) % count;
        let chord = points[next] - points[span];
        let leaving = tangent(span);
        let arriving = tangent(next);
        let square = chord * 3.0 - leaving * 2.0 - arriving;
        let cube = leaving + arriving - chord * 2.0;
        for step in 1..=STEPS {
            let t = step as f32 / STEPS as f32;
            let before = frame.rotation * Vec3::Z;
            let along = (leaving + (square * 2.0 + cube * 3.0 * t) * t).normalize_or(before);
            let end = Rigid::new(
                points[span] + (leaving + (square + cube * t) * t) * t,
                (arc(before, along) * frame.rotation).normalize(),
            );
            stretches.push([core::mem::replace(&mut frame, end), end]);
        }
    }
    stretches
}
