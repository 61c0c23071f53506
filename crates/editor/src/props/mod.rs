//! Props: their inspector, their moving parts and their sizes.

pub mod inspector;
pub mod nodes;
pub mod parts;
pub mod sizes;
