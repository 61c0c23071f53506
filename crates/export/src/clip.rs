//! One side of one item, played to its end by the runtime.

use glam::{Mat4, Quat, Vec3};
use gripwright_library::{Grip, Item, ItemName};
use gripwright_model::Trs;
use gripwright_runtime::{
    Hand, Id, Input, Joint, Pack, Side, Transition,
    internal::{AimAxes, BoundSurface, Layer, Rigid, Surface, grip_entry},
};

use gripwright_authoring::can_aim;

use crate::{BakedHand, ExportError, names::stems};

/// How far apart the places along a surface are, in metres, unless that takes too many steps.
const SPOT_SPACING: f32 = 0.03;
const MAX_STEPS: f32 = 16.0;

pub struct Clip {
    pub id: Id,
    pub name: ItemName,
    /// A file name without an extension, unique among both hands' clips: `pistol_main_left`.
    pub stem: String,
    /// `parent_from_node` for each of the model's nodes. A scale has the signs that the file gave it.
    pub transforms: Vec<Trs>,
    pub palm_from_joint: [Rigid; Joint::COUNT],
    /// The palm frame in the file's space, whose scale and reflection it undoes.
    pub model_from_palm: Mat4,
    /// A free pose has none.
    pub attach: Option<Attach>,
    /// Further values of `prop_from_hand`, spread along the grip's line, curve or box.
    pub spots: Vec<Mat4>,
    pub layers: Vec<LayerClip>,
}

/// A grip with one layer fully blended in.
pub struct LayerClip {
    /// Unique within the grip.
    pub id: Id,
    pub name: String,
    /// As the grip's: `pistol_main_left+trigger`.
    pub stem: String,
    pub layer: Layer,
    pub transforms: Vec<Trs>,
    pub palm_from_joint: [Rigid; Joint::COUNT],
}

/// Where a grip puts the hand.
#[derive(Clone, Copy, Debug)]
pub struct Attach {
    pub prop: Id,
    /// Hand space in prop space. It is rigid.
    pub prop_from_hand: Mat4,
    pub transition: Transition,
    /// The middle of the grasp, in prop space.
    pub centre: Vec3,
    pub aim: Option<AimAxes>,
    /// The grip that a supporting grip goes with.
    pub partner: Option<Id>,
}

impl BakedHand {
    /// `hand` is free, and bound to this model.
    pub(crate) fn play(
        &self,
        pack: &Pack,
        mut hand: Hand,
        item: Item<'_>,
        stem: &str,
    ) -> Result<Clip, ExportError> {
        if let Some(pose) = pack.pose_by_id(item.id()) {
            hand.play(pose, Transition::INSTANT);
        }
        if let Some(grip) = pack.grip_by_id(item.id()) {
            let grabbed = hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT);
            grabbed.map_err(|cause| ExportError::Grab { item: item.name().to_string(), cause })?;
        }
        let world_from_model = Mat4::from_cols_array(&hand.world_from_model());
        let mut clip = Clip {
            id: item.id(),
            name: item.name(),
            stem: format!("{stem}_{}", self.side),
            transforms: self.transforms(&hand),
            palm_from_joint: palm_from_joint(&hand),
            model_from_palm: world_from_model.inverse() * world_from(&hand, Joint::Palm).matrix(),
            attach: None,
            spots: Vec::new(),
            layers: Vec::new(),
        };
        if let (Item::Grip(prop, grip), Some(world_from_prop)) = (item, hand.world_from_prop()) {
            let prop_from_hand = Mat4::from_cols_array(&world_from_prop).inverse()
                * world_from_model
                * Mat4::from_scale(self.scale.recip());
            clip.attach = Some(Attach {
                prop: prop.id,
                prop_from_hand,
                transition: grip.transition,
                centre: grip
                    .placed(self.side)
                    .map_or(Vec3::ZERO, |placed| placed.hold().centre(self.side)),
                aim: grip.aims.get(self.side).filter(|_| can_aim(prop, grip)),
                partner: grip.partner,
            });
            let spots = spots(pack, grip.id, self.side, hand.rig_id()).unwrap_or_default();
            clip.spots = spots.into_iter().map(|spot| spot.matrix() * prop_from_hand).collect();
            clip.layers = self.layers(&hand, grip, &clip.stem);
        }
        Ok(clip)
    }

    fn layers(&self, holding: &Hand, grip: &Grip, stem: &str) -> Vec<LayerClip> {
        let layers = || grip.layers.iter().map(|layer| (layer.id, layer));
        let stems = stems(layers().map(|(id, layer)| (id, vec![layer.name.as_str()])));
        let played = layers().map(|(id, grip_layer)| {
            let mut hand = holding.clone();
            for (other_id, other) in layers() {
                let curve = other.layer.curve;
                hand.set_layer(&other.name, if other_id == id { curve.to } else { curve.from });
            }
            // Long enough for any layer to arrive.
            hand.update(10.0, &Input::default());
            LayerClip {
                id,
                name: grip_layer.name.clone(),
                stem: format!("{stem}+{}", stems[&id]),
                layer: grip_layer.layer,
                transforms: self.transforms(&hand),
                palm_from_joint: palm_from_joint(&hand),
            }
        });
        played.collect()
    }

    fn transforms(&self, hand: &Hand) -> Vec<Trs> {
        let transforms = self.model.node_transforms(hand.bones().iter().copied());
        let in_file = self.model.skin.whole.nodes.iter().map(|node| node.parent_from_node);
        transforms
            .into_iter()
            .zip(in_file)
            .map(|(new_text, like)| spelled_like(new_text, like))
            .collect()
    }
}

