//! The hand shapes that grasps start from and are held near. The natural look comes from these.

use gripwright_posing::JointAngles;
use gripwright_runtime::{Finger, Joint};

use crate::body::{Patch, angles};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Template {
    /// The base's bend, spread and twist, then the other two bends.
    thumb: [f32; 5],
    /// Each finger's spread and its first two bends.
    fingers: [[f32; 3]; 4],
    /// The little finger's metacarpal bend, which hollows the palm.
    cup: f32,
    pub pulls: [f32; Patch::COUNT],
    pub stiffness: f32,
}

/// Pulls for the first `count` fingers' three pads, the thumb's last two, and the palm's patches.
pub(crate) const fn pulls(
    count: usize,
    pads: [f32; 3],
    thumb: [f32; 2],
    palm: [f32; 3],
) -> [f32; Patch::COUNT] {
    let mut pulls = [0.0; Patch::COUNT];
    let mut place = 0;
    while place < 3 {
        let mut finger = 1;
        while finger <= count {
            pulls[Patch::Pad(Finger::ALL[finger], place).index()] = pads[place];
            finger += 1;
        }
        pulls[Patch::PALM[place].index()] = palm[place];
        place += 1;
    }
    pulls[Patch::Pad(Finger::Thumb, 1).index()] = thumb[0];
    pulls[Patch::Pad(Finger::Thumb, 2).index()] = thumb[1];
    pulls
}

const POWER: [f32; Patch::COUNT] = pulls(4, [0.6, 0.8, 1.0], [0.25, 1.5], [1.0, 1.0, 0.3]);
const CUPPED: [f32; Patch::COUNT] = pulls(4, [0.4, 0.6, 1.0], [0.2, 1.5], [0.8, 0.5, 0.0]);
const THREE_TIPS: [f32; Patch::COUNT] = pulls(2, [0.0, 0.0, 2.0], [0.0, 3.0], [0.0; 3]);
const TWO_TIPS: [f32; Patch::COUNT] = pulls(1, [0.0, 0.0, 3.0], [0.0, 3.0], [0.0; 3]);

#[rustfmt::skip]
impl Template {
    const THIN_WRAP: Self = Self::new([1.0, 6.0, 3.0, 20.0, 25.0], [[-3.0, 52.0, 80.0], [0.0, 66.0, 84.0], [3.0, 72.0, 82.0], [3.0, 76.0, 74.0]], 8.0, POWER);
    const MEDIUM_WRAP: Self = Self::new([4.0, 18.0, 11.0, 20.0, 30.0], [[0.0, 32.0, 52.0], [0.0, 40.0, 56.0], [2.0, 42.0, 54.0], [1.0, 40.0, 44.0]], 6.0, POWER);
    const FAT_WRAP: Self = Self::new([-2.0, 20.0, 20.0, 5.0, 18.0], [[3.0, 12.0, 30.0], [0.0, 14.0, 34.0], [1.0, 14.0, 32.0], [-2.0, 12.0, 24.0]], 3.0, POWER);
    const SMALL_SPHERE: Self = Self::new([3.0, 14.0, 11.0, 15.0, 25.0], [[10.0, 28.0, 45.0], [2.0, 28.0, 50.0], [-4.0, 32.0, 48.0], [-12.0, 36.0, 40.0]], 14.0, CUPPED);
    const LARGE_SPHERE: Self = Self::new([-15.0, -6.0, -8.0, 0.0, 10.0], [[12.0, 5.0, 15.0], [3.0, 5.0, 15.0], [-4.0, 5.0, 15.0], [-14.0, 5.0, 12.0]], 4.0, CUPPED);
    const SMALL_TRIPOD: Self = Self::new([6.0, 8.0, 6.0, 12.0, 15.0], [[-4.0, 48.0, 42.0], [5.0, 54.0, 44.0], [3.0, 58.0, 66.0], [2.0, 60.0, 68.0]], 6.0, THREE_TIPS).stiff(2.0);
    const LARGE_TRIPOD: Self = Self::new([4.0, 16.0, 13.0, 8.0, 12.0], [[2.0, 30.0, 36.0], [2.0, 34.0, 38.0], [0.0, 42.0, 52.0], [-2.0, 46.0, 54.0]], 6.0, THREE_TIPS).stiff(2.0);
    const SMALL_PINCH: Self = Self::new([1.0, 9.0, 6.0, 14.0, 14.0], [[0.0, 50.0, 40.0], [0.0, 32.0, 38.0], [-2.0, 26.0, 36.0], [-6.0, 20.0, 32.0]], 4.0, TWO_TIPS).stiff(2.0);
    const LARGE_PINCH: Self = Self::new([-2.0, 16.0, 12.0, 6.0, 10.0], [[2.0, 30.0, 34.0], [0.0, 18.0, 28.0], [-2.0, 16.0, 28.0], [-6.0, 14.0, 26.0]], 4.0, TWO_TIPS).stiff(2.0);

