//! What each edit does to a library.

use std::sync::Arc;

use glam::Vec3;
use gripwright_model::Plane;
use gripwright_runtime::{Id, Mass, Side, internal::PropSettings};

use super::{Edit, EditError, checked_name, checked_scale};
use crate::{
    AuthoredHold, AuthoredPose, Behavior, Character, FreePose, Grip, GripEdit, Item, Library,
    ModelRef, PlaysOn, Prop, Rig, Sides,
    authored::{LARGEST, rounded},
    grip,
    grip_edit::rounded_motion,
    names::unused,
};

impl Library {
    /// Makes the edit, or fails and changes nothing. Gives the id of what it added, if anything.
    pub fn apply(&mut self, edit: Edit) -> Result<Option<Id>, EditError> {
        edit.check_numbers()?;
        edit.check_files()?;
        match edit {
            Edit::AddProp { name, model, scale } => {
                return self.add_prop(&name, model, scale).map(Some);
            }
            Edit::AddGrip { prop, name, side, placed } => {
                return self.add_grip(prop, Grip::new(name, side, placed)).map(Some);
            }
            Edit::AddPose { name, side, hand_pose } => {
                return self.add_pose(&name, Sides::Linked(side, hand_pose)).map(Some);
            }
            Edit::AddRig(rig) => return self.add_rig(rig).map(Some),
            Edit::AddBehavior(behavior) => return self.add_behavior(behavior).map(Some),
            Edit::AddCharacter(character) => return self.add_character(character).map(Some),
            Edit::SetBehavior(behavior) => self.set_behavior(behavior)?,
            Edit::SetCharacter(character) => self.set_character(character)?,
            Edit::SetPointing(look) => self.pointing = look,
            Edit::Relink(moves) => self.relink(&moves),
            Edit::Duplicate { item, prop } => return self.duplicate(item, prop).map(Some),
            Edit::Rename(id, name) => self.rename(id, name)?,
            Edit::Remove(id) => self.remove(id)?,
            Edit::SetPlaced { grip, side, placed } => self.grip_mut(grip)?.set_placed(side, placed),
            Edit::SetPosture { pose, side, hand_pose } => {
                self.pose_mut(pose)?.sides.set(side, hand_pose)
            }
            Edit::Mirror { item, from, plane } => self.mirror(item, from, plane)?,
            Edit::MirrorInOwnPlane { grip, from, plane } => {
                // A free pose would be mirrored before it was found not to be a grip.
                self.grip_mut(grip)?;
                self.apply(Edit::Mirror { item: grip, from, plane: Some(plane) })?;
                self.grip_mut(grip)?.plane_was_found = true;
            }
            Edit::Detach(id) => match self.grip_mut(id) {
                Ok(grip) => grip.detach(),
                Err(_) => self.pose_mut(id)?.sides.detach(AuthoredPose::clone),
            },
            Edit::SetPlane { grip, keep, plane } if self.grip_mut(grip)?.sides.is_linked() => {
                self.mirror(grip, keep, Some(plane))?
            }
            Edit::SetPlane { grip, plane, .. } => {
                let grip = self.grip_mut(grip)?;
                grip.plane = Some(rounded_plane(plane));
                grip.plane_was_found = false;
            }
            Edit::SetTransition(id, transition) => self.grip_mut(id)?.transition = transition,
            Edit::SetApproved(id, approved) => self.grip_mut(id)?.approved = approved,
            Edit::SetGripTolerances(id, tolerances) => self.grip_mut(id)?.tolerances = tolerances,
            Edit::SetTolerances(tolerances) => self.tolerances = tolerances,
            Edit::SetLocomotion(locomotion) => self.locomotion = locomotion,
            Edit::SetInput(role, id) => self.input[role as usize] = self.pose_mut(id)?.id,
            Edit::SetPropScale(id, scale) => resize(self.prop_mut(id)?, checked_scale(scale)?),
            Edit::SetPropModel(id, model) => self.prop_mut(id)?.model = model,
            Edit::ChooseParts { prop, left_out, taken_back } => {
                let prop = self.prop_mut(prop)?;
                prop.left_out = left_out;
                prop.taken_back = taken_back;
            }
            Edit::Grip(id, edit) => {
                let Some(Item::Grip(prop, grip)) = self.item(id) else {
                    return Err(EditError::Missing(id));
                };
                edit.check(prop, grip)?;
                if let GripEdit::SetLayer(index, new) = &edit {
                    let old = grip.layers[*index].name.clone();
                    self.follow_layer_name(id, &old, &new.name);
                }
                self.grip_mut(id)?.apply_grip_edit(edit);
            }
            Edit::SetMass { prop, kilograms, centre } => {
                let mass = Mass {
                    kilograms: kilograms.unwrap_or(1.0),
                    centre: centre.unwrap_or_default(),
                    radius: 0.0,
                };
                if !mass.is_valid() {
                    return Err(EditError::BadNumber("the mass"));
                }
                let prop = self.prop_mut(prop)?;
                prop.mass_kg = kilograms;
                prop.centre_of_mass_m = centre;
            }
            Edit::SetHandling(id, PropSettings { fixed, two_hands, ray }) => {
                let prop = self.prop_mut(id)?;
                prop.fixed = fixed;
                prop.two_hands = two_hands;
                prop.ray = ray;
            }
            Edit::SetPart(id, part) => self.prop_mut(id)?.set_part(part)?,
            Edit::RemovePart(id, node) => self.prop_mut(id)?.remove_part(&node),
            Edit::SetCalibration { profile, side, offset } => {
                self.calibrate(&profile, side, offset)?
            }
            Edit::SetRig(rig) => {
                let index = self.rig_index(rig.id)?;
                self.rigs[index] = checked_rig(rig)?;
            }
        }
        Ok(None)
    }

