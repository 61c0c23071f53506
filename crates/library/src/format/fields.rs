//! How single fields are spelled in the file. They are checked as they are read, so that a mistake
//! is reported with its line.

use std::fmt;

use glam::Vec3;
pub use gripwright_behavior::internal::id;
use gripwright_runtime::{
    Easing, Finger, Id, Joint,
    internal::{Driver, EASINGS, FingerMode, HandPose},
};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{Error, MapAccess, Visitor},
};

use crate::{BoneNames, InputRole};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    #[serde(rename = "gripwright-library")]
    Library,
}

pub fn one() -> f32 {
    1.0
}

pub fn yes() -> bool {
    true
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

fn number<'de, D: Deserializer<'de>>(
    input: D,
    least: f32,
    expected: &str,
) -> Result<f32, D::Error> {
    let value = f32::deserialize(input)?;
    if (least..=1e9).contains(&value) {
        Ok(value)
    } else {
        Err(Error::custom(format!("expected {expected}, not {value}")))
    }
}

pub fn positive<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    number(input, 1e-9, "a positive number below a billion")
}

pub fn not_negative<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    number(input, 0.0, "a number from zero to a billion")
}

pub fn finite<'de, D: Deserializer<'de>>(input: D) -> Result<f32, D::Error> {
    number(input, -1e9, "a number below a billion")
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Number(#[serde(deserialize_with = "finite")] pub f32);

pub type Triple = [Number; 3];

pub fn vector(triple: Triple) -> Vec3 {
    triple.map(|number| number.0).into()
}

pub fn triple(vector: Vec3) -> Triple {
    vector.to_array().map(Number)
}

/// Reads a value that must pass a check.
pub fn checked<'de, D: Deserializer<'de>, T: Deserialize<'de>, U>(
    input: D,
    check: impl FnOnce(&T) -> Result<U, String>,
) -> Result<T, D::Error> {
    let value = T::deserialize(input)?;
    check(&value).map_err(Error::custom)?;
    Ok(value)
}

pub fn name<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let name = String::deserialize(input)?;
    if name.trim().is_empty() { Err(Error::custom("a name cannot be empty")) } else { Ok(name) }
}

/// What can be a key of a [`Table`].
pub trait Key: Copy + PartialEq {
    const WHAT: &'static str;
    fn all() -> impl Iterator<Item = Self>;
    fn text(self) -> &'static str;
}

macro_rules! keys {
    ($($key:ty: $what:literal, $text:ident;)*) => {$(
        impl Key for $key {
            const WHAT: &'static str = $what;
            fn all() -> impl Iterator<Item = Self> { Self::ALL.into_iter() }
            fn text(self) -> &'static str { self.$text() }
        }
    )*};
}

keys! {
    Joint: "joint", name; Finger: "finger", name; InputRole: "control", key;
    Driver: "driver", name; FingerMode: "freedom", name;
}

impl Key for Easing {
    const WHAT: &'static str = "easing";

    fn all() -> impl Iterator<Item = Self> {
        EASINGS.into_iter()
    }

    fn text(self) -> &'static str {
        self.name()
    }
}

/// One of a few known words.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Word<K>(pub K);

impl<K: Key> Serialize for Word<K> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(self.0.text())
    }
}

impl<'de, K: Key> Deserialize<'de> for Word<K> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        K::all().find(|key| key.text() == text).map(Self).ok_or_else(|| {
            let known: Vec<_> = K::all().map(K::text).collect();
            Error::custom(format!("{text:?} is not one of the {}s {known:?}", K::WHAT))
        })
    }
}

/// A joint that a pose turns.
#[derive(Clone, Copy, PartialEq)]
pub struct Turned(pub Joint);

impl Key for Turned {
    const WHAT: &'static str = "bending joint";

    fn all() -> impl Iterator<Item = Self> {
        HandPose::joints().map(Self)
    }

    fn text(self) -> &'static str {
        self.0.name()
    }
}

/// An object with known keys, which keeps their order.
#[derive(PartialEq)]
pub struct Table<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Table<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> Table<K, V> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<K: Key, V: Serialize> Serialize for Table<K, V> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(self.0.iter().map(|(key, value)| (key.text(), value)))
    }
}

impl<'de, K: Key, V: Deserialize<'de>> Deserialize<'de> for Table<K, V> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        input.deserialize_map(Self::default())
    }
}

impl<'de, K: Key, V: Deserialize<'de>> Visitor<'de> for Table<K, V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object with one key a {}", K::WHAT)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(text) = map.next_key::<String>()? {
            let key = K::all().find(|key| key.text() == text);
            let key = key
                .ok_or_else(|| Error::custom(format!("there is no {} called {text:?}", K::WHAT)))?;
            if self.0.iter().any(|entry| entry.0 == key) {
                return Err(Error::custom(format!("{text:?} is given twice")));
            }
            self.0.push((key, map.next_value()?));
        }
        Ok(self)
    }
}

#[derive(Serialize, Deserialize)]
struct Reference(#[serde(with = "id")] Id);

pub mod optional_id {
    use super::{Deserialize, Deserializer, Id, Reference, Serialize, Serializer};

    pub fn serialize<S: Serializer>(id: &Option<Id>, output: S) -> Result<S::Ok, S::Error> {
        id.map(Reference).serialize(output)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Option<Id>, D::Error> {
        Ok(Option::<Reference>::deserialize(input)?.map(|reference| reference.0))
    }
}

pub mod input {
    use super::{
        Deserialize, Deserializer, Error, Id, InputRole, Reference, Serialize, Serializer, Table,
    };

    pub fn serialize<S: Serializer>(ids: &[Id; 4], output: S) -> Result<S::Ok, S::Error> {
        Table(InputRole::ALL.into_iter().zip(ids.map(Reference)).collect()).serialize(output)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<[Id; 4], D::Error> {
        let table = Table::<InputRole, Reference>::deserialize(input)?;
        let mut ids = [Id(0); 4];
        for (id, role) in ids.iter_mut().zip(InputRole::ALL) {
            *id = table
                .0
                .iter()
                .find(|entry| entry.0 == role)
                .ok_or_else(|| Error::missing_field(role.key()))?
                .1
                .0;
        }
        Ok(ids)
    }
}

pub mod bones {
    use super::{BoneNames, Deserialize, Deserializer, Joint, Serialize, Serializer, Table};

    pub fn serialize<S: Serializer>(
        names: &Option<Box<BoneNames>>,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let named = Joint::ALL.into_iter().zip(names.iter().flat_map(|names| names.iter()));
        Table(named.filter(|entry| entry.1.is_some()).collect()).serialize(output)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<Option<Box<BoneNames>>, D::Error> {
        let mut names = Box::<BoneNames>::default();
        for (joint, name) in Table::<Joint, Option<String>>::deserialize(input)?.0 {
            names[joint as usize] = name;
        }
        Ok(Some(names))
    }
}
