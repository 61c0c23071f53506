//! Seeds with the prop between the tips of the digits.

use glam::Vec3;
use gripwright_runtime::Finger;

use super::{Planner, Seed, Template, awkwardness};
use crate::GraspKind;
use crate::features::Section;
use crate::geometry::{align, least, mean, ring, turn};

/// How far in from a plate's edge fingertips hold it.
const BITE: f32 = 16.0;

impl Planner<'_> {
    /// The point between the thumb's pad and what it presses on, and the direction to the thumb.
    fn jaws(&self, kind: GraspKind, template: &Template, thickness: f32) -> (Vec3, Vec3) {
        let frames = self.frames(template);
        let count = if kind == GraspKind::Tripod { 2 } else { 1 };
        let place = if kind == GraspKind::KeyPinch { 1 } else { 2 };
        let pads = || {
            self.body.fingers().take(count).filter_map(|finger| self.pad(&frames, finger, place))
        };
        let finger = mean(pads().map(|(pad, _)| pad)).unwrap_or(Vec3::new(-20.0, -60.0, -20.0));
        let faces = mean(pads().map(|(_, faces)| faces)).unwrap_or(Vec3::Z);
        if kind == GraspKind::KeyPinch {
            return (
                finger - faces * 7.0 - Vec3::X * (9.0 + thickness / 2.0),
                Vec3::new(-0.96, 0.2, 0.2).normalize(),
            );
        }
        let (thumb, thumb_faces) =
            self.pad(&frames, Finger::Thumb, 2).unwrap_or((finger + faces * thickness, -faces));
        let squeeze = if thickness > 20.0 { thumb - finger } else { faces - thumb_faces };
        (thumb.midpoint(finger), squeeze.normalize_or(faces))
    }

    pub(super) fn pinches(&self, kind: GraspKind, section: &Section) -> Vec<Seed> {
        let template = match kind {
            GraspKind::Tripod => Template::tripod(section.thickness),
            GraspKind::KeyPinch => Template::KEY_PINCH,
            _ => Template::pinch(section.thickness),
        };
        let (anchor, squeeze) = self.jaws(kind, &template, section.thickness);
        let thumb_side = if section.roundness > 0.6 { section.normal } else { section.thin };
        let start = if section.width > 50.0 {
            section.point - section.thin * (section.point - section.centre).dot(section.thin)
        } else {
            section.centre
        };
        let mut seeds = Vec::new();
        for (side, approach) in
            [1.0, -1.0].into_iter().flat_map(|side| ring(thumb_side, 8).map(move |way| (side, way)))
        {
            // The hand comes in over an edge, so it cannot reach far across a plate.
            let edge = section.edge(self.prop, start, approach);
            let shift = if section.width > 2.0 * BITE + section.thickness {
                (edge - BITE).clamp(-8.0, 70.0)
            } else {
                0.0
            };
            for tilt in [0.0, 22.0f32] {
                let rotation = align(
                    [squeeze, Vec3::new(5.0, 0.0, 35.0) - anchor],
                    [thumb_side * side, approach],
                );
                let rotation = turn(approach.cross(thumb_side * side), -tilt) * rotation;
                let mut seed =
                    Seed::new(kind, &template, anchor, rotation, start + approach * shift);
                seed.goal.anchor_weight = Some(0.2);
                let penalty =
                    awkwardness(rotation) + 0.2 * tilt + 0.6 * shift.abs() + 3.0 * (1.0 - side);
                seeds.push(Seed {
                    handle: (start + approach * shift, thumb_side),
                    penalty,
                    ..seed
                });
            }
        }
        seeds
    }

    /// The shaft runs from the fingertips, near its point, back past the index finger's knuckle.
    pub(super) fn writing_grips(&self, section: &Section) -> Vec<Seed> {
        let template = Template::WRITING;
        let (anchor, _) = self.jaws(GraspKind::Pinch, &template, section.girth());
        let knuckle = self.body.fingers().next().map_or(Vec3::ZERO, |finger| {
            self.frames(&template).work_from_joint[finger.phalanges()[0] as usize].position
        });
        let rest = knuckle + Vec3::new(-14.0 - section.girth() / 2.0, -3.0, 2.0);
        let pen = self.point_down(section);
        let centre = pen.centre + pen.axis * (32.0 - pen.ends[0]).max(-60.0);
        let mut seeds = Vec::new();
        for (back, side) in
            [0.0, 12.0].into_iter().flat_map(|back| ring(pen.axis, 6).map(move |side| (back, side)))
        {
            let rotation = align([rest + Vec3::Z * back - anchor, Vec3::Z], [pen.axis, side]);
            let mut seed = Seed::new(GraspKind::Writing, &template, anchor, rotation, centre);
            seed.goal.anchor_weight = Some(0.2);
            seeds.push(Seed { handle: (centre, pen.axis), penalty: awkwardness(rotation), ..seed });
        }
        seeds
    }

    /// The section with its axis from the sharper end to the blunter one.
    fn point_down(&self, section: &Section) -> Section {
        let bluntness = |pen: &Section| {
            let near_end = pen.centre - pen.axis * (pen.ends[0] - 4.0);
            let radius: f32 =
                ring(pen.axis, 4).map(|way| self.prop.depth(near_end, way, 10.0) / 4.0).sum();
            radius + 0.005 * pen.ends[0] - 0.3 * pen.axis.y
        };
        least([*section, section.reversed()], bluntness).unwrap_or(*section)
    }
}
