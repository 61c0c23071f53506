//! A closed manifold mesh whose edges can be split, collapsed and flipped.

use glam::Vec3;

use super::Solid;

#[derive(Clone, Copy)]
pub struct Vertex {
    pub point: Vec3,
    pub normal: Vec3,
    /// The length that its edges should have.
    pub spacing: f32,
    /// Whether it lies on a line that the mesh must follow.
    pub pinned: bool,
}

pub struct Surface {
    pub vertices: Vec<Vertex>,
    /// For each vertex, the other two corners of each of its triangles, counter-clockwise.
    fans: Vec<Vec<[usize; 2]>>,
}

impl Surface {
    pub fn new(vertices: Vec<Vertex>, triangles: &[[usize; 3]]) -> Self {
        let mut surface = Self { fans: vec![Vec::new(); vertices.len()], vertices };
        for &triangle in triangles {
            surface.add(triangle);
        }
        surface
    }

    fn add(&mut self, [a, b, c]: [usize; 3]) {
        self.fans[a].push([b, c]);
        self.fans[b].push([c, a]);
        self.fans[c].push([a, b]);
    }

    fn remove(&mut self, [a, b, c]: [usize; 3]) {
        for (corner, next) in [(a, b), (b, c), (c, a)] {
            self.fans[corner].retain(|pair| pair[0] != next);
        }
    }

    /// The vertices that have not been collapsed away.
    pub fn live(&self) -> Vec<usize> {
        (0..self.fans.len()).filter(|&vertex| !self.fans[vertex].is_empty()).collect()
    }

    pub fn fan(&self, vertex: usize) -> &[[usize; 2]] {
        &self.fans[vertex]
    }

    pub fn neighbours(&self, vertex: usize) -> impl Iterator<Item = usize> {
        self.fans[vertex].iter().map(|pair| pair[0])
    }

    pub fn edges(&self) -> Vec<[usize; 2]> {
        (0..self.fans.len())
            .flat_map(|a| self.neighbours(a).filter(move |&b| a < b).map(move |b| [a, b]))
            .collect()
    }

    /// The corners to the left and right of an edge, if it still exists.
    pub fn wings(&self, [a, b]: [usize; 2]) -> Option<[usize; 2]> {
        let left =
            |from: usize, to| self.fans[from].iter().find(|pair| pair[0] == to).map(|pair| pair[1]);
        Some([left(a, b)?, left(b, a)?])
    }

    pub fn split(&mut self, [a, b]: [usize; 2], vertex: Vertex) {
        let Some([c, d]) = self.wings([a, b]) else { return };
        let middle = self.vertices.len();
        self.vertices.push(vertex);
        self.fans.push(Vec::new());
        self.remove([a, b, c]);
        self.remove([b, a, d]);
        for [from, to] in [[b, c], [c, a], [a, d], [d, b]] {
            self.add([middle, from, to]);
        }
    }

    /// Merges an edge's ends into `vertex`, unless that would pinch the surface or fold it over.
    pub fn collapse(&mut self, [a, b]: [usize; 2], vertex: Vertex) {
        let shared = self.neighbours(a).filter(|&n| self.neighbours(b).any(|m| m == n)).count();
        let mut kept = self.fans[a]
            .iter()
            .chain(&self.fans[b])
            .filter(|pair| !pair.contains(&a) && !pair.contains(&b));
        if shared != 2
            || !kept.all(|&[c, d]| faces_out([vertex, self.vertices[c], self.vertices[d]]))
        {
            return;
        }
        let fan = self.fans[b].clone();
        for &[c, d] in &fan {
            self.remove([b, c, d]);
        }
        fan.iter().filter(|pair| !pair.contains(&a)).for_each(|&[c, d]| self.add([a, c, d]));
        self.vertices[a] = vertex;
    }

    /// Joins an edge's wings instead of its ends, unless that would pinch or fold the surface.
    pub fn flip(&mut self, [a, b]: [usize; 2]) {
        let Some([c, d]) = self.wings([a, b]) else { return };
        let flipped = [[c, a, d], [d, b, c]];
        if self.wings([c, d]).is_none()
            && flipped.iter().all(|new| faces_out(new.map(|v| self.vertices[v])))
        {
            self.remove([a, b, c]);
            self.remove([b, a, d]);
            for triangle in flipped {
                self.add(triangle);
            }
        }
    }

    pub fn to_solid(&self) -> Solid {
        let live = self.live();
        let renumber = |vertex: usize| live.partition_point(|&other| other < vertex);
        let first_corner_of = |a: usize| self.fans[a].iter().filter(move |[b, c]| a < *b && a < *c);
        Solid {
            points: live.iter().map(|&vertex| self.vertices[vertex].point).collect(),
            triangles: live
                .iter()
                .flat_map(|&a| first_corner_of(a).map(move |&[b, c]| [a, b, c].map(renumber)))
                .collect(),
        }
    }
}

fn faces_out([a, b, c]: [Vertex; 3]) -> bool {
    let facing = (b.point - a.point).cross(c.point - a.point).normalize_or_zero();
    facing.dot((a.normal + b.normal + c.normal).normalize_or_zero()) > 0.3
}
