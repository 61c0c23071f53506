//! A further rig's own version of a grip.
//!
//! A grip is authored on the library's first rig, and that is its *source*. Every further rig plays an
//! automatic refit of the source, unless the author has corrected it there.

use std::sync::Arc;

use gripwright_runtime::{
    Id, Side,
    internal::{HandPose, Rigid},
};

use crate::{
    AuthoredHold, AuthoredPose, EditError, Grip, Library, Sides, document::fnv, grip::only_fingers,
    grip::with_fingers,
};

#[derive(Clone, Debug, PartialEq)]
pub struct RigVersion {
    pub rig: Id,
    /// For each corrected side, the source's [`Grip::checksum`] when that side was last corrected.
    pub(crate) sources: [Option<Id>; 2],
    /// Whether an edit of one hand is mirrored to the other.
    pub(crate) is_linked: bool,
    /// By `Side as usize`. A side with none is automatic.
    pub(crate) hands: [Option<VersionHand>; 2],
}

/// One hand of a grip, as one rig has it.
#[derive(Clone, Debug, PartialEq)]
pub struct VersionHand {
    pub placed: AuthoredHold,
    /// By the layer's id, with only the fingers that it moves. A layer with none is automatic.
    pub layers: Vec<(Id, AuthoredPose)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VersionState {
    Automatic,
    Corrected,
    /// Corrected, and the source has changed since. It still plays.
    Outdated,
}

impl VersionState {
    pub const fn name(self) -> &'static str {
        ["automatic", "corrected", "outdated"][self as usize]
    }
}

impl VersionHand {
    pub fn layer(&self, id: Id) -> Option<&AuthoredPose> {
        self.layers.iter().find(|(layer, _)| *layer == id).map(|(_, hand_pose)| hand_pose)
    }
}

impl Grip {
    pub fn version(&self, rig: Id) -> Option<&RigVersion> {
        self.versions.iter().find(|version| version.rig == rig)
    }

    /// A hand that the author has corrected for a rig.
    pub fn corrected(&self, rig: Id, side: Side) -> Option<&VersionHand> {
        self.version(rig)?.hands[side as usize].as_ref()
    }

    pub fn version_state(&self, rig: Id) -> VersionState {
        let Some(version) = self.version(rig) else { return VersionState::Automatic };
        let is_current = |side: Side| {
            version.hands[side as usize].is_none()
                || version.sources[side as usize] == self.checksum(side)
        };
        if Side::ALL.into_iter().all(is_current) {
            VersionState::Corrected
        } else {
            VersionState::Outdated
        }
    }

    /// Of one hand's place, pose and layers.
    fn checksum(&self, side: Side) -> Option<Id> {
        let hand = self.version_hand(side)?;
        let Rigid { position, rotation } = hand.placed.prop_from_palm;
        let mut numbers = Vec::new();
        numbers.extend(position.to_array().map(|metres| metres * 1e4));
        numbers.extend(rotation.to_array().map(|part| part * 1e3));
        let layers = hand.layers.iter().map(|(_, hand_pose)| hand_pose);
        for hand_pose in [&hand.placed.hand_pose].into_iter().chain(layers) {
            let angles = HandPose::joints().flat_map(|joint| hand_pose.shape.angles(joint));
            numbers.extend(angles.map(|degrees| degrees * 10.0));
        }
        Some(fnv(numbers.into_iter().flat_map(|number| (number.round() as i32).to_le_bytes())))
    }

    /// One side with all its layers.
    pub fn version_hand(&self, side: Side) -> Option<VersionHand> {
        let hand = self.hand(side)?;
        let ids = self.layers.iter().map(|layer| layer.id);
        Some(VersionHand { placed: hand.placed, layers: ids.zip(hand.layers).collect() })
    }

