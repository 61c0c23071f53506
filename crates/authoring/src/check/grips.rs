//! Whether grips still fit their props.

use std::fmt;

use gripwright_fit::{Contact, Grasp};
use gripwright_library::{AuthoredHold, EditError, Grip, Library, Prop, Rig, Tolerances};
use gripwright_runtime::{Finger, Joint, Side};
use serde::{Deserialize, Serialize};

use crate::{FitContext, GripError, GripSideRef, GripTools, ResolveError, grips::cached};

/// How far beyond the tolerated gap a digit that was on the prop may get, in millimetres. The two
/// hands of a pair differ by about this much.
pub(crate) const LIFT_MM: f32 = 3.0;

/// One hand on one prop, measured. Distances are in millimetres, and negative for penetration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ContactMetrics {
    pub sunk_mm: f32,
    /// For a supporting grip, how far it and its partner are into each other.
    pub overlap_mm: Option<f32>,
    pub fingers_mm: [Option<f32>; 5],

    /// How many digits are within the tolerated gap.
    pub touching: usize,
    pub opposed: bool,
    /// These two give warnings, and do not fail the check.
    #[serde(with = "cached")]
    pub strained: Vec<Joint>,
    #[serde(with = "cached")]
    pub crossed: Vec<(Finger, Finger)>,
    pub faults: Vec<Fault>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fault {
    Sunk {
        mm: f32,
        allowed: f32,
    },
    /// A supporting hand and its partner are in each other.
    Overlap {
        mm: f32,
        allowed: f32,
    },
    Loose {
        touching: usize,
        needed: usize,
    },
    /// A digit that was on the prop has left it.
    Lifted(#[serde(with = "cached")] Finger),
    /// A digit that was on this moving part has not followed it.
    LeftPart(#[serde(with = "cached")] Finger, String),
    /// No digit touches the part that the grip sits on.
    OffPart(String),
    /// The model lacks the node of one of the prop's parts.
    NoNode(String),
    /// A fault that shows only when a layer, a part or a surface has moved the hand, which `when` says.
    Moved {
        when: String,
        fault: Box<Fault>,
    },
}

impl Fault {
    pub(crate) fn is_penetration(&self) -> bool {
        matches!(self, Self::Sunk { .. } | Self::Overlap { .. })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sunk { mm, allowed } => {
                write!(f, "skin penetrates {mm:.1} mm, and {allowed} mm is allowed")
            }
            Self::Overlap { mm, allowed } => {
                write!(
                    f,
                    "the two hands are {mm:.1} mm into each other, and {allowed} mm is allowed"
                )
            }
            Self::Moved { when, fault } => write!(f, "{when}, {fault}"),
            Self::LeftPart(finger, node) => write!(f, "the {} has left {node:?}", finger.name()),
            Self::OffPart(node) => write!(f, "no digit touches {node:?}, which the grip sits on"),
            Self::NoNode(node) => write!(f, "the model has no node called {node:?} to move"),
            Self::Lifted(finger) => write!(f, "the {} has left the prop", finger.name()),
            Self::Loose { touching, needed } => {
                write!(f, "{touching} of the {needed} digits needed touch the prop")
            }
        }
    }
}

impl ContactMetrics {
    /// `on_prop` is [`AuthoredHold::on_prop`].
    fn new(grasp: &Grasp, on_prop: [bool; 5], contact: &Contact, tolerances: &Tolerances) -> Self {
        let sunk_mm = contact.deepest * 1000.0;
        let fingers_mm = contact.fingers.map(|gap| gap.map(|gap| gap * 1000.0));
        let touching = fingers_mm.iter().flatten().filter(|&&gap| gap <= tolerances.gap_mm).count();
        let needed = fingers_mm.iter().flatten().count().min(tolerances.digits.into());
        let faults = [
            (sunk_mm > tolerances.sink_mm)
                .then_some(Fault::Sunk { mm: sunk_mm, allowed: tolerances.sink_mm }),
            (touching < needed).then_some(Fault::Loose { touching, needed }),
        ];
        let has_left = |&finger: &Finger| {
            let is_off =
                fingers_mm[finger as usize].is_some_and(|gap| gap > tolerances.gap_mm + LIFT_MM);
            on_prop[finger as usize] && is_off && touching >= needed && needed > 0
        };
        let lifted = Finger::ALL.into_iter().filter(has_left).map(Fault::Lifted);
        Self {
            sunk_mm,
            overlap_mm: None,
            fingers_mm,

            touching,
            opposed: contact.opposed,
            strained: grasp.shape.strained().collect(),
            crossed: contact.crossed.clone(),
            faults: faults.into_iter().flatten().chain(lifted).collect(),
        }
    }

    /// Whether each digit is within the tolerated gap.
    pub(crate) fn touches(&self, tolerances: &Tolerances) -> [bool; 5] {
        self.fingers_mm.map(|gap| gap.is_some_and(|gap| gap <= tolerances.gap_mm))
    }

    /// Warnings that do not fail the check.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let strained = self
            .strained
            .iter()
            .map(|joint| format!("{} is past its limit", joint.name().replace('_', " ")));
        strained
            .chain(self.crossed.iter().map(|(a, b)| format!("{} and {} cross", a.name(), b.name())))
    }
}

