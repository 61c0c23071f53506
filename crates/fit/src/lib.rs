//! Internal to Gripwright: contact between skin and prop, and making grasps.
//!
//! Lengths in the interface are metres, in prop space. Every result is deterministic.
//!
//! A click goes through three layers: `reading` says what shape the prop has there, `plan` turns
//! that into rough hands to try, and `solve` settles each onto the surface.

mod aim;
mod baseline;
mod body;
mod distance_field;
mod features;
mod fitter;
mod geometry;
mod grasp;
mod measure;
pub mod parallel;
mod plan;
mod refit;
mod search;
mod solid;
mod solve;
mod space;
mod support;

pub use aim::FoundAim;
pub use fitter::Fitter;
pub use grasp::{Candidate, FitError, Grasp, GraspKind, Request};
pub use measure::{Contact, FAR, TOUCHING, measure};
pub use solid::{CollisionMesh, Partner, hand_overlap};
