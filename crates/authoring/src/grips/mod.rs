//! Making and refitting grips: their hands, aims, layers, surfaces, pairs and rigs' versions.

pub(crate) mod aim;
pub(crate) mod bulk;
pub(crate) mod cached;
pub(crate) mod capture;
pub(crate) mod context;
pub(crate) mod fitting;
mod grasp;
pub(crate) mod layers;
pub(crate) mod pairs;
pub(crate) mod played;
mod refit_hand;
mod review;
mod rig_view;
mod surface;
mod unasked;

pub use aim::{AimMetrics, can_aim};
pub use context::{FitContext, GripError, GripTools};
pub(crate) use grasp::grip_in;
pub use layers::{GripSideRef, LayerFit};
pub use pairs::supporting_side;
pub use review::Correction;
pub use surface::SurfaceKind;
