//! Keeps a runtime prop for each `Grabbable`, and moves its entities.

use std::collections::HashMap;

use bevy::{
    ecs::entity::EntityHashMap, math::Affine3A, prelude::*, world_serialization::WorldInstanceReady,
};
use gripwright_runtime::{Id, Pack, Prop};

use crate::{
    GrabShape, Grabbable, NameOrId, Physical,
    hand::set_named,
    pack::Playing,
    prop_model::PropModel,
    scenes::Scenes,
    tree::{Tree, affine_of, transform_of},
};

/// Set in the key of a prop that has none of its own.
const OWN_BITS: u64 = 1 << 63;

#[derive(Resource, Default)]
pub(crate) struct Props {
    pub all: Vec<Prop>,
    copies: EntityHashMap<Copied>,
    /// The entities that have keys of their own.
    keyed: HashMap<u64, Entity>,
}

/// What is known of one `Grabbable`.
struct Copied {
    asked: NameOrId,
    /// What that was last found to be.
    id: Option<Id>,
    already_resized: bool,
    /// Its index in `all`, if the pack has it.
    index: Option<usize>,
    /// `None` when its entities must be looked at again.
    model: Option<PropModel>,
    /// Where the game had it in this frame.
    world_from_prop: [f32; 16],
}

impl Props {
    pub fn entity_of(&self, key: u64) -> Entity {
        self.keyed
            .get(&key)
            .copied()
            .or(Entity::try_from_bits(key & !OWN_BITS))
            .unwrap_or(Entity::PLACEHOLDER)
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut Prop> {
        let index = self.index(entity)?;
        Some(&mut self.all[index])
    }

    pub fn entity_from_prop(&self, entity: Entity) -> Option<Affine3A> {
        Some(self.copies.get(&entity)?.model.as_ref()?.entity_from_prop)
    }

    fn index(&self, entity: Entity) -> Option<usize> {
        self.copies.get(&entity)?.index
    }

    pub fn get(&self, entity: Entity) -> Option<&Prop> {
        Some(&self.all[self.index(entity)?])
    }

    pub fn is_fixed(&self, entity: Entity) -> bool {
        self.get(entity).is_some_and(Prop::is_fixed)
    }

    fn remove(&mut self, entity: Entity) {
        let Some(index) = self.copies.remove(&entity).and_then(|copied| copied.index) else {
            return;
        };
        self.all.swap_remove(index);
        let moved = self.all.get(index).map(|moved| self.entity_of(moved.key()));
        if let Some(copied) = moved.and_then(|moved| self.copies.get_mut(&moved)) {
            copied.index = Some(index);
        }
    }

    /// Looks an entity's prop up. If that is still the same one, its parts stay where they are.
    fn look_up(&mut self, entity: Entity, grabbable: &Grabbable, pack: &Pack, tree: &Tree) {
        let asked = &grabbable.prop;
        let key = grabbable.key.unwrap_or(entity.to_bits() | OWN_BITS);
        self.keyed.extend(grabbable.key.map(|key| (key, entity)));
        let known =
            self.copies.get(&entity).filter(|copy| copy.asked == *asked).and_then(|copy| copy.id);
        let found = known.and_then(|id| Prop::by_id(pack, id, key)).or_else(|| match asked {
            NameOrId::Name(name) if name.is_empty() => Some(Prop::unlisted(pack, key)),
            NameOrId::Name(name) => Prop::new(pack, name, key),
            NameOrId::Id(id) => Prop::by_id(pack, Id(*id), key),
        });
        if found.is_none() {
            warn!("{} cannot be grabbed: the pack has no prop {asked}", tree.label(entity));
        }
        let id = found.as_ref().map(Prop::id);
        let mut index = self.index(entity);
        if self.get(entity).map(|prop| (prop.id(), prop.key())) != id.map(|id| (id, key)) {
            self.remove(entity);
            index = found.is_some().then_some(self.all.len());
            self.all.extend(found);
        }
        let copied = Copied {
            asked: asked.clone(),
            id: id.or(known),
            already_resized: false,
            index,
            model: None,
            world_from_prop: [0.0; 16],
        };
        self.copies.insert(entity, copied);
    }
}

/// A scene has been spawned, which may be the model of a prop above it.
pub(crate) fn notice_model(
    ready: On<WorldInstanceReady>,
    parents: Query<&ChildOf>,
    mut props: ResMut<Props>,
) {
    for entity in parents.iter_ancestors(ready.entity).chain([ready.entity]) {
        if let Some(copied) = props.copies.get_mut(&entity) {
            copied.model = None;
        }
    }
}

/// Follows the props that come, go and change, and tells the runtime where each one is.
pub(crate) fn gather(
    mut props: ResMut<Props>,
    mut entities: Query<(Entity, &mut Grabbable, Option<Ref<Children>>)>,
    physics: Query<(Has<Physical>, Option<Ref<GrabShape>>)>,
    mut tree: Tree,
    scenes: Scenes,
    pack: Res<Playing>,
) {
    let gone: Vec<_> =
        props.copies.keys().copied().filter(|&key| !entities.contains(key)).collect();
    gone.iter().for_each(|&entity| props.remove(entity));
    props.keyed.retain(|_, entity| !gone.contains(entity));

    for (entity, mut grabbable, children) in &mut entities {
        let is_known = props.copies.get(&entity).is_some_and(|copy| copy.asked == grabbable.prop);
        let is_new = !is_known || pack.is_changed();
        if is_new {
            props.look_up(entity, &grabbable, &pack, &tree);
        }
        let Props { all, copies, .. } = &mut *props;
        let Some(copied) = copies.get_mut(&entity) else { continue };
        let Some(prop) = copied.index.map(|index| &mut all[index]) else { continue };
        let already_resized = grabbable.already_resized;
        if std::mem::replace(&mut copied.already_resized, already_resized) != already_resized
            || children.is_some_and(|children| children.is_changed())
        {
            copied.model = None;
        }
        let model = copied.model.get_or_insert_with(|| {
            // The kept prop only changes over to a new pack when hands next play.
            let newest = Prop::by_id(&pack, prop.id(), prop.key());
            let newest = newest.as_ref().unwrap_or(prop);
            PropModel::read(&mut tree, &scenes, entity, newest, already_resized)
        });

        let world_from_prop = tree.within(None, entity) * model.entity_from_prop;
        prop.set_world_from_prop(Mat4::from(world_from_prop).to_cols_array());
        copied.world_from_prop = prop.world_from_prop();
        let (is_physical, shape) = physics.get(entity).unwrap_or_default();
        prop.set_physical(is_physical);
        match shape {
            Some(shape) if is_new || shape.is_changed() => prop.set_shape(GrabShape::clone(&shape)),
            Some(_) => {}
            None => prop.clear_shape(),
        }
        if let Some(fixed) = grabbable.fixed {
            prop.set_fixed(fixed);
        }
        for (node, value) in grabbable.bypass_change_detection().moves.drain(..) {
            if !prop.set_part(&node, value) {
                warn!("{} has no moving part {node:?}", tree.label(entity));
            }
        }
    }
}

/// Moves the props that hands have carried, and every prop's parts.
pub(crate) fn draw(props: Res<Props>, mut entities: Query<&mut Grabbable>, mut tree: Tree) {
    let mut carried = Vec::new();
    for prop in &props.all {
        let entity = props.entity_of(prop.key());
        let Some(copied) = props.copies.get(&entity) else { continue };
        let Some(model) = &copied.model else { continue };
        if prop.world_from_prop() != copied.world_from_prop && !prop.is_physical() {
            let place = affine_of(prop.world_from_prop()) * model.entity_from_prop.inverse();
            carried.push((tree.depth(entity), entity, place));
        }
        model.move_parts(&mut tree, prop);
        if let Ok(mut grabbable) = entities.get_mut(entity) {
            let told = grabbable.parts.iter().map(|(node, value)| (node.as_str(), *value));
            if !told.eq(prop.parts().map(|part| (part.node, part.value))) {
                grabbable.parts.clear();
                prop.parts()
                    .for_each(|part| set_named(&mut grabbable.parts, part.node, part.value));
            }
        }
    }
    // One may be inside another, as a magazine is in a gun.
    carried.sort_unstable_by_key(|&(depth, ..)| depth);
    for (_, entity, world_from_entity) in carried {
        let scale = tree.transform(entity).scale;
        let local = tree.world_from_parent(entity).inverse() * world_from_entity;
        let unscaled = transform_of(local * Affine3A::from_scale(scale.recip()));
        tree.set(entity, unscaled.with_scale(scale));
    }
}
