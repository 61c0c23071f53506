//! Hand shapes to start from.

use gripwright_runtime::{Finger, Joint, internal::Anatomy};

use crate::JointAngles;

/// The base's bend, spread and twist, then the bends of the other two joints.
type Thumb = [f32; 5];
/// The knuckle's spread, then the three bends.
type Digit = [f32; 4];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    thumb: Thumb,
    fingers: [Digit; 4],
    /// The little finger's metacarpal bend, which hollows the palm.
    cup: f32,
    /// The fingers whose tips meet the thumb's.
    touching: &'static [Finger],
}

const fn preset(name: &'static str, thumb: Thumb, fingers: [Digit; 4], cup: f32) -> Preset {
    Preset { name, thumb, fingers, cup, touching: &[] }
}

const CLOSED: [Digit; 4] = [
    [2.5, 73.0, 103.0, 60.0],
    [1.5, 85.0, 100.0, 60.0],
    [-1.0, 85.0, 99.0, 60.0],
    [-3.0, 82.0, 94.0, 60.0],
];
const STRAIGHT: Digit = [2.0, 2.0, 3.0, 2.0];
const THUMB_OVER: Thumb = [1.0, 22.0, 0.0, 48.0, 53.0];
const THUMB_UP: Thumb = [-24.0, -12.0, -8.0, -4.0, -14.0];
const LOOSE: [Digit; 4] = [
    [4.0, 14.0, 20.0, 9.0],
    [1.0, 18.0, 26.0, 11.0],
    [-2.0, 20.0, 30.0, 13.0],
    [-6.0, 20.0, 31.0, 15.0],
];

impl Preset {
    pub const RELAXED: Self = preset("relaxed", [-14.0, -5.0, -8.0, 6.0, 4.0], LOOSE, 3.0);
    pub const FLAT: Self = preset(
        "flat",
        [-10.0, -18.0, -24.0, 4.0, 0.0],
        [[0.0; 4], [0.0; 4], [0.0; 4], [0.0; 4]],
        0.0,
    );
    pub const FIST: Self = preset("fist", THUMB_OVER, CLOSED, 5.0);
    pub const POINT: Self = preset(
        "point",
        [3.0, 20.0, 1.0, 46.0, 48.0],
        [STRAIGHT, CLOSED[1], CLOSED[2], CLOSED[3]],
        5.0,
    );
    pub const THUMB_DOWN: Self = preset("thumb down", [2.0, 6.0, 0.0, 26.0, 30.0], LOOSE, 3.0);
    pub const WRAP: Self = preset(
        "wrap",
        [2.0, 20.0, 12.0, 18.0, 28.0],
        [
            [1.0, 34.0, 56.0, 32.0],
            [1.0, 42.0, 60.0, 34.0],
            [-1.0, 45.0, 58.0, 33.0],
            [-1.0, 44.0, 48.0, 30.0],
        ],
        6.0,
    );

    /// The angles as they were written, for no rig in particular.
    pub fn shape(&self) -> JointAngles {
        let mut shape = JointAngles::default();
        let [bend, spread, twist, proximal, distal] = self.thumb;
        shape.set_angles(Joint::ThumbMetacarpal, [bend, spread, twist]);
        shape.set_angles(Joint::ThumbProximal, [proximal, 0.0, 0.0]);
        shape.set_angles(Joint::ThumbDistal, [distal, 0.0, 0.0]);
        for (finger, [spread, bends @ ..]) in Finger::ALL[1..].iter().zip(self.fingers) {
            for (place, (joint, bend)) in finger.phalanges().into_iter().zip(bends).enumerate() {
                shape.set_angles(joint, [bend, if place == 0 { spread } else { 0.0 }, 0.0]);
            }
        }
        shape.set_angles(Joint::RingMetacarpal, [self.cup / 2.0, 0.0, 0.0]);
        shape.set_angles(Joint::LittleMetacarpal, [self.cup, 0.0, 0.0]);
        shape
    }

