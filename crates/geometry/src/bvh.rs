//! A four-way bounding volume tree. One tree serves distances, rays and winding numbers.

use std::f32::consts::PI;

use glam::{Vec3, Vec4};

use super::packet::{Packet, Triangle, area_normal};
use super::vec3x4::{TINY, Vec3x4};

/// A point on a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f32,
    pub point: Vec3,
    /// The triangle's own, which points out of the prop.
    pub normal: Vec3,
}

#[derive(Clone, Copy, Debug, Default)]
enum Child {
    #[default]
    None,
    Node(u32),
    Packet(u32),
}

#[derive(Clone, Debug, Default)]
struct Node {
    min: Vec3x4,
    max: Vec3x4,
    children: [Child; 4],
}

/// What each of a node's children looks like from afar, to a winding number.
#[derive(Clone, Debug, Default)]
struct Dipoles {
    centre: Vec3x4,
    area_normal: Vec3x4,
    /// The squared distance beyond which the dipole stands in for its triangles.
    far: Vec4,
}

#[derive(Debug, Default)]
pub struct Bvh {
    nodes: Vec<Node>,
    dipoles: Vec<Dipoles>,
    packets: Vec<Packet>,
}

impl Bvh {
    pub fn new(mut triangles: Vec<Triangle>) -> Self {
        let mut tree = Self::default();
        tree.add_node(&mut triangles);
        tree
    }

    fn add_node(&mut self, triangles: &mut [Triangle]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node {
            min: Vec3x4::splat(Vec3::INFINITY),
            max: Vec3x4::splat(Vec3::INFINITY),
            ..Node::default()
        });
        self.dipoles.push(Dipoles { far: Vec4::NEG_ONE, ..Dipoles::default() });
        let quarters = halves(triangles).into_iter().flat_map(halves);
        for (lane, part) in quarters.filter(|part| !part.is_empty()).enumerate() {
            self.summarise(index, lane, part);
            self.nodes[index].children[lane] = if part.len() <= 4 {
                self.packets.push(Packet::new(part));
                Child::Packet(self.packets.len() as u32 - 1)
            } else {
                Child::Node(self.add_node(part))
            };
        }
        index as u32
    }

    fn summarise(&mut self, index: usize, lane: usize, triangles: &[Triangle]) {
        let corners = || triangles.iter().flatten().copied();
        let (min, max) = bounds(corners());
        let mut moment = Vec3::ZERO;
        let mut area = f32::MIN_POSITIVE;
        let mut normal = Vec3::ZERO;
        for triangle in triangles {
            let triangle_normal = area_normal(triangle);
            moment += (triangle.iter().sum::<Vec3>() / 3.0 - min) * triangle_normal.length();
            area += triangle_normal.length();
            normal += triangle_normal;
        }
        let centre = min + moment / area;
        let node = &mut self.nodes[index];
        let dipoles = &mut self.dipoles[index];
        node.min.set_lane(lane, min);
        node.max.set_lane(lane, max);
        dipoles.centre.set_lane(lane, centre);
        dipoles.area_normal.set_lane(lane, normal);
        dipoles.far[lane] = 3.0 * corners().map(|p| p.distance_squared(centre)).fold(0.0, f32::max);
    }

    /// The nearest point within `limit`. One that is up to `slack` nearer may be passed over, which
    /// keeps the cost from growing with the mesh's density.
    pub fn nearest(&self, point: Vec3, limit: f32, slack: f32) -> Option<Hit> {
        let wide = Vec3x4::splat(point);
        let mut best = None;
        let mut best_square = limit * limit;
        let mut reach_square = limit * limit;
        let mut pending = Pending::root();
        while let Some(child) = pending.next_below(reach_square) {
            match child {
                Child::Node(index) => {
                    let node = &self.nodes[index as usize];
                    let outside =
                        (node.min - wide).zip(wide - node.max, |a, b| a.max(b).max(Vec4::ZERO));
                    pending.push(node, outside.length_squared(), reach_square);
                }
                Child::Packet(index) => {
                    let offsets = self.packets[index as usize].offsets(wide);
                    let squares = offsets.length_squared();
                    if squares.min_element() < best_square {
                        let lane = squares.min_position();
                        best_square = squares[lane];
                        reach_square = (best_square.sqrt() - slack).max(0.0).powi(2);
                        best = Some((index as usize, lane, offsets.lane(lane)));
                    }
                }
                Child::None => {}
            }
        }
        best.map(|(packet, lane, offset)| Hit {
            distance: best_square.sqrt(),
            point: point - offset,
            normal: self.packets[packet].normal(lane),
        })
    }

    /// The first triangle along a unit direction, whichever way it faces.
    pub fn cast(&self, origin: Vec3, direction: Vec3, mut limit: f32) -> Option<Hit> {
        let inverse =
            Vec3x4::splat(direction.map(|d| if d.abs() < 1e-12 { 1e12 } else { 1.0 / d }));
        let start = Vec3x4::splat(origin);
        let along = Vec3x4::splat(direction);
        let mut best = None;
        let mut pending = Pending::root();
        while let Some(child) = pending.next_below(limit) {
            match child {
                Child::Node(index) => {
                    let node = &self.nodes[index as usize];
                    // The margin keeps a ray that runs along a box's face inside the box.
                    let margin = Vec3x4::splat(Vec3::splat(1e-6));
                    let [a, b] = [node.min - margin, node.max + margin]
                        .map(|side| (side - start).zip(inverse, |gap, inverse| gap * inverse));
                    let near = a.zip(b, Vec4::min);
                    let far = a.zip(b, Vec4::max);
                    let enter = near.x.max(near.y).max(near.z).max(Vec4::ZERO);
                    let crosses = enter.cmple(far.x.min(far.y).min(far.z));
                    pending.push(node, Vec4::select(crosses, enter, Vec4::INFINITY), limit);
                }
                Child::Packet(index) => {
                    let distances = self.packets[index as usize].hits(start, along);
                    if distances.min_element() < limit {
                        limit = distances.min_element();
                        best = Some((index as usize, distances.min_position()));
                    }
                }
                Child::None => {}
            }
        }
        best.map(|(packet, lane)| Hit {
            distance: limit,
            point: origin + direction * limit,
            normal: self.packets[packet].normal(lane),
        })
    }

    /// About one inside a closed surface and zero outside. It fades smoothly across holes.
    pub fn winding_number(&self, point: Vec3) -> f32 {
        self.solid_angles(0, Vec3x4::splat(point)).element_sum() / (4.0 * PI)
    }

    fn solid_angles(&self, index: usize, point: Vec3x4) -> Vec4 {
        let dipoles = &self.dipoles[index];
        let towards = dipoles.centre - point;
        let square = towards.length_squared();
        let far = square.cmpgt(dipoles.far);
        let from_afar = towards.dot(dipoles.area_normal) / (square * square.sqrt()).max(TINY);
        let mut sum = Vec4::select(far, from_afar, Vec4::ZERO);
        let mut near = (!far).bitmask();
        while near != 0 {
            sum += match self.nodes[index].children[near.trailing_zeros() as usize] {
                Child::Node(child) => self.solid_angles(child as usize, point),
                Child::Packet(packet) => self.packets[packet as usize].solid_angles(point),
                Child::None => Vec4::ZERO,
            };
            near &= near - 1;
        }
        sum
    }
}

