//! Finds a hand among a model's entities, and poses them.

use bevy::{
    ecs::system::SystemParam,
    math::{Affine3A, DMat4},
    prelude::*,
};
use gripwright_runtime::{
    self as runtime, BindError, BoneTransform, Id, Joint, Pack, Side, Skeleton,
};

use crate::{
    bind_pose::{Skins, bind_pose},
    hand::Setup,
    scenes::Scenes,
    tree::{Node, Tree, affine_of, lineage, rest_within, transform_of},
    winding::Winding,
};

/// What it takes to read a model and make it ready.
#[derive(SystemParam)]
pub(crate) struct Models<'w, 's> {
    pub tree: Tree<'w, 's>,
    pub scenes: Scenes<'w, 's>,
    winding: Winding<'w, 's>,
    skins: Skins<'w, 's>,
}

/// The entities that a runtime hand's bones stand for.
#[derive(Clone, Debug)]
pub(crate) struct Rigging {
    /// The first is the model's root. Those that are not primitives are the skeleton's bones.
    nodes: Vec<Node>,
    /// Each bone in the bind pose, in the runtime's model space.
    model_from_bone: Vec<DMat4>,
    /// The bone that all the fingers hang from.
    wrist: usize,
    driven: Vec<usize>,
    is_mirrored: bool,
}

impl Rigging {
    /// Binds the hand of the model below `root`. It changes nothing yet.
    pub fn bind(
        models: &Models,
        pack: &Pack,
        root: Entity,
        setup: Setup,
    ) -> Result<(Self, runtime::Hand), BindError> {
        let nodes = models.tree.nodes(root);
        let volume = match setup.body {
            Some(body) => models.tree.within(None, body).matrix3.determinant(),
            None => nodes[0].rest.scale.element_product().abs(),
        };
        let size = Vec3::new(volume.signum(), 1.0, 1.0) * volume.abs().cbrt();
        let model_from_root = DMat4::from_scale(size.as_dvec3());
        let model_from_bone = bind_pose(&nodes, model_from_root, &models.skins.of(&nodes));
        let mut rigging =
            Self { nodes, model_from_bone, wrist: 0, driven: Vec::new(), is_mirrored: false };
        rigging.find(pack, setup)?;

        // The editor hangs the bind pose from the wrist's node, which settles the hand's size. Which
        // node that is, is only known now.
        let at_rest = Mat4::from(rest_within(&rigging.nodes, 0, rigging.wrist)).as_dmat4();
        let shift = model_from_root * at_rest * rigging.model_from_bone[rigging.wrist].inverse();
        rigging.model_from_bone.iter_mut().for_each(|bone| *bone = shift * *bone);
        let hand = rigging.find(pack, setup)?;
        Ok((rigging, hand))
    }

    fn find(&mut self, pack: &Pack, setup: Setup) -> Result<runtime::Hand, BindError> {
        let hand = self.hand(pack, setup.side, setup.rig)?;
        self.driven = hand.bones().iter().map(|bone| bone.bone).collect();
        self.wrist = self.find_wrist(&hand).ok_or(BindError::NoHand)?;
        self.is_mirrored =
            setup.body.is_none() && affine_of(hand.world_from_model()).matrix3.determinant() < 0.0;
        Ok(hand)
    }

    /// In a flat rig the wrist's bone lies beside the fingers, and their parent takes its place.
    fn find_wrist(&self, hand: &runtime::Hand) -> Option<usize> {
        let joints = Joint::ALL.into_iter().filter(|joint| joint.finger().is_some());
        let fingers: Vec<usize> = joints.filter_map(|joint| hand.bone(joint)).collect();
        let above = lineage(&self.nodes, *fingers.first()?);
        (hand.bone(Joint::Wrist).into_iter().chain(above))
            .find(|&bone| fingers.iter().all(|&finger| self.is_below(finger, bone)))
    }

    fn is_below(&self, bone: usize, above: usize) -> bool {
        lineage(&self.nodes, bone).skip(1).any(|ancestor| ancestor == above)
    }

