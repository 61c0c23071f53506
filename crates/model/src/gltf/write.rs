//! Writes a model as glTF, from what was read of it.

use std::collections::HashMap;

use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use super::{
    Result,
    document::{self, Document, Entry, Sampler, Target, VERTICES, object},
    nodes::unit_rotation,
};
use crate::{
    Alpha, Animation, Blob, Channel, Keys, Material, Model, Node, Primitive, Skin, Trs,
    primitive::normalize_influences,
};

/// Writes one primitive's JSON, with its joints if it is told to.
pub(super) type PrimitiveWriter<'a> =
    &'a mut dyn FnMut(&mut Document, &Primitive, bool) -> Result<Value>;

impl Model {
    /// The model as a self-contained .glb file, with plain materials. The same model gives the same bytes.
    pub fn to_glb(&self) -> Result<Vec<u8>> {
        Blob::concat(&self.converted()?.into_glb()?)
    }

    /// Its nodes have the model's indices.
    pub(super) fn converted(&self) -> Result<Document> {
        let mut document = Document::default();
        document.add_scene(self, &mut |document, primitive, skinned| {
            Ok(document.primitive(primitive, skinned))
        })?;
        document.head["materials"] = self.materials.iter().map(material).collect();
        for (index, image) in self.images.iter().enumerate() {
            let json = document.image(image.file()?)?;
            document.push("images", json);
            document.push("textures", json!({ "source": index }));
        }
        for animation in &self.animations {
            document.add_animation(animation, None);
        }
        Ok(document)
    }
}

/// Members that are null must still be dropped.
pub(super) fn node_json(name: &str, Trs { translation, rotation, scale }: Trs) -> Value {
    let rotation = unit_rotation(rotation.to_array());
    json!({
        "name": name,
        "translation": (translation != Vec3::ZERO).then_some(translation.to_array()),
        "rotation": (rotation != Quat::IDENTITY).then_some(rotation.to_array()),
        "scale": (scale != Vec3::ONE).then_some(scale.to_array()),
    })
}

fn numbers(vectors: &[Vec3]) -> Vec<f32> {
    vectors.iter().flat_map(Vec3::to_array).collect()
}

fn material(material: &Material) -> Value {
    let texture = |image: Option<usize>| image.map(|index| json!({ "index": index }));
    let (mode, cutoff) = match material.alpha {
        Alpha::Opaque => (None, None),
        Alpha::Mask(cutoff) => (Some("MASK"), Some(cutoff)),
        Alpha::Blend => (Some("BLEND"), None),
    };
    object(json!({
        "name": material.name,
        "pbrMetallicRoughness": object(json!({
            "baseColorFactor": material.base_color,
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
            "baseColorTexture": texture(material.base_color_texture),
            "metallicRoughnessTexture": texture(material.metallic_roughness_texture),
        })),
        "normalTexture": texture(material.normal_texture),
        "occlusionTexture": texture(material.occlusion_texture),
        "emissiveTexture": texture(material.emissive_texture),
        "emissiveFactor": (material.emissive != [0.0; 3]).then_some(material.emissive),
        "alphaMode": mode,
        "alphaCutoff": cutoff,
        "doubleSided": material.double_sided.then_some(true),
    }))
}

/// The media type of a picture that glTF or one of its extensions allows.
pub(super) fn media_type(start: &[u8]) -> Option<&'static str> {
    match start {
        [0x89, b'P', b'N', b'G', ..] => Some("image/png"),
        [0xff, 0xd8, ..] => Some("image/jpeg"),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some("image/webp"),
        [0xab, b'K', b'T', b'X', ..] => Some("image/ktx2"),
        [b'D', b'D', b'S', b' ', ..] => Some("image/vnd-ms.dds"),
        [_, _, _, _, b'f', b't', b'y', b'p', b'a', b'v', b'i', ..] => Some("image/avif"),
        _ => None,
    }
}

impl Document {
    /// Adds a model's nodes, meshes and skins to an empty document.
    ///
    /// glTF forbids empty meshes, and wants joints on all of a skinned node's primitives and on no
    /// others. So a mesh is written once for each way in which it is used, and the rigid part of a
    /// partly skinned one moves to an extra child node.
    pub(super) fn add_scene(
        &mut self,
        model: &Model,
        write_primitive: PrimitiveWriter<'_>,
    ) -> Result<()> {
        let mut written = HashMap::new();
        let mut part = |document: &mut Self, node: &Node, skinned: bool| -> Result<Option<usize>> {
            let Some(index) = node.mesh else { return Ok(None) };
            let mesh = &model.meshes[index];
            let has_skin = node.skin.is_some();
            if let Some(&known) = written.get(&(index, has_skin, skinned)) {
                return Ok(known);
            }
            let primitives = mesh.primitives.iter().filter(|primitive| {
                !primitive.triangles.is_empty()
                    && (has_skin && !primitive.joints.is_empty()) == skinned
            });
            let primitives: Vec<Value> = primitives
                .map(|primitive| write_primitive(document, primitive, skinned))
                .collect::<Result<_>>()?;
            let added = (!primitives.is_empty()).then(|| {
                document
                    .push("meshes", object(json!({ "name": mesh.name, "primitives": primitives })))
            });
            Ok(*written.entry((index, has_skin, skinned)).or_insert(added))
        };
        let mut extra = Vec::new();
        for (node, mut children) in model.nodes.iter().zip(model.children()) {
            let skinned = part(self, node, true)?;
            let rigid = part(self, node, false)?;
            if skinned.is_some() && rigid.is_some() {
                children.push(model.nodes.len() + extra.len());
                extra.push(json!({ "name": format!("{} rigid", node.name), "mesh": rigid }));
            }
            let mut json = node_json(&node.name, node.parent_from_node);
            json["children"] = children.into();
            json["mesh"] = skinned.or(rigid).into();
            json["skin"] = skinned.and(node.skin).into();
            let index = self.push("nodes", object(json));
            self.roots().extend(node.parent.is_none().then(|| index.into()));
        }
        for node in extra {
            self.push("nodes", node);
        }
        for skin in &model.skins {
            self.add_skin(skin);
        }
        Ok(())
    }

