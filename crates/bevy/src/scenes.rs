//! What Bevy's spawned scenes say of a model's entities.

use bevy::{ecs::system::SystemParam, prelude::*, world_serialization::WorldInstance};

use crate::tree::{Node, lineage};

#[derive(SystemParam)]
pub(crate) struct Scenes<'w, 's> {
    instances: Query<'w, 's, &'static WorldInstance>,
    spawner: Option<Res<'w, WorldInstanceSpawner>>,
}

impl Scenes<'_, '_> {
    pub fn are_loading(&self, nodes: &[Node]) -> bool {
        let mut instances = self.instances.iter_many(nodes.iter().map(|node| node.entity));
        self.spawner
            .as_ref()
            .is_some_and(|all| instances.any(|instance| !all.instance_is_ready(**instance)))
    }

    /// The node that stands for the file's own space, in the nearest scene.
    pub fn file_root(&self, nodes: &[Node]) -> Option<usize> {
        let holders = (0..nodes.len()).filter(|&node| self.instances.contains(nodes[node].entity));
        let holder = holders.min_by_key(|&node| lineage(nodes, node).count())?;
        let instance = self.instances.get(nodes[holder].entity).ok()?;
        self.spawner.as_ref()?.iter_instance_entities(**instance).find_map(|entity| {
            nodes.iter().position(|node| node.entity == entity && node.parent == Some(holder))
        })
    }
}
