//! Seeds with the prop in the crook of the fingers.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, diagonal};
use crate::GraspKind;
use crate::body::Patch;
use crate::features::{Lip, LoopHandle};
use crate::geometry::{align, facing, mean, turn};

/// The room that one finger needs.
const FINGER: f32 = 19.5;

impl Planner<'_> {
    /// The middle of a bar of this radius, under the middle bones of some fingers.
    fn crook(
        &self,
        template: &Template,
        fingers: impl Iterator<Item = Finger>,
        radius: f32,
    ) -> Vec3 {
        let frames = self.frames(template);
        let pads = fingers.filter_map(|finger| self.pad(&frames, finger, 1));
        mean(pads.map(|(pad, faces)| pad + faces * radius)).unwrap_or(Vec3::new(0.0, -30.0, -25.0))
    }

    pub(super) fn loop_hooks(&self, handle: &LoopHandle) -> Vec<Seed> {
        let along = self.up().map_or(handle.along, |up| facing(handle.along, up));
        let handle = LoopHandle { along, ..*handle };
        let mut seeds = Vec::new();
        let max = ((handle.height / FINGER) as usize).clamp(1, 3);
        for count in (max.max(2) - 1)..=max {
            let template = through_loop(count);
            let anchor = self.crook(&template, self.body.fingers().take(count), handle.bar_radius);
            let bar = handle.hole + handle.outwards * handle.bar;
            // The fingers go to the top of the hole, where the prop hangs on them.
            let top = (handle.height - FINGER * count as f32).max(0.0) / 2.0;
            for (roll, lean) in
                [-30.0, -5.0, 20.0f32].into_iter().flat_map(|roll| [(roll, 0.0), (roll, 14.0)])
            {
                for slide in [0.7 * top, 0.7 * top - 6.0] {
                    let inwards = turn(handle.along, roll) * -handle.outwards;
                    let rotation = align(
                        [diagonal(lean), Vec3::new(0.0, -0.5, -0.87)],
                        [handle.along, inwards],
                    );
                    let mut seed = Seed::new(
                        GraspKind::Hook,
                        &template,
                        anchor,
                        rotation,
                        bar + handle.along * slide,
                    );
                    seed.goal.anchor_weight = Some(0.15);
                    let shoulder = self.prop.cast(
                        bar - handle.outwards * 0.5 * handle.bar + handle.along * handle.height,
                        -handle.along,
                        handle.height,
                    );
                    if let Some(shoulder) = shoulder {
                        let thumb =
                            shoulder.point + shoulder.normal * self.tip_radius(Finger::Thumb);
                        seed = seed.aiming(Finger::Thumb, thumb, Vec3::ZERO, 0.15);
                    }
                    seeds.push(Seed {
                        handle: (bar, handle.along),
                        penalty: 0.01 * roll * roll,
                        ..seed
                    });
                }
            }
        }
        seeds
    }

    pub(super) fn lip_hooks(&self, lip: &Lip) -> Vec<Seed> {
        let template = Template::LIP_HOOK;
        let radius = lip.thickness.clamp(8.0, 45.0) / 2.0;
        let anchor = self.crook(&template, self.body.fingers(), radius);
        let along = lip.up.cross(lip.over);
        let centre = lip.crest - lip.up * radius;
        let mut seeds = Vec::new();
        for pitch in [-30.0, -15.0, 0.0, 15.0f32] {
            for (slide, lean) in
                [0.0, -10.0, 10.0].into_iter().flat_map(|slide| [(slide, 0.0), (slide, 10.0)])
            {
                let rotation =
                    turn(along, pitch) * align([Vec3::NEG_Y, diagonal(lean)], [lip.over, along]);
                let mut seed =
                    Seed::new(GraspKind::Hook, &template, anchor, rotation, centre + along * slide);
                for finger in self.body.fingers().take(3) {
                    let behind =
                        lip.crest + lip.over * (radius + self.tip_radius(finger)) - lip.up * 11.0;
                    seed = seed.aiming(finger, behind, along, 0.25);
                }
                seeds.push(Seed {
                    squeezes: false,
                    handle: (centre, along),
                    penalty: 0.05 * slide * slide + 0.01 * pitch * pitch,
                    ..seed
                });
            }
        }
        seeds
    }
}

/// The first `count` fingers go through, and the next braces the handle from below.
fn through_loop(count: usize) -> Template {
    let mut template = Template::LOOP_HOOK;
    for (index, finger) in Finger::ALL.into_iter().skip(1).enumerate() {
        for (place, pull) in [0.4, 1.0, 0.3].into_iter().enumerate() {
            template =
                template.pulling(Patch::Pad(finger, place), if index < count { pull } else { 0.0 });
        }
        template = template.pulling(Patch::Flank(finger), if index == count { 1.0 } else { 0.0 });
    }
    template
}
