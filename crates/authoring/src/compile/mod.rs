//! A library into a pack, and into a [`CompiledLibrary`] that a stage can play.

mod behaviors;
mod compiled_behaviors;
mod compiled_library;
mod looks;
mod pack;

pub use behaviors::{add_behaviors, compile_behavior, compile_character, script_of};
pub use compiled_behaviors::{CompiledBehaviors, CompiledCharacter};
pub use compiled_library::{CompiledLibrary, CompiledProp, PosePreview, upright_palm};
use gripwright_runtime::{BindError, PackError};

use crate::{GripError, ResolveError};
pub use pack::{compile, compile_for, compile_plain, load};

#[derive(Debug, thiserror::Error)]
pub enum CompileError {
    #[error(transparent)]
    Model(#[from] ResolveError),
    #[error(transparent)]
    Grip(#[from] GripError),
    #[error("the library holds a number that a pack cannot: {0}")]
    Pack(#[from] PackError),
    #[error(transparent)]
    Bind(#[from] BindError),
}