    pub(crate) fn rig_index(&self, id: Id) -> Result<usize, EditError> {
        self.rigs.iter().position(|rig| rig.id == id).ok_or(EditError::Missing(id))
    }

    fn prop_mut(&mut self, id: Id) -> Result<&mut Prop, EditError> {
        self.props
            .iter_mut()
            .find(|prop| prop.id == id)
            .map(Arc::make_mut)
            .ok_or(EditError::Missing(id))
    }

    fn pose_mut(&mut self, id: Id) -> Result<&mut FreePose, EditError> {
        self.poses
            .iter_mut()
            .find(|pose| pose.id == id)
            .map(Arc::make_mut)
            .ok_or(EditError::Missing(id))
    }

    pub(crate) fn grip_mut(&mut self, id: Id) -> Result<&mut Grip, EditError> {
        let prop = self.props.iter_mut().find(|prop| prop.grips.iter().any(|grip| grip.id == id));
        prop.and_then(|prop| Arc::make_mut(prop).grips.iter_mut().find(|grip| grip.id == id))
            .ok_or(EditError::Missing(id))
    }

    fn add_prop(&mut self, name: &str, model: ModelRef, scale: f32) -> Result<Id, EditError> {
        let name = unused(checked_name(name)?, |name| self.prop_named(name).is_some());
        let id = self.fresh_id();
        let scale = checked_scale(scale)?;
        let PropSettings { fixed, two_hands, ray } = PropSettings::default();
        self.props.push(Arc::new(Prop {
            id,
            name,
            model,
            scale,
            left_out: Vec::new(),
            taken_back: Vec::new(),
            fixed,
            two_hands,
            ray,
            mass_kg: None,
            centre_of_mass_m: None,
            parts: Vec::new(),
            grips: Vec::new(),
        }));
        Ok(id)
    }

    pub(crate) fn add_grip(&mut self, prop: Id, grip: Grip) -> Result<Id, EditError> {
        self.add_grip_as(self.fresh_id(), prop, grip)
    }

