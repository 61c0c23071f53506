//! Whether a grasp is where a person would hold its prop. It reads only the hand's joints and the
//! labels, and so shares no code with the solver.

use std::fmt;

use glam::{Mat4, Vec3};
use gripwright_fit::Grasp;
use gripwright_posing::HandModel;
use gripwright_runtime::{Finger, Joint, Side, internal::reflection};

use super::labels::{Labelled, LabelledHold};

/// In metres.
const MAX_PLACE_ERROR: f32 = 0.045;
const MAX_TRIGGER_ERROR: f32 = 0.025;
const MAX_ANGLE_DEGREES: f32 = 60.0;

/// A grasp's errors against the labelled hold that it is nearest to.
#[derive(Clone, Copy, Debug)]
pub struct Verdict {
    place: f32,
    thumb_degrees: f32,
    roll_degrees: f32,
    trigger: f32,
}

impl Verdict {
    pub fn of(
        hand: &HandModel,
        side: Side,
        grasp: &Grasp,
        prop: &Labelled,
        upright_from_prop: Mat4,
    ) -> Option<Self> {
        let joints = hand.anatomy().solve(&grasp.shape.pose());
        let joint = |joint: Joint| {
            let in_palm = joints.hand_from_palm().inverse() * joints[joint].position;
            upright_from_prop.transform_point3(grasp.prop_from_palm * (in_palm * reflection(side)))
        };
        let knuckles = Finger::ALL[1..].iter().map(|finger| joint(finger.phalanges()[0]));
        let knuckles = knuckles.sum::<Vec3>() / 4.0;
        let tips = Finger::ALL.map(|finger| joint(finger.tip())).iter().sum::<Vec3>() / 5.0;
        let fist = knuckles.midpoint(tips);
        let thumb = (joint(Joint::IndexProximal) - joint(Joint::LittleProximal)).normalize();
        let ahead = knuckles - joint(Joint::Wrist);
        let trigger = prop.trigger.map_or(0.0, |face| face.distance(joint(Joint::IndexTip)));

        let against = |hold: &LabelledHold| {
            let along = hold.thumb.unwrap_or(thumb);
            let slid = (fist - hold.point).dot(along).clamp(-hold.slide, hold.slide);
            let roll = |wanted: Vec3| {
                wanted.reject_from(along).angle_between(ahead.reject_from(along)).to_degrees()
            };
            Self {
                place: fist.distance(hold.point + along * slid),
                thumb_degrees: thumb.angle_between(along).to_degrees(),
                roll_degrees: hold.ahead.map_or(0.0, roll),
                trigger,
            }
        };
        prop.holds.iter().map(against).min_by(|a, b| a.worst_share().total_cmp(&b.worst_share()))
    }

    pub fn passes(&self) -> bool {
        self.worst_share() <= 1.0 && self.trigger <= MAX_TRIGGER_ERROR
    }

    /// The greatest of the hold's errors, as a share of its limit.
    fn worst_share(&self) -> f32 {
        let angle = self.thumb_degrees.max(self.roll_degrees);
        (self.place / MAX_PLACE_ERROR).max(angle / MAX_ANGLE_DEGREES)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "place {:.0} mm, thumb {:.0}°, roll {:.0}°, trigger {:.0} mm",
            self.place * 1e3,
            self.thumb_degrees,
            self.roll_degrees,
            self.trigger * 1e3
        )
    }
}
