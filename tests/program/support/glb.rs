//! A .glb file as JSON and bytes, to be changed as no Gripwright would.

use std::fs;

use serde_json::{Value, json};

use super::repository;

#[derive(Clone)]
pub struct Glb {
    pub json: Value,
    pub binary: Vec<u8>,
}

impl Glb {
    pub fn parse(bytes: &[u8]) -> Self {
        let length = u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        let (json, rest) = bytes[20..].split_at(length);
        Self {
            json: serde_json::from_slice(json).unwrap(),
            binary: rest.get(8..).unwrap_or_default().into(),
        }
    }

    pub fn asset(name: &str) -> Self {
        Self::parse(&fs::read(repository(&format!("assets/{name}.glb"))).unwrap())
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        let mut binary = self.binary.clone();
        binary.resize(binary.len().next_multiple_of(4), 0);
        json["buffers"] = json!([{ "byteLength": binary.len() }]);
        let mut json = json.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header =
            [*b"glTF", word(2), word(28 + json.len() + binary.len()), word(json.len()), *b"JSON"];
        [header.as_flattened(), &json, &word(binary.len()), b"BIN\0", &binary].concat()
    }

    /// Adds to a top-level list, and gives the index.
    pub fn push(&mut self, list: &str, entry: Value) -> usize {
        let mut entries = self.json[list].as_array().cloned().unwrap_or_default();
        entries.push(entry);
        let index = entries.len() - 1;
        self.json[list] = entries.into();
        index
    }

    pub fn add_view(&mut self, bytes: &[u8]) -> usize {
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        let view =
            json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len() });
        self.binary.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn add_floats(&mut self, numbers: &[f32], width: usize) -> usize {
        let view = self
            .add_view(&numbers.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>());
        let kind = format!("VEC{width}");
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": numbers.len() / width }))
    }

    pub fn view(&self, index: &Value) -> &[u8] {
        let view = &self.json["bufferViews"][index.as_u64().unwrap() as usize];
        let [offset, length] =
            ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0) as usize);
        &self.binary[offset..offset + length]
    }

    pub fn floats(&self, accessor: &Value) -> Vec<f32> {
        let view =
            self.view(&self.json["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"]);
        view.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect()
    }

    pub fn nodes(&mut self) -> &mut Vec<Value> {
        self.json["nodes"].as_array_mut().unwrap()
    }

    pub fn node(&mut self, name: &str) -> &mut Value {
        self.nodes().iter_mut().find(|node| node["name"] == name).unwrap()
    }

    /// Adds a node to the scene, and gives its index.
    pub fn add_root(&mut self, node: Value) -> usize {
        let index = self.push("nodes", node);
        self.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(index.into());
        index
    }

    /// Every primitive's JSON, changed with the file's help.
    pub fn each_primitive(&mut self, mut change: impl FnMut(&mut Self, &mut Value)) {
        let mut meshes = self.json["meshes"].take();
        for mesh in meshes.as_array_mut().unwrap() {
            for primitive in mesh["primitives"].as_array_mut().unwrap().iter_mut() {
                change(self, primitive);
            }
        }
        self.json["meshes"] = meshes;
    }
}

/// A PNG of noise, which is large for its size.
pub fn noisy_png(side: u32) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(side.into());
    let picture =
        image::RgbaImage::from_fn(side, side, |_, _| image::Rgba([random.u8(..), 90, 40, 255]));
    gripwright_render::png(&picture).unwrap()
}
