//! Reads materials. Nothing here stops a model from loading.

use glam::{Mat4, Vec2, Vec3};
use ufbx::MaterialMap;

use super::{convert, texture::Textures};
use crate::{Alpha, Material, Model, error::warn};

/// Which texture coordinates a material reads, and how it transforms them.
#[derive(Default)]
pub(super) struct Layout {
    pub uv_set: String,
    pub is_textured: bool,
    texture_from_set: Mat4,
}

impl Layout {
    fn of(material: &ufbx::Material) -> Self {
        let color = texture(&material.pbr.base_color);
        let Some(first) = color.or(texture(&material.pbr.normal_map)) else {
            return Self::default();
        };
        Self {
            uv_set: first.uv_set.to_string(),
            is_textured: color.is_some(),
            texture_from_set: match first.has_uv_transform {
                true => convert::matrix(&first.texture_to_uv),
                false => Mat4::IDENTITY,
            },
        }
    }

    /// V points up in FBX, and down in a [`Model`].
    pub fn place(&self, uv: Vec2) -> Vec2 {
        let uv = self.texture_from_set.transform_point3(uv.extend(0.0));
        if uv.is_finite() { Vec2::new(uv.x, 1.0 - uv.y) } else { Vec2::ZERO }
    }
}

/// Fills in the model's materials and images, and returns each material's layout.
pub(super) fn read(scene: &ufbx::Scene, mut textures: Textures, model: &mut Model) -> Vec<Layout> {
    for (index, source) in scene.materials.iter().enumerate() {
        model.materials.push(material(source, &mut textures));
        for warning in textures.warnings.drain(..) {
            warn(&mut model.warnings, warning.clone());
            model.material_warnings.push((index, warning));
        }
        unconverted(source).for_each(|what| warn(&mut model.unconverted, what));
    }
    model.images = textures.images;
    scene.materials.iter().map(|material| Layout::of(material)).collect()
}

fn material(source: &ufbx::Material, textures: &mut Textures) -> Material {
    let pbr = &source.pbr;
    let plain = Material::default();
    let mut image = |map| textures.image(texture(map)?);
    let base_color_texture = image(&pbr.base_color);
    let normal_texture = image(&pbr.normal_map);
    let emissive_texture = image(&pbr.emission_color);
    let occlusion_texture = image(&pbr.ambient_occlusion);
    let metal = image(&pbr.metalness);
    // A Phong material's shininess map says too little of how rough it is.
    let rough = source.features.pbr.enabled.then(|| image(&pbr.roughness)).flatten();

    // A texture takes the colour's place, and exporters then write grey or black for it.
    let base_color = (base_color_texture.map(|_| Vec3::ONE))
        .or(tint(&pbr.base_color)
            .filter(|&it| it != Vec3::ZERO || pbr.base_color.texture.is_none()))
        .unwrap_or(Vec3::from_slice(&plain.base_color));
    let emissive = match (texture(&pbr.emission_color), emissive_texture) {
        (None, _) => tint(&pbr.emission_color).unwrap_or_default(),
        (_, Some(_)) => Vec3::ONE,
        // Without its mask the whole surface would glow.
        (_, None) => Vec3::ZERO,
    };
    let opacity = opacity(source);
    let is_cut_out = texture(&pbr.opacity).or(texture(&source.fbx.transparency_color)).is_some();
    Material {
        name: source.element.name.to_string(),
        double_sided: source.features.double_sided.enabled,
        base_color: base_color.extend(opacity).to_array(),
        metallic: metal.map(|_| 1.0).or(share(&pbr.metalness)).unwrap_or(plain.metallic),
        roughness: rough.map(|_| 1.0).or(share(&pbr.roughness)).unwrap_or(plain.roughness),
        emissive: (emissive * share(&pbr.emission_factor).unwrap_or(1.0)).to_array(),
        alpha: match base_color_texture {
            _ if opacity < 1.0 => Alpha::Blend,
            Some(_) if is_cut_out => Alpha::Mask(0.5),
            _ => Alpha::Opaque,
        },
        base_color_texture,
        metallic_roughness_texture: textures.packed(metal, rough),
        normal_texture,
        occlusion_texture,
        emissive_texture,
    }
}

/// What a material has that [`material`] does not read.
fn unconverted(source: &ufbx::Material) -> impl Iterator<Item = String> {
    let pbr = &source.pbr;
    let mut read = vec![
        &pbr.base_color,
        &pbr.normal_map,
        &pbr.emission_color,
        &pbr.ambient_occlusion,
        &pbr.metalness,
    ];
    read.extend(source.features.pbr.enabled.then_some(&pbr.roughness));
    let read: Vec<&ufbx::Texture> = read.into_iter().filter_map(texture).collect();
    let is_read = |file: &ufbx::Texture| {
        read.iter().any(|texture| {
            texture.element.typed_id == file.element.typed_id
                || texture.has_file && file.has_file && texture.file_index == file.file_index
        })
    };
    let unread = source
        .textures
        .iter()
        .filter(|map| !map.texture.file_textures.iter().all(|file| is_read(file)));
    let mut lost: Vec<String> =
        unread.map(|map| format!("the {} map", map.material_prop)).collect();
    let is_clamped =
        |file: &&ufbx::Texture| [file.wrap_u, file.wrap_v].contains(&ufbx::WrapMode::Clamp);
    lost.extend(read.iter().any(is_clamped).then(|| "the clamped edges of the textures".into()));
    let strength = source.element.props.find_prop("BumpFactor").map(|it| it.value_vec4.x);
    let is_scaled = texture(&pbr.normal_map).and(strength).is_some_and(|strength| strength != 1.0);
    lost.extend(is_scaled.then(|| "the normal map's strength".into()));
    lost.into_iter().map(|what| format!("{what} of {:?}", &*source.element.name))
}

/// Exporters disagree on what the transparency properties mean, but agree on `Opacity`. Nobody
/// means a prop to be invisible.
fn opacity(source: &ufbx::Material) -> f32 {
    let stated = source.element.props.find_prop("Opacity").map(|it| it.value_vec4.x as f32);
    stated.or(share(&source.pbr.opacity)).filter(|&it| it > 0.0 && it < 1.0).unwrap_or(1.0)
}

/// The picture behind a map, through any layers or shader nodes.
fn texture(map: &MaterialMap) -> Option<&ufbx::Texture> {
    Some(map.texture.as_ref().filter(|_| map.texture_enabled)?.file_textures.first()?)
}

fn share(map: &MaterialMap) -> Option<f32> {
    tint(map).map(|color| color.x)
}

fn tint(map: &MaterialMap) -> Option<Vec3> {
    map.has_value.then(|| color(map.value_vec4))
}

pub(super) fn color(rgba: ufbx::Vec4) -> Vec3 {
    let unit = |channel: f64| if channel > 0.0 { channel.min(1.0) as f32 } else { 0.0 };
    [rgba.x, rgba.y, rgba.z].map(unit).into()
}
