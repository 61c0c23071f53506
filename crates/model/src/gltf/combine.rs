//! Joins two glTF documents, and renumbers what their JSON refers to.

use serde_json::{Value, json};

use super::{
    Result,
    document::{Document, Entry, list},
};

/// Calls `change` on each index under a member called `key`, at any depth but in `extras`.
pub(super) fn each_index(
    value: &mut Value,
    key: &str,
    change: &mut dyn FnMut(usize) -> Result<usize>,
) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| each_index(item, key, change)),
        Value::Object(members) => {
            members.iter_mut().try_for_each(|(name, member)| match name.as_str() {
                "extras" => Ok(()),
                name if name == key => all_indices(member, change),
                _ => each_index(member, key, change),
            })
        }
        _ => Ok(()),
    }
}

fn all_indices(value: &mut Value, change: &mut dyn FnMut(usize) -> Result<usize>) -> Result<()> {
    match value {
        Value::Array(items) => items.iter_mut().try_for_each(|item| all_indices(item, change)),
        Value::Object(members) => {
            members.values_mut().try_for_each(|member| all_indices(member, change))
        }
        _ => {
            if let Some(index) = super::json::Json(value).whole() {
                *value = change(index)?.into();
            }
            Ok(())
        }
    }
}

/// The root extensions that hold a list which nodes or meshes refer to.
const EXTENSION_LISTS: [(&str, &str); 2] =
    [("KHR_lights_punctual", "lights"), ("KHR_materials_variants", "variants")];

/// In each list, the members that refer to another list.
const REFERENCES: [(&str, &[(&str, &str)]); 8] = [
    ("scenes", &[("nodes", "nodes")]),
    (
        "nodes",
        &[
            ("children", "nodes"),
            ("node", "nodes"),
            ("mesh", "meshes"),
            ("skin", "skins"),
            ("camera", "cameras"),
            ("light", "lights"),
        ],
    ),
    (
        "meshes",
        &[
            ("attributes", "accessors"),
            ("targets", "accessors"),
            ("indices", "accessors"),
            ("material", "materials"),
            ("variants", "variants"),
        ],
    ),
    ("skins", &[("joints", "nodes"), ("inverseBindMatrices", "accessors")]),
    ("materials", &[("index", "textures")]),
    ("textures", &[("source", "images"), ("sampler", "samplers")]),
    ("images", &[("bufferView", "bufferViews")]),
    ("extensions", &[("node", "nodes"), ("mesh", "meshes"), ("bufferView", "bufferViews")]),
];

const LISTS: [&str; 8] =
    ["nodes", "meshes", "skins", "cameras", "materials", "textures", "samplers", "images"];

impl Document {
    fn count(&self, key: &str) -> usize {
        let extension = EXTENSION_LISTS.iter().find(|(_, list)| *list == key);
        let owner = extension.map_or(&self.head, |(name, _)| &self.head["extensions"][name]);
        match key {
            "accessors" => self.accessors.len(),
            "bufferViews" => self.buffer_views.len(),
            _ => owner[key].as_array().map_or(0, Vec::len),
        }
    }

    /// Adds the scene of `other` without its animations, and gives the index that its first node gets.
    pub fn append(&mut self, mut other: Self) -> Result<usize> {
        let first_node = self.count("nodes");
        for (owner, references) in REFERENCES {
            for &(key, referred) in references {
                let offset = self.count(referred);
                each_index(&mut other.head[owner], key, &mut |index| Ok(index + offset))?;
            }
        }
        let first_view = self.count("bufferViews");
        let first_byte = self.binary.align();
        for accessor in &mut other.accessors {
            match accessor {
                Entry::Written(accessor) => accessor.buffer_view += first_view,
                Entry::Copied(json) => {
                    each_index(json, "bufferView", &mut |view| Ok(view + first_view))?
                }
            }
        }
        for view in &mut other.buffer_views {
            view.byte_offset += first_byte;
        }
        self.accessors.append(&mut other.accessors);
        self.buffer_views.append(&mut other.buffer_views);
        self.roots().append(other.roots());
        for key in LISTS {
            list(&mut self.head, key).append(list(&mut other.head, key));
        }
        self.append_extensions(&mut other.head);
        for blob in other.binary.into_blobs() {
            self.binary.push(blob);
        }
        Ok(first_node)
    }

    /// Of a root extension that both have and that is not known, the first stays.
    fn append_extensions(&mut self, other: &mut Value) {
        for key in ["extensionsUsed", "extensionsRequired"] {
            let names = list(&mut self.head, key);
            let mut new = std::mem::take(list(other, key));
            new.retain(|name| !names.contains(name));
            names.extend(new);
        }
        if self.head["asset"]["copyright"].is_null() && other["asset"]["copyright"].is_string() {
            self.head["asset"]["copyright"] = other["asset"]["copyright"].take();
        }
        let Value::Object(extensions) = other["extensions"].take() else { return };
        for (name, mut extension) in extensions {
            if !self.head["extensions"].is_object() {
                self.head["extensions"] = json!({});
            }
            let merged = &mut self.head["extensions"][&name];
            match EXTENSION_LISTS.iter().find(|(known, _)| *known == name) {
                _ if merged.is_null() => *merged = extension,
                Some((_, key)) => list(merged, key).append(list(&mut extension, key)),
                None => {}
            }
        }
    }
}
