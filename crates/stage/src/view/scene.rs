//! The stage as a scene to draw.

use glam::Vec3;
use gripwright_model::draw::{Color, Object, Scene, Sheet};

use super::locomotion;
use crate::Stage;

const RAY_COLOR: [u8; 4] = [120, 200, 255, 150];
/// In metres.
const RAY_RADIUS: f32 = 0.0015;

/// The stage over its floor, with a ghost on each grip that a hand would take.
pub fn stage_scene(stage: &Stage) -> Scene {
    let objects =
        stage.posed().into_iter().chain(stage.posed_characters()).map(Object::solid).collect();
    let mut scene = Scene { objects, ground: Some(locomotion::ground(stage)), ..Scene::default() };
    locomotion::add_to_scene(&mut scene, stage);
    let radius = RAY_RADIUS * stage.player().settings().scale;
    for hint in stage.hints() {
        scene.objects.push(Object { posed: hint.ghost, opacity: 0.28 + 0.2 * hint.nearness });
        scene.sheets.extend(hint.ray.into_iter().flat_map(|ends| line(ends, radius, RAY_COLOR)));
    }
    scene
}

/// Two crossed strips, which show from every side.
pub fn line([from, to]: [Vec3; 2], radius: f32, color: Color) -> [Sheet; 2] {
    let across: [Vec3; 2] = (to - from).normalize_or(Vec3::Z).any_orthonormal_pair().into();
    across
        .map(|side| side * radius)
        .map(|side| Sheet { corners: [from - side, from + side, to + side, to - side], color })
}
