//! The state of the Grasp tool.

use glam::Vec3;
use gripwright_fit::{Candidate, GraspKind, Request};
use gripwright_runtime::Side;

/// The last click on a prop, and the other grasps that it offers.
#[derive(Default)]
pub struct GraspState {
    pub at: Option<Vec3>,
    pub kind: Option<GraspKind>,
    pub flip: bool,
    pub roll: f32,
    pub candidates: Vec<Candidate>,
    /// Counts requests, so that candidates which arrive late are dropped.
    pub round: u64,
}

impl GraspState {
    pub fn forget(&mut self) {
        *self = Self { round: self.round + 1, ..Self::default() };
    }

    pub fn request(&self, side: Side) -> Request {
        Request {
            at: self.at,
            kind: self.kind,
            flip: self.flip,
            roll: self.roll,
            ..Request::new(side)
        }
    }
}
