//! A graph with its names resolved, so that a step looks nothing up.

use std::{collections::HashMap, sync::Arc};

use crate::graph::{self, Amount, Comparison, Graph, MAX_DEPTH, Plays, Variable};

#[derive(Debug, Default)]
pub(crate) struct Program {
    /// Each has a finite range that runs upwards, and starts within it.
    pub variables: Vec<Variable>,
    /// The root is the first, and a node's children follow one another.
    pub nodes: Vec<Node>,
    pub conditions: Vec<Condition>,
    pub events: Vec<Arc<str>>,
    /// The functions that nodes call.
    pub functions: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub name: String,
    pub parent: Option<usize>,
    pub children: std::ops::Range<usize>,
    pub kind: Kind,
    /// Indices among the program's functions, by [`Moment`].
    pub callbacks: [Option<usize>; 4],
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Moment {
    Enter,
    PreUpdate,
    Generate,
    Exit,
}

#[derive(Debug)]
pub(crate) enum Kind {
    /// It has no children, and its body knows what it plays.
    Leaf,
    Selector {
        variable: Option<usize>,
        once: bool,
        blend_s: f32,
    },
    Machine(Vec<Transition>),
}

#[derive(Debug)]
pub(crate) struct Transition {
    pub from: Option<usize>,
    pub to: usize,
    pub event: Option<Arc<str>>,
    pub conditions: std::ops::Range<usize>,
    pub blend_s: f32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Condition {
    pub variable: usize,
    is: Comparison,
    value: f32,
    pub for_s: f32,
}

impl Condition {
    pub fn holds(&self, values: &[f32]) -> bool {
        match self.is {
            Comparison::Above => values[self.variable] > self.value,
            Comparison::Below => values[self.variable] < self.value,
        }
    }
}

/// An [`Amount`], with its variable found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Fixed(f32),
    Variable(usize),
}

impl Number {
    pub fn get(self, values: &[f32]) -> f32 {
        match self {
            Self::Fixed(value) => value,
            Self::Variable(index) => values[index],
        }
    }
}

impl Program {
    /// Also gives what each node plays. Whatever refers to something missing is left out.
    pub fn new(graph: &Graph) -> (Self, Vec<&Plays>) {
        let mut program = Self {
            variables: graph.variables.iter().map(usable).collect(),
            events: graph.events().into_iter().map(Arc::from).collect(),
            ..Self::default()
        };
        let mut written = vec![(&graph.root, None, 1)];
        while let Some(&(node, parent, depth)) = written.get(program.nodes.len()) {
            let index = program.nodes.len();
            let first = written.len();
            let children = if depth < MAX_DEPTH { node.children() } else { &[] };
            written.extend(children.iter().map(|child| (child, Some(index), depth + 1)));
            let node = Node {
                name: node.name.clone(),
                parent,
                children: first..written.len(),
                kind: if children.is_empty() { Kind::Leaf } else { program.kind(node, first) },
                callbacks: node.callbacks.all().map(|name| Some(program.function(name?))),
            };
            program.nodes.push(node);
        }
        (program, written.into_iter().map(|(node, ..)| &node.plays).collect())
    }

    /// `first` is the index of the node's first child.
    fn kind(&mut self, node: &graph::Node, first: usize) -> Kind {
        match &node.plays {
            Plays::Selector(selector) => Kind::Selector {
                variable: self.variable(&selector.variable),
                once: selector.once,
                blend_s: selector.blend_s,
            },
            Plays::Machine(machine) => {
                let states = machine.states.iter().enumerate().rev();
                let states = states
                    .map(|(index, variable)| (variable.name.as_str(), first + index))
                    .collect();
                let all = machine.transitions.iter();
                Kind::Machine(
                    all.filter_map(|transition| self.transition(transition, &states)).collect(),
                )
            }
            _ => Kind::Leaf,
        }
    }

    fn transition(
        &mut self,
        written: &graph::Transition,
        states: &HashMap<&str, usize>,
    ) -> Option<Transition> {
        let from = match &written.from {
            Some(name) => Some(*states.get(name.as_str())?),
            None => None,
        };
        let to = *states.get(written.to.as_str())?;
        let conditions = written.when.iter().map(|condition| {
            let variable = self.variable(&condition.variable)?;
            let for_s = condition.for_s.max(0.0);
            Some(Condition { variable, is: condition.is, value: condition.value, for_s })
        });
        let conditions = conditions.collect::<Option<Vec<_>>>()?;
        let first = self.conditions.len();
        self.conditions.extend(conditions);
        Some(Transition {
            from,
            to,
            event: written.event.as_deref().and_then(|name| self.event(name)),
            conditions: first..self.conditions.len(),
            blend_s: written.blend_s,
        })
    }

    fn function(&mut self, name: &str) -> usize {
        self.functions.iter().position(|function| function == name).unwrap_or_else(|| {
            self.functions.push(name.into());
            self.functions.len() - 1
        })
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| variable.name == name)
    }

    pub fn node(&self, name: &str) -> Option<usize> {
        self.nodes.iter().position(|node| node.name == name)
    }

    pub fn event(&self, name: &str) -> Option<Arc<str>> {
        let index = self.events.binary_search_by(|event| (**event).cmp(name)).ok()?;
        Some(self.events[index].clone())
    }

    pub fn number(&self, amount: &Amount) -> Option<Number> {
        match amount {
            Amount::Number(value) => value.is_finite().then_some(Number::Fixed(*value)),
            Amount::Variable(name) => self.variable(name).map(Number::Variable),
        }
    }

    /// A node, its parent and so on to the root.
    pub fn chain(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }
}

fn usable(variable: &Variable) -> Variable {
    let finite = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-1e30, 1e30) };
    let [a, b] = variable.range.map(finite);
    let range = [a.min(b), a.max(b)];
    Variable {
        range,
        initial: finite(variable.initial).clamp(range[0], range[1]),
        ..variable.clone()
    }
}
