//! Binds the OpenXR joints to one hand of a skeleton.

mod anatomy;
mod bones;
mod chains;
mod contact;
mod frames;
mod helpers;
mod listed;
mod outline;

use alloc::{string::String, vec::Vec};
use core::fmt;

pub(crate) use anatomy::palm_frame;
pub use anatomy::{Anatomy, FINGER_ROLLS, TipHint};
use anatomy::{Points, knuckles};
pub use bones::BoneTransform;
pub use frames::Joints;
use glam::{Mat3, Mat4, Vec3};
pub use helpers::{BoundHelper, Helper, is_spare};
pub(crate) use listed::recognise;
pub use listed::{PackedHand, map_by_names};
pub use outline::Outline;

use crate::{
    Finger, Id, Joint, Side, Skeleton,
    pose::HandPose,
    rigid::{Rigid, arc, reflection, rotation_of},
    skeleton::{Fingertip, HandMap},
};

/// Why a skeleton could not be bound.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BindError {
    /// No bones look like a hand.
    NoHand,
    /// The pack lists no rig with this id.
    UnknownRig(Id),
    /// The hand's bones do not span a palm: it needs two fingers, or a finger and a thumb.
    NoPalm,
    /// A bone's bind matrix, or its parent's, has no size or is not finite.
    BadMatrix {
        /// The bone's name.
        bone: String,
    },
}

impl fmt::Display for BindError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoHand => f.write_str("the skeleton holds no hand"),
            Self::UnknownRig(id) => write!(f, "the pack lists no rig with the id {id}"),
            Self::NoPalm => f.write_str(
                "the hand's bones do not span a palm: it needs two fingers, or one and a thumb",
            ),
            Self::BadMatrix { bone } => {
                write!(f, "the bind matrix of the bone {bone:?} has no size or is not finite")
            }
        }
    }
}

impl core::error::Error for BindError {}

/// What an author or the skin knows about a rig, and its skeleton does not say.
#[derive(Clone, Debug, PartialEq)]
pub struct BindOptions {
    /// Metres in one unit of the skeleton's model space.
    pub scale: f32,
    /// Degrees added to the usual roll of the thumb.
    pub thumb_roll: f32,
    /// A finger with no hint gets human proportions.
    pub tips: [Option<TipHint>; 5],
    /// Bones that follow a joint. One that the skeleton lacks is left out.
    pub helpers: Vec<Helper>,
}

impl Default for BindOptions {
    fn default() -> Self {
        Self { scale: 1.0, thumb_roll: 0.0, tips: [None; 5], helpers: Vec::new() }
    }
}

/// One hand of a skeleton, ready to be posed.
#[derive(Clone, Debug)]
pub struct Rig {
    map: HandMap,
    tuning: BindOptions,
    anatomy: Anatomy,
    /// Holds the scale, and a reflection if the skeleton is a left hand.
    hand_from_model: Mat4,
    helpers: Vec<BoundHelper>,
    bones: Vec<bones::DrivenBone>,
}

impl Rig {
    /// Measures the hand that `map` picks out of `skeleton`.
    pub fn bind(skeleton: &Skeleton, map: HandMap, tuning: BindOptions) -> Result<Self, BindError> {
        for &bone in map.bones.iter().flatten() {
            let matrix = skeleton.model_from_bone.get(bone).ok_or(BindError::NoHand)?;
            // The bound keeps squared lengths finite.
            let is_bounded = matrix.to_cols_array().iter().all(|number| number.abs() < 1e9);
            if !is_bounded || !matrix.inverse().is_finite() {
                return Err(BindError::BadMatrix { bone: skeleton.names[bone].clone() });
            }
        }
        let right_from_model = Mat4::from_scale(reflection(map.side) * tuning.scale);
        let points = joint_points(&map, right_from_model, &skeleton.model_from_bone);
        let wrist = points[Joint::Wrist as usize]
            .or_else(|| guess_wrist(&points))
            .ok_or(BindError::NoPalm)?;
        let hand_from_right =
            palm_frame(wrist, &knuckles(&points)).ok_or(BindError::NoPalm)?.inverse();
        let hand_from_model = hand_from_right.matrix() * right_from_model;

        let wrist = hand_from_right * wrist;
        let mut points = points.map(|point| point.map(|point| hand_from_right * point));
        let axes = |joint| {
            map.bone(joint)
                .map(|bone| Mat3::from_mat4(hand_from_model * skeleton.model_from_bone[bone]))
        };
        for finger in Finger::ALL {
            points[finger.tip() as usize] =
                tip_point(finger, wrist, &points, tuning.tips[finger as usize], axes);
        }
        let anatomy = Anatomy::new(wrist, &points, &tuning.tips, tuning.thumb_roll);
        let helpers = helpers::bind(&tuning.helpers, skeleton, &map, &anatomy, hand_from_model);
        let drivable = drivable(&map, &anatomy);
        let bones = bones::Binding {
            skeleton,
            map: &drivable,
            helpers: &helpers,
            anatomy: &anatomy,
            hand_from_model,
        }
        .driven_bones()?;
        Ok(Self { map, tuning, anatomy, hand_from_model, helpers, bones })
    }

