//! What is kept for the user between runs.

pub mod appearance;
pub mod file;
pub mod recent;