    pub const KEY_PINCH: Self = Self::new([-4.0, -4.0, -14.0, 14.0, 18.0], [[0.0, 50.0, 72.0], [0.0, 60.0, 82.0], [1.0, 66.0, 84.0], [1.0, 70.0, 80.0]], 6.0, pulls(0, [0.0; 3], [0.0, 3.0], [0.0; 3]))
        .pulling(Patch::Flank(Finger::Index), 3.0).stiff(2.0);
    pub const WRITING: Self = Self::new([2.0, 6.0, 4.0, 16.0, 26.0], [[-2.0, 44.0, 48.0], [3.0, 56.0, 52.0], [3.0, 62.0, 70.0], [2.0, 66.0, 74.0]], 8.0, TWO_TIPS)
        .pulling(Patch::Flank(Finger::Middle), 2.0).stiff(2.0);
    pub const FLAT: Self = Self::new([-14.0, -20.0, -26.0, 4.0, 2.0], [[6.0, 3.0, 6.0], [1.0, 3.0, 6.0], [-3.0, 3.0, 6.0], [-9.0, 3.0, 6.0]], 0.0, pulls(4, [0.3, 0.2, 0.4], [0.0, 0.15], [1.0, 1.0, 0.6])).stiff(12.0);
    /// The fingertips on one edge of something flat, and the thumb along the other.
    pub const CRADLE: Self = Self::new([-10.0, -8.0, -4.0, 14.0, 26.0], [[5.0, 14.0, 44.0], [0.0, 18.0, 52.0], [-2.0, 22.0, 54.0], [-5.0, 26.0, 46.0]], 4.0, pulls(4, [0.0, 0.2, 1.5], [0.3, 2.0], [0.0, 0.0, 0.3]));
    /// Two fingers through a handle, the thumb on top and the ring finger bracing it below.
    pub const LOOP_HOOK: Self = Self::new([0.0, -2.0, -6.0, 12.0, 15.0], [[0.0, 38.0, 78.0], [1.0, 48.0, 82.0], [1.0, 60.0, 86.0], [1.0, 68.0, 84.0]], 6.0, pulls(2, [0.4, 1.0, 0.3], [0.0, 1.5], [0.0; 3]))
        .pulling(Patch::Flank(Finger::Ring), 0.6);
    pub const LIP_HOOK: Self = Self::new([-4.0, -14.0, -16.0, 12.0, 14.0], [[-1.0, 16.0, 70.0], [0.0, 18.0, 80.0], [1.0, 16.0, 78.0], [2.0, 8.0, 58.0]], 2.0, pulls(4, [0.5, 0.8, 1.2], [0.0, 0.5], [0.4, 0.4, 0.1]));
    /// The thumb and the middle finger side by side, and the index finger ahead of its loop.
    pub const SCISSORS: Self = Self::new([2.0, 14.0, 8.0, 8.0, 10.0], [[6.0, 30.0, 48.0], [0.0, 40.0, 46.0], [-2.0, 46.0, 58.0], [-4.0, 50.0, 62.0]], 6.0, pulls(3, [0.0, 0.3, 0.8], [0.2, 1.0], [0.0; 3])).stiff(2.0);
    pub const PISTOL: Self = Self::new([0.0, 10.0, 0.0, 14.0, 12.0], [[6.0, 12.0, 52.0], [-2.0, 46.0, 76.0], [0.0, 50.0, 74.0], [0.0, 50.0, 62.0]], 6.0, POWER)
        .pulling(Patch::Pad(Finger::Index, 0), 0.0).pulling(Patch::Pad(Finger::Index, 1), 0.0).pulling(Patch::Pad(Finger::Index, 2), 1.5);
}

