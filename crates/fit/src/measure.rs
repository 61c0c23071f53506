//! How a hand's real skin meets a prop.

use glam::Vec3;
use gripwright_geometry::Bvh;
use gripwright_model::Soup;
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{Rigid, reflection},
};

use crate::{
    CollisionMesh, Grasp,
    body::{JointSkin, in_work_units, unit},
    geometry::{facing, lattice, onto_segment},
};

/// Skin this near the prop touches it. Metres.
pub const TOUCHING: f32 = 0.002;
/// Skin further from the prop than this is reported as this far. Metres.
pub const FAR: f32 = 0.02;
/// The cosine of 120°: normals at least this far apart press against each other.
pub(crate) const OPPOSED: f32 = -0.5;

/// Signed distances in metres, negative for penetration.
#[derive(Clone, Debug, PartialEq)]
pub struct Contact {
    /// One for each vertex of the posed hand's soup, within ±[`FAR`].
    pub skin: Vec<f32>,
    /// Each digit's least distance, between its vertices too, on its last two bones unless its first
    /// penetrates. A digit that the rig lacks has none.
    pub fingers: [Option<f32>; 5],
    /// The least of the rest of the hand, the ball of the thumb included.
    pub palm: f32,
    /// The deepest penetration. It is never negative.
    pub deepest: f32,
    /// Whether the thumb and a finger touch faces of the prop that are at least 120° apart.
    pub opposed: bool,
    /// Digits that pass through each other.
    pub crossed: Vec<(Finger, Finger)>,
}

/// A point of posed skin, in prop space.
#[derive(Clone, Copy)]
struct Spot {
    point: Vec3,
    inwards: Vec3,
    digit: Option<Finger>,
    at_base: bool,
    counted: bool,
}

impl Spot {
    /// What a distance here counts for: a digit's index, or five for the palm. A finger's base counts
    /// for penetration, but not for touching.
    fn part(&self, distance: f32) -> usize {
        self.digit
            .filter(|_| !self.at_base || distance < -TOUCHING)
            .map_or(5, |finger| finger as usize)
    }
}

/// Measures a grasp with exact distances. `ignore_cuff` leaves out what is behind the wrist.
pub fn measure(
    hand: &HandModel,
    side: Side,
    grasp: &Grasp,
    solid: &CollisionMesh,
    ignore_cuff: bool,
) -> Contact {
    let anatomy = hand.anatomy();
    let joint_skin = JointSkin::new(hand);
    let joints = in_work_units(&anatomy.solve(&grasp.shape.pose()), anatomy);
    let spots = spots(hand, &joint_skin, &joints, side, grasp, ignore_cuff);
    let mut tally = Tally {
        solid,
        least: [FAR; 6],
        normals: Default::default(),
        sharp_vertices: Vec::new(),
        clear: (Vec3::ZERO, -FAR),
    };
    let mut skin: Vec<f32> = spots.iter().map(|spot| tally.add(spot)).collect();
    for triangle in &joint_skin.triangles {
        let corners = triangle.map(|corner| spots[corner as usize]);
        let gaps = triangle.map(|corner| skin[corner as usize]);
        tally.add_between(corners, gaps, 2.0 * unit(anatomy));
    }
    tally.add_sharp_vertices(|| {
        joint_skin
            .triangles
            .iter()
            .map(|face| face.map(|corner| spots[corner as usize].point))
            .collect()
    });
    let Tally { least, normals, .. } = tally;
    skin.iter_mut()
        .zip(&spots)
        .filter(|(_, spot)| !spot.counted)
        .for_each(|(distance, _)| *distance = FAR);
    skin.truncate(joint_skin.drawn);
    Contact {
        skin,
        fingers: Finger::ALL
            .map(|finger| anatomy.has(finger.tip()).then_some(least[finger as usize])),
        palm: least[5],
        deepest: least.into_iter().fold(0.0, |deepest, distance| deepest.max(-distance)),
        opposed: opposition(&normals[0], &normals[1]) <= OPPOSED,
        crossed: crossed(hand, &joint_skin, &joints),
    }
}

struct Tally<'a> {
    solid: &'a CollisionMesh,
    /// The five digits', then the palm's.
    least: [f32; 6],
    /// The prop's normals where the thumb touches, and where the fingers do.
    normals: [Vec<Vec3>; 2],
    /// Points of the prop that may be in the hand, each with the skin that it was found from.
    sharp_vertices: Vec<(Spot, Vec3)>,
    /// The last point that was outside the prop, and the radius that is empty round it.
    clear: (Vec3, f32),
}

