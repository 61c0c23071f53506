//! What `check` measures and reports, for grips and for behaviours.

mod diagnostics;
mod failure;
mod grips;
mod moving;

pub use diagnostics::{Diagnostic, DiagnosticTarget, diagnostics, known};
pub use failure::CheckFailure;
pub(crate) use grips::LIFT_MM;
pub use grips::{ContactMetrics, Fault, Report};