impl Template {
    pub const fn new(
        thumb: [f32; 5],
        fingers: [[f32; 3]; 4],
        cup: f32,
        pulls: [f32; Patch::COUNT],
    ) -> Self {
        Self { thumb, fingers, cup, pulls, stiffness: 1.0 }
    }

    pub const fn stiff(self, stiffness: f32) -> Self {
        Self { stiffness, ..self }
    }

    pub const fn pulling(mut self, patch: Patch, pull: f32) -> Self {
        self.pulls[patch.index()] = pull;
        self
    }

    /// The same with the index finger nearly straight.
    pub const fn pointing(mut self) -> Self {
        self.fingers[0] = [8.0, 18.0, 12.0];
        self
    }

    /// The same for a handle that crosses the palm this many degrees more aslant: the index finger
    /// reaches along it, and the little finger closes further.
    pub fn slanted(mut self, degrees: f32) -> Self {
        /// Each finger's change of its first two bends, for each degree.
        const BENDS: [[f32; 2]; 4] = [[-0.45, -0.4], [-0.3, -0.15], [-0.1, 0.0], [0.1, 0.1]];
        for (finger, [first, middle]) in self.fingers.iter_mut().zip(BENDS) {
            finger[1] = (finger[1] + first * degrees).max(8.0);
            finger[2] += middle * degrees;
        }
        self
    }

    pub fn wrap(diameter: f32) -> Self {
        if diameter < 50.0 {
            Self::THIN_WRAP.towards(&Self::MEDIUM_WRAP, (diameter - 22.0) / 28.0)
        } else {
            Self::MEDIUM_WRAP.towards(&Self::FAT_WRAP, (diameter - 50.0) / 50.0)
        }
    }

    pub fn sphere(diameter: f32) -> Self {
        Self::SMALL_SPHERE.towards(&Self::LARGE_SPHERE, (diameter - 65.0) / 120.0)
    }

    pub fn tripod(thickness: f32) -> Self {
        Self::SMALL_TRIPOD.towards(&Self::LARGE_TRIPOD, (thickness - 8.0) / 35.0)
    }

    pub fn pinch(thickness: f32) -> Self {
        Self::SMALL_PINCH.towards(&Self::LARGE_PINCH, (thickness - 5.0) / 38.0)
    }

    fn towards(mut self, other: &Self, share: f32) -> Self {
        let number =
            self.thumb.iter_mut().chain(self.fingers.as_flattened_mut()).chain([&mut self.cup]);
        let others = other.thumb.iter().chain(other.fingers.as_flattened()).chain([&other.cup]);
        number
            .zip(others)
            .for_each(|(number, other)| *number += (other - *number) * share.clamp(0.0, 1.0));
        self
    }

    pub fn shape(&self) -> JointAngles {
        let mut shape = JointAngles::default();
        let fingers = self
            .fingers
            .into_iter()
            .flat_map(|[spread, first, middle]| [spread, first, middle, angles::TENDON * middle]);
        for (angle, degrees) in self.thumb.into_iter().chain(fingers).enumerate() {
            angles::write(&mut shape, angle, degrees);
        }
        shape.set_angles(Joint::RingMetacarpal, [self.cup / 2.0, 0.0, 0.0]);
        shape.set_angles(Joint::LittleMetacarpal, [self.cup, 0.0, 0.0]);
        shape
    }
}
