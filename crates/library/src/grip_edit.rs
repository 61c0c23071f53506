//! The edits to how a grip is chosen and what moves while it is held.

use gripwright_runtime::{
    Id, Side,
    internal::{
        AimAxes, GrabSettings, MAX_LAYERS, MAX_PARTS, PartEntry, PartMotion, Rigid, Surface,
        are_valid_parts, is_bounded,
    },
};

use crate::{
    Aims, AuthoredHold, AuthoredPose, Calibration, EditError, Grip, GripLayer, GripSide, Library,
    Part, Prop, Sides, aim,
    authored::{rounded, rounded_rotation},
    edit::checked_name,
    grip::{only_fingers, rounded_surface, with_fingers},
    names::unused,
};

/// A linked other side follows those that name a side.
#[derive(Clone, Debug)]
pub enum GripEdit {
    GrabSettings(GrabSettings),
    /// Seats the grip on a moving part, or on the prop itself.
    Part(Option<String>),
    Surface(Side, Option<Surface>),
    /// Sets or clears the aim as the author's own, which no fit replaces.
    Aim(Side, Option<AimAxes>),
    /// Replaces both hands' aims.
    Aims(Aims),
    /// Makes it a supporting grip that goes with another of its prop, or parts the two.
    Partner(Option<Id>),
    /// Drops a further rig's corrections, so that it plays an automatic refit again.
    ResetVersion(Id),
    /// The new layer starts as the grip's own pose.
    AddLayer(GripLayer),
    /// So does a finger that a layer did not move before. The layer keeps its id.
    SetLayer(usize, GripLayer),
    /// Swaps two layers. Where both move a finger, the later one is blended over the earlier.
    SwapLayers(usize, usize),
    RemoveLayer(usize),
    /// Only the fingers that the layer moves are taken, and it moves those in `also` from now on.
    LayerPose {
        index: usize,
        side: Side,
        hand_pose: Box<AuthoredPose>,
        also: [bool; 5],
    },
}

impl GripEdit {
    /// A new pose for the fingers that a layer moves already.
    pub fn layer_pose(index: usize, side: Side, hand_pose: AuthoredPose) -> Self {
        Self::LayerPose { index, side, hand_pose: Box::new(hand_pose), also: [false; 5] }
    }

    pub(crate) fn label(&self) -> &'static str {
        match self {
            Self::GrabSettings(_) | Self::Part(_) => "grip setting",
            Self::Surface(..) => "surface",
            Self::Aim(..) | Self::Aims(_) => "aim",
            Self::Partner(_) => "partner",
            Self::ResetVersion(_) => "reset",
            Self::AddLayer(_) => "add layer",
            Self::SetLayer(..) => "layer setting",
            Self::SwapLayers(..) => "layer order",
            Self::RemoveLayer(_) => "delete layer",
            Self::LayerPose { .. } => "layer pose",
        }
    }

    /// Refuses what the library could not be saved with.
    pub(crate) fn check(&self, prop: &Prop, grip: &Grip) -> Result<(), EditError> {
        let usable =
            |what, is_valid: bool| is_valid.then_some(()).ok_or(EditError::BadNumber(what));
        let known = |node: &Option<String>| match node {
            Some(node) if prop.part(node).is_none() => Err(EditError::NoPart(node.clone())),
            _ => Ok(()),
        };
        if let Self::SetLayer(index, _) | Self::RemoveLayer(index) | Self::LayerPose { index, .. } =
            self
        {
            grip.layers.get(*index).ok_or(EditError::NoLayer)?;
        }
        if let Self::Surface(side, _) | Self::Aim(side, _) | Self::LayerPose { side, .. } = self {
            grip.sides.has(*side).then_some(()).ok_or(EditError::NoHand(*side))?;
        }
        let is_partner = prop.supports_of(grip.id).next().is_some();
        match self {
            Self::GrabSettings(grab_settings) if grab_settings.supports && is_partner => {
                Err(EditError::BadPartner)
            }
            Self::Aim(_, aim) => usable("the aim", aim.is_none_or(aim::is_valid)),
            Self::Aims(aims) => {
                usable("the aim", aims.sides.iter().flatten().copied().all(aim::is_valid))
            }
            Self::Partner(Some(id)) => {
                let leads = prop.grip(*id).is_some_and(|partner| !partner.grab_settings.supports);
                (leads && *id != grip.id && !is_partner).then_some(()).ok_or(EditError::BadPartner)
            }
            Self::Partner(None) | Self::ResetVersion(_) => Ok(()),
            Self::GrabSettings(grab_settings) => {
                usable("a grip's setting", grab_settings.is_valid())
            }
            Self::Part(node) => known(node),
            Self::Surface(_, surface) => {
                usable("the surface", surface.as_ref().is_none_or(Surface::is_valid))
            }
            Self::AddLayer(_) if grip.layers.len() >= MAX_LAYERS => {
                Err(EditError::TooMany("layers in a grip", MAX_LAYERS))
            }
            Self::SetLayer(index, new)
                if grip
                    .layers
                    .iter()
                    .enumerate()
                    .any(|(place, other_prop)| place != *index && other_prop.name == new.name) =>
            {
                Err(EditError::NameTaken(new.name.clone()))
            }
            Self::AddLayer(new) | Self::SetLayer(_, new) => {
                checked_name(&new.name)?;
                known(&new.part).and(usable("the layer's curve", new.layer.curve.is_valid()))
            }
            Self::SwapLayers(a, b) => {
                grip.layers.get(*a.max(b)).map(drop).ok_or(EditError::NoLayer)
            }
            Self::RemoveLayer(_) => Ok(()),
            Self::LayerPose { hand_pose, .. } => usable("the hand's shape", hand_pose.is_valid()),
        }
    }
}

