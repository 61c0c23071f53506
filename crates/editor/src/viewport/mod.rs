//! The 3D view's camera, picture and gizmos.

pub mod action;
pub mod captions;
pub mod gizmo;
pub mod idle;
pub mod navigation;
pub mod orbit;
pub mod state;
pub mod turn_arc;
