//! A character on the stage.

use std::sync::Arc;

use glam::{Mat4, Quat};
use gripwright_authoring::{CompiledBehaviors, CompiledCharacter};
use gripwright_behavior::{
    BonePose, Input, LookAt, Player,
    internal::{look_at, on_same_character},
};
use gripwright_model::{Posed, Trs};
use gripwright_runtime::{Id, internal::Rigid};

#[derive(Clone)]
pub(crate) struct CharacterInstance {
    pub role: CompiledCharacter,
    pub player: Player,
    pub look: Option<LookAt>,
    /// Where it started, in the world.
    home: Rigid,
}

impl CharacterInstance {
    /// It goes on from where an `earlier` one was, unless its author has moved it or given it another
    /// behaviour.
    pub fn new(
        role: &CompiledCharacter,
        behaviors: &CompiledBehaviors,
        world_from_stage: Rigid,
        earlier: Option<Self>,
    ) -> Self {
        let home = world_from_stage * role.record.world_from_model();
        let behavior = behaviors.behavior(role.record.behavior);
        let same = earlier.as_ref().filter(|earlier| {
            Arc::ptr_eq(&earlier.role.record, &role.record)
                && Arc::ptr_eq(&earlier.role.model, &role.model)
        });
        let mut player = match same {
            Some(own) => on_same_character(behavior, &own.player),
            None => Player::on_character(behavior, &role.character),
        };
        let earlier =
            earlier.filter(|earlier| earlier.role.record.behavior == role.record.behavior);
        let has_stayed = earlier.as_ref().is_some_and(|earlier| earlier.home == home);
        let mut look = role.record.look.clone().map(|look| look_at(look, &role.character));
        if let Some(mut earlier) = earlier {
            if let Some((before, newer)) = earlier.look.as_mut().zip(look.as_mut()) {
                before.reload(newer.clone());
                look = earlier.look;
            }
            earlier.player.reload(player);
            player = earlier.player;
        }
        if !has_stayed {
            player.set_world_from_model(home.transform());
        }
        // So that it is never seen as its file has it.
        if player.active().next().is_none() {
            player.step(0.0, &Input::default());
        }
        look.iter_mut()
            .for_each(|look| look.update(0.0, player.world_from_model(), player.bones()));
        Self { role: role.clone(), player, look, home }
    }

    pub fn id(&self) -> Id {
        self.role.record.id
    }

    pub fn world_from_model(&self) -> Rigid {
        Rigid::checked(self.player.world_from_model()).unwrap_or(self.home)
    }

    pub fn posed(&self) -> Posed {
        let bones = self.look.as_ref().map_or(self.player.bones(), LookAt::bones);
        let locals = bones.iter().map(|&BonePose { translation, rotation, scale }| Trs {
            translation: translation.into(),
            rotation: Quat::from_array(rotation),
            scale: scale.into(),
        });
        let model_from_file = Mat4::from_cols_array(&self.role.character.model_from_file());
        let (model, locals) = (self.role.model.model.clone(), locals.collect::<Vec<_>>());
        let world_from_file = self.world_from_model().matrix() * model_from_file;
        Posed { world_from_node: model.world_from_nodes(world_from_file, &locals), model }
    }
}
