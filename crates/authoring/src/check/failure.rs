//! A grip's verdict over all rigs.

use gripwright_library::{Grip, Library, Prop};
use gripwright_runtime::Id;

use crate::GripTools;

/// Why a grip fails `gripwright check`.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckFailure {
    /// The id and the name of each rig that it fails on, and whether those are all of the library's.
    OnRigs {
        rigs: Vec<(Id, String)>,
        is_on_all: bool,
        /// The first fault on the first of them.
        reason: String,
    },
    Unread(String),
}

impl CheckFailure {
    pub fn is_on(&self, rig: Id) -> bool {
        matches!(self, Self::OnRigs { rigs, .. } if rigs.iter().any(|(id, _)| *id == rig))
    }
}

impl std::fmt::Display for CheckFailure {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::OnRigs { is_on_all: true, reason, .. } => write!(f, "does not fit: {reason}"),
            Self::OnRigs { rigs, reason, .. } => {
                let names: Vec<&str> = rigs.iter().map(|(_, name)| name.as_str()).collect();
                write!(f, "does not fit {}: {reason}", names.join(" or "))
            }
            Self::Unread(cause) => write!(f, "cannot be checked: {cause}"),
        }
    }
}

impl GripTools {
    pub fn failure(&self, library: &Library, prop: &Prop, grip: &Grip) -> Option<CheckFailure> {
        let mut rigs = Vec::new();
        let mut reason = None;
        for rig in &library.rigs {
            let failed =
                self.check(library, rig, prop, grip).into_iter().find(|report| !report.passes());
            match failed.map(|report| report.outcome) {
                None => {}
                Some(Ok(metrics)) => {
                    rigs.push((rig.id, rig.name.clone()));
                    reason = reason.or_else(|| metrics.faults.first().map(ToString::to_string));
                }
                Some(Err(error)) => return Some(CheckFailure::Unread(error.to_string())),
            }
        }
        let is_on_all = rigs.len() == library.rigs.len();
        (!rigs.is_empty()).then(|| CheckFailure::OnRigs {
            rigs,
            is_on_all,
            reason: reason.unwrap_or_default(),
        })
    }
}
