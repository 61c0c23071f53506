//! Reads the nodes, with the meshes and skins that they show.

use std::collections::{HashMap, hash_map::Entry};

use super::{convert, material::Layout, mesh};
use crate::{
    Cause, Model, Node, Omission,
    limits::{FACE_CORNERS, TRIANGLES, VERTICES},
};

/// Fills in nodes, meshes and skins, and returns the model's index for each of the file's nodes.
pub(super) fn read(
    scene: &ufbx::Scene,
    layouts: &[Layout],
    model: &mut Model,
) -> Result<Vec<Option<usize>>, Cause> {
    let order = depth_first(scene);
    let mut kept = vec![None; scene.nodes.len()];
    for node in &order {
        let index = model.nodes.len();
        kept[id(node)] = Some(index);
        model.nodes.push(Node {
            name: match &*node.element.name {
                "" => format!("node {index}"),
                name => name.to_owned(),
            },
            parent: node.parent.as_ref().and_then(|parent| kept[id(parent)]),
            parent_from_node: convert::transform(&node.local_transform),
            omission: omission(node),
            ..Node::default()
        });
    }
    let meshes = || order.iter().filter_map(|node| node.mesh.as_ref());
    TRIANGLES.check_sum(meshes().map(|mesh| mesh.num_triangles))?;
    VERTICES.check_sum(meshes().map(|mesh| mesh.num_vertices))?;
    meshes().try_for_each(|mesh| FACE_CORNERS.check(mesh.max_face_triangles + 2))?;
    // Instances share a mesh only if they also have the same materials.
    let mut read = HashMap::new();
    for (index, node) in order.iter().enumerate() {
        let Some(geometry) = &node.mesh else { continue };
        let materials: Vec<usize> =
            node.materials.iter().map(|material| material.element.typed_id as usize).collect();
        let (mesh, skin) = match read.entry((geometry.element.typed_id, materials)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let source =
                    mesh::Source { geometry, materials: &new.key().1, layouts, kept: &kept };
                let added = source.add_to(model, index)?;
                *new.insert(added)
            }
        };
        model.nodes[index].mesh = Some(mesh);
        model.nodes[index].skin = skin;
    }
    Ok(kept)
}

pub(super) fn id(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// Every node but ufbx's own root, each followed by its descendants.
fn depth_first(scene: &ufbx::Scene) -> Vec<&ufbx::Node> {
    let mut order = Vec::new();
    let mut waiting = vec![&*scene.root_node];
    while let Some(node) = waiting.pop() {
        order.extend((!node.is_root).then_some(node));
        waiting.extend(node.children.iter().rev().map(|child| &**child));
    }
    order
}

/// What the file itself says: a node is invisible, or is not the first of its LOD group.
fn omission(node: &ufbx::Node) -> Option<Omission> {
    let group =
        node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup);
    if group.and_then(|group| group.children.first()).is_some_and(|nearest| id(nearest) != id(node))
    {
        return Some(Omission::LowerDetail);
    }
    (!node.visible).then_some(Omission::Hidden)
}
