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
    pub compiled_character: CompiledCharacter,
    pub player: Player,
    pub look: Option<LookAt>,
    /// Where it started, in the world.
    home: Rigid,
}

impl CharacterInstance {
    /// It goes on from where an `earlier` one was, unless its author has moved it or given it another
    /// behaviour.
    pub fn new(
        compiled_character: &CompiledCharacter,
        behaviors: &CompiledBehaviors,
        world_from_stage: Rigid,
        earlier: Option<Self>,
    ) -> Self {
        let home = world_from_stage * compiled_character.record.world_from_model();
        let behavior = behaviors.behavior(compiled_character.record.behavior);
        let same = earlier.as_ref().filter(|earlier| {
            Arc::ptr_eq(&earlier.compiled_character.record, &compiled_character.record)
                && Arc::ptr_eq(&earlier.compiled_character.model, &compiled_character.model)
        });
        let mut player = match same {
            Some(known_instance) => on_same_character(behavior, &known_instance.player),
            None => Player::on_character(behavior, &compiled_character.character),
        };
        let earlier = earlier.filter(|earlier| {
            earlier.compiled_character.record.behavior == compiled_character.record.behavior
        });
        let has_stayed = earlier.as_ref().is_some_and(|earlier| earlier.home == home);
        let mut look = compiled_character
            .record
            .look
            .clone()
            .map(|look| look_at(look, &compiled_character.character));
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
        if let Some(look) = &mut look {
            look.update(0.0, player.world_from_model(), player.bones());
        }
        Self { compiled_character: compiled_character.clone(), player, look, home }
    }

    pub fn id(&self) -> Id {
        self.compiled_character.record.id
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
        let model_from_file =
            Mat4::from_cols_array(&self.compiled_character.character.model_from_file());
        let model = self.compiled_character.model.model.clone();
        let locals = locals.collect::<Vec<_>>();
        let world_from_file = self.world_from_model().matrix() * model_from_file;
        Posed { world_from_node: model.world_from_nodes(world_from_file, &locals), model }
    }
}
