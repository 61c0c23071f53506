//! Plays Gripwright hand poses and grips in Bevy.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use gripwright_bevy::{ActivePack, Grabbable, GripwrightPlugin, Hand, Released, Side};
//!
//! fn main() {
//!     App::new()
//!         .add_plugins((DefaultPlugins, GripwrightPlugin::default()))
//!         .add_systems(Startup, spawn)
//!         .add_observer(|released: On<Released>| info!("{:?}", released.throw))
//!         .run();
//! }
//!
//! fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
//!     commands.insert_resource(ActivePack(assets.load("game.gripack")));
//!     let model = |path| WorldAssetRoot(assets.load(GltfAssetLabel::Scene(0).from_asset(path)));
//!     commands.spawn((Hand::new(Side::Left), model("hand-left.glb")));
//!     commands.spawn((Hand::new(Side::Right), model("hand-right.glb")));
//!     commands.spawn((Grabbable::new("mug"), model("mug.glb"), Transform::from_xyz(0.0, 1.0, -0.4)));
//! }
//! ```
//!
//! Fill each hand's [`HandInput`] every frame. The hands then choose grips, grab, share and throw by
//! themselves, and say so with [`Grabbed`], [`Released`] and their [`HandState`].

mod bind_pose;
mod events;
mod ghost;
mod hand;
mod input;
mod name_or_id;
mod pack;
mod playback;
mod players;
mod prop;
mod prop_model;
mod props;
mod rigging;
mod scenes;
mod seat;
mod state;
mod tree;
mod winding;

use bevy::{app::AnimationSystems, camera::visibility::VisibilitySystems, prelude::*};
pub use events::{Detent, Grabbed, Released, Throw};
pub use ghost::Ghost;
/// The crate that does the playing, for the types that a [`GripPack`] leads to.
pub use gripwright_runtime as runtime;
pub use gripwright_runtime::{Controls, Easing, Id, Joint, Side, Tracking, Transition};
/// The crate that packs a player's hands for a network.
pub use gripwright_sync as sync;
pub use hand::Hand;
pub use input::HandInput;
pub use name_or_id::NameOrId;
pub use pack::{ActivePack, GripPack};
pub use playback::{GrabShape, Physical, Playback, RemoteFrame};
pub use prop::{Grabbable, Held};
pub use state::{Choice, HandState};

/// Loads `.gripack` files, and plays the [`ActivePack`] on every [`Hand`]. Add it after Bevy's own
/// plugins.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GripwrightPlugin;

/// Where hands and props move: in [`PostUpdate`], after animation and before transforms propagate.
///
/// It runs on real time, so hands stay alive in a paused game.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GripwrightSystems;

impl Plugin for GripwrightPlugin {
    fn build(&self, app: &mut App) {
        let order = GripwrightSystems
            .after(AnimationSystems)
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate);
        let frame = (
            props::gather,
            players::seat,
            players::play,
            players::draw,
            props::draw,
            ghost::draw,
            events::report,
        );
        app.init_asset::<GripPack>()
            .register_asset_loader(pack::Loader)
            .register_type::<Grabbable>()
            .register_type::<Hand>()
            .register_type::<Ghost>()
            .init_resource::<props::Props>()
            .init_resource::<players::Players>()
            .add_observer(props::notice_model)
            .configure_sets(PostUpdate, order)
            .add_systems(
                PostUpdate,
                (
                    pack::follow,
                    frame.chain_ignore_deferred().run_if(resource_exists::<pack::Playing>),
                )
                    .chain()
                    .in_set(GripwrightSystems),
            );
    }
}
