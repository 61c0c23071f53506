//! What a moving player sees: the floor that goes on, the walls, the table, and a teleport's arc and mark.

use std::{
    f32::consts::TAU,
    sync::{Arc, LazyLock},
};

use glam::{Mat4, Quat, Vec3};
use gripwright_model::{
    Material, Mesh, Model, Node, Posed, Primitive,
    draw::{Color, Ground, Object, Scene, Sheet},
};

use super::line::line;
use crate::Stage;

const LANDS: Color = [110, 220, 170, 220];
const BLOCKED: Color = [240, 110, 90, 170];
/// Linear.
const PLYWOOD: [f32; 4] = [0.3, 0.235, 0.16, 1.0];
const SEEN_THROUGH: f32 = 0.3;
/// In the player's metres: the arc's radius at the hand and at its end, and the mark's two radii.
const ARC_RADII: [f32; 2] = [0.002, 0.009];
const RING: [f32; 2] = [0.2, 0.24];
const SPOKES: usize = 24;

/// The grid follows the player by whole strong lines, so that it seems to lie still.
pub(crate) fn ground(stage: &Stage) -> Ground {
    let start = stage.stage_origin().eyes;
    let scale = stage.player().settings().scale;
    let center = (start + (stage.player_base() - start).round()).with_y(0.0);
    Ground { center, cell: 0.1, radius: 10.0 * scale.max(1.0) }
}

pub(crate) fn add_to_scene(scene: &mut Scene, stage: &Stage) {
    if let Some(wall) = stage.wall() {
        let wall_from_cube =
            Mat4::from_translation(wall.min) * Mat4::from_scale(wall.max - wall.min);
        let posed = Posed::at(cube(), wall.world_from_wall.matrix() * wall_from_cube);
        // Some seats of a review are behind it.
        scene
            .objects
            .push(Object { posed, opacity: if stage.is_open() { SEEN_THROUGH } else { 1.0 } });
    }
    for block in stage.furniture() {
        let block_from_cube =
            Mat4::from_translation(-block.half_size) * Mat4::from_scale(2.0 * block.half_size);
        scene.objects.push(Object::solid(Posed::at(
            cube(),
            block.world_from_block.matrix() * block_from_cube,
        )));
    }
    let Some(arc) = stage.player().arc() else { return };
    let scale = stage.player().settings().scale;
    let count = arc.points().len() as f32;
    let color = if arc.landing().is_some() { LANDS } else { BLOCKED };
    for (index, ends) in arc.points().windows(2).enumerate() {
        let radius = ARC_RADII[0] + (ARC_RADII[1] - ARC_RADII[0]) * index as f32 / count;
        let ends = [ends[0], ends[1]].map(|end| end.to_array().into());
        scene.sheets.extend(line(ends, radius * scale, color));
    }
    if let Some(landing) = arc.landing() {
        let ahead = Vec3::from(stage.player().facing().to_array()) * scale;
        scene.sheets.extend(mark(Vec3::from(landing.to_array()) + Vec3::Y * 0.003 * scale, ahead));
    }
}

/// Makes each wall or table see-through that a viewer is behind.
pub fn see_past_wall(scene: &mut Scene, viewer: Vec3) {
    let cube = cube();
    for wall in scene.objects.iter_mut().filter(|object| Arc::ptr_eq(&object.posed.model, &cube)) {
        let viewer = wall.posed.world_from_node[0].inverse().transform_point3(viewer);
        if viewer.z < 1.0 {
            wall.opacity = SEEN_THROUGH;
        }
    }
}

/// A ring, with an arrowhead for the way that the player will face.
fn mark(centre: Vec3, ahead: Vec3) -> impl Iterator<Item = Sheet> {
    let at =
        move |turns: f32, radius: f32| centre + Quat::from_rotation_y(TAU * turns) * ahead * radius;
    let ring = (0..SPOKES).map(move |spoke| {
        let [from, to] = [spoke, spoke + 1].map(|spoke| spoke as f32 / SPOKES as f32);
        [at(from, RING[0]), at(from, RING[1]), at(to, RING[1]), at(to, RING[0])]
    });
    let arrowhead = [at(0.0, 0.14), at(0.38, 0.12), at(0.5, 0.03), at(0.62, 0.12)];
    ring.chain([arrowhead]).map(|corners| Sheet { corners, color: LANDS })
}

/// From the origin to (1, 1, 1).
fn cube() -> Arc<Model> {
    static CUBE: LazyLock<Arc<Model>> = LazyLock::new(|| {
        let mut faces = Primitive { material: Some(0), ..Primitive::default() };
        for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
            let [out, across, up] = [0, 1, 2].map(|step| Vec3::AXES[(axis + step) % 3]);
            let out = out * sign;
            let across = across * sign;
            let first = faces.positions.len() as u32;
            let corners = [-across - up, across - up, across + up, up - across];
            faces.positions.extend(corners.map(|corner| (out + corner + 1.0) / 2.0));
            faces.normals.extend([out; 4]);
            faces
                .triangles
                .extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|at| first + at)));
        }
        Arc::new(Model {
            nodes: vec![Node { mesh: Some(0), ..Node::default() }],
            meshes: vec![Mesh { name: "wall".into(), primitives: vec![faces] }],
            materials: vec![Material {
                base_color: PLYWOOD,
                roughness: 0.9,
                ..Material::default()
            }],
            ..Model::default()
        })
    });
    CUBE.clone()
}
