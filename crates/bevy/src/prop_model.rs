//! The entities that draw a prop: where prop space is among them, and which are its parts.

use bevy::{math::Affine3A, prelude::*};
use gripwright_runtime::Prop;

use crate::{
    scenes::Scenes,
    tree::{Node, Tree, affine_of, lineage, rest_within, transform_of},
};

pub(crate) struct PropModel {
    pub entity_from_prop: Affine3A,
    parts: Vec<PartNode>,
}

struct PartNode {
    name: String,
    entity: Entity,
    rest: Transform,
    /// With every part at rest.
    prop_from_parent: Affine3A,
    /// The nearest part above it in the model, whose motion its entity inherits.
    within: Option<String>,
}

impl PropModel {
    /// Finds the model below `entity`, and resizes it as the library did unless it is so already.
    pub fn read(
        tree: &mut Tree,
        scenes: &Scenes,
        entity: Entity,
        prop: &Prop,
        already_resized: bool,
    ) -> Self {
        let nodes = tree.nodes(entity);
        let file_root = scenes.file_root(&nodes);
        let root = file_root.unwrap_or(0);
        let scale = if file_root.is_none() || already_resized { 1.0 } else { prop.scale() };
        if file_root.is_some() {
            let node = &nodes[root];
            tree.remember(node);
            tree.set(node.entity, node.rest.with_scale(node.rest.scale * scale));
        }

        let mut parts = Vec::new();
        for part in prop.parts() {
            let top = if already_resized { below_wrapper(&nodes, root, part.node) } else { root };
            let named = named(&nodes, top, part.node);
            if named.is_empty() && file_root.is_some() {
                warn!("the model of {} has no node {:?} to move", tree.label(entity), part.node);
            }
            for (node, parent) in named {
                tree.remember(node);
                let prop_from_parent =
                    Affine3A::from_scale(Vec3::splat(scale)) * rest_within(&nodes, root, parent);
                let Node { name, entity, rest, .. } = node.clone();
                let is_part =
                    |above: &usize| prop.parts().any(|part| part.node == nodes[*above].name);
                let within = lineage(&nodes, parent)
                    .take_while(|&above| above != top)
                    .find(is_part)
                    .map(|above| nodes[above].name.clone());
                parts.push(PartNode { name, entity, rest, prop_from_parent, within });
            }
        }
        Self { entity_from_prop: rest_within(&nodes, 0, root), parts }
    }

    pub fn move_parts(&self, tree: &mut Tree, prop: &Prop) {
        for part in prop.parts() {
            for node in self.parts.iter().filter(|node| node.name == part.node) {
                let above = node.prop_from_parent;
                let within = prop.parts().find(|other| {
                    part.parent.is_some() && node.within.as_deref() == Some(other.node)
                });
                let inherited =
                    within.map_or(Affine3A::IDENTITY, |other| affine_of(other.prop_from_rest));
                let motion = (inherited * above).inverse() * affine_of(part.prop_from_rest) * above;
                let moved = transform_of(motion * node.rest.compute_affine());
                tree.set(
                    node.entity,
                    if part.value == 0.0 && part.parent.is_none() { node.rest } else { moved },
                );
            }
        }
    }
}

/// Where to look for a part. An export wraps the model in a node with the prop's name, which may be
/// the part's too.
fn below_wrapper(nodes: &[Node], root: usize, name: &str) -> usize {
    let wrapper = nodes.iter().position(|node| node.parent == Some(root) && node.name == name);
    let has_part =
        |&top: &usize| named(nodes, top, name).iter().any(|(node, _)| !node.is_primitive);
    wrapper.filter(has_part).unwrap_or(root)
}

/// The nodes below `root` that a part moves, each with its parent's index.
fn named<'a>(nodes: &'a [Node], root: usize, name: &str) -> Vec<(&'a Node, usize)> {
    let with_parent = |node: &'a Node| {
        let parent = node.parent?;
        // A mesh often has its parent's name, and must not move twice.
        let repeats_parent = parent != root && nodes[parent].name == name;
        let is_inside = lineage(nodes, parent).any(|above| above == root);
        (node.name == name && is_inside && !repeats_parent).then_some((node, parent))
    };
    let mut named: Vec<_> = nodes.iter().filter_map(with_parent).collect();
    if named.iter().any(|(node, _)| !node.is_primitive) {
        named.retain(|(node, _)| !node.is_primitive);
    }
    named
}
