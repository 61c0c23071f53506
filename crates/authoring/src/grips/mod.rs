//! Making and refitting grips: their hands, aims, layers, surfaces, pairs and rigs' versions.

pub(crate) mod aim;
pub(crate) mod bulk;
pub(crate) mod cached;
pub(crate) mod capture;
pub(crate) mod context;
mod corrections;
mod default_grasp;
pub(crate) mod fitting;
mod grasp;
pub(crate) mod layers;
pub(crate) mod pairs;
pub(crate) mod played;
mod refit_hand;
mod rig_view;
mod surface;

pub use aim::{AimMetrics, can_aim};
pub use context::{FitContext, GripError, GripTools};
pub use corrections::Correction;
pub(crate) use grasp::grip_in;
pub use layers::{GripSideRef, LayerFit};
pub use pairs::supporting_side;
pub use surface::SurfaceKind;
