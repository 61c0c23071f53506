//! A pack's contents into bytes.

use alloc::vec::Vec;

use glam::{Quat, Vec3};

use super::{
    CONTACT_RANGE, GripEntry, LayerEntry, MAGIC, PACK_VERSION, PackData, PropEntry, checksum,
};
use crate::{
    grip::{Driver, GrabSettings, Mechanism, Surface, SurfaceShape},
    hold::Hold,
    pose::HandPose,
    rig::PackedHand,
    rigid::Rigid,
};

impl PackData {
    /// The `.gripack` file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut body = Writer::default();
        body.section(b"RIGS", |out| {
            out.list(&self.rigs, |out, rig| {
                out.named(rig.id.0, &rig.name);
                out.sides(&rig.hands, Writer::listed_hand);
            });
        });
        body.section(b"POSE", |out| {
            out.list(&self.poses, |out, pose| {
                let [left, right] = &pose.sides;
                out.named(pose.id.0, &pose.name);
                out.pose(left);
                out.option(&(right != left).then_some(right), |out, pose| out.pose(pose));
            });
            for &index in &self.input {
                out.u32(index as u32);
            }
        });
        body.section(b"PROP", |out| out.list(&self.props, Writer::prop));
        if !self.controllers.is_empty() {
            body.section(b"ctrl", |out| {
                out.list(&self.controllers, |out, entry| {
                    out.sized(entry.profile.as_bytes());
                    for offset in &entry.offsets {
                        out.rigid(offset);
                    }
                });
            });
        }
        let grips = || self.props.iter().flat_map(|prop| &prop.grips).enumerate();
        let fits: Vec<_> = grips()
            .flat_map(|(index, grip)| grip.fitted.iter().map(move |fit| (index, grip, fit)))
            .collect();
        if !fits.is_empty() {
            body.section(b"fits", |out| {
                out.list(&fits, |out, &(index, grip, (rig, sides))| {
                    out.u32(index as u32);
                    out.u32(rig.0);
                    out.sides(sides, Writer::hold);
                    out.list(&grip.layers, |out, layer| {
                        let fitted = layer.fitted.iter().find(|(id, _)| id == rig);
                        out.sides(&fitted.map_or([None; 2], |fit| fit.1), Writer::pose);
                    });
                });
            });
        }
        body.optional_list(
            b"aims",
            grips().filter(|(_, grip)| grip.aims != [None; 2]),
            |out, &(index, grip)| {
                out.u32(index as u32);
                out.sides(&grip.aims, |out, aim| {
                    out.vector(&aim.forward);
                    out.vector(&aim.up);
                });
            },
        );
        let pairs = grips().filter_map(|(index, grip)| Some((index, grip.partner?)));
        body.optional_list(b"pair", pairs, |out, &(index, partner)| {
            out.u32(index as u32);
            out.u32(partner as u32);
        });
        self.write_physics(&mut body);
        for (tag, bytes) in &self.sections {
            body.section(tag, |out| out.0.extend_from_slice(bytes));
        }

