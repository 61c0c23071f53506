//! The result of a command.

use std::sync::Arc;

use gripwright_library::{EditError, ModelRef};
use gripwright_runtime::{Id, Side};

use crate::{GripError, PropModel, ResolveError};

#[derive(Debug, Default)]
pub struct Outcome {
    /// What was done, as a sentence. It is empty if no message is needed.
    pub status: String,
    pub warnings: Vec<String>,
    /// What was added or worked on, and with which hand.
    pub item: Option<Id>,
    pub side: Option<Side>,
    /// The models that were found in a folder. They are added once the author has seen their sizes.
    pub props_to_size: Vec<PropToSize>,
}

impl Outcome {
    pub fn with_status(status: impl Into<String>) -> Self {
        Self { status: status.into(), ..Self::default() }
    }

    pub fn with_item(item: Option<Id>) -> Self {
        Self { item, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct PropToSize {
    pub model: ModelRef,
    /// As its file has it.
    pub prop: Arc<PropModel>,
    pub scale: f32,
    pub is_added: bool,
}

impl PropToSize {
    pub fn longest_side(&self) -> f32 {
        self.prop.longest_side() * self.scale
    }
}

/// After any of these the library is as it was.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{0}: wait for it, or cancel it.")]
    Busy(&'static str),
    #[error("This prop is being refitted for {0}.")]
    Refitting(String),
    #[error("{0} stopped on a fault in Gripwright. The library is unchanged.")]
    Panicked(&'static str),
    #[error(transparent)]
    Grip(#[from] GripError),
    #[error("{0}")]
    Import(String),
}

impl CommandError {
    /// Whether the same command will work once other work is done.
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::Busy(_) | Self::Refitting(_))
    }
}

impl From<EditError> for CommandError {
    fn from(error: EditError) -> Self {
        Self::Grip(error.into())
    }
}

impl From<ResolveError> for CommandError {
    fn from(error: ResolveError) -> Self {
        Self::Grip(error.into())
    }
}
