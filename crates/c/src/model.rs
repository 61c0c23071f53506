//! A hand's model as an engine has it, and which of its nodes a pose sets.

use alloc::{string::String, vec::Vec};

use glam::Mat4;
use gripwright_runtime::{
    BoneTransform, Hand, Id, Input, Joint, Node, Pack, Side, Skeleton, Skin, Transform,
};

use crate::{Error, GW_REFUSED, GwBone, GwMatrix, Result, axes::Conversion};

/// The nodes and skins of a model that holds a hand.
#[derive(Clone, Debug, Default)]
pub struct GwModel {
    nodes: Vec<(String, Option<usize>, GwMatrix)>,
    skins: Vec<(Vec<usize>, Vec<GwMatrix>)>,
}

/// What ties a runtime hand to a model's nodes.
#[derive(Clone, Debug)]
pub(crate) struct Rigging {
    pub carrier: Option<usize>,
    model_from_carrier: Mat4,
    pub grip_from_carrier: GwMatrix,
    /// The bind pose of each node below the carrier that the hand does not drive, but needs in place.
    undriven: Vec<GwBone>,
}

impl GwModel {
    /// Gives the node's index. Its parent may be added later.
    pub fn add_node(&mut self, name: &str, parent: i32, parent_from_node: GwMatrix) -> usize {
        let parent = usize::try_from(parent).ok();
        self.nodes.push((name.into(), parent, parent_from_node));
        self.nodes.len() - 1
    }

    pub fn add_skin(&mut self, joints: &[u32], inverse_bind_matrices: &[GwMatrix]) -> Result<()> {
        if joints.len() != inverse_bind_matrices.len()
            || joints.iter().any(|&joint| joint as usize >= self.nodes.len())
        {
            return Err(Error::bad("a joint of the skin"));
        }
        self.skins.push((
            joints.iter().map(|&joint| joint as usize).collect(),
            inverse_bind_matrices.into(),
        ));
        Ok(())
    }

    fn skeleton(&self, inwards: Conversion) -> Skeleton {
        let nodes = self.nodes.iter().map(|(name, parent, matrix)| Node {
            name,
            parent: *parent,
            parent_from_node: inwards.matrix(matrix.m).m,
        });
        let matrices: Vec<Vec<_>> = self
            .skins
            .iter()
            .map(|skin| skin.1.iter().map(|matrix| inwards.matrix(matrix.m).m).collect())
            .collect();
        let skins = self
            .skins
            .iter()
            .zip(&matrices)
            .map(|(skin, matrices)| Skin { joints: &skin.0, inverse_bind_matrices: matrices });
        Skeleton::from_nodes(&nodes.collect::<Vec<_>>(), &skins.collect::<Vec<_>>())
    }

    fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        core::iter::successors(self.nodes[node].1, |&node| self.nodes[node].1)
    }

    pub(crate) fn bind(
        &self,
        pack: &Pack,
        side: Side,
        rig: Option<Id>,
        outwards: Conversion,
    ) -> Result<(Hand, Rigging)> {
        let count = self.nodes.len();
        if self.nodes.iter().any(|node| node.1 >= Some(count))
            || (0..count).any(|node| self.ancestors(node).nth(count).is_some())
        {
            return Err(Error::bad("a node's parent"));
        }
        let skeleton = self.skeleton(outwards.inverse());
        let hand = match rig {
            Some(rig) => Hand::bind_as(pack, &skeleton, side, rig),
            None => Hand::bind(pack, &skeleton, side),
        };
        let hand =
            hand.map_err(|cause| Error::new(GW_REFUSED, format_args!("the {side} hand: {cause}")))?;
        let bound = |node: Option<usize>| {
            node.and_then(|node| skeleton.model_from_bone(node))
                .map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array(&matrix))
        };

        // In a flat rig the wrist's bone lies beside the fingers, and their parent takes its place.
        let fingers: Vec<usize> = Joint::ALL
            .into_iter()
            .filter(|joint| joint.finger().is_some())
            .filter_map(|joint| hand.bone(joint))
            .collect();
        let is_below =
            |node: usize, above: usize| self.ancestors(node).any(|ancestor| ancestor == above);
        let mut candidates = hand
            .bone(Joint::Wrist)
            .into_iter()
            .chain(fingers.iter().take(1).flat_map(|&first| self.ancestors(first)));
        let carrier = candidates.find(|&node| fingers.iter().all(|&finger| is_below(finger, node)));

        let is_driven = |node: usize| hand.bones().iter().any(|bone| bone.bone == node);
        let is_needed = |node: usize| {
            self.skins.iter().any(|skin| skin.0.contains(&node))
                || hand.bones().iter().any(|bone| is_below(bone.bone, node))
        };
        let in_bind_pose = |node: usize| {
            let (scale, rotation, position) = (bound(self.nodes[node].1).inverse()
                * bound(Some(node)))
            .to_scale_rotation_translation();
            GwBone {
                node: node as u32,
                pose: outwards
                    .pose(Transform { position: position.into(), rotation: rotation.into() }),
                scale: outwards.scale(scale.into()),
            }
        };
        let below = (0..self.nodes.len())
            .filter(|&node| carrier.is_none_or(|carrier| is_below(node, carrier)));
        let undriven =
            below.filter(|&node| !is_driven(node) && is_needed(node)).map(in_bind_pose).collect();

        let mut at_origin = hand.clone();
        at_origin.update(10.0, &Input::new(Some(Transform::IDENTITY), None));
        let mut rigging = Rigging {
            carrier,
            model_from_carrier: bound(carrier),
            grip_from_carrier: GwMatrix::default(),
            undriven,
        };
        rigging.grip_from_carrier =
            rigging.world_from_carrier(at_origin.world_from_model(), outwards);
        Ok((hand, rigging))
    }
}

impl Rigging {
    pub fn world_from_carrier(
        &self,
        world_from_model: [f32; 16],
        outwards: Conversion,
    ) -> GwMatrix {
        outwards.matrix(
            (Mat4::from_cols_array(&world_from_model) * self.model_from_carrier).to_cols_array(),
        )
    }

    pub fn bone_count(&self, hand: &Hand) -> usize {
        hand.bones().iter().filter(|bone| Some(bone.bone) != self.carrier).count()
            + self.undriven.len()
    }

    pub fn bones(
        &self,
        driven: impl Iterator<Item = BoneTransform>,
        outwards: Conversion,
    ) -> impl Iterator<Item = GwBone> {
        let converted = move |bone: BoneTransform| GwBone {
            node: bone.bone as u32,
            pose: outwards.pose(Transform { position: bone.translation, rotation: bone.rotation }),
            scale: outwards.scale(bone.scale),
        };
        driven
            .filter(|bone| Some(bone.bone) != self.carrier)
            .map(converted)
            .chain(self.undriven.iter().copied())
    }
}
