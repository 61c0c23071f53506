//! The meshes that a game asset carries and a player never holds: colliders, lower levels of detail and
//! hidden nodes.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use glam::Vec3;

use crate::{Model, Node, Omission, error::quoted, lower_words, without_namespace};

const NOTICE: &str =
    "Unless they are taken back, colliders, lower levels of detail and hidden nodes are left out: ";
/// Unreal's prefixes, Unity's habits, and those of Godot's suffixes that make a mesh invisible.
const COLLIDER_WORDS: [&str; 12] = [
    "ucx",
    "ubx",
    "ucp",
    "mcdcx",
    "collider",
    "colliders",
    "hitbox",
    "colonly",
    "convcolonly",
    "occonly",
    "noimp",
    "navmesh",
];
/// These mark a collider only when the rest of the name is another node's. A USP is also a pistol.
const AMBIGUOUS_WORDS: [&str; 7] = ["usp", "collision", "col", "coll", "phys", "physics", "proxy"];
/// These say nothing of what a node belongs to.
const SHAPE_WORDS: [&str; 8] = ["mesh", "shape", "box", "geo", "hull", "convex", "lod", "sm"];
const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

impl Model {
    /// Completes what a reader has marked, by names and through the hierarchy, and takes those nodes'
    /// meshes away. A file with no other meshes keeps them all.
    pub(crate) fn omit_unseen(&mut self) {
        let direct = self.own_omissions();
        let carries_bones = self.bone_ancestors();
        let mut inherited = direct.clone();
        for (index, node) in self.nodes.iter().enumerate() {
            // An armature is hidden to be out of the animator's way, and its meshes are not.
            let parent = node.parent.filter(|&parent| !carries_bones[parent]);
            inherited[index] = direct[index].or(parent.and_then(|parent| inherited[parent]));
        }
        // What is seen may hang from its collider.
        let leaves_a_mesh = |omissions: &Vec<Option<Omission>>| {
            self.nodes
                .iter()
                .zip(omissions)
                .any(|(node, omission)| node.mesh.is_some() && omission.is_none())
        };
        let omissions = [inherited, direct].into_iter().find(leaves_a_mesh).unwrap_or_default();
        for (index, node) in self.nodes.iter_mut().enumerate() {
            node.omission = omissions.get(index).copied().flatten();
            node.omitted_mesh = node.mesh.take_if(|_| node.omission.is_some());
        }
        self.warnings.extend(self.omission_notice());
    }

    /// What each node's own name and settings say.
    fn own_omissions(&self) -> Vec<Option<Omission>> {
        let mut finest = HashMap::new();
        for (stem, level) in self.nodes.iter().map(|node| detail_level(&node.name)) {
            let finest = finest.entry(stem).or_insert(level);
            *finest = level.min(*finest);
        }
        let numbered =
            self.nodes.iter().filter(|node| lower_words(&node.name).any(|word| word == "lod"));
        let first_levels: HashSet<String> = numbered
            .map(|node| detail_level(&node.name))
            .filter_map(|(stem, level)| (level == 0).then_some(stem))
            .collect();
        let names: HashSet<&str> = self.nodes.iter().map(|node| node.name.as_str()).collect();
        let base_names: HashSet<Vec<String>> = names.iter().map(|name| base_words(name)).collect();
        let omission = |node: &Node| {
            // A mesh that is named after a collider's node may be shown by another node too.
            let mesh_name = node.mesh.map(|mesh| self.meshes[mesh].name.as_str());
            let mut names =
                mesh_name.filter(|name| !names.contains(name)).into_iter().chain([&*node.name]);
            let (stem, level) = detail_level(&node.name);
            // `gun_low_LOD1` is a lower level of `gun_LOD0` too.
            let mut stems = stem.rmatch_indices(SEPARATORS).map(|(end, _)| &stem[..end]);
            let is_lower =
                finest[&stem] < level || level > 0 && stems.any(|stem| first_levels.contains(stem));
            let is_shrunk = node.skin.is_none() && node.parent_from_node.scale == Vec3::ZERO;
            node.omission
                .or(names.any(|name| is_collider(name, &base_names)).then_some(Omission::Collider))
                .or(is_lower.then_some(Omission::LowerDetail))
                .or(is_shrunk.then_some(Omission::Hidden))
        };
        self.nodes.iter().map(omission).collect()
    }