    pub(crate) fn add_grip_as(&mut self, id: Id, prop_id: Id, grip: Grip) -> Result<Id, EditError> {
        let prop = self.prop(prop_id).ok_or(EditError::Missing(prop_id))?;
        let name = unused(checked_name(&grip.name)?, |name| {
            prop.grips.iter().any(|grip| grip.name == name)
        });
        self.prop_mut(prop_id)?.grips.push(Grip { id, name, ..grip });
        Ok(id)
    }

    fn add_pose(&mut self, name: &str, sides: Sides<AuthoredPose>) -> Result<Id, EditError> {
        let name =
            unused(checked_name(name)?, |name| self.poses.iter().any(|pose| pose.name == name));
        let id = self.fresh_id();
        self.poses.push(Arc::new(FreePose { id, name, sides }));
        Ok(id)
    }

    fn add_rig(&mut self, rig: Rig) -> Result<Id, EditError> {
        let name =
            unused(checked_name(&rig.name)?, |name| self.rigs.iter().any(|rig| rig.name == name));
        let id = self.fresh_id();
        self.rigs.push(Rig { id, name, ..checked_rig(rig)? });
        Ok(id)
    }

    fn duplicate(&mut self, item: Id, onto: Option<Id>) -> Result<Id, EditError> {
        if let Some(behavior) = self.behavior(item) {
            // A hand plays one behaviour at a time.
            return self.add_behavior(Behavior { plays_on: PlaysOn::Nothing, ..behavior.clone() });
        }
        if let Some(character) = self.character(item) {
            let position_m = self.free_place().into();
            return self.add_character(Character { position_m, ..character.clone() });
        }
        match self.item(item).ok_or(EditError::Missing(item))? {
            Item::Grip(prop, grip) => {
                let mut copy = Grip { approved: false, ..grip.clone() };
                if let Some(other) = onto.filter(|&id| id != prop.id).and_then(|id| self.prop(id)) {
                    copy.move_to_prop(other);
                }
                self.add_grip(onto.unwrap_or(prop.id), copy)
            }
            Item::Pose(pose) => {
                let FreePose { name, sides, .. } = pose.clone();
                self.add_pose(&name, sides)
            }
        }
    }

    fn rename(&mut self, id: Id, name: String) -> Result<(), EditError> {
        checked_name(&name)?;
        if let Some(behavior) = self.behavior(id) {
            return self.set_behavior(Behavior { name, ..behavior.clone() });
        }
        if let Some(character) = self.character(id) {
            return self.set_character(Character { name, ..character.clone() });
        }
        let clashes = |other_id: Id, other: &str| other_id != id && other == name;
        let (taken, slot) = match self.item(id) {
            Some(Item::Grip(prop, _)) => {
                (prop.grips.iter().any(|g| clashes(g.id, &g.name)), &mut self.grip_mut(id)?.name)
            }
            Some(Item::Pose(_)) => {
                (self.poses.iter().any(|p| clashes(p.id, &p.name)), &mut self.pose_mut(id)?.name)
            }
            None => match self.rig_index(id) {
                Ok(index) => {
                    (self.rigs.iter().any(|r| clashes(r.id, &r.name)), &mut self.rigs[index].name)
                }
                Err(_) => (
                    self.props.iter().any(|p| clashes(p.id, &p.name)),
                    &mut self.prop_mut(id)?.name,
                ),
            },
        };
        if taken {
            return Err(EditError::NameTaken(name));
        }
        *slot = name;
        Ok(())
    }

