//! A hand's skin in terms of joints instead of bones. It is in the bind pose, in hand space.

use glam::{Mat4, Vec3};
use gripwright_model::Posed;
use gripwright_posing::HandModel;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{Anatomy, Joints, Rigid},
};

use crate::geometry::{least, onto_segment, ring};

/// How deep under the skin a thin wall is looked for, in work units.
const MAX_INWARD_DEPTH: f32 = 9.0;

/// Metres in one work unit.
pub(crate) fn unit(anatomy: &Anatomy) -> f32 {
    0.001 * anatomy.scale().max(1e-6)
}

/// What carries a share of the skin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mover {
    /// For a helper bone, the joint that moves most as it does.
    pub joint: Joint,
    /// An index among the rig's helpers.
    pub helper: Option<u32>,
}

impl From<Joint> for Mover {
    fn from(joint: Joint) -> Self {
        Self { joint, helper: None }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Vertex {
    pub position: Vec3,
    /// Never empty, and the strongest first.
    pub weights: Vec<(Mover, f32)>,
}

/// One bone of the bind pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bone {
    pub joint: Joint,
    pub ends: [Vec3; 2],
    /// The digit that it counts towards. The thumb's metacarpal is part of the palm.
    pub digit: Option<Finger>,
}

/// In work units.
pub(crate) struct JointSkin {
    /// Those of the hand's soup in its order, then those of capsules round bones with no skin.
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    pub bones: Vec<Bone>,
    pub rest: [Rigid; Joint::COUNT],
    /// How many of the vertices are the soup's.
    pub drawn: usize,
}

impl JointSkin {
    pub fn new(hand: &HandModel) -> Self {
        let anatomy = hand.anatomy();
        let rest = in_work_units(&anatomy.rest(), anatomy);
        let bones = bones(anatomy, &rest);
        let work_from_hand = Mat4::from_scale(Vec3::splat(1.0 / unit(anatomy)));
        let hand_from_model =
            hand.rig.world_from_model(Side::Right, Rigid::IDENTITY, &anatomy.rest());
        let model = hand.skin.cropped.clone();
        let world_from_node =
            model.world_from_nodes(work_from_hand * hand_from_model, &hand.skin.bind);
        let soup = Posed { model, world_from_node }.soup();
        let drawn = soup.positions.len();
        let vertices = soup.positions.into_iter().zip(weights(hand));
        let vertices = vertices.map(|(position, weights)| Vertex { position, weights }).collect();
        let mut joint_skin = Self { vertices, triangles: soup.triangles, bones, rest, drawn };
        let mut covered = [false; Joint::COUNT];
        for &corner in joint_skin.triangles.iter().flatten() {
            covered[joint_skin.vertices[corner as usize].strongest() as usize] = true;
        }
        let is_bare = |bone: &&Bone| match bone.digit {
            Some(finger) => !finger.phalanges().iter().any(|&joint| covered[joint as usize]),
            None => !covered.contains(&true),
        };
        let bare: Vec<Bone> = joint_skin.bones[1..].iter().filter(is_bare).copied().collect();
        for bone in &bare {
            joint_skin.add_capsule(bone);
        }
        joint_skin
    }

    fn add_capsule(&mut self, bone: &Bone) {
        const SIDES: u32 = 10;
        let radius = if bone.digit.is_some() { 8.0 } else { 12.0 };
        let [start, end] = bone.ends;
        let axis = (end - start).normalize_or(Vec3::NEG_Z);
        let latitudes = [-90f32, -45.0, 0.0].map(|angle| (start, angle));
        for (row, (centre, angle)) in
            latitudes.into_iter().chain([0.0, 45.0, 90.0].map(|angle| (end, angle))).enumerate()
        {
            let first = self.vertices.len() as u32;
            let (sin, cos) = angle.to_radians().sin_cos();
            self.vertices.extend(ring(axis, SIDES as usize).map(|outwards| Vertex {
                position: centre + (axis * sin + outwards * cos) * radius,
                weights: vec![(bone.joint.into(), 1.0)],
            }));
            for side in (0..SIDES).filter(|_| row > 0) {
                let a = first + side;
                let b = first + (side + 1) % SIDES;
                self.triangles.extend([[a - SIDES, b - SIDES, b], [a - SIDES, b, a]]);
            }
        }
    }

    /// The bone that a point of skin belongs to: the nearest one of the part that moves it most.
    pub fn owner(&self, position: Vec3, weights: impl Iterator<Item = (Mover, f32)>) -> &Bone {
        let strongest =
            least(weights, |(_, weight)| -weight).map_or(Joint::Wrist, |(mover, _)| mover.joint);
        let bends =
            |joint: Joint| joint.finger().filter(|finger| finger.phalanges().contains(&joint));
        let related = self.bones.iter().filter(|bone| bends(bone.joint) == bends(strongest));
        least(related, |bone| onto_segment(position, bone.ends).distance_squared(position))
            .unwrap_or(&self.bones[0])
    }

