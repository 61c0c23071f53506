//! A pack's contents, as the editor compiles them.

use alloc::{string::String, sync::Arc, vec::Vec};

use super::{Id, cow_vec::CowVec};
use crate::{
    Mass, Part, Side, Transition,
    grip::{AimAxes, GrabSettings, Layer, Mechanism, PartMotion, Parts, PropSettings, Surface},
    hold::Hold,
    pose::HandPose,
    rig::PackedHand,
    rigid::Rigid,
};

/// All that a pack holds.
#[derive(Clone, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct PackData {
    pub rigs: Vec<RigEntry>,
    pub poses: Vec<PoseEntry>,
    /// Indices into `poses` for a free hand: at rest, squeeze, trigger, thumb down.
    pub input: [usize; 4],
    pub props: Vec<PropEntry>,
    pub controllers: Vec<ControllerEntry>,
    /// Optional sections that other crates read, by tag.
    pub sections: Vec<([u8; 4], Arc<[u8]>)>,
}

impl PackData {
    /// The optional section with this tag.
    pub fn section(&self, tag: &[u8; 4]) -> Option<&[u8]> {
        self.sections.iter().find(|section| section.0 == *tag).map(|section| &*section.1)
    }
}

/// How the hands sit on one kind of controller.
#[derive(Clone, Debug, PartialEq)]
pub struct ControllerEntry {
    /// An OpenXR interaction profile.
    pub profile: String,
    /// For each side, the grip pose that the hand sits on, against the reported one.
    pub offsets: [Rigid; 2],
}

/// A pair of hands. Arrays of two here go by `side as usize`.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct RigEntry {
    pub id: Id,
    pub name: String,
    pub hands: [Option<PackedHand>; 2],
}

/// A free pose.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct PoseEntry {
    pub id: Id,
    pub name: String,
    pub sides: [HandPose; 2],
}

/// A prop, without its model.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct PropEntry {
    pub id: Id,
    pub name: String,
    /// Metres of prop space in one unit of the prop's file.
    pub scale: f32,
    pub prop_settings: PropSettings,
    pub mass: Option<Mass>,
    pub parts: Vec<PartEntry>,
    pub grips: CowVec<GripEntry>,
}

#[allow(missing_docs)]
impl PropEntry {
    pub fn new(id: Id, name: &str, grips: Vec<GripEntry>) -> Self {
        Self {
            id,
            name: name.into(),
            scale: 1.0,
            prop_settings: PropSettings::default(),
            mass: None,
            parts: Vec::new(),
            grips: grips.into(),
        }
    }

    pub(crate) fn parts_at<'a>(&'a self, parts: &'a Parts) -> impl Iterator<Item = Part<'a>> {
        self.parts.iter().enumerate().map(|(index, part)| {
            let lean = parts.lean(&self.parts, index);
            Part {
                node: &part.node,
                value: lean.map_or(parts.value(index), |lean| glam::Vec2::from(lean).length()),
                prop_from_rest: parts.moved(&self.parts, index).matrix.to_cols_array(),
                lean: lean.unwrap_or_default(),
                detent: parts.detent(&self.parts, index),
                parent: part.parent.map(|parent| self.parts[parent].node.as_str()),
            }
        })
    }
}

/// A node of a prop's model that moves.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct PartEntry {
    pub node: String,
    pub motion: PartMotion,
    /// Whether a hand that holds it pulls it along, as it does a drawer or a lever.
    pub by_hand: bool,
    pub mechanism: Mechanism,
    /// The index of the part that it is on.
    pub parent: Option<usize>,
}

impl PartEntry {
    /// One that goes from rest to the end of its motion, and stays where it is left.
    pub fn new(node: &str, motion: PartMotion, by_hand: bool) -> Self {
        Self { node: node.into(), motion, by_hand, mechanism: Mechanism::default(), parent: None }
    }
}

/// A further pose of a grip.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct LayerEntry {
    pub name: String,
    pub layer: Layer,
    /// The index of the prop's part that it moves.
    pub part: Option<usize>,
    pub sides: [Option<HandPose>; 2],
    /// As [`GripEntry::fitted`].
    pub fitted: Vec<(Id, [Option<HandPose>; 2])>,
}

impl LayerEntry {
    /// The pose that a rig plays: its own if it has one, and else the plain one.
    pub fn pose(&self, side: Side, rig: Option<Id>) -> Option<&HandPose> {
        for_rig(&self.sides, &self.fitted, side, rig)
    }
}

fn for_rig<'a, T>(
    plain: &'a [Option<T>; 2],
    fitted: &'a [(Id, [Option<T>; 2])],
    side: Side,
    rig: Option<Id>,
) -> Option<&'a T> {
    let fitted = fitted.iter().find(|(id, _)| Some(*id) == rig);
    fitted.and_then(|(_, sides)| sides[side as usize].as_ref()).or(plain[side as usize].as_ref())
}

/// One way to hold a prop.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct GripEntry {
    pub id: Id,
    pub name: String,
    pub transition: Transition,
    pub sides: [Option<Hold>; 2],
    /// Holds that were refitted for one listed rig, by that rig's id.
    pub fitted: Vec<(Id, [Option<Hold>; 2])>,
    pub grab_settings: GrabSettings,
    /// The index of the prop's part that it sits on.
    pub part: Option<usize>,
    pub surfaces: [Option<Surface>; 2],
    pub layers: Vec<LayerEntry>,
    pub aims: [Option<AimAxes>; 2],
    /// For a supporting grip, the index among its prop's grips of the one that the other hand must hold.
    pub partner: Option<usize>,
}

impl GripEntry {
    /// A grip with one place for each side, and the usual settings.
    pub fn new(id: Id, name: &str, sides: [Option<Hold>; 2]) -> Self {
        Self {
            id,
            name: name.into(),
            transition: Transition::default(),
            sides,
            fitted: Vec::new(),
            grab_settings: GrabSettings::default(),
            part: None,
            surfaces: [None, None],
            layers: Vec::new(),
            aims: [None; 2],
            partner: None,
        }
    }

    /// The hold that a rig plays: its own if it has one, and else the plain one.
    pub fn hold(&self, side: Side, rig: Option<Id>) -> Option<Hold> {
        for_rig(&self.sides, &self.fitted, side, rig).copied()
    }
}