impl FitContext {
    pub fn metrics(&self, placed: &AuthoredHold, tolerances: &Tolerances) -> ContactMetrics {
        self.measure(placed, tolerances).0
    }

    /// The metrics, with the contact that they come from.
    pub fn measure(
        &self,
        placed: &AuthoredHold,
        tolerances: &Tolerances,
    ) -> (ContactMetrics, Contact) {
        let grasp = self.grasp(placed);
        let contact = self.contact(&grasp, tolerances.ignore_cuff);
        let mut metrics = ContactMetrics::new(&grasp, placed.on_prop, &contact, tolerances);
        metrics.overlap_mm = self.overlap(&grasp).map(|metres| metres * 1000.0);
        if let Some(mm) = metrics.overlap_mm.filter(|&mm| mm > tolerances.sink_mm) {
            metrics.faults.insert(0, Fault::Overlap { mm, allowed: tolerances.sink_mm });
        }
        (metrics, contact)
    }

    pub(crate) fn passes(&self, placed: &AuthoredHold, tolerances: &Tolerances) -> bool {
        self.metrics(placed, tolerances).faults.is_empty()
    }
}

/// One side of one grip on one rig.
#[derive(Clone, Debug)]
pub struct Report {
    pub side: Side,
    pub outcome: Result<ContactMetrics, GripError>,
}

impl Report {
    pub fn passes(&self) -> bool {
        self.outcome.as_ref().is_ok_and(|metrics| metrics.faults.is_empty())
    }
}

impl GripTools {
    /// Measures each side of a grip as a pack would carry it for `rig`.
    pub fn check(&self, library: &Library, rig: &Rig, prop: &Prop, grip: &Grip) -> Vec<Report> {
        self.check_as(library, rig, prop, grip, rig.id != library.rig().id)
    }

    /// Measures each side of a grip on `rig`, refitted for it or plain.
    pub fn check_as(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
        refits: bool,
    ) -> Vec<Report> {
        let sides = || Side::ALL.into_iter().filter(|&side| grip.sides.has(side));
        let measure = |side| {
            if !refits {
                return self.metrics_of(library, rig, prop, grip, side);
            }
            let pair = self.played_pair(library, rig, prop, grip)?;
            self.metrics_of(library, rig, &pair, &pair.grips[pair.grips.len() - 1], side)
        };
        let basis = || Ok(("check", refits, self.grip_basis(library, rig, prop, grip)?));
        let all = self.models.cached(basis, || sides().map(measure).collect::<Result<Vec<_>, _>>());
        match all {
            Ok(all) => sides()
                .zip(all)
                .map(|(side, metrics)| Report { side, outcome: Ok(metrics) })
                .collect(),
            Err(_) => sides().map(|side| Report { side, outcome: measure(side) }).collect(),
        }
    }

    /// Whether a prop's model can be read and has something to hold.
    pub fn check_prop(&self, prop: &Prop) -> Result<(), ResolveError> {
        self.models
            .cached(|| Ok(("prop", self.prop_basis(prop)?)), || self.models.prop(prop).map(drop))
    }

    /// Whether a rig has a hand that can play this side.
    pub fn check_hand(&self, rig: &Rig, side: Side) -> Result<(), ResolveError> {
        self.models.cached(
            || Ok(("hand", side, self.rig_basis(rig)?)),
            || self.models.hand(rig, side).map(drop),
        )
    }

    /// Of a grip as it stands.
    fn metrics_of(
        &self,
        library: &Library,
        rig: &Rig,
        prop: &Prop,
        grip: &Grip,
        side: Side,
    ) -> Result<ContactMetrics, GripError> {
        let placed = grip.placed(side).ok_or(EditError::NoHand(side))?;
        let context = self.grip_context(rig, prop, grip, side)?;
        let mut metrics = context.metrics(&placed, &library.tolerances_for(grip));
        // The grip's own faults would be repeated for each layer and spot.
        if metrics.faults.is_empty() {
            metrics.faults =
                self.moving_faults(&GripSideRef { library, rig, prop, grip, side, placed })?;
        }
        Ok(metrics)
    }
}