impl Tally<'_> {
    fn add(&mut self, spot: &Spot) -> f32 {
        let (distance, outwards) = signed_distance(self.solid, spot, self.clear);
        if distance > 0.0 {
            self.clear = (spot.point, distance);
        }
        self.lower(spot, distance);
        if let Some(finger) = spot.digit.filter(|_| distance <= TOUCHING) {
            self.normals[usize::from(finger != Finger::Thumb)].push(outwards);
        }
        distance
    }

    fn lower(&mut self, spot: &Spot, distance: f32) {
        let least = &mut self.least[spot.part(distance)];
        *least = if spot.counted { least.min(distance) } else { *least };
    }

    /// Counts the sharp vertices that are inside the whole posed skin, by their distance from it.
    fn add_sharp_vertices(&mut self, skin: impl FnOnce() -> Vec<[Vec3; 3]>) {
        if self.sharp_vertices.is_empty() {
            return;
        }
        let skin = Bvh::new(skin());
        for (spot, sharp_vertex) in std::mem::take(&mut self.sharp_vertices) {
            let depth = skin.nearest(sharp_vertex, FAR, 0.0).map_or(FAR, |hit| hit.distance);
            if -depth < self.least[spot.part(-depth)]
                && skin.winding_number(sharp_vertex).abs() > 0.5
            {
                self.lower(&spot, -depth);
            }
        }
    }

    /// A prop's corner can poke in between vertices that are all clear of it.
    fn add_between(&mut self, corners: [Spot; 3], gaps: [f32; 3], spacing: f32) {
        let points @ [a, b, c] = corners.map(|corner| corner.point);
        let span = a.distance(b).max(b.distance(c)).max(c.distance(a));
        if span < FAR && gaps.iter().any(|&gap| gap > span + TOUCHING) {
            return;
        }
        let inwards = corners.map(|corner| corner.inwards);
        let into_skin = facing((b - a).cross(c - a).normalize_or_zero(), inwards.iter().sum());
        for mix in lattice(points, spacing).chain([Vec3::splat(1.0 / 3.0)]) {
            let blend =
                |values: [Vec3; 3]| values[0] * mix.x + values[1] * mix.y + values[2] * mix.z;
            let spot = Spot {
                point: blend(points),
                inwards: blend(inwards),
                ..corners[mix.max_position()]
            };
            if self.add(&spot) < 0.7 * spacing {
                self.sharp_vertices.extend(
                    sharp_vertices(self.solid, spot.point, into_skin, spacing)
                        .map(|sharp_vertex| (spot, sharp_vertex)),
                );
            }
        }
    }
}

/// Points of the prop that seem to be under a point of skin. They find a part that is too sharp
/// for any skin to be inside it.
fn sharp_vertices(
    solid: &CollisionMesh,
    skin: Vec3,
    into_skin: Vec3,
    spacing: f32,
) -> impl Iterator<Item = Vec3> {
    let step = 1.5 * spacing;
    (1..=2).map_while(move |count| {
        Some(solid.closest(skin + into_skin * step * count as f32, 0.8 * step, 1e-6)?.point)
    })
}

/// Whether a joint moves a finger's first bone of several, which is near whatever the palm is near.
pub(crate) fn is_finger_base(hand: &HandModel, joint: Joint) -> bool {
    Finger::ALL[1..]
        .iter()
        .map(|finger| finger.phalanges())
        .any(|[first, second, _]| joint == first && hand.anatomy().has(second))
}

/// The least cosine between a normal of one set and a normal of the other.
pub(crate) fn opposition(thumb: &[Vec3], fingers: &[Vec3]) -> f32 {
    thumb
        .iter()
        .flat_map(|normal| fingers.iter().map(|other| normal.dot(*other)))
        .fold(1.0, f32::min)
}

/// A hand's skin in prop space, with capsules round the bones that have none.
pub(crate) fn posed_skin(hand: &HandModel, side: Side, grasp: &Grasp) -> Soup {
    let anatomy = hand.anatomy();
    let joint_skin = JointSkin::new(hand);
    let joints = in_work_units(&anatomy.solve(&grasp.shape.pose()), anatomy);
    let spots = spots(hand, &joint_skin, &joints, side, grasp, false);
    Soup {
        positions: spots.iter().map(|spot| spot.point).collect(),
        triangles: joint_skin.triangles,
    }
}

