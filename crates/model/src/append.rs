//! Joins two models into one.

use crate::{Model, Node, Trs};

impl Model {
    /// Adds all of `other` under one new root node. What was here keeps its indices; the new root
    /// comes next, and then `other`'s nodes in their order.
    pub fn append(&mut self, other: &Self, root_name: &str, root: Trs) {
        let mut other = other.clone();
        let shift = |index: &mut Option<usize>, by: usize| *index = index.map(|index| index + by);
        let root_index = self.nodes.len();
        let first_node = root_index + 1;
        for node in &mut other.nodes {
            node.parent = Some(node.parent.map_or(root_index, |parent| parent + first_node));
            shift(&mut node.mesh, self.meshes.len());
            shift(&mut node.omitted_mesh, self.meshes.len());
            shift(&mut node.skin, self.skins.len());
        }
        for primitive in other.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
            shift(&mut primitive.material, self.materials.len());
        }
        for bone in other.skins.iter_mut().flat_map(|skin| &mut skin.bones) {
            *bone += first_node;
        }
        for material in &mut other.materials {
            shift(&mut material.base_color_texture, self.images.len());
            shift(&mut material.metallic_roughness_texture, self.images.len());
            shift(&mut material.normal_texture, self.images.len());
            shift(&mut material.occlusion_texture, self.images.len());
            shift(&mut material.emissive_texture, self.images.len());
        }
        for channel in other.animations.iter_mut().flat_map(|animation| &mut animation.channels) {
            channel.node += first_node;
        }
        self.gltf = None;
        self.nodes.push(Node { name: root_name.into(), parent_from_node: root, ..Node::default() });
        self.nodes.extend(other.nodes);
        self.meshes.extend(other.meshes);
        self.skins.extend(other.skins);
        self.materials.extend(other.materials);
        self.images.extend(other.images);
        self.animations.extend(other.animations);
        self.warnings.extend(other.warnings);
    }
}
