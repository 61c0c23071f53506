//! Reads the default scene's nodes, with the meshes and skins that they use.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node as FileNode, Scene};

use super::{
    Result, Source, instances,
    json::Json,
    material::UvLayout,
    mesh,
    typed::{extension, parse},
};
use crate::{Model, Node, Omission, Skin, Trs, error::damaged};

pub(super) const INSTANCING: &str = "EXT_mesh_gpu_instancing";
pub(super) const LOWER_DETAIL: &str = "MSFT_lod";
pub(super) const VISIBILITY: &str = "KHR_node_visibility";

/// Fills in nodes, meshes and skins, and returns the model's index for each of the file's nodes.
pub(super) fn read(
    source: &Source,
    model: &mut Model,
    layouts: &[UvLayout],
) -> Result<Vec<Option<usize>>> {
    let parsed: Vec<Result<FileNode>> = source.root.get("nodes").items().map(parse).collect();
    // A damaged node is an error only if the scene needs it.
    let empty = FileNode::default();
    let nodes: Vec<&FileNode> = parsed.iter().map(|node| node.as_ref().unwrap_or(&empty)).collect();
    let parents = parents(source, &nodes)?;
    let order = parents_first(&parents)?;
    let shown = in_default_scene(source, &parents, &order)?;
    let showing = || nodes.iter().zip(&shown).filter(|(_, shown)| **shown).map(|(node, _)| node);
    let used_meshes = || showing().filter_map(|node| Some(node.mesh?.value()));
    source.check_triangles(used_meshes())?;
    source.check_numbers(&used_meshes().collect())?;
    let meshes = meshes(source, model, layouts, &nodes, &shown)?;
    let lower_details =
        nodes.iter().flat_map(|node| extension_of(node, LOWER_DETAIL).get("ids").items());
    let lower_details: BTreeSet<usize> = lower_details.filter_map(Json::whole).collect();
    let mut skins = BTreeMap::new();
    let used_skins: BTreeSet<usize> =
        showing().filter_map(|node| Some(node.skin?.value())).collect();
    for index in used_skins {
        skins.insert(index, model.skins.len());
        model.skins.push(skin(source, index)?);
    }
    let needed = needed(&shown, &model.skins, &parents, &order);
    let mut kept = vec![None; nodes.len()];
    for &index in order.iter().filter(|&&index| needed[index]) {
        let node = parsed[index].as_ref().map_err(Clone::clone)?;
        kept[index] = Some(model.nodes.len());
        model.nodes.push(Node {
            name: match node.name.as_deref().unwrap_or_default() {
                "" => format!("node {index}"),
                name => name.to_owned(),
            },
            parent: parents[index].and_then(|parent| kept[parent]),
            parent_from_node: transform(node, index)?,
            mesh: meshes[index],
            skin: node
                .skin
                .filter(|_| shown[index])
                .and_then(|skin| skins.get(&skin.value()).copied()),
            omission: (*extension_of(node, VISIBILITY).get("visible").0 == false)
                .then_some(Omission::Hidden)
                .or(lower_details.contains(&index).then_some(Omission::LowerDetail)),
            omitted_mesh: None,
            file_index: Some(index),
        });
    }
    for skin in &mut model.skins {
        skin.bones = skin.bones.iter().filter_map(|&bone| kept[bone]).collect();
    }
    model.check()?;
    Ok(kept)
}

/// Reads each shown node's mesh, and gives its index in the model. Nodes share one unless their morph
/// weights differ.
fn meshes(
    source: &Source,
    model: &mut Model,
    layouts: &[UvLayout],
    nodes: &[&FileNode],
    shown: &[bool],
) -> Result<Vec<Option<usize>>> {
    let mut users: BTreeMap<(usize, Vec<u32>), Vec<usize>> = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate().filter(|&(index, _)| shown[index]) {
        let Some(mesh) = node.mesh.map(|mesh| mesh.value()) else { continue };
        let of_mesh = source.entry("meshes", mesh)?.get("weights").items();
        let of_mesh = || of_mesh.map(|weight| weight.number().unwrap_or(0.0)).collect();
        let weights: Vec<f32> = node.weights.clone().unwrap_or_else(of_mesh);
        users
            .entry((mesh, weights.into_iter().map(f32::to_bits).collect()))
            .or_default()
            .push(index);
    }
    let mut meshes = vec![None; nodes.len()];
    for ((index, weights), users) in users {
        let weights: Vec<f32> = weights.into_iter().map(f32::from_bits).collect();
        let shared = model.meshes.len();
        model.meshes.push(mesh::read(source, index, layouts, &weights)?);
        for node in users {
            let instanced = instances::merged(
                source,
                extension_of(nodes[node], INSTANCING),
                &model.meshes[shared],
            )?;
            meshes[node] = Some(if instanced.is_some() { model.meshes.len() } else { shared });
            model.meshes.extend(instanced);
        }
    }
    Ok(meshes)
}

