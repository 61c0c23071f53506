//! Props: their inspector, their moving parts and their sizes.

pub mod inspector;
mod mechanism;
pub mod nodes;
pub mod parts;
pub mod sizes;
