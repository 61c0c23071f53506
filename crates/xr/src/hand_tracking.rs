//! Whether a hand is bare or holds a controller, and where a bare one points.
//!
//! Runtimes blur the two. SteamVR makes up joints for a hand that holds a controller, and Quest makes
//! up a simple controller for a bare hand. The program gets one or the other, but a hand that the
//! runtime really tracks keeps the controls that it is using.

use glam::{Mat3, Quat, Vec2, Vec3};
use gripwright_runtime::{Finger, Joint, Side};

use crate::bindings::SIMPLE;
use crate::joints::{Joints, Source};
use crate::{Controller, Controls, Pose};

/// A squeeze, trigger or stick below this is at rest.
const AT_REST: f32 = 0.05;
/// How long made-up fingers go on moving after their control is let go, in seconds.
const SETTLING: f32 = 0.3;
/// How far a fingertip must move against the wrist to be taken for a real one, in metres.
const STIRRED: f32 = 0.02;
/// From the eyes to the neck, which stays still while the head turns, in the head's frame.
const NECK: Vec3 = Vec3::new(0.0, -0.08, 0.08);
/// How far below the neck and to its side a shoulder is, in metres.
const SHOULDER: Vec2 = Vec2::new(0.15, -0.12);
/// How long the ray takes to follow a tremor, in seconds. It follows larger turns sooner.
const RAY_LAG: f32 = 0.15;
/// The angle behind the hand at which that lag is halved, in radians.
const RAY_HASTE: f32 = 0.02;

/// All that the runtime reports for one side.
#[derive(Clone, Copy, Default)]
pub(crate) struct Reported {
    pub controller: Controller,
    pub joints: Option<(Joints, Source)>,
}

#[derive(Default)]
pub(crate) struct InputSourceSelector {
    is_bare: bool,
    had_controller: bool,
    /// Whether the fingers have moved by themselves since a control was last in use.
    has_stirred: bool,
    /// Seconds since a control was last in use.
    idle: f32,
    /// The fingertips in the wrist's frame, as the controls left them.
    left_at: Option<[Vec3; 5]>,
    ray: Option<Vec3>,
}

impl InputSourceSelector {
    pub fn decide(
        &mut self,
        side: Side,
        seconds: f32,
        head: Option<Pose>,
        reported: &Reported,
    ) -> Controller {
        let controller = reported.controller;
        let is_real = controller.controls.is_some()
            && controller.profile.is_some_and(|profile| profile != SIMPLE);
        if !std::mem::replace(&mut self.had_controller, is_real) && is_real {
            // One has just been picked up.
            self.has_stirred = false;
            self.idle = 0.0;
        }
        if let Some((joints, _)) = &reported.joints {
            self.has_stirred = !is_real || self.stirs(seconds, reported, joints);
        }
        self.is_bare = match &reported.joints {
            Some((_, Source::Hand)) => true,
            Some((_, Source::Controller)) => false,
            Some((_, Source::Unsaid)) => self.has_stirred,
            // The controller that Quest makes up goes on with a false pose while the hand is unseen.
            None => self.is_bare && !is_real,
        };
        self.has_stirred &= self.is_bare;
        match reported.joints.filter(|_| self.is_bare) {
            Some((joints, _)) => Controller {
                aim: head.and_then(|head| self.aim(side, seconds, head, &joints)),
                joints: Some(joints),
                controls: controller.controls.filter(|_| !self.has_stirred),
                ..Controller::default()
            },
            None => {
                self.ray = None;
                if self.is_bare { Controller::default() } else { controller }
            }
        }
    }

    /// Made-up fingers move only with the controls. So the hand is bare from when its fingers move
    /// by themselves, until a control is used.
    fn stirs(&mut self, seconds: f32, reported: &Reported, joints: &Joints) -> bool {
        let wrist = joints[Joint::Wrist as usize];
        let tips = Finger::ALL.map(|finger| {
            wrist.rotation.inverse() * (joints[finger.tip() as usize].position - wrist.position)
        });
        let in_use = reported.controller.controls.is_some_and(is_in_use);
        // Counted after the test, so that the first frame at rest is never compared.
        let is_settling = in_use || self.idle < SETTLING;
        self.idle = if in_use { 0.0 } else { self.idle + seconds };
        let left_at = self.left_at.filter(|_| !is_settling).unwrap_or(tips);
        self.left_at = Some(left_at);
        let moved = tips.iter().zip(left_at).any(|(now, then)| now.distance(then) > STIRRED);
        !in_use && (self.has_stirred || moved)
    }