    /// The grip with a rig's `hands` in place of its own, and no versions. What they lack stays.
    #[must_use]
    pub fn with_hands(&self, rig: Id, hands: [Option<&VersionHand>; 2]) -> Self {
        let [left, right] = Side::ALL.map(|side| {
            let mut hand = self.hand(side)?;
            if let Some(version) = hands[side as usize] {
                hand.placed = version.placed;
                for (hand_pose, layer) in hand.layers.iter_mut().zip(&self.layers) {
                    if let Some(fitted) = version.layer(layer.id) {
                        *hand_pose = only_fingers(fitted, layer.layer.fingers);
                    }
                }
            }
            Some(hand)
        });
        let is_linked =
            self.version(rig).map_or(self.sides.is_linked(), |version| version.is_linked);
        let (sides, refitted_image) = match (left, right) {
            (Some(left), Some(right)) if is_linked => {
                (Sides::Linked(Side::Right, right), Some(left))
            }
            (left, right) => (Sides::Separate([left, right]), None),
        };
        Self {
            sides,
            refitted_image: refitted_image.map(Box::new),
            versions: Vec::new(),
            ..self.clone()
        }
    }

    /// Makes the hands of `edited`, which came from [`Self::with_hands`], this rig's version. A side that
    /// `keeps` does not pick stays as it was, automatic or corrected.
    pub(crate) fn set_version(&mut self, rig: Id, edited: &Self, keeps: [bool; 2]) {
        let hands = Side::ALL.map(|side| {
            let Some(mut hand) = edited.version_hand(side).filter(|_| keeps[side as usize]) else {
                return self.corrected(rig, side).cloned();
            };
            // Which fingers a layer moves is the same on every rig.
            let layers = self.layers.iter().filter_map(|layer| {
                Some((layer.id, only_fingers(hand.layer(layer.id)?, layer.layer.fingers)))
            });
            hand.layers = layers.collect();
            Some(hand)
        });
        // A linked version is mirrored in this plane, which an unlinked source does not depend on.
        if !self.sides.is_linked() && edited.sides.is_linked() {
            self.plane = edited.plane;
            self.plane_was_found = edited.plane_was_found;
        }
        let is_linked = edited.sides.is_linked();
        let sources = Side::ALL.map(|side| {
            let hand = hands[side as usize].as_ref()?;
            match self.version(rig).filter(|_| self.corrected(rig, side) == Some(hand)) {
                Some(unchanged) => unchanged.sources[side as usize],
                None => self.checksum(side),
            }
        });
        let version = RigVersion { rig, sources, is_linked, hands };
        match self.versions.iter_mut().find(|known| known.rig == rig) {
            Some(known) => *known = version,
            None => self.versions.push(version),
        }
    }

    /// Makes a change to the source that every version gets too, and so outdates none.
    pub(crate) fn keeping_versions_current(&mut self, change: impl FnOnce(&mut Self)) {
        if self.versions.is_empty() {
            return change(self);
        }
        let before = Side::ALL.map(|side| self.checksum(side));
        change(self);
        let after = Side::ALL.map(|side| self.checksum(side));
        for version in &mut self.versions {
            for (side, source) in version.sources.iter_mut().enumerate() {
                if source.is_some() && *source == before[side] {
                    *source = after[side];
                }
            }
        }
    }

    pub(crate) fn version_hands_mut(&mut self) -> impl Iterator<Item = (Side, &mut VersionHand)> {
        let sides = self
            .versions
            .iter_mut()
            .flat_map(|version| Side::ALL.into_iter().zip(&mut version.hands));
        sides.filter_map(|(side, hand)| Some((side, hand.as_mut()?)))
    }

    /// Follows a change in the fingers that a layer moves, or its removal.
    pub(crate) fn update_version_layers(&mut self, id: Id, before: [bool; 5]) {
        let after =
            self.layers.iter().find(|layer| layer.id == id).map(|layer| layer.layer.fingers);
        for (_, hand) in self.version_hands_mut() {
            let Some(after) = after else {
                hand.layers.retain(|(layer, _)| *layer != id);
                continue;
            };
            for (_, hand_pose) in hand.layers.iter_mut().filter(|(layer, _)| *layer == id) {
                *hand_pose =
                    only_fingers(&with_fingers(&hand.placed.hand_pose, hand_pose, before), after);
            }
        }
    }
}

