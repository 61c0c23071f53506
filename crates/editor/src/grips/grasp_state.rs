//! The state of the Grasp tool.

use glam::Vec3;
use gripwright_fit::{Candidate, Gesture, Grasp, GraspKind, Request};
use gripwright_runtime::Side;

/// The last click on a prop, and the other grasps that it offers.
#[derive(Default)]
pub struct GraspState {
    pub at: Option<Vec3>,
    pub kind: Option<GraspKind>,

    pub gesture: Option<Gesture>,
    /// The hand that the gesture which is going on would give, and the request that it is being found for.
    pub ghost: Option<Grasp>,
    pub ghost_request: Option<Request>,
    pub is_finding_ghost: bool,
    pub candidates: Vec<Candidate>,
    /// Counts requests, so that candidates which arrive late are dropped.
    pub round: u64,
}

impl GraspState {
    pub fn forget(&mut self) {
        *self = Self { round: self.round + 1, ..Self::default() };
    }

    pub fn request(&self, side: Side) -> Request {
        Request { at: self.at, kind: self.kind, gesture: self.gesture, ..Request::new(side) }
    }
}