    /// From the shoulder through the knuckles, which neither a pinch nor a turn of the wrist moves much.
    fn aim(&mut self, side: Side, seconds: f32, head: Pose, joints: &Joints) -> Option<Pose> {
        let [index, middle] = [Joint::IndexProximal, Joint::MiddleProximal]
            .map(|knuckle| joints[knuckle as usize].position);
        let position = index.midpoint(middle);
        let neck = head.position + head.rotation * NECK;
        // The body is taken to face the hand, so that looking aside does not swing the ray.
        let right = (position - neck).cross(Vec3::Y).normalize_or(head.rotation * Vec3::X);
        let outwards = if side == Side::Right { right } else { -right };
        let shoulder = neck + outwards * SHOULDER.x + Vec3::Y * SHOULDER.y;
        let wanted = (position - shoulder).try_normalize()?;
        let ray = self.ray.map_or(wanted, |ray| {
            let lag = RAY_LAG / (1.0 + ray.angle_between(wanted) / RAY_HASTE);
            ray.lerp(wanted, 1.0 - (-seconds / lag).exp()).normalize_or(wanted)
        });
        self.ray = Some(ray);
        let x = ray.cross(Vec3::Y).normalize_or(right);
        Some(Pose { position, rotation: Quat::from_mat3(&Mat3::from_cols(x, x.cross(ray), -ray)) })
    }
}

