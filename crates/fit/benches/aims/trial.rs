//! One fit with no click, and its aim against the labels.

use std::fmt;

use glam::camera::rh::view::look_to_quat;
use glam::{Mat4, Quat, Vec3};
use gripwright_fit::{Candidate, CollisionMesh, Fitter, GraspKind, Request};
use gripwright_runtime::internal::{grip_from_palm, reflection};
use gripwright_runtime::{Finger, Joint, Side};

use super::labels::{Expected, Labelled};

const TOUCH_PITCH_DEGREES: f32 = 60.0;
/// In metres.
const MAX_HOLD_MISS: f32 = 0.045;
const MAX_TRIGGER_MISS: f32 = 0.025;

pub struct Trial {
    pub best: Candidate,
    /// The found aim's frame, or else that of a Touch controller which seats the hand unturned.
    pub prop_from_aim: Quat,
    pub has_aim: bool,
    pub error_degrees: Option<f32>,
    pub turn_degrees: f32,
    /// Metres from the middle of the fist to the labelled hold, and from the fingertip to the trigger.
    hold_miss: Option<f32>,
    trigger_miss: Option<f32>,
}

impl Trial {
    pub fn run(
        fitter: &Fitter,
        side: Side,
        prop: &Labelled,
        solid: &CollisionMesh,
        prop_from_upright: Mat4,
    ) -> Option<Self> {
        let best = fitter.grasp(solid, &Request::new(side)).ok()?;
        let aim = fitter.find_aim(solid, side, &best.grasp);

        let prop_from_palm = best.grasp.prop_from_palm;
        let unturned = prop_from_palm.rotation
            * grip_from_palm(side, 1.0).rotation.conjugate()
            * Quat::from_rotation_x(-TOUCH_PITCH_DEGREES.to_radians());
        let prop_from_aim =
            aim.map_or(unturned, |aim| look_to_quat(aim.forward, aim.up).conjugate());
        let upright_from_prop = prop_from_upright.inverse();
        let upright = |direction: Vec3| upright_from_prop.transform_vector3(direction);

        let joints = fitter.hand().anatomy().solve(&best.grasp.shape.pose());
        let joint = |joint: Joint| {
            let in_palm = joints.hand_from_palm().inverse() * joints[joint].position;
            upright_from_prop.transform_point3(prop_from_palm * (in_palm * reflection(side)))
        };
        let knuckles = Finger::ALL[1..].iter().map(|finger| joint(finger.phalanges()[0]));
        let tips =
            [Joint::ThumbTip, Joint::IndexTip, Joint::MiddleTip, Joint::RingTip, Joint::LittleTip];
        let tips = tips.map(joint).iter().sum::<Vec3>() / 5.0;
        let fist = tips.midpoint(knuckles.sum::<Vec3>() / 4.0);
        Some(Self {
            best,
            prop_from_aim,
            has_aim: aim.is_some(),
            error_degrees: aim
                .and_then(|aim| prop.error_degrees(upright(aim.forward), upright(aim.up))),
            turn_degrees: prop_from_aim.angle_between(unturned).to_degrees(),
            hold_miss: prop.holds.first().map(|hold| hold.point.distance(fist)),
            trigger_miss: prop.trigger.map(|trigger| trigger.distance(joint(Joint::IndexTip))),
        })
    }

    /// An aim within `degrees` of the label, or none where none is expected.
    pub fn is_right(&self, prop: &Labelled, degrees: f32) -> bool {
        match prop.expected {
            Expected::NoAim => !self.has_aim,
            _ => self.error_degrees.is_some_and(|error| error <= degrees),
        }
    }

    pub fn passes(&self, prop: &Labelled) -> bool {
        self.is_right(prop, 1.0) && (!prop.is_gun() || self.is_on_trigger())
    }

    /// A pistol grasp with an aim, at the labelled hold and on the labelled trigger.
    pub fn is_on_trigger(&self) -> bool {
        self.has_aim
            && self.best.kind == GraspKind::Pistol
            && self.hold_miss.is_none_or(|miss| miss <= MAX_HOLD_MISS)
            && self.trigger_miss.is_none_or(|miss| miss <= MAX_TRIGGER_MISS)
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.best.kind)?;
        match (self.has_aim, self.error_degrees) {
            (false, _) => write!(f, ", no aim")?,
            (true, None) => write!(f, ", an aim, turns {:.0}°", self.turn_degrees)?,
            (true, Some(error)) => write!(f, ", {error:.2}° off, turns {:.0}°", self.turn_degrees)?,
        }
        for (name, miss) in [("hold", self.hold_miss), ("trigger", self.trigger_miss)] {
            if let Some(miss) = miss {
                write!(f, ", {name} {:.0} mm", miss * 1e3)?;
            }
        }
        Ok(())
    }
}
