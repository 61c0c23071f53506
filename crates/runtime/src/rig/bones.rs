//! Turns joint frames into the skeleton's own parent-relative transforms.

use alloc::{boxed::Box, vec::Vec};

use glam::{Affine3A, Mat3, Mat4, Quat, Vec3A, Vec4};

use super::{Anatomy, BindError, BoundHelper, Joints};
use crate::{
    Joint, Skeleton,
    rigid::{Rigid, rotation_of},
    skeleton::HandMap,
};

/// One bone's transform relative to its parent: a scale, then a rotation, then a translation.
///
/// Set all three. A rig whose bones are siblings needs the translation, and a reflected bone's
/// rotation goes with the signs of this scale.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BoneTransform {
    /// The bone's index in the [`Skeleton`].
    pub bone: usize,
    /// x, y, z, in the parent's units.
    pub translation: [f32; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f32; 4],
    /// The bind pose's scale. It never changes.
    pub scale: [f32; 3],
}

/// What a bone moves with. The wrist has no motion.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Carrier {
    Joint(Joint),
    /// An index among the rig's helpers.
    Helper(u32),
}

/// A bone that a pose moves, or one between those that must stay in its bind pose.
#[derive(Clone, Debug)]
pub(super) struct DrivenBone {
    rest: BoneTransform,
    carrier: Carrier,
    parent_carrier: Carrier,
    /// Takes the carrier's rotation against the parent's carrier to the bone's own rotation. A
    /// product with fixed quaternions on both sides is linear. `None` if the bone never turns.
    turn: Option<Mat4>,
    /// `None` if the bone keeps its place on its parent, as it does in a chain.
    travel: Option<Box<Travel>>,
}

#[derive(Clone, Debug)]
struct Travel {
    /// The bone's origin in its carrier's frame.
    origin: Vec3A,
    parent_from_its_carrier: Affine3A,
}

/// One hand of a skeleton, while its bones are being bound.
pub(super) struct Binding<'a> {
    pub skeleton: &'a Skeleton,
    pub map: &'a HandMap,
    pub helpers: &'a [BoundHelper],
    pub anatomy: &'a Anatomy,
    pub hand_from_model: Mat4,
}