fn is_in_use(controls: Controls) -> bool {
    let Controls {
        squeeze, trigger, thumb_touch, trigger_touch, primary, secondary, stick, ..
    } = controls;
    squeeze.max(trigger).max(stick.length()) > AT_REST
        || thumb_touch
        || trigger_touch
        || primary
        || secondary
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOUCH: &str = "/interaction_profiles/oculus/touch_controller";
    const HEAD: Pose = Pose { position: Vec3::new(0.0, 1.6, 0.0), rotation: Quat::IDENTITY };
    const AHEAD: Vec3 = Vec3::new(0.15, 1.4, -0.45);
    const FRAME: f32 = 1.0 / 90.0;

    /// A hand whose fingertips are `reach` from its wrist.
    fn joints(position: Vec3, reach: f32) -> Joints {
        let mut joints = [Pose { position, rotation: Quat::IDENTITY }; Joint::COUNT];
        for finger in &Finger::ALL {
            joints[finger.tip() as usize].position.z -= reach;
        }
        joints
    }

    fn reported(profile: &'static str, squeeze: f32, joints: Option<(Joints, Source)>) -> Reported {
        let controller = Controller {
            grip: Some(HEAD),
            controls: Some(Controls { squeeze, ..Controls::default() }),
            profile: Some(profile),
            ..Controller::default()
        };
        Reported { controller, joints }
    }

    fn after(selector: &mut InputSourceSelector, frames: usize, reported: &Reported) -> Controller {
        (0..frames)
            .map(|_| selector.decide(Side::Right, FRAME, Some(HEAD), reported))
            .fold(Controller::default(), |_, last| last)
    }

    #[test]
    fn the_runtimes_word_on_the_source_decides() {
        let selector = &mut InputSourceSelector::default();
        let open = joints(AHEAD, 0.18);
        let bare = after(selector, 1, &reported(SIMPLE, 1.0, Some((open, Source::Hand))));
        assert_eq!((bare.joints, bare.grip, bare.controls), (Some(open), None, None));
        let held = reported(SIMPLE, 0.0, Some((open, Source::Controller)));
        assert_eq!(after(selector, 1, &held), held.controller);
    }

    #[test]
    fn an_unobstructed_hand_keeps_its_joints_and_has_the_controls_from_when_it_uses_them() {
        let rest = Controls::default();
        let selector = &mut InputSourceSelector::default();
        let mut controls_after = |frames, controls, reach| {
            let mut reported = reported(TOUCH, 0.0, Some((joints(AHEAD, reach), Source::Hand)));
            reported.controller.controls = Some(controls);
            let hand = after(selector, frames, &reported);
            assert_eq!((hand.joints, hand.grip), (Some(joints(AHEAD, reach)), None));
            hand.controls
        };
        for used in [
            Controls { stick: Vec2::Y, ..rest },
            Controls { primary: true, ..rest },
            Controls { secondary: true, ..rest },
            Controls { trigger: 1.0, ..rest },
            Controls { squeeze: 1.0, ..rest },
        ] {
            assert_eq!(controls_after(1, used, 0.08), Some(used));
            assert_eq!(controls_after(90, rest, 0.08), Some(rest), "a fist round the handle");
            assert_eq!(controls_after(1, rest, 0.18), None, "the controller is put down");
            assert_eq!(controls_after(90, rest, 0.08), None, "a bare fist");
        }
    }

    #[test]
    fn a_made_up_simple_controller_is_dropped_even_while_the_hand_is_unseen() {
        let selector = &mut InputSourceSelector::default();
        let unseen = reported(SIMPLE, 0.0, None);
        assert_eq!(after(selector, 1, &unseen), unseen.controller, "a real one has no joints");
        let seen = reported(SIMPLE, 1.0, Some((joints(AHEAD, 0.18), Source::Unsaid)));
        assert!(after(selector, 1, &seen).joints.is_some());
        assert_eq!(after(selector, 100, &unseen), Controller::default());
        assert!(after(selector, 1, &reported(TOUCH, 0.0, None)).grip.is_some());
    }

    #[test]
    fn fingers_that_follow_the_controls_are_made_up_and_ones_that_move_alone_are_real() {
        let selector = &mut InputSourceSelector::default();
        let mut is_bare = |frames, squeeze, reach| {
            let joints = Some((joints(AHEAD, reach), Source::Unsaid));
            after(selector, frames, &reported(TOUCH, squeeze, joints)).joints.is_some()
        };
        assert!(!is_bare(90, 0.0, 0.18));
        assert!(!is_bare(90, 1.0, 0.08));
        assert!(!is_bare(9, 0.0, 0.12), "the fingers lag behind the control");
        assert!(!is_bare(90, 0.0, 0.18));
        assert!(is_bare(1, 0.0, 0.12));
        assert!(is_bare(90, 0.0, 0.18));
        assert!(!is_bare(1, 1.0, 0.18));
    }

    #[test]
    fn a_bare_hands_ray_ignores_tremor_and_a_turned_head_but_follows_the_arm() {
        let mut selector = InputSourceSelector::default();
        let mut ray = |head: Pose, position: Vec3| {
            let reported = reported(SIMPLE, 0.0, Some((joints(position, 0.18), Source::Hand)));
            selector.decide(Side::Right, FRAME, Some(head), &reported).aim.unwrap().rotation
                * Vec3::NEG_Z
        };
        let first = ray(HEAD, AHEAD);
        assert!(first.angle_between(Vec3::NEG_Z) < 0.06, "{first}");
        // Unfiltered, two millimetres at this reach would be 0.2°.
        for shake in [0.002, -0.002].repeat(20) {
            assert!(ray(HEAD, AHEAD + Vec3::Y * shake).distance(first) < 0.05_f32.to_radians());
        }
        let rotation = Quat::from_rotation_y(1.0);
        let turned = Pose { position: HEAD.position + NECK - rotation * NECK, rotation };
        assert!((0..90).all(|_| ray(turned, AHEAD).distance(first) < 0.05_f32.to_radians()));
        let raised: Vec<Vec3> = (0..180).map(|_| ray(HEAD, AHEAD + Vec3::Y * 0.2)).collect();
        assert!(raised[179].y > 0.3 && raised[9].distance(raised[179]) < 2_f32.to_radians());
    }
}
