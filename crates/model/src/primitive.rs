//! Rearranges and completes a primitive's vertices.

use glam::{Vec3, Vec4};

use crate::{FileVertex, Primitive};

impl Primitive {
    /// Each joint that moves a vertex of a skinned primitive, with its weight.
    pub fn influences(&self, vertex: usize) -> impl Iterator<Item = (u16, f32)> {
        let strongest = self.joints[vertex].into_iter().zip(self.weights[vertex]);
        let further = self.further_influences.get(vertex).into_iter().flatten().copied();
        strongest.chain(further).filter(|&(_, weight)| weight > 0.0)
    }

    /// Gives the next vertex its joints and weights, in any order and of any sum.
    pub(crate) fn push_influences(&mut self, influences: &mut Vec<(u16, f32)>) {
        normalize_influences(influences);
        let slot = |index: usize| influences.get(index).copied().unwrap_or_default();
        let further = influences.get(4..).unwrap_or_default();
        if !further.is_empty() || !self.further_influences.is_empty() {
            self.further_influences.resize(self.joints.len(), Vec::new());
            self.further_influences.push(further.into());
        }
        self.joints.push([0, 1, 2, 3].map(|index| slot(index).0));
        self.weights.push([0, 1, 2, 3].map(|index| slot(index).1));
    }

    /// The triangles that pass, and only the vertices that they use, in the same order.
    pub(crate) fn keeping(&self, keep: impl Fn(&[u32; 3]) -> bool) -> Self {
        let triangles: Vec<[u32; 3]> = self.triangles.iter().copied().filter(keep).collect();
        let mut used = vec![false; self.positions.len()];
        triangles.iter().flatten().for_each(|&vertex| used[vertex as usize] = true);
        let vertices: Vec<u32> = (0..used.len() as u32).filter(|&v| used[v as usize]).collect();
        let mut new_from_old = vec![0; used.len()];
        vertices.iter().zip(0..).for_each(|(&old, new)| new_from_old[old as usize] = new);
        let triangles = triangles.iter().map(|t| t.map(|v| new_from_old[v as usize])).collect();
        self.gather(&vertices, triangles)
    }

    /// Makes every normal a unit vector. With no normals at all, glTF asks for flat shading.
    pub(crate) fn with_normals(mut self) -> Self {
        if self.normals.is_empty() {
            let triangles = (0..self.triangles.len() as u32).map(|t| [0, 1, 2].map(|c| 3 * t + c));
            self = self.gather(self.triangles.as_flattened(), triangles.collect());
            self.normals = vec![Vec3::ZERO; self.positions.len()];
        }
        let mut from_faces = vec![Vec3::ZERO; self.positions.len()];
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            for &v in triangle {
                from_faces[v as usize] += (b - a).cross(c - a);
            }
        }
        for (normal, from_faces) in self.normals.iter_mut().zip(from_faces) {
            // Leaving good normals alone lets a file be written back bit for bit.
            if !normal.is_normalized() {
                *normal = unit(*normal).or(unit(from_faces)).unwrap_or(Vec3::Y);
            }
        }
        self
    }

    /// The part of the passing triangles where `depths`, one a vertex, is positive.
    pub(crate) fn clipped(&self, depths: &[f32], keep: impl Fn(&[u32; 3]) -> bool) -> Self {
        let mut clipped = Self { triangles: Vec::new(), ..self.clone() };
        for triangle in self.triangles.iter().copied().filter(keep) {
            let mut outline = Vec::new();
            for (a, b) in (0..3).map(|i| (triangle[i] as usize, triangle[(i + 1) % 3] as usize)) {
                outline.extend((depths[a] > 0.0).then_some(a as u32));
                if (depths[a] > 0.0) != (depths[b] > 0.0) {
                    outline.push(clipped.add_between(a, b, depths[a] / (depths[a] - depths[b])));
                }
            }
            clipped.triangles.extend(outline.windows(2).skip(1).map(|w| [outline[0], w[0], w[1]]));
        }
        clipped.keeping(|_| true)
    }

    /// Adds a vertex part of the way from `a` to `b`, and returns its index.
    fn add_between(&mut self, a: usize, b: usize, t: f32) -> u32 {
        self.positions.push(self.positions[a].lerp(self.positions[b], t));
        self.normals.push(self.normals[a].lerp(self.normals[b], t).normalize_or(self.normals[a]));
        if !self.uvs.is_empty() {
            self.uvs.push(self.uvs[a].lerp(self.uvs[b], t));
        }
        if !self.colors.is_empty() {
            self.colors.push(Vec4::from(self.colors[a]).lerp(self.colors[b].into(), t).into());
        }
        if !self.joints.is_empty() {
            let part = |vertex: usize, share: f32| {
                self.influences(vertex).map(move |(joint, weight)| (joint, weight * share))
            };
            let mut influences = part(a, 1.0 - t).chain(part(b, t)).collect();
            normalize_influences(&mut influences);
            // A cut must not give a second set of weights to a mesh that engines skin with one.
            if self.further_influences.is_empty() {
                influences.truncate(4);
            }
            self.push_influences(&mut influences);
        }
        if !self.file_vertices.is_empty() {
            let [from, to] = [a, b].map(|vertex| self.file_vertices[vertex].from);
            self.file_vertices.push(FileVertex { from, to, share: t });
        }
        self.positions.len() as u32 - 1
    }

    fn gather(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Clone>(attribute: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.iter().filter_map(|&vertex| attribute.get(vertex as usize).cloned()).collect()
        }
        Self {
            positions: pick(&self.positions, vertices),
            normals: pick(&self.normals, vertices),
            uvs: pick(&self.uvs, vertices),
            colors: pick(&self.colors, vertices),
            joints: pick(&self.joints, vertices),
            weights: pick(&self.weights, vertices),
            further_influences: pick(&self.further_influences, vertices),
            file_vertices: pick(&self.file_vertices, vertices),
            triangles,
            material: self.material,
            file_index: self.file_index,
        }
    }
}

/// A vector's direction. The square of a tiny one has too few digits to give a length of one.
pub(crate) fn unit(vector: Vec3) -> Option<Vec3> {
    vector.try_normalize().filter(|unit| unit.is_normalized())
}

/// Makes a vertex's (joint, weight) pairs sum to one, with the largest first and each joint once. A vertex
/// with no weight follows joint 0.
pub(crate) fn normalize_influences(influences: &mut Vec<(u16, f32)>) {
    influences.retain(|&(_, weight)| weight > 0.0);
    influences.sort_by_key(|&(joint, _)| joint);
    influences.dedup_by(|next, kept| {
        kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
        next.0 == kept.0
    });
    influences.sort_by(|a, b| b.1.total_cmp(&a.1));
    let sum: f32 = influences.iter().map(|&(_, weight)| weight).sum();
    if !sum.is_normal() {
        *influences = vec![(0, 1.0)];
        return;
    }
    // Dividing by a sum that is one but for rounding would change the weights on every pass.
    // The glTF validator allows a lone weight less.
    let rounding = if influences.len() > 1 { 2.0 * f32::EPSILON } else { 0.0 };
    if (sum - 1.0).abs() > rounding {
        for (_, weight) in influences.iter_mut() {
            *weight /= sum;
        }
    }
}