impl Binding<'_> {
    pub fn driven_bones(&self) -> Result<Vec<DrivenBone>, BindError> {
        let skeleton = self.skeleton;
        let is_known =
            |bone| self.map.bone(Joint::Wrist) == Some(bone) || self.carrier(bone).is_some();
        let mut bones = Vec::new();
        for bone in (0..skeleton.len()).filter(|&bone| self.carrier(bone).is_some()) {
            let between = skeleton.ancestors(bone).position(is_known).unwrap_or(0);
            bones.extend(skeleton.ancestors(bone).take(between).chain([bone]));
        }
        bones.sort_unstable();
        bones.dedup();
        bones.into_iter().map(|bone| self.driven(bone)).collect()
    }

    fn carrier(&self, bone: usize) -> Option<Carrier> {
        let mut fingers = Joint::ALL.into_iter().filter(|joint| joint.finger().is_some());
        let joint = fingers.find(|&joint| self.map.bone(joint) == Some(bone)).map(Carrier::Joint);
        let helper = (0..).zip(self.helpers).find(|(_, helper)| helper.bone == bone);
        joint.or(helper.map(|(index, _)| Carrier::Helper(index)))
    }

    fn rest(&self, carrier: Carrier) -> Rigid {
        self.anatomy.rest[match carrier {
            Carrier::Joint(joint) => joint,
            Carrier::Helper(helper) => self.helpers[helper as usize].joint,
        } as usize]
    }

    /// Whether a carrier turns, and whether it travels, against its parent's.
    fn finger_modes(&self, carrier: Carrier, parent: Carrier) -> (bool, bool) {
        match carrier {
            _ if carrier == parent => (false, false),
            Carrier::Joint(joint) if parent == Carrier::Joint(self.anatomy.before(joint)) => {
                (joint.finger().is_some_and(|finger| finger.tip() != joint), false)
            }
            _ => (true, true),
        }
    }

    fn driven(&self, bone: usize) -> Result<DrivenBone, BindError> {
        let skeleton = self.skeleton;
        let model_from_bone = self.skeleton.model_from_bone[bone];
        let model_from_parent =
            skeleton.parent(bone).map_or(Mat4::IDENTITY, |parent| skeleton.model_from_bone[parent]);
        let parent_from_hand = (self.hand_from_model * model_from_parent).inverse();
        let (scale, rotation, translation) =
            (model_from_parent.inverse() * model_from_bone).to_scale_rotation_translation();
        if !(parent_from_hand.is_finite() && rotation.is_finite() && translation.is_finite()) {
            return Err(BindError::BadMatrix { bone: skeleton.names[bone].clone() });
        }
        let parent_carrier = skeleton.ancestors(bone).find_map(|above| self.carrier(above));
        let parent_carrier = parent_carrier.unwrap_or(Carrier::Joint(Joint::Wrist));
        let carrier = self.carrier(bone).unwrap_or(parent_carrier);

        let rest_pose = self.rest(carrier);
        let above = self.rest(parent_carrier);
        let rotation = rotation.normalize();
        let axes = rotation_of(Mat3::from_mat4(parent_from_hand));
        let origin = (self.hand_from_model * model_from_bone).w_axis.truncate();
        let (turns, travels) = self.finger_modes(carrier, parent_carrier);
        Ok(DrivenBone {
            rest: BoneTransform {
                bone,
                translation: translation.into(),
                rotation: rotation.into(),
                scale: scale.into(),
            },
            carrier,
            parent_carrier,
            turn: turns.then(|| {
                between(axes * above.rotation, (axes * rest_pose.rotation).conjugate() * rotation)
            }),
            travel: travels.then(|| {
                Box::new(Travel {
                    origin: (rest_pose.inverse() * origin).into(),
                    parent_from_its_carrier: Affine3A::from_mat4(parent_from_hand * above.matrix()),
                })
            }),
        })
    }
}

/// The matrix that takes a quaternion `q` to `left * q * right`.
fn between(left: Quat, right: Quat) -> Mat4 {
    let [x, y, z, w] = Vec4::AXES.map(|axis| Vec4::from(left * Quat::from_vec4(axis) * right));
    Mat4::from_cols(x, y, z, w)
}

impl DrivenBone {
    #[inline]
    pub fn posed(&self, joints: &Joints, helpers: &[BoundHelper]) -> BoneTransform {
        let Some(turn) = &self.turn else { return self.rest };
        match (self.carrier, self.parent_carrier) {
            (Carrier::Joint(carrier_joint), Carrier::Joint(above)) => {
                self.carried(turn, &joints[carrier_joint], &joints[above])
            }
            _ => self.helped(turn, joints, helpers),
        }
    }

    /// It is kept out of line, so that the loop over a plain rig's bones stays small.
    #[inline(never)]
    fn helped(&self, turn: &Mat4, joints: &Joints, helpers: &[BoundHelper]) -> BoneTransform {
        let frame = |carrier| match carrier {
            Carrier::Joint(joint) => joints[joint],
            Carrier::Helper(helper) => helpers[helper as usize].frame(joints),
        };
        self.carried(turn, &frame(self.carrier), &frame(self.parent_carrier))
    }

    #[inline(always)]
    fn carried(&self, turn: &Mat4, joint_place: &Rigid, above: &Rigid) -> BoneTransform {
        let mut posed = self.rest;
        let back = above.rotation.conjugate();
        posed.rotation = (*turn * Vec4::from(back * joint_place.rotation)).normalize().into();
        if let Some(Travel { origin, parent_from_its_carrier }) = self.travel.as_deref() {
            let way =
                Vec3A::from(joint_place.position - above.position) + joint_place.rotation * *origin;
            posed.translation = parent_from_its_carrier.transform_point3a(back * way).into();
        }
        posed
    }
}
