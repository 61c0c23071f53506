//! A prop's outline as seen through its mirror plane, on a grid.

use glam::{Vec2, Vec3};

use super::{MirrorPlane, PropFeatures};
use crate::{
    geometry::{across, least},
    parallel,
    space::Prop,
};

/// A cell's side in work units, unless that would make more than `MAX_CELLS`.
const CELL: f32 = 2.0;
const MAX_CELLS: f32 = 36_000.0;
/// Room round the surface points, in work units, for thin parts that have none of them.
const MARGIN: f32 = 24.0;

/// Points of the profile are in work units from the grid's corner.
pub(crate) struct Profile {
    pub normal: Vec3,
    pub cell: f32,
    corner: Vec3,
    axes: [Vec3; 2],
    columns: usize,
    /// From the prop's one side to its other. Zero where there is no material.
    thickness: Vec<f32>,
    /// The distance to the outline: positive in the material and negative outside.
    inset: Vec<f32>,
    /// The cells of each opening that has material all round it.
    pub holes: Vec<Vec<Vec2>>,
}

impl Profile {
    pub fn new(prop: &Prop, features: &PropFeatures, plane: MirrorPlane) -> Self {
        let normal = plane.normal;
        let in_plane = features.axes.into_iter().find(|axis| axis.dot(normal).abs() < 0.7);
        let first = across(in_plane.unwrap_or(Vec3::X), normal);
        let axes = [first, normal.cross(first)];
        let spans = axes.map(|axis| features.span(axis));
        let [width, height] = spans.map(|[low, high]| high - low + 2.0 * MARGIN);
        let cell = (width * height / MAX_CELLS).sqrt().max(CELL);
        let corner = normal * plane.point.dot(normal)
            + axes[0] * (spans[0][0] - MARGIN)
            + axes[1] * (spans[1][0] - MARGIN);
        let columns = (width / cell) as usize + 1;
        let rows = (height / cell) as usize + 1;
        let mut profile = Self {
            normal,
            cell,
            corner,
            axes,
            columns,
            thickness: vec![0.0; columns * rows],
            inset: Vec::new(),
            holes: Vec::new(),
        };
        let [low, high] = features.span(normal);
        profile.measure_thickness(prop, high - low + MARGIN);
        profile.trace_thin_parts(prop);
        let inside = profile.distances_to(|thickness| thickness == 0.0);
        let outside = profile.distances_to(|thickness| thickness > 0.0);
        profile.inset =
            inside.iter().zip(outside).map(|(inside, outside)| inside - outside).collect();
        profile.holes = profile.find_holes();
        profile
    }

    pub fn point_in_work(&self, point: Vec2) -> Vec3 {
        self.corner + self.direction_in_work(point)
    }

    pub fn direction_in_work(&self, direction: Vec2) -> Vec3 {
        self.axes[0] * direction.x + self.axes[1] * direction.y
    }

    pub fn project_point(&self, point: Vec3) -> Vec2 {
        self.project_direction(point - self.corner)
    }

    pub fn project_direction(&self, direction: Vec3) -> Vec2 {
        Vec2::from(self.axes.map(|axis| axis.dot(direction)))
    }

    pub fn thickness(&self, point: Vec2) -> f32 {
        self.index(point).map_or(0.0, |index| self.thickness[index])
    }

    pub fn is_filled(&self, point: Vec2) -> bool {
        self.thickness(point) > 0.0
    }

    /// The distance to the outline: positive in the material and negative outside.
    pub fn inset(&self, point: Vec2) -> f32 {
        self.index(point).map_or(-MARGIN, |index| self.inset[index])
    }

    /// The middles of the cells that have material.
    pub fn filled(&self) -> impl Iterator<Item = Vec2> {
        let filled = (0..self.thickness.len()).filter(|&index| self.thickness[index] > 0.0);
        filled.map(|index| self.middle(index))
    }

    /// How far material, or empty space, goes on from a point that is in it. At most `limit`.
    pub fn run(&self, from: Vec2, direction: Vec2, limit: f32) -> f32 {
        let filled = self.is_filled(from);
        let mut distance = 0.0;
        while distance < limit && self.is_filled(from + direction * distance) == filled {
            distance += self.cell / 2.0;
        }
        distance.min(limit)
    }

    /// The point of a hole that is furthest from its edge.
    pub fn roomiest(&self, hole: &[Vec2]) -> Option<Vec2> {
        least(hole.iter().copied(), |point| self.inset(*point))
    }

