//! The plain data of the interface. Every field is four bytes wide, so a layout is the same on every target.

/// Raised when a program that was built with an earlier header would no longer work.
pub const GW_VERSION: u32 = 1;

/// Right-handed with +Y up and −Z forward: glTF, OpenXR, Godot, Bevy and three.js.
pub const GW_AXES_GLTF: u32 = 0;
/// Left-handed with +Y up and +Z forward.
pub const GW_AXES_UNITY: u32 = 1;
/// Left-handed with +Z up and +X forward.
pub const GW_AXES_UNREAL: u32 = 2;
/// Right-handed with +Z up and +Y forward.
pub const GW_AXES_BLENDER: u32 = 3;

/// OpenXR's joints, from the palm and the wrist to the little finger's tip.
pub const GW_JOINTS: usize = 26;
/// No packet is longer.
pub const GW_MAX_PACKET: usize = 1024;
pub const GW_MAX_PLAYERS: u32 = 256;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwPose {
    pub position: [f32; 3],
    /// x, y, z, w.
    pub rotation: [f32; 4],
}

/// Column-major, with the translation in 12 to 14.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwMatrix {
    pub m: [f32; 16],
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwVelocity {
    /// Of the origin, and not of the centre of mass.
    pub linear: [f32; 3],
    /// The axis times the radians a second.
    pub angular: [f32; 3],
}

/// `GwInput.flags`: which of its parts are valid, and the buttons.
pub const GW_HAS_GRIP: u32 = 1;
pub const GW_HAS_AIM: u32 = 2;
pub const GW_HAS_CONTROLS: u32 = 4;
pub const GW_THUMB_TOUCH: u32 = 8;
pub const GW_TRIGGER_TOUCH: u32 = 16;
pub const GW_PRIMARY: u32 = 32;
pub const GW_SECONDARY: u32 = 64;
/// The game says whether the hand grabs, in place of the squeeze: it does with `GW_GRABS` or a selection.
pub const GW_GAME_DECIDES: u32 = 128;
pub const GW_GRABS: u32 = 256;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwInput {
    pub flags: u32,
    /// OpenXR's grip and aim poses, in the world.
    pub grip: GwPose,
    pub aim: GwPose,
    /// From 0 to 1.
    pub squeeze: f32,
    pub trigger: f32,
    /// The key of the one prop that the hand is to take, from any distance. With 0 it chooses.
    pub selection: u32,
}

/// Options of a prop, for `gw_set_prop_option`. The hand goes to a fixed prop.
pub const GW_FIXED: u32 = 1;
/// The game's physics has the last word.
pub const GW_PHYSICAL: u32 = 2;
/// A hand can take it by its shape. This is on at first.
pub const GW_GRABS_ANYWHERE: u32 = 4;
/// Hand and prop turn onto the grip's aim. This is on at first.
pub const GW_FOLLOWS_AIM: u32 = 8;
/// Only in `GwPropState.flags`: the last update moved it, so copy its matrix into the scene.
pub const GW_MOVED: u32 = 16;
/// Only there: it is physical and carried.
pub const GW_DRIVEN: u32 = 32;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwMass {
    /// Zero if it has none.
    pub kilograms: f32,
    /// In prop space.
    pub centre: [f32; 3],
    /// Of gyration.
    pub radius: f32,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwPropState {
    /// `GW_FIXED`, `GW_PHYSICAL`, `GW_MOVED` and `GW_DRIVEN`.
    pub flags: u32,
    /// The hand that leads it, or −1.
    pub holder: i32,
    pub part_count: u32,
    /// Prop space is the model file's space times this.
    pub scale: f32,
    pub mass: GwMass,
    pub world_from_prop: GwMatrix,
    /// Where the hands want it.
    pub target: GwMatrix,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwPart {
    /// Its authored motion is 1.
    pub value: f32,
    pub lean: [f32; 2],
    pub detent: i32,
    /// The index of the part that it is on, or −1. The matrix then holds that part's motion too.
    pub parent: i32,
    pub prop_from_rest: GwMatrix,
}

/// Kinds of collider. A sphere has the pose's position and the radius.
pub const GW_SPHERE: u32 = 0;
/// It has two points and the radius.
pub const GW_CAPSULE: u32 = 1;
/// It has the pose and the half size.
pub const GW_BOX: u32 = 2;
/// It has one point or more.
pub const GW_CONVEX_HULL: u32 = 3;

/// In prop space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwCollider {
    pub kind: u32,
    pub pose: GwPose,
    pub half_size: [f32; 3],
    pub radius: f32,
    /// How many of the points are its own. They follow those of the colliders before it.
    pub point_count: u32,
}

/// `GwHandState.flags`.
pub const GW_TRACKED: u32 = 1;
pub const GW_CHOICE_IS_FAR: u32 = 2;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwHandState {
    pub flags: u32,
    /// The node that all the fingers hang from, or −1 for the model's own space.
    pub carrier: i32,
    /// How many bones `gw_hand_pose` gives.
    pub bone_count: u32,
    /// The key of its prop or 0, and the grip's id.
    pub held: u32,
    pub grip: u32,
    /// The same for what it would take now.
    pub choice: u32,
    pub choice_grip: u32,
    pub choice_point: [f32; 3],
    /// From 0 at the edge of the grip's reach to 1.
    pub choice_nearness: f32,
    /// Where its prop points in the world, or zeros.
    pub aim_forward: [f32; 3],
    pub aim_up: [f32; 3],
    /// Where the hand's own body should be.
    pub target: GwPose,
    /// Where a free hand's carrier is against the grip pose.
    pub grip_from_carrier: GwMatrix,
}

/// A node's transform in its parent.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwBone {
    pub node: u32,
    pub pose: GwPose,
    pub scale: [f32; 3],
}

/// In the frame of the palm.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwCapsule {
    pub joint: u32,
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub radius: f32,
}

/// Kinds of event.
pub const GW_GRAB: u32 = 0;
/// The prop is fixed, gone, taken away or still in a hand.
pub const GW_RELEASE: u32 = 1;
/// A release after which the prop flies on.
pub const GW_THROW: u32 = 2;
pub const GW_DETENT: u32 = 3;

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GwEvent {
    pub kind: u32,
    pub hand: u32,
    pub prop: u32,
    /// The grip's id, or the index of the part.
    pub id: u32,
    pub detent: i32,
    pub velocity: GwVelocity,
}

/// Lists for `gw_name`: the pack's props, rigs and free poses.
pub const GW_PROPS: u32 = 0;
pub const GW_RIGS: u32 = 1;
pub const GW_POSES: u32 = 2;
/// The grips and the parts' nodes of the prop whose key is the owner.
pub const GW_GRIPS: u32 = 3;
pub const GW_PARTS: u32 = 4;
/// The layers of the grip that the owner, a hand, holds.
pub const GW_LAYERS: u32 = 5;
/// The index is a grip's id.
pub const GW_GRIP_BY_ID: u32 = 6;