impl Grip {
    fn hands_mut(&mut self) -> impl Iterator<Item = &mut GripSide> {
        let stored = self.sides.stored_mut().into_iter().map(|(_, hand)| hand);
        stored.chain(self.refitted_image.as_deref_mut())
    }

    pub(crate) fn set_placed(&mut self, side: Side, placed: AuthoredHold) {
        // An approval is of the hands as they were.
        self.approved &= self.placed(side) == Some(placed);
        self.relink_from(side);
        let plane = self.mirror_plane();
        if let Some((hand, is_image)) = self.sides.source_mut(side) {
            hand.placed = if is_image { placed.mirrored(plane) } else { placed };
        } else if let Sides::Separate(hands) = &mut self.sides {
            let layers = hands[side.other() as usize].as_ref().map(|other| other.layers.clone());
            hands[side as usize] =
                Some(GripSide { placed, surface: None, layers: layers.unwrap_or_default() });
        }
    }

    /// The edit must have passed its check.
    pub(crate) fn apply_grip_edit(&mut self, edit: GripEdit) {
        match edit {
            GripEdit::GrabSettings(grab_settings) => {
                self.grab_settings = grab_settings;
                self.partner.take_if(|_| !grab_settings.supports);
            }
            GripEdit::Aim(side, aim) => {
                self.aims.set(side, aim);
                self.aims.is_authored = true;
                if self.sides.is_linked() {
                    self.aims.mirror(side, self.mirror_plane().normal);
                }
            }
            GripEdit::Aims(aims) => {
                self.aims.is_authored = aims.is_authored;
                for side in Side::ALL {
                    self.aims.set(side, aims.get(side).filter(|_| self.sides.has(side)));
                }
            }
            GripEdit::Partner(partner) => {
                self.partner = partner;
                self.grab_settings.supports |= partner.is_some();
            }
            GripEdit::ResetVersion(rig) => self.versions.retain(|version| version.rig != rig),
            GripEdit::Part(node) => self.part = node,
            GripEdit::Surface(side, surface) => {
                let plane = self.mirror_plane();
                if let Some((hand, is_image)) = self.sides.source_mut(side) {
                    let stored = |placed: Surface| {
                        if is_image { placed.mirrored(plane.normal, plane.offset) } else { placed }
                    };
                    hand.surface = surface.map(stored).map(rounded_surface);
                }
            }
            GripEdit::AddLayer(new) => {
                let name =
                    unused(&new.name, |name| self.layers.iter().any(|layer| layer.name == name));
                for hand in self.hands_mut() {
                    hand.layers.push(only_fingers(&hand.placed.hand_pose, new.layer.fingers));
                }
                let id = self.unused_layer_id(GripLayer::id_of(&name));
                self.layers.push(GripLayer { id, name, ..new });
            }
            GripEdit::SetLayer(index, new) => {
                let before = self.layers[index].layer.fingers;
                let after = new.layer.fingers;
                for hand in self.hands_mut() {
                    let whole = with_fingers(&hand.placed.hand_pose, &hand.layers[index], before);
                    hand.layers[index] = only_fingers(&whole, after);
                }
                self.layers[index] = GripLayer { id: self.layers[index].id, ..new };
                self.update_version_layers(self.layers[index].id, before);
            }
            GripEdit::SwapLayers(a, b) => self.keeping_versions_current(|grip| {
                grip.layers.swap(a, b);
                grip.hands_mut().for_each(|hand| hand.layers.swap(a, b));
                let order: Vec<Id> = grip.layers.iter().map(|layer| layer.id).collect();
                for (_, hand) in grip.version_hands_mut() {
                    hand.layers.sort_by_key(|(id, _)| order.iter().position(|layer| layer == id));
                }
            }),
            GripEdit::RemoveLayer(index) => self.keeping_versions_current(|grip| {
                let removed = grip.layers.remove(index);
                grip.hands_mut().for_each(|hand| _ = hand.layers.remove(index));
                grip.update_version_layers(removed.id, removed.layer.fingers);
            }),
            GripEdit::LayerPose { index, side, hand_pose, also } => {
                self.relink_from(side);
                let mut wider = self.layers[index].clone();
                wider.layer.fingers =
                    std::array::from_fn(|finger| wider.layer.fingers[finger] || also[finger]);
                self.apply_grip_edit(GripEdit::SetLayer(index, wider));
                let hand_pose = only_fingers(&hand_pose, self.layers[index].layer.fingers);
                if let Some((hand, _)) = self.sides.source_mut(side) {
                    self.approved &=
                        std::mem::replace(&mut hand.layers[index], hand_pose) == hand_pose;
                }
            }
        }
    }