    pub(super) fn normals(&mut self, primitive: &Primitive) -> Option<usize> {
        self.floats(&numbers(&primitive.normals), 3, VERTICES)
    }

    pub(super) fn primitive(&mut self, primitive: &Primitive, skinned: bool) -> Value {
        let uvs: Vec<f32> = primitive.uvs.iter().flat_map(|uv| uv.to_array()).collect();
        let mut attributes = object(json!({
            "POSITION": self.bounded(&numbers(&primitive.positions), 3, VERTICES),
            "NORMAL": self.normals(primitive),
            "TEXCOORD_0": self.floats(&uvs, 2, VERTICES),
            "COLOR_0": self.floats(primitive.colors.as_flattened(), 4, VERTICES),
        }));
        if skinned {
            self.add_influences(primitive, &mut attributes);
        }
        let indices = self.indices(primitive.triangles.as_flattened());
        object(
            json!({ "attributes": attributes, "indices": indices, "material": primitive.material }),
        )
    }

    pub(super) fn add_influences(&mut self, primitive: &Primitive, attributes: &mut Value) {
        let influences: Vec<Vec<(u16, f32)>> = (0..primitive.joints.len())
            .map(|vertex| {
                let mut influences = primitive.influences(vertex).collect();
                normalize_influences(&mut influences);
                influences
            })
            .collect();
        for set in 0..influences.iter().map(Vec::len).max().unwrap_or(0).div_ceil(4) {
            let slots = influences.iter().flat_map(|all| {
                (4 * set..4 * set + 4).map(|slot| all.get(slot).copied().unwrap_or_default())
            });
            let (joints, weights): (Vec<u16>, Vec<f32>) = slots.unzip();
            attributes[format!("JOINTS_{set}")] = self.joints(&joints).into();
            attributes[format!("WEIGHTS_{set}")] = self.floats(&weights, 4, VERTICES).into();
        }
    }

    pub(super) fn add_skin(&mut self, skin: &Skin) {
        // Inverting a matrix can leave its last row a hair off, which glTF forbids.
        let affine = |m: &Mat4| Mat4::from(glam::Affine3A::from_mat4(*m)).to_cols_array();
        let matrices: Vec<f32> = skin.bone_from_mesh.iter().flat_map(affine).collect();
        let matrices = self.floats(&matrices, 16, None);
        self.push(
            "skins",
            object(json!({ "joints": skin.bones, "inverseBindMatrices": matrices })),
        );
    }

    pub(super) fn image(&mut self, file: Blob) -> Result<Value> {
        let kind = media_type(&file.at_most(0, 16).read()?);
        Ok(json!({ "bufferView": self.view_of(file, None, None)?, "mimeType": kind }))
    }

    /// Its channels name the document's nodes. One with no channels is not added.
    pub fn add_animation(&mut self, animation: &Animation, extras: Option<Value>) {
        if animation.channels.is_empty() {
            return;
        }
        let (samplers, channels) = (animation.channels.iter().zip(0..))
            .map(|(channel, index)| {
                let (sampler, target) = self.channel(channel);
                (sampler, document::Channel { sampler: index, target })
            })
            .unzip();
        let name = animation.name.clone();
        self.animations.push(Entry::Written(document::Animation {
            name,
            samplers,
            channels,
            extras,
        }));
    }

    /// A channel's sampler and target. Of keys at one time, glTF allows only one.
    fn channel(&mut self, channel: &Channel) -> (Sampler, Target) {
        let Channel { node, times, keys, stepped } = channel;
        let kept = (0..times.len()).filter(|&key| times.get(key + 1) != Some(&times[key]));
        let bits: Vec<u32> = times.iter().map(|time| time.to_bits()).collect();
        let input = self.inputs.get(&bits).copied().unwrap_or_else(|| {
            let times: Vec<f32> = kept.clone().map(|key| times[key]).collect();
            let input = self.bounded(&times, 1, None);
            *self.inputs.entry(bits).or_insert(input)
        });
        let (path, width, numbers): (_, _, Vec<f32>) = match keys {
            Keys::Translation(v) => {
                ("translation", 3, kept.flat_map(|k| v[k].to_array()).collect())
            }
            Keys::Rotation(v) => ("rotation", 4, kept.flat_map(|k| v[k].to_array()).collect()),
            Keys::Scale(v) => ("scale", 3, kept.flat_map(|k| v[k].to_array()).collect()),
        };
        let output = self.floats(&numbers, width, None);
        let interpolation = if *stepped { "STEP" } else { "LINEAR" };
        (Sampler { input, output, interpolation }, Target { node: *node, path })
    }
}