    /// The shape on one rig, with fingertips that should touch brought together.
    pub fn on(&self, anatomy: &Anatomy) -> JointAngles {
        let mut pose = self.shape().pose();
        let joints = anatomy.solve(&pose);
        for &finger in self.touching {
            let pads = anatomy.pad(&joints, finger).zip(anatomy.pad(&joints, Finger::Thumb));
            let direction = pads.and_then(|(pad, thumb)| (pad.0 - thumb.0).try_normalize());
            pose.contacts[finger as usize] =
                direction.map(|d| joints.hand_from_palm().rotation.conjugate() * d * 0.95);
        }
        if self.touching.is_empty() {
            self.shape()
        } else {
            JointAngles::from_pose(&anatomy.adapt(&pose))
        }
    }
}

pub const PRESETS: &[Preset] = &[
    Preset::RELAXED,
    Preset::FLAT,
    preset(
        "spread",
        [-28.0, -14.0, -16.0, 0.0, -8.0],
        [
            [15.0, -4.0, 3.0, 2.0],
            [3.0, -4.0, 3.0, 2.0],
            [-9.0, -4.0, 3.0, 2.0],
            [-23.0, -4.0, 3.0, 2.0],
        ],
        0.0,
    ),
    Preset::FIST,
    Preset::POINT,
    preset("thumbs up", THUMB_UP, CLOSED, 5.0),
    preset(
        "peace",
        [21.0, 28.0, 8.0, 40.0, 30.0],
        [
            [13.0, 0.0, 2.0, 1.0],
            [-8.0, 2.0, 2.0, 1.0],
            [1.0, 78.0, 102.0, 58.0],
            [-1.0, 76.0, 98.0, 58.0],
        ],
        8.0,
    ),
    Preset {
        touching: &[Finger::Index],
        ..preset(
            "ok",
            [3.0, 11.0, 8.0, 20.0, 26.0],
            [
                [0.0, 42.0, 56.0, 32.0],
                [0.0, 14.0, 18.0, 8.0],
                [-8.0, 4.0, 12.0, 6.0],
                [-18.0, -4.0, 8.0, 4.0],
            ],
            2.0,
        )
    },
    Preset {
        touching: &[Finger::Index],
        ..preset(
            "pinch",
            [6.0, 15.0, 9.0, 15.0, 12.0],
            [
                [2.0, 54.0, 42.0, 20.0],
                [0.0, 38.0, 42.0, 20.0],
                [-2.0, 32.0, 42.0, 20.0],
                [-5.0, 26.0, 38.0, 20.0],
            ],
            4.0,
        )
    },
    Preset {
        touching: &[Finger::Index, Finger::Middle],
        ..preset(
            "tripod",
            [11.0, 19.0, 13.0, 14.0, 12.0],
            [
                [7.0, 53.0, 40.0, 19.0],
                [1.0, 56.0, 47.0, 22.0],
                [-1.0, 56.0, 68.0, 38.0],
                [-2.0, 58.0, 72.0, 42.0],
            ],
            6.0,
        )
    },
    Preset::WRAP,
    preset(
        "sphere",
        [-4.0, 18.0, 12.0, 12.0, 24.0],
        [
            [11.0, 22.0, 42.0, 26.0],
            [2.0, 22.0, 46.0, 28.0],
            [-6.0, 26.0, 44.0, 27.0],
            [-15.0, 30.0, 36.0, 24.0],
        ],
        12.0,
    ),
    preset(
        "hook",
        [-10.0, -8.0, -10.0, 10.0, 12.0],
        [
            [0.0, 12.0, 82.0, 52.0],
            [0.0, 14.0, 88.0, 55.0],
            [0.0, 14.0, 86.0, 54.0],
            [0.0, 12.0, 74.0, 48.0],
        ],
        2.0,
    ),
    preset(
        "claw",
        [-18.0, 8.0, 0.0, 20.0, 50.0],
        [
            [13.0, -8.0, 66.0, 52.0],
            [3.0, -8.0, 70.0, 54.0],
            [-8.0, -6.0, 68.0, 52.0],
            [-19.0, -4.0, 62.0, 50.0],
        ],
        5.0,
    ),
    preset("finger gun", THUMB_UP, [STRAIGHT, CLOSED[1], CLOSED[2], CLOSED[3]], 5.0),
    preset(
        "horns",
        [13.0, 25.0, 4.0, 42.0, 38.0],
        [
            [7.0, 0.0, 2.0, 1.0],
            [1.5, 75.0, 104.0, 56.0],
            [-1.0, 74.0, 104.0, 56.0],
            [-12.0, 2.0, 4.0, 3.0],
        ],
        4.0,
    ),
];
