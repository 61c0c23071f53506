//! A plain controller with its ray, and the player's forearm.

use std::sync::{Arc, LazyLock};

use glam::{Mat4, Vec3};
use gripwright_model::{Material, Mesh, Model, Node, Posed, Primitive, draw::Object};

use super::avatar::blob;
use crate::ControllerSeat;

/// How far the ray is drawn, in metres.
const RAY_LENGTH: f32 = 1.2;

/// Each piece is a rounded box: its centre, its half sizes and its roundness.
fn model(color: [f32; 3], pieces: &[(Vec3, Vec3, f32)]) -> Arc<Model> {
    let [red, green, blue] = color;
    let primitives: Vec<Primitive> = pieces
        .iter()
        .map(|&(centre, radii, roundness)| blob(centre, radii, roundness, 0))
        .collect();
    Arc::new(Model {
        nodes: vec![Node { mesh: Some(0), ..Node::default() }],
        meshes: vec![Mesh { name: "controller".into(), primitives }],
        materials: vec![Material {
            base_color: [red, green, blue, 1.0],
            roughness: 0.6,
            ..Material::default()
        }],
        ..Model::default()
    })
}

const PLASTIC: [f32; 3] = [0.75, 0.8, 0.9];

/// In the grip pose's frame.
static HANDLE: LazyLock<Arc<Model>> =
    LazyLock::new(|| model(PLASTIC, &[(Vec3::ZERO, Vec3::new(0.016, 0.018, 0.058), 0.7)]));

/// At the top of the handle, in the aim pose's axes: the face, the stick and the trigger.
static HEAD: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let pieces = [
        (Vec3::new(0.0, 0.0, -0.012), Vec3::new(0.028, 0.011, 0.034), 0.75),
        (Vec3::new(0.0, 0.015, -0.014), Vec3::new(0.007, 0.006, 0.007), 0.6),
        (Vec3::new(0.0, -0.019, -0.028), Vec3::new(0.007, 0.013, 0.006), 0.7),
    ];
    model(PLASTIC, &pieces)
});

static RAY: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let half = RAY_LENGTH / 2.0;
    model([0.1, 0.75, 1.0], &[(Vec3::NEG_Z * half, Vec3::new(0.0011, 0.0011, half), 0.2)])
});

/// From the wrist along +Z, on a 190 mm hand.
static FOREARM: LazyLock<Arc<Model>> = LazyLock::new(|| {
    let pieces = [
        (Vec3::Z * 0.085, Vec3::new(0.029, 0.021, 0.1), 0.6),
        (Vec3::Z * 0.17, Vec3::new(0.039, 0.033, 0.11), 0.85),
    ];
    model([0.3, 0.36, 0.46], &pieces)
});

/// `scale` is the hand's size beside a human one. The controller is seen through, since the prop is in
/// the same fist.
pub fn controller_objects(seat: &ControllerSeat, scale: f32) -> [Object; 4] {
    let placed = |model: &Arc<Model>, place: Mat4, opacity| Object {
        posed: Posed::at(model.clone(), place),
        opacity,
    };
    let top = seat.prop_from_grip * Vec3::new(0.0, 0.0, -0.052);
    let prop_from_head = Mat4::from_rotation_translation(seat.prop_from_aim.rotation, top);
    let prop_from_forearm = seat.prop_from_forearm.matrix() * Mat4::from_scale(Vec3::splat(scale));
    [
        placed(&HANDLE, seat.prop_from_grip.matrix(), 0.7),
        placed(&HEAD, prop_from_head, 0.7),
        placed(&RAY, seat.prop_from_aim.matrix(), 0.95),
        placed(&FOREARM, prop_from_forearm, 0.55),
    ]
}
