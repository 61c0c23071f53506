//! How a grip's aim is spelled in the file.

use gripwright_runtime::internal::AimAxes;
use serde::{Deserialize, Serialize};

use super::fields::{Triple, is_default, triple, vector};
use crate::{Aims, aim::is_valid};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AxesRecord {
    forward: Triple,
    up: Triple,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(try_from = "AxesRecord", into = "AxesRecord")]
struct Axes(AimAxes);

impl From<Axes> for AxesRecord {
    fn from(Axes(aim): Axes) -> Self {
        Self { forward: triple(aim.forward), up: triple(aim.up) }
    }
}

impl TryFrom<AxesRecord> for Axes {
    type Error = &'static str;

    /// Any two directions will do, and those that are square already are kept as they are.
    fn try_from(record: AxesRecord) -> Result<Self, Self::Error> {
        let written = AimAxes { forward: vector(record.forward), up: vector(record.up) };
        let aim = if is_valid(written) {
            Some(written)
        } else {
            AimAxes::new(written.forward, written.up)
        };
        aim.map(Self)
            .ok_or("an aim's \"forward\" and \"up\" must have a length, and not be parallel")
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct AimRecord {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<Axes>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<Axes>,
    #[serde(default, skip_serializing_if = "is_default")]
    found: bool,
}

impl AimRecord {
    /// `None` for a grip that has no aim, unless its author cleared it.
    pub fn of(aims: Aims) -> Option<Self> {
        let [left, right] = aims.sides.map(|aim| aim.map(Axes));
        (aims != Aims::default()).then_some(Self { left, right, found: !aims.is_authored })
    }

    pub fn aims(self) -> Aims {
        let sides = [self.left, self.right].map(|axes| axes.map(|axes| axes.0));
        Aims { sides, is_authored: !self.found }
    }
}
