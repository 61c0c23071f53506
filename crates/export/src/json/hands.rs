//! The records of hands: rigs, poses and holds.

use glam::{Quat, Vec3};
use gripwright_model::Trs;
use gripwright_runtime::{
    Finger, Joint, Side,
    internal::{self as pack, BindOptions, HandPose, PackedHand, Rigid, TipHint, reflection},
};
use schemars::JsonSchema;
use serde::Serialize;

use super::values::{
    FingerName, JointName, Number, Place, Quaternion, Spelling, Table, Vector, on,
};
use crate::{BakedHand, Clip};

#[derive(Serialize, JsonSchema)]
pub struct RigHand {
    /// Metres in one unit of the model's file.
    #[schemars(extend("exclusiveMinimum" = 0))]
    scale: Number,
    thumb_roll_deg: Number,
    /// Its sign tells a hand from a reflected twin with the same bone names.
    handedness: Number,
    bones: Table<JointName, String>,
    /// From each mapped joint to the one before it.
    lengths_m: Table<JointName, Number>,
    fingertips: Table<FingerName, Fingertip>,
    helpers: Vec<Helper>,
}

/// A bone that takes a share of a joint's turn from the bind pose.
#[derive(Serialize, JsonSchema)]
struct Helper {
    bone: String,
    joint: JointName,
    #[schemars(range(min = -2, max = 2))]
    weight: Number,
}

/// From the finger's last bone, in the bind pose's palm axes.
#[derive(Serialize, JsonSchema)]
struct Fingertip {
    end_m: Vector,
    pad_m: Vector,
    #[schemars(range(min = 0))]
    radius_m: Number,
    /// Points of the skin, from the pad's centre in 24ths of its radius.
    #[schemars(length(equal = 40))]
    outline: Option<Vec<[i32; 3]>>,
}

impl RigHand {
    pub fn of(hand: &PackedHand, side: Side, spelling: Spelling) -> Self {
        let PackedHand { bones, lengths, handedness, tuning } = hand;
        let BindOptions { scale, thumb_roll, tips, helpers } = tuning;
        let mapped = || {
            Joint::ALL.into_iter().filter_map(|joint| Some((joint, bones[joint as usize].clone()?)))
        };
        let tips = Finger::ALL.into_iter().zip(*tips);
        let helpers = helpers.iter().map(|helper| Helper {
            bone: helper.bone.clone(),
            joint: spelling.joint(helper.joint),
            weight: Number(helper.weight),
        });
        Self {
            scale: Number(*scale),
            thumb_roll_deg: Number(*thumb_roll),
            handedness: Number(*handedness),
            bones: mapped().map(|(joint, bone)| (spelling.joint(joint), bone)).collect(),
            lengths_m: mapped()
                .map(|(joint, _)| (spelling.joint(joint), Number(lengths[joint as usize])))
                .collect(),
            fingertips: tips
                .filter_map(|(finger, tip)| Some((FingerName(finger), Fingertip::of(tip?, side))))
                .collect(),
            helpers: helpers.collect(),
        }
    }
}

impl Fingertip {
    fn of(TipHint { end, pad, radius, outline }: TipHint, side: Side) -> Self {
        let sign = reflection(side).x as i32;
        let point = |[x, y, z]: [i8; 3]| [i32::from(x) * sign, y.into(), z.into()];
        Self {
            end_m: on(side, end),
            pad_m: on(side, pad),
            radius_m: Number(radius),
            outline: outline.map(|outline| outline.0.map(point).into()),
        }
    }
}

#[derive(Serialize, JsonSchema)]
struct Shape {
    #[schemars(extend("minProperties" = 19, "maxProperties" = 19))]
    rotations: Table<JointName, Quaternion>,
    /// From the thumb's pad to a touching finger's, in palm axes and summed radii.
    contacts: Table<FingerName, Vector>,
}

