//! Judges a grasp from the two triangle meshes alone. It shares no code with the solver: distances
//! and winding numbers are sums and minima over plain lists of triangles, in double precision.

use std::collections::HashSet;
use std::f64::consts::PI;

use glam::DVec3;
use gripwright_model::{Posed, Soup};
use gripwright_posing::HandModel;
use gripwright_runtime::{Finger, Joint};

/// Metres: how deep skin may sink, and how near it must be to touch.
const TOLERANCE: f64 = 0.002;
/// How far apart both surfaces are sampled.
const SPACING: f64 = 0.002;
/// Distances are only worked out up to this. Whatever is deeper has passed through this depth.
const RANGE: f64 = 0.005;
/// Nearer than this, a point has no side and no normal.
const ON_SURFACE: f64 = 0.0004;

type Triangle = [DVec3; 3];

pub struct Verdict {
    /// How deep the skin is in the prop, or the prop's surface in the hand.
    pub depth: f64,
    pub touching: [bool; 5],
    /// Whether the thumb and a finger touch where the prop's normals are 120° or more apart.
    pub opposed: bool,
}

impl Verdict {
    pub fn shallow(&self) -> bool {
        self.depth <= TOLERANCE
    }

    pub fn grips(&self) -> bool {
        let fingers = self.touching[1..].iter().filter(|&&touching| touching).count();
        self.touching[0] && fingers >= 2 && self.opposed
    }
}

/// Triangles in their own order, in runs that a bounding ball lets a search skip.
pub struct Mesh {
    runs: Vec<(DVec3, f64, Vec<Triangle>)>,
}

impl Mesh {
    pub fn new(soup: &Soup) -> Self {
        let run = |faces: &[[u32; 3]]| {
            let triangles: Vec<Triangle> = faces.iter().map(|face| corners(soup, face)).collect();
            let centre = triangles.iter().flatten().sum::<DVec3>() / (3 * triangles.len()) as f64;
            let radius = triangles.iter().flatten().map(|p| p.distance(centre)).fold(0.0, f64::max);
            (centre, radius, triangles)
        };
        Self { runs: soup.triangles.chunks(16).map(run).collect() }
    }

    fn triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.runs.iter().flat_map(|run| &run.2)
    }

    fn within(&self, point: DVec3, reach: f64) -> impl Iterator<Item = &Triangle> {
        let near = self
            .runs
            .iter()
            .filter(move |run| run.0.distance_squared(point) < (run.1 + reach).powi(2));
        near.flat_map(|run| &run.2).filter(move |[a, b, c]| {
            point.clamp(a.min(*b).min(*c), a.max(*b).max(*c)).distance_squared(point)
                < reach * reach
        })
    }

    fn contains(&self, point: DVec3) -> bool {
        let half_angle = |triangle: &Triangle| {
            let [a, b, c] = triangle.map(|corner| (corner - point).normalize_or_zero());
            a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
        };
        self.triangles().map(half_angle).sum::<f64>().abs() > PI
    }

    /// Each point's signed distance, within `RANGE`, and the direction in which it grows.
    fn signed_distances(&self, points: &[DVec3]) -> Vec<(f64, DVec3)> {
        const CELL: f64 = 0.005;
        let cell = |index: &usize| (points[*index] / CELL).floor().to_array().map(|c| c as i64);
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by_key(cell);
        let mut results = vec![(RANGE, DVec3::ZERO); points.len()];
        for group in order.chunk_by(|a, b| cell(a) == cell(b)) {
            let near: Vec<&Triangle> = self.within(points[group[0]], RANGE + 1.8 * CELL).collect();
            for &index in group {
                results[index] = offset_from(&near, points[index])
                    .map_or(results[index], |offset| (offset.length(), offset.normalize_or_zero()));
            }
        }
        // A winding number reads every triangle, so neighbours share one: no surface lies between
        // two points whose empty balls overlap.
        order.retain(|&index| results[index].0 < RANGE);
        order.sort_by(|&a, &b| results[b].0.total_cmp(&results[a].0));
        let mut sided: Vec<(DVec3, f64, bool)> = Vec::new();
        for index in order {
            let point = points[index];
            let (distance, away) = results[index];
            if distance < ON_SURFACE {
                results[index].1 = DVec3::ZERO;
                continue;
            }
            let known = sided.iter().find(|other| {
                other.0.distance_squared(point) < (other.1 + distance - 1e-5).powi(2)
            });
            let inside = known.map_or_else(|| self.contains(point), |other| other.2);
            sided.push((point, distance, inside));
            results[index] = if inside { (-distance, -away) } else { (distance, away) };
        }
        results
    }
}

/// From the nearest triangle to a point, if that is within `RANGE`.
fn offset_from(triangles: &[&Triangle], point: DVec3) -> Option<DVec3> {
    let mut best = None;
    let mut square = RANGE * RANGE;
    for triangle @ [a, b, c] in triangles {
        if point.clamp(a.min(*b).min(*c), a.max(*b).max(*c)).distance_squared(point) < square {
            let offset = point - nearest_on(triangle, point);
            if offset.length_squared() < square {
                best = Some(offset);
                square = offset.length_squared();
            }
        }
    }
    best
}

