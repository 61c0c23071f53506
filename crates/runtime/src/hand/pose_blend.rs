//! Takes the fingers from the shape that they had to their goal.

use super::curl::curl;
use crate::{Finger, Transition, pose::HandPose, smoothing::ramp};

/// The shares of a transition between which they are fully open.
pub(super) const OPEN: [f32; 2] = [0.3, 0.7];

#[derive(Clone, Debug)]
pub(super) struct PoseBlend {
    start: HandPose,
    pub transition: Transition,
    elapsed: f32,
    /// The shape that they pass through, and how much each finger takes of it.
    detour: Option<(HandPose, [f32; 5])>,
}

impl PoseBlend {
    pub fn new(start: HandPose, transition: Transition) -> Self {
        Self { start, transition, elapsed: 0.0, detour: None }
    }

    /// Makes the fingers that start more closed than `open` take a `share` of it on the way.
    pub fn opening(self, open: HandPose, share: f32) -> Self {
        let need = |finger| share * ramp(curl(&self.start, finger) - curl(&open, finger), 0.2, 0.6);
        Self { detour: (share > 0.0).then(|| (open, Finger::ALL.map(need))), ..self }
    }

    pub fn advance(&mut self, seconds: f32) {
        self.elapsed += seconds;
    }

    pub fn is_done(&self) -> bool {
        self.elapsed >= self.transition.seconds()
    }

    pub fn weight(&self) -> f32 {
        self.transition.weight(self.elapsed)
    }

    pub fn apply(&self, goal: HandPose) -> HandPose {
        if self.is_done() {
            return goal;
        }
        let mut shape = self.start;
        shape.blend(&goal, self.weight());
        if let Some((open, shares)) = &self.detour {
            let time = self.elapsed / self.transition.seconds();
            let weight = ramp(time, 0.0, OPEN[0]) * ramp(time, 1.0, OPEN[1]);
            let [thumb, index, middle, ring, little] = shares.map(|share| share * weight);
            shape.blend_fingers(open, [0.0, index, middle, ring, little]);
            // The thumb is straight while it swings, or its tip would cut the corner through the prop.
            shape.blend_thumb(
                open,
                [ramp(thumb, 0.2, 1.0), ramp(thumb, 0.0, 0.5), ramp(thumb, 0.0, 0.5)],
            );
        }
        shape
    }
}
