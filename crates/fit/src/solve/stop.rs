//! Stops a digit that is being bent where it meets the prop.

use gripwright_posing::JointAngles;
use gripwright_runtime::Finger;

use super::Solver;
use crate::body::HandConfig;
use crate::distance_field::Detail;

/// The most that a joint turns between two tests, in degrees.
const STEP_DEGREES: f32 = 1.0;
/// How much deeper skin may go, in millimetres.
const GIVE_MM: f32 = 0.3;

impl Solver<'_> {
    /// Each digit turned from `start` towards `wanted` until it would go deeper into the prop.
    pub fn bend_until_contact(&self, start: &HandConfig, wanted: &JointAngles) -> JointAngles {
        let mut config = *start;
        for finger in Finger::ALL {
            let joints = finger.joints().iter();
            let turns = joints.clone().map(|&joint| {
                [start.shape.angles(joint), wanted.angles(joint)].map(glam::Vec3::from)
            });
            let most =
                turns.clone().map(|[from, to]| (to - from).abs().max_element()).fold(0.0, f32::max);
            let steps = (most / STEP_DEGREES).ceil() as u16;
            if steps == 0 {
                continue;
            }
            let allowed = self.depth_of(finger, &config) + self.body.millimetres(GIVE_MM);
            for step in 1..=steps {
                let mut next = config;
                for (&joint, [from, to]) in joints.clone().zip(turns.clone()) {
                    next.shape.set_angles(
                        joint,
                        from.lerp(to, f32::from(step) / f32::from(steps)).into(),
                    );
                }
                if self.depth_of(finger, &next) > allowed {
                    break;
                }
                config = next;
            }
        }
        config.shape
    }

    fn depth_of(&self, finger: Finger, config: &HandConfig) -> f32 {
        let frames = self.body.frames(config);
        let samples = self.body.clusters.iter().map(|cluster| &cluster.samples[0]);
        let depth = |sample| {
            let (point, inwards) = frames.skin(sample);
            -self.field.skin_gap(point, inwards, Detail::Fine).distance
        };
        samples.filter(|sample| sample.digit == Some(finger)).map(depth).fold(0.0, f32::max)
    }
}
