//! A pack's grips and poses, as a game refers to them.

use glam::Vec3;

use super::{GripEntry, Id, Pack, PoseEntry, PropEntry, UNLISTED};
use crate::{
    Aim, Side, Tracking, Transition,
    grip::{AimAxes, Parts, chain},
    prop_transform::PropTransform,
    rigid::Rigid,
};

/// One way to hold one prop, in a [`Pack`].
#[derive(Clone, Copy, Debug)]
pub struct Grip<'a> {
    pub(crate) pack: &'a Pack,
    /// The prop's index in the pack, and the grip's in the prop.
    pub(crate) indices: (usize, usize),
    pub(crate) prop: &'a PropEntry,
    pub(crate) entry: &'a GripEntry,
}

impl<'a> Grip<'a> {
    /// The grip's id.
    pub fn id(self) -> Id {
        self.entry.id
    }

    /// The grip's name among its prop's grips.
    pub fn name(self) -> &'a str {
        &self.entry.name
    }

    /// The prop's id.
    pub fn prop_id(self) -> Id {
        self.prop.id
    }

    /// The prop's name.
    pub fn prop_name(self) -> &'a str {
        &self.prop.name
    }

    /// How much the library resized the prop's file. Prop space is the file's space times this, so
    /// a game draws the file scaled by it.
    pub fn prop_scale(self) -> f32 {
        self.prop.scale
    }

    /// The transition that the author chose.
    pub fn transition(self) -> Transition {
        self.entry.transition
    }

    /// The middle of that side's grasp in prop space, which is the point to reach for. `None` if
    /// the grip has no such side.
    pub fn centre(self, side: Side) -> Option<[f32; 3]> {
        self.entry.sides[side as usize].as_ref().map(|hold| hold.centre(side).into())
    }

    /// What a controller's aim pose is matched to while that hand carries the prop. `None` if the prop
    /// only sits in the hand.
    pub fn aim(self, side: Side) -> Option<Aim> {
        self.entry.aims[side as usize].map(AimAxes::public)
    }

    /// For a supporting grip, the grip of the other hand that it goes with.
    pub fn partner(self) -> Option<Self> {
        Some(self.pack.grip_at(self.indices.0, self.entry.partner?))
    }

    /// The names of its layers.
    pub fn layers(self) -> impl Iterator<Item = &'a str> {
        self.entry.layers.iter().map(|layer| layer.name.as_str())
    }

    /// How much of the hand the author left to the player's own.
    pub fn tracking(self) -> Tracking {
        self.entry.grab_settings.tracking
    }

    /// Whether it stands for a hold on a prop's shape, where none was authored.
    pub(crate) fn is_unauthored(self) -> bool {
        self.indices.1 == UNLISTED
    }

    /// The spot on the surface of `side` that is nearest to a hand. `grasp` is the middle of that
    /// hand's grasp and its palm's rotation, in the world.
    pub(crate) fn spot_near(
        self,
        side: Side,
        transform: &PropTransform,
        parts: &Parts,
        grasp: Rigid,
    ) -> Rigid {
        let (prop, grip) = self.indices;
        let Some(track) = &self.pack.targets(prop).tracks[grip][side as usize] else {
            return Rigid::IDENTITY;
        };
        let mut centre = transform.point_in_prop(grasp.position);
        let mut rotation = transform.palm_in_prop(grasp.rotation);
        if let Some(part) = self.entry.part {
            let moved = parts.moved(&self.prop.parts, part);
            centre = moved.matrix.inverse().transform_point3(centre);
            rotation = moved.rotation.conjugate() * rotation;
        }
        track.nearest(centre, rotation)
    }

    /// Takes the authored hand, whose grasp has this centre, to a spot and on with the part that it
    /// sits on.
    pub(crate) fn motion(self, spot: Rigid, centre: Vec3, parts: &Parts) -> Rigid {
        self.entry
            .part
            .map_or(spot, |part| parts.moved(&self.prop.parts, part).carrying(spot * centre) * spot)
    }
}

/// All that a pack says of a grip.
pub fn grip_entry(grip: Grip<'_>) -> &GripEntry {
    grip.entry
}

/// A hand shape without a prop, in a [`Pack`]. It plays on either side.
#[derive(Clone, Copy, Debug)]
pub struct Pose<'a> {
    pub(crate) entry: &'a PoseEntry,
}

impl<'a> Pose<'a> {
    /// The pose's id.
    pub fn id(self) -> Id {
        self.entry.id
    }

    /// The pose's name.
    pub fn name(self) -> &'a str {
        &self.entry.name
    }
}

/// Whether a hand on this grip pulls a part along, as on a drawer or a lever.
pub fn pulls_part(grip: Grip<'_>) -> bool {
    let parts = &grip.prop.parts;
    grip.entry.part.is_some_and(|part| chain(parts, part).any(|part| parts[part].by_hand))
}

/// A prop or a rig that a [`Pack`] lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Listed<'a> {
    /// Its id.
    pub id: Id,
    /// Its name.
    pub name: &'a str,
}
