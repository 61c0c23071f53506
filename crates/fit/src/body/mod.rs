//! A hand as the solver sees it, in work units.

pub(crate) mod angles;
mod joint_skin;
mod samples;
mod spheres;

use std::sync::Arc;

use glam::{Mat4, Quat, Vec3, Vec4};
use gripwright_posing::{HandModel, JointAngles};
use gripwright_runtime::{
    Finger, Joint,
    internal::{Joints, Rigid},
};

use crate::geometry::mean;
use angles::ANGLES;
pub(crate) use joint_skin::{JointSkin, Mover, in_work_units, unit};
pub(crate) use samples::{Cluster, Patch, Sample};
pub(crate) use spheres::{CollisionSphere, Pair};

/// A hand's shape and place while it is being solved.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HandConfig {
    pub shape: JointAngles,
    pub work_from_palm: Rigid,
}

pub(crate) struct SolverHand {
    pub hand: Arc<HandModel>,
    /// Metres in one work unit.
    pub unit: f32,
    /// From the knuckles' plane to the palm's skin.
    pub palm_depth: f32,
    pub sparse: Vec<Sample>,
    pub clusters: Vec<Cluster>,
    pub balls: Vec<CollisionSphere>,
    pub pairs: Vec<Pair>,
    pub limits: [(f32, f32); ANGLES],
    /// For each joint, a bit for each angle that moves it.
    pub moved_by: [u32; Joint::COUNT],
    /// The rotation of each digit's first joint when its angles are zero.
    pub neutral: [Quat; 5],
    /// Each phalanx's length, where the rig has it.
    pub lengths: [[Option<f32>; 3]; 5],
    joint_from_rest: [Rigid; Joint::COUNT],
}

/// Where a hand configuration puts everything.
pub(crate) struct Frames {
    pub work_from_joint: [Rigid; Joint::COUNT],
    work_from_rest: [Mat4; Joint::COUNT],
    /// The same for each of the rig's helper bones.
    work_from_helper_rest: Vec<Mat4>,
    /// Each angle's pivot, and its axis with the length of one degree.
    pub hinges: [(Vec3, Vec3); ANGLES],
}

impl SolverHand {
    pub fn new(hand: Arc<HandModel>) -> Self {
        let anatomy = hand.anatomy();
        let joint_skin = JointSkin::new(&hand);
        let dense = samples::dense(&joint_skin);
        let balls = spheres::balls(&joint_skin, &dense);
        let straight = JointAngles::default().pose();
        let length = |joint| {
            let bone = joint_skin.bones.iter().find(|bone| bone.joint == joint)?;
            Some(bone.ends[0].distance(bone.ends[1]))
        };
        let moves = |angle: usize, joint: Joint| {
            let (finger, place, _) = angles::meaning(angle);
            finger.phalanges()[place..].contains(&joint) && anatomy.has(joint)
        };
        let under_knuckles = dense
            .iter()
            .filter(|sample| matches!(sample.patch, Some(Patch::InnerPalm | Patch::OuterPalm)));
        Self {
            unit: unit(anatomy),
            palm_depth: mean(under_knuckles.map(|sample| sample.position))
                .map_or(14.0, |skin| -skin.y),
            sparse: samples::sparse(&dense, joint_skin.cuff()),
            clusters: samples::clusters(dense),
            pairs: spheres::pairs(&balls, &in_work_units(&anatomy.solve(&straight), anatomy)),
            balls,
            limits: std::array::from_fn(|angle| {
                let (joint, axis) = angles::joint(angle);
                axis.range(joint).into_inner()
            }),
            moved_by: Joint::ALL
                .map(|joint| (0..ANGLES).filter(|&a| moves(a, joint)).map(|a| 1 << a).sum()),
            neutral: Finger::ALL.map(|finger| straight.rotation(finger.phalanges()[0])),
            lengths: Finger::ALL.map(|finger| finger.phalanges().map(length)),
            joint_from_rest: joint_skin.rest.map(Rigid::inverse),
            hand,
        }
    }