    /// Binds again with what the skin says of the fingertips: their measures, and the vertices of
    /// each last phalanx in model space.
    pub fn with_skin(
        self,
        skeleton: &Skeleton,
        tips: [Option<Fingertip>; 5],
        vertices: &[Vec<Vec3>; 5],
    ) -> Result<Self, BindError> {
        let tips = Finger::ALL.map(|finger| {
            let tip = tips[finger as usize].filter(|tip| tip.radius > 0.0)?;
            let last = self.anatomy.rest[finger.phalanges()[2] as usize].position;
            let from_last = |point| self.hand_from_model.transform_point3(point) - last;
            let end = from_last(tip.end);
            let pad = from_last(tip.pad);
            let radius = tip.radius * self.tuning.scale;
            let phalanx = vertices[finger as usize].iter().map(|&vertex| from_last(vertex));
            let outer = phalanx.filter(|point| point.dot(end) > 0.25 * end.length_squared());
            let outer: Vec<Vec3> = outer.map(|point| (point - pad) / radius).collect();
            Some(TipHint { end, pad, radius, outline: Outline::around(&outer) })
        });
        Self::bind(skeleton, self.map, BindOptions { tips, ..self.tuning })
    }

    /// Which bone plays each joint.
    pub fn map(&self) -> &HandMap {
        &self.map
    }

    /// The helpers of the [`BindOptions`] that were found.
    pub fn helpers(&self) -> &[BoundHelper] {
        &self.helpers
    }

    /// The hand's proportions.
    pub fn anatomy(&self) -> &Anatomy {
        &self.anatomy
    }

    /// Where the model stands when it plays `side` with its palm at `world_from_palm`. It is
    /// reflected if the skeleton is the other hand.
    pub fn world_from_model(&self, side: Side, world_from_palm: Rigid, joints: &Joints) -> Mat4 {
        let palm_from_hand = joints.hand_from_palm().inverse().on(side);
        let mut world_from_hand = (world_from_palm * palm_from_hand).matrix();
        world_from_hand.x_axis *= side.sign();
        world_from_hand * self.hand_from_model
    }

    /// Where the palm is when the model plays `side` at the origin, scaled to metres.
    pub fn palm_at_home(&self, side: Side, joints: &Joints) -> Rigid {
        let right_from_hand = Mat4::from_scale(reflection(self.map.side) * self.tuning.scale)
            * self.hand_from_model.inverse();
        let right_from_hand = Rigid::new(
            right_from_hand.w_axis.truncate(),
            rotation_of(Mat3::from_mat4(right_from_hand)),
        );
        (right_from_hand * joints.hand_from_palm()).on(side)
    }

