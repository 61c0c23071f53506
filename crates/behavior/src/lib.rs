//! Plays Gripwright behaviours: nested state machines that blend poses, grips and clips.
//!
//! A character that the gamepad steers:
//!
//! ```
//! use gripwright_behavior::{Behaviors, BonePose, Input, PadControl, Player};
//! use gripwright_runtime::{Pack, Transform};
//!
//! trait Game {
//!     /// The seconds since the last frame, until the player quits.
//!     fn next_frame(&mut self) -> Option<f32>;
//!     fn left_stick(&self) -> [f32; 2];
//!     fn camera_forward(&self) -> [f32; 3];
//!     fn set_bone(&mut self, name: &str, pose: &BonePose);
//!     fn draw(&mut self, world_from_model: Transform, model_from_file: [f32; 16]);
//! }
//!
//! fn play(game: &mut impl Game, pack: &Pack) -> Result<(), Box<dyn std::error::Error>> {
//!     let behaviors = Behaviors::from_pack(pack)?;
//!     let character = behaviors.character("mannequin").ok_or("no such character")?;
//!     let behavior = behaviors.get("run about").ok_or("no such behaviour")?;
//!     let mut player = Player::on_character(behavior, character);
//!
//!     let mut input = Input::default();
//!     while let Some(seconds) = game.next_frame() {
//!         let [x, y] = game.left_stick();
//!         input.set_pad(PadControl::LeftX, x);
//!         input.set_pad(PadControl::LeftY, y);
//!         input.set_camera_forward(game.camera_forward());
//!         player.step(seconds, &input);
//!         if let Some(error) = player.error() {
//!             return Err(error.clone().into());
//!         }
//!
//!         for (name, pose) in character.bone_names().zip(player.bones()) {
//!             game.set_bone(name, pose);
//!         }
//!         game.draw(player.world_from_model(), character.model_from_file());
//!     }
//!     Ok(())
//! }
//! ```
//!
//! [`Player::on_hand`] and [`Player::step_hand`] do the same for the fingers of a hand. [`LookAt`]
//! aims bones at targets on top of that, and [`Pointing`] aims an index finger.
//!
//! Scripts need the `lua` feature, which builds Lua 5.4 with a C compiler. Spaces are right-handed
//! with +Y up, in metres, and a character faces +Z.
#![cfg_attr(not(feature = "lua"), forbid(unsafe_code))]
#![warn(missing_docs)]

mod behavior;
mod character;
mod clip;
mod graph;
mod input;
mod look;
mod pack;
mod player;
mod script;

pub use behavior::{Behavior, PlaysOn};
pub use character::{BonePose, Character};
pub use clip::Clip;
pub use input::{Input, PadControl, XrControl};
pub use look::{LookAt, Pointing};
pub use pack::Behaviors;
pub use player::Player;
pub use script::ScriptError;

/// What Gripwright's own editor and exporter share with this crate. It is not part of the public
/// interface, and changes in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::{
        behavior::{BehaviorData, behavior, behavior_data},
        graph::*,
        look::internal::*,
        pack::{SECTION, encode},
        player::{Blend, DebugNode, DebugState, on_same_character, watch},
        script::{Script, functions},
    };
}
