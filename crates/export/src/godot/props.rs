//! A prop's grab points, and the pickable that inherits them.

use glam::{Mat3, Vec3};
use gripwright_authoring::PropModel;
use gripwright_library::{Grip, Prop};
use gripwright_runtime::{
    Side,
    internal::{AIMED_STEERING, SurfaceShape},
};

use super::{
    XR_TOOLS, file,
    hand::GodotHand,
    set_mass,
    text::{Text, numbers, quoted, transform},
};
use crate::{BakedProp, Clip, File, Folder};

/// How many directions the collision hull takes the prop's farthest point in.
const HULL_DIRECTIONS: u16 = 96;

/// XR Tools looks for grab points only among a pickable's own children, so the root is the body itself,
/// with the layers of XR Tools' pickable.
pub fn grab_points(baked: &BakedProp<'_>, hands: &[GodotHand<'_>; 2], folder: &Folder) -> File {
    let key = format!("points {}", baked.prop.id);
    let path = format!("grab_points/{}.tscn", baked.stem);
    file(folder, key, path, |uid| {
        let mut text = Text::scene(uid);
        text.section(format_args!("node name={} type=\"RigidBody3D\"", quoted(&baked.stem)));
        text.set("collision_layer", 4);
        text.set("collision_mask", 196_615);
        text.set("freeze_mode", 1);
        text.set("metadata/gripwright_prop", quoted(&baked.prop.name));
        text.set("metadata/gripwright_scale", format_args!("{:?}", baked.prop.scale));
        for grip in &baked.prop.grips {
            for hand in hands {
                if let Some(clip) = hand.hand.clip(grip.id) {
                    points_of_grip(&mut text, hand, baked.prop, grip, clip, folder);
                }
            }
        }
        text
    })
}

/// XR Tools takes the nearest point, so a row of them stands for a surface.
fn points_of_grip(
    text: &mut Text,
    hand: &GodotHand<'_>,
    prop: &Prop,
    grip: &Grip,
    clip: &Clip,
    folder: &Folder,
) {
    let (Some(attach), side) = (clip.attach, hand.hand.side) else { return };
    let scene = format!("{XR_TOOLS}/objects/grab_points/grab_point_hand_{side}.tscn");
    let scene = text.external("PackedScene", &scene);
    let script = text.external("Script", "../scripts/grab_point.gd");
    let point_from_prop = (attach.prop_from_hand * hand.hand_from_grab_point()).inverse();
    let point_from_grip = hand.hand_from_grab_point().inverse() * hand.hand_from_grip(clip);
    let pose = text.external("Resource", &format!("../poses/{}.tres", clip.stem));
    for (index, prop_from_hand) in
        [&attach.prop_from_hand].into_iter().chain(&clip.spots).enumerate()
    {
        // From Godot 4.6 on, an inherited scene follows a renamed node by this positive 32-bit number.
        let id = (folder.id(&format!("point {} {side} {index}", clip.id)) >> 33).max(1);
        let ending = if index == 0 { String::new() } else { format!("+{index}") };
        let name = quoted(&format!("{}{ending}", clip.stem));
        text.section(format_args!("node name={name} parent=\".\" unique_id={id} instance={scene}"));
        text.set("transform", transform(*prop_from_hand * hand.hand_from_grab_point()));
        text.set("script", &script);
        text.set("hand", side as usize);
        text.set("point_from_grip", transform(point_from_grip));
        text.set(
            "centre",
            numbers("Vector3", point_from_prop.transform_point3(attach.centre).to_array()),
        );
        if let Some(aim) = attach.aim {
            let point_from_aim = Mat3::from_mat4(point_from_prop) * Mat3::from_quat(aim.rotation());
            text.set("has_aim", true);
            text.set(
                "point_from_aim",
                numbers("Basis", point_from_aim.transpose().to_cols_array()),
            );
        }
        text.set("priority", grip.grab_settings.priority);
        text.set("reach", format_args!("{:?}", grip.grab_settings.reach));
        // Two hands cannot take one handle.
        text.set("handle", quoted(&format!("{}{ending}", grip.name)));
        text.set("hand_pose", &pose);
        if grip.grab_settings.supports {
            // A secondary point, which only aims the prop.
            text.set("mode", 2);
            text.set("drive_position", "0.0");
            text.set("drive_angle", "0.0");
            text.set("drive_aim", if steers(prop, grip, side) { "1.0" } else { "0.0" });
        }
        text.set("metadata/gripwright_id", quoted(&clip.id.to_string()));
    }
}

