//! The small values that the records are made of, each with its schema.

use std::borrow::Cow;

use glam::{Quat, Vec3};
use gripwright_runtime::{
    Easing, Finger, Joint, Side,
    internal::{Driver, EASINGS, FingerMode, Follows, Rigid, reflection},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::Value;

/// It is written as the shortest decimal that is this `f32`, which widening to `f64` would not give.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(inline, description = "")]
pub struct Number(pub f32);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        (self.0 + 0.0).to_string().parse::<f64>().ok().serialize(output)
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Vector([Number; 3]);

impl From<Vec3> for Vector {
    fn from(vector: Vec3) -> Self {
        Self(vector.to_array().map(Number))
    }
}

/// A left hand's numbers are written out reflected, so that a reader needs no rule for mirroring.
pub fn on(side: Side, vector: Vec3) -> Vector {
    (vector * reflection(side)).into()
}

/// x, y, z, w, one unit long.
#[derive(Serialize, JsonSchema)]
pub struct Quaternion(#[schemars(inner(range(min = -1.001, max = 1.001)))] [Number; 4]);

impl From<Quat> for Quaternion {
    fn from(rotation: Quat) -> Self {
        Self(rotation.to_array().map(Number))
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Place {
    position_m: Vector,
    rotation: Quaternion,
}

impl From<Rigid> for Place {
    fn from(Rigid { position, rotation }: Rigid) -> Self {
        Self { position_m: position.into(), rotation: rotation.into() }
    }
}

/// It never changes when its owner is renamed.
#[derive(Serialize, JsonSchema)]
pub struct Id(#[schemars(pattern("^[0-9a-f]{8}$"))] String);

impl From<gripwright_runtime::Id> for Id {
    fn from(id: gripwright_runtime::Id) -> Self {
        Self(id.to_string())
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Sides<T> {
    pub left: T,
    pub right: T,
}

impl<T> Sides<T> {
    pub fn from_fn(mut side: impl FnMut(Side) -> T) -> Self {
        Self { left: side(Side::Left), right: side(Side::Right) }
    }
}

/// A side that is absent is null.
pub fn sides<T, R>(both: &[Option<T>; 2], write: impl Fn(&T, Side) -> R) -> Sides<Option<R>> {
    Sides::from_fn(|side| both[side as usize].as_ref().map(|hand| write(hand, side)))
}

/// An object whose members keep their order.
pub struct Table<K, V>(Vec<(K, V)>);

impl<K, V> FromIterator<(K, V)> for Table<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(members: I) -> Self {
        Self(members.into_iter().collect())
    }
}

impl<K: Serialize, V: Serialize> Serialize for Table<K, V> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<K: JsonSchema, V: JsonSchema> JsonSchema for Table<K, V> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("{}By{}", V::schema_name(), K::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "object",
            "propertyNames": generator.subschema_for::<K>(),
            "additionalProperties": generator.subschema_for::<V>(),
        })
    }
}

/// What is written as the library writes it.
#[derive(JsonSchema)]
#[schemars(transparent)]
pub struct AsInLibrary<T>(pub T);

impl<T: Serialize> Serialize for AsInLibrary<T> {
    /// Through text, where each number is its shortest decimal.
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        let value =
            serde_json::to_string(&self.0).and_then(|text| serde_json::from_str::<Value>(&text));
        value.map_err(serde::ser::Error::custom)?.serialize(output)
    }
}

/// One of a closed set of names, which its schema lists.
macro_rules! name_of {
    ($name:ident($of:ty), $all:expr) => {
        pub struct $name(pub $of);

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
                output.serialize_str(&self.0.name())
            }
        }

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                let mut names: Vec<String> = $all.into_iter().map(|value| value.name().into()).collect();
                names.sort();
                names.dedup();
                json_schema!({ "enum": names })
            }
        }
    };
}

name_of!(DriverName(Driver), Driver::ALL);
name_of!(FollowsName(Follows), Follows::ALL);
name_of!(EasingName(Easing), EASINGS);
name_of!(FingerName(Finger), Finger::ALL);
name_of!(FingerModeName(FingerMode), FingerMode::ALL);
name_of!(JointName(SpelledJoint), SpelledJoint::all());

#[derive(Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spelling {
    OpenXr,
    WebXr,
}

impl Spelling {
    pub fn joint(self, joint: Joint) -> JointName {
        JointName(SpelledJoint(self, joint))
    }
}

pub struct SpelledJoint(Spelling, Joint);

impl SpelledJoint {
    fn all() -> impl Iterator<Item = Self> {
        [Spelling::OpenXr, Spelling::WebXr]
            .into_iter()
            .flat_map(|spelling| Joint::ALL.map(|joint| Self(spelling, joint)))
    }

    /// WebXR has no palm, so that one keeps its name.
    pub fn name(&self) -> String {
        let (Spelling::WebXr, Some((finger, bone))) = (self.0, self.1.name().split_once('_'))
        else {
            return self.1.name().into();
        };
        let finger = match finger {
            "thumb" => "thumb".into(),
            "little" => "pinky-finger".into(),
            other => format!("{other}-finger"),
        };
        let phalanx = if matches!(bone, "metacarpal" | "tip") { "" } else { "phalanx-" };
        format!("{finger}-{phalanx}{bone}")
    }
}
