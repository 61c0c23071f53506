//! Plays Gripwright hand poses and grips on any hand rig, in any engine.
//!
//! A complete game loop, with the game's own side as a trait:
//!
//! ```
//! use gripwright_runtime::{BoneTransform, Event, Hands, Input, Pack, Prop, Side, Skeleton, Velocity};
//!
//! /// Matrices are column-major. A key is the game's own number for a thing in its world.
//! trait Game {
//!     /// Each hand model's bones, in the bind pose.
//!     fn skeleton(&self, side: Side) -> Skeleton;
//!     /// The key of each thing that can be grabbed, and its prop's name in the library.
//!     fn things(&self) -> Vec<(u64, String)>;
//!     /// The seconds since the last frame, and the left and the right hand, until the player quits.
//!     fn next_frame(&mut self) -> Option<(f32, [Input; 2])>;
//!
//!     fn place_of(&self, key: u64) -> [f32; 16];
//!     fn set_place(&mut self, key: u64, world_from_prop: [f32; 16]);
//!     fn set_part(&mut self, key: u64, node: &str, prop_from_rest: [f32; 16]);
//!     fn stop_physics(&mut self, key: u64);
//!     fn throw(&mut self, key: u64, velocity: Velocity);
//!     fn draw_hand(&mut self, side: Side, world_from_model: [f32; 16], bones: &[BoneTransform]);
//! }
//!
//! fn play(game: &mut impl Game, file: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
//!     let pack = Pack::from_bytes(file)?;
//!     let mut hands = Hands::bind(&pack, &game.skeleton(Side::Left), &game.skeleton(Side::Right))?;
//!     let things = game.things();
//!     let props = things.iter().map(|(key, name)| Prop::named(&pack, name, *key));
//!     let mut props = props.collect::<Result<Vec<Prop>, _>>()?;
//!
//!     while let Some((seconds, inputs)) = game.next_frame() {
//!         for prop in &mut props {
//!             prop.set_world_from_prop(game.place_of(prop.key()));
//!         }
//!         hands.update(seconds, &inputs, &mut props);
//!
//!         for prop in &props {
//!             game.set_place(prop.key(), prop.world_from_prop());
//!             for part in prop.parts() {
//!                 game.set_part(prop.key(), part.node, part.prop_from_rest);
//!             }
//!         }
//!         for event in hands.events() {
//!             match *event {
//!                 Event::Grab { prop, .. } => game.stop_physics(prop),
//!                 Event::Release { prop, throw: Some(velocity), .. } => game.throw(prop, velocity),
//!                 _ => {}
//!             }
//!         }
//!         for side in Side::ALL {
//!             let hand = hands.hand(side);
//!             game.draw_hand(side, hand.world_from_model(), hand.bones());
//!         }
//!     }
//!     Ok(())
//! }
//! ```
//!
//! [`Hands`] chooses grips, grabs, and shares a prop between two hands. A game that decides its own
//! grabs, or poses a character that no player drives, uses a [`Hand`] alone. Neither allocates after
//! set-up.
//!
//! Spaces are right-handed with +Y up, in metres, as in glTF and OpenXR. The crate is `no_std`
//! with `alloc`. The `mint` feature converts [`Transform`] to and from mint's types.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

mod choose;
mod contact;
mod controller;
mod detect;
mod grip;
mod hand;
mod hands;
mod hold;
mod joint;
mod pack;
mod physics;
mod pose;
mod prop;
mod prop_transform;
mod rig;
mod rigid;
mod scene;
mod shape;
mod skeleton;
mod smoothing;
mod soa;
mod sort;
mod transition;

pub use grip::{Aim, Tracking};
pub use hand::{Capsule, Controls, Ghost, GrabError, Hand, Input, Velocity};
pub use hands::{Choice, Event, Hands};
pub use joint::{Finger, Joint, Side};
pub use pack::{Grip, Id, Listed, Pack, PackError, Pose};
pub use physics::{Mass, Strength};
pub use prop::{Part, Prop, UnknownProp};
pub use rig::{BindError, BoneTransform};
pub use rigid::Transform;
pub use scene::{Node, Skin};
pub use shape::{Collider, ColliderError, Colliders, Shape, SurfacePoint};
pub use skeleton::Skeleton;
pub use transition::{Easing, Transition};

/// What Gripwright's own editor and exporter share with the runtime. It is not part of the public
/// interface, and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        choose::{GrabHit, GrabQuery, choose},
        contact::{Field, HandGeometry, SurfaceGrab, close_until_contact, surface_grab},
        controller::ControllerKind,
        detect::find_hands,
        grip::{
            AimAxes, BoundSurface, Curve, Driver, FingerMode, Follows, GrabSettings, Layer,
            MAX_LAYERS, MAX_PARTS, MAX_POINTS, Mechanism, PartMotion, PropSettings, Surface,
            SurfaceCoords, SurfaceShape, are_valid_parts, lean_directions,
        },
        hand::{
            AIMED_STEERING, HandState, HeldGrip, LET_GO, TrackedHand, grip_from_palm, hand_rig,
            hand_shape, hand_state, shape_fingers, show_shape, usable_seconds,
        },
        hands::show_hands,
        hold::Hold,
        pack::{
            ControllerEntry, GripEntry, LayerEntry, PACK_VERSION, PackData, PartEntry, PoseEntry,
            PropEntry, RigEntry, grip_entry, pack_data, pulls_part, splice,
        },
        pose::HandPose,
        prop::relocate,
        rig::{
            Anatomy, BindOptions, BoundHelper, FINGER_ROLLS, Helper, Joints, PackedHand, Rig,
            TipHint, is_spare, map_by_names,
        },
        rigid::{Rigid, is_bounded, reflection, rotation_of},
        skeleton::{Fingertip, HandMap},
    };

    /// Every easing.
    pub const EASINGS: [crate::Easing; 4] = crate::Easing::ALL;
}