    /// The transform of each bone that a pose sets, in the order of the skeleton. `joints` must
    /// come from this rig's [`Anatomy`].
    #[inline]
    pub fn bone_transforms<'a>(
        &'a self,
        joints: &'a Joints,
    ) -> impl Iterator<Item = BoneTransform> + 'a {
        self.bones.iter().map(|bone| bone.posed(joints, &self.helpers))
    }

    /// Where the joints are when the skeleton's bones stand at `posed`, one model-space matrix a
    /// bone. The wrist may have moved.
    pub fn read_joints(&self, skeleton: &Skeleton, posed: &[Mat4]) -> Joints {
        let model_from_hand = self.hand_from_model.inverse();
        let carry = |bone: usize, rest: Rigid| {
            let motion = self.hand_from_model
                * posed[bone]
                * skeleton.model_from_bone[bone].inverse()
                * model_from_hand;
            Rigid::new(
                motion.transform_point3(rest.position),
                rotation_of(Mat3::from_mat4(motion)) * rest.rotation,
            )
        };
        let first_finger =
            self.map.bones[Joint::ThumbMetacarpal as usize..].iter().flatten().next();
        let carrier = self.map.bone(Joint::Wrist).or_else(|| skeleton.parent(*first_finger?));
        let mut frames = Joint::ALL.map(|joint| {
            let bone = if joint == Joint::Wrist { carrier } else { self.map.bone(joint) };
            let rest = self.anatomy.rest[joint as usize];
            bone.map_or(rest, |bone| carry(bone, rest))
        });

        let points: Points =
            Joint::ALL.map(|joint| self.map.bone(joint).map(|_| frames[joint as usize].position));
        for finger in Finger::ALL {
            // Positions override rotations: a flat rig's rotations need not point at the next joint.
            for joint in finger.phalanges().map(|joint| joint as usize) {
                let next = points[joint + 1..=finger.tip() as usize].iter().flatten().next();
                if let Some(along) = points[joint]
                    .zip(next)
                    .and_then(|(place, next)| (place - *next).try_normalize())
                {
                    frames[joint].rotation =
                        arc(frames[joint].rotation * Vec3::Z, along) * frames[joint].rotation;
                }
            }
        }
        let wrist = frames[Joint::Wrist as usize];
        frames[Joint::Palm as usize] =
            palm_frame(wrist.position, &knuckles(&points)).unwrap_or(wrist);
        Joints(frames)
    }

    /// The shape that the rig was modelled in.
    pub fn bind_pose(&self) -> HandPose {
        self.anatomy.read(&self.anatomy.rest())
    }
}

/// The map without the bones of fingers that have no phalanx to move them.
fn drivable(map: &HandMap, anatomy: &Anatomy) -> HandMap {
    HandMap {
        side: map.side,
        bones: Joint::ALL.map(|joint| map.bone(joint).filter(|_| anatomy.has(joint))),
    }
}

fn joint_points(map: &HandMap, space_from_model: Mat4, model_from_bone: &[Mat4]) -> Points {
    map.bones.map(|bone| {
        bone.map(|bone| space_from_model.transform_point3(model_from_bone[bone].w_axis.truncate()))
    })
}

/// Where a wrist would be for fingers that hang straight off a forearm.
fn guess_wrist(points: &Points) -> Option<Vec3> {
    let mut sum = Vec3::ZERO;
    let mut count = 0.0;
    for finger in &Finger::ALL[1..] {
        let mut chain = finger.joints().iter().filter_map(|&joint| points[joint as usize]);
        if let (Some(root), Some(next)) = (chain.next(), chain.next()) {
            let has_metacarpal = points[finger.joints()[0] as usize].is_some();
            sum += root + (root - next) * if has_metacarpal { 0.3 } else { 2.0 };
            count += 1.0;
        }
    }
    (count > 0.0).then(|| sum / count)
}

/// Where a finger's last bone points: at its tip bone, else at the skin's end, else along the same
/// local vector as the bone before it.
fn tip_point(
    finger: Finger,
    wrist: Vec3,
    points: &Points,
    hint: Option<TipHint>,
    axes: impl Fn(Joint) -> Option<Mat3>,
) -> Option<Vec3> {
    let mut chain = finger
        .phalanges()
        .into_iter()
        .rev()
        .filter_map(|joint| Some((joint, points[joint as usize]?)));
    let (last, origin) = chain.next()?;
    let known = [points[finger.tip() as usize], hint.map(|hint| origin + hint.end)];
    if let Some(tip) =
        known.into_iter().flatten().find(|tip| tip.distance(origin) > 0.01 * origin.distance(wrist))
    {
        return Some(tip);
    }
    let Some((before, start)) = chain.next() else { return Some(origin + (origin - wrist) * 0.8) };
    let straight = origin - start;
    let carried = rotation_of(axes(last)? * axes(before)?.inverse()) * straight;
    let cosine = carried.dot(straight) / straight.length_squared();
    // Bones with unrelated axes give no direction for each other. Where the two before run along one
    // local vector, the last does too, however far the finger is curled.
    let shares_axes = chain.next().and_then(|(first, root)| {
        let along = rotation_of(axes(before)? * axes(first)?.inverse()) * (start - root);
        Some(along.normalize_or_zero().dot(straight.normalize_or_zero()) > 0.995)
    });
    let hinge = straight.cross(carried).normalize_or_zero();
    let is_curled = cosine > -0.2 && (finger == Finger::Thumb || hinge.x < -0.8);
    let plausible = cosine > 0.7 || shares_axes == Some(true) && is_curled;
    Some(origin + if plausible { carried } else { straight } * 0.85)
}
