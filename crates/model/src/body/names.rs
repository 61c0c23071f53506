//! Tells bones apart, and pairs them between files, by their names.

use std::collections::{HashMap, HashSet};

use crate::{Model, lower_words, without_namespace};

impl Model {
    /// A name for each node that no other has. Where a bone and a mesh share one, the bone keeps it.
    pub fn unique_node_names(&self) -> Vec<String> {
        let mut order: Vec<usize> = (0..self.nodes.len()).collect();
        order.sort_by_cached_key(|&node| (!self.is_joint(node), self.nodes[node].mesh.is_some()));
        let given: HashSet<&str> = self.nodes.iter().map(|node| node.name.as_str()).collect();
        let mut names = vec![String::new(); order.len()];
        let mut taken = HashSet::new();
        for node in order {
            let original_name = &self.nodes[node].name;
            let stem = if original_name.trim().is_empty() { "node" } else { original_name };
            names[node] = match original_name == stem && taken.insert(original_name.clone()) {
                true => original_name.clone(),
                false => (node..)
                    .map(|number| format!("{stem} {number}"))
                    .find(|name| !given.contains(name.as_str()) && taken.insert(name.clone()))
                    .unwrap_or_default(),
            };
        }
        names
    }
}

/// A name without what exporters add to it or change in it: `mixamorig1:Left_Arm` is `leftarm`.
pub(super) fn plain(name: &str) -> String {
    let name = without_namespace(name).to_lowercase();
    // Some converters drop the colon.
    let name = name
        .strip_prefix("mixamorig")
        .map_or(&*name, |rest| rest.trim_start_matches(|letter: char| letter.is_ascii_digit()));
    name.chars().filter(|letter| letter.is_alphanumeric()).collect()
}

const SIDES: [[&str; 3]; 2] = [["l", "left", "左"], ["r", "right", "右"]];

/// The words of a bone's name, without its namespace. `lefthand` has two.
pub(super) fn words(name: &str) -> Vec<String> {
    let apart = |word: String| {
        let mut sides = SIDES.iter().flat_map(|words| &words[1..]);
        match sides.find_map(|&side| Some((side, word.strip_prefix(side)?))) {
            Some((side, rest)) if !rest.is_empty() => vec![side.into(), rest.into()],
            _ => vec![word],
        }
    };
    lower_words(without_namespace(name)).flat_map(apart).collect()
}

/// 0 if a name says left, and 1 if it says right.
pub(super) fn side_of(name: &str) -> Option<usize> {
    words(name)
        .iter()
        .rev()
        .find_map(|word| SIDES.iter().position(|words| words.contains(&word.as_str())))
}

/// For each of the target's nodes, the source's node of that name.
pub(super) fn pair_bones(source: &Model, target: &Model) -> Vec<Option<usize>> {
    let from = source.unique_node_names();
    let to = target.unique_node_names();
    let exact: HashMap<&String, usize> = from.iter().zip(0..).collect();
    let alike: HashMap<String, usize> =
        from.iter().enumerate().rev().map(|(node, name)| (plain(name), node)).collect();
    to.iter().map(|name| exact.get(name).or_else(|| alike.get(&plain(name))).copied()).collect()
}
