//! Curl and spread: one number for several joints.

use gripwright_runtime::Finger;

use crate::{Axis, JointAngles, Limits, Preset};

/// How much of the whole hand's spread each finger takes.
const FAN: [(Finger, f32); 4] =
    [(Finger::Index, 1.0), (Finger::Middle, 0.3), (Finger::Ring, -0.35), (Finger::Little, -1.0)];

/// How far an angle has come from a flat hand's at some curl. The thumb swings out early and turns
/// late, or it would pass through the index finger.
fn progress(axis: Axis, curl: f32) -> f32 {
    match axis {
        Axis::Bend => curl,
        Axis::Spread => 1.0 - (1.0 - curl.clamp(0.0, 1.0)).powi(3),
        Axis::Twist => curl.clamp(0.0, 1.0).powi(4),
    }
}

impl JointAngles {
    fn total_bend(&self, fingers: &[Finger]) -> f32 {
        fingers
            .iter()
            .flat_map(|finger| finger.phalanges())
            .map(|joint| self.angle(joint, Axis::Bend))
            .sum()
    }

    fn raw_curl(&self, fingers: &[Finger]) -> f32 {
        let [flat, fist] =
            [Preset::FLAT, Preset::FIST].map(|preset| preset.shape().total_bend(fingers));
        (self.total_bend(fingers) - flat) / (fist - flat)
    }

    /// How closed some fingers are, from 0 when flat to 1 in a fist.
    pub fn curl(&self, fingers: &[Finger]) -> f32 {
        self.raw_curl(fingers).clamp(0.0, 1.0)
    }

    /// Moves the fingers towards a fist or a flat hand until they have this curl, so that a small
    /// change keeps the pose's character.
    pub fn set_curl(&mut self, fingers: &[Finger], curl: f32) {
        let now = self.raw_curl(fingers);
        let curl = curl.clamp(0.0, 1.0);
        let (goal, end) =
            if curl > now { (Preset::FIST.shape(), 1.0) } else { (Preset::FLAT.shape(), 0.0) };
        if (curl - now).abs() < 1e-5 {
            return;
        }
        for &finger in fingers {
            // The thumb must come round the other fingers, so all its angles take part.
            let axes = if finger == Finger::Thumb { &Axis::ALL[..] } else { &[Axis::Bend] };
            for &axis in axes {
                let [now, curl] = [now, curl].map(|curl| progress(axis, curl));
                let weight = if now == end { 0.0 } else { (curl - now) / (end - now) };
                for joint in finger.phalanges() {
                    let current = self.angle(joint, axis);
                    self.set(
                        joint,
                        axis,
                        current + (goal.angle(joint, axis) - current) * weight,
                        Limits::Off,
                    );
                }
            }
        }
    }

    /// How far the fingers fan out: half the angle between the index and the little finger.
    pub fn fan(&self) -> f32 {
        let spread = |finger: Finger| self.angle(finger.phalanges()[0], Axis::Spread);
        (spread(Finger::Index) - spread(Finger::Little)) / 2.0
    }

    pub fn set_fan(&mut self, degrees: f32, limits: Limits) {
        let change = degrees - self.fan();
        for (finger, share) in FAN {
            let knuckle = finger.phalanges()[0];
            self.set(
                knuckle,
                Axis::Spread,
                self.angle(knuckle, Axis::Spread) + change * share,
                limits,
            );
        }
    }
}
