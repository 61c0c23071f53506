//! The space that one mesh fills.

use glam::Vec3;
use gripwright_geometry::{Bvh, bounds};

use super::orient::{self, Shell};

#[derive(Debug)]
pub(super) struct Volume {
    pub tree: Bvh,
    pub bounds: (Vec3, Vec3),
}

impl Volume {
    /// Turns the shells to face outwards. `None` if there are none, or their size is not finite.
    pub fn new(shells: &mut [Shell]) -> Option<Self> {
        let bounds = bounds(shells.iter().flatten().flatten().copied());
        let size = bounds.0.distance(bounds.1);
        if shells.is_empty() || !size.is_finite() {
            return None;
        }
        let mut tree = Bvh::new(shells.concat());
        let mut turned = false;
        for shell in shells.iter_mut() {
            if orient::faces_inwards(shell, &tree, size) {
                for triangle in shell.iter_mut() {
                    triangle.swap(1, 2);
                }
                turned = true;
            }
        }
        if turned {
            tree = Bvh::new(shells.concat());
        }
        Some(Self { tree, bounds })
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let (min, max) = self.bounds;
        point.cmpgt(min).all() && point.cmplt(max).all() && self.tree.winding_number(point) > 0.5
    }
}