fn spots(
    hand: &HandModel,
    joint_skin: &JointSkin,
    joints: &[Rigid; Joint::COUNT],
    side: Side,
    grasp: &Grasp,
    ignore_cuff: bool,
) -> Vec<Spot> {
    let palm_from_hand = joints[Joint::Palm as usize].inverse();
    let palm_from_rest = Joint::ALL.map(|joint| {
        palm_from_hand * joints[joint as usize] * joint_skin.rest[joint as usize].inverse()
    });
    let scale = reflection(side) * unit(hand.anatomy());
    let drawn = hand.posed(side, &grasp.shape.pose(), grasp.prop_from_palm).soup().positions;
    let spots = joint_skin.vertices.iter().enumerate().map(|(index, vertex)| {
        let bone = joint_skin.owner(vertex.position, vertex.weights.iter().copied());
        let motion = palm_from_rest[bone.joint as usize];
        let point = drawn
            .get(index)
            .copied()
            .unwrap_or_else(|| grasp.prop_from_palm * (motion * vertex.position * scale));
        let inwards = grasp.prop_from_palm.rotation
            * (motion.rotation * bone.inwards(vertex.position) * scale);
        Spot {
            point,
            inwards,
            digit: bone.digit,
            at_base: is_finger_base(hand, bone.joint),
            counted: !ignore_cuff || vertex.position.z < joint_skin.cuff(),
        }
    });
    spots.collect()
}

/// The distance and the prop's normal. A wall of the prop inside the hand counts as penetration.
fn signed_distance(solid: &CollisionMesh, spot: &Spot, clear: (Vec3, f32)) -> (f32, Vec3) {
    let hit = solid.closest(spot.point, FAR, 1e-6);
    // Two points whose empty balls overlap are on the same side, which saves a winding number.
    let outside =
        0.9 * (clear.1 + hit.map_or(FAR, |hit| hit.distance)) > clear.0.distance(spot.point);
    let sign = if !outside && solid.contains(spot.point) { -1.0 } else { 1.0 };
    let Some(hit) = hit else { return (sign * FAR, Vec3::ZERO) };
    let outwards = if hit.distance > 1e-5 {
        (spot.point - hit.point) * sign / hit.distance
    } else {
        hit.normal
    };
    let (direction, depth) = (-spot.inwards).normalize_and_length();
    let wall = (hit.distance < depth)
        .then(|| solid.cast(spot.point + spot.inwards, direction, depth))
        .flatten();
    let through = wall.filter(|_| outwards.dot(spot.inwards) < 0.0).map(|wall| {
        let normal = facing(wall.normal, spot.inwards);
        ((spot.point - wall.point).dot(normal), normal)
    });
    through
        .filter(|through| through.0 < sign * hit.distance)
        .unwrap_or((sign * hit.distance, outwards))
}

/// Digits cross when their bones come within 60% of their summed radii, and nearer than they are
/// in the bind pose.
fn crossed(
    hand: &HandModel,
    joint_skin: &JointSkin,
    joints: &[Rigid; Joint::COUNT],
) -> Vec<(Finger, Finger)> {
    let anatomy = hand.anatomy();
    let radius = |finger| {
        anatomy.pad(&anatomy.rest(), finger).map_or(0.0, |(_, radius)| radius / unit(anatomy))
    };
    let distance = |frames: &[Rigid; Joint::COUNT], a: Finger, b: Finger| {
        let bones = |finger| {
            joint_skin.bones.iter().filter(move |bone| bone.digit == Some(finger)).map(|bone| {
                let motion =
                    frames[bone.joint as usize] * joint_skin.rest[bone.joint as usize].inverse();
                bone.ends.map(|end| motion * end)
            })
        };
        let points = bones(a)
            .flat_map(|[start, end]| (0..=12).map(move |step| start.lerp(end, step as f32 / 12.0)));
        let distances = points
            .flat_map(|point| bones(b).map(move |bone| onto_segment(point, bone).distance(point)));
        distances.fold(f32::INFINITY, f32::min)
    };
    let pairs = Finger::ALL
        .into_iter()
        .flat_map(|a| Finger::ALL.into_iter().filter(move |&b| a < b).map(move |b| (a, b)));
    pairs
        .filter(|&(a, b)| {
            distance(joints, a, b)
                < 0.6 * (radius(a) + radius(b)).min(distance(&joint_skin.rest, a, b))
        })
        .collect()
}
