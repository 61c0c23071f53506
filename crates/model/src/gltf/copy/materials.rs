//! Copies a file's materials, textures and images under their own indices.

use std::collections::HashSet;

use image::RgbaImage;
use serde_json::{Value, json};

use super::{Copier, Result, copy_of, remove};
use crate::{
    Blob, Cause, Image,
    error::{damaged, quoted},
    gltf::{
        json::Json,
        material::{image_name, image_of},
        write::media_type,
    },
    limits::{PIXELS, Tally},
    texture::{check_whole, png_blob},
};

impl Copier<'_> {
    /// A picture that is missing, which reading has warned of, is no longer referred to. That is an error
    /// for the `needed` materials.
    pub(super) fn copy_materials(&mut self, needed: &HashSet<usize>) -> Result<()> {
        let root = self.source.root;
        let mut is_present = Vec::new();
        for (index, image) in root.get("images").items().enumerate() {
            let file = self.image_file(index)?;
            is_present.push(file.is_some());
            let file = file.map_or_else(|| png_blob(&RgbaImage::new(1, 1)), Ok)?;
            let mut json = copy_of(image);
            let written = self.document.image(file)?;
            remove(&mut json, "uri");
            for key in ["bufferView", "mimeType"] {
                json[key] = written[key].clone();
            }
            self.document.push("images", json);
        }
        let missing = (0..is_present.len()).filter(|&image| !is_present[image]);
        let missing: Vec<String> = missing.map(|image| self.title(image)).collect();
        let has_image = |texture: usize| {
            let image = root.get("textures").item(texture).and_then(image_of);
            image.is_some_and(|image| is_present.get(image) == Some(&true))
        };
        for (index, material) in root.get("materials").items().enumerate() {
            let mut json = copy_of(material);
            drop_textures(&mut json, &has_image);
            if needed.contains(&index) && !missing.is_empty() && json != copy_of(material) {
                let names: Vec<&str> = missing.iter().map(String::as_str).collect();
                return Err(damaged!("it lacks the textures {}", quoted(&names)));
            }
            // Without its mask the whole surface would glow.
            if material.get("emissiveTexture").exists() && json.get("emissiveTexture").is_none() {
                json["emissiveFactor"] = json!([0.0, 0.0, 0.0]);
            }
            self.document.push("materials", json);
        }
        self.document.head["textures"] = root.get("textures").0.clone();
        Ok(())
    }

    fn title(&self, image: usize) -> String {
        image_name(self.source, image)
            .map_or_else(|| format!("image {image}"), |name| format!("{name:.200}"))
    }

    /// A picture that glTF does not allow where the file has it becomes a PNG.
    fn image_file(&self, index: usize) -> Result<Option<Blob>> {
        let file = match self.source.image_bytes(index) {
            Ok(file) => file,
            Err(Cause::OutOfMemory) => return Err(Cause::OutOfMemory),
            Err(_) => return Ok(None),
        };
        check_whole(&self.title(index), &file)?;
        let mut textures = self.source.root.get("textures").items();
        let is_plain_source = textures.any(|texture| texture.get("source").whole() == Some(index));
        match media_type(&file.at_most(0, 16).read()?) {
            Some("image/png" | "image/jpeg") => Ok(Some(file)),
            Some(_) if !is_plain_source => Ok(Some(file)),
            _ => Image::open("", file, &Tally::new(PIXELS))
                .ok()
                .map(|image| image.file())
                .transpose(),
        }
    }
}

/// Removes each reference to a texture that `is_kept` does not pass, in extensions too.
fn drop_textures(value: &mut Value, is_kept: &dyn Fn(usize) -> bool) {
    let Some(members) = value.as_object_mut() else { return };
    members.retain(|key, member| {
        !key.ends_with("Texture") || Json(member).get("index").whole().is_none_or(is_kept)
    });
    for (_, member) in members.iter_mut().filter(|(key, _)| *key != "extras") {
        drop_textures(member, is_kept);
    }
}