    fn remove(&mut self, id: Id) -> Result<(), EditError> {
        match self.item(id) {
            Some(Item::Pose(pose)) if self.input.contains(&id) => {
                return Err(EditError::PoseInUse(pose.name.clone()));
            }
            Some(Item::Pose(_)) => self.poses.retain(|pose| pose.id != id),
            Some(Item::Grip(prop, _)) => {
                let grips = &mut self.prop_mut(prop.id)?.grips;
                grips.retain(|grip| grip.id != id);
                for grip in grips {
                    grip.partner.take_if(|partner| *partner == id);
                }
            }
            None if self.prop(id).is_some() => self.props.retain(|prop| prop.id != id),
            None if self.behavior(id).is_some() => {
                self.behaviors.retain(|behavior| behavior.id != id)
            }
            None if self.character(id).is_some() => {
                self.characters.retain(|character| character.id != id)
            }
            None => match (self.rig_index(id)?, self.rigs.len()) {
                (_, 1) => return Err(EditError::NoRig),
                (index, _) => self.remove_rig(index)?,
            },
        }
        Ok(())
    }

    /// When the first rig goes, the next one's corrections become the source grips.
    fn remove_rig(&mut self, index: usize) -> Result<(), EditError> {
        let id = self.rigs[index].id;
        if index == 0 {
            self.promote_corrections(self.rigs[1].id)?;
        }
        self.rigs.retain(|rig| rig.id != id);
        self.remove_versions(id);
        Ok(())
    }

    fn mirror(&mut self, id: Id, from: Side, plane: Option<Plane>) -> Result<(), EditError> {
        match self.item(id).ok_or(EditError::Missing(id))? {
            Item::Pose(pose) => {
                self.pose_mut(id)?.sides = Sides::Linked(from, pose.hand_pose(from))
            }
            item @ Item::Grip(_, grip) => {
                let hand = grip.hand(from).ok_or_else(|| EditError::NoSide {
                    item: item.name().to_string(),
                    side: from,
                })?;
                let grip = self.grip_mut(id)?;
                grip.plane_was_found &= plane.is_none();
                grip.sides = Sides::Linked(from, hand);
                grip.plane = plane.map(rounded_plane).or(grip.plane);
                grip.refitted_image = None;
                grip.aims.mirror(from, grip.mirror_plane().normal);
            }
        }
        Ok(())
    }
}

fn rounded_plane(plane: Plane) -> Plane {
    Plane {
        normal: rounded(plane.normal, 7),
        offset: rounded(glam::Vec3::splat(plane.offset), 6).x,
    }
}

fn resize(prop: &mut Prop, scale: f32) {
    let ratio = scale / std::mem::replace(&mut prop.scale, scale);
    for grip in &mut prop.grips {
        grip.keeping_versions_current(|grip| resize_grip(grip, ratio));
    }
    prop.centre_of_mass_m =
        prop.centre_of_mass_m.map(|centre| rounded(Vec3::from(centre) * ratio, 6).into());
    for part in &mut prop.parts {
        part.motion = rounded_motion(part.motion.resized(ratio));
    }
}

fn resize_grip(grip: &mut Grip, ratio: f32) {
    let resized =
        |placed: AuthoredHold, side| placed.centred_at(side, placed.hold().centre(side) * ratio);
    grip.plane =
        grip.plane.map(|plane| rounded_plane(Plane { offset: plane.offset * ratio, ..plane }));
    for (side, hand) in grip.sides.stored_mut() {
        hand.placed = resized(hand.placed, side);
        hand.surface =
            hand.surface.as_ref().map(|surface| grip::rounded_surface(surface.resized(ratio)));
    }
    for (side, hand) in grip.version_hands_mut() {
        hand.placed = resized(hand.placed, side);
    }
}

fn checked_rig(rig: Rig) -> Result<Rig, EditError> {
    checked_name(&rig.name)?;
    rig.playing(Side::Right).ok_or(EditError::NoRig)?;
    for hand in [&rig.left, &rig.right].into_iter().flatten() {
        checked_scale(hand.scale)?;
        if !(-LARGEST..=LARGEST).contains(&hand.thumb_roll_deg) {
            return Err(EditError::BadNumber("the thumb's roll"));
        }
        if !hand.helpers.iter().all(|helper| helper.is_valid()) {
            return Err(EditError::BadNumber("a helper bone's joint or weight"));
        }
    }
    Ok(rig)
}
