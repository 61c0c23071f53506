//! Finding, adding and ordering a graph's nodes.

use gripwright_behavior::internal::{Graph, Machine, Node, Plays, Transition};

pub const USUAL_BLEND_S: f32 = 0.15;
const NEW_EVENT: &str = "new event";

pub fn has_inside(node: &Node) -> bool {
    matches!(node.plays, Plays::Machine(_) | Plays::Selector(_))
}

/// The nodes from `root` down to the named one.
pub fn trail<'a>(root: &'a Node, name: &str) -> Option<Vec<&'a Node>> {
    if root.name == name {
        return Some(vec![root]);
    }
    let below = root.children().iter().find_map(|child| trail(child, name))?;
    Some(std::iter::once(root).chain(below).collect())
}

fn stem(name: &str) -> &str {
    name.rsplit_once(' ')
        .filter(|(_, end)| end.parse::<u32>().is_ok())
        .map_or(name, |entry| entry.0)
}

/// `wanted`, or that with the first number that makes it new.
pub fn unused(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let stem = stem(wanted);
    let mut names = std::iter::once(wanted.into()).chain((2..).map(|n| format!("{stem} {n}")));
    names.find(|name: &String| !is_taken(name)).unwrap_or_default()
}

/// Adds a node inside `level`, renaming it and those below it as needed. Gives its name.
pub fn add(graph: &mut Graph, level: &str, node: Node) -> Option<String> {
    let mut added = Graph { root: node, ..Graph::default() };
    let names: Vec<String> = added.nodes().map(|node| node.name.clone()).collect();
    for name in names.iter().filter(|name| graph.node(name).is_some()) {
        let new = unused(name, |new| graph.node(new).or(added.node(new)).is_some());
        added.rename_node(name, &new);
    }
    let name = added.root.name.clone();
    graph.node_mut(level)?.children_mut()?.push(added.root);
    Some(name)
}

/// Moves a child of `level` to another place in their order.
pub fn reorder(level: &mut Node, name: &str, place: usize) {
    let Some(all) = level.children_mut() else { return };
    if let Some(index) = all.iter().position(|node| node.name == name) {
        let node = all.remove(index);
        all.insert(place.min(all.len()), node);
    }
}

/// Puts a root that is a single state into a machine, so that others can join it. Gives the machine's name.
pub fn make_room(graph: &mut Graph) -> String {
    let name = unused("root", |name| graph.node(name).is_some());
    let states = vec![Node { at: [0, 0], ..std::mem::take(&mut graph.root) }];
    let plays = Plays::Machine(Machine { states, ..Machine::default() });
    graph.root = Node { name: name.clone(), plays, ..Node::default() };
    name
}

/// Adds a transition to a machine, and gives its index.
pub fn connect(graph: &mut Graph, level: &str, from: Option<String>, to: String) -> Option<usize> {
    // With no cause it would be taken at once, over and over.
    let event = Some(unused(NEW_EVENT, |name| graph.events().contains(name)));
    let Plays::Machine(machine) = &mut graph.node_mut(level)?.plays else { return None };
    machine.transitions.push(Transition { from, to, event, when: vec![], blend_s: USUAL_BLEND_S });
    Some(machine.transitions.len() - 1)
}

/// Whether an event is still the one that a new transition came with.
pub fn is_stand_in(event: &str) -> bool {
    stem(event) == NEW_EVENT
}
