//! A head in a headset, in the colour of its seat.

use std::{
    f32::consts::{PI, TAU},
    sync::{Arc, LazyLock},
};

use glam::Vec3;
use gripwright_model::{Material, Mesh, Model, Node, Posed, Primitive};
use gripwright_runtime::internal::Rigid;

const COLORS: [[u8; 3]; 6] = [
    [96, 160, 240],
    [240, 150, 70],
    [110, 200, 120],
    [220, 110, 190],
    [235, 210, 90],
    [100, 210, 210],
];
const RINGS: u32 = 16;
const SPOKES: u32 = 32;

/// sRGB.
pub fn seat_color(seat: usize) -> [u8; 3] {
    COLORS[seat % COLORS.len()]
}

/// An ellipsoid at a `roundness` of 1, and more of a box below that.
pub(crate) fn blob(centre: Vec3, radii: Vec3, roundness: f32, material: usize) -> Primitive {
    let mut blob = Primitive { material: Some(material), ..Primitive::default() };
    for (ring, spoke) in (0..=RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
        let down = PI * ring as f32 / RINGS as f32;
        let round = TAU * spoke as f32 / SPOKES as f32;
        let out = Vec3::new(down.sin() * round.sin(), down.cos(), down.sin() * round.cos());
        blob.positions.push(centre + out.abs().powf(roundness).copysign(out) * radii);
        blob.normals.push((out.abs().powf(2.0 - roundness).copysign(out) / radii).normalize());
        let [this, next] = [spoke, (spoke + 1) % SPOKES].map(|spoke| ring * SPOKES + spoke);
        if ring < RINGS {
            blob.triangles
                .extend([[this, this + SPOKES, next], [next, this + SPOKES, next + SPOKES]]);
        }
    }
    blob
}

/// Its origin is between the eyes, and it looks along −Z.
fn model(color: [u8; 3]) -> Arc<Model> {
    let [red, green, blue] = color.map(|byte| (f32::from(byte) / 255.0).powf(2.2));
    let paint = |base_color, roughness| Material { base_color, roughness, ..Material::default() };
    let primitives = vec![
        blob(Vec3::new(0.0, -0.005, 0.07), Vec3::new(0.075, 0.105, 0.092), 0.9, 0),
        blob(Vec3::new(0.0, 0.0, -0.015), Vec3::new(0.082, 0.04, 0.045), 0.45, 1),
    ];
    Arc::new(Model {
        nodes: vec![Node { mesh: Some(0), ..Node::default() }],
        meshes: vec![Mesh { name: "head".into(), primitives }],
        materials: vec![paint([red, green, blue, 1.0], 0.7), paint([0.02, 0.02, 0.025, 1.0], 0.25)],
        ..Model::default()
    })
}

pub fn head_model(seat: usize, world_from_head: Rigid) -> Posed {
    static MODELS: LazyLock<[Arc<Model>; COLORS.len()]> = LazyLock::new(|| COLORS.map(model));
    Posed::at(MODELS[seat % COLORS.len()].clone(), world_from_head.matrix())
}
