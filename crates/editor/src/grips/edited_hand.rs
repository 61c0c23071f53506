//! The hand that is being edited.

use std::sync::Arc;

use glam::Vec3;
use gripwright_fit::Grasp;
use gripwright_library::{AuthoredHold, AuthoredPose, Edit, GripEdit};
use gripwright_posing::{HandModel, JointAngles};
use gripwright_runtime::{
    Finger, Id, Joint, Side,
    internal::{Joints, Rigid, reflection},
};

/// One side of the selected grip or pose, as the shown rig plays it.
#[derive(Clone)]
pub struct EditedHand {
    pub item: Id,
    pub is_grip: bool,
    pub layer: Option<usize>,
    pub side: Side,
    pub hand: Arc<HandModel>,
    pub shape: JointAngles,
    pub world_from_palm: Rigid,
    pub stored: Option<AuthoredHold>,
    pub joints: Joints,
}

impl EditedHand {
    pub fn world_from_joint(&self, joint: Joint) -> Rigid {
        self.world_from_palm
            * (self.joints.hand_from_palm().inverse() * self.joints[joint]).on(self.side)
    }

    pub fn hand_from_world(&self, point: Vec3) -> Vec3 {
        self.joints.hand_from_palm()
            * (self.world_from_palm.inverse() * point * reflection(self.side))
    }

    pub fn grasp(&self) -> Grasp {
        Grasp { shape: self.shape, prop_from_palm: self.world_from_palm }
    }

    /// The middle of the grasp, which the hand turns about.
    pub fn pivot(&self) -> Vec3 {
        let fist =
            gripwright_runtime::internal::grip_from_palm(self.side, self.hand.anatomy().scale())
                .inverse();
        self.world_from_palm * fist.position
    }

    /// The edit that gives the hand this shape and, for a grip, this place. A layer has no place of
    /// its own, and moves each finger that is reshaped in it.
    pub fn moved(&self, shape: JointAngles, world_from_palm: Rigid) -> Edit {
        let side = self.side;
        let anatomy = self.hand.anatomy();
        let is_same = |finger: Finger| {
            finger.joints().iter().all(|&joint| shape.angles(joint) == self.shape.angles(joint))
        };
        if let Some(index) = self.layer {
            let hand_pose = Box::new(AuthoredPose::capture(shape, anatomy));
            let also = Finger::ALL.map(|finger| !is_same(finger));
            Edit::Grip(self.item, GripEdit::LayerPose { index, side, hand_pose, also })
        } else if self.is_grip {
            // A finger that the author has reshaped may be meant to stay off the prop.
            let (was_on, was_opposed) =
                self.stored.map(|stored| (stored.on_prop, stored.opposed)).unwrap_or_default();
            let on_prop = Finger::ALL.map(|finger| was_on[finger as usize] && is_same(finger));
            let opposed = was_opposed && on_prop == was_on;
            Edit::SetPlaced {
                grip: self.item,
                side,
                placed: AuthoredHold {
                    on_prop,
                    opposed,
                    ..AuthoredHold::capture(shape, world_from_palm, anatomy)
                },
            }
        } else {
            Edit::SetPosture {
                pose: self.item,
                side,
                hand_pose: AuthoredPose::capture(shape, anatomy),
            }
        }
    }

    pub fn reshaped(&self, shape: JointAngles) -> Edit {
        self.moved(shape, self.world_from_palm)
    }
}