    /// A runtime hand on these bones.
    pub fn hand(
        &self,
        pack: &Pack,
        side: Side,
        rig: Option<Id>,
    ) -> Result<runtime::Hand, BindError> {
        let mut skeleton = Skeleton::new();
        for (node, matrix) in self.nodes.iter().zip(&self.model_from_bone) {
            skeleton.add_bone(&node.name, node.parent, matrix.as_mat4().to_cols_array());
        }
        match rig {
            Some(rig) => runtime::Hand::bind_as(pack, &skeleton, side, rig),
            None => runtime::Hand::bind(pack, &skeleton, side),
        }
    }

    /// The same hand in a copy of the model, if that has the hand's bones. Either copy may have more.
    pub fn copy(&self, models: &Models, root: Entity) -> Option<Self> {
        let mut others = models.tree.nodes(root);
        let mut copy = self.clone();
        let entities: Vec<Entity> = others.iter().map(|node| node.entity).collect();
        copy.nodes.truncate(self.model_from_bone.len());
        for index in 0..copy.nodes.len() {
            let parent = copy.nodes[index].parent.map(|parent| copy.nodes[parent].entity);
            let node = &mut copy.nodes[index];
            let twin = others.iter().position(|other| {
                !other.is_primitive
                    && other.name == node.name
                    && other.parent.map(|parent| entities[parent]) == parent
            });
            let twin = twin.map(|twin| others.remove(twin));
            (node.entity, node.rest) =
                twin.map_or((Entity::PLACEHOLDER, node.rest), |twin| (twin.entity, twin.rest));
        }
        copy.nodes.extend(others.into_iter().map(|other| Node { parent: None, ..other }));
        copy.is_whole(&models.tree).then_some(copy)
    }

    /// Puts the hand's bones that no pose sets into the bind pose, and suits the meshes to the side.
    pub fn prepare(&self, models: &mut Models, is_body: bool) {
        if !is_body {
            models.tree.remember(&self.nodes[0]);
            self.nodes.iter().for_each(|node| models.winding.set(node.entity, self.is_mirrored));
        }
        for (bone, (node, matrix)) in self.nodes.iter().zip(&self.model_from_bone).enumerate() {
            let Some(parent) = node.parent else { continue };
            let local = (self.model_from_bone[parent].inverse() * *matrix).as_mat4();
            // What the game has hung on the hand is at rest already, and stays the game's to move.
            let is_off = !local.abs_diff_eq(node.rest.to_matrix(), 1e-5);
            if (self.driven.contains(&bone) || (is_off && self.is_below(bone, self.wrist)))
                && models.tree.contains(node.entity)
            {
                models.tree.remember(node);
                models.tree.set(node.entity, transform_of(Affine3A::from_mat4(local)));
            }
        }
    }

    /// Whether the model is still there.
    pub fn is_whole(&self, tree: &Tree) -> bool {
        tree.contains(self.wrist())
            && self.driven.iter().any(|&b| tree.contains(self.nodes[b].entity))
    }

    pub fn wrist(&self) -> Entity {
        self.nodes[self.wrist].entity
    }

    pub fn pose(&self, tree: &mut Tree, bones: impl Iterator<Item = BoneTransform>) {
        for BoneTransform { bone, translation, rotation, scale, .. } in bones {
            let translation = translation.into();
            let scale = scale.into();
            let rotation = Quat::from_array(rotation);
            tree.set(self.nodes[bone].entity, Transform { translation, rotation, scale });
        }
    }

    pub fn world_from_wrist(&self, world_from_model: [f32; 16]) -> Affine3A {
        affine_of(world_from_model)
            * Affine3A::from_mat4(self.model_from_bone[self.wrist].as_mat4())
    }

    /// Moves the model's root so that the hand is in its place, whatever animates the bones between.
    pub fn place(&self, tree: &mut Tree, world_from_model: [f32; 16]) {
        let root = self.nodes[0].entity;
        let root_from_wrist = tree.within(Some(root), self.wrist());
        tree.place(root, self.world_from_wrist(world_from_model) * root_from_wrist.inverse());
    }
}
