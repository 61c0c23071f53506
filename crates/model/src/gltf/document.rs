//! A glTF file that is being put together.
//!
//! A library's poses make channels and accessors by the ten thousand, so those are typed. As JSON
//! values they would take several times the time and the memory.

use std::collections::HashMap;

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Result, write::node_json};
use crate::{Blob, Cause, Trs, blob::SMALL_BYTES, limits::GLB_BYTES};

pub(super) const VERTICES: Option<u32> = Some(34962);
const INDICES: Option<u32> = Some(34963);
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
pub(super) const FLOAT: u32 = 5126;

/// It has one scene.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    /// All the other members.
    #[serde(flatten)]
    pub(super) head: Value,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) animations: Vec<Entry<Animation>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) accessors: Vec<Entry<Accessor>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) buffer_views: Vec<View>,
    #[serde(skip)]
    pub(super) binary: Binary,
    /// The accessor of each list of times, which channels share.
    #[serde(skip)]
    pub(super) inputs: HashMap<Vec<u32>, Option<usize>>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Entry<T> {
    Written(T),
    /// From the artist's file.
    Copied(Box<Value>),
}

#[derive(Serialize)]
pub(super) struct Animation {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub samplers: Vec<Sampler>,
    pub channels: Vec<Channel>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extras: Option<Value>,
}

#[derive(Serialize)]
pub(super) struct Sampler {
    pub input: Option<usize>,
    pub output: Option<usize>,
    pub interpolation: &'static str,
}

#[derive(Serialize)]
pub(super) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Serialize)]
pub(super) struct Target {
    pub node: usize,
    pub path: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    pub buffer_view: usize,
    pub component_type: u32,
    #[serde(rename = "type")]
    pub kind: &'static str,
    pub count: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub min: Vec<f64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max: Vec<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub byte_stride: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
}

/// The binary chunk. Large parts, such as textures, stay in their files.
#[derive(Default)]
pub(super) struct Binary {
    blobs: Vec<Blob>,
    /// How long the blobs are together.
    blob_bytes: usize,
    /// What follows them.
    tail: Vec<u8>,
}

impl Binary {
    fn len(&self) -> usize {
        self.blob_bytes + self.tail.len()
    }

    /// Pads it to a multiple of four bytes, and gives its length.
    pub fn align(&mut self) -> usize {
        self.tail.resize(self.len().next_multiple_of(4) - self.blob_bytes, 0);
        self.len()
    }

    pub fn push(&mut self, blob: Blob) {
        self.blob_bytes = self.len() + blob.len();
        self.blobs.extend([std::mem::take(&mut self.tail).into(), blob]);
    }

    pub fn into_blobs(mut self) -> Vec<Blob> {
        self.align();
        self.blobs.push(self.tail.into());
        self.blobs
    }
}

impl Default for Document {
    fn default() -> Self {
        Self {
            head: json!({
                "asset": { "version": "2.0", "generator": "Gripwright" },
                "scene": 0,
                "scenes": [{ "nodes": [] }],
            }),
            animations: Vec::new(),
            accessors: Vec::new(),
            buffer_views: Vec::new(),
            binary: Binary::default(),
            inputs: HashMap::new(),
        }
    }
}

/// A member that is a list, made if it is missing.
pub(super) fn list<'a>(owner: &'a mut Value, key: &str) -> &'a mut Vec<Value> {
    if !owner.is_object() {
        *owner = json!({});
    }
    match &mut owner[key] {
        Value::Array(items) => items,
        other => {
            *other = json!([]);
            other.as_array_mut().expect("it was just made a list")
        }
    }
}

/// Drops the members that glTF wants absent rather than empty.
pub(super) fn object(mut value: Value) -> Value {
    if let Some(members) = value.as_object_mut() {
        members.retain(|_, v| !(v.is_null() || v == "" || v.as_array().is_some_and(Vec::is_empty)));
    }
    value
}

impl Document {
    /// Adds an entry to a top-level list, and gives its index.
    pub(super) fn push(&mut self, key: &str, entry: Value) -> usize {
        let entries = list(&mut self.head, key);
        entries.push(entry);
        entries.len() - 1
    }

    pub(super) fn roots(&mut self) -> &mut Vec<Value> {
        list(&mut self.head["scenes"][0], "nodes")
    }

    /// Puts all of the scene under one new node, and gives its index.
    pub fn wrap(&mut self, name: &str, transform: Trs) -> usize {
        let mut node = node_json(name, transform);
        node["children"] = std::mem::take(self.roots()).into();
        let index = self.push("nodes", object(node));
        self.roots().push(index.into());
        index
    }

    pub fn add_node(&mut self, parent: usize, name: &str, transform: Trs, extras: Value) {
        let mut node = node_json(name, transform);
        node["extras"] = extras;
        let index = self.push("nodes", object(node));
        list(&mut self.head["nodes"][parent], "children").push(index.into());
    }

    fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<u32>) -> usize {
        let byte_offset = self.binary.align();
        self.binary.tail.extend(bytes);
        let byte_length = self.binary.len() - byte_offset;
        self.buffer_views.push(View {
            buffer: 0,
            byte_offset,
            byte_length,
            byte_stride: None,
            target,
        });
        self.buffer_views.len() - 1
    }

    pub(super) fn view_of(
        &mut self,
        blob: Blob,
        byte_stride: Option<usize>,
        target: Option<u32>,
    ) -> Result<usize> {
        let byte_offset = self.binary.align();
        let byte_length = blob.len();
        if byte_length < SMALL_BYTES {
            self.binary.tail.extend_from_slice(&blob.read()?);
        } else {
            self.binary.push(blob);
        }
        self.buffer_views.push(View { buffer: 0, byte_offset, byte_length, byte_stride, target });
        Ok(self.buffer_views.len() - 1)
    }

    fn accessor(
        &mut self,
        buffer_view: usize,
        component_type: u32,
        width: usize,
        numbers: usize,
    ) -> usize {
        let kind =
            if width == 16 { "MAT4" } else { ["SCALAR", "VEC2", "VEC3", "VEC4"][width.min(4) - 1] };
        let min = Vec::new();
        let max = Vec::new();
        let count = numbers / width;
        self.accessors.push(Entry::Written(Accessor {
            buffer_view,
            component_type,
            kind,
            count,
            min,
            max,
        }));
        self.accessors.len() - 1
    }

    /// An accessor with `width` numbers in each element, unless there are none.
    pub(super) fn floats(
        &mut self,
        numbers: &[f32],
        width: usize,
        target: Option<u32>,
    ) -> Option<usize> {
        numbers.first()?;
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()), target);
        Some(self.accessor(view, FLOAT, width, numbers.len()))
    }

    /// As [`floats`](Self::floats), with the bounds that positions and times must state.
    pub(super) fn bounded(
        &mut self,
        numbers: &[f32],
        width: usize,
        target: Option<u32>,
    ) -> Option<usize> {
        let index = self.floats(numbers, width, target)?;
        let [min, max] = [f32::min, f32::max].map(|pick| {
            let column =
                |first: usize| numbers[first..].iter().step_by(width).copied().reduce(pick);
            (0..width).filter_map(column).map(f64::from).collect()
        });
        if let Entry::Written(accessor) = &mut self.accessors[index] {
            accessor.min = min;
            accessor.max = max;
        }
        Some(index)
    }

    pub(super) fn joints(&mut self, joints: &[u16]) -> usize {
        let view = self.view(joints.iter().flat_map(|joint| joint.to_le_bytes()), VERTICES);
        self.accessor(view, UNSIGNED_SHORT, 4, joints.len())
    }

    pub(super) fn indices(&mut self, indices: &[u32]) -> usize {
        let is_short = indices.iter().all(|&index| index < 0xffff);
        let (component, size) = if is_short { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        let view = self.view(bytes, INDICES);
        self.accessor(view, component, 1, indices.len())
    }

    /// Completes the JSON, and gives the binary chunk.
    fn finish(&mut self) -> Vec<Blob> {
        let length = self.binary.len();
        self.head["scenes"][0] = object(self.head["scenes"][0].take());
        self.head["buffers"] = json!((length > 0).then(|| [json!({ "byteLength": length })]));
        self.head = object(self.head.take());
        if length > 0 { std::mem::take(&mut self.binary).into_blobs() } else { Vec::new() }
    }

    /// A .glb file, in pieces.
    pub fn into_glb(mut self) -> Result<Vec<Blob>> {
        let binary = self.finish();
        let binary_length: usize = binary.iter().map(Blob::len).sum();
        let mut json = serde_json::to_vec(&self).unwrap_or_default();
        json.resize(json.len().next_multiple_of(4), b' ');
        let length = 20 + json.len() + if binary.is_empty() { 0 } else { 8 + binary_length };
        GLB_BYTES.check(length)?;
        let word = |number: usize| (number as u32).to_le_bytes();
        let mut start = [*b"glTF", word(2), word(length), word(json.len()), *b"JSON"].concat();
        start.extend(json);
        if !binary.is_empty() {
            start.extend([word(binary_length), *b"BIN\0"].concat());
        }
        Ok([start.into()].into_iter().chain(binary).collect())
    }

    /// A .gltf file with its data inside.
    pub fn into_text(mut self) -> std::result::Result<String, Cause> {
        let bytes = Blob::concat(&self.finish())?;
        if !bytes.is_empty() {
            let data = STANDARD.encode(bytes);
            self.head["buffers"][0]["uri"] =
                json!(format!("data:application/octet-stream;base64,{data}"));
        }
        Ok(serde_json::to_string_pretty(&self).unwrap_or_default() + "\n")
    }
}