pub fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), p| (min.min(p), max.max(p)))
}

/// Splits at the median of the widest axis, keeping packets full.
fn halves(triangles: &mut [Triangle]) -> [&mut [Triangle]; 2] {
    if triangles.len() <= 4 {
        return [triangles, &mut []];
    }
    let (min, max) = bounds(triangles.iter().map(|[a, b, c]| *a + *b + *c));
    let axis = (max - min).max_position();
    let middle = (triangles.len() / 2).next_multiple_of(4);
    let key = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
    triangles.select_nth_unstable_by(middle, |a, b| key(a).total_cmp(&key(b)));
    triangles.split_at_mut(middle).into()
}

/// Children still to visit, each with the least that it could give.
struct Pending {
    /// Median splits keep the tree under 16 levels, each of which leaves three children waiting.
    stack: [(f32, Child); 52],
    count: usize,
}

impl Pending {
    fn root() -> Self {
        let mut stack = [(0.0, Child::None); 52];
        stack[0].1 = Child::Node(0);
        Self { stack, count: 1 }
    }

    /// Adds the children that are below `limit`, so that the nearest comes off first.
    fn push(&mut self, node: &Node, least: Vec4, limit: f32) {
        let first = self.count;
        let values = least.to_array();
        let mut lanes = least.cmplt(Vec4::splat(limit)).bitmask();
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            let mut place = self.count;
            while place > first && self.stack[place - 1].0 < values[lane] {
                self.stack[place] = self.stack[place - 1];
                place -= 1;
            }
            self.stack[place] = (values[lane], node.children[lane]);
            self.count += 1;
            lanes &= lanes - 1;
        }
    }

    fn next_below(&mut self, limit: f32) -> Option<Child> {
        loop {
            self.count = self.count.checked_sub(1)?;
            let (least, child) = self.stack[self.count];
            if least < limit {
                return Some(child);
            }
        }
    }
}