    fn bone_ancestors(&self) -> Vec<bool> {
        let mut marked = vec![false; self.nodes.len()];
        self.skins.iter().flat_map(|skin| &skin.bones).for_each(|&bone| marked[bone] = true);
        for (index, node) in self.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                marked[parent] |= marked[index];
            }
        }
        marked
    }

    fn omission_notice(&self) -> Option<String> {
        let omitted = self.nodes.iter().filter(|node| node.omitted_mesh.is_some());
        let names: Vec<&str> = omitted.map(|node| node.name.as_str()).collect();
        (!names.is_empty()).then(|| format!("{NOTICE}{}.", quoted(&names)))
    }

    /// The model without the meshes of the nodes that are `left_out`, and with those of the omitted
    /// nodes that are `taken_back`.
    pub fn choose_parts(self: &Arc<Self>, left_out: &[String], taken_back: &[String]) -> Arc<Self> {
        if left_out.is_empty() && taken_back.is_empty() {
            return self.clone();
        }
        let mut model = Self::clone(self);
        for node in &mut model.nodes {
            if taken_back.contains(&node.name) {
                node.mesh = node.mesh.or(node.omitted_mesh.take());
            }
            node.mesh.take_if(|_| left_out.contains(&node.name));
        }
        model.warnings.retain(|warning| !warning.starts_with(NOTICE));
        model.warnings.extend(model.omission_notice());
        model.drop_warnings_of_unseen_materials();
        Arc::new(model)
    }

    /// Drops the warnings about materials that no remaining mesh uses.
    pub(crate) fn drop_warnings_of_unseen_materials(&mut self) {
        let mut is_seen = vec![false; self.materials.len()];
        for material in self.primitives().filter_map(|(_, primitive)| primitive.material) {
            is_seen[material] = true;
        }
        let about_materials = &self.material_warnings;
        self.warnings.retain(|warning| {
            let mut materials =
                about_materials.iter().filter(|(_, text)| text == warning).peekable();
            materials.peek().is_none() || materials.any(|&(material, _)| is_seen[material])
        });
    }
}

/// A name's words, without its namespace, numbers and [`SHAPE_WORDS`].
fn base_words(name: &str) -> Vec<String> {
    let words = lower_words(without_namespace(name));
    words.filter(|word| !SHAPE_WORDS.contains(&word.as_str())).collect()
}

/// `base_names` are those of all the file's nodes.
fn is_collider(name: &str, base_names: &HashSet<Vec<String>>) -> bool {
    // Godot shows such a mesh, and also collides with it.
    if name.ends_with("-col") {
        return false;
    }
    let words = base_words(name);
    let is_ambiguous = |word: &String| AMBIGUOUS_WORDS.contains(&word.as_str());
    let names_another_node = |rest: &[String]| !rest.is_empty() && base_names.contains(rest);
    words.iter().any(|word| COLLIDER_WORDS.contains(&word.as_str()))
        || words.last().is_some_and(|word| word == "collision")
        || [words.split_first(), words.split_last()]
            .into_iter()
            .flatten()
            .any(|(word, rest)| is_ambiguous(word) && names_another_node(rest))
}

/// `Gun_LOD2` and `gun.lod2.001` are level 2 of `gun`, and a name with no level is level 0 of itself.
fn detail_level(name: &str) -> (String, u32) {
    let lower = name.to_lowercase();
    let numbered = lower.rsplit_once("lod").and_then(|(stem, rest)| {
        let rest = rest.trim_start_matches(SEPARATORS);
        let digits = rest.split(|letter: char| !letter.is_ascii_digit()).next()?;
        let is_word = lower_words(name).any(|word| word == "lod");
        Some((
            stem.trim_end_matches(SEPARATORS).to_owned(),
            digits.parse().ok().filter(|_| is_word)?,
        ))
    });
    numbered.unwrap_or((lower, 0))
}
