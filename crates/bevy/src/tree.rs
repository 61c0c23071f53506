//! Reads and writes the hierarchy before Bevy has propagated it, so that nothing lags by a frame.

use bevy::{ecs::system::SystemParam, math::Affine3A, prelude::*};

use crate::{Ghost, Grabbable, Hand};

/// An entity's transform before the plugin first moved it.
#[derive(Component, Clone, Copy)]
pub(crate) struct Rest(Transform);

/// An entity of a model.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub entity: Entity,
    pub name: String,
    pub parent: Option<usize>,
    pub rest: Transform,
    /// Whether it only draws its parent. The glTF loader adds one for each of a mesh's primitives.
    pub is_primitive: bool,
}

/// The roots of models. One inside another is no part of it.
type IsRoot = Or<(With<Hand>, With<Grabbable>, With<Ghost>)>;

#[derive(SystemParam)]
pub(crate) struct Tree<'w, 's> {
    commands: Commands<'w, 's>,
    transforms: Query<'w, 's, &'static mut Transform>,
    parents: Query<'w, 's, &'static ChildOf>,
    children: Query<'w, 's, &'static Children>,
    names: Query<'w, 's, &'static Name>,
    rests: Query<'w, 's, &'static Rest>,
    meshes: Query<'w, 's, (), With<Mesh3d>>,
    roots: Query<'w, 's, (), IsRoot>,
}

impl Tree<'_, '_> {
    pub fn contains(&self, entity: Entity) -> bool {
        self.transforms.contains(entity)
    }

    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.parents.get(entity).ok().map(ChildOf::parent)
    }

    pub fn depth(&self, entity: Entity) -> usize {
        self.parents.iter_ancestors(entity).count()
    }

    /// A number that changes when the entities below `root` do.
    pub fn fingerprint(&self, root: Entity) -> u64 {
        let below = self.children.iter_descendants(root);
        below.fold(0, |sum: u64, entity| sum.wrapping_mul(31).wrapping_add(entity.to_bits()))
    }

    /// An entity as a log names it.
    pub fn label(&self, entity: Entity) -> String {
        let name = self.names.get(entity);
        name.map_or_else(|_| entity.to_string(), |name| format!("{entity} ({name})"))
    }

    pub fn transform(&self, entity: Entity) -> Transform {
        self.transforms.get(entity).copied().unwrap_or_default()
    }

    /// `entity` in the space of `above`, or in the world if that is none of its ancestors.
    pub fn within(&self, above: Option<Entity>, entity: Entity) -> Affine3A {
        std::iter::successors(Some(entity), |&entity| self.parent(entity))
            .take_while(|&entity| Some(entity) != above)
            .fold(Affine3A::IDENTITY, |below, entity| {
                self.transform(entity).compute_affine() * below
            })
    }

    pub fn world_from_parent(&self, entity: Entity) -> Affine3A {
        self.parent(entity).map_or(Affine3A::IDENTITY, |parent| self.within(None, parent))
    }

    /// `root` and its model: parents before children, and primitives last.
    pub fn nodes(&self, root: Entity) -> Vec<Node> {
        let mut nodes = Vec::new();
        let mut primitives = Vec::new();
        let mut waiting = vec![(root, None)];
        while let Some((entity, parent)) = waiting.pop() {
            let children = self.children.get(entity).map_or(&[][..], |children| &children[..]);
            let rest = self.rests.get(entity).map_or(self.transform(entity), |rest| rest.0);
            let is_primitive = entity != root
                && self.meshes.contains(entity)
                && children.is_empty()
                && rest.translation == Vec3::ZERO;
            let kept_children = children.iter().rev().filter(|&&child| !self.roots.contains(child));
            waiting.extend(kept_children.map(|&child| (child, Some(nodes.len()))));
            // The root's name is the game's, and says nothing of the model.
            let name = self.names.get(entity).ok().filter(|_| entity != root);
            let name = name.map_or("", Name::as_str).into();
            let list = if is_primitive { &mut primitives } else { &mut nodes };
            list.push(Node { entity, name, parent, rest, is_primitive });
        }
        nodes.append(&mut primitives);
        nodes
    }

    /// Keeps a node's rest for the next time that its model is read. Call it before moving the node.
    pub fn remember(&mut self, node: &Node) {
        self.commands.entity(node.entity).try_insert_if_new(Rest(node.rest));
    }

    /// A transform that is not finite, as under a parent with no size, is left out.
    pub fn set(&mut self, entity: Entity, transform: Transform) {
        if let Ok(mut current) = self.transforms.get_mut(entity)
            && transform.is_finite()
        {
            current.set_if_neq(transform);
        }
    }

    /// Puts an entity at a place in the world, at that size.
    pub fn place(&mut self, entity: Entity, world_from_entity: Affine3A) {
        let local = self.world_from_parent(entity).inverse() * world_from_entity;
        self.set(entity, transform_of(local));
    }
}

pub(crate) fn affine_of(columns: [f32; 16]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols_array(&columns))
}

/// A `Transform` cannot hold shear, so any is dropped.
pub(crate) fn transform_of(affine: Affine3A) -> Transform {
    if !(affine.is_finite() && affine.matrix3.determinant().is_normal()) {
        return Transform::from_translation(Vec3::NAN);
    }
    let (scale, rotation, translation) = affine.to_scale_rotation_translation();
    Transform { translation, rotation: rotation.normalize(), scale }
}

/// The index of a node, its parent, and so on.
pub(crate) fn lineage(nodes: &[Node], node: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(node), |&node| nodes[node].parent)
}

/// A node at rest, in the space of one of its ancestors.
pub(crate) fn rest_within(nodes: &[Node], above: usize, node: usize) -> Affine3A {
    lineage(nodes, node)
        .take_while(|&node| node != above)
        .fold(Affine3A::IDENTITY, |below, node| nodes[node].rest.compute_affine() * below)
}
