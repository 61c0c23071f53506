//! One item, played by the runtime, as a plain glTF scene.

use glam::{Mat4, Vec3};
use gripwright_authoring::{AssetCache, MovedPart, PropModel};
use gripwright_library::{Item, ItemName, Prop, Rig};
use gripwright_model::{Model, Trs};
use gripwright_posing::HandModel;
use gripwright_runtime::{
    self as runtime, Controls, GrabError, Grip, Hand, Hands, Input, Joint, Pack, Side, Transform,
    Transition,
    internal::{ControllerKind, Rigid, grip_entry},
};

use crate::ExportError;

/// Long enough for any layer to arrive.
const SETTLE_SECONDS: f32 = 10.0;

/// How an item is played.
#[derive(Clone, Debug, Default)]
pub struct BakeOptions {
    /// The scene is then in this controller's aim space.
    pub controller: Option<ControllerKind>,
    /// Layers by name, and how far each is blended in, from 0 to 1.
    pub layers: Vec<(String, f32)>,
}

/// A hand on a controller whose aim pose is at the origin.
fn on_controller(mut hand: Hand, controller: ControllerKind) -> Hand {
    let aim_from_grip = controller.grip_from_aim(hand.side()).inverse();
    let input = Input::new(Some(aim_from_grip.transform()), Some(Controls::default()));
    hand.set_controller(controller.profile());
    hand.update(SETTLE_SECONDS, &input.with_aim(Some(Transform::IDENTITY)));
    // The controls are let go, so that no free finger follows them.
    for _ in 0..2 {
        hand.update(SETTLE_SECONDS, &Input::default());
    }
    hand
}

fn take(hand: &mut Hand, grip: Grip<'_>) -> Result<Mat4, ExportError> {
    let grabbed = hand.grab_with(grip, Mat4::IDENTITY.to_cols_array(), Transition::INSTANT);
    let item = ItemName { prop: Some(grip.prop_name().into()), name: grip.name().into() };
    grabbed.map_err(|cause| ExportError::Grab { item: item.to_string(), cause })?;
    Ok(hand.world_from_prop().map_or(Mat4::IDENTITY, |matrix| Mat4::from_cols_array(&matrix)))
}

/// Blends in the named layers, and no others.
fn play_layers(hand: &mut Hand, grip: Grip<'_>, weights: &[(String, f32)]) {
    for entry in &grip_entry(grip).layers {
        let named = weights.iter().rfind(|(name, _)| *name == entry.name);
        hand.set_layer(
            &entry.name,
            entry.layer.curve.value_for(named.map_or(0.0, |named| named.1)),
        );
    }
    hand.update(SETTLE_SECONDS, &Input::default());
}

/// `pack` must hold the item and list the rig. With no controller, a grip's hand stands in prop space
/// beside its prop, and a free pose's stays where its file has it. With one, a supporting grip is in
/// the aim space of its partner's controller, since that hand carries the prop.
pub fn bake(
    pack: &Pack,
    models: &AssetCache,
    rig: &Rig,
    item: Item<'_>,
    side: Side,
    options: &BakeOptions,
) -> Result<Vec<u8>, ExportError> {
    let bind = |side| -> Result<Hand, ExportError> {
        let hand = Hand::bind_as(pack, &models.hand(rig, side)?.skin.skeleton, side, rig.id)?;
        Ok(match options.controller {
            Some(controller) => on_controller(hand, controller),
            None => hand,
        })
    };
    let model = models.hand(rig, side)?;
    let mut hand = bind(side)?;
    if let Some(pose) = pack.pose_by_id(item.id()) {
        hand.play(pose, Transition::INSTANT);
    }
    let mut scene_from_prop = Mat4::IDENTITY;
    let root = if let Some(grip) = pack.grip_by_id(item.id()) {
        take(&mut hand, grip)?;
        if !options.layers.is_empty() {
            play_layers(&mut hand, grip, &options.layers);
        }
        let world_from_prop = Mat4::from_cols_array(&hand.world_from_prop().unwrap_or_default());
        let prop_from_model =
            world_from_prop.inverse() * Mat4::from_cols_array(&hand.world_from_model());
        if options.controller.is_some() {
            scene_from_prop = match grip.partner() {
                Some(partner) => take(&mut bind(side.other())?, partner)?,
                None => world_from_prop,
            };
        }
        Trs::from_matrix(scene_from_prop * prop_from_model)
    } else if options.controller.is_some() {
        Trs::from_matrix(Mat4::from_cols_array(&hand.world_from_model()))
    } else {
        let scale = rig.playing(side).map_or(1.0, |(_, hand)| hand.scale);
        let reflected = if model.skin.map.side == side { 1.0 } else { -1.0 };
        Trs { scale: Vec3::new(reflected, 1.0, 1.0) * scale, ..Trs::default() }
    };

    let mut scene = hand_scene(&model, &hand, root);
    if let Item::Grip(prop, _) = item {
        let still = prop_with_parts(&*models.prop(prop)?, prop.scale, &hand);
        let place = Trs { scale: Vec3::splat(prop.scale), ..Trs::from_matrix(scene_from_prop) };
        scene.append(&still, &prop.name, place);
    }
    scene.to_glb().map_err(ExportError::of_model(&item.name()))
}

