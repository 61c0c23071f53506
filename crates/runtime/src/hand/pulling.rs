//! What a hand asks of its prop's parts: by its layers, and by pulling the part that it sits on.

use core::f32::consts::{PI, TAU};

use glam::{Quat, Vec3};

use super::holding::Holding;
use crate::{
    grip::{Follows, PartTarget, chain, second_slot},
    rigid::Rigid,
};

/// How the player's hand stood to the part when it took hold.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pulling {
    /// From the player's grasp to the grip's, in prop space.
    offset: Vec3,
    /// The part that follows the hand's twist, if there is one.
    twist: Option<Twist>,
}

#[derive(Clone, Copy, Debug)]
struct Twist {
    part: usize,
    /// The hand's rotation and the part's value at the start, and the radians that it has turned since.
    rotation: Quat,
    value: f32,
    radians: f32,
}

impl Pulling {
    pub fn begin(holding: &Holding, tracked: Rigid) -> Self {
        let in_prop = |palm: Rigid| holding.transform.point_in_prop(palm * holding.bound.pivot);
        let entries = &holding.bound.grip().prop.parts;
        let part =
            holding.pulled_parts().find(|&part| entries[part].mechanism.follows == Follows::Twist);
        let twist = part.map(|part| Twist {
            part,
            rotation: holding.rotation_under(part, tracked),
            value: holding.parts.value(part),
            radians: 0.0,
        });
        Self { offset: in_prop(holding.on_prop()) - in_prop(tracked), twist }
    }
}

impl Holding {
    /// The part that it sits on and those that this is on, where a hand pulls them along.
    fn pulled_parts(&self) -> impl Iterator<Item = usize> {
        let grip = self.bound.grip();
        let parts = grip.entry.part.filter(|_| !self.carries).into_iter();
        parts
            .flat_map(move |part| chain(&grip.prop.parts, part))
            .filter(move |&part| grip.prop.parts[part].by_hand)
    }

    /// The player's palm, in the space that a part's own motion is in.
    fn rotation_under(&self, part: usize, tracked: Rigid) -> Quat {
        let entries = &self.bound.grip().prop.parts;
        let under = entries[part]
            .parent
            .map_or(Quat::IDENTITY, |parent| self.parts.moved(entries, parent).rotation);
        under.conjugate() * self.transform.palm_in_prop(tracked.rotation)
    }

    /// Adds up the hand's turn about a twisted part's axis, through any number of whole turns.
    pub fn follow_twist(&mut self, tracked: Rigid) {
        let Some(mut twist) = self.pulling.twist else { return };
        let Some(entry) = self.bound.grip().prop.parts.get(twist.part) else { return };
        let turn = self.rotation_under(twist.part, tracked) * twist.rotation.conjugate();
        let radians = 2.0 * libm::atan2f(turn.xyz().dot(entry.motion.axis), turn.w);
        let change = radians - twist.radians;
        twist.radians += change - TAU * libm::floorf((change + PI) / TAU);
        self.pulling.twist = Some(twist);
    }

    pub fn part_targets(&self, tracked: Rigid) -> impl Iterator<Item = PartTarget> {
        let grip = self.bound.grip();
        let entries = &grip.prop.parts;
        let mut pulled = self.parts;
        if let Some(held) = grip.entry.part.filter(|_| !self.carries) {
            let goal =
                self.transform.point_in_prop(tracked * self.bound.pivot) + self.pulling.offset;
            let point = self.spot * self.bound.centre();
            for part in self.pulled_parts() {
                let entry = &entries[part];
                match self
                    .pulling
                    .twist
                    .filter(|twist| twist.part == part && entry.motion.degrees != 0.0)
                {
                    Some(twist) => pulled.put(
                        part,
                        entry
                            .mechanism
                            .clamp(twist.value + twist.radians.to_degrees() / entry.motion.degrees),
                    ),
                    None => pulled.pull(entries, part, held, point, goal),
                }
            }
        }
        let slots = self
            .pulled_parts()
            .flat_map(|part| [part].into_iter().chain(second_slot(entries, part)));
        let layers = grip.entry.layers.iter().zip(self.weights).filter(|(_, weight)| *weight > 0.0);
        layers
            .filter_map(|(layer, value)| {
                Some(PartTarget { slot: layer.part?, value, springs: true })
            })
            .chain(slots.map(move |slot| PartTarget {
                slot,
                value: pulled.value(slot),
                springs: false,
            }))
    }
}