impl Library {
    pub fn rig_by_id(&self, id: Id) -> Option<&crate::Rig> {
        self.rigs.iter().find(|rig| rig.id == id)
    }

    /// The same library with `rig` first. Its grips are still the sources.
    pub fn with_rig_first(&self, rig: Id) -> Result<Self, EditError> {
        let mut library = self.clone();
        let index = library.rig_index(rig)?;
        library.rigs[..=index].rotate_right(1);
        Ok(library)
    }

    /// Stores some sides of `edited`, which is a grip as a further rig has it, as that rig's version.
    pub fn store_version(
        &mut self,
        rig: Id,
        edited: &Grip,
        keeps: [bool; 2],
    ) -> Result<(), EditError> {
        if self.rig_index(rig)? == 0 {
            return Err(EditError::FirstRig);
        }
        let first_rig = self.rig().name.clone();
        let grip = self.grip_mut(edited.id)?;
        let is_new = |&side: &Side| edited.sides.has(side) && !grip.sides.has(side);
        if let Some(side) = Side::ALL.into_iter().find(is_new) {
            return Err(EditError::NoSourceHand { side, rig: first_rig });
        }
        grip.set_version(rig, edited, keeps);
        Ok(())
    }

    /// Adds a grip that came from [`Grip::with_hands`] as a source. It keeps its id if that is free.
    pub fn add_source(&mut self, prop: Id, played: &Grip) -> Result<Id, EditError> {
        let source = Grip { sides: played.plain_sides(), refitted_image: None, ..played.clone() };
        self.add_grip_as(self.unused_id(played.id), prop, source)
    }

    /// Makes a further rig the first. `played` gives a grip as that rig has it, which becomes the source,
    /// and the old source becomes the old first rig's version wherever the two differ.
    pub fn promote_rig<E: From<EditError>>(
        &mut self,
        rig: Id,
        mut played: impl FnMut(&crate::Prop, &Grip) -> Result<Grip, E>,
    ) -> Result<(), E> {
        let old_first = self.rig().id;
        if old_first == rig {
            return Ok(());
        }
        let mut promoted = self.with_rig_first(rig)?;
        for (prop, old_prop) in promoted.props.iter_mut().zip(&self.props) {
            for (grip, old) in Arc::make_mut(prop).grips.iter_mut().zip(&old_prop.grips) {
                let new = played(old_prop, old)?;
                let differs =
                    Side::ALL.map(|side| new.version_hand(side) != old.version_hand(side));
                grip.versions.retain(|version| version.rig != rig);
                if differs != [false; 2] {
                    grip.keeping_versions_current(|grip| grip.sides = new.plain_sides());
                    grip.set_version(old_first, old, [true; 2]);
                }
            }
        }
        *self = promoted;
        Ok(())
    }

    /// The same with no refits: a hand that the rig has no correction of stays as it is.
    pub(crate) fn promote_corrections(&mut self, rig: Id) -> Result<(), EditError> {
        self.promote_rig(rig, |_, grip| {
            Ok(grip.with_hands(rig, Side::ALL.map(|side| grip.corrected(rig, side))))
        })
    }

    pub(crate) fn remove_versions(&mut self, rig: Id) {
        let has_version = |prop: &&mut Arc<crate::Prop>| {
            prop.grips.iter().any(|grip| grip.version(rig).is_some())
        };
        for prop in self.props.iter_mut().filter(has_version) {
            for grip in &mut Arc::make_mut(prop).grips {
                grip.versions.retain(|version| version.rig != rig);
            }
        }
    }
}
