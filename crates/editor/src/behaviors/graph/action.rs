//! What can be done to the shown graph.

use egui::{Pos2, Vec2};
use gripwright_behavior::internal::{Node, Transition, Variable};

use crate::behaviors::graph::{kinds::Kind, selection::Pick};

pub enum GraphAction {
    Pick(Pick),
    /// Shows the inside of a machine or a selector.
    Enter(String),
    /// Shows and picks a node, wherever it is.
    Reveal(String),
    /// Keeps the whole level in sight.
    Frame,
    /// Without `at`, it goes where there is room. It is picked.
    AddState {
        kind: Kind,
        at: Option<Pos2>,
    },
    /// Replaces the node of that name.
    SetState(Box<Node>),
    RenameState {
        old: String,
        new: String,
    },
    /// Moves a child to another place among its siblings.
    Reorder {
        parent: String,
        child: String,
        index: usize,
    },
    MovePicked(Vec2),
    DuplicatePicked,
    DeletePicked,
    /// From a state or any state, to a state or else to the one that is picked.
    Connect {
        from: Option<String>,
        to: Option<String>,
    },
    SetTransition(usize, Box<Transition>),
    /// The first stays picked.
    SwapTransitions(usize, usize),
    AddVariable(Variable),
    SetVariable(usize, Variable),
    RenameVariable {
        old: String,
        new: String,
    },
    RemoveVariable(String),
}
