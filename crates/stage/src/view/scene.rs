//! The stage as a scene to draw.

use glam::{Mat4, Vec3};
use gripwright_model::{
    Posed,
    draw::{Object, Scene},
};
use gripwright_runtime::Side;

use super::{line::line, locomotion, objects::posed_prop};
use crate::{Stage, layout::IN_FRONT};

const RAY_COLOR: [u8; 4] = [120, 200, 255, 150];
/// In metres.
const RAY_RADIUS: f32 = 0.0015;

/// From the head to the farthest prop of the nearest arcs, in metres.
const SHADOW_REACH: f32 = 0.8;
/// The same for the next arcs. Those beyond are mostly hidden behind these.
const DRAW_DISTANCE: f32 = 1.15;

/// The stage over its floor, with a ghost on each grip that a hand would take.
pub fn stage_scene(stage: &Stage) -> Scene {
    scene_around(stage, stage.posed())
}

/// The same as the player's head sees it. Of a library that fills more than the nearest arcs, only the
/// props that are ahead and near are drawn, and those that a hand holds or would take. Only those in
/// reach cast shadows.
pub fn headset_scene(stage: &Stage) -> Scene {
    if stage.compiled.props.len() <= 2 * IN_FRONT {
        return stage_scene(stage);
    }
    let head = stage.world_from_head();
    let ahead = head.rotation * Vec3::NEG_Z;
    let scale = stage.player().settings().scale.max(1.0);
    let hands = stage.hands();
    let in_use =
        Side::ALL.map(|side| hands.held(side).or(hands.choice(side).map(|choice| choice.prop)));
    let mut near = Vec::new();
    let mut background = Vec::new();
    for (prop, model) in stage.prop_models() {
        let centre =
            Mat4::from_cols_array(&prop.world_from_prop()).transform_point3(model.centre());
        let offset = centre - head.position;
        let radius = model.min.distance(model.max) / 2.0;
        let distance = (offset.length() - radius) / scale;
        let is_in_sight = offset.dot(ahead) > -radius && distance < DRAW_DISTANCE;
        if !is_in_sight && !in_use.contains(&Some(prop.key())) {
            continue;
        }
        if distance < SHADOW_REACH {
            near.push(posed_prop(prop, model));
        } else {
            background.push(Object::solid(posed_prop(prop, model)));
        }
    }
    near.extend(stage.posed_hands());
    Scene { background, ..scene_around(stage, near) }
}

fn scene_around(stage: &Stage, props_and_hands: Vec<Posed>) -> Scene {
    let objects =
        props_and_hands.into_iter().chain(stage.posed_characters()).map(Object::solid).collect();
    let mut scene = Scene { objects, ground: Some(locomotion::ground(stage)), ..Scene::default() };
    locomotion::add_to_scene(&mut scene, stage);
    let radius = RAY_RADIUS * stage.player().settings().scale;
    for hint in stage.hints() {
        scene.objects.push(Object { posed: hint.ghost, opacity: 0.28 + 0.2 * hint.nearness });
        scene.sheets.extend(hint.ray.into_iter().flat_map(|ends| line(ends, radius, RAY_COLOR)));
    }
    scene
}
