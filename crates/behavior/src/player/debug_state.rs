//! A playing behaviour as the editor shows it.
#![allow(missing_docs)]

use super::Player;
use crate::ScriptError;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DebugState {
    pub variables: Vec<(String, f32)>,
    /// Those that are active, from the root down, and then those that are fading out.
    pub nodes: Vec<DebugNode>,
    pub blends: Vec<Blend>,
    /// Those of the last step.
    pub events: Vec<String>,
    /// The last line that the script printed.
    pub printed: Option<String>,
    pub error: Option<ScriptError>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct DebugNode {
    pub name: String,
    pub is_active: bool,
    /// Its share of the whole pose.
    pub weight: f32,
}

/// A change between two children of one machine or selector.
#[derive(Clone, Debug, PartialEq)]
pub struct Blend {
    pub from: String,
    pub to: String,
    /// From 0 to 1.
    pub progress: f32,
}

impl DebugState {
    pub fn variable(&self, name: &str) -> Option<f32> {
        self.variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1)
    }

    pub fn node(&self, name: &str) -> Option<&DebugNode> {
        self.nodes.iter().find(|node| node.name == name)
    }
}

pub fn watch(player: &Player) -> DebugState {
    let program = &player.blackboard.program;
    let entries = &player.mix.entries;
    let name = |node: usize| program.nodes[node].name.clone();
    let mut shown = player.blackboard.path.to_vec();
    for node in entries.iter().flat_map(|entry| program.chain(entry.leaf)) {
        if !shown.contains(&node) {
            shown.push(node);
        }
    }
    let nodes = shown.into_iter().map(|node| DebugNode {
        name: name(node),
        is_active: player.blackboard.path.contains(&node),
        weight: player.weight_of(node),
    });
    let blends = entries.iter().skip(1).map(|entry| entry.fade).map(|fade| Blend {
        from: name(fade.from),
        to: name(fade.to),
        progress: fade.weight(),
    });
    DebugState {
        variables: player.variables().map(|(name, value)| (name.into(), value)).collect(),
        nodes: nodes.collect(),
        blends: blends.collect(),
        events: player.events().map(String::from).collect(),
        printed: player.blackboard.printed.clone(),
        error: player.error.clone(),
    }
}