/// The runtime's own grab of a prop by its mesh, by a hand that faces the surface nearest to `point`. The
/// scene is in prop space, and `pack` must list the rig.
pub fn bake_surface_grab(
    pack: &Pack,
    models: &AssetCache,
    rig: &Rig,
    prop: &Prop,
    point: Vec3,
    side: Side,
) -> Result<Vec<u8>, ExportError> {
    let model = models.hand(rig, side)?;
    let prop_model = models.prop(prop)?;
    let failure = |cause| ExportError::Grab { item: prop.name.clone(), cause };
    let palm = prop_model
        .collision_mesh()
        .ok_or(GrabError::NoShape)
        .map_err(failure)?
        .palm_facing(point, side);
    let mut things = [runtime::Prop::unlisted(pack, 0)];
    things[0].set_shape(prop_model.shape());
    things[0].set_fixed(true);

    let hand = Hand::bind_as(pack, &model.skin.skeleton, side, rig.id)?;
    let mut hands = Hands::new(pack, [hand.clone(), hand]);
    let held_at = |grip: Rigid| [Input::new(Some(grip.transform()), Some(Controls::default())); 2];
    hands.update(SETTLE_SECONDS, &held_at(Rigid::IDENTITY), &mut []);
    let grip_from_palm =
        Rigid::checked(hands.hand(side).world_from_joint(Joint::Palm)).unwrap_or_default();
    let inputs = held_at(palm * grip_from_palm.inverse());
    hands.update(SETTLE_SECONDS, &inputs, &mut []);
    hands.grab_surface(side, &things[0], Transition::INSTANT).map_err(failure)?;
    hands.update(SETTLE_SECONDS, &inputs, &mut things);

    let hand = hands.hand(side);
    let mut scene =
        hand_scene(&model, hand, Trs::from_matrix(Mat4::from_cols_array(&hand.world_from_model())));
    scene.append(
        &prop_with_parts(&prop_model, prop.scale, hand),
        &prop.name,
        Trs { scale: Vec3::splat(prop.scale), ..Trs::default() },
    );
    scene.to_glb().map_err(ExportError::of_model(&prop.name))
}

fn hand_scene(model: &HandModel, hand: &Hand, root: Trs) -> Model {
    let mut posed = Model { animations: Vec::new(), ..Model::clone(&model.skin.cropped) };
    for (node, transform) in
        posed.nodes.iter_mut().zip(model.node_transforms(hand.bones().iter().copied()))
    {
        node.parent_from_node = transform;
    }
    let mut scene = Model::default();
    scene.append(&posed, &format!("Gripwright {} hand", hand.side()), root);
    scene
}

/// The prop's file, with its parts where the hand has moved them.
fn prop_with_parts(prop: &PropModel, scale: f32, hand: &Hand) -> Model {
    let mut still = Model { animations: Vec::new(), ..Model::clone(&prop.posed.model) };
    let moved = MovedPart::all(hand.parts());
    let prop_from_node = prop.at(Mat4::IDENTITY, &moved).world_from_node;
    for (node, place) in still.nodes.iter_mut().zip(&prop_from_node) {
        if moved.iter().any(|part| part.node == node.name) {
            let prop_from_file = Mat4::from_scale(Vec3::splat(scale));
            let prop_from_parent =
                node.parent.map_or(prop_from_file, |parent| prop_from_node[parent]);
            node.parent_from_node = Trs::from_matrix(prop_from_parent.inverse() * *place);
        }
    }
    still
}
