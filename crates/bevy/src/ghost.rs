//! A second model that shows how a hand would hold its choice.

use bevy::{ecs::entity::EntityHashMap, prelude::*};

use crate::{
    players::Players,
    rigging::{Models, Rigging},
};

/// Shows how this [`Hand`](crate::Hand) entity would hold its [choice](crate::HandState::choice).
///
/// Put it on an entity with a second copy of the hand's model, and give that a see-through material.
/// The plugin poses it, places it, and sets its `Visibility`.
#[derive(Component, Reflect, Clone, Copy, Debug)]
#[reflect(Component, Clone, Debug)]
#[type_path = "gripwright_bevy"]
#[require(Transform, Visibility = Visibility::Hidden)]
pub struct Ghost(#[entities] pub Entity);

/// A ghost's bones, and the binding of the hand that they were matched with.
pub(crate) struct Matched {
    rigging: Rigging,
    binding: (Entity, u32),
}

pub(crate) fn draw(
    players: Res<Players>,
    mut models: Models,
    mut ghosts: Query<(Entity, &Ghost, &mut Visibility)>,
    mut matched: Local<EntityHashMap<Matched>>,
) {
    matched.retain(|&entity, copy| ghosts.contains(entity) && copy.rigging.is_whole(&models.tree));
    for (entity, &Ghost(hand), mut visibility) in &mut ghosts {
        let mut show = || {
            let (seat, hands) = players.bound().find(|(seat, _)| seat.entity == hand)?;
            let ghost = hands.ghost(seat.setup.side)?;
            let binding = (hand, seat.generation);
            if matched.get(&entity).is_none_or(|hand| hand.binding != binding) {
                let rigging = seat.rigging.as_ref()?.copy(&models, entity)?;
                rigging.prepare(&mut models, false);
                matched.insert(entity, Matched { rigging, binding });
            }
            let rigging = &matched.get(&entity)?.rigging;
            rigging.pose(&mut models.tree, ghost.bones());
            rigging.place(&mut models.tree, ghost.world_from_model());
            Some(Visibility::Inherited)
        };
        visibility.set_if_neq(show().unwrap_or(Visibility::Hidden));
    }
}
