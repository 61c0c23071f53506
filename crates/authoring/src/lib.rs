//! Internal to Gripwright: fits, refits, checks and compiles a library's grips.

mod check;
mod compile;
mod grips;

pub use check::*;
pub use compile::*;
pub use grips::*;