fn parents(source: &Source, nodes: &[&FileNode]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node.children.iter().flatten().map(Index::value) {
            source.entry("nodes", child)?;
            if *parents[child].get_or_insert(parent) != parent {
                source.warn(format!("Node {child} has two parents; the first is used."));
            }
        }
    }
    Ok(parents)
}

/// The file's own order, except that a parent moves up to come before its child.
fn parents_first(parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut order = Vec::with_capacity(parents.len());
    let mut reached_from = vec![None; parents.len()];
    for start in 0..parents.len() {
        let first = order.len();
        for node in std::iter::successors(Some(start), |&node| parents[node]) {
            match reached_from[node] {
                Some(from) if from == start => {
                    return Err(damaged!("node {node} is its own ancestor"));
                }
                Some(_) => break,
                None => reached_from[node] = Some(start),
            }
            order.push(node);
        }
        order[first..].reverse();
    }
    Ok(order)
}

/// A file with no scene, or only empty ones, shows every node.
fn in_default_scene(
    source: &Source,
    parents: &[Option<usize>],
    order: &[usize],
) -> Result<Vec<bool>> {
    let scenes = source.root.get("scenes");
    let default = source.root.get("scene").whole().and_then(|index| scenes.item(index));
    let mut candidates = default.into_iter().chain(scenes.items());
    let Some(scene) = candidates.find(|scene| scene.get("nodes").item(0).is_some()) else {
        return Ok(vec![true; parents.len()]);
    };
    let mut shown = vec![false; parents.len()];
    for root in parse::<Scene>(scene)?.nodes.iter().map(Index::value) {
        source.entry("nodes", root)?;
        shown[root] = true;
    }
    for &node in order {
        shown[node] |= parents[node].is_some_and(|parent| shown[parent]);
    }
    Ok(shown)
}

/// The shown nodes, the skins' bones wherever they are, and the ancestors of both.
fn needed(shown: &[bool], skins: &[Skin], parents: &[Option<usize>], order: &[usize]) -> Vec<bool> {
    let mut needed = shown.to_vec();
    skins.iter().flat_map(|skin| &skin.bones).for_each(|&bone| needed[bone] = true);
    for &node in order {
        needed[node] |= parents[node].is_some_and(|parent| needed[parent] && !shown[parent]);
    }
    for &node in order.iter().rev() {
        if let Some(parent) = parents[node] {
            needed[parent] |= needed[node];
        }
    }
    needed
}

fn extension_of<'a>(node: &'a FileNode, name: &str) -> Json<'a> {
    extension(node.extensions.as_ref().map(|extensions| &extensions.others), name)
}

fn transform(node: &FileNode, index: usize) -> Result<Trs> {
    let matrix = node.matrix.map_or(Mat4::IDENTITY, |columns| Mat4::from_cols_array(&columns));
    let translation = node.translation.map_or(Vec3::ZERO, Vec3::from_array);
    let rotation = node.rotation.unwrap_or_default().0;
    let scale = node.scale.map_or(Vec3::ONE, Vec3::from_array);
    if matrix != Mat4::IDENTITY && matrix.is_finite() {
        Ok(Trs::from_matrix(matrix))
    } else if matrix.is_finite()
        && translation.is_finite()
        && Vec4::from(rotation).is_finite()
        && scale.is_finite()
    {
        Ok(Trs { translation, rotation: unit_rotation(rotation), scale })
    } else {
        Err(damaged!("node {index}'s transform is not finite"))
    }
}

/// Normalises a rotation unless only rounding is wrong with it, so that reading is repeatable.
pub(super) fn unit_rotation(xyzw: [f32; 4]) -> Quat {
    let raw = Vec4::from_array(xyzw);
    let unit = (raw.length_squared() - 1.0).abs() < 1e-6;
    let scaled = if unit { Some(raw) } else { raw.try_normalize() };
    scaled.filter(|it| it.is_normalized()).map_or(Quat::IDENTITY, Quat::from_vec4)
}

/// A skin whose bones are still the file's node indices.
fn skin(source: &Source, index: usize) -> Result<Skin> {
    let json = source.entry("skins", index)?;
    if !json.get("joints").exists() {
        return Ok(Skin { bones: Vec::new(), bone_from_mesh: Vec::new() });
    }
    let skin: gltf::json::Skin = parse(json)?;
    let bones: Vec<usize> = skin.joints.iter().map(Index::value).collect();
    bones.iter().try_for_each(|&bone| source.entry("nodes", bone).map(drop))?;
    let Some(accessor) = skin.inverse_bind_matrices else {
        return Ok(Skin { bone_from_mesh: vec![Mat4::IDENTITY; bones.len()], bones });
    };
    let matrices = source.accessor(accessor.value())?.finite()?.arrays()?;
    let matrices = matrices.get(..bones.len()).ok_or_else(|| {
        damaged!("skin {index} has {} bind matrices for {} bones", matrices.len(), bones.len())
    })?;
    let affine = |columns| Mat4::from(glam::Affine3A::from_mat4(Mat4::from_cols_array(columns)));
    Ok(Skin { bones, bone_from_mesh: matrices.iter().map(affine).collect() })
}