    /// Where the forearm, a cuff or a sleeve starts along Z. Rigs put the wrist almost anywhere.
    pub fn cuff(&self) -> f32 {
        self.rest[Joint::Wrist as usize].position.z.clamp(65.0, 100.0)
    }
}

impl Vertex {
    fn strongest(&self) -> Joint {
        least(&self.weights, |(_, weight)| -weight).map_or(Joint::Wrist, |(mover, _)| mover.joint)
    }
}

impl Bone {
    /// From a point of skin towards the bone under it.
    pub fn inwards(&self, position: Vec3) -> Vec3 {
        (onto_segment(position, self.ends) - position).clamp_length_max(MAX_INWARD_DEPTH)
    }
}

pub(crate) fn in_work_units(joints: &Joints, anatomy: &Anatomy) -> [Rigid; Joint::COUNT] {
    let scale = 1.0 / unit(anatomy);
    joints.0.map(|frame| Rigid::new(frame.position * scale, frame.rotation))
}

/// The forearm first. Every finger gets a bone through the palm, whether the rig has one or not.
fn bones(anatomy: &Anatomy, rest: &[Rigid; Joint::COUNT]) -> Vec<Bone> {
    let at = |joint: Joint| rest[joint as usize].position;
    let wrist = at(Joint::Wrist);
    let mut bones =
        vec![Bone { joint: Joint::Wrist, ends: [wrist, wrist + Vec3::Z * 300.0], digit: None }];
    for finger in Finger::ALL {
        let Some((pad, _)) = anatomy.pad(&anatomy.rest(), finger) else { continue };
        let joints: Vec<Joint> =
            finger.phalanges().into_iter().filter(|&joint| anatomy.has(joint)).collect();
        if finger != Finger::Thumb {
            let metacarpal = finger.joints()[0];
            let knuckle = at(joints[0]);
            let joint = if anatomy.has(metacarpal) { metacarpal } else { Joint::Wrist };
            let base = wrist.lerp(knuckle, 0.15).with_x(0.5 * knuckle.x);
            bones.push(Bone { joint, ends: [base, knuckle], digit: None });
        }
        for (place, &joint) in joints.iter().enumerate() {
            let end = joints.get(place + 1).map_or(pad / unit(anatomy), |&next| at(next));
            let in_palm = finger == Finger::Thumb && place == 0 && joints.len() == 3;
            bones.push(Bone { joint, ends: [at(joint), end], digit: (!in_palm).then_some(finger) });
        }
    }
    bones
}

/// Each vertex's weights. A node that is no joint moves with the nearest joint or helper above it.
fn weights(hand: &HandModel) -> Vec<Vec<(Mover, f32)>> {
    let model = &hand.skin.cropped;
    let anatomy = hand.anatomy();
    let driven = |joint: &Joint| joint.finger().is_some() && anatomy.has(*joint);
    let last_phalanx =
        |finger: Finger| finger.phalanges().into_iter().rfind(|&joint| anatomy.has(joint));
    let wrist = Mover::from(Joint::Wrist);
    let mut movers: Vec<Mover> = Vec::with_capacity(model.nodes.len());
    for (index, node) in model.nodes.iter().enumerate() {
        let spare_bone = Joint::ALL
            .into_iter()
            .filter(driven)
            .find(|&joint| hand.rig.map().bone(joint) == Some(index));
        let tip_of =
            spare_bone.and_then(|joint| joint.finger().filter(|finger| finger.tip() == joint));
        let helper = (0..).zip(hand.rig.helpers()).find(|(_, helper)| helper.bone == index);
        let helper = helper.map(|(place, spare_bone)| Mover {
            joint: spare_bone.nearest_joint(),
            helper: Some(place),
        });
        let inherited = node.parent.map_or(wrist, |parent| movers[parent]);
        let spare_bone = tip_of.and_then(last_phalanx).or(spare_bone).map(Mover::from);
        movers.push(spare_bone.or(helper).unwrap_or(inherited));
    }
    let mut weights = Vec::new();
    for (node, primitive) in model.primitives() {
        let skin = model.nodes[node].skin.filter(|_| !primitive.joints.is_empty());
        weights.extend((0..primitive.positions.len()).map(|vertex| match skin {
            None => vec![(movers[node], 1.0)],
            Some(skin) => {
                let bones = &model.skins[skin].bones;
                let mover =
                    |joint: u16| bones.get(usize::from(joint)).map_or(wrist, |&bone| movers[bone]);
                primitive.influences(vertex).map(|(joint, weight)| (mover(joint), weight)).collect()
            }
        }));
    }
    weights
}