fn corners(soup: &Soup, face: &[u32; 3]) -> Triangle {
    face.map(|corner| soup.positions[corner as usize].as_dvec3())
}

fn nearest_on(&&[a, b, c]: &&Triangle, point: DVec3) -> DVec3 {
    let edges = [(a, b), (b, c), (c, a)];
    let normal = (b - a).cross(c - a);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return point - (point - a).project_onto(normal);
    }
    let on_edges = edges.map(|(from, to)| {
        from.lerp(
            to,
            ((point - from).dot(to - from) / from.distance_squared(to).max(1e-30)).clamp(0.0, 1.0),
        )
    });
    on_edges.into_iter().fold(a, |best, corner| {
        if corner.distance_squared(point) < best.distance_squared(point) { corner } else { best }
    })
}

/// The corners and points in between, each with the corner that it is nearest to.
fn cover(triangle: Triangle) -> impl Iterator<Item = (DVec3, usize)> {
    let [a, b, c] = triangle;
    let steps =
        (a.distance(b).max(b.distance(c)).max(c.distance(a)) / SPACING).ceil().max(1.0) as usize;
    (0..=steps).flat_map(move |u| (0..=steps - u).map(move |v| (u, v))).map(move |(u, v)| {
        let mix = DVec3::new(u as f64, v as f64, (steps - u - v) as f64) / steps as f64;
        (a * mix.x + b * mix.y + c * mix.z, mix.max_position())
    })
}

/// Whether a point is the first in its millimetre cube.
fn first_in_cell(seen: &mut HashSet<[i64; 3]>, point: DVec3) -> bool {
    seen.insert((point * 1000.0).floor().to_array().map(|c| c as i64))
}

/// The digit whose last two bones, or first finger bone, weigh most on each vertex.
fn digits(hand: &HandModel) -> Vec<Option<Finger>> {
    let model = &hand.skin.cropped;
    let digit_of = |node: usize| {
        let mut chain = std::iter::successors(Some(node), |&node| model.nodes[node].parent);
        let joint = chain.find_map(|node| {
            Joint::ALL.into_iter().find(|&joint| hand.skin.map.bone(joint) == Some(node))
        })?;
        joint.finger().filter(|finger| finger.joints()[0] != joint)
    };
    let by_node: Vec<_> = (0..model.nodes.len()).map(digit_of).collect();
    let mut digits = Vec::new();
    for (node, primitive) in model.primitives() {
        digits.extend((0..primitive.positions.len()).map(|vertex| {
            let Some((skin, weights)) = model.nodes[node].skin.zip(primitive.weights.get(vertex))
            else {
                return by_node[node];
            };
            let strongest = glam::Vec4::from(*weights).max_position();
            by_node[model.skins[skin].bones[usize::from(primitive.joints[vertex][strongest])]]
        }));
    }
    digits
}

pub fn judge(hand: &HandModel, posed: &Posed, prop: &Mesh) -> Verdict {
    let soup = posed.soup();
    let digits = digits(hand);
    let mut seen = HashSet::new();
    let (points, owners): (Vec<DVec3>, Vec<Option<Finger>>) = (soup.triangles.iter())
        .flat_map(|face| {
            cover(corners(&soup, face))
                .map(|(point, corner)| (point, digits[face[corner] as usize]))
        })
        .filter(|(point, _)| first_in_cell(&mut seen, *point))
        .unzip();
    let distances = prop.signed_distances(&points);
    let normals = Finger::ALL.map(|finger| {
        let own = distances
            .iter()
            .zip(&owners)
            .filter(|(gap, owner)| **owner == Some(finger) && gap.0 <= TOLERANCE);
        own.map(|(gap, _)| gap.1).collect::<Vec<_>>()
    });
    let opposed = normals[0]
        .iter()
        .any(|thumb| normals[1..].iter().flatten().any(|other| thumb.dot(*other) <= -0.5));

    // A wall thinner than the tolerance can be deep in the hand with no skin deep in the wall.
    let (min, max) =
        points.iter().fold((DVec3::MAX, DVec3::MIN), |(min, max), p| (min.min(*p), max.max(*p)));
    seen.clear();
    let surface: Vec<DVec3> = (prop.within(min.midpoint(max), min.distance(max) / 2.0))
        .flat_map(|triangle| cover(*triangle).map(|(point, _)| point))
        .filter(|&point| point.clamp(min, max) == point && first_in_cell(&mut seen, point))
        .collect();
    let in_hand = Mesh::new(&soup).signed_distances(&surface);
    let depth = distances.iter().chain(&in_hand).fold(0.0, |depth, gap| f64::max(depth, -gap.0));
    Verdict { depth, touching: normals.map(|normals| !normals.is_empty()), opposed }
}
