//! The models and scripts that a library refers to, and what is worked out from them.

mod asset_cache;
mod character_model;
mod disk_cache;
mod first_behavior;
mod look;
mod lost_nodes;
mod mass;
mod prop_model;
mod prop_shape;
mod script;
mod summary;
mod units;

pub use asset_cache::{AssetCache, Builtins, ResolveError};
pub use character_model::CharacterModel;
pub use disk_cache::Cache;
pub use look::look_diagnostics;
pub use mass::authored_mass;
pub use prop_model::{MovedPart, PropModel, Travel};
pub use script::SCRIPT_EXTENSION;
pub use summary::ModelSummary;
pub use units::{SizeFix, UNITS};
