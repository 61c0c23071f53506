//! The space that one mesh fills.

use glam::Vec3;

use super::orient::{self, Shell};
use super::tree::{self, Tree};

#[derive(Debug)]
pub(super) struct Volume {
    pub tree: Tree,
    pub bounds: (Vec3, Vec3),
}

impl Volume {
    /// Turns the shells to face outwards. `None` if there are none, or their size is not finite.
    pub fn new(shells: &mut [Shell]) -> Option<Self> {
        let bounds = tree::bounds(shells.iter().flatten().flatten().copied());
        let size = bounds.0.distance(bounds.1);
        if shells.is_empty() || !size.is_finite() {
            return None;
        }
        let mut tree = Tree::new(shells.concat());
        let mut turned = false;
        for shell in shells.iter_mut() {
            if orient::faces_inwards(shell, &tree, size) {
                shell.iter_mut().for_each(|triangle| triangle.swap(1, 2));
                turned = true;
            }
        }
        if turned {
            tree = Tree::new(shells.concat());
        }
        Some(Self { tree, bounds })
    }

    pub fn contains(&self, point: Vec3) -> bool {
        let (min, max) = self.bounds;
        point.cmpgt(min).all() && point.cmplt(max).all() && self.tree.winding_number(point) > 0.5
    }
}
