//! The parts of a graph in a few words.

use gripwright_behavior::internal::{Comparison, Condition, Graph, Plays, Transition};
use gripwright_library::Library;
use gripwright_runtime::Id;

pub const ANY_STATE: &str = "Any state";

pub fn shortened(text: &str, max: usize) -> String {
    let text = text.replace('\n', " ");
    if text.chars().count() <= max {
        return text;
    }
    text.chars().take(max - 1).chain(['…']).collect()
}

pub fn item_name(library: &Library, id: Id) -> String {
    library.item(id).map_or("missing".into(), |item| item.name().to_string())
}

pub fn plays(library: &Library, plays: &Plays) -> String {
    match plays {
        Plays::Nothing => "plays nothing".into(),
        Plays::Pose { id, .. } => format!("pose {}", item_name(library, *id)),
        Plays::Grip { id, .. } => format!("grip {}", item_name(library, *id)),
        Plays::Clip(clip) => format!("clip {}", clip.name),
        Plays::Selector(selector) => {
            format!("1 of {} by {}", selector.children.len(), selector.variable)
        }
        Plays::Machine(selector) if selector.states.len() == 1 => "machine of 1 state".into(),
        Plays::Machine(selector) => format!("machine of {} states", selector.states.len()),
    }
}

pub fn ends(transition: &Transition) -> String {
    format!("{} to {}", transition.from.as_deref().unwrap_or(ANY_STATE), transition.to)
}

/// What makes a transition apply.
pub fn cause(transition: &Transition) -> String {
    let parts = transition.event.iter().cloned().chain(transition.when.iter().map(condition));
    parts.reduce(|all, next| format!("{all}, {next}")).unwrap_or("at once".into())
}

pub fn sign(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Above => ">",
        Comparison::Below => "<",
    }
}

fn condition(Condition { variable, is, value, for_s }: &Condition) -> String {
    let held = if *for_s > 0.0 { format!(" for {for_s} s") } else { String::new() };
    format!("{variable} {} {value}{held}", sign(*is))
}

pub fn variable_names(graph: &Graph) -> Vec<String> {
    graph.variables.iter().map(|variable| variable.name.clone()).collect()
}