/// As in the runtime, a hand that cups another on an aimed prop does not steer it.
fn steers(prop: &Prop, support: &Grip, side: Side) -> bool {
    let centre = |grip: &Grip, side| Some(grip.placed(side)?.hold().centre(side));
    let partner =
        prop.partner_of(support).filter(|partner| partner.aims.get(side.other()).is_some());
    let centres =
        partner.and_then(|partner| centre(partner, side.other())).zip(centre(support, side));
    centres.is_none_or(|(leading, supporting)| leading.distance(supporting) > AIMED_STEERING[0])
}

/// Whether a second hand may join the first, and has a place to.
pub fn takes_two_hands(prop: &Prop) -> bool {
    let has_path = |grip: &Grip| {
        let forms = Side::ALL.into_iter().filter_map(|side| Some(grip.surface(side)?.form));
        forms
            .into_iter()
            .any(|form| !matches!(form, SurfaceShape::Axis { .. } | SurfaceShape::Sphere { .. }))
    };
    prop.two_hands && (prop.grips.len() > 1 || prop.grips.iter().any(has_path))
}

/// The grab points with XR Tools' script. With a model and its convex hull, it is ready for a level.
pub fn pickable(baked: &BakedProp<'_>, model: Option<&PropModel>, folder: &Folder) -> File {
    let stem = &baked.stem;
    file(folder, format!("pickable {}", baked.prop.id), format!("props/{stem}.tscn"), |uid| {
        let mut text = Text::scene(uid);
        let base = text.external("PackedScene", &format!("../grab_points/{stem}.tscn"));
        let script = text.external("Script", &format!("{XR_TOOLS}/objects/pickable.gd"));
        let shape = model.map(|model| hull_shape(&mut text, model));

        text.section(format_args!("node name={} instance={base}", quoted(stem)));
        if let Some(mass) = baked.mass {
            set_mass(&mut text, mass);
        }
        if baked.prop.fixed {
            text.set("freeze", true);
        }
        text.set("script", script);
        // 0 is none, and 2 is a flight to the hand.
        text.set("ranged_grab_method", if baked.prop.ray { 2 } else { 0 });
        // 1 swaps hands, and 2 adds the second.
        text.set("second_hand_grab", if takes_two_hands(baked.prop) { 2 } else { 1 });
        if let Some(shape) = shape {
            let mesh = text.external("PackedScene", &format!("{stem}.glb"));
            text.section(format_args!("node name=\"Model\" parent=\".\" instance={mesh}"));
            text.section("node name=\"CollisionShape3D\" type=\"CollisionShape3D\" parent=\".\"");
            text.set("shape", shape);
        }
        text
    })
}

pub fn hull_shape(text: &mut Text, model: &PropModel) -> String {
    let shape = text.sub_resource("ConvexPolygonShape3D", "Hull");
    text.set(
        "points",
        numbers("PackedVector3Array", hull(model).into_iter().flat_map(|point| point.to_array())),
    );
    shape
}

/// The farthest vertex in each direction of a golden spiral, with the prop's box made a cube, so that
/// a sword's edges count as much as its ends.
fn hull(model: &PropModel) -> Vec<Vec3> {
    let size = (model.max - model.min).max(Vec3::splat(1e-4));
    let mut points = Vec::new();
    for step in (0..HULL_DIRECTIONS).map(f32::from) {
        let y = 1.0 - (2.0 * step + 1.0) / f32::from(HULL_DIRECTIONS);
        let round = glam::Vec2::from_angle(step * 2.399_963) * (1.0 - y * y).sqrt();
        let direction = Vec3::new(round.x, y, round.y) / size;
        let vertices = model.soup.positions.iter().copied();
        let farthest = vertices.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
        points.extend(farthest.filter(|point| !points.contains(point)));
    }
    points
}
