//! What a model file holds, whatever its format.

use std::{path::PathBuf, sync::Arc};

use glam::{Mat4, Quat, Vec2, Vec3};

use crate::{Blob, Image};

/// A model file's default scene. Every index in it is in range and every number is finite.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Parents come before their children.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub materials: Vec<Material>,
    pub images: Vec<Arc<Image>>,
    pub animations: Vec<Animation>,
    /// What was left out while reading, in words for the user.
    pub warnings: Vec<String>,
    /// The warnings that are about a material, each with that material.
    pub material_warnings: Vec<(usize, String)>,
    /// What an FBX or OBJ file holds that a conversion to glTF does not keep.
    pub unconverted: Vec<String>,
    /// The file, if it is glTF.
    pub gltf: Option<GltfFile>,
}

#[derive(Clone, Debug)]
pub struct GltfFile {
    pub(crate) bytes: Blob,
    /// A built-in model has none.
    pub(crate) path: Option<PathBuf>,
}

/// Why a node is left out unless the author takes it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Collider,
    LowerDetail,
    Hidden,
}

impl Omission {
    pub const fn name(self) -> &'static str {
        ["collider", "lower LOD", "hidden"][self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub parent_from_node: Trs,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub omission: Option<Omission>,
    /// The mesh that it would have but for that.
    pub omitted_mesh: Option<usize>,
    /// Its index in a glTF file.
    pub file_index: Option<usize>,
}

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

impl Default for Trs {
    fn default() -> Self {
        Self { translation: Vec3::ZERO, rotation: Quat::IDENTITY, scale: Vec3::ONE }
    }
}

impl Trs {
    pub fn matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: String,
    pub primitives: Vec<Primitive>,
}

/// Triangles with one material. `normals` is as long as `positions`; the other vertex attributes
/// are that long or empty.
#[derive(Clone, Debug, Default)]
pub struct Primitive {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<[f32; 4]>,
    /// The four strongest of each vertex, as indices into the skin's `bones`.
    pub joints: Vec<[u16; 4]>,
    /// A vertex's sum to one, with its further ones.
    pub weights: Vec<[f32; 4]>,
    /// Each vertex's joints and weights after the fourth.
    pub further_influences: Vec<Vec<(u16, f32)>>,
    pub triangles: Vec<[u32; 3]>,
    pub material: Option<usize>,
    /// In a glTF file, the index of its mesh and its own in that mesh.
    pub file_index: Option<[usize; 2]>,
    pub file_vertices: Vec<FileVertex>,
}

/// Where a vertex is among its file's: a `share` of the way from one to another.
#[derive(Clone, Copy, Debug)]
pub struct FileVertex {
    pub from: u32,
    pub to: u32,
    pub share: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Skin {
    /// Node indices.
    pub bones: Vec<usize>,
    /// The inverse bind matrix of each of `bones`.
    pub bone_from_mesh: Vec<Mat4>,
}

/// glTF's metallic-roughness material. Textures are indices into the model's images.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: String,
    /// Linear RGBA.
    pub base_color: [f32; 4],
    pub metallic: f32,
    pub roughness: f32,
    pub emissive: [f32; 3],
    pub alpha: Alpha,
    /// For other programs. Gripwright draws both sides of everything.
    pub double_sided: bool,
    pub base_color_texture: Option<usize>,
    pub metallic_roughness_texture: Option<usize>,
    pub normal_texture: Option<usize>,
    pub occlusion_texture: Option<usize>,
    pub emissive_texture: Option<usize>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            base_color: [0.6, 0.6, 0.6, 1.0],
            metallic: 0.0,
            roughness: 0.6,
            emissive: [0.0; 3],
            double_sided: false,
            alpha: Alpha::Opaque,
            base_color_texture: None,
            metallic_roughness_texture: None,
            normal_texture: None,
            occlusion_texture: None,
            emissive_texture: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Alpha {
    Opaque,
    /// Texels with less alpha than this are not drawn.
    Mask(f32),
    Blend,
}

#[derive(Clone, Debug, Default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
}

/// One property of one node over time. It has at least one key.
#[derive(Clone, Debug)]
pub struct Channel {
    pub node: usize,
    /// Seconds, ascending.
    pub times: Vec<f32>,
    pub keys: Keys,
    /// Whether a key holds until the next, instead of blending into it.
    pub stepped: bool,
}

#[derive(Clone, Debug)]
pub enum Keys {
    Translation(Vec<Vec3>),
    Rotation(Vec<Quat>),
    Scale(Vec<Vec3>),
}

/// A model as it stands somewhere: what is skinned, drawn and measured.
#[derive(Clone, Debug)]
pub struct Posed {
    pub model: Arc<Model>,
    /// One matrix for each of the model's nodes.
    pub world_from_node: Vec<Mat4>,
}

impl Model {
    /// Each node's own transform, as the file has it.
    pub fn node_transforms(&self) -> Vec<Trs> {
        self.nodes.iter().map(|node| node.parent_from_node).collect()
    }

    /// Each node's children.
    pub(crate) fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            if let Some(parent) = node.parent {
                children[parent].push(index);
            }
        }
        children
    }

    /// Where every node is, given where the model is and one transform a node.
    pub fn world_from_nodes(&self, world_from_model: Mat4, transforms: &[Trs]) -> Vec<Mat4> {
        let mut world: Vec<Mat4> = Vec::with_capacity(self.nodes.len());
        for (node, transform) in self.nodes.iter().zip(transforms) {
            world.push(
                node.parent.map_or(world_from_model, |parent| world[parent]) * transform.matrix(),
            );
        }
        world
    }
}

impl Posed {
    /// The model with its nodes as the file has them.
    pub fn at(model: Arc<Model>, world_from_model: Mat4) -> Self {
        Self {
            world_from_node: model.world_from_nodes(world_from_model, &model.node_transforms()),
            model,
        }
    }
}
