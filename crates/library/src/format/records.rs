//! How poses and grips are spelled in the file.

use std::fmt;

use gripwright_model::Plane;
use gripwright_posing::JointAngles;
use gripwright_runtime::{
    Easing, Finger, Id, Side, Transition,
    internal::{Curve, Driver, HandPose, Layer, MAX_LAYERS, Rigid},
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, Visitor, value::MapAccessDeserializer},
};

use super::{
    aim::AimRecord,
    fields::{
        Number, Table, Triple, Turned, Word, checked, id, is_default, name, not_negative,
        optional_id, triple, vector,
    },
    grabbing::{GrabSettingsRecord, Rotation, SurfaceRecord},
    version::VersionRecord,
};
use crate::{
    AuthoredHold, AuthoredPose, FreePose, Grip, GripLayer, GripSide, Sides, Tolerances,
    grip::only_fingers,
};

/// One hand of a pose or a grip. Only a grip's has a place and a surface.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct HandRecord {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    position_m: Option<Triple>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rotation: Option<Rotation>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    anchor_m: Option<Triple>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    on_prop: Vec<Word<Finger>>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    opposed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none", deserialize_with = "surface")]
    surface: Option<SurfaceRecord>,
    joints_deg: Table<Turned, Triple>,
    #[serde(default, skip_serializing_if = "Table::is_empty", deserialize_with = "contacts")]
    contacts: Table<Finger, Triple>,
}

fn surface<'de, D: Deserializer<'de>>(input: D) -> Result<Option<SurfaceRecord>, D::Error> {
    checked(input, |record: &Option<_>| record.as_ref().map(SurfaceRecord::surface).transpose())
}

fn contacts<'de, D: Deserializer<'de>>(input: D) -> Result<Table<Finger, Triple>, D::Error> {
    checked(input, |Table(all): &Table<Finger, Triple>| {
        match all
            .iter()
            .find(|contact| contact.0 == Finger::Thumb || vector(contact.1).length() > 2.0)
        {
            Some((finger, _)) => Err(format!(
                "the contact of {:?} is not one between a finger and the thumb",
                finger.name()
            )),
            None => Ok(()),
        }
    })
}

impl HandRecord {
    fn of_pose(hand_pose: &AuthoredPose) -> Self {
        let joints = HandPose::joints()
            .map(|joint| (Turned(joint), hand_pose.shape.angles(joint).map(Number)));
        let contacts = Finger::ALL
            .into_iter()
            .zip(hand_pose.contacts)
            .filter_map(|(f, c)| Some((f, triple(c?))));
        Self {
            position_m: None,
            rotation: None,
            anchor_m: None,
            on_prop: Vec::new(),
            opposed: false,
            surface: None,
            joints_deg: Table(joints.collect()),
            contacts: Table(contacts.collect()),
        }
    }

    /// Only the fingers that a layer moves.
    pub fn of_layer(hand_pose: &AuthoredPose, fingers: [bool; 5]) -> Self {
        let mut record = Self::of_pose(hand_pose);
        record.joints_deg.0.retain(|(Turned(joint), _)| {
            joint.finger().is_some_and(|finger| fingers[finger as usize])
        });
        record
    }

    fn of_hand(GripSide { placed, surface, .. }: &GripSide) -> Self {
        Self { surface: surface.as_ref().map(SurfaceRecord::of), ..Self::of_placed(placed) }
    }

    pub fn of_placed(placed: &AuthoredHold) -> Self {
        Self {
            position_m: Some(triple(placed.prop_from_palm.position)),
            rotation: Some(Rotation(placed.prop_from_palm.rotation)),
            anchor_m: Some(triple(placed.anchor)),
            opposed: placed.opposed,
            on_prop: finger_names(placed.on_prop),
            ..Self::of_pose(&placed.hand_pose)
        }
    }

    pub fn hand_pose(self) -> AuthoredPose {
        let mut hand_pose = AuthoredPose::from(JointAngles::default());
        for (Turned(joint), angles) in self.joints_deg.0 {
            hand_pose.shape.set_angles(joint, vector(angles).into());
        }
        for (finger, contact) in self.contacts.0 {
            hand_pose.contacts[finger as usize] = Some(vector(contact));
        }
        hand_pose
    }

    /// It has no layers yet.
    pub fn hand(self) -> Result<GripSide, String> {
        let (Some(position), Some(rotation), Some(anchor)) =
            (self.position_m, self.rotation, self.anchor_m)
        else {
            return Err("a grip's hand needs \"position_m\", \"rotation\" and \"anchor_m\"".into());
        };
        let surface = self.surface.as_ref().map(SurfaceRecord::surface).transpose()?;
        let placed = AuthoredHold {
            opposed: self.opposed,
            on_prop: finger_flags(&self.on_prop),
            prop_from_palm: Rigid::new(vector(position), rotation.0),
            anchor: vector(anchor),
            hand_pose: self.hand_pose(),
        };
        Ok(GripSide { placed, surface, layers: Vec::new() })
    }
}