        let mut file = Writer(MAGIC.to_vec());
        file.u32(PACK_VERSION);
        file.u32(body.0.len() as u32);
        file.u32(checksum(&body.0));
        file.0.extend(body.0);
        file.0
    }

    /// Masses, mechanisms, and the drivers that a layer's own record cannot name.
    fn write_physics(&self, body: &mut Writer) {
        let masses =
            self.props.iter().enumerate().filter_map(|(index, prop)| Some((index, prop.mass?)));
        body.optional_list(b"mass", masses, |out, (index, mass)| {
            out.u32(*index as u32);
            out.floats(&[mass.kilograms]);
            out.floats(&mass.centre);
            out.floats(&[mass.radius]);
        });
        let parts = self.props.iter().flat_map(|prop| &prop.parts).enumerate();
        let mechanisms = parts
            .filter(|(_, part)| part.mechanism != Mechanism::default() || part.parent.is_some());
        body.optional_list(b"mech", mechanisms, |out, (index, part)| {
            out.u32(*index as u32);
            out.option(&part.mechanism.range, |out, range| out.floats(range));
            out.0.extend([part.mechanism.follows as u8, part.mechanism.detents]);
            out.floats(&[part.mechanism.spring_seconds]);
            out.index(part.parent);
        });
        let grips = self.props.iter().flat_map(|prop| &prop.grips).enumerate();
        let layers = grips.flat_map(|(grip, entry)| {
            entry
                .layers
                .iter()
                .zip(0u8..)
                .map(move |(entry, layer)| (grip, layer, entry.layer.driver))
        });
        body.optional_list(
            b"drvr",
            layers.filter(|layer| layer.2 == Driver::TriggerTouch),
            |out, &(grip, layer, driver)| {
                out.u32(grip as u32);
                out.0.extend([layer, driver as u8]);
            },
        );
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn u32(&mut self, value: u32) {
        self.0.extend(value.to_le_bytes());
    }

    fn floats(&mut self, values: &[f32]) {
        for value in values {
            self.u32(value.to_bits());
        }
    }

    fn sized(&mut self, bytes: &[u8]) {
        self.u32(bytes.len() as u32);
        self.0.extend(bytes);
    }

    fn named(&mut self, id: u32, name: &str) {
        self.u32(id);
        self.sized(name.as_bytes());
    }

    fn section(&mut self, tag: &[u8; 4], contents: impl FnOnce(&mut Self)) {
        let mut section = Self::default();
        contents(&mut section);
        self.0.extend(tag);
        self.sized(&section.0);
    }

    /// A section that is left out when its list is empty.
    fn optional_list<T>(
        &mut self,
        tag: &[u8; 4],
        items: impl Iterator<Item = T>,
        write: impl Fn(&mut Self, &T),
    ) {
        let items: Vec<T> = items.collect();
        if !items.is_empty() {
            self.section(tag, |out| out.list(&items, write));
        }
    }

    fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.u32(items.len() as u32);
        for item in items {
            write(self, item);
        }
    }

    fn option<T>(&mut self, value: &Option<T>, write: impl FnOnce(&mut Self, &T)) {
        self.0.push(value.is_some().into());
        if let Some(value) = value {
            write(self, value);
        }
    }

    /// Three numbers from −1 to 1.
    fn fractions(&mut self, values: Vec3) {
        for value in (values * f32::from(i16::MAX)).round().to_array() {
            self.0.extend((value as i16).to_le_bytes());
        }
    }

    /// Modified Rodrigues parameters, which are even in precision and need no fourth number.
    fn rotation(&mut self, rotation: Quat) {
        let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
        self.fractions(rotation.xyz() / (1.0 + rotation.w));
    }

    fn pose(&mut self, pose: &HandPose) {
        HandPose::joints().for_each(|joint| self.rotation(pose.rotation(joint)));
        for contact in &pose.contacts[1..] {
            self.option(contact, |out, &contact| out.fractions(contact / CONTACT_RANGE));
        }
    }

    fn sides<T>(&mut self, sides: &[Option<T>; 2], write: impl Fn(&mut Self, &T)) {
        for side in sides {
            self.option(side, &write);
        }
    }

    fn flags(&mut self, flags: &[bool]) {
        self.0.push(flags.iter().rev().fold(0, |byte, &flag| byte << 1 | u8::from(flag)));
    }

    fn index(&mut self, index: Option<usize>) {
        self.option(&index, |out, &index| out.0.push(index as u8));
    }

    fn vector(&mut self, vector: &Vec3) {
        self.floats(&vector.to_array());
    }

    fn rigid(&mut self, rigid: &Rigid) {
        self.vector(&rigid.position);
        self.floats(&rigid.rotation.to_array());
    }

    fn prop(&mut self, prop: &PropEntry) {
        self.named(prop.id.0, &prop.name);
        self.floats(&[prop.scale]);
        self.flags(&[
            prop.prop_settings.fixed,
            prop.prop_settings.two_hands,
            prop.prop_settings.ray,
        ]);
        self.list(&prop.parts, |out, part| {
            out.sized(part.node.as_bytes());
            out.flags(&[part.by_hand]);
            out.vector(&part.motion.pivot);
            out.vector(&part.motion.axis);
            out.floats(&[part.motion.degrees]);
            out.vector(&part.motion.shift);
            out.vector(&part.motion.scale);
        });
        self.list(&prop.grips, Self::grip);
    }

    fn grip(&mut self, grip: &GripEntry) {
        self.named(grip.id.0, &grip.name);
        self.floats(&[grip.transition.seconds()]);
        self.0.push(grip.transition.easing() as u8);
        self.sides(&grip.sides, Self::hold);
        self.option(
            &Some(grip.grab_settings).filter(|settings| *settings != GrabSettings::default()),
            Self::grab_settings,
        );
        self.index(grip.part);
        self.sides(&grip.surfaces, Self::surface);
        self.list(&grip.layers, Self::layer);
    }

    fn hold(&mut self, hold: &Hold) {
        self.pose(&hold.pose);
        self.rigid(&hold.prop_from_palm);
        self.vector(&hold.anchor);
    }

    fn grab_settings(&mut self, grab_settings: &GrabSettings) {
        self.0.push(grab_settings.priority.cast_unsigned());
        self.floats(&[
            grab_settings.reach,
            grab_settings.widest_angle,
            grab_settings.tracking.weight,
        ]);
        self.flags(&[
            grab_settings.supports,
            grab_settings.tracking.wrist,
            grab_settings.tracking.root,
        ]);
        self.0.extend(grab_settings.finger_modes.map(|finger_modes| finger_modes as u8));
    }

    fn surface(&mut self, surface: &Surface) {
        match &surface.form {
            SurfaceShape::Line(ends) => {
                self.0.push(0);
                for end in ends {
                    self.vector(end);
                }
            }
            SurfaceShape::Curve { points, closed } => {
                self.0.push(1);
                self.list(points, Self::vector);
                self.flags(&[*closed]);
            }
            SurfaceShape::Axis { origin, direction } => {
                self.0.push(2);
                self.vector(origin);
                self.vector(direction);
            }
            SurfaceShape::Sphere { centre, swing } => {
                self.0.push(3);
                self.floats(&centre.extend(*swing).to_array());
            }
            SurfaceShape::Box { prop_from_box, size, margin } => {
                self.0.push(4);
                self.rigid(prop_from_box);
                self.vector(&size.extend(*margin));
            }
        }
        self.floats(&surface.turn);
        self.flags(&[surface.slides]);
    }

    fn layer(&mut self, entry: &LayerEntry) {
        let curve = entry.layer.curve;
        self.sized(entry.name.as_bytes());
        // A runtime that does not know the touch gets the nearest that it does.
        let is_touch = entry.layer.driver == Driver::TriggerTouch;
        self.0.push(if is_touch { Driver::Trigger } else { entry.layer.driver } as u8);
        self.flags(&entry.layer.fingers);
        self.floats(&[curve.from, curve.to]);
        self.0.push(curve.easing as u8);
        self.index(entry.part);
        self.sides(&entry.sides, Self::pose);
    }

    fn listed_hand(&mut self, hand: &PackedHand) {
        for (name, &length) in hand.bones.iter().zip(&hand.lengths) {
            self.option(name, |out, name| {
                out.sized(name.as_bytes());
                out.floats(&[length]);
            });
        }
        self.floats(&[hand.handedness, hand.tuning.scale, hand.tuning.thumb_roll]);
        for tip in &hand.tuning.tips {
            self.option(tip, |out, tip| {
                out.floats(&tip.end.to_array());
                out.floats(&tip.pad.to_array());
                out.floats(&[tip.radius]);
                out.option(&tip.outline, |out, outline| {
                    out.0.extend(outline.0.as_flattened().iter().map(|steps| steps.cast_unsigned()))
                });
            });
        }
        self.list(&hand.tuning.helpers, |out, helper| {
            out.sized(helper.bone.as_bytes());
            out.0.push(helper.joint as u8);
            out.floats(&[helper.weight]);
        });
    }
}
