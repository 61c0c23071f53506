//! What the commands do.

mod aims;
mod behaviors;
mod characters;
mod export;
mod files;
mod fitting;
mod headset;
mod model_import;
mod pose_import;
mod posing;
mod relink;
mod review;
mod saving;
mod scripts;
mod takes;
mod versions;

pub use behaviors::BehaviorState;
pub use export::Exports;
pub use files::{FilePurpose, Leaving};
pub use fitting::GraspState;
pub use headset::HeadsetCommands;
pub use pose_import::ImportTarget;
pub use review::ReviewState;
pub use saving::autosave_folder;
pub use scripts::Functions;
pub use takes::Takes;
