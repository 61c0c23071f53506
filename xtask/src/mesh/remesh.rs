//! Covers a distance field's surface with evenly shaped triangles.
//!
//! A decimator would leave slivers along the fingers, which look fine until they bend.

use glam::Vec3;

use super::Solid;
use super::contour::contour;
use super::surface::{Surface, Vertex};
use crate::math::{gradient, mix};

/// The grid of the first mesh, in millimetres. Narrower gaps may be bridged.
const CELL: f32 = 1.8;
/// How far an edge may cut under a curved surface, in millimetres.
const SAG: f32 = 0.13;
/// The shortest edge that curvature can ask for, in millimetres.
const FINEST: f32 = 1.3;
/// How much longer edges may get for each millimetre travelled.
const GRADING: f32 = 0.35;

pub struct Remesher<'a> {
    field: &'a dyn Fn(Vec3) -> f32,
    surface: Surface,
}

impl<'a> Remesher<'a> {
    /// Meshes the surface inside `bounds`, with edges of about `spacing`, or shorter in tight curves.
    pub fn new(
        field: &'a dyn Fn(Vec3) -> f32,
        bounds: [Vec3; 2],
        spacing: impl Fn(Vec3) -> f32,
    ) -> Self {
        let rough = contour(field, bounds, CELL);
        let vertices = rough.points.iter().map(|&point| {
            let normal = gradient(field, point, 0.3).normalize_or_zero();
            Vertex { point, normal, spacing: FINEST, pinned: false }
        });
        let mut remesher =
            Self { field, surface: Surface::new(vertices.collect(), &rough.triangles) };
        for _ in 0..14 {
            remesher.collapse_short_edges();
            remesher.split_long_edges();
            remesher.even_out_valences();
            remesher.relax();
            remesher.choose_spacing(&spacing);
        }
        for _ in 0..4 {
            remesher.even_out_valences();
            remesher.relax();
        }
        remesher
    }

    /// Lays edges along the line where `offset`, a signed distance, is zero.
    pub fn follow(&mut self, offset: impl Fn(Vec3) -> Option<f32>) {
        // Sliding the vertices that are nearly on the line first leaves no slivers beside it.
        for sliding in [true, false] {
            for [a, b] in self.surface.edges() {
                let ends = [a, b].map(|end| self.surface.vertices[end]);
                let [Some(from), Some(to)] = ends.map(|end| offset(end.point)) else { continue };
                if from * to > 0.0 || from.abs().min(to.abs()) < 0.01 {
                    continue;
                }
                let t = from / (from - to);
                let mut crossing = Vertex { pinned: true, ..self.between([a, b], t) };
                for _ in 0..3 {
                    let slope = gradient(|p| offset(p).unwrap_or(0.0), crossing.point, 0.05)
                        .reject_from(crossing.normal);
                    let step = slope * offset(crossing.point).unwrap_or(0.0)
                        / slope.length_squared().max(0.1);
                    crossing = self.settle(Vertex { point: crossing.point - step, ..crossing });
                }
                let nearer = if t < 0.5 { a } else { b };
                if !sliding {
                    self.surface.split([a, b], crossing);
                } else if t.min(1.0 - t) < 0.38 && !self.surface.vertices[nearer].pinned {
                    self.surface.vertices[nearer] = crossing;
                }
            }
        }
    }

    pub fn finish(mut self) -> Solid {
        for _ in 0..3 {
            self.even_out_valences();
            self.relax();
        }
        self.surface.to_solid()
    }

    /// An edge's length as a share of what it should be.
    fn stretch(&self, edge: [usize; 2]) -> f32 {
        let [a, b] = edge.map(|end| self.surface.vertices[end]);
        2.0 * a.point.distance(b.point) / (a.spacing + b.spacing)
    }

    fn between(&self, edge: [usize; 2], t: f32) -> Vertex {
        let [a, b] = edge.map(|end| self.surface.vertices[end]);
        Vertex {
            point: a.point + (b.point - a.point) * t,
            normal: (a.normal + (b.normal - a.normal) * t).normalize_or(a.normal),
            spacing: mix(a.spacing, b.spacing, t),
            pinned: false,
        }
    }

    /// One Newton step onto the surface.
    fn settle(&self, vertex: Vertex) -> Vertex {
        let slope = gradient(self.field, vertex.point, 0.2);
        let step = slope * (self.field)(vertex.point) / slope.length_squared().max(0.05);
        Vertex {
            point: vertex.point - step.clamp_length_max(1.0),
            normal: slope.normalize_or(vertex.normal),
            ..vertex
        }
    }

    fn collapse_short_edges(&mut self) {
        for edge in self.surface.edges() {
            if self.surface.wings(edge).is_some() && self.stretch(edge) < 0.72 {
                self.surface.collapse(edge, self.between(edge, 0.5));
            }
        }
    }

    fn split_long_edges(&mut self) {
        for edge in self.surface.edges() {
            if self.stretch(edge) > 1.42 {
                self.surface.split(edge, self.between(edge, 0.5));
            }
        }
    }

    /// Flips edges towards six triangles a vertex.
    fn even_out_valences(&mut self) {
        for [a, b] in self.surface.edges() {
            let Some([c, d]) = self.surface.wings([a, b]) else { continue };
            let valence = |vertex| self.surface.fan(vertex).len();
            let pinned =
                |pair: [usize; 2]| pair.iter().all(|&vertex| self.surface.vertices[vertex].pinned);
            if valence(a) + valence(b) > valence(c) + valence(d) + 2
                && !pinned([a, b])
                && !pinned([c, d])
            {
                self.surface.flip([a, b]);
            }
        }
    }

    /// Slides each vertex towards the middle of its triangles.
    fn relax(&mut self) {
        for index in self.surface.live() {
            let vertex = self.surface.vertices[index];
            let mut pull = Vec3::ZERO;
            let mut total = 1e-9;
            for pair in self.surface.fan(index) {
                let [b, c] = pair.map(|corner| self.surface.vertices[corner]);
                let u = b.point - vertex.point;
                let v = c.point - vertex.point;
                let spacing = vertex.spacing + b.spacing + c.spacing;
                let weight = u.cross(v).length() / (spacing * spacing);
                pull += (u + v) * (weight / 3.0);
                total += weight;
            }
            if !vertex.pinned {
                let point = vertex.point + (pull / total).reject_from_normalized(vertex.normal);
                self.surface.vertices[index] = self.settle(Vertex { point, ..vertex });
            }
        }
    }

    fn choose_spacing(&mut self, wanted: impl Fn(Vec3) -> f32) {
        let live = self.surface.live();
        for &index in &live {
            let vertex = self.surface.vertices[index];
            let others = self.surface.neighbours(index).map(|other| self.surface.vertices[other]);
            let bends = others.map(|other| {
                other.normal.distance(vertex.normal) / other.point.distance(vertex.point)
            });
            let curved = (8.0 * SAG / bends.fold(1e-3, f32::max)).sqrt();
            self.surface.vertices[index].spacing = curved.max(FINEST).min(wanted(vertex.point));
        }
        for &index in live.iter().chain(live.iter().rev()) {
            let vertex = self.surface.vertices[index];
            let others = self.surface.neighbours(index).map(|other| self.surface.vertices[other]);
            let limits =
                others.map(|other| other.spacing + GRADING * other.point.distance(vertex.point));
            self.surface.vertices[index].spacing = limits.fold(vertex.spacing, f32::min);
        }
    }
}
