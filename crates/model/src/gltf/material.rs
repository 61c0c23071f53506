//! Reads materials and their textures. Nothing here stops a model from loading.

use std::{collections::HashMap, sync::Arc};

use glam::{Affine2, Vec2};
use gltf::json::{material::AlphaMode, validation::Checked::Valid};
use serde_json::{Map, Value};

use super::{
    Source,
    json::Json,
    typed::{extension, parse},
};
use crate::{
    Alpha, Image, Material, Model,
    limits::{PIXELS, Tally, shortened},
};

/// What the crate's three kinds of reference to a texture have in common.
struct TextureRef<'a> {
    index: usize,
    tex_coord: u32,
    extensions: Option<&'a Map<String, Value>>,
}

macro_rules! texture_ref {
    ($reference:expr) => {
        $reference.as_ref().map(|reference| TextureRef {
            index: reference.index.value(),
            tex_coord: reference.tex_coord,
            extensions: reference.extensions.as_ref().map(|extensions| &extensions.others),
        })
    };
}

/// Which texture coordinates a material reads, and how it transforms them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct UvLayout {
    pub set: usize,
    pub texture_from_set: Affine2,
}

impl UvLayout {
    fn of(reference: &TextureRef) -> Self {
        let transform = extension(reference.extensions, "KHR_texture_transform");
        let pair = |key, fallback| transform.get(key).numbers().map_or(fallback, Vec2::from_array);
        // V points down, so glTF's anticlockwise angle is a negative one here.
        let angle = -transform.get("rotation").number().unwrap_or(0.0);
        let scale = pair("scale", Vec2::ONE);
        let offset = pair("offset", Vec2::ZERO);
        let set = transform.get("texCoord").whole();
        Self {
            set: set.unwrap_or(reference.tex_coord as usize),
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
        model.materials.push(material(&parse(json).unwrap_or_default(), &mut textures));
        for warning in textures.warnings.drain(..) {
            source.warn(warning.clone());
            model.material_warnings.push((model.materials.len() - 1, warning));
        }
        layouts.push(textures.layout.take().unwrap_or_default());
    }
    model.images = textures.images;
    layouts
}

fn material(read: &gltf::json::Material, textures: &mut Textures) -> Material {
    let unit = |value: f32| value.clamp(0.0, 1.0);
    let pbr = &read.pbr_metallic_roughness;
    let extensions = read.extensions.as_ref();
    let glossy = extensions.and_then(|extensions| extensions.pbr_specular_glossiness.as_ref());
    let (color, texture, metallic, roughness) = if let Some(glossy) = glossy {
        let roughness = 1.0 - unit(glossy.glossiness_factor.0);
        (glossy.diffuse_factor.0, &glossy.diffuse_texture, 0.0, roughness)
    } else {
        // An unlit material seldom sets the factor, and would be drawn as dark metal.
        let is_unlit = extensions.is_some_and(|extensions| extensions.unlit.is_some());
        let metallic = if is_unlit { 0.0 } else { unit(pbr.metallic_factor.0) };
        (pbr.base_color_factor.0, &pbr.base_color_texture, metallic, unit(pbr.roughness_factor.0))
    };
    let mut material = Material {
        name: read.name.clone().unwrap_or_default(),
        base_color: color.map(unit),
        metallic,
        roughness,
        emissive: read.emissive_factor.0.map(unit),
        alpha: match read.alpha_mode {
            Valid(AlphaMode::Mask) => Alpha::Mask(unit(read.alpha_cutoff.unwrap_or_default().0)),
            Valid(AlphaMode::Blend) => Alpha::Blend,
            _ => Alpha::Opaque,
        },
        double_sided: read.double_sided,
        base_color_texture: textures.image(texture_ref!(texture)),
        emissive_texture: textures.image(texture_ref!(read.emissive_texture)),
        normal_texture: textures.image(texture_ref!(read.normal_texture)),
        metallic_roughness_texture: textures.image(texture_ref!(pbr.metallic_roughness_texture)),
        occlusion_texture: textures.image(texture_ref!(read.occlusion_texture)),
    };
    if read.emissive_texture.is_some() && material.emissive_texture.is_none() {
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
    fn image(&mut self, reference: Option<TextureRef>) -> Option<usize> {
        let source = self.source;
        let reference = reference?;
        let index = reference.index;
        let texture = source.root.get("textures").item(index);
        let Some(image) = texture.and_then(image_of) else {
            self.warnings.push(format!("Texture {index} is left out: it has no image."));
            return None;
        };
        let layout = UvLayout::of(&reference);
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