    /// Forgets what belongs to the prop that it was made on.
    pub(crate) fn move_to_prop(&mut self, prop: &Prop) {
        self.hands_mut().for_each(|hand| hand.surface = None);
        self.aims = Aims::default();
        self.partner = None;
        self.versions.clear();
        self.parts_mut().for_each(|node| _ = node.take_if(|node| prop.part(node).is_none()));
    }
}

impl Prop {
    /// Adds the part, or replaces the one on the same node.
    pub(crate) fn set_part(&mut self, mut part: Part) -> Result<(), EditError> {
        if !part.motion.is_valid() || !part.mechanism.is_valid() {
            return Err(EditError::BadNumber("the part's motion"));
        }
        part.motion = rounded_motion(part.motion);
        let mut changed = self.without_grips();
        match self.parts.iter().position(|other| other.node == part.node) {
            Some(index) => changed.parts[index] = part,
            None => changed.parts.push(part),
        }
        let entries = changed.part_entries();
        if changed
            .parts
            .iter()
            .zip(&entries)
            .any(|(part, entry)| part.on.is_some() && entry.parent.is_none())
        {
            return Err(EditError::BadNumber("the part that it is on"));
        }
        if !are_valid_parts(&entries) {
            let unattached: Vec<_> =
                entries.into_iter().map(|entry| PartEntry { parent: None, ..entry }).collect();
            let is_circle = are_valid_parts(&unattached);
            return Err(if is_circle {
                EditError::BadNumber("the part that it is on")
            } else {
                EditError::TooMany("moving parts in a prop", MAX_PARTS)
            });
        }
        self.parts = changed.parts;
        Ok(())
    }

    pub(crate) fn remove_part(&mut self, node: &str) {
        self.parts.retain(|part| part.node != node);
        for part in &mut self.parts {
            part.on.take_if(|on| on == node);
        }
        for part_name in self.grips.iter_mut().flat_map(Grip::parts_mut) {
            part_name.take_if(|part| part == node);
        }
    }
}

pub(crate) fn rounded_motion(motion: PartMotion) -> PartMotion {
    let [pivot, axis, shift, scale] =
        [motion.pivot, motion.axis, motion.shift, motion.scale].map(|vector| rounded(vector, 6));
    PartMotion { pivot, axis, shift, scale, ..motion }
}

impl Library {
    /// A controller that needs no offset on either side is not listed.
    pub(crate) fn calibrate(
        &mut self,
        profile: &str,
        side: Side,
        offset: Rigid,
    ) -> Result<(), EditError> {
        let offset =
            Rigid::checked(offset.transform()).filter(|offset| is_bounded(offset.position));
        let offset = offset.ok_or(EditError::BadNumber("the controller's offset"))?;
        checked_name(profile)?;
        if self.controllers.iter().all(|controller| controller.profile != profile) {
            self.controllers
                .push(Calibration { profile: profile.into(), offsets: [Rigid::IDENTITY; 2] });
        }
        for calibration in
            self.controllers.iter_mut().filter(|controller| controller.profile == profile)
        {
            calibration.offsets[side as usize] =
                Rigid::new(rounded(offset.position, 6), rounded_rotation(offset.rotation));
        }
        self.controllers.retain(|controller| controller.offsets != [Rigid::IDENTITY; 2]);
        Ok(())
    }
}
