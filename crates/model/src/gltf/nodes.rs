//! Reads the default scene's nodes, with the meshes and skins that they use.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat4, Quat, Vec3, Vec4};

use super::{Result, Source, instances, json::Json, material::UvLayout, mesh};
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
    let nodes: Vec<Json> = source.root.get("nodes").items().collect();
    let parents = parents(source, &nodes)?;
    let order = parents_first(&parents)?;
    let shown = in_default_scene(source, &parents, &order)?;
    let showing = nodes.iter().zip(&shown).filter(|(_, shown)| **shown);
    source.check_triangles(showing.filter_map(|(node, _)| node.get("mesh").whole()))?;
    let used = |key| -> Result<BTreeSet<usize>> {
        let shown = nodes.iter().zip(&shown).filter(|(_, shown)| **shown);
        shown.filter_map(|(node, _)| node.optional(key).transpose()).collect()
    };
    source.check_numbers(&used("mesh")?)?;
    let meshes = meshes(source, model, layouts, &nodes, &shown)?;
    let lower_details =
        nodes.iter().flat_map(|node| node.extension(LOWER_DETAIL).get("ids").items());
    let lower_details: BTreeSet<usize> = lower_details.filter_map(Json::whole).collect();
    let mut skins = BTreeMap::new();
    for index in used("skin")? {
        skins.insert(index, model.skins.len());
        model.skins.push(skin(source, index)?);
    }
    let needed = needed(&shown, &model.skins, &parents, &order);
    let mut kept = vec![None; nodes.len()];
    for &index in order.iter().filter(|&&index| needed[index]) {
        let json = nodes[index];
        let content = |key| json.get(key).whole().filter(|_| shown[index]);
        kept[index] = Some(model.nodes.len());
        model.nodes.push(Node {
            name: match json.get("name").text() {
                "" => format!("node {index}"),
                name => name.to_owned(),
            },
            parent: parents[index].and_then(|parent| kept[parent]),
            parent_from_node: transform(json, index)?,
            mesh: meshes[index],
            skin: content("skin").and_then(|skin| skins.get(&skin).copied()),
            omission: (*json.extension(VISIBILITY).get("visible").0 == false)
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
    nodes: &[Json],
    shown: &[bool],
) -> Result<Vec<Option<usize>>> {
    let mut users: BTreeMap<(usize, Vec<u32>), Vec<usize>> = BTreeMap::new();
    for (index, node) in nodes.iter().enumerate().filter(|&(index, _)| shown[index]) {
        let Some(mesh) = node.optional("mesh")? else { continue };
        let owner =
            if node.get("weights").exists() { *node } else { source.entry("meshes", mesh)? };
        let weights =
            owner.get("weights").items().map(|weight| weight.number().unwrap_or(0.0).to_bits());
        users.entry((mesh, weights.collect())).or_default().push(index);
    }
    let mut meshes = vec![None; nodes.len()];
    for ((index, weights), users) in users {
        let weights: Vec<f32> = weights.into_iter().map(f32::from_bits).collect();
        let shared = model.meshes.len();
        model.meshes.push(mesh::read(source, index, layouts, &weights)?);
        for node in users {
            let instanced = instances::merged(source, nodes[node], &model.meshes[shared])?;
            meshes[node] = Some(if instanced.is_some() { model.meshes.len() } else { shared });
            model.meshes.extend(instanced);
        }
    }
    Ok(meshes)
}

fn parents(source: &Source, nodes: &[Json]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for child in node.indices("children")? {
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
    for root in scene.indices("nodes")? {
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

fn transform(node: Json, index: usize) -> Result<Trs> {
    fn member<const N: usize>(node: Json, key: &str, index: usize) -> Result<Option<[f32; N]>> {
        let bad = || damaged!("node {index}'s {key} is not {N} finite numbers");
        node.get(key).exists().then(|| node.get(key).numbers().ok_or_else(bad)).transpose()
    }
    let matrix = member(node, "matrix", index)?.map(|columns| Mat4::from_cols_array(&columns));
    if let Some(matrix) = matrix.filter(|&matrix| matrix != Mat4::IDENTITY) {
        return Ok(Trs::from_matrix(matrix));
    }
    Ok(Trs {
        translation: member(node, "translation", index)?.map_or(Vec3::ZERO, Vec3::from_array),
        rotation: member(node, "rotation", index)?.map_or(Quat::IDENTITY, unit_rotation),
        scale: member(node, "scale", index)?.map_or(Vec3::ONE, Vec3::from_array),
    })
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
    let bones = json.indices("joints")?;
    bones.iter().try_for_each(|&bone| source.entry("nodes", bone).map(drop))?;
    let Some(accessor) = json.optional("inverseBindMatrices")? else {
        return Ok(Skin { bone_from_mesh: vec![Mat4::IDENTITY; bones.len()], bones });
    };
    let matrices = source.accessor(accessor)?.finite()?.arrays()?;
    let matrices = matrices.get(..bones.len()).ok_or_else(|| {
        damaged!("skin {index} has {} bind matrices for {} bones", matrices.len(), bones.len())
    })?;
    let affine = |columns| Mat4::from(glam::Affine3A::from_mat4(Mat4::from_cols_array(columns)));
    Ok(Skin { bones, bone_from_mesh: matrices.iter().map(affine).collect() })
}
