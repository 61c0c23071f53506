//! The whole body at one moment of a motion.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec3, vec3};
use gripwright_runtime::Side;

use super::feet::Foot;
use super::motion::{Motion, pitch, roll, yaw};
use super::skeleton::{Bone, outwards};
use crate::math::{ease, mix};

/// How much of its length a leg may span, so that a knee never locks.
const REACH: f32 = 0.997;

pub struct Pose {
    pub root: Vec3,
    pub hips: Vec3,
    /// Each bone's rotation in its parent.
    pub rotations: Vec<Quat>,
}

impl Pose {
    pub fn of(motion: &Motion, time: f32) -> Self {
        let rotations = Bone::all().map(|_| Quat::IDENTITY).collect();
        let mut pose = Self { root: motion.position(time), hips: Vec3::ZERO, rotations };
        pose.set(Bone::Root, yaw(motion.heading(time)));
        let effort = motion.effort(time);
        let (swing, stance) = (TAU * motion.phase(time)).sin_cos();
        let vigour = effort * mix(0.55, 1.0, motion.pace(time));
        let idling = if motion.speeds == [0.0; 2] { TAU * time / motion.duration } else { 0.0 };
        let sway = idling.sin();
        let breath = (2.0 * idling).sin();

        // The body leans into its acceleration, and is lowest over a planted foot.
        let push = yaw(-motion.heading(time)) * motion.acceleration(time);
        let lean = Quat::from_scaled_axis(Vec3::Y.cross(push) * 0.03);
        let bounce = 0.03 * vigour * (swing * swing - stance * stance);
        let drop = mix(0.008, 0.062, effort) + 0.005 * push.length() * effort - bounce;
        pose.hips = Bone::Hips.offset() + vec3(0.012 * (sway + stance * vigour), -drop, 0.0);
        let twist = swing * vigour;
        let tilt = 3.0 * stance * vigour + 1.2 * sway;
        pose.set(Bone::Hips, lean * yaw(7.0 * twist) * pitch(7.0 * effort) * roll(tilt));

        // The eyes lead a turn, and the head stays level while the shoulders counter the hips.
        let lead = (motion.heading(time + 0.12) - motion.heading(time)) * ease(0.0, 0.15, time);
        pose.set(Bone::Spine, yaw(0.15 * lead - 8.0 * twist) * pitch(2.0 * effort) * roll(-tilt));
        pose.set(Bone::Chest, yaw(0.2 * lead - 9.0 * twist) * pitch(effort - 0.7 * breath));
        let level = yaw(0.3 * lead + 4.5 * twist) * pitch(0.35 * breath - 3.5 * effort);
        pose.set(Bone::Neck, level);
        pose.set(Bone::Head, level);

        let feet = Side::ALL.map(|side| (side, motion.foot(side, time)));
        pose.hips.y -=
            feet.iter().map(|(side, foot)| pose.shortfall(*side, foot)).fold(0.0, f32::max);
        for (side, foot) in feet {
            pose.arm(side, effort, twist * outwards(side) + 0.03 * breath);
            pose.leg(side, &foot);
        }
        pose
    }

    fn set(&mut self, bone: Bone, rotation: Quat) {
        self.rotations[bone.index()] = rotation;
    }

    /// `forward` is from −1 to 1 through the arm's swing.
    fn arm(&mut self, side: Side, effort: f32, forward: f32) {
        let out = outwards(side);
        let swung = pitch(mix(3.0, 12.0, effort) - 36.0 * forward);
        let across = yaw(-out * (mix(8.0, 12.0, effort) + 6.0 * forward));
        self.set(Bone::UpperArm(side), swung * roll(out * mix(6.0, 11.0, effort)) * across);
        self.set(Bone::Forearm(side), pitch(-mix(14.0, 96.0, effort) - 14.0 * forward));
    }

    fn hip(&self, side: Side) -> Vec3 {
        self.hips + self.rotations[Bone::Hips.index()] * Bone::Thigh(side).offset()
    }

    /// How far the hips must come down for the leg to reach its foot.
    fn shortfall(&self, side: Side, foot: &Foot) -> f32 {
        let span = self.hip(side) - foot.ankle;
        let reach = REACH * (Bone::Shin(side).offset() + Bone::Foot(side).offset()).length();
        span.y - (reach * reach - span.with_y(0.0).length_squared()).sqrt()
    }

    /// Bends the knee so that the ankle is at the foot's, pointing it between hips and toes.
    fn leg(&mut self, side: Side, foot: &Foot) {
        let [thigh, shin] = [Bone::Shin(side), Bone::Foot(side)].map(|bone| bone.offset().length());
        let (up, span) = (self.hip(side) - foot.ankle).normalize_and_length();
        let corner = |near: f32, far: f32| {
            ((near * near + span * span - far * far) / (2.0 * near * span)).acos().to_degrees()
        };
        // A knee follows toes that turn out, and hardly those that turn in towards the other.
        let followed = if foot.heading * outwards(side) > 0.0 { 0.7 } else { 0.25 };
        let hinge = (yaw(followed * foot.heading) * Vec3::X).reject_from_normalized(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(hinge, up, hinge.cross(up)));
        let upper = straight * pitch(-corner(thigh, shin));
        let lower = straight * pitch(corner(shin, thigh));
        self.set(Bone::Thigh(side), self.rotations[Bone::Hips.index()].inverse() * upper);
        self.set(Bone::Shin(side), upper.inverse() * lower);
        self.set(Bone::Foot(side), lower.inverse() * foot.rotation());
        self.set(Bone::Toe(side), pitch(-foot.toes));
    }
}
