//! Internal to Gripwright: contact between skin and prop, and making grasps.
//!
//! Lengths in the interface are metres, in prop space. Every result is deterministic.
//!
//! `features` says what shape the prop has at a place, and `holds` where a person would hold all of it,
//! with the file's `hints`. `plan` turns either into rough hands, and `solve` settles each onto the surface.

mod aim;
mod baseline;
mod body;
mod candidates;
mod choose;
mod distance_field;
mod example;
mod features;
mod fitter;
mod geometry;
mod grasp;
mod hints;
mod holds;
mod measure;
pub mod parallel;
mod plan;
mod readings;
mod refit;
mod search;
mod solid;
mod solve;
mod space;
mod support;
mod turn;

pub use aim::FoundAim;
pub use example::NamedProp;
pub use fitter::Fitter;
pub use grasp::{Candidate, FitError, Gesture, Grasp, GraspKind, Request};
pub use hints::Category;
pub use holds::{Term, Terms};
pub use measure::{Contact, FAR, TOUCHING, measure};
pub use solid::{CollisionMesh, Partner, hand_overlap};
pub use turn::{HandleAxis, Turn};
