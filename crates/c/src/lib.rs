//! The runtime for other languages. docs/reference/c.md describes it.
//!
//! [`GwWorld`] has all that an adapter would otherwise repeat: axes, binding, players and packets. `ffi`
//! only checks pointers and turns errors into codes. `include/gripwright.h` is generated from both.
#![cfg_attr(target_family = "wasm", no_std)]

extern crate alloc;

mod axes;
mod error;
#[allow(unsafe_code)]
mod ffi;
mod model;
mod types;
mod world;

pub use error::*;
pub use model::GwModel;
pub use types::*;
pub use world::GwWorld;
