//! What is selected, and the hand that is being edited.

use std::sync::Arc;

use glam::Vec3;
use gripwright_authoring::upright_palm;
use gripwright_library::{AuthoredHold, AuthoredPose, Edit, GripEdit, Item, Part};
use gripwright_posing::{HandModel, JointAngles};
use gripwright_runtime::{
    Finger, Id, Joint, Side,
    internal::{Joints, Rigid, reflection},
};

use crate::{Editor, viewport::Tool};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Selection {
    /// A rig, prop, grip, pose, behaviour or character.
    pub id: Option<Id>,
    pub side: Side,
    /// With none, the whole hand. A tip stands for its finger.
    pub joint: Option<Joint>,
    /// The index of the grip's layer that is being posed, or of the prop's part that is being set up.
    pub layer: Option<usize>,
    pub part: Option<usize>,
}

impl Selection {
    pub fn finger(&self) -> Option<Finger> {
        self.joint?.finger()
    }

    /// The selected joint, if it is one that a pose turns.
    pub fn turning_joint(&self) -> Option<Joint> {
        self.joint.filter(|&joint| joint.finger().is_some_and(|finger| finger.tip() != joint))
    }
}

/// One side of the selected grip or pose, as the shown rig plays it.
#[derive(Clone)]
pub struct EditedHand {
    pub item: Id,
    pub is_grip: bool,
    pub layer: Option<usize>,
    pub side: Side,
    pub hand: Arc<HandModel>,
    pub shape: JointAngles,
    pub world_from_palm: Rigid,
    stored: Option<AuthoredHold>,
    joints: Joints,
}

impl EditedHand {
    pub fn world_from_joint(&self, joint: Joint) -> Rigid {
        self.world_from_palm
            * (self.joints.hand_from_palm().inverse() * self.joints[joint]).on(self.side)
    }

    pub fn hand_from_world(&self, point: Vec3) -> Vec3 {
        self.joints.hand_from_palm()
            * (self.world_from_palm.inverse() * point * reflection(self.side))
    }

    /// The middle of the grasp, which the hand turns about.
    pub fn pivot(&self) -> Vec3 {
        let fist =
            gripwright_runtime::internal::grip_from_palm(self.side, self.hand.anatomy().scale())
                .inverse();
        self.world_from_palm * fist.position
    }

    /// The edit that gives the hand this shape and, for a grip, this place. A layer has no place of
    /// its own, and moves each finger that is reshaped in it.
    pub fn moved(&self, shape: JointAngles, world_from_palm: Rigid) -> Edit {
        let (side, anatomy) = (self.side, self.hand.anatomy());
        let is_same = |finger: Finger| {
            finger.joints().iter().all(|&joint| shape.angles(joint) == self.shape.angles(joint))
        };
        if let Some(index) = self.layer {
            let (posture, also) = (
                Box::new(AuthoredPose::capture(shape, anatomy)),
                Finger::ALL.map(|finger| !is_same(finger)),
            );
            Edit::Grip(self.item, GripEdit::LayerPosture { index, side, posture, also })
        } else if self.is_grip {
            // A finger that the author has reshaped may be meant to stay off the prop.
            let (was_on, was_opposed) =
                self.stored.map(|stored| (stored.on_prop, stored.opposed)).unwrap_or_default();
            let on_prop = Finger::ALL.map(|finger| was_on[finger as usize] && is_same(finger));
            let opposed = was_opposed && on_prop == was_on;
            Edit::SetPlaced {
                grip: self.item,
                side,
                placed: AuthoredHold {
                    on_prop,
                    opposed,
                    ..AuthoredHold::capture(shape, world_from_palm, anatomy)
                },
            }
        } else {
            Edit::SetPosture {
                pose: self.item,
                side,
                posture: AuthoredPose::capture(shape, anatomy),
            }
        }
    }

    pub fn reshaped(&self, shape: JointAngles) -> Edit {
        self.moved(shape, self.world_from_palm)
    }
}

impl Editor {
    pub(crate) fn selected_part(&self) -> Option<&Part> {
        self.selected_prop()?.parts.get(self.selection.part?)
    }

    /// The grip that the other hand holds beside the selected one, if it has that hand.
    pub(crate) fn mate(&self) -> Option<Id> {
        let Item::Grip(prop, grip) = self.selected_item()? else { return None };
        let mates = prop.partner_of(grip).into_iter().chain(prop.supports_of(grip.id));
        let mut mates = mates.filter(|mate| mate.sides.has(self.selection.side.other()));
        // Of several supports, the one that the author came from stays in view.
        let last = mates.clone().find(|mate| Some(mate.id) == self.viewport.last_mate);
        last.or_else(|| mates.next()).map(|mate| mate.id)
    }

    /// Edits the other hand of a pair, and leaves the view as it is.
    pub(crate) fn select_mate(&mut self) {
        let Some(mate) = self.mate() else { return };
        self.select(mate);
        self.viewport.wanted_view = None;
    }

    pub(crate) fn select_layer(&mut self, layer: Option<usize>) {
        self.select_tool(Tool::Pose);
        self.selection.layer = layer;
        self.drop_stale_selection();
    }

    /// A layer or a part can go with an undo.
    pub(crate) fn drop_stale_selection(&mut self) {
        let layers = if let Some(Item::Grip(_, grip)) = self.selected_item() {
            grip.layers.len()
        } else {
            0
        };
        self.selection.layer.take_if(|index| *index >= layers);
        self.selection.part = self.selection.part.filter(|_| self.selected_part().is_some());
    }

    pub(crate) fn subject(&self) -> Option<EditedHand> {
        let (item, side) = (self.shown_item()?, self.selection.side);
        let hand = self.compiled.as_ref().ok()?.hand_model(side).clone();
        let ((shape, world_from_palm), stored) = match item {
            Item::Pose(pose) => ((pose.posture(side).on(hand.anatomy()), upright_palm()), None),
            Item::Grip(prop, grip) => {
                let layer = self
                    .selection
                    .layer
                    .and_then(|index| Some((index, grip.layer_posture(side, index)?)));
                let placed = grip.placed(side).map(|placed| {
                    layer.map_or(placed, |(index, posture)| {
                        grip.layered(prop, index, (side, placed), &posture, hand.anatomy())
                    })
                });
                placed.map(|placed| (placed.on(side, hand.anatomy()), Some(placed)))?
            }
        };
        let joints = hand.anatomy().solve(&shape.pose());
        Some(EditedHand {
            item: item.id(),
            is_grip: matches!(item, Item::Grip(..)),
            layer: self.selection.layer,
            side,
            hand,
            shape,
            world_from_palm,
            stored,
            joints,
        })
    }
}
