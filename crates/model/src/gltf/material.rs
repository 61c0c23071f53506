//! Reads materials and their textures. Nothing here stops a model from loading.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, Vec2};

use super::{Source, json::Json};
use crate::{
    Alpha, Image, Material, Model,
    limits::{PIXELS, Tally, shortened},
};

/// Which texture coordinates a material reads, and how it transforms them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UvLayout {
    pub set: usize,
    pub texture_from_set: Affine2,
}

impl UvLayout {
    fn of(reference: Json) -> Self {
        let transform = reference.extension("KHR_texture_transform");
        let pair = |key, fallback| transform.get(key).numbers().map_or(fallback, Vec2::from_array);
        // V points down, so glTF's anticlockwise angle is a negative one here.
        let angle = -transform.get("rotation").number().unwrap_or(0.0);
        let (scale, offset) = (pair("scale", Vec2::ONE), pair("offset", Vec2::ZERO));
        let set = transform.get("texCoord").whole().or(reference.get("texCoord").whole());
        Self {
            set: set.unwrap_or(0),
            texture_from_set: Affine2::from_scale_angle_translation(scale, angle, offset),
        }
    }
}

/// Fills in the model's materials and images, and returns each material's layout.
pub(super) fn read(source: &Source, model: &mut Model) -> Vec<UvLayout> {
    let mut textures = Textures {
        source,
        images: Vec::new(),
        read: HashMap::new(),
        layout: None,
        pixels: Tally::new(PIXELS),
        warnings: Vec::new(),
    };
    let mut layouts = Vec::new();
    for json in source.root.get("materials").items() {
        model.materials.push(material(json, &mut textures));
        for warning in textures.warnings.drain(..) {
            source.warn(warning.clone());
            model.material_warnings.push((model.materials.len() - 1, warning));
        }
        layouts.push(textures.layout.take().unwrap_or_default());
    }
    model.images = textures.images;
    layouts
}

fn material(json: Json, textures: &mut Textures) -> Material {
    let unit = |value: Json, fallback: f32| value.number().unwrap_or(fallback).clamp(0.0, 1.0);
    let pbr = json.get("pbrMetallicRoughness");
    let glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
    let (color, texture, metallic, roughness) = if glossy.exists() {
        let roughness = 1.0 - unit(glossy.get("glossinessFactor"), 1.0);
        (glossy.get("diffuseFactor"), glossy.get("diffuseTexture"), 0.0, roughness)
    } else {
        // An unlit material seldom sets the factor, and would be drawn as dark metal.
        let unlit = json.extension("KHR_materials_unlit").exists();
        let metallic = if unlit { 0.0 } else { unit(pbr.get("metallicFactor"), 1.0) };
        let roughness = unit(pbr.get("roughnessFactor"), 1.0);
        (pbr.get("baseColorFactor"), pbr.get("baseColorTexture"), metallic, roughness)
    };
    let emissive = json.get("emissiveFactor").numbers().unwrap_or([0.0; 3]);
    let emissive_texture = json.get("emissiveTexture");
    let mut material = Material {
        name: json.get("name").text().to_owned(),
        base_color: color.numbers().unwrap_or([1.0; 4]).map(|c| c.clamp(0.0, 1.0)),
        metallic,
        roughness,
        emissive: emissive.map(|c| c.clamp(0.0, 1.0)),
        alpha: match json.get("alphaMode").text() {
            "MASK" => Alpha::Mask(unit(json.get("alphaCutoff"), 0.5)),
            "BLEND" => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: json.get("doubleSided").0.as_bool() == Some(true),
        base_color_texture: textures.image(texture),
        emissive_texture: textures.image(emissive_texture),
        normal_texture: textures.image(json.get("normalTexture")),
        metallic_roughness_texture: textures.image(pbr.get("metallicRoughnessTexture")),
        occlusion_texture: textures.image(json.get("occlusionTexture")),
    };
    if emissive_texture.exists() && material.emissive_texture.is_none() {
        // Without its mask the whole surface would glow.
        material.emissive = [0.0; 3];
    }
    material
}

struct Textures<'a> {
    source: &'a Source<'a>,
    images: Vec<Arc<Image>>,
    /// What became of each of the file's images.
    read: HashMap<usize, Result<usize, String>>,
    /// The layout of the current material's first texture. A primitive keeps only that one.
    layout: Option<UvLayout>,
    pixels: Tally,
    /// About the current material.
    warnings: Vec<String>,
}

impl Textures<'_> {
    fn image(&mut self, reference: Json) -> Option<usize> {
        let source = self.source;
        let index = reference.get("index").whole()?;
        let texture = source.root.get("textures").item(index);
        let Some(image) = texture.and_then(image_of) else {
            self.warnings.push(format!("Texture {index} is left out: it has no image."));
            return None;
        };
        let layout = UvLayout::of(reference);
        // Exports have it all the same.
        if self.layout.is_some_and(|first| first != layout) {
            self.warnings.push(format!(
                "Texture {index} is not shown: it is mapped unlike its material's other textures."
            ));
            return None;
        }
        let read = self.read.entry(image).or_insert_with(|| {
            let name = image_name(source, image);
            let title = name.map_or_else(
                || format!("Image {image}"),
                |name| format!("The texture \"{name:.200}\""),
            );
            let file =
                source.image_bytes(image).map_err(|why| format!("{title} is left out: {why}."))?;
            let opened = Image::open(shortened(name.unwrap_or(&title)), file, &self.pixels);
            self.images
                .push(Arc::new(opened.map_err(|why| format!("{title} is not shown: {why}."))?));
            Ok(self.images.len() - 1)
        });
        let kept = read.clone().map_err(|warning| self.warnings.push(warning)).ok();
        kept.inspect(|_| self.layout = Some(layout))
    }
}

/// A texture's plain image, or else the one of an extension, such as WebP's.
pub(super) fn image_of(texture: Json) -> Option<usize> {
    let extensions =
        texture.get("extensions").0.as_object().into_iter().flat_map(|all| all.values());
    let mut owners =
        [texture, texture.extension("EXT_texture_webp")].into_iter().chain(extensions.map(Json));
    owners.find_map(|owner| owner.get("source").whole())
}

pub(super) fn image_name<'a>(source: &Source<'a>, index: usize) -> Option<&'a str> {
    let image = source.root.get("images").item(index)?;
    let file = Some(image.get("uri").text()).filter(|uri| !uri.starts_with("data:"));
    file.into_iter().chain([image.get("name").text()]).find(|name| !name.is_empty())
}
