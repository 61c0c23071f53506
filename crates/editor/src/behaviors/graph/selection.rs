//! Which level of the graph is shown, and what is picked in it.

use std::fmt::Debug;

use gripwright_behavior::internal::{Graph, Node, Plays};

use crate::behaviors::graph::tree;

/// What is selected within the level that is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Pick {
    #[default]
    Nothing,
    Nodes(Vec<String>),
    AnyState,
    Transition(usize),
}

impl Pick {
    pub fn node(name: &str) -> Self {
        Self::Nodes(vec![name.into()])
    }

    pub fn nodes(&self) -> &[String] {
        if let Self::Nodes(names) = self { names } else { &[] }
    }
}

#[derive(Default)]
pub struct GraphSelection {
    /// The machine or selector whose inside is shown. With none, the root.
    inside: Option<String>,
    pub pick: Pick,
}

impl GraphSelection {
    /// The nodes from the root down to the one whose inside is shown.
    pub fn trail<'a>(&self, graph: &'a Graph) -> Vec<&'a Node> {
        let trail = self.inside.as_ref().and_then(|name| tree::trail(&graph.root, name));
        let trail = trail.filter(|trail| trail.iter().all(|node| tree::has_inside(node)));
        trail.unwrap_or_else(|| vec![&graph.root])
    }

    pub fn level<'a>(&self, graph: &'a Graph) -> &'a Node {
        self.trail(graph).pop().unwrap_or(&graph.root)
    }

    /// Whether something in the graph is what commands such as Delete are for.
    pub fn has_pick(&self) -> bool {
        self.pick != Pick::Nothing
    }

    pub fn enter(&mut self, name: &str) {
        *self = Self { inside: Some(name.into()), ..Self::default() };
    }

    /// Shows and selects a node, wherever it is.
    pub fn reveal(&mut self, graph: &Graph, name: &str) {
        let Some(trail) = tree::trail(&graph.root, name) else { return };
        let parent = trail[trail.len().saturating_sub(2)];
        if parent.name != self.level(graph).name {
            self.enter(&parent.name);
        }
        self.pick = Pick::node(name);
    }

    pub fn follow_rename(&mut self, old: &str, new: &str) {
        self.inside.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.into());
        self.pick = Pick::node(new);
    }

    /// What was picked can go with an undo.
    pub fn drop_stale_pick(&mut self, graph: &Graph) {
        let level = self.level(graph);
        let is_there = |name: &String| {
            *name == level.name || level.children().iter().any(|node| node.name == *name)
        };
        let is_sound = match (&self.pick, &level.plays) {
            (Pick::Nodes(names), _) => !names.is_empty() && names.iter().all(is_there),
            (Pick::Transition(index), Plays::Machine(machine)) => {
                *index < machine.transitions.len()
            }
            (Pick::AnyState, Plays::Machine(_)) => true,
            _ => false,
        };
        if !is_sound {
            self.pick = Pick::Nothing;
        }
    }
}
