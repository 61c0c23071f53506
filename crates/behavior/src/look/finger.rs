//! An index finger that aims at a target while its hand points.

use glam::{Affine3A, EulerRot, Quat, Vec3};
use gripwright_runtime::{
    Finger, Hand, Joint, Pack, PackError,
    internal::{
        FINGER_ROLLS, HandPose, Rigid, hand_rig, hand_shape, reflection, show_shape, usable_seconds,
    },
};

use super::{AimBone, Look, aim::Frame, pack::Looks, solver::Solver};

const KNUCKLE: Joint = Joint::IndexProximal;
/// The degrees that a human knuckle turns about X, where bending is negative, and about Y.
const REACH: [[f32; 2]; 2] = [[-90.0, 45.0], [-25.0, 25.0]];

/// Turns one hand's index finger at its knuckle towards weighted targets, while the hand points and
/// holds nothing. The finger stays within the author's limits and a human knuckle's.
///
/// ```
/// use gripwright_behavior::Pointing;
/// use gripwright_runtime::{Hand, Input};
///
/// fn frame(finger: &mut Pointing, hand: &mut Hand, input: &Input, button: [f32; 3]) {
///     hand.update(1.0 / 90.0, input);
///     finger.set_target("button", Some(button));
///     finger.update(1.0 / 90.0, hand);
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Pointing {
    solver: Solver,
}

impl Pointing {
    /// The author's settings, if the library has any. Each hand needs a clone.
    ///
    /// # Errors
    /// If a newer Gripwright wrote the pack's looks, or they make no sense.
    pub fn from_pack(pack: &Pack) -> Result<Option<Self>, PackError> {
        Ok(Looks::of(pack)?.pointing.map(pointing))
    }

    /// The targets' names.
    pub fn targets(&self) -> impl Iterator<Item = &str> {
        self.solver.target_names()
    }

    /// As [`LookAt::set_target`](crate::LookAt::set_target), in the space of the hand's input.
    pub fn set_target(&mut self, name: &str, point: Option<[f32; 3]>) -> bool {
        self.solver.place(name, point)
    }

    /// Replaces the author's weight of a target, from 0 to 1. Says whether there is such a target.
    pub fn set_weight(&mut self, name: &str, weight: f32) -> bool {
        self.solver.weigh(name, weight)
    }

    /// How much a target draws the finger now, from 0 to 1.
    pub fn share(&self, name: &str) -> f32 {
        self.solver.share(name)
    }

    /// Switches aiming on or off. The finger fades to or from its pose.
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.solver.is_enabled = is_enabled;
    }

    /// Whether another update would change nothing, unless a target or the hand moved.
    pub fn is_at_rest(&self) -> bool {
        !self.solver.is_moving()
    }

    /// Moves on by `seconds`, and aims the finger until the hand's next update. Call it after that
    /// update, and after any behaviour's step.
    pub fn update(&mut self, seconds: f32, hand: &mut Hand) {
        let Some(bone) = self.solver.look.bones.first() else { return };
        let seconds = usable_seconds(seconds);
        let mut shape = *hand_shape(hand);
        self.solver.bones[0].frame = frame(bone, hand);
        let is_free = hand.is_tracked() && hand.held().is_none();
        self.solver.fade(seconds, is_free && is_pointing(&shape));
        if let Some(turn) = self.solver.turn(0, seconds) {
            shape.set_rotation(KNUCKLE, within_reach(shape.rotation(KNUCKLE), turn));
            show_shape(hand, &shape);
        }
    }
}

/// The finger from its knuckle to its tip, in the palm's axes as a right hand has them.
fn frame(bone: &AimBone, hand: &Hand) -> Option<Frame> {
    let anatomy = hand_rig(hand).anatomy();
    let joints = anatomy.has(Joint::IndexTip).then(|| anatomy.solve(hand_shape(hand)))?;
    let [knuckle, tip] =
        [KNUCKLE, Joint::IndexTip].map(|joint| joints.hand_from_palm().inverse() * joints[joint]);
    let world_from_palm =
        Affine3A::from_mat4(Rigid::checked(hand.world_from_joint(Joint::Palm))?.matrix());
    let aim = tip.position - knuckle.position;
    let axes = AimBone {
        aim: aim.into(),
        up: Vec3::X.cross(aim).into(),
        bone: String::new(),
        only: None,
        ..*bone
    };
    let mirror = Affine3A::from_scale(reflection(hand.side()));
    Frame::new(&axes, world_from_palm * mirror, Affine3A::from_translation(knuckle.position))
}

/// The knuckle's rotation after a turn. One that is past a limit already goes no further out.
fn within_reach(posed: Quat, turn: Quat) -> Quat {
    let neutral = Quat::from_rotation_z(FINGER_ROLLS[Finger::Index as usize].to_radians());
    let angles =
        |rotation: Quat| <[f32; 3]>::from((neutral.conjugate() * rotation).to_euler(EulerRot::XYZ));
    let before = angles(posed);
    let after = angles((turn * posed).normalize());
    let [x, y] = [0, 1].map(|axis| {
        let [low, high] = REACH[axis].map(f32::to_radians);
        after[axis].clamp(low.min(before[axis]), high.max(before[axis]))
    });
    neutral * Quat::from_euler(EulerRot::XYZ, x, y, before[2])
}

/// Whether the index finger is straight while the middle one is curled.
pub fn is_pointing(shape: &HandPose) -> bool {
    let bend =
        |joint: &Joint| (shape.rotation(*joint) * Vec3::Z).angle_between(Vec3::Z).to_degrees();
    let curl = |finger: Finger| finger.phalanges()[1..].iter().map(bend).sum::<f32>();
    curl(Finger::Index) < 45.0 && curl(Finger::Middle) > 70.0
}

/// A pointing finger for a look that has no [`flaw`](Look::flaw).
pub fn pointing(look: Look) -> Pointing {
    Pointing { solver: Solver::new(look) }
}

/// A pointing finger's state.
pub fn pointing_solver(finger: &Pointing) -> &Solver {
    &finger.solver
}
