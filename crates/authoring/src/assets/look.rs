//! The look-at that is proposed for a character, and what can be wrong with one.

use glam::{Mat4, Vec3};
use gripwright_behavior::internal::{AimBone, AimTarget, Glance, Look, Mark};
use gripwright_library::{Character, Library};
use gripwright_model::{lower_words, without_namespace};

use crate::CharacterModel;

/// What keeps a look from working as it reads, in words. `model` is its character's, and the
/// pointing finger has none.
pub fn look_diagnostics(
    library: &Library,
    look: &Look,
    model: Option<&CharacterModel>,
) -> Vec<String> {
    let mut found = Vec::new();
    if model.is_none() && look.bones.len() != 1 {
        found.push("it takes the settings of exactly one bone".into());
    }
    for (index, AimBone { bone, only, .. }) in look.bones.iter().enumerate() {
        if model.is_some_and(|model| !model.bones.contains(bone)) {
            found.push(format!("it aims the bone {bone:?}, which the model lacks"));
        } else if look.bones[..index].iter().any(|other| other.bone == *bone) {
            found.push(format!("it aims the bone {bone:?} twice"));
        }
        let is_lacking = |name: &&String| look.targets.iter().all(|target| target.name != **name);
        if let Some(name) = only.as_ref().filter(is_lacking) {
            found.push(format!("the bone {bone:?} follows {name:?}, which is not a target"));
        }
    }
    for AimTarget { name, at, .. } in &look.targets {
        let gone = match *at {
            Mark::Prop(id) if library.prop(id).is_none() => "prop",
            Mark::Character(id) if library.character(id).is_none() => "character",
            _ => continue,
        };
        found.push(format!("the target {name:?} is a {gone} that the library no longer holds"));
    }
    found
}

impl CharacterModel {
    /// The head and the chest, where it has them, following the player.
    pub fn proposed_look(&self, character: &Character) -> Look {
        let head = self.head(character);
        let chest = head.and_then(|head| self.chest(head)).map(|chest| AimBone {
            weight: 0.35,
            pitch_deg: [-30.0, 30.0],
            ..self.facing_ahead(character, chest)
        });
        Look {
            bones: chest
                .into_iter()
                .chain(head.map(|bone| self.facing_ahead(character, bone)))
                .collect(),
            targets: vec![AimTarget::new("player", Mark::Player)],
            // Far enough for a giant to notice a camera that shows all of it.
            within_m: Some((2.8 * self.height() * character.scale).ceil().clamp(5.0, 1000.0)),
            glance: Glance { on_grab: true, ..Glance::default() },
            ..Look::default()
        }
    }

    /// A look that was made for an `earlier` model, with this one's head, chest and axes.
    pub(crate) fn refit_look(
        &self,
        character: &Character,
        mut look: Look,
        earlier: (&Self, &Character),
    ) -> Look {
        let trunk = |(model, character): (&Self, &Character)| {
            let head = model.head(character);
            [head, head.and_then(|head| model.chest(head))]
        };
        let parts = trunk(earlier).into_iter().zip(trunk((self, character)));
        for bone in &mut look.bones {
            let named = |model: &Self| model.bones.iter().position(|name| *name == bone.bone);
            let Some(old) = named(earlier.0) else { continue };
            let part = parts.clone().find(|part| part.0 == Some(old)).and_then(|part| part.1);
            let Some(new) = part.or(named(self)) else { continue };
            let was = earlier.0.aim_bone(earlier.1, old);
            let found = self.aim_bone(character, new);
            if was != found {
                bone.bone = found.bone;
                bone.aim = found.aim;
                bone.up = found.up;
            }
        }
        look
    }

