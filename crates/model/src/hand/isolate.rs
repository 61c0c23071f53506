//! Cuts one hand out of a body or a pair.

use std::sync::Arc;

use glam::{Mat4, Vec3};
use gripwright_runtime::{Joint, internal::HandMap};

use crate::{Mesh, Model, Posed, Primitive};

/// How much of the forearm stays, in hand lengths.
const CUFF: f32 = 0.25;
/// A whole arm ends within this many hand lengths of its wrist, and a body does not.
const ARM: f32 = 5.0;

impl Model {
    /// The same nodes and skins with only the triangles of this hand and a little of its wrist. A
    /// model that is just this hand keeps everything, even a forearm.
    pub fn hand_only(&self, hand: &HandMap) -> Self {
        Arc::unwrap_or_clone(Arc::new(self.clone()).hand_among(hand, &self.hands()))
    }

    /// The same with no search, given all of the model's [`hands`](Self::hands).
    pub fn hand_among(self: &Arc<Self>, hand: &HandMap, all: &[HandMap]) -> Arc<Self> {
        let hand_nodes = self.nodes_of(hand);
        let mapped =
            || hand.bones.iter().flatten().copied().filter(|&bone| bone < hand_nodes.len());
        let wrist = hand.bone(Joint::Wrist).filter(|&wrist| wrist < hand_nodes.len());
        let Some(base) = wrist.or(mapped().next()) else { return self.clone() };
        let posed = Posed::at(self.clone(), Mat4::IDENTITY);
        let at = |bone: usize| posed.world_from_node[bone].w_axis.truncate();
        let length = mapped().map(|bone| at(bone).distance(at(base))).fold(0.0, f32::max);
        let within = |point: &Vec3, lengths: f32| point.distance(at(base)) <= lengths * length;
        let is_other =
            |other: &&HandMap| other.bones[2..].iter().flatten().all(|&bone| !hand_nodes[bone]);
        let others: Vec<&HandMap> = all.iter().filter(is_other).collect();
        if others.is_empty() && posed.soup().positions.iter().all(|point| within(point, ARM)) {
            return self.clone();
        }
        let elbow = self.nodes[base].parent.map_or(at(base), at);
        let cut = Cut {
            forearm: self.forearm(wrist, &others),
            hand_nodes,
            wrist: at(base),
            up_the_arm: (elbow - at(base)).normalize_or_zero(),
            length,
        };
        let mut model = Self {
            nodes: self.nodes.clone(),
            meshes: Vec::new(),
            skins: self.skins.clone(),
            materials: self.materials.clone(),
            images: self.images.clone(),
            animations: self.animations.clone(),
            warnings: self.warnings.clone(),
            material_warnings: self.material_warnings.clone(),
            unconverted: self.unconverted.clone(),
            gltf: self.gltf.clone(),
        };
        for (index, node) in model.nodes.iter_mut().enumerate() {
            node.omitted_mesh = None;
            let Some(whole) = node.mesh.take().map(|mesh| &self.meshes[mesh]) else { continue };
            let parts =
                whole.primitives.iter().map(|primitive| cut.apply(&posed, index, primitive));
            let primitives: Vec<_> = parts.filter(|part| !part.triangles.is_empty()).collect();
            if !primitives.is_empty() {
                node.mesh = Some(model.meshes.len());
                model.meshes.push(Mesh { name: whole.name.clone(), primitives });
            }
        }
        model.drop_warnings_of_unseen_materials();
        Arc::new(model)
    }

    /// Marks the wrist's parent and what hangs from it, such as twist bones. A parent that other
    /// hands share is no forearm.
    fn forearm(&self, wrist: Option<usize>, others: &[&HandMap]) -> Vec<bool> {
        let marked = self.subtrees(wrist.and_then(|wrist| self.nodes[wrist].parent));
        let shared = others.iter().flat_map(|hand| hand.bones.iter().flatten()).any(|&b| marked[b]);
        if shared { vec![false; marked.len()] } else { marked }
    }
}

/// Keeps a hand, and its forearm up to a plane across it.
struct Cut {
    hand_nodes: Vec<bool>,
    forearm: Vec<bool>,
    wrist: Vec3,
    up_the_arm: Vec3,
    /// The hand's.
    length: f32,
}

impl Cut {
    fn apply(&self, posed: &Posed, node: usize, primitive: &Primitive) -> Primitive {
        let moves = |&node: &usize| self.hand_nodes[node] || self.forearm[node];
        if !posed.model.bones_of(node, primitive).unwrap_or(&[node]).iter().any(moves) {
            return Primitive::default();
        }
        let positions = posed.deform(node, primitive).positions;
        let [on_hand, on_arm] =
            [&self.hand_nodes, &self.forearm].map(|m| posed.model.shares(node, primitive, m));
        let depth = |(&position, &share): (&Vec3, &f32)| {
            let depth = CUFF * self.length - (position - self.wrist).dot(self.up_the_arm);
            // A hand that is bent far back, or has no wrist, can lie beyond the plane.
            if share > 0.5 { depth.max(0.01 * self.length) } else { depth }
        };
        let depths: Vec<f32> = positions.iter().zip(&on_hand).map(depth).collect();
        primitive.clipped(&depths, |triangle| {
            let corners = triangle.map(|vertex| vertex as usize);
            let near = |&v: &usize| positions[v].distance(self.wrist) < 3.0 * CUFF * self.length;
            corners.iter().all(|&v| on_hand[v] > 0.15)
                || corners.iter().map(|&v| on_hand[v]).sum::<f32>() > 1.9
                || (corners.iter().all(|&v| on_arm[v] > 0.15) && corners.iter().any(near))
        })
    }
}
