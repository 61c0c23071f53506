//! What `check` measures and reports, for grips and for behaviours.

mod diagnostics;
mod grips;
mod moving;

pub use diagnostics::{Diagnostic, DiagnosticTarget, diagnostics, known};
pub(crate) use grips::LIFT_MM;
pub use grips::{ContactMetrics, Fault, Report};
