//! Builds small glTF files.

use std::sync::Arc;

use base64::{Engine, engine::general_purpose::STANDARD};
use glam::{Mat4, Vec3};
use gripwright_model::{Model, ModelError, Posed, Primitive, Soup};
use serde_json::{Value, json};

pub const SQUARE: [f32; 12] = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 1.0, 1.0, 0.0];

/// A file with one node that shows a unit square.
#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub data: Vec<u8>,
}

impl File {
    pub fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{ "primitives": [{}] }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, data: Vec::new() };
        file.attribute("POSITION", "VEC3", &SQUARE);
        file.attribute("NORMAL", "VEC3", &[0.0, 0.0, 1.0].repeat(4));
        file.primitive()["indices"] = file.accessor("SCALAR", 5121, 6, &[0, 1, 2, 2, 1, 3]).into();
        file
    }

    /// The square with a skin, a texture and an animation.
    pub fn rich() -> Self {
        let mut file = Self::square();
        file.json["nodes"] = json!([
            { "mesh": 0, "skin": 0, "name": "skin" },
            { "name": "inner", "translation": [0, 1, 0], "scale": [-1, 2, 1] },
            { "name": "outer", "children": [1], "rotation": [0, 0.6, 0, 0.8] },
        ]);
        file.json["scenes"][0]["nodes"] = json!([0, 2]);
        let binds = [Mat4::IDENTITY, Mat4::from_translation(-Vec3::Y)].map(|m| m.to_cols_array());
        let binds = file.floats("MAT4", binds.as_flattened());
        file.json["skins"] = json!([{ "joints": [2, 1], "inverseBindMatrices": binds }]);
        file.influences(0, [0, 1, 0, 0], [0.25, 0.75, 0.0, 0.0]);
        file.attribute("TEXCOORD_0", "VEC2", &[0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0]);
        file.attribute("COLOR_0", "VEC3", &SQUARE);
        let image = json!({ "bufferView": file.view(&png()) });
        file.texture(image, json!({ "index": 0 }));
        file.animate("LINEAR", &[0.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().expect("a list");
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.data.len(), "byteLength": bytes.len() });
        self.data.extend(bytes);
        self.push("bufferViews", view)
    }

    pub fn accessor(&mut self, kind: &str, component: u32, count: usize, bytes: &[u8]) -> usize {
        let view = self.view(bytes);
        let json =
            json!({ "bufferView": view, "type": kind, "componentType": component, "count": count });
        self.push("accessors", json)
    }

    pub fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let width = if kind == "MAT4" { 16 } else { kind[3..].parse().unwrap_or(1) };
        self.accessor(kind, 5126, numbers.len() / width, &bytes_of(numbers))
    }

    pub fn attribute(&mut self, name: &str, kind: &str, numbers: &[f32]) {
        self.primitive()["attributes"][name] = self.floats(kind, numbers).into();
    }

    pub fn influences(&mut self, set: usize, joints: [u8; 4], weights: [f32; 4]) {
        let joints = self.accessor("VEC4", 5121, 4, &joints.repeat(4));
        self.primitive()["attributes"][format!("JOINTS_{set}")] = joints.into();
        self.attribute(&format!("WEIGHTS_{set}"), "VEC4", &weights.repeat(4));
    }

    pub fn texture(&mut self, image: Value, reference: Value) {
        self.json["images"] = json!([image]);
        self.json["textures"] = json!([{ "source": 0 }]);
        self.json["materials"] =
            json!([{ "pbrMetallicRoughness": { "baseColorTexture": reference } }]);
        self.primitive()["material"] = 0.into();
    }

    /// Moves node 0 between one second and three.
    pub fn animate(&mut self, interpolation: &str, values: &[f32]) {
        let input = self.floats("SCALAR", &[1.0, 3.0]);
        let output = self.floats("VEC3", values);
        self.json["animations"] = json!([{
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }],
        }]);
    }

    pub fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "uri": uri, "byteLength": self.data.len() }]);
        json.to_string()
    }

    pub fn text(&self) -> String {
        self.text_with(&format!(
            "data:application/octet-stream;base64,{}",
            STANDARD.encode(&self.data)
        ))
    }

    pub fn read(&self) -> Result<Model, ModelError> {
        Model::from_bytes(self.text().as_bytes(), "square.gltf")
    }

    pub fn model(&self) -> Model {
        self.read().expect("the file is readable")
    }

    pub fn first_primitive(&self) -> Primitive {
        self.model().meshes.remove(0).primitives.remove(0)
    }
}

pub fn bytes_of(numbers: &[f32]) -> Vec<u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes()).collect()
}

pub fn png() -> Vec<u8> {
    let mut file = std::io::Cursor::new(Vec::new());
    let image = image::RgbImage::from_fn(2, 1, |x, _| image::Rgb([200 * x as u8, 10, 20]));
    image.write_to(&mut file, image::ImageFormat::Png).expect("writing to memory");
    file.into_inner()
}

pub fn square() -> Vec<Vec3> {
    SQUARE.chunks(3).map(Vec3::from_slice).collect()
}

pub fn soup(model: Model) -> Soup {
    Posed::at(Arc::new(model), Mat4::IDENTITY).soup()
}
