//! One prop's file for the component. PropData.cs says what each field means.

use glam::{Mat3, Mat4, Quat, Vec3};
use gripwright_authoring::can_aim;
use gripwright_library::{Grip, Item, Prop};
use gripwright_runtime::{GrabError, Hand, Joint, Side, Transition};
use serde::Serialize;

use super::{shape::Shape, skeleton::Skeleton};
use crate::{BakedLibrary, ExportError};

#[derive(Serialize)]
struct PropData<'a> {
    format: &'static str,
    version: u32,
    name: &'a str,
    scale: f32,
    shapes: Vec<Shape>,
    hands: &'a [Skeleton<'a>],
    grips: Vec<GripData<'a>>,
}

#[derive(Serialize)]
struct GripData<'a> {
    name: &'a str,
    seconds: f32,
    easing: &'static str,
    supports: bool,
    with: &'a str,
    holds: Vec<HoldData>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct HoldData {
    hand: usize,
    reflected: bool,
    bones: Vec<f32>,
    in_hand: Vec<f32>,
    on_prop: Vec<f32>,
    aim: Vec<f32>,
}

pub(super) fn of_prop(
    played: &BakedLibrary,
    hands: &[Skeleton],
    prop: &Prop,
) -> Result<String, ExportError> {
    let grips = prop.grips.iter().map(|grip| grip_data(played, hands, prop, grip));
    let data = PropData {
        format: "gripwright-unity-prop",
        version: 1,
        name: &prop.name,
        scale: prop.scale,
        shapes: Shape::all_of(&played.models.prop(prop)?.posed.model),
        hands,
        grips: grips.collect::<Result<_, _>>()?,
    };
    let text = serde_json::to_string(&data).map_err(std::io::Error::from);
    Ok(text.map_err(ExportError::writing(prop.name.as_ref()))? + "\n")
}

fn grip_data<'a>(
    played: &BakedLibrary,
    hands: &[Skeleton],
    prop: &'a Prop,
    grip: &'a Grip,
) -> Result<GripData<'a>, ExportError> {
    let mut holds = Vec::new();
    for (hand, skeleton) in hands.iter().enumerate() {
        let Some(packed) = played.pack.grip_by_id(grip.id) else { break };
        for reflected in [false, true] {
            let holding = |size: f32| {
                let scale = Vec3::new(if reflected { -1.0 } else { 1.0 }, 1.0, 1.0) * size;
                let mut hand = skeleton.free.clone();
                hand.grab_with(
                    packed,
                    Mat4::from_scale(scale).to_cols_array(),
                    Transition::INSTANT,
                )?;
                Ok(hand)
            };
            match holding(1.0).and_then(|hand| Ok((hand, holding(2.0)?))) {
                Ok((holding, holding_larger)) => {
                    let [in_hand, on_prop] = grasp(skeleton, &holding, &holding_larger, prop.scale);
                    let bones = skeleton.shape_of(&holding);
                    let aim = aim_in_file(prop, grip, skeleton.played.side, reflected);
                    holds.push(HoldData { hand, reflected, bones, in_hand, on_prop, aim });
                }
                Err(GrabError::NoSide(_)) => {}
                Err(cause) => {
                    let item = Item::Grip(prop, grip).name().to_string();
                    return Err(ExportError::Grab { item, cause });
                }
            }
        }
    }
    let seconds = grip.transition.seconds();
    let easing = grip.transition.easing().name();
    let with = prop.partner_of(grip).map_or("", |partner| &partner.name);
    Ok(GripData {
        name: &grip.name,
        seconds,
        easing,
        supports: grip.grab_settings.supports,
        with,
        holds,
    })
}

/// Forward and up, or nothing. A reflected prop is held as the other hand holds the original.
fn aim_in_file(prop: &Prop, grip: &Grip, side: Side, reflected: bool) -> Vec<f32> {
    let side = if reflected && grip.sides.has(side.other()) { side.other() } else { side };
    let aim = grip.aims.get(side).filter(|_| can_aim(prop, grip));
    aim.into_iter().flat_map(|aim| [aim.forward, aim.up]).flat_map(|axis| axis.to_array()).collect()
}

/// The grasp's centre and the palm's x and y, in hand space and in the prop's file. The centre is
/// the point of the prop that stays where it is in the hand when the prop is twice the size.
fn grasp(
    skeleton: &Skeleton,
    hand: &Hand,
    holding_larger: &Hand,
    prop_scale: f32,
) -> [Vec<f32>; 2] {
    let [world_from_prop, world_from_larger] = [hand, holding_larger]
        .map(|hand| hand.world_from_prop().map_or(Mat4::IDENTITY, |m| Mat4::from_cols_array(&m)));
    let centre = world_from_prop.w_axis.truncate() * 2.0 - world_from_larger.w_axis.truncate();
    let palm = Mat3::from_quat(Quat::from_array(hand.world_from_joint(Joint::Palm).rotation));
    let hand_from_world = skeleton.played.hand_from_model()
        * Mat4::from_cols_array(&hand.world_from_model()).inverse();
    let file_from_world = (world_from_prop * Mat4::from_scale(Vec3::splat(prop_scale))).inverse();
    [hand_from_world, file_from_world].map(|space| {
        let [across, back] =
            [palm.x_axis, palm.y_axis].map(|axis| space.transform_vector3(axis).normalize());
        [space.transform_point3(centre), across, back].iter().flat_map(Vec3::to_array).collect()
    })
}
