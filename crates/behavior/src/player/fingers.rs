//! Poses and grips, blended for one hand.

use gripwright_runtime::{
    Hand, Id, Pack,
    internal::{HandPose, Layer, grip_entry, hand_rig, pack_data},
};

use super::{
    blend_stack::BlendStack,
    program::{Number, Program},
};
use crate::graph::Plays;

/// What each node plays on one hand's rig.
#[derive(Debug)]
pub(super) struct Fingers(Vec<Option<Box<Shape>>>);

#[derive(Debug)]
struct Shape {
    pose: HandPose,
    fingers: [bool; 5],
    grip: Option<Id>,
    layers: Vec<ShapeLayer>,
}

#[derive(Debug)]
struct ShapeLayer {
    name: String,
    layer: Layer,
    pose: HandPose,
    /// `None` follows the layer's own control.
    value: Option<Number>,
}

impl ShapeLayer {
    fn value(&self, hand: &Hand, values: &[f32]) -> f32 {
        let amount = self.value.map(|value| value.get(values).clamp(0.0, 1.0));
        amount.unwrap_or_else(|| self.layer.driver.value(&hand.controls()))
    }
}

impl Shape {
    fn new(plays: &Plays, program: &Program, pack: &Pack, hand: &Hand) -> Option<Self> {
        let side = hand.side();
        let rig = hand.rig_id();
        let anatomy = hand_rig(hand).anatomy();
        match plays {
            Plays::Pose { id, fingers } => {
                let entry = pack_data(pack).poses.iter().find(|pose| pose.id == *id)?;
                let pose = anatomy.adapt(&entry.sides[side as usize]);
                Some(Self { pose, fingers: *fingers, grip: None, layers: Vec::new() })
            }
            Plays::Grip { id, layers: driven } => {
                let entry = grip_entry(pack.grip_by_id(*id)?);
                let mut sides = [side, side.other()].into_iter();
                let (side, hold) = sides.find_map(|side| Some((side, entry.hold(side, rig)?)))?;
                let layers = entry.layers.iter().map(|other| ShapeLayer {
                    name: other.name.clone(),
                    layer: other.layer,
                    pose: anatomy.adapt(other.pose(side, rig).unwrap_or(&hold.pose)),
                    value: driven.get(&other.name).and_then(|amount| program.number(amount)),
                });
                let pose = anatomy.adapt(&hold.pose);
                let layers = layers.collect();
                Some(Self { pose, fingers: [true; 5], grip: Some(*id), layers })
            }
            _ => None,
        }
    }

    fn is_held(&self, hand: &Hand) -> bool {
        self.grip.is_some() && self.grip == hand.held()
    }

    fn layered(&self, hand: &Hand, values: &[f32]) -> HandPose {
        let mut pose = self.pose;
        for layer in &self.layers {
            let weight = layer.layer.curve.weight(layer.value(hand, values));
            pose.blend_fingers(
                &layer.pose,
                layer.layer.fingers.map(|moves| f32::from(moves) * weight),
            );
        }
        pose
    }
}

impl Fingers {
    pub fn new(plays: &[&Plays], program: &Program, pack: &Pack, hand: &Hand) -> Self {
        Self(
            plays
                .iter()
                .map(|playing| Shape::new(playing, program, pack, hand).map(Box::new))
                .collect(),
        )
    }

    fn weighted<'a>(&'a self, mix: &'a BlendStack) -> impl Iterator<Item = (&'a Shape, f32)> {
        mix.weighted().filter_map(|entry| Some((self.0[entry.leaf].as_deref()?, entry.weight)))
    }

    /// The blend, and how much each finger takes of it. The grip that the hand holds is no part of
    /// it, since the hand plays that by itself.
    pub fn blend(
        &self,
        mix: &BlendStack,
        values: &[f32],
        hand: &Hand,
    ) -> Option<(HandPose, [f32; 5])> {
        let mut blend = None;
        for (shape, weight) in self.weighted(mix).filter(|(shape, _)| !shape.is_held(hand)) {
            let layered = shape.layered(hand, values);
            let (pose, sums) = blend.get_or_insert((layered, [0.0_f32; 5]));
            let shares = std::array::from_fn(|finger| {
                let weight = f32::from(shape.fingers[finger]) * weight;
                sums[finger] += weight;
                if weight > 0.0 { weight / sums[finger] } else { 0.0 }
            });
            pose.blend_fingers(&layered, shares);
        }
        blend
    }

    /// Drives the layers of the grip that the hand holds, and so the prop's parts. A layer that no
    /// node lists is left alone, since the game may drive it.
    pub fn drive_layers(&self, mix: &BlendStack, values: &[f32], hand: &mut Hand) {
        let held = hand.held();
        let shapes = self.0.iter().flatten().filter(|shape| held.is_some() && shape.grip == held);
        let Some(first) = shapes.clone().next() else { return };
        for (index, layer) in first.layers.iter().enumerate() {
            if shapes.clone().all(|shape| shape.layers[index].value.is_none()) {
                continue;
            }
            let control = layer.layer.driver.value(&hand.controls());
            let mut value = None;
            for (shape, weight) in self.weighted(mix).filter(|(shape, _)| shape.is_held(hand)) {
                let shape_layer = &shape.layers[index];
                if shape_layer.value.is_some() {
                    *value.get_or_insert(control) +=
                        (shape_layer.value(hand, values) - control) * weight;
                }
            }
            hand.set_layer(&layer.name, value);
        }
    }
}