pub(crate) fn world_from(hand: &Hand, joint: Joint) -> Rigid {
    let place = hand.world_from_joint(joint);
    Rigid::new(place.position.into(), Quat::from_array(place.rotation))
}

fn palm_from_joint(hand: &Hand) -> [Rigid; Joint::COUNT] {
    let palm_from_world = world_from(hand, Joint::Palm).inverse();
    Joint::ALL.map(|joint| palm_from_world * world_from(hand, joint))
}

/// The motions of prop space that take the authored hand to places along its surface's path.
fn spots(pack: &Pack, grip: Id, side: Side, rig: Option<Id>) -> Option<Vec<Rigid>> {
    let entry = grip_entry(pack.grip_by_id(grip)?);
    let surface = entry.surfaces[side as usize].clone()?;
    let hold = entry.hold(side, rig)?;
    let track = BoundSurface::new(&Surface { turn: [0.0; 2], ..surface }, &hold, side);
    let length: f32 = track.pieces().map(|[from, to]| from.distance(to)).sum();
    let steps = (length / SPOT_SPACING).round().clamp(1.0, MAX_STEPS);
    let along = |mut metres: f32| {
        track.pieces().find_map(|[from, to]| {
            metres -= from.distance(to);
            (metres <= 1e-5).then(|| to.move_towards(from, (-metres).max(0.0)))
        })
    };
    let points = (0..=steps as u8).filter_map(|step| along(length * f32::from(step) / steps));
    let centre = hold.centre(side);
    let mut spots = vec![Rigid::IDENTITY];
    for spot in points.map(|point| track.nearest(point, hold.prop_from_palm.rotation)) {
        let is_apart =
            |known: &Rigid| (*known * centre).distance(spot * centre) > SPOT_SPACING / 2.0;
        if spots.iter().all(is_apart) {
            spots.push(spot);
        }
    }
    Some(spots.split_off(1))
}

/// The same transform, with its reflection on the axes where `like` has it and its quaternion on the
/// same side.
fn spelled_like(mut transform: Trs, like: Trs) -> Trs {
    if transform.scale.signum() != like.scale.signum() {
        transform = Trs::from_matrix_with_signs(transform.matrix(), like.scale);
    }
    let sign = if transform.rotation.dot(like.rotation) < 0.0 { -1.0 } else { 1.0 };
    Trs { rotation: transform.rotation.normalize() * sign, ..transform }
}
