//! The plain method, to compare with: curl each digit until it touches.

use gripwright_posing::Preset;
use gripwright_runtime::Finger;

use crate::body::{HandConfig, angles};
use crate::distance_field::Detail;
use crate::solve::Solver;

impl Solver<'_> {
    /// A joint stops when any bone that it moves touches, and the joints beyond that bone go on.
    pub fn close_until_contact(&self, mut config: HandConfig) -> HandConfig {
        const STEPS: usize = 90;
        let fist = angles::read(&Preset::FIST.shape());
        let mut open = angles::read(&Preset::FLAT.shape());
        open[angles::of(Finger::Thumb)].copy_from_slice(&[-25.0, 20.0, 10.0, 0.0, 0.0]);
        (0..open.len()).for_each(|angle| angles::write(&mut config.shape, angle, open[angle]));
        let mut moving_from = [0; 5];
        for step in 1..=STEPS {
            let frames = self.body.frames(&config);
            for sample in &self.body.sparse {
                let Some(finger) = sample.digit else { continue };
                if self.field.gap(frames.skin(sample).0, Detail::Fine).distance < 0.5 {
                    let place = finger.phalanges().iter().position(|&joint| joint == sample.joint);
                    moving_from[finger as usize] =
                        moving_from[finger as usize].max(place.map_or(0, |place| place + 1));
                }
            }
            for angle in 0..open.len() {
                let (finger, place, _) = angles::meaning(angle);
                if place >= moving_from[finger as usize] {
                    let degrees =
                        open[angle] + (fist[angle] - open[angle]) * step as f32 / STEPS as f32;
                    angles::write(&mut config.shape, angle, degrees);
                }
            }
        }
        config
    }
}
