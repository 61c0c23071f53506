//! Where the player's controller is while a grip is held.

use glam::Mat4;
use gripwright_authoring::CompiledLibrary;
use gripwright_runtime::{
    Id, Input, Joint, Side, Transform, Transition,
    internal::{ControllerKind, Rigid},
};

/// In prop space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ControllerSeat {
    pub prop_from_grip: Rigid,
    pub prop_from_aim: Rigid,
    /// At the wrist as it is shown, and turned as the player's own is. The forearm lies along its +Z.
    pub prop_from_forearm: Rigid,
}

impl ControllerSeat {
    /// As the runtime plays it. `None` if the grip lacks that side.
    pub fn of(
        compiled: &CompiledLibrary,
        grip: Id,
        side: Side,
        controller: ControllerKind,
    ) -> Option<Self> {
        let mut hand = compiled.hand(side);
        hand.set_controller(controller.profile());
        hand.update(1.0, &Input::new(Some(Transform::IDENTITY), None));
        let tracked_palm = Rigid::checked(hand.world_from_joint(Joint::Palm))?;
        let anywhere = Mat4::IDENTITY.to_cols_array();
        hand.grab_with(compiled.pack.grip_by_id(grip)?, anywhere, Transition::INSTANT).ok()?;
        let (_, rotation, position) =
            Mat4::from_cols_array(&hand.world_from_prop()?).to_scale_rotation_translation();
        let prop_from_grip = Rigid::new(position, rotation).inverse();
        let wrist = hand.world_from_joint(Joint::Wrist).position.into();
        Some(Self {
            prop_from_grip,
            prop_from_aim: prop_from_grip * controller.grip_from_aim(side),
            prop_from_forearm: prop_from_grip * Rigid::new(wrist, tracked_palm.rotation),
        })
    }
}
