//! A pack's contents as JSON. docs/reference/json.md describes it.
//!
//! Its schema is generated from the records, and their doc comments are its descriptions.

mod characters;
mod document;
mod grips;
mod hands;
mod values;

pub use document::{Document, SCHEMA_FILE, schema};
pub use grips::{Aim, LayerSettings};
pub use values::Number;
