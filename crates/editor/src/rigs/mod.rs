//! Rigs: their inspector, their bones and their versions of the grips.

pub mod helpers;
pub mod inspector;
pub mod reset;
pub mod skeleton;
pub mod versions;