    pub fn has(&self, finger: Finger) -> bool {
        self.lengths[finger as usize].iter().any(Option::is_some)
    }

    /// The fingers that the rig has, without the thumb.
    pub fn fingers(&self) -> impl Iterator<Item = Finger> {
        Finger::ALL.into_iter().skip(1).filter(|&finger| self.has(finger))
    }

    /// The ball that fills a fingertip.
    pub fn tip(&self, finger: Finger) -> Option<&CollisionSphere> {
        self.balls.iter().rfind(|ball| ball.on == Some((finger, 2)))
    }

    /// Real millimetres in work units.
    pub fn millimetres(&self, count: f32) -> f32 {
        count * 0.001 / self.unit
    }

    /// How far the skin moves between two configurations, on average.
    pub fn travel(&self, from: &HandConfig, to: &HandConfig) -> f32 {
        let [from, to] = [from, to].map(|config| self.frames(config));
        let moves = self.balls.iter().map(|ball| from.centre(ball).distance(to.centre(ball)));
        moves.sum::<f32>() / self.balls.len() as f32
    }

    pub fn frames(&self, config: &HandConfig) -> Frames {
        let anatomy = self.hand.anatomy();
        let pose = config.shape.pose();
        let joints = in_work_units(&anatomy.solve(&pose), anatomy);
        let work_from_hand = config.work_from_palm * joints[Joint::Palm as usize].inverse();
        let work_from_joint = joints.map(|joint| work_from_hand * joint);
        let helpers = self.hand.rig.helpers().iter().map(|helper| {
            let frame = helper.frame(&Joints(work_from_joint));
            (frame * self.joint_from_rest[helper.joint as usize]).matrix()
        });
        // A joint that has no bone has no frame of its own, but its angles still turn later bones.
        let turned = Finger::ALL.map(|finger| {
            let mut carried = config.work_from_palm.rotation;
            finger.phalanges().map(|joint| {
                carried *= pose.rotation(joint);
                carried
            })
        });
        let hinges = std::array::from_fn(|angle| {
            let (finger, place, axis) = angles::meaning(angle);
            let joint = finger.phalanges()[place];
            let axis = turned[finger as usize][place] * config.shape.axis_in_joint(joint, axis);
            (work_from_joint[joint as usize].position, axis * 1f32.to_radians())
        });
        let work_from_rest = std::array::from_fn(|joint| {
            (work_from_joint[joint] * self.joint_from_rest[joint]).matrix()
        });
        Frames { work_from_helper_rest: helpers.collect(), work_from_joint, work_from_rest, hinges }
    }
}

impl Frames {
    #[inline]
    fn motion(&self, mover: Mover) -> &Mat4 {
        match mover.helper {
            None => &self.work_from_rest[mover.joint as usize],
            Some(helper) => &self.work_from_helper_rest[helper as usize],
        }
    }

    /// One mover's share of a skinned point, with its weight as w.
    #[inline]
    pub fn share(&self, (mover, share): &(Mover, Vec4)) -> Vec4 {
        *self.motion(*mover) * *share
    }

    /// A sample's position, and the direction from there into the hand.
    #[inline]
    pub fn skin(&self, sample: &Sample) -> (Vec3, Vec3) {
        let point = sample.shares.iter().fold(Vec4::ZERO, |sum, share| sum + self.share(share));
        let inwards = self.work_from_rest[sample.joint as usize] * sample.inwards.extend(0.0);
        (point.truncate(), inwards.truncate())
    }

    pub fn normal_into(&self, sample: &Sample) -> Vec3 {
        let turned = |(mover, share): &(Mover, Vec4)| {
            self.motion(*mover).transform_vector3(sample.into_skin) * share.w
        };
        sample.shares.iter().map(turned).sum::<Vec3>().normalize_or_zero()
    }

    #[inline]
    pub fn centre(&self, ball: &CollisionSphere) -> Vec3 {
        self.work_from_joint[ball.joint as usize] * ball.centre
    }
}