fn finger_names(flags: [bool; 5]) -> Vec<Word<Finger>> {
    Finger::ALL.into_iter().filter(|&finger| flags[finger as usize]).map(Word).collect()
}

fn finger_flags(names: &[Word<Finger>]) -> [bool; 5] {
    Finger::ALL.map(|finger| names.contains(&Word(finger)))
}

/// A hand, or the word `"mirror"`.
enum SideRecord {
    Mirror,
    Own(Box<HandRecord>),
}

impl Serialize for SideRecord {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Mirror => output.serialize_str("mirror"),
            Self::Own(hand) => hand.serialize(output),
        }
    }
}

impl<'de> Deserialize<'de> for SideRecord {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_any(Self::Mirror)
    }
}

impl<'de> Visitor<'de> for SideRecord {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a hand or \"mirror\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self, E> {
        if text == "mirror" {
            Ok(Self::Mirror)
        } else {
            Err(E::invalid_value(serde::de::Unexpected::Str(text), &self))
        }
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self, A::Error> {
        HandRecord::deserialize(MapAccessDeserializer::new(map))
            .map(|hand| Self::Own(Box::new(hand)))
    }
}

fn side_records<T: Clone>(
    sides: &Sides<T>,
    record: fn(&T) -> HandRecord,
) -> [Option<SideRecord>; 2] {
    let stored_record =
        |side| sides.stored(side).map(|value| SideRecord::Own(Box::new(record(value))));
    Side::ALL.map(|side| stored_record(side).or(sides.is_linked().then_some(SideRecord::Mirror)))
}

