//! What a pack says beside poses and places: settings, layers, surfaces and moving parts.

use glam::Vec3;
use gripwright_runtime::{
    Finger,
    internal::{AimAxes, GrabSettings, Layer, PartEntry, PartMotion, Surface, SurfaceShape},
};
use serde_json::{Value, json};

use super::{joined, number, numbers};

fn point(point: Vec3) -> Value {
    numbers(point.to_array())
}

pub fn aim(AimAxes { forward, up }: AimAxes) -> Value {
    json!({ "forward": point(forward), "up": point(up) })
}

pub fn manner(manner: &GrabSettings) -> Value {
    let GrabSettings { priority, reach, widest_angle, supports, freedom, tracking } = *manner;
    let fingers =
        Finger::ALL.iter().zip(freedom).map(|(finger, mode)| (finger.name(), mode.name()));
    json!({
        "priority": priority,
        "reach_m": number(reach),
        "widest_angle_deg": number(widest_angle),
        "supports": supports,
        "fingers": fingers.collect::<Value>(),
        "tracking": number(tracking.weight),
        "tracked_wrist": tracking.wrist,
        "tracked_root": tracking.root,
    })
}

pub fn layer(name: &str, &Layer { driver, fingers, curve }: &Layer) -> Value {
    let moved = Finger::ALL.into_iter().filter(|&finger| fingers[finger as usize]);
    json!({
        "name": name,
        "driver": driver.name(),
        "fingers": moved.map(Finger::name).collect::<Value>(),
        "from": number(curve.from),
        "to": number(curve.to),
        "easing": curve.easing.name(),
    })
}

pub fn part(PartEntry { node, motion, by_hand }: &PartEntry) -> Value {
    let PartMotion { pivot, axis, degrees, shift, scale } = *motion;
    json!({
        "node": node,
        "pivot_m": point(pivot),
        "axis": point(axis),
        "turn_deg": number(degrees),
        "shift_m": point(shift),
        "scale": point(scale),
        "by_hand": by_hand,
    })
}

pub fn surface(Surface { form, turn, slides }: &Surface) -> Value {
    let geometry = match *form {
        SurfaceShape::Line([from, to]) => json!({ "from_m": point(from), "to_m": point(to) }),
        SurfaceShape::Curve { ref points, closed } => {
            json!({ "points_m": points.iter().copied().map(point).collect::<Value>(), "closed": closed })
        }
        SurfaceShape::Axis { origin, direction } => {
            json!({ "origin_m": point(origin), "direction": point(direction) })
        }
        SurfaceShape::Sphere { centre, swing } => {
            json!({ "centre_m": point(centre), "swing_deg": number(swing) })
        }
        SurfaceShape::Box { prop_from_box, size, margin } => json!({
            "centre_m": point(prop_from_box.position),
            "rotation": numbers(prop_from_box.rotation.to_array()),
            "size_m": numbers(size.to_array()),
            "margin_m": number(margin),
        }),
    };
    joined(json!({ "form": form.name(), "turn_deg": numbers(*turn), "slides": slides }), geometry)
}