impl Shape {
    fn of(pose: &HandPose, side: Side, spelling: Spelling) -> Self {
        let rotation = |joint| Rigid::new(Vec3::ZERO, pose.rotation(joint)).on(side).rotation;
        let contacts = Finger::ALL.into_iter().zip(pose.contacts);
        Self {
            rotations: HandPose::joints()
                .map(|joint| (spelling.joint(joint), rotation(joint).into()))
                .collect(),
            contacts: contacts
                .filter_map(|(finger, at)| Some((FingerName(finger), on(side, at?))))
                .collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Pose {
    #[serde(flatten)]
    shape: Shape,
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<PlayedJoints>,
}

impl Pose {
    pub fn of(
        pose: &HandPose,
        side: Side,
        spelling: Spelling,
        joints: Option<PlayedJoints>,
    ) -> Self {
        Self { shape: Shape::of(pose, side, spelling), joints }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Hold {
    #[serde(flatten)]
    shape: Shape,
    prop_from_palm: Place,
    /// The middle of the grasp in the palm frame.
    anchor_m: Vector,
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<PlayedJoints>,
}

impl Hold {
    pub fn of(
        hold: &pack::Hold,
        side: Side,
        spelling: Spelling,
        joints: Option<PlayedJoints>,
    ) -> Self {
        Self {
            shape: Shape::of(&hold.pose, side, spelling),
            prop_from_palm: hold.prop_from_palm.into(),
            anchor_m: on(side, hold.anchor),
            joints,
        }
    }
}

/// With WebXR's names only: each joint in the palm frame, as the export's rig plays it.
#[derive(Serialize, JsonSchema)]
#[schemars(extend("minProperties" = 25, "maxProperties" = 25))]
pub struct PlayedJoints(Table<JointName, Place>);

impl PlayedJoints {
    /// Of an item, or of one of its layers. `prop_from_palm` is the source grip's, from which a rig's own differs.
    pub fn of(
        hand: &BakedHand,
        item: gripwright_runtime::Id,
        layer: Option<usize>,
        prop_from_palm: Option<Rigid>,
    ) -> Option<Self> {
        let clip = hand.clip(item)?;
        let palm_from_joint = match layer {
            Some(index) => &clip.layers.get(index)?.palm_from_joint,
            None => &clip.palm_from_joint,
        };
        let axes = joint_from_bone(hand, clip);
        let palm_from_played =
            prop_from_palm.zip(clip.attach).map_or(Rigid::IDENTITY, |(source, attach)| {
                let played = Trs::from_matrix(
                    attach.prop_from_hand * hand.hand_from_model() * clip.model_from_palm,
                );
                source.inverse() * Rigid::new(played.translation, played.rotation)
            });
        let placed = |joint: Joint| {
            let Rigid { position, rotation } = palm_from_played * palm_from_joint[joint as usize];
            let turned = Rigid::new(position, (rotation * axes[joint as usize]).normalize());
            (Spelling::WebXr.joint(joint), turned.into())
        };
        Some(Self(
            Joint::ALL.into_iter().filter(|&joint| joint != Joint::Palm).map(placed).collect(),
        ))
    }
}

/// A bone with a WebXR name keeps its own axes, so that its model plays exactly. Those of WebXR's
/// generic hand are up to 24° from the ones that its joints' positions give.
fn joint_from_bone(hand: &BakedHand, clip: &Clip) -> [Quat; Joint::COUNT] {
    let skin = &hand.model.skin;
    let palm_from_node =
        skin.whole.world_from_nodes(clip.model_from_palm.inverse(), &clip.transforms);
    Joint::ALL.map(|joint| {
        let is_named =
            |&bone: &usize| skin.whole.nodes[bone].name == Spelling::WebXr.joint(joint).0.name();
        let bone = skin.map.bone(joint).filter(is_named).map(|bone| palm_from_node[bone]);
        bone.filter(|matrix| matrix.determinant() > 0.0).map_or(Quat::IDENTITY, |matrix| {
            clip.palm_from_joint[joint as usize].rotation.conjugate()
                * Trs::from_matrix(matrix).rotation
        })
    })
}
