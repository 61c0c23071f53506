//! Behaviours as the library keeps them.

use std::sync::Arc;

use gripwright_behavior::{
    PlaysOn,
    internal::{Graph, Plays},
};
use gripwright_runtime::Id;
use serde::{Deserialize, Serialize};

use crate::{EditError, Library, ModelRef, edit::checked_name, format::fields, names::unused};

/// What it refers to may be missing: that is reported, and the behaviour is kept as it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Behavior {
    #[serde(with = "fields::id")]
    pub id: Id,
    #[serde(deserialize_with = "fields::name")]
    pub name: String,
    #[serde(default, skip_serializing_if = "fields::is_default")]
    pub plays_on: PlaysOn,
    /// The Lua file that holds its callbacks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub script: Option<ModelRef>,
    pub graph: Graph,
}

impl Behavior {
    /// A behaviour that gets its id when it is added to a library.
    pub fn new(name: &str, graph: Graph) -> Self {
        Self { id: Id(0), name: name.into(), plays_on: PlaysOn::Nothing, script: None, graph }
    }

    /// The poses and grips that it plays, or plays on.
    pub fn items(&self) -> impl Iterator<Item = Id> {
        let held = if let PlaysOn::Grip(id) = self.plays_on { Some(id) } else { None };
        held.into_iter().chain(self.graph.nodes().filter_map(|node| match node.plays {
            Plays::Pose { id, .. } | Plays::Grip { id, .. } => Some(id),
            _ => None,
        }))
    }

    /// Refuses a graph that a library could not be saved with.
    pub(crate) fn check(&self) -> Result<(), EditError> {
        checked_name(&self.name)?;
        // In lists as deep as the file has it, since JSON is read only to a certain depth.
        let text = serde_json::to_string(&[[[&self.graph]]]).unwrap_or_default();
        serde_json::from_str::<[[[Graph; 1]; 1]; 1]>(&text).map(drop).or(Err(EditError::BadGraph))
    }
}

impl Library {
    pub fn behavior(&self, id: Id) -> Option<&Behavior> {
        self.behaviors.iter().map(Arc::as_ref).find(|behavior| behavior.id == id)
    }

    pub fn behavior_named(&self, name: &str) -> Option<&Behavior> {
        self.behaviors.iter().map(Arc::as_ref).find(|behavior| behavior.name == name)
    }

    /// Every script that the library refers to.
    pub fn scripts(&self) -> impl Iterator<Item = &ModelRef> {
        self.behaviors.iter().filter_map(|behavior| behavior.script.as_ref())
    }

    /// A graph names the layers that it drives.
    pub(crate) fn follow_layer_name(&mut self, grip: Id, old: &str, new: &str) {
        let concerned =
            |behavior: &&mut Arc<Behavior>| old != new && behavior.items().any(|id| id == grip);
        for behavior in self.behaviors.iter_mut().filter(concerned) {
            Arc::make_mut(behavior).graph.rename_layer(grip, old, new);
        }
    }

    pub(crate) fn add_behavior(&mut self, behavior: Behavior) -> Result<Id, EditError> {
        behavior.check()?;
        let name = unused(&behavior.name, |name| self.behavior_named(name).is_some());
        let id = self.fresh_id();
        self.behaviors.push(Arc::new(Behavior { id, name, ..behavior }));
        Ok(id)
    }

    pub(crate) fn set_behavior(&mut self, behavior: Behavior) -> Result<(), EditError> {
        behavior.check()?;
        if self.behavior_named(&behavior.name).is_some_and(|other| other.id != behavior.id) {
            return Err(EditError::NameTaken(behavior.name));
        }
        let known = self.behaviors.iter_mut().find(|other| other.id == behavior.id);
        let known = known.ok_or(EditError::Missing(behavior.id))?;
        *known = Arc::new(behavior);
        Ok(())
    }
}
