//! Walking a graph, and changes that keep its references whole.

use std::collections::BTreeSet;

use gripwright_runtime::Id;

use super::{Amount, Graph, Node, Plays};

impl Node {
    /// A machine's states, or a selector's children.
    pub fn children(&self) -> &[Self] {
        match &self.plays {
            Plays::Machine(machine) => &machine.states,
            Plays::Selector(selector) => &selector.children,
            _ => &[],
        }
    }

    pub fn children_mut(&mut self) -> Option<&mut Vec<Self>> {
        match &mut self.plays {
            Plays::Machine(machine) => Some(&mut machine.states),
            Plays::Selector(selector) => Some(&mut selector.children),
            _ => None,
        }
    }

    /// The variables that it reads, without those that its children do.
    pub(super) fn variables(&self) -> Vec<&str> {
        match &self.plays {
            Plays::Nothing | Plays::Pose { .. } => Vec::new(),
            Plays::Grip { layers, .. } => layers.values().filter_map(Amount::variable).collect(),
            Plays::Clip(clip) => clip.speed.variable().into_iter().collect(),
            Plays::Selector(selector) => vec![&selector.variable],
            Plays::Machine(machine) => {
                let conditions = machine.transitions.iter().flat_map(|transition| &transition.when);
                conditions.map(|condition| condition.variable.as_str()).collect()
            }
        }
    }

    fn amounts_mut(&mut self) -> Vec<&mut Amount> {
        match &mut self.plays {
            Plays::Grip { layers, .. } => layers.values_mut().collect(),
            Plays::Clip(clip) => vec![&mut clip.speed],
            _ => Vec::new(),
        }
    }
}

impl Amount {
    fn variable(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Variable(name) => Some(name),
        }
    }
}

impl Graph {
    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut waiting = vec![&self.root];
        std::iter::from_fn(move || {
            waiting.pop().inspect(|node| waiting.extend(node.children().iter().rev()))
        })
    }

    pub fn node(&self, name: &str) -> Option<&Node> {
        self.nodes().find(|node| node.name == name)
    }

    pub fn node_mut(&mut self, name: &str) -> Option<&mut Node> {
        let mut waiting = vec![&mut self.root];
        while let Some(node) = waiting.pop() {
            if node.name == name {
                return Some(node);
            }
            waiting.extend(node.children_mut().into_iter().flatten().rev());
        }
        None
    }

    /// Changes every node, each before its children.
    pub fn change_nodes(&mut self, mut change: impl FnMut(&mut Node)) {
        let mut waiting = vec![&mut self.root];
        while let Some(node) = waiting.pop() {
            change(node);
            waiting.extend(node.children_mut().into_iter().flatten());
        }
    }

    /// The events that its transitions wait for and its clips fire.
    pub fn events(&self) -> BTreeSet<&str> {
        let named = self.nodes().flat_map(|node| match &node.plays {
            Plays::Clip(clip) => vec![&clip.end_event],
            Plays::Machine(machine) => {
                machine.transitions.iter().map(|transition| &transition.event).collect()
            }
            _ => Vec::new(),
        });
        named.filter_map(Option::as_deref).collect()
    }

    /// Says whether there is such a node, and the new name is neither empty nor taken.
    pub fn rename_node(&mut self, old: &str, new: &str) -> bool {
        if new.is_empty() || self.node(old).is_none() || self.node(new).is_some() {
            return false;
        }
        self.change_nodes(|node| {
            replace(&mut node.name, old, new);
            if let Plays::Machine(machine) = &mut node.plays {
                let ends = machine.transitions.iter_mut();
                ends.flat_map(|transition| transition.from.iter_mut().chain([&mut transition.to]))
                    .for_each(|name| replace(name, old, new));
            }
        });
        true
    }

    /// Says whether there is such a variable, and the new name is neither empty nor taken.
    pub fn rename_variable(&mut self, old: &str, new: &str) -> bool {
        let has = |name: &str| self.variables.iter().any(|variable| variable.name == name);
        if new.is_empty() || !has(old) || has(new) {
            return false;
        }
        for variable in &mut self.variables {
            replace(&mut variable.name, old, new);
        }
        self.change_nodes(|node| {
            for amount in
                node.amounts_mut().into_iter().filter(|amount| amount.variable() == Some(old))
            {
                *amount = Amount::Variable(new.into());
            }
            match &mut node.plays {
                Plays::Selector(selector) => replace(&mut selector.variable, old, new),
                Plays::Machine(machine) => {
                    let conditions =
                        machine.transitions.iter_mut().flat_map(|transition| &mut transition.when);
                    conditions.for_each(|condition| replace(&mut condition.variable, old, new));
                }
                _ => {}
            }
        });
        true
    }

    /// Makes the nodes that drive a layer of a grip follow its new name.
    pub fn rename_layer(&mut self, grip: Id, old: &str, new: &str) {
        self.change_nodes(|node| {
            if let Plays::Grip { id, layers } = &mut node.plays
                && *id == grip
                && let Some(amount) = layers.remove(old)
            {
                layers.insert(new.into(), amount);
            }
        });
    }

    /// Removes a node other than the root, with its children and its transitions.
    pub fn remove_node(&mut self, name: &str) {
        self.change_nodes(|node| {
            if let Some(all) = node.children_mut() {
                all.retain(|variable| variable.name != name);
            }
            if let Plays::Machine(machine) = &mut node.plays {
                machine.transitions.retain(|transition| {
                    transition.to != name && transition.from.as_deref() != Some(name)
                });
            }
        });
    }

    /// Removes a variable and its conditions. A transition that waited for nothing else goes too, as
    /// it would apply at once. A speed or a layer keeps the variable's first value, and a selector is
    /// left with no variable.
    pub fn remove_variable(&mut self, name: &str) {
        let Some(index) = self.variables.iter().position(|variable| variable.name == name) else {
            return;
        };
        let initial = self.variables.remove(index).initial;
        self.change_nodes(|node| {
            for amount in
                node.amounts_mut().into_iter().filter(|amount| amount.variable() == Some(name))
            {
                *amount = Amount::Number(initial);
            }
            match &mut node.plays {
                Plays::Selector(selector) => replace(&mut selector.variable, name, ""),
                Plays::Machine(machine) => machine.transitions.retain_mut(|transition| {
                    let was_empty = transition.when.is_empty();
                    transition.when.retain(|condition| condition.variable != name);
                    was_empty || !transition.when.is_empty() || transition.event.is_some()
                }),
                _ => {}
            }
        });
    }
}

fn replace(name: &mut String, old: &str, new: &str) {
    if name == old {
        new.clone_into(name);
    }
}
