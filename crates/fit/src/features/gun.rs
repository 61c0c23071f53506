//! A barrel over a grip and a trigger: a gun, a drill or a trigger spray.
//!
//! Every likely direction of the barrel is tried with every guard and every bar of the profile.
//! Each such layout has a cost for how unlike a gun it is, and the cheapest is kept if it is low.

use glam::{Vec2, Vec3};

use super::bar::Bar;
use super::bore::Faces;
use super::layout::{Heading, Layout};
use super::{Profile, PropFeatures, Section, Trigger};
use crate::geometry::{across, least, onto_segment};
use crate::space::Prop;

/// A layout that costs more is not taken for a gun.
const MAX_COST: f32 = 5.2;
/// How far the middle of a fist may be from the grip's axis, in work units.
const MAX_FIST_OFFSET: f32 = 45.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Gun {
    /// Along the bore.
    pub forward: Vec3,
    pub up: Vec3,
    /// The middle of the grip, and its direction towards the barrel.
    grip: Vec3,
    grip_axis: Vec3,
    grip_width: f32,
    grip_thickness: f32,
    /// The trigger's face.
    trigger: Vec3,
    guarded: bool,
}

impl Gun {
    pub fn find(prop: &Prop, features: &PropFeatures, profile: &Profile) -> Option<Self> {
        let bars = Bar::all(profile);
        if bars.is_empty() {
            return None;
        }
        let faces = Faces::new(features, profile);
        let cells: Vec<Vec2> = profile.filled().collect();
        let mut layouts = Vec::new();
        for line in faces.likely_lines() {
            for forward in [line, -line] {
                for up in [line.perp(), -line.perp()] {
                    let heading = Heading::new(profile, &cells, forward, up);
                    layouts.extend(heading.best_layout(&bars, &faces));
                }
            }
        }
        let layout = least(layouts, |layout| layout.cost).filter(|best| best.cost < MAX_COST)?;
        Some(Self::from_layout(prop, profile, &faces, &layout))
    }

    fn from_layout(prop: &Prop, profile: &Profile, faces: &Faces, layout: &Layout) -> Self {
        let barrel = layout.barrel(faces);
        // A moulded housing leaves a few degrees open, and the base that it stands on settles them.
        let bore = barrel.exact_line(layout.forward).unwrap_or_else(|| {
            let rough = barrel.rough_line(layout.forward);
            faces.base_line(rough, layout.up).unwrap_or(rough)
        });
        let forward = profile.direction_in_work(bore);
        let rough_trigger = profile.point_in_work(layout.trigger);
        let face = prop.cast(rough_trigger + forward * 4.0, -forward, 10.0);
        Self {
            forward,
            up: across(profile.direction_in_work(layout.up), forward),
            grip: profile.point_in_work(layout.grip.centre),
            grip_axis: profile.direction_in_work(layout.grip.axis),
            grip_width: 2.0 * layout.grip.radius,
            grip_thickness: layout.grip.thickness,
            trigger: face.map_or(rough_trigger, |hit| hit.point),
            guarded: layout.guarded,
        }
    }

    pub fn reflected(self, reflection: Vec3) -> Self {
        Self {
            forward: self.forward * reflection,
            up: self.up * reflection,
            grip: self.grip * reflection,
            grip_axis: self.grip_axis * reflection,
            trigger: self.trigger * reflection,
            ..self
        }
    }

    pub fn scaled(self, factor: f32) -> Self {
        Self {
            grip: self.grip * factor,
            grip_width: self.grip_width * factor,
            grip_thickness: self.grip_thickness * factor,
            trigger: self.trigger * factor,
            ..self
        }
    }

    /// Whether a fist with its middle here is round the grip.
    pub fn is_gripped_at(&self, fist: Vec3) -> bool {
        let ends = [-45.0, 20.0].map(|along| self.grip + self.grip_axis * along);
        fist.distance(onto_segment(fist, ends)) < MAX_FIST_OFFSET
            && (fist - self.trigger).dot(self.forward) < 10.0
    }

    /// Whether a click on the surface here is on the grip, the trigger or the frame just above them.
    pub fn is_grip_near(&self, point: Vec3) -> bool {
        let ends = [-40.0, 25.0].map(|along| self.grip + self.grip_axis * along);
        point.distance(onto_segment(point, ends)) < self.grip_width / 2.0 + 22.0
            || point.distance(self.trigger) < 35.0
    }

    /// The grip and the trigger, for planning a grasp.
    pub fn trigger(&self) -> Trigger {
        let right = self.forward.cross(self.up);
        let handle = Section {
            point: self.grip + right * self.grip_thickness / 2.0,
            normal: right,
            centre: self.grip,
            axis: self.grip_axis,
            thin: right,
            thickness: self.grip_thickness,
            width: self.grip_width,
            ends: [45.0; 2],
            run: [45.0; 2],
            roundness: 0.0,
            hollow: false,
        };
        Trigger {
            handle,
            forward: self.grip_axis.cross(right),
            point: self.trigger,
            normal: self.forward,
            guarded: self.guarded,
            evident: true,
            cost: 0.0,
        }
    }
}
