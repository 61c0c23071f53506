//! A file's entries as the `gltf` crate's types.
//!
//! That crate parses a whole file or nothing, and refuses some that other tools open. So each entry is
//! parsed when it is needed, and a member that only affects its looks falls back to its default.

use gltf::json::{Accessor, Image, buffer::View};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::{Result, json::Json};
use crate::error::damaged;

/// The members that give a model its shape, and so have no fallback.
const STRUCTURAL: [&str; 24] = [
    "buffer",
    "bufferView",
    "byteLength",
    "byteOffset",
    "byteStride",
    "children",
    "componentType",
    "count",
    "indices",
    "input",
    "inverseBindMatrices",
    "joints",
    "matrix",
    "mesh",
    "mode",
    "node",
    "nodes",
    "output",
    "rotation",
    "sampler",
    "scale",
    "skin",
    "sparse",
    "translation",
];

/// Any value but a list counts as an empty one here.
const INDEX_LISTS: [&str; 3] = ["children", "joints", "nodes"];

/// A type that other entries refer to by its index in a top-level list.
pub(super) trait Listed: DeserializeOwned {
    const LIST: &str;
}

impl Listed for Accessor {
    const LIST: &str = "accessors";
}

impl Listed for Image {
    const LIST: &str = "images";
}

impl Listed for View {
    const LIST: &str = "bufferViews";
}

pub(super) fn parse<T: DeserializeOwned>(entry: Json) -> Result<T> {
    let mut members = entry.0.as_object().map(normalized_members).unwrap_or_default();
    // Some exporters write an empty list as an empty object.
    members.retain(|_, member| member.as_object().is_none_or(|object| !object.is_empty()));
    // The crate keeps neither the order of a primitive's attributes nor all their names, so
    // `mesh::Attributes` reads those.
    members.shift_remove("targets");
    members.insert("attributes".into(), Map::new().into());
    let mut value = Value::Object(members);
    loop {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(typed) => return Ok(typed),
            Err(error) => error,
        };
        let keys = error.path().iter().map_while(|segment| match segment {
            Segment::Map { key } => Some(key.as_str()),
            _ => None,
        });
        let keys: Vec<&str> = keys.collect();
        let Some((key, parents)) = keys.split_last() else {
            return Err(damaged!("an entry is incomplete: {}", error.inner()));
        };
        let owner = parents.iter().try_fold(&mut value, |owner, key| owner.get_mut(key));
        let removed = owner.and_then(|owner| owner.as_object_mut()?.shift_remove(*key));
        let is_empty_list =
            INDEX_LISTS.contains(key) && removed.as_ref().is_some_and(|list| !list.is_array());
        if removed.is_none() || STRUCTURAL.contains(&keys[0]) && !is_empty_list {
            return Err(match removed.unwrap_or_default() {
                Value::Number(number) if !number.is_u64() => {
                    damaged!("\"{key}\" is {number}, which is not a count or an index")
                }
                Value::Object(_) => damaged!("\"{key}\" is incomplete: {}", error.inner()),
                other => damaged!("\"{key}\" cannot be {:.40}", other.to_string()),
            });
        }
    }
}

fn normalized_members(members: &Map<String, Value>) -> Map<String, Value> {
    let kept = members.iter().filter(|(key, member)| !member.is_null() && *key != "extras");
    // An offset may be written `-0.0`. In a vector that keeps its sign.
    let member = |value: &Value| Json(value).whole().map_or_else(|| normalized(value), Value::from);
    kept.map(|(key, value)| (key.clone(), member(value))).collect()
}

/// An integer is one that fits an index: some exporters write `3.0`, and the crate would wrap a larger one.
fn normalized(value: &Value) -> Value {
    match value {
        Value::Object(members) => normalized_members(members).into(),
        Value::Array(items) => items.iter().map(normalized).collect(),
        Value::Number(number) => match (Json(value).whole(), number.as_f64()) {
            (Some(whole), Some(number)) if number.is_sign_positive() => whole.into(),
            (_, number) => number.into(),
        },
        other => other.clone(),
    }
}

/// One of an entry's extensions, which the crate leaves as JSON.
pub(super) fn extension<'a>(others: Option<&'a Map<String, Value>>, name: &str) -> Json<'a> {
    Json(others.and_then(|others| others.get(name)).unwrap_or(&Value::Null))
}