    fn rows(&self) -> usize {
        self.thickness.len() / self.columns
    }

    fn index(&self, point: Vec2) -> Option<usize> {
        let scaled = point / self.cell;
        let index =
            (scaled.y as usize).checked_mul(self.columns)?.checked_add(scaled.x as usize)?;
        let in_row = scaled.min_element() >= 0.0 && (scaled.x as usize) < self.columns;
        (in_row && index < self.thickness.len()).then_some(index)
    }

    fn middle(&self, index: usize) -> Vec2 {
        (Vec2::new((index % self.columns) as f32, (index / self.columns) as f32) + 0.5) * self.cell
    }

    fn measure_thickness(&mut self, prop: &Prop, reach: f32) {
        let thickness = |index| {
            let middle = self.point_in_work(self.middle(index));
            let surface = |way: Vec3| prop.cast(middle + way * reach, -way, 2.0 * reach);
            surface(self.normal).map_or(0.0, |near| {
                let far = surface(-self.normal).map_or(near.point, |hit| hit.point);
                near.point.distance(far).max(1.0)
            })
        };
        let starts: Vec<usize> = (0..self.thickness.len()).step_by(self.columns).collect();
        let row = |&start: &usize| (start..start + self.columns).map(thickness).collect::<Vec<_>>();
        self.thickness = parallel::map(&starts, row).concat();
    }

    /// A guard can be thinner than a cell, so rays within the plane mark every face that they cross.
    fn trace_thin_parts(&mut self, prop: &Prop) {
        const MAX_CROSSINGS: usize = 64;
        let rows = (0..self.rows()).map(|row| (self.middle(row * self.columns), Vec2::X));
        let columns = (0..self.columns).map(|column| (self.middle(column), Vec2::Y));
        let lines: Vec<(Vec2, Vec2)> = rows.chain(columns).collect();
        for (start, direction) in lines {
            let direction = self.direction_in_work(direction);
            // Just off the plane, where the halves of a mirrored mesh have their seam.
            let mut origin = self.point_in_work(start) + self.normal * 0.2;
            for _ in 0..MAX_CROSSINGS {
                let Some(hit) = prop.cast(origin, direction, f32::INFINITY) else { break };
                let ahead = self.project_point(hit.point + direction * self.cell / 2.0);
                let behind = self.project_point(hit.point - direction * self.cell / 2.0);
                let is_missed = !self.is_filled(ahead) && !self.is_filled(behind);
                if let Some(index) = self.index(ahead.midpoint(behind)).filter(|_| is_missed) {
                    self.thickness[index] = 1.0;
                }
                origin = hit.point + direction * self.cell / 4.0;
            }
        }
    }

    /// Each cell's chamfer distance to the nearest whose thickness passes a test.
    fn distances_to(&self, is_target: impl Fn(f32) -> bool) -> Vec<f32> {
        let start = |&thickness: &f32| if is_target(thickness) { 0.0 } else { f32::MAX };
        let mut distances: Vec<f32> = self.thickness.iter().map(start).collect();
        let straight = self.cell;
        let diagonal = self.cell * std::f32::consts::SQRT_2;
        let columns = self.columns;
        let steps =
            [(1, straight), (columns - 1, diagonal), (columns, straight), (columns + 1, diagonal)];
        for _ in 0..2 {
            for index in columns + 1..distances.len() {
                let through = steps.map(|(back, length)| distances[index - back] + length);
                distances[index] = through.into_iter().fold(distances[index], f32::min);
            }
            distances.reverse();
        }
        distances
    }

    fn find_holes(&self) -> Vec<Vec<Vec2>> {
        let mut seen: Vec<bool> = self.thickness.iter().map(|&thickness| thickness > 0.0).collect();
        let mut regions = Vec::new();
        for first in 0..seen.len() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let mut pending = vec![first];
            let mut region = Vec::new();
            while let Some(index) = pending.pop() {
                region.push(self.middle(index));
                let before = [1, self.columns].map(|step| index.saturating_sub(step));
                for next in before.into_iter().chain([index + 1, index + self.columns]) {
                    if next < seen.len() && !std::mem::replace(&mut seen[next], true) {
                        pending.push(next);
                    }
                }
            }
            regions.push(region);
        }
        // The first region starts in the margin, and is the space round the prop.
        regions.into_iter().skip(1).collect()
    }
}
