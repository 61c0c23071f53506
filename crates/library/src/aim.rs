//! A grip's aim, for each hand.

use glam::Vec3;
use gripwright_runtime::{Side, internal::AimAxes};

use crate::authored::rounded;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aims {
    /// By `Side as usize`. Every rig shares them.
    pub sides: [Option<AimAxes>; 2],
    /// Whether the author set or cleared them, so that no fit replaces them.
    pub is_authored: bool,
}

impl Aims {
    pub fn get(&self, side: Side) -> Option<AimAxes> {
        self.sides[side as usize]
    }

    pub(crate) fn set(&mut self, side: Side, aim: Option<AimAxes>) {
        self.sides[side as usize] =
            aim.map(|aim| AimAxes { forward: rounded(aim.forward, 6), up: rounded(aim.up, 6) });
    }

    /// Gives the other side the mirror image of the aim of `from`.
    pub(crate) fn mirror(&mut self, from: Side, normal: Vec3) {
        self.set(from.other(), self.get(from).map(|aim| aim.mirrored(normal)));
    }
}

/// Whether its directions are a unit long and at right angles, as far as rounding allows.
pub(crate) fn is_valid(aim: AimAxes) -> bool {
    aim.forward.is_normalized() && aim.up.is_normalized() && aim.forward.dot(aim.up).abs() < 1e-4
}
