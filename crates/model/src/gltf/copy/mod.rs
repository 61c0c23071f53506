//! Writes a model again from its own glTF file, so that what Gripwright does not read is kept.
//!
//! Draco, meshopt and quantization are undone, since Godot reads none of them.

mod hand;
mod materials;
mod prop;

use std::collections::HashMap;

use serde_json::Value;

use super::{
    Result, Source,
    accessor::Elements,
    combine::each_index,
    container,
    document::{Document, Entry, VERTICES, list},
    json::Json,
    meshopt,
};
use crate::{
    Model,
    error::damaged,
    files::{Folder, Sources},
    texture::LFS_POINTER,
};

const DRACO: &str = "KHR_draco_mesh_compression";
const QUANTIZATION: &str = "KHR_mesh_quantization";

impl Model {
    /// A prop for a game: its file as it is, less the meshes that this model has lost. A model that was
    /// not read from glTF is converted.
    pub fn prop_document(&self) -> Result<Document> {
        self.copied(prop::write, true)
    }

    /// A hand for a game: this model's nodes under the same indices, and its triangles, with the
    /// materials, attributes and extensions of its file. It has no animations.
    pub fn hand_document(&self) -> Result<Document> {
        Self { animations: Vec::new(), ..self.clone() }.copied(hand::write, false)
    }

    /// With `needs_textures`, a missing texture is an error. A hand can be played without its textures.
    fn copied(
        &self,
        write: fn(&mut Copier<'_>, &Self) -> Result<()>,
        needs_textures: bool,
    ) -> Result<Document> {
        if let Some(warning) = self.warnings.iter().find(|warning| warning.contains(LFS_POINTER)) {
            return Err(damaged!("{warning}"));
        }
        let Some(file) = &self.gltf else { return self.converted() };
        let sources = Sources::default();
        let folder = file.path.as_deref().map(|path| Folder::of(path, &sources));
        let container = container::open(&file.bytes)?;
        let source = Source::new(&container, folder);
        let (accessors, views) = Default::default();
        let mut copier =
            Copier { source: &source, document: Document::default(), accessors, views };
        copier.copy_root();
        write(&mut copier, self)?;
        let shown = self.primitives().filter_map(|(_, primitive)| primitive.material);
        copier.copy_materials(&shown.filter(|_| needs_textures).collect())?;
        Ok(copier.document)
    }
}

struct Copier<'a> {
    source: &'a Source<'a>,
    document: Document,
    /// The document's index for each of the file's that has been copied.
    accessors: HashMap<usize, usize>,
    views: HashMap<usize, usize>,
}

fn remove(owner: &mut Value, key: &str) -> Option<Value> {
    owner.as_object_mut()?.shift_remove(key)
}

fn remove_extension(owner: &mut Value, name: &str) {
    if let Some(extensions) = owner.get_mut("extensions") {
        remove(extensions, name);
        if extensions.as_object().is_none_or(serde_json::Map::is_empty) {
            remove(owner, "extensions");
        }
    }
}

/// A copy of some JSON that members can be added to.
fn copy_of(json: Json) -> Value {
    Value::Object(json.0.as_object().cloned().unwrap_or_default())
}

impl Copier<'_> {
    /// What refers to no mesh and no buffer.
    fn copy_root(&mut self) {
        let root = self.source.root;
        let head = &mut self.document.head;
        for key in
            ["extensionsUsed", "extensionsRequired", "extensions", "extras", "cameras", "samplers"]
        {
            head[key] = root.get(key).0.clone();
        }
        for key in ["copyright", "extras", "extensions"] {
            if root.get("asset").get(key).exists() {
                head["asset"][key] = root.get("asset").get(key).0.clone();
            }
        }
        let is_undone = |name: &str| {
            [DRACO, QUANTIZATION].contains(&name) || meshopt::EXTENSIONS.contains(&name)
        };
        self.forget_extensions(is_undone);
    }

    fn forget_extensions(&mut self, is_gone: impl Fn(&str) -> bool) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            list(&mut self.document.head, key)
                .retain(|name| name.as_str().is_some_and(|name| !is_gone(name)));
        }
    }

    fn view(&mut self, index: usize) -> Result<usize> {
        if let Some(&known) = self.views.get(&index) {
            return Ok(known);
        }
        let (blob, stride) = self.source.view(index)?;
        let target = self.source.entry("bufferViews", index)?.get("target").whole();
        let view = self.document.view_of(blob, stride, target.map(|target| target as u32))?;
        Ok(*self.views.entry(index).or_insert(view))
    }

    fn accessor(&mut self, index: usize) -> Result<usize> {
        if let Some(&known) = self.accessors.get(&index) {
            return Ok(known);
        }
        let mut json = copy_of(self.source.entry("accessors", index)?);
        each_index(&mut json, "bufferView", &mut |view| self.view(view))?;
        self.document.accessors.push(Entry::Copied(Box::new(json)));
        Ok(*self.accessors.entry(index).or_insert(self.document.accessors.len() - 1))
    }
}

impl Document {
    /// A vertex attribute that has been decoded.
    fn attribute(&mut self, name: &str, elements: &Elements) -> Option<usize> {
        if name.starts_with("JOINTS_") {
            let joints: Vec<u16> = elements.numbers.iter().map(|&joint| joint as u16).collect();
            return Some(self.joints(&joints));
        }
        let numbers: Vec<f32> = elements.numbers.iter().map(|&number| number as f32).collect();
        match name {
            "POSITION" => self.bounded(&numbers, elements.width, VERTICES),
            _ => self.floats(&numbers, elements.width, VERTICES),
        }
    }
}

impl Elements {
    /// Quantized or blended directions are not quite of length one, and a tangent's sign not quite ±1.
    fn make_unit(&mut self, name: &str) {
        if !matches!((name, self.width), ("NORMAL", 3) | ("TANGENT", 4)) {
            return;
        }
        for element in self.numbers.chunks_exact_mut(self.width) {
            let direction = glam::DVec3::from_slice(element);
            if (direction.length() - 1.0).abs() > 1e-6 {
                direction.normalize_or(glam::DVec3::Y).write_to_slice(element);
            }
            for sign in &mut element[3..] {
                *sign = sign.signum();
            }
        }
    }
}
