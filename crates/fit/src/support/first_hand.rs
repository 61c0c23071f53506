//! How the first hand holds the prop.

use glam::Vec3;
use gripwright_posing::JointAngles;
use gripwright_runtime::{Finger, Joint, internal::Rigid};

use super::handle::Handle;
use crate::geometry::mean;
use crate::plan::diagonal;
use crate::solid::PosedHand;
use crate::space::Prop;

/// How far off square a handle usually crosses the palm. Degrees.
const USUAL_LEAN: f32 = 15.0;
/// An index finger that is this much further from the handle's axis than the next finger is on or
/// beside a trigger. Work units.
const MIN_TRIGGER_REACH: f32 = 13.0;

/// In work space, where it is a left hand.
pub(super) struct FirstHand {
    pub shape: JointAngles,
    pub work_from_palm: Rigid,
    /// The middle of the fingers' curl, without the index finger.
    pub fist: Vec3,
    /// Through the fist, towards the thumb.
    pub axis: Vec3,
    /// The bar in the fist, with its axis towards the thumb.
    pub handle: Option<Handle>,
    pub has_trigger_finger: bool,
    /// The fingers that are round a pistol's grip, from the top.
    pub lower_fingers: Vec<Finger>,
    /// The skin's vertices.
    pub skin: Vec<Vec3>,
    joints: [Vec3; Joint::COUNT],
}

impl FirstHand {
    pub fn new(prop: &Prop, hand: &PosedHand) -> Self {
        let shape = hand.grasp.shape;
        let work_from_palm = prop.work_from_palm(hand.grasp.prop_from_palm);
        let joints = hand.joints.map(|joint| prop.point_in_work(joint));
        let lower_fingers = hand.fingers[usize::from(hand.fingers.len() > 1)..].to_vec();
        let curl = lower_fingers.iter().take(2).flat_map(|finger| &finger.joints()[1..]);
        let fist = mean(curl.map(|&joint| joints[joint as usize]));
        let fist = fist.unwrap_or(work_from_palm.position);
        let across_palm =
            work_from_palm.rotation * (diagonal(USUAL_LEAN) * Vec3::new(-1.0, 1.0, 1.0));
        let handle = Handle::in_fist(prop, fist, work_from_palm, across_palm);
        let (centre, axis) = handle.map_or((fist, across_palm), |bar| (bar.centre, bar.axis));
        let reach = |finger: Finger| {
            let offsets = finger.joints()[3..].iter().map(|&joint| joints[joint as usize] - centre);
            offsets.map(|offset| offset.reject_from_normalized(axis).length()).fold(0.0, f32::max)
        };
        let next_reach = lower_fingers.first().map_or(f32::INFINITY, |&finger| reach(finger));
        Self {
            shape,
            work_from_palm,
            fist,
            axis,
            handle,
            has_trigger_finger: reach(Finger::Index) > next_reach + MIN_TRIGGER_REACH,
            lower_fingers,
            skin: hand.skin.positions.iter().map(|&point| prop.point_in_work(point)).collect(),
            joints,
        }
    }

    pub fn joint(&self, joint: Joint) -> Vec3 {
        self.joints[joint as usize]
    }

    /// From the wrist towards the knuckles.
    pub fn ahead(&self) -> Vec3 {
        self.work_from_palm.rotation * Vec3::NEG_Z
    }

    /// The way that the back of the hand faces.
    pub fn back(&self) -> Vec3 {
        self.work_from_palm.rotation * Vec3::Y
    }

    /// How far the skin within `radius` of a line through `origin` goes along its `direction`.
    pub fn extent(&self, origin: Vec3, direction: Vec3, radius: f32) -> f32 {
        let offsets = self.skin.iter().map(|&point| point - origin);
        let near =
            offsets.filter(|offset| offset.reject_from_normalized(direction).length() < radius);
        near.map(|offset| offset.dot(direction)).fold(0.0, f32::max)
    }

    pub fn distance(&self, point: Vec3) -> f32 {
        self.skin.iter().map(|skin| skin.distance(point)).fold(f32::INFINITY, f32::min)
    }
}