fn sides<T>(
    records: [Option<SideRecord>; 2],
    read: fn(HandRecord) -> Result<T, String>,
) -> Result<Sides<T>, String> {
    use SideRecord::{Mirror, Own};
    match records {
        [Some(Own(left)), Some(Mirror)] => Ok(Sides::Linked(Side::Left, read(*left)?)),
        [Some(Mirror), Some(Own(right))] => Ok(Sides::Linked(Side::Right, read(*right)?)),
        [None | Some(Mirror), None | Some(Mirror)] => {
            Err("\"left\" or \"right\" must be a hand".into())
        }
        records => {
            let [left, right] = records.map(|record| {
                if let Some(Own(hand)) = record { read(*hand).map(Some) } else { Ok(None) }
            });
            Ok(Sides::Separate([left?, right?]))
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PoseRecord {
    #[serde(with = "id")]
    id: Id,
    #[serde(deserialize_with = "name")]
    name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<SideRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<SideRecord>,
}

impl From<FreePose> for PoseRecord {
    fn from(FreePose { id, name, sides }: FreePose) -> Self {
        let [left, right] = side_records(&sides, HandRecord::of_pose);
        Self { id, name, left, right }
    }
}

impl TryFrom<PoseRecord> for FreePose {
    type Error = String;

    fn try_from(PoseRecord { id, name, left, right }: PoseRecord) -> Result<Self, String> {
        let sides = sides([left, right], |hand| Ok(hand.hand_pose()))
            .map_err(|cause| format!("in the pose {name:?}, {cause}"))?;
        Ok(Self { id, name, sides })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GripRecord {
    #[serde(with = "id")]
    id: Id,
    #[serde(deserialize_with = "name")]
    name: String,
    #[serde(default = "usual_seconds", deserialize_with = "not_negative")]
    transition_s: f32,
    #[serde(default)]
    easing: Word<Easing>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    approved: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    tolerances: Option<Tolerances>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mirror_plane: Option<PlaneRecord>,
    #[serde(default, skip_serializing_if = "is_default", deserialize_with = "settings")]
    settings: GrabSettingsRecord,
    #[serde(default, skip_serializing_if = "Option::is_none", with = "optional_id")]
    with: Option<Id>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    aim: Option<AimRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<SideRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<SideRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    layers: Vec<LayerRecord>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    versions: Vec<VersionRecord>,
}

fn settings<'de, D: Deserializer<'de>>(input: D) -> Result<GrabSettingsRecord, D::Error> {
    checked(input, GrabSettingsRecord::grab_settings)
}

/// It has a hand for each side that its grip stores.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LayerRecord {
    /// Left out while it is the one that the name gives.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    id: Option<LayerId>,
    #[serde(deserialize_with = "name")]
    name: String,
    driver: Word<Driver>,
    fingers: Vec<Word<Finger>>,
    #[serde(deserialize_with = "range")]
    range: [Number; 2],
    easing: Word<Easing>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    part: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<HandRecord>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<HandRecord>,
}

fn range<'de, D: Deserializer<'de>>(input: D) -> Result<[Number; 2], D::Error> {
    checked(input, |&[Number(from), Number(to)]: &[Number; 2]| {
        let is_valid = Curve { from, to, easing: Easing::default() }.is_valid();
        let cause = "a layer's \"range\" must have two different ends from 0 to 1";
        is_valid.then_some(()).ok_or_else(|| cause.into())
    })
}

#[derive(Serialize, Deserialize)]
struct LayerId(#[serde(with = "id")] Id);

impl LayerRecord {
    fn of(grip: &Grip, index: usize) -> Self {
        let GripLayer { id, name, layer: Layer { driver, fingers, curve }, part } =
            grip.layers[index].clone();
        let [left, right] = Side::ALL.map(|side| {
            grip.sides.stored(side).map(|hand| HandRecord::of_layer(&hand.layers[index], fingers))
        });
        let range = [curve.from, curve.to].map(Number);
        let easing = Word(curve.easing);
        Self {
            id: (id != GripLayer::id_of(&name)).then_some(LayerId(id)),
            name,
            driver: Word(driver),
            fingers: finger_names(fingers),
            range,
            easing,
            part,
            left,
            right,
        }
    }

    fn add_to(self, grip: &mut Grip) -> Result<(), String> {
        let Self {
            id,
            name,
            driver: Word(driver),
            fingers,
            range: [from, to],
            easing,
            part,
            left,
            right,
        } = self;
        let fingers = finger_flags(&fingers);
        let curve = Curve { from: from.0, to: to.0, easing: easing.0 };
        if grip.layers.len() == MAX_LAYERS || grip.layers.iter().any(|layer| layer.name == name) {
            return Err(format!(
                "there can be at most {MAX_LAYERS} layers, each with a name of its own"
            ));
        }
        for (side, record) in Side::ALL.into_iter().zip([left, right]) {
            match (grip.sides.source_mut(side).filter(|(_, is_image)| !is_image), record) {
                (Some((hand, _)), Some(record)) => {
                    hand.layers.push(only_fingers(&record.hand_pose(), fingers))
                }
                (None, None) => {}
                _ => {
                    return Err(format!(
                        "the layer {name:?} must have a \"{side}\" hand just if the grip has"
                    ));
                }
            }
        }
        let id = grip.unused_layer_id(id.map_or_else(|| GripLayer::id_of(&name), |id| id.0));
        grip.layers.push(GripLayer { id, name, layer: Layer { driver, fingers, curve }, part });
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PlaneRecord {
    #[serde(deserialize_with = "normal")]
    normal: Triple,
    offset_m: Number,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    found: bool,
}

fn normal<'de, D: Deserializer<'de>>(input: D) -> Result<Triple, D::Error> {
    checked(input, |&normal: &Triple| {
        let is_unit = (vector(normal).length() - 1.0).abs() <= 1e-3;
        let cause = "the mirror plane's \"normal\" must be one unit long";
        is_unit.then_some(()).ok_or_else(|| cause.into())
    })
}

fn usual_seconds() -> f32 {
    Transition::default().seconds()
}

impl From<Grip> for GripRecord {
    fn from(grip: Grip) -> Self {
        let [left, right] = side_records(&grip.sides, HandRecord::of_hand);
        Self {
            id: grip.id,
            transition_s: grip.transition.seconds(),
            easing: Word(grip.transition.easing()),
            approved: grip.approved,
            tolerances: grip.tolerances,
            mirror_plane: grip.plane.map(|plane| PlaneRecord {
                normal: triple(plane.normal),
                offset_m: Number(plane.offset),
                found: grip.plane_was_found,
            }),
            settings: GrabSettingsRecord::of(&grip.grab_settings),
            with: grip.partner,
            aim: AimRecord::of(grip.aims),
            versions: grip
                .versions
                .iter()
                .map(|version| VersionRecord::of(&grip, version))
                .collect(),
            left,
            right,
            layers: (0..grip.layers.len()).map(|index| LayerRecord::of(&grip, index)).collect(),
            name: grip.name,
            part: grip.part,
        }
    }
}

impl TryFrom<GripRecord> for Grip {
    type Error = String;

    fn try_from(record: GripRecord) -> Result<Self, String> {
        let fail = |cause: String| format!("in the grip {:?}, {cause}", record.name);
        let plane = record
            .mirror_plane
            .as_ref()
            .map(|plane| Plane { normal: vector(plane.normal), offset: plane.offset_m.0 });
        let mut grip = Self {
            id: record.id,
            name: record.name.clone(),
            transition: Transition::new(record.transition_s, record.easing.0),
            approved: record.approved,
            tolerances: record.tolerances,
            plane,
            plane_was_found: record.mirror_plane.is_some_and(|plane| plane.found),
            grab_settings: record.settings.grab_settings().map_err(fail)?,
            part: record.part,
            layers: Vec::new(),
            sides: sides([record.left, record.right], HandRecord::hand).map_err(fail)?,
            aims: record.aim.map(AimRecord::aims).unwrap_or_default(),
            partner: record.with,
            versions: Vec::new(),
            refitted_image: None,
        };
        grip.grab_settings.supports |= grip.partner.is_some();
        record.layers.into_iter().try_for_each(|layer| layer.add_to(&mut grip)).map_err(fail)?;
        for version in record.versions {
            version.add_to(&mut grip).map_err(fail)?;
        }
        Ok(grip)
    }
}
