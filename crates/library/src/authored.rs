//! What the library stores for one hand.

use glam::{Quat, Vec3};
use gripwright_model::Plane;
use gripwright_posing::JointAngles;
use gripwright_runtime::{
    Side,
    internal::{Anatomy, HandPose, Hold, Rigid, is_bounded},
};

/// The greatest number that a library or a pack holds.
pub(crate) const LARGEST: f32 = 1e9;

/// Rounds to a number of decimals, so that files read and diff well.
pub(crate) fn rounded(value: Vec3, decimals: i32) -> Vec3 {
    let scale = 10f64.powi(decimals);
    value.map(|value| ((f64::from(value) * scale).round() / scale) as f32 + 0.0)
}

pub(crate) fn rounded_rotation(rotation: Quat) -> Quat {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    Quat::from_vec4(rounded(rotation.xyz(), 6).extend(rounded(Vec3::splat(rotation.w), 6).x))
}

/// A hand shape with the fingertips that touch in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AuthoredPose {
    pub shape: JointAngles,
    /// As [`HandPose::contacts`].
    pub contacts: [Option<Vec3>; 5],
}

impl From<JointAngles> for AuthoredPose {
    fn from(shape: JointAngles) -> Self {
        Self { shape, contacts: [None; 5] }
    }
}

impl AuthoredPose {
    /// A shape as it was made on one rig.
    pub fn capture(shape: JointAngles, anatomy: &Anatomy) -> Self {
        let mut pose = shape.pose();
        anatomy.find_contacts(&mut pose);
        Self { shape, ..Self::from_pose(&pose) }
    }

    /// A pose with the contacts that it has noted.
    pub fn from_pose(pose: &HandPose) -> Self {
        let contacts = pose.contacts.map(|contact| contact.map(|contact| rounded(contact, 4)));
        Self { shape: JointAngles::from_pose(pose), contacts }
    }

    pub fn pose(&self) -> HandPose {
        let mut pose = self.shape.pose();
        pose.contacts = self.contacts;
        pose
    }

    pub(crate) fn is_valid(&self) -> bool {
        HandPose::joints().all(|joint| is_bounded(self.shape.angles(joint).into()))
            && self.contacts[0].is_none()
            && self.contacts.iter().flatten().all(|contact| contact.length() <= 2.0)
    }

    /// The shape as a rig plays it.
    pub fn on(&self, anatomy: &Anatomy) -> JointAngles {
        let pose = self.pose();
        let adapted = anatomy.adapt(&pose);
        if adapted == pose { self.shape } else { JointAngles::from_pose(&adapted) }
    }
}

/// One side of a grip: a pose, and where the hand sits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AuthoredHold {
    pub hand_pose: AuthoredPose,
    pub prop_from_palm: Rigid,
    /// As [`Hold::anchor`]. It lets any other rig find its own place.
    pub anchor: Vec3,
    /// The digits that were on the prop when the hand was fitted or imported. A check expects them
    /// there, and a refit puts them back.
    pub on_prop: [bool; 5],
    /// Whether the thumb then opposed a finger, which a refit keeps.
    pub opposed: bool,
}

impl AuthoredHold {
    /// A shape and place as they were made on one rig.
    pub fn capture(shape: JointAngles, prop_from_palm: Rigid, anatomy: &Anatomy) -> Self {
        let anchor = rounded(anatomy.anchor(&shape.pose()), 6);
        Self {
            hand_pose: AuthoredPose::capture(shape, anatomy),
            prop_from_palm,
            anchor,
            on_prop: [false; 5],
            opposed: false,
        }
        .rounded()
    }

    pub fn hold(&self) -> Hold {
        let Rigid { position, rotation } = self.prop_from_palm;
        Hold {
            pose: self.hand_pose.pose(),
            prop_from_palm: Rigid::new(position, rotation.normalize()),
            anchor: self.anchor,
        }
    }

    /// The shape and `prop_from_palm` as a rig plays them on `side`.
    pub fn on(&self, side: Side, anatomy: &Anatomy) -> (JointAngles, Rigid) {
        (self.hand_pose.on(anatomy), self.hold().on_rig(side, anatomy).prop_from_palm)
    }

    #[must_use]
    pub fn mirrored(&self, plane: Plane) -> Self {
        Self {
            prop_from_palm: self.hold().mirrored(plane.normal, plane.offset).prop_from_palm,
            ..*self
        }
        .rounded()
    }

    /// The same grasp with its centre moved.
    #[must_use]
    pub fn centred_at(mut self, side: Side, centre: Vec3) -> Self {
        self.prop_from_palm.position += centre - self.hold().centre(side);
        self.rounded()
    }

    pub fn is_valid(&self) -> bool {
        let Rigid { position, rotation } = self.prop_from_palm;
        let is_unit = (rotation.length() - 1.0).abs() <= 0.1;
        is_unit && is_bounded(position) && is_bounded(self.anchor) && self.hand_pose.is_valid()
    }

    fn rounded(mut self) -> Self {
        let Rigid { position, rotation } = self.prop_from_palm;
        self.prop_from_palm = Rigid::new(rounded(position, 6), rounded_rotation(rotation));
        self
    }
}