    /// A bone with axes from the bind pose. One of a limb aims along itself, and any other ahead.
    pub fn aim_bone(&self, character: &Character, node: usize) -> AimBone {
        let places = self.places(character);
        let at = |node: usize| places[node].w_axis.truncate();
        let is_aside =
            (at(node).x - at(self.trunk_of(node)).x).abs() > 0.04 * self.height() * character.scale;
        let head = self.head(character);
        let is_limb = is_aside && self.model.ancestors(node).all(|up| Some(up) != head);
        // Towards the middle finger and not the thumb. The last bone keeps its parent's direction.
        let below =
            (node..places.len()).filter(|&other| self.model.ancestors(other).any(|up| up == node));
        let reach = |bone: &usize| at(*bone).distance(at(node));
        let way = below.max_by(|a, b| reach(a).total_cmp(&reach(b))).into_iter();
        let way = way.flat_map(|end| [end].into_iter().chain(self.model.ancestors(end)));
        let onward = way
            .take_while(|&step| step != node)
            .filter_map(|step| (at(step) - at(node)).try_normalize());
        let arrival =
            || self.model.ancestors(node).find_map(|up| (at(node) - at(up)).try_normalize());
        match onward.last().or_else(arrival).filter(|_| is_limb) {
            Some(along) => {
                let up = if along.y.abs() > 0.8 { Vec3::Z } else { Vec3::Y };
                self.with_axes(node, places[node], [along, up.reject_from(along)])
            }
            None => self.facing_ahead(character, node),
        }
    }

    fn facing_ahead(&self, character: &Character, node: usize) -> AimBone {
        self.with_axes(node, self.places(character)[node], [Vec3::Z, Vec3::Y])
    }

    /// `axes` are the aim and the up in model space.
    fn with_axes(&self, node: usize, model_from_bone: Mat4, axes: [Vec3; 2]) -> AimBone {
        let plain = AimBone { bone: self.bones[node].clone(), ..AimBone::default() };
        let local_axes =
            axes.map(|axis| model_from_bone.inverse().transform_vector3(axis).try_normalize());
        let [Some(aim), Some(up)] = local_axes else { return plain };
        let tidy = |axis: Vec3| ((axis * 1e4).round() / 1e4 + 0.0).into();
        AimBone { aim: tidy(aim), up: tidy(up), ..plain }
    }

    fn places(&self, character: &Character) -> Vec<Mat4> {
        self.model.world_from_nodes(character.model_from_file(), &self.model.node_transforms())
    }

    fn children(&self, node: usize) -> impl Iterator<Item = usize> {
        (node..self.bones.len()).filter(move |&child| self.model.nodes[child].parent == Some(node))
    }

    fn trunk_of(&self, node: usize) -> usize {
        self.model.ancestors(node).last().unwrap_or(node)
    }

    /// Whether a word of its name begins so, apart from any namespace.
    fn is_called(&self, node: usize, starts: &[&str]) -> bool {
        let mut words = lower_words(without_namespace(&self.bones[node]));
        words.any(|word| starts.iter().any(|start| word.starts_with(start)))
    }

    /// The first bone that is called a head, else the last of the neck, else the highest. It must move
    /// something that is drawn.
    fn head(&self, character: &Character) -> Option<usize> {
        let skins = &self.model.skins;
        let carries = self.model.carrying_nodes();
        let is_bone = |node: &usize| skins.iter().any(|skin| skin.bones.contains(node));
        let all = (0..self.bones.len()).filter(|&node| carries[node]);
        let bones = || all.clone().filter(|node| skins.is_empty() || is_bone(node));
        let is_head = |&node: &usize| self.is_called(node, &["head", "頭"]);
        let places = self.places(character);
        let height = |node: &usize| places[*node].w_axis.y - 2.0 * places[*node].w_axis.x.abs();
        (bones().find(is_head))
            .or_else(|| bones().rfind(|&node| self.is_called(node, &["neck", "首"])))
            .or_else(|| all.clone().filter(is_bone).max_by(|a, b| height(a).total_cmp(&height(b))))
    }

    /// The nearest bone below the head that is named as part of the trunk, or else the one that the
    /// arms branch from.
    fn chest(&self, head: usize) -> Option<usize> {
        let is_branching = |&node: &usize| self.children(node).count() >= 3;
        let is_trunk = |&node: &usize| {
            self.is_called(node, &["chest", "upperchest", "spine", "torso", "上半身"])
        };
        self.model
            .ancestors(head)
            .find(is_trunk)
            .or_else(|| self.model.ancestors(head).find(is_branching))
    }
}
